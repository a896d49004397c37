"""The side conditions of a statement that a reader needs: in its own names, and only those that can fail."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from ..budget import Budget
from ..kernel.statements import against_zero, literal, own_conditions
from ..terms import Context, Op, Term
from ..verdicts import Status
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
    parts = dict.fromkeys(part for condition in raw for part in _factors(condition))
    # An index that was renamed to avoid a capture repeats a condition that is there under its own letter.
    plain = [part for part in parts if not any("'" in index.data for index in part.free_indices)]
    implied = {against_zero(Op.NE, part.args[0]) for part in plain if part.op is Op.GT}
    return [part for part in plain if part not in implied and not always_holds(part, context)]


def _factors(condition: Term) -> Iterator[Term]:
    """That a product is not zero is said of each factor."""
    value = condition.args[0]
    if condition.op is Op.NE and value.op is Op.MUL and all(arg.is_scalar for arg in value.args):
        factors = value.args
    elif condition.op is Op.NE and (value.op in (Op.DIV, Op.NEG) or (value.op is Op.POWER and literal(value.args[1]))):
        factors = value.args[:1]
    else:
        yield condition
        return
    for factor in factors:
        yield from _factors(against_zero(Op.NE, factor))


def always_holds(condition: Term, context: Context) -> bool:
    verdict = Decision(condition, context, Budget()).brief_verdict()
    return verdict is not None and verdict.status is Status.PROVED
