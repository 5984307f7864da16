"""Jobs and their leases. The database knows what is unfinished; Redis only hands it out."""

from contextlib import suppress
from datetime import timedelta

from sqlalchemy import delete, func, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from napsi_core.records.columns import utc_now
from napsi_core.records.courses import current_model
from napsi_core.records.tables import Account, Job, JobKind, Model, Photo, Reply, Subject

LEASE = timedelta(seconds=12)
MAX_ATTEMPTS = 3
JOBS_PER_PERSON = 2  # In the queue at once, so that one person's flood keeps nobody else waiting.
RESCORING_BATCH = 100


def due_jobs(session: Session) -> list[Job]:
    """The jobs that belong in the queue: each person's oldest of each kind, unless a worker holds them."""
    turn = func.row_number().over(partition_by=(Job.account_id, Job.kind), order_by=Job.id).label("turn")
    turns = select(Job.id, turn).subquery()
    unleased = Job.leased_until.is_(None) | (Job.leased_until < utc_now())
    due = select(Job).join(turns, turns.c.id == Job.id).where(turns.c.turn <= JOBS_PER_PERSON, unleased)
    return list(session.scalars(due.order_by(Job.id)))


def claim(session: Session, job_id: int) -> Job | None:
    """Take the lease, unless the job is finished or another worker has it."""
    job = session.get(Job, job_id, with_for_update=True)
    if job is None or (job.leased_until and job.leased_until > utc_now()):
        return None
    job.attempts, job.leased_until = job.attempts + 1, utc_now() + LEASE
    return job


def set_lease(session: Session, job: Job, lease: timedelta = LEASE) -> None:
    still_mine = update(Job).where(Job.id == job.id, Job.attempts == job.attempts)
    session.execute(still_mine.values(leased_until=utc_now() + lease))


def finish(session: Session, job: Job) -> bool:
    """End a job. False if it was deleted or taken over meanwhile: then its result must not be stored."""
    stored = session.get(Job, job.id, with_for_update=True)
    if stored is None or stored.attempts != job.attempts:
        return False
    session.delete(stored)
    return True


def cancel_trends(session: Session, account: Account, subject: Subject) -> bool:
    """After a change, a trend that is still to be drawn would no longer match its text. True if there was one."""
    pending = delete(Job).where(Job.kind == JobKind.TREND, Job.account_id == account.id, Job.subject_id == subject.id)
    if reply_ids := session.scalars(pending.returning(Job.reply_id)).all():
        session.execute(delete(Reply).where(Reply.id.in_(reply_ids)))
    return bool(reply_ids)


def register_model(session: Session, version: str, retake_sigma: float) -> None:
    # Workers that start together may all find it new; one insert is enough.
    with suppress(IntegrityError), session.begin_nested():
        model = session.scalar(select(Model).where(Model.version == version)) or Model(version=version)
        model.retake_sigma, model.loaded_at = retake_sigma, utc_now()
        session.add(model)


def queue_rescoring(session: Session, subject: Subject | None = None) -> None:
    """Keep a batch of the photos that an earlier model scored before the workers, or add all of one subject's."""
    model = current_model(session)
    if model is None:
        return
    queued = session.scalars(select(Job.photo_id).where(Job.kind == JobKind.RESCORE)).all()
    stale = select(Photo.id, Photo.account_id).where(Photo.id.not_in(queued), ~Photo.rescoring_failed)
    if subject:
        stale = stale.where(Photo.subject_id == subject.id, Photo.model != model.version)
    else:
        earlier = select(Model.version).where(Model.id != model.id)
        stale = stale.where(Photo.model.in_(earlier)).limit(max(0, RESCORING_BATCH - len(queued)))
    for photo_id, account_id in session.execute(stale):
        session.add(Job(kind=JobKind.RESCORE, account_id=account_id, photo_id=photo_id))
