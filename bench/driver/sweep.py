"""`./dev bench sweep`: random datasets and access patterns, through the C API on libhdf5 and on Pentad."""

import argparse
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from .peers import HDF5_VERSIONS
from .programs import BenchError, Result, positive
from .report import number, table
from .sides import Side, c_api, reference, stock

# libhdf5 is stopped once it has taken this many times as long as Pentad, and has had time to load its plugins.
PATIENCE = 10
START_MS = 50
# A draw that seems slower than this is measured again, and is a miss if it stays so.
NOISE = 0.9
MOST_ROUNDS = 4


@dataclass
class Outcome:
    seed: int
    words: str
    theirs: Result
    ours: Result

    @property
    def ratio(self) -> float:
        return self.theirs.ms / self.ours.ms


def _empty(folder: Path) -> None:
    shutil.rmtree(folder)
    folder.mkdir()


def _check(seed: int, use: str, ours: Side, checker: Side, folder: Path) -> None:
    """Both libraries must read the same, or write what libhdf5 reads as the same."""
    digests = set()
    for side in (ours, checker):
        if use == "write":
            _empty(folder)
        digest = side.digest(f"{seed}-use", folder)
        digests.add(digest if use == "read" else checker.digest(f"{seed}-all", folder))
    if len(digests) > 1:
        raise BenchError(f"draw {seed}: Pentad and libhdf5 differ")


def measure(seed: int, folder: Path, words: list[str], threads: dict[str, str], checks: bool) -> Outcome:
    ours, maker = c_api().having(*words, **threads), reference().having(*words)
    outcome = Outcome(seed, maker.output(f"{seed}-describe", folder).splitlines()[0], Result(), Result())
    use = outcome.words.split()[0]
    _empty(folder)
    if use != "write":
        maker.output(f"{seed}-write", folder)

    for _ in range(MOST_ROUNDS):
        ours.time(f"{seed}-use", folder, outcome.ours)
        for version in HDF5_VERSIONS:
            limit = round(min(PATIENCE * outcome.ours.ms, 2 * outcome.theirs.ms)) + START_MS
            stock(version).having(*words).time(f"{seed}-use", folder, outcome.theirs, limit)
            if use == "write":
                _empty(folder)
        if outcome.ratio >= 1:
            break
    if checks:
        _check(seed, use, ours, maker, folder)
    return outcome


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--first", type=int, default=1, metavar="SEED", help="the first draw (default: 1)")
    parser.add_argument("--draws", type=positive, default=500, metavar="N", help="how many (default: 500)")
    parser.add_argument("--small", action="store_true", help="draw at most 16 MiB, and not 1 GiB")
    parser.add_argument("--cold", action="store_true", help="empty the page cache before each repetition")
    parser.add_argument("--one-thread", action="store_true", help="keep Pentad to one thread")
    parser.add_argument("--no-values", action="store_true", help="only time, without comparing the values")
    parser.add_argument("--worst", type=positive, default=15, metavar="N", help="draws to print (default: 15)")


def compare(options: argparse.Namespace) -> bool:
    chosen = [word for word in ("small", "cold") if getattr(options, word)]
    threads = {"PENTAD_THREADS": "1"} if options.one_thread else {}
    outcomes = []
    for seed in range(options.first, options.first + options.draws):
        outcomes.append(measure(seed, options.dir, chosen, threads, not options.no_values))
        print(f"{seed}: {outcomes[-1].ratio:.2f}x {outcomes[-1].words}", file=sys.stderr)

    outcomes.sort(key=lambda outcome: outcome.ratio)
    records = [
        {
            "Draw": f"{outcome.seed}: {outcome.words}",
            "libhdf5": number(outcome.theirs.ms),
            "Pentad": number(outcome.ours.ms),
            "Ratio": f"{number(outcome.ratio)}x",
        }
        for outcome in outcomes[: options.worst]
    ]
    slower = sum(outcome.ratio < NOISE for outcome in outcomes)
    print(*table(records, options.markdown), sep="\n")
    print(f"\nBest times in milliseconds. {slower} of {len(outcomes)} draws are below {NOISE}x libhdf5.")
    mean = geometric_mean(min(outcome.ratio, PATIENCE) for outcome in outcomes)
    print(f"Geometric mean, counting no draw above {PATIENCE}x: {mean:.2f}x")
    return not slower
