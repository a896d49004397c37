"""The natural logarithm."""

from __future__ import annotations

from collections.abc import Callable

from .. import arithmetic as ar
from ..terms import ONE, ZERO, Op, Range, Term, build
from ..terms.build import add, div, exp, log, mul, sub
from .record import Axiom, Instance, Operator, eq, nonneg, nonzero, positive


def _value_differential(term: Term, d: Callable[[Term], Term]) -> Term:
    a = term.args[0]
    while a.op is Op.MUL and a.args[0].is_scalar and d(a.args[0]) is ZERO:  # so that a factor 2π drops out
        a = a.args[1]
    return div(d(a), a)


def log_product(a: Term, b: Term) -> Instance:
    """log(ab) = log a + log b."""
    return [eq(log(mul(a, b)), add(log(a), log(b)))]


def tangent(a: Term) -> Instance:
    """log a ≤ a − 1."""
    return [nonneg(sub(sub(a, ONE), log(a)))]


def tangent_strict(a: Term) -> Instance:
    """log a < a − 1 unless a = 1."""
    return [nonzero(sub(a, ONE)), positive(sub(sub(a, ONE), log(a)))]


def log_over_range(j: Range, a: Term) -> Instance:
    """If aⱼ > 0, then ∏ aⱼ = exp Σ log aⱼ."""
    return [positive(a), eq(build.product(*j, a), exp(build.summation(*j, log(a))))]


LOGARITHM = Operator(
    "log",
    r"\log(#)",
    value=lambda budget, a: ar.log(a),
    op=Op.LOG,
    sympy="log",
    value_differential=_value_differential,
    domain=lambda a: [build.relation(Op.GT, a, ZERO)],
    axioms=(
        Axiom(log_product),
        Axiom(tangent),
        Axiom(tangent_strict),
        Axiom(log_over_range, over=True),
    ),
    differential=lambda term, d: div(d(term.args[0]), term.args[0]),
)
