"""Descriptions for people: one line for `repr`, and a collapsible tree for notebooks."""

import html
from collections import deque
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import numpy as np

from pentad._core import Handle
from pentad._dtypes import DType, check_enum_dtype, check_ref_dtype, check_string_dtype, check_vlen_dtype
from pentad._links import ExternalLink, SoftLink

_NAMES_IN_SUMMARY = 6
_ROWS_IN_LIST = 100
_ROWS_IN_TREE = 2000
_LONGEST_VALUE = 200
_UNREADABLE = (OSError, KeyError, TypeError, ValueError)


def printable(text: str | bytes) -> str:
    """Names come from the file, and must not steer a terminal."""
    if isinstance(text, bytes):
        text = text.decode(errors="backslashreplace")
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)


def quoted(name: str | bytes | None) -> str:
    return "(anonymous)" if name is None else f'"{printable(name)}"'


def summary(item: Any) -> str:
    if item._kind() == Handle.GROUP:
        names = item._member_names()
        shown = [*map(printable, names[:_NAMES_IN_SUMMARY]), *(["..."] if len(names) > _NAMES_IN_SUMMARY else [])]
        return f"{len(names)} member{'s' * (len(names) != 1)}" + (f" ({', '.join(shown)})" if shown else "")
    try:
        parts = [_type_name(item.dtype)]
    except TypeError:
        parts = ["a type that NumPy lacks"]
    if item._kind() == Handle.DATASET:
        parts.insert(0, "empty" if item.shape is None else f"shape {item.shape}")
        if item.chunks:
            parts.append(f"chunks {item.chunks}")
        parts += (printable(stage.name or f"filter {stage.id}") for stage in item._stages())
        if item.is_virtual:
            parts.append("virtual")
    return ", ".join(parts)


def _type_name(dtype: DType) -> str:
    if dtype.names is not None:
        return "{" + ", ".join(f"{printable(name)}: {_type_name(dtype[name])}" for name in dtype.names) + "}"
    if dtype.subdtype is not None:
        return f"{_type_name(dtype.base)}{list(dtype.shape)}"
    if text := check_string_dtype(dtype):
        return "string" if text.length is None else f"string({text.length})"
    if (element := check_vlen_dtype(dtype)) is not None:
        return f"sequence of {_type_name(element)}"
    if kind := check_ref_dtype(dtype):
        return kind.__name__
    return f"enum of {dtype}" if check_enum_dtype(dtype) is not None else str(dtype)


@dataclass
class _Row:
    name: str
    note: str = ""
    below: list["_Row"] = field(default_factory=list)

    def to_html(self, is_open: bool = False) -> str:
        line = f'<b>{html.escape(self.name)}</b> <span style="opacity:.7">{html.escape(self.note)}</span>'
        if not self.below:
            return f"<div>{line}</div>"
        inner = "".join(row.to_html() for row in self.below)
        return (
            f'<details{" open" * is_open}><summary style="display:list-item;cursor:pointer">{line}</summary>'
            f'<div style="margin-left:1.5em">{inner}</div></details>'
        )


def html_tree(top: Any) -> str:
    """Filled level by level up to a limit, so that a huge file shows its upper part. No dataset is read."""
    root = _Row(printable(top.filename if hasattr(top, "filename") else top.name or "(anonymous)"), summary(top))
    waiting = deque([(root, top, 0)])
    seen = {top}
    rows = 0
    while waiting and rows < _ROWS_IN_TREE:
        row, item, depth = waiting.popleft()
        attributes = item.attrs
        row.below += (_attribute_row(attributes, name) for name in islice(attributes, _ROWS_IN_LIST))
        _note_rest(row, len(attributes), "attributes")
        if item._kind() == Handle.GROUP:
            for name in islice(item, _ROWS_IN_LIST):
                below, member = _member_row(item, name)
                row.below.append(below)
                if member is not None and member not in seen and depth < 50:
                    seen.add(member)
                    waiting.append((below, member, depth + 1))
            _note_rest(row, len(item), "members")
        rows += len(row.below)
    return f'<div style="font-family:monospace">{root.to_html(is_open=True)}</div>'


def _note_rest(row: _Row, count: int, what: str) -> None:
    if count > _ROWS_IN_LIST:
        row.below.append(_Row("...", f"{count - _ROWS_IN_LIST} more {what}"))


def _member_row(group: Any, name: str | bytes) -> tuple[_Row, Any]:
    try:
        link = group.get(name, getlink=True)
        if isinstance(link, SoftLink):
            return _Row(printable(name), f"→ {printable(link.path)}"), None
        if isinstance(link, ExternalLink):
            return _Row(printable(name), f"→ {printable(link.filename)}:{printable(link.path)}"), None
        member = group[name]
        return _Row(printable(name), summary(member)), member
    except _UNREADABLE as error:
        return _Row(printable(name), printable(str(error))), None


def _attribute_row(attributes: Any, name: str | bytes) -> _Row:
    try:
        with np.printoptions(threshold=12, linewidth=_LONGEST_VALUE):
            text = str(attributes[name])
    except _UNREADABLE as error:
        text = str(error)
    return _Row(f"@{printable(name)}", printable(text[:_LONGEST_VALUE]) + "..." * (len(text) > _LONGEST_VALUE))
