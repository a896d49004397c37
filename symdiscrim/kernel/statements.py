"""What a statement means, in terms of plain relations joined by AND and OR; and where its terms are defined."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from fractions import Fraction

from ..operators import OPERATORS, OPS, operator_of
from ..terms import (
    ONE,
    Context,
    Kind,
    Op,
    Range,
    Term,
    build,
    fresh_index,
    remembered,
    rewrite,
    substitute,
    symbols,
    unfold,
)
from ..terms.build import connective, mul, relation, trace, transpose
from .calculus import at_value
from .signs import STATES
from .words import Rejected

_PARTIAL = frozenset([Op.SYMBOL, Op.UNIT, Op.DIV, Op.PROPTO, Op.POWER])  # with `own_conditions`
_PARTIAL |= {operator.op for operator in OPERATORS.values() if operator.domain}
_NEGATED = {Op.EQ: Op.NE, Op.NE: Op.EQ, Op.LE: Op.GT, Op.GT: Op.LE, Op.LT: Op.GE, Op.GE: Op.LT}


@remembered
def against_zero(op: Op, term: Term) -> Term:
    return relation(op, term, build.zeros(*term.shape))


def negate(statement: Term) -> Term:
    if statement.op in (Op.AND, Op.OR):
        return connective(Op.OR if statement.op is Op.AND else Op.AND, *map(negate, statement.args))
    if statement.op in _NEGATED:
        return relation(_NEGATED[statement.op], *statement.args)
    return statement.args[0] if statement.op is Op.NOT else connective(Op.NOT, statement)


def plain(statement: Term) -> Term:
    """An equivalent statement of relations, negated Loewner relations, AND and OR."""
    match statement.op, statement.args:
        case op, _ if op in STATES:
            return statement
        case Op.AND | Op.OR, parts:
            return connective(statement.op, *map(plain, parts))
        case Op.NOT, [a]:
            return negate(plain(a))
        case Op.IMPLIES, [a, b]:
            return connective(Op.OR, negate(plain(a)), plain(b))
        case Op.IFF, [a, b]:
            return plain(connective(Op.AND, connective(Op.IMPLIES, a, b), connective(Op.IMPLIES, b, a)))
        case Op.APPROX, [a, figure]:
            gap, half = build.sub(a, figure), build.number(build.last_digit(figure) / 2)
            return connective(Op.AND, relation(Op.LE, gap, half), relation(Op.GE, gap, build.neg(half)))
        case Op.PROPTO, [a, b]:
            parallel = relation(Op.EQ, mul(trace(mul(transpose(b), b)), a), mul(trace(mul(transpose(b), a)), b))
            return connective(Op.AND, parallel, against_zero(Op.NE, a), against_zero(Op.NE, b))
    raise Rejected("an extremum, or a ratio free of a variable, must stand by itself")


@remembered
def within(limits: Range) -> tuple[Term, Term]:
    return relation(Op.GE, limits.value, limits.low), relation(Op.LE, limits.value, limits.high)


def own_conditions(term: Term, context: Context) -> list[Term]:
    """What holds just when a term is defined, given that its arguments are. `t = t` says that t is defined."""
    match term.op, term.args:
        case Op.SYMBOL, [_, _, _, *_] if term.data in context.declarations:
            return [bound for limits in context.declarations[term.data].ranges_at(term) for bound in within(limits)]
        case Op.UNIT, [size, position]:
            return [*within(Range(position, ONE, size))]
        case Op.DIV, [_, denominator]:
            return [against_zero(Op.NE, denominator)]
        case op, args if op in OPS:
            domain = operator_of(term).domain
            return domain(*args) if domain else []
        case Op.PROPTO, [a, b, *_]:
            return [connective(Op.OR, against_zero(Op.NE, a), against_zero(Op.NE, b))]
        case Op.POWER, [base, exponent]:
            number = literal(exponent)
            if number is None:
                return [relation(Op.EQ, term, term)]
            invertible = [against_zero(Op.NE, base if base.is_scalar else build.det(base))] if number < 0 else []
            root = [against_zero(Op.GE if base.is_scalar else Op.SUCCEQ, base)] if number.denominator > 1 else []
            return root + invertible
    return []


def says_defined(statement: Term) -> bool:
    return statement.op is Op.EQ and statement.args[0] is statement.args[1] and statement.args[0].op is Op.POWER


def literal(term: Term) -> Fraction | None:
    """The value of a number that may be written with signs, sums and fractions."""
    if term.op is Op.NUMBER:
        return term.data
    if term.op not in (Op.NEG, Op.DIV, Op.ADD, Op.DECIMAL, Op.NAMED):
        return None
    values = [value for arg in term.args if (value := literal(arg)) is not None]
    if len(values) < len(term.args) or (term.op is Op.DIV and not values[1]):
        return None
    if term.op is Op.ADD:
        return sum(values[1:], values[0])
    return -values[0] if term.op is Op.NEG else values[0] / values[1] if term.op is Op.DIV else values[0]


Ranges = tuple[Range, ...]


def conditions(
    term: Term, context: Context, taken: Collection[Term] = (), seen: set[tuple[Term, Ranges]] | None = None
) -> Iterator[tuple[Ranges, Term]]:
    """All that follows from a term being defined, innermost first, each for all values in some ranges."""
    done = set() if seen is None else seen

    def visit(item: Term, ranges: Ranges) -> Iterator[tuple[Ranges, Term]]:
        parts = [(arg, ranges) for arg in item.args]
        match item.op, item.args:
            case Op.NAMED, [body, *_]:
                parts = [(body, ranges)]
            case Op.SYMBOL, [_, _, *indices]:
                parts = [(index, ranges) for index in indices]
            case Op.DERIVATIVE, [body, variable, at]:
                parts = [(at, ranges), (at_value(body, variable, at, context), ranges)]
            case Op.INTEGRAL, [body, variable]:  # which says nothing of the variable's own value
                parts = []
                for inner, condition in conditions(
                    body, context, {*taken, *term.free_indices, *[r.value for r in ranges]}
                ):
                    if not any(variable in symbols(part) for part in (condition, *sum(inner, ()))):
                        yield ranges + inner, condition
            case Op.SUM | Op.PRODUCT, [index, low, high, body]:
                other = fresh_index(index, {*taken, *term.free_indices, *[limits.value for limits in ranges]})
                inner = (*ranges, Range(other, low, high))
                parts = [(low, ranges), (high, ranges), (substitute(body, {index: other}), inner)]
        for part in parts:
            if _may_be_undefined(part[0]) and part not in done:
                yield from visit(*part)
        for condition in own_conditions(item, context) if item.op in _PARTIAL else ():
            if item.op is not Op.SYMBOL or all(condition not in within(limits) for limits in ranges):
                yield ranges, condition
        done.add((item, ranges))

    return visit(term, ()) if _may_be_undefined(term) and (term, ()) not in done else iter(())


@remembered
def _may_be_undefined(term: Term) -> bool:
    if term.op is Op.SYMBOL:
        return len(term.args) > 2
    return term.op in _PARTIAL or any(map(_may_be_undefined, term.args))


def consequence(statement: Term) -> Term:
    """A plain statement that follows from this one."""
    match statement.op, statement.args:
        case Op.MAX | Op.MIN, [body, value, _, *constraints]:
            bound = relation(Op.LE if statement.op is Op.MAX else Op.GE, body, value)
            return connective(Op.OR, *[negate(plain(item)) for item in constraints], bound) if constraints else bound
        case Op.PROPTO, [a, b, _]:
            return plain(build.proportional(a, b))
    return plain(statement)


def of_kind(kind: Kind, value: Term) -> list[Term]:
    """What a value must satisfy to be of a kind. Being whole or diagonal is checked apart."""
    match kind:
        case Kind.POSITIVE | Kind.COUNT | Kind.SPD:
            return [against_zero(Op.SUCC, value)]
        case Kind.PSD:
            return [against_zero(Op.SUCCEQ, value)]
        case Kind.SYMMETRIC:
            return [relation(Op.EQ, value, transpose(value))]
        case Kind.INVERTIBLE:
            return [against_zero(Op.NE, build.det(value))]
        case Kind.ORTHOGONAL:
            return [relation(Op.EQ, mul(transpose(value), value), build.identity(value.shape[0]))]
    return []


def private(term: Term) -> Term:
    """The term with its indices renamed, to names that no claim or step may use freely."""
    return rewrite(term, lambda item: build.index("@" + item.data) if item.op is Op.INDEX else item, [Op.INDEX])


def hypotheses(context: Context) -> Iterator[tuple[Ranges, Term]]:
    """The assumptions, and that covariances are psd, each for all values of its indices."""
    found = [(tuple(context.index_ranges(item)), item) for item in context.assumptions]
    found += [(d.ranges, against_zero(Op.SUCCEQ, d.moments[1])) for d in context.declarations.values() if d.moments]
    for ranges, item in found:
        if unfold(item).free_indices <= {limits.value for limits in ranges}:
            yield tuple(Range(*map(private, limits)) for limits in ranges), private(unfold(item))
