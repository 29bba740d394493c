"""h5py writes under `pentad run`, and h5py on its own libhdf5 reads what is left."""

import os
import subprocess
import sys
from pathlib import Path

import h5py
import numpy as np
import pytest

BUILD = Path(os.environ.get("PENTAD_BUILD_DIR", Path(__file__).parents[2] / "build" / "release"))

PREAMBLE = """
import itertools, sys, h5py, numpy as np
assert all("/pentad/hdf5-" in line for line in open("/proc/self/maps") if "/libhdf5" in line)
file = h5py.File(sys.argv[1], "w")
"""

ENDLESS = """
frames = file.create_dataset("frames", (0, 500), "i4", maxshape=(None, 500), chunks=(3, 500), compression="gzip")
for step in itertools.count():
    frames.resize(step + 1, axis=0)
    frames[step] = np.arange(500) + step
    file.create_group(f"step{step}").attrs["note"] = f"note {step}"
    file.flush()
    print(step, flush=True)
"""


def writer(program, path):
    command = [BUILD / "bin/pentad", "run", sys.executable, "-c", PREAMBLE + program, path]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


@pytest.mark.parametrize("flushes", [1, 7, 40, 150])
def test_a_killed_writer_loses_nothing_flushed(tmp_path, flushes):
    path = tmp_path / "killed.h5"
    with writer(ENDLESS, path) as process:
        reported = [process.stdout.readline() for _ in range(flushes)]
        process.kill()
        reported += process.stdout.readlines()
    assert reported == [f"{step}\n" for step in range(len(reported))]

    with h5py.File(path) as file:
        frames = file["frames"][:]
        assert len(frames) >= len(reported)
        np.testing.assert_array_equal(frames, np.arange(500) + np.arange(len(frames))[:, None])
        for step in range(len(reported)):
            assert file[f"step{step}"].attrs["note"] == f"note {step}"


def test_a_file_that_is_never_closed_is_complete_at_exit(tmp_path):
    path = tmp_path / "left-open.h5"
    program = """
for index in range(30):
    file.attrs[f"a{index}"] = index
file["data"] = [1, 2, 3]
h5py.h5i.inc_ref(file.id)
"""
    with writer(program, path) as process:
        assert process.wait() == 0

    with h5py.File(path) as file:
        assert dict(file.attrs) == {f"a{index}": index for index in range(30)}
        assert list(file["data"]) == [1, 2, 3]
