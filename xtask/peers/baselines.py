"""Plain NumPy and SciPy versions of the jobs that no library does.

The last four are the simplest first attempt at each job. They do less than conedim, and give other
answers, so they only set a floor on what a Python user would wait.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import curve_fit
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist, pdist
from scipy.special import betainc

Array = NDArray[Any]
K = 20


def neighborhoods(points: Array) -> tuple[Array, Array]:
    """The neighbours of each point, and the vectors to them."""
    indices = cKDTree(points).query(points, K + 1, workers=-1)[1][:, 1:]
    return indices, points[indices] - points[:, None]


def principal_axes(offsets: Array) -> tuple[Array, Array]:
    variances, axes = np.linalg.eigh(offsets.transpose(0, 2, 1) @ offsets)
    return variances, axes


def largest_clique(rows: list[int], allowed: int) -> int:
    best = 0
    while allowed.bit_count() > best:
        vertex = allowed.bit_length() - 1
        allowed ^= 1 << vertex
        best = max(best, 1 + largest_clique(rows, allowed & rows[vertex]))
    return best


def fci(points: Array) -> list[float]:
    centred = points - points.mean(axis=0)
    distances = np.sort(pdist(centred / np.linalg.norm(centred, axis=1, keepdims=True)))
    ranks = np.linspace(0, len(distances) - 1, 500).astype(int)

    def sphere(r: Array, dimension: float, radius: float) -> Any:
        return betainc(dimension / 2, dimension / 2, np.minimum(r / (2 * radius), 1) ** 2)

    fit = curve_fit(sphere, distances[ranks], ranks / len(distances), p0=[10, 1])
    return [fit[0][0] + 1]


def renyi(points: Array) -> list[float]:
    """The information dimension, from the pairs around each point at 16 radii."""
    tree, radii = cKDTree(points), np.ptp(points) * np.geomspace(0.001, 0.1, 16)
    counts = [tree.query_ball_point(points, r, return_length=True, workers=-1) for r in radii]
    return [float(np.polyfit(np.log(radii), np.log(counts).mean(axis=1), 1)[0])]


def extreme(points: Array) -> list[float]:
    """The local dimension and the extremal index of 2,000 states."""
    for block in np.split(points[:: len(points) // 2000][:2000], 20):
        distances = cdist(block, points)
        returns = len(points) // 50
        times = np.sort(np.argpartition(distances, returns + 1, axis=1)[:, : returns + 1], axis=1)
        near = np.sort(np.take_along_axis(distances, times, axis=1), axis=1)[:, 1:]
        np.reciprocal(np.log(near[:, -1:] / near[:, :-1]).mean(axis=1))
        waits = np.diff(times, axis=1) - 1
        waited, clusters = waits.sum(axis=1) / 50, (waits > 0).sum(axis=1)
        total = waited + returns + clusters
        np.divide(total - np.sqrt(total**2 - 8 * clusters * waited), 2 * waited + 1e-300)
    return []


def cdim(points: Array) -> list[float]:
    offsets = neighborhoods(points)[1]
    offsets *= np.where(offsets @ offsets[:, 0, :, None] < 0, -1, 1)
    obtuse = (offsets @ offsets.transpose(0, 2, 1) < 0) @ (1 << np.arange(K))
    return [float(np.mean([largest_clique(rows, (1 << K) - 1) for rows in obtuse.tolist()]))]


def correlation(points: Array) -> list[float]:
    """The work that every correlation method shares: all distances, a histogram and a fit."""
    distances = pdist(points)
    least, greatest = np.quantile(distances[::97], [0.001, 0.05])
    radii = np.geomspace(least, greatest, 30)
    integral = np.histogram(distances, np.r_[0, radii])[0].cumsum() / len(distances)
    np.polyfit(np.log(radii), np.log(integral), 1)
    return []


def cone(points: Array) -> list[float]:
    offsets = neighborhoods(points)[1]
    offsets /= np.linalg.norm(offsets, axis=2, keepdims=True)
    along = (offsets @ principal_axes(offsets)[1][:, :, ::-1]) ** 2
    (along.cumsum(axis=2) >= 0.5).all(axis=1).argmax(axis=1)
    return []


def boundary(points: Array) -> list[float]:
    """The largest angular gap in the tangent plane."""
    offsets = neighborhoods(points)[1]
    flat = offsets @ principal_axes(offsets)[1][:, :, -2:]
    angles = np.sort(np.arctan2(flat[..., 0], flat[..., 1]))
    np.diff(angles, append=angles[:, :1] + 2 * np.pi).max(axis=1)
    return []


def intersections(points: Array) -> list[float]:
    """The share of the local variance that lies off the tangent plane."""
    variances = principal_axes(neighborhoods(points)[1])[0]
    np.divide(variances[:, 0], variances.sum(axis=1))
    return []


def separate(points: Array) -> list[float]:
    """Connected components of the neighbours whose normals agree."""
    indices, offsets = neighborhoods(points)
    normals = principal_axes(offsets)[1][:, :, 0]
    rows, places = np.nonzero(np.abs((normals[indices] * normals[:, None]).sum(axis=2)) > 0.99)
    links = coo_array((np.ones(len(rows)), (rows, indices[rows, places])), (len(points),) * 2)
    connected_components(links, directed=False)
    return []
