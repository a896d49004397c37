"""The kinds of point that are worth trying: ordinary, degenerate, extreme, and built from the claim's own numbers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from flint import fmpq

from ..exact import Value
from .values import Layout, Style


class Mood(NamedTuple):
    """Each name takes one of the styles."""

    styles: Sequence[Style]
    echo: float = 0  # the chance that a value repeats an earlier one, perhaps as a multiple
    one_hot: bool = False  # scalar families and the rows of matrices are class indicators
    ordered: bool = False  # scalar families decrease
    outlier: bool = False  # the first member of a family stands out, the others are equal, and free indices are low


_SMALL = (-3, -2, -1, 1, 2, 3, 4)
_SIGNS = (-1, 0, 1)
_FRACTIONS = tuple(fmpq(top, bottom) for top in (-3, -1, 1, 1, 2, 3) for bottom in (2, 3, 4, 5, 10))
_SCALES = tuple(fmpq(10) ** power for power in (-20, -9, -4, -2, -1, 0, 0, 1, 2, 4, 9, 20))

SMALL = Style(_SMALL)
SIGNS = Style(_SIGNS)
FRACTIONS = Style(_FRACTIONS)
ZERO = Style((0,))
ONES = Style((1,), Layout.FLAT)
TURNED = Style((1, 2, 3, -1, -2), Layout.TURNED)
THIN = Style((-2, -1, 1, 2), Layout.THIN)
ON_AXES = [
    Style(pool, Layout.AXES)
    for pool in [(1,), (1,), (0, 1), (1, 2, 3, 4, 5), (1, 2, 3, 4, 5), (-1, 1), (-2, -1, 0, 1, 2)]
]

ORDINARY = Mood([SMALL])
PLAIN = Mood([Style((-1, 0, 1, 1, 2))])
SPARSE = Mood(ON_AXES)
PROJECTIONS = Mood([Style((0, 1), Layout.AXES)])
CENTRED = Mood([Style((1, fmpq(1, 2)), Layout.CONTRASTS)])
UNIFORM = Mood([ONES])
RATIONAL_ROOTS = Mood([TURNED])
DEGENERATE = Mood([ZERO, SIGNS, SMALL, THIN], echo=0.3)
FRACTIONAL = Mood([FRACTIONS])
OUTLIER = Mood([SMALL], outlier=True)
INDICATORS = Mood([SMALL], one_hot=True, ordered=True)
# Good places from which to solve equations.
STARTS = [
    PROJECTIONS,
    CENTRED,
    SPARSE,
    SPARSE,
    INDICATORS,
    INDICATORS,
    RATIONAL_ROOTS,
    UNIFORM,
    Mood([Style((1, -1)), Style((fmpq(1, 2), fmpq(-1, 2)))]),
    Mood([Style([fmpq(3, 5), fmpq(4, 5), fmpq(5, 13), fmpq(12, 13), fmpq(1, 2)])]),
]
VARIED = [
    ORDINARY,
    Mood([SIGNS]),
    DEGENERATE,
    FRACTIONAL,
    SPARSE,
    Mood([Style(range(-40, 41))], ordered=True),
    Mood([SMALL, TURNED, FRACTIONS], echo=0.5),
    Mood([Style((0, 1))]),
    Mood([THIN, SMALL, ONES]),
    RATIONAL_ROOTS,
    Mood([SMALL, *ON_AXES, TURNED, Style(_SMALL, Layout.FLAT), ZERO]),
    Mood([Style([item * scale for item in _SMALL]) for scale in _SCALES[2:-2]]),
    Mood([Style(_SCALES, Layout.AXES), Style([*_SCALES, *[-item for item in _SCALES]]), SMALL]),
    INDICATORS,
    OUTLIER,
]


def around(constants: Sequence[Value]) -> list[Mood]:
    """Values at, near and well past the numbers in a claim, and their reciprocals."""
    if not constants:
        return []
    near = [item for c in constants for item in (c, c, -c, c / 2, c + 1, c - 1, 1 / c)]
    far = [1, 1, *[item for c in constants for item in (10 * c, 1 / (10 * c), 100 * c * c, 1 / (100 * c * c))]]
    return [
        Mood([Style(near), Style(near, Layout.FLAT), ONES]),
        Mood([Style(far, Layout.AXES), Style(far), SMALL, Style((1,))]),
    ]


def beside(constants: Sequence[Value]) -> list[Mood]:
    """For each number in a claim, moods in which all values lie just to one side of it, or of its negative."""
    return [Mood([Style((sign * (c + side * c / 10**6),))]) for c in constants for sign in (1, -1) for side in (1, -1)]
