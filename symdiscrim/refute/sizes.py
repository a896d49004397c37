"""Choosing the counts: sizes, ends of ranges, and other whole numbers."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from random import Random
from typing import NamedTuple

from flint import fmpq

from ..arithmetic import is_rational
from ..budget import Budget, OutOfBudget
from ..exact import Evaluator, Member, Point, Undefined, Value
from ..exact.differentials import names
from ..exact.statements import members, ranges_of
from ..terms import ONE, ZERO, Context, Kind, Op, Term, build, unfold
from .draft import Condition, Draft

MAX_CONSTANTS = 12
CONSTANT_STEPS = 2_000


class Plan(NamedTuple):
    """Sizes are drawn from `low` to `high`. If `roomy`, some are then raised so that inverses can exist."""

    low: int
    high: int
    roomy: bool = True
    fixed: Mapping[str, int] = {}
    widths: Sequence[int] = (1, 3, 5)  # multiples of `high`, for the counts that are not sizes


def instances(statements: Sequence[Term], draft: Draft, context: Context) -> list[Condition]:
    """Each statement at all values of its free indices."""
    return [
        Condition(statement, indices)
        for statement in statements
        for indices in draft.at.instances(statement.free_indices, ranges_of(statement, context), {})
    ]


class Counts:
    def __init__(self, context: Context, nodes: Sequence[Term]) -> None:
        self.context, self.nodes = context, nodes
        counts = [item for item in context.declarations.values() if item.kind is Kind.COUNT]
        self.declarations = sorted(counts, key=lambda item: len(item.ranges))
        self.only = Context({item.name: item for item in self.declarations})
        sizes = [size for item in context.declarations.values() for size in item.symbol.shape]
        sizes += [end for item in context.declarations.values() for limits in item.ranges for end in limits[1:]]
        sizes += [size for node in nodes for size in _sizes_in(node)]
        used = frozenset().union(*map(names, set(sizes)))
        self.structural = [item.name for item in self.declarations if item.name in used]

    @cached_property
    def unbounded(self) -> list[str]:
        """The sizes that no assumption gives as the numeral 1."""
        equations = [unfold(item).args for item in self.context.assumptions if item.op is Op.EQ]
        given = {side.data for sides in equations if ONE in sides for side in sides if side.op is Op.SYMBOL}
        return [name for name in self.structural if name not in given]

    @cached_property
    def constants(self) -> list[Value]:
        """The sizes of the numbers that are written out, such as 26 or 10^15, other than 0 and 1."""
        at, found = Evaluator(Point(), self.context, Budget(CONSTANT_STEPS)), set()
        for node in self.nodes:
            if node.op in (Op.NUMBER, Op.POWER, Op.DIV, Op.MUL) and node.is_scalar and not names(node):
                with suppress(Undefined, OutOfBudget):
                    value = at.value(node, {})
                    if is_rational(value) and value.height_bits() < 400:
                        found.add(abs(value))
        return sorted(found - {fmpq(0), fmpq(1)}, key=lambda item: (item.height_bits(), item))[-MAX_CONSTANTS:]

    @cached_property
    def landmarks(self) -> list[int]:
        """Counts at and just past the constants."""
        return [int(c.floor()) + step for c in self.constants if 1 < c < 10**6 for step in (0, 1, 2)]

    @cached_property
    def freedoms(self) -> list[Term]:
        """That differences such as n - G are positive. No claim may rely on it, but readers expect it of examples."""
        sums = [node for node in self.nodes if node.op is Op.ADD and node.is_scalar and not node.free_indices]
        sums = [node for node in sums if node.args[-1].op is Op.NEG and names(node.args[0])]
        return [build.relation(Op.GT, node, ZERO) for node in sums if names(node) <= self.only.declarations.keys()]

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
        if plan.roomy and self.freedoms:
            if natural := self._meeting([*statements, *self.freedoms], draft, plan, rng, 5):
                return natural
            if not plan.fixed and len(self.freedoms) > 1:
                self.freedoms.pop()  # perhaps they contradict each other
        return self._meeting(statements, draft, plan, rng, 12)

    def _meeting(
        self, statements: Sequence[Term], draft: Draft, plan: Plan, rng: Random, rounds: int
    ) -> dict[Member, Value] | None:
        for _ in range(rounds):
            unmet = next((item for item in instances(statements, draft, self.context) if not draft.meets(item)), None)
            if unmet is None:
                return dict(draft.values)
            if names(unmet.statement) <= plan.fixed.keys():
                break
            draft = self._mended(draft, unmet, plan, rng)
        return None

    def _filled(self, known: Mapping[Member, Value], plan: Plan, rng: Random, budget: Budget) -> Draft:
        """The known counts that still exist, with new ones drawn where a range has grown."""
        values: dict[Member, Value] = {}
        for declaration in self.declarations:
            name = declaration.name
            keys: list[Member] = [(name, ())]
            if declaration.ranges:
                keys = [key for key, _ in members(declaration, Draft(self.only, budget, values).at)]
            high = plan.high if name in self.structural else plan.high * rng.choice(plan.widths)
            for key in keys:
                values[key] = known.get(key) or fmpq(plan.fixed.get(name) or rng.randint(plan.low, high))
        return Draft(self.only, budget, values)

    def _mended(self, draft: Draft, condition: Condition, plan: Plan, rng: Random) -> Draft:
        """One count of the condition changed so that it holds, if that can be done; otherwise changed at random."""
        movable = draft.rational_members(names(condition.statement) - plan.fixed.keys())
        rng.shuffle(movable)
        downwards = rng.random() < 0.3
        changes = [(member, number) for member in movable for number in _side_values(condition, draft)]
        for member in movable[:3]:
            now = int(draft.values[member])
            above = [now + step for step in (1, 2, 3, 4, 5, 6, 8, 11, 15, 40, 100)]
            above = [number for number in above if number < 20 or member[0] not in self.structural]
            below = range(now - 1, max(0, now - 8), -1) if downwards else ()
            changes += [(member, number) for number in (*below, *above, *self.landmarks)]
        for member, number in dict.fromkeys(changes):
            if number >= 1 and draft.changed({member: fmpq(number)}).meets(condition):
                return self._filled({**draft.values, member: fmpq(number)}, plan, rng, draft.budget)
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
