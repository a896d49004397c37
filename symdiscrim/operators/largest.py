"""The largest entry of a column."""

from __future__ import annotations

from flint import arb

from .. import arithmetic as ar
from ..arithmetic import Value
from ..terms import ONE, SCALAR, Range, Shape, Term
from ..terms.build import sub
from .record import (
    Axiom,
    Instance,
    Operator,
    entry,
    need,
    nonneg,
    spans,
)


def maximum(items: list[Value]) -> Value:
    best, *others = items
    for item in others:
        best = max(best, item) if ar.is_rational(best) and ar.is_rational(item) else arb(best).max(item)
    return best


def _shape(v: Term) -> Shape:
    need(v.shape[1] is ONE, "the largest entry is that of a column, not of {}", v)
    return SCALAR


def largest_above(v: Term, k: Term) -> Instance:
    """vₖ ≤ max v."""
    return [nonneg(sub(LARGEST(v), entry(v, k)))]


def largest_least(j: Range, v: Term, c: Term) -> Instance:
    """If vⱼ ≤ c for every j, then max v ≤ c."""
    spans(j, v.shape[0])
    return [nonneg(sub(c, entry(v, j.value))), nonneg(sub(c, LARGEST(v)))]


LARGEST = Operator(
    "largest",
    r"\operatorname{largest}(#)",
    value=lambda budget, v: maximum(ar.entries(v)),
    shape=_shape,
    words=("largest",),
    axioms=(Axiom(largest_above, whole=True), Axiom(largest_least, over=True)),
)
