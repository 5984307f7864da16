"""One person's nails over time, and what may be called a change between two visits."""

import math
from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum
from functools import cached_property
from typing import Self

from napsi_core.clinical.findings import Reading
from napsi_core.clinical.score import MAX_NAIL_SCORE, MAX_PART_SCORE, Finger, Hand, NailScore, Total

MIN_SIGMA = 0.7
MIN_CLEAR_CHANGE = 2.0
RESPONSE_LEVELS = (100, 90, 75, 50)

Name = tuple[Hand, Finger]
ALL_NAMES: tuple[Name, ...] = tuple((hand, finger) for hand in Hand for finger in Finger)


@dataclass(frozen=True)
class Review:
    """A clinician's latest word on one nail. A `score` of None strikes the nail out."""

    score: NailScore | None
    reviewer: str
    at: datetime


@dataclass(frozen=True)
class Nail:
    """One nail of one visit: the model's reading, and beside it the review, if there is one."""

    id: str
    number: int  # What the nail is called ("#2") while it has no name.
    hand: Hand | None
    finger: Finger | None
    reading: Reading
    model: str
    review: Review | None = None
    first_given: tuple[str, NailScore] | None = None  # The older model and its score, if the nail was scored again.

    @property
    def name(self) -> Name | None:
        return (self.hand, self.finger) if self.hand and self.finger else None

    @property
    def score(self) -> NailScore | None:
        """The score that counts: the reviewed one, or else the model's."""
        return self.review.score if self.review else self.reading.score

    @property
    def model_score(self) -> NailScore | None:
        """The model's score, unless a clinician struck the nail out."""
        return self.reading.score if self.score else None

    @property
    def reviewed_score(self) -> NailScore | None:
        return self.review.score if self.review else None


@dataclass(frozen=True)
class Visit:
    """The nails photographed on one occasion, without those that were dropped or replaced by a retake."""

    id: str
    at: datetime  # In the time zone in which dates are shown.
    nails: tuple[Nail, ...]
    note: str = ""  # From the latest review.

    @cached_property
    def named(self) -> dict[Name, Nail]:
        """Left thumb to right little finger. Of two nails with one name only the later counts."""
        latest = {nail.name: nail for nail in self.nails}
        return {name: latest[name] for name in ALL_NAMES if name in latest}

    @property
    def unnamed(self) -> tuple[Nail, ...]:
        return tuple(nail for nail in self.nails if nail.name is None)

    @property
    def listed(self) -> tuple[Nail, ...]:
        return (*self.named.values(), *self.unnamed)

    @property
    def counted(self) -> tuple[Nail, ...]:
        """An unnamed nail may be a named one again, so it enters the total only while no named nail has a score."""
        return tuple(self.named.values()) if any(nail.score for nail in self.named.values()) else self.listed

    @property
    def total(self) -> Total:
        return Total.of(nail.score for nail in self.counted)

    @property
    def missing(self) -> tuple[Name, ...]:
        """The fingers that have no score in this visit."""
        return tuple(name for name in ALL_NAMES if name not in self.named or self.named[name].score is None)


@dataclass(frozen=True)
class Treatment:
    name: str
    day: date
    stopped: bool = False


class Verdict(StrEnum):
    BETTER = "better"
    WORSE = "worse"
    NO_CLEAR_CHANGE = "no clear change"


def noise_threshold(nails: int, sigma: float) -> float:
    """The least change over so many nails that retaking the photos would not explain."""
    return max(MIN_CLEAR_CHANGE, 2 * max(sigma, MIN_SIGMA) * math.sqrt(nails))


@dataclass(frozen=True)
class NailChange:
    """One finger in two visits, with two scores of the same kind."""

    earlier: Nail
    later: Nail
    before: int
    after: int
    reviewed: bool  # Reviewed against reviewed; otherwise one model against itself.
    bed_only: bool

    @classmethod
    def between(cls, earlier: Nail, later: Nail) -> Self | None:
        if earlier.reviewed_score and later.reviewed_score:
            first, second, reviewed = earlier.reviewed_score, later.reviewed_score, True
        elif earlier.model_score and later.model_score and earlier.model == later.model:
            first, second, reviewed = earlier.model_score, later.model_score, False
        else:
            return None
        # Otherwise a photo from further away, which hides the pits, would look like a cure.
        bed_only = earlier.reading.pits_visible != later.reading.pits_visible
        before, after = (len(score.bed) if bed_only else score.napsi for score in (first, second))
        return cls(earlier, later, before, after, reviewed, bed_only)

    @property
    def maximum(self) -> int:
        return MAX_PART_SCORE if self.bed_only else MAX_NAIL_SCORE


