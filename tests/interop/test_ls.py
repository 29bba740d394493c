import re

import h5py
import numpy as np
import pytest
from listings import assert_same_listing
from values import parse


@pytest.fixture
def sample(path):
    with h5py.File(path, "w") as file:
        file.attrs["title"] = "run 7"
        scan = file.create_group("scan")
        frames = scan.create_dataset("frames", (4, 512), "u2", maxshape=(None, 512), chunks=(1, 512), shuffle=True)
        frames[0] = 1
        frames.attrs["gains"] = np.arange(100) / 2
        scan["root"] = file
        file["same"] = frames
        file["soft"] = h5py.SoftLink("/nowhere")
        file["élan"] = 1.5
        file["external"] = h5py.ExternalLink("other.h5", "/data")
        file["type"] = np.dtype(">i4")
        file["void"] = h5py.Empty("f4")
        file.move("same", "twin")
    return path


def test_tree(pentad, sample):
    assert pentad("ls", sample) == (
        "NAME            TYPE              SHAPE        SIZE   STORED  DETAILS\n"
        "/\n"
        "├── external                                                  external link to other.h5:/data\n"
        "├── scan/\n"
        "│   ├── frames  uint16            [4, 512]  4.0 KiB  1.0 KiB  max [unlimited, 512], chunks [1, 512], shuffle\n"
        "│   └── root                                                  same as /\n"
        "├── soft                                                      soft link to /nowhere\n"
        "├── twin                                                      same as /scan/frames\n"
        "├── type        int32 big-endian                              named datatype\n"
        "├── void        float32           null          0 B      0 B\n"
        "└── élan        float64           scalar        8 B      8 B\n"
    )


def test_attributes_are_cut_short(pentad, sample):
    lines = [" ".join(line.split()) for line in pentad("ls", "-a", sample).splitlines()]
    assert lines[2] == '├── @title string scalar "run 7"'
    assert lines[6] == "│ │ └── @gains float64 [100] [0.0, 0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 3.5, 4.0, 4.5, 5.0, 5..."


def test_json(pentad, sample):
    entries = parse(pentad("ls", sample, "--json", "--attributes"))
    with h5py.File(sample) as file:
        assert_same_listing(entries, file)
    assert entries[0]["attributes"] == [{"name": "title", "type": "string", "shape": [], "value": "run 7"}]
    assert entries[3]["attributes"] == [{"name": "gains", "type": "float64", "shape": [100]}]
    assert (entries[3]["type"], entries[3]["size"]) == ("uint16", 4096)


@pytest.mark.parametrize("start", ["/scan/frames", "scan/frames", "scan//frames/"])
def test_starts_at_a_path(pentad, sample, start):
    assert [entry["path"] for entry in parse(pentad("ls", sample, start, "--json"))] == ["/scan/frames"]


def test_missing_path(pentad, sample):
    assert "absent" in pentad.error("ls", sample, "/scan/absent")


def test_virtual_and_external_storage(pentad, path):
    with h5py.File(path, "w") as file:
        file.create_dataset("raw", (4,), "u1", external=[("a.bin", 0, 2), ("b.bin", 5, 2)])
        layout = h5py.VirtualLayout((4,), "u1")
        layout[:] = h5py.VirtualSource("source.h5", "data", (4,))
        file.create_virtual_dataset("view", layout)
    raw, view = pentad("ls", path).splitlines()[2:]
    assert raw.endswith("external in a.bin and 1 more")
    assert view.endswith("virtual, from source.h5:data")


def test_goes_on_past_a_damaged_object(pentad, path):
    with h5py.File(path, "w", libver="latest") as file:
        for name in "abc":
            file[name] = [1, 2]
        address = h5py.h5o.get_info(file["b"].id).addr
    with path.open("r+b") as file:
        file.seek(address + 12)
        file.write(b"\xff\xff")

    assert "1 entry could not be read" in pentad.error("ls", path)
    a, b, c = pentad.run("ls", path).stdout.decode().splitlines()[2:]
    assert "int64" in a and "int64" in c
    assert re.search(r"── b +error: [^/]*checksum", b)
    entries = parse(pentad.run("ls", path, "--json").stdout)
    assert ["error" in entry for entry in entries] == [False, False, True, False]


def test_deep_nesting(pentad, path):
    depth = 20_000
    with h5py.File(path, "w", libver="latest") as file:
        group = file.id
        for _ in range(depth):
            # A group that is made with no name spares libhdf5 from tracking its path.
            inner = h5py.h5g.create(file.id, None)
            h5py.h5o.link(inner, group, b"g")
            group = inner
    lines = pentad("ls", path).splitlines()
    assert len(lines) == depth + 2
    assert lines[-1].strip() == f"[{depth}] └── g/"


def test_names_do_not_reach_the_terminal_raw(pentad, path):
    name = b"\x1b[2J\n\x7f\xc2\x9b\xff"
    with h5py.File(path, "w") as file:
        dataset = file.create_dataset(name, (), [("\x1b]0;", "u1")])
        dataset.attrs["\a"] = "\x1b[31m"
        file["soft"] = h5py.SoftLink("/\x1b")
    tree, listing = pentad("ls", "-a", path), pentad("ls", "-a", "--json", path)
    assert not re.search(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", tree + listing)
    assert r"\x1b[2J\n\x7f\u009b\xff" in tree
    assert parse(listing)[1]["path"] == {"hex": (b"/" + name).hex()}
