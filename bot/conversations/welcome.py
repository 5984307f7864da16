"""/start, /help and agreeing to the terms."""

from sqlalchemy import update

from bot.buttons import Action, button
from bot.chat import Chat
from bot.conversations import sharing
from bot.routes import COMMANDS, on_command, on_press, parse_command
from bot.texts import general, labels, paragraphs
from napsi_core.records.tables import Account, Photo, PhotoState

TERMS_VERSION = 1  # Raise it when the terms change in substance, and everyone is asked again.


def has_agreed(account: Account) -> bool:
    return account.terms_version == TERMS_VERSION


def ask_consent(chat: Chat, ending: str = "") -> None:
    chat.say(paragraphs(general.TERMS, ending), [[button(labels.AGREE, Action.AGREE, TERMS_VERSION)]])


def hold_for_consent(chat: Chat, command: str) -> None:
    chat.account.held_command = command
    ask_consent(chat)


@on_command("start", needs_consent=False)
def start(chat: Chat) -> None:
    """Greet, or follow the deep link that the person came by."""
    if not chat.text:
        chat.say(general.WELCOME)
    elif has_agreed(chat.account):
        sharing.open_link(chat, chat.text)
    else:
        hold_for_consent(chat, f"/start {chat.text}")


@on_command("help", needs_consent=False)
def show_help(chat: Chat) -> None:
    chat.say(general.HELP)


@on_press(Action.AGREE, needs_consent=False)
def agree(chat: Chat, version: int) -> None:
    """Record the consent, and take up what was waiting for it."""
    account = chat.account
    if version != TERMS_VERSION:
        ask_consent(chat)
        return
    if not has_agreed(account) and chat.incoming:
        account.terms_version, account.agreed_at, account.name = version, chat.now, chat.incoming.name
    chat.close(general.AGREED)
    waiting = update(Photo).where(Photo.account_id == account.id, Photo.state == PhotoState.WAITING)
    chat.session.execute(waiting.values(state=PhotoState.DOWNLOADING, received_at=chat.now))
    if account.held_command:
        resumed = chat.to(account)  # Its answer must not take the place of the terms.
        name, resumed.text = parse_command(account.held_command)
        account.held_command = None
        COMMANDS[name].follow(resumed, [])


@on_press(Action.CANCEL, needs_consent=False)
def cancel(chat: Chat) -> None:
    chat.close(general.CANCELLED)
