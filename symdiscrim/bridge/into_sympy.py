"""Reading LaTeX, matrices included, into SymPy."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from typing import Any

import sympy
from sympy.core.symbol import Str

from symdiscrim.formulas.conversion import SYMPY_CLASSES, Unconvertible
from symdiscrim.formulas.nodes import MatrixApplied, MatrixMember, MatrixTotal, ScalarApplied
from symdiscrim.language import read
from symdiscrim.operators import OPS, Operator, operator_of
from symdiscrim.operators.norm import NORM
from symdiscrim.operators.normal_cdf import NORMAL_CDF
from symdiscrim.operators.reciprocal_gamma import RECIPROCAL_GAMMA
from symdiscrim.terms import ONE, Context, Kind, Op, Term, build

from .from_sympy import as_context

_ASSUMPTIONS = {Kind.POSITIVE: {"positive": True}, Kind.COUNT: {"positive": True, "integer": True}}

_DIRECT: dict[Op, Callable[..., Any]] = {
    Op.PI: lambda: sympy.pi,
    Op.IDENTITY: sympy.Identity,
    Op.ZEROS: sympy.ZeroMatrix,
    Op.ONES: lambda length: sympy.OneMatrix(length, 1),
    Op.UNIT: lambda length, position: sympy.Identity(length)[:, position - 1 : position],
}
_FORMULAS: dict[Operator, Callable[[Any], Any]] = {
    NORMAL_CDF: lambda t: (1 + sympy.erf(t / sympy.sqrt(2))) / 2,
    RECIPROCAL_GAMMA: lambda t: 1 / sympy.gamma(t),
    NORM: lambda a: sympy.sqrt(sympy.Trace(_times(sympy.Transpose(a), a))) if a.is_Matrix else sympy.Abs(a),
}
_RELATIONS = {Op.EQ: sympy.Eq, Op.NE: sympy.Ne, Op.LE: sympy.Le, Op.LT: sympy.Lt, Op.GE: sympy.Ge, Op.GT: sympy.Gt}
_CONNECTIVES = {
    Op.AND: sympy.And,
    Op.OR: sympy.Or,
    Op.NOT: sympy.Not,
    Op.IMPLIES: sympy.Implies,
    Op.IFF: sympy.Equivalent,
}
_OF_MATRIX = {Op.TRANSPOSE: sympy.Transpose, Op.TRACE: sympy.Trace}


def _name(spelling: str) -> str:
    r"""The name that SymPy prints with this spelling: `mu_1` for \mu_1."""
    plain = re.fullmatch(r"(\\[A-Za-z]+)(_\w)?", spelling)
    return spelling[1:] if plain and sympy.latex(sympy.Symbol(plain[1][1:])) == plain[1] else spelling


class _Writer:
    """Matrix nodes are built unevaluated. A 1 × 1 product, which SymPy takes for no scalar, becomes its trace."""

    def __init__(self, context: Context) -> None:
        self._context = context

    def expr(self, term: Term) -> Any:
        if term.op in (Op.NAMED, Op.DECIMAL):
            return self.expr(term.args[0])
        if term.op is Op.NUMBER:
            return sympy.Rational(term.data.numerator, term.data.denominator)
        if term.op is Op.INDEX:
            return sympy.Symbol(term.data, integer=True)
        args = [self.expr(arg) for arg in term.args]
        if term.op in _DIRECT:
            return _DIRECT[term.op](*args)
        if term.op in _RELATIONS or term.op in _CONNECTIVES:
            return (_RELATIONS | _CONNECTIVES)[term.op](*args, evaluate=False)
        if term.op in _OF_MATRIX:
            return args[0] if term.args[0].is_scalar else _OF_MATRIX[term.op](args[0])
        if term.op in OPS:
            return self._applied(term, args)
        return self._symbol(term, args) if term.op is Op.SYMBOL else self._compound(term, args)

    def _applied(self, term: Term, args: list[Any]) -> Any:
        """SymPy's own class, where it has one that takes these operands; and else a node that stays as it is."""
        operator = operator_of(term)
        if operator in _FORMULAS:
            return _FORMULAS[operator](*args)
        if kind := SYMPY_CLASSES.get(operator):
            if issubclass(kind, sympy.Function) or all(arg.is_Matrix for arg in args):
                return kind(*args)
            if term.op is Op.DET:
                return args[0]
        name, operands = Str(operator.name), sympy.Tuple(*args)
        return (
            ScalarApplied(name, operands)
            if term.is_scalar
            else MatrixApplied(name, operands, *map(self.expr, term.shape))
        )

    def _symbol(self, term: Term, args: list[Any]) -> Any:
        rows, columns, *indices = args
        assumptions = _ASSUMPTIONS.get(self._context.kind(term), {"real": True})
        if not indices:
            name = _name(term.data)
            return sympy.Symbol(name, **assumptions) if term.is_scalar else sympy.MatrixSymbol(name, rows, columns)
        if not term.is_scalar:
            return MatrixMember(sympy.Symbol(term.data), sympy.Tuple(*indices), rows, columns)
        stem = re.sub(r"_\{#(,#)*\}$", "", term.data)
        return sympy.IndexedBase(_name(stem), **assumptions)[tuple(indices)]

    def _compound(self, term: Term, args: list[Any]) -> Any:
        scalar = term.is_scalar
        match term.op:
            case Op.ADD:
                return sympy.Add(*args) if scalar else sympy.MatAdd(*args)
            case Op.NEG:
                return _times(sympy.S.NegativeOne, args[0])
            case Op.MUL:
                product = _times(*args)
                return sympy.Trace(product) if scalar and product.is_Matrix else product
            case Op.DIV:
                return _times(1 / args[1], args[0])
            case Op.POWER:
                return sympy.Pow(*args) if scalar else sympy.Inverse(args[0]) if args[1] == -1 else sympy.MatPow(*args)
            case Op.INTEGRAL if scalar and term.args[1].is_scalar:
                return sympy.Integral(args[0], (args[1], -sympy.oo, sympy.oo))
            case Op.SUM | Op.PRODUCT if scalar:
                return (sympy.Sum if term.op is Op.SUM else sympy.Product)(args[3], tuple(args[:3]))
            case Op.SUM:
                return MatrixTotal(*args)
            case Op.BLOCK:
                return self._block(term)
        raise Unconvertible(f"SymPy has no sound counterpart of this construct: {term.op}")

    def _block(self, term: Term) -> Any:
        rows = build.block_rows(term)
        if all(entry.is_scalar for entry in term.args):
            return sympy.ImmutableMatrix([[self.expr(entry) for entry in row] for row in rows])
        return sympy.BlockMatrix([[self._as_matrix(entry) for entry in row] for row in rows])

    def _as_matrix(self, term: Term) -> Any:
        return sympy.ImmutableMatrix([self.expr(term)]) if term.shape == (ONE, ONE) else self.expr(term)


def _times(*factors: Any) -> Any:
    flat = [item for factor in factors for item in (factor.args if isinstance(factor, sympy.MatMul) else [factor])]
    scalars = sympy.Mul(*[item for item in flat if not item.is_Matrix])
    matrices = [item for item in flat if item.is_Matrix]
    if not matrices:
        return scalars
    parts = matrices if scalars == 1 else [scalars, *matrices]
    return sympy.MatMul(*parts) if len(parts) > 1 else parts[0]


def to_sympy(latex: str, context: str | Iterable[str] | Context | None = None) -> Any:
    """A formula or relation as a SymPy expression. Text is parsed, never executed; a fault raises `ValueError`.

    SymPy keeps the shapes of the context and the signs of its scalars, but no kinds of matrix and no assumptions.
    """
    reading = read(latex, as_context(context))
    return _Writer(reading.context).expr(reading.term)
