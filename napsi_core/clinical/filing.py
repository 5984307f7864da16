"""Which day a photo is from, which photos make one visit, and which picture of a nail counts in it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from enum import Enum, auto
from typing import NamedTuple

from napsi_core.clinical.sites import Site

VISIT_SPAN = timedelta(hours=4)
DATE_SLACK = timedelta(days=1)  # The sender's today may be the operator's tomorrow.
EARLIEST_DAY = date(1970, 1, 1)
_JUST_TAKEN = timedelta(hours=12)  # A camera's clock may be in another time zone.


class Hold(Enum):
    """Why a scored photo is in no visit."""

    SCORE_ONLY = auto()
    WHOSE = auto()
    IMPOSSIBLE_DATE = auto()
    FUTURE_DATE = auto()
    AMBIGUOUS_DATE = auto()


def possible_days(meant: Sequence[date] | None, today: date) -> list[date]:
    """Of the days that a date may mean, those that are not still to come. No date means today."""
    return [today] if meant is None else sorted({min(day, today) for day in meant if day <= today + DATE_SLACK})


def doubt(meant: Sequence[date] | None, today: date) -> Hold | None:
    """Ask, don't guess: a wrong day corrupts a trend silently."""
    days = possible_days(meant, today)
    if not days:
        return Hold.FUTURE_DATE if meant else Hold.IMPOSSIBLE_DATE
    return Hold.AMBIGUOUS_DATE if len(days) > 1 else None


def is_old_file(taken_at: datetime, sent_at: datetime) -> bool:
    """Then the camera's clock dates it."""
    return abs(sent_at - taken_at) > _JUST_TAKEN


@dataclass(frozen=True)
class Occasion:
    """When a photo or a visit was."""

    day: date
    began_at: datetime | None  # None for an earlier day, whose hour is unknown.
    round: int  # Goes up whenever a new visit is asked for.

    def belongs_to(self, visit: "Occasion") -> bool:
        if self.began_at is None:
            return self.day == visit.day
        is_near = visit.began_at is not None and abs(self.began_at - visit.began_at) <= VISIT_SPAN
        return is_near and self.round == visit.round


class Take(NamedTuple):
    """One picture of a nail in a visit."""

    nail_id: int
    photo_id: int
    site: Site | None
    is_scored: bool
    is_undone: bool


def replaced(takes: Iterable[Take]) -> set[int]:
    """The latest picture of a nail counts, unless it was undone, or has no score where an earlier one has."""
    by_site = defaultdict(list)
    for take in sorted(takes, key=lambda take: (not take.is_undone, take.is_scored, take.photo_id, take.nail_id)):
        if take.site:
            by_site[take.site].append(take.nail_id)
    return {nail_id for rivals in by_site.values() for nail_id in rivals[:-1]}
