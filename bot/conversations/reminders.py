"""/remind: a nudge every four weeks."""

from datetime import timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from bot.buttons import Action, button
from bot.chat import Chat
from bot.routes import on_command, on_press
from bot.texts import general, labels
from napsi_core.records.columns import utc_now
from napsi_core.records.tables import Account

EVERY = timedelta(weeks=4)
_BATCH = 50
_STOP = [[button(labels.REMIND_OFF, Action.REMIND, 0)]]


@on_command("remind")
def remind_command(chat: Chat) -> None:
    switch(chat, {"on": True, "off": False, "stop": False}.get(chat.text.lower(), chat.account.remind_at is not None))


@on_press(Action.REMIND)
def switch(chat: Chat, on: int) -> None:
    account = chat.account
    account.remind_at = (account.remind_at or chat.now + EVERY) if on else None
    if account.remind_at:
        chat.show(general.reminders_on(account.remind_at.astimezone(chat.zone)), _STOP)
    else:
        chat.show(general.REMINDERS_OFF, [[button(labels.REMIND_ON, Action.REMIND, 1)]])


def postpone(chat: Chat) -> None:
    if chat.account.remind_at:
        chat.account.remind_at = chat.now + EVERY


def due(session: Session) -> list[Account]:
    return list(session.scalars(select(Account).where(Account.remind_at <= utc_now()).limit(_BATCH)))


def nudge(chat: Chat) -> None:
    postpone(chat)
    if chat.context.admits(chat.account.telegram_id):
        chat.say(general.REMINDER, _STOP)
