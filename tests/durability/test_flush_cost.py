"""A flush writes what changed, and not what the file holds."""

from itertools import pairwise
from statistics import median_high

import pytest

from .libraries import CLOSE, FLUSH, ORIGINS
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


# The blocks of an extensible array grow with the square root of its length, by the format's design.
@pytest.mark.parametrize(
    "index, origin, max_shape, growth",
    [
        ("version 1 B-tree", "pentad", lambda _: [None, 1], 2),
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
