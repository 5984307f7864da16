"""Finding accounts and their subjects."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from napsi_core.records.tables import Account, Subject


def find_account(session: Session, telegram_id: int) -> Account | None:
    return session.scalar(select(Account).where(Account.telegram_id == telegram_id))


def find_inviter(session: Session, token: str) -> Account | None:
    return session.scalar(select(Account).where(Account.invite == token))


def own_subject(session: Session, account: Account) -> Subject:
    return session.scalars(select(Subject).where(Subject.owner_id == account.id, Subject.code.is_(None))).one()


def subjects_of(session: Session, account: Account) -> list[Subject]:
    return list(session.scalars(select(Subject).where(Subject.owner_id == account.id).order_by(Subject.id)))


def recent_patients(session: Session, account: Account, limit: int) -> list[Subject]:
    coded = select(Subject).where(Subject.owner_id == account.id, Subject.code.is_not(None))
    last_chosen = (Subject.id == (account.choice_id or 0)).desc()
    newest = coded.order_by(last_chosen, Subject.last_visit_on.desc().nulls_first(), Subject.id.desc())
    return list(session.scalars(newest.limit(limit)))


def has_patients(session: Session, account: Account) -> bool:
    return bool(recent_patients(session, account, 1))
