"""Times each type, filter and kind of selection through h5py, and prints the best times as JSON.

Usage: features.py FOLDER [NAME...]. The driver runs it on libhdf5 and on Pentad's drop-in, which wraps the engine.
"""

import json
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import h5py
import hdf5plugin
import numpy as np

Array = np.ndarray[Any, Any]
Work = Callable[[h5py.File], object]
# A name, what fills a new file, and what reads it back.
Case = tuple[str, Work, Work]

RANDOM = np.random.default_rng(1)
SIDE = 1024
FIELD = 100 * np.sin(np.arange(SIDE)[:, None] / 90) * np.cos(np.arange(SIDE) / 70) + RANDOM.normal(0, 1, (SIDE, SIDE))
COUNTS = RANDOM.poisson(20, (SIDE, SIDE))


def whole(name: str, data: Array, stored: object = None, **options: object) -> Case:
    def read(file: h5py.File) -> object:
        return file["x"].astype(data.dtype)[...] if stored is not None else file["x"][...]

    def write(file: h5py.File) -> None:
        if stored == "f2":
            # Given the data, create_dataset would have NumPy convert it.
            file.create_dataset("x", data.shape, stored, **options).write_direct(data)
        else:
            file.create_dataset("x", data=data, dtype=stored, **options)

    return name, write, read


def odd_integer() -> object:
    integer = h5py.h5t.STD_I32LE.copy()
    integer.set_precision(24)
    return h5py.Datatype(integer)


