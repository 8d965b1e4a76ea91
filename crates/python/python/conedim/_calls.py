"""A call as a report records it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

# A longer list is data, such as a label for each row, and not an option.
_MOST_ITEMS = 48
# These change no result.
_UNRECORDED = ("threads", "engine")


def on_data(function: str, options: Mapping[str, Any]) -> str:
    """As in `conedim.estimate(X, method='mle', k=10)`."""
    return f"conedim.{function}({', '.join(['X', *_keywords(options)])})"


def on_object(made_by: str, method: str, options: Mapping[str, Any]) -> str:
    """As in `conedim.Analysis(X).estimate(method='mle')`."""
    return f"{made_by}.{method}({', '.join(_keywords(options))})"


def _keywords(options: Mapping[str, Any]) -> list[str]:
    return [
        f"{name}={_literal(value)}"
        for name, value in options.items()
        # No method means four of them. Any other None is the default.
        if name not in _UNRECORDED and (value is not None or name == "method")
    ]


def _literal(value: Any) -> str:
    """The value as code, or its type in angle brackets if it is data."""
    if isinstance(value, np.generic | np.ndarray) and value.size <= _MOST_ITEMS:
        value = value.tolist()
    is_short = isinstance(value, list | tuple | dict) and len(value) <= _MOST_ITEMS
    if is_short or value is None or isinstance(value, str | int | float | range):
        return repr(value)
    return f"<{type(value).__name__}>"
