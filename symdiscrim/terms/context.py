"""What a claim is read in: declared names, definitions and assumptions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import NamedTuple

from . import build
from .substitution import substitute, symbols, unfold
from .tree import ONE, Op, Term


class Kind(StrEnum):
    REAL = auto()
    POSITIVE = auto()
    COUNT = auto()
    VECTOR = auto()
    MATRIX = auto()
    SYMMETRIC = auto()
    PSD = auto()
    SPD = auto()
    INVERTIBLE = auto()
    ORTHOGONAL = auto()
    DIAGONAL = auto()
    RANDOM = auto()
    NORMAL = auto()
    FUNCTION = auto()  # smooth, of one scalar. Its symbol is a column, and stands only in `unknown_function`

    @property
    def is_random(self) -> bool:
        return self in (Kind.RANDOM, Kind.NORMAL)


class Range(NamedTuple):
    """`value` is a whole number from `low` to `high`."""

    value: Term
    low: Term
    high: Term


@dataclass(frozen=True)
class Declaration:
    """A `let` line for one name. A family's symbol carries the indices of its `ranges`, outermost first."""

    symbol: Term
    kind: Kind
    ranges: tuple[Range, ...] = ()
    moments: tuple[Term, ...] = ()  # the mean and covariance of a random vector
    origin: str = field(default="", compare=False)  # where it was said, such as "line 9"

    @property
    def name(self) -> str:
        return self.symbol.data

    def _binding(self, indices: Sequence[Term]) -> dict[Term, Term]:
        return dict(zip(self.symbol.args[2:], indices, strict=True))

    def at(self, indices: Sequence[Term]) -> Term:
        """The member of the family with these indices."""
        return substitute(self.symbol, self._binding(indices)) if indices or self.symbol.args[2:] else self.symbol

    def ranges_at(self, member: Term) -> list[Range]:
        """What the indices of a member must satisfy for it to exist."""
        binding = self._binding(member.args[2:])
        return [Range(*[substitute(part, binding) for part in item]) for item in self.ranges]

    def moments_at(self, member: Term) -> list[Term]:
        return [substitute(moment, self._binding(member.args[2:])) for moment in self.moments]


@dataclass(frozen=True)
class Definition:
    """A `define` line. `label` has a # for each parameter: indices first, then arguments."""

    label: str
    parameters: tuple[Term, ...]
    body: Term | None  # None when a parameter has no declared shape, so that `source` is read anew at each call
    source: str = field(default="", compare=False)
    origin: str = field(default="", compare=False)

    def call(self, arguments: Sequence[Term] = ()) -> Term:
        assert self.body is not None
        body = substitute(self.body, dict(zip(self.parameters, arguments, strict=True)))
        return build.named(self.label, body, arguments)


@dataclass(frozen=True)
class Context:
    """Names are spelled as declared, with a # for each index. Every size and end of a range is a declared count.

    A point satisfies the context when each name has a value of its kind, each covariance is psd, and each assumption
    is defined and true, for all values of its free indices that lie in `index_ranges`.
    """

    declarations: Mapping[str, Declaration] = field(default_factory=dict)
    definitions: Mapping[str, Definition] = field(default_factory=dict)
    assumptions: tuple[Term, ...] = ()

    def declare(self, *declarations: Declaration) -> Context:
        return Context(
            {**self.declarations, **{item.name: item for item in declarations}}, self.definitions, self.assumptions
        )

    def define(self, definition: Definition) -> Context:
        return Context(self.declarations, {**self.definitions, definition.label: definition}, self.assumptions)

    def assume(self, *statements: Term) -> Context:
        return Context(self.declarations, self.definitions, self.assumptions + statements)

    def kind(self, symbol: Term) -> Kind:
        return self.declarations[symbol.data].kind

    def index_ranges(self, term: Term) -> list[Range]:
        """The ranges of a term's free indices, from the families that they index; an index may have several."""
        if not term.free_indices:
            return []
        found: dict[Range, None] = {}
        seen: set[tuple[Term, frozenset[Term]]] = set()

        def visit(item: Term, free: frozenset[Term]) -> None:
            free &= item.free_indices
            if not free or (item, free) in seen:
                return
            seen.add((item, free))
            ranges = self.declarations[item.data].ranges_at(item) if item.op is Op.SYMBOL else []
            for candidate in [Range(item.args[1], ONE, item.args[0])] if item.op is Op.UNIT else ranges:
                if candidate.value in free and all(part.free_indices <= free for part in candidate):
                    found[candidate] = None
            binds = item.op in (Op.SUM, Op.PRODUCT)
            for position, arg in enumerate(item.args):
                visit(arg, free - {item.args[0]} if binds and position in (0, 3) else free)

        visit(unfold(term), term.free_indices)
        return list(found)

    def needed_by(self, *terms: Term) -> Context:
        """The assumptions, and only the declarations that they or these terms use, in their declared order."""
        names: set[str] = set()
        pending = [*terms, *self.assumptions]
        while pending:
            for item in symbols(pending.pop()):
                if item.data not in names:
                    names.add(item.data)
                    declaration = self.declarations[item.data]
                    pending += [*declaration.moments, *[part for limits in declaration.ranges for part in limits]]
        needed = {name: item for name, item in self.declarations.items() if name in names}
        return Context(needed, self.definitions, self.assumptions)
