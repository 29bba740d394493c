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


def further_edits(model, keeps_places, shrinks):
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
            length, *rest = node.values.shape
            edit.write(path, [0] * node.values.ndim, [1, *rest])
            if node.max_shape[0] is None or node.max_shape[0] >= length + 7:
                edit.append(path, 4)
                edit.do("resize", path, shape=[length // 8 if shrinks else length + 4, *rest])
                edit.append(path, 3)
    edit.dataset("/later still", [500])
    return edit.take()


def assert_editable(file, origin, found, writer, reader, shrinks=True):
    model = found.copy()
    writer.edit(file, origin, further_edits(model, writer.keeps_places, shrinks))
    assert reader.read(file).content() == model.content()
