"""The records that a clinician follows."""

from dataclasses import dataclass
from datetime import date

from sqlalchemy import select
from sqlalchemy.orm import Session, joinedload

from napsi_core.records.grants import held_by
from napsi_core.records.tables import Account, Grant, Subject, Visit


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
    def day(self) -> date | None:
        return self.visit.day if self.visit else self.subject.last_visit_on


def worklist(session: Session, account: Account) -> list[Case]:
    """Coded patients and those who share: warnings first, then unreviewed, worsening, newest."""
    coded = select(Subject).where(Subject.owner_id == account.id, Subject.code.is_not(None))
    related = joinedload(Grant.subject).joinedload(Subject.owner), joinedload(Grant.visit)
    grants = session.scalars(select(Grant).where(held_by(account)).options(*related).order_by(Grant.id)).all()
    whole = {grant.subject_id for grant in grants if grant.visit is None}
    cases = [Case(subject) for subject in session.scalars(coded.order_by(Subject.id))]
    cases += [Case(grant.subject, grant.visit) for grant in grants if not grant.visit or grant.subject_id not in whole]
    return sorted(cases, key=lambda it: (it.warning, it.unreviewed, it.worsening, it.day or date.min), reverse=True)
