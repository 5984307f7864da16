"""The numbers behind the trend plot: one sum over the same nails at every visit."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from statistics import fmean
from typing import Self

from napsi_core.clinical.course import ALL_NAMES, Course, Nail, Name, Treatment, Visit
from napsi_core.clinical.score import NailScore


@dataclass(frozen=True)
class Point:
    visit: Visit
    matrix: int
    bed: int
    whole: bool  # False: some nail, or its matrix, was not measured here and keeps another visit's score.

    @property
    def napsi(self) -> int:
        return self.matrix + self.bed


@dataclass(frozen=True)
class Trend:
    """A nail that a visit lacks keeps its last score (before its first, that one), so coverage never moves the sum."""

    names: tuple[Name, ...]
    model: tuple[Point, ...]  # By the newest model alone.
    reviewed: tuple[Point, ...]
    outdated: int  # Visits with nails that an older model scored.

    @classmethod
    def of(cls, course: Course) -> Self:
        visits = course.visits
        versions = [[nail.model for nail in visit.named.values() if nail.model_score] for visit in visits]
        newest = next((models[-1] for models in reversed(versions) if models), None)
        by_model, by_review = {}, {}
        for name in ALL_NAMES:
            nails = [visit.named.get(name) for visit in visits]
            by_model[name] = _track(
                nails, [nail.model_score if nail and nail.model == newest else None for nail in nails]
            )
            by_review[name] = _track(nails, [nail.reviewed_score if nail else None for nail in nails])
        names = tuple(name for name in ALL_NAMES if by_model[name] or by_review[name])
        model = _points(visits, [by_model[name] or _held(by_review[name]) for name in names])
        reviewed = _points(visits, [by_review[name] or _held(by_model[name]) for name in names])
        return cls(names, model, reviewed, sum(any(version != newest for version in models) for models in versions))

    @property
    def all_reviewed(self) -> bool:
        return {point.visit.id for point in self.model} <= {point.visit.id for point in self.reviewed}

    @property
    def main(self) -> tuple[Point, ...]:
        """The reviewed scores once every visit has some; until then only the model's line is like with like."""
        return self.reviewed if self.all_reviewed else self.model


@dataclass(frozen=True)
class _Step:
    matrix: int
    bed: int
    has_matrix: bool
    has_bed: bool


def _track(nails: Sequence[Nail | None], scores: Sequence[NailScore | None]) -> list[_Step]:
    """One finger through the visits; empty if it was never scored."""
    pits = [nail.reading.pits_visible if nail and score else None for nail, score in zip(nails, scores, strict=True)]
    if not any(scores):
        return []
    # Matrix scores with and without visible pits can't be compared, so only the commoner kind is followed.
    usual = pits.count(True) >= pits.count(False)
    matrix = [len(score.matrix) if score and seen == usual else None for score, seen in zip(scores, pits, strict=True)]
    bed = [len(score.bed) if score else None for score in scores]
    measured = ([value is not None for value in part] for part in (matrix, bed))
    return list(map(_Step, _carried(matrix), _carried(bed), *measured))


def _carried(values: Sequence[int | None]) -> list[int]:
    last = next(value for value in values if value is not None)
    return [last := last if value is None else value for value in values]


def _held(track: Sequence[_Step]) -> list[_Step]:
    """A finger with scores of the other kind only: it adds a constant, so that both lines cover the same nails."""
    return [_Step(track[0].matrix, track[0].bed, False, False)] * len(track)


def _points(visits: Sequence[Visit], tracks: Sequence[Sequence[_Step]]) -> tuple[Point, ...]:
    points = []
    for index, visit in enumerate(visits):
        steps = [track[index] for track in tracks]
        if any(step.has_bed for step in steps):
            matrix, bed = sum(step.matrix for step in steps), sum(step.bed for step in steps)
            points.append(Point(visit, matrix, bed, whole=all(step.has_matrix for step in steps)))
    return tuple(points)


def unnamed_mean(visit: Visit) -> float | None:
    scores = [nail.score.napsi for nail in visit.unnamed if nail.score]
    return fmean(scores) if scores else None


@dataclass(frozen=True)
class Therapy:
    """One treatment's periods. A period lacks its start or its end where that was not recorded."""

    name: str
    periods: tuple[tuple[date | None, date | None], ...]


def therapies(treatments: Sequence[Treatment]) -> list[Therapy]:
    """Starts paired with stops of the same name, whatever its letter case."""
    names: dict[str, str] = {}
    periods: dict[str, list[tuple[date | None, date | None]]] = {}
    for treatment in treatments:
        key = treatment.name.casefold().strip()
        if treatment.stopped:
            key = _stopped_one(key, [name for name, known in periods.items() if known[-1][1] is None])
        names.setdefault(key, treatment.name)
        known = periods.setdefault(key, [])
        running = bool(known) and known[-1][1] is None
        if treatment.stopped:
            known.append((known.pop()[0] if running else None, treatment.day))
        elif not running:
            known.append((treatment.day, None))
    return [Therapy(names[key], tuple(known)) for key, known in periods.items()]


def _stopped_one(name: str, running: list[str]) -> str:
    """People start "MTX 15 mg" and stop "MTX". So match by words, if just one running treatment fits."""
    words = set(name.split())
    alike = [other for other in running if words <= set(other.split()) or set(other.split()) <= words]
    return alike[0] if len(alike) == 1 else name
