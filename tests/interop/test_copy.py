"""`pentad copy` and `Group::copy` on files by libhdf5, which then reads the copies."""

import os
import pty
import signal
import subprocess
import time
from pathlib import Path

import h5py
import numpy as np
import pytest


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def create(name, address_size=8):
    settings = h5py.h5p.create(h5py.h5p.FILE_CREATE)
    settings.set_sizes(address_size, address_size)
    return h5py.File(h5py.h5f.create(name.encode(), fcpl=settings))


def make_simple(name="in.h5"):
    with h5py.File(name, "w") as file:
        file["junk"] = np.zeros(100_000)
        file["g/plane"] = np.arange(10_000.0).reshape(100, 100)
        file.create_dataset("g/line", data=np.arange(5000), chunks=(500,), compression="gzip")
        file["small"] = np.eye(3)
        del file["junk"]


RECORD = np.dtype([("n", "i2"), ("to", h5py.ref_dtype), ("text", h5py.string_dtype()), ("pair", "f4", (2,))])


def add_pointers(group):
    values = group.create_dataset("values", data=np.arange(12).reshape(3, 4))
    scale = group.create_dataset("x", data=[10, 20, 30, 40])
    scale.make_scale("x")
    values.dims[1].attach_scale(scale)
    group["record"] = RECORD
    records = np.array([(1, values.ref, "one", (1, 2)), (2, group.ref, "", (3, 4))], RECORD)
    group.create_dataset("records", data=records, dtype=group["record"], chunks=(1,), compression="gzip")
    group.create_dataset("regions", (2,), h5py.regionref_dtype)[0] = values.regionref[1:, ::2]
    group.create_dataset("ragged", (2,), h5py.vlen_dtype("i4"))[1] = [5, 6, 7]
    group.create_dataset("words", (9,), h5py.string_dtype(), chunks=(2,), fillvalue="none")[4] = "four"


def check_pointers(group):
    file = group.file
    assert group["values"].dims[1]["x"] == group["x"]
    assert file[group["x"].attrs["REFERENCE_LIST"][0][0]] == group["values"]
    assert group["records"].id.get_type().committed()
    first, second = group["records"]
    assert (file[first["to"]], first["text"], list(first["pair"])) == (group["values"], b"one", [1, 2])
    assert (file[second["to"]], second["n"]) == (group, 2)
    region, null = group["regions"]
    assert file[region] == group["values"] and not null
    assert group["values"][region].tolist() == [[4, 6], [8, 10]]
    assert [list(row) for row in group["ragged"]] == [[], [5, 6, 7]]
    assert list(group["words"]) == [b"none"] * 4 + [b"four"] + [b"none"] * 4
    assert group["words"].id.get_num_chunks() == 1


@pytest.mark.parametrize(("source", "source_size", "size"), [("out.h5", 8, 8), ("in.h5", 4, 8), ("in.h5", 8, 4)])
def test_references_and_heap_data_follow_the_copy(programs, source, source_size, size):
    create("out.h5", size).close()
    with create(source, source_size) as file:
        add_pointers(file.create_group("g"))
    subprocess.run([programs / "copy_driver", "copy", source, "g", "out.h5", "copy"], check=True)
    with h5py.File("out.h5", "r+") as file:
        file.pop("g", None)
        check_pointers(file["copy"])


def test_objects_that_only_references_reach(pentad):
    with h5py.File("in.h5", "w") as file:
        hidden = file.create_group("hidden")
        hidden["self"] = hidden
        hidden["data"] = [1, 2]
        file.create_group("g").attrs["to"] = hidden.ref
        del file["hidden"]
    pentad("copy", "in.h5", "all.h5")
    pentad("copy", "in.h5", "part.h5", "--path", "g")
    pentad("copy", "in.h5", "nulled.h5", "--path", "g", "--null-outside-references")
    for name in ("all.h5", "part.h5"):
        with h5py.File(name) as file:
            assert list(file) == ["g"]
            assert list(file[file["g"].attrs["to"]]["self/data"]) == [1, 2]
    with h5py.File("nulled.h5") as file:
        assert not file["g"].attrs["to"]


@pytest.mark.parametrize("version", ["earliest", "latest"])
def test_what_h5diff_does_not_compare(pentad, version):
    names = [f"n{7 * n % 20}" for n in range(20)]
    with h5py.File("in.h5", "w", libver=version, track_order=True, userblock_size=1024) as file:
        for name in names:
            file.attrs[name] = 1
            file[name] = h5py.SoftLink("/nowhere")
        settings = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
        settings.set_alloc_time(h5py.h5d.ALLOC_TIME_EARLY)
        group = file.create_group("g", track_order=False)
        group.create_dataset("d", (4,), "i4", dcpl=settings, fill_time="never", fillvalue=3, track_times=True)
        group.id.set_comment(b"d", b"a comment")
        group.create_dataset("sparse", (10**6, 10**6), "f8", maxshape=(None, None), chunks=(5, 5))[10**5, 7] = 1
        group.create_dataset("unwritten", (10**9,), "f8")
        changed = h5py.h5g.get_objinfo(group["d"].id).mtime
    with open("in.h5", "r+b") as file:
        file.write(b"user" * 256)
    time.sleep(1.01 - time.time() % 1)
    pentad("copy", "in.h5", "out.h5", "--chunks", "3,3")

    assert Path("out.h5").read_bytes()[:1024] == b"user" * 256
    with h5py.File("out.h5") as file:
        assert list(file["/"].attrs) == names and list(file["/"]) == [*names, "g"]
        settings = file["g/d"].id.get_create_plist()
        assert settings.get_alloc_time() == h5py.h5d.ALLOC_TIME_EARLY
        assert (settings.get_fill_time(), file["g/d"].fillvalue) == (h5py.h5d.FILL_TIME_NEVER, 3)
        assert file["g"].id.get_comment(b"d") == b"a comment"
        assert h5py.h5g.get_objinfo(file["g/d"].id).mtime == changed > 0
        assert file["g/sparse"][10**5, 7] == 1 and file["g/sparse"].id.get_num_chunks() == 2 * 3
        assert file["g/unwritten"].id.get_storage_size() == 0


