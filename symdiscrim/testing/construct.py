"""Build test data from a stream of small integers, which Hypothesis or a seeded generator supplies.

`draw(low, high)` gives an integer in that range. Draws nearer to zero give simpler data.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from .dataset import Dataset, Method

Draw = Callable[[int, int], int]
T = TypeVar("T")

# No list is sorted, and 10 and "10" sort differently.
_LABELS: Sequence[Sequence[int] | Sequence[str]] = (
    (2, 1, 3, 5, 4, 6, 7, 8, 9, 10, 11, 12),
    (10, 2, 33, -1, 7, 100, 0, -20, 5, 64, 9, 1000),
    ("b", "a", "Cc", "ab", "e", "D", "long name", "g", "f", "i", "h", "j"),
    ("9", "10", "1", "21", "3", "100", "0", "05", "5", "64", "8", "77"),
)


def choose(draw: Draw, options: Sequence[T]) -> T:
    return options[draw(0, len(options) - 1)]


def integers(draw: Draw, bound: int, *shape: int) -> np.ndarray:
    return np.array([draw(-bound, bound) for _ in range(int(np.prod(shape)))], dtype=float).reshape(shape)


def permutation(draw: Draw, size: int) -> list[int]:
    remaining = list(range(size))
    return [remaining.pop(draw(0, len(remaining) - 1)) for _ in range(size)]


def triangular(draw: Draw, size: int) -> np.ndarray:
    """A lower triangular matrix of integers with a positive diagonal, heavy enough to keep it well conditioned."""
    matrix = np.diag([float(draw(1, 3) + size // 3) for _ in range(size)])
    matrix[np.tril_indices(size, -1)] = integers(draw, 2, size * (size - 1) // 2)
    return matrix


def invertible(draw: Draw, size: int) -> np.ndarray:
    """An invertible matrix of integers."""
    shear = np.eye(size)
    shear[np.triu_indices(size, 1)] = integers(draw, 1, size * (size - 1) // 2)
    signs = [choose(draw, (1, -1)) for _ in range(size)]
    return (triangular(draw, size) @ shear * signs)[permutation(draw, size)] + 0.0


def spd(draw: Draw, size: int, condition: float | None) -> np.ndarray:
    if condition is None:
        root = triangular(draw, size)
        return root @ root.T
    exponents = [0, *[draw(0, 8) / 8 for _ in range(size - 2)], 1][:size]
    rotation = np.linalg.qr(invertible(draw, size))[0]
    matrix = rotation * (draw(1, 4) * float(condition) ** np.array(exponents)) @ rotation.T
    return (matrix + matrix.T) / 2


def priors(draw: Draw, classes: int) -> np.ndarray:
    weights = np.array([choose(draw, (1, 2, 3, 4, 5, 7, 9, 19, 99)) for _ in range(classes)])
    return weights / weights.sum()


def dataset(draw: Draw, method: Method, classes: int, variables: int, extra_rows: int = 6) -> Dataset:
    """Unbalanced classes of unequal spread. Each covariance that the method needs is nonsingular by construction."""
    grain = choose(draw, (1, 10, 7))  # tenths and sevenths are not exact in any shorter float
    blocks = []
    for g in range(classes):
        spanning = triangular(draw, variables) if method == "qda" or g == 0 else integers(draw, 3, 1, variables)
        free = integers(draw, 3 * grain, draw(0, extra_rows), variables) / grain
        rows = np.vstack([np.zeros(variables), spanning, free])
        if len(free) > 20:
            rows[-1] *= draw(1, 8)  # a real tail, for code that clips or trims
        centre = integers(draw, choose(draw, (2, 5, 12)) * grain, variables) / grain
        blocks.append(rows * choose(draw, (1, 2, 3)) + centre + g)
    X = np.vstack(blocks)
    names = choose(draw, [range(classes), *[names for names in _LABELS if len(names) >= classes]])
    y = np.repeat(list(names[:classes]), [len(block) for block in blocks])
    nearby = [X[draw(0, len(X) - 1)] + integers(draw, 2 * grain, variables) / grain for _ in range(draw(2, 5))]
    points = np.vstack([X[0], *nearby, integers(draw, 20, variables)])

    mixing = np.diag([float(choose(draw, (1, 1, 2, 10, 50) if draw(0, 2) == 2 else (1,))) for _ in range(variables)])
    mixing[0, 1:] = integers(draw, choose(draw, (0, 1, 1, 6)), variables - 1)
    shrinkage = choose(draw, (1, 1, 1, 1, 10, 50))
    order = permutation(draw, len(X)) if draw(0, 3) else list(range(len(X)))
    given = priors(draw, classes) if draw(0, 1) else None
    return Dataset((X @ mixing / shrinkage)[order], y[order], given, points @ mixing / shrinkage)


def mapped(data: Dataset, change: Callable[[np.ndarray], np.ndarray]) -> Dataset:
    """The same problem in other coordinates."""
    return replace(data, X=change(data.X), points=change(data.points))


def _offset(draw: Draw, data: Dataset, method: Method) -> Dataset:
    shift = 10.0 ** choose(draw, (9, 6, 8, 4)) * np.array([choose(draw, (1, -1)) for _ in data.X.T])
    return mapped(data, lambda rows: rows + shift)


def _common_unit(draw: Draw, data: Dataset, method: Method) -> Dataset:
    unit = 10.0 ** choose(draw, (-3, -6, -12, 9, -200, 200))
    return mapped(data, lambda rows: rows * unit)


def _mixed_units(draw: Draw, data: Dataset, method: Method) -> Dataset:
    step = choose(draw, (4, 6, 12))
    units = np.array([10.0 ** (step * (-1, 1, 0)[j % 3]) for j in permutation(draw, data.X.shape[1])])
    return mapped(data, lambda rows: rows * units)


def _collinear(draw: Draw, data: Dataset, method: Method) -> Dataset:
    """The last column all but repeats the first, and what remains of it still tells the classes apart."""
    mixing = np.eye(data.X.shape[1])
    mixing[0, -1] = 1
    mixing[-1, -1] = max(np.ptp(data.X[:, 0]) / np.ptp(data.X[:, -1]), 1e-3) * 10.0 ** -choose(draw, (5, 4, 3))
    return mapped(data, lambda rows: rows @ mixing)


def _far_points(draw: Draw, data: Dataset, method: Method) -> Dataset:
    distances = [[10.0 ** choose(draw, (2, 3, 6, 12))] for _ in data.points]
    return replace(data, points=np.vstack([data.points, (data.points + 1) * distances]))


def _far_class(draw: Draw, data: Dataset, method: Method) -> Dataset:
    step = np.abs(data.X).max(axis=0) * 10.0 ** choose(draw, (5, 4, 7))
    moved = data.codes == draw(0, len(data.classes) - 1)
    X = data.X + np.outer(moved, step)
    return replace(data, X=X, points=np.vstack([data.points, X[moved][0]]))


def _outlier(draw: Draw, data: Dataset, method: Method) -> Dataset:
    row = np.abs(data.X).max(axis=0) * 10.0 ** choose(draw, (4, 2, 3))
    return replace(data, X=np.vstack([data.X, row]), y=np.append(data.y, data.y[0]))


def _small_class(draw: Draw, data: Dataset, method: Method) -> Dataset:
    """The last class is left with as few rows as the method allows."""
    size, kept = data.X.shape[1], data.y != data.y[-1]
    if method == "qda":
        rows = data.X[-1] + np.vstack([np.zeros(size), triangular(draw, size) * np.ptp(data.X, axis=0) / 16])
        return replace(data, X=np.vstack([data.X[kept], rows]), y=np.append(data.y[kept], [data.y[-1]] * len(rows)))
    # Its other rows join another class, so that the pooled covariance keeps its rank.
    y = np.where(kept, data.y, data.y[kept][0])
    return replace(data, X=np.vstack([data.X, data.X[-1]]), y=np.append(y, data.y[-1]))


def _rare_class(draw: Draw, data: Dataset, method: Method) -> Dataset:
    weights = data.weights.copy()
    weights[draw(0, len(weights) - 1)] = 10.0 ** -choose(draw, (6, 12, 30))
    return replace(data, priors=weights / weights.sum())


def _equal_means(draw: Draw, data: Dataset, method: Method) -> Dataset:
    """Each class gains the mirror images of its rows, so that every mean is zero."""
    return replace(data, X=np.vstack([data.X, -data.X]), y=np.tile(data.y, 2))


EXTREMES: dict[str, Callable[[Draw, Dataset, Method], Dataset]] = {
    "offset": _offset,
    "common_unit": _common_unit,
    "mixed_units": _mixed_units,
    "collinear": _collinear,
    "far_points": _far_points,
    "far_class": _far_class,
    "outlier": _outlier,
    "small_class": _small_class,
    "rare_class": _rare_class,
    "equal_means": _equal_means,
}
