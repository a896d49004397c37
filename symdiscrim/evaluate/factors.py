"""Positive definite matrices held as triangular factors, so that nothing is inverted and floats are never squared.

Methods take and return columns: arrays of p rows.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, Self

import numpy as np
from scipy.linalg import blas, lapack

_PANEL = 32
_NARROW, _MANY = 12, 512  # variables and points, for which BLAS multiplies much faster than it solves


@lru_cache(maxsize=8)
def _below_diagonal(order: int) -> np.ndarray:
    return np.tri(order, k=-1, dtype=bool)


class Factor(ABC):
    """The matrix RᵀR, for an upper triangular R. Compiled formulas use it wherever they would use that matrix."""

    ndim = 2
    __array_ufunc__ = None
    matrix: Any
    spreads: Any  # the roots of the diagonal
    pivots: Any  # the diagonal of R: each variable's spread about its regression on those before it

    @abstractmethod
    def whiten(self, columns: np.ndarray) -> np.ndarray:
        """R⁻ᵀ columns."""

    @abstractmethod
    def colour(self, columns: np.ndarray) -> np.ndarray:
        """R⁻¹ columns."""

    @abstractmethod
    def solve(self, columns: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def distances(self, columns: np.ndarray, spent: bool = False) -> np.ndarray:
        """vᵀ(RᵀR)⁻¹v for each column v. Columns that are `spent` may be overwritten."""

    @abstractmethod
    def in_units(self, units: np.ndarray) -> Self:
        """The matrix after each variable is divided by its unit."""

    @abstractmethod
    def updated(self, rows: np.ndarray) -> Self:
        """The matrix plus rowsᵀrows."""

    @abstractmethod
    def __truediv__(self, divisor: Any) -> Self: ...

    @abstractmethod
    def __matmul__(self, columns: np.ndarray) -> np.ndarray: ...

    def __rmatmul__(self, rows: np.ndarray) -> np.ndarray:
        return (self @ rows.T).T

    @property
    def T(self) -> Self:
        return self


@dataclass(frozen=True)
class Diagonal:
    """A diagonal matrix of floats, by the roots of its entries. It can be scaled, and added to a factor."""

    spreads: np.ndarray
    ndim = 2
    __array_ufunc__ = None

    def __rmul__(self, share: float) -> Diagonal:
        return Diagonal(self.spreads * np.sqrt(share))

    def __add__(self, factor: FloatFactor) -> Factor:
        return factor + self


class Scatter(Factor):
    """A factor of sums of squares and products, as the data give them. It may be singular."""

    @property
    def gram(self) -> np.ndarray:
        """The matrix, or a smaller one with the same eigenvalues but for zeros."""
        return self.matrix

    @property
    @abstractmethod
    def diagonal(self) -> Any:
        """The matrix with zeros off its diagonal."""

    @abstractmethod
    def only(self, variables: Any) -> Self:
        """The matrix of the variables at these positions."""

    @abstractmethod
    def __rmul__(self, share: Any) -> Self: ...

    @abstractmethod
    def __add__(self, other: Any) -> Any: ...


class FloatFactor(Scatter):
    def __init__(self, root: np.ndarray) -> None:
        self.root = root

    @classmethod
    def of_rows(cls, blocks: Sequence[np.ndarray]) -> Self:
        """The factor of the sums of squares and products of some blocks of rows, by Householder QR."""
        count, width = sum(map(len, blocks)), blocks[0].shape[1]
        rows = np.zeros((max(count, width), width), order="F")
        np.concatenate(blocks, out=rows[:count])
        if width > 2 * _PANEL:
            packed = lapack.dgeqrt(_PANEL, rows, overwrite_a=True)[0]
        else:
            packed = lapack.dgeqrf(rows, overwrite_a=True)[0]
        root = packed[:width] * np.copysign(1.0, packed.diagonal())[:, None]
        root[_below_diagonal(width)] = 0
        return cls(root)

    @classmethod
    def of_matrix(cls, matrix: np.ndarray) -> Self | None:
        """Cholesky's factor, if there is one."""
        root, failed = lapack.dpotrf(matrix)
        return None if failed else cls(root)

    @property
    def matrix(self) -> np.ndarray:
        with np.errstate(all="ignore"):
            return self.root.T @ self.root

    @cached_property
    def spreads(self) -> np.ndarray:
        """`hypot` cannot overflow, but is slow, so a wide matrix is scaled instead."""
        if len(self.root) <= _PANEL:
            return np.hypot.reduce(self.root, initial=0.0)
        with np.errstate(all="ignore"):
            largest = abs(self.root).max(axis=0)
            return np.where(largest == 0, 0, largest * np.linalg.norm(self.root / largest, axis=0))

    @property
    def pivots(self) -> np.ndarray:
        return self.root.diagonal()

    @cached_property
    def _whitener(self) -> np.ndarray | None:
        """R⁻ᵀ, unless it overflows. The error of a product with it has the same bound as that of a solve."""
        inverse = self.colour(np.eye(len(self.root))).T
        return inverse if np.isfinite(inverse).all() else None

    def whiten(self, columns: np.ndarray, spent: bool = False) -> np.ndarray:
        if len(columns) <= _NARROW and columns.shape[-1] >= _MANY and self._whitener is not None:
            return self._whitener @ columns
        return blas.dtrsm(1.0, self.root, columns.T, 1, 0, 0, 0, spent).T

    def colour(self, columns: np.ndarray) -> np.ndarray:
        return blas.dtrsm(1.0, self.root, columns)

    def solve(self, columns: np.ndarray) -> np.ndarray:
        return self.colour(self.whiten(columns))

    def distances(self, columns: np.ndarray, spent: bool = False) -> np.ndarray:
        white = self.whiten(columns, spent)
        return np.einsum("ij,ij->j", white, white)

    def in_units(self, units: np.ndarray) -> Self:
        return type(self)(self.root / units)

    def updated(self, rows: np.ndarray) -> Self:
        return self.of_rows([self.root, rows])

    @property
    def diagonal(self) -> Diagonal:
        return Diagonal(self.spreads)

    def only(self, variables: Any) -> Self:
        return self.of_rows([self.root[:, variables]])

    def __rmul__(self, share: Any) -> Self:
        return type(self)(self.root * np.sqrt(share))

    def __add__(self, other: Any) -> Any:
        """The QR of one triangle above another, which passes over their zeros."""
        lower = np.diag(other.spreads) if isinstance(other, Diagonal) else other.root
        order = len(self.root)
        triangular = order if len(lower) == order else 0
        root = lapack.dtpqrt(triangular, min(_PANEL, order), self.root, lower)[0]
        return FloatFactor(root * np.copysign(1.0, root.diagonal())[:, None])

    def __truediv__(self, divisor: Any) -> Self:
        return type(self)(self.root / np.sqrt(divisor))

    def __matmul__(self, columns: np.ndarray) -> np.ndarray:
        return self.root.T @ (self.root @ columns)


