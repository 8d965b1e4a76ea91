"""Python and the command give identical results."""

import numpy as np
import pandas as pd
import pytest

import conedim


def flags(options):
    return [text for name, value in options.items() for text in (f"--{name}", value)]


@pytest.mark.parametrize("entry", conedim.methods(), ids=lambda each: f"{each.command}-{each.name}")
def test_every_method(command, tmp_path, entry):
    X = conedim.synth("crossing-planes", n=800, columns=6).astype("f4")
    np.save(data := tmp_path / "data.npy", X)
    points = ["--points", tmp_path / "points.csv"] * entry.pointwise
    result = getattr(conedim, entry.command)(X, entry.name)
    assert result.to_dict() == command(entry.command, data, "-m", entry.name, "--json", *points)
    if points:
        kinds = {"crossing": 0, "fork": 1, "crease": 2}
        cells = pd.read_csv(points[1], index_col="row", dtype=str)
        written = cells.map(lambda cell: float(kinds.get(cell, cell)))
        pd.testing.assert_frame_equal(
            pd.DataFrame(result.per_row), written.reset_index(drop=True), check_exact=True
        )


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"metric": "cosine", "sample": 100, "seed": 4},
        {"scale": "standard", "duplicates": "keep"},
        {"group-by": "site"},
        {"columns": "b", "embed": 3},
    ],
)
def test_options_on_a_table(command, tmp_path, cube, options):
    table = pd.DataFrame(cube * [1, 1000, 1, 1, 1], columns=list("abcde"))
    table = table.assign(site=["north", "south"] * 300, volts=12.0, id=range(600))
    table.to_csv(data := tmp_path / "data.csv", index=False)
    result = conedim.estimate(table, None, **{k.replace("-", "_"): v for k, v in options.items()})
    assert result.to_dict() == command("estimate", data, "--json", *flags(options))


def test_errors_have_the_same_message(command, tmp_path, cube):
    cube[3, 2] = np.inf
    for X in [cube, cube[10:15]]:
        np.save(data := tmp_path / "data.npy", X)
        with pytest.raises(ValueError) as error:
            conedim.estimate(X, "mle")
        # The remedy after it names options in each one's own way.
        assert str(error.value).split(";")[0] in command("estimate", data, "-m", "mle")


def test_generated_points(command, tmp_path):
    command("synth", "torus", "-n", 50, "--seed", 3, "--noise", 0.1, "--out", tmp_path / "x.npy")
    expected = np.load(tmp_path / "x.npy")
    np.testing.assert_array_equal(conedim.synth("torus", 50, seed=3, noise=0.1), expected)
