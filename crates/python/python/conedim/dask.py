"""Estimates on a Dask array or data frame, whose chunks are searched where they lie."""

from __future__ import annotations

from typing import Any

import dask
import dask.array
import numpy as np
from numpy.typing import NDArray

from . import _calls, _native
from ._analysis import Methods
from ._arrays import as_array, as_matrix
from ._frames import frame_columns
from ._options import STUDY_OPTIONS, encode, take, task
from ._results import Estimate
from ._tables import plan, stacked

__all__ = ["estimate"]

Names = list[str] | None
LeftOut = list[tuple[str, str]]

# How many partial results one merge takes.
_FAN_IN = 4
# How many leading rows the table rules see.
_JUDGED_ROWS = 10_000


def estimate(array: Any, method: Methods = "auto", **options: Any) -> Estimate:
    """Estimate the dimension from a sample of rows and their exact neighbours among all rows.

    The work runs on the current Dask client or scheduler. The array is computed three times, so
    persist one that is costly to compute.

    Args:
        array: A Dask array or data frame with one point per row.
        method: As for `conedim.estimate`, among the methods that stream.
        **options: `columns`, `sample` (2,000 by default), `seed`, `metric`, `duplicates`, `engine`,
            `threads` for each worker, and the method's parameters.
    """
    call = _calls.on_data("dask.estimate", {"method": method, **options})
    threads = options.pop("threads", None)
    columns = options.pop("columns", None)
    wanted = [] if columns is None else [str(each) for each in np.ravel(columns)]
    encoded = encode(take(options, STUDY_OPTIONS))
    job = task("estimate", method, options)
    array, names, left_out = _coordinates(array, wanted, encoded)
    chunks = _Chunks(array, encoded, threads)
    study = _native.stream(chunks, len(array), names, left_out, job, encoded, threads)
    # Values per row would take memory in proportion to the data, so they wait until asked for.
    return Estimate(study, job, call, lazy=True)


def _coordinates(data: Any, wanted: list[str], options: str) -> tuple[Any, Names, LeftOut]:
    """The columns that the table rules keep, as a matrix; their names; and the others."""
    array, names, left_out = _of_frame(data, wanted) if _is_frame(data) else _of_array(data, wanted)
    if array.size == 0:
        raise ValueError(f"the data is empty (shape {array.shape}); give one point per row")
    if array.ndim != 2:
        return array, None, []
    leading = as_matrix(array[:_JUDGED_ROWS].compute())
    reasons = {} if wanted else dict(_native.bookkeeping_columns(leading, names, options))
    # Sorted data starts with long runs of one value.
    constant = [column for column, reason in reasons.items() if reason == "constant"]
    if constant and len(array) > len(leading):
        holds = (array[:, constant] == leading[0, constant]).all(axis=0).compute()
        for column in np.array(constant)[~holds]:
            del reasons[column]
    labels = names or [str(column) for column in range(array.shape[1])]
    kept = [column for column in range(array.shape[1]) if column not in reasons]
    names = [labels[column] for column in kept] if reasons else names
    if wrapped := _native.wrapped_columns(as_matrix(leading[:, kept]), names, options):
        raise ValueError(
            f"the columns {', '.join(labels[kept[at]] for at in wrapped)} wrap like angles, which "
            'chunks cannot be searched by; use conedim.estimate, or pass period="none"'
        )
    left_out += [(labels[column], reason) for column, reason in reasons.items()]
    return array[:, kept] if reasons else array, names, left_out


def _is_frame(data: Any) -> bool:
    return hasattr(data, "columns") and hasattr(data, "npartitions")


def _of_frame(frame: Any, wanted: list[str]) -> tuple[Any, Names, LeftOut]:
    lengths = frame.map_partitions(len).compute()
    parts = [
        (part, int(rows)) for part, rows in zip(frame.to_delayed(), lengths, strict=True) if rows
    ]
    return _of_tables(parts, wanted)


