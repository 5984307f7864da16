import json
from dataclasses import astuple

import pytest

from napsi_train.corpus import CorpusError, read_corpus, with_found_nails


def read(folder, nail):
    (folder / "a.jpg").touch()
    (folder / "photos.jsonl").write_text(json.dumps({"file": "a.jpg", "group": "g", "split": "train", "nails": [nail]}))
    return read_corpus(folder)[0].nails[0]


@pytest.mark.parametrize(
    "nail",
    [
        {"signs": {"pitting": [4], "crumbling": [4], "onycholysis": [1, 2], "oil_drop": [1]}},
        {"quadrants": {"matrix": [4], "bed": [1, 2]}},
        {"matrix": 1, "bed": 2},
    ],
)
def test_every_kind_of_label_gives_counts(tmp_path, nail):
    assert read(tmp_path, nail).counts == (1, 2)


@pytest.mark.parametrize(
    "nail",
    [
        {"base": [10, 50], "tip": [70, 50], "width": 40},
        {"box": [10, 30, 70, 70], "tip_deg": 90},
        {"polygon": [[10, 30], [70, 30], [70, 70], [10, 70]], "tip_deg": 90},
    ],
)
def test_every_kind_of_place_gives_the_plate(tmp_path, nail):
    assert astuple(read(tmp_path, nail).plate) == pytest.approx((40, 50, 40, 60, 90))


@pytest.mark.parametrize(
    "nail", [{"matrix": 5, "bed": 0}, {"matrix": 1}, {"signs": {"ridges": [1]}}, {"signs": {"pitting": [5]}}]
)
def test_a_bad_line_is_named(tmp_path, nail):
    with pytest.raises(CorpusError, match="line 1"):
        read(tmp_path, nail)


def test_the_finders_own_labels_touch_no_val_photo(shared):
    val = [photo for photo in read_corpus(shared / "corpus") if photo.split == "val"]
    assert with_found_nails(val) == val
