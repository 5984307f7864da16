import os
import subprocess
import sys

import pytest


@pytest.mark.parametrize("first_import", ["napsi_core.vision.assessor", "napsi_train.export"])
def test_loading_the_model_leaves_nothing_in_the_home_folder(tmp_path, first_import):
    program = f"import {first_import}; from napsi_core.vision.assessor import Assessor; Assessor()"
    subprocess.run([sys.executable, "-c", program], env={"HOME": str(tmp_path), "PATH": os.defpath}, check=True)
    assert list(tmp_path.rglob("*")) == []
