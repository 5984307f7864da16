"""The schema. Deleting a row deletes, through its foreign keys, everything that hangs on it."""

import enum
import secrets
from datetime import date, datetime
from enum import StrEnum, auto
from typing import Any, ClassVar

from sqlalchemy import JSON, Enum, ForeignKey, Index, MetaData, UniqueConstraint
from sqlalchemy.orm import DeclarativeBase, Mapped, MappedColumn, declared_attr, mapped_column, relationship

from napsi_core.clinical.findings import Plate
from napsi_core.clinical.score import Flaw, NailState
from napsi_core.clinical.sites import Digit, Limb, Side, Site
from napsi_core.records.columns import Days, Moment, Secret, SecretBytes, SecretKey, utc_now


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
        }
    )
    type_annotation_map: ClassVar = {datetime: Moment, enum.Enum: Enum(enum.Enum, native_enum=False, length=16)}
    constraints: ClassVar[tuple[Index | UniqueConstraint, ...]] = ()

    id: Mapped[int] = mapped_column(primary_key=True, sort_order=-1)

    @declared_attr.directive
    @classmethod
    def __table_args__(cls) -> tuple[Any, ...]:
        # Buttons carry ids and outlive their rows, so SQLite must never give an id out twice.
        return (*cls.constraints, {"sqlite_autoincrement": True})


def _part_of(table: str, *, index: bool = True) -> MappedColumn[Any]:
    return mapped_column(ForeignKey(f"{table}.id", ondelete="CASCADE"), index=index)


class KeyCheck(Base):
    """One encrypted row, by which a wrong key is recognised before it can write anything."""

    __tablename__ = "key_check"
    phrase: Mapped[str] = mapped_column(Secret)


class Model(Base):
    """A bundle that a worker has loaded. See `actions.rescoring` for which is the current one."""

    __tablename__ = "models"
    version: Mapped[str] = mapped_column(unique=True)
    retake_sigma: Mapped[float]
    current_since: Mapped[datetime]


class Account(Base):
    __tablename__ = "accounts"
    telegram_id: Mapped[int] = mapped_column(SecretKey, unique=True)
    name: Mapped[str] = mapped_column(Secret, default="")
    seen_at: Mapped[datetime] = mapped_column(default=utc_now, index=True)
    terms_version: Mapped[int] = mapped_column(default=0)
    agreed_at: Mapped[datetime | None] = mapped_column(index=True)
    research_version: Mapped[int] = mapped_column(default=0)  # 0: reviewed nails may not be used for training.
    research_at: Mapped[datetime | None]
    remind_at: Mapped[datetime | None] = mapped_column(index=True)
    invite: Mapped[str | None] = mapped_column(SecretKey, unique=True)
    # Until `choice_until`, photos go to the chosen subject, or nowhere if there is none. See `patients.destination`.
    choice_id: Mapped[int | None]
    choice_until: Mapped[datetime | None]
    held_command: Mapped[str | None] = mapped_column(Secret)  # Sent before agreeing to the terms.
    awaiting: Mapped[str | None]  # The action that takes the next line of text.
    awaiting_until: Mapped[datetime | None]
    flood_told_at: Mapped[datetime | None]


class Subject(Base):
    """Whose nails: the owner's own (no code), or a patient's whom the owner sees in clinic."""

    __tablename__ = "subjects"
    constraints = (UniqueConstraint("owner_id", "code"),)
    owner_id: Mapped[int] = _part_of("accounts", index=False)
    code: Mapped[str | None] = mapped_column(SecretKey)
    pseudonym: Mapped[str] = mapped_column(default=lambda: secrets.token_hex(8))
    round: Mapped[int] = mapped_column(default=0)  # Goes up when a new visit is asked for.
    # The worklist's order, kept up to date by `actions.settling`.
    warning: Mapped[bool] = mapped_column(default=False)
    unreviewed: Mapped[bool] = mapped_column(default=False)
    worsening: Mapped[bool] = mapped_column(default=False)
    last_visit_on: Mapped[date | None]

    owner: Mapped[Account] = relationship()


class Visit(Base):
    __tablename__ = "visits"
    constraints = (Index(None, "subject_id", "day"),)
    subject_id: Mapped[int] = _part_of("subjects", index=False)
    day: Mapped[date]
    began_at: Mapped[datetime | None]  # Null if its photos were sent on a later day.
    round: Mapped[int]
    baseline: Mapped[bool] = mapped_column(default=False)
    warning: Mapped[bool] = mapped_column(default=False)
    reviewed: Mapped[bool] = mapped_column(default=False)
    revision: Mapped[int] = mapped_column(default=0)  # A review signs the revision that the clinician saw.
    signable_from: Mapped[int] = mapped_column(default=0)  # Since this revision it has only been scored again.

    subject: Mapped[Subject] = relationship()


class Treatment(Base):
    __tablename__ = "treatments"
    subject_id: Mapped[int] = _part_of("subjects")
    name: Mapped[str] = mapped_column(Secret)
    day: Mapped[date | None]  # Null until an ambiguous date has been settled.
    stopped: Mapped[bool]
    recorded_at: Mapped[datetime] = mapped_column(default=utc_now, index=True)

    subject: Mapped[Subject] = relationship()


