import numpy as np
import pytest
from PIL import Image, ImageDraw

from napsi_core.findings import Plate
from napsi_core.vision.pixels import OUTSIDE, cut, cut_crop


@pytest.mark.parametrize("tip_deg", [0, 90, 135, 290])
@pytest.mark.parametrize("zoom", [1, 12])
def test_the_distal_left_quadrant_ends_up_top_left(tip_deg, zoom):
    plate, photo = Plate(100, 100, 50, 70, tip_deg).scaled(zoom), Image.new("RGB", (200 * zoom, 200 * zoom))
    ImageDraw.Draw(photo).circle(plate.point(-0.25, 0.25), 5 * zoom, fill="white")
    crop = cut_crop(photo, plate)
    rows, columns = np.nonzero(np.asarray(crop)[..., 0] > 200)
    assert (columns.mean() / crop.width, rows.mean() / crop.height) == pytest.approx((0.375, 0.375), abs=0.015)


def test_shrinking_averages_fine_detail_instead_of_inventing_specks():
    checks = Image.fromarray((np.indices((600, 600)).sum(axis=0) % 2 * 255).astype(np.uint8)).convert("RGB")
    assert np.asarray(cut(checks, Plate(300, 300, 350, 350, 20), (64, 64)))[4:-4, 4:-4].std() < 5


def test_what_lies_beyond_the_photo_is_grey():
    crop = cut_crop(Image.new("RGB", (100, 100), "white"), Plate(10, 50, 40, 40, 0))
    assert (crop.getpixel((5, 40)), crop.getpixel((70, 40))) == (OUTSIDE, (255, 255, 255))
