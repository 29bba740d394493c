"""`pentad stack`, with h5py and NumPy writing its inputs and reading its outputs."""

import csv
import os
import pty
import resource
import signal
import subprocess
import time

import h5py
import numpy as np
import pytest


def make(folder, arrays, name="x"):
    """Returns the files in natural order, which is not that of their text."""
    folder.mkdir(exist_ok=True)
    paths = [folder / f"run {index}.h5" for index in range(len(arrays))]
    for path, array in zip(paths, arrays, strict=True):
        with h5py.File(path, "w") as file:
            file[name] = array
    return paths


def matrices(count):
    return [np.arange(6.0).reshape(2, 3) + 10 * index for index in range(count)]


def result(output, name="x"):
    """The array, and for each file its name, first row and number of rows."""
    if output.suffix == ".npy":
        with output.with_suffix(".sources.csv").open(newline="") as table:
            rows = [(row["file"], int(row["first_row"]), int(row["rows"])) for row in csv.DictReader(table)]
        return np.load(output), rows
    with h5py.File(output) as file:
        rows = [(row["file"].decode(), row["first_row"], row["rows"]) for row in file[f"{name}_sources"][()]]
        return file[name][()], rows


@pytest.fixture(params=["out.h5", "out.npy"])
def output(request, tmp_path):
    return tmp_path / request.param


def test_a_folder_in_natural_order(pentad, tmp_path, output):
    arrays = matrices(12)
    paths = make(tmp_path / "runs", arrays, "scan/x")
    paths[11] = paths[11].rename(paths[11].with_suffix(".data"))
    (tmp_path / "runs" / "README").write_text("Not a data file")
    (tmp_path / "runs" / "._run 1.h5").write_text("What macOS leaves behind")
    pentad("stack", "scan/x", tmp_path / "runs", "--output", output)
    array, origins = result(output, "scan/x")
    np.testing.assert_array_equal(array, np.stack(arrays), strict=True)
    assert origins == [(str(path), row, 1) for row, path in enumerate(paths)]


def test_globs_lists_and_files_keep_their_order(pentad, tmp_path):
    arrays = matrices(12)
    paths = make(tmp_path / "runs", arrays)
    (tmp_path / "windows.txt").write_bytes(f"\ufeff{paths[3]}\r\n\r\n  {paths[2]} \r\n".encode())
    (tmp_path / "found").write_bytes(f"{paths[5]}\0{paths[4]}\0".encode())
    arguments = [f"{tmp_path}/r*/run 1*.h5", tmp_path / "windows.txt", paths[0], f"@{tmp_path}/found", "-"]
    pentad("stack", "x", *arguments, "-o", tmp_path / "out.npy", input=f"{paths[7]}\n{paths[7]}".encode())
    order = [1, 10, 11, 3, 2, 0, 5, 4, 7, 7]
    np.testing.assert_array_equal(np.load(tmp_path / "out.npy"), np.stack(arrays)[order])


def test_concatenating_a_slice_of_each(pentad, tmp_path, output):
    arrays = [np.arange(4 * rows, dtype=">i2").reshape(rows, 4) + rows for rows in (3, 0, 9000, 1, 2)]
    paths = make(tmp_path / "runs", arrays)
    pentad("stack", "x", *paths, "--concatenate", "--slice", ":-1,::-1", "-o", output)
    array, origins = result(output)
    np.testing.assert_array_equal(array, np.concatenate([each[:-1, ::-1] for each in arrays]))
    assert [origin[1:] for origin in origins] == [(0, 2), (2, 0), (2, 8999), (9001, 0), (9001, 1)]


@pytest.mark.parametrize(
    "values",
    [
        [1.5, 2.5],
        [[True, False], [False, False]],
        [1 + 2j, 3 - 4j],
        [b"a", "longer \u00df".encode()],
        [np.zeros((0, 3)), np.zeros((0, 3))],
        [np.array([(index, 0.5, b"ab")], "i1,f8,S3") for index in range(2)],
    ],
)
def test_types(pentad, tmp_path, output, values):
    pentad("stack", "x", *make(tmp_path / "runs", values), "-o", output)
    array, _ = result(output)
    assert array.shape == np.array(values).shape
    assert array.tolist() == np.array(values).tolist()


