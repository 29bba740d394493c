import os
from pathlib import Path

import pytest


@pytest.fixture
def corpus():
    if "PENTAD_CORPUS" not in os.environ:
        pytest.skip("PENTAD_CORPUS is not set")
    return Path(os.environ["PENTAD_CORPUS"])
