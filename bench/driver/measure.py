"""Measures one row: makes its files, then has the contestants take turns."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from .peers import BUILD, FLOOR, HDF5_VERSIONS, PENTAD, RUST_BUILDS, libhdf5, rust_probe
from .programs import BenchError, Program, Result, run
from .rows import Row


@dataclass
class Line:
    """Pentad in one mode on one file, and what it is compared with."""

    row: Row
    target: float
    mapped: bool
    own_file: bool
    pentad: Result
    one_thread: Result
    # libhdf5's own program on the drop-in, on the row's leading line.
    c_api: Result | None
    libhdf5: dict[str, Result]
    huge_pages: list[Result]
    rust: dict[str, Result]
    floors: list[Result]
    # Whether this is the row's line in the geometric means.
    leads: bool
    # Pentad's results on the rows that must stay flat.
    flat: dict[str, Result]


class Contest:
    """The contestants of one row. Each `enter` returns a result that `hold` fills in."""

    def __init__(self, folder: Path, reps: int) -> None:
        self._folder = folder
        self._reps = reps
        self._turns: list[tuple[Result, Callable[[], str]]] = []
        self._files: dict[tuple[Program, str], Path] = {}

    def file_by(self, writer: Program, row: str) -> Path:
        """The row's file as `writer` makes it. Each libhdf5 checks those that Pentad makes."""
        writer = replace(writer, variant="")
        if (writer, row) not in self._files:
            file = self._files[writer, row] = self._folder / f"{len(self._files)}.h5"
            writer.make(row, file)
            if writer.path == PENTAD.path or writer.libraries:
                for version in HDF5_VERSIONS:
                    libhdf5(version).check(row, file)
        return self._files[writer, row]

    def enter(self, program: Program, row: Row, writer: Program) -> Result:
        """`program` reads what `writer` made, unless the row writes."""
        made = self.file_by(program if row.writes else writer, row.name)
        file = self._folder / "timed.h5" if row.writes else made
        result = self._enter(lambda: program.time(row.name, file, self._reps))
        result.file_bytes = (next(made.iterdir()) if made.is_dir() else made).stat().st_size
        return result

    def enter_rust(self, features: str, row: Row, mapped: bool) -> Result:
        probe = rust_probe(features)

        def time(reps: int) -> str:
            with tempfile.TemporaryDirectory(dir=self._folder) as folder:
                return run([probe, folder, row.name, str(reps)])

        # Every repetition must start from a fresh open. A map that the probe keeps would be spared its page faults.
        if mapped and row.already_open:
            return self._enter(lambda: "".join(time(1) for _ in range(self._reps)))
        return self._enter(lambda: time(self._reps))

    def hold(self, rounds: int) -> None:
        for round_number in range(rounds):
            # Going back and forth gives each contestant different predecessors.
            for result, turn in self._turns[:: -1 if round_number % 2 else 1]:
                result.add(turn())

    def _enter(self, turn: Callable[[], str]) -> Result:
        result = Result()
        self._turns.append((result, turn))
        return result


def reference_writer() -> Program:
    """The libhdf5 whose files all readers read. It writes the oldest format, and Pentad's own files cover the newer."""
    return libhdf5(HDF5_VERSIONS[0])


def modes(row: Row) -> list[tuple[float, bool]]:
    """The row's targets, each with whether it is for mapped access."""
    both = [(row.target, False), (row.mapped_target, True)]
    return [(target, mapped) for target, mapped in both if target is not None]


def measure(row: Row, folder: Path, reps: int, rounds: int) -> list[Line]:
    """`folder` is empty, and takes the row's files."""
    contest = Contest(folder, reps)
    reference = reference_writer()
    peers = {version: contest.enter(libhdf5(version), row, reference) for version in HDF5_VERSIONS}
    huge_pages = [
        contest.enter(replace(libhdf5(version), variant="huge-pages"), row, reference)
        for version in HDF5_VERSIONS
        if row.large_array
    ]

    drop_in = replace(libhdf5(HDF5_VERSIONS[-1]), libraries=BUILD / "lib/pentad/hdf5-2")
    if not (BUILD / "lib/pentad/hdf5-2/libhdf5.so.320").exists():
        raise BenchError("the drop-in libhdf5 has not been built")

    lines: list[Line] = []
    for target, mapped in modes(row):
        variant = "mapped" if mapped else ""
        pentad = replace(PENTAD, variant=variant)
        rust = {build: contest.enter_rust(build, row, mapped) for build in RUST_BUILDS[mapped] if row.in_rust}
        floor_variants = ["", "unreserved"] if row.writes else [variant]
        floors = [contest.enter(replace(FLOOR, variant=each), row, FLOOR) for each in floor_variants if row.floor]
        for writer in [reference] if row.writes else [reference, PENTAD]:
            result = contest.enter(pentad, row, writer)
            line = Line(
                row=row,
                target=target,
                mapped=mapped,
                own_file=writer is PENTAD,
                pentad=result,
                one_thread=contest.enter(replace(pentad, one_thread=True), row, writer),
                c_api=None if lines else contest.enter(drop_in, row, reference),
                libhdf5=peers,
                huge_pages=huge_pages,
                rust=rust,
                floors=floors,
                leads=not lines,
                flat={
                    name: result if name == row.name else contest.enter(pentad, replace(row, name=name), writer)
                    for name in row.flat
                },
            )
            lines.append(line)

    contest.hold(rounds)
    return lines
