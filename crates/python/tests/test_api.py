import multiprocessing
import pickle
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pytest
from scipy.spatial import cKDTree
from scipy.spatial.distance import pdist, squareform

import conedim


def test_a_result_has_the_fields_of_the_json(cube):
    result = conedim.estimate(cube)
    assert (round(result.dimension), result.verdict) == (3, "reliable")
    assert (result.input.rows, result.estimates[0].method) == (600, "auto")
    assert all(getattr(result, name) == value for name, value in result.to_dict().items())
    assert result.pointwise.shape == (600,)
    assert "3" in repr(result)
    assert "<svg" in result._repr_html_()


def test_parameters_may_be_text_or_keywords(cube):
    expected = conedim.estimate(cube, "mle:k=10..20,unbiased=true").to_dict()
    for k in ["10..20", (10, 20), range(10, 21)]:
        assert conedim.estimate(cube, "mle", k=k, unbiased=True).to_dict() == expected
    result = conedim.estimate(cube, ["mle", "twonn", "tle"], seed=np.int64(3), threads=1)
    assert [each.method for each in result.estimates] == ["mle", "twonn", "tle"]
    assert list(result.per_row) == ["mle", "tle"]


def test_an_analysis_gives_the_same_results_and_owns_its_data(cube):
    expected = [conedim.estimate(cube, "mle", k=10).to_dict(), conedim.boundary(cube).to_dict()]
    analysis = conedim.Analysis(cube)
    cube[:] = 0
    assert [analysis.estimate("mle", k=10).to_dict(), analysis.boundary().to_dict()] == expected


def test_late_values_per_row_are_those_of_the_data_as_it_was(cube):
    expected = conedim.estimate(cube).pointwise
    result = conedim.estimate(cube)
    np.random.default_rng(0).shuffle(cube)
    np.testing.assert_array_equal(result.pointwise, expected)


def test_late_values_per_row_are_refused_if_data_too_large_to_copy_has_changed(cube, monkeypatch):
    monkeypatch.setattr("conedim._tables._MOST_COPIED", 100)
    result = conedim.estimate(cube)
    cube[:] = conedim.synth("sphere", n=600, dimension=4)
    with pytest.raises(RuntimeError, match="has changed"):
        _ = result.pointwise


def test_a_pickled_result_keeps_every_form(cube):
    result = conedim.estimate(cube)
    copy = pickle.loads(pickle.dumps(result))
    assert (copy.to_dict(), repr(copy), copy.html()) == (
        result.to_dict(),
        repr(result),
        result.html(),
    )
    np.testing.assert_array_equal(copy.pointwise, result.pointwise)


def test_structure_follows_the_ground_truth():
    X = conedim.synth("crossing-planes", n=3000)
    truth = conedim.synth_truth("crossing-planes", n=3000)
    for found, distance in [
        (conedim.boundary(X), truth.boundary_distance),
        (conedim.intersections(X), truth.crossing_distance),
    ]:
        assert found.flags.sum() == found.flagged > 0
        assert np.median(distance[found.flags]) < np.median(distance) / 3
    agreement = np.mean(conedim.separate(X).labels == truth.piece)
    assert max(agreement, 1 - agreement) > 0.9
    crossing = conedim.intersections(X, dimension=2)
    assert np.array_equal(crossing.kind == "crossing", crossing.flags)


def test_rims_are_numbered_and_ordered():
    found = conedim.boundary(conedim.synth("annulus", n=3000))
    assert np.bincount(found.rim[found.flags]).tolist() == found.rims
    assert sorted(found.order[found.rim == 1]) == list(range(found.rims[1]))


def test_neighbors_and_pairs_equal_scipy(cube):
    distances, indices = cKDTree(cube).query(cube, 8)
    graph = conedim.neighbors(cube, 7)
    np.testing.assert_array_equal(graph.indices, indices[:, 1:])
    np.testing.assert_allclose(graph.distances, distances[:, 1:])
    counts = conedim.pairs(cube, [0.1, 0.5]).pairs
    assert list(counts) == [np.sum(pdist(cube) <= radius) for radius in (0.1, 0.5)]


def test_a_distance_matrix_needs_its_option(cube):
    matrix = squareform(pdist(cube))
    found = conedim.estimate(matrix, "mle", distances=True).dimension
    assert found == pytest.approx(conedim.estimate(cube, "mle").dimension)
    with pytest.raises(ValueError, match="looks like a distance"):
        conedim.estimate(matrix)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "mel"}, "did you mean `mle`"),
        ({"method": "mle", "kk": 3}, "no parameter `kk`"),
        ({"method": "mle", "k": 600}, "too few points"),
        ({"metric": "taxi"}, "metric.*manhattan"),
        ({"sample": -1}, "sample"),
        ({"threads": 0}, "threads"),
        ({"columns": [9]}, "no column"),
        ({"group_by": [1, 2]}, "one label for each"),
    ],
)
def test_bad_options_are_value_errors(cube, options, message):
    with pytest.raises(ValueError, match=message):
        conedim.estimate(cube, **options)


def test_other_threads_run_during_a_call():
    X = np.random.default_rng(0).normal(size=(3000, 30))
    worker = threading.Thread(target=conedim.estimate, args=(X, "lpca"))
    worker.start()
    turns = 0
    while worker.is_alive():
        time.sleep(0.001)
        turns += 1
    assert turns > 10


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_ctrl_c_stops_work_and_leaves_the_analysis_usable():
    script = """
import signal, numpy as np, conedim
signal.signal(signal.SIGINT, signal.default_int_handler)
analysis = conedim.Analysis(np.random.default_rng(0).normal(size=(300_000, 64)), engine="scan")
try:
    print(flush=True)
    analysis.estimate("mle")
except KeyboardInterrupt:
    print(analysis.estimate("lpca", k="all").dimension)
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as child:
        try:
            child.stdout.readline()
            time.sleep(0.3)
            child.send_signal(signal.SIGINT)
            # Left alone, the search would take the better part of an hour.
            assert child.communicate(timeout=90)[0].strip() == b"64.0"
        finally:
            child.kill()


def _dimension(X):
    return conedim.estimate(X, "mle").dimension


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_can_work(cube):
    expected = _dimension(cube)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(_dimension, [cube]).get(timeout=60) == expected


def test_only_numpy_is_needed():
    script = """
import sys
sys.modules.update(dict.fromkeys(["sklearn", "scipy", "pandas", "polars", "dask"]))
import conedim
assert round(conedim.MLE(k=10).fit(conedim.synth("swiss-roll")).dimension_) == 2
"""
    subprocess.run([sys.executable, "-c", script], check=True)
