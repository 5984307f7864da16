"""Reading the records as the plain data from which texts, pictures and documents are made."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import UTC, tzinfo
from functools import cache
from typing import Any

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from napsi_core.clinical import course
from napsi_core.clinical.findings import Reading
from napsi_core.clinical.score import NailScore, NailState
from napsi_core.records.tables import Model, Nail, Photo, Review, Score, Treatment, Visit

FORMER_REVIEWER = "a clinician who has since left"


@cache
def nail_score(matrix: str | None, bed: str | None) -> NailScore | None:
    return None if matrix is None or bed is None else NailScore.of(map(int, matrix), map(int, bed))


def digits(score: NailScore | None) -> tuple[str | None, str | None]:
    """A score as the table `scores` holds it."""
    if score is None:
        return None, None
    return "".join(map(str, sorted(score.matrix))), "".join(map(str, sorted(score.bed)))


def current_model(session: Session) -> Model | None:
    return session.scalars(select(Model).order_by(Model.loaded_at.desc()).limit(1)).first()


def load_course(session: Session, subject_id: int, zone: tzinfo = UTC, last: int | None = None) -> course.Course:
    """A subject's history, or only its `last` visits."""
    newest_first = select(Visit).where(Visit.subject_id == subject_id).order_by(Visit.at.desc(), Visit.id.desc())
    visits = session.scalars(newest_first.limit(last)).all()[::-1]
    treatments = session.scalars(select(Treatment).where(Treatment.subject_id == subject_id).order_by(Treatment.id))
    return replace(
        course_of(session, visits, zone),
        treatments=tuple(course.Treatment(row.name, row.day, row.stopped) for row in treatments if row.day),
    )


def course_of(session: Session, visits: Sequence[Visit], zone: tzinfo = UTC) -> course.Course:
    """These visits and nothing else of their subject."""
    model = current_model(session)
    return course.Course(
        _visits(session, visits, zone),
        sigma=model.retake_sigma if model else course.MIN_SIGMA,
        baseline_id=next((str(visit.id) for visit in visits if visit.baseline), None),
    )


def load_visit(session: Session, visit: Visit, zone: tzinfo = UTC) -> course.Visit:
    return _visits(session, [visit], zone)[0]


def photo_nails(session: Session, photo: Photo, zone: tzinfo = UTC) -> list[course.Nail]:
    """The nails that a photo shows, whether or not a retake has replaced them."""
    reviews = _signed_reviews(session, [photo.visit_id] if photo.visit_id else [])
    return [nail for _, nail in _nails(session, Photo.id == photo.id, reviews, zone)]


def _visits(session: Session, visits: Sequence[Visit], zone: tzinfo) -> tuple[course.Visit, ...]:
    ids = [visit.id for visit in visits]
    reviews = _signed_reviews(session, ids)
    notes = {review.visit_id: review.note for review in reviews.values()}
    nails = defaultdict(list)
    for row, nail in _nails(session, Photo.visit_id.in_(ids), reviews, zone):
        nails[row.visit_id].append((nail, row.replaced))
    return tuple(
        course.Visit(str(visit.id), visit.at.astimezone(zone), _counting(nails[visit.id]), notes.get(visit.id, ""))
        for visit in visits
    )


def _counting(nails: list[tuple[course.Nail, bool]]) -> tuple[course.Nail, ...]:
    """Leave out replaced nails but keep their dark-band warnings, and number through the whole visit."""
    warned = {nail.name for nail, replaced in nails if replaced and nail.reading.pigment}
    counting = []
    for number, (nail, replaced) in enumerate(nails, 1):
        if nail.name in warned:
            nail = replace(nail, reading=replace(nail.reading, pigment=True))
        if not replaced:
            counting.append(nail if nail.name or nail.number >= number else replace(nail, number=number))
    return tuple(counting)


def _signed_reviews(session: Session, visit_ids: Iterable[int]) -> dict[int, Review]:
    signed = select(Review).where(Review.visit_id.in_(visit_ids), Review.signed_at.is_not(None))
    return {review.id: review for review in session.scalars(signed.order_by(Review.signed_at))}


def _nails(
    session: Session, which: ColumnElement[bool], reviews: dict[int, Review], zone: tzinfo
) -> list[tuple[Any, course.Nail]]:
    # Plain rows, not mapped objects: a long history has thousands.
    scores = defaultdict(list)
    all_scores = select(Score.__table__).join_from(Score, Nail).join(Photo).where(which).order_by(Score.id)
    for score in session.execute(all_scores):
        scores[score.nail_id].append(score)
    all_nails = select(Nail.__table__, Photo.visit_id, Photo.model).join_from(Nail, Photo).where(which, ~Nail.dropped)
    rows = session.execute(all_nails.order_by(Nail.photo_id, Nail.number))
    return [(row, _nail(row, scores[row.id], reviews, zone)) for row in rows]


def _nail(row: Any, scores: list[Any], reviews: dict[int, Review], zone: tzinfo) -> course.Nail:
    by_model = {score.model: score for score in scores if score.model}
    given, first = by_model.get(row.model), next(iter(by_model.values()), None)
    reading = Reading(
        row.state,
        nail_score(given.matrix, given.bed) if given else None,
        (given.low, given.high) if given else None,
        row.pigment,
        row.pits_visible,
    )
    first_score = nail_score(first.matrix, first.bed) if first and first is not given else None
    first_given = (first.model, first_score) if first and first_score else None
    review = _latest_review(row.state, scores, reviews, zone)
    return course.Nail(str(row.id), row.number, row.hand, row.finger, reading, row.model, review, first_given)


def _latest_review(
    state: NailState, scores: list[Any], reviews: dict[int, Review], zone: tzinfo
) -> course.Review | None:
    signed = [(at, score) for score in scores if (review := reviews.get(score.review_id)) and (at := review.signed_at)]
    if not signed:
        return None
    at, latest = max(signed, key=lambda pair: pair[0])
    score = nail_score(latest.matrix, latest.bed)
    if score is None and state is not NailState.SCORED:
        return None  # Neither model nor clinician could read it, so the model's reason stands.
    return course.Review(score, reviews[latest.review_id].reviewer or FORMER_REVIEWER, at.astimezone(zone))
