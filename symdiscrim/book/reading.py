"""The text of a theorem, read into terms."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from ..language import read, read_context, read_term, to_latex
from ..terms import Context, Definition, Op, Term, build, substitute
from .authoring import Abbreviation, Calculation, Theorem
from .settings import MalformedProof, read_setting, used_by

if TYPE_CHECKING:
    from ..formulas import Formula


class Link(NamedTuple):
    statement: Term
    reasons: tuple[Theorem | Formula | str, ...]


@dataclass(frozen=True, eq=False)
class Derivation:
    """A statement with the prose, the abbreviations and the chains that lead to it."""

    statement: Term
    context: Context  # only what is used, the abbreviations included
    parts: tuple[str | Definition | tuple[Link, ...], ...]
    attained_at: Term | None = None

    @property
    def chains(self) -> list[tuple[Link, ...]]:
        return [part for part in self.parts if isinstance(part, tuple)]

    @property
    def links(self) -> list[Link]:
        return [link for chain in self.chains for link in chain]


@cache
def read_theorem(theorem: Theorem) -> Derivation:
    """Raises NotationError or MalformedProof."""
    reading = read(theorem.statement, read_setting(theorem.setting))
    statement, context = reading.term, reading.context
    if not statement.is_statement:
        raise MalformedProof(f"{theorem.statement} is an expression, not a statement")
    parts: list[str | Definition | tuple[Link, ...]] = []
    attained_at = None
    for entry in theorem.entries:
        if isinstance(entry, str):
            parts.append(entry)
        elif isinstance(entry, Abbreviation):
            context, definition = _abbreviated(context, entry)
            parts.append(definition)
        elif entry.attains:
            attained_at = read_term(entry.first, context)
            parts.append(tuple(_attaining(statement, attained_at, entry, context)))
        else:
            parts.append(tuple(_links(entry.first, entry, context)))
    terms = [statement, *[link.statement for part in parts if isinstance(part, tuple) for link in part]]
    terms += [part.call(part.parameters) for part in parts if isinstance(part, Definition) and part.body]
    return Derivation(statement, used_by(terms, context), tuple(parts), attained_at)


def _abbreviated(context: Context, entry: Abbreviation) -> tuple[Context, Definition]:
    wider = read_context([f"define {entry.definition}"], context)
    added = [item for label, item in wider.definitions.items() if label not in context.definitions]
    if len(added) != 1 or (wider.declarations, wider.assumptions) != (context.declarations, context.assumptions):
        raise MalformedProof(f"an abbreviation needs a new name, and no new variables: {entry.definition}")
    return wider, added[0]


def _links(first: str, chain: Calculation, context: Context) -> Iterator[Link]:
    if not chain.steps:
        raise MalformedProof(f"the chain that starts with {first} has no step")
    previous = first
    for step in chain.steps:
        text = f"{previous} {step.text}"
        reading = read(text, context)
        if len(reading.links) != 1 or not len(previous) <= reading.links[0].sign[0] <= len(text) - len(
            step.text.lstrip()
        ):
            raise MalformedProof(f"a step opens with its one relation sign or arrow: {step.text}")
        yield Link(reading.term, step.reasons)
        previous = text[reading.links[0].sign[1] :]


def _attaining(statement: Term, point: Term, chain: Calculation, context: Context) -> Iterator[Link]:
    if statement.op not in (Op.MAX, Op.MIN) or point.shape != statement.args[2].shape:
        raise MalformedProof(f"{chain.first} is not a value of the variable of a maximum or minimum")
    body, value, variable = statement.args[:3]
    there = substitute(body, {variable: point})
    if not chain.steps:
        yield Link(build.relation(Op.EQ, there, value), ("substitute",))
        return
    yield from _links(to_latex(there), chain, context)
