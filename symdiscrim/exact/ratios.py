"""Terms as ratios of polynomials in one name, and the roots of equations that are linear in it."""

from __future__ import annotations

from functools import lru_cache, reduce
from typing import NamedTuple

from flint import fmpq

from ..arithmetic import Undefined, Unknown, Value, require
from ..budget import Budget
from ..terms import ONE, Context, Kind, Op, Term, build, substitute, symbols, with_args
from ..terms.build import add, mul, sub
from .differentials import names
from .evaluation import Evaluator, Point, squared

MAX_POWER = 8


class Variable(NamedTuple):
    name: str
    tiny: frozenset[Term] = frozenset([ONE])  # sizes that are 1
    counts: frozenset[Term] = frozenset()  # terms that are whole numbers from 1 up

    @classmethod
    def of(cls, symbol: Term, body: Term, at: Evaluator) -> Variable:
        sizes = {size for item in body.walk() for size in item.shape if not size.free_indices}
        counts = [item for item in symbols(body) if at.context.kind(item) is Kind.COUNT]
        return cls(symbol.data, frozenset(size for size in sizes | {ONE} if at.whole(size, {}) == 1), frozenset(counts))


class Ratio(NamedTuple):
    """Polynomials in the variable, with bounds on their degrees. Where the term is defined, bottom is not zero."""

    top: Term
    bottom: Term
    top_degree: int
    bottom_degree: int


def _product(a: Ratio, b: Ratio) -> Ratio:
    bottom = b.bottom if a.bottom is ONE else a.bottom if b.bottom is ONE else mul(a.bottom, b.bottom)
    return Ratio(mul(a.top, b.top), bottom, a.top_degree + b.top_degree, a.bottom_degree + b.bottom_degree)


def _sum(a: Ratio, b: Ratio) -> Ratio:
    if a.bottom is b.bottom:
        return Ratio(add(a.top, b.top), a.bottom, max(a.top_degree, b.top_degree), a.bottom_degree)
    degree = max(a.top_degree + b.bottom_degree, b.top_degree + a.bottom_degree)
    top = add(mul(b.bottom, a.top), mul(a.bottom, b.top))
    return Ratio(top, mul(a.bottom, b.bottom), degree, a.bottom_degree + b.bottom_degree)


@lru_cache(maxsize=1 << 12)
def as_ratio(term: Term, variable: Variable) -> Ratio:
    name, tiny, counts = variable
    if name not in names(term):
        return Ratio(term, ONE, 0, 0)
    if term.op is Op.SYMBOL and not any(name in names(arg) for arg in term.args):
        return Ratio(term, ONE, 1, 0)
    exponent = _literal(term.args[1]) if term.op is Op.POWER else None
    if exponent == 2 and term.is_scalar:
        return as_ratio(squared(term.args[0]), variable)
    body = term.args[-1] if term.op is Op.SUM else term.args[0]
    a = as_ratio(body, variable)
    match term.op:
        case Op.NAMED:
            return a
        case Op.NEG | Op.TRANSPOSE | Op.TRACE:
            return a._replace(top=with_args(term, (a.top,)))
        case Op.DET if body.shape[0] in tiny:
            return a._replace(top=build.trace(a.top))
        case Op.SUM if name not in names(term.args[1]) | names(term.args[2]):
            index, low, high = term.args[:3]
            if a.bottom is ONE or (index not in a.bottom.free_indices and low is ONE and high in counts):
                return a._replace(top=build.summation(index, low, high, a.top))
        case Op.EXPECT if a.bottom is ONE:
            return a._replace(top=build.expect(a.top))
        case Op.COV if a.bottom is (b := as_ratio(term.args[1], variable)).bottom is ONE:
            return Ratio(build.cov(a.top, b.top), ONE, a.top_degree + b.top_degree, 0)
        case Op.ADD:
            for other in term.args[1:]:
                a = _sum(a, as_ratio(other, variable))
            return a
        case Op.MUL:
            return _product(a, as_ratio(term.args[1], variable))
        case Op.DIV:
            return _product(a, as_ratio(build.inverse(term.args[1]), variable))
        case Op.POWER if isinstance(exponent, fmpq) and exponent.q == 1 and abs(exponent) <= MAX_POWER:
            unit = ONE if body.is_scalar else build.identity(body.shape[0])
            if exponent < 0:
                require(body.shape[0] in tiny)
                a = Ratio(mul(a.bottom, unit), build.trace(a.top), a.bottom_degree, a.top_degree)
            return reduce(_product, [a] * abs(int(exponent))) if exponent else Ratio(unit, ONE, 0, 0)
    raise Unknown


def _literal(term: Term) -> Value:
    return None if names(term) or term.free_indices else Evaluator(Point(), Context(), Budget(100)).value(term, {})


@lru_cache(maxsize=1 << 10)
def solved_for(equation: Term, symbol: Term) -> Term | None:
    """A formula free of the symbol. With that as its value, the equation holds if it is defined."""
    for side, other in equation.args, equation.args[::-1]:
        if side is symbol and symbol.data not in names(other):
            return other
    if symbol.args[2:] or symbol.shape[1] is not ONE or not equation.args[0].is_scalar:
        return None
    try:
        top, _, degree, _ = as_ratio(sub(*equation.args), Variable(symbol.data))
    except Undefined:
        return None
    direction = ONE if symbol.is_scalar else build.ones(symbol.shape[0])
    start, end = [substitute(top, {symbol: value}) for value in (build.zeros(*symbol.shape), direction)]
    return mul(build.div(start, sub(start, end)), direction) if degree == 1 else None
