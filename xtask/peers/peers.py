"""Times one peer on one job: `peers.py PEER JOB`, where JOB is the JSON that `xtask bench` makes.

Prints the best time and the answer as JSON, or null if the peer is not installed.
Imports and reading the file are not timed, unless reading is the job.
"""

import contextlib
import json
import os
import re
import signal
import sys
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

import approximate
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Job = dict[str, Any]
Work = Callable[[], Any]
# scikit-dimension is stopped after this many seconds. Some of its methods would take hours.
PATIENCE = 15
MINKOWSKI = {"euclidean": 2, "cosine": 2, "manhattan": 1, "chebyshev": np.inf}
SKDIM_CLASSES = {
    "corrint": "CorrInt",
    "danco": "DANCo",
    "ess": "ESS",
    "fishers": "FisherS",
    "knn": "KNN",
    "lpca": "lPCA",
    "lpca:k=all": "lPCA",
    "mada": "MADA",
    "mind": "MiND_ML",
    "mle": "MLE",
    "mom": "MOM",
    "ph": "PH",
    "tle": "TLE",
    "twonn": "TwoNN",
}


def load(job: Job, dtype: type[np.floating[Any]] | None = None) -> Array:
    points: Array = np.ascontiguousarray(np.load(job["files"][0]), dtype)
    return points


def load_any(job: Job) -> Any:
    """An array, a sparse matrix, or the arrays of a comparison by name."""
    if job["command"] == "compare":
        return dict(np.load(job["files"][0]))
    if job["files"][0].endswith(".npz"):
        return import_module("scipy.sparse").load_npz(job["files"][0])
    return load(job)


def for_metric(points: Array, job: Job) -> Array:
    if job["metric"] == "cosine":
        points = points / np.linalg.norm(points, axis=1, keepdims=True)
    return points


