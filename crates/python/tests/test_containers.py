"""The same table or matrix in every container that users hold it in."""

import os
import signal
import threading

import anndata
import dask.array as da
import dask.dataframe as dd
import ml_dtypes
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.feather
import pytest
import scipy.sparse

import conedim

ROWS = 240


def mle(X, **options):
    return conedim.estimate(X, "mle", **options)


def bookkeeping(rng):
    """Columns that are no coordinates in any format."""
    return {
        "id": rng.permutation(ROWS),
        "run": np.arange(ROWS) + 5,
        "when": pd.date_range("2024", periods=ROWS, freq="h"),
        "site": rng.choice(["north", "south", "#3"], ROWS),
        "colour": [f"#{value:06x}" for value in rng.integers(0, 2**24, ROWS)],
        "on": rng.random(ROWS) < 0.5,
        "anomaly": (rng.random(ROWS) < 0.1).astype(float),
        "label": rng.integers(0, 4, ROWS),
        "volts": np.full(ROWS, 12.5),
        "wait": pd.to_timedelta(rng.integers(1, 10**6, ROWS), unit="s"),
        "nothing": np.full(ROWS, np.nan),
    }


@pytest.mark.parametrize("seed", range(12))
def test_one_table_gives_the_same_columns_in_every_form(seed, tmp_path, command):
    rng = np.random.default_rng(seed)
    measured = {f"s{at}": rng.normal(size=ROWS) for at in range(rng.integers(2, 5))}
    measured["count"] = rng.integers(0, 9, ROWS)
    others = {name: values for name, values in bookkeeping(rng).items() if rng.random() < 0.5}
    table = pd.DataFrame(measured | others)
    table = table[list(rng.permutation(table.columns))]
    kept = [name for name in table if name in measured]
    expected = (kept, set(others), mle(table[kept].to_numpy()).dimension)

    table.to_csv(tmp_path / "t.csv", index=False)
    table.to_parquet(tmp_path / "t.parquet")
    pyarrow.feather.write_feather(table, tmp_path / "t.arrow")
    found = [command("estimate", path, "-m", "mle", "--json") for path in tmp_path.iterdir()]
    chunked = dd.from_pandas(table, npartitions=3)
    frames = [table, pl.from_pandas(table), pa.Table.from_pandas(table), chunked]
    found += [mle(frame).to_dict() for frame in frames]
    found.append(conedim.dask.estimate(chunked, "mle").to_dict())
    for result in found:
        left_out = {each["column"] for each in result["input"]["left_out"]}
        assert (result["input"]["column_names"], left_out, result["dimension"]) == expected


def test_types_and_metadata_rule_columns_out(cube, tmp_path, command):
    rng = np.random.default_rng(0)
    codes = rng.integers(0, 50, 600)
    plain = pd.DataFrame(cube, columns=list("abcde"))
    table = plain.assign(
        kind=pd.Categorical(codes),
        month=pd.PeriodIndex.from_ordinals(codes, freq="M"),
        meta=[{"p": float(code), "q": 1.5 * code} for code in codes],
        station=rng.permutation(600) * 7,
    ).set_index("station")
    arrow = pa.Table.from_pandas(table)
    pairs = pa.array([[(1, float(code))] for code in codes], pa.map_(pa.int64(), pa.float64()))
    bare = pa.table(plain).append_column("kind", pa.array(codes).dictionary_encode())
    forms = [
        table,
        arrow,
        bare.append_column("tags", pairs),
        pl.from_arrow(arrow.select([0, 1, 2, 3, 4, 7])),
    ]
    assert [mle(form).input.column_names for form in forms] == [list("abcde")] * len(forms)
    table.to_parquet(tmp_path / "t.parquet")
    result = command("estimate", tmp_path / "t.parquet", "-m", "mle", "--json")
    assert result["input"]["left_out"] == mle(arrow).to_dict()["input"]["left_out"]


def test_series_of_vectors_and_narrow_floats(cube):
    vectors = cube.tolist()
    forms = [
        pd.Series(list(cube)),
        pl.Series(vectors),
        pa.array(vectors),
        pa.chunked_array([vectors]),
    ]
    assert [mle(form).dimension for form in forms] == [mle(cube).dimension] * len(forms)
    assert conedim.MLE().fit(forms[0]).n_features_in_ == 5
    narrow = cube.astype(ml_dtypes.bfloat16)
    assert mle(narrow).dimension == mle(narrow.astype(float)).dimension


def test_dask_arrays_keep_their_masks_and_fields(cube):
    masked = da.ma.masked_equal(da.from_array(cube, chunks=(200, -1)), cube[300, 3])
    for estimate in (conedim.estimate, conedim.dask.estimate):
        with pytest.raises(ValueError, match="row 300, column 3"):
            estimate(masked, "mle")
        records = da.from_array(pd.DataFrame(cube).to_records(), chunks=200)
        assert estimate(records, "mle").dimension == mle(cube).dimension


def test_large_labels_stay_apart(cube):
    whole = np.round(1000 * cube).astype(np.int64)
    labelled = np.column_stack([2**60 + np.arange(600) % 2, whole])
    assert [each.group for each in mle(labelled, group_by=0).groups] == [str(2**60), str(2**60 + 1)]


def test_sparse_rows_give_the_dense_result(cube):
    rng = np.random.default_rng(0)
    dense = np.maximum(0, np.round(20 * cube @ rng.normal(size=(5, 300))) - 12)
    cells = anndata.AnnData(scipy.sparse.csr_matrix(dense))
    cells.obs["batch"] = ["a", "b"] * 300
    forms = [scipy.sparse.csc_array(dense.astype(int)), scipy.sparse.coo_matrix(dense), cells]
    assert [mle(form).dimension for form in forms] == [mle(dense).dimension] * len(forms)
    assert conedim.estimate(cells).dimension == pytest.approx(conedim.estimate(dense).dimension)
    assert mle(cells, group_by="batch").groups[1].dimension == mle(dense[1::2]).dimension
    assert mle(cells, columns="10..109").dimension == mle(dense[:, 10:110]).dimension
    np.testing.assert_array_equal(conedim.neighbors(cells, 5), conedim.neighbors(dense, 5))
    cells.X.data[cells.X.indptr[7]] = np.nan
    with pytest.raises(ValueError, match="row 7"):
        mle(cells)
    assert mle(cells, drop_incomplete=True).input.dropped_rows == 1


def test_periods_and_gaps_are_keywords():
    angles = pd.DataFrame({"phi": [359.0, 2.0, 180.0], "size": [0.0, 4.0, 0.0]})
    assert conedim.neighbors(angles, 1, period={"phi": 360}).distances[0, 0] == 5
    torus = np.random.default_rng(0).uniform(0, 2 * np.pi, (900, 2))
    assert conedim.boundary(torus).flagged == 0 < conedim.boundary(torus, period="none").flagged
    with pytest.raises(ValueError, match="wrap"):
        conedim.dask.estimate(da.from_array(torus))

    sphere = conedim.synth("sphere", n=1000, columns=8)
    gappy = np.where(np.random.default_rng(1).random(sphere.shape) < 0.05, np.nan, sphere)
    assert mle(gappy, fill_gaps=True).dimension == pytest.approx(mle(sphere).dimension, abs=0.05)


def test_an_interrupt_of_synth_is_a_keyboard_interrupt():
    # A test run in the background starts with interrupts ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        conedim.synth("cube", n=2_000_000, dimension=50, columns=100, noise=0.1)
