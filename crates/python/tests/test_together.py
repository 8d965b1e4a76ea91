"""Queries against a reference, and comparisons."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import NearestNeighbors
from sklearn.pipeline import make_pipeline

import conedim


@pytest.mark.parametrize("method", ["auto", "mle", "tle", "cdim", "extreme"])
def test_queries_are_scored_as_the_command_does(command, tmp_path, cube, method):
    np.save(reference := tmp_path / "reference.npy", cube[:500])
    np.save(queries := tmp_path / "queries.npy", cube[500:])
    out = tmp_path / "points.csv"
    result = conedim.estimate(cube[:500], method, queries=cube[500:])
    arguments = ["-m", method, "--queries", queries, "--points", out, "--json"]
    assert result.to_dict() == command("estimate", reference, *arguments)
    written = pd.read_csv(out, index_col="row", float_precision="round_trip", dtype=float)
    np.testing.assert_array_equal(pd.DataFrame(result.per_row), written)
    assert "100 rows scored" in pickle.loads(pickle.dumps(result)).html()


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
def test_queries_have_scikit_learns_neighbours_in_any_batch(form):
    X = np.maximum(np.random.default_rng(0).normal(size=(700, 400)) - 1, 0)
    distances, indices = NearestNeighbors(n_neighbors=10).fit(X[:600]).kneighbors(X[600:])
    graph = conedim.neighbors(form(X[:600]), 10, queries=form(X[600:]))
    np.testing.assert_array_equal(graph.indices, indices)
    reference = conedim.Analysis(form(X[:600]))
    batches = [
        reference.estimate("mle", k=10, queries=form(it)) for it in np.split(X[600:], [1, 40])
    ]
    expected = 9 / np.log(distances[:, -1:] / distances[:, :-1]).sum(axis=1)
    np.testing.assert_allclose(np.concatenate([it.pointwise for it in batches]), expected)
    assert reference.estimate("tle", queries=form(X[600:] + 1)).outside.all()


def test_a_frames_columns_are_matched_by_name(cube):
    frame = pd.DataFrame(cube, columns=list("abcde")).assign(id=range(600), volts=12.0)
    expected = conedim.estimate(cube[:500], "mle", queries=cube[500:502]).pointwise
    fitted = conedim.MLE().fit(frame[:500])
    np.testing.assert_array_equal(fitted.transform(frame.iloc[500:502, ::-1])[:, 0], expected)
    with pytest.raises(ValueError, match="no numeric column `c`"):
        fitted.transform(frame.drop(columns="c"))


def test_an_estimator_scores_inside_a_pipeline_that_was_pickled():
    random = np.random.default_rng(0)
    is_solid = np.arange(1200) % 2 == 0
    X = random.random((1200, 6))
    X[~is_solid, 2:] = 5
    fitted = make_pipeline(conedim.MLE(), LogisticRegression()).fit(X[:1000], is_solid[:1000])
    assert pickle.loads(pickle.dumps(fitted)).score(X[1000:], is_solid[1000:]) > 0.9
    np.testing.assert_array_equal(fitted[0].transform(X[:1000])[:, 0], fitted[0].dimension_pw_)
    assert not hasattr(conedim.TwoNN(), "transform")


@pytest.mark.parametrize("method", [None, "twonn", "auto"])
def test_a_comparison_is_the_commands(command, tmp_path, method):
    sets = {f"{d}.npy": conedim.synth("cube", n=400 * d, dimension=d, columns=8) for d in (3, 5, 4)}
    for name, X in sets.items():
        np.save(tmp_path / name, X)
    result = conedim.compare(sets, method, seed=2)
    files = [tmp_path / name for name in sets]
    arguments = ["--json", "--seed", 2, *["-m", method] * bool(method)]
    assert result.to_dict() == command("compare", *files, *arguments)
    assert result.differences[0].interval[0] > 0
    assert "5.npy" in repr(pickle.loads(pickle.dumps(result)))


def test_a_comparison_names_the_data_set_at_fault(cube):
    assert [it.name for it in conedim.compare([cube, cube**3], k=10).results] == ["0", "1"]
    with pytest.raises(ValueError, match=r"^late: .*row 0"):
        conedim.compare({"early": cube, "late": cube * np.nan})
    with pytest.raises(TypeError, match="list or a dict"):
        conedim.compare(cube)


def test_a_recall_is_reported(command, tmp_path):
    X = conedim.synth("sphere", n=50_000, dimension=10, columns=64).astype("f4")
    assert 0.9 <= conedim.neighbors(X, 10, recall=0.9).recall < 1
    assert conedim.neighbors(X[:999], 10, recall=0.9).recall is None
    result = conedim.estimate(X, "mle", recall=0.95)
    assert result.input.recall >= 0.95 and result.notes[-1].code == "approximate"
    assert result.dimension == pytest.approx(conedim.estimate(X, "mle").dimension, rel=0.02)
    np.save(data := tmp_path / "data.npy", X)
    assert result.to_dict() == command("estimate", data, "-m", "mle", "--recall", 0.95, "--json")
