"""Hypothesis strategies for discriminant analysis. They construct what they give, and shrink to small integers.

A size may be a number, a strategy for one, or None for a small one.
"""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from . import construct
from .dataset import Dataset, Method
from .extra import needs_testing_extra

with needs_testing_extra():
    from hypothesis import strategies as st

__all__ = [
    "EXTREMES",
    "AffineMap",
    "Dataset",
    "affine_maps",
    "datasets",
    "extreme_datasets",
    "from_context",
    "priors",
    "spd_matrices",
]

Size = int | st.SearchStrategy[int] | None

EXTREMES = tuple(construct.EXTREMES)


class AffineMap(NamedTuple):
    """x ↦ A x + c, with A invertible. Call it on a point or on rows."""

    matrix: np.ndarray
    shift: np.ndarray

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        return rows @ self.matrix.T + self.shift


def _integers(draw: st.DrawFn) -> construct.Draw:
    return lambda low, high: draw(st.integers(low, high))


def _size(draw: st.DrawFn, name: str, size: Size, least: int) -> int:
    if size is None:
        return draw(st.integers(least, least + 3))
    value = draw(size) if isinstance(size, st.SearchStrategy) else size
    if value < least:
        raise ValueError(f"{name} must be at least {least}; got {value}")
    return value


@st.composite
def spd_matrices(draw: st.DrawFn, size: Size = None, condition: float | None = None) -> np.ndarray:
    """Symmetric positive definite matrices: of integers, or with the given ratio of largest to smallest eigenvalue."""
    if condition is not None and not 1 <= condition <= 1e14:
        raise ValueError(f"condition must be from 1 to 1e14; got {condition}")
    return construct.spd(_integers(draw), _size(draw, "size", size, 1 if condition in (None, 1) else 2), condition)


@st.composite
def priors(draw: st.DrawFn, classes: Size = None) -> np.ndarray:
    """Positive numbers that sum to 1, from equal to very uneven."""
    return construct.priors(_integers(draw), _size(draw, "classes", classes, 2))


@st.composite
def affine_maps(draw: st.DrawFn, size: Size = None) -> AffineMap:
    """Invertible affine maps with integer entries."""
    source, variables = _integers(draw), _size(draw, "size", size, 1)
    return AffineMap(construct.invertible(source, variables), construct.integers(source, 9, variables))


@st.composite
def datasets(draw: st.DrawFn, method: Method = "lda", classes: Size = None, variables: Size = None) -> Dataset:
    """Labelled data that the method can fit, with `X`, `y`, `priors` (or None) and `points` to classify.

    Classes differ in size and spread, labels may be unsorted or text, and G − 1 may pass p.
    """
    if method not in ("lda", "qda"):
        raise ValueError(f"method must be lda or qda; got {method!r}")
    sizes = _size(draw, "classes", classes, 2), _size(draw, "variables", variables, 1)
    return construct.dataset(_integers(draw), method, *sizes)


@st.composite
def extreme_datasets(
    draw: st.DrawFn,
    method: Method = "lda",
    classes: Size = None,
    variables: Size = None,
    kinds: Iterable[str] = EXTREMES,
) -> Dataset:
    """Valid data that is hard on floating point, in one of the ways named in `kinds`."""
    names = [kinds] if isinstance(kinds, str) else list(kinds)
    if not names or not set(names) <= set(EXTREMES):
        raise ValueError(f"kinds must be among {', '.join(EXTREMES)}; got {names}")
    kind = draw(st.sampled_from(names))
    if variables is None and kind in ("collinear", "mixed_units"):
        variables = st.integers(2, 4)
    return construct.EXTREMES[kind](_integers(draw), draw(datasets(method, classes, variables)), method)


def from_context(
    context: str | Iterable[str], sizes: Mapping[str, int] | None = None, exact: bool = False
) -> st.SearchStrategy[dict[str, Any]]:
    """Values for every name of a context that meet its kinds and assumptions, such as `{"p": 2, "S": array(...)}`.

    Keys are the names as declared, with indices filled in: `\\mu_{2}`. Vectors are 1-D. `sizes` fixes some counts.
    Numbers are floats, or with `exact` they are Fractions, which meet the assumptions without rounding.
    """
    from ..language import read_context
    from ..refute import draw_point, moods
    from ..refute.example import label
    from .points import values_at

    known = read_context(context)
    for name, size in (sizes or {}).items():
        if name not in known.declarations or known.declarations[name].kind != "count" or size < 1:
            raise ValueError(f"sizes must give counts of the context a value from 1 up; got {name} = {size}")
    fallback = next(filter(None, (draw_point(known, seed, sizes) for seed in range(5))), None)
    if fallback is None:
        raise ValueError("no values were found that satisfy the context")

    styles = [moods.PLAIN, *moods.VARIED]

    def point(largest: int, style: int, seed: int) -> dict[str, Any]:
        # Where the assumptions cannot be met at so small a size, the next that allows them is taken.
        found = (draw_point(known, seed, sizes, largest=size, mood=styles[style]) for size in range(largest, 5))
        example = next(filter(None, found), fallback)
        return {label(member): value for member, value in values_at(example, exact).items()}

    return st.builds(point, st.integers(1, 4), st.integers(0, len(styles) - 1), st.integers(0, 2**32))
