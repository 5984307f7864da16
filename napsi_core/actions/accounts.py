"""A person's account: its consents and reminders."""

from datetime import timedelta

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from napsi_core.actions.access import Actor
from napsi_core.records.columns import utc_now
from napsi_core.records.tables import Account, Photo, PhotoState, Subject

TERMS_VERSION = 1  # Raise it when the terms change in substance, and everyone is asked again.
RESEARCH_VERSION = 1
REMIND_EVERY = timedelta(weeks=4)
_BATCH = 50


def create(session: Session, telegram_id: int) -> Account:
    account = Account(telegram_id=telegram_id)
    session.add(Subject(owner=account))
    session.flush()
    return account


def has_agreed(account: Account) -> bool:
    return account.terms_version == TERMS_VERSION


def note_presence(actor: Actor, name: str) -> None:
    """Nobody's name is stored before they agree to the terms."""
    actor.account.seen_at = actor.now
    if has_agreed(actor.account):
        actor.account.name = name


def agree(actor: Actor, name: str) -> None:
    """The photos that waited for this are fetched."""
    account = actor.account
    if not has_agreed(account):
        account.terms_version, account.agreed_at, account.name = TERMS_VERSION, actor.now, name
    waiting = update(Photo).where(Photo.account_id == account.id, Photo.state == PhotoState.WAITING)
    actor.session.execute(waiting.values(state=PhotoState.DOWNLOADING, received_at=actor.now))


def allow_research(actor: Actor, *, allowed: bool) -> None:
    actor.account.research_version, actor.account.research_at = RESEARCH_VERSION if allowed else 0, actor.now


def switch_reminders(actor: Actor, *, on: bool) -> None:
    actor.account.remind_at = (actor.account.remind_at or actor.now + REMIND_EVERY) if on else None


def postpone_reminder(actor: Actor) -> None:
    if actor.account.remind_at:
        actor.account.remind_at = actor.now + REMIND_EVERY


def due_for_reminder(session: Session) -> list[Account]:
    return list(session.scalars(select(Account).where(Account.remind_at <= utc_now()).limit(_BATCH)))