def digest(kth_distances: Array) -> Array:
    """The k-th distance of about 200 evenly spaced rows."""
    return kth_distances[:: max(1, len(kth_distances) // 200)]


def scipy_tree(job: Job) -> Work:
    spatial, points = import_module("scipy.spatial"), load(job, np.float64)

    def work() -> Array:
        tree = spatial.cKDTree(for_metric(points, job))
        # Querying in the tree's own order is much faster than in the file's.
        queries, power = tree.data[tree.indices], MINKOWSKI[job["metric"]]
        kth = np.empty(len(points))
        kth[tree.indices] = tree.query(queries, job["k"] + 1, p=power, workers=-1)[0][:, -1]
        return digest(kth)

    return work


def pykdtree(job: Job) -> Work:
    module, points = import_module("pykdtree.kdtree"), load(job)
    return lambda: digest(module.KDTree(points).query(points, job["k"] + 1)[0][:, -1])


def faiss(job: Job) -> Work:
    module, points = import_module("faiss"), load(job, np.float32)
    power = MINKOWSKI[job["metric"]]
    metric = {2: module.METRIC_L2, 1: module.METRIC_L1, np.inf: module.METRIC_Linf}[power]

    if job["queries"]:
        index, queries = module.IndexFlatL2(points.shape[1]), np.load(job["files"][1])
        index.add(points)
        return lambda: digest(np.sqrt(index.search(queries, job["k"])[0][:, :5]).mean(axis=1))

    def work() -> Array:
        rows = for_metric(points, job)
        kth = module.knn(rows, rows, job["k"] + 1, metric)[0][:, -1]
        return digest(np.sqrt(np.maximum(kth, 0)) if power == 2 else kth)

    return work


def faiss_shards(job: Job) -> Work:
    module = import_module("faiss")
    queries = load(job)[: job["sample"]].copy()

    def work() -> list[float]:
        best = module.ResultHeap(len(queries), job["k"] + 1)
        for file in job["files"]:
            best.add_result(*module.knn(queries, np.load(file, mmap_mode="r"), job["k"] + 1))
        best.finalize()
        return []

    return work


def scipy_count(job: Job) -> Work:
    spatial, points = import_module("scipy.spatial"), load(job, np.float64)

    def work() -> Any:
        tree = spatial.cKDTree(points)
        power = MINKOWSKI[job["metric"]]
        counts = tree.count_neighbors(tree, job["radii"], p=power, cumulative=False).cumsum()
        return (counts - len(points)) // 2

    return work


def pdist(job: Job) -> Work:
    module, points = import_module("scipy.spatial.distance"), load(job, np.float64)
    edges = [0, *job["radii"]]
    return lambda: np.histogram(module.pdist(points, job["metric"]), edges)[0].cumsum()


def dynachaos(job: Job) -> Work:
    module, points = import_module("dynachaos._rust"), load(job, np.float64)
    radii = np.array(job["radii"])
    return lambda: module.correlation_counts(points, radii, 0, job["metric"] == "chebyshev")


def scikit_learn(job: Job) -> Work:
    search = import_module("sklearn.neighbors").NearestNeighbors(n_neighbors=job["k"], n_jobs=-1)
    points = load_any(job)
    return lambda: digest(search.fit(points).kneighbors()[0][:, -1])


def open3d(job: Job) -> Work:
    module, points = import_module("open3d"), load(job, np.float32)
    # Its time grows steeply with the radius, so it gets one that just holds its neighbours.
    tree = import_module("scipy.spatial").cKDTree(points)
    radius = np.median(tree.query(points[:1000], 30)[0][:, -1])

    def work() -> list[float]:
        cloud = module.t.geometry.PointCloud(points)
        cloud.estimate_normals(max_nn=30)
        cloud.compute_boundary_points(radius, 30)
        return []

    return work


def scikit_dimension(job: Job) -> Work:
    if job["command"] == "compare":
        mle, layers = import_module("skdim.id").MLE, load_any(job)
        return lambda: [mle().fit(layer) for layer in layers.values()][:0]
    module, points = import_module("skdim.id"), load(job, np.float64)
    estimator = getattr(module, SKDIM_CLASSES.get(job["method"], "MLE"))
    if job["method"] != "danco":
        # The first call compiles its numba parts.
        estimator().fit(np.random.default_rng(0).normal(size=(110, 3)))
    if job["method"] == "knn":
        # Its defaults draw at most 6 points. With conedim's sizes its repeated draws bias it.
        sizes = np.linspace(len(points) // 2, len(points), 5).astype(int)
        return lambda: [estimator(k=5, ps=sizes, gamma=1).fit(points)][:0]
    if job["method"] == "lpca":
        # conedim's is local, and `fit` would do one global PCA.
        return lambda: [estimator().fit_pw(points, n_neighbors=100).dimension_pw_.mean()]
    same_method = job["method"] in SKDIM_CLASSES
    return lambda: [estimator().fit(points).dimension_][:same_method]


def dadapy(job: Job) -> Work:
    module, points = import_module("dadapy.id_discrete"), load(job, np.float64)
    inner, outer = map(int, re.findall(r"=(\d+)", job["method"]))

    def work() -> list[float]:
        lattice = module.IdDiscrete(points, condensed=True)
        with contextlib.redirect_stdout(None):
            lattice.compute_distances(metric=job["metric"], d_max=outer + 1)
        return [lattice.compute_id_binomial_lk(lk=outer, ln=inner, method="mle")[0]]

    return work


def nolds(job: Job) -> Work:
    module, series = import_module("nolds"), load(job, np.float64)[:, 0]
    return lambda: [module.corr_dim(series, job["embed"], fit="poly")][:0]


def neurokit(job: Job) -> Work:
    module, series = import_module("neurokit2"), load(job, np.float64)[:, 0]
    return lambda: [module.fractal_correlation(series, dimension=job["embed"])][:0]


def antropy(job: Job) -> Work:
    module, series = import_module("antropy"), load(job, np.float64)[:, 0]
    return lambda: [module.higuchi_fd(series)]


def pandas(job: Job) -> Work:
    module = import_module("pandas")
    return lambda: module.read_csv(job["files"][0]).shape


def numpy(job: Job) -> Work:
    module, points = import_module("baselines"), load(job, np.float64)
    name = job["method"] if job["command"] == "estimate" else job["command"]
    baseline = getattr(module, name, module.correlation)
    return lambda: baseline(points)


def conedim(job: Job) -> Work:
    """Not a peer: conedim's own Python package."""
    module, points = import_module("conedim"), load_any(job)
    if job["queries"]:
        queries, prepared = np.load(job["files"][1]), module.Analysis(points)
        prepared.estimate(job["method"], queries=queries[:1])
        is_batch = job["queries"] <= 1000
        score = prepared.estimate if is_batch else partial(module.estimate, points)
        return lambda: [score(job["method"], queries=queries)][:0]
    options = {name: job[name] for name in ("metric", "embed", "recall")}
    arguments = {
        "estimate": [job["method"] or None],
        "neighbors": [job["k"]],
        "pairs": [job["radii"]],
    }
    function = getattr(module, job["command"])

    def work() -> list[float]:
        function(points, *arguments.get(job["command"], []), **options)
        return []

    return work


PEERS: dict[str, Callable[[Job], Work]] = {
    "SciPy": scipy_tree,
    "pykdtree": pykdtree,
    "faiss": faiss,
    "faiss on shards": faiss_shards,
    "SciPy count_neighbors": scipy_count,
    "SciPy pdist": pdist,
    "dynachaos": dynachaos,
    "scikit-dimension": scikit_dimension,
    "DADApy": dadapy,
    "scikit-learn": scikit_learn,
    "Open3D": open3d,
    "nolds": nolds,
    "NeuroKit2": neurokit,
    "antropy": antropy,
    "pandas": pandas,
    "NumPy": numpy,
    "conedim": conedim,
}


def give_up(*_: object) -> None:
    print(json.dumps({"seconds": PATIENCE, "answer": [], "unfinished": True}), flush=True)
    os._exit(0)


def main() -> None:
    job = json.loads(sys.argv[2])
    try:
        if sys.argv[1] in approximate.PEERS:
            print(json.dumps(approximate.timing(sys.argv[1], load(job, np.float32), job)))
            return
        work = PEERS[sys.argv[1]](job)
    except ModuleNotFoundError:
        print("null")
        return
    if sys.argv[1] == "scikit-dimension" and job["command"] == "estimate":
        signal.signal(signal.SIGALRM, give_up)
        signal.alarm(PATIENCE)
    times: list[float] = []
    while sum(times) < job["seconds"][len(times) < job["runs"]]:
        start = time.perf_counter()
        answer = work()
        times.append(time.perf_counter() - start)
    print(json.dumps({"seconds": min(times), "answer": np.asarray(answer, float).tolist()}))


if __name__ == "__main__":
    main()
