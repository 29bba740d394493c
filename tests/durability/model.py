"""What a file should hold, and what each edit does to that. An edit is a dictionary that the driver takes as JSON."""

from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np


@dataclass
class Node:
    """A group, a dataset or a named type. A hard link is its target's key, and a soft link is a path."""

    kind: str
    # Whether this is a group that lists its links and attributes in the order of creation.
    ordered: bool = False
    attributes: dict = field(default_factory=dict)
    links: dict = field(default_factory=dict)
    values: np.ndarray | None = None
    max_shape: tuple = ()
    fill: int | str = 0
    # Whether elements are overwritten where they lie.
    in_place: bool = False
    link_count: int = 0

    def listed(self, entries):
        return list(entries.items()) if self.ordered else sorted(entries.items())

    def content(self):
        values = None if self.values is None else (self.values.shape, self.values.ravel().tolist())
        return self.kind, self.ordered, self.listed(self.attributes), self.listed(self.links), values

    def children(self):
        return [target for _, target in self.listed(self.links) if isinstance(target, int)]


def array_of(values, shape, text):
    return np.array(values, object if text else np.int32).reshape(shape)


def values_in(edit):
    return array_of(edit["values"], edit["shape"], isinstance(edit["values"][0], str))


def block(start, shape):
    return tuple(slice(first, first + extent) for first, extent in zip(start, shape, strict=True))


def common_block(a, b):
    return tuple(slice(min(extents)) for extents in zip(a.shape, b.shape, strict=True))


def renamed(entries, old, new):
    return {new if name == old else name: value for name, value in entries.items()}


class Model:
    """Objects by key. In a model that was read from a file, the keys are their addresses."""

    def __init__(self, root, nodes):
        self.root = root
        self.nodes = nodes

    @classmethod
    def empty(cls, ordered=False):
        return cls(0, {0: Node("group", ordered)})

    def copy(self):
        """Arrays are shared, since no edit changes one."""
        nodes = {key: replace(n, attributes=dict(n.attributes), links=dict(n.links)) for key, n in self.nodes.items()}
        return Model(self.root, nodes)

    def key(self, path):
        key = self.root
        for name in filter(None, path.split("/")):
            key = self.nodes[key].links[name]
        return key

    def __getitem__(self, path):
        return self.nodes[self.key(path)]

    def paths(self, start="/"):
        """One path for each key that can be reached, in an order that does not depend on the keys."""
        found = {self.key(start): start}
        pending = list(found)
        while pending:
            key = pending.pop()
            node = self.nodes[key]
            for name, target in node.listed(node.links):
                if isinstance(target, int) and target not in found:
                    found[target] = f"{found[key].rstrip('/')}/{name}"
                    pending.append(target)
        return found

    def content(self):
        """Equal for files that hold the same, wherever they put it."""
        paths = self.paths()
        content = {}
        for key, path in paths.items():
            node = self.nodes[key]
            links = {name: ("hard", paths[to]) if isinstance(to, int) else to for name, to in node.links.items()}
            content[path] = replace(node, links=links).content()
        return content

    def spare_link_counts(self):
        """By how much each stored link count exceeds the links that there are. A named type also counts its users."""
        links = Counter([self.root, *(child for node in self.nodes.values() for child in node.children())])
        return [node.link_count - links[key] for key, node in self.nodes.items() if node.kind != "type"]

    def apply(self, edits, keeps_places=True):
        """With Pentad, unlike libhdf5, a replaced attribute or a renamed link `keeps_places` in the order."""
        self.keeps_places = keeps_places
        for edit in edits:
            getattr(self, "_" + edit["op"])(edit)
        return self

    def _site(self, path):
        parent, _, name = path.rpartition("/")
        return self[parent], name

    def _link(self, path, target):
        group, name = self._site(path)
        assert name not in group.links
        group.links[name] = target

    def _add(self, edit, **fields):
        key = -len(self.nodes)
        self.nodes[key] = Node(edit["op"], edit["op"] == "group" and edit.get("ordered", False), **fields)
        self._link(edit["path"], key)

    _group = _type = _add

    def _dataset(self, edit):
        fill = "" if edit.get("text") else edit.get("fill", 0)
        values = np.full(edit["shape"], fill, object if edit.get("text") else np.int32)
        self._add(edit, values=values, fill=fill, max_shape=tuple(edit.get("max_shape", edit["shape"])))

    def _hard_link(self, edit):
        self._link(edit["path"], self.key(edit["target"]))

    def _soft_link(self, edit):
        self._link(edit["path"], edit["target"])

    def _move(self, edit):
        (source, old), (target, new) = self._site(edit["path"]), self._site(edit["to"])
        if source is target and self.keeps_places:
            source.links = renamed(source.links, old, new)
        else:
            target.links[new] = source.links.pop(old)

    def _remove(self, edit):
        group, name = self._site(edit["path"])
        del group.links[name]

    def _write(self, edit):
        node = self[edit["path"]]
        node.values = node.values.copy()
        node.values[block(edit["start"], edit["shape"])] = values_in(edit)

    def _append(self, edit):
        node = self[edit["path"]]
        node.values = np.concatenate([node.values, values_in(edit)], edit["axis"])

    def _resize(self, edit):
        node = self[edit["path"]]
        old, node.values = node.values, np.full(edit["shape"], node.fill, node.values.dtype)
        kept = common_block(old, node.values)
        node.values[kept] = old[kept]

    def _set_attribute(self, edit):
        attributes = self[edit["path"]].attributes
        if not self.keeps_places:
            attributes.pop(edit["name"], None)
        attributes[edit["name"]] = edit["values"]

    def _rename_attribute(self, edit):
        node = self[edit["path"]]
        node.attributes = renamed(node.attributes, edit["name"], edit["to"])

    def _remove_attribute(self, edit):
        del self[edit["path"]].attributes[edit["name"]]
