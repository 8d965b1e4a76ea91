"""Charts saved as files, and the record of what made them."""

import html
import pickle

import numpy as np
import pandas as pd
import pytest

import conedim


def tables(folder):
    return {file.name: file.read_text() for file in folder.glob("*.csv")}


def test_figures_are_those_of_the_command(command, tmp_path, cube):
    np.save(data := tmp_path / "data.npy", cube)
    command("estimate", data, "-m", "mle", "-m", "slope", "--json", "--figures", tmp_path / "a")
    result = conedim.estimate(cube, ["mle", "slope"])
    written = result.save_figures(tmp_path / "b")
    assert sorted(written) == sorted((tmp_path / "b").iterdir())
    assert {file.name for file in written} == {file.name for file in (tmp_path / "a").iterdir()}
    assert tables(tmp_path / "a") == tables(tmp_path / "b")
    shown = pd.read_csv(tmp_path / "b" / "dimensions.csv", float_precision="round_trip")
    assert shown.dimension.tolist() == [each.dimension for each in result.estimates]


def test_a_pickled_result_saves_its_figures(tmp_path, cube):
    result = conedim.boundary(cube)
    pickle.loads(pickle.dumps(result)).save_figures(tmp_path / "copy")
    result.save_figures(str(tmp_path / "original"))
    assert tables(tmp_path / "copy") == tables(tmp_path / "original") != {}


def test_a_file_in_the_way_is_named(tmp_path, cube):
    (taken := tmp_path / "taken").write_text("kept")
    with pytest.raises(OSError, match="a file is in the way"):
        conedim.estimate(cube, "mle").save_figures(taken)
    assert taken.read_text() == "kept"


def test_the_page_records_the_call(cube):
    groups = np.arange(len(cube)) % 2
    result = conedim.estimate(cube, "mle", k=12, metric="manhattan", group_by=groups, threads=1)
    call = "conedim.estimate(X, method='mle', k=12, metric='manhattan', group_by=<ndarray>)"
    assert call in html.unescape(result.html())
    result = conedim.Analysis(cube, seed=3).estimate("mle", k=(5, 9))
    assert "conedim.Analysis(X, seed=3).estimate(method='mle', k=(5, 9))" in result.html()
