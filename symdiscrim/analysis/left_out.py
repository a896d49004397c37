"""What the closed forms of leave-one-out share."""

from __future__ import annotations

from typing import Any

import numpy as np

from .sample import Sample

# Rows that hold nearly all of the variance in some direction lose digits in the closed form, so they are refitted.
LEAST_RETAINED = 0.01


def sizes_in_cases(sample: Sample, rows: np.ndarray, count: Any, freedom: Any) -> dict[str, Any]:
    """N and ν for these rows. Where less than one case is taken away, they are in units of what is."""
    if sample.weights is None:
        return {"N": count, "nu": freedom}
    taken = np.minimum(sample.weights[rows], sample.arithmetic.ratio(1, 1))
    return {"N": count / taken, "nu": freedom / taken}
