"""Writes what was inferred of a document as a context file, for its author to edit."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from ..language import NotationError, declaration_line, is_name, read_context, read_name
from ..terms import Context, Kind
from .judging.judge import Judge
from .judging.outcomes import Inferred, Passed, status_of
from .page.lines import Relation
from .reading.extract import ContextLine
from .reading.reader import Document
from .reading.source import Located
from .results import Place

MAX_ROUNDS = 4


class Guess(NamedTuple):
    """A context line, with the place that suggested it. One that is not `active` is only shown, as a comment."""

    text: str
    place: Place | None
    active: bool = True


def _judged(document: Document, lines: list[str], timeout: float) -> Judge:
    items = [ContextLine(Located.at(line, 0)) for line in lines]
    judge = Judge(replace(document, items=[*items, *document.items]), timeout)
    judge.run()
    return judge


def _outcomes(judge: Judge) -> dict[tuple[int, int], str]:
    return {
        relation.order: outcome.reason if isinstance(outcome, Passed) else str(status_of(outcome))
        for relation, outcome in judge.outcomes.items()
    }


def _declarations(judge: Judge) -> Iterator[tuple[str, str, Place]]:
    """Each name that a verdict rests on, with its `let` line and the first place that needs it."""
    for relation, outcome in judge.outcomes.items():
        context = outcome.verdict.context if isinstance(outcome, Inferred) else None
        for name, item in context.declarations.items() if context else ():
            is_own = item.kind is not Kind.COUNT and name not in judge.declared.context.declarations
            if is_own and is_name(name) and all(end.data is not None for limits in item.ranges for end in limits[1:]):
                yield read_name(name).stem, declaration_line(item), judge.page.place(relation)


def _stems(judge: Judge, relation: Relation) -> set[str]:
    """Those of a relation, and of the definitions that it rests on."""
    outcome = judge.outcomes[relation]
    rows = [relation, *(outcome.sources if isinstance(outcome, Inferred) else ())]
    return {item.stem for row in rows for tree in row.line.trees() for item in judge.page.names.mentions(tree)}


def inferred_context(document: Document, timeout: float = 10) -> list[Guess]:
    """The context lines that were inferred for a document. Given back unedited, they change no verdict.

    A line holds for the whole page, where inference goes by sections. So any that would change one is only shown.
    """
    document = document.parts()[0]  # a reset would clear whatever the file says
    first = _judged(document, [], timeout)
    guesses: dict[str, tuple[str, Guess]] = {}
    context = Context()
    for stem, line, place in _declarations(first):
        name = line.partition(":")[0]
        with suppress(NotationError):
            if name not in guesses:
                context = read_context([line], context)
                guesses[name] = stem, Guess(line, place)
    before, shown_only = _outcomes(first), set[str]()
    for attempt in range(MAX_ROUNDS + 1):
        active = [guess.text for stem, guess in guesses.values() if stem not in shown_only]
        after = _outcomes(_judged(document, active, timeout)) if active else before
        changed = [relation for relation in first.outcomes if after.get(relation.order) != before[relation.order]]
        if not changed:
            break
        stems = set().union(*[_stems(first, relation) for relation in changed])
        is_stuck = attempt == MAX_ROUNDS - 1 or stems <= shown_only
        shown_only |= {stem for stem, _ in guesses.values()} if is_stuck else stems
    found = [guess._replace(active=stem not in shown_only) for stem, guess in guesses.values()]
    for relation, standing in first.page.standings.items():
        if standing.head and first.outcomes.get(relation) == Passed("definition") and relation.at == 0:
            found.append(
                Guess(f"define {relation.left.text} = {relation.right.text}", first.page.place(relation), False)
            )
    return found