def types() -> Iterator[Case]:
    for code in ("u1", "i2", "i4", "i8", "f2", "f4", "f8", "g", "c8", "?"):
        yield whole(f"type {np.dtype(code).name}", COUNTS.astype(code))
    for memory, stored in (("f8", ">f8"), ("i2", ">i2"), ("f8", "f4"), ("f4", "f2"), ("f4", "i2"), ("i8", "u1")):
        yield whole(f"type {memory} stored as {stored}", COUNTS.astype(memory), stored)
    yield whole("type f8 stored as long double", FIELD, "g")
    yield whole("type i4 stored in 24 bits", COUNTS.astype("i4"), odd_integer())
    yield whole("type enum", COUNTS.astype(h5py.enum_dtype({str(i): i for i in range(99)}, "i1")))
    yield whole("type opaque", COUNTS.view("V8"))
    yield whole("type fixed string", COUNTS[:512].astype("S8"))
    yield whole("type fixed string, resized", COUNTS[:512].astype("S8"), "S5")
    yield whole("type variable string", COUNTS[:100].astype("S8").astype(h5py.string_dtype()))
    ragged = np.empty(20_000, h5py.vlen_dtype("i8"))
    ragged[:] = [COUNTS[0, : 1 + i % 9] for i in range(len(ragged))]
    yield whole("type sequence", ragged)

    fields = [("time", "f8"), ("id", "i4"), ("place", "f4", 3)]
    records = np.ones(SIDE * SIDE // 2, fields)
    yield whole("type compound", records)
    yield whole("type compound, padded", np.ones(len(records), np.dtype([("time", "f8"), ("id", "i4")], align=True)))
    yield whole("type compound, converted", records, np.dtype(fields).newbyteorder())
    yield "type compound, one member", whole("", records)[1], lambda file: file["x"]["id"]

    def refer(file: h5py.File) -> None:
        file["x"] = np.full(50_000, file.ref, h5py.ref_dtype)

    yield "type reference", refer, lambda file: file["x"][...]


def filters() -> Iterator[Case]:
    nbit = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
    nbit.set_filter(h5py.h5z.FILTER_NBIT)
    settings: dict[str, Any] = {
        "deflate 1": {"compression": 1},
        "shuffle, deflate 4": {"compression": 4, "shuffle": True},
        "deflate 6": {"compression": 6},
        "shuffle": {"shuffle": True},
        "Fletcher-32": {"fletcher32": True},
        "szip": {"compression": "szip"},
        "n-bit": {"dcpl": nbit, "stored": odd_integer()},
        "scale-offset": {"scaleoffset": 0},
        "LZF": {"compression": "lzf"},
        "LZ4": hdf5plugin.LZ4(),
        "zstd": hdf5plugin.Zstd(),
        "bzip2": hdf5plugin.BZip2(),
        "Blosc": hdf5plugin.Blosc(),
        "bitshuffle": hdf5plugin.Bitshuffle(),
    }
    for name, options in settings.items():
        rows = 256 if name in ("bzip2", "deflate 6") else SIDE
        yield whole(f"filter {name}", COUNTS[:rows].astype("i4"), chunks=(64, 512), **options)


def selections() -> Iterator[Case]:
    points = RANDOM.integers(0, SIDE, (50_000, 2))
    corners = RANDOM.integers(0, SIDE - 8, (1000, 2)).tolist()

    def unite(space: h5py.h5s.SpaceID) -> None:
        space.select_none()
        for corner in corners:
            space.select_hyperslab(tuple(corner), (8, 8), op=h5py.h5s.SELECT_OR)

    def subtract(space: h5py.h5s.SpaceID) -> None:
        space.select_hyperslab((0, 0), (100, 100), (10, 10), (8, 8))
        space.select_hyperslab((5, 5), (50, 50), (20, 20), (7, 7), op=h5py.h5s.SELECT_NOTB)

    kinds: dict[str, Callable[[h5py.h5s.SpaceID], object]] = {
        "stride 2": lambda space: space.select_hyperslab((0, 0), (SIDE // 2, SIDE // 2), (2, 2)),
        "column": lambda space: space.select_hyperslab((0, 7), (SIDE, 1)),
        "blocks": lambda space: space.select_hyperslab((0, 0), (100, 100), (10, 10), (3, 7)),
        "points": lambda space: space.select_elements(points),
        "union": unite,
        "difference": subtract,
    }

    def case(name: str, select: Callable[[h5py.h5s.SpaceID], object], chunks: object, in_memory: bool) -> Case:
        def move(file: h5py.File, way: str) -> None:
            dataset = file.require_dataset("x", FIELD.shape, "f8", chunks=chunks).id
            space = dataset.get_space()
            select(space)
            memory = space if in_memory else h5py.h5s.create_simple((space.get_select_npoints(),))
            getattr(dataset, way)(memory, space, FIELD if way == "write" else scratch)

        return f"selection {name}", lambda file: move(file, "write"), lambda file: move(file, "read")

    scratch = FIELD.copy()
    for name, select in kinds.items():
        yield case(f"{name}, contiguous", select, None, False)
        yield case(f"{name}, chunked", select, (64, 64), False)
        yield case(f"{name}, on both sides", select, (64, 64), True)


def scale() -> Iterator[Case]:
    """Each at two sizes, so that the cost per item can be compared."""

    def cases(count: int) -> Iterator[Case]:
        names = [f"item {i}".encode() for i in range(count)]
        scalar, one = h5py.h5s.create(h5py.h5s.SCALAR), np.ones(())

        def make_objects(file: h5py.File) -> None:
            for name in names:
                h5py.h5d.create(file.id, name, h5py.h5t.NATIVE_DOUBLE, scalar)

        def make_attributes(file: h5py.File) -> None:
            for name in names:
                h5py.h5a.create(file["/"].id, name, h5py.h5t.NATIVE_DOUBLE, scalar).write(one)

        yield f"scale {count} objects", make_objects, lambda file: [h5py.h5o.open(file.id, n) and 0 for n in file.id]
        yield f"scale {count} attributes", make_attributes, lambda file: [file.attrs[name] for name in file.attrs]
        yield whole(f"scale {10 * count} chunks", FIELD.ravel()[: 40 * count], chunks=(4,))

    yield from cases(1000)
    yield from cases(10_000)


def best(path: Path, mode: str, work: Work) -> float:
    times: list[float] = []
    while len(times) < 2 or (len(times) < 7 and sum(times) < 0.03):
        if mode == "w":
            path.unlink(missing_ok=True)
        start = time.perf_counter()
        with h5py.File(path, mode, libver=("v108", "latest")) as file:
            work(file)
        times.append(time.perf_counter() - start)
    return min(times)


if __name__ == "__main__":
    file_path, wanted = Path(sys.argv[1]) / "features.h5", sys.argv[2:]
    results = {
        name: [best(file_path, "w", write), best(file_path, "r", read)]
        for group in (types, filters, selections, scale)
        for name, write, read in group()
        if not wanted or any(word in name for word in wanted)
    }
    json.dump(results, sys.stdout)
