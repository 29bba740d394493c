"""Records what Pentad asks of storage during a workload, and builds the files that a crash could have left."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cache
from itertools import groupby, pairwise
from typing import NamedTuple

from .edits import Editor
from .libraries import CLOSE, FLUSH
from .model import Model

SECTOR = 512
PAGE = 4096


class Operation(NamedTuple):
    kind: str
    position: int
    data: bytes

    def apply_to(self, image):
        end = self.position + len(self.data)
        image.extend(bytes(max(end - len(image), 0)))
        if self.kind == "resize":
            del image[end:]
        image[self.position : end] = self.data

    def pieces(self, size):
        """Cut at each multiple of `size` in the file."""
        edges = range(size - self.position % size, len(self.data), size)
        spans = pairwise([0, *edges, len(self.data)])
        return [Operation(self.kind, self.position + start, self.data[start:stop]) for start, stop in spans]


def read_journal(pentad):
    return [Operation(kind, position, bytes.fromhex(data)) for kind, position, data in pentad.run({"op": "journal"})]


@dataclass
class State:
    """A file as a crash left it, before the operation numbered `stop` was done."""

    stop: int
    cause: str
    image: bytes
    # The numbers of the operations that had begun but were not stored, in whole or in part.
    lost: frozenset = frozenset()
    torn: frozenset = frozenset()


class Recording:
    def __init__(self, libraries, file, origin, workload):
        self.file, self.origin = file, origin
        self.pentad, self.libhdf5 = libraries["pentad"], libraries["libhdf5"]
        editor = Editor(Model.empty(origin.ordered))
        editor.keeps_places = libraries[origin.library].keeps_places
        steps = workload(editor)
        next(steps)
        libraries[origin.library].create(file, origin, editor.take())
        self.first_image = file.read_bytes()
        self.snapshots = [self.libhdf5.read(file)]

        editor.keeps_places = True
        self.batches, self.ends, expected = [], [], []
        self.opened = self.pentad.run({"op": "open_recorded", "file": str(file)})
        for _ in steps:
            self.batches.append(editor.take())
            self.ends.append(self.pentad.run(*self.batches[-1], FLUSH))
            expected.append(editor.model.content())
        self.pentad.run(CLOSE)
        self.operations = read_journal(self.pentad)
        self.image_before = cache(self.image_before)
        assert self.image_before(len(self.operations)) == file.read_bytes()

        for end, content in zip(self.ends, expected, strict=True):
            file.write_bytes(self.image_before(end))
            self.snapshots.append(self.libhdf5.read(file))
            assert self.snapshots[-1].content() == content

    def image_before(self, stop):
        return self.image_with(self.first_image, self.operations[:stop])

    @staticmethod
    def image_with(start, operations):
        image = bytearray(start)
        for operation in operations:
            operation.apply_to(image)
        return bytes(image)

    def flush_at(self, stop):
        """The file before the flush that was under way, that flush's edits, and the file after it."""
        done = bisect_right(self.ends, stop)
        if done == len(self.ends):
            return self.snapshots[-1], [], self.snapshots[-1]
        return self.snapshots[done], self.batches[done], self.snapshots[done + 1]

    def kills(self):
        """The process dies between any two operations, or at a page's edge inside a write."""
        for stop, operation in enumerate(self.operations):
            before, pages = self.image_before(stop), operation.pieces(PAGE)
            yield State(stop, "cut", before)
            for count in range(1, len(pages)):
                yield State(stop, "torn", self.image_with(before, pages[:count]), torn=frozenset([stop]))

    def epochs(self):
        """The numbers of the operations between one barrier and the next."""
        runs = groupby(range(len(self.operations)), lambda number: self.operations[number].kind == "barrier")
        return [list(numbers) for is_barrier, numbers in runs if not is_barrier]

    def power_cuts(self, random, count):
        """Any sector written since the last barrier may be lost, and so may a change of size."""
        for epoch in self.epochs():
            sectors = [(number, piece) for number in epoch for piece in self.operations[number].pieces(SECTOR)]
            for _ in range(count):
                share = random.random()
                kept, lost = [], set()
                for number, piece in sectors:
                    kept.append((number, piece)) if random.random() < share else lost.add(number)
                image = self.image_with(self.image_before(epoch[0]), [piece for _, piece in kept])
                torn = lost & {number for number, _ in kept}
                yield State(epoch[-1], "power", image, frozenset(lost), frozenset(torn))

    def tears_foreign_header(self, state):
        """Whether a crash tore the first rewriting of a header that libhdf5 began too close to a sector's end."""
        opened = self.image_before(self.opened)

        def is_such(number):
            _, position, data = self.operations[number]
            is_first = all(earlier.position != position for earlier in self.operations[self.opened : number])
            is_foreign = self.origin.library == "libhdf5" and opened.startswith((b"OHDR", b"\x01"), position)
            return is_first and is_foreign and data.startswith(b"OHDR") and len(data) <= 53

        return any(is_such(number) for number in state.torn)
