import json
import shutil

import onnx
import pytest
from onnx import numpy_helper

from napsi_core.vision.assessor import Assessor
from napsi_core.vision.bundle import FINDER, FOCUS, MANIFEST, NAMER, SHIPPED, Bundle, BundleError, checksum
from napsi_core.vision.finder import DIGIT
from napsi_train.export import load_weights
from napsi_train.finder_net import FinderNet


def test_the_shipped_bundle_is_at_most_50_megabytes():
    assert sum(file.stat().st_size for file in SHIPPED.iterdir()) <= 50_000_000


def test_a_folder_with_no_bundle_names_the_setting(tmp_path):
    with pytest.raises(BundleError, match="NAPSI_MODEL_DIR"):
        Assessor(tmp_path)


@pytest.mark.parametrize("name", Bundle.open().manifest.checksums)
def test_changed_weights_are_refused(tmp_path, name):
    folder = shutil.copytree(SHIPPED, tmp_path / "model")
    (folder / name).write_bytes((folder / name).read_bytes()[:-1] + b"?")
    with pytest.raises(BundleError, match=f"{name} is missing or damaged"):
        Assessor(folder)


@pytest.fixture
def format_2(tmp_path):
    """The shipped weights as release 0.2.0 would have written them: no namer, no focus network, no digits."""
    folder = shutil.copytree(SHIPPED, tmp_path / "model", ignore=shutil.ignore_patterns(NAMER, FOCUS))
    finder = onnx.load(folder / FINDER)
    for weights in [each for each in finder.graph.initializer if each.name.startswith("head.")]:
        weights.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(weights)[: DIGIT.start], weights.name))
    finder.graph.output[0].type.tensor_type.shape.dim[1].dim_value = DIGIT.start
    onnx.save(finder, folder / FINDER)
    manifest = json.loads((folder / MANIFEST).read_text())
    del manifest["pit_blur"], manifest["boldness"], manifest["thresholds"]["name"]
    checksums = {file.name: checksum(file.read_bytes()) for file in folder.glob("*.onnx")}
    (folder / MANIFEST).write_text(json.dumps(manifest | {"format": 2, "checksums": checksums}))
    return folder


def test_a_bundle_of_format_2_is_served_with_the_shipped_namer_and_focus(format_2, assessor, hand):
    old, new = (each.assess(hand).nails for each in (Assessor(format_2), assessor))
    assert [(nail.site, nail.reading.flaw) for nail in old] == [(nail.site, nail.reading.flaw) for nail in new]
    assert all(nail.site and nail.reading.score for nail in old)


def test_a_finder_of_format_2_can_be_trained_further(format_2):
    old, new = FinderNet(pretrained=False), FinderNet(pretrained=False)
    load_weights(old, [Bundle.open(format_2).read(FINDER)])
    load_weights(new, [Bundle.open().read(FINDER)])
    assert old.head.weight[: DIGIT.start].equal(new.head.weight[: DIGIT.start])


def test_format_1_is_named_as_too_old(format_2):
    (format_2 / MANIFEST).write_text((format_2 / MANIFEST).read_text().replace('"format": 2', '"format": 1'))
    with pytest.raises(BundleError, match="format: Input should be 2 or 3"):
        Assessor(format_2)
