import os

import dask.array as da
import numpy as np
import pytest
from distributed import Client, LocalCluster

import conedim

STREAMING = [each.name for each in conedim.methods() if each.command == "estimate" and each.streams]


@pytest.fixture(scope="module")
def X():
    # Far more rows than a small sample and its neighbours cover.
    return conedim.synth("sphere:dimension=3", n=60_000, columns=8).astype("f4")


@pytest.fixture(scope="module")
def client():
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster:
        with Client(cluster, set_as_default=False) as client:
            yield client


def test_auto_cdim_and_mle_stream():
    assert {"auto", "cdim", "mle"} <= set(STREAMING)


@pytest.mark.parametrize("method", STREAMING)
def test_every_streaming_method_equals_memory(X, method):
    found = conedim.dask.estimate(da.from_array(X, (17_000, 3)), method, sample=100, seed=2)
    expected = conedim.estimate(X, method, sample=100, seed=2)
    assert found.input.streamed
    assert found.estimates == expected.estimates
    np.testing.assert_array_equal(found.pointwise, expected.pointwise)


def test_shards_cluster_and_memory_agree(X, client, command, tmp_path):
    shards = [tmp_path / f"shard-{number}.npy" for number in range(3)]
    for shard, part in zip(shards, np.array_split(X, 3), strict=True):
        np.save(shard, part)
    methods = ["auto", "cdim", "mle"]
    flags = [f"--method={method}" for method in methods]
    streamed = command("estimate", *shards, *flags, "--sample", 300, "--json")
    assert "joined" in streamed["notes"].pop()["message"]
    with client.as_current():
        on_cluster = conedim.dask.estimate(da.from_array(X, 9000), methods, sample=300)
    assert on_cluster.to_dict() == streamed
    assert on_cluster.estimates == conedim.estimate(X, methods, sample=300).estimates


def test_a_worker_that_dies_changes_nothing(X, client, tmp_path):
    tester = os.getpid()

    def read(block, block_id):
        # The second reading of a chunk is the search, after other chunks have been searched.
        if block_id[0] == 4:
            (tmp_path / str(readings := len(list(tmp_path.iterdir())))).touch()
            if readings == 1 and os.getpid() != tester:
                os._exit(1)
        return block

    array = da.from_array(X, 7000).map_blocks(read, meta=X[:0])
    with client.as_current():
        found = conedim.dask.estimate(array, "mle", sample=300)
    assert len(list(tmp_path.iterdir())) > 3, "the chunk was not read again"
    assert found.estimates == conedim.estimate(X, "mle", sample=300).estimates


def test_a_row_counter_is_left_out(X):
    counted = np.column_stack([np.arange(len(X)), X])
    found = conedim.dask.estimate(da.from_array(counted, 25_000), "mle", sample=100)
    expected = conedim.estimate(counted, "mle", sample=100)
    assert (found.estimates, found.notes) == (expected.estimates, expected.notes)
    assert found.input.left_out[0].column == "0"


def test_errors_come_back_from_the_chunks(X):
    X = X.copy()
    X[45_678, 2] = np.nan
    with pytest.raises(ValueError, match="row 45678, column 2"):
        conedim.dask.estimate(da.from_array(X, 10_000), "mle")
    with pytest.raises(ValueError, match="stream"):
        conedim.dask.estimate(da.from_array(X, 10_000), "danco")
