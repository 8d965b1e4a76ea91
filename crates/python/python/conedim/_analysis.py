"""The four questions, asked of data once or of an `Analysis` many times."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeVar

from . import _calls
from ._options import DATA_OPTIONS, load, load_for_result, take, task
from ._results import Detection, Estimate, Result, Separation

_R = TypeVar("_R", bound=Result)
Methods = str | Sequence[str] | None


def estimate(X: Any, method: Methods = "auto", **options: Any) -> Estimate:
    """Estimate the intrinsic dimension of `X`.

    Args:
        X: An array, CPU tensor, sparse matrix, AnnData or data frame with one point per row.
        method: A name from `methods()`, as in "mle" or "mle:k=10"; a list of them, which share
            one search; or None for "auto" with three others beside it.
        **options: The method's parameters, such as `k=20`, and the command's options: `columns`,
            `group_by`, `drop_incomplete`, `fill_gaps`, `distances`, `metric`, `scale`, `period`,
            `duplicates`, `engine`, `embed`, `delay`, `theiler`, `window`, `step`, `sample`, `seed`
            and `threads`.

    Raises:
        ValueError: If the data or an option cannot be used. The message says why.
    """
    return _once(Estimate, "estimate", X, method, options)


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
    call = _calls.on_data(command, {"method": method, **options})
    data_options = take(options, DATA_OPTIONS)
    job = task(command, method, options)
    data, is_unchanged = load_for_result(X, data_options)
    return kind(data, job, call, is_unchanged=is_unchanged)


class Analysis:
    """A copy of `X`, checked once, whose neighbour searches and pair counts all calls share.

    It takes the options of `estimate` that concern the data, and each call a method's parameters.
    """

    def __init__(self, X: Any, **options: Any):
        self._study = load(X, options).study()
        self._call = _calls.on_data("Analysis", options)

    def estimate(self, method: Methods = "auto", **parameters: Any) -> Estimate:
        """Estimate the intrinsic dimension."""
        return self._run(Estimate, "estimate", method, parameters)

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
