"""`./dev bench scale`: the cost of an item at ten times the usual count, and the memory of a long stream."""

import argparse
import sys
import tempfile
from pathlib import Path

from .programs import Result
from .report import number, print_list, table
from .sides import Side, c_api, cpp_api

USUAL = {"objects": 20_000, "attributes": 10_000, "chunks": 100_000, "files": 10_000}
USUAL |= {"appends": 100_000, "flushes": 10_000}
# Ten times the items are a level deeper in their index, and leave the processor's caches.
MOST_GROWTH = 1.5
STREAMS = ("plain", "packed")
ROWS = (*USUAL, *STREAMS)
STREAM_BATCHES = 200
MOST_STREAM_BYTES = 10**9


def measure(side: Side, kind: str, count: int, root: Path) -> dict[str, Result]:
    """Times writing and reading once the folder is no longer empty, so that the files stay."""
    results = {"write": Result(), "read": Result()}
    with tempfile.TemporaryDirectory(dir=root) as folder:
        (Path(folder) / "keep").touch()
        for way, result in results.items():
            side.time(f"{kind}-{way}-{count}", Path(folder), result)
    return results


def compare(options: argparse.Namespace) -> bool:
    records, misses = [], []
    for kind in (kind for kind in USUAL if kind in options.rows):
        for name, side in {"C++": cpp_api(), "C API": c_api()}.items():
            print(f"Measuring {kind}", file=sys.stderr)
            usual, tenfold = (measure(side, kind, USUAL[kind] * times, options.dir) for times in (1, 10))
            records.append({"Items": f"{USUAL[kind]:,} {kind}, {name}"})
            for way in usual:
                before, after = usual[way].ms * 1000 / USUAL[kind], tenfold[way].ms * 100 / USUAL[kind]
                records[-1] |= {way.title(): number(before), f"{way.title()}, tenfold": number(after)}
                if after > MOST_GROWTH * before:
                    misses.append(f"{kind}, {name}: a {way} costs {after / before:.2f} times as much")
    if records:
        print(*table(records, options.markdown), "\nMicroseconds for one item.", sep="\n")
    for kind in (kind for kind in STREAMS if kind in options.rows):
        for way, result in measure(cpp_api(), kind, STREAM_BATCHES, options.dir).items():
            print(f"{kind} {way}: 20 GB in {number(result.ms / 1000)} s and {result.peak_bytes / 1e6:.0f} MB")
            if result.peak_bytes > MOST_STREAM_BYTES:
                misses.append(f"{kind} {way}: more than 1 GB of memory")
    print_list("Missed targets", misses)
    return not misses