def test_virtual_and_external_storage(pentad):
    make_simple("source.h5")
    layout = h5py.VirtualLayout((4,), "i8")
    layout[1:] = h5py.VirtualSource("source.h5", "g/line", (5000,))[7:10]
    with create("in.h5", 4) as file:
        file.create_virtual_dataset("virtual", layout, fillvalue=-1)
        file.create_dataset("external", data=np.arange(4000), external=[("a.bin", 16, 8000), ("b.bin", 0, 24000)])
    pentad("copy", "in.h5", "out.h5", "--deflate", "1")
    with h5py.File("out.h5") as file:
        assert file["virtual"].is_virtual and list(file["virtual"]) == [-1, 7, 8, 9]
        assert file["external"].external == [("a.bin", 16, 8000), ("b.bin", 0, 24000)]
        assert list(file["external"]) == list(range(4000))


def test_unknown_filters_and_messages_pass_through(pentad):
    with h5py.File("in.h5", "w", libver="earliest") as file:
        data = file.create_dataset("d", (8,), "u1", chunks=(4,), compression=499, allow_unknown_filter=True)
        data.id.write_direct_chunk((4,), b"opaque bytes")
        file.id.set_comment(b"d", b"unknown message")
    # A header of version 1 has no checksum, so the comment can be given a type that does not exist.
    image = bytearray(Path("in.h5").read_bytes())
    image[image.index(b"unknown message") - 8] = 0x77
    Path("in.h5").write_bytes(image)

    pentad("copy", "in.h5", "out.h5")
    assert b"\x77\x10\0\0unknown message\0" in Path("out.h5").read_bytes()
    with h5py.File("out.h5") as file:
        assert file["d"].id.read_direct_chunk((4,)) == (0, b"opaque bytes")
    assert "/d" in pentad.error("copy", "in.h5", "failed.h5", "--filters", "none")
    assert sorted(os.listdir()) == ["in.h5", "out.h5"]


@pytest.mark.parametrize(
    ("options", "plane", "line"),
    [
        ("--shuffle --deflate 6", ((100, 100), "gzip", True), ((500,), "gzip", True)),
        ("--chunks 10,20", ((10, 20), None, False), ((500,), "gzip", False)),
        ("--chunks g/line=70 --chunks 9 --filters lzf", ((100, 100), "lzf", False), ((70,), "lzf", False)),
        ("--chunks auto --filters none", (None, None, False), (None, None, False)),
    ],
)
def test_chunks_and_filters(pentad, options, plane, line):
    make_simple()
    pentad("copy", "in.h5", "out.h5", *options.split())
    with h5py.File("in.h5") as old, h5py.File("out.h5") as new:
        for name, expected in {"g/plane": plane, "g/line": line, "small": (None, None, False)}.items():
            assert (new[name].chunks, new[name].compression, new[name].shuffle) == expected
            np.testing.assert_array_equal(new[name], old[name])


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        ("--chunks 0,3", 2, "--chunks takes"),
        ("--chunks 3,", 2, "--chunks takes"),
        ("--chunks /typo=3", 1, "suits none"),
        ("--chunks /g/plane=3", 1, "do not suit"),
        ("--filters gzip", 2, "does not know"),
        ("--deflate 10", 2, "from 0 to 9"),
        ("--shuffle", 2, "--deflate"),
        ("--path missing", 1, "no object named"),
    ],
)
def test_wrong_options_leave_nothing(pentad, options, status, words):
    make_simple()
    assert words in pentad.error("copy", "in.h5", "out.h5", *options.split(), status=status)
    assert os.listdir() == ["in.h5"]


def test_replaces_only_when_told_and_never_a_file_in_use(pentad):
    make_simple()
    os.chmod("in.h5", 0o666)
    before = Path("in.h5").read_bytes()
    assert "--force" in pentad.error("copy", "in.h5", "in.h5")
    assert "replace the input" in pentad.error("copy", "in.h5", "in.h5", "--force", "--path", "g")
    with h5py.File("in.h5", locking=True):
        assert "locked" in pentad.error("copy", "in.h5", "in.h5", "--force")
    assert Path("in.h5").read_bytes() == before

    pentad("copy", "in.h5", "in.h5", "--force")
    assert os.listdir() == ["in.h5"]
    assert os.stat("in.h5").st_mode & 0o777 == 0o666
    assert os.path.getsize("in.h5") < len(before) - 800_000
    with h5py.File("in.h5") as file:
        assert file["g/plane"][99, 99] == 9999


def test_shows_progress_on_a_terminal_and_cleans_up_when_interrupted(pentad):
    with h5py.File("in.h5", "w") as file:
        file["noise"] = np.random.default_rng(1).random(4_000_000)
    screen, terminal = pty.openpty()
    with subprocess.Popen(
        [pentad.program, "copy", "in.h5", "out.h5", "--filters", "bzip2"], stderr=terminal
    ) as process:
        os.close(terminal)
        assert b" of 2 objects" in os.read(screen, 1000)
        process.send_signal(signal.SIGINT)
    os.close(screen)
    assert process.returncode == -signal.SIGINT
    assert os.listdir() == ["in.h5"]
