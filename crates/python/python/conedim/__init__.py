"""How many dimensions data really has, where it ends, and where it crosses itself.

>>> import conedim
>>> conedim.estimate(conedim.synth("swiss-roll", n=2000)).dimension
2.0
"""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING

from . import _native
from ._analysis import Analysis, boundary, compare, estimate, intersections, separate
from ._native import TooFewPointsError
from ._registry import estimator_entries, methods
from ._results import Comparison, Detection, Estimate, Record, Result, Separation
from ._searches import Graph, neighbors, pairs
from ._synth import synth, synth_truth

if TYPE_CHECKING:
    from .estimators import Estimator

__version__: str = _native.VERSION

__all__ = [
    "Analysis",
    "Comparison",
    "Detection",
    "Estimate",
    "Graph",
    "Record",
    "Result",
    "Separation",
    "TooFewPointsError",
    "boundary",
    "compare",
    "estimate",
    "intersections",
    "methods",
    "neighbors",
    "pairs",
    "separate",
    "synth",
    "synth_truth",
]


def __getattr__(name: str) -> type[Estimator]:
    # These wait until they are used, since scikit-learn and Dask are optional and slow to import.
    if name in estimator_entries():
        from .estimators import CLASSES

        return CLASSES[name]
    if not TYPE_CHECKING and name in ("dask", "estimators"):
        return importlib.import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, *estimator_entries()]
