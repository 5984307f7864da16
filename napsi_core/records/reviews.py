"""A clinician's review: a draft of corrections, then a signature over the whole visit."""

from dataclasses import replace
from datetime import UTC, tzinfo

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from napsi_core.clinical import course
from napsi_core.clinical.score import NailScore
from napsi_core.records.columns import utc_now
from napsi_core.records.courses import digits, load_visit, nail_score
from napsi_core.records.tables import Account, Review, Score, Visit
from napsi_core.records.visits import settle


def _find_draft(session: Session, visit: Visit, reviewer: Account) -> Review | None:
    theirs = select(Review).where(Review.visit_id == visit.id, Review.reviewer_id == reviewer.id)
    return session.scalar(theirs.where(Review.signed_at.is_(None)))


def draft(session: Session, visit: Visit, reviewer: Account) -> Review:
    review = _find_draft(session, visit, reviewer)
    if review is None:
        review = Review(visit_id=visit.id, reviewer_id=reviewer.id, reviewer=reviewer.name)
        session.add(review)
        session.flush()
    return review


def corrections(session: Session, visit: Visit, reviewer: Account) -> dict[str, NailScore | None]:
    """The draft's scores, by the nail's id."""
    review = _find_draft(session, visit, reviewer)
    scores = session.scalars(select(Score).where(Score.review_id == review.id)) if review else ()
    return {str(score.nail_id): nail_score(score.matrix, score.bed) for score in scores}


def with_draft(session: Session, visit: Visit, reviewer: Account, zone: tzinfo = UTC) -> course.Visit:
    """The visit as it would stand if this reviewer signed now."""
    plain, review = load_visit(session, visit, zone), _find_draft(session, visit, reviewer)
    now = utc_now().astimezone(zone)
    edits = {
        key: course.Review(score, reviewer.name, now) for key, score in corrections(session, visit, reviewer).items()
    }
    nails = tuple(replace(nail, review=edits.get(nail.id, nail.review)) for nail in plain.nails)
    return replace(plain, nails=nails, note=review.note if review else "")


def correct(session: Session, review: Review, nail_id: int, score: NailScore | None) -> None:
    matrix, bed = digits(score)
    session.execute(delete(Score).where(Score.review_id == review.id, Score.nail_id == nail_id))
    session.add(Score(nail_id=nail_id, review_id=review.id, matrix=matrix, bed=bed))


def is_signed_by(session: Session, visit: Visit, reviewer: Account) -> bool:
    """The review that counts is theirs and covers every nail, and they have begun no other."""
    signed = select(Review.reviewer_id).where(Review.visit_id == visit.id, Review.signed_at.is_not(None))
    is_latest = session.scalar(signed.order_by(Review.signed_at.desc()).limit(1)) == reviewer.id
    return visit.reviewed and is_latest and _find_draft(session, visit, reviewer) is None


def sign(session: Session, visit: Visit, reviewer: Account) -> None:
    """Accept every counting nail as it stands in the draft. Earlier reviews and the model's scores are kept."""
    nails = with_draft(session, visit, reviewer).nails
    review = draft(session, visit, reviewer)
    session.execute(delete(Score).where(Score.review_id == review.id))
    for nail in nails:
        correct(session, review, int(nail.id), nail.score)
    review.reviewer, review.signed_at = reviewer.name, utc_now()
    settle(session, visit)
