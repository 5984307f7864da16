"""The response to treatment: NAPSI-50 to NAPSI-100, and the visit from which a treatment is judged."""

from dataclasses import dataclass
from datetime import date, timedelta

from napsi_core.clinical.changes import Change
from napsi_core.clinical.course import Course
from napsi_core.clinical.sites import Limb
from napsi_core.clinical.treatments import periods
from napsi_core.clinical.visits import Visit

LEVELS = (100, 90, 75, 50)  # Per cent.
# How far from a treatment's start a visit may lie, and still show the nails as they were then.
BEFORE_START, AFTER_START = timedelta(weeks=8), timedelta(weeks=2)


def level(change: Change) -> int | None:
    """The highest level reached, if the earlier visit is a baseline. NAPSI-100 needs photos that could show pits."""
    could_show_pits = not any(pair.later.hides_pits for pair in change.counted.pairs)
    allowed = LEVELS if could_show_pits else LEVELS[1:]
    return next((level for level in allowed if (change.percent or 0) >= level), None)


@dataclass(frozen=True)
class Response:
    """How one limb has fared on a treatment that is still going on."""

    treatment: str
    start: date
    first: Visit | None  # None: no visit lies near enough to the start.
    latest: Visit | None  # None: there has been no visit since.
    change: Change | None  # None also if the two share no nail.

    @property
    def weeks(self) -> int | None:
        """From the start to the visit that is judged."""
        return (self.latest.day - self.start).days // 7 if self.latest else None


def responses(course: Course, limb: Limb) -> list[Response]:
    running = (period for period in periods(course.treatments) if period.stop is None)
    return [_response(course, limb, period.name, period.start) for period in running if period.start]


def _response(course: Course, limb: Limb, treatment: str, start: date) -> Response:
    visits = [visit for visit in course.visits if visit.tally(limb)]
    near = (visit for visit in visits if start - BEFORE_START <= visit.day <= start + AFTER_START)
    first = min(near, key=lambda visit: abs(visit.day - start), default=None)
    latest = visits[-1] if visits and visits[-1].day > start and visits[-1] is not first else None
    change = Change.between(first, latest, limb, course.sigma) if first and latest else None
    return Response(treatment, start, first, latest, change)