@dataclass(frozen=True)
class Change:
    """The change between two visits, over the named nails that can be compared like with like."""

    earlier: Visit
    later: Visit
    nails: tuple[NailChange, ...]
    threshold: float

    @classmethod
    def between(cls, earlier: Visit, later: Visit, sigma: float) -> Self | None:
        """None when the visits have no such nail."""
        shared = (name for name in earlier.named if name in later.named)
        pairs = (NailChange.between(earlier.named[name], later.named[name]) for name in shared)
        nails = tuple(pair for pair in pairs if pair)
        return cls(earlier, later, nails, noise_threshold(len(nails), sigma)) if nails else None

    @property
    def before(self) -> int:
        return sum(nail.before for nail in self.nails)

    @property
    def after(self) -> int:
        return sum(nail.after for nail in self.nails)

    @property
    def points(self) -> int:
        """Negative is better."""
        return self.after - self.before

    @property
    def verdict(self) -> Verdict:
        if abs(self.points) < self.threshold:
            return Verdict.NO_CLEAR_CHANGE
        return Verdict.BETTER if self.points < 0 else Verdict.WORSE

    @property
    def percent(self) -> int | None:
        """The change's size against the earlier score, rounded down so that 49.6% never reads as 50%."""
        return 100 * abs(self.points) // self.before if self.before else None

    @property
    def response(self) -> int | None:
        """The highest of NAPSI-50, -75, -90 and -100 reached, taking the earlier visit as the baseline."""
        if self.verdict is not Verdict.BETTER or self.percent is None:
            return None
        if self.after == 0 and Total.of(nail.later.score for nail in self.nails).napsi:
            return None  # NAPSI-100 reads as "clear", but a review, or a matrix that wasn't compared, says otherwise.
        return next((level for level in RESPONSE_LEVELS if self.percent >= level), None)


@dataclass(frozen=True)
class Course:
    """Everything that a trend is drawn from. Visits and treatments are kept oldest first."""

    visits: tuple[Visit, ...]
    sigma: float  # One nail's retake noise, from the model bundle.
    treatments: tuple[Treatment, ...] = ()
    baseline_id: str | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "visits", tuple(sorted(self.visits, key=lambda visit: visit.at)))
        object.__setattr__(self, "treatments", tuple(sorted(self.treatments, key=lambda treatment: treatment.day)))

    @property
    def latest(self) -> Visit | None:
        """The last visit with a score; a visit whose every nail was refused says nothing of the course."""
        return next((visit for visit in reversed(self.visits) if visit.total.nails), None)

    @property
    def baseline(self) -> Visit | None:
        """The chosen visit, or else the first with a scored and named nail."""
        chosen = (visit for visit in self.visits if visit.id == self.baseline_id)
        usable = (visit for visit in self.visits if any(nail.score for nail in visit.named.values()))
        return next(chosen, None) or next(usable, None)

    @property
    def mixes_models(self) -> bool:
        """True while the stored nails are being scored again after an upgrade."""
        return len({nail.model for visit in self.visits for nail in visit.nails}) > 1

    def since_baseline(self, visit: Visit | None = None) -> Change | None:
        """The change up to `visit` (the latest by default), if that comes after the baseline."""
        visit, baseline = visit or self.latest, self.baseline
        if visit and baseline and any(earlier.id == baseline.id for earlier in self._before(visit)):
            return Change.between(baseline, visit, self.sigma)
        return None

    def since_last(self, visit: Visit | None = None) -> Change | None:
        """The change up to `visit` (the latest by default) from the nearest earlier one that shares a nail with it."""
        visit = visit or self.latest
        if visit is None:
            return None
        changes = (Change.between(earlier, visit, self.sigma) for earlier in reversed(self._before(visit)))
        return next(filter(None, changes), None)

    def _before(self, visit: Visit) -> tuple[Visit, ...]:
        return self.visits[: [known.id for known in self.visits].index(visit.id)]
