from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw

from napsi_core.clinical.findings import Plate
from napsi_core.vision.pixels import OUTSIDE, crop_reach, cut, cut_crop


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


@pytest.mark.parametrize(
    "plate",
    [Plate(400, 300, 50, 70, 33), Plate(5, 1190, 80, 60, 200), Plate(1600, 0, 9, 9, 0), Plate(800, 600, 750, 700, 10)],
)
def test_a_crop_reads_nothing_beyond_its_reach(plate):
    photo = Image.fromarray(np.random.default_rng(0).integers(0, 256, (1200, 1600, 3), np.uint8))
    box = crop_reach(plate, photo.size)
    from_part = cut_crop(photo.crop(box), replace(plate, x=plate.x - box[0], y=plate.y - box[1]))
    assert np.abs(np.asarray(from_part, int) - np.asarray(cut_crop(photo, plate))).max() <= 1
