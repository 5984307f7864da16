"""Fetching updates. Telegram is told that one has arrived only after it is in the database."""

import asyncio
import logging
import time
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial

from sqlalchemy import select
from sqlalchemy.orm import Session
from telegram import Bot, Update
from telegram.error import Conflict, InvalidToken

from bot.incoming import Incoming
from bot.service.loops import Loop, Store, best_effort, pause_after, report
from napsi_core.records import tables
from napsi_core.runtime.settings import StartupError

log = logging.getLogger(__name__)

TOKEN_REFUSED = "Telegram refused TELEGRAM_BOT_TOKEN. Copy it again from @BotFather."
SECOND_BOT = "Another bot is running with this token. Stop it, or get a token of your own from @BotFather."
_LONG_POLL_SECONDS = 25
_LONGEST_PAUSE_SECONDS = 5


class Rivalry:
    """Two bots on one token cut off each other's polls. Each holds out as long as it has run: the newcomer leaves."""

    _LEAST_CONFLICTS = 3
    _QUIET_SECONDS = 30

    def __init__(self, now: float) -> None:
        self._started, self._conflicts = now, list[float]()

    def is_lost(self, now: float) -> bool:
        if self._conflicts and now - self._conflicts[-1] > self._QUIET_SECONDS:
            self._conflicts.clear()
        self._conflicts.append(now)
        first = self._conflicts[0]
        return len(self._conflicts) >= self._LEAST_CONFLICTS and now - first > first - self._started


async def poll(telegram: Bot, store: Store, inbox: Loop) -> None:
    offset, failures, rivalry = None, 0, Rivalry(time.monotonic())
    kinds = (Update.MESSAGE, Update.CALLBACK_QUERY)
    while True:
        try:
            updates = await telegram.get_updates(offset, timeout=_LONG_POLL_SECONDS, allowed_updates=kinds)
            if updates:
                await store.write(partial(_keep, updates))
                inbox.wake()
        except InvalidToken:
            raise StartupError(TOKEN_REFUSED) from None
        except Conflict:
            if rivalry.is_lost(time.monotonic()):
                raise StartupError(SECOND_BOT) from None
            log.warning(SECOND_BOT)
            await asyncio.sleep(1)
        except Exception as error:
            report("Polling", error)
            await asyncio.sleep(min(pause_after(error, failures), _LONGEST_PAUSE_SECONDS))
            failures += 1
        else:
            # No offset after an empty poll: following an idle week, ids start again at random and may be lower.
            offset, failures = updates[-1].update_id + 1 if updates else None, 0
            for query in filter(None, (update.callback_query for update in updates)):
                best_effort(query.answer())


def _keep(updates: Sequence[Update], session: Session) -> None:
    fresh = {_key(update): incoming for update in updates if (incoming := Incoming.of(update))}
    known = set(session.scalars(select(tables.Update.key).where(tables.Update.key.in_(fresh))))
    session.add_all(
        tables.Update(key=key, body=asdict(incoming)) for key, incoming in fresh.items() if key not in known
    )


def _key(update: Update) -> str:
    """Ids alone would repeat after a change of bot or of server."""
    if update.callback_query:
        return f"{update.update_id}:{update.callback_query.id}"
    return f"{update.update_id}:{update.message.date.timestamp() if update.message else 0:.0f}"
