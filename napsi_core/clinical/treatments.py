"""What was started and stopped, and the periods of treatment that follow from it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date


@dataclass(frozen=True)
class Treatment:
    """One start or one stop, as the person noted it."""

    name: str
    day: date
    stopped: bool = False


@dataclass(frozen=True)
class Period:
    name: str  # Spelt alike in every period of one treatment.
    start: date | None  # None if only the stop was noted.
    stop: date | None  # None while it goes on.


def periods(treatments: Iterable[Treatment]) -> list[Period]:
    """Starts paired with stops of the same name, whatever its letter case."""
    spellings: dict[str, str] = {}
    found: list[Period] = []
    for treatment in sorted(treatments, key=lambda treatment: treatment.day):
        name = spellings.setdefault(treatment.name.casefold().strip(), treatment.name)
        running = [period for period in found if period.stop is None]
        same = [period for period in running if period.name == name]
        if not treatment.stopped:
            found += [] if same else [Period(name, treatment.day, None)]
        elif len(ended := same or [period for period in running if _alike(period.name, name)]) == 1:
            found[found.index(ended[0])] = replace(ended[0], stop=treatment.day)
        else:
            found.append(Period(name, None, treatment.day))
    return found


def _alike(one: str, other: str) -> bool:
    """People start "MTX 15 mg" and stop "MTX"."""
    words, other_words = set(one.casefold().split()), set(other.casefold().split())
    return words <= other_words or other_words <= words
