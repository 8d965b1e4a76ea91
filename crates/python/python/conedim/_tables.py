"""Arrays and data frames, reduced to the columns that the library plans to use."""

from __future__ import annotations

import math
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import Sparse, as_array, as_matrix, as_sparse, computed, is_sparse
from ._frames import Column, describe, frame_columns, is_dataset, is_missing, present

# The name of the column of labels, the distinct labels, and each row's position among them.
Groups = tuple[str, list[str], list[int]]

# A result keeps its own copy of data up to this many bytes.
_MOST_COPIED = 1 << 28


@dataclass
class Table:
    """What `_native.Data` is made from."""

    values: NDArray[Any] | Sparse
    exact: bool
    drop_incomplete: bool
    names: list[str] | None = None
    left_out: list[tuple[str, str]] = field(default_factory=list)
    groups: Groups | None = None

    @property
    def rows(self) -> int:
        return self.values[3][0] if isinstance(self.values, tuple) else len(self.values)

    def protect(self) -> Callable[[], bool]:
        """Copy the values, unless they are large. Returns a test of whether they are unchanged."""
        values = self.values
        arrays = values[:3] if isinstance(values, tuple) else (values,)
        if sum(array.nbytes for array in arrays) > _MOST_COPIED:
            sums = [zlib.crc32(array.data) for array in arrays]
            return lambda: sums == [zlib.crc32(array.data) for array in arrays]
        if isinstance(values, tuple):
            self.values = (values[0].copy(), values[1].copy(), values[2], values[3])
        else:
            self.values = values.copy()
        return lambda: True


def read_table(
    data: Any,
    columns: str | int | Sequence[str | int] | None = None,
    group_by: Any = None,
    drop_incomplete: bool = False,
) -> Table:
    """Choose the columns of `data`. `group_by` is a column, or a label for each row."""
    wanted = [] if columns is None else [str(each) for each in np.ravel(columns)]
    group_column = str(group_by) if group_by is not None and np.ndim(group_by) == 0 else None
    data = computed(data)
    if _is_anndata(data):
        table = _of_anndata(data, wanted, group_column, drop_incomplete)
    elif (frame := frame_columns(data)) is None:
        table = _of_array(data, None, wanted, group_column, drop_incomplete)
    elif (images := _images(data, frame, wanted)) is not None:
        # The others are planned beside a stand-in, to be listed or to give the groups.
        frame = [
            Column(images, np.zeros((len(data), 1)), "vector") if each.name == images else each
            for each in frame
        ]
        table = _planned(frame, [], group_column, drop_incomplete)
        table.values, table.exact = _pixels(data, images), True
    else:
        table = _planned(frame, wanted, group_column, drop_incomplete)
    if group_by is not None and group_column is None:
        table.groups = _groups("group", group_by, table.rows)
    return table


def with_shape(data: Any) -> tuple[Any, tuple[int, ...]]:
    """`data`, converted if that takes work, and its shape with a column of vectors as a matrix."""
    if not (hasattr(data, "columns") or is_dataset(data) or _is_anndata(data) or is_sparse(data)):
        data = as_array(data)
        if data.ndim == 1 and data.dtype == object:
            return data, (len(data), *np.shape(next(present(data), 0)))
    return data, tuple(int(computed(size)) for size in data.shape)


def _is_anndata(data: Any) -> bool:
    return all(hasattr(type(data), name) for name in ("X", "obs", "var_names"))


def _of_anndata(data: Any, wanted: list[str], group_by: str | None, drop: bool) -> Table:
    matrix = data.X.to_memory() if hasattr(data.X, "to_memory") else data.X
    if matrix is None:
        raise ValueError("this AnnData has no X; pass one of its layers or of its obsm")
    table = _of_array(
        matrix, list(map(str, data.var_names)) if wanted else None, wanted, None, drop
    )
    if group_by is not None:
        if group_by not in data.obs:
            known = ", ".join(map(str, data.obs.columns))
            raise ValueError(f"there is no column {group_by!r} in obs; the columns are {known}")
        table.groups = _groups(group_by, data.obs[group_by], table.rows)
    return table


def _of_array(
    data: Any, names: list[str] | None, wanted: list[str], group_by: str | None, drop: bool
) -> Table:
    if is_sparse(data) and (data.ndim != 2 or data.shape[1] <= _native.MAX_TABLE_COLUMNS):
        data = data.toarray()
    if not is_sparse(data):
        array = as_array(data)
        if array.ndim == 1 and array.dtype == object:
            series = describe("0", array)
            if series[0].kind == "vector":
                return _planned(series, [], None, drop)
        if not (wanted or group_by):
            # The pixels of a stack of images are all coordinates.
            return Table(as_matrix(array), array.ndim > 2, drop)
        data = array.reshape(len(array), math.prod(array.shape[1:]))
    elif not (wanted or group_by):
        return Table(as_sparse(data), True, drop)

    names = names or [str(position) for position in range(data.shape[1])]
    used, group, _ = _native.plan_columns(names, ["number"] * len(names), wanted, group_by)
    data = data.tocsr() if is_sparse(data) else data
    table = _of_array(data[:, used], None, [], None, drop)
    table.exact, table.names = table.exact or bool(wanted), _named([names[at] for at in used])
    if group is not None:
        labels = data[:, [group]].toarray().ravel() if is_sparse(data) else data[:, group]
        table.groups = _groups(names[group], labels, table.rows)
    return table


