import pytest

from napsi_core.clinical.score import Hand, NailState
from napsi_core.records import naming
from napsi_core.records.tables import Nail, Photo
from tests.napsi_core.records.factories import LEFT, RIGHT

CUT = NailState.PARTIAL


def photo_of(*nails, hand=None, fingers=()):
    """Each nail is a name, a state, or None for one that is scored and unnamed."""
    photo = Photo(caption_hand=hand, caption_fingers=list(fingers))
    for nail in nails:
        name = nail if isinstance(nail, tuple) else (None, None)
        state = nail if isinstance(nail, NailState) else NailState.SCORED
        Nail(photo=photo, hand=name[0], finger=name[1], state=state, tip_deg=0)
    return photo


def names(photo):
    return tuple(map(naming.name_of, photo.nails))


@pytest.mark.parametrize(
    ("nails", "hand", "fingers", "expected"),
    [
        ([None] * 4, Hand.LEFT, [], LEFT[:4]),
        ([None] * 4, Hand.RIGHT, [], RIGHT[1:]),
        ([None, None, None, CUT], Hand.RIGHT, [], RIGHT[1:]),
        ([None] * 2, None, ["thumb"], (LEFT[4], RIGHT[0])),
        ([None] * 2, Hand.LEFT, ["index", "middle"], LEFT[2:4]),
        ([CUT, None, CUT], Hand.RIGHT, ["ring"], (None, RIGHT[3], None)),
        ([None] * 3, Hand.LEFT, [], (None,) * 3),
        ([None] * 4, Hand.LEFT, ["thumb"], (None,) * 4),
        ([None], None, ["thumb"], (None,)),
        ([NailState.TOENAIL], Hand.LEFT, ["thumb"], (None,)),
        (LEFT, Hand.LEFT, [], LEFT),
        (LEFT, Hand.RIGHT, [], RIGHT[::-1]),
    ],
)
def test_a_caption_names_only_what_it_fits(nails, hand, fingers, expected):
    photo = photo_of(*nails, hand=hand, fingers=fingers)
    naming.name_from_caption(photo)
    assert names(photo) == expected


@pytest.mark.parametrize("row", [row for count in range(1, 11) for row in naming.namings(count)])
def test_switching_hands_twice_changes_nothing(row):
    photo = photo_of(*[None] * len(row))
    naming.name_in_order(photo, row)
    naming.switch_hand(photo)
    assert names(photo) != row
    naming.switch_hand(photo)
    assert names(photo) == row


def test_a_row_of_fingertips_runs_the_other_way_on_the_other_hand():
    photo = photo_of(*[None] * 4)
    naming.name_in_order(photo, LEFT[:4])
    naming.switch_hand(photo)
    assert names(photo) == RIGHT[1:]


def test_taking_a_neighbours_name_swaps_the_two():
    photo = photo_of(*LEFT[:2])
    naming.name_one(photo.nails[0], LEFT[1])
    assert names(photo) == (LEFT[1], LEFT[0])


@pytest.mark.parametrize(("turned", "expected"), [(1, (None,) * 5), (4, LEFT)])
def test_a_thumb_over_the_fingers_is_not_counted_into_their_row(turned, expected):
    photo = photo_of(*[None] * 5, hand=Hand.LEFT)
    photo.nails[turned].tip_deg = 150
    naming.name_from_caption(photo)
    assert names(photo) == expected
