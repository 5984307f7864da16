"""How the service is doing, for its operator."""

from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from napsi_core.records.columns import utc_now
from napsi_core.records.courses import current_model
from napsi_core.records.photos import count_unfinished
from napsi_core.records.tables import Photo, Problem, Reply

_OUR_FAULT = (Problem.CRASHED, Problem.NOT_FETCHED)


@dataclass(frozen=True)
class Health:
    """Counts and times are over the last day's photos; times run from receipt to stored result."""

    waiting: int
    scored: int
    failed: int
    median_seconds: float | None
    p95_seconds: float | None
    replies_owed: int
    to_rescore: int  # Of all photos, those that the current model has yet to read.


def health(session: Session) -> Health:
    recent = Photo.received_at > utc_now() - timedelta(days=1)
    rows = session.execute(select(Photo.received_at, Photo.scored_at, Photo.problem).where(recent)).all()
    seconds = sorted(
        (scored - received).total_seconds() for received, scored, problem in rows if scored and not problem
    )
    model = current_model(session)
    stale = select(func.count()).where(
        Photo.model != (model.version if model else Photo.model), ~Photo.rescoring_failed
    )
    return Health(
        waiting=count_unfinished(session),
        scored=len(seconds),
        failed=sum(row.problem in _OUR_FAULT for row in rows),
        median_seconds=seconds[len(seconds) // 2] if seconds else None,
        p95_seconds=seconds[int(len(seconds) * 0.95)] if seconds else None,
        replies_owed=session.execute(select(func.count(Reply.id))).scalar_one(),
        to_rescore=session.execute(stale).scalar_one(),
    )
