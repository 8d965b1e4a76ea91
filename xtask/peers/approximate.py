"""The peers for an approximate graph. Each gets the least effort that reaches the recall."""

import time
from collections.abc import Callable
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
# The recall of these neighbours of the sampled rows.
Recall = Callable[[Array], float]
SAMPLE = 2000


def hnsw(points: Array, k: int, wanted: float, rows: Array, recall: Recall) -> tuple[float, float]:
    """Building and searching. Finding the width of the search is not timed."""
    index = import_module("faiss").IndexHNSWFlat(points.shape[1], 16)
    start = time.perf_counter()
    index.add(points)
    building = time.perf_counter() - start
    for index.hnsw.efSearch in np.geomspace(k, 2000, 40).astype(int).tolist():
        if recall(index.search(points[rows], k)[1]) >= wanted:
            break
    start = time.perf_counter()
    found = index.search(points, k)[1]
    return building + time.perf_counter() - start, recall(found[rows])


def descent(
    points: Array, k: int, wanted: float, rows: Array, recall: Recall
) -> tuple[float, float]:
    """The last of runs with ever more rounds, then longer lists. Compiling is not timed."""
    build = import_module("pynndescent").NNDescent
    build(points[:3000], n_neighbors=k)
    for length, rounds in [(k, 1), (k, 2), (k, 3), (k, 5), (k, None), (2 * k, None)]:
        start = time.perf_counter()
        found = build(points, n_neighbors=length, n_iters=rounds, random_state=0).neighbor_graph[0]
        result = time.perf_counter() - start, recall(found[rows, :k])
        if result[1] >= wanted:
            break
    return result


PEERS = {"faiss HNSW": hnsw, "pynndescent": descent}


def timing(peer: str, points: Array, job: dict[str, Any]) -> dict[str, Any]:
    """The peer's time, with the recall that it reached as its answer."""
    rows, k = np.random.default_rng(0).choice(len(points), SAMPLE, replace=False), job["k"]
    # Both peers list a row as its own neighbour, which does not count.
    true = import_module("faiss").knn(points[rows], points, k + 1)[1][:, 1:]

    def recall(found: Array) -> float:
        return float((true[:, :, None] == found[:, None, :]).any(axis=2).mean())

    seconds, reached = PEERS[peer](points, k + 1, job["recall"], rows, recall)
    return {"seconds": seconds, "answer": [reached]}
