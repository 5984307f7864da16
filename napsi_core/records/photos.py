"""A photo's way through the records, and its stored pictures."""

import hashlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from datetime import datetime, timedelta, tzinfo
from io import BytesIO
from typing import Self

from PIL import Image
from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from napsi_core.clinical.findings import Assessment, Plate, Reading
from napsi_core.clinical.score import NailState
from napsi_core.records.columns import utc_now
from napsi_core.records.courses import digits
from napsi_core.records.naming import name_from_caption
from napsi_core.records.tables import Job, JobKind, Nail, Photo, PhotoState, Picture, PictureKind, Problem, Score
from napsi_core.records.visits import settle

IN_HAND = (PhotoState.DOWNLOADING, PhotoState.QUEUED)
UNFINISHED = (PhotoState.WAITING, *IN_HAND)
ANSWERED = (PhotoState.DONE, PhotoState.FAILED)
FAILURE_KEPT = timedelta(days=7)  # Only the row, for the reply and the operator's counts.
_JUST_TAKEN = timedelta(hours=12)  # A camera's clock may be in another time zone.


@dataclass(frozen=True)
class KeptPictures:
    """What is kept of a scored photo, as JPEGs without metadata."""

    photo: bytes
    crops: list[bytes]

    @classmethod
    def of(cls, assessment: Assessment) -> Self:
        # Crops are scored again by later models, so they lose next to nothing.
        crops = [_jpeg(nail.crop, quality=97, subsampling=0) for nail in assessment.nails]
        return cls(_jpeg(assessment.photo, quality=88, subsampling=2), crops)


def _jpeg(image: Image.Image, *, quality: int, subsampling: int) -> bytes:
    stream = BytesIO()
    image.save(stream, "JPEG", quality=quality, subsampling=subsampling, comment=b"")
    return stream.getvalue()


def count_unfinished(session: Session, account_id: int | None = None) -> int:
    """One person's photos that await a score, or everybody's that the workers have before them."""
    which = Photo.state.in_(UNFINISHED) & (Photo.account_id == account_id) if account_id else Photo.state.in_(IN_HAND)
    return session.execute(select(func.count()).where(which)).scalar_one()


def count_since(session: Session, account_id: int, since: datetime) -> int:
    recent = select(func.count()).where(Photo.account_id == account_id, Photo.received_at > since)
    return session.execute(recent).scalar_one()


def album_of(session: Session, photo: Photo) -> list[Photo]:
    if photo.album is None:
        return [photo]
    album = select(Photo).where(Photo.account_id == photo.account_id, Photo.album == photo.album)
    return list(session.scalars(album.order_by(Photo.id)))


def store_original(session: Session, photo: Photo, data: bytes) -> None:
    photo.state, photo.file_id, photo.fingerprint = PhotoState.QUEUED, None, hashlib.sha256(data).hexdigest()
    session.add(Picture(photo_id=photo.id, kind=PictureKind.ORIGINAL, data=data))
    session.add(Job(kind=JobKind.SCORE, account_id=photo.account_id, photo_id=photo.id))


def store_problem(session: Session, photo: Photo, problem: Problem, detail: str | None = None) -> None:
    photo.problem, photo.problem_detail, photo.discard_at = problem, detail, utc_now() + FAILURE_KEPT
    _finish(session, photo)


def discard(session: Session, photo: Photo, problem: Problem) -> None:
    """Keep nothing of a scored photo but the fact that it came."""
    session.execute(delete(Nail).where(Nail.photo_id == photo.id))
    session.execute(delete(Picture).where(Picture.photo_id == photo.id))
    session.expire(photo, ["nails"])
    photo.state, photo.problem, photo.model = PhotoState.FAILED, problem, None
    photo.discard_at = utc_now() + FAILURE_KEPT


def with_caption_names(photo: Photo, assessment: Assessment) -> Assessment:
    """The assessment with the names that `store_result` will give its nails."""
    trial = Photo(caption_hand=photo.caption_hand, caption_fingers=photo.caption_fingers)
    _place_nails(trial, assessment)
    pairs = zip(assessment.nails, trial.nails, strict=True)
    return replace(assessment, nails=tuple(replace(found, hand=nail.hand, finger=nail.finger) for found, nail in pairs))


