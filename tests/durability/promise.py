"""What must be true of a file that a crash has left."""

from dataclasses import replace

import numpy as np

from .edits import Editor
from .model import common_block


def is_partly_overwritten(found, address, old, edits):
    """Each plain element may hold any value that the edits gave it."""
    before = old.nodes.get(address)
    if not (before and before.in_place and before.values.shape == found.values.shape):
        return False
    explained = found.values == before.values
    model = old.copy()
    for edit in edits:
        values = model.apply([edit]).nodes[address].values
        shared = common_block(values, found.values)
        explained[shared] |= (values[shared] == found.values[shared]) & (edit["op"] in ("write", "append"))
    return np.all(explained) and replace(found, values=before.values).content() == before.content()


def has_yet_to_lose_links(found, address, old, new):
    """A group that trades objects with another is published with its new links before it loses its old ones."""
    if address not in old.nodes or address not in new.nodes:
        return False
    before, after = old.nodes[address], new.nodes[address]
    kept = {name: target for name, target in found.links.items() if name in after.links}
    extra = {target for name, target in found.links.items() if name not in after.links}
    return replace(found, links=kept).content() == after.content() and extra <= set(before.links.values())


def targets(model):
    return {target for node in model.nodes.values() for target in node.links.values()}


def assert_old_or_new(found, old, edits, new):
    """`found` is what a flush of `edits` left when it was interrupted on the way from `old` to `new`."""
    gives_names = any(edit["op"] in ("move", "hard_link") or "named_type" in edit for edit in edits)
    for address, path in found.paths().items():
        node = found.nodes[address]
        assert (
            node.content() in (model.nodes[address].content() for model in (new, old) if address in model.nodes)
            or (node.kind == "dataset" and is_partly_overwritten(node, address, old, edits))
            or (gives_names and has_yet_to_lose_links(node, address, old, new))
        ), f"{path} is neither old nor new"
    assert targets(old) & targets(new) <= targets(found), "something that was moved has no name"
    assert min(found.spare_link_counts()) >= 0


def reshape(edit, path):
    """Shrinks a dataset and fills it again, along each axis that allows it."""
    length, *rest = edit.model[path].values.shape
    longest, *widest = edit.model[path].max_shape
    if widest == [None]:
        # Nodes of the index lose their first chunks, and then gain others in front of those that are left.
        edit.do("resize", path, shape=[length, 1])
        edit.do("resize", path, shape=[length, rest[0]])
        edit.write(path, [0, rest[0] - 1], [length, 1])
    if longest is None or longest >= length + 7:
        edit.append(path, 4)
        edit.do("resize", path, shape=[length // 8, *rest])
        edit.append(path, 3)
        edit.do("resize", path, shape=[length + 6, *rest])
        edit.append(path, 1)


def growth(model):
    """Grows every dataset that can grow, writes nothing, and changes `model` to match."""
    edit = Editor(model)
    for key, path in model.paths().items():
        node = model.nodes[key]
        if node.kind == "dataset" and node.max_shape != node.values.shape:
            limits = zip(node.values.shape, node.max_shape, strict=True)
            edit.do("resize", path, shape=[min(extent + 4, limit or extent + 4) for extent, limit in limits])
    return edit.take()


def further_edits(model, keeps_places):
    """Adds to, shrinks and deletes from every object, and changes `model` to match."""
    edit = Editor(model)
    edit.keeps_places = keeps_places
    # Members go first, so that their paths still lead to them.
    for key, path in reversed(model.paths().items()):
        node = model.nodes[key]
        for name in sorted(node.attributes)[:2]:
            edit.do("remove_attribute", path, name=name)
        edit.set_attribute(path, "later", 2, text=True)
        if node.kind == "group":
            for name in sorted(node.links)[1:8:3]:
                edit.do("remove", f"{path.rstrip('/')}/{name}")
            edit.soft_link(f"{path.rstrip('/')}/later")
        elif node.kind == "dataset" and node.values.size > 0:
            edit.write(path, [0] * node.values.ndim, [1, *node.values.shape[1:]])
            reshape(edit, path)
    edit.dataset("/later still", [500])
    return edit.take()


def assert_editable(file, origin, found, writer, reader):
    model = found.copy()
    writer.edit(file, origin, further_edits(model, writer.keeps_places))
    assert reader.read(file).content() == model.content()


def assert_nothing_hidden(file, origin, found, writer, reader):
    """What an interrupted append wrote must not come to light when the dataset grows."""
    model = found.copy()
    if edits := growth(model):
        writer.edit(file, origin, edits)
        assert reader.read(file).content() == model.content()
