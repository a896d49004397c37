"""Matrices of more variables than there are rows, in floats. Nothing here is of size p × p unless it is asked for."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy.linalg import lapack

from .factors import Diagonal, Factor, FloatFactor

_PANEL = 32


class ShortFactor(FloatFactor):
    """A singular matrix, whose root is just its few rows. It can be scaled and added to, but not solved with."""

    @classmethod
    def of_rows(cls, blocks: Sequence[np.ndarray]) -> Any:
        if sum(map(len, blocks)) >= blocks[0].shape[1]:
            return FloatFactor.of_rows(blocks)
        return cls(np.concatenate(blocks))

    @property
    def pivots(self) -> np.ndarray:
        raise ValueError("the matrix is singular")

    def whiten(self, columns: np.ndarray, spent: bool = False) -> np.ndarray:
        raise ValueError("the matrix is singular")

    colour = whiten

    @property
    def gram(self) -> np.ndarray:
        return self.root @ self.root.T

    def __add__(self, other: Any) -> Any:
        if isinstance(other, Diagonal):
            return WideFactor(self, other.spreads)
        return self.updated(other.root)


class WideFactor(Factor):
    """A diagonal matrix plus one of low rank.

    In units that make the diagonal one I, it is I + ZᵀZ. With Zᵀ = QT by reflections, Q turns that into I + TTᵀ on the
    first few axes and I on the others, so only a small matrix is factored.
    """

    def __init__(self, short: ShortFactor, units: np.ndarray) -> None:
        self._short, self._units = short, units

    @cached_property
    def _parts(self) -> tuple[np.ndarray, np.ndarray, FloatFactor]:
        """The reflections, their block factors, and the small matrix."""
        count = len(self._short.root)
        packed, blocks, _ = lapack.dgeqrt(min(_PANEL, count), (self._short.root / self._units).T, overwrite_a=True)
        return packed, blocks, FloatFactor(np.eye(count)).updated(np.triu(packed[:count]).T)

    @property
    def matrix(self) -> np.ndarray:
        with np.errstate(all="ignore"):
            return self._short.matrix + np.diag(self._units**2)

    @cached_property
    def spreads(self) -> np.ndarray:
        return np.hypot(self._short.spreads, self._units)

    @property
    def pivots(self) -> np.ndarray:
        """They belong to no variable, but their product is the root of the determinant."""
        small = self._parts[2].pivots
        return self._units * np.pad(small, (0, len(self._units) - len(small)), constant_values=1)

    def whiten(self, columns: np.ndarray) -> np.ndarray:
        packed, blocks, small = self._parts
        turned = lapack.dgemqrt(packed, blocks, columns / self._units[:, None], trans="T", overwrite_c=True)[0]
        turned[: len(small.root)] = small.whiten(turned[: len(small.root)])
        return turned

    def colour(self, columns: np.ndarray) -> np.ndarray:
        packed, blocks, small = self._parts
        turned = np.array(columns, dtype=float, order="F")
        turned[: len(small.root)] = small.colour(turned[: len(small.root)])
        return lapack.dgemqrt(packed, blocks, turned, overwrite_c=True)[0] / self._units[:, None]

    def solve(self, columns: np.ndarray) -> np.ndarray:
        return self.colour(self.whiten(columns))

    def distances(self, columns: np.ndarray, spent: bool = False) -> np.ndarray:
        white = self.whiten(columns)
        return np.einsum("ij,ij->j", white, white)

    def in_units(self, units: np.ndarray) -> Self:
        scaled = type(self)(self._short.in_units(units), self._units / units)
        scaled._parts = self._parts  # which no unit enters
        return scaled

    def updated(self, rows: np.ndarray) -> Any:
        return self._short.updated(rows) + Diagonal(self._units)

    def __truediv__(self, divisor: Any) -> Self:
        return self.in_units(np.sqrt(divisor))

    def __matmul__(self, columns: np.ndarray) -> np.ndarray:
        return self._short @ columns + (columns.T * self._units * self._units).T
