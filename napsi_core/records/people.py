"""Accounts, their subjects, and whose record the next photo goes to."""

from datetime import datetime, timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from napsi_core.records.tables import Account, Subject

# Counted from the choice and not from the last photo, or in a busy clinic it would never lapse.
CHOICE_LASTS = timedelta(minutes=15)


def find_account(session: Session, telegram_id: int) -> Account | None:
    return session.scalar(select(Account).where(Account.telegram_id == telegram_id))


def create_account(session: Session, telegram_id: int) -> Account:
    account = Account(telegram_id=telegram_id)
    session.add(Subject(owner=account))
    session.flush()
    return account


def own_subject(session: Session, account: Account) -> Subject:
    return session.scalars(select(Subject).where(Subject.owner_id == account.id, Subject.code.is_(None))).one()


def subjects_of(session: Session, account: Account) -> list[Subject]:
    return list(session.scalars(select(Subject).where(Subject.owner_id == account.id).order_by(Subject.id)))


def patient(session: Session, account: Account, code: str) -> Subject:
    """The account's patient with this code, made on first use. Letter case and spacing don't matter."""
    code = " ".join(code.upper().split())
    subject = session.scalar(select(Subject).where(Subject.owner_id == account.id, Subject.code == code))
    if subject is None:
        subject = Subject(owner=account, code=code)
        session.add(subject)
        session.flush()
    return subject


def recent_patients(session: Session, account: Account, limit: int) -> list[Subject]:
    coded = select(Subject).where(Subject.owner_id == account.id, Subject.code.is_not(None))
    last_chosen = (Subject.id == (account.choice_id or 0)).desc()
    newest = coded.order_by(last_chosen, Subject.last_visit_at.desc().nulls_first(), Subject.id.desc())
    return list(session.scalars(newest.limit(limit)))


def has_patients(session: Session, account: Account) -> bool:
    return bool(recent_patients(session, account, 1))


def choose(session: Session, account: Account, subject: Subject | None, now: datetime) -> None:
    """Send the next photos to this subject, or nowhere. Only someone who files for others is asked again."""
    if subject and not has_patients(session, account):
        account.choice_id = account.choice_until = None
    else:
        account.choice_id, account.choice_until = subject.id if subject else None, now + CHOICE_LASTS


def choose_by_answer(
    session: Session, account: Account, subject: Subject | None, asked_at: datetime, now: datetime
) -> None:
    """Saying whose a photo is chooses that patient as of when it was sent, but never overrules a later choice."""
    if destination(session, account, now) is None and not is_score_only(account, now):
        choose(session, account, subject, asked_at)


def is_score_only(account: Account, now: datetime) -> bool:
    return account.choice_until is not None and now < account.choice_until and account.choice_id is None


def destination(session: Session, account: Account, now: datetime) -> Subject | None:
    """Whose photos these are. None if they are to be filed nowhere, or if the choice has lapsed."""
    if account.choice_until is None:
        return own_subject(session, account)
    return session.get(Subject, account.choice_id) if account.choice_id and now < account.choice_until else None
