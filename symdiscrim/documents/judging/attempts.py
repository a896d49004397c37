"""The statements that one relation is tried as."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ...budget import Budget
from ...language import Doubt, IllShaped, NotationError, TooLarge, Unsupported
from ...language.names import Name
from ...language.tree import Node, Syntax
from ...refute import Screen
from ...terms import Context
from ..meaning.plans import MAX_DEPTH, Choice, Findings, Plan
from ..meaning.statements import Meaning, Sides, meaning_of
from ..page.definitions import Definition
from ..page.lines import Relation
from ..page.page import Page
from ..page.roles import is_figures

MAX_PLANS = 24
PLAN_STEPS = 200
_STEPS = 10**12
_NEXT_DEPTH = {0: 1, 1: 2, 2: MAX_DEPTH}

Restatement = Callable[[Sides], Sides]


def budget_for_claim(seconds: float) -> Budget:
    """Its steps never run out. They are counted so that optional searches end at the same point on any machine."""
    return Budget(_STEPS, seconds)


def spent(budget: Budget) -> float:
    return _STEPS - budget.steps


def as_written(sides: Sides) -> Sides:
    return sides


@dataclass(eq=False)
class Attempt:
    """`restated` turns the relation's sides into those that are tried, which for a solution are another line's."""

    meaning: Meaning
    budget: Budget
    restated: Restatement = as_written
    solved: Relation | None = None

    @cached_property
    def screen(self) -> Screen:
        return Screen(self.meaning.context, self.budget)

    @cached_property
    def fails(self) -> bool:
        return self.screen.rejects(self.meaning.statement)

    @property
    def sources(self) -> tuple[Relation, ...]:
        definitions = [item.source for item in self.meaning.reader.used if item.source]
        return tuple(dict.fromkeys([*filter(None, [self.solved]), *self.meaning.premises, *definitions[::-1]]))

    @property
    def names(self) -> set[Name]:
        return {item.mention.name for item in self.meaning.reader.symbols.by_name.values() if item.mention}


class Attempts:
    """`excluded` are definitions that the relation only repeats."""

    def __init__(
        self, page: Page, at: Relation, context: Context, budget: Budget, excluded: Sequence[Definition]
    ) -> None:
        self.page, self.at, self.context, self.budget, self.excluded = page, at, context, budget, excluded
        self.errors: list[NotationError] = []
        self._findings: dict[Hashable, Findings] = {}
        sides = (at.left.tree, at.right.tree)
        self.has_figures = any(map(is_figures, sides)) or any(side.has(Syntax.MATRIX, Syntax.LIST) for side in sides)
        self.has_figures |= any(
            "." in node.text for side in sides for node in side.walk() if node.kind is Syntax.NUMBER
        )

    def meaning(self, plan: Plan, premises: Sequence[Relation] = (), sides: Sides | None = None) -> Meaning:
        self.budget.spend(PLAN_STEPS)
        sides = sides or Sides.of(self.at)
        key = (sides.left.key, sides.right.key, replace(plan, depth=0))
        earlier = self._findings.get(key) if plan.depth or premises else None
        meaning = meaning_of(self.page, self.at, self.context, plan, premises, sides, self.excluded, earlier)
        if not premises and (plan.depth == 0 or key not in self._findings):
            self._findings[key] = meaning.reader.findings
        return meaning

    def each(
        self, premises: Sequence[Relation] = (), restated: Restatement = as_written, solved: Relation | None = None
    ) -> Iterator[Attempt]:
        """From the most general statement to that with all that the page says written out."""
        plans, seen, sides = [Plan()], set(), restated(Sides.of(self.at))
        for plan in plans:
            try:
                meaning = self.meaning(plan, premises, sides)
            except TooLarge:
                if plan == Plan():
                    raise
                continue
            except NotationError as error:
                self.errors.append(error)
                more = [replace(plan, depth=_NEXT_DEPTH[plan.depth])] if plan.depth < 2 else []
                # The shapes on the page show in which layout its gradients are.
                more += [replace(plan, other=frozenset([Doubt.ROW_GRADIENT]))] if isinstance(error, IllShaped) else []
                if isinstance(error, IllShaped) and self.page.may_be_scalars(self.at.line, sides.left, sides.right):
                    more = [replace(plan, as_scalars=True)]
            else:
                if meaning.reader.transposes_scalar:
                    self.errors.append(Unsupported("a name that is transposed here seems to be a scalar"))
                    continue
                key = (meaning.statement, meaning.context.assumptions)
                if key not in seen:
                    seen.add(key)
                    yield Attempt(meaning, self.budget, restated, solved)
                more = self._fuller(plan, meaning, is_brief=bool(premises or solved))
            plans += [item for item in more if item not in plans][: MAX_PLANS - len(plans)]

    def _fuller(self, plan: Plan, meaning: Meaning, is_brief: bool) -> list[Plan]:
        reader, found = meaning.reader, []
        if reader.could_unfold and plan.depth in _NEXT_DEPTH:
            found.append(replace(plan, depth=MAX_DEPTH if is_brief and plan.depth else _NEXT_DEPTH[plan.depth]))
        if reader.has_classes:
            found.append(replace(plan, by_class=True))
        if reader.has_values and self.has_figures:
            found.append(replace(plan, with_values=True, depth=MAX_DEPTH))
        if reader.has_choice and plan.choice is Choice.NEAREST and not is_brief:
            found += [replace(plan, choice=choice) for choice in (Choice.LAST_SIDE, Choice.EARLIEST)]
        return found


def instead(other: Sides) -> Restatement:
    return lambda _: other


def put_into(row: Relation, unknown: Node) -> Restatement:
    """A solution is checked by putting it into the equation that it solves."""

    def restated(sides: Sides) -> Sides:
        point = Node(Syntax.CHAIN, "", [unknown, Node(Syntax.SIGN, "="), sides.right])
        left, right = (
            Node(Syntax.EVALUATED, "", [Node(Syntax.GROUP, "(", [side.tree]), point]) for side in (row.left, row.right)
        )
        return Sides(left, Node(Syntax.SIGN, "="), right)

    return restated
