"""The programs of `./dev bench many`. Each prints its results as JSON.

make FOLDER COUNT SIDE NAME...      writes files of matrices, laid out as JLD.jl lays them out
time FOLDER COUNT WAY CACHE REPS    best milliseconds to read every variable of each file, warm or cold
batches FOLDER COUNT TIMES          milliseconds for each 500 loads, going over the files so many times
memory FOLDER COUNT WAY             peak resident bytes after a tenth of the files, and after all
"""

import json
import os
import re
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import pentad
import pentad.jld

BATCH = 500


def paths_in(folder: str, count: str) -> list[str]:
    return [f"{folder}/{index}.jld" for index in range(int(count))]


def matrix(side: int, file: int, variable: int) -> Any:
    """As Julia sees it."""
    return np.arange(side * side, dtype="f8").reshape(side, side).T + 1000 * file + variable / 8


def store(file: h5py.File, name: str, array: Any) -> None:
    """JLD.jl keeps up to 8 KiB in a dataset's header."""
    properties = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
    if array.nbytes <= 8192:
        properties.set_layout(h5py.h5d.COMPACT)
    group, _, leaf = f"/{name}".rpartition("/")
    space = h5py.h5s.create_simple(array.shape)
    dataset = h5py.h5d.create(
        file.require_group(group or "/").id, leaf.encode(), h5py.h5t.py_create(array.dtype), space, properties
    )
    h5py.Dataset(dataset)[...] = array


def make(folder: str, count: str, side_text: str, *names: str) -> None:
    """libhdf5 writes one file, and the others are copies with numbers of their own."""
    side = int(side_text)
    paths = paths_in(folder, count)
    with h5py.File(paths[0], "w", userblock_size=512, libver="earliest") as file:
        for name in ("ENDIAN_BOM", "JULIA_MAJOR", "JULIA_MINOR", "JULIA_PATCH", "WORD_SIZE"):
            store(file, f"_creator/{name}", np.ones((), "u4"))
        for variable, name in enumerate(names):
            store(file, name, matrix(side, 0, variable).T)
    image = bytearray(Path(paths[0]).read_bytes())
    header = b"Julia data file (HDF5), version 0.1.3"
    image[: len(header)] = header
    offsets = [image.index(matrix(side, 0, variable).tobytes("F")) for variable in range(len(names))]
    for index, path in enumerate(paths):
        for variable, offset in enumerate(offsets):
            image[offset : offset + 8 * side * side] = matrix(side, index, variable).tobytes("F")
        Path(path).write_bytes(image)


def with_h5py(paths: Sequence[str], names: Sequence[str]) -> Any:
    rows = []
    for path in paths:
        with h5py.File(path) as file:
            rows.append([file[name][()].T for name in names])
    return zip(*rows, strict=True)


def with_loop(paths: Sequence[str], names: Sequence[str]) -> Any:
    if len(names) == 1:
        return [[pentad.jld.load(path, names[0]) for path in paths]]
    return zip(*(pentad.jld.load(path).values() for path in paths), strict=True)


# Each gives, for each variable, the arrays of all files.
WAYS: dict[str, Callable[[Sequence[str], Sequence[str]], Any]] = {
    "h5py": with_h5py,
    "loop": with_loop,
    "read_each": lambda paths, names: [[array for _, array in pentad.read_each(paths, name)] for name in names],
    "read_many": lambda paths, names: [pentad.read_many(paths, name) for name in names],
}


def warm(paths: Sequence[str]) -> None:
    for path in paths:
        Path(path).read_bytes()


def drop_from_cache(paths: Sequence[str]) -> None:
    for path in paths:
        descriptor = os.open(path, os.O_RDONLY)
        os.fdatasync(descriptor)
        os.posix_fadvise(descriptor, 0, 0, os.POSIX_FADV_DONTNEED)
        os.close(descriptor)


def time_way(folder: str, count: str, way: str, cache: str, reps: str) -> float:
    paths = paths_in(folder, count)
    names = list(pentad.jld.load(paths[0]))
    if cache == "warm":
        warm(paths)
    best = float("inf")
    variables: list[Any] = []
    for _ in range(int(reps)):
        variables.clear()
        if cache == "cold":
            drop_from_cache(paths)
        started = time.perf_counter()
        variables += WAYS[way](paths, names)
        best = min(best, time.perf_counter() - started)
    for variable, (_, arrays) in enumerate(zip(names, variables, strict=True)):
        for index, (path, array) in enumerate(zip(paths, arrays, strict=True)):
            if not np.array_equal(array, matrix(len(array), index, variable)):
                sys.exit(f"{way} read wrong values from {path}")
    return 1000 * best


def batches(folder: str, count: str, times: str) -> list[float]:
    paths = paths_in(folder, count) * int(times)
    # What a process pays once would make the first batch slow, and so hide a slowdown.
    warm(paths)
    pentad.jld.load(paths[0], "x")
    results = []
    for first in range(0, len(paths), BATCH):
        started = time.perf_counter()
        for path in paths[first : first + BATCH]:
            pentad.jld.load(path, "x")
        results.append(1000 * (time.perf_counter() - started))
    return results


def memory(folder: str, count: str, way: str) -> list[int]:
    paths = paths_in(folder, count)
    arrays: Iterator[Any] = (pentad.jld.load(path, "x") for path in paths)
    if way == "read_each":
        arrays = pentad.read_each(paths, "x")
    return [
        1024 * int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0])
        for done, _ in enumerate(arrays, 1)
        if done in (len(paths) // 10, len(paths))
    ]


if __name__ == "__main__":
    commands: dict[str, Callable[..., object]] = {"make": make, "time": time_way, "batches": batches, "memory": memory}
    print(json.dumps(commands[sys.argv[1]](*sys.argv[2:])))
