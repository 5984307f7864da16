from PIL import Image

from napsi_core.report import style, wording
from napsi_core.report.comparison import comparison_picture
from tests.napsi_core.courses import LEFT, RIGHT, course, nail, nails, visit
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


def test_where_the_bed_alone_is_compared_no_matrix_is_marked(written, crop):
    near, far = visit(0, [nail(LEFT[0], 4, 1)]), visit(30, [nail(LEFT[0], 0, 1, pits=False)])
    picture = sendable(comparison_picture(course(near, far), near, far, lambda _: crop))
    assert "1 → 1 bed" in written()
    assert not where(picture, style.MATRIX)[:-100].any()


def test_different_nails_are_shown_apart_with_no_change(written, crop):
    left, right = visit(0, nails(LEFT, 4, 4)), visit(30, [*nails(RIGHT), nail()])
    sendable(comparison_picture(course(left, right), left, right, lambda _: crop))
    assert wording.NOT_COMPARABLE in written()
    assert "better" not in written()
    assert all(name in written() for name in ("Left ring", "Right ring", "Nail #1"))
