from PIL import Image

from napsi_core.report import style, verdicts
from napsi_core.report.comparison import comparison_picture
from tests.napsi_core.courses import (
    FAR,
    FINGERS,
    LEFT,
    RIGHT,
    TOES,
    course,
    nail,
    nails,
    visit,
)
from tests.napsi_core.report.pictures import sendable, where


def test_the_earlier_nail_is_on_the_left_in_whichever_order_they_are_given():
    earlier, later = visit(0, [nail(LEFT[0], 2, 2)]), visit(90, [nail(LEFT[0])])

    def load(one):
        return Image.new("RGB", (100, 100), "#00ff00" if one in earlier.nails else "#ff00ff")

    picture = sendable(comparison_picture(course(earlier, later), later, earlier, load))
    assert where(picture, "#00ff00").nonzero()[1].max() < where(picture, "#ff00ff").nonzero()[1].min()


def test_a_response_is_counted_only_from_the_baseline(written, crop):
    first, second, third = (visit(day, nails(LEFT, points, points)) for day, points in ((0, 4), (30, 2), (60, 1)))
    whole = course(first, second, third)
    comparison_picture(whole, second, third, lambda _: crop)
    assert "20 → 10, better by 50%" in written()
    assert "NAPSI-" not in written()
    comparison_picture(whole, first, third, lambda _: crop)
    assert "40 → 10, better by 75% (NAPSI-75)" in written()


def test_a_lower_bound_is_marked_on_its_own_side(written, crop):
    near, far = visit(0, [nail(LEFT[0], 4, 1)]), visit(30, [nail(LEFT[0], 0, 1, flaw=FAR)])
    comparison_picture(course(near, far), near, far, lambda _: crop)
    for text in ("Left thumb 5 → 1*", "can't tell", "* pits hidden"):
        assert text in written()


def test_scores_of_two_models_are_not_set_side_by_side(written, crop):
    old, new = visit(0, [nail(LEFT[0], 4, 4)]), visit(30, [nail(LEFT[0], 1, 1, model="2")])
    picture = sendable(comparison_picture(course(old, new), old, new, lambda _: crop))
    assert "Left thumb not compared" in written()
    assert not where(picture, style.MATRIX)[:-100].any()


def test_each_limb_has_its_own_verdict(written, crop):
    first = visit(0, [*nails(FINGERS, 2, 2), *nails(TOES, 1, 1)])
    second = visit(30, [*nails(FINGERS, 1, 1), *nails(TOES, 2, 2)])
    sendable(comparison_picture(course(first, second), first, second, lambda _: crop))
    assert "Fingernails 40 → 20, better by 50%" in written()
    assert "Toenails 20 → 40, worse by 20 points" in written()


def test_different_nails_are_shown_apart_with_no_change(written, crop):
    left, right = visit(0, nails(LEFT, 4, 4)), visit(30, [*nails(RIGHT), nail()])
    sendable(comparison_picture(course(left, right), left, right, lambda _: crop))
    assert str(verdicts.NOT_COMPARABLE) in written()
    assert "better" not in written()
    assert all(name in written() for name in ("Left ring", "Right ring", "Nail #1"))
