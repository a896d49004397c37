"""Whether a statement holds at a point, and whether a point satisfies a context."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from enum import Enum, auto
from functools import lru_cache

from flint import fmpq, fmpq_mat

from .. import arithmetic as ar
from ..arithmetic import Undefined, Unknown, Value, all_of, is_positive, is_zero, negation
from ..balls import PRECISION, precision
from ..budget import Budget
from ..terms import Context, Declaration, Kind, Op, Range, ShapeError, Term, build, correlated, substitute, symbols
from ..terms.gaussians import degree
from .curves import peaks_fall_short
from .differentials import names
from .evaluation import Evaluator, Indices, Member, Point
from .extrema import has_no_solution, problems
from .ratios import solved_for

# For each order relation: whether its left side is the greater, and whether strictly.
ORDERS = {
    **dict.fromkeys([Op.GE, Op.SUCCEQ], (True, False)),
    **dict.fromkeys([Op.GT, Op.SUCC], (True, True)),
    **dict.fromkeys([Op.LE, Op.PRECEQ], (False, False)),
    **dict.fromkeys([Op.LT, Op.PREC], (False, True)),
}


class Truth(Enum):
    TRUE = auto()
    FALSE = auto()
    UNKNOWN = auto()  # certainly defined, but one point or these balls cannot decide it
    UNDEFINED = auto()  # or not certainly defined


def evaluate(term: Term, point: Point, context: Context, budget: Budget, bits: int = PRECISION) -> Value:
    with precision(bits):
        return Evaluator(point, context, budget).value(term, point.indices)


def truth(statement: Term, point: Point, context: Context, budget: Budget) -> Truth:
    """The truth of a statement at the point's indices. It is undefined where any part of it is."""

    def question(at: Evaluator) -> bool | None:
        ranges = ranges_of(statement, context)
        ar.require(all(at.whole(item.value, point.indices) in at.span(*item[1:], point.indices) for item in ranges))
        return holds(statement, at, point.indices)

    return _decide(question, point, context, budget, sharper_precision(statement))


def satisfies(point: Point, context: Context, budget: Budget) -> bool:
    """Whether the point certainly satisfies the context."""
    return _decide(_in_context, point, context, budget, 4 * PRECISION) is Truth.TRUE


def refutes(point: Point, statement: Term, context: Context, budget: Budget) -> bool:
    return satisfies(point, context, budget) and truth(statement, point, context, budget) is Truth.FALSE


@lru_cache(maxsize=256)
def sharper_precision(statement: Term) -> int:
    """Enough to see an error in the last digit of the statement's longest numeral."""
    numerals = [item.data for item in statement.walk() if item.op is Op.NUMBER]
    longest = max([max(abs(item.numerator), item.denominator).bit_length() for item in numerals], default=0)
    return 4 * PRECISION + 2 * min(longest, 1 << 13)


def _decide(
    question: Callable[[Evaluator], bool | None], point: Point, context: Context, budget: Budget, sharper: int
) -> Truth:
    result = Truth.UNDEFINED
    for bits in PRECISION, sharper:
        try:
            with precision(bits):
                answer = question(Evaluator(point, context, budget))
        except Unknown:
            continue
        except (Undefined, RecursionError, ShapeError):  # the last two: nested too deeply
            break
        if answer is not None:
            return Truth.TRUE if answer else Truth.FALSE
        result = Truth.UNKNOWN
    return result


