"""The bot's queue of updates, and long polling on it."""

import asyncio
import contextlib
import itertools
import time
from collections.abc import Iterator
from typing import Any

from napsi_cli.local_chat.standin.errors import ApiError

MAX_BATCH = 100
MESSAGE_KEPT_SECONDS = 24 * 3600
PRESS_KEPT_SECONDS = 150
CONFLICT = "Conflict: terminated by other getUpdates request; make sure that only one bot instance is running"

Update = dict[str, Any]


def fresh_ids() -> Iterator[int]:
    """31-bit ids that start from the clock, since the bot's records outlive the stand-in and remember old ones."""
    return itertools.count(int(time.time() * 10) % 2**30 + 1)


class Updates:
    def __init__(self) -> None:
        self.allowed: list[str] = []
        self.last_acknowledged: Update | None = None
        self._ids = fresh_ids()
        self._last_id = next(self._ids)
        self._pending: list[tuple[float, Update]] = []
        self._newest_poll = asyncio.Event()

    def __len__(self) -> int:
        return len(self._pending)

    def add(self, kind: str, body: dict[str, Any]) -> None:
        if self.allowed and kind not in self.allowed:
            return
        self._last_id = next(self._ids)
        expiry = time.monotonic() + (PRESS_KEPT_SECONDS if kind == "callback_query" else MESSAGE_KEPT_SECONDS)
        self._pending.append((expiry, {"update_id": self._last_id, kind: body}))
        self._newest_poll.set()

    async def poll(self, offset: int, limit: int, seconds: float) -> list[Update]:
        """Forget what lies below `offset`, then wait for more. A newer poll ends this one with a conflict."""
        self._acknowledge(offset)
        self._newest_poll.set()
        self._newest_poll = woken = asyncio.Event()
        if not self._pending:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(woken.wait(), seconds)
        if self._newest_poll is not woken:
            raise ApiError(409, CONFLICT)
        return [update for _, update in self._pending[: min(limit, MAX_BATCH)]]

    def _acknowledge(self, offset: int) -> None:
        while self._pending and self._pending[0][1]["update_id"] < offset <= self._last_id + 1:
            _, self.last_acknowledged = self._pending.pop(0)
        now = time.monotonic()
        self._pending = [(expiry, update) for expiry, update in self._pending if expiry > now]
