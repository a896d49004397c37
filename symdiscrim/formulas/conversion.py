"""From SymPy expressions to terms, node for node."""

from __future__ import annotations

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from typing import Any

import sympy
from sympy.matrices.expressions.matexpr import MatrixElement

from symdiscrim.operators import OPERATORS, Operator
from symdiscrim.operators.diag import DIAG
from symdiscrim.operators.hadamard import HADAMARD
from symdiscrim.operators.kronecker import KRONECKER
from symdiscrim.operators.normal_cdf import NORMAL_CDF
from symdiscrim.operators.reciprocal_gamma import RECIPROCAL_GAMMA
from symdiscrim.terms import ONE, ZERO, Term, build

from .nodes import Applied, Call, Determinant, Dot, Member, Outer, Over, ScalarProduct


class Unconvertible(ValueError):
    """The expression is outside the language of claims."""


_LARGEST_EXPONENT = 1000  # of a float
_TWO = build.number(2)
SYMPY_CLASSES = {operator: getattr(sympy, operator.sympy) for operator in OPERATORS.values() if operator.sympy}
_OPERATORS = {kind: operator for operator, kind in SYMPY_CLASSES.items()} | {Determinant: OPERATORS["det"]}
_FUNCTIONS: dict[type, Callable[..., Term]] = {
    sympy.Trace: build.trace,
    sympy.Transpose: build.transpose,
    sympy.Adjoint: build.transpose,
    sympy.gamma: lambda t: build.div(ONE, RECIPROCAL_GAMMA(t)),
    sympy.erf: lambda t: build.sub(build.mul(_TWO, NORMAL_CDF(build.mul(build.sqrt(_TWO), t))), ONE),
    sympy.erfc: lambda t: build.mul(_TWO, NORMAL_CDF(build.neg(build.mul(build.sqrt(_TWO), t)))),
}


def is_negated(expr: Any) -> bool:
    """Whether the expression is a negative number, or a product that starts with one."""
    first = expr.args[0] if isinstance(expr, sympy.Mul) else expr
    return is_negated(first) if isinstance(first, sympy.Mul) else bool(first.is_Number and first.is_negative)


def split_product(expr: Any) -> tuple[Any, list[Any], list[Any], list[Any]]:
    """A product's numeric coefficient, scalar factors, scalar divisors, and matrices in their order."""
    coefficient, factors, divisors, matrices = sympy.S.One, [], [], []
    pending = [expr]
    while pending:
        item = pending.pop()
        if isinstance(item, sympy.Mul):
            pending += reversed(item.args)
        elif item.is_Matrix:
            matrices.append(item)
        elif item.is_Rational:
            coefficient *= item
        elif item.is_Pow and item.exp.is_Rational and item.exp < 0:
            divisors.append(item.base if item.exp == -1 else sympy.Pow(item.base, -item.exp, evaluate=False))
        else:
            factors.append(item)
    return coefficient, factors, divisors, matrices


