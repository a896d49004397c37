"""The nodes that SymPy lacks: inner and outer products, members of families, sums, and references to formulas.

None of them rewrites itself, so an expression keeps the form, and hence the rounding errors, that its author chose.
"""

from __future__ import annotations

from functools import partial
from typing import Any

import sympy
from sympy import Basic, Expr, MatrixExpr, Symbol, Tuple, ZeroMatrix

from symdiscrim.operators import OPERATORS, Operator
from symdiscrim.terms import fill

from .derivatives import NoDerivative, refuse_matrix_derivatives


class Inert:
    """A node that stays as it is built."""

    def doit(self, **hints: Any) -> Any:
        return self

    def _entry(self, row: Any, column: Any, **hints: Any) -> Any:
        from sympy.matrices.expressions.matexpr import MatrixElement

        return MatrixElement(self, row, column)

    def _eval_derivative(self: Any, variable: Any) -> Any:
        if self.free_symbols.isdisjoint(variable.free_symbols):
            return _zero_like(self)
        if not isinstance(variable, Symbol | sympy.Indexed):  # such as an entry of a matrix
            raise NoDerivative(self, variable)
        return self._derivative(variable)

    def _derivative(self, variable: Any) -> Any:
        """By a scalar that occurs in the node."""
        raise NoDerivative(self, variable)


def _zero_like(expr: Any) -> Any:
    return ZeroMatrix(*expr.shape) if expr.is_Matrix else sympy.S.Zero


def _diff(expr: Any, variable: Any) -> Any:
    """SymPy's derivative, but a plain zero for a constant, where SymPy would keep a sum of zero matrices."""
    return expr.diff(variable) if expr.has(variable) else _zero_like(expr)


class Bilinear:
    """A product of two columns."""

    def _derivative(self: Any, variable: Any) -> Any:
        left, right = self.args
        pairs = (_diff(left, variable), right), (left, _diff(right, variable))
        terms = [self.func(*pair) for pair in pairs if not any(column.is_ZeroMatrix for column in pair)]
        return sum(terms, _zero_like(self))


class ScalarNode(Inert, Expr):
    is_commutative = True
    is_number = False
    is_real = True


class MatrixNode(Inert, MatrixExpr):
    """A matrix node; its last argument has its shape, unless it says otherwise."""

    @property
    def shape(self) -> tuple[Any, Any]:
        return self.args[-1].shape


def _bracketed(printer: Any, expr: Basic) -> str:
    return rf"\left({printer._print(expr)}\right)" if expr.is_Add or expr.is_Mul else printer._print(expr)


class Dot(Bilinear, ScalarNode):
    """The inner product of two columns, as a true scalar."""

    def _latex(self, printer: Any) -> str:
        left, right = self.args
        return f"{_bracketed(printer, left)}^T {_bracketed(printer, right) if right.is_Add else printer._print(right)}"


class Outer(Bilinear, MatrixNode):
    """A column times the transpose of another."""

    @property
    def shape(self) -> tuple[Any, Any]:
        return self.args[0].shape[0], self.args[1].shape[0]

    def _latex(self, printer: Any) -> str:
        return "{} {}^T".format(*[_bracketed(printer, arg) for arg in self.args])


class Member:
    """One of a family. The arguments are the family's name, with a # for each index; the indices; and any shape."""

    args: tuple[Any, ...]

    @property
    def template(self) -> str:
        return self.args[0].name

    @property
    def indices(self) -> tuple[Any, ...]:
        return tuple(self.args[1])

    def at(self, *indices: Any) -> Any:
        """The member with other indices."""
        return self.func(self.args[0], Tuple(*indices), *self.args[2:])  # type: ignore[attr-defined]

    def _latex(self, printer: Any) -> str:
        return fill(self.template, [printer._print(index) for index in self.indices])

    _sympystr = _latex


class ScalarMember(Member, ScalarNode):
    pass


class MatrixMember(Member, MatrixNode):
    @property
    def shape(self) -> tuple[Any, Any]:
        return self.args[2], self.args[3]


class Over:
    """A sum or product over a range. The arguments are the index, the two limits and the body."""

    args: tuple[Any, ...]
    sign = r"\sum"

    @property
    def free_symbols(self) -> set[Symbol]:
        index, low, high, body = self.args
        return low.free_symbols | high.free_symbols | (body.free_symbols - {index})

    def _derivative(self: Any, variable: Any) -> Any:
        """A sum goes term by term."""
        index, low, high, body = self.args
        if isinstance(self, ScalarProduct) or low.has(variable) or high.has(variable):
            raise NoDerivative(self, variable)
        return self.func(index, low, high, _diff(body, variable))

    def _latex(self, printer: Any) -> str:
        index, low, high = map(printer._print, self.args[:3])
        return rf"\left({self.sign}_{{{index}={low}}}^{{{high}}} {_bracketed(printer, self.args[3])}\right)"


class ScalarTotal(Over, ScalarNode):
    pass


class MatrixTotal(Over, MatrixNode):
    pass


class ScalarProduct(Over, ScalarNode):
    sign = r"\prod"


class Call:
    """A named expression. The arguments are its label, with a # for each argument; those arguments; and its value."""

    args: tuple[Any, ...]

    @property
    def label(self) -> str:
        return self.args[0].name

    @property
    def arguments(self) -> tuple[Any, ...]:
        return tuple(self.args[1])

    @property
    def body(self) -> Any:
        return self.args[2]

    def _derivative(self, variable: Any) -> Any:
        return _diff(self.body, variable)

    def _latex(self, printer: Any) -> str:
        return fill(self.label, [printer._print(argument) for argument in self.arguments])

    _sympystr = _latex


class ScalarCall(Call, ScalarNode):
    pass


class MatrixCall(Call, MatrixNode):
    pass


class Applied:
    """An operator that SymPy lacks. The arguments are the name of its record, its operands, and any shape."""

    args: tuple[Any, ...]

    @property
    def operator(self) -> Operator:
        return OPERATORS[self.args[0].name]

    @property
    def operands(self) -> tuple[Any, ...]:
        return tuple(self.args[1])

    def _latex(self, printer: Any) -> str:
        spelling = self.operator.latex
        show = partial(_bracketed, printer) if spelling.startswith("#") else printer._print
        return fill(spelling, list(map(show, self.operands)))

    def _sympystr(self, printer: Any) -> str:
        return f"{self.operator.name}({', '.join(map(printer._print, self.operands))})"


class ScalarApplied(Applied, ScalarNode):
    pass


class MatrixApplied(Applied, MatrixNode):
    @property
    def shape(self) -> tuple[Any, Any]:
        return self.args[2], self.args[3]


class Determinant(sympy.Determinant):
    """SymPy's own, marked as ours so that its derivative by a matrix is refused, where SymPy would give zero."""


refuse_matrix_derivatives(ScalarNode, MatrixNode, Determinant)
