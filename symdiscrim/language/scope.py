"""The names of a context, looked up by any of their spellings."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from ..terms import Context, Declaration, Definition, Kind, Op, Term
from .names import Name, read_name

SLOT = "#"


class Entry(NamedTuple):
    name: Name
    meaning: Declaration | Definition

    @property
    def slots(self) -> int:
        return self.name.sub.count(SLOT) + sum(script.count(SLOT) for script in self.name.sup)

    @property
    def arity(self) -> int:
        """How many arguments follow in brackets."""
        return self.meaning.label.count(SLOT) - self.slots if isinstance(self.meaning, Definition) else 0

    @property
    def value(self) -> Term | None:
        """The term that the name stands for, if it needs no indices or arguments."""
        if isinstance(self.meaning, Declaration):
            return self.meaning.symbol
        return None if self.meaning.body is None or self.meaning.parameters else self.meaning.call()


def declared_kind(context: Context, symbol: Term) -> Kind | None:
    """None for a size that is still unknown, and for a name that a page leaves undeclared."""
    return context.kind(symbol) if symbol.data in context.declarations else None


def is_count(context: Context, symbol: Term) -> bool:
    return declared_kind(context, symbol) is Kind.COUNT


def same_name(a: Name, b: Name) -> bool:
    if a.stem != b.stem:
        return False
    return (a.bold, a.sup) == (b.bold, b.sup) and [t for t in a.sub if t != ","] == [t for t in b.sub if t != ","]


def without(context: Context, spelling: str) -> Context:
    """The context with this name neither declared nor defined, however it was spelled."""
    name = read_name(spelling)
    if all(read_name(key).stem != name.stem for key in (*context.declarations, *context.definitions)):
        return context
    return replace(
        context,
        declarations={key: item for key, item in context.declarations.items() if not same_name(read_name(key), name)},
        definitions={key: item for key, item in context.definitions.items() if not same_name(read_name(key), name)},
    )


class Scope:
    """Its tables are made on first use, since many readers only scan their text."""

    def __init__(self, context: Context) -> None:
        self.context = context

    @cached_property
    def by_stem(self) -> dict[str, list[Entry]]:
        found: dict[str, list[Entry]] = {}
        meanings: dict[str, Declaration | Definition] = {**self.context.definitions, **self.context.declarations}
        for spelling, meaning in meanings.items():
            name = read_name(spelling)
            found.setdefault(name.stem, []).append(Entry(name, meaning))
        return found

    @cached_property
    def index_letters(self) -> set[str]:
        ranged = [item.value for declared in self.context.declarations.values() for item in declared.ranges]
        parameters = [item for defined in self.context.definitions.values() for item in defined.parameters]
        return {item.data for item in ranged + parameters if item.op is Op.INDEX}

    def add(self, declaration: Declaration) -> None:
        name = read_name(declaration.name)
        self.by_stem.setdefault(name.stem, []).append(Entry(name, declaration))
        self.context = self.context.declare(declaration)

    def candidates(self, stem: str, bold: bool) -> list[Entry]:
        """Best first: the same weight, a plain name before a family, more of its own superscripts, a function."""
        entries = self.by_stem.get(stem, [])
        if len(entries) < 2:
            return entries
        return sorted(entries, key=lambda e: (e.name.bold != bold, -len(e.name.sup), e.slots, -e.arity))

    def plain(self, stem: str, bold: bool = False) -> Entry | None:
        """What a letter means when it stands alone."""
        bare = (e for e in self.candidates(stem, bold) if not (e.name.sub or e.name.sup or e.arity))
        return next(bare, None)

    def is_count(self, letter: str) -> bool:
        found = self.plain(letter)
        return found is not None and isinstance(found.meaning, Declaration) and found.meaning.kind is Kind.COUNT
