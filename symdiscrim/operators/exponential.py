"""The exponential of a scalar."""

from __future__ import annotations

from .. import arithmetic as ar
from ..terms import Op, Term
from ..terms.build import add, exp, mul
from .record import Axiom, Instance, Operator, eq


def exp_sum(a: Term, b: Term) -> Instance:
    """exp(a + b) = exp a · exp b."""
    return [eq(exp(add(a, b)), mul(exp(a), exp(b)))]


EXPONENTIAL = Operator(
    "exp",
    r"\exp(#)",
    value=lambda budget, a: ar.exp(a),
    op=Op.EXP,
    sympy="exp",
    value_differential=lambda term, d: mul(term, d(term.args[0])),
    axioms=(Axiom(exp_sum),),
    differential=lambda term, d: mul(term, d(term.args[0])),
)
