"""Identities that need no search: once multiplied out, their two sides are the same."""

from __future__ import annotations

from typing import Any

from ..kernel.certificate import Writer
from ..terms import Context, Op, Term, unfold

_LEAVES = (Op.SYMBOL, Op.NUMBER, Op.DECIMAL, Op.INDEX, Op.IDENTITY, Op.ZEROS, Op.ONES)
_RATIONAL = frozenset([*_LEAVES, Op.EQ, Op.ADD, Op.NEG, Op.MUL, Op.DIV, Op.TRANSPOSE, Op.POWER, Op.TRACE, Op.SUM])


def outright(statement: Term, context: Context) -> dict[str, Any] | None:
    """The certificate with no steps, for a rational identity that the kernel's normal form is likely to settle."""
    equation = unfold(statement)
    if context.assumptions or equation.op is not Op.EQ or not equation.ops <= _RATIONAL:
        return None
    if not all(_multiplies_out(*item.args) for item in equation.walk() if item.op is Op.POWER):
        return None
    head = Writer().head(statement, context.needed_by(statement))
    return head | {"steps": [], "partitions": [], "ratio": None, "lemmas": []}


def _multiplies_out(base: Term, exponent: Term) -> bool:
    if exponent.op is not Op.NUMBER or exponent.data.denominator > 1:
        return False
    if exponent.data >= 0 or base.is_scalar:
        return True
    return not base.has(Op.ADD, Op.SUM) and all(item.shape[0] is item.shape[1] for item in base.walk())
