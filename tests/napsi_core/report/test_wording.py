from napsi_core.clinical.course import Change
from napsi_core.report import wording
from tests.napsi_core.courses import LEFT, nail, nails, review, visit


def change(before, after):
    return Change.between(visit(0, before), visit(28, after), 0.7)


def test_noise_gets_no_percentage():
    assert (
        wording.verdict(change([nail(LEFT[0], 0, 1)], [nail(LEFT[0])]), from_baseline=True) == "1 → 0, no clear change"
    )


def test_worsening_from_zero_is_in_points():
    assert wording.verdict(change(nails(LEFT), nails(LEFT, 1, 0)), from_baseline=True) == "0 → 5, worse by 5 points"


def test_the_basis_says_which_scores_were_compared():
    before = [nail(LEFT[0], review=review(1, 1)), nail(LEFT[1]), nail(LEFT[2])]
    after = [nail(LEFT[0], review=review(1, 1)), nail(LEFT[1]), nail(LEFT[2], pits=False)]
    assert wording.basis(change(before, after)) == (
        "Same 3 nails, reviewed scores for 1, the model's for 2; bed alone for 1 (pits visible in one photo only). "
        "Under 3 points may be noise."
    )


def test_wrapping_loses_nothing():
    assert wording.wrap("a bb cccccc d", lambda text: len(text) <= 4) == ["a bb", "cccc", "cc d"]
