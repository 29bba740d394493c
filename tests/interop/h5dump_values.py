"""Compares the JSON that Pentad prints with what h5dump prints, for the types that h5py cannot read."""

import os
import re
from fractions import Fraction

import numpy as np
from values import as_bytes, parse

NUMBER = rb"\d+(?:\.\d*)?(?:e[-+]\d+)?"
TOKEN = re.compile(
    # In a sequence, h5dump prints stray memory in place of a reference's target.
    rb'(?P<unnamed>[A-Z]+ \d+ "(?s:.*?)"(?=, [A-Z]|\)\n))'
    # Below a reference that starts a line, indented further, comes a description of its target.
    rb'|(?P<indent>^ *)?[A-Z]+ "(?P<target>[^"]*)"(?P<description>(?(indent).*(?:\n(?P=indent) .*)*))'
    rb"|(?P<null>NULL)"
    rb'|"(?P<string>[^"]*)"'
    rb"|(?P<bytes>[0-9a-f]{2}(?::[0-9a-f]{2})+|0x[0-9a-f]{2})"
    rb"|(?P<number>-?" + NUMBER + rb")",
    re.MULTILINE,
)


def dump(h5dump, file, path, attribute=None):
    """Returns a match for each value, or None if h5dump cannot read them."""
    if attribute is None:
        subject = ["--onlyattr=0", b"--dataset=" + path]
    else:
        subject = [b"--attribute=" + path.rstrip(b"/") + b"/" + os.fsencode(attribute).replace(b"/", b"\\/")]
    result = h5dump.run(
        "--noindex", "--width=0", "--format=%.17g", "--lformat=%.21Lg", *subject, file.name, cwd=file.parent
    )
    data = result.stdout.partition(b"DATA {")[2]
    return (list(TOKEN.finditer(data)) or None) if result.returncode == 0 else None


def leaves(value):
    if isinstance(value, dict) and not {"hex", "address"} & value.keys():
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from leaves(item)
    else:
        yield value


def assert_same_as_dump(text, tokens, file):
    for value, token in zip(leaves(parse(text, parse_float=Fraction)), tokens, strict=True):
        if token["unnamed"]:
            assert "address" in value
        elif token["target"] is not None:
            _compare_reference(value, token["target"].decode(), token["description"].decode(), file)
        elif token["null"]:
            assert value is None
        elif token["string"] is not None:
            assert as_bytes(value) == token["string"]
        elif token["bytes"]:
            digits = token["bytes"].decode().removeprefix("0x").replace(":", "")
            assert value in ("0x" + digits, int.from_bytes(bytes.fromhex(digits), "little"))
        else:
            _compare_number(value, Fraction(token["number"].decode()))


def _compare_number(value, dumped):
    """h5dump rounds wider floats to a long double, and prints a float32 with the digits of a double."""
    is_close = abs(value - dumped) <= abs(value) * Fraction(1, 2**62)
    assert is_close or float(np.float32(float(value))) == float(dumped)


def _compare_reference(value, target, description, file):
    attribute = "/" + value["attribute"] if "attribute" in value else ""
    assert (value.get("file", file.name) + value.get("path", "") + attribute).rstrip("/") == target.rstrip("/")
    if region := re.search(r"REGION_TYPE (\w+)(.*)", description):
        corners = [[int(index) for index in corner.split(",")] for corner in re.findall(r"\((.*?)\)", region[2])]
        if region[1] == "POINT":
            assert value["points"] == corners
        else:
            assert [axis["start"] for axis in value["slices"]] == corners[0]
            assert [axis["stop"] - 1 for axis in value["slices"]] == corners[-1]