class PhotoState(StrEnum):
    WAITING = auto()  # For the sender's consent.
    DOWNLOADING = auto()
    QUEUED = auto()
    SCORED = auto()  # It has nails or a problem, and the reply is owed.
    DONE = auto()
    FAILED = auto()


class Problem(StrEnum):
    TOO_BIG = auto()
    NOT_FETCHED = auto()
    UNREADABLE = auto()
    NO_NAILS = auto()
    CRASHED = auto()
    DUPLICATE = auto()


class Photo(Base):
    __tablename__ = "photos"
    constraints = (Index(None, "account_id", "received_at"), Index(None, "account_id", "fingerprint"))
    account_id: Mapped[int] = _part_of("accounts", index=False)
    subject_id: Mapped[int | None] = _part_of("subjects")
    visit_id: Mapped[int | None] = _part_of("visits")
    round: Mapped[int] = mapped_column(default=0)
    state: Mapped[PhotoState] = mapped_column(index=True)
    problem: Mapped[Problem | None]
    problem_detail: Mapped[str | None] = mapped_column(Secret)
    discard_at: Mapped[datetime | None] = mapped_column(index=True)
    score_only: Mapped[bool] = mapped_column(default=False)
    delay_told: Mapped[bool] = mapped_column(default=False)

    message_id: Mapped[int]
    picture_message_id: Mapped[int | None]  # The annotated picture, if it was sent apart from its text.
    album: Mapped[str | None]
    file_id: Mapped[str | None] = mapped_column(Secret)
    fingerprint: Mapped[str | None] = mapped_column(SecretKey)
    sent_at: Mapped[datetime]
    received_at: Mapped[datetime] = mapped_column(default=utc_now, index=True)
    scored_at: Mapped[datetime | None]

    # The days that its date may mean: two if ambiguous, none if impossible. Null: it has no date.
    days: Mapped[list[date] | None] = mapped_column(Days)
    camera_dated: Mapped[bool] = mapped_column(default=False)
    caption_limb: Mapped[Limb | None]
    caption_side: Mapped[Side | None]
    caption_digits: Mapped[list[int]] = mapped_column(JSON, default=list)
    named_by_order: Mapped[bool] = mapped_column(default=False)

    width: Mapped[int | None]  # Of the upright original, in whose pixels the nails are placed.
    model: Mapped[str | None] = mapped_column(index=True)  # The version that scored it last.
    rescoring_failed: Mapped[bool] = mapped_column(default=False)

    account: Mapped[Account] = relationship()
    subject: Mapped[Subject | None] = relationship()
    visit: Mapped[Visit | None] = relationship()
    nails: Mapped[list["Nail"]] = relationship(back_populates="photo", order_by="Nail.number", passive_deletes="all")


class Nail(Base):
    __tablename__ = "nails"
    constraints = (UniqueConstraint("photo_id", "number"),)
    photo_id: Mapped[int] = _part_of("photos", index=False)
    number: Mapped[int]  # From 1, in the photo's reading order.
    x: Mapped[float]
    y: Mapped[float]
    width: Mapped[float]
    length: Mapped[float]
    tip_deg: Mapped[float]
    limb: Mapped[Limb]
    side: Mapped[Side | None]
    digit: Mapped[Digit | None]
    # What the model made of it: its limb and side, and on that limb its digit once the side is known.
    found_limb: Mapped[Limb]
    found_side: Mapped[Side | None]
    digit_if_left: Mapped[Digit | None]
    digit_if_right: Mapped[Digit | None]
    dropped: Mapped[bool] = mapped_column(default=False)  # Not a nail, says the owner.
    undone: Mapped[bool] = mapped_column(default=False)  # A retake that was taken back.
    replaced: Mapped[bool] = mapped_column(default=False)  # Another picture of this nail counts in the visit.

    photo: Mapped[Photo] = relationship(back_populates="nails")
    readings: Mapped[list["ModelReading"]] = relationship(
        order_by="ModelReading.id", lazy="selectin", passive_deletes="all"
    )

    @property
    def plate(self) -> Plate:
        return Plate(self.x, self.y, self.width, self.length, self.tip_deg)

    @property
    def site(self) -> Site | None:
        return Site(self.limb, self.side, self.digit) if self.side and self.digit else None

    @property
    def state(self) -> NailState:
        return self.readings[-1].state


class ModelReading(Base):
    """What one model made of one nail. None is ever overwritten, and the latest counts."""

    __tablename__ = "readings"
    nail_id: Mapped[int] = _part_of("nails")
    model: Mapped[str]
    made_at: Mapped[datetime] = mapped_column(default=utc_now)
    revision: Mapped[int] = mapped_column(default=0)  # Of its visit, from which on it is shown.
    state: Mapped[NailState]
    flaw: Mapped[Flaw | None]
    pigment: Mapped[bool]
    matrix: Mapped[str | None]  # Quadrants, as digits.
    bed: Mapped[str | None]
    low: Mapped[int | None]
    high: Mapped[int | None]