class ObjectFactor(Scatter):
    """L D Lᵀ, in any field. Solving takes no roots, so rationals stay rational."""

    def __init__(self, matrix: np.ndarray, sqrt: Callable[[Any], Any]) -> None:
        self.matrix, self._sqrt = matrix, sqrt

    @cached_property
    def _parts(self) -> tuple[np.ndarray, np.ndarray]:
        """L below the diagonal of one array, and D as a column. A pivot that is not positive counts as zero."""
        work = self.matrix.copy()
        for at in range(len(work)):
            rest = slice(at + 1, None)
            if work[at, at] > 0:
                work[rest, at] /= work[at, at]
                work[rest, rest] -= np.outer(work[rest, at], work[at, rest])
            else:
                work[at:, at] *= 0
        return work, work.diagonal()[:, None]

    @property
    def spreads(self) -> np.ndarray:
        return self._sqrt(self.matrix.diagonal())

    @cached_property
    def pivots(self) -> np.ndarray:
        return self._sqrt(self._parts[1][:, 0])

    def _forward(self, columns: np.ndarray) -> np.ndarray:
        lower, result = self._parts[0], columns.astype(object)
        for at in range(1, len(lower)):
            result[at] -= lower[at, :at] @ result[:at]
        return result

    def _backward(self, columns: np.ndarray) -> np.ndarray:
        lower, result = self._parts[0], columns.astype(object)
        for at in reversed(range(len(lower) - 1)):
            result[at] -= lower[at + 1 :, at] @ result[at + 1 :]
        return result

    def whiten(self, columns: np.ndarray) -> np.ndarray:
        return self._forward(columns) / self.pivots[:, None]

    def colour(self, columns: np.ndarray) -> np.ndarray:
        return self._backward(columns / self.pivots[:, None])

    def solve(self, columns: np.ndarray) -> np.ndarray:
        return self._backward(self._forward(columns) / self._parts[1])

    def distances(self, columns: np.ndarray, spent: bool = False) -> np.ndarray:
        return (self._forward(columns) ** 2 / self._parts[1]).sum(axis=0)

    def in_units(self, units: np.ndarray) -> Self:
        return type(self)(self.matrix / np.outer(units, units), self._sqrt)

    def updated(self, rows: np.ndarray) -> Self:
        return type(self)(self.matrix + rows.T @ rows, self._sqrt)

    @property
    def diagonal(self) -> Self:
        return type(self)(self.matrix * np.eye(len(self.matrix), dtype=int), self._sqrt)

    def only(self, variables: Any) -> Self:
        return type(self)(self.matrix[variables][:, variables], self._sqrt)

    def __rmul__(self, share: Any) -> Self:
        return type(self)(self.matrix * share, self._sqrt)

    def __add__(self, other: Any) -> Self:
        return type(self)(self.matrix + other.matrix, self._sqrt)

    def __truediv__(self, divisor: Any) -> Self:
        return type(self)(self.matrix / divisor, self._sqrt)

    def __matmul__(self, columns: np.ndarray) -> np.ndarray:
        return self.matrix @ columns


class Factors(tuple[Factor, ...]):
    """A family of factored matrices."""

    ndim = 3
