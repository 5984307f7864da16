from napsi_core.clinical.score import NailState, Total
from tests.napsi_core.courses import FAR, FOOT, HAND, LEFT, RIGHT, TOES, nail, nails, review, visit


def test_hands_and_feet_are_never_added_together():
    both = visit(0, [*nails(TOES[:2], 4, 4), *nails(LEFT, 1, 0)])
    assert (both.tally(HAND).total, both.tally(FOOT).total) == (Total(5, 0, 5), Total(8, 8, 2))
    assert both.missing(HAND) == list(RIGHT)


def test_a_finger_is_never_counted_twice():
    twice = visit(0, [nail(LEFT[0], 4, 4), nail(LEFT[0], 1, 0), nail(None, 4, 4)])
    assert twice.tally(HAND).total == Total(1, 0, 1)


def test_unnamed_nails_have_a_mean_that_leaves_out_those_with_no_score():
    unnamed = visit(
        0, [nail(None, 1, 1), nail(None, 2, 1), nail(refused=NailState.POLISH), nail(None, 4, 4, limb=FOOT)]
    )
    assert (unnamed.tally(HAND), unnamed.unnamed(HAND).mean) == (None, 2.5)


def test_the_total_uses_reviews():
    reviewed = visit(0, [nail(LEFT[0], 4, 4, review=review(1, 0)), nail(LEFT[1], 4, 4, review=review())])
    assert reviewed.tally(HAND).total == Total(1, 0, 1)


def test_one_scored_nail_with_hidden_pits_makes_the_total_a_lower_bound():
    assert visit(0, [nail(LEFT[0]), nail(LEFT[1], flaw=FAR)]).tally(HAND).is_lower_bound
    assert not visit(0, [nail(LEFT[0]), nail(LEFT[1], refused=NailState.BLURRED)]).tally(HAND).is_lower_bound