def holds(statement: Term, at: Evaluator, indices: Indices, given: tuple[Term, ...] = ()) -> bool | None:
    """True, False, or None for "not known"; raises Undefined. A second point must also satisfy what is `given`."""
    op, args = statement.op, statement.args
    if op is Op.IMPLIES:
        premise = holds(args[0], at, indices, given)
        return negation(all_of([premise, negation(holds(args[1], at, indices, (*given, args[0])))]))
    if op in (Op.AND, Op.OR, Op.NOT, Op.IFF):
        parts = [holds(part, at, indices, given) for part in args]
        if op is Op.IFF:
            return None if None in parts else parts[0] == parts[1]
        return (
            negation(all_of(map(negation, parts)))
            if op is Op.OR
            else all_of(parts)
            if op is Op.AND
            else negation(parts[0])
        )
    a, b = at.value(args[0], indices), at.value(args[1], indices)
    if op in ORDERS:
        greater, strictly = ORDERS[op]
        return is_positive(a - b if greater else b - a, strictly)
    if op is Op.EQ:
        answer = is_zero(a - b)
        return True if answer is None and _is_solved(statement, at, indices) else answer
    if op is Op.NE:
        return negation(is_zero(a - b))
    if op is Op.APPROX:
        unit = build.last_digit(args[1])
        return is_positive(fmpq(unit.numerator, 2 * unit.denominator) - abs(a - b), strictly=False)
    if op is Op.PROPTO:
        answer = _parallel(ar.entries(a), ar.entries(b))
        if len(args) == 2 or answer is False:
            return answer
        return False if _ratio_changes(statement, at, indices, given) else None
    ar.require(all(holds(constraint, at, indices, given) for constraint in args[3:]))
    if a > b if op is Op.MAX else a < b:
        return False
    if at.point.multipliers is None:
        return None
    unreached = any(has_no_solution(item, at.point.multipliers) for item in problems(statement, at, indices))
    return False if unreached or peaks_fall_short(statement, at, indices) else None


def _is_solved(equation: Term, at: Evaluator, indices: Indices) -> bool:
    """Whether the point gives some name as the very formula that solves the equation, which no ball could confirm."""
    formulas = {member: item for member, item in at.point.values.items() if isinstance(item, Term)}
    equation = closed(equation, indices) if formulas else equation
    for symbol in symbols(equation) if formulas else ():
        given = None if symbol.free_indices else formulas.get(at.member(symbol, {}))
        if given is not None and given is solved_for(equation, symbol):
            return True
    return False


def closed(term: Term, indices: Indices) -> Term:
    return substitute(term, {index: build.number(indices[index]) for index in term.free_indices})


def _parallel(a: list[Value], b: list[Value]) -> bool | None:
    """Whether the ratio of the lists is one non-zero number."""
    zero = [all_of(map(is_zero, side)) for side in (a, b)]
    ar.require(False in zero, *a, *b)
    a, b = (a, b) if zero[0] is False else (b, a)
    pivot = next(k for k, item in enumerate(a) if item != 0)
    minors = [is_zero(a[k] * b[pivot] - b[k] * a[pivot]) for k in range(len(a)) if k != pivot]
    return all_of([*map(negation, zero), *minors])


def _ratio_changes(statement: Term, at: Evaluator, indices: Indices, given: tuple[Term, ...]) -> bool:
    """Whether the ratio certainly differs at a second point of the context, where only the variable has moved."""
    *sides, variable = statement.args
    point, elsewhere = at.point, indices
    if variable not in point.second or any(isinstance(item, Term) for item in point.values.values()):
        return False
    try:
        if variable.op is Op.INDEX:
            other, elsewhere = at, {**indices, variable: ar.whole(point.second[variable])}
        else:
            values = {**point.values, at.member(variable, indices): point.second[variable]}
            other = Evaluator(replace(point, values=values, second={}), at.context, at.budget)
            ar.require(_in_context(other) is True)
        ar.require(all(holds(premise, other, elsewhere) for premise in given))
        a, b = [ar.entries(at.value(side, indices)) + ar.entries(other.value(side, elsewhere)) for side in sides]
        return _parallel(a, b) is False
    except Undefined:
        return False


def members(declaration: Declaration, at: Evaluator) -> Iterator[tuple[Member, Indices]]:
    symbol = declaration.symbol
    for indices in at.instances(symbol.free_indices, declaration.ranges, {}) if declaration.ranges else ({},):
        yield at.member(symbol, indices), indices


