import subprocess
import sys
import textwrap

import pentad
import pytest

pytest.register_assert_rewrite("as_in_h5py")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "test.h5"


@pytest.fixture
def file(path):
    with pentad.File(path, "w") as opened:
        yield opened


@pytest.fixture
def run_python():
    """Runs a script in a process of its own, which has to succeed in silence, and returns what it printed."""

    def run(script, *arguments, **options):
        command = [sys.executable, "-c", textwrap.dedent(script), *arguments]
        result = subprocess.run(command, capture_output=True, text=True, timeout=120, **options)
        assert (result.returncode, result.stderr) == (0, "")
        return result.stdout

    return run
