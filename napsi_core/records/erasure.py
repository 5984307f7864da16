"""Deleting on request, and forgetting what is past its time."""

from datetime import datetime, timedelta

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from napsi_core.records.tables import Account, Grant, Photo, Review, Subject, Treatment, Update
from napsi_core.records.visits import delete_photo

UNCONSENTED_KEPT = timedelta(days=7)
_UPDATE_KEYS_KEPT = timedelta(days=2)  # Telegram offers an update again for one day at most.
_BATCH = 50


def delete_account(session: Session, account: Account) -> None:
    """Remove all that is the account's. Reviews that it signed stay in their patients' records, without its name."""
    theirs = Review.reviewer_id == account.id
    session.execute(delete(Review).where(theirs, Review.signed_at.is_(None)))
    session.execute(update(Review).where(theirs).values(reviewer=""))
    session.execute(delete(Account).where(Account.id == account.id))


def delete_subject(session: Session, subject: Subject) -> None:
    session.execute(delete(Subject).where(Subject.id == subject.id))


def forget_expired(session: Session, now: datetime, retention_days: int | None) -> None:
    """One batch: a long backlog takes several calls, and never holds the database for long."""
    session.execute(delete(Update).where(Update.received_at < now - _UPDATE_KEYS_KEPT, Update.body.is_(None)))
    session.execute(delete(Grant).where(Grant.expires_at < now))
    session.execute(delete(Photo).where(Photo.discard_at < now))
    session.execute(delete(Account).where(Account.agreed_at.is_(None), Account.seen_at < now - UNCONSENTED_KEPT))
    if retention_days is None:
        return
    cutoff = now - timedelta(days=retention_days)
    session.execute(delete(Treatment).where(Treatment.recorded_at < cutoff))
    for photo in session.scalars(select(Photo).where(Photo.received_at < cutoff).limit(_BATCH)).all():
        delete_photo(session, photo)
    for account in session.scalars(select(Account).where(Account.seen_at < cutoff).limit(_BATCH)).all():
        delete_account(session, account)
