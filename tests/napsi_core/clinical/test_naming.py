import pytest
from hypothesis import given
from hypothesis import strategies as st

from napsi_core.clinical.findings import Plate
from napsi_core.clinical.naming import Naming, Said, Seen, statements
from napsi_core.clinical.sites import Digit, Limb, Side, Site
from tests.napsi_core.courses import seeded
from tests.napsi_core.records.factories import LEFT, LEFT_FOOT, RIGHT, RIGHT_FOOT

HAND, FOOT = Limb
CUT = "cut off"


def photo_of(*nails, limb=HAND, tip_deg=0):
    """Each nail is a site that the model gave, its digits on the left and on the right, CUT, or None."""
    seen, row = {}, Plate(0, 0, 20, 20, tip_deg)
    for number, nail in enumerate(nails, 1):
        site = nail if isinstance(nail, Site) else None
        digits = (site.digit,) * 2 if site else nail if isinstance(nail, tuple) else ()
        digit_if = {side: Digit(digit) for side, digit in zip(Side, digits, strict=False) if digit}
        seen[number] = Seen(Plate(*row.point(number, 0), 16, 20, tip_deg), limb, site, digit_if, nail == CUT)
    return Naming(seen)


def said(limb=None, side=None, *digits):
    return Said(limb, side and Side(side), frozenset(map(Digit, digits)))


def sites(naming):
    return tuple(nail.site for nail in naming.nails.values())


FINGERTIPS = [(5, 2), (4, 3), (3, 4), (2, 5)]
CLAW = [(5, 5), (4, 4), (1, 1), (3, 3), (2, 2)]  # The thumb lies among the fingers.


@pytest.mark.parametrize(
    ("nails", "words", "expected"),
    [
        (FINGERTIPS, said(HAND, "left"), LEFT[:4]),
        (FINGERTIPS, said(None, "right"), RIGHT[1:]),
        (CLAW, said(HAND, "left"), (LEFT[0], LEFT[1], LEFT[4], LEFT[2], LEFT[3])),
        ([(5, 2), None, (3, 4)], said(HAND, "left"), (LEFT[0], None, LEFT[2])),
        ([None] * 4, said(HAND, "left"), (None,) * 4),  # One of them may be the thumb.
        ([None] * 5, said(HAND, "left", 1, 2, 3, 4, 5), (None,) * 5),
        ([None] * 4, said(HAND, "left", 2, 3, 4, 5), LEFT[:4]),
        ([None, None, None, CUT], said(HAND, "right", 2, 3, 4, 5), RIGHT[1:]),
        ([None] * 2, said(HAND, None, 1), (LEFT[4], RIGHT[0])),
        ([RIGHT[0], LEFT[4]], said(HAND, None, 1), (RIGHT[0], LEFT[4])),
        ([None] * 2, said(HAND, "left", 2, 3), LEFT[2:4]),
        ([(2, 3), (3, 2)], said(HAND, "left", 2, 3), (LEFT[3], LEFT[2])),  # In a mirror.
        ([CUT, None, CUT], said(HAND, "right", 4), (None, RIGHT[3], None)),
        ([(2, 2)], said(HAND, "right", 4), (RIGHT[3],)),
        ([None] * 3, said(HAND, "left"), (None,) * 3),
        ([None] * 4, said(HAND, "left", 1), (None,) * 4),
        ([None], said(HAND, None, 1), (None,)),
        (LEFT, said(HAND, "left"), LEFT),
        (LEFT, said(HAND, "right"), RIGHT[::-1]),
        (LEFT + RIGHT, said(HAND, "right"), LEFT + RIGHT),
        ([None] * 10, statements(10)[0], (None,) * 10),  # Two fists may lie either way round.
        ([None], said(FOOT, "left", 1), LEFT_FOOT[4:]),
        ([None] * 5, said(FOOT, "right", 1, 2, 3, 4, 5), RIGHT_FOOT),
        (FINGERTIPS, said(FOOT, "left"), (None,) * 4),  # What the model made of fingers says nothing of toes.
    ],
)
@pytest.mark.parametrize("tip_deg", [0, 170])
def test_a_person_names_only_what_their_words_fit(nails, words, expected, tip_deg):
    assert sites(photo_of(*nails, tip_deg=tip_deg).told(words)) == expected