class Dismissal(Base):
    """A clinician has taken back a nail's dark-band warning."""

    __tablename__ = "dismissals"
    nail_id: Mapped[int] = _part_of("nails")
    reviewer_id: Mapped[int | None] = mapped_column(ForeignKey("accounts.id", ondelete="SET NULL"), index=True)
    reviewer: Mapped[str] = mapped_column(Secret)
    at: Mapped[datetime]


class Review(Base):
    """A clinician's review of a visit; a draft until it is signed."""

    __tablename__ = "reviews"
    visit_id: Mapped[int] = _part_of("visits")
    reviewer_id: Mapped[int | None] = mapped_column(ForeignKey("accounts.id", ondelete="SET NULL"), index=True)
    reviewer: Mapped[str] = mapped_column(Secret)
    note: Mapped[str] = mapped_column(Secret, default="")
    signed_at: Mapped[datetime | None]


class Score(Base):
    """One nail's quadrants, as digits, by one review. Null and not struck: the nail had no score to accept."""

    __tablename__ = "review_scores"
    nail_id: Mapped[int] = _part_of("nails")
    review_id: Mapped[int] = _part_of("reviews")
    matrix: Mapped[str | None]
    bed: Mapped[str | None]
    struck: Mapped[bool]


class GrantState(StrEnum):
    LINK = auto()
    ASKED = auto()
    ALLOWED = auto()
    ENDED = auto()


class Grant(Base):
    """Access to a subject's whole history, or to one visit."""

    __tablename__ = "grants"
    subject_id: Mapped[int] = _part_of("subjects")
    visit_id: Mapped[int | None] = _part_of("visits")
    viewer_id: Mapped[int | None] = _part_of("accounts")
    state: Mapped[GrantState]
    token: Mapped[str | None] = mapped_column(SecretKey, unique=True)
    expires_at: Mapped[datetime | None] = mapped_column(index=True)  # Of a link or a request, not of access.
    invited: Mapped[bool] = mapped_column(default=False)  # It began with the viewer's link, not the owner's.
    allowed_at: Mapped[datetime | None]
    photos_asked_at: Mapped[datetime | None]
    awaits_photos: Mapped[bool] = mapped_column(default=False)

    subject: Mapped[Subject] = relationship()
    visit: Mapped[Visit | None] = relationship()
    viewer: Mapped[Account | None] = relationship()


class Look(Base):
    __tablename__ = "looks"
    grant_id: Mapped[int] = _part_of("grants")
    at: Mapped[datetime] = mapped_column(default=utc_now)


class UntoldEvent(Base):
    """Something that happened to a record, until those whom it concerns have a notice in the outbox."""

    __tablename__ = "events"
    subject_id: Mapped[int] = _part_of("subjects")
    key: Mapped[str]
    details: Mapped[dict[str, Any]] = mapped_column(JSON)  # Row numbers only.


class Update(Base):
    """The inbox. A handled update keeps only its key, by which a second delivery is recognised."""

    __tablename__ = "inbox"
    key: Mapped[str] = mapped_column(unique=True)
    received_at: Mapped[datetime] = mapped_column(default=utc_now, index=True)
    handled: Mapped[bool] = mapped_column(default=False, index=True)
    body: Mapped[dict[str, Any] | None] = mapped_column(Secret)


class Reply(Base):
    """The outbox: one message that is owed."""

    __tablename__ = "outbox"
    chat_id: Mapped[int] = mapped_column(SecretKey)
    account_id: Mapped[int | None] = _part_of("accounts")
    subject_id: Mapped[int | None] = _part_of("subjects")  # Whose nails it tells of.
    ready: Mapped[bool] = mapped_column(default=True)  # False while a worker draws its picture.
    body: Mapped[dict[str, Any]] = mapped_column(Secret)


class PictureKind(StrEnum):
    ORIGINAL = auto()  # As it was sent; dropped once it is scored.
    PHOTO = auto()
    CROP = auto()
    DRAWN = auto()


class Picture(Base):
    __tablename__ = "pictures"
    photo_id: Mapped[int | None] = _part_of("photos")
    reply_id: Mapped[int | None] = _part_of("outbox")
    kind: Mapped[PictureKind]
    number: Mapped[int] = mapped_column(default=0)  # A crop's nail.
    data: Mapped[bytes] = mapped_column(SecretBytes, deferred=True)


class JobKind(StrEnum):
    SCORE = auto()
    EXPLAIN = auto()
    TREND = auto()
    RESCORE = auto()


class Job(Base):
    """Unfinished work for a worker. Redis holds only its id."""

    __tablename__ = "jobs"
    kind: Mapped[JobKind]
    account_id: Mapped[int] = _part_of("accounts")
    photo_id: Mapped[int | None] = _part_of("photos")
    subject_id: Mapped[int | None] = _part_of("subjects")
    reply_id: Mapped[int | None] = _part_of("outbox")
    attempts: Mapped[int] = mapped_column(default=0)
    leased_until: Mapped[datetime | None]
