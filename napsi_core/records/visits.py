"""Filing photos into visits, and keeping a visit right as its photos and nails change."""

from collections import defaultdict
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from enum import Enum, auto

from sqlalchemy import ColumnElement, delete, select, update
from sqlalchemy.orm import Session

from napsi_core.clinical.course import Verdict
from napsi_core.clinical.score import NailState
from napsi_core.records.courses import load_course
from napsi_core.records.naming import name_of
from napsi_core.records.tables import Nail, Photo, Review, Score, Subject, Visit

VISIT_SPAN = timedelta(hours=4)
DATE_SLACK = timedelta(days=1)  # The sender's today may be the operator's tomorrow.
_RECENT_VISITS = 12  # Enough to find the last one with the same nails.


class Hold(Enum):
    """Why a scored photo is in no visit."""

    SCORE_ONLY = auto()
    WHOSE = auto()
    IMPOSSIBLE_DATE = auto()
    FUTURE_DATE = auto()
    AMBIGUOUS_DATE = auto()


def not_future(days: list[date], today: date) -> list[date]:
    return sorted({min(day, today) for day in days if day <= today + DATE_SLACK})


def possible_days(photo: Photo, zone: tzinfo) -> list[date]:
    today = photo.sent_at.astimezone(zone).date()
    return [today] if photo.days is None else not_future([date.fromordinal(day) for day in photo.days], today)


def hold(photo: Photo, zone: tzinfo) -> Hold | None:
    if photo.subject is None:
        return Hold.SCORE_ONLY if photo.score_only else Hold.WHOSE
    days = possible_days(photo, zone)
    if not days:
        return Hold.FUTURE_DATE if photo.days else Hold.IMPOSSIBLE_DATE
    return Hold.AMBIGUOUS_DATE if len(days) > 1 else None


def assign(photo: Photo, subject: Subject | None) -> None:
    """Say whose photo it is. The round is fixed now, so that a later `new_visit` doesn't take queued photos along."""
    photo.subject, photo.round = subject, subject.round if subject else 0


def new_visit(subject: Subject) -> None:
    subject.round += 1


def twin_of(session: Session, photo: Photo) -> Photo | None:
    """The filed photo of which this is a second copy."""
    same = select(Photo).where(Photo.account_id == photo.account_id, Photo.fingerprint == photo.fingerprint)
    return session.scalars(same.where(Photo.id != photo.id, Photo.visit_id.is_not(None))).first()


def file_photo(session: Session, photo: Photo, zone: tzinfo) -> None:
    """Put a photo into the visit that its subject and date call for, or into none while a question is open."""
    former = photo.visit
    photo.visit = _visit_for(session, photo, photo.subject, zone) if photo.subject and not hold(photo, zone) else None
    if former and former is not photo.visit:
        _move_reviews(session, photo, former)
        if former.baseline and photo.visit and photo.visit.subject is former.subject and not photos_of(session, former):
            choose_baseline(session, photo.visit)
        for nail in photo.nails:
            nail.replaced = nail.undone = False
        settle(session, former)
    if photo.visit:
        settle(session, photo.visit)


def _move_reviews(session: Session, photo: Photo, former: Visit) -> None:
    """A signed review follows its photo to another day, but not to another patient."""
    visit, of_photo = photo.visit, Score.nail_id.in_([nail.id for nail in photo.nails])
    for review in session.scalars(select(Review).join(Score).where(of_photo).distinct()).all():
        scores = of_photo & (Score.review_id == review.id)
        if review.signed_at and visit and visit.subject is former.subject:
            copy = Review(visit_id=visit.id, reviewer_id=review.reviewer_id, reviewer=review.reviewer)
            copy.note, copy.signed_at = review.note, review.signed_at
            session.add(copy)
            session.flush()
            session.execute(update(Score).where(scores).values(review_id=copy.id))
        else:
            session.execute(delete(Score).where(scores))


def _visit_for(session: Session, photo: Photo, subject: Subject, zone: tzinfo) -> Visit:
    (day,) = possible_days(photo, zone)
    backdated = day != photo.sent_at.astimezone(zone).date()
    fits: ColumnElement[bool]
    if backdated:
        at = datetime.combine(day, time(12), zone)
        fits = Visit.at.between(datetime.combine(day, time.min, zone), datetime.combine(day, time.max, zone))
    else:
        at = photo.sent_at
        fits = Visit.at.between(at - VISIT_SPAN, at + VISIT_SPAN) & ~Visit.backdated & (Visit.round == photo.round)
    visit = session.scalars(select(Visit).where(Visit.subject_id == subject.id, fits).order_by(Visit.at.desc())).first()
    if visit is None:
        visit = Visit(subject=subject, at=at.astimezone(UTC), round=photo.round, backdated=backdated)
        session.add(visit)
    return visit


