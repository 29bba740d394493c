"""Pentad and libhdf5 edit one file in turn, and after each turn both must find in it what the model holds."""

from dataclasses import replace

import pytest

from .edits import Editor, RandomEditor
from .effort import LONG_RUN
from .libraries import FLUSH, ORIGINS, Origin
from .model import Model


def assert_holds(libraries, file, origin, model):
    expected = model.content()
    for name, library in libraries.items():
        found = library.read(file)
        assert found.content() == expected, f"as {name} reads it"
        # Pentad keeps a header alive if the table of shared messages may point to a dataspace that it replaced.
        assert set(found.spare_link_counts()) <= ({0, 1} if 1 in origin.shared_messages else {0})
    assert libraries["pentad"].check(file) == []


def take_turns(libraries, file, origin, editor, turns):
    """Each turn is a library's name, and a function that returns edits."""
    libraries[origin.library].create(file, origin)
    for name, make_edits in turns:
        editor.keeps_places = libraries[name].keeps_places
        libraries[name].edit(file, origin, make_edits())
        assert_holds(libraries, file, origin, editor.model)


@pytest.mark.parametrize("seed", range(20 if LONG_RUN else 1))
@pytest.mark.parametrize("origin_name", ORIGINS)
def test_random_edits(libraries, file, origin_name, seed):
    origin = ORIGINS[origin_name]
    # In about one such history in 40, even by itself, libhdf5 2.0 never finishes closing a file that has both.
    origin = replace(origin, persistent=origin.persistent and not origin.paged)
    editor = RandomEditor(Model.empty(origin.ordered), f"{origin_name} {seed}", scale=200)
    by_libhdf5 = "libhdf5", lambda: editor.edit(20)
    by_pentad = "pentad", lambda: [*editor.edit(10), FLUSH, *editor.edit(5), FLUSH, *editor.edit(5)]
    take_turns(libraries, file, origin, editor, [by_libhdf5, by_pentad] * 5)


def test_shared_dataspaces_outlive_their_first_users(libraries, file):
    editor = Editor(Model.empty())

    def create():
        editor.dataset("/resized", [3], max_shape=[None], chunks=[2])
        editor.dataset("/deleted", [5])
        return editor.take()

    def change():
        editor.append("/resized", 1)
        editor.do("remove", "/deleted")
        return editor.take()

    def create_again():
        editor.do("remove", "/resized")
        editor.dataset("/in_its_place", [500])
        return editor.take() + create()

    turns = [("libhdf5", create), ("pentad", change), ("libhdf5", create_again)]
    take_turns(libraries, file, Origin("libhdf5", shared_messages=(1,)), editor, turns)


def test_shared_attributes(libraries, file):
    editor = RandomEditor(Model.empty(), 0, scale=20)

    def begin():
        for path, count in ("/", 12), ("/compact", 3), ("/dense", 12):
            if path != "/":
                editor.do("group", path)
            for number in range(count):
                editor.do("set_attribute", path, name=f"a{number}", shape=[1], values=[number])
        return editor.take()

    turns = [("libhdf5", begin), *[("pentad", lambda: editor.edit(10))] * 5]
    take_turns(libraries, file, Origin("libhdf5", shared_messages=(1, 3, 12)), editor, turns)


@pytest.mark.parametrize("first, second", [("pentad", "libhdf5"), ("libhdf5", "pentad")])
@pytest.mark.parametrize("origin_name", ORIGINS if LONG_RUN else ["v108"])
def test_thousands_of_names(libraries, file, origin_name, first, second):
    """Enough for B-trees of three levels, and for heaps whose indirect blocks hold others."""
    origin = ORIGINS[origin_name]
    editor = RandomEditor(Model.empty(origin.ordered), origin_name, scale=1)

    def add(count):
        for _ in range(count):
            editor.soft_link("/" + editor.name(400))
            editor.set_attribute("/", editor.name(), 100)
        return editor.take()

    def keep(count):
        root = editor.model["/"]
        for name in editor.random.sample(sorted(root.links), len(root.links) - count):
            editor.do("remove", "/" + name)
        for name in editor.random.sample(sorted(root.attributes), len(root.attributes) - count):
            editor.do("remove_attribute", "/", name=name)
        return editor.take()

    turns = [
        (first, lambda: add(1500)),
        (second, lambda: keep(1000) + add(500)),
        (first, lambda: keep(50) + add(20)),
        (second, lambda: keep(0) + add(10)),
    ]
    take_turns(libraries, file, origin, editor, turns)


@pytest.mark.parametrize("first, second", [("pentad", "libhdf5"), ("libhdf5", "pentad")])
@pytest.mark.parametrize(
    "libver, max_shape, length",
    [
        ("v108", [None, 1], 5000),
        ("latest", [None, None], 6000),
        ("latest", [6000, 1], 6000),
        ("latest", [None, 1], 140000),
    ],
    ids=["btree1", "btree2", "paged-fixed-array", "paged-extensible-array"],
)
def test_large_chunk_indexes(libraries, file, libver, max_shape, length, first, second):
    origin = ORIGINS["pentad" if libver == "v108" else "pentad-latest"]
    editor = Editor(Model.empty())

    def create():
        editor.do("dataset", "/d", shape=[length, 1], max_shape=max_shape, chunks=[1, 1], fill=-1)
        editor.write("/d", [length - 4900, 0], [4800, 1])
        return editor.take()

    def cut_and_append(cut):
        editor.write("/d", [cut, 0], [3, 1])
        editor.do("resize", "/d", shape=[length - cut, 1])
        editor.append("/d", cut // 2)
        return editor.take()

    turns = [(first, create), (second, lambda: cut_and_append(1500)), (first, lambda: cut_and_append(2400))]
    take_turns(libraries, file, origin, editor, turns)


def test_libhdf5_fills_the_gap_that_a_narrowing_left(libraries, file):
    """A leaf of a version 1 B-tree loses its first chunk, so the leaf before it must end with another key."""
    editor, row = Editor(Model.empty()), 5 * 64

    def create():
        editor.do("dataset", "/d", shape=[3000, 2], max_shape=[None, None], chunks=[1, 1])
        editor.write("/d", [0, 0], [row, 1])
        editor.write("/d", [row, 1], [1, 1])
        editor.write("/d", [row + 1, 0], [2500, 1])
        return editor.take()

    def narrow():
        editor.do("resize", "/d", shape=[3000, 1])
        return editor.take()

    def widen():
        editor.do("resize", "/d", shape=[3000, 2])
        editor.write("/d", [row, 1], [1, 1])
        return editor.take()

    take_turns(libraries, file, ORIGINS["pentad"], editor, [("pentad", create), ("pentad", narrow), ("libhdf5", widen)])
