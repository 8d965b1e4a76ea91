"""Keyword arguments, sorted into options of the data and parameters of a method."""

from __future__ import annotations

import json
import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _native
from ._clock import read_clock
from ._tables import Table, read_table, with_shape

TABLE_OPTIONS: dict[str, Any] = {"columns": None, "group_by": None, "drop_incomplete": False}
STUDY_OPTIONS: dict[str, Any] = json.loads(_native.default_options())
DATA_OPTIONS = TABLE_OPTIONS | STUDY_OPTIONS | {"threads": None}
# Those that apply to the reading of queries too.
QUERY_OPTIONS = ("columns", "drop_incomplete", "threads")


def take(options: dict[str, Any], names: Mapping[str, Any]) -> dict[str, Any]:
    """Remove these options from `options`, and return those that are not None."""
    taken = {name: options.pop(name, None) for name in names}
    return {name: value for name, value in taken.items() if value is not None}


def encode(options: Mapping[str, Any]) -> str:
    """Options as JSON."""
    if "period" in options:
        options = {**options, "period": _periods(options["period"])}
    return json.dumps(options, default=lambda value: np.asarray(value).item())


def _periods(period: Any) -> str:
    """A number, a mapping from columns to numbers, or text, as the command takes it."""
    if isinstance(period, Mapping):
        return ",".join(f"{column}={value}" for column, value in period.items()) or "none"
    return str(period)


def count(name: str, value: int) -> int:
    """`value`, which must be a whole number that is not negative."""
    if not 0 <= operator.index(value) < 2**63:
        raise ValueError(f"{name} must be a whole number that is not negative, but it is {value}")
    return value


@dataclass
class Input:
    """Data with its columns chosen and its options sorted. Unlike `Data`, it pickles."""

    table: Table
    options: str
    threads: int | None
    clock: list[str] | None

    @classmethod
    def read(cls, data: Any, options: Mapping[str, Any]) -> Input:
        rest = {name: value for name, value in options.items() if value is not None}
        threads = rest.pop("threads", None)
        table = read_table(data, **take(rest, TABLE_OPTIONS))
        return cls(table, encode(rest), threads, read_clock(data) if "embed" in rest else None)

    def load(self, settle: bool = True) -> _native.Data:
        """Apply the table rules. The library refuses any option that it does not know."""
        return _native.Data(self.table, self.options, self.threads, self.clock, settle)


def load(data: Any, options: Mapping[str, Any]) -> _native.Data:
    """`data` in the library's form."""
    return Input.read(data, options).load()


def load_queries(queries: Any, options: Mapping[str, Any]) -> _native.Data:
    """Queries for data that was read with `options`, whose names then choose their columns."""
    if with_shape(queries)[1][1:] == ():
        raise ValueError("the queries are 1-D. Reshape your data: one query is queries[None, :]")
    shared = {name: options.get(name) for name in QUERY_OPTIONS}
    read = Input.read(queries, shared)
    read.table.exact = True
    return read.load(settle=False)


def task(
    command: str, method: str | Sequence[str] | None, parameters: Mapping[str, Any]
) -> _native.Task:
    """The task that runs each method with `parameters` added to its own."""
    names = [method] if isinstance(method, str) else list(method or ["auto"] * bool(parameters))
    if command != "estimate" and len(names) > 1:
        raise ValueError(f"{command} takes one method, but {len(names)} were given")
    return _native.Task(command, [specification(name, parameters) for name in names])


def specification(name: str, parameters: Mapping[str, Any]) -> str:
    """`name:key=value,...`, as the command takes it."""
    name, _, own = name.partition(":")
    added = [f"{key}={_text(value)}" for key, value in parameters.items() if value is not None]
    return f"{name}:{','.join(filter(None, [own, *added]))}"


def _text(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    if isinstance(value, tuple) and len(value) == 2:
        return "{}..{}".format(*value)
    if isinstance(value, range) and value.step == 1:
        return f"{value.start}..{value.stop - 1}"
    return ",".join(map(str, np.ravel(value).tolist()))