def latest_visit(session: Session, subject: Subject) -> Visit | None:
    newest_first = select(Visit).where(Visit.subject_id == subject.id).order_by(Visit.at.desc(), Visit.id.desc())
    return session.scalars(newest_first.limit(1)).first()


def warned_days(session: Session, subject: Subject, zone: tzinfo = UTC) -> list[datetime]:
    """The latest few visits with a dark-band warning that no clinician has seen."""
    unseen = select(Visit.at).where(Visit.subject_id == subject.id, Visit.warning, ~Visit.reviewed)
    return [at.astimezone(zone) for at in session.scalars(unseen.order_by(Visit.at.desc()).limit(5))]


def photos_of(session: Session, visit: Visit) -> list[Photo]:
    return list(session.scalars(select(Photo).where(Photo.visit_id == visit.id).order_by(Photo.id)))


def retaken(session: Session, photo: Photo) -> list[Nail]:
    """The photo's nails that count in place of an earlier picture of the same finger."""
    if photo.visit is None:
        return []
    earlier = {name_of(nail) for nail in _nails_of(session, photo.visit) if nail.replaced and nail.photo_id < photo.id}
    return [nail for nail in photo.nails if not nail.dropped and not nail.replaced and name_of(nail) in earlier]


def undo_retake(session: Session, photo: Photo) -> None:
    for nail in retaken(session, photo):
        nail.undone = True


def choose_baseline(session: Session, visit: Visit) -> None:
    session.execute(update(Visit).where(Visit.subject_id == visit.subject_id).values(baseline=Visit.id == visit.id))


def delete_photo(session: Session, photo: Photo) -> None:
    visit = photo.visit
    session.execute(delete(Photo).where(Photo.id == photo.id))
    if visit:
        settle(session, visit)


def delete_visit(session: Session, visit: Visit) -> None:
    subject = visit.subject
    session.execute(delete(Visit).where(Visit.id == visit.id))
    _rank(session, subject)


def settle(session: Session, visit: Visit) -> None:
    """Work out all that follows from a visit's nails. Every change to them ends here."""
    session.flush()
    if session.scalar(select(Photo.id).where(Photo.visit_id == visit.id).limit(1)) is None:
        delete_visit(session, visit)
        return
    nails = _nails_of(session, visit)
    _choose_among_retakes(nails)
    signed = select(Score.nail_id).join(Review).where(Review.visit_id == visit.id, Review.signed_at.is_not(None))
    reviewed = set(session.scalars(signed))
    visit.reviewed = bool(reviewed) and all(nail.id in reviewed for nail in nails if not nail.replaced)
    visit.warning = any(nail.pigment for nail in nails)
    visit.revision += 1
    _rank(session, visit.subject)


def _nails_of(session: Session, visit: Visit) -> list[Nail]:
    return list(session.scalars(select(Nail).join(Photo).where(Photo.visit_id == visit.id, ~Nail.dropped)))


def _choose_among_retakes(nails: list[Nail]) -> None:
    """The latest picture of a finger counts, unless it was undone, or has no score where an earlier one has."""
    by_name = defaultdict(list)
    for nail in nails:
        by_name[name_of(nail) or nail.id].append(nail)
    for rivals in by_name.values():
        best = max(rivals, key=lambda nail: (not nail.undone, nail.state is NailState.SCORED, nail.photo_id, nail.id))
        for nail in rivals:
            nail.replaced = nail is not best


def _rank(session: Session, subject: Subject) -> None:
    """Keep the subject's place in clinicians' worklists."""
    latest = latest_visit(session, subject)
    change = load_course(session, subject.id, last=_RECENT_VISITS).since_last()
    subject.warning = bool(warned_days(session, subject) or (latest and latest.warning))
    subject.unreviewed = bool(latest and not latest.reviewed)
    subject.worsening = bool(change and change.verdict is Verdict.WORSE)
    subject.last_visit_at = latest.at if latest else None
