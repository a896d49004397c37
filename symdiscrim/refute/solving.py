"""Changing a point until it meets conditions, mostly by solving for names in which they are linear."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from random import Random

from flint import fmpq, fmpq_mat, fmpq_poly

from ..exact import Evaluator, Member, Undefined, Value
from ..exact.arithmetic import entries, is_rational
from ..exact.differentials import names
from ..exact.evaluation import squared
from ..exact.statements import ORDERS, closed
from ..terms import Kind, Op, Term, build
from . import moods
from .draft import Condition, Draft
from .values import ABOVE_ZERO, SYMMETRIC, draw_value, unit

Direction = Mapping[Member, Value]
Goal = tuple[Condition, Value]  # the left side less the right is to have this value; None for zero
MAX_DIRECTIONS = 90
NOT_POLYNOMIAL = 99
_SLACKS = (fmpq(1), fmpq(1), fmpq(2), fmpq(1, 2), fmpq(1, 3), fmpq(1, 10), fmpq(1, 1000))
_REDRAWS = (moods.SMALL, moods.FRACTIONS, moods.SIGNS, moods.TURNED, moods.ONES, moods.THIN)


@lru_cache(maxsize=1 << 13)
def degree(term: Term, unknowns: frozenset[str]) -> int:
    """A bound on the degree of a term, or of the sides of a relation, in all the unknowns together."""
    if unknowns.isdisjoint(names(term)):
        return 0
    if term.op is Op.SYMBOL:
        return 1
    parts = [degree(arg, unknowns) for arg in (term.args[:1] if term.op is Op.NAMED else term.args)]
    match term.op:
        case Op.MUL | Op.COV:
            return min(sum(parts), NOT_POLYNOMIAL)
        case Op.DIV if parts[1]:
            return NOT_POLYNOMIAL
        case Op.POWER | Op.DET | Op.ABS | Op.NORM | Op.LOG | Op.EXP | Op.PRODUCT:
            return NOT_POLYNOMIAL
    return max(parts)


@lru_cache(maxsize=1024)
def _difference(relation: Term) -> Term:
    """The left side less the right; of their squares, if an equation has a root or norm for one side."""
    a, b = relation.args
    root = any(side.op is Op.NORM or side is build.sqrt(side.args[0]) for side in (a, b) if _may_be_root(side))
    return build.sub(squared(a), squared(b)) if root and relation.op is Op.EQ else build.sub(a, b)


def _may_be_root(term: Term) -> bool:
    return term.is_scalar and term.op in (Op.NORM, Op.POWER)


def _residuals(goals: Sequence[Goal], at: Evaluator) -> list[Value]:
    found = []
    for (statement, indices), target in goals:
        value = at.value(_difference(statement), indices)
        if not is_rational(value):
            raise Undefined
        found += entries(value if target is None else value - target)
    return found


def directions(member: Member, draft: Draft) -> list[Direction]:
    """A basis of the changes to one value that keep its linear structure."""
    kind, shape = draft.kind(member), draft.shape(member)
    if kind is Kind.ORTHOGONAL:
        return []
    if shape is None:
        return [{member: fmpq(1)}]
    cells = [(i, j) for i in range(shape[0]) for j in range(shape[1])]
    if kind in SYMMETRIC:
        return [{member: unit(*shape, i, j) + unit(*shape, j, i) * int(i != j)} for i, j in cells if i <= j]
    return [{member: unit(*shape, i, j)} for i, j in cells if i == j or kind is not Kind.DIAGONAL]


def stepped(draft: Draft, steps: Sequence[tuple[Direction, Value]]) -> dict[Member, Value]:
    values: dict[Member, Value] = {}
    for direction, length in steps:
        for member, change in direction.items() if length else ():
            values[member] = values.get(member, draft.values[member]) + change * length
    return values


class Solver:
    """Meets the conditions one by one, changing only the `movable` names, and keeping the equations already met."""

    def __init__(self, conditions: Sequence[Condition], movable: Collection[str], rng: Random) -> None:
        self.conditions, self.movable, self.rng = conditions, movable, rng

    def solve(self, draft: Draft) -> Draft | None:
        failures = 0
        for _ in range(min(3 + 2 * len(self.conditions), 30)):
            met = [draft.meets(item) for item in self.conditions]
            if all(met):
                return draft
            unmet = [item for item, done in zip(self.conditions, met, strict=True) if not done]
            equations = [item for item in unmet if item.statement.op is Op.EQ]
            target = self.rng.choice(equations or unmet) if failures else (equations or unmet)[0]
            kept = [
                item for item, done in zip(self.conditions, met, strict=True) if done and item.statement.op is Op.EQ
            ]
            change = next(self._changes(draft, target, equations, kept), None)
            if change:
                draft = draft.changed(change)
            elif (failures := failures + 1) > 1:
                break
        return None

    def _changes(
        self, draft: Draft, target: Condition, equations: list[Condition], kept: list[Condition]
    ) -> Iterator[Direction]:
        """Changes that meet the target, the least disturbing first."""
        rng, statement = self.rng, target.statement
        free = [name for name in self.movable if name in names(statement)]
        rng.shuffle(free)
        if statement.op is Op.EQ or statement.op in ORDERS:
            try:
                goals = [(item, None) for item in equations if item.statement is statement] or [
                    self._goal(draft, target)
                ]
                for name in free:
                    yield from self._linear(draft, goals, kept, [name])
                if kept and free:
                    yield from self._linear(draft, goals, kept, self._joint(free[0], [target, *kept]))
                for name in free if statement.args[0].is_scalar else ():
                    yield from self._along_a_line(draft, (target, goals[0][1]), name)
            except Undefined:
                pass
            if statement.op is Op.EQ:
                yield from self._by_formula(draft, target)
        loose = [name for name in free if not any(name in names(item.statement) for item in kept)]
        for name in (loose or free) * 2:
            style, factor = rng.choice(_REDRAWS), fmpq(10) ** rng.choice((0, 0, 0, 1, -1, 2, -2))
            change = {
                member: draw_value(draft.kind(member), draft.shape(member), style, rng) * factor
                for member in draft.rational_members([name])
            }
            if draft.allows(change) and draft.changed(change).meets(target):
                yield change

    def _goal(self, draft: Draft, condition: Condition) -> Goal:
        """An inequality, as an equation with some slack; with none, now and then, to reach the boundary."""
        greater, strictly = ORDERS[condition.statement.op]
        side = condition.statement.args[0]
        slack = self.rng.choice(_SLACKS) * (1 if greater else -1) * int(strictly or self.rng.random() < 0.6)
        if side.is_scalar:
            return condition, slack
        shape, style = draft.at.shape(side, condition.indices), self.rng.choice((moods.SIGNS, moods.THIN))
        return condition, draw_value(Kind.SPD if strictly else Kind.PSD, shape, style, self.rng) * slack

    def _joint(self, first: str, conditions: Sequence[Condition]) -> list[str]:
        """More names, such that the conditions are still linear in all of them together."""
        chosen = [first]
        for name in self.rng.sample(list(self.movable), len(self.movable)):
            degrees = [degree(item.statement, frozenset([*chosen, name])) for item in conditions]
            if name != first and max(degrees) <= 1 and any(name in names(item.statement) for item in conditions):
                chosen.append(name)
        return chosen

    def _linear(
        self, draft: Draft, goals: Sequence[Goal], kept: list[Condition], unknowns: list[str]
    ) -> Iterator[Direction]:
        chosen = frozenset(unknowns)
        goals = [*goals, *[(item, None) for item in kept if not chosen.isdisjoint(names(item.statement))]]
        if any(degree(_difference(item.statement), chosen) > 1 for item, _ in goals):
            return
        moving = draft.rational_members(chosen)
        scalings = [{member: draft.values[member] for member in moving}]
        bases = [scalings] if moving and draft.kind(moving[0]) in (*ABOVE_ZERO, Kind.PSD) and len(goals) == 1 else []
        basis = [direction for member in moving for direction in directions(member, draft)]
        bases.append(self.rng.sample(basis, min(len(basis), MAX_DIRECTIONS)))
        for each in bases:
            for steps in _solutions(draft, goals, each):
                change = stepped(draft, steps)
                # Zero solves many equations, and tests little.
                if draft.allows(change) and (any(change.values()) or self.rng.random() < 0.4):
                    yield change

    def _along_a_line(self, draft: Draft, goal: Goal, name: str) -> Iterator[Direction]:
        """Rational roots of a scalar equation that happens to be of degree two at most along some line."""
        moving = draft.rational_members([name])
        basis = [direction for member in moving for direction in directions(member, draft)]
        for line in [{member: draft.values[member] for member in moving}, *self.rng.sample(basis, min(len(basis), 2))]:
            r0, r1, r2 = [_residuals([goal], draft.probe(stepped(draft, [(line, t)])))[0] for t in (0, 1, 2)]
            curve = (r2 - 2 * r1 + r0) / 2
            parabola = fmpq_poly([r0, r1 - r0 - curve, curve])
            for root, _ in parabola.roots() if parabola.degree() > 0 else ():
                change = stepped(draft, [(line, root)])
                if draft.allows(change) and draft.changed(change).meets(goal[0]):
                    yield change

    def _by_formula(self, draft: Draft, condition: Condition) -> Iterator[Direction]:
        """For "name = formula" with an irrational value, the formula itself."""
        for symbol, formula in condition.statement.args, condition.statement.args[::-1]:
            if symbol.op is Op.SYMBOL and symbol.data in self.movable and symbol.data not in names(formula):
                try:
                    member = draft.at.member(symbol, condition.indices)
                    value = draft.at.value(formula, condition.indices)
                except Undefined:
                    continue
                if member in draft.values and draft.allows({member: value}):
                    yield {member: value if is_rational(value) else closed(formula, condition.indices)}


def _solutions(
    draft: Draft, goals: Sequence[Goal], basis: Sequence[Direction]
) -> Iterator[list[tuple[Direction, Value]]]:
    """Steps along the basis that solve linear equations: the fewest steps, and then the shortest."""
    start = _residuals(goals, draft.at)
    if not basis:
        return
    draft.budget.spend(len(basis) * (4 + len(start) // 4))
    moved = [_residuals(goals, draft.probe(stepped(draft, [(direction, 1)]))) for direction in basis]
    table = fmpq_mat([[*[column[k] - now for column in moved], -now] for k, now in enumerate(start)])
    reduced, rank = table.rref()
    rows = reduced.tolist()[:rank]
    pivots = [next(k for k, item in enumerate(row) if item) for row in rows]
    if not rows or len(basis) in pivots:
        return
    yield [(basis[pivot], row[-1]) for pivot, row in zip(pivots, rows, strict=True)]
    if rank < len(basis):
        a, b = fmpq_mat([row[:-1] for row in rows]), fmpq_mat([row[-1:] for row in rows])
        yield list(zip(basis, (a.transpose() * (a * a.transpose()).solve(b)).entries(), strict=True))
