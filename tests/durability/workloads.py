"""Small scripts that between them change every structure. Each is a generator: what it does before its first `yield`
begins the file, and each later `yield` is a flush by Pentad."""

from .edits import RandomEditor


def names(edit):
    for path in "/a", "/b", "/a/inner", "/b/gone":
        edit.do("group", path, ordered=path == "/b")
    edit.dataset("/a/x", [3])
    edit.dataset("/b/y", [2])
    for path in "/a/soft", "/b/soft", "/b/gone/soft":
        edit.soft_link(path)
    yield
    edit.do("move", "/a/soft", to="/b/moved")
    yield
    edit.do("move", "/b/soft", to="/a/moved")
    yield
    edit.do("move", "/b/gone/soft", to="/a/rescued")
    edit.do("remove", "/b/gone")
    yield
    edit.do("hard_link", "/a/inner/x", target="/a/x")
    edit.do("group", "/b/new")
    edit.dataset("/b/new/z", [2])
    yield
    for old, new in ("/a/x", "/spare"), ("/b/y", "/a/x"), ("/spare", "/b/y"):
        edit.do("move", old, to=new)
    yield
    edit.do("group", "/c")
    edit.do("move", "/a/inner", to="/c/inner")
    edit.do("remove", "/a")
    yield
    edit.do("remove", "/b/y")
    edit.dataset("/b/y", [4])
    edit.do("move", "/c", to="/renamed")
    yield


def named_types(edit):
    edit.do("type", "/t")
    edit.dataset("/x", [2], named_type="/t")
    yield
    edit.do("type", "/u")
    edit.dataset("/y", [2], named_type="/t")
    edit.dataset("/z", [2], named_type="/u")
    yield
    edit.set_attribute("/t", "note")
    edit.do("remove", "/u")
    edit.do("remove", "/x")
    yield


def dense_links(edit):
    edit.do("group", "/g", ordered=True)
    for number in range(7):
        edit.soft_link(f"/g/{number}")
        edit.soft_link(f"/{number}")
    yield
    for number in range(7, 50):
        edit.soft_link(f"/g/{number}")
    edit.soft_link("/" + edit.name(5000))
    edit.do("group", "/h")
    yield
    edit.do("move", "/h", to="/g/h")
    edit.do("move", "/g/0", to="/zero")
    edit.do("remove", "/" + max(edit.model["/"].links, key=len))
    yield
    for number in range(1, 45):
        edit.do("remove", f"/g/{number}")
    yield


def attributes(edit):
    edit.do("group", "/g", ordered=True)
    for number in range(9):
        edit.set_attribute("/g", f"a{number}", 20)
    edit.set_attribute("/g", "huge", 1100)
    edit.set_attribute("/", "text", 2, text=True)
    yield
    edit.set_attribute("/g", "huge", 1200)
    edit.set_attribute("/", "text", 3, text=True)
    yield
    edit.do("rename_attribute", "/g", name="a0", to="renamed")
    edit.do("remove_attribute", "/g", name="a1")
    edit.set_attribute("/g", "text", 2, text=True)
    yield
    for number in range(9):
        edit.set_attribute("/", f"a{number}", 200)
    for name in list(edit.model["/g"].attributes):
        edit.do("remove_attribute", "/g", name=name)
    yield


def plain_datasets(edit):
    edit.dataset("/compact", [200], compact=True)
    edit.dataset("/contiguous", [1500])
    edit.dataset("/text", [10], text=True)
    edit.do("dataset", "/empty", shape=[20], fill=-1)
    yield
    for path in "/compact", "/contiguous", "/text", "/empty":
        edit.write(path, [2], [edit.model[path].values.size - 4])
    yield
    edit.do("remove", "/contiguous")
    edit.write("/text", [0], [3])
    yield
    edit.dataset("/in_its_place", [1400])
    yield


def appends(edit):
    paths = {"/plain": {}, "/filtered": {"filtered": True}, "/text": {"text": True}}
    for path, options in paths.items():
        edit.dataset(path, [5], max_shape=[None], chunks=[3], **options)
    yield
    for count in 2, 30:
        for path in paths:
            edit.append(path, count)
        yield
    for path in paths:
        edit.write(path, [1], [9])
    yield
    for path in paths:
        edit.do("resize", path, shape=[10])
        edit.write(path, [8], [2])
        edit.append(path, 4)
    yield


def many_chunks(edit):
    """A version 1 B-tree that is mirrored, or secondary blocks of an extensible array."""
    edit.dataset("/d", [250], max_shape=[None], chunks=[1], filtered=True)
    yield
    edit.append("/d", 1)
    yield
    edit.append("/d", 1)
    yield
    edit.append("/d", 10)
    yield
    edit.write("/d", [100], [2])
    yield
    edit.do("resize", "/d", shape=[120])
    yield


def more_chunks(edit):
    """A version 1 B-tree that is too large to be mirrored at first."""
    edit.dataset("/d", [700, 3], max_shape=[None, None], chunks=[1, 1])
    yield
    edit.append("/d", 1)
    yield


def chunks_in_the_middle(edit):
    """Such a tree changes in two places. The first is where `reshape` cuts."""
    edit.dataset("/d", [700, 3], max_shape=[None, None], chunks=[1, 1], filtered=True)
    yield
    for row in 88, 400:
        edit.write("/d", [row, 0], [1, 3])
    yield


def records(edit):
    """Appends that stay inside a chunk, whose two copies take turns."""
    edit.dataset("/d", [2], max_shape=[None], chunks=[8], fill=-1)
    edit.dataset("/columns", [3, 1], max_shape=[3, 9], chunks=[2, 4])
    yield
    for count in range(4):
        edit.append("/d", 1)
        edit.append("/columns", 1, axis=1)
        if count == 1:
            edit.write("/d", [0], [1])
        yield


def grids(edit):
    edit.dataset("/unlimited", [9, 9], max_shape=[None, None], chunks=[1, 1])
    edit.dataset("/single", [4], chunks=[4], filtered=True)
    edit.dataset("/implicit", [6], max_shape=[8], chunks=[2], early=True)
    yield
    edit.append("/unlimited", 2, axis=1)
    edit.write("/single", [1], [2])
    edit.write("/implicit", [1], [2])
    yield
    edit.do("resize", "/unlimited", shape=[4, 11])
    edit.do("resize", "/implicit", shape=[3])
    yield


def paged_fixed_array(edit):
    edit.do("dataset", "/d", shape=[1030], max_shape=[2500], chunks=[1], filtered=True)
    edit.write("/d", [0], [2])
    yield
    for start in 1025, 1, 1026, 1027:
        edit.write("/d", [start], [2])
        yield


def at_random(seed):
    def workload(edit):
        editor = RandomEditor(edit.model, seed, scale=12)
        editor.serial = edit.serial
        for count in 12, 6, 6, 6:
            editor.keeps_places = edit.keeps_places
            edit.edits += editor.edit(count)
            yield

    return workload


OF_OBJECTS = names, named_types, dense_links, attributes
OF_ELEMENTS = plain_datasets, appends, many_chunks, more_chunks, chunks_in_the_middle, records, grids, paged_fixed_array
WORKLOADS = {script.__name__: script for script in OF_OBJECTS + OF_ELEMENTS}
