"""Choosing the counts: sizes, ends of ranges, and other whole numbers."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from random import Random
from typing import NamedTuple

from flint import fmpq

from ..budget import Budget
from ..exact import Member, Undefined, Value
from ..exact.differentials import names
from ..exact.statements import members, ranges_of
from ..terms import Context, Kind, Op, Term
from .draft import Condition, Draft


class Plan(NamedTuple):
    """Sizes are drawn from `low` to `high`. If `roomy`, some are then raised so that inverses can exist."""

    low: int
    high: int
    roomy: bool = True
    fixed: Mapping[str, int] = {}


def instances(statements: Sequence[Term], draft: Draft, context: Context) -> list[Condition]:
    """Each statement at all values of its free indices."""
    return [
        Condition(statement, indices)
        for statement in statements
        for indices in draft.at.instances(statement.free_indices, ranges_of(statement, context), {})
    ]


class Counts:
    def __init__(self, context: Context, nodes: Sequence[Term], constants: Sequence[Value]) -> None:
        self.context, self.nodes = context, nodes
        counts = [item for item in context.declarations.values() if item.kind is Kind.COUNT]
        self.declarations = sorted(counts, key=lambda item: len(item.ranges))
        self.only = Context({item.name: item for item in self.declarations})
        self.landmarks = [int(c.floor()) + step for c in constants if c < 10**6 for step in (0, 1, 2)]
        sizes = [size for item in context.declarations.values() for size in item.symbol.shape]
        sizes += [end for item in context.declarations.values() for limits in item.ranges for end in limits[1:]]
        sizes += [size for node in nodes for size in _sizes_in(node)]
        used = frozenset().union(*map(names, set(sizes)))
        self.structural = [item.name for item in self.declarations if item.name in used]

    @cached_property
    def _floors(self) -> list[tuple[str, Term]]:
        """Pairs of a count and the order of a matrix that is singular unless the count is large enough."""
        found: dict[tuple[str, Term], None] = {}
        hypotheses = {node for item in self.context.assumptions for node in item.walk()}
        for node in self.nodes:
            if node.op in (Op.POWER, Op.DET) or (node.op is Op.EQ and node in hypotheses):
                body = node.args[0]
                order = body.shape[0]
                if body.is_scalar or order is not body.shape[1] or order.free_indices:
                    continue
                inner = {name for item in body.walk() for size in _sizes_in(item) for name in names(size)}
                for name in self.structural:
                    opposed = any(other in names(order) and name in names(size) for other, size in found)
                    if name in inner - names(order) and not opposed:
                        found[name, order] = None
        return list(found)

    def draw(self, plan: Plan, statements: Sequence[Term], rng: Random, budget: Budget) -> dict[Member, Value] | None:
        """Counts that satisfy those of the statements that speak of counts alone."""
        statements = [item for item in statements if names(item) <= self.only.declarations.keys()]
        draft = self._filled({}, plan, rng, budget)
        for name, order in self._floors * 2 if plan.roomy else []:
            least = draft.at.whole(order, {}) + 1
            low = {
                key: fmpq(least + rng.randint(0, 1))
                for key, value in draft.values.items()
                if key[0] == name and value < least
            }
            if low and name not in plan.fixed:
                draft = self._filled({**draft.values, **low}, plan, rng, budget)
        for _ in range(12):
            unmet = next((item for item in instances(statements, draft, self.context) if not draft.meets(item)), None)
            if unmet is None:
                return dict(draft.values)
            draft = self._mended(draft, unmet, plan, rng)
        return None

    def _filled(self, known: Mapping[Member, Value], plan: Plan, rng: Random, budget: Budget) -> Draft:
        """The known counts that still exist, with new ones drawn where a range has grown."""
        values: dict[Member, Value] = {}
        for declaration in self.declarations:
            name = declaration.name
            keys = [(name, ())]
            if declaration.ranges:
                keys = [key for key, _ in members(declaration, Draft(self.only, budget, values).at)]
            high = plan.high if name in self.structural else rng.choice((plan.high, 3 * plan.high, 5 * plan.high))
            for key in keys:
                values[key] = known.get(key) or fmpq(plan.fixed.get(name) or rng.randint(plan.low, high))
        return Draft(self.only, budget, values)

    def _mended(self, draft: Draft, condition: Condition, plan: Plan, rng: Random) -> Draft:
        """One count of the condition changed so that it holds, if that can be done; otherwise changed at random."""
        movable = draft.rational_members(names(condition.statement) - plan.fixed.keys())
        rng.shuffle(movable)
        downwards = rng.random() < 0.3
        for member in movable[:4]:
            now = int(draft.values[member])
            above, below = range(now + 1, now + 13), range(now - 1, max(0, now - 13), -1)
            for number in [*_side_values(condition, draft), *(below if downwards else ()), *above, *self.landmarks]:
                changed = {member: fmpq(max(number, 1))}
                if draft.changed(changed).meets(condition):
                    return self._filled({**draft.values, **changed}, plan, rng, draft.budget)
        changed = {member: fmpq(rng.randint(1, plan.high + 2)) for member in movable[:2]}
        return self._filled({**draft.values, **changed}, plan, rng, draft.budget)


def _side_values(condition: Condition, draft: Draft) -> list[int]:
    """The values of the sides of an equation, one of which a count may have to equal."""
    sides = condition.statement.args if condition.statement.op is Op.EQ else ()
    try:
        return [draft.at.whole(side, condition.indices) for side in sides]
    except Undefined:
        return []


def _sizes_in(node: Term) -> tuple[Term, ...]:
    if node.op in (Op.SUM, Op.PRODUCT):
        return node.args[1:3]
    return node.args if node.op is Op.SYMBOL else () if node.is_scalar else node.shape
