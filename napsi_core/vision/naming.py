"""Which hand and finger: told from the layout of five nails on the back of a flat hand, and otherwise left unknown."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import fmean

from napsi_core.clinical.findings import Plate, degrees_apart
from napsi_core.clinical.sites import Digit as Finger, Side as Hand

Name = tuple[Hand, Finger]

# Distances are in nail sizes, which makes them the same at any zoom.
FINGER_GAP = (0.9, 9.0)
MIN_SIDESTEP = 0.6  # Closer than this across the hand, two nails would be on one finger.
THUMB_TO_INDEX = (2.5, 18.0)
THUMB_BEHIND_INDEX = 1.0
LITTLE_AHEAD_OF_INDEX = 1.0
# On a slanted hand the little finger can lie as far back as the thumb, but never as far from its neighbour.
THUMB_GAP_OVER_LITTLE_GAP = 1.15
MAX_FINGER_TURN_DEG = 55
MAX_THUMB_TURN_DEG = 135


def name_fingers(plates: Sequence[Plate]) -> dict[Plate, Name]:
    fits = sorted((fit for row in _rows(plates) for fit in _hands(row, plates)), key=lambda fit: fit[0])
    hands: list[tuple[Hand, list[Plate]]] = []
    for _, hand, nails in fits:
        if not any(set(nails) & set(taken) for _, taken in hands):
            hands.append((hand, nails))
    if len({hand for hand, _ in hands}) < len(hands):  # Two left hands aren't one person's.
        return {}
    return {plate: (hand, finger) for hand, nails in hands for plate, finger in zip(nails, Finger, strict=True)}


def across(plates: Sequence[Plate]) -> list[Plate]:
    """From left to right, as seen with the tips pointing up."""
    if not plates:
        return []
    frame = _frame(plates)
    return sorted(plates, key=lambda plate: frame.locate(plate.x, plate.y))


def _frame(plates: Sequence[Plate]) -> Plate:
    """A plate in the middle of these, of their mean size and direction, to measure them from."""
    angles = [math.radians(plate.tip_deg) for plate in plates]
    tip_deg = math.degrees(math.atan2(sum(map(math.sin, angles)), sum(map(math.cos, angles))))
    size = fmean(plate.size for plate in plates)
    return Plate(fmean(plate.x for plate in plates), fmean(plate.y for plate in plates), size, size, tip_deg)


def _distance(one: Plate, other: Plate) -> float:
    return math.hypot(one.x - other.x, one.y - other.y)


def _rows(plates: Sequence[Plate]) -> Iterator[list[Plate]]:
    """Each nail with its three nearest neighbours, where they lie side by side and point one way."""
    for plate in plates:
        row = across(sorted(plates, key=lambda other: _distance(plate, other))[:4])
        frame = _frame(row)
        spaced = all(FINGER_GAP[0] < _distance(*pair) / frame.size < FINGER_GAP[1] for pair in pairwise(row))
        sides = (frame.locate(nail.x, nail.y)[0] for nail in row)
        abreast = all(right - left > MIN_SIDESTEP for left, right in pairwise(sides))
        aligned = all(degrees_apart(nail.tip_deg, frame.tip_deg) < MAX_FINGER_TURN_DEG for nail in row)
        if len(row) == 4 and spaced and abreast and aligned:
            yield row


def _hands(row: list[Plate], plates: Sequence[Plate]) -> Iterator[tuple[float, Hand, list[Plate]]]:
    """The ways to make a hand of this row and a thumb: how far off the thumb is, the hand, and thumb to little."""
    frame = _frame(row)
    others = [plate for plate in plates if plate not in row]
    if any(_distance(other, nail) < 2 * frame.size for other in others for nail in row):
        return  # Another hand's nails lie among these.
    for thumb in others:
        side, thumb_reach = frame.locate(thumb.x, thumb.y)
        hand, fingers = (Hand.LEFT, row[::-1]) if side > 0 else (Hand.RIGHT, row)
        index, middle, ring, little = (frame.locate(nail.x, nail.y)[1] for nail in fingers)
        gap = _distance(thumb, fingers[0])
        if (
            THUMB_TO_INDEX[0] < gap / frame.size < THUMB_TO_INDEX[1]
            and gap > THUMB_GAP_OVER_LITTLE_GAP * max(_distance(*pair) for pair in pairwise(fingers))
            and thumb_reach < index - THUMB_BEHIND_INDEX
            and little < min(ring, middle, index + LITTLE_AHEAD_OF_INDEX)
            and abs(side) > 1
            and degrees_apart(thumb.tip_deg, frame.tip_deg) < MAX_THUMB_TURN_DEG
        ):
            yield gap, hand, [thumb, *fingers]
