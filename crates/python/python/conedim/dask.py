"""Estimates on a Dask array, whose chunks are searched where they lie."""

from __future__ import annotations

from typing import Any

import dask
import dask.array
import numpy as np
from numpy.typing import NDArray

from . import _native
from ._analysis import Methods
from ._arrays import as_matrix
from ._options import STUDY_OPTIONS, encode, take, task
from ._results import Estimate

__all__ = ["estimate"]

# How many partial results one merge takes.
_FAN_IN = 4
# How many leading rows the table rules see.
_JUDGED_ROWS = 10_000


def estimate(array: Any, method: Methods = "auto", **options: Any) -> Estimate:
    """Estimate the dimension from a sample of rows and their exact neighbours among all rows.

    The work runs on the current Dask client or scheduler. The array is computed three times, so
    persist one that is costly to compute.

    Args:
        array: A Dask array with one point per row.
        method: As for `conedim.estimate`, among the methods that stream.
        **options: `sample` (2,000 by default), `seed`, `metric`, `duplicates`, `engine`, `threads`
            for each worker, and the method's parameters.
    """
    threads = options.pop("threads", None)
    encoded = encode(take(options, STUDY_OPTIONS))
    job = task("estimate", method, options)
    array, left_out = _coordinates(dask.array.asarray(array))
    chunks = _Chunks(array, encoded, threads)
    study = _native.stream(chunks, len(array), left_out, job, encoded, threads)
    # Values per row would take memory in proportion to the data, so they wait until asked for.
    return Estimate(study, job, lazy=True)


def _coordinates(array: Any) -> tuple[Any, list[tuple[str, str]]]:
    """The array without its row counters and timestamps, and those columns with the reasons."""
    if np.isnan(array.shape).any():
        array = array.copy().compute_chunk_sizes()
    if array.ndim == 0 or array.size == 0:
        raise ValueError(f"the data is empty (shape {array.shape}); give one point per row")
    if array.ndim != 2:
        return array, []
    reasons = dict(_native.bookkeeping_columns(as_matrix(array[:_JUDGED_ROWS].compute())))
    kept = [column for column in range(array.shape[1]) if column not in reasons]
    return array[:, kept] if reasons else array, [(str(at), why) for at, why in reasons.items()]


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
