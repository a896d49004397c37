"""Points, and the value of a term at one."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, reduce
from operator import add
from typing import Any, NamedTuple

from flint import arb, fmpq, fmpq_mat

from .. import arithmetic as ar
from ..arithmetic import Matrix, TooLarge, Undefined, Unknown, Value
from ..budget import Budget
from ..operators import OPS, operator_of
from ..terms import Context, Kind, Op, Range, ShapeError, Term, build
from ..terms.gaussians import MAX_DEGREE, NoClosedForm, bells, degree, is_all_normal, normal_names, random_names, tilted
from . import cubature
from .differentials import differential, moves_a_distribution, names

Member = tuple[str, tuple[int, ...]]  # a declared name, and its indices
Indices = Mapping[Term, int]


class Outcome(NamedTuple):
    """One outcome of the joint distribution of all the random vectors."""

    probability: fmpq
    values: Mapping[Member, Value]


@dataclass(frozen=True)
class Point:
    """A value is rational, or a closed term in the rational values and the terms before it.

    Outside an expectation, a random vector takes its value in the first outcome.
    """

    values: Mapping[Member, Value] = field(default_factory=dict)
    indices: Indices = field(default_factory=dict)  # the free indices of the claim
    outcomes: Sequence[Outcome] = ()
    second: Mapping[Term, Value] = field(default_factory=dict)  # another value for the variable of a proportionality
    multipliers: Mapping[Term, fmpq] | None = None  # of the constraints, when a bound is said to be never reached


@lru_cache(maxsize=1 << 12)
def squared(term: Term) -> Term:
    """The square of a scalar term, with its outermost roots, norms and absolute values cancelled."""
    match term.op, term.args:
        case Op.NAMED | Op.NEG | Op.ABS, (a, *_):
            return squared(a)
        case Op.NORM, (a,):
            return build.trace(build.mul(build.transpose(a), a))
        case Op.MUL | Op.DIV, (a, b) if a.is_scalar:
            return build.make(term.op, (squared(a), squared(b)))
        case Op.POWER, (a, b):
            return build.power(a, build.add(b, b))
    return build.mul(term, term)


class Evaluator:
    """The values of terms at one point, each worked out once. The value of a scalar term is never a matrix."""

    def __init__(self, point: Point, context: Context, budget: Budget) -> None:
        self.point, self.context, self.budget = point, context, budget
        self.memo: dict[Any, Value] = {}
        self.wholes: dict[Term, int] = {}
        self.parent: Evaluator | None = None  # it has the same values, but for the `changed` names
        self.changed: frozenset[str] = frozenset()
        self.averager: Evaluator | None = None  # the evaluator of which this is one outcome
        self.cubatures: dict[tuple[frozenset[str], int], list[tuple[fmpq, Evaluator]]] = {}
        self.values = dict(point.values)
        formulas = [(member, item) for member, item in point.values.items() if isinstance(item, Term)]
        for member, _ in formulas:
            del self.values[member]
        for member, item in formulas:
            self.values[member] = self.value(item, {})
        if point.outcomes:
            self.values.update(point.outcomes[0].values)

    def moved(self, values: Mapping[Member, Value]) -> Evaluator:
        other = Evaluator(Point(), self.context, self.budget)
        other.point, other.values = self.point, {**self.values, **values}
        other.parent, other.changed = self, frozenset(name for name, _ in values)
        return other

    @cached_property
    def outcomes(self) -> list[tuple[fmpq, Evaluator]]:
        found = [(outcome.probability, self.moved(outcome.values)) for outcome in self.point.outcomes]
        for _, other in found:
            other.averager = self
        return found

    def value(self, term: Term, indices: Indices) -> Value:
        try:
            key = (term, *map(indices.__getitem__, term.free_indices)) if term.free_indices else term
        except KeyError:
            raise Undefined from None
        found = self.memo.get(key)
        if found is None:
            if self.parent and self.changed.isdisjoint(names(term)):
                found = self.parent.value(term, indices)
            elif term.is_statement:
                raise Undefined
            else:
                self.budget.spend()
                found = _RULES[term.op](self, term, indices)
                if isinstance(found, Matrix):
                    if term.is_scalar:
                        found = found[0, 0]
                    elif found.nrows() > 4:
                        self.budget.spend(found.nrows() * found.ncols() // 8)
            self.memo[key] = found
        return found

    def whole(self, term: Term, indices: Indices) -> int:
        found = indices.get(term) or self.wholes.get(term)
        if found is None:
            found = ar.whole(self.value(term, indices))
            if not term.free_indices:
                self.wholes[term] = found
        return found

    def shape(self, term: Term, indices: Indices) -> tuple[int, int]:
        rows, cols = self.whole(term.shape[0], indices), self.whole(term.shape[1], indices)
        if max(rows, cols) > ar.MAX_ORDER:
            raise TooLarge(f"a matrix has more than {ar.MAX_ORDER} rows or columns")
        ar.require(min(rows, cols) >= 1)
        return rows, cols

    def span(self, low: Term, high: Term, indices: Indices) -> range:
        first, last = self.whole(low, indices), self.whole(high, indices)
        if last - first >= ar.MAX_TERMS:
            raise TooLarge(f"a range has more than {ar.MAX_TERMS} values")
        return range(first, last + 1)

    def member(self, symbol: Term, indices: Indices) -> Member:
        own = symbol.args[2:]
        return symbol.data, tuple([self.whole(index, indices) for index in own]) if own else ()

    def instances(self, free: frozenset[Term], ranges: Sequence[Range], known: Indices) -> Iterator[Indices]:
        """All values of the `free` indices that lie in all the ranges."""
        if free <= known.keys():
            if all(self.whole(index, known) in self.span(low, high, known) for index, low, high in ranges):
                yield known
            return
        for index, low, high in ranges:
            if index not in known and low.free_indices | high.free_indices <= known.keys():
                for number in self.span(low, high, known):
                    self.budget.spend()
                    yield from self.instances(free, ranges, {**known, index: number})
                return
        raise Unknown("an index has no range")

    def _symbol(self, term: Term, indices: Indices) -> Value:
        found = self.values.get(self.member(term, indices) if len(term.args) > 2 else (term.data, ()))
        if found is None:
            raise Undefined
        return found

    def _add(self, term: Term, indices: Indices) -> Value:
        total = self.value(term.args[0], indices)
        for arg in term.args[1:]:
            total = total + self.value(arg, indices)
        return ar.bounded(total)

    def _power(self, term: Term, indices: Indices) -> Value:
        base, exponent = self.value(term.args[0], indices), self.value(term.args[1], indices)
        if isinstance(base, arb) and isinstance(exponent, fmpq) and (exponent / 2).q == 1:
            return ar.power(self.value(squared(term.args[0]), indices), exponent / 2, self.budget)
        return ar.power(base, exponent, self.budget)

    def _applied(self, term: Term, indices: Indices) -> Value:
        return operator_of(term).value(self.budget, *[self.value(arg, indices) for arg in term.args])

    def _laid_out(self, term: Term, indices: Indices) -> Value:
        rows, cols = self.shape(term, indices)
        if term.op is Op.BLOCK:
            items = []
            for blocks in build.block_rows(term):
                tables = [ar.as_matrix(self.value(block, indices)).tolist() for block in blocks]
                items += [item for pieces in zip(*tables, strict=True) for piece in pieces for item in piece]
            return ar.matrix(rows, cols, items)
        if term.op is Op.UNIT:
            position = self.whole(term.args[1], indices)
            ar.require(1 <= position <= rows)
            return fmpq_mat(rows, 1, [int(row + 1 == position) for row in range(rows)])
        if term.op is Op.IDENTITY:
            return ar.identity(rows)
        return fmpq_mat(rows, cols, [int(term.op is Op.ONES)] * (rows * cols))

    def _over_range(self, term: Term, indices: Indices) -> Value:
        bound, low, high, body = term.args
        total, adds = None, term.op is Op.SUM
        for number in self.span(low, high, indices):
            self.budget.spend()
            item = self.value(body, {**indices, bound: number})
            total = item if total is None else ar.bounded(total + item) if adds else ar.times(total, item)
        if total is None:
            rows, cols = self.shape(term, indices)
            return fmpq_mat(rows, cols) if adds else ar.identity(rows)
        return total

    def _moment(self, term: Term, indices: Indices) -> Value:
        """The point's own outcomes have the right moments up to the second. A normal law has its own higher ones."""
        outcomes = self.outcomes or [(fmpq(1), self)]
        if normals := normal_names(term, self.context):
            a, b = term.args[0], build.transpose(term.args[-1])
            body = a if term.op is Op.EXPECT else build.mul(a, b)
            highest = degree(body, normals)
            if highest is None and term.op is Op.COV:
                return self.value(build.sub(build.expect(body), build.mul(build.expect(a), build.expect(b))), indices)
            if highest is None:
                return self.value(_in_closed_form(tilted, body, self.context), indices)
            if degree(body, random_names(body, self.context)) not in (0, 1, 2):
                if highest > MAX_DEGREE or not is_all_normal(body, self.context):
                    raise Unknown("this moment is not determined, or is of too high a degree")
                outcomes = self._normal_outcomes(normals, highest)

        def mean(items: list[Value]) -> Value:
            first, *rest = [item * weight for item, (weight, _) in zip(items, outcomes, strict=True)]
            return ar.bounded(sum(rest, first))

        sides = [[ar.as_matrix(other.value(arg, indices)) for _, other in outcomes] for arg in term.args]
        if term.op is Op.EXPECT:
            return mean(sides[0])
        return (
            mean([a * b.transpose() for a, b in zip(*sides, strict=True)]) - mean(sides[0]) * mean(sides[1]).transpose()
        )

    def _normal_outcomes(self, normals: frozenset[str], highest: int) -> list[tuple[fmpq, Evaluator]]:
        """A cubature for the normal law that has the joint mean and covariance of the point's outcomes."""
        if (normals, highest) not in self.cubatures:
            ar.require(bool(self.point.outcomes))
            first = {key: item for key, item in self.point.outcomes[0].values.items() if key[0] in normals}
            columns = [
                (weight, fmpq_mat([[x] for key in first for x in ar.entries(values[key])]))
                for weight, values in self.point.outcomes
            ]
            mean = reduce(add, [column * weight for weight, column in columns])
            spread = reduce(add, [(column - mean) * (column - mean).transpose() * weight for weight, column in columns])
            found = []
            for weight, column in cubature.points(mean, spread, highest, self.budget):
                items = iter(column.entries())
                other = self.moved({key: _shaped_like(model, items) for key, model in first.items()})
                other.averager = self
                found.append((weight, other))
            self.cubatures[normals, highest] = found
        return self.cubatures[normals, highest]

    def _integral(self, term: Term, indices: Indices) -> Value:
        variable, total = term.args[1], self.value(build.zeros(*term.shape), indices)
        for ranges, polynomial, mass, mean, covariance in _in_closed_form(bells, term, self.context):
            highest = degree(polynomial, frozenset([variable.data]))
            if highest is None or highest > MAX_DEGREE:
                raise Unknown("the degree of an integrand is too high")
            outer = {index: indices[index] for index in term.free_indices}
            for known in self.instances(frozenset(limits.value for limits in ranges), ranges, outer):
                try:
                    weight = self.value(mass, known)
                except Undefined:
                    raise Unknown("a part of an integral may not converge") from None
                centre, spread = (ar.as_matrix(self.value(moment, known)) for moment in (mean, covariance))
                ar.require(ar.is_rational(spread), spread)
                for share, column in cubature.points(centre, spread, highest, self.budget):
                    there = self.moved({(variable.data, ()): column[0, 0] if variable.is_scalar else column})
                    total = total + ar.times(weight * share, there.value(polynomial, known))
        return total

    def _derivative(self, term: Term, indices: Indices) -> Value:
        body, variable, at = term.args
        if moves_a_distribution(variable, body, self.context):
            raise Unknown("the variable of a derivative moves a distribution")
        member, where = self.member(variable, indices), self.value(at, indices)
        ar.require(member in self.values)
        step = f"d{len(self.values)} {variable.data}"  # a new name, also in a derivative of a derivative
        try:
            change = differential(body, variable.data, step)
        except ShapeError:
            raise TooLarge("a derivative is nested too deeply") from None
        still = {(step, key[1]): item * 0 for key, item in self.values.items() if key[0] == variable.data}
        base = self.moved({member: where, **still})
        base.value(body, indices)
        if variable.is_scalar:
            return base.moved({(step, member[1]): fmpq(1)}).value(change, indices)
        rows, cols = self.shape(variable, indices)
        units = (fmpq_mat(rows, cols, [int(k == j) for k in range(rows * cols)]) for j in range(rows * cols))
        slopes = [base.moved({(step, member[1]): unit}).value(change, indices) for unit in units]
        return _within_kind(ar.matrix(rows, cols, slopes), self.context.kind(variable), where)


