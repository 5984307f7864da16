import numpy as np
import pytest

from napsi_core.clinical.findings import Plate, across
from napsi_core.clinical.sites import Digit, Limb, Side, Site
from napsi_core.vision.naming import STRAY, TOE, name_nails, toe_chances

LEFT, RIGHT = Side


def row(*chances, toe=0):
    """From (side, digit, chance); what is left over goes to being no nail."""
    values = np.zeros(TOE + 1, np.float32)
    for side, digit, chance in chances:
        values[list(Side).index(side) * len(Digit) + digit - 1] = chance
    values[STRAY], values[TOE] = 1 - values.sum(), toe
    return values


def named(*rows, limbs=None):
    return name_nails(np.array(rows), limbs or [Limb.HAND] * len(rows), threshold=0.8)


def test_a_row_that_could_run_either_way_is_unknown_until_the_side_is_told():
    nails = named(*(row((LEFT, digit, 0.6), (RIGHT, 7 - digit, 0.4)) for digit in (2, 3, 4, 5)))
    assert [nail.site for nail in nails] == [None] * 4
    assert [(nail.digit_if[LEFT], nail.digit_if[RIGHT]) for nail in nails] == [(2, 5), (3, 4), (4, 3), (5, 2)]


def test_a_sure_hand_that_is_said_to_be_the_other_was_mirrored():
    nails = named(*(row((LEFT, digit, 0.99)) for digit in Digit))
    assert [nail.site for nail in nails] == [Site(Limb.HAND, LEFT, digit) for digit in Digit]
    assert [nail.digit_if[RIGHT] for nail in nails] == list(Digit)


def test_what_may_be_no_nail_gets_no_name_even_with_the_side_told():
    [nail] = named(row((LEFT, 1, 0.5)))
    assert (nail.site, nail.digit_if) == (None, {})


def test_two_nails_never_share_a_name():
    nails = named(*(row((LEFT, digit, 0.9)) for digit in (1, 1, 2)))
    assert [nail.site and nail.site.digit for nail in nails] == [None, None, 2]


def test_two_left_hands_stay_unknown():
    assert {nail.site for nail in named(*(row((LEFT, digit, 0.9)) for digit in (1, 2, 3, 2, 3)))} == {None}


def test_a_thumb_and_a_big_toe_do_not_clash():
    nails = named(row((LEFT, 1, 1)), row((LEFT, 1, 1)), limbs=list(Limb))
    assert [nail.site for nail in nails] == [Site(limb, LEFT, Digit.FIRST) for limb in Limb]


def test_one_odd_nail_does_not_make_a_toe_of_a_finger():
    chances = toe_chances(np.array([row(toe=toe) for toe in (0.1, 0.1, 0.1, 0.7)]), [0.1, 0.1, 0.1, 0.7])
    assert chances == pytest.approx([0.25] * 4)


def test_a_hand_beside_a_foot_keeps_both():
    assert toe_chances(np.array([row(toe=0), row(toe=1)]), [0.2, 0.8]) == pytest.approx([0.1, 0.9])


def test_a_row_is_read_with_the_tips_up():
    upside_down = [Plate(x, 0, 50, 58, 180) for x in (0, 100, 200)]
    assert across(upside_down) == upside_down[::-1]
