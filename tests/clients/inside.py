"""Runs one suite inside a client's environment: inside.py JOURNAL RUNNER MODULE SELECTION PATTERN

Each event goes to the journal at once, as a line of JSON, so that a crash shows which test was under way.
"""

import importlib
import json
import os
import re
import sys
import unittest
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TextIO

import pytest


class Journal:
    def __init__(self, file: TextIO) -> None:
        self._file = file

    def record(self, event: str, subject: str) -> None:
        print(json.dumps([event, subject]), file=self._file, flush=True)


class PytestRecorder:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self._journal.record("started", nodeid)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.when == "call" or not report.passed:
            self._journal.record(report.outcome, report.nodeid)


def run_pytest(journal: Journal, module: str, selection: str, pattern: str) -> bool:
    # Test names are relative to the root, and so the same in every environment.
    root = Path.cwd() if Path(module).exists() else Path(pytest.__file__).parents[1]
    options = ["-q", "--tb=short", "-p", "no:cacheprovider", f"--rootdir={root}", "--basetemp=temporary"]
    keywords = f"({selection}) and ({pattern})" if pattern else selection
    status = pytest.main([*options, "-m", "not network", "-k", keywords, "--pyargs", module], [PytestRecorder(journal)])
    return status in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED)


def cases(suite: unittest.TestSuite) -> Iterator[unittest.TestCase]:
    for test in suite:
        yield from cases(test) if isinstance(test, unittest.TestSuite) else [test]


def run_unittest(journal: Journal, module: str, pattern: str) -> bool:
    class Recorder(unittest.TextTestResult):
        def startTest(self, test: unittest.TestCase) -> None:
            journal.record("started", test.id())
            super().startTest(test)

        def addSuccess(self, test: unittest.TestCase) -> None:
            journal.record("passed", names[id(test)])
            super().addSuccess(test)

    tests = [test for test in cases(importlib.import_module(module).suite()) if pattern in test.id()]
    names = {id(test): test.id() for test in tests}  # PyTables' tests erase their names when they end.
    result_class: Any = Recorder
    result = unittest.TextTestRunner(resultclass=result_class).run(unittest.TestSuite(tests))
    for outcome, entries in ("skipped", result.skipped), ("failed", result.failures), ("failed", result.errors):
        for test, _ in entries:
            case = getattr(test, "test_case", test)  # A subtest counts as its test.
            journal.record(outcome, names.get(id(case)) or case.id())
    return bool(tests)


def main(path: str, runner: str, module: str, selection: str, pattern: str) -> int:
    with open(path, "w") as file:
        journal = Journal(file)
        if runner == "pytest":
            completed = run_pytest(journal, module, selection, pattern)
        elif runner == "as_h5py":
            sys.path[:0] = [str(Path(__file__).parent), str(Path(os.environ["PENTAD_BUILD_DIR"], "python"))]
            importlib.import_module("as_h5py").install()
            completed = run_pytest(journal, module, selection, pattern)
        else:
            completed = run_unittest(journal, module, pattern)
        for library in set(
            re.findall(r"/.*/lib(?:hdf5|netcdf)[^/\n]*$", Path("/proc/self/maps").read_text(), re.MULTILINE)
        ):
            journal.record("mapped", library)
    return 0 if completed else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
