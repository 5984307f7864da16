import os

import pytest


def require(present, what):
    """Skip the test where something is missing, except in CI, which must run every test."""
    if not present:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"Needs {what}.")