def has_kind(value: Value, kind: Kind) -> bool | None:
    if kind is Kind.COUNT:
        return isinstance(value, fmpq) and value.q == 1 and value >= 1
    if kind in (Kind.POSITIVE, Kind.SPD, Kind.PSD):
        return is_positive(value, strictly=kind is not Kind.PSD)
    if kind in (Kind.REAL, Kind.VECTOR, Kind.MATRIX, Kind.FUNCTION, Kind.RANDOM, Kind.NORMAL):
        return True
    a = ar.as_matrix(value)
    if kind is Kind.INVERTIBLE:
        return negation(is_zero(ar.determinant(a)))
    if kind is Kind.ORTHOGONAL:
        return is_zero(a.transpose() * a - ar.identity(a.nrows()))
    if kind is Kind.DIAGONAL:
        return all_of(is_zero(item) for k, item in enumerate(a.entries()) if k % (a.nrows() + 1))
    return a.nrows() == 1 or is_zero(a - a.transpose())


def _in_context(at: Evaluator) -> bool | None:
    context, outcomes = at.context, at.point.outcomes
    answers: list[bool | None] = []
    fixed: set[Member] = set()
    random: dict[Member, tuple[Term, list[Term]]] = {}
    for declaration in context.declarations.values():
        symbol = declaration.symbol
        for member, indices in members(declaration, at):
            if declaration.kind.is_random:
                random[member] = closed(symbol, indices), [closed(item, indices) for item in declaration.moments]
                values = [outcome.values.get(member) for outcome in outcomes] or [None]
            else:
                fixed.add(member)
                values = [at.values.get(member)]
            shape = None if symbol.is_scalar else at.shape(symbol, indices)
            if not all(_shape_of(value) == shape for value in values):
                return False
            answers.append(has_kind(values[0], declaration.kind))
    given = [*at.point.values.values(), *[item for outcome in outcomes for item in outcome.values.values()]]
    if not all(isinstance(item, (fmpq, fmpq_mat, Term)) for item in given) or fixed != at.point.values.keys():
        return False
    if outcomes:
        weights = [outcome.probability for outcome in outcomes]
        answers += [min(weights) > 0, sum(weights) == 1, *[item.values.keys() == random.keys() for item in outcomes]]
    statements = [*context.assumptions]
    vectors = list(random.items())
    free_pairs = {frozenset([x, y]) for x, y, _, _ in correlated_members(at)}
    for position, (member, (x, (mean, covariance))) in enumerate(vectors):
        statements += [build.relation(Op.EQ, build.expect(x), mean), build.relation(Op.EQ, build.cov(x, x), covariance)]
        for other, (y, _) in vectors[:position]:
            if frozenset([member, other]) not in free_pairs:
                answers.append(is_zero(at.value(build.cov(x, y), {})))
    normals = frozenset(name for name, _ in random if context.declarations[name].kind is Kind.NORMAL)
    for statement in statements:
        if normals and degree(statement, normals) != 0:  # a few outcomes cannot stand for all of a normal vector's
            return None
        uncertain = any(name in names(statement) for name, _ in random)
        for indices in at.instances(statement.free_indices, ranges_of(statement, context), {}):
            answers += [holds(statement, each, indices) for _, each in (at.outcomes if uncertain else [(1, at)])]
    return all_of(answers)


def correlated_members(at: Evaluator) -> Iterator[tuple[Member, Member, Term, Indices]]:
    """The pairs of random vectors whose covariance is stated, each with that covariance and its indices.

    Other assumptions may allow a correlation, but of only some members of a family. No point makes use of that.
    """
    for x, y, covariance, _ in correlated(at.context):
        if covariance is not None:
            pair = build.cov(x, y)
            for indices in at.instances(pair.free_indices, ranges_of(pair, at.context), {}):
                yield at.member(x, indices), at.member(y, indices), covariance, indices


def ranges_of(statement: Term, context: Context) -> list[Range]:
    return context.index_ranges(statement) if statement.free_indices else []


def _shape_of(value: Value) -> object:
    return (value.nrows(), value.ncols()) if isinstance(value, ar.Matrix) else "missing" if value is None else None
