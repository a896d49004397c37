"""Whether sums of squares are singular, judged without regard to units.

A combination of variables counts as constant when its spread is no more than rounding could give it: our own, or
that of the data when they were stored as floats.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from symdiscrim.evaluate import FLOAT, Arithmetic
from symdiscrim.evaluate.factors import Factor

from .errors import DataError, SingularGroup, SingularPool
from .moments import Moments

STORED_ROUNDING = 2.0**-52  # of a float, relative to its size
_SMALLEST_SPREAD = 1e-305


def noise_levels(moments: Moments, counts: np.ndarray, arithmetic: Arithmetic, rounding: Any) -> np.ndarray:
    """The spread that rounding alone could give each variable."""
    own = moments.scatter.spreads * (arithmetic.resolution + rounding)
    if arithmetic is FLOAT:
        return own + np.hypot.reduce(moments.anchors * (np.sqrt(counts)[:, None] * rounding), initial=0.0)
    return own + arithmetic.sqrt(arithmetic.array(counts) @ moments.anchors**2) * rounding


def first_dependent(scatter: Factor, noise: np.ndarray, arithmetic: Arithmetic) -> tuple[int, Any] | None:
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


def resists_rounding(shrinkage: Any, spreads: np.ndarray, noise: np.ndarray, arithmetic: Arithmetic) -> bool:
    """Whether this shrinkage makes any matrix regular. No eigenvalue of the shrunk correlations is less than it."""
    return bool(arithmetic.sqrt(shrinkage) > (noise / spreads).sum())


def require_varying(
    scatter: Factor, noise: np.ndarray, arithmetic: Arithmetic, names: list[str], group: Any, remedy: str = ""
) -> None:
    """No variable is constant, which is all that a shrunk covariance needs. `group` is as in `require_regular`."""
    if arithmetic is FLOAT:
        _require_in_range(scatter.spreads, names)
    if (constant := scatter.spreads <= noise).any():
        at = int(constant.argmax())
        raise _singular(names[at], _constant(scatter.spreads[at], group) + remedy, group)


def require_regular(scatter: Factor, noise: np.ndarray, arithmetic: Arithmetic, names: list[str], group: Any) -> None:
    """`group` is None for the pooled sums of squares."""
    with np.errstate(all="ignore"):
        found = first_dependent(scatter, noise, arithmetic)
    if arithmetic is FLOAT and scatter.pivots.min() < _SMALLEST_SPREAD:
        _require_in_range(scatter.pivots if found is None else scatter.spreads, names)
    if found is None:
        return
    at, shares = found
    if scatter.spreads[at] <= noise[at]:
        raise _singular(names[at], _constant(scatter.spreads[at], group), group)
    raise _singular(names[at], f"is linearly dependent on {explaining(names[:at], shares)} {_within(group)}", group)


def explaining(earlier: list[str], shares: Any) -> str:
    """The variables that take part in explaining another, in words."""
    others = [] if shares is None else [repr(name) for name, share in zip(earlier, shares, strict=True) if share > 1e-6]
    return ", ".join(others) if 0 < len(others) <= 8 else "the columns before it"


def _require_in_range(spreads: np.ndarray, names: list[str]) -> None:
    if (tiny := (spreads > 0) & (spreads < _SMALLEST_SPREAD)).any():
        raise DataError(f"column {names[tiny.argmax()]!r} is too small for double precision; rescale it")


def _within(group: Any) -> str:
    return "within every group" if group is None else "within that group"


def _constant(spread: Any, group: Any) -> str:
    return f"is constant {_within(group)}" + (", to the precision of its values" if spread else "")


def _singular(name: str, cause: str, group: Any) -> DataError:
    if group is None:
        return SingularPool(f"the pooled covariance is singular: column {name!r} {cause}")
    return SingularGroup(f"the covariance of group {group!r} is singular: column {name!r} {cause}")
