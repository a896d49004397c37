"""Arithmetics on arrays of objects: mpmath's floats of any length, and SymPy's rationals."""

from __future__ import annotations

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import cache
from typing import Any

import mpmath
import numpy as np
import sympy

from symdiscrim.formulas import Formula

from .arithmetic import Arithmetic
from .factors import Factor, Factors, ObjectFactor

GUARD_DIGITS = 40  # sums of squares lose twice the digits that the data's conditioning takes
EXACT_DIGITS = 30  # of what is irrational in an exact fit


class Digits(Arithmetic):
    """Runs in an mpmath context, at that context's precision."""

    dtype = object

    def __init__(self, context: Any) -> None:
        super().__init__()
        self.context = context
        self.resolution = self._from_mpmath(context.mpf(10) ** (2 - GUARD_DIGITS // 2))
        self.nan = self._from_mpmath(context.nan)
        self.exp, self.expm1, self.log, self.log1p, self.sqrt = [
            self._entrywise(getattr(context, name)) for name in ("exp", "expm1", "log", "log1p", "sqrt")
        ]

    def __reduce__(self) -> Any:
        raise TypeError("only a fit in double precision can be pickled")

    def _number(self, value: Any) -> Any:
        """A float means its binary value."""
        if isinstance(value, str | Decimal | Fraction):
            exact = Fraction(value)
            return self.context.mpf(exact.numerator) / exact.denominator
        return self.context.mpf(int(value) if isinstance(value, bool) else value)

    def _from_mpmath(self, value: Any) -> Any:
        return value

    def _entrywise(self, function: Callable[..., Any], count: int = 1) -> Any:
        return np.frompyfunc(lambda *args: self._from_mpmath(function(*map(self.context.mpf, args))), count, 1)

    def run(self, formula: Formula, /, **values: Any) -> Any:
        return super().run(formula, **{keyword: self._argument(value) for keyword, value in values.items()})

    def _argument(self, value: Any) -> Any:
        held = isinstance(value, Factor | Factors | sympy.Basic) or getattr(value, "dtype", None) == np.dtype(object)
        return value if held else self.array(value)[()]

    def array(self, values: Any) -> np.ndarray:
        entries = np.array(values, dtype=object)
        plain = [item.item() if isinstance(item, np.generic) else item for item in entries.flat]
        return np.fromiter(map(self._number, plain), dtype=object, count=len(plain)).reshape(entries.shape)

    def ratio(self, numerator: int, denominator: int) -> Any:
        return self._number(numerator) / denominator

    def pi(self) -> Any:
        return self._from_mpmath(+self.context.pi)

    def factor(self, matrix: np.ndarray) -> ObjectFactor:
        return ObjectFactor(matrix, self.sqrt)

    def all_finite(self, values: np.ndarray) -> bool:
        """Nothing overflows here, and data are checked as they are read."""
        return True

    def svd(self, columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        entries = [[self.context.mpf(entry) for entry in row] for row in columns]
        vectors, singular, _ = self.context.svd_r(self.context.matrix(entries))
        convert = np.frompyfunc(self._from_mpmath, 1, 1)
        return convert(np.array(vectors.tolist(), dtype=object)), convert(np.array(list(singular), dtype=object))

    def chi2_tail(self, value: Any, df: Any) -> Any:
        def tail(at: Any, freedom: Any) -> Any:
            return self.context.gammainc(freedom / 2, max(at, 0) / 2, regularized=True)

        return self._entrywise(tail, 2)(value, df)

    def f_tail(self, value: Any, df1: Any, df2: Any) -> Any:
        def tail(at: Any, above: Any, below: Any) -> Any:
            return self.context.betainc(below / 2, above / 2, 0, below / (below + above * max(at, 0)), regularized=True)

        return self._entrywise(tail, 3)(value, df1, df2)


class Exact(Digits):
    """Rationals, for as long as a formula stays rational; a root or logarithm is a long SymPy float."""

    def _number(self, value: Any) -> Any:
        """A float means the shortest decimal that prints as it."""
        if isinstance(value, sympy.Basic):
            return value
        exact = Fraction(value if isinstance(value, int | str | Decimal | Fraction) else str(value))
        return sympy.Rational(exact.numerator, exact.denominator)

    def array(self, values: Any) -> np.ndarray:
        short = isinstance(values, np.ndarray) and values.dtype in (np.float16, np.float32)
        return super().array(values.astype(str) if short else values)

    def _from_mpmath(self, value: Any) -> Any:
        return sympy.Float(value, self.context.dps)


def _context(digits: int) -> Any:
    """A context of our own, so that mpmath's global precision is neither read nor changed."""
    context = mpmath.MPContext()
    context.dps = digits + GUARD_DIGITS
    return context


@cache
def with_digits(digits: int) -> Digits:
    return Digits(_context(digits))


@cache
def exactly(digits: int) -> Exact:
    return Exact(_context(digits))


@cache
def symbolically() -> Exact:
    """Rationals and SymPy expressions, in which a logarithm stays a logarithm."""
    system = Exact(_context(EXACT_DIGITS))
    system.log = np.frompyfunc(sympy.log, 1, 1)
    return system
