import pytest

from napsi_core.vision.assessor import Assessor


@pytest.fixture(scope="session")
def assessor():
    return Assessor()
