"""Keeping `sympy.diff` from calling the derivative of a formula zero.

By a scalar, SymPy asks each node for its derivative. By a matrix or one of its entries it does not: it takes a
quotient, a logarithm or a whole product for a constant, whatever is inside. A node cannot object, so the refusal has
to sit in SymPy's own dispatch. Expressions without our nodes pass through it unchanged.
"""

from __future__ import annotations

from typing import Any

from sympy import MatPow, MatrixExpr
from sympy.tensor.array.array_derivatives import ArrayDerivative


class NoDerivative(NotImplementedError):
    def __init__(self, expr: Any, variable: Any) -> None:
        super().__init__(
            f"sympy.diff cannot differentiate {expr} by {variable}. A formula differentiates only by a scalar that is "
            "in no index, size, limit or inverse; check a gradient with symdiscrim.check"
        )


def refuse_matrix_derivatives(*nodes: type) -> None:
    """Make the derivative by a matrix an error, for whatever depends on that matrix and holds one of these nodes."""
    dispatch = ArrayDerivative._dispatch_eval_derivative_n_times

    def guarded(expr: Any, variable: Any, count: Any) -> Any:
        by_matrix = any(map(expr.has, variable.atoms(MatrixExpr)))
        through_inverse = any(power.has(variable) for power in expr.atoms(MatPow))  # SymPy fails on it, obscurely
        if (by_matrix or through_inverse) and expr.has(*nodes):
            raise NoDerivative(expr, variable)
        return dispatch(expr, variable, count)

    ArrayDerivative._dispatch_eval_derivative_n_times = staticmethod(guarded)
