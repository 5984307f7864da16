"""/share, /invite and /shares: giving and ending access."""

from bot import attachments
from bot.buttons import Action, button, paged, rows
from bot.chat import Chat
from bot.conversations import history
from bot.routes import on_command, on_press
from bot.texts import clinic as texts
from bot.texts import history as history_texts
from bot.texts import labels, paragraphs
from napsi_core.records import people, sharing, visits
from napsi_core.records.access import Right
from napsi_core.records.courses import load_visit
from napsi_core.records.tables import Account, Grant, GrantState, Subject, Visit

_SHARE, _INVITE = "s", "i"  # A deep link's first letter.
_PAGE = 8


@on_command("share")
def share_command(chat: Chat) -> None:
    share_history(chat, chat.open_current())


@on_press(Action.SHARE_ALL, Subject)
def share_history(chat: Chat, subject: Subject) -> None:
    _send_link(chat, sharing.create_link(chat.session, subject, None))


@on_press(Action.SHARE_VISIT, Visit)
def share_visit(chat: Chat, visit: Visit) -> None:
    _send_link(chat, sharing.create_link(chat.session, visit.subject, visit))


def _send_link(chat: Chat, grant: Grant) -> None:
    chat.say(texts.share_link(grant, chat.context.link(f"{_SHARE}{grant.token}"), sharing.LINK_LASTS, chat.zone))


@on_command("invite")
def invite(chat: Chat) -> None:
    link = chat.context.link(_INVITE + sharing.invite_of(chat.account))
    chat.show(texts.invite(link), [[button(labels.NEW_INVITE, Action.NEW_INVITE)]], attachments.qr_code(link))


@on_press(Action.NEW_INVITE)
def replace_invite(chat: Chat) -> None:
    chat.account.invite = None
    invite(chat)


def open_link(chat: Chat, payload: str) -> None:
    """A link shows nothing. It only puts a question to the record's owner."""
    kind, token = payload[0], payload[1:]
    grant = sharing.find_link(chat.session, token) if kind == _SHARE else None
    inviter = sharing.find_inviter(chat.session, token) if kind == _INVITE else None
    if chat.account is inviter or (grant and grant.subject.owner is chat.account):
        chat.say(texts.OWN_LINK)
    elif grant:
        chat.say(texts.REQUEST_SENT)
        _ask_owner(chat, grant, chat.account)
    elif inviter:
        _answer_invite(chat, inviter)
    else:
        chat.say(texts.LINK_DEAD)


def _answer_invite(chat: Chat, inviter: Account) -> None:
    subject = people.own_subject(chat.session, chat.account)
    whole = next((it for it in sharing.grants_between(chat.session, subject, inviter.id) if not it.visit), None)
    if whole and whole.state is GrantState.ALLOWED:
        chat.say(texts.ALREADY_SHARED)
        return
    grant = whole or sharing.create_link(chat.session, subject, None)
    grant.invited = True
    _ask_owner(chat, grant, inviter)


def _ask_owner(chat: Chat, grant: Grant, viewer: Account) -> None:
    sharing.ask(chat.session, grant, viewer)
    answers = [button(labels.ALLOW, Action.ALLOW, grant.id, 1), button(labels.REFUSE, Action.ALLOW, grant.id, 0)]
    chat.to(grant.subject.owner, grant.subject).say(texts.request(grant, viewer.name, chat.zone), [answers])


@on_press(Action.ALLOW, Grant)
def answer_request(chat: Chat, grant: Grant, allowed: int) -> None:
    if not (sharing.is_open_request(grant) and grant.viewer):
        chat.say(texts.REQUEST_CLOSED)
    elif allowed:
        sharing.allow(chat.session, grant)
        chat.close(texts.allowed(grant, grant.viewer.name, chat.zone))
        _introduce(chat.to(grant.viewer), grant)
    else:
        sharing.refuse(grant)
        chat.close(texts.REFUSED)
        if not grant.invited:
            chat.to(grant.viewer).say(texts.REQUEST_REFUSED)


def _introduce(viewer: Chat, grant: Grant) -> None:
    """The latest annotated picture, and with the whole history the trend."""
    subject = None if grant.visit else viewer.open(Subject, grant.subject_id, Right.VIEW)
    latest = grant.visit or visits.latest_visit(viewer.session, grant.subject)
    if latest is None:
        viewer.say(texts.access_given(grant, viewer.zone))
        return
    visit = viewer.open(Visit, latest.id, Right.VIEW)
    shown = load_visit(viewer.session, visit, viewer.zone)
    viewer.say(
        paragraphs(
            texts.access_given(grant, viewer.zone), history_texts.visit(shown, history_texts.reviewed_by(shown))
        ),
        [[button(labels.REVIEW, Action.VISIT, visit.id, 0)]],
        attachments.annotated(visits.photos_of(viewer.session, visit)[-1].id),
    )
    if subject:
        history.show_history(viewer, subject, 0)


@on_command("shares", needs_consent=False)
def shares_command(chat: Chat) -> None:
    list_shares(chat, 0)


@on_press(Action.SHARES, needs_consent=False)
def list_shares(chat: Chat, page: int) -> None:
    shown, turns = paged(list(enumerate(sharing.grants_by(chat.session, chat.account), 1)), page, _PAGE, Action.SHARES)
    listed = (texts.share_line(number, it, sharing.looks(chat.session, it), chat.zone) for number, it in shown)
    live = ((number, grant) for number, grant in shown if grant.state is not GrantState.ENDED)
    revokes = rows((button(labels.revoke(number), Action.REVOKE, grant.id) for number, grant in live), 3)
    chat.show(paragraphs(*listed) or texts.NO_SHARES, [*revokes, turns])


@on_press(Action.REVOKE, Grant, needs_consent=False)
def revoke(chat: Chat, grant: Grant) -> None:
    sharing.end(chat.session, grant)
    chat.about = None  # The list spans all the records of the account.
    list_shares(chat, 0)
    chat.say(texts.revoked(grant))
