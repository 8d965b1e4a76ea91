import numpy as np
import pandas as pd
import polars as pl
import pytest

import conedim
from conedim._arrays import as_array, as_matrix


def mle(X, **options):
    return conedim.estimate(X, "mle", **options)


class Tensor:
    """Like a tensor with a gradient, which NumPy can read only once it is detached."""

    dtype = "float64"

    def __init__(self, values):
        self.values = values

    def detach(self):
        return Capsule(self.values)


class Capsule:
    def __init__(self, values):
        self.__dlpack__, self.__dlpack_device__ = values.__dlpack__, values.__dlpack_device__


def test_layout_and_container_change_nothing(cube):
    frozen = cube.copy()
    frozen.flags.writeable = False
    unaligned = np.frombuffer(b"\0" + cube.tobytes(), offset=1).reshape(cube.shape)
    forms = [np.asfortranarray(cube), np.repeat(cube, 2, axis=1)[:, ::2], cube.astype(">f8")]
    forms += [frozen, unaligned, cube.tolist(), cube.astype(object), cube.reshape(600, 5, 1)]
    forms += [Tensor(cube), pd.DataFrame(cube), pl.DataFrame(cube)]
    forms += [pd.DataFrame(cube).to_records()]
    forms += [pd.DataFrame({"id": range(600), "vector": list(cube)})]
    forms += [pl.DataFrame({"vector": cube}), pl.DataFrame({"vector": cube.tolist()})]
    assert [mle(form).dimension for form in forms] == [mle(cube).dimension] * len(forms)


@pytest.mark.parametrize("dtype", ["u1", "i1", "i2", "u4", "i8", "f2", "f4"])
def test_number_type_changes_nothing(cube, dtype):
    whole = np.round(50 * (cube - cube.min()))
    assert mle(whole.astype(dtype)).dimension == mle(whole).dimension


@pytest.mark.parametrize("dtype", ["u1", "f4", "f8"])
def test_row_major_arrays_are_not_copied(dtype):
    array = np.ones((10, 4, 3), dtype)
    assert np.shares_memory(as_matrix(as_array(array)), array)


def sensors(cube):
    return {
        "when": np.datetime64("2024-01-01", "ms") + np.arange(600) * 1000,
        "site": ["north", "south"] * 300,
        "on": np.arange(600) % 3 == 0,
        **{f"s{column}": values for column, values in enumerate(cube.T)},
        "volts": np.full(600, 12.0),
        "id": np.arange(600),
    }


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_frames_follow_the_table_rules(cube, frame):
    table = frame(sensors(cube))
    result = mle(table)
    assert result.dimension == mle(cube).dimension
    assert [each.column for each in result.input.left_out] == ["when", "site", "on", "volts", "id"]
    assert mle(table, columns=["s1..s2"]).dimension == mle(cube[:, 1:3]).dimension
    assert mle(table, columns=3).input.column_names == ["s0"]
    assert mle(table, columns=[3, "s2"]).input.column_names == ["s0", "s2"]
    with pytest.warns(UserWarning, match="left out"):
        conedim.neighbors(table, 3)

    for labels in ["site", sensors(cube)["site"]]:
        groups = mle(table, group_by=labels).groups
        expected = {"north": mle(cube[::2]).dimension, "south": mle(cube[1::2]).dimension}
        assert {each.group: each.dimension for each in groups} == expected


def test_missing_values_are_named_or_dropped(cube):
    table = pd.DataFrame(sensors(cube)).convert_dtypes()
    table.loc[7, "s2"] = pd.NA
    with pytest.raises(ValueError, match="row 7, column s2"):
        mle(table)
    result = mle(table, drop_incomplete=True)
    assert result.dimension == mle(np.delete(cube, 7, axis=0)).dimension
    assert list(np.flatnonzero(np.isnan(result.pointwise))) == [7]
    with pytest.raises(ValueError, match="row 0, column 3"):
        mle(np.ma.masked_equal(cube, cube[0, 3]))


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_a_stray_word_does_not_cost_a_column(cube, frame):
    spoilt = [str(value) for value in cube[:, 0]]
    spoilt[7] = "error"
    postcodes = [f"{row:05}" for row in range(600)]
    table = frame({"a": spoilt, "b": cube[:, 1], "c": cube[:, 2], "postcode": postcodes})
    with pytest.raises(ValueError, match="row 7, column a"):
        mle(table)
    result = mle(table, drop_incomplete=True)
    assert result.input.column_names == ["a", "b", "c"]
    assert result.dimension == mle(np.delete(cube[:, :3], 7, axis=0)).dimension


def test_a_series_loses_its_clock():
    values = conedim.synth("lorenz", n=3000, observed=1)
    timed = np.column_stack([np.arange(3000) / 100, values])
    assert mle(timed, embed=4).dimension == mle(values, embed=4).dimension


def test_rows_have_no_labels_if_every_group_fails(cube):
    groups = np.arange(600) // 2
    assert not conedim.boundary(cube, group_by=groups).flags.any()
    assert conedim.separate(cube, group_by=groups).labels.tolist() == [-1] * 600


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (np.empty((0, 3)), "empty"),
        (np.ones((30, 2), complex), "Complex"),
        (pd.DataFrame({"name": ["a", "b"]}), "no column of numbers"),
        (pd.DataFrame({"x": [1.0, "oops"], "y": [1, 2]}), "row 1, column x"),
        (pd.DataFrame({"v": [[1, 2], [3]]}), "row 1, column v"),
    ],
)
def test_bad_data_is_a_value_error(data, message):
    with pytest.raises(ValueError, match=message):
        mle(data)
