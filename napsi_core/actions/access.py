"""Who acts, and what they may see and change. Every action, command, button and link ends in `authorise`."""

from dataclasses import dataclass, field
from datetime import date, datetime, timedelta, tzinfo
from enum import Enum, auto

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from napsi_core.clinical.warnings import DarkBand, standing
from napsi_core.records.columns import utc_now
from napsi_core.records.courses import load_visit, load_warnings
from napsi_core.records.grants import covers, held_by
from napsi_core.records.tables import Account, Grant, Look, Nail, Photo, PhotoState, Subject, Treatment, Visit

Record = Account | Subject | Visit | Photo | Nail | Treatment | Grant
_ONE_LOOK = timedelta(minutes=10)


@dataclass(frozen=True)
class Actor:
    """A person at one moment, within one transaction."""

    session: Session
    account: Account
    zone: tzinfo
    now: datetime = field(default_factory=utc_now, kw_only=True)

    @property
    def today(self) -> date:
        return self.day_of(self.now)

    def day_of(self, moment: datetime) -> date:
        return moment.astimezone(self.zone).date()

    def owns(self, subject: Subject | None) -> bool:
        """A photo with no subject yet is seen by its sender alone."""
        return subject is None or subject.owner_id == self.account.id


class Right(Enum):
    VIEW = auto()  # The owner, and those whom the owner allowed.
    REVIEW = auto()  # The same people, but nobody reviews their own nails.
    MANAGE = auto()  # The owner alone.


class UnavailableError(Exception):
    """The record is gone, has changed, or is not this person's to use. These are never told apart."""


def authorise(actor: Actor, right: Right, record: Record) -> None:
    """Raise unless the actor has this right, and log a clinician's look."""
    session, (owner_id, subject, visit) = actor.session, _scope(record)
    if isinstance(record, Photo) and record.state is not PhotoState.DONE:
        raise UnavailableError  # It has no result to show or change.
    if right is Right.REVIEW and not (subject and may_review(actor, subject)):
        raise UnavailableError
    if owner_id == actor.account.id:
        return
    is_shareable = isinstance(record, Subject) or (visit is not None and isinstance(record, Visit | Photo | Nail))
    if right is Right.MANAGE or subject is None or not is_shareable:
        raise UnavailableError
    grant = _grant(actor, subject, visit)
    if grant is None:
        raise UnavailableError
    last_look = session.scalar(select(func.max(Look.at)).where(Look.grant_id == grant.id))
    if last_look is None or actor.now - last_look > _ONE_LOOK:
        session.add(Look(grant_id=grant.id))


def may_review(actor: Actor, subject: Subject) -> bool:
    """Given that they may see it."""
    return subject.code is not None or not actor.owns(subject)


def visible_warnings(actor: Actor, visit: Visit) -> list[DarkBand]:
    """Those that stand in the whole record, or in this visit if it is all that the actor may see."""
    if actor.owns(visit.subject) or _grant(actor, visit.subject, None):
        return load_warnings(actor.session, visit.subject_id)
    return standing([load_visit(actor.session, visit)])


def _grant(actor: Actor, subject: Subject, visit: Visit | None) -> Grant | None:
    return actor.session.scalars(select(Grant).where(held_by(actor.account), covers(subject, visit))).first()


def _scope(record: Record) -> tuple[int, Subject | None, Visit | None]:
    """The record's owner's id, and the subject and visit that it is part of."""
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
