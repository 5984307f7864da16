"""Dark bands. One is not a psoriasis sign and can be melanoma, so no score, review or later photo outweighs it."""

from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from napsi_core.clinical.findings import Reading
from napsi_core.clinical.score import NailState
from napsi_core.clinical.visits import Nail, Visit


class DarkBand(NamedTuple):
    nail: Nail
    day: date  # Of the photo that raised it.


def raises_warning(reading: Reading) -> bool:
    """Also on a nail that can't be scored, unless that is for polish: nothing under it can be seen."""
    return reading.pigment and reading.state is not NailState.POLISH


def is_warned(readings: Iterable[Reading], *, dismissed: bool = False) -> bool:
    """Of one picture of a nail, with what each model made of it. Only a clinician takes a warning back."""
    readings = list(readings)
    if any(reading.state is NailState.POLISH for reading in readings):
        # A pending reading never looked for polish, so it is no witness that the nail was bare.
        readings = [reading for reading in readings if reading.state is not NailState.PENDING]
    return not dismissed and any(map(raises_warning, readings))


def standing(visits: Iterable[Visit]) -> list[DarkBand]:
    """Every warning of these visits, whatever a retake or a later visit shows."""
    return [DarkBand(nail, visit.day) for visit in visits for nail in (*visit.listed, *visit.replaced) if nail.warned]
