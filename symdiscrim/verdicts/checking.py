"""The verdict on a claim as it was typed: each of its links, under each reading that is open."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from ..budget import Budget
from ..language import (
    OPEN_DOUBTS,
    IllShaped,
    Link,
    NotationError,
    Reading,
    UndeclaredName,
    readings,
    require_statement,
    use_of,
)
from ..terms import Context, Op, Term, build
from .deciding import decide
from .repairs import with_repairs
from .verdict import Status, Verdict, worst

# Links with these signs compose, to the first of them that occurs.
_COMPOSING = (
    (Op.LT, Op.LE, Op.EQ),
    (Op.GT, Op.GE, Op.EQ),
    (Op.SUCC, Op.SUCCEQ, Op.EQ),
    (Op.PREC, Op.PRECEQ, Op.EQ),
    (Op.IMPLIES, Op.IFF),
)


def invalid(error: NotationError, claim: str) -> Verdict:
    message = error.message
    if error.source != claim:
        message = f"in the context: {message}"
    elif isinstance(error, UndeclaredName):
        message += "; " + (use_of(error.name) or f"add a line such as: let {error.name.latex()}: real")
    return Verdict(Status.INVALID, message, claim, source=error.source, span=(error.start, error.end))


def check_text(
    text: str, context: Context, timeout: float = 10, lemmas: Sequence[Any] = (), repairs: bool = True
) -> Verdict:
    """A claim is refuted only if it is under every reading that the notation leaves open."""
    budget = Budget(seconds=timeout)
    try:
        found = [require_statement(reading, text) for reading in readings(text, context, OPEN_DOUBTS)]
    except NotationError as error:
        verdict = invalid(error, text)
        return with_repairs(verdict, context, timeout) if repairs and isinstance(error, IllShaped) else verdict
    verdict = _check_links(text, found[0], budget, lemmas)
    for reading in found[1:] if verdict.status in (Status.REFUTED, Status.UNDECIDED) else []:
        other = _check_links(text, reading, budget, lemmas)
        if other.status.rank > verdict.status.rank:
            return other
    if repairs and verdict.status is Status.REFUTED:
        return with_repairs(verdict, context, budget.seconds_left())
    return verdict


def _check_links(text: str, reading: Reading, budget: Budget, lemmas: Sequence[Any]) -> Verdict:
    def decided(statement: Term, span: tuple[int, int] | None, **hints: Any) -> Verdict:
        verdict = decide(statement, reading.context, budget.seconds_left(), text, lemmas, **hints)
        return replace(verdict, span=span, notes=reading.notes + verdict.notes)

    verdicts = []
    for link in reading.links:
        verdicts.append(decided(link.statement, (link.sign[0], link.right[1])))
        if verdicts[-1].status is Status.REFUTED:
            return verdicts[-1]
    if len(verdicts) == 1:
        return verdicts[0]
    result = worst(verdicts)
    if (ends := _ends(reading.links)) is not None:
        whole = decided(ends, (0, len(text)), steps=tuple(link.statement for link in reading.links))
        if whole.status.rank < result.status.rank:
            return replace(whole, message=f"between the two ends of the chain, {whole.message}", links=tuple(verdicts))
    if result.status is Status.PROVED:
        conditions = tuple(dict.fromkeys(item for verdict in verdicts for item in verdict.conditions))
        axioms = tuple(dict.fromkeys(item for verdict in verdicts for item in verdict.axioms))
        message = max(verdicts, key=lambda verdict: len(verdict.conditions)).message
        result = Verdict(Status.PROVED, message, text, conditions=conditions, axioms=axioms, notes=result.notes)
        result = replace(result, statement=reading.term, context=reading.context)
    return replace(result, links=tuple(verdicts))


def _ends(links: Sequence[Link]) -> Term | None:
    """What a chain says of its first and last sides. True links need not compose: a middle one may be undefined."""
    parts = [link.statement for link in links]
    signs = {part.op for part in parts}
    family = next((family for family in _COMPOSING if signs <= set(family)), None)
    if family is None or any(a.args[1] is not b.args[0] for a, b in pairwise(parts)):
        return None
    op = next(op for op in family if op in signs)
    return build.make(op, (parts[0].args[0], parts[-1].args[1]))
