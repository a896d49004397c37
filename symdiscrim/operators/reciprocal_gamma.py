"""1 / Γ, which is defined everywhere. It is zero at the poles of Γ."""

from __future__ import annotations

from fractions import Fraction
from math import factorial

from flint import arb, fmpq

from ..arithmetic import TooLarge, Value
from ..budget import Budget
from ..terms import ONE, Term, build
from ..terms.build import add, mul, power, sub
from .record import (
    Axiom,
    Instance,
    Operator,
    eq,
    of_scalar,
    positive,
)


def _value(budget: Budget, t: Value) -> Value:
    if not abs(t) < 2**12:
        raise TooLarge("the argument of Γ is too large")
    if isinstance(t, fmpq) and t.q == 1:
        return fmpq(1, factorial(int(t) - 1)) if t > 0 else fmpq(0)
    return arb(t).rgamma()


def gamma_step(t: Term) -> Instance:
    """Γ(t + 1) = t Γ(t)."""
    return [eq(RECIPROCAL_GAMMA(t), mul(t, RECIPROCAL_GAMMA(add(t, ONE))))]


def gamma_positive(t: Term) -> Instance:
    """If t > 0, then Γ(t) > 0."""
    return [positive(t), positive(RECIPROCAL_GAMMA(t))]


def gamma_one() -> Instance:
    """Γ(1) = 1."""
    return [eq(RECIPROCAL_GAMMA(ONE), ONE)]


def gamma_duplication(t: Term) -> Instance:
    """Γ(t) Γ(t + 1/2) = 2¹⁻²ᵗ √π Γ(2t) (Legendre)."""
    twice, shifted = add(t, t), add(t, build.number(Fraction(1, 2)))
    factor = mul(power(build.number(2), sub(ONE, twice)), build.sqrt(build.PI))
    return [eq(mul(factor, RECIPROCAL_GAMMA(t), RECIPROCAL_GAMMA(shifted)), RECIPROCAL_GAMMA(twice))]


RECIPROCAL_GAMMA = Operator(
    "reciprocal_gamma",
    r"\operatorname{rgamma}(#)",
    value=_value,
    shape=of_scalar,
    words=("rgamma",),
    axioms=(Axiom(gamma_step), Axiom(gamma_positive), Axiom(gamma_one), Axiom(gamma_duplication)),
    on_balls=lambda t: 1 / t.gamma(),
)
