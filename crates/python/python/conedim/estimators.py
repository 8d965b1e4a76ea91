"""A scikit-learn estimator for each method, made from the library's list of methods."""

from __future__ import annotations

import inspect
import math
import warnings
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

import numpy as np
from numpy.typing import NDArray

from ._analysis import run_and_keep
from ._native import TooFewPointsError
from ._options import DATA_OPTIONS, load_queries
from ._reference import Reference
from ._registry import estimator_entries
from ._results import Estimate, Record, Verdict
from ._tables import with_shape


class _Plain:
    """Stands in for scikit-learn's mixin where that is not installed."""


if TYPE_CHECKING:
    BaseEstimator = object
    TransformerMixin = _Plain
else:
    try:
        from sklearn.base import BaseEstimator, TransformerMixin
    except ImportError:  # `fit` needs only NumPy.
        BaseEstimator, TransformerMixin = object, _Plain

_Self = TypeVar("_Self", bound="Estimator")


class Estimator(BaseEstimator):
    """What the classes have in common.

    Attributes:
        dimension_: The dimension, or NaN with a warning if the data supports none.
        interval_: An interval of 95% or better, or None.
        verdict_: How far the dimension can be trusted. "unreliable" also gives a warning.
        result_: The whole `Estimate`, or None if there were too few points.
        n_features_in_: The number of columns of `X`.
    """

    _entry: ClassVar[Record]
    _defaults: ClassVar[dict[str, Any]]

    def __init__(self, **parameters: Any):
        for name in parameters.keys() - self._defaults.keys():
            choices = ", ".join(self._defaults)
            raise TypeError(f"{type(self).__name__} has no parameter {name!r}; it takes {choices}")
        vars(self).update(self._defaults | parameters)

    def __setstate__(self, state: dict[str, Any]) -> None:
        # One that was pickled before a parameter existed gets its default.
        vars(self).update(self._defaults | state)

    def fit(self: _Self, X: Any, y: Any = None) -> _Self:
        """Estimate the dimension of `X`. `y` is ignored."""
        options = {name: getattr(self, name) for name in self._defaults}
        X, shape = with_shape(X)
        if len(shape) == 1 and options["embed"] is None:
            raise ValueError("X is 1-D; use X.reshape(-1, 1), or set embed for a time series")
        columns = math.prod(shape[1:])
        if columns == 0:
            raise ValueError(
                f"X has 0 feature(s) (shape={shape}) while a minimum of 1 is required."
            )

        self.result_: Estimate | None
        self._reference: Reference | None = None
        try:
            method = self._entry.name
            self.result_, data, is_unchanged = run_and_keep(
                Estimate, "estimate", X, method, dict(options)
            )
            if self._entry.pointwise:
                self._reference = Reference(data, is_unchanged, method, options)
            found = Record(vars(self.result_))
        except TooFewPointsError as error:
            self.result_ = None
            notes = [Record(message=str(error))]
            found = Record(dimension=None, interval=None, verdict="unreliable", notes=notes)
        self.dimension_: float = math.nan if found.dimension is None else found.dimension
        self.interval_: list[float] | None = found.interval
        self.verdict_: Verdict = found.verdict
        self.n_features_in_ = columns
        self._rows = shape[0]
        self._set_feature_names(list(getattr(X, "columns", [])))
        if self.verdict_ == "unreliable":
            reasons = " ".join(note.message for note in found.notes)
            warnings.warn(f"{self._entry.name} is unreliable here: {reasons}", stacklevel=2)
        return self

    @property
    def dimension_pw_(self) -> NDArray[np.float64]:
        """The dimension at each row, NaN where there is none. Only pointwise methods have it."""
        if not self._entry.pointwise:
            raise AttributeError(f"{type(self).__name__} gives no value per point")
        values = None if self.result_ is None else self.result_.pointwise
        return np.full(self._rows, np.nan) if values is None else values

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()  # type: ignore[misc]
        tags.input_tags.sparse = True
        return tags

    def _set_feature_names(self, names: list[Any]) -> None:
        vars(self).pop("feature_names_in_", None)
        if names and all(isinstance(name, str) for name in names):
            self.feature_names_in_ = np.array(names, dtype=object)


class PointwiseEstimator(TransformerMixin, Estimator):
    """An estimator that also scores new rows, each against the fitted data alone.

    It keeps that data, in a pickle too.
    """

    def estimate_queries(self, X: Any) -> Estimate:
        """The result for the rows of `X` as queries, with `pointwise` and `outside`."""
        reference = self._fitted_reference()
        if reference is None:
            raise TooFewPointsError("there were too few points in the fit to score queries")
        return reference.score(X)

    def transform(self, X: Any) -> NDArray[np.float64]:
        """The dimension at each row of `X`, as one column. It is NaN where there is none."""
        reference, (X, shape) = self._fitted_reference(), with_shape(X)
        columns = math.prod(shape[1:])
        if len(shape) > 1 and columns != self.n_features_in_ and not hasattr(X, "columns"):
            raise ValueError(
                f"X has {columns} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input"
            )
        if reference is None:
            load_queries(X, {})
            return np.full((shape[0], 1), np.nan)
        return reference.score(X).per_row[self._entry.name].reshape(-1, 1)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """The name of the column that `transform` gives."""
        return np.array([self._entry.name], dtype=object)

    def _fitted_reference(self) -> Reference | None:
        if "_reference" not in vars(self):
            raise AttributeError(f"this {type(self).__name__} holds no data; call `fit` first")
        return self._reference


def _make_class(name: str, entry: Record) -> type[Estimator]:
    splits = {"group_by", "window", "step"}
    shared = {option: default for option, default in DATA_OPTIONS.items() if option not in splits}
    own = [each for each in entry.parameters if each.name not in shared]
    defaults = {each.name: entry.defaults[each.name] for each in own} | shared

    def __init__(self: Estimator, **parameters: Any) -> None:
        Estimator.__init__(self, **parameters)

    # scikit-learn and `help` read the parameters from the signature.
    Parameter = inspect.Parameter
    keywords = [Parameter(key, Parameter.KEYWORD_ONLY, default=defaults[key]) for key in defaults]
    first = Parameter("self", Parameter.POSITIONAL_OR_KEYWORD)
    vars(__init__)["__signature__"] = inspect.Signature([first, *keywords])

    described = "".join(f"    {each.name}: {each.help}.\n" for each in own)
    doc = (
        f"{entry.summary}.\n\n{entry.citation}.\n\nArgs:\n{described}"
        f"    {', '.join(shared)}: As for `conedim.estimate`.\n"
    )
    members = {"__init__": __init__, "__doc__": doc, "__module__": "conedim"}
    base = PointwiseEstimator if entry.pointwise else Estimator
    return type(name, (base,), members | {"_entry": entry, "_defaults": defaults})


CLASSES = {name: _make_class(name, entry) for name, entry in estimator_entries().items()}
