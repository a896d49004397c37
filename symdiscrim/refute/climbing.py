"""Local search towards a point where some inequalities all hold. Floats steer it, and each point is rational."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache
from random import Random

from flint import arb, arb_mat, fmpq

from ..arithmetic import entries, identity
from ..exact import Matrix, Member, Undefined, Value
from ..exact.statements import ORDERS
from ..terms import Kind, Op, Term
from .draft import Draft
from .linear import directions, stepped
from .logic import Way
from .sampler import Sampler
from .solving import Solver
from .values import rotation

Move = Callable[[Value], dict[Member, Value]]
_LENGTHS = [fmpq(1), fmpq(1), fmpq(1, 2), fmpq(1, 4), fmpq(1, 10), fmpq(1, 50), fmpq(3)]
PATIENCE = 14  # moves in a row that gain nothing


def is_inequality(relation: Term) -> bool:
    return relation.op in ORDERS or (relation.op is Op.NOT and relation.args[0].op in ORDERS)


@lru_cache(maxsize=256)
def _summands(term: Term) -> list[Term]:
    if term.op in (Op.ADD, Op.NEG, Op.NAMED):
        return [item for arg in (term.args if term.op is Op.ADD else term.args[:1]) for item in _summands(arg)][:20]
    return [term]


def margin(relation: Term, draft: Draft, relative: bool) -> float:
    """By how much an inequality holds; if `relative`, as a share of the size of its terms."""
    if relation.op is Op.NOT:
        return -margin(relation.args[0], draft, relative)
    a, b = [draft.at.value(side, draft.indices) for side in relation.args]
    gap = a - b if ORDERS[relation.op][0] else b - a
    if isinstance(gap, Matrix):
        draft.budget.spend(5 * gap.nrows() ** 2)
        gap = min(float(value.real) for value in arb_mat(gap + gap.transpose()).mid().eig(algorithm="approx")) / 2
    if not relative:
        return float(arb(gap))
    terms = [draft.at.value(item, draft.indices) for side in relation.args for item in _summands(side)]
    scale = sum((abs(item) for term in terms for item in entries(term)), arb(0))
    return float(gap / scale) if scale > 0 else 0.0


class Climb:
    """With `rescaling`, the only move is to multiply all the values of one name, which is cheap at large sizes."""

    def __init__(self, way: Way, sampler: Sampler, relative: bool, rescaling: bool = False) -> None:
        self.sampler, self.rng, self.relative, self.rescaling = sampler, sampler.rng, relative, rescaling
        self.inequalities = [item for item in way if is_inequality(item)]
        self.kept = tuple(item for item in way if not is_inequality(item))

    def height(self, draft: Draft | None) -> float:
        try:
            found = min(margin(item, draft, self.relative) for item in self.inequalities) if draft else -math.inf
        except Undefined:
            return -math.inf
        return -math.inf if math.isnan(found) else found

    def ascend(self, draft: Draft) -> Iterator[Draft]:
        """Ever higher points of the context."""
        sampler = self.sampler
        conditions = sampler.conditions(draft, (*sampler.constraints, *self.kept))
        solver = Solver(conditions, sampler.movable, self.rng)
        moving = draft.rational_members(sampler.movable)
        height, idle = self.height(draft), 0
        while moving and idle < (2 * len(sampler.movable) if self.rescaling else PATIENCE + len(moving)):
            move, start = self._move(draft, self.rng.choice(moving)), draft

            def attempt(length: Value, move: Move = move, start: Draft = start) -> tuple[float, Draft | None]:
                change = move(length)
                moved = solver.solve(start.changed(change)) if start.allows(change) else None
                return self.height(moved), moved

            best, found = _line_search(attempt, height, self.rng.choice(_LENGTHS))
            idle = 0 if best > height + 1e-4 * abs(height) else idle + 1
            if found and best > height:
                height, draft = best, found
                yield draft

    def _move(self, draft: Draft, member: Member) -> Move:
        """A random line or curve through the value, which is where it starts at length zero."""
        rng, value, kind, shape = self.rng, draft.values[member], draft.kind(member), draft.shape(member)
        choice = 0 if self.rescaling else rng.random()
        if kind is Kind.COUNT:
            return lambda t: {member: value + (t.ceil() if t > 0 else t.floor())}
        if kind is Kind.ORTHOGONAL:
            return _turning(member, value, rng)
        if choice < 0.2:
            scaled = draft.rational_members([member[0]]) if choice < 0.1 else [member]
            return lambda t: {key: draft.values[key] * _factor(t) for key in scaled}
        if shape and kind in (Kind.PSD, Kind.SPD) and choice < 0.75:
            i, j = rng.randrange(shape[0]), rng.randrange(shape[0])

            def congruent(t: Value) -> dict[Member, Value]:
                change = identity(shape[0])
                change[i, j] = _factor(t) if i == j else t
                return {member: change * value * change.transpose()}

            return congruent
        line = rng.choice(directions(member, draft))
        size = _short(max(float(abs(arb(item))) for item in entries(value)), 1) or 1
        return lambda t: stepped(draft, [(line, t * size)])


def _turning(member: Member, value: Value, rng: Random) -> Move:
    if not isinstance(value, Matrix) or value.nrows() == 1:
        return lambda t: {member: -value}
    i, j = rng.sample(range(value.nrows()), 2)
    return lambda t: {member: value * rotation(value.nrows(), i, j, (1 - t * t) / (1 + t * t), 2 * t / (1 + t * t))}


def _factor(t: Value) -> Value:
    return 1 + t if t >= 0 else 1 / (1 - t)


def _short(number: float, digits: int) -> Value:
    fraction = Fraction(f"{number:.{digits - 1}e}") if math.isfinite(number) else Fraction(0)
    return fmpq(fraction.numerator, fraction.denominator)


def _line_search(
    attempt: Callable[[Value], tuple[float, Draft | None]], height: float, length: Value
) -> tuple[float, Draft | None]:
    """The best of a step each way, the top of the parabola through them, and longer steps while they gain."""
    ahead, behind = attempt(length), attempt(-length)
    best, length_of_best = (ahead, length) if ahead[0] >= behind[0] else (behind, -length)
    bend = ahead[0] + behind[0] - 2 * height
    if math.isfinite(bend) and bend < 0:
        top = float(length) * (behind[0] - ahead[0]) / (2 * bend)
        fraction = Fraction(top).limit_denominator(10**6) if abs(top) < 1e12 else Fraction(0)
        step = fmpq(fraction.numerator, fraction.denominator) if fraction.denominator < 1000 else _short(top, 3)
        best = max(best, attempt(step), key=lambda pair: pair[0]) if step else best
    for _ in range(8 if best[0] > height else 0):
        length_of_best *= 4
        further = attempt(length_of_best)
        if not further[0] > best[0]:
            break
        best = further
    return best