def _in_closed_form(formula: Callable[[Term, Context], Any], term: Term, context: Context) -> Any:
    try:
        return formula(term, context)
    except NoClosedForm as error:
        raise Unknown(str(error)) from None


def _shaped_like(model: Value, items: Iterator[Value]) -> Value:
    """The next number, or column, from these entries."""
    return fmpq_mat([[next(items)] for _ in model.entries()]) if isinstance(model, Matrix) else next(items)


Rule = Callable[[Evaluator, Term, Indices], Value]


def _unary(function: Callable[[Value], Value]) -> Rule:
    return lambda at, term, indices: function(at.value(term.args[0], indices))


def _binary(function: Callable[[Value, Value], Value]) -> Rule:
    return lambda at, term, indices: function(at.value(term.args[0], indices), at.value(term.args[1], indices))


_RULES: dict[Op, Rule] = {
    Op.NUMBER: lambda at, term, indices: ar.bounded(fmpq(*term.data.as_integer_ratio())),
    Op.PI: lambda at, term, indices: arb.pi(),
    Op.INDEX: lambda at, term, indices: fmpq(indices[term]),
    Op.SYMBOL: Evaluator._symbol,
    Op.ADD: Evaluator._add,
    Op.NEG: _unary(lambda a: -a),
    Op.MUL: _binary(ar.times),
    Op.DIV: _binary(lambda a, b: ar.times(a, ar.inverse(b))),
    Op.TRANSPOSE: _unary(lambda a: a.transpose() if isinstance(a, Matrix) else a),
    Op.POWER: Evaluator._power,
    Op.TRACE: _unary(lambda a: ar.trace(ar.as_matrix(a))),
    Op.DERIVATIVE: Evaluator._derivative,
    Op.INTEGRAL: Evaluator._integral,
    **dict.fromkeys(OPS, Evaluator._applied),
    **dict.fromkeys([Op.NAMED, Op.DECIMAL], _unary(lambda a: a)),
    **dict.fromkeys([Op.SUM, Op.PRODUCT], Evaluator._over_range),
    **dict.fromkeys([Op.EXPECT, Op.COV], lambda at, term, indices: (at.averager or at)._moment(term, indices)),
    **dict.fromkeys([Op.IDENTITY, Op.ZEROS, Op.ONES, Op.UNIT, Op.BLOCK], Evaluator._laid_out),
}


def _within_kind(gradient: Value, kind: Kind, where: Value) -> Value:
    """The gradient in a variable of this kind. Where authors differ on its meaning, a ball that holds each reading."""
    if kind in (Kind.SYMMETRIC, Kind.PSD, Kind.SPD):
        return (gradient + gradient.transpose()) / 2
    if kind not in (Kind.DIAGONAL, Kind.ORTHOGONAL):
        return gradient
    order = gradient.nrows()
    if kind is Kind.DIAGONAL:
        diagonal = [gradient[i, j] if i == j else fmpq(0) for i in range(order) for j in range(order)]
        readings = [gradient, ar.matrix(order, order, diagonal), gradient.transpose()]
    else:
        tangent = gradient - where * gradient.transpose() * where
        readings = [gradient, tangent / 2, tangent]
    choices = zip(*map(ar.entries, readings), strict=True)
    return ar.matrix(order, order, [a if a == b == c else arb(a).union(b).union(c) for a, b, c in choices])
