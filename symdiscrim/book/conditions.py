"""The side conditions of a statement that a reader needs: in its own names, and only those that can fail."""

from __future__ import annotations

from functools import lru_cache

from ..budget import Budget
from ..kernel.statements import own_conditions
from ..terms import Context, Op, Term
from ..verdicts import Status
from ..verdicts.conditions import needed
from ..verdicts.deciding import Decision
from .reading import Derivation


@lru_cache(maxsize=256)
def side_conditions(derivation: Derivation) -> list[Term]:
    statement, context = derivation.statement, derivation.context
    raw = [
        condition
        for term in reversed(list(statement.walk()))
        if term.op in (Op.DIV, Op.POWER, Op.LOG)
        for condition in own_conditions(term, context)
        if condition.op is not Op.EQ
    ]
    # An index that was renamed to avoid a capture repeats a condition that is there under its own letter.
    plain = [part for part in needed(raw, context) if not any("'" in index.data for index in part.free_indices)]
    return [part for part in plain if not always_holds(part, context)]


def always_holds(condition: Term, context: Context) -> bool:
    verdict = Decision(condition, context, Budget()).brief_verdict()
    return verdict is not None and verdict.status is Status.PROVED
