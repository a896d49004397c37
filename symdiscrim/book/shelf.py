"""The theorems of `symdiscrim.proofs`, by chapter and by name."""

from __future__ import annotations

import difflib
import inspect
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any

from .authoring import Mistake, Theorem


class UnknownTheorem(LookupError):
    """No theorem of the book has that name."""


@dataclass(frozen=True)
class Chapter:
    title: str
    introduction: str
    items: tuple[Theorem | Mistake, ...]


@cache
def chapters() -> tuple[Chapter, ...]:
    """A chapter is a module, whose docstring gives its title and then its introduction."""
    found = []
    seen: set[Theorem | Mistake] = set()
    for name in import_module("symdiscrim.proofs").CHAPTERS:
        module = import_module(f"symdiscrim.proofs.{name}")
        title, _, introduction = (inspect.getdoc(module) or name).partition("\n")
        items = [item for item in vars(module).values() if isinstance(item, Theorem | Mistake) and item not in seen]
        seen.update(items)
        found.append(Chapter(title.rstrip("."), " ".join(introduction.split()), tuple(items)))
    return tuple(found)


def theorems() -> list[Theorem]:
    return [item for chapter in chapters() for item in chapter.items if isinstance(item, Theorem)]


def mistakes() -> list[Mistake]:
    return [item for chapter in chapters() for item in chapter.items if isinstance(item, Mistake)]


def is_in_book(theorem: Theorem) -> bool:
    """Nothing is imported to find out, since a theorem of the book cannot be had without importing its chapter."""
    return "symdiscrim.proofs" in sys.modules and theorem in theorems()


def find(name: str) -> Theorem:
    by_name = {item.name: item for item in theorems()}
    wanted = name.strip().lower().replace("-", "_")
    if wanted in by_name:
        return by_name[wanted]
    near = dict.fromkeys([*difflib.get_close_matches(wanted, by_name), *[item for item in by_name if wanted in item]])
    hint = f"did you mean {' or '.join(list(near)[:3])}?" if near else "`symdiscrim derive --list` shows them all"
    raise UnknownTheorem(f"no theorem is called {name!r}; {hint}")


def with_cited(chosen: Iterable[Theorem]) -> list[Theorem]:
    """The theorems, each after all that it rests on."""
    ordered: dict[Theorem, None] = {}
    for item in chosen:
        ordered.update(dict.fromkeys([*with_cited(item.cites), item]))
    return list(ordered)


def lemmas_for(name: str) -> list[dict[str, Any]]:
    """What `by NAME` offers to the search: the certificates of a theorem and of those that it cites."""
    from .checking import certificates

    wanted = find(name)
    return certificates([wanted, *wanted.cites])
