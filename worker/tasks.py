"""What each kind of job computes. A task holds no transaction meanwhile, and returns how to store its result."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import tzinfo
from functools import partial

from sqlalchemy.orm import Session

from napsi_core.clinical.findings import UnreadablePhotoError
from napsi_core.records import photos
from napsi_core.records.courses import load_course, photo_nails
from napsi_core.records.database import Database
from napsi_core.records.tables import Job, JobKind, Photo, Picture, PictureKind, Problem, Reply
from napsi_core.report.annotated import annotate_assessment
from napsi_core.report.explanation import explanation_picture
from napsi_core.report.history import history_picture
from napsi_core.vision.assessor import Assessor

Outcome = Callable[[Session], None]


@dataclass(frozen=True)
class Tasks:
    db: Database
    assessor: Assessor
    zone: tzinfo

    def run(self, job: Job) -> Outcome:
        tasks = {
            JobKind.SCORE: self._score,
            JobKind.EXPLAIN: self._explain,
            JobKind.TREND: self._draw_trend,
            JobKind.RESCORE: self._rescore,
        }
        return tasks[job.kind](job)

    def give_up(self, job: Job) -> Outcome:
        if job.kind is JobKind.SCORE:
            return partial(_store_problem, job, Problem.CRASHED, None)
        if job.kind is JobKind.RESCORE:
            return partial(_mark_unrescorable, job)
        return partial(_complete_reply, job, None)

    def _score(self, job: Job) -> Outcome:
        with self.db.reading() as session:
            photo = session.get_one(Photo, job.photo_id)
            original = photos.picture_bytes(session, photo.id, PictureKind.ORIGINAL)
        try:
            assessment = self.assessor.assess(original)
        except UnreadablePhotoError as error:
            return partial(_store_problem, job, Problem.UNREADABLE, str(error))
        if not assessment.nails:
            return partial(_store_problem, job, Problem.NO_NAILS, None)
        annotated = annotate_assessment(photos.with_caption_names(photo, assessment))
        kept = photos.KeptPictures.of(assessment)
        return lambda session: photos.store_result(
            session, session.get_one(Photo, job.photo_id), assessment, kept, annotated, self.zone
        )

    def _explain(self, job: Job) -> Outcome:
        with self.db.reading() as session:
            nails = [nail for nail in photo_nails(session, session.get_one(Photo, job.photo_id)) if nail.reading.score]
            crops = [photos.load_crop(session, int(nail.id)) for nail in nails]
        # Another model's heat maps would not explain the score that is shown.
        if not nails or nails[0].model != self.assessor.version:
            return partial(_complete_reply, job, None)
        picture = explanation_picture(list(zip(nails, crops, self.assessor.explain(crops), strict=True)))
        return partial(_complete_reply, job, picture)

    def _draw_trend(self, job: Job) -> Outcome:
        assert job.subject_id is not None
        with self.db.reading() as session:
            course = load_course(session, job.subject_id, self.zone)
        return partial(_complete_reply, job, history_picture(course))

    def _rescore(self, job: Job) -> Outcome:
        with self.db.reading() as session:
            ids = photos.unscored_by(session, session.get_one(Photo, job.photo_id), self.assessor.version)
            crops = [photos.load_crop(session, nail_id) for nail_id in ids]
        readings = dict(zip(ids, self.assessor.rescore(crops), strict=True)) if crops else {}
        return lambda session: photos.store_rescoring(
            session, session.get_one(Photo, job.photo_id), self.assessor.version, readings
        )


def _store_problem(job: Job, problem: Problem, detail: str | None, session: Session) -> None:
    photos.store_problem(session, session.get_one(Photo, job.photo_id), problem, detail)


def _mark_unrescorable(job: Job, session: Session) -> None:
    session.get_one(Photo, job.photo_id).rescoring_failed = True


def _complete_reply(job: Job, picture: bytes | None, session: Session) -> None:
    session.get_one(Reply, job.reply_id).ready = True
    if picture:
        session.add(Picture(reply_id=job.reply_id, kind=PictureKind.DRAWN, data=picture))
