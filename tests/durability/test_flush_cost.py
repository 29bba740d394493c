"""A flush writes what changed, and not what the file holds."""

from itertools import pairwise
from statistics import median_high

import pytest

from .libraries import CLOSE, FLUSH, ORIGINS
from .model import Model
from .recording import read_journal

FLUSHES = 20


def links(number):
    return {"op": "soft_link", "path": f"/{number:0100}", "target": "x"}


def attributes(number):
    return {"op": "set_attribute", "path": "/", "name": f"{number:0100}", "shape": [1], "values": [number]}


def bytes_per_flush(pentad, file, origin, setup, edits):
    """The median, since some structures are copied whole once after the file is opened."""
    pentad.create(file, ORIGINS[origin], setup)
    ends = [pentad.run({"op": "open_recorded", "file": str(file)}), *(pentad.run(edit, FLUSH) for edit in edits)]
    pentad.run(CLOSE)
    sizes = [len(operation.data) for operation in read_journal(pentad)]
    return median_high(sum(sizes[start:stop]) for start, stop in pairwise(ends))


@pytest.mark.parametrize("make", [links, attributes])
def test_adding_a_name(pentad, file, make, tally):
    def cost(size):
        edits = [make(number) for number in range(size + FLUSHES)]
        written = bytes_per_flush(pentad, file, "pentad", edits[:size], edits[size:])
        tally[f"bytes per flush, {size} {make.__name__}"] = written
        return written

    assert cost(100_000) < 2 * cost(10_000)


# The blocks of an extensible array grow with the square root of its length, by the format's design. The larger
# version 1 B-tree is not mirrored yet, so it writes each changed node twice.
@pytest.mark.parametrize(
    "index, origin, max_shape, growth",
    [
        ("version 1 B-tree", "pentad", lambda _: [None, 1], 3),
        ("version 2 B-tree", "pentad-latest", lambda _: [None, None], 2),
        ("fixed array", "pentad-latest", lambda size: [2 * size, 1], 2),
        ("extensible array", "pentad-latest", lambda _: [None, 1], 4),
    ],
)
def test_adding_a_chunk(pentad, file, index, origin, max_shape, growth, tally):
    def rows(count):
        return {"op": "append", "path": "/d", "axis": 0, "shape": [count, 1], "values": [1] * count}

    def cost(size):
        create = {"op": "dataset", "path": "/d", "shape": [0, 1], "chunks": [1, 1], "max_shape": max_shape(size)}
        written = bytes_per_flush(pentad, file, origin, [create, rows(size)], [rows(1)] * FLUSHES)
        tally[f"bytes per flush, {size} chunks, {index}"] = written
        return written

    assert cost(100_000) < growth * cost(10_000)


def record(number):
    return {"op": "append", "path": "/d", "axis": 0, "shape": [1], "values": [number]}


@pytest.mark.parametrize("origin", ["pentad", "pentad-latest"])
def test_adding_to_a_chunk(pentad, file, origin, tally):
    create = {"op": "dataset", "path": "/d", "shape": [0], "chunks": [100_000], "max_shape": [None]}
    written = bytes_per_flush(pentad, file, origin, [create, record(0)], [record(n) for n in range(FLUSHES)])
    tally[f"bytes per flush, an element in a chunk of 400 kB, {origin}"] = written
    assert written < 3000


@pytest.mark.parametrize("origin", ["pentad", "pentad-latest"])
@pytest.mark.parametrize("full_chunks", [0, 100, 3000])
def test_opens_that_append_leave_no_chunks_behind(libraries, file, origin, full_chunks):
    pentad, chunk = libraries["pentad"], 2000
    create = {"op": "dataset", "path": "/d", "shape": [full_chunks * chunk], "chunks": [chunk], "max_shape": [None]}
    touches = [
        {"op": "write", "path": "/d", "start": [n * chunk], "shape": [1], "values": [1]} for n in range(full_chunks)
    ]
    pentad.create(file, ORIGINS[origin], [create, *touches, record(0)])
    sizes = []
    for number in range(1, 21):
        pentad.edit(file, None, [record(number)])
        sizes.append(file.stat().st_size)
    assert max(sizes) - sizes[0] < 4 * chunk
    assert libraries["libhdf5"].read(file)["/d"].values[-21:].tolist() == list(range(21))


@pytest.mark.parametrize("origin", ["pentad", "earliest"])
@pytest.mark.parametrize(
    "edit",
    [
        {"op": "set_attribute", "path": "/", "name": "note"},
        {"op": "write", "path": "/d", "start": [0]},
        {"op": "append", "path": "/d", "axis": 0},
    ],
    ids=lambda edit: edit["op"],
)
def test_opens_share_a_heap_collection(libraries, file, origin, edit):
    def text(number):
        return {"shape": [1], "values": [f"text {number}"]}

    create = {"op": "dataset", "path": "/d", "shape": [1], "chunks": [4], "max_shape": [None], "text": True}
    edits = [create, *(edit | text(number) for number in range(6))]
    libraries[ORIGINS[origin].library].create(file, ORIGINS[origin], edits[:2])
    for later in edits[2:]:
        libraries["pentad"].edit(file, None, [later])
    assert file.read_bytes().count(b"GCOL") == 1
    assert libraries["libhdf5"].read(file).content() == Model.empty().apply(edits).content()
