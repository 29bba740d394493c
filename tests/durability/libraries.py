"""Pentad and libhdf5 behind one interface: `create`, `edit` and `read`."""

import ctypes
import json
import subprocess
from dataclasses import dataclass

import h5py
import numpy as np
from h5py import h5, h5a, h5d, h5f, h5g, h5l, h5o, h5p, h5s

from .model import Model, Node, array_of, block, values_in


@dataclass(frozen=True)
class Origin:
    """How a file is begun. Pentad has only the first four settings."""

    library: str
    libver: str = "v108"
    user_block: int = 0
    ordered: bool = False
    offset_width: int = 8
    length_width: int = 8
    paged: bool = False
    persistent: bool = False
    # The types of message that go in the table of shared messages.
    shared_messages: tuple = ()
    # Four entries to a version 1 B-tree node, so that few chunks or links make many levels.
    small_nodes: bool = False
    # libhdf5 leaves the new file's metadata in an image of its cache.
    cache_image: bool = False


ORIGINS = {
    "pentad": Origin("pentad"),
    "pentad-latest": Origin("pentad", "latest"),
    "pentad-user-block": Origin("pentad", "latest", user_block=512, ordered=True),
    "earliest": Origin("libhdf5", "earliest"),
    "earliest-narrow": Origin("libhdf5", "earliest", user_block=1024, offset_width=4, length_width=4, small_nodes=True),
    "v108": Origin("libhdf5", ordered=True, small_nodes=True),
    "latest": Origin("libhdf5", "latest"),
    # With short lengths too, libhdf5 could not reopen its own extensible arrays.
    "latest-narrow": Origin("libhdf5", "latest", offset_width=4),
    "paged": Origin("libhdf5", "latest", paged=True, persistent=True),
    "persistent": Origin("libhdf5", persistent=True),
    # libhdf5 2.0 damages its own files when it edits shared dataspaces or attributes freely.
    "shared-messages": Origin("libhdf5", shared_messages=(3, 5, 11)),
}

LIBVERS = {"earliest": h5f.LIBVER_EARLIEST, "v108": h5f.LIBVER_V18, "latest": h5f.LIBVER_LATEST}
FLUSH = {"op": "flush"}
CLOSE = {"op": "close"}


class PentadError(Exception):
    pass


class Pentad:
    """One run of the driver."""

    keeps_places = True

    def __init__(self, program):
        self.process = subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.communicate()

    def send(self, *commands):
        print(json.dumps(commands), file=self.process.stdin, flush=True)

    def run(self, *commands):
        self.send(*commands)
        line = self.process.stdout.readline()
        assert line, f"the driver ended with status {self.process.wait()}"
        reply = json.loads(line)
        if "error" in reply:
            raise PentadError(reply["error"])
        return reply["result"]

    def create(self, file, origin, edits=()):
        settings = {"latest": origin.libver == "latest", "user_block": origin.user_block, "ordered": origin.ordered}
        self.run({"op": "create", "file": str(file), **settings}, *edits, CLOSE)

    def edit(self, file, _origin, edits):
        self.run({"op": "open", "file": str(file)}, *edits, CLOSE)

    def read(self, file):
        found = self.run({"op": "describe", "file": str(file)})
        nodes = {}
        for address, entry in found["objects"].items():
            node = Node(
                entry["kind"], entry.get("ordered", False), dict(entry["attributes"]), dict(entry.get("links", ()))
            )
            node.link_count = entry["link_count"]
            if node.kind == "dataset":
                node.values = array_of(entry["values"], entry["shape"], entry["text"])
            nodes[int(address)] = node
        return Model(found["root"], nodes)

    def check(self, file):
        """The damage that `pentad check` finds."""
        return self.run({"op": "check", "file": str(file)})


def creation_properties(origin):
    properties = h5p.create(h5p.FILE_CREATE)
    properties.set_userblock(origin.user_block)
    properties.set_sizes(origin.offset_width, origin.length_width)
    properties.set_obj_track_times(False)
    if origin.ordered:
        properties.set_link_creation_order(h5p.CRT_ORDER_TRACKED | h5p.CRT_ORDER_INDEXED)
        properties.set_attr_creation_order(h5p.CRT_ORDER_TRACKED | h5p.CRT_ORDER_INDEXED)
    if origin.persistent or origin.paged:
        strategy = h5f.FSPACE_STRATEGY_PAGE if origin.paged else h5f.FSPACE_STRATEGY_FSM_AGGR
        properties.set_file_space_strategy(strategy, origin.persistent, 1)

    # h5py does not wrap these, but its modules lead to the libhdf5 that it uses.
    library, identifier = ctypes.CDLL(h5p.__file__), ctypes.c_int64(properties.id)
    if origin.small_nodes:
        assert library.H5Pset_istore_k(identifier, 2) == library.H5Pset_sym_k(identifier, 2, 2) == 0
    if origin.shared_messages:
        kinds = sum(1 << message for message in origin.shared_messages)
        assert library.H5Pset_shared_mesg_nindexes(identifier, 1) == 0
        assert library.H5Pset_shared_mesg_index(identifier, 0, kinds, 8) == 0
    return properties


def access_properties(origin):
    properties = h5p.create(h5p.FILE_ACCESS)
    properties.set_libver_bounds(LIBVERS[origin.libver], h5f.LIBVER_LATEST)
    if origin.cache_image:
        version, generate, never_ages = 1, 1, -1
        settings = (ctypes.c_int * 3)(version, generate, never_ages)
        assert ctypes.CDLL(h5p.__file__).H5Pset_mdc_image_config(ctypes.c_int64(properties.id), settings) == 0
    return properties


