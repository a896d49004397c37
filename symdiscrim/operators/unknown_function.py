"""The nth derivative of an unknown smooth function, at a scalar.

The evaluator takes the function for the polynomial whose coefficients are its column. The kernel knows only
congruence and the chain rule, so what it proves holds for every smooth function.
"""

from __future__ import annotations

from collections.abc import Callable
from math import perm

from flint import fmpq

from .. import arithmetic as ar
from ..arithmetic import Value
from ..budget import Budget
from ..terms import ONE, SCALAR, Op, Shape, Term, build
from .record import Operator, need

COEFFICIENTS = build.number(6)  # of the polynomial that stands for a declared function


def _value(budget: Budget, function: Value, order: Value, t: Value) -> Value:
    n, total = int(order), fmpq(0)
    for k, coefficient in reversed(list(enumerate(ar.entries(function)))[n:]):
        total = ar.times(total, t) + coefficient * perm(k, n)
    return total


def _shape(function: Term, order: Term, t: Term) -> Shape:
    need(function.shape[1] is ONE and not function.is_scalar, "a function is needed, not {}", function)
    need(order.op is Op.NUMBER and order.data >= 0 and order.data.denominator == 1, "an order is a numeral")
    need(t.is_scalar, "a function takes a scalar, not {}", t)
    return SCALAR


def _differential(term: Term, d: Callable[[Term], Term]) -> Term:
    function, order, t = term.args
    need(d(function).op is Op.ZEROS, "a function cannot be a variable")
    return build.mul(UNKNOWN_FUNCTION(function, build.number(order.data + 1), t), d(t))


UNKNOWN_FUNCTION = Operator(
    "unknown_function",
    "#^{(#)}(#)",
    value=_value,
    shape=_shape,
    value_differential=_differential,
    differential=_differential,
)
