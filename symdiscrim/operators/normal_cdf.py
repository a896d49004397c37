"""Φ, the distribution function of the standard normal law."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

from flint import arb, fmpq

from ..arithmetic import TooLarge, Value
from ..budget import Budget
from ..terms import ONE, Term, build
from ..terms.build import add, div, exp, mul, neg, sub
from .record import (
    Axiom,
    Instance,
    Operator,
    eq,
    nonneg,
    of_scalar,
    positive,
)

_TWO, _HALF = build.number(2), build.number(Fraction(1, 2))


def _value(budget: Budget, t: Value) -> Value:
    if t == 0:
        return fmpq(1, 2)
    if not abs(t) < 2**30:
        raise TooLarge("the argument of Φ is too large")
    return (-arb(t) / arb(2).sqrt()).erfc() / 2


def _bell(t: Term) -> Term:
    return exp(neg(div(mul(t, t), _TWO)))


def _differential(term: Term, d: Callable[[Term], Term]) -> Term:
    return mul(div(_bell(term.args[0]), build.sqrt(mul(_TWO, build.PI))), d(term.args[0]))


def cdf_reflects(t: Term) -> Instance:
    """Φ(t) + Φ(−t) = 1."""
    return [eq(add(NORMAL_CDF(t), NORMAL_CDF(neg(t))), ONE)]


def cdf_positive(t: Term) -> Instance:
    """Φ(t) > 0."""
    return [positive(NORMAL_CDF(t))]


def cdf_grows(s: Term, t: Term) -> Instance:
    """If s ≤ t, then Φ(s) ≤ Φ(t)."""
    return [nonneg(sub(t, s)), nonneg(sub(NORMAL_CDF(t), NORMAL_CDF(s)))]


def cdf_grows_strictly(s: Term, t: Term) -> Instance:
    """If s < t, then Φ(s) < Φ(t)."""
    return [positive(sub(t, s)), positive(sub(NORMAL_CDF(t), NORMAL_CDF(s)))]


def cdf_tail(t: Term) -> Instance:
    """If t ≤ 0, then Φ(t) ≤ exp(−t²/2) / 2."""
    return [nonneg(neg(t)), nonneg(sub(mul(_HALF, _bell(t)), NORMAL_CDF(t)))]


NORMAL_CDF = Operator(
    "normal_cdf",
    r"\Phi(#)",
    value=_value,
    shape=of_scalar,
    value_differential=_differential,
    axioms=(Axiom(cdf_reflects), Axiom(cdf_positive), Axiom(cdf_grows), Axiom(cdf_grows_strictly), Axiom(cdf_tail)),
    differential=_differential,
    on_balls=lambda t: (1 + (t / arb(2).sqrt()).erf()) / 2,
)
