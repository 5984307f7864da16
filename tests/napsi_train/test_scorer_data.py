from pathlib import Path

import numpy as np
from PIL import Image

from napsi_core.clinical.score import NailScore
from napsi_core.vision.scorer import BED
from napsi_train.labelled import Marks, NailLabel, Photo
from napsi_train.scorer_data import Example, ScorerViews, resample_weights


def test_a_mark_stays_on_its_quadrant_through_every_augmentation():
    crop = Image.new("RGB", (200, 200), (60, 60, 60))
    crop.paste((230, 230, 230), (50, 50, 100, 100))
    label = NailLabel(readings=(Marks.of_quadrants(NailScore.of(bed=[1])),))
    photo = Photo(Path(), "a.jpg", "own", "g", "train", False, True, (label,))
    views, sides = ScorerViews([Example(crop, label, photo)], 64, 1.4), set()
    for seed in range(60):
        view = views(np.random.default_rng(seed))
        if view["counts"][BED] >= 0:
            left, right = (half.mean() for half in np.split(view["pixels"][:32], 2, axis=1))
            assert view["quadrants"][BED].tolist() == [left > right, right > left, 0, 0]
            sides.add(left > right)
    assert sides == {True, False}


def test_each_member_has_its_own_bootstrap_of_the_groups():
    weights = np.array([resample_weights(f"patient {number}") for number in range(2000)])
    assert np.abs((weights == 0).mean(axis=0) - 1 / np.e).max() < 0.04
    assert np.abs(np.corrcoef(weights.T) - np.eye(10)).max() < 0.1
