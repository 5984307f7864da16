"""Which limb, side and digit: from the namer network's chances, and unknown wherever they leave doubt."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from napsi_core.clinical.sites import Digit, Limb, Side, Site
from napsi_core.vision.finder import Candidate

# The network's input: a row for each nail, with these columns.
PLACE, EXTENT, TIP, LOOKS = slice(0, 2), slice(2, 4), 4, slice(5, 12)
# Its output for each nail: chances of each side and digit, and of being no nail, which add up to 1; then of a toe.
NAMES, STRAY, TOE = slice(0, 10), 10, 11

MIRRORED = 0.02  # How likely a photo is to be mirrored, beside unmirrored. Front cameras do it.
SURE_OF_LIMB = 0.95


@dataclass(frozen=True)
class Naming:
    limb: Limb
    site: Site | None
    digit_if: dict[Side, Digit]


def as_rows(candidates: Sequence[Candidate]) -> NDArray[np.float32]:
    places = [(found.plate, (found.confidence, found.toe, *found.digits)) for found in candidates]
    return np.array([(p.x, p.y, p.width, p.length, math.radians(p.tip_deg), *looks) for p, looks in places], np.float32)


def toe_chances(chances: NDArray[np.float32], by_scorer: Sequence[float]) -> list[float]:
    """Namer and scorer vote. A photo's nails are of one kind of limb, unless the namer is sure that it has both."""
    own: list[float] = ((chances[:, TOE] + by_scorer) / 2).tolist()
    has_both = chances[:, TOE].max() > SURE_OF_LIMB > 1 - SURE_OF_LIMB > chances[:, TOE].min()
    return own if has_both else [fmean(own)] * len(own)


def name_nails(chances: NDArray[np.float32], limbs: Sequence[Limb], threshold: float) -> list[Naming]:
    tables = chances[:, NAMES].reshape(-1, len(Side), len(Digit))
    sites = _sure_sites(tables, limbs, threshold)
    told = {side: _sure_sites(_given(side, chances), limbs, threshold) for side in Side}
    return [
        Naming(limb, site, {side: its.digit for side in Side if (its := told[side][index])})
        for index, (limb, site) in enumerate(zip(limbs, sites, strict=True))
    ]


def _given(side: Side, chances: NDArray[np.float32]) -> NDArray[np.float32]:
    """The chances once a person has said that the photo is of this side."""
    by_side = dict(zip(Side, np.split(chances[:, NAMES], len(Side), axis=1), strict=True))
    digits = by_side[side] + MIRRORED * by_side[side.other]
    digits *= (1 - chances[:, STRAY, None]) / (digits.sum(axis=1, keepdims=True) + 1e-9)
    return np.stack([digits * (each is side) for each in Side], axis=1)


def _sure_sites(tables: NDArray[np.float32], limbs: Sequence[Limb], threshold: float) -> list[Site | None]:
    """Two nails can't have one name. Several such clashes mean two left hands, say, which aren't one person's."""
    likeliest = (divmod(int(table.argmax()), len(Digit)) for table in tables)
    sites = [
        Site(limb, list(Side)[side], Digit(digit + 1)) if table.max() >= threshold else None
        for limb, table, (side, digit) in zip(limbs, tables, likeliest, strict=True)
    ]
    clashes = {site for site, count in Counter(sites).items() if site and count > 1}
    of_side = Counter((site.limb, site.side) for site in clashes)
    return [site if site and site not in clashes and of_side[site.limb, site.side] < 2 else None for site in sites]