def _place_nails(photo: Photo, assessment: Assessment) -> None:
    photo.nails = [
        Nail(
            number=number,
            **asdict(found.plate),
            hand=found.hand,
            finger=found.finger,
            state=found.reading.state,
            pigment=found.reading.pigment,
            pits_visible=found.reading.pits_visible,
        )
        for number, found in enumerate(assessment.nails, 1)
    ]
    name_from_caption(photo)


def store_result(
    session: Session, photo: Photo, assessment: Assessment, kept: KeptPictures, annotated: bytes, zone: tzinfo
) -> None:
    _place_nails(photo, assessment)
    photo.width, photo.model = assessment.width, assessment.model
    taken_at = assessment.taken_at and assessment.taken_at.replace(tzinfo=zone)
    if photo.days is None and taken_at and abs(photo.sent_at - taken_at) > _JUST_TAKEN:
        photo.days, photo.camera_dated = [taken_at.toordinal()], True
    _finish(session, photo)
    session.flush()
    session.add(Picture(photo_id=photo.id, kind=PictureKind.PHOTO, data=kept.photo))
    session.add(Picture(photo_id=photo.id, kind=PictureKind.DRAWN, data=annotated))
    for nail, found, crop in zip(photo.nails, assessment.nails, kept.crops, strict=True):
        session.add(Picture(photo_id=photo.id, kind=PictureKind.CROP, number=nail.number, data=crop))
        _add_score(session, nail.id, assessment.model, found.reading)


def unscored_by(session: Session, photo: Photo, model: str) -> list[int]:
    """The ids of the photo's readable nails that this model has not scored."""
    done = select(Score.id).where(Score.nail_id == Nail.id, Score.model == model).exists()
    return list(
        session.scalars(select(Nail.id).where(Nail.photo_id == photo.id, Nail.state == NailState.SCORED, ~done))
    )


def store_rescoring(session: Session, photo: Photo, model: str, readings: dict[int, Reading]) -> None:
    """Add a new model's scores beside the earlier ones. A dark-band warning is never taken back."""
    for nail in photo.nails:
        if reading := readings.get(nail.id):
            _add_score(session, nail.id, model, reading)
            nail.pigment |= reading.pigment
    photo.model = model
    if photo.visit:
        settle(session, photo.visit)


def _add_score(session: Session, nail_id: int, model: str, reading: Reading) -> None:
    if reading.score and reading.interval:
        (matrix, bed), (low, high) = digits(reading.score), reading.interval
        session.add(Score(nail_id=nail_id, model=model, matrix=matrix, bed=bed, low=low, high=high))


def _finish(session: Session, photo: Photo) -> None:
    photo.state, photo.scored_at, photo.file_id = PhotoState.SCORED, utc_now(), None
    session.execute(delete(Picture).where(Picture.photo_id == photo.id, Picture.kind == PictureKind.ORIGINAL))


def picture_bytes(session: Session, photo_id: int, kind: PictureKind, number: int = 0) -> bytes:
    wanted = select(Picture.data).where(Picture.photo_id == photo_id, Picture.kind == kind, Picture.number == number)
    return session.execute(wanted).scalar_one()


def crop_bytes(session: Session, nail_id: int) -> bytes:
    nail = session.get_one(Nail, nail_id)
    return picture_bytes(session, nail.photo_id, PictureKind.CROP, nail.number)


def load_crop(session: Session, nail_id: int) -> Image.Image:
    return Image.open(BytesIO(crop_bytes(session, nail_id)))


def load_photo(session: Session, photo: Photo) -> Image.Image:
    return Image.open(BytesIO(picture_bytes(session, photo.id, PictureKind.PHOTO)))


def plate_of(nail: Nail) -> Plate:
    return Plate(nail.x, nail.y, nail.width, nail.length, nail.tip_deg)


def drawn_pictures(session: Session, photos: Sequence[Photo]) -> list[Picture]:
    """The workers' annotated pictures that have not been sent yet."""
    drawn = select(Picture).where(Picture.photo_id.in_(photo.id for photo in photos), Picture.kind == PictureKind.DRAWN)
    return list(session.scalars(drawn.order_by(Picture.photo_id)))
