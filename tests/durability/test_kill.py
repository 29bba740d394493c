"""Sends SIGKILL to a real writer."""

import json
import random
import signal
import time
from functools import cache
from itertools import chain

import pytest

from .edits import Editor
from .effort import LONG_RUN
from .libraries import CLOSE, FLUSH, ORIGINS, Pentad
from .model import Model
from .promise import assert_editable, assert_old_or_new

FLUSHES = 40
KILLS_PER_SEED = 50 if LONG_RUN else 20


def script(edit):
    edit.dataset("/plain", [1], max_shape=[None], chunks=[16])
    edit.dataset("/filtered", [1], max_shape=[None], chunks=[16], filtered=True)
    yield edit.take()
    for number in range(FLUSHES):
        edit.append("/plain", 30)
        edit.append("/filtered", 20)
        edit.do("dataset", f"/d{number}", shape=[3000], fill=number + 1)
        edit.write(f"/d{number}", [number], [1])
        edit.set_attribute("/", f"a{number % 12}", text=True)
        if number >= 3:
            edit.do("remove", f"/d{number - 3}")
        yield edit.take()


def kill_writer(program, file, batches, chance):
    """Returns how many flushes the writer reported, or nothing if it ran out of work first."""
    with Pentad(program) as writer:
        writer.run({"op": "open", "file": str(file)})
        awaited = chance.randrange(len(batches) - 10)
        for batch in batches[:awaited]:
            writer.run(*batch, FLUSH)
        for batch in batches[awaited : awaited + 10]:
            writer.send(*batch, FLUSH)
        time.sleep(chance.uniform(0, 0.001))
        writer.process.kill()
        replies = [json.loads(line) for line in writer.process.stdout]
        assert writer.process.wait() == -signal.SIGKILL
        assert not any("error" in reply for reply in replies)
        return awaited + len(replies) if len(replies) < 10 else None


@pytest.mark.parametrize("seed", range(10 if LONG_RUN else 1))
@pytest.mark.parametrize("origin_name", ["pentad", "pentad-latest"])
def test_kill(libraries, driver_program, file, origin_name, seed, tally):
    pentad, libhdf5, origin = libraries["pentad"], libraries["libhdf5"], ORIGINS[origin_name]
    setup, *batches = script(Editor(Model.empty()))
    pentad.create(file, origin, setup)

    # The same edits always give the same file, so an undisturbed run shows what each flush holds.
    images = [file.read_bytes()]
    pentad.run({"op": "open", "file": str(file)})
    for batch in batches:
        pentad.run(*batch, FLUSH)
        images.append(file.read_bytes())
    pentad.run(CLOSE)

    @cache
    def after(flushes):
        file.write_bytes(images[flushes])
        found = libhdf5.read(file)
        assert found.content() == Model.empty().apply(chain(setup, *batches[:flushes])).content()
        return found

    chance = random.Random(seed)
    for _ in range(KILLS_PER_SEED):
        done = None
        while done is None:
            file.write_bytes(images[0])
            done = kill_writer(driver_program, file, batches, chance)
        tally["SIGKILL"] += 1
        tally["SIGKILL that left a flush half written"] += file.read_bytes() not in images
        found = libhdf5.read(file)
        assert pentad.check(file) == []
        assert_editable(file, origin, found, *chance.sample([pentad, libhdf5], 2))
        assert_old_or_new(found, after(done), batches[done], after(done + 1))