def _of_array(data: Any, wanted: list[str]) -> tuple[Any, Names, LeftOut]:
    array = dask.array.asarray(data)
    if np.isnan(array.shape).any():
        array = array.copy().compute_chunk_sizes()
    if array.ndim == 0:
        raise ValueError("the data is empty (shape ()); give one point per row")
    if array.dtype.names and array.ndim == 1:
        parts = zip(array.to_delayed(), array.chunks[0], strict=True)
        return _of_tables([(part, rows) for part, rows in parts if rows], wanted)
    # A mask becomes NaN, which is then named.
    array = array.map_blocks(as_array, meta=np.empty((0,) * array.ndim, array.dtype))
    if not wanted:
        return array, None, []
    array = array.reshape(len(array), -1)
    positions = [str(column) for column in range(array.shape[1])]
    used, _, _ = _native.plan_columns(positions, ["number"] * len(positions), wanted, None)
    return array[:, used], [positions[column] for column in used], []


def _of_tables(parts: list[tuple[Any, int]], wanted: list[str]) -> tuple[Any, Names, LeftOut]:
    """From delayed tables and their lengths. The first decides what each column holds."""
    if not parts:
        raise ValueError("the data is empty; give one point per row")
    first = frame_columns(parts[0][0][:_JUDGED_ROWS].compute()) or []
    used, _, left_out = plan(first, wanted, None)
    names = [first[column].name for column in used]
    width = stacked([first[column] for column in used]).shape[1]
    blocks = [
        dask.array.from_delayed(dask.delayed(_numbers)(part, used, width), (rows, width), float)
        for part, rows in parts
    ]
    has_names = all(first[column].kind != "vector" for column in used) and width == len(used)
    return dask.array.concatenate(blocks), names if has_names else None, left_out


def _numbers(table: Any, used: list[int], width: int) -> NDArray[Any]:
    columns = frame_columns(table) or []
    values = stacked([columns[at] for at in used if at < len(columns)] or columns)
    if values.shape[1] != width:
        raise ValueError(
            f"a partition has {values.shape[1]} values in a row, and the first {width}"
        )
    return values


class _Chunks:
    """The two passes that streaming asks of a data set. Every task is a pure function of its
    chunk, so Dask may repeat it after losing a worker."""

    def __init__(self, array: Any, options: str, threads: int | None):
        array = array.rechunk(dict.fromkeys(range(1, array.ndim), -1))
        self.chunks = array.to_delayed().ravel()
        self.starts = np.cumsum([0, *array.chunks[0]])
        self.options, self.threads = options, threads

    def gather(self, rows: NDArray[np.uint32]) -> NDArray[Any]:
        shares = np.split(rows, np.searchsorted(rows, self.starts[1:-1]))
        parts = [
            dask.delayed(_take_rows)(chunk, share - start)
            for chunk, share, start in zip(self.chunks, shares, self.starts, strict=False)
            if len(share)
        ]
        return np.concatenate(dask.compute(*parts))

    def scan(self, queries: NDArray[np.float64], keep: int) -> bytes:
        shared = dask.delayed(queries)
        parts = [
            dask.delayed(_search)(shared, keep, int(start), chunk, self.options, self.threads)
            for chunk, start in zip(self.chunks, self.starts, strict=False)
        ]
        while len(parts) > 1:
            groups = [parts[at : at + _FAN_IN] for at in range(0, len(parts), _FAN_IN)]
            parts = [dask.delayed(_merge)(group, self.threads) for group in groups]
        found: bytes = parts[0].compute()
        return found


def _take_rows(chunk: NDArray[Any], rows: NDArray[np.int64]) -> NDArray[Any]:
    return as_matrix(chunk[rows])


def _search(
    queries: NDArray[Any], keep: int, start: int, chunk: Any, options: str, threads: int | None
) -> bytes:
    return _native.search_block(as_matrix(queries), keep, start, as_matrix(chunk), options, threads)


def _merge(parts: list[bytes], threads: int | None) -> bytes:
    return _native.merge_candidates(parts, threads)
