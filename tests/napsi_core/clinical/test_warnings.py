import pytest

from napsi_core.clinical.score import NailState
from napsi_core.clinical.warnings import is_warned, raises_warning
from tests.napsi_core.courses import LEFT, RIGHT, START, course, nail, nails, review, visit

BANDED, PLAIN = nail(warned=True).reading, nail().reading


@pytest.mark.parametrize("state", NailState)
def test_a_band_warns_on_any_nail_but_a_polished_one(state):
    assert raises_warning(nail(refused=state, warned=True).reading) is (state is not NailState.POLISH)
    assert not raises_warning(nail(refused=state).reading)


def test_rescoring_can_raise_a_warning_and_only_a_dismissal_ends_one():
    assert is_warned([PLAIN, BANDED])
    assert is_warned([BANDED, PLAIN])
    assert not is_warned([PLAIN, PLAIN])
    assert not is_warned([BANDED, BANDED], dismissed=True)


def test_a_stored_toenails_warning_stands_unless_rescoring_finds_polish():
    stored, polished = nail(refused=NailState.PENDING, warned=True).reading, nail(refused=NailState.POLISH).reading
    assert is_warned([stored])
    assert is_warned([stored, PLAIN])
    assert not is_warned([stored, polished])
    assert is_warned([BANDED, polished])


def test_a_warning_outlasts_a_retake_a_review_and_later_visits():
    retaken, struck_out = nail(LEFT[0], warned=True), nail(LEFT[1], warned=True, review=review())
    first = visit(0, [nail(LEFT[0]), struck_out], replaced=[retaken])
    assert course(first, visit(30, nails(LEFT)), visit(60, nails(RIGHT))).warnings == [
        (struck_out, START),
        (retaken, START),
    ]
