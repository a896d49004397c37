"""Changing a point until it meets conditions, mostly by solving for names in which they are linear."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from random import Random

from flint import fmpq, fmpq_poly

from ..arithmetic import is_rational
from ..exact import Undefined
from ..exact.differentials import names
from ..exact.ratios import solved_for
from ..exact.statements import ORDERS, closed
from ..terms import ONE, Kind, Op, symbols
from . import moods
from .draft import Condition, Draft
from .linear import Direction, Goal, degree, difference, directions, eigenpairs, residuals, solutions, stepped
from .values import ABOVE_ZERO, draw_value

MAX_DIRECTIONS = 90
_SLACKS = (fmpq(1), fmpq(1), fmpq(2), fmpq(1, 2), fmpq(1, 3), fmpq(1, 10), fmpq(1, 1000))
_REDRAWS = (moods.SMALL, moods.FRACTIONS, moods.SIGNS, moods.TURNED, moods.ONES, moods.THIN)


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
            goals: list[Goal] = [(item, None) for item in equations if item.statement is statement]
            trivial: list[Direction] = []  # zero solves many equations, and tests little
            with suppress(Undefined):
                for change in self._solutions(draft, goals or [self._goal(draft, target)], kept, free):
                    if not draft.allows(change):
                        continue
                    if statement.op is not Op.EQ or any(change.values()) or rng.random() < 0.2:
                        yield change
                    trivial.append(change)
            if statement.op is Op.EQ:
                yield from self._by_formula(draft, target)
            yield from trivial if rng.random() < 0.5 else ()
        loose = [name for name in free if not any(name in names(item.statement) for item in kept)]
        for name in (loose or free) * 2:
            style, factor = rng.choice(_REDRAWS), fmpq(10) ** rng.choice((0, 0, 0, 1, -1, 2, -2))
            change = {
                member: draw_value(draft.kind(member), draft.shape(member), style, rng) * factor
                for member in draft.rational_members([name])
            }
            if draft.allows(change) and draft.changed(change).meets(target):
                yield change

    def _solutions(
        self, draft: Draft, goals: list[Goal], kept: list[Condition], free: list[str]
    ) -> Iterator[Direction]:
        goal = goals[0]
        condition = goal[0]
        statement = condition.statement
        signed = [name for name in free if draft.context.declarations[name].kind in (*ABOVE_ZERO, Kind.PSD)]
        if len(signed) > 1 and statement.args[0].is_scalar and statement.op is Op.EQ:
            yield from self._linear(draft, goals, kept, signed)
        for name in free:
            yield from self._linear(draft, goals, kept, [name])
        if len(free) > 1 or (free and kept):
            yield from self._linear(draft, goals, kept, self._joint(free[0], [condition, *kept]))
        if statement.args[0].is_scalar:
            for name in free:
                yield from self._along_a_line(draft, goal, name)
        elif statement.op is Op.EQ and statement.args[0].shape[1] is ONE:
            linear = [item for item in symbols(statement) if item.data in free and item.shape[1] is ONE]
            linear = [item for item in linear if degree(statement, frozenset([item.data])) == 1]
            pair = [next((item for item in linear if item.is_scalar == scalar), None) for scalar in (True, False)]
            found = [draft.at.member(item, condition.indices) for item in pair if item]
            if len(found) == 2 and all(is_rational(draft.values.get(member)) for member in found):
                yield from list(eigenpairs(draft, goal, *found))[:: self.rng.choice((1, 1, -1))]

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
        if any(degree(difference(item.statement), chosen) > 1 for item, _ in goals):
            return
        moving = draft.rational_members(chosen)
        scalings = [{member: draft.values[member] for member in moving}]
        bases: list[Sequence[Direction]]
        bases = [scalings] if moving and draft.kind(moving[0]) in (*ABOVE_ZERO, Kind.PSD) and len(goals) == 1 else []
        basis = [direction for member in moving for direction in directions(member, draft)]
        bases.append(self.rng.sample(basis, min(len(basis), MAX_DIRECTIONS)))
        for each in bases:
            yield from (stepped(draft, steps) for steps in solutions(draft, goals, each))

    def _along_a_line(self, draft: Draft, goal: Goal, name: str) -> Iterator[Direction]:
        """Rational roots of a scalar equation that happens to be of degree two at most along some line."""
        moving = draft.rational_members([name])
        basis = [direction for member in moving for direction in directions(member, draft)]
        scaling: Direction = {member: draft.values[member] for member in moving}
        for line in [scaling, *self.rng.sample(basis, min(len(basis), 2))]:
            r0, r1, r2 = [residuals([goal], draft.probe(stepped(draft, [(line, t)])))[0] for t in (0, 1, 2)]
            curve = (r2 - 2 * r1 + r0) / 2
            parabola = fmpq_poly([r0, r1 - r0 - curve, curve])
            roots = parabola.roots() if parabola.degree() > 0 else []
            for root, _ in self.rng.sample(roots, len(roots)):
                change = stepped(draft, [(line, root)])
                if draft.changed(change).meets(goal[0]):
                    yield change

    def _by_formula(self, draft: Draft, condition: Condition) -> Iterator[Direction]:
        """Where the solution for a name is irrational, the formula for it."""
        equation = closed(*condition)
        candidates = [item for item in symbols(equation) if item.data in self.movable and not item.free_indices]
        for symbol in self.rng.sample(candidates, len(candidates)):
            if formula := solved_for(equation, symbol):
                try:
                    member, value = draft.at.member(symbol, {}), draft.at.value(formula, {})
                except Undefined:
                    continue
                if member in draft.values and draft.allows({member: value}):
                    yield {member: value if is_rational(value) else formula}
