"""Interrupts workloads at each request to storage, and holds what is left against the promise."""

import errno
import os
import random

import pytest

from .effort import LONG_RUN
from .libraries import CLOSE, FLUSH, ORIGINS, Origin, PentadError
from .promise import assert_editable, assert_nothing_hidden, assert_old_or_new
from .recording import Recording, read_journal
from .workloads import WORKLOADS, at_random

if LONG_RUN:
    WORKLOADS = WORKLOADS | {f"random{seed}": at_random(seed) for seed in range(8)}
SAMPLED_ORIGINS = ["pentad", "pentad-latest", "earliest-narrow", "latest"]


def places(operations):
    return [(kind, position, len(data)) for kind, position, data in operations]


def fail_at(recording, stop, error):
    """Runs the workload again with one operation failing."""
    pentad, file = recording.pentad, recording.file
    file.write_bytes(recording.first_image)
    pentad.run({"op": "open_recorded", "file": str(file), "failing": stop, "error": error})
    refused = [[command for batch in recording.batches for command in (*batch, FLUSH)]]
    refused += [[{"op": "group", "path": "/refused"}], [FLUSH], [CLOSE]]
    if stop >= recording.ends[-1]:
        refused = [[*refused[0], CLOSE]]
    for commands in refused:
        with pytest.raises(PentadError, match=os.strerror(error)):
            pentad.run(*commands)
    # Nothing follows the failure, so the file is one of those that a kill leaves. Only times in headers may differ.
    assert places(read_journal(pentad)) == places(recording.operations[: stop + 1])


def verify(recording, state, tally):
    pentad, libhdf5, file = recording.pentad, recording.libhdf5, recording.file
    tally[state.cause] += 1
    if recording.tears_foreign_header(state):
        tally["limit: foreign header torn"] += 1
        return
    file.write_bytes(state.image)
    found = libhdf5.read(file)
    assert_old_or_new(found, *recording.flush_at(state.stop))
    assert pentad.check(file) == []
    assert_editable(file, recording.origin, found, pentad, libhdf5)
    assert pentad.check(file) == []

    file.write_bytes(state.image)
    assert_editable(file, recording.origin, found, libhdf5, pentad)
    assert pentad.check(file) == []

    file.write_bytes(state.image)
    assert_nothing_hidden(file, recording.origin, found, libhdf5, pentad)


def verify_crashes(recording, chance, tally):
    states = [*recording.kills(), *recording.power_cuts(chance, 12)]
    distinct = {(state.image, id(recording.flush_at(state.stop)[0])): state for state in reversed(states)}
    chosen = list(distinct.values())
    for state in chosen if LONG_RUN else chance.sample(chosen, min(len(chosen), 24)):
        try:
            verify(recording, state, tally)
        except Exception as error:
            error.add_note(f"{state.cause} at operation {state.stop}, losing {sorted(state.lost)}")
            raise


@pytest.mark.parametrize("origin", ORIGINS if LONG_RUN else SAMPLED_ORIGINS)
@pytest.mark.parametrize("workload", WORKLOADS)
def test_crash(libraries, file, workload, origin, tally):
    recording = Recording(libraries, file, ORIGINS[origin], WORKLOADS[workload])
    chance = random.Random(f"{workload} {origin}")
    verify_crashes(recording, chance, tally)

    stops = range(len(recording.operations))
    for stop in stops if LONG_RUN else chance.sample(stops, 4):
        for error in errno.ENOSPC, errno.EIO:
            fail_at(recording, stop, error)
            tally[errno.errorcode[error]] += 1


# libhdf5 2.0 cannot read its own images of the other workloads' files.
@pytest.mark.parametrize("workload", ["names", "plain_datasets"])
@pytest.mark.parametrize("settings", [{}, {"libver": "latest", "persistent": True}], ids=str)
def test_crash_while_a_cache_image_is_unpacked(libraries, file, workload, settings, tally):
    recording = Recording(libraries, file, Origin("libhdf5", cache_image=True, **settings), WORKLOADS[workload])
    assert b"MDCI" in recording.first_image
    verify_crashes(recording, random.Random(workload), tally)