def _images(data: Any, frame: list[Column], wanted: list[str]) -> str | None:
    """The column of images that is the data, as it is where no column holds vectors."""
    found = [column.name for column in frame if column.kind == "media"]
    if wanted or any(column.kind == "vector" for column in frame):
        found = [name for name in found if wanted == [name]]
    if len(found) > 1:
        raise ValueError(f"{' and '.join(found)} hold images; pick one with columns=")
    if found and not (is_dataset(data) and type(data.features[found[0]]).__name__ == "Image"):
        raise ValueError(f"column {found[0]} holds undecoded files; pass an array of their values")
    return found[0] if found else None


def _pixels(dataset: Any, column: str) -> NDArray[Any]:
    images = [np.asarray(image) for image in dataset.with_format(None)[column]]
    for row, image in enumerate(images):
        if image.shape != images[0].shape:
            raise ValueError(
                f"row {row} of column {column} is {image.shape} but the first is "
                f"{images[0].shape}; bring all images to one size and mode"
            )
    return as_matrix(np.stack(images))


def plan(
    frame: list[Column], wanted: list[str], group_by: str | None
) -> tuple[list[int], int | None, list[tuple[str, str]]]:
    """The columns to use, the column of labels, and the others with their reasons."""
    names, kinds = [each.name for each in frame], [each.kind for each in frame]
    return _native.plan_columns(names, kinds, wanted, group_by)


def stacked(columns: list[Column], drop_incomplete: bool = False) -> NDArray[Any]:
    """The columns side by side."""
    parts = [_numbers(each, drop_incomplete) for each in columns]
    # Stacking as rows and turning once is far quicker than filling columns one by one.
    return as_matrix(parts[0] if len(parts) == 1 else np.concatenate([each.T for each in parts]).T)


def _planned(frame: list[Column], wanted: list[str], group_by: str | None, drop: bool) -> Table:
    used, group, left_out = plan(frame, wanted, group_by)
    values = stacked([frame[at] for at in used], drop)
    table = Table(values, bool(wanted), drop, left_out=left_out)
    if values.shape[1] == len(used) and all(frame[at].kind != "vector" for at in used):
        table.names = _named([frame[at].name for at in used])
    if group is not None:
        table.groups = _groups(frame[group].name, frame[group].values, len(values))
    return table


def _named(names: list[str]) -> list[str] | None:
    return None if names == [str(position) for position in range(len(names))] else names


def _numbers(column: Column, drop_incomplete: bool) -> NDArray[Any]:
    """A column as a matrix, with NaN for missing values and for any that are to be dropped."""
    name, array = column.name, column.values
    if array.dtype.kind not in "OU":
        return as_matrix(array)
    first = next(present(array), None)
    is_vector = isinstance(first, np.ndarray | list | tuple)
    width = _flat(first).size if is_vector else 1
    rows = []
    for row, value in enumerate(array):
        try:
            cell = np.full(width, np.nan) if is_missing(value) else _flat(value)
            rows.append(as_matrix(cell).reshape(width))
        except (TypeError, ValueError):
            if not drop_incomplete:
                expected = f"a vector of {width} numbers" if is_vector else "a number"
                raise ValueError(
                    f"row {row}, column {name} (counting from 0) is not {expected}; "
                    "correct it, or drop such rows with drop_incomplete=True"
                ) from None
            rows.append(np.full(width, np.nan))
    return np.array(rows).reshape(len(array), width)


def _flat(value: Any) -> NDArray[Any]:
    """Arrow gives a list of lists as an array of arrays."""
    items = np.ravel(value)
    is_nested = items.dtype == object and items.size and isinstance(items[0], np.ndarray | list)
    return np.concatenate([_flat(item) for item in items]) if is_nested else items


def _groups(name: str, labels: Any, rows: int) -> Groups:
    labels = np.asarray(labels)
    if labels.shape != (rows,):
        raise ValueError(f"group_by needs a column, or one label for each of the {rows} rows")
    positions: dict[str, int] = {}
    of_row = [positions.setdefault(_label(each), len(positions)) for each in labels.tolist()]
    return name, list(positions), of_row


def _label(value: Any) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
