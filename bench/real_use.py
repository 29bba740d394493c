"""The real-use set on h5py's interface. Its rows, command line and output are those of bench/real.

Its words are the module to import, and then the folder of libhdf5's files, from which a row that writes takes its data.
"""

import importlib
import mmap
import os
import shutil
import signal
import sys
import time
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import hdf5plugin
import numpy as np

COMMAND, ROW, FOLDER, LIMIT, MODULE, SOURCE = sys.argv[1:]
h5 = importlib.import_module(MODULE)
PATH = Path(FOLDER) / "data.h5"
EDITED = Path(FOLDER) / "edited.h5"
GROUP_SIZE = 200_000
SHUFFLED_DEFLATE = {"shuffle": True, "compression": "gzip", "compression_opts": 4}

Work = Callable[[], object]
# One sum for each worker, which a forked one shares with its parent.
sums = np.frombuffer(mmap.mmap(-1, 16), np.uint64)


def take(result: Any, worker: int = 0) -> None:
    if COMMAND == "run":
        sums[worker] += zlib.crc32(result if isinstance(result, bytes) else result.tobytes())


def random_numbers() -> Iterator[int]:
    state = 1
    while True:
        state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
        yield state >> 32


def windows(shape: Sequence[int], box: Sequence[int], count: int) -> list[tuple[slice, ...]]:
    random = random_numbers()

    def place(extent: int, size: int) -> slice:
        start = next(random) % (extent - size + 1)
        return slice(start, start + size)

    return [tuple(map(place, shape, box)) for _ in range(count)]


def reading(indices: Iterable[object], view: Callable[[Any], Any] = lambda dataset: dataset) -> Work:
    def work() -> None:
        with h5.File(PATH) as file:
            dataset = view(file["data"])
            for index in indices:
                take(dataset[index])

    return work


def source_values() -> Any:
    with h5.File(Path(SOURCE) / "data.h5") as file:
        return file["data"][...]


def by_layer(chunks: tuple[int, ...], grows: bool = True, flushes: bool = False, **options: object) -> Work:
    values = source_values()
    rest = values.shape[1:]
    options |= {"shape": (0, *rest), "maxshape": (None, *rest)} if grows else {"shape": values.shape}

    def work() -> None:
        with h5.File(PATH, "w") as file:
            dataset = file.create_dataset("data", dtype=values.dtype, chunks=chunks, **options)
            for index, layer in enumerate(values):
                if grows:
                    dataset.resize(index + 1, axis=0)
                dataset[index] = layer
                if flushes:
                    file.flush()

    return work


def load_images(forks: bool) -> Work:
    order, random = list(range(2400)), random_numbers()
    for left in range(len(order), 1, -1):
        other = next(random) % left
        order[left - 1], order[other] = order[other], order[left - 1]

    def work() -> None:
        with h5.File(PATH) as file:
            dataset = file["data"]

            def load(worker: int) -> None:
                for first in range(12 * worker, len(order), 24):
                    for index in order[first : first + 12]:
                        take(dataset[index], worker)

            if forks:
                return in_forks(load)
            with ThreadPoolExecutor(2) as pool:
                list(pool.map(load, (0, 1)))

    return work


def in_forks(load: Callable[[int], None]) -> None:
    for worker in (0, 1):
        if os.fork() == 0:
            set_alarm()
            load(worker)
            os._exit(0)
    if any([os.wait()[1], os.wait()[1]]):
        raise RuntimeError("a worker failed")


def long_name(number: int) -> str:
    return str(1_000_000 + number).rjust(240, "n")


def create_group() -> None:
    with h5.File(PATH, "w") as file:
        for number, value in enumerate(np.arange(GROUP_SIZE).reshape(-1, 1)):
            file[long_name(number)] = value


def list_group() -> None:
    with h5.File(PATH) as file:
        for name in file:
            take(name.encode())


def open_members() -> None:
    random = random_numbers()
    with h5.File(PATH) as file:
        for _ in range(10_000):
            take(file[long_name(next(random) % GROUP_SIZE)][...])


def write_words() -> Work:
    words = source_values()

    def work() -> None:
        with h5.File(PATH, "w") as file:
            file.create_dataset("data", data=words, chunks=(16_384,), compression="gzip", compression_opts=4)

    return work


def read_words(indices: Iterable[object]) -> Work:
    def work() -> None:
        with h5.File(PATH) as file:
            dataset = file["data"]
            for index in indices:
                words = dataset[index]
                for word in words if COMMAND == "run" else ():
                    take(word)

    return work


def edit() -> None:
    for number in range(1000):
        with h5.File(EDITED, "r+") as file:
            file[f"d{number}"].attrs["note"] = float(number)


def sorted_indices() -> Any:
    random = random_numbers()
    return np.array([first + next(random) % 100 for first in range(0, 10_000_000, 100)])


ROWS: dict[str, Callable[[], Work]] = {
    "satellite-all": lambda: reading([...], lambda dataset: dataset.astype("f4")),
    "satellite-windows": lambda: reading(windows((5424, 5424), (256, 256), 500)),
    "climate-write": lambda: by_layer((1, 143, 144), True, False, **SHUFFLED_DEFLATE),
    "climate-all": lambda: reading([...]),
    "climate-series": lambda: reading(windows((2920, 143, 144), (2920, 1, 1), 10)),
    "planes-write": lambda: by_layer((122, 82, 37), False, False, **SHUFFLED_DEFLATE),
    "planes-all": lambda: reading(range(364)),
    "cube-stride": lambda: reading([np.s_[::2, ::2, ::2]]),
    "line-points": lambda: reading([sorted_indices()]),
    "loader-threads": lambda: load_images(forks=False),
    "loader-forks": lambda: load_images(forks=True),
    "detector-write": lambda: by_layer((1, 2167, 2070), True, True, **hdf5plugin.Bitshuffle()),
    "detector-all": lambda: reading(range(50)),
    "group-write": lambda: create_group,
    "group-list": lambda: list_group,
    "group-open": lambda: open_members,
    "events-write": lambda: by_layer((10_000,)),
    "events-member": lambda: reading([...], lambda dataset: dataset.fields("time")),
    "strings-write": write_words,
    "strings-all": lambda: read_words([...]),
    "strings-random": lambda: read_words(windows((1_000_000,), (1,), 10_000)),
    "virtual-frames": lambda: reading([np.s_[:50]]),
    "edit": lambda: edit,
}


def set_alarm() -> None:
    signal.setitimer(signal.ITIMER_REAL, int(LIMIT) / 1000)


def once(work: Work) -> int:
    """Returns nanoseconds."""
    if ROW == "edit":
        shutil.copyfile(PATH, EDITED)
        with EDITED.open() as copy:
            os.fsync(copy.fileno())
    set_alarm()
    start = time.perf_counter_ns()
    work()
    if COMMAND == "time" and ROW.endswith("-write"):
        PATH.unlink()
    signal.setitimer(signal.ITIMER_REAL, 0)
    return time.perf_counter_ns() - start


def main() -> None:
    work = ROWS[ROW]()
    times = [once(work)]
    if COMMAND == "run":
        return print(f"BENCH {ROW} digest 0 sum {sums.sum()}")
    while len(times) < 3 and sum(times) < 5e8:
        times.append(once(work))
    print(f"BENCH {ROW} rep 0 ns {min(times)}")


if __name__ == "__main__":
    main()
