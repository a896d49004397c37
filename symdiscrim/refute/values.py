"""Random rational values of each kind."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum, auto
from random import Random
from typing import NamedTuple

from flint import fmpq, fmpq_mat

from ..arithmetic import identity
from ..exact import Value
from ..terms import Kind

SYMMETRIC = (Kind.SYMMETRIC, Kind.PSD, Kind.SPD)
ABOVE_ZERO = (Kind.POSITIVE, Kind.SPD, Kind.COUNT)
_RIGHT_TRIANGLES = [(3, 4, 5), (4, 3, 5), (-3, 4, 5), (4, -3, 5), (5, 12, 13)]
_CONTRASTS = [(1, -1, 1, -1), (1, 1, -1, -1), (1, -1, -1, 1)]


class Layout(Enum):
    DENSE = auto()
    AXES = auto()  # diagonal matrices, and vectors along an axis
    FLAT = auto()  # equal entries, or a multiple of the identity
    THIN = auto()  # of rank one, or close to it
    CONTRASTS = auto()  # orthogonal columns that sum to zero
    TURNED = auto()  # orthonormal columns; for a symmetric matrix, eigenvalues that have rational roots


class Style(NamedTuple):
    pool: Sequence[Value]
    layout: Layout = Layout.DENSE


def diagonal(items: Sequence[Value], rows: int, cols: int) -> Value:
    result = fmpq_mat(rows, cols)
    for position, item in enumerate(items):
        result[position, position] = item
    return result


def unit(rows: int, cols: int, row: int, col: int) -> Value:
    result = fmpq_mat(rows, cols)
    result[row, col] = 1
    return result


def rotation(order: int, i: int, j: int, cosine: Value, sine: Value) -> Value:
    result = identity(order)
    result[i, i], result[i, j], result[j, i], result[j, j] = cosine, -sine, sine, cosine
    return result


def orthogonal(order: int, rng: Random, turns: int) -> Value:
    """A signed permutation, turned in some coordinate planes."""
    result = fmpq_mat(order, order)
    for row, col in enumerate(rng.sample(range(order), order)):
        result[row, col] = rng.choice((1, 1, -1))
    for turn in range(turns if order > 1 else 0):
        a, b, c = rng.choice(_RIGHT_TRIANGLES)
        result *= rotation(order, turn % order, (turn + 1) % order, fmpq(a, c), fmpq(b, c))
    return result


def unimodular(order: int, rng: Random) -> Value:
    """A matrix of small whole numbers, with determinant one."""
    lower, upper = identity(order), identity(order)
    for row in range(order):
        for col in range(row):
            lower[row, col], upper[col, row] = rng.choices((-1, 0, 1, 1, 2), k=2)
    return lower * upper


def simplest(kind: Kind, shape: tuple[int, int] | None) -> Value:
    nonzero = kind in (*ABOVE_ZERO, Kind.INVERTIBLE, Kind.ORTHOGONAL)
    if shape is None:
        return fmpq(int(nonzero))
    return identity(shape[0]) if nonzero else fmpq_mat(*shape)


def draw_value(kind: Kind, shape: tuple[int, int] | None, style: Style, rng: Random, axis: int = 0) -> Value:
    """A value of the kind, a scalar if `shape` is None. A vector in the AXES layout lies along `axis`."""
    if shape is not None:
        return _draw_matrix(kind, *shape, style, rng, axis)
    if kind is Kind.ORTHOGONAL:
        return fmpq(rng.choice((1, -1)))
    item = _fitted(rng.choice(style.pool), kind)
    return fmpq(item.ceil()) if kind is Kind.COUNT else item


def _fitted(item: Value, kind: Kind) -> Value:
    """The nearest thing to `item` that may stand on the diagonal of a diagonal matrix of this kind."""
    item = abs(fmpq(item)) if kind in (*ABOVE_ZERO, Kind.PSD) else fmpq(item)
    return item or fmpq(int(kind in (*ABOVE_ZERO, Kind.INVERTIBLE)))


def _draw_matrix(kind: Kind, rows: int, cols: int, style: Style, rng: Random, axis: int) -> Value:
    pool, layout = style

    def dense(height: int, width: int) -> Value:
        return fmpq_mat(height, width, rng.choices(pool, k=height * width))

    def spectrum() -> list[Value]:
        count = min(rows, cols)
        items = [rng.choice(pool)] * count if layout is Layout.FLAT else rng.choices(pool, k=count)
        return [_fitted(item, kind) for item in items]

    if kind is Kind.ORTHOGONAL:
        if layout is Layout.FLAT:
            return identity(rows) * rng.choice((1, -1))
        return orthogonal(rows, rng, 0 if layout is Layout.AXES else min(rows - 1, 3))
    if layout is Layout.CONTRASTS and kind in (Kind.VECTOR, Kind.MATRIX):
        items = [_CONTRASTS[(axis + j) % 3][i] if i < 4 else 0 for i in range(rows) for j in range(cols)]
        return fmpq_mat(rows, cols, items) * rng.choice(pool)
    if layout is Layout.AXES and cols == 1:
        return unit(rows, 1, axis % rows, 0) * _fitted(rng.choice(pool), kind)
    if layout is Layout.FLAT and rows != cols:
        return fmpq_mat(rows, cols, [rng.choice(pool)] * (rows * cols))
    if kind is Kind.DIAGONAL or layout in (Layout.AXES, Layout.FLAT):
        return diagonal(spectrum(), rows, cols)
    if layout is Layout.TURNED:
        turn = orthogonal(max(rows, cols), rng, min(max(rows, cols) - 1, 3))
        if kind in SYMMETRIC:
            return turn * diagonal([item * abs(item) for item in spectrum()], rows, rows) * turn.transpose()
        corner = diagonal([1] * min(rows, cols), rows, cols)
        return turn * corner if rows >= cols else corner * turn
    if kind in (Kind.PSD, Kind.SPD):
        factor = dense(rows, 1 if layout is Layout.THIN else rows)
        gram = factor * factor.transpose()
        if kind is Kind.PSD or gram.det():
            return gram
        return gram + identity(rows) / (rng.choice((1, 10, 1000)) if layout is Layout.THIN else 1)
    result = dense(rows, 1) * dense(1, cols) if layout is Layout.THIN and cols > 1 else dense(rows, cols)
    if kind is Kind.SYMMETRIC:
        return fmpq_mat(rows, rows, [result[min(i, j), max(i, j)] for i in range(rows) for j in range(rows)])
    while kind is Kind.INVERTIBLE and not result.det():
        result += identity(rows)
    return result
