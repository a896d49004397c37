"""Checking that two SymPy expressions are equal."""

from __future__ import annotations

import re
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

import sympy

from symdiscrim.formulas.contexts import declare_standard
from symdiscrim.formulas.conversion import Converter, Unconvertible
from symdiscrim.formulas.nodes import Member, Over
from symdiscrim.language import NotationError, is_known, read_context, read_name, read_term
from symdiscrim.terms import SCALAR, ZERO, Context, Declaration, Kind, Op, ShapeError, Term, build, fill
from symdiscrim.verdicts import Status, Verdict, decide, invalid, with_repairs

_ONE_NAME = re.compile(r"[\w\\{}]+([_^](\*|\{[^{}]*\})|')*")
_SIGNS = {"positive": Op.GT, "negative": Op.LT, "nonnegative": Op.GE, "nonpositive": Op.LE, "nonzero": Op.NE}


def as_context(context: str | Iterable[str] | Context | None) -> Context:
    if isinstance(context, Context):
        return context
    lines = [context] if isinstance(context, str) else list(context or [])
    if not all(isinstance(line, str) for line in lines):
        raise Unconvertible("each context line is a string, such as 'let x: vector(p)'")
    return read_context(lines)


def _spelling(symbol: Any) -> str:
    """As SymPy prints it, so that `Sigma` is \\Sigma and `x1` is x_1."""
    return symbol.name if "\\" in symbol.name else sympy.latex(sympy.Symbol(symbol.name))


class _Reader(Converter):
    """Finds each symbol in the context by its name, and declares from what SymPy knows those that are not there."""

    def __init__(self, context: Context, whole: Any) -> None:
        self.context = context
        self._owners: dict[Term, Any] = {}
        nodes = list(sympy.preorder_traversal(whole))
        sizes = [size for node in nodes if isinstance(node, sympy.MatrixExpr) for size in node.shape]
        places = [place for node in nodes if isinstance(node, Member | sympy.Indexed) for place in node.indices]
        places += [node.colslice[1] for node in nodes if isinstance(node, sympy.matrices.expressions.MatrixSlice)]
        deltas = [node for node in nodes if isinstance(node, sympy.KroneckerDelta) or (node.is_Pow and node.base == 0)]
        places += [item for node in deltas for item in node.free_symbols if item.is_integer and not item.is_positive]
        limits = [node.args[:3] for node in nodes if isinstance(node, Over)]
        limits += [limit for node in nodes if isinstance(node, sympy.Sum | sympy.Product) for limit in node.limits]
        self._indices = {limit[0] for limit in limits}
        self._counts = sympy.Tuple(*sizes, *[end for limit in limits for end in limit[1:]]).free_symbols - self._indices
        self._indices |= sympy.Tuple(*places).free_symbols - self._counts

    def symbol(self, expr: Any) -> Term:
        if expr in self._indices:
            term = build.index(_spelling(expr))
        elif isinstance(expr, Member | sympy.Indexed):
            term = self._member(expr)
        else:
            term = self._named(expr)
        if self._owners.setdefault(term, expr) != expr:
            raise Unconvertible(f"two different SymPy symbols are both written {term!r}")
        if not isinstance(expr, sympy.Indexed) and term.shape != (shape := self._shape(expr)):
            here, there = build.describe(shape), build.describe(term.shape)
            raise Unconvertible(f"{expr} is {here} in SymPy, but {there} in the context")
        return term

    def _shape(self, expr: Any) -> tuple[Term, Term]:
        if not isinstance(expr, sympy.MatrixExpr):
            return SCALAR
        rows, columns = [build.size(*map(self.term, sympy.Add.make_args(size))) for size in expr.shape]
        return rows, columns

    def _member(self, expr: Any) -> Term:
        slots = ",".join("#" * len(expr.indices))
        template = expr.template if isinstance(expr, Member) else f"{_spelling(expr.base)}_{{{slots}}}"
        spelling = fill(template, [sympy.latex(place) for place in expr.indices])
        if not is_known(read_name(spelling), self.context):
            if not isinstance(expr, Member):
                raise Unconvertible(f"declare the family of {expr}, in a line such as: let {spelling}: real for ...")
            self.context = declare_standard(expr, self.context)
        return read_term(spelling, self.context)

    def _named(self, expr: Any) -> Term:
        spelling, shape = _spelling(expr), self._shape(expr)
        if not _ONE_NAME.fullmatch(spelling):
            raise Unconvertible(f"{spelling!r} does not read as one name")
        name, is_scalar = read_name(spelling), isinstance(expr, sympy.Symbol)
        declared = self.context.declarations.get(name.latex())
        if declared and declared.kind is Kind.FUNCTION:
            term = declared.symbol
        elif is_known(name, self.context):
            term = read_term(name.latex(), self.context)
        else:
            term = build.symbol(name.latex(), shape)
            self.context = self.context.declare(Declaration(term, self._kind(expr)))
        if is_scalar and term not in self._owners:
            self._assume(expr, term)
        return term

    def _kind(self, expr: Any) -> Kind:
        if isinstance(expr, sympy.MatrixSymbol):
            return Kind.VECTOR if expr.cols == 1 else Kind.MATRIX
        if expr in self._counts or (expr.is_integer and expr.is_positive):
            return Kind.COUNT
        return Kind.POSITIVE if expr.is_positive else Kind.REAL

    def _assume(self, expr: Any, term: Term) -> None:
        """What SymPy assumes of a scalar must hold here too, or a counterexample might be none."""
        kind = self.context.kind(term) if term.op is Op.SYMBOL else None
        narrower = (expr.is_even is not None and expr.is_integer) or expr.is_prime or expr.is_zero or expr.is_irrational
        if narrower or expr.is_real is False or not expr.is_commutative or (expr.is_integer and kind is not Kind.COUNT):
            raise Unconvertible(f"the assumptions on {expr} have no counterpart: a scalar is real, signed, or a count")
        sign = next((sign for sign in _SIGNS if getattr(expr, f"is_{sign}")), None)
        if sign and not (kind in (Kind.POSITIVE, Kind.COUNT) and sign in ("positive", "nonnegative", "nonzero")):
            self.context = self.context.assume(build.relation(_SIGNS[sign], term, ZERO))


