"""Compares `pentad ls --json --attributes` with what h5py finds in a file."""

import h5py
from h5py import h5d, h5l
from values import as_bytes, encoded

KINDS = {h5py.Group: "group", h5py.Dataset: "dataset", h5py.Datatype: "datatype"}
LAYOUTS = {h5d.COMPACT: "compact", h5d.CONTIGUOUS: "contiguous", h5d.CHUNKED: "chunked", h5d.VIRTUAL: "virtual"}


def walk(item, path=b"/", seen=None):
    """Yields the path of every link, h5py's object if this is the first hard link to it, and the link's facts."""
    seen = {h5py.h5o.get_info(item.id).addr: path} if seen is None else seen
    yield path, item, {}
    for name in map(encoded, item if isinstance(item, h5py.Group) else ()):
        inner, info = path.rstrip(b"/") + b"/" + name, item.id.links.get_info(name)
        if info.type == h5l.TYPE_SOFT:
            yield inner, None, {"kind": "soft_link", "target": item.id.links.get_val(name)}
        elif info.type == h5l.TYPE_EXTERNAL:
            file, target = item.id.links.get_val(name)
            yield inner, None, {"kind": "external_link", "file": file, "target": target}
        elif info.type != h5l.TYPE_HARD:
            yield inner, None, {"kind": "user_defined_link"}
        elif seen.setdefault(info.u, inner) != inner:
            yield inner, None, {"kind": "hard_link", "target": seen[info.u]}
        else:
            try:
                child = item[name]
            except (KeyError, OSError):
                yield inner, None, {}
            else:
                yield from walk(child, inner, seen)


def listed(shape):
    return None if shape is None else list(shape)


def describe(item):
    facts = {"kind": KINDS[type(item)], "address": h5py.h5o.get_info(item.id).addr}
    facts["attributes"] = [(encoded(name), listed(item.attrs.get_id(name).shape)) for name in item.attrs]
    if isinstance(item, h5py.Dataset):
        dcpl = item.id.get_create_plist()
        filters = [dcpl.get_filter(index) for index in range(dcpl.get_nfilters())]
        facts |= {
            "shape": listed(item.shape),
            "max_shape": listed(item.maxshape),
            "layout": LAYOUTS[dcpl.get_layout()],
            "chunks": listed(item.chunks),
            # h5py returns 16 parameters at most.
            "filters": [(number, list(parameters)[:16]) for number, _, parameters, _ in filters],
            # libhdf5 also counts what lies in external files.
            "stored_size": 0 if item.external else item.id.get_storage_size(),
        }
    return facts


def comparable(entry):
    """Puts one of Pentad's entries in the form that `walk` and `describe` use."""
    entry = entry | {key: as_bytes(entry[key]) for key in ("path", "file", "target") if key in entry}
    entry["attributes"] = [(as_bytes(each["name"]), each.get("shape")) for each in entry.get("attributes", [])]
    entry["filters"] = [(each["id"], each["parameters"][:16]) for each in entry.get("filters", [])]
    return entry


def assert_same_listing(entries, file):
    for entry, (path, item, link) in zip(map(comparable, entries), walk(file["/"]), strict=True):
        expected = {"path": path} | (link if item is None else describe(item))
        for key, value in expected.items():
            assert entry.get(key) == value, f"{key} is not {value} in {entry}"
