from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from napsi_core.clinical.findings import Plate
from napsi_core.report.labels import bounds, place_labels
from tests.napsi_core.courses import seeded

AREA, LABEL = (1080, 600), (190, 44)
_sides = st.integers(8, 110)
plates = st.builds(Plate, st.integers(0, 1080), st.integers(0, 600), _sides, _sides, st.integers(0, 359))


@seeded
@given(st.lists(plates, min_size=1, max_size=10))
def test_ten_nails_anywhere_get_labels_that_cover_nothing(found):
    boxes = place_labels(found, [LABEL] * len(found), AREA)
    assert all(box.left >= 0 and box.top >= 0 and box.right <= AREA[0] and box.bottom <= AREA[1] for box in boxes)
    assert not any(first.overlaps(second) for first, second in combinations(boxes, 2))
    assert not any(box.overlaps(bounds([plate])) for box in boxes for plate in found)


def test_a_label_goes_beyond_the_free_edge():
    (box,) = place_labels([Plate(500, 300, 60, 80, 90)], [LABEL], AREA)
    assert 540 < box.left < 570
    assert box.top < 300 < box.bottom


def test_with_no_room_there_is_no_label():
    assert place_labels([Plate(540, 300, 1080, 600, 0)], [LABEL], AREA) == [None]
