"""The named columns of any kind of table, and what each holds."""

from __future__ import annotations

import datetime
import itertools
import json
import numbers
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import as_array

# Whether a column holds more numbers than words is judged on this many values.
_JUDGED_VALUES = 1000


@dataclass
class Column:
    """`kind` is in the words that `_native.plan_columns` takes."""

    name: str
    values: NDArray[Any]
    kind: str
    is_field: bool = False


def frame_columns(data: Any) -> list[Column] | None:
    """The columns of a pandas, polars, Arrow or Hugging Face table, or of a record array."""
    metadata = getattr(getattr(data, "schema", None), "metadata", None) or {}
    pandas, features = (metadata.get(key, b"").decode() for key in (b"pandas", b"huggingface"))
    if is_dataset(data):
        features = json.dumps({"info": {"features": data.features.to_dict()}})
        data = data.with_format("arrow")[:]
    named = _named(data)
    if named is None:
        return None
    columns = [each for name, values in named for each in describe(name, values)]
    declared = dict(reversed(_native.declared_kinds(pandas, features)))
    for column in columns:
        if column.kind in ("number", "vector"):
            column.kind = declared.get(column.name, column.kind)
    # Beside plain measurements, a struct holds notes on the row.
    if any(not column.is_field and _is_measured(column) for column in columns):
        for column in columns:
            column.kind = "nested" if column.is_field and column.kind != "media" else column.kind
    return columns


def is_dataset(data: Any) -> bool:
    """Whether this is a Hugging Face `Dataset`."""
    return hasattr(data, "with_format") and hasattr(data, "features") and hasattr(data, "__len__")


def _named(data: Any) -> list[tuple[str, Any]] | None:
    if isinstance(data, np.ndarray) and data.dtype.names:
        return [(name, data[name]) for name in data.dtype.names]
    if hasattr(data, "column_names") and hasattr(data, "columns"):
        return list(zip(data.column_names, data.columns, strict=True))
    if hasattr(data, "get_columns"):
        return [(column.name, column) for column in data.get_columns()]
    if hasattr(data, "columns") and hasattr(data, "items"):
        return [(str(name), column) for name, column in data.items()]
    return None


def describe(name: str, column: Any, is_field: bool = False) -> list[Column]:
    """A column, or the fields of a struct."""
    stored = str(getattr(column, "type", None) or getattr(column, "dtype", "")).lower()
    if "struct" in stored and hasattr(column, "to_list"):
        # polars would turn a struct into a matrix.
        column = np.fromiter(column.to_list(), object, len(column))
    values = as_array(column)
    first = next(present(values), None) if values.ndim == 1 else None
    if stored.startswith("map"):
        return [Column(name, values, "nested", is_field)]
    if isinstance(first, dict) and first.keys() == {"bytes", "path"}:
        return [Column(name, values, "media", is_field)]
    if isinstance(first, dict):
        rows = [row if isinstance(row, dict) else {} for row in values]
        fields = {key: np.fromiter((row.get(key) for row in rows), object) for key in first}
        return [each for key in fields for each in describe(f"{name}.{key}", fields[key], True)]
    if isinstance(column, np.ma.MaskedArray) and column.dtype.kind == "b":
        return [Column(name, values, "label", is_field)]
    is_category = stored.startswith(("categor", "enum", "dictionary"))
    return [Column(name, values, _kind(values, is_category), is_field)]


def is_missing(value: Any) -> bool:
    is_nan = isinstance(value, float) and np.isnan(value)
    return value is None or is_nan or type(value).__name__ in ("NAType", "NaTType")


def present(array: NDArray[Any]) -> Iterator[Any]:
    """The values other than missing ones and empty lists."""
    is_empty = (isinstance(each, np.ndarray | list) and len(each) == 0 for each in array)
    return (each for each, no in zip(array, is_empty, strict=True) if not (no or is_missing(each)))


def _is_measured(column: Column) -> bool:
    first = next(present(column.values), None)
    return column.kind in ("number", "vector") and np.asarray(first).dtype.kind == "f"


def _reads_as_number(value: Any) -> bool:
    try:
        float(value)
    except (TypeError, ValueError):
        return False
    return True


def _is_numbers_with_strays(array: NDArray[Any]) -> bool:
    """One stray word makes a CSV reader keep a whole column as text. Text that is all numbers, such
    as postcodes, was made so on purpose."""
    judged = [*map(_reads_as_number, itertools.islice(present(array), _JUDGED_VALUES))]
    return 2 * sum(judged) >= len(judged) and not all(map(_reads_as_number, present(array)))


def _kind(array: NDArray[Any], is_category: bool) -> str:
    first = next(present(array), None)
    if isinstance(first, np.ndarray | list | tuple):
        return _kind_of_list(first)
    if is_category:
        return "label" if isinstance(first, numbers.Number) else "text"
    if isinstance(first, str) and _is_numbers_with_strays(array):
        return "number"
    if type(first).__name__ == "Period":
        return "date"
    kinds: list[tuple[Any, str]] = [
        (type(None), "empty" if len(array) else "number"),
        (bool | np.bool_, "label"),
        (np.datetime64 | np.timedelta64, "date"),
        (datetime.date | datetime.time | datetime.timedelta, "date"),
        (numbers.Number, "number"),
        (np.void, "nested"),
    ]
    return next((kind for types, kind in kinds if isinstance(first, types)), "text")


def _kind_of_list(items: Any) -> str:
    first = next(present(items), 0.0)
    if isinstance(first, np.ndarray | list):
        return _kind_of_list(first)
    # pandas holds a map as a list of pairs.
    if isinstance(first, dict | tuple):
        return "nested"
    return "vector" if isinstance(first, numbers.Number | np.bool_) else "text"
