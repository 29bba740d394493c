"""Asks reader.cpp for the values in one file."""

import json
import os
import subprocess


class ReadError(Exception):
    """Pentad threw an error."""


class Reader:
    def __init__(self, program, file):
        self._process = subprocess.Popen([program, file], stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._process.communicate(timeout=60)
        assert self._process.returncode == 0

    def read(self, path, attribute=None, **request):
        """Returns JSON text.

        With no more arguments or with `slice`, as `pentad cat` prints it. With `selection`, a flat list, which is all
        of the memory if `memory` gives its `shape` and a `selection` in it. selections.py makes these.
        """
        request["path"] = os.fsencode(path).hex()
        if attribute is not None:
            request["attribute"] = os.fsencode(attribute).hex()
        self._process.stdin.write(json.dumps(request).encode() + b"\n")
        self._process.stdin.flush()

        lines = []
        for line in self._process.stdout:
            last, ended, error = line.partition(b"\0")
            lines.append(last)
            if ended and error.strip():
                raise ReadError(error.decode().strip())
            if ended:
                return b"".join(lines)
        raise AssertionError(f"the reader died with status {self._process.wait()} on {path!r}")
