"""/remind: a nudge every four weeks."""

from bot.buttons import Action, Keyboard, button
from bot.chat import Chat
from bot.routes import on_command, on_press
from bot.texts import general, labels
from napsi_core.actions import accounts


@on_command("remind")
def remind_command(chat: Chat) -> None:
    switch(chat, {"on": True, "off": False, "stop": False}.get(chat.text.lower(), chat.account.remind_at is not None))


@on_press(Action.REMIND)
def switch(chat: Chat, on: bool) -> None:
    accounts.switch_reminders(chat, on=on)
    due = chat.account.remind_at
    chat.show(general.reminders_on(chat.day_of(due)) if due else general.REMINDERS_OFF, _switch(is_on=on), about=None)


def nudge(chat: Chat) -> None:
    accounts.postpone_reminder(chat)
    if chat.context.admits(chat.account.telegram_id):
        chat.say(general.REMINDER, _switch(is_on=True), about=None)


def _switch(*, is_on: bool) -> Keyboard:
    return [[button(labels.REMIND_OFF if is_on else labels.REMIND_ON, Action.REMIND, not is_on)]]
