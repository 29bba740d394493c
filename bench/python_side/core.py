"""The core set of bench/harness/rows.c. Python has no filters of its own, so Fletcher-32 replaces the counting one."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from .libraries import Array, H5py, Key, Library


class Clock:
    """Runs from its making, unless a row that leaves out opening and closing starts and stops it."""

    def __init__(self) -> None:
        self._stopped: int | None = None
        self.start()

    def start(self) -> None:
        self._started = time.perf_counter_ns()

    def stop(self) -> int:
        self._stopped = self._stopped or time.perf_counter_ns()
        return self._stopped - self._started


@dataclass
class Content:
    """One array `data`, or that many `items`, each of which adds its number to the values."""

    shape: tuple[int, ...]
    dtype: str = "f8"
    period: int = 1 << 30
    storage: dict[str, Any] = field(default_factory=dict)
    items: int = 1

    @cached_property
    def values(self) -> Array:
        return (np.arange(np.prod(self.shape, dtype=int)) % self.period).astype(self.dtype).reshape(self.shape)

    @cached_property
    def each_item(self) -> list[Array]:
        return [self.values + item for item in range(self.items)]

    def names(self, pattern: str) -> list[str]:
        return [pattern % item for item in range(self.items)]


@dataclass
class Run:
    library: Library
    content: Content
    keys: Sequence[Key]
    path: str
    clock: Clock = field(default_factory=Clock)

    def open(self) -> Any:
        return self.library.open(self.path, small_cache="fletcher32" in self.content.storage)


def write_array(run: Run) -> None:
    with run.library.create(run.path) as file:
        run.library.add(file, "data", run.content.values, **run.content.storage)


def append_array(run: Run) -> None:
    with run.library.create(run.path) as file:
        run.library.append(file, run.content.values[:16], len(run.content.values) // 16)


def write_datasets(run: Run) -> None:
    with run.library.create(run.path) as file:
        for name, values in zip(run.content.names("d%04d"), run.content.each_item, strict=True):
            run.library.add(file, name, values)


def write_attributes(run: Run) -> None:
    with run.library.create(run.path) as file:
        attributes = run.library.attributes(file)
        for item, name in enumerate(run.content.names("a%04d")):
            attributes[name] = float(item)


def write_files(run: Run) -> None:
    os.mkdir(run.path)
    for name, values in zip(run.content.names("/%05d.h5"), run.content.each_item, strict=True):
        with run.library.create(run.path + name) as file:
            run.library.add(file, "data", values)


def read_new(run: Run) -> Iterator[Array]:
    with run.open() as file:
        dataset = file["data"]
        for key in run.keys:
            yield dataset[key]


def read_kept(run: Run) -> Iterator[Array]:
    """The clock leaves out opening and closing."""
    kept = np.full_like(run.content.values[run.keys[0]], -1)
    with run.open() as file:
        dataset = file["data"]
        run.clock.start()
        for key in run.keys:
            run.library.read_into(dataset, kept, key)
            yield kept
        run.clock.stop()


def view_array(run: Run) -> Iterator[Array]:
    with run.open() as file:
        view = run.library.view(run.path, file["data"])
        view.sum()
        yield view


def read_datasets(run: Run) -> Iterator[Array]:
    with run.open() as file:
        for name in run.content.names("d%04d"):
            yield file[name][()]


def read_attributes(run: Run) -> Iterator[Array]:
    with run.open() as file:
        for name in run.content.names("a%04d"):
            yield np.reshape(file.attrs[name], ())


def read_files(run: Run) -> Iterator[Array]:
    for name in run.content.names("/%05d.h5"):
        with run.library.open(run.path + name) as file:
            yield file["data"][()]


@dataclass
class Row:
    """`write` makes the row's file and `read` reads it. One of them is timed."""

    content: Content
    keys: Sequence[Key] = ((),)
    write: Callable[[Run], None] = write_array
    read: Callable[[Run], Iterator[Array]] = read_new

    def make(self, path: str) -> None:
        self.write(Run(H5py("h5py"), self.content, self.keys, path))

    def check(self, library: Library, path: str) -> None:
        expected = (values[key] for values in self.content.each_item for key in self.keys)
        for found, wanted in zip(self.read(Run(library, self.content, self.keys, path)), expected, strict=True):
            if not np.array_equal(found, wanted):
                raise AssertionError(f"{path} read as {found}, not {wanted}")

    def time_write(self, library: Library, path: str, keep: bool) -> int:
        run = Run(library, self.content, self.keys, path)
        _ = self.content.each_item if self.content.items > 1 else self.content.values
        run.clock.start()
        self.write(run)
        if not keep:
            os.unlink(path)
        return run.clock.stop()

    def time_read(self, library: Library, path: str) -> int:
        run = Run(library, self.content, self.keys, path)
        for _ in self.read(run):
            pass
        return run.clock.stop()


def in_order(length: int, size: int) -> list[slice]:
    return [slice(start, start + size) for start in range(0, length, size)]


CONTIGUOUS = Content((1 << 24,))
CHUNKED = Content((1 << 24,), storage={"chunks": (1 << 18,)})
SAW = Content((1 << 23,), period=256, storage={"chunks": (1 << 18,), "compression": 6})
FINE_SAW = Content((1 << 23,), period=256, storage={"chunks": (1 << 15,), "compression": 6})
TALL = Content((9000, 9), "i4", storage={"chunks": (2000, 2), "fletcher32": True})
WIDE = Content((300, 600), "i4", storage={"chunks": (100, 100), "fletcher32": True})
SMALL = Row(Content((128,), items=2000), write=write_datasets, read=read_datasets)
AT_RANDOM = [slice(start, start + 8192) for start in np.random.default_rng(1).integers(0, 2**24 - 8192, 1000).tolist()]

ROWS = {
    "contig-write": Row(CONTIGUOUS),
    "contig-read": Row(CONTIGUOUS),
    "contig-view": Row(CONTIGUOUS, read=view_array),
    "into-read": Row(CONTIGUOUS, read=read_kept),
    "into-slice": Row(CONTIGUOUS, in_order(1 << 24, 16384), read=read_kept),
    "chunked-write": Row(CHUNKED),
    "chunked-read": Row(CHUNKED),
    "chunked-into-read": Row(CHUNKED, read=read_kept),
    "chunked-into-slice": Row(CHUNKED, AT_RANDOM, read=read_kept),
    "slice-read": Row(CHUNKED, AT_RANDOM),
    "deflate-write": Row(SAW),
    "deflate-read": Row(SAW),
    "deflate-slice": Row(FINE_SAW, in_order(1 << 23, 8192)),
    "small-write": SMALL,
    "small-read": SMALL,
    "attr-write": Row(Content((), items=1000), write=write_attributes, read=read_attributes),
    "append": Row(Content((1024, 4096), "f4", period=16 * 4096), write=append_array),
    "partial-chunks": Row(TALL, range(9000)),
    "few-slots": Row(WIDE, [np.s_[:, column] for column in range(600)]),
    "many-files": Row(Content((5, 5), items=10000), write=write_files, read=read_files),
}
