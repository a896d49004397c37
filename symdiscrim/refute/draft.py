"""A point while it is being built."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from ..arithmetic import entries, is_rational
from ..balls import precision
from ..budget import Budget, OutOfBudget, OutOfTime
from ..exact import Evaluator, Matrix, Member, Point, Undefined, Value
from ..exact.differentials import names
from ..exact.evaluation import Indices
from ..exact.statements import correlated_members, has_kind, holds, members
from ..terms import Context, Kind, ShapeError, Term
from .distributions import joint_distribution


@contextmanager
def attempt() -> Iterator[None]:
    """Work that may run out of steps, or meet an undefined value, and is then simply given up."""
    try:
        with precision():
            yield
    except OutOfTime:
        raise
    except (OutOfBudget, Undefined, RecursionError, ShapeError):  # the last two: nested too deeply
        pass


class Condition(NamedTuple):
    """A statement at given values of its free indices."""

    statement: Term
    indices: Indices


@dataclass(frozen=True)
class Draft:
    """Values for the names that are not random. The distribution of the others follows from `spread`."""

    context: Context
    budget: Budget
    values: Mapping[Member, Value]
    indices: Indices = field(default_factory=dict)
    spread: int = 0

    @cached_property
    def at(self) -> Evaluator:
        at = Evaluator(Point(self.values, self.indices), self.context, self.budget)
        moments = {
            member: (at.value(item.moments[0], indices), at.value(item.moments[1], indices))
            for item in self.context.declarations.values()
            if item.kind.is_random
            for member, indices in members(item, at)
        }
        if not moments:
            return at
        self.budget.spend(len(moments) ** 2 + sum(len(entries(mean)) ** 3 for mean, _ in moments.values()))
        covariances = {(x, y): at.value(stated, indices) for x, y, stated, indices in correlated_members(at) if x != y}
        point = replace(at.point, outcomes=joint_distribution(moments, covariances, self.spread))
        return Evaluator(point, self.context, self.budget)

    def changed(self, values: Mapping[Member, Value]) -> Draft:
        return Draft(self.context, self.budget, {**self.values, **values}, self.indices, self.spread)

    def varied(self, member: Member, value: Value) -> Draft:
        """As `changed`, but it starts with what has been evaluated here and does not depend on the member."""
        other = self.changed({member: value})
        if not (self.at.point.outcomes or self.has_formulas):
            known = self.at.memo.items()
            other.at.memo = {
                key: item for key, item in known if member[0] not in names(key[0] if type(key) is tuple else key)
            }
        return other

    def probe(self, values: Mapping[Member, Value]) -> Evaluator:
        """The evaluator after a change, which shares what the change leaves alone."""
        if self.at.point.outcomes or self.has_formulas:
            return self.changed(values).at
        return self.at.moved(values)

    @cached_property
    def has_formulas(self) -> bool:
        return any(isinstance(value, Term) for value in self.values.values())

    def kind(self, member: Member) -> Kind:
        return self.context.declarations[member[0]].kind

    def shape(self, member: Member) -> tuple[int, int] | None:
        value = self.at.values[member]
        return (value.nrows(), value.ncols()) if isinstance(value, Matrix) else None

    def rational_members(self, names: Collection[str]) -> list[Member]:
        return [member for member, value in self.values.items() if member[0] in names and is_rational(value)]

    def allows(self, values: Mapping[Member, Value]) -> bool:
        self.budget.spend(2 * len(values))
        return all(has_kind(value, self.kind(member)) for member, value in values.items())

    def keeps_kinds(self) -> bool:
        """After rows and columns are cut off, which only these kinds may not survive."""
        frail = (Kind.INVERTIBLE, Kind.ORTHOGONAL)
        cut = {member: value for member, value in self.values.items() if self.kind(member) in frail}
        return all(map(is_rational, cut.values())) and self.allows(cut)

    def meets(self, condition: Condition) -> bool:
        try:
            return holds(condition.statement, self.at, condition.indices) is True
        except Undefined:
            return False
