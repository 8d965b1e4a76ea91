"""The time column of a series, which the table rules leave out of the coordinates."""

from __future__ import annotations

from typing import Any

from . import _native
from ._tables import read_table


def read_clock(data: Any) -> list[str] | None:
    """The cells of the first time column as text, one for each row of `data`, if it has one."""
    try:
        every_column = read_table(data, drop_incomplete=True)
        column = _native.Data(every_column, '{"embed": 1}', None).time_column()
    except ValueError:  # The columns that were asked for may still be fine.
        return None
    groups = (
        None if column is None else read_table(data, group_by=column, drop_incomplete=True).groups
    )
    return None if groups is None else [groups[1][label] for label in groups[2]]
