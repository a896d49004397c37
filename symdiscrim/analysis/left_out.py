"""What the closed forms of leave-one-out share."""

from __future__ import annotations

from typing import Any

import numpy as np

from .errors import DataError
from .sample import Sample

# Rows that hold nearly all of the variance in some direction lose digits in the closed form, so they are refitted.
LEAST_RETAINED = 0.01


class Wanted:
    """The rows to leave out in turn: their rising `positions`, and those in each of the `groups`."""

    def __init__(self, sample: Sample, only: Any) -> None:
        count = len(sample.rows)
        self.positions, self.groups = np.arange(count), sample.groups
        if only is not None:
            given = np.asarray(only)
            if given.dtype.kind not in "iu" or given.ndim != 1 or not ((given >= 0) & (given < count)).all():
                raise DataError(f"the rows to leave out must be a list of positions from 0 to {count - 1}")
            chosen = np.zeros(count, dtype=bool)
            chosen[given] = True
            if not chosen.all():
                self.positions, self.groups = np.flatnonzero(chosen), [own[chosen[own]] for own in sample.groups]
        self.is_all = len(self.positions) == count

    def __len__(self) -> int:
        return len(self.positions)

    def places(self, rows: np.ndarray) -> np.ndarray:
        """Where these rows stand among those wanted."""
        return rows if self.is_all else self.positions.searchsorted(rows)


def sizes_in_cases(sample: Sample, rows: np.ndarray, count: Any, freedom: Any) -> dict[str, Any]:
    """N and ν for these rows. Where less than one case is taken away, they are in units of what is."""
    if sample.weights is None:
        return {"N": count, "nu": freedom}
    taken = np.minimum(sample.weights[rows], sample.arithmetic.ratio(1, 1))
    return {"N": count / taken, "nu": freedom / taken}
