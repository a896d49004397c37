"""Running formulas: `sympy.lambdify` with our printer, in double precision, in many digits, or in rationals."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import mpmath

from symdiscrim.formulas import Formula

from .arithmetic import Arithmetic
from .floats import FLOAT
from .precise import EXACT_DIGITS, Digits, exactly, with_digits

__all__ = ["FLOAT", "Arithmetic", "arithmetic", "as_function"]


def arithmetic(digits: int | None = None, exact: bool = False) -> Arithmetic:
    if exact:
        return exactly(digits or EXACT_DIGITS)
    return FLOAT if digits is None else with_digits(digits)


def as_function(formula: Formula, backend: str) -> Callable[..., Any]:
    """A function of keyword arguments. On mpmath it works at the global precision, as mpmath's own functions do."""
    if backend not in ("numpy", "mpmath"):
        raise ValueError(f"the backend is 'numpy' or 'mpmath', not {backend!r}")
    system = FLOAT if backend == "numpy" else Digits(mpmath.mp)

    def function(**values: Any) -> Any:
        return system.run(formula, **{keyword: system.array(value)[()] for keyword, value in values.items()})

    function.__name__ = function.__qualname__ = formula.name
    function.__doc__ = formula.meaning
    return function
