"""Where the labels on a photo go: near their nails, and covering no nail and no other label."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from napsi_core.clinical.findings import Plate
from napsi_core.report.strokes import outline

CLEARANCE = 7  # Pixels.
_TURNS = (0, 30, -30, 60, -60, 180, 90, -90, 150, -150, 120, -120)  # Degrees from the free edge, best first.


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def within(self, area: "Box") -> "Box":
        return Box(*map(max, self[:2], area[:2]), *map(min, self[2:], area[2:]))

    def overlaps(self, other: "Box", gap: float = 0) -> bool:
        across = self.left < other.right + gap and other.left < self.right + gap
        return across and self.top < other.bottom + gap and other.top < self.bottom + gap


def bounds(plates: Sequence[Plate]) -> Box:
    xs, ys = zip(*(point for plate in plates for point in outline(plate)), strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))


def place_labels(plates: Sequence[Plate], sizes: Sequence[tuple[int, int]], area: tuple[int, int]) -> list[Box | None]:
    """A box for each label, or None where the photo has no room left."""
    nails = [bounds([plate]) for plate in plates]
    taken = list(nails)
    placed: list[Box | None] = []
    for plate, nail, size in zip(plates, nails, sizes, strict=True):
        places = _places(nail, plate.tip_deg, size, area)
        box = next((box for box in places if not any(box.overlaps(other, CLEARANCE) for other in taken)), None)
        placed.append(box)
        if box:
            taken.append(box)
    return placed


def _places(nail: Box, tip_deg: float, size: tuple[int, int], area: tuple[int, int]) -> Iterator[Box]:
    """Boxes in ever wider rings round the nail, each moved inside the area."""
    (width, height), (x, y) = size, nail.centre
    for distance in range(2 * CLEARANCE, max(area) // 2, height // 2):
        reach_x = (nail.right - nail.left + width) / 2 + distance
        reach_y = (nail.bottom - nail.top + height) / 2 + distance
        for turn in _TURNS:
            dx, dy = math.sin(math.radians(tip_deg + turn)), -math.cos(math.radians(tip_deg + turn))
            step = 1 / max(abs(dx) / reach_x, abs(dy) / reach_y)
            left = min(max(x + dx * step - width / 2, 2), area[0] - width - 2)
            top = min(max(y + dy * step - height / 2, 2), area[1] - height - 2)
            yield Box(left, top, left + width, top + height)
