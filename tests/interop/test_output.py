"""Where `pentad cat` puts its output, and what happens when it cannot."""

import os
import resource
import signal
import subprocess
import time

import h5py
import numpy as np
import pytest


@pytest.fixture
def sample(path):
    with h5py.File(path, "w") as file:
        file["small"] = [1, 2]
        file.create_dataset("endless", (2**50,), "f8", chunks=(1000,))
    return path


def names_in(folder):
    return sorted(entry.name for entry in folder.iterdir())


@pytest.mark.parametrize(("name", "text"), [("x.txt", "1\n2\n"), ("x.csv", "1\n2\n"), ("x.json", "[1,\n 2]\n")])
def test_extension_picks_the_format(pentad, sample, tmp_path, name, text):
    assert pentad("cat", sample, "small", "--output", name, cwd=tmp_path) == ""
    assert (tmp_path / name).read_text() == text
    assert names_in(tmp_path) == [sample.name, name]


def test_replaces_only_with_force(pentad, sample, tmp_path):
    output = tmp_path / "x.txt"
    output.write_text("precious")
    output.chmod(0o600)
    assert "--force" in pentad.error("cat", sample, "small", "--output", output)
    assert output.read_text() == "precious"
    pentad("cat", sample, "small", "--output", output, "--force")
    assert output.read_text() == "1\n2\n"
    assert output.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("make_link", [None, os.link, os.symlink])
def test_never_replaces_the_input(pentad, sample, tmp_path, make_link):
    before = sample.read_bytes()
    output = sample
    if make_link:
        make_link(sample, output := tmp_path / "alias")
    assert "input" in pentad.error("cat", sample, "small", "--format", "csv", "--output", output, "--force")
    assert sample.read_bytes() == before


def test_never_replaces_the_file_behind_an_external_link(pentad, sample, tmp_path):
    with h5py.File(tmp_path / "front.h5", "w") as file:
        file["link"] = h5py.ExternalLink(sample.name, "small")
    assert "input" in pentad.error("cat", tmp_path / "front.h5", "link", "-f", "csv", "-o", sample, "--force")


def test_replaces_only_regular_files(pentad, sample, tmp_path):
    os.mkfifo(tmp_path / "x.txt")
    assert "regular" in pentad.error("cat", sample, "small", "--output", tmp_path / "x.txt", "--force")


def test_missing_folder(pentad, sample, tmp_path):
    assert "x.txt: cannot write" in pentad.error("cat", sample, "small", "--output", tmp_path / "absent" / "x.txt")


def test_failed_write_keeps_the_old_file(pentad, sample, tmp_path):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    output = tmp_path / "x.npy"
    output.write_text("precious")
    assert "cannot write" in pentad.error("cat", sample, "endless", "-o", output, "--force", preexec_fn=limit_file_size)
    assert output.read_text() == "precious"
    assert names_in(tmp_path) == [sample.name, "x.npy"]


@pytest.mark.parametrize("subcommand", ["cat", "ls"])
def test_full_disk(pentad, sample, subcommand):
    with open("/dev/full", "wb") as full:
        assert "No space left" in pentad.error(subcommand, sample, "small", stdout=full)


def test_interrupt_leaves_nothing(pentad, sample, tmp_path):
    with subprocess.Popen([pentad.program, "cat", sample, "endless", "--output", tmp_path / "x.txt"]) as process:
        while len(names_in(tmp_path)) == 1 and process.poll() is None:
            time.sleep(0.001)
        process.terminate()
    assert process.returncode == -signal.SIGTERM
    assert names_in(tmp_path) == [sample.name]


def test_streams_and_ends_quietly_at_a_closed_pipe(pentad, sample):
    command = [pentad.program, "cat", sample, "endless"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"0.0\n"
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 0


@pytest.mark.parametrize("chunks", [None, (2, 700, 900), (1, 1, 2000)])
@pytest.mark.parametrize("text", [":", "::-1, 1::2, ::-1"])
def test_pieces_join_up(pentad, path, tmp_path, chunks, text):
    values = np.arange(3 * 1100 * 2000).reshape(3, 1100, 2000)
    with h5py.File(path, "w") as file:
        file.create_dataset("data", data=values, chunks=chunks)
    pentad("cat", path, "data", "--slice", text, "--output", tmp_path / "x.npy")
    assert np.array_equal(np.load(tmp_path / "x.npy"), eval(f"values[{text}]"))
    for large in tmp_path.iterdir():
        large.unlink()
