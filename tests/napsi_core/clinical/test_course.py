import math
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from napsi_core.clinical.course import ALL_NAMES, Change, Verdict, noise_threshold
from napsi_core.clinical.score import NailState
from tests.napsi_core.courses import LEFT, RIGHT, course, nail, nails, review, seeded, visit, visits

THUMB = LEFT[0]


def change(before, after, sigma=0.7):
    return Change.between(visit(0, before), visit(28, after), sigma)


def ten_nails(total):
    each = [total // 10 + (index < total % 10) for index in range(10)]
    return [nail(name, points // 2, points - points // 2) for name, points in zip(ALL_NAMES, each, strict=True)]


def test_only_shared_named_nails_are_compared():
    found = change([*nails(LEFT, 4, 4), *nails(RIGHT, 1, 1)], [*nails(RIGHT, 1, 1), nail(None, 4, 4)])
    assert (found.before, found.after, len(found.nails)) == (10, 10, 5)


@pytest.mark.parametrize(
    "later",
    [
        nail(RIGHT[0]),
        nail(None),
        nail(THUMB, refused=NailState.POLISH),
        nail(THUMB, model="2"),
        nail(THUMB, review=review()),
        nail(THUMB, refused=NailState.BLURRED, review=review(0, 0)),
    ],
    ids=["other finger", "unnamed", "refused", "other model", "struck out", "reviewer against model"],
)
def test_unlike_nails_give_no_change(later):
    assert change([nail(THUMB, 4, 4)], [later]) is None


def test_two_reviews_are_compared_with_each_other_across_models():
    (found,) = change([nail(THUMB, 4, 4, review=review(1, 1))], [nail(THUMB, model="2", review=review(2, 2))]).nails
    assert (found.before, found.after, found.reviewed) == (2, 4, True)


def test_one_review_is_not_compared_with_the_model():
    (found,) = change([nail(THUMB, 1, 1, review=review(4, 4))], [nail(THUMB, 1, 1)]).nails
    assert (found.before, found.after, found.reviewed) == (2, 2, False)


def test_a_photo_from_further_away_is_no_cure():
    found = change(nails(LEFT, 4, 1), nails(LEFT, 0, 1, pits=False))
    assert (found.before, found.after, found.verdict) == (5, 5, Verdict.NO_CLEAR_CHANGE)


def test_two_distant_photos_are_compared_whole():
    assert change(nails(LEFT, 2, 1, pits=False), nails(LEFT, 0, 1, pits=False)).points == -10


@pytest.mark.parametrize(
    ("count", "sigma", "threshold"), [(1, 0.7, 2), (4, 0.7, 2.8), (4, 0.1, 2.8), (9, 1.0, 6), (10, 0.7, 4.427)]
)
def test_the_noise_threshold(count, sigma, threshold):
    assert noise_threshold(count, sigma) == pytest.approx(threshold, abs=0.001)


def test_a_change_of_just_the_threshold_is_clear():
    assert change([nail(THUMB, 0, 1)], [nail(THUMB, 0, 3)]).verdict is Verdict.WORSE
    assert change([nail(THUMB, 0, 1)], [nail(THUMB, 0, 2)]).verdict is Verdict.NO_CLEAR_CHANGE


@pytest.mark.parametrize(
    ("before", "after", "response"),
    [
        *[(40, 21, None), (40, 20, 50), (40, 11, 50), (40, 10, 75), (40, 5, 75), (40, 4, 90), (40, 1, 90)],
        *[(40, 0, 100), (79, 40, None), (4, 0, None), (0, 0, None), (0, 20, None), (10, 30, None)],
    ],
)
def test_response_levels(before, after, response):
    assert change(ten_nails(before), ten_nails(after)).response == response


@seeded
@given(visits, visits, st.floats(0, 3, allow_subnormal=False))
def test_a_change_is_clear_only_past_the_noise_and_reverses_with_time(first, second, sigma):
    forward, backward = Change.between(first, second, sigma), Change.between(second, first, sigma)
    assert (forward is None) == (backward is None)
    if forward:
        assert forward.points == -backward.points
        clear = abs(forward.points) >= max(2, 2 * max(0.7, sigma) * math.sqrt(len(forward.nails)))
        assert (forward.verdict is not Verdict.NO_CLEAR_CHANGE) == clear
        assert forward.response is None or (clear and 100 * forward.after <= (100 - forward.response) * forward.before)


@seeded
@given(visits, visits)
def test_a_nail_in_one_visit_only_moves_nothing(first, second):
    more = replace(second, nails=(*second.nails, nail(RIGHT[4], 4, 4), nail(None, 4, 4)))
    plain, extended = Change.between(first, second, 0.7), Change.between(first, more, 0.7)
    assert (plain and plain.nails) == (extended and extended.nails)


@seeded
@given(visits)
def test_a_visit_never_differs_from_itself(one):
    found = Change.between(one, one, 0.7)
    assert (found.points if found else 0) == 0
    assert (len(found.nails) if found else 0) == 10 - len(one.missing)


def test_a_finger_is_never_counted_twice():
    assert str(visit(0, [nail(THUMB, 4, 4), nail(THUMB, 1, 0), nail(None, 4, 4)]).total) == "1/8, 1 of 10 nails"


def test_unnamed_nails_are_totalled_until_a_named_one_has_a_score():
    assert visit(0, [nail(THUMB, refused=NailState.BLURRED), *nails([None] * 4, 1, 1)]).total.napsi == 8


def test_the_total_uses_reviews():
    reviewed = visit(0, [nail(LEFT[0], 4, 4, review=review(1, 0)), nail(LEFT[1], 4, 4, review=review())])
    assert str(reviewed.total) == "1/8, 1 of 10 nails"


def test_the_baseline_is_the_first_named_visit_unless_one_is_chosen():
    unnamed, first, second = visit(0, [nail()]), visit(10, nails(LEFT, 4, 4)), visit(20, nails(LEFT, 2, 2))
    last = visit(30, nails(LEFT, 1, 1))
    assert course(last, second, first, unnamed).since_baseline().earlier is first
    chosen = course(unnamed, first, second, last, baseline_id=second.id)
    assert chosen.since_baseline().before == 20
    assert chosen.since_baseline(first) is None
    assert chosen.since_baseline(second) is None
    assert course(first, last, baseline_id="deleted").baseline is first


def test_the_last_change_skips_visits_with_other_nails_or_no_score():
    left, right, again = visit(0, nails(LEFT, 2, 2)), visit(10, nails(RIGHT)), visit(20, nails(LEFT))
    found = course(left, right, again, visit(30, nails(LEFT, refused=NailState.POLISH))).since_last()
    assert (found.earlier, found.later) == (left, again)


def test_an_empty_course_has_no_change():
    assert course().latest is course().baseline is course().since_last() is course().since_baseline() is None


@pytest.mark.parametrize("now", [nails(LEFT, 0, 0, review=review(1, 0)), nails(LEFT, 2, 0, pits=False)])
def test_no_napsi_100_while_the_score_that_counts_shows_a_sign(now):
    fall = change(nails(LEFT, 2, 2), now)
    assert (fall.after, fall.verdict, fall.response) == (0, Verdict.BETTER, None)
