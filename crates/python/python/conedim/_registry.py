"""The methods that the library lists, and the class name of each estimator."""

from __future__ import annotations

import functools

from . import _native
from ._results import Record, parse

# scikit-dimension's or the paper's spellings. Any other method's class is its name with a capital.
_SPELLINGS = {"mind": "MiND_ML"} | {
    name.lower(): name
    for name in "CorrInt DANCo ESS FCI FisherS GRIDE I3D KNN lPCA MADA MLE MOM PH TLE TwoNN".split()
}


def methods() -> list[Record]:
    """Every method, with its command, summary, citation, parameters and defaults."""
    entries: list[Record] = parse(_native.catalog())
    return entries


@functools.cache
def estimator_entries() -> dict[str, Record]:
    """The estimators by class name."""
    return {
        _SPELLINGS.get(entry.name, entry.name.capitalize()): entry
        for entry in methods()
        if entry.command == "estimate"
    }
