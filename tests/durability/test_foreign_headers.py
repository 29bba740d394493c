"""libhdf5 may begin a header so close to a sector's end that no rewriting of it fits in the sector."""

import pytest

from .edits import Editor
from .libraries import CLOSE, FLUSH, ORIGINS
from .model import Model
from .recording import SECTOR, read_journal


@pytest.mark.parametrize("origin_name", ["earliest", "latest"])
def test_only_the_first_change_can_be_torn(libraries, file, origin_name):
    pentad, libhdf5, origin = libraries["pentad"], libraries["libhdf5"], ORIGINS[origin_name]
    edit = Editor(Model.empty())
    for number in range(150):
        edit.do("group", f"/g{number}")
        edit.dataset(f"/d{number}", [1])
    libhdf5.create(file, origin, edit.take())
    paths = {address: path for address, path in libhdf5.read(file).paths().items() if -address % SECTOR in range(1, 31)}
    assert paths

    def change_all(size):
        for path in paths.values():
            edit.set_attribute(path, edit.name(), size)
            edit.do("hard_link", "/" + edit.name(), target=path)
        return edit.take()

    def header_writes(*commands):
        pentad.run({"op": "open_recorded", "file": str(file)}, *commands, CLOSE)
        return sorted(operation.position for operation in read_journal(pentad) if operation.position in paths)

    assert header_writes(*change_all(1), FLUSH, *change_all(100)) == sorted(paths)
    assert header_writes(*change_all(1)) == []
    libhdf5.edit(file, origin, change_all(1))
    pentad.edit(file, origin, change_all(1))
    assert libhdf5.read(file).content() == pentad.read(file).content() == edit.model.content()
    assert pentad.check(file) == []


def test_an_extensible_array_joins_any_header(libraries, file):
    """Its header is published with the dataset's, wherever in a sector that begins, and even behind an anchor."""
    pentad, libhdf5, origin = libraries["pentad"], libraries["libhdf5"], ORIGINS["latest"]
    edit = Editor(Model.empty())
    for number in range(200):
        edit.dataset(f"/d{number}", [2], max_shape=[None], chunks=[1])
    libhdf5.create(file, origin, edit.take())
    paths = {address: path for address, path in libhdf5.read(file).paths().items() if path != "/"}
    crossing = {address for address in paths if -address % SECTOR in range(1, 31)}
    assert crossing

    def writes_of(change):
        for path in paths.values():
            change(path)
        pentad.run({"op": "open_recorded", "file": str(file)}, *edit.take(), CLOSE)
        assert libhdf5.read(file).content() == edit.model.content()
        assert pentad.check(file) == []
        return read_journal(pentad)

    writes_of(lambda path: edit.set_attribute(path, "note"))
    for _ in range(2):
        writes = writes_of(lambda path: edit.append(path, 1))
        assert not crossing & {operation.position for operation in writes}
    with_arrays = [operation for operation in writes if b"EAHD" in operation.data]
    assert len(with_arrays) == len(paths)
    assert all(w.data.startswith((b"OHDR", b"OCHK")) and len(w.pieces(SECTOR)) == 1 for w in with_arrays)