def test_bad_files_fail_or_are_skipped(pentad, tmp_path, output):
    arrays = matrices(6)
    arrays[4] = np.zeros(3)
    paths = make(tmp_path / "runs", arrays)
    paths[0].write_bytes(b"")
    os.truncate(paths[2], 900)
    assert f"{paths[0]}: the file is empty" in pentad.error("stack", "x", tmp_path / "runs", "-o", output)
    assert f"{paths[4]}: x: its shape [3] cannot be" in pentad.error("stack", "x", *paths[3:], "-o", output)
    assert "every file is bad" in pentad.run("stack", "y", *paths, "--skip-bad", "-o", output).stderr.decode()
    assert os.listdir(tmp_path) == ["runs"]

    done = pentad.run("stack", "x", tmp_path / "runs", "--skip-bad", "-o", output)
    assert done.returncode == 0
    assert [line.split(": ")[1] for line in done.stderr.decode().splitlines()] == [
        f"skipped {paths[index]}" for index in (0, 2, 4)
    ]
    array, origins = result(output)
    np.testing.assert_array_equal(array, np.stack(arrays[1::2]))
    assert origins == [(str(path), row, 1) for row, path in enumerate(paths[1::2])]


def test_nothing_is_replaced_by_accident(pentad, tmp_path):
    paths = make(tmp_path / "runs", matrices(2))
    before = paths[1].read_bytes()
    assert "replace the input" in pentad.error("stack", "x", tmp_path / "runs", "-o", paths[1], "--force")
    assert "--force" in pentad.error("stack", "x", paths[0], "-o", paths[1])
    with h5py.File(paths[1]):
        assert "locked" in pentad.error("stack", "x", paths[0], "-o", paths[1], "--force")
    assert paths[1].read_bytes() == before
    (tmp_path / "out.sources.csv").write_text("mine")
    assert "out.sources.csv: the file exists" in pentad.error("stack", "x", *paths, "-o", tmp_path / "out.npy")
    pentad("stack", "x", *paths, "-o", tmp_path / "out.npy", "--force")
    assert sorted(os.listdir(tmp_path)) == ["out.npy", "out.sources.csv", "runs"]


def test_arguments_that_name_no_files(pentad, tmp_path):
    (tmp_path / "empty.txt").write_text("\n")
    (tmp_path / "wide.txt").write_text("a.h5\n", encoding="utf-16")
    for argument, words in {
        tmp_path: "no HDF5, JLD or netCDF files",
        tmp_path / "*.h5": "no file matches",
        tmp_path / "empty.txt": "names no files",
        tmp_path / "wide.txt": "UTF-16",
        tmp_path / "absent.txt": "cannot open the list",
        tmp_path / "absent.h5": "no such file",
    }.items():
        assert words in pentad.error("stack", "x", argument, "-o", tmp_path / "out.h5")
    assert ".h5, .hdf5 or .npy" in pentad.error("stack", "x", "a.h5", "-o", "out.csv", status=2)


@pytest.fixture
def long_list(tmp_path):
    paths = make(tmp_path / "runs", matrices(100))
    (tmp_path / "list.txt").write_text("".join(f"{path}\n" for path in paths) * 200)
    return tmp_path / "list.txt"


def test_few_descriptors_and_a_terminal(pentad, tmp_path, long_list):
    screen, terminal = pty.openpty()
    done = pentad.run(
        *("stack", "x", long_list, "-o", tmp_path / "out.h5"),
        stderr=terminal,
        env=os.environ | {"PENTAD_THREADS": "200"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64)),
    )
    shown = os.read(screen, 10000)
    os.close(screen)
    os.close(terminal)
    assert done.returncode == 0, shown
    assert b" of 20000 files" in shown
    np.testing.assert_array_equal(result(tmp_path / "out.h5")[0], np.stack(matrices(100) * 200))


def test_an_interruption_leaves_nothing(pentad, tmp_path, long_list):
    folder = tmp_path / "out"
    folder.mkdir()
    with subprocess.Popen([pentad.program, "stack", "x", *[long_list] * 50, "-o", folder / "out.npy"]) as process:
        while len(os.listdir(folder)) < 2 and process.poll() is None:
            time.sleep(0.001)
        process.send_signal(signal.SIGTERM)
    assert process.returncode == -signal.SIGTERM
    assert os.listdir(folder) == []