def _expression(value: Any) -> Any:
    if isinstance(value, sympy.MatrixBase):
        return value.as_immutable()
    if isinstance(value, int | float | Fraction) and not isinstance(value, bool):
        return sympy.Float(value) if isinstance(value, float) else sympy.Rational(value)
    if not isinstance(value, sympy.Expr):
        raise Unconvertible(f"each side is a SymPy expression or a number, not a {type(value).__name__}")
    return value


def check_equal(
    lhs: Any, rhs: Any, context: str | Iterable[str] | Context | None = None, timeout: float = 10
) -> Verdict:
    """The verdict on `lhs = rhs`, for two SymPy expressions. Symbols are matched with the context by name.

    What SymPy simplified while the expressions were built, such as c/c, is gone before they arrive here.
    """
    try:
        sides = sympy.Tuple(_expression(lhs), _expression(rhs))
        reader = _Reader(as_context(context), sides)
        left, right = map(reader.term, sides)
        left, right = [build.zeros(*b.shape) if a is ZERO else a for a, b in ((left, right), (right, left))]
        statement = build.relation(Op.EQ, left, right)
    except NotationError as error:
        return invalid(error, "")
    except (Unconvertible, ShapeError) as error:
        return Verdict(Status.INVALID, str(error))
    except RecursionError:
        return Verdict(Status.INVALID, "the expressions are nested too deeply")
    verdict = decide(statement, reader.context, timeout)
    return with_repairs(verdict, reader.context, timeout) if verdict.status is Status.REFUTED else verdict
