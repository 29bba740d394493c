"""A classic file that is edited stays whole, wherever a kill or a full disk stops the writing."""

import os
import signal
import subprocess
from pathlib import Path

import pytest
from libnetcdf import FORMATS

STAGES = 8
ROOT = Path(__file__).parents[2]


class Editor:
    """c/interrupted.c on one library."""

    def __init__(self, library, program):
        self.program = program
        source, headers = Path(__file__).parent / "c/interrupted.c", ROOT / "compat/netcdf/include"
        linking = [library.path, f"-Wl,-rpath,{library.path.parent}", "-rdynamic"]
        subprocess.run(["cc", f"-I{headers}", source, *linking, "-o", program], check=True)

    def __call__(self, path, file_format, last_stage, *fault):
        """The exit status, and each event as a word and a number."""
        command = [self.program, path, *map(str, (FORMATS[file_format], last_stage, *fault))]
        result = subprocess.run(
            command, capture_output=True, text=True, env=os.environ | {"PENTAD_DURABILITY": "power"}
        )
        return result.returncode, [(word, int(number)) for word, number in map(str.split, result.stdout.splitlines())]


@pytest.fixture(scope="module")
def editors(ours, stock, tmp_path_factory):
    folder = tmp_path_factory.mktemp("editors")
    return Editor(ours, folder / "ours"), Editor(stock, folder / "stock")


@pytest.mark.parametrize(("file_format", "fault"), [("cdf1", "kill"), ("cdf5", "kill"), ("cdf2", "full")])
def test_each_stage_is_done_wholly_or_not_at_all(editors, stock, tmp_path, file_format, fault):
    edit, edit_on_stock = editors
    path = tmp_path / "file.nc"
    states = []
    for stage in range(STAGES + 1):
        assert edit_on_stock(path, file_format, 0)[0] == 0
        original = path.read_bytes()
        assert edit_on_stock(path, file_format, stage)[0] == 0
        states.append(stock.describe(path))

    path.write_bytes(original)
    status, events = edit(path, file_format, STAGES)
    assert (status, stock.describe(path)) == (0, states[-1])
    steps = sum(word in ("write", "resize", "rename") for word, _ in events)
    assert steps > 50
    for step in range(steps):
        path.write_bytes(original)
        status, events = edit(path, file_format, STAGES, fault, step)
        assert status == (-signal.SIGKILL if fault == "kill" else 3)
        flushed = sum(word == "flushed" for word, _ in events)
        is_whole = stock.describe(path) in states[flushed : flushed + 2]
        assert is_whole, f"stopped in stage {flushed + 1}, after {events[-3:]}"
    if fault == "full":
        assert list(tmp_path.iterdir()) == [path]


def test_one_step_publishes_each_stage_and_it_follows_a_barrier(editors, tmp_path):
    edit, path = editors[0], tmp_path / "file.nc"
    edit(path, "cdf1", 0)
    events = edit(path, "cdf1", STAGES)[1]
    ends = [events[place - 2 : place] for place, (word, _) in enumerate(events) if word == "flushed"]
    assert [before for (before, _), _ in ends] == ["barrier"] * STAGES
    assert [word for _, (word, _) in ends] == ["write"] * 3 + ["rename"] * 4 + ["write"]
    count = ("write", 4)
    assert (ends[0][1], ends[-1][1], events.count(count)) == (count, count, 2)
