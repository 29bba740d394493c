"""Runs one benchmark program as a process of its own, and collects what it prints."""

import os
import shlex
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path


class BenchError(Exception):
    """Something that the driver runs failed or is missing."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


def positive(text: str) -> int:
    """For options that count something."""
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def run(command: Sequence[str | Path], settings: Mapping[str, str] | None = None) -> str:
    """Returns the command's output. It sees no tuning variables other than `settings`."""
    tuning = ("HDF5_", "OMP_", "PENTAD_", "RAYON_")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(tuning)}
    done = subprocess.run(command, env=environment | dict(settings or {}), capture_output=True, text=True)
    if done.returncode != 0:
        message = f"{shlex.join(map(str, command))} ended with status {done.returncode}:\n{done.stderr}"
        raise BenchError(message, done.returncode)
    return done.stdout


@dataclass
class Result:
    """What all the processes of one contestant reported on one row. Times are the best seen."""

    ms: float = float("inf")
    # Whether `ms` is only the limit at which the contestant was stopped.
    was_cut: bool = False
    batch_ms: dict[int, float] = field(default_factory=dict)
    filter_bytes: set[int] = field(default_factory=set)
    peak_bytes: int = 0
    file_bytes: int = 0

    def add(self, output: str) -> None:
        """Takes in lines of the form `BENCH ROW KIND INDEX UNIT NUMBER`."""
        for line in output.splitlines():
            match line.split():
                case ["BENCH", _, "rep", _, "ns", time]:
                    if int(time) / 1e6 < self.ms:
                        self.ms, self.was_cut = int(time) / 1e6, False
                case ["BENCH", _, "batch", batch, "ns", time]:
                    self.batch_ms[int(batch)] = min(self.batch_ms.get(int(batch), float("inf")), int(time) / 1e6)
                case ["BENCH", _, "filter", _, "bytes", count]:
                    self.filter_bytes.add(int(count))
                case ["BENCH", _, "peak", _, "bytes", count]:
                    self.peak_bytes = max(self.peak_bytes, int(count))
                case _:
                    raise BenchError(f"a benchmark program printed {line!r}")


@dataclass(frozen=True)
class Program:
    """A program built on bench/harness, and how to run it."""

    path: Path
    variant: str = ""
    one_thread: bool = False
    # A folder with another libhdf5 for it to run on.
    libraries: Path | None = None

    def make(self, row: str, file: Path) -> None:
        self._run([self.path, "make", row, file])

    def check(self, row: str, file: Path) -> None:
        self._run([self.path, "check", row, file])

    def time_command(self, row: str, file: Path, reps: int) -> list[str | Path]:
        return [self.path, "time", row, file, str(reps), self.variant]

    def time(self, row: str, file: Path, reps: int) -> str:
        return self._run(self.time_command(row, file, reps))

    def _run(self, command: Sequence[str | Path]) -> str:
        settings = {"PENTAD_THREADS": "1"} if self.one_thread else {}
        return run(command, settings | ({"LD_LIBRARY_PATH": str(self.libraries)} if self.libraries else {}))
