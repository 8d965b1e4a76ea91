"""The questions, asked of data once or of an `Analysis` many times."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np

from . import _calls, _native
from ._options import DATA_OPTIONS, QUERY_OPTIONS, Input, load, load_queries, take, task
from ._results import Comparison, Detection, Estimate, Finished, Result, Separation

_R = TypeVar("_R", bound=Result)
Methods = str | Sequence[str] | None


def estimate(X: Any, method: Methods = "auto", *, queries: Any = None, **options: Any) -> Estimate:
    """Estimate the intrinsic dimension of `X`.

    Args:
        X: An array, CPU tensor, sparse matrix, AnnData or data frame with one point per row.
        method: A name from `methods()`, as in "mle" or "mle:k=10"; a list of them, which share
            one search; or None for "auto" with three others beside it.
        queries: New rows. Each is judged against `X` alone, and the values per row are theirs.
        **options: The method's parameters, such as `k=20`, and the command's options: `columns`,
            `group_by`, `drop_incomplete`, `fill_gaps`, `distances`, `metric`, `scale`, `period`,
            `duplicates`, `engine`, `recall`, `embed`, `delay`, `theiler`, `window`, `step`,
            `sample`, `seed` and `threads`.

    Raises:
        ValueError: If the data or an option cannot be used. The message says why.
    """
    if queries is not None:
        reference = Analysis(X, **take(options, DATA_OPTIONS))
        return reference.estimate(method, queries=queries, **options)
    return _once(Estimate, "estimate", X, method, options)


def compare(
    data_sets: Sequence[Any] | Mapping[Any, Any], method: Methods = None, **options: Any
) -> Comparison:
    """Read several data sets at one scale, and say which differences are more than chance.

    Args:
        data_sets: A list, or a dict whose keys are the names. Each is as `X` is for `estimate`.
        method: The first gives the values. None is "mle", with "auto" beside it.
        **options: As for `estimate`, apart from `group_by`, `window` and `step`.
    """
    if not isinstance(data_sets, Mapping | Sequence) and np.ndim(data_sets) < 3:
        raise TypeError("compare takes a list or a dict of data sets, but was given one data set")
    call = _calls.on_data("compare", {"method": method, **options})
    data_options = take(options, DATA_OPTIONS)
    for option in data_options.keys() & {"group_by", "window", "step"}:
        raise ValueError(f"compare takes no option `{option}`")
    job = task("estimate", method or ("mle" if options else None), options)
    loaded = []
    for name, data in data_sets.items() if isinstance(data_sets, Mapping) else enumerate(data_sets):
        try:
            loaded.append((str(name), Input.read(data, data_options).load(settle=False)))
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from None
    return Comparison(Finished(_native.compare(loaded, job)), job, call)


def boundary(X: Any, method: str = "auto", **options: Any) -> Detection:
    """Flag the rows where `X` ends. The arguments are those of `estimate`."""
    return _once(Detection, "boundary", X, method, options)


def intersections(X: Any, method: str = "auto", **options: Any) -> Detection:
    """Flag the rows where `X` crosses itself. The arguments are those of `estimate`."""
    return _once(Detection, "intersections", X, method, options)


def separate(X: Any, method: str = "auto", **options: Any) -> Separation:
    """Label each row with its smooth piece. The arguments are those of `estimate`."""
    return _once(Separation, "separate", X, method, options)


def _once(kind: type[_R], command: str, X: Any, method: Methods, options: dict[str, Any]) -> _R:
    return run_and_keep(kind, command, X, method, options)[0]


def run_and_keep(
    kind: type[_R], command: str, X: Any, method: Methods, options: dict[str, Any]
) -> tuple[_R, Input, Callable[[], bool]]:
    """The result, the data that it keeps for later, and a test of whether that is unchanged."""
    call = _calls.on_data(command, {"method": method, **options})
    data_options = take(options, DATA_OPTIONS)
    job = task(command, method, options)
    read = Input.read(X, data_options)
    is_unchanged = read.table.protect()
    return kind(read.load(), job, call, is_unchanged=is_unchanged), read, is_unchanged


class Analysis:
    """A copy of `X`, checked once, whose neighbour searches and pair counts all calls share.

    It takes the options of `estimate` that concern the data, and each call a method's parameters.
    """

    def __init__(self, X: Any, **options: Any):
        self._study = load(X, options).study()
        self._call = _calls.on_data("Analysis", options)
        self._reading = {name: options.get(name) for name in QUERY_OPTIONS}
        self._scorers: dict[str, _native.Scorer] = {}

    def estimate(
        self, method: Methods = "auto", *, queries: Any = None, **parameters: Any
    ) -> Estimate:
        """Estimate the intrinsic dimension, or that at each of `queries`.

        The data is prepared for a method's queries once, so further batches cost only their search.
        """
        if queries is None:
            return self._run(Estimate, "estimate", method, parameters)
        call = _calls.on_object(self._call, "estimate", {"method": method, **parameters})
        job, rows = task("estimate", method, parameters), load_queries(queries, self._reading)
        if call not in self._scorers:
            self._scorers[call] = _native.Scorer(self._study, job)
        return Estimate(Finished(self._scorers[call].run(rows)), job, call)

    def boundary(self, method: str = "auto", **parameters: Any) -> Detection:
        """Flag the rows where the data ends."""
        return self._run(Detection, "boundary", method, parameters)

    def intersections(self, method: str = "auto", **parameters: Any) -> Detection:
        """Flag the rows where the data crosses itself."""
        return self._run(Detection, "intersections", method, parameters)

    def separate(self, method: str = "auto", **parameters: Any) -> Separation:
        """Label each row with the smooth piece that it lies on."""
        return self._run(Separation, "separate", method, parameters)

    def _run(self, kind: type[_R], command: str, method: Methods, parameters: dict[str, Any]) -> _R:
        call = _calls.on_object(self._call, command, {"method": method, **parameters})
        return kind(self._study, task(command, method, parameters), call)