def test_a_side_alone_leaves_the_limb_and_a_limb_corrects_it():
    foot = photo_of(*FINGERTIPS, limb=FOOT)
    assert sites(foot.told(said(None, "left"))) == LEFT_FOOT[:4]
    assert {(nail.limb, nail.site) for nail in foot.told(said(HAND)).nails.values()} == {(HAND, None)}


@pytest.mark.parametrize("nails", [FINGERTIPS, [None] * 4])
def test_a_row_of_fingertips_runs_the_other_way_on_the_other_hand(nails):
    assert sites(photo_of(*nails).told(said(HAND, "left", 2, 3, 4, 5)).swapped()) == RIGHT[1:]


def test_fingertips_that_the_model_can_name_on_one_side_only_lose_their_names_on_the_other():
    assert sites(photo_of((5, None), (4, None)).told(said(HAND, "left")).swapped()) == (None, None)


@pytest.mark.parametrize("nails", [[None] * count for count in range(1, 6)] + [FINGERTIPS, CLAW, LEFT, LEFT + RIGHT])
@pytest.mark.parametrize("limb", Limb)
def test_every_offer_names_the_whole_row_and_swapping_twice_changes_nothing(nails, limb):
    photo = photo_of(*nails, limb=HAND if LEFT[0] in nails else limb)
    for offer in photo.offers():
        named = photo.told(offer)
        assert offer in statements(len(nails))
        assert None not in sites(named)
        assert sites(named.swapped()) != sites(named) == sites(named.swapped().swapped())


def test_no_order_is_offered_for_nails_among_which_is_a_thumb():
    assert [photo_of(*[None] * count).offers() for count in (5, 8, 10)] == [[]] * 3


@pytest.mark.parametrize(
    ("nails", "expected"),
    [
        ([None, None, None, None, LEFT[4]], LEFT),
        ([None, None, LEFT[4], None, None], (*LEFT[:2], LEFT[4], *LEFT[2:4])),
        ([LEFT[4], None, None, None, None], None),  # Folded right across, or in a mirror.
        ([LEFT[0], None, None, None, None], None),  # Any of them may be the thumb.
        ([LEFT[0], None, LEFT[2], LEFT[3]], LEFT[:4]),
        ([LEFT[1], None, None, LEFT[4]], None),  # A finger is missing.
    ],
)
def test_the_rest_of_a_row_is_counted_only_where_the_known_names_leave_one_way(nails, expected):
    photo = photo_of(*nails)
    assert (photo.completion() and sites(photo.told(photo.completion()))) == expected


def test_taking_a_neighbours_name_swaps_the_two():
    assert sites(photo_of(*LEFT[:2]).with_site(1, LEFT[1])) == (LEFT[1], LEFT[0])


def test_dropping_a_nail_takes_back_only_names_that_were_counted_along_the_row():
    fingers = said(HAND, "left", 2, 3, 4, 5)
    assert sites(photo_of(*[None] * 4).told(fingers).without(2)) == (None,) * 3
    assert sites(photo_of(*FINGERTIPS).told(fingers).without(2)) == (LEFT[0], LEFT[2], LEFT[3])


@seeded
@given(st.lists(st.sampled_from([None, CUT, *FINGERTIPS, *CLAW]), min_size=1, max_size=7), st.data())
def test_no_run_of_taps_gives_two_nails_one_name_or_a_toe_a_fingers(nails, data):
    photo = photo_of(*nails)
    for _ in range(4):
        site = data.draw(st.sampled_from(LEFT + RIGHT + LEFT_FOOT))
        told, number = (
            photo.told(data.draw(st.sampled_from(statements(len(nails))))),
            data.draw(st.integers(1, len(nails))),
        )
        photo = data.draw(st.sampled_from([told, photo.swapped(), photo.with_site(number, site)]))
        assert len(set(photo.sites.values())) == len(photo.sites)
        assert all(nail.site.limb is nail.limb for nail in photo.nails.values() if nail.site)
