"""Integers past 2⁵³, of which a float holds only some."""

from __future__ import annotations

from decimal import Decimal
from numbers import Integral, Rational
from typing import Any

import numpy as np

from .errors import DataError

LARGEST_WHOLE = 2**53


def may_be_rounded(cells: np.ndarray) -> bool:
    """False for most arrays, in at most one pass if nothing is negative."""
    if cells.dtype.kind not in "iu" or cells.itemsize < 8:
        return cells.dtype == object
    if 0 <= np.bitwise_or.reduce(cells, axis=None) <= LARGEST_WHOLE:
        return False
    return bool(cells.min() < -LARGEST_WHOLE or cells.max() > LARGEST_WHOLE)


def large_positions(floats: np.ndarray) -> list[int]:
    return np.flatnonzero(abs(floats) >= LARGEST_WHOLE).tolist()


def is_rounded(number: Any) -> bool:
    """Whether a float would change a large number whose digits were all given. 1e30 does not give them all."""
    if isinstance(number, Integral):
        number = int(number)  # numpy would compare it as a float
    in_full = isinstance(number, Rational)
    if isinstance(number, Decimal):
        in_full = int(number.as_tuple().exponent) <= 0
    return in_full and number != float(number)


def require_unrounded(name: str, cells: np.ndarray, floats: np.ndarray) -> None:
    for row in large_positions(floats):
        if is_rounded(cells[row]):
            raise DataError(
                f"column {name!r} holds {cells[row]} in row {row + 1}, which double precision would round; "
                "subtract an offset, or pass exact=True or digits=N"
            )
