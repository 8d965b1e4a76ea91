"""Results: the command's JSON document as attributes, with arrays for the values per row."""

from __future__ import annotations

import json
import os
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _native

Verdict = Literal["reliable", "lower-bound", "scale-dependent", "unreliable"]

# Showing a result in a notebook computes missing values per row for at most this many rows.
_MOST_ROWS_SHOWN = 20_000


class Record(dict[str, Any]):
    """A JSON object whose fields are also attributes."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"there is no field {name!r}; the fields are {', '.join(self)}")
        return self[name]

    def __dir__(self) -> list[str]:
        return [*self, *super().__dir__()]


def parse(document: str) -> Any:
    """JSON, with a `Record` for each object."""
    return json.loads(document, object_hook=Record)


class Finished:
    """Stands in for the data of a result that is whole from the start."""

    def __init__(self, outcome: _native.Outcome):
        self._outcome = outcome

    def run(self, task: _native.Task, per_row: bool) -> _native.Outcome:
        return self._outcome

    def report(self, outcome: _native.Outcome, call: str) -> tuple[str, list[tuple[str, str]]]:
        return outcome.plain_report(call)


class Result:
    """What every result has. With `group_by`, each group's own fields are in `groups`."""

    verdict: Verdict
    notes: list[Record]
    input: Record
    groups: list[Record]

    def __init__(
        self,
        data: _native.Data | _native.Study | Finished,
        task: _native.Task,
        call: str,
        lazy: bool = False,
        is_unchanged: Callable[[], bool] = lambda: True,
    ):
        self._call, self._is_unchanged = call, is_unchanged
        # Values per row wait until they are read if `lazy`, or if they need a search of their own.
        self._data, self._task, self._has_rows = data, task, not (lazy or task.samples())
        self._outcome = data.run(task, self._has_rows)
        self._json = self._outcome.json()
        vars(self).update(parse(self._json))

    def to_dict(self) -> dict[str, Any]:
        """The document that the command prints with `--json`."""
        document: dict[str, Any] = json.loads(self._json)
        return document

    @cached_property
    def per_row(self) -> dict[str, NDArray[np.float64]]:
        """The columns that the command writes with `--points`, with NaN for an empty cell.

        `kind` holds 0 for a crossing, 1 for a fork and 2 for a crease.
        """
        self._complete()
        return dict(self._outcome.per_row())

    def html(self) -> str:
        """The self-contained page that the command writes with `--report`."""
        self._draw(complete=True)
        return self._page

    def save_figures(self, folder: str | os.PathLike[str]) -> list[Path]:
        """Write each chart of the page as SVG and its numbers as CSV, as `--figures` does.

        Returns:
            The files that were written. The folder is created if need be.
        """
        self._draw(complete=True)
        if "_figures" not in vars(self):
            raise RuntimeError("this result was pickled without its figures; compute it again")
        _native.write_files(Path(folder), self._figures)
        return [Path(folder, name) for name, _ in self._figures]

    def _complete(self) -> None:
        """Add the values per row, if they were put off because they need a search of their own."""
        if not self._has_rows:
            self._outcome, self._has_rows = self._original().run(self._task, True), True
            vars(self).pop("_page", None)

    def _original(self) -> _native.Data | _native.Study | Finished:
        if not self._is_unchanged():
            raise RuntimeError(
                "the data has changed since this result was computed, and was too large to copy; "
                "read the values per row before changing it"
            )
        return self._data

    def _column(self, *names: str) -> NDArray[np.float64]:
        """Whichever of these columns there is. There is none if every group failed."""
        for name in self.per_row.keys() & names:
            return self.per_row[name]
        return np.full(self.input.rows + self.input.dropped_rows, np.nan)

    def _positions(self, name: str) -> NDArray[np.int64]:
        return np.nan_to_num(self._column(name), nan=-1).astype(np.int64)

    def _draw(self, complete: bool) -> None:
        """Make the page and the figures, once. They share the placing of the points."""
        if "_page" not in vars(self):
            if complete:
                self._complete()
            self._page, self._figures = self._original().report(self._outcome, self._call)

    @cached_property
    def _text(self) -> str:
        return self._outcome.text().rstrip()

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        self._draw(complete=self.input.rows <= _MOST_ROWS_SHOWN)
        return self._page

    def __getstate__(self) -> dict[str, Any]:
        # A copy keeps every form of the result, and none of the data.
        state = {name: getattr(self, name) for name in ("per_row", "_text")}
        self._draw(complete=True)
        state |= vars(self)
        live = {"_data", "_task", "_outcome", "_is_unchanged"}
        return {name: state[name] for name in state.keys() - live}


class Estimate(Result):
    """The dimension. The top-level fields are those of the first of `estimates`."""

    dimension: float | None
    interval: list[float] | None
    explanation: str | None = None
    linear: Record | None = None
    estimates: list[Record]
    queries: Record | None = None

    @property
    def pointwise(self) -> NDArray[np.float64] | None:
        """The dimension at each row, or query, by the first pointwise method. None without one."""
        return next(iter(self.per_row.values()), None)

    @property
    def outside(self) -> NDArray[np.bool_]:
        """Whether each query lies off the data."""
        if self.queries is None:
            raise AttributeError("only a result for `queries` has this")
        flags: NDArray[np.bool_] = self.per_row["outside"] == 1
        return flags


class Comparison(Result):
    """Several data sets at one scale, and the change from each to the next."""

    results: list[Record]
    differences: list[Record]
    profile: list[Record]
    method: str
    parameters: Record
    points: int


class Detection(Result):
    """The rows on a boundary or an intersection."""

    feature: Literal["boundary", "intersection"]
    method: str
    parameters: Record
    dimension: float | None
    flagged: int
    kinds: Record | None = None
    rims: list[int] | None = None

    @property
    def flags(self) -> NDArray[np.bool_]:
        """Whether each row has the feature."""
        flags: NDArray[np.bool_] = self._column("boundary", "intersection") == 1
        return flags

    @property
    def scores(self) -> NDArray[np.float64]:
        """The evidence at each row: higher is stronger."""
        return self._column("score")

    @property
    def kind(self) -> NDArray[np.str_]:
        """The junction at each row: "crossing", "fork", "crease" or ""."""
        names: NDArray[np.str_] = np.array(["crossing", "fork", "crease", ""])
        return names[self._positions("kind")]

    @property
    def rim(self) -> NDArray[np.int64]:
        """Each row's position in `rims`, or -1 for a row that is on none."""
        return self._positions("rim")

    @property
    def order(self) -> NDArray[np.int64]:
        """Each row's place along its rim, or -1. Only the rims of a surface have an order."""
        return self._positions("order")


class Separation(Result):
    """The smooth pieces that the data consists of."""

    parameters: Record
    pieces: list[Record]
    junctions: list[Record] | None = None

    @property
    def labels(self) -> NDArray[np.int64]:
        """Each row's position in `pieces`, or -1 for a row that has none."""
        return self._positions("piece")
