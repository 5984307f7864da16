"""What the scorer should answer for one training picture. Where readings differ, a target lies between them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from napsi_core.clinical.score import MATRIX_SIGNS, Quadrant, Sign
from napsi_core.vision.scorer import MATRIX, PARTS, SIGNS, Flag
from napsi_train.labelled import Marks, NailLabel

UNKNOWN = -1.0
NO_NAIL = "no nail"
FLAG_NAMES = {
    Flag.TOE: "toe",
    Flag.POLISH: "polish",
    Flag.PARTIAL: "partial",
    Flag.BLURRED: "unreadable",
    Flag.PIGMENT: "pigment",
}
RIGHT = [Quadrant.DISTAL_RIGHT - 1, Quadrant.PROXIMAL_RIGHT - 1]
MIRRORED = [1, 0, 3, 2]


@dataclass
class Targets:
    quadrants: np.ndarray  # (Matrix, bed, then each sign) × quadrant.
    counts: np.ndarray  # Matrix, bed.
    flags: np.ndarray

    @classmethod
    def of(cls, label: NailLabel, *, inspected: bool) -> Self:
        """A flag's absence is a "no" only on a nail that was `inspected`."""
        shapes = (SIGNS.stop, len(Quadrant)), 2, len(Flag)
        targets = cls(*(np.full(shape, UNKNOWN, np.float32) for shape in shapes))
        targets.flags[Flag.NO_NAIL] = NO_NAIL in label.flags
        if NO_NAIL in label.flags:
            return targets
        for flag, name in FLAG_NAMES.items():
            absent = 0 if inspected and name not in label.unknown else UNKNOWN
            targets.flags[flag] = 1 if name in label.flags else 0.5 if name in label.disputed else absent
        if "polish" in label.flags:
            targets.flags[Flag.PIGMENT] = 0
        elif readings := label.readings or ((Marks.of_signs({}),) if label.presumed_healthy else ()):
            targets._mark(readings)
        return targets

    def _mark(self, readings: tuple[Marks, ...]) -> None:
        self.counts[:] = np.mean([(marks.matrix, marks.bed) for marks in readings], axis=0)
        parts = [(marks.quadrants.matrix, marks.quadrants.bed) for marks in readings if marks.quadrants]
        signs = [[marks.signs.get(sign, ()) for sign in Sign] for marks in readings if marks.signs is not None]
        for rows, given in ((PARTS, parts), (SIGNS, signs)):
            if given:
                self.quadrants[rows] = np.mean([[[q in row for q in Quadrant] for row in each] for each in given], 0)

    @property
    def spliceable(self) -> bool:
        """Its quadrants are known, and nothing else is wrong with it."""
        return bool((self.quadrants[PARTS] >= 0).all() and (np.delete(self.flags, Flag.TOE) <= 0).all())

    def take_right_half(self, other: Self) -> None:
        self.quadrants[:, RIGHT] = other.quadrants[:, RIGHT]
        self.counts[:] = self.quadrants[PARTS].sum(axis=1)
        self.flags[self.flags != other.flags] = UNKNOWN

    def mirror(self) -> None:
        self.quadrants = self.quadrants[:, MIRRORED]

    def refuse(self, flag: Flag) -> None:
        self.quadrants[:], self.counts[:] = UNKNOWN, UNKNOWN
        self.flags[self.flags > 0], self.flags[flag] = UNKNOWN, 1

    def forget_pits(self) -> None:
        rows = dict(zip(Sign, self.quadrants[SIGNS], strict=True))
        pitted = rows[Sign.PITTING] > 0
        only_pits = pitted & ~np.any([rows[sign] > 0 for sign in MATRIX_SIGNS - {Sign.PITTING}], axis=0)
        rows[Sign.PITTING][pitted] = UNKNOWN
        if only_pits.any():
            self.quadrants[MATRIX, only_pits], self.counts[MATRIX] = UNKNOWN, UNKNOWN
