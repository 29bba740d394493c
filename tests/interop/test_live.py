"""Live files (SWMR), with libhdf5 on the other side."""

import contextlib
import subprocess

import h5py
import pytest

ROWS = 300
NAMES = ("plain", "packed")


@pytest.fixture
def start(programs, path):
    """Starts Pentad's side, and returns once it has the file open."""
    with contextlib.ExitStack() as stack:

        def start(role):
            command = [programs / "interop_live", role, path, str(ROWS)]
            process = stack.enter_context(subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE))
            stack.callback(process.kill)
            assert process.stdout.readline() == b"ready\n"
            return process

        yield start


@pytest.fixture
def edit(programs, path):
    return lambda: subprocess.run([programs / "interop_live", "edit", path, "1"], capture_output=True, check=False)


def go(process):
    process.stdin.write(b"\n")
    process.stdin.flush()


def test_libhdf5_and_pentad_follow_pentad(start, path):
    writer = start("write")
    follower = start("follow")
    with h5py.File(path, swmr=True) as file:
        datasets = [file[name] for name in NAMES]
        go(follower)
        go(writer)
        while min(map(len, datasets)) < ROWS:
            assert writer.poll() is None
            for dataset in datasets:
                dataset.refresh()
                assert dataset[:].tolist() == [[row + 1] * 10 for row in range(len(dataset))]
    assert follower.wait(60) == 0
    go(writer)
    assert writer.wait(60) == 0
    with h5py.File(path, "r+") as file:
        assert file["packed"][-1, -1] == ROWS


def test_pentad_follows_libhdf5_and_does_not_edit_under_it(start, edit, path):
    with h5py.File(path, "w", libver="latest") as file:
        datasets = [
            file.create_dataset("plain", (0, 10), "i4", maxshape=(None, 10), chunks=(3, 4)),
            file.create_dataset("packed", (0, 10), "i4", maxshape=(None, None), chunks=(3, 4), compression="gzip"),
        ]
        file.swmr_mode = True
        assert b"locked" in edit().stderr
        follower = start("follow")
        go(follower)
        for row in range(ROWS):
            for dataset in datasets:
                dataset.resize(row + 1, axis=0)
                dataset[row] = row + 1
                dataset.flush()
        assert follower.wait(60) == 0


def test_an_edit_takes_over_from_a_killed_writer_and_not_from_a_living_one(start, edit, path):
    writer = start("write")
    go(writer)
    assert writer.stdout.readline() == b"ready\n"
    assert b"locked" in edit().stderr
    writer.kill()
    writer.wait()
    with pytest.raises(OSError, match="h5clear"):
        h5py.File(path)
    assert edit().returncode == 0
    with h5py.File(path) as file:
        assert (file["added"][()], file["plain"][-1, -1]) == (1, ROWS)
