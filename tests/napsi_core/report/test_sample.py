import math

import pytest

from napsi_core.clinical.score import Finger, Hand, Total
from napsi_core.report.sample import drawn_hand, drawn_plates
from napsi_core.vision.assessor import Assessor


@pytest.fixture(scope="module")
def assessor():
    return Assessor(threads=1)


def test_it_says_that_it_is_drawn_and_depends_on_its_arguments_alone(written):
    again = drawn_hand.__wrapped__()
    assert "Drawn, not a photo" in written()
    assert again == drawn_hand() != drawn_hand(Hand.RIGHT, 1)


@pytest.mark.parametrize(("hand", "seed"), [(Hand.LEFT, 0), (Hand.RIGHT, 1)])
def test_the_shipped_models_find_name_and_score_its_nails(assessor, hand, seed):
    found, drawn = assessor.assess(drawn_hand(hand, seed)).nails, drawn_plates(hand, seed)
    assert len(found) == 5
    assert {(nail.hand, nail.finger) for nail in found} == {(hand, finger) for finger in Finger}
    for nail in found:
        plate = drawn[nail.finger]
        assert math.dist((nail.plate.x, nail.plate.y), (plate.x, plate.y)) < plate.width / 4
        assert nail.reading.score
        assert not nail.reading.pigment


def test_more_lifting_scores_higher(assessor):
    clear, lifted = (
        Total.of(nail.reading.score for nail in assessor.assess(drawn_hand(severity=severity)).nails)
        for severity in (0, 1)
    )
    assert clear.nails == lifted.nails == 5
    assert lifted.bed >= clear.bed + 5
