import shutil

import pytest

from napsi_core.vision.assessor import Assessor
from napsi_core.vision.bundle import SHIPPED, Bundle, BundleError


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
