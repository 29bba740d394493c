"""The command line of `./dev clients`."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from .environments import ENVIRONMENTS, ROOT, Environment
from .suites import SUITES, Suite

BUILD = Path(os.environ.get("PENTAD_BUILD_DIR", ROOT / "build/release")).resolve()
SUITE_NAMES = [suite.name for suite in SUITES]
ENVIRONMENT_NAMES = [environment.name for environment in ENVIRONMENTS]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="./dev clients",
        description="Installs programs that use libhdf5, and runs their own test suites under `pentad run`.",
        epilog="The clients go to build/clients, or to the folder $PENTAD_CLIENTS.",
    )
    names = SUITE_NAMES + ENVIRONMENT_NAMES
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"suites or environments: {', '.join(names)}")
    parser.add_argument("--quick", action="store_true", help="leave out the suites that take minutes")
    parser.add_argument("--stock", action="store_true", help="run on the clients' own libhdf5, for comparison")
    parser.add_argument("-k", dest="pattern", default="", metavar="TEXT", help="only tests with this in their name")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in names]:
        parser.error(f"no suite or environment {', '.join(unknown)}; choose from {', '.join(names)}")
    return arguments


def chosen_runs(names: list[str], quick: bool) -> list[tuple[Suite, Environment]]:
    suites = set(names) & set(SUITE_NAMES) or SUITE_NAMES
    environments = set(names) & set(ENVIRONMENT_NAMES) or ENVIRONMENT_NAMES
    return [
        (suite, environment)
        for suite in SUITES
        for environment in suite.environments
        if suite.name in suites and environment.name in environments and (suite.quick or not quick)
    ]


def execute(
    launcher: list[str], python: Path, arguments: list[str], tests: Path | None, log: Path
) -> tuple[int, dict[str, list[str]]]:
    """Runs inside.py in a new folder with any `tests`. Returns its exit status, and its journal's subjects by event."""
    events: dict[str, list[str]] = defaultdict(list)
    with tempfile.TemporaryDirectory(prefix="pentad-clients-") as folder, log.open("w") as output:
        if tests:
            shutil.copytree(tests, folder, dirs_exist_ok=True)
        journal = Path(folder, "journal")
        journal.touch()
        inside = Path(__file__).with_name("inside.py")
        status = subprocess.run(
            [*launcher, python, "-I", "-X", "faulthandler", inside, journal, *arguments],
            cwd=folder,
            # Some tests run ncdump.
            env=os.environ | {"PATH": f"{python.parent}:{os.environ['PATH']}", "PENTAD_BUILD_DIR": str(BUILD)},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        ).returncode
        for event, subject in map(json.loads, journal.read_text().splitlines()):
            events[event].append(subject)
    return status, events


def library_problems(suite: Suite, mapped: list[str]) -> list[str]:
    problems = []
    for stem, is_ours in (
        dict.fromkeys(suite.ours, True) | ({"libnetcdf": False} if suite.keeps_libnetcdf else {})
    ).items():
        paths = [path for path in map(Path, mapped) if path.name.startswith(stem)]
        problems += [f"loaded {path}" for path in paths if path.is_relative_to(BUILD / "lib/pentad") != is_ours]
        problems += [] if paths else [f"loaded no {stem}"]
    return problems


def run(suite: Suite, environment: Environment, pattern: str, stock: bool) -> bool:
    known = suite.known_failures(environment)
    log = BUILD / f"clients/{suite.name}-{environment.name}.log"
    log.parent.mkdir(parents=True, exist_ok=True)
    is_package = suite.runner == "as_h5py"
    launcher = [] if stock or is_package else [str(BUILD / "bin/pentad"), "run"]
    if suite.keeps_libnetcdf:
        launcher = ["env", "PENTAD_KEEP_LIBNETCDF=1", *launcher]
    arguments = [suite.runner, suite.module, suite.selection, pattern]
    status, events = execute(
        launcher, environment.python, arguments, suite.folder(environment) if suite.folder else None, log
    )

    failed = set(events["failed"])
    passed = set(events["passed"]) - failed
    skipped = set(events["skipped"]) - failed - passed
    problems = [f"failed: {test}" for test in sorted(failed - known)]
    if status != 0:
        last = f"the last test to start was {events['started'][-1]}" if events["started"] else "no test ran"
        problems.append(f"ended with status {status}; {last}")
    elif is_package:
        problems += [f"loaded {path}" for path in events["mapped"]]
    elif not stock:
        problems += library_problems(suite, events["mapped"])

    counts = f"{len(passed)} passed, {len(failed)} failed ({len(failed & known)} known), {len(skipped)} skipped"
    print(f"{suite.name} in {environment.name}: {counts}")
    notes = [] if stock else [f"passes, though listed as failing: {test}" for test in sorted(passed & known)]
    for line in notes + problems + ([f"see {log}"] if problems else []):
        print(f"  {line}")
    sys.stdout.flush()
    return not problems


def main() -> int:
    arguments = parse_arguments()
    runs = chosen_runs(arguments.names, arguments.quick)
    if arguments.stock:
        runs = [(suite, environment) for suite, environment in runs if suite.runner != "as_h5py"]
    if not runs:
        print("clients: no suite fits these choices", file=sys.stderr)
        return 2
    success = True
    for suite, environment in runs:
        if environment.available:
            environment.install()
            success &= run(suite, environment, arguments.pattern, arguments.stock)
        else:
            print(f"{suite.name} in {environment.name}: skipped, because micromamba is not on the PATH")
    return 0 if success else 1


if __name__ == "__main__":
    sys.exit(main())