def element_type(text):
    return h5py.string_dtype() if text else np.dtype(np.int32)


def create_dataset(file, edit):
    properties = h5p.create(h5p.DATASET_CREATE)
    if edit.get("compact"):
        properties.set_layout(h5d.COMPACT)
    if edit.get("early"):
        properties.set_alloc_time(h5d.ALLOC_TIME_EARLY)
    options = {"chunks": tuple(edit["chunks"])} if "chunks" in edit else {}
    if "max_shape" in edit:
        options["maxshape"] = tuple(edit["max_shape"])
    file.create_dataset(
        edit["path"],
        tuple(edit["shape"]),
        file[edit["named_type"]] if "named_type" in edit else element_type(edit.get("text")),
        compression=1 if edit.get("filtered") else None,
        fillvalue=edit.get("fill"),
        track_order=edit.get("ordered", False),
        dcpl=properties,
        **options,
    )


def set_attribute(owner, edit):
    """h5py's own way goes through a temporary name."""
    name, values = edit["name"].encode(), values_in(edit)
    values = values.astype(element_type(values.dtype == object))
    if h5a.exists(owner.id, name):
        h5a.delete(owner.id, name)
    stored = h5py.h5t.py_create(values.dtype, logical=True)
    h5a.create(owner.id, name, stored, h5s.create_simple(values.shape)).write(values)


def append(dataset, edit):
    start = [0] * dataset.ndim
    start[edit["axis"]] = end = dataset.shape[edit["axis"]]
    dataset.resize(end + edit["shape"][edit["axis"]], edit["axis"])
    dataset[block(start, edit["shape"])] = values_in(edit)


def apply_edit(file, edit):
    path = edit["path"]
    match edit["op"]:
        case "group":
            file.create_group(path, track_order=edit.get("ordered", False))
        case "dataset":
            create_dataset(file, edit)
        case "type":
            file[path] = element_type(False)
        case "hard_link":
            file[path] = file[edit["target"]]
        case "soft_link":
            file.id.links.create_soft(path.encode(), edit["target"].encode())
        case "move":
            file.move(path, edit["to"])
        case "remove":
            del file[path]
        case "write":
            file[path][block(edit["start"], edit["shape"])] = values_in(edit)
        case "append":
            append(file[path], edit)
        case "resize":
            file[path].resize(edit["shape"])
        case "set_attribute":
            set_attribute(file[path], edit)
        case "rename_attribute":
            h5a.rename(file[path].id, edit["name"].encode(), edit["to"].encode())
        case "remove_attribute":
            del file[path].attrs[edit["name"]]


def read_values(source):
    values = np.zeros(source.shape, source.dtype)
    source.read(values) if isinstance(source, h5a.AttrID) else source.read(h5s.ALL, h5s.ALL, values)
    if values.dtype == object:
        return array_of([text.decode() for text in values.flat], values.shape, True)
    return values


def fill_value(properties):
    value = np.zeros(1, np.int32)
    properties.get_fill_value(value)
    return int(value[0])


def order_index(is_tracked):
    return h5.INDEX_CRT_ORDER if is_tracked else h5.INDEX_NAME


def read_object(handle, nodes):
    """Lists names by the index on their order where there is one, and opens them by the index on names."""
    info = h5o.get_info(handle)
    if info.addr in nodes:
        return info.addr
    properties = handle.get_create_plist()
    kind = {h5o.TYPE_GROUP: "group", h5o.TYPE_DATASET: "dataset", h5o.TYPE_NAMED_DATATYPE: "type"}[info.type]
    node = nodes[info.addr] = Node(kind, kind == "group" and properties.get_link_creation_order() != 0)
    node.link_count = info.rc

    names = []
    h5a.iterate(handle, names.append, index_type=order_index(properties.get_attr_creation_order()))
    for name in names:
        node.attributes[name.decode()] = read_values(h5a.open(handle, name)).ravel().tolist()
    if kind == "dataset":
        node.values = read_values(handle)
        node.max_shape = tuple(
            None if n == h5s.UNLIMITED else n for n in handle.get_space().get_simple_extent_dims(True)
        )
        is_text = node.values.dtype == object
        node.fill = "" if is_text else fill_value(properties)
        node.in_place = not is_text and properties.get_nfilters() == 0 and properties.get_layout() != h5d.COMPACT
    elif kind == "group":
        names = []
        handle.links.iterate(names.append, idx_type=order_index(node.ordered))
        for name in names:
            is_hard = handle.links.get_info(name).type == h5l.TYPE_HARD
            target = read_object(h5o.open(handle, name), nodes) if is_hard else handle.links.get_val(name).decode()
            node.links[name.decode()] = target
    return info.addr


class Libhdf5:
    keeps_places = False

    def create(self, file, origin, edits=()):
        with h5py.File(
            h5f.create(bytes(file), h5f.ACC_TRUNC, creation_properties(origin), access_properties(origin))
        ) as opened:
            for edit in edits:
                apply_edit(opened, edit)

    def edit(self, file, origin, edits):
        with h5py.File(file, "r+", libver=(origin.libver, "latest")) as opened:
            for edit in edits:
                apply_edit(opened, edit)

    def read(self, file):
        nodes = {}
        with h5py.File(file) as opened:
            return Model(read_object(h5g.open(opened.id, b"/"), nodes), nodes)
