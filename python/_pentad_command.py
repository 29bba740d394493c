"""The wheel's `pentad` command. It stands outside the package so that it starts without importing NumPy."""

import os
import signal
import sys


def main() -> None:
    # Python ignores these, and so would the command and all that it runs.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(os.path.join(os.path.dirname(__file__), "pentad/bin/pentad"), sys.argv)
