import pytest
from PIL import Image, ImageDraw

from napsi_core.clinical.score import NailScore
from napsi_core.report import style
from napsi_core.report.tile import enlarged, nail_tile
from tests.napsi_core.courses import score
from tests.napsi_core.report.pictures import where


def quadrants_with(tile, colour):
    found = where(tile, colour)
    quarters = {1: found[:100, :100], 2: found[:100, 100:], 3: found[100:, 100:], 4: found[100:, :100]}
    return {number for number, quarter in quarters.items() if quarter.any()}


@pytest.mark.parametrize(("matrix", "bed"), [({1}, {2}), ({2}, {3}), ({3}, {4}), ({4}, {1, 4}), (set(), set())])
def test_just_the_scored_quadrants_are_marked(crop, matrix, bed):
    tile = nail_tile(crop, NailScore.of(matrix, bed), (200, 200))
    assert (quadrants_with(tile, style.MATRIX), quadrants_with(tile, style.BED)) == (matrix, bed)


def test_the_marks_leave_the_plate_in_view():
    crop = Image.new("RGB", (200, 240), "grey")
    ImageDraw.Draw(crop).ellipse((50, 60, 150, 180), "#00ff00")
    bare, marked = (where(nail_tile(crop, shown, (200, 230)), "#00ff00").sum() for shown in (None, score(4, 4)))
    assert marked > 0.92 * bare


def test_no_score_does_not_look_like_zero(crop):
    assert nail_tile(crop, None, (200, 200)) != nail_tile(crop, score(0, 0), (200, 200))


@pytest.mark.parametrize("size", [(120, 400), (400, 120), (2000, 2000)])
def test_a_nail_keeps_its_proportions(size):
    crop = Image.new("RGB", size, "grey")
    ImageDraw.Draw(crop).rectangle((size[0] / 4, size[1] / 4, size[0] * 3 / 4, size[1] * 3 / 4), "#00ff00")
    plate = where(enlarged(crop, (300, 300)), "#00ff00", tolerance=60)
    assert plate.any(axis=0).sum() / plate.any(axis=1).sum() == pytest.approx(size[0] / size[1], rel=0.05)


@pytest.mark.parametrize("size", [(1, 1), (1, 500), (500, 1)])
def test_a_sliver_of_a_crop_still_fills_its_tile(size):
    assert nail_tile(Image.new("RGB", size), score(4, 4), (200, 230)).size == (200, 230)
