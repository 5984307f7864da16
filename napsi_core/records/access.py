"""Who may see a record. Every command, button and link ends in `authorise`."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import Enum, auto

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session, joinedload

from napsi_core.records.columns import utc_now
from napsi_core.records.tables import (
    Account,
    Grant,
    GrantState,
    Look,
    Nail,
    Photo,
    PhotoState,
    Subject,
    Treatment,
    Visit,
)

Record = Account | Subject | Visit | Photo | Nail | Treatment | Grant
_ONE_LOOK = timedelta(minutes=10)


class Right(Enum):
    VIEW = auto()  # The owner, and those whom the owner allowed.
    REVIEW = auto()  # The same people, but nobody reviews their own nails.
    MANAGE = auto()  # The owner alone.


class AccessDeniedError(Exception):
    """The record is gone, or not this person's to use. The two are never told apart."""


def authorise(session: Session, account: Account, right: Right, record: Record) -> Subject | None:
    """Raise unless the account has this right, and log a clinician's look. Returns whose nails the record is about."""
    owner_id, subject, visit = _scope(record)
    if isinstance(record, Photo) and record.state is not PhotoState.DONE:
        raise AccessDeniedError  # It has no result to show or change.
    if owner_id == account.id:
        if right is Right.REVIEW and not (subject and subject.code):
            raise AccessDeniedError
        return subject
    is_shareable = isinstance(record, Subject) or (visit is not None and isinstance(record, Visit | Photo | Nail))
    if right is Right.MANAGE or subject is None or not is_shareable:
        raise AccessDeniedError
    covers = Grant.visit_id.is_(None) | (Grant.visit_id == visit.id) if visit else Grant.visit_id.is_(None)
    grant = session.scalars(select(Grant).where(held_by(account), Grant.subject_id == subject.id, covers)).first()
    if grant is None:
        raise AccessDeniedError
    last_look = session.scalar(select(func.max(Look.at)).where(Look.grant_id == grant.id))
    if last_look is None or utc_now() - last_look > _ONE_LOOK:
        session.add(Look(grant_id=grant.id))
    return subject


def held_by(account: Account) -> ColumnElement[bool]:
    return (Grant.viewer_id == account.id) & (Grant.state == GrantState.ALLOWED)


def _scope(record: Record) -> tuple[int, Subject | None, Visit | None]:
    match record:
        case Account():
            return record.id, None, None
        case Subject():
            return record.owner_id, record, None
        case Visit():
            return record.subject.owner_id, record.subject, record
        case Photo():
            return record.account_id, record.subject, record.visit
        case Nail():
            return _scope(record.photo)
        case Treatment() | Grant():
            return _scope(record.subject)


@dataclass(frozen=True)
class Case:
    """One line of a clinician's worklist: a whole history, or the one visit that was shared."""

    subject: Subject
    visit: Visit | None = None

    @property
    def warning(self) -> bool:
        return (self.visit or self.subject).warning

    @property
    def unreviewed(self) -> bool:
        return not self.visit.reviewed if self.visit else self.subject.unreviewed

    @property
    def worsening(self) -> bool:
        return self.visit is None and self.subject.worsening

    @property
    def at(self) -> datetime | None:
        return self.visit.at if self.visit else self.subject.last_visit_at


def worklist(session: Session, account: Account) -> list[Case]:
    """All that `authorise` lets the account see of others: warnings first, then unreviewed, worsening, newest."""
    coded = select(Subject).where(Subject.owner_id == account.id, Subject.code.is_not(None))
    related = joinedload(Grant.subject).joinedload(Subject.owner), joinedload(Grant.visit)
    grants = session.scalars(select(Grant).where(held_by(account)).options(*related).order_by(Grant.id)).all()
    whole = {grant.subject_id for grant in grants if grant.visit is None}
    cases = [Case(subject) for subject in session.scalars(coded.order_by(Subject.id))]
    cases += [Case(grant.subject, grant.visit) for grant in grants if not grant.visit or grant.subject_id not in whole]
    return sorted(
        cases,
        key=lambda case: (case.warning, case.unreviewed, case.worsening, case.at.timestamp() if case.at else 0),
        reverse=True,
    )
