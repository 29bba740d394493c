"""How a new dataset is to be stored, from the keywords of `create_dataset`."""

import operator
import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from pentad import filters
from pentad._attributes import as_shape
from pentad._core import get_config
from pentad._dtypes import DType
from pentad._links import StrPath
from pentad._selections import UNLIMITED
from pentad._values import Array, array_for, element_axes
from pentad.filters import Stage

if TYPE_CHECKING:
    from pentad._dataset import Dataset
    from pentad._virtual import VDSmap

Extents = tuple[int, ...]
Segment = tuple[StrPath, int, int]


class Storage(NamedTuple):
    """The native module reads these by name."""

    chunks: Extents | bool = ()  # True has them chosen.
    maxshape: tuple[int | None, ...] = ()
    filters: Sequence[Stage] = ()
    fill: Array | None = None
    external: Sequence[Segment] = ()
    mappings: "Sequence[VDSmap] | None" = None
    track_order: bool = False


class Access(NamedTuple):
    """The keywords that are about using a dataset, and are not stored. The native module reads these by name."""

    cache_size: int | None
    efile_prefix: StrPath
    virtual_prefix: StrPath

    @classmethod
    def taken_from(cls, keywords: dict[str, Any]) -> "Access":
        size = keywords.pop("rdcc_nbytes", None)
        prefixes = (keywords.pop(name, None) or "" for name in ("efile_prefix", "virtual_prefix"))
        return cls(None if size is None else int(size), *prefixes)


def describe_storage(
    shape: Extents | None,
    dtype: DType,
    *,
    chunks: Any = None,
    maxshape: Any = None,
    compression: Any = None,
    compression_opts: Any = None,
    shuffle: bool | None = None,
    fletcher32: bool | None = None,
    scaleoffset: int | None = None,
    fillvalue: object = None,
    fill_time: str | None = None,
    external: Any = None,
    track_order: bool | None = None,
    track_times: bool | None = None,
    allow_unknown_filter: bool = False,
    rdcc_nslots: int | None = None,
    rdcc_w0: float | None = None,
    _stages: Sequence[Stage] = (),
) -> Storage:
    if track_order not in (None, True, False) or track_times not in (None, True, False):
        raise TypeError("track_order and track_times are True or False")
    if fill_time not in (None, "alloc", "never", "ifset"):
        raise ValueError(f"fill_time is 'alloc', 'never' or 'ifset', not {fill_time!r}")
    stages = [*_stages, *_pipeline(dtype, compression, compression_opts, shuffle, fletcher32, scaleoffset)]
    if allow_unknown_filter:
        # The engine lets a filter that has a name be missing.
        stages = [stage._replace(name=stage.name or f"filter {stage.id}") for stage in stages]
    limits = () if maxshape is None else as_shape(maxshape)
    segments = _segments(external)
    if not shape:
        if chunks or stages or limits:
            raise TypeError(f"{'an empty' if shape is None else 'a scalar'} dataset has no chunks, filters or maxshape")
        chunks = ()
    else:
        if limits and len(limits) != len(shape):
            raise ValueError(f"the maxshape {limits} does not have the axes of the shape {shape}")
        chunks = _chunks(chunks, limits or shape, needed=bool(stages or (limits and not segments)))
    return Storage(
        chunks=chunks,
        maxshape=limits,
        filters=stages,
        fill=fill_array(fillvalue, dtype),
        external=segments,
        track_order=get_config().track_order if track_order is None else bool(track_order),
    )


def _pipeline(
    dtype: DType, compression: Any, options: Any, shuffle: Any, fletcher32: Any, scaleoffset: int | None
) -> list[Stage]:
    stages = []
    if scaleoffset is not None:
        if fletcher32:
            raise ValueError("fletcher32 cannot be combined with scaleoffset, which may lose precision")
        stages.append(_scale_offset(dtype, scaleoffset))
    if shuffle:
        stages.append(Stage(filters.SHUFFLE))
    if compression is not None:
        stages.append(filters.compressor(compression, options))
    elif options is not None:
        raise TypeError("compression_opts needs a compression")
    if fletcher32:
        stages.append(Stage(filters.FLETCHER32, optional=False))
    return stages


def _scale_offset(dtype: DType, setting: int) -> Stage:
    decimal_digits, integer_bits = 0, 2
    if dtype.kind not in "iuf":
        raise TypeError(f"scaleoffset is for integers and floats, not {dtype}")
    if setting < 0 or (setting is True and dtype.kind == "f"):
        raise ValueError("scaleoffset is the number of bits or decimal places to keep")
    method = decimal_digits if dtype.kind == "f" else integer_bits
    return Stage(filters.SCALE_OFFSET, (method, 0 if setting is True else int(setting)))


def _chunks(chunks: Any, limits: tuple[int | None, ...], needed: bool) -> Extents | bool:
    if chunks is False and needed:
        raise ValueError("filters and a maxshape need chunks")
    if chunks is None or isinstance(chunks, bool):
        return bool(chunks or needed) or ()
    extents = as_shape(chunks)
    if len(extents) != len(limits) or any(
        limit is not None and extent > limit for extent, limit in zip(extents, limits, strict=True)
    ):
        raise ValueError(f"chunks of {extents} do not fit in a dataset that can reach {limits}")
    return extents


def _segments(external: Any) -> list[Segment]:
    if isinstance(external, str | bytes | os.PathLike):
        return [(external, 0, UNLIMITED)]
    segments: list[Segment] = []
    for entry in () if external is None else external:
        if not isinstance(entry, tuple):
            raise TypeError(f"an external segment is a tuple of a name, an offset and a size, not {entry!r}")
        name, offset, size = entry
        segments.append((os.fspath(name), operator.index(offset), operator.index(size)))
    return segments


def fill_array(value: object, dtype: DType) -> Array | None:
    if value is None:
        return None
    array, shape = array_for(value, dtype), element_axes(dtype)
    return array.reshape(shape) if array.size == 1 and not shape else array


def storage_like(other: "Dataset", changes: dict[str, Any]) -> dict[str, Any]:
    """The keywords that make a dataset like `other`, with `changes`."""
    keywords: dict[str, Any] = {
        "shape": other.shape,
        "dtype": other.dtype,
        "chunks": other.chunks,
        "track_order": other._tracks_attribute_order(),
    }
    if other.maxshape != other.shape:
        keywords["maxshape"] = other.maxshape
    elif other.chunks and "maxshape" not in changes and changes.get("shape") is not None:
        shape = as_shape(changes["shape"])
        fits = len(shape) == other.ndim and all(map(operator.le, other.chunks, shape))
        keywords["chunks"] = other.chunks if fits else bool(shape)
    if "dtype" not in changes or other.dtype.kind in "biuf":
        keywords["fillvalue"] = other.fillvalue
    filter_keywords = ("compression", "compression_opts", "shuffle", "fletcher32", "scaleoffset")
    if changes.keys().isdisjoint(filter_keywords):
        # This way those that have no keyword come along.
        keywords["_stages"] = other._stages()
    else:
        keywords |= {name: getattr(other, name) for name in filter_keywords}
        if "compression" in changes and changes["compression"] != other.compression:
            del keywords["compression_opts"]
    return keywords | changes
