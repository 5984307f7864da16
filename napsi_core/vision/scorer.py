"""From the ensemble's outputs to quadrants, an interval and flags."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from napsi_core.napsi import MAX_NAIL_SCORE, NailScore, Quadrant, Sign

MEMBERS = 10
MATRIX, BED = 0, 1
PARTS = slice(0, 2)
SIGNS = slice(2, 2 + len(Sign))


class Flag(IntEnum):
    """What the members say of the picture as a whole."""

    NO_NAIL = 0
    TOE = 1
    POLISH = 2
    PARTIAL = 3
    BLURRED = 4
    PIGMENT = 5


@dataclass(frozen=True)
class Votes:
    """The members' probabilities for one nail."""

    quadrants: NDArray[np.float32]  # Member × (matrix, bed, then each sign) × quadrant.
    flags: NDArray[np.float32]  # Member × flag.
    maps: NDArray[np.float32]  # Part × row × column: the ensemble's Grad-CAM.

    @property
    def parts(self) -> NDArray[np.float32]:
        chances: NDArray[np.float32] = self.quadrants[:, PARTS].mean(axis=0)
        return chances

    def chance(self, flag: Flag) -> float:
        return float(self.flags[:, flag].mean())

    def sign_chance(self, sign: Sign) -> float:
        return float(self.quadrants[:, SIGNS][:, list(Sign).index(sign)].mean(axis=0).max())

    def score(self) -> NailScore:
        """Each part gets about its expected number of quadrants, and the likeliest ones are marked."""
        return NailScore(_likeliest(self.parts[MATRIX]), _likeliest(self.parts[BED]))

    def interval(self, spread: float) -> tuple[int, int]:
        """The expected NAPSI, give or take `spread` times its standard deviation. It always holds the score."""
        expected, doubt = float(self.parts.sum()), float(np.sqrt((self.parts * (1 - self.parts)).sum()))
        napsi = self.score().napsi
        low, high = round(expected - spread * doubt), round(expected + spread * doubt)
        return max(0, min(low, napsi)), min(MAX_NAIL_SCORE, max(high, napsi))


def _likeliest(chances: NDArray[np.float32]) -> frozenset[Quadrant]:
    # Squaring the odds keeps four faint doubts from adding up to a marked quadrant.
    count = round(float((chances**2 / (chances**2 + (1 - chances) ** 2)).sum()))
    return frozenset(Quadrant(index + 1) for index in np.argsort(-chances)[:count].tolist())
