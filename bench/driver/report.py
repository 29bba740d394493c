"""Judges measurements against their targets, and lays them out."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import geometric_mean

from .measure import Line
from .programs import Result
from .rows import FLOOR_MARGIN, GROWTH_MARGIN, SIZE_MARGIN, RowSet

C_API_TARGET = 3
# A ratio this close to one is within the noise.
TIE = 0.95

LEGEND = (
    "Best times in milliseconds, with the fastest version or build of each peer. Readers read the file that libhdf5\n"
    "wrote unless it says otherwise; rust-hdf5 reads its own. Huge is libhdf5 reading into huge pages, and Floor the\n"
    "same bytes moved with no file format. Peak is Pentad / Pentad on one thread / libhdf5; File is Pentad / libhdf5.\n"
    "C API is the program built for libhdf5 2.2, unchanged, on Pentad's drop-in."
)


def _best_ms(results: Iterable[Result]) -> float | None:
    return min((result.ms for result in results), default=None)


def _fastest(results: Mapping[str, Result]) -> tuple[str, Result]:
    return min(results.items(), key=lambda entry: entry[1].ms)


def speedup_over(result: Result, peers: Mapping[str, Result]) -> float:
    return _fastest(peers)[1].ms / result.ms


def _label(line: Line) -> str:
    mapped = line.mapped and line.row.target is not None
    return line.row.name + ", mapped" * mapped + ", own file" * line.own_file


def _growth(result: Result) -> float:
    return result.batch_ms[max(result.batch_ms)] / result.batch_ms[0]


def _on_floor(line: Line) -> bool:
    floor = _best_ms(line.floors)
    return floor is not None and line.pentad.ms <= FLOOR_MARGIN * floor


def _speed_misses(line: Line) -> Iterator[str]:
    if (speedup := speedup_over(line.pentad, line.libhdf5)) < line.target:
        yield f"{speedup:.2f}x libhdf5, where the target is {line.target:g}x"
    if line.rust and (speedup := speedup_over(line.pentad, line.rust)) < 1:
        yield f"slower than rust-hdf5, at {speedup:.2f}x"


def _misses(line: Line) -> Iterator[str]:
    row = line.row
    if not _on_floor(line):
        yield from _speed_misses(line)
    if line.c_api and (speedup := speedup_over(line.c_api, line.libhdf5)) < TIE:
        yield f"the C API is slower than libhdf5's, at {speedup:.2f}x"
    if row.compressed and (row.writes or line.own_file):
        size = max(line.pentad.file_bytes, line.one_thread.file_bytes)
        reference = min(result.file_bytes for result in line.libhdf5.values())
        if size > SIZE_MARGIN * reference:
            yield f"the file is {size / reference - 1:.1%} larger than libhdf5's"
    seen = line.pentad.filter_bytes | line.one_thread.filter_bytes
    if row.filter_bytes is not None and seen != {row.filter_bytes}:
        yield f"the filter saw {' or '.join(f'{count:,}' for count in sorted(seen))} bytes, not {row.filter_bytes:,}"
    for name, result in line.flat.items():
        if _growth(result) > GROWTH_MARGIN:
            yield f"the last batch of {name} takes {_growth(result):.2f} times as long as the first"


def number(value: float | None) -> str:
    """Three significant digits, without an exponent."""
    return "" if value is None else f"{value:.{max(0, 2 - math.floor(math.log10(value)))}f}"


def _ratio(result: Result, peers: Mapping[str, Result]) -> str:
    return f"{number(speedup_over(result, peers))}x" if peers else ""


def _peer(results: Mapping[str, Result]) -> str:
    if not results:
        return ""
    name, result = _fastest(results)
    return f"{number(result.ms)} ({name})"


def _verdict(line: Line) -> str:
    if any(_misses(line)):
        return "MISSED"
    return "on floor" if any(_speed_misses(line)) else "met"


def _cells(line: Line) -> dict[str, str]:
    peer = _fastest(line.libhdf5)[1]
    return {
        "Row": _label(line),
        "libhdf5": _peer(line.libhdf5),
        "Huge": number(_best_ms(line.huge_pages)),
        "rust-hdf5": _peer(line.rust),
        "Floor": number(_best_ms(line.floors)),
        "Pentad": number(line.pentad.ms),
        "vs libhdf5": _ratio(line.pentad, line.libhdf5),
        "Target": f"{line.target:g}x",
        "vs rust": _ratio(line.pentad, line.rust),
        "One thread": f"{number(line.one_thread.ms)} ({_ratio(line.one_thread, line.libhdf5)})",
        "C API": f"{number(line.c_api.ms)} ({_ratio(line.c_api, line.libhdf5)})" if line.c_api else "",
        "Peak MiB": " / ".join(f"{result.peak_bytes / 2**20:.0f}" for result in (line.pentad, line.one_thread, peer)),
        "File KiB": f"{number(line.pentad.file_bytes / 1024)} / {number(peer.file_bytes / 1024)}",
        "Result": _verdict(line),
    }


def table(records: Sequence[Mapping[str, str]], markdown: bool) -> Iterator[str]:
    widths = {title: max(len(title), *(len(record[title]) for record in records)) for title in records[0]}
    first = next(iter(widths))
    heading = {title: title for title in widths}
    rule = {title: "-" * (width - 1) + (":" if markdown and title != first else "-") for title, width in widths.items()}
    for record in [heading, rule, *records]:
        cells = [f"{record[title]:{'<' if title == first else '>'}{width}}" for title, width in widths.items()]
        yield f"| {' | '.join(cells)} |" if markdown else "  ".join(cells)


def print_list(title: str, items: Sequence[str]) -> None:
    if items:
        print(f"\n{title}:", *(f"- {item}" for item in items), sep="\n")


def _notes(lines: Sequence[Line]) -> Iterator[str]:
    for line in (line for line in lines if line.leads):
        if line.row.filter_bytes is not None:
            ours, theirs = max(line.pentad.filter_bytes), max(_fastest(line.libhdf5)[1].filter_bytes)
            yield f"{line.row.name}: the filter sees {ours:,} bytes under Pentad and {theirs:,} under libhdf5"
        for name, result in line.flat.items():
            yield f"{name}: Pentad's last batch takes {_growth(result):.2f} times as long as its first"


def report(row_set: RowSet, lines: Sequence[Line], markdown: bool) -> bool:
    """Prints the table, the missed targets and the geometric means. Returns whether every target was met."""
    misses = [f"{_label(line)}: {miss}" for line in lines for miss in _misses(line)]
    leading = [line for line in lines if line.leads]
    means = []
    for name, target, pairs in [
        ("libhdf5", row_set.libhdf5_target, [(line, line.libhdf5) for line in leading]),
        ("rust-hdf5", row_set.rust_target, [(line, line.rust) for line in leading if line.rust]),
    ]:
        if not pairs:
            continue
        mean = geometric_mean(speedup_over(line.pentad, peers) for line, peers in pairs)
        alone = geometric_mean(speedup_over(line.one_thread, peers) for line, peers in pairs)
        means.append(f"{mean:.2f}x {name} over {len(pairs)} rows (target {target:g}x; {alone:.2f}x on one thread)")
        # The target is for the whole set.
        if mean < target and len(leading) == len(row_set.rows):
            misses.append(f"geometric mean: {mean:.2f}x {name}, where the target is {target:g}x")
    mean = geometric_mean(speedup_over(line.c_api, line.libhdf5) for line in leading if line.c_api)
    means.append(f"{mean:.2f}x libhdf5 through the C API (target {C_API_TARGET:g}x)")
    if mean < C_API_TARGET and len(leading) == len(row_set.rows):
        misses.append(f"geometric mean: {mean:.2f}x libhdf5 through the C API, where the target is {C_API_TARGET:g}x")

    print(*table([_cells(line) for line in lines], markdown), "", LEGEND, sep="\n")
    print_list("Notes", list(_notes(lines)))
    print_list("Missed targets", misses)
    print_list("Geometric means", means)
    return not misses
