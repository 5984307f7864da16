import math
from dataclasses import replace

import pytest

from napsi_core.clinical.findings import Plate
from napsi_core.clinical.score import Finger, Hand
from napsi_core.vision.naming import across, name_fingers

# The back of a left hand, tips up: thumb to little finger.
LEFT = [
    Plate(x, y, 50, 58, tip)
    for x, y, tip in ((340, 430, 40), (130, 60, 8), (0, 0, 0), (-125, 55, 354), (-260, 200, 340))
]
RIGHT = [replace(plate, x=-plate.x, tip_deg=-plate.tip_deg) for plate in LEFT]


def moved(plates, degrees=0, right=0):
    sin, cos = math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
    return [
        replace(p, x=p.x * cos - p.y * sin + right, y=p.x * sin + p.y * cos, tip_deg=p.tip_deg + degrees)
        for p in plates
    ]


@pytest.mark.parametrize("degrees", range(0, 360, 40))
@pytest.mark.parametrize(("hand", "plates"), [(Hand.LEFT, LEFT), (Hand.RIGHT, RIGHT)])
def test_a_flat_hand_is_named_at_any_turn(hand, plates, degrees):
    plates = moved(plates, degrees)
    assert name_fingers(plates[::-1]) == {plate: (hand, finger) for plate, finger in zip(plates, Finger, strict=True)}


def test_two_hands_side_by_side_are_both_named():
    right = moved(RIGHT, right=800)
    names = name_fingers(LEFT + right)
    assert [names[plate] for plate in LEFT + right] == [(hand, finger) for hand in Hand for finger in Finger]


@pytest.mark.parametrize("missing", range(5))
def test_four_nails_stay_unknown(missing):
    assert name_fingers(LEFT[:missing] + LEFT[missing + 1 :]) == {}


def test_two_left_hands_stay_unknown():
    assert name_fingers(LEFT + moved(LEFT, right=1200)) == {}


def test_a_row_is_read_with_the_tips_up():
    upside_down = moved(LEFT[1:], 180)
    assert across(upside_down) == upside_down[::-1]
