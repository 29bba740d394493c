"""Makes or times one row, and prints the lines that the driver reads.

make ROW PATH                        write the row's file with h5py or netCDF4
check ROW PATH                       check every value in such a file with h5py
read|write ROW PATH LIBRARY REPS     time it; a write leaves one more file at PATH, to be checked
"""

import signal
import sys

from . import LIMIT_SECONDS, core
from .libraries import LIBRARIES, H5py


def give_up(*_: object) -> None:
    raise TimeoutError


def time_core(action: str, row: core.Row, path: str, name: str, reps: int) -> list[int]:
    library = LIBRARIES[name](name)
    if action == "read":
        signal.signal(signal.SIGALRM, give_up)
        signal.alarm(LIMIT_SECONDS)
        try:
            first = row.time_read(library, path)
        except TimeoutError:
            return [LIMIT_SECONDS * 10**9]
        signal.alarm(0)
        row.check(library, path)
        return [first, *(row.time_read(library, path) for _ in range(reps - 1))]
    times = [row.time_write(library, path, keep=False) for _ in range(reps)]
    row.time_write(library, path, keep=True)
    return times


def time_row(action: str, row: str, path: str, library: str, reps: int) -> list[int]:
    if row in core.ROWS:
        return time_core(action, core.ROWS[row], path, library, reps)
    from . import fields

    return fields.time_load(row, library, path, reps)


def main() -> None:
    match sys.argv[1:]:
        case ["make", row, path] if row in core.ROWS:
            core.ROWS[row].make(path)
        case ["make", row, path]:
            from . import fields

            fields.make(row, path)
        case ["check", row, path]:
            core.ROWS[row].check(H5py("h5py"), path)
        case ["read" | "write" as action, row, path, library, reps]:
            try:
                times = time_row(action, row, path, library, int(reps))
            except NotImplementedError:
                return
            for rep, time in enumerate(times):
                print(f"BENCH {row} rep {rep} ns {time}")
        case _:
            sys.exit(__doc__)


main()
