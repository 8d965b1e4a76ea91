"""The data that a fitted estimator scores queries against."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from . import _calls, _native
from ._options import DATA_OPTIONS, Input, load_queries, task
from ._results import Estimate, Finished


class Reference:
    """It is prepared when the first queries come, and again after it has been unpickled."""

    _scorer: _native.Scorer | None = None
    _is_unchanged: Callable[[], bool] | None = None

    def __init__(
        self, data: Input, is_unchanged: Callable[[], bool], method: str, options: Mapping[str, Any]
    ):
        self._data, self._is_unchanged = data, is_unchanged
        self._method, self._options = method, dict(options)

    def score(self, queries: Any) -> Estimate:
        """The result whose values per row are those of `queries`."""
        own = {name: value for name, value in self._options.items() if name not in DATA_OPTIONS}
        job, rows = task("estimate", self._method, own), load_queries(queries, self._options)
        if self._scorer is None:
            self._scorer = _native.Scorer(self._original().load().study(), job)
        call = _calls.on_data("estimate", {"method": self._method, **own})
        return Estimate(Finished(self._scorer.run(rows)), job, call)

    def _original(self) -> Input:
        if self._is_unchanged and not self._is_unchanged():
            raise RuntimeError("the data has changed since the fit, and was too large to copy")
        return self._data

    def __getstate__(self) -> dict[str, Any]:
        return {"_data": self._original(), "_method": self._method, "_options": self._options}
