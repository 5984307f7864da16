"""/privacy, the separate consent to training, and /delete."""

from bot.buttons import Action, button
from bot.chat import Chat, say_without_account
from bot.routes import on_command, on_press
from bot.texts import general, labels
from napsi_core.records.erasure import delete_account
from napsi_core.records.tables import Account

RESEARCH_VERSION = 1
_CONFIRM_WITHIN_MINUTES = 60


@on_command("privacy", needs_consent=False)
def privacy(chat: Chat) -> None:
    is_on = bool(chat.account.research_version)
    switch = button(labels.RESEARCH_OFF if is_on else labels.RESEARCH_ON, Action.RESEARCH, not is_on)
    chat.show(general.privacy(chat.context.settings.retention_days, is_on), [[switch]])


@on_press(Action.RESEARCH, needs_consent=False)
def set_research(chat: Chat, on: int) -> None:
    chat.account.research_version, chat.account.research_at = RESEARCH_VERSION if on else 0, chat.now
    privacy(chat)


@on_command("delete", needs_consent=False)
def ask_to_delete(chat: Chat) -> None:
    confirm = button(labels.DELETE_ALL, Action.DELETE_ALL, chat.account.id, _minute(chat))
    chat.say(general.CONFIRM_DELETE_ALL, [[confirm], [button(labels.CANCEL, Action.CANCEL)]])


@on_press(Action.DELETE_ALL, Account, needs_consent=False)
def delete_all(chat: Chat, account: Account, asked_minute: int) -> None:
    if _minute(chat) - asked_minute > _CONFIRM_WITHIN_MINUTES:
        chat.close(general.CONFIRMATION_EXPIRED)
        return
    say_without_account(chat.session, account.telegram_id, general.DELETED_ALL)
    delete_account(chat.session, account)


def _minute(chat: Chat) -> int:
    return int(chat.now.timestamp() // 60)