class Converter:
    """Subclasses say what a symbol, a member of a family and a reference to a formula mean."""

    def symbol(self, expr: Any) -> Term:
        raise NotImplementedError

    def call(self, expr: Any) -> Term:
        return self.term(expr.body)

    def term(self, expr: Any) -> Term:
        if isinstance(expr, sympy.Symbol | sympy.MatrixSymbol | sympy.Indexed | sympy.Idx | Member):
            return self.symbol(expr)
        if isinstance(expr, Call):
            return self.call(expr)
        if isinstance(expr, sympy.Add):
            return self._sum(expr)
        if isinstance(expr, sympy.Mul) or (
            isinstance(expr, sympy.Pow) and is_negated(expr.exp) and expr.exp.is_Rational
        ):
            return self._product(expr)
        if isinstance(expr, sympy.Pow | sympy.MatPow):
            return build.power(self.term(expr.base), self.term(expr.exp))
        if isinstance(expr, sympy.Rational):
            return build.number(Fraction(expr.p, expr.q))
        if isinstance(expr, sympy.Float):
            if abs(Decimal(str(expr)).adjusted()) > _LARGEST_EXPONENT:
                raise Unconvertible(f"the number {expr} is out of range")
            return build.number(Fraction(str(expr)))
        if type(expr) in _FUNCTIONS:
            return _FUNCTIONS[type(expr)](self.term(expr.args[0]))
        if isinstance(expr, Applied):
            return expr.operator(*map(self.term, expr.operands))
        if operator := _OPERATORS.get(type(expr)):
            return self._applied(operator, [self.term(arg) for arg in expr.args])
        if isinstance(expr, Dot | Outer):
            return build.mul(*self._factors(expr))
        if isinstance(expr, Over):
            return self.over(isinstance(expr, ScalarProduct), *expr.args)
        return self._less_common(expr)

    def over(self, is_product: bool, index: Any, low: Any, high: Any, body: Any) -> Term:
        make = build.product if is_product else build.summation
        return make(self.term(index), self.term(low), self.term(high), self.term(body))

    def _applied(self, operator: Operator, operands: list[Term]) -> Term:
        """SymPy's products take any number of factors, and its diagonal matrices a row too."""
        if operator in (HADAMARD, KRONECKER):
            return reduce(operator, operands)
        if len(operands) > 1:
            raise Unconvertible(f"{operator.sympy} takes one argument in the language of claims")
        is_row = operator is DIAG and operands[0].shape[1] is not ONE
        return operator(build.transpose(operands[0]) if is_row else operands[0])

    def _sum(self, expr: Any) -> Term:
        """Added terms first, as a textbook has them."""
        parts = sorted(expr.args, key=lambda part: (is_negated(part), part.is_Number))
        return build.add(*[self._product(part) if part.is_Rational else self.term(part) for part in parts])

    def _factors(self, expr: Any) -> list[Term]:
        """An inner or outer product taken apart, so that a scalar before it needs no brackets."""
        if isinstance(expr, Outer):
            return [self.term(expr.args[0]), build.transpose(self.term(expr.args[1]))]
        if not isinstance(expr, Dot):
            return [self.term(expr)]
        left, right = expr.args
        chain = right.args if isinstance(right, sympy.MatMul) and right.args[0].is_Matrix else [right]
        return [build.transpose(self.term(left)), *map(self.term, chain)]

    def _product(self, expr: Any) -> Term:
        coefficient, factors, divisors, matrices = split_product(expr)
        factors.sort(key=lambda item: isinstance(item, Dot | Over))
        above, below = [self.term(item) for item in factors], [self.term(item) for item in divisors]
        if factors and not matrices:
            above[-1:] = self._factors(factors[-1])
        numerator = [build.number(abs(coefficient.p))] if abs(coefficient.p) != 1 else []
        denominator = [build.number(coefficient.q)] if coefficient.q != 1 else []
        if below:
            above = [build.div(build.mul(*numerator + above or [ONE]), build.mul(*denominator + below))]
        elif denominator:
            above.insert(0, build.div(*numerator or [ONE], *denominator))
        else:
            above = numerator + above
        whole = build.mul(*above + [part for item in matrices for part in self._factors(item)] or [ONE])
        return build.neg(whole) if coefficient < 0 else whole

    def _less_common(self, expr: Any) -> Term:
        if expr is sympy.pi:
            return build.PI
        if expr is sympy.E:
            return build.exp(build.number(1))
        if isinstance(expr, sympy.Identity):
            return build.identity(self.term(expr.rows))
        if isinstance(expr, sympy.ZeroMatrix):
            return build.zeros(*map(self.term, expr.shape))
        if isinstance(expr, sympy.OneMatrix):
            column, row = [build.ones(self.term(size)) for size in expr.shape]
            return column if expr.cols == 1 else build.mul(column, build.transpose(row))
        if isinstance(expr, sympy.BlockMatrix | sympy.MatrixBase):
            entries = expr.blocks if isinstance(expr, sympy.BlockMatrix) else expr
            return build.block([[self.term(entry) for entry in row] for row in entries.tolist()])
        if isinstance(expr, MatrixElement):
            return self._element(expr)
        if isinstance(expr, sympy.matrices.expressions.MatrixSlice) and isinstance(expr.parent, sympy.Identity):
            start, stop, _ = expr.colslice
            if expr.rows == expr.parent.rows and stop - start == 1:
                return build.unit(self.term(expr.rows), self.term(stop))
        if isinstance(expr, sympy.Derivative):
            return reduce(build.derivative, map(self.term, expr.variables), self.term(expr.expr))
        if isinstance(expr, sympy.KroneckerDelta) and len(expr.args) == 2:
            return build.power(ZERO, build.power(build.sub(*map(self.term, expr.args)), _TWO))
        if isinstance(expr, sympy.Integral) and all(limit[1:] == (-sympy.oo, sympy.oo) for limit in expr.limits):
            return reduce(build.integral, [self.term(limit[0]) for limit in expr.limits], self.term(expr.function))
        if isinstance(expr, sympy.DotProduct):
            left, right = [self.term(arg if arg.shape[1] == 1 else arg.T) for arg in expr.args]
            return build.mul(build.transpose(left), right)
        if isinstance(expr, sympy.Sum | sympy.Product) and all(len(limit) == 3 for limit in expr.limits):
            *inner, outermost = expr.limits
            body = expr.func(expr.function, *inner) if inner else expr.function
            return self.over(isinstance(expr, sympy.Product), outermost[0], outermost[1], outermost[2], body)
        raise Unconvertible(f"{type(expr).__name__} is not in the language of claims")

    def _element(self, expr: Any) -> Term:
        """SymPy counts entries from 0."""
        whole = self.term(expr.parent)
        if whole.is_scalar:
            return whole
        row, column = [build.unit(size, self.term(at + 1)) for size, at in zip(whole.shape, expr.args[1:], strict=True)]
        return build.mul(build.transpose(row), whole, column)
