"""Neighbours and pair counts of the rows as they are, with duplicates kept."""

from __future__ import annotations

import warnings
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._options import count, load, load_queries
from ._results import Record, parse


class _Arrays(NamedTuple):
    indices: NDArray[np.int64]
    distances: NDArray[np.float64]


class Graph(_Arrays):
    """Each row's nearest other rows, nearest first, with ties in order of index.

    Attributes:
        recall: The measured share of the true neighbours, or None if the graph is exact.
    """

    recall: float | None = None


def neighbors(X: Any, k: int, *, queries: Any = None, **options: Any) -> Graph:
    """Find the `k` nearest rows of `X` to each of its rows, or to each of `queries`.

    The options are those of `estimate`. The graph is exact unless `recall` allows less.
    """
    data = _load(X, options, unused=("group_by", "sample"))
    rows = None if queries is None else load_queries(queries, options)
    for note in rows.notes() if rows else []:
        warnings.warn(f"In the queries: {note}", stacklevel=2)
    indices, distances, recall = data.neighbors(count("k", k), rows)
    graph = Graph(indices, distances)
    graph.recall = recall
    return graph


def pairs(X: Any, radii: ArrayLike, **options: Any) -> Record:
    """Count the pairs of rows at most each radius apart. The options are those of `estimate`.

    Returns:
        The arrays `radii`, `pairs` and `integral`, and with `sample` also `standard_error`.
    """
    data = _load(X, options, unused=("group_by",))
    counts = parse(data.pairs(np.asarray(radii, dtype=float).ravel().tolist()))
    return Record({name: np.array(values) for name, values in counts.items()})


def _load(X: Any, options: dict[str, Any], unused: tuple[str, ...]) -> _native.Data:
    for name in options.keys() & {*unused, "duplicates"}:
        raise ValueError(f"this search takes no option `{name}`")
    data = load(X, options)
    # These results have no notes of their own to say what was left out.
    for note in data.notes():
        warnings.warn(note, stacklevel=3)
    return data
