import pytest
from hypothesis import given
from hypothesis import strategies as st

from napsi_core.clinical.score import BED_SIGNS, MATRIX_SIGNS, NailScore, Sign, Total
from tests.napsi_core.courses import scores, seeded

signs = st.dictionaries(st.sampled_from(Sign), st.lists(st.integers(1, 4)))


def test_the_signs_are_divided_as_published():
    assert {"pitting", "leukonychia", "red_lunula", "crumbling"} == MATRIX_SIGNS
    assert {"onycholysis", "oil_drop", "hyperkeratosis", "splinter"} == BED_SIGNS


@seeded
@given(signs)
def test_a_quadrant_counts_once_for_each_part(found):
    shown = [
        any(quadrant in found.get(sign, ()) for sign in part)
        for part in (MATRIX_SIGNS, BED_SIGNS)
        for quadrant in (1, 2, 3, 4)
    ]
    assert NailScore.from_signs(found).napsi == sum(shown)


@seeded
@given(signs, st.sampled_from(Sign), st.integers(1, 4))
def test_one_more_sign_adds_at_most_a_point(found, sign, quadrant):
    more = found | {sign: [*found.get(sign, ()), quadrant]}
    assert NailScore.from_signs(more).napsi - NailScore.from_signs(found).napsi in (0, 1)


@pytest.mark.parametrize("quadrant", [0, 5])
def test_there_are_four_quadrants(quadrant):
    with pytest.raises(ValueError, match="Quadrant"):
        NailScore.of(bed=[quadrant])


@seeded
@given(st.lists(st.none() | scores, max_size=10))
def test_a_missing_nail_lowers_the_maximum_and_is_never_zero(nails):
    known = [nail for nail in nails if nail]
    total = Total.of(nails)
    assert (total.napsi, total.maximum) == (sum(nail.napsi for nail in known), 8 * len(known))
