import json
import shutil

import pytest

from napsi_train.corpus import read_corpus
from napsi_train.own_labels import FOLDER, fingerprint, with_found_nails
from napsi_train.spreadsheet import read_labelled


@pytest.fixture(scope="module")
def photos(shared):
    return {photo.file: photo for photo in read_labelled(shared / "corpus", shared / "field", shared / "field")}


def lines(name):
    return [json.loads(line) for line in (FOLDER / name).read_text().splitlines()]


@pytest.mark.parametrize("name", ["found.jsonl", "looked-at.jsonl"])
def test_every_label_fits_its_photo(photos, name):
    assert all(line["fingerprint"] == fingerprint(photos[line["file"]]) for line in lines(name))


def test_the_finders_own_labels_touch_no_val_photo(photos):
    val = [photo for photo in photos.values() if photo.split == "val"]
    assert with_found_nails(val) == val


@pytest.mark.parametrize("differs", ["picture", "nails", None])
def test_a_clinics_file_of_the_same_name_gets_none_of_them(photos, tmp_path, differs):
    with_tips = {line["file"] for line in lines("found.jsonl") if all(line.get("tips", [None]))}
    polished = (line["file"] for line in lines("looked-at.jsonl") if line.get("look") == "polish")
    ours = photos[next(file for file in polished if file in with_tips)]
    (tmp_path / ours.file).parent.mkdir()
    shutil.copyfile(next(iter(photos.values())).path if differs == "picture" else ours.path, tmp_path / ours.file)
    nails = [{"box": nail.box} for nail in ours.nails] + [{"box": [1, 1, 9, 9]}] * (differs == "nails")
    (tmp_path / "photos.jsonl").write_text(json.dumps({**ours.details, "nails": nails}))
    nail = with_found_nails(read_corpus(tmp_path))[0].nails[0]
    assert ("polish" in nail.flags, nail.pointed) == (differs is None,) * 2
