"""A claim that is an offered theorem over again, in whatever letters, needs no search: it has that certificate."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from ..budget import Budget
from ..kernel import Rejected, verify
from ..kernel.certificate import Reader
from ..terms import Context, Op, Term

_NAMED = (Op.SYMBOL, Op.NAMED)
Names = dict[str, str]


def restated(lemmas: Sequence[Any], statement: Term, context: Context, budget: Budget) -> dict[str, Any] | None:
    for lemma in lemmas:
        theorem = Reader(lemma)
        names = _renaming(theorem.statement, statement, {})
        for needed in theorem.context.assumptions:
            found = (_renaming(needed, given, names) for given in context.assumptions if names is not None)
            names = next((item for item in found if item is not None), None)
        if names is not None:
            table = [[op, args, names.get(data, data) if op in _NAMED else data] for op, args, data in lemma["terms"]]
            with suppress(Rejected):
                verify(certificate := {**lemma, "terms": table}, statement, context, budget)
                return certificate
    return None


def _renaming(old: Term, new: Term, known: Names) -> Names | None:
    """The new name for each old one, if the two terms differ in nothing else."""
    names, seen, pending = dict(known), set(), [(old, new)]
    while pending:
        a, b = pair = pending.pop()
        data = names.setdefault(a.data, b.data) if a.op in _NAMED else a.data
        if (a.op, data, len(a.args)) != (b.op, b.data, len(b.args)):
            return None
        if pair not in seen:
            seen.add(pair)
            pending += zip(a.args, b.args, strict=True)
    return names
