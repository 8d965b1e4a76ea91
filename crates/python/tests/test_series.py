"""Series options give what the command gives."""

import numpy as np
import pandas as pd
import pytest

import conedim


@pytest.mark.parametrize("dated", [False, True])
def test_gaps_in_the_time_column(command, tmp_path, dated):
    minutes = np.r_[0:400, 490:690]
    time = pd.Timestamp("2024-03-01") + pd.to_timedelta(minutes, "min") if dated else minutes / 4
    x = conedim.synth("henon:observed=1", n=600)[:, 0]
    table = pd.DataFrame({"time": time, "x": np.where(minutes == 200, np.nan, x), "y": x**2})
    table.to_csv(data := tmp_path / "log.csv", index=False)
    result = conedim.estimate(table, "mle", columns="x", drop_incomplete=True, embed="auto")
    options = ["--columns", "x", "--drop-incomplete", "--embed", "auto"]
    assert result.to_dict() == command("estimate", data, "-m", "mle", "--json", *options)
    assert np.flatnonzero(np.isnan(result.pointwise)).tolist() == [
        198,
        199,
        200,
        398,
        399,
        598,
        599,
    ]


def test_windows(command, tmp_path, cube):
    np.save(data := tmp_path / "cube.npy", cube)
    result = conedim.estimate(cube, "mle", window=300, step=150)
    options = ["--window", 300, "--step", 150]
    assert result.to_dict() == command("estimate", data, "-m", "mle", "--json", *options)
    assert [window.span for window in result.groups] == [[0, 299], [150, 449], [300, 599]]
    assert "Dimension over time" in result.html()
    with pytest.raises(ValueError, match="each stretch"):
        conedim.Analysis(cube, window=300)


def test_the_graph_of_a_random_walk():
    walk = np.random.default_rng(0).normal(size=(5000, 1)).cumsum(axis=0)
    assert conedim.Higuchi().fit(walk).dimension_ == pytest.approx(1.5, abs=0.05)
