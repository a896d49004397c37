"""What every arithmetic offers: it runs compiled formulas, and has the few primitives that they call."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np
import sympy

from symdiscrim.formulas import Formula

from .factors import Factor, Factors, Scatter
from .printer import UFUNCS, ArrayPrinter

_PRIMITIVES = (
    *("abs", "det", "deviations", "distances", "exp", "expm1", "log", "log1p", "log_det", "log_sum_exp"),
    *("over_columns", "pi", "product", "project", "ratio", "solve", "sqrt", "total"),
)


class Arithmetic(ABC):
    """A number system. Its values are numpy arrays, of floats or of objects."""

    dtype: Any
    resolution: Any  # a spread below this share of a variable's whole spread may be our own rounding error
    nan: Any
    exp: Any
    expm1: Any
    log: Any
    log1p: Any
    sqrt: Any
    abs = staticmethod(np.abs)

    def __init__(self) -> None:
        self._compiled: dict[tuple[Any, ...], Callable[..., Any]] = {}

    def run(self, formula: Formula, /, **values: Any) -> Any:
        """The formula's value, given its symbols by keyword. `ArrayPrinter` says how axes are read."""
        dimensions = [getattr(value, "ndim", 0) for value in values.values()]
        function = self._compiled.get(key := (formula, *values, *dimensions))
        if function is None:
            function = self._compiled[key] = self._compile(formula, dict(zip(values, dimensions, strict=True)))
        return function(*values.values())

    def _compile(self, formula: Formula, dimensions: dict[str, int]) -> Callable[..., Any]:
        primitives = {name: getattr(self, name) for name in _PRIMITIVES}
        primitives |= {name: getattr(np, name) for name in ("einsum", *UFUNCS.values())}
        arguments = [sympy.Symbol(keyword) for keyword in dimensions]
        printer = ArrayPrinter(dimensions)
        return sympy.lambdify(arguments, formula.expr, [primitives], printer, use_imps=False, docstring_limit=0)

    @abstractmethod
    def array(self, values: Any) -> np.ndarray:
        """Numbers, or nested lists of them, in this arithmetic."""

    @abstractmethod
    def ratio(self, numerator: int, denominator: int) -> Any: ...

    @abstractmethod
    def pi(self) -> Any: ...

    @abstractmethod
    def factor(self, matrix: np.ndarray) -> Scatter: ...

    @abstractmethod
    def all_finite(self, values: np.ndarray) -> bool: ...

    @abstractmethod
    def svd(self, columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The left singular vectors and the singular values, largest first."""

    @abstractmethod
    def chi2_tail(self, value: Any, df: Any) -> Any: ...

    @abstractmethod
    def f_tail(self, value: Any, df1: Any, df2: Any) -> Any: ...

    def _each(self, action: Callable[[Factor, Any], Any], squares: Any, columns: Any = None) -> Any:
        """Apply an action to a matrix, factored or not, or to each of a family."""
        if isinstance(squares, Factor):
            return action(squares, columns)
        if not isinstance(squares, Factors) and squares.ndim == 2:
            return action(self.factor(squares), columns)
        own = columns is not None and columns.ndim > squares.ndim - 1
        return np.array([self._each(action, item, columns[at] if own else columns) for at, item in enumerate(squares)])

    def solve(self, squares: Any, columns: np.ndarray) -> np.ndarray:
        return self._each(lambda factor, right: factor.solve(right), squares, columns)

    def distances(self, squares: Any, columns: np.ndarray, spent: bool = False) -> np.ndarray:
        """One row for each matrix, so that the result has as many axes as that of `solve`."""
        return self._each(lambda factor, right: factor.distances(right, spent), squares, columns)[..., None, :]

    def log_det(self, squares: Any) -> Any:
        return self._each(lambda factor, _: 2 * self.log(factor.pivots).sum(), squares)

    def det(self, squares: Any) -> Any:
        return self._each(lambda factor, _: factor.pivots.prod() ** 2, squares)

    @staticmethod
    def over_columns(primitive: Callable[..., np.ndarray], squares: Any, columns: np.ndarray, axes: int) -> np.ndarray:
        """Apply `solve` or `distances` to columns that are laid out along several axes."""
        result = primitive(squares, columns.reshape(*columns.shape[:-axes], -1))
        return result.reshape(*result.shape[:-1], *columns.shape[-axes:])

    @staticmethod
    def product(values: np.ndarray) -> Any:
        return np.multiply.reduce(values)

    def deviations(self, rows: np.ndarray, centre: np.ndarray) -> np.ndarray:
        return rows - centre

    def project(self, directions: np.ndarray, columns: np.ndarray) -> np.ndarray:
        return directions @ columns

    def total(self, values: np.ndarray) -> Any:
        return np.add.reduce(values)

    def first_largest(self, values: np.ndarray) -> np.ndarray:
        """Its row, in each column."""
        return values.argmax(axis=0)

    def log_sum_exp(self, values: np.ndarray) -> Any:
        """The largest term is kept out of the sum, so that the others count however small they are."""
        largest = values.max(axis=0)
        smaller = values < largest
        others = np.where(smaller, self.exp(values - largest), 0)
        return largest + self.log1p(np.add.reduce(others) + (len(values) - 1 - smaller.sum(axis=0)))

    def discriminate(self, covariance: Factor, roots: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        """The largest λ with rootsᵀroots b = λ S b, and their b as columns, scaled to bᵀSb = 1.

        Where λ is zero to rounding error any direction would do, so the variables' own axes are taken in turn.
        """
        vectors, singular = self.svd(covariance.whiten(roots.T))
        vectors, singular = vectors[:, :count], singular[:count]
        for at in np.flatnonzero(singular <= self.resolution * max(singular[0], 1) / 10):
            taken = vectors[:, :at]
            room = self.array(np.ones(len(vectors), dtype=int)) - (taken * taken).sum(axis=1)
            axis = np.argmax(3 * room > room.max())
            free = self.array((np.arange(len(vectors)) == axis).astype(int)) - taken @ taken[axis]
            vectors[:, at] = free / self.sqrt(room[axis])
            singular[at] *= 0
        return singular**2, covariance.colour(vectors)
