"""Arrays and data frames, reduced to the columns that the library plans to use."""

from __future__ import annotations

import datetime
import itertools
import numbers
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import as_array, as_matrix

# The name of the column of labels, the distinct labels, and each row's position among them.
Groups = tuple[str, list[str], list[int]]

# Whether a column holds more numbers than words is judged on this many values.
_JUDGED_VALUES = 1000


@dataclass
class Table:
    """What `_native.Data` is made from."""

    values: NDArray[Any]
    exact: bool
    drop_incomplete: bool
    names: list[str] | None = None
    left_out: list[tuple[str, str]] = field(default_factory=list)
    groups: Groups | None = None


def read_table(
    data: Any,
    columns: str | int | Sequence[str | int] | None = None,
    group_by: Any = None,
    drop_incomplete: bool = False,
) -> Table:
    """Choose the columns of `data`. `group_by` is a column, or a label for each row."""
    wanted = [] if columns is None else [str(each) for each in np.ravel(columns)]
    group_column = str(group_by) if group_by is not None and np.ndim(group_by) == 0 else None
    frame = _frame_columns(data)
    if frame is None:
        array = as_array(data)
        # The pixels of a stack of images are all coordinates.
        table = Table(as_matrix(array), array.ndim > 2, drop_incomplete)
        if wanted or group_column:
            frame = [(str(position), column) for position, column in enumerate(table.values.T)]
    if frame is not None:
        table = _planned(frame, wanted, group_column, drop_incomplete)
    if group_by is not None and group_column is None:
        table.groups = _groups("group", group_by, len(table.values))
    return table


def _frame_columns(data: Any) -> list[tuple[str, Any]] | None:
    """The named columns of a pandas, polars or Arrow table, or of a record array."""
    if isinstance(data, np.ndarray) and data.dtype.names:
        return [(name, data[name]) for name in data.dtype.names]
    if hasattr(data, "column_names") and hasattr(data, "columns"):
        return list(zip(data.column_names, data.columns, strict=True))
    if hasattr(data, "get_columns"):
        return [(column.name, column) for column in data.get_columns()]
    if hasattr(data, "columns") and hasattr(data, "items"):
        return [(str(name), column) for name, column in data.items()]
    return None


def _planned(
    frame: list[tuple[str, Any]], wanted: list[str], group_by: str | None, drop_incomplete: bool
) -> Table:
    names = [name for name, _ in frame]
    arrays = [np.asarray(column) for _, column in frame]
    kinds = [_kind(column, array) for (_, column), array in zip(frame, arrays, strict=True)]
    used, group, left_out = _native.plan_columns(names, kinds, wanted, group_by)

    parts = [_numbers(names[at], arrays[at], kinds[at], drop_incomplete) for at in used]
    # Stacking as rows and turning once is far quicker than filling columns one by one.
    values = parts[0] if len(parts) == 1 else np.concatenate([part.T for part in parts]).T
    has_vectors = any(kinds[at] == "vector" for at in used)
    table = Table(as_matrix(values), bool(wanted), drop_incomplete, left_out=left_out)
    kept = [names[at] for at in used]
    if not has_vectors and kept != [str(position) for position in range(len(kept))]:
        table.names = kept
    if group is not None:
        table.groups = _groups(names[group], arrays[group], len(values))
    return table


def _is_missing(value: Any) -> bool:
    is_nan = isinstance(value, float) and np.isnan(value)
    return value is None or is_nan or type(value).__name__ in ("NAType", "NaTType")


def _present(array: NDArray[Any]) -> Iterator[Any]:
    return (value for value in array if not _is_missing(value))


def _reads_as_number(value: Any) -> bool:
    try:
        float(value)
    except (TypeError, ValueError):
        return False
    return True


def _is_numbers_with_strays(array: NDArray[Any]) -> bool:
    """One stray word makes a CSV reader keep a whole column as text. Text that is all numbers, such
    as postcodes, was made so on purpose."""
    judged = [*map(_reads_as_number, itertools.islice(_present(array), _JUDGED_VALUES))]
    return 2 * sum(judged) >= len(judged) and not all(map(_reads_as_number, _present(array)))


def _kind(column: Any, array: NDArray[Any]) -> str:
    """What a column holds, in the words that `plan_columns` takes."""
    if array.ndim > 1:
        return "vector"
    is_category = str(getattr(column, "dtype", "")).lower().startswith(("categor", "enum"))
    if is_category and array.dtype.kind in "iuf":
        return "label"
    first = next(_present(array), None)
    if isinstance(first, str) and not is_category and _is_numbers_with_strays(array):
        return "number"
    kinds: list[tuple[Any, str]] = [
        (type(None), "empty" if len(array) else "number"),
        (bool | np.bool_, "label"),
        (np.datetime64 | np.timedelta64 | datetime.date | datetime.time, "date"),
        (numbers.Number, "number"),
        (np.ndarray | list | tuple, "vector"),
    ]
    return next((kind for types, kind in kinds if isinstance(first, types)), "text")


def _numbers(name: str, array: NDArray[Any], kind: str, drop_incomplete: bool) -> NDArray[Any]:
    """A column as a matrix, with NaN for missing values and for any that are to be dropped."""
    if array.dtype.kind not in "OU":
        return as_matrix(array)
    width = np.size(next(_present(array))) if kind == "vector" else 1
    rows = []
    for row, value in enumerate(array):
        try:
            cell = np.full(width, np.nan) if _is_missing(value) else np.ravel(value)
            rows.append(as_matrix(cell).reshape(width))
        except (TypeError, ValueError):
            if not drop_incomplete:
                expected = f"a vector of {width} numbers" if kind == "vector" else "a number"
                raise ValueError(
                    f"row {row}, column {name} (counting from 0) is not {expected}; "
                    "correct it, or drop such rows with drop_incomplete=True"
                ) from None
            rows.append(np.full(width, np.nan))
    return np.array(rows).reshape(len(array), width)


def _groups(name: str, labels: Any, rows: int) -> Groups:
    labels = np.asarray(labels)
    if labels.shape != (rows,):
        raise ValueError(f"group_by needs a column, or one label for each of the {rows} rows")
    positions: dict[str, int] = {}
    of_row = [positions.setdefault(_label(each), len(positions)) for each in labels.tolist()]
    return name, list(positions), of_row


def _label(value: Any) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
