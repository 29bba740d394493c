"""The sets of rows and their targets. bench/harness/rows.c says what work each row does."""

from dataclasses import dataclass

FLOOR_MARGIN = 1.10
SIZE_MARGIN = 1.03
GROWTH_MARGIN = 1.10


@dataclass(frozen=True)
class Row:
    name: str
    # How many times as fast as libhdf5 Pentad must be, by default and through a memory map. None skips that mode.
    target: float | None
    mapped_target: float | None = None
    # Repetitions in each process. Short rows need more to find their best.
    reps: int = 3
    writes: bool = False
    compressed: bool = False
    # Whether the row is also timed with no file format. Coming within FLOOR_MARGIN of that is as good as the target.
    floor: bool = False
    # Whether it reads into an array large enough for huge pages to matter.
    large_array: bool = False
    in_rust: bool = True
    # Whether rust-hdf5's probe keeps the file open between repetitions.
    already_open: bool = False
    filter_bytes: int | None = None
    # Rows, run in batches, whose last batch may take at most GROWTH_MARGIN times as long as their first.
    flat: tuple[str, ...] = ()


@dataclass(frozen=True)
class RowSet:
    rows: tuple[Row, ...]
    # For the geometric mean of the speed-ups over each peer.
    libhdf5_target: float
    rust_target: float


CORE = RowSet(
    rows=(
        Row("contig-write", 1.3, writes=True, floor=True),
        Row("contig-read", 5, floor=True, large_array=True),
        Row("contig-view", None, mapped_target=1, floor=True),
        Row("into-read", 1.7, floor=True, already_open=True),
        Row("into-slice", 1.1, mapped_target=1.8, floor=True, already_open=True),
        Row("chunked-write", 1.6, writes=True, floor=True),
        Row("chunked-read", 5, floor=True, large_array=True),
        Row("chunked-into-read", 2.2, floor=True, already_open=True),
        Row("chunked-into-slice", 1.3, mapped_target=2, floor=True, already_open=True),
        Row("slice-read", 1.3),
        Row("deflate-write", 4, reps=2, writes=True, compressed=True),
        Row("deflate-read", 6, compressed=True, large_array=True),
        Row("deflate-slice", 4, compressed=True),
        Row("small-write", 15, reps=5, writes=True),
        Row("small-read", 15, reps=5),
        Row("attr-write", 8, reps=10, writes=True),
        Row("append", 1.7, reps=10, writes=True),
        Row("partial-chunks", 20, reps=5, in_rust=False, filter_bytes=400_000),
        Row("few-slots", 8, reps=10, in_rust=False, filter_bytes=720_000),
        Row("many-files", 7, reps=2, floor=True, in_rust=False, flat=("many-files", "one-file")),
    ),
    libhdf5_target=4,
    rust_target=2,
)
