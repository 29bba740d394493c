"""What the command says when it cannot do as asked."""

import os
import re

import h5py
import numpy as np
import pytest


@pytest.fixture
def sample(path):
    with h5py.File(path, "w") as file:
        file["group/data"] = np.arange(1000)
    return path


@pytest.fixture(params=["ls", "cat"])
def refusal(request, pentad):
    """The message for a file that cannot be opened, after its name."""

    def run(path, **options):
        message = pentad.error(request.param, path, "/group/data", **options)
        assert message.startswith(f"pentad: {path}: ")
        return message.removeprefix(f"pentad: {path}: ")

    return run


def test_missing_file(refusal, path):
    assert "no such file" in refusal(path)


def test_empty_file(refusal, path):
    path.touch()
    assert "empty" in refusal(path)


@pytest.mark.parametrize("size", [4, 20, 1000, -1])
def test_file_cut_short(refusal, sample, size):
    sample.write_bytes(sample.read_bytes()[:size])
    assert "cut short" in refusal(sample)


def test_other_format(refusal, path):
    path.write_text("time,value\n" * 1000)
    assert "not an HDF5 file" in refusal(path)


def test_folder(refusal, tmp_path):
    assert "folder" in refusal(tmp_path)


def test_locked_file(refusal, sample):
    environment = {name: value for name, value in os.environ.items() if name != "HDF5_USE_FILE_LOCKING"}
    with h5py.File(sample, "r+", locking=True):
        assert "locked" in refusal(sample, env=environment)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["/group/absent"], "absent"),
        (["/group"], "/group: .*group.*dataset"),
        (["/group", "--attribute", "units"], "/group: .*units"),
        (["/group/data", "--slice", "1000"], "/group/data: index 1000 is outside axis 0"),
        (["/group/data", "--slice", "-1001"], "index -1001 is outside axis 0"),
        (["/group/data", "--slice", "0,0"], "too many indices"),
        (["/\x1b[2J\n"], r"\\x1b\[2J\\n"),
    ],
)
def test_errors_name_the_place(pentad, sample, arguments, words):
    assert re.search(f"{sample.name}: .*{words}", pentad.error("cat", sample, *arguments))


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["dance"],
        ["ls"],
        ["ls", "x.h5", "--\x1bcolour"],
        ["cat", "x.h5"],
        ["cat", "x.h5", "d", "--format", "xml"],
        ["cat", "x.h5", "d", "--output", "x.xml"],
        ["cat", "x.h5", "d", "--output", "x.npy", "--format", "csv"],
        *(["cat", "x.h5", "d", "--slice", text] for text in ["a", "1.5", "::0", "1:2:3:4", "...,...", ",1", "-", "[1"]),
    ],
)
def test_usage_errors(pentad, arguments):
    pentad.error(*arguments, status=2)


def test_version_and_help(pentad):
    assert re.fullmatch(r"pentad \d+\.\d+\.\d+\n", pentad("--version"))
    assert "--slice" in pentad("cat", "--help")
