"""Whether sums of squares are singular, judged without regard to units.

A combination of variables counts as constant when its spread is no more than rounding could give it: our own, or
that of the data when they were stored as floats.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from symdiscrim.evaluate import FLOAT, Arithmetic
from symdiscrim.evaluate.factors import Factor

from .errors import DataError
from .moments import Moments

STORED_ROUNDING = 2.0**-52  # of a float, relative to its size
_SMALLEST_SPREAD = 1e-305


def noise_levels(moments: Moments, counts: np.ndarray, arithmetic: Arithmetic, rounding: Any) -> np.ndarray:
    """The spread that rounding alone could give each variable."""
    own = moments.scatter.spreads * (arithmetic.resolution + rounding)
    if arithmetic is FLOAT:
        return own + np.hypot.reduce(moments.anchors * (np.sqrt(counts)[:, None] * rounding), initial=0.0)
    return own + arithmetic.sqrt(arithmetic.array(counts) @ moments.anchors**2) * rounding


def _first_dependent(scatter: Factor, noise: np.ndarray, arithmetic: Arithmetic) -> tuple[int, Any] | None:
    """The first variable that those before it explain, and how much each of them takes part."""
    pivots = scatter.pivots
    if arithmetic is not FLOAT and not (pivots > noise).all():
        return int(np.argmin(pivots > noise)), None
    shares = abs(scatter.whiten(np.diag(noise)))
    independent = np.add.reduce(shares, 1) < 1
    if independent.all():
        return None
    at = int(independent.argmin())
    return at, shares[at, :at] / shares[at, at] if pivots[at] > 0 else None


def require_regular(scatter: Factor, noise: np.ndarray, arithmetic: Arithmetic, names: list[str], group: Any) -> None:
    """`group` is None for the pooled sums of squares."""
    with np.errstate(all="ignore"):
        found = _first_dependent(scatter, noise, arithmetic)
    if arithmetic is FLOAT and scatter.pivots.min() < _SMALLEST_SPREAD:
        spreads = scatter.pivots if found is None else scatter.spreads
        if (tiny := (spreads > 0) & (spreads < _SMALLEST_SPREAD)).any():
            raise DataError(f"column {names[tiny.argmax()]!r} is too small for double precision; rescale it")
    if found is None:
        return
    at, shares = found
    whose, where = (
        ("the pooled covariance", "every group")
        if group is None
        else (f"the covariance of group {group!r}", "that group")
    )
    if scatter.spreads[at] <= noise[at]:
        cause = f"is constant within {where}" + (", to the precision of its values" if scatter.spreads[at] else "")
    else:
        others = [repr(name) for place, name in enumerate(names[:at]) if shares is None or shares[place] > 1e-6]
        listed = ", ".join(others) if 0 < len(others) <= 8 and shares is not None else "the columns before it"
        cause = f"is linearly dependent on {listed} within {where}"
    raise DataError(f"{whose} is singular: column {names[at]!r} {cause}")
