"""The filters that a dataset's chunks pass through, by h5py's names."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

DEFLATE, SHUFFLE, FLETCHER32, SZIP, SCALE_OFFSET, LZF = 1, 2, 3, 4, 6, 32000

_NAMES = {
    DEFLATE: "gzip",
    SHUFFLE: "shuffle",
    FLETCHER32: "fletcher32",
    SZIP: "szip",
    SCALE_OFFSET: "scaleoffset",
    LZF: "lzf",
}
_SZIP_CODINGS = {"ec": 4, "nn": 32}

encode = decode = tuple(_NAMES.values())


class Stage(NamedTuple):
    """One filter, as the file records it."""

    id: int
    parameters: tuple[int, ...] = ()
    optional: bool = True
    name: str = ""


class FilterRefBase(Mapping[str, Any]):
    """A filter with its settings. Pass one as `compression`, or unpack it into `create_dataset` with `**`."""

    filter_id: int | None = None
    filter_options: tuple[int, ...] = ()

    def _keywords(self) -> dict[str, Any]:
        return {"compression": self.filter_id, "compression_opts": self.filter_options}

    def __getitem__(self, key: str) -> Any:
        return self._keywords()[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._keywords())

    def __len__(self) -> int:
        return len(self._keywords())

    def __hash__(self) -> int:
        return hash((self.filter_id, self.filter_options))


class Gzip(FilterRefBase):
    filter_id = DEFLATE

    def __init__(self, level: int = 4) -> None:
        self.filter_options = (level,)


def compressor(compression: Any, options: Any) -> Stage:
    """The filter that the keywords `compression` and `compression_opts` stand for."""
    if hasattr(compression, "filter_id"):  # Ours, h5py's or hdf5plugin's.
        return Stage(compression.filter_id, tuple(compression.filter_options))
    if compression is True or compression == "gzip":
        if options not in (None, *range(10)):
            raise ValueError(f"the gzip level runs from 0 to 9, and is not {options!r}")
        return Stage(DEFLATE, (4 if options is None else int(options),))
    if compression == "lzf":
        if options is not None:
            raise ValueError("lzf takes no options")
        return Stage(LZF)
    if compression == "szip":
        coding, pixels = ("nn", 8) if options is None else options
        if coding not in _SZIP_CODINGS or pixels not in range(2, 33, 2):
            raise ValueError(f"szip takes 'ec' or 'nn' and an even number up to 32, not {options!r}")
        return Stage(SZIP, (_SZIP_CODINGS[coding], int(pixels)))
    if compression not in range(2**16):
        raise ValueError(f"compression is 'gzip', 'lzf', 'szip' or a filter's number, not {compression!r}")
    # A small number alone is a gzip level.
    if compression < 10 and not isinstance(options, tuple):
        if options is not None:
            raise TypeError("a gzip level as compression leaves no use for compression_opts")
        return Stage(DEFLATE, (int(compression),))
    return Stage(int(compression), tuple(int(number) % 2**32 for number in options or ()))


def settings_by_name(stages: list[Stage]) -> dict[str, Any]:
    """Each filter's settings, in the form that `create_dataset` takes them. Other filters go by their numbers."""
    settings: dict[str, Any] = {}
    for stage in stages:
        value: Any = stage.parameters or None
        if stage.id == DEFLATE and value:
            value = value[0]
        elif stage.id == SZIP and value:
            value = ("ec" if value[0] & _SZIP_CODINGS["ec"] else "nn", *value[1:2])
        elif stage.id == LZF:
            value = None
        settings[_NAMES.get(stage.id, str(stage.id))] = value
    return settings
