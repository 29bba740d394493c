import os
import tempfile
from collections import Counter
from pathlib import Path

import pytest

from .libraries import Libhdf5, Pentad


@pytest.fixture(scope="session")
def driver_program():
    return Path(os.environ["PENTAD_BUILD_DIR"]) / "bin" / "durability_driver"


@pytest.fixture
def pentad(driver_program, monkeypatch):
    monkeypatch.delenv("PENTAD_DURABILITY", raising=False)
    with Pentad(driver_program) as driver:
        yield driver


@pytest.fixture
def libraries(pentad):
    return {"pentad": pentad, "libhdf5": Libhdf5()}


@pytest.fixture
def file():
    """In memory, where `fdatasync` costs nothing."""
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        yield Path(folder) / "file.h5"


TALLY = pytest.StashKey[Counter]()


@pytest.fixture
def tally(pytestconfig):
    """Counts that are printed at the end of the run."""
    return pytestconfig.stash.setdefault(TALLY, Counter())


def pytest_terminal_summary(terminalreporter, config):
    for name, count in sorted(config.stash.get(TALLY, {}).items()):
        terminalreporter.line(f"durability: {count:6} {name}")
