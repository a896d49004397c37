"""The Euclidean norm of a vector, and the Frobenius norm of a matrix."""

from __future__ import annotations

from flint import arb, fmpq

from .. import arithmetic as ar
from ..arithmetic import Value
from ..budget import Budget
from ..terms import Op, build
from ..terms.build import div, mul, trace, transpose
from .record import (
    Operator,
    nonneg,
)


def _value(budget: Budget, a: Value) -> Value:
    square = sum((item * item for item in ar.entries(a)), fmpq(0))
    return square.nonnegative_part().sqrt() if isinstance(square, arb) else ar.power(square, fmpq(1, 2), budget)


NORM = Operator(
    "norm",
    r"\lVert # \rVert",
    value=_value,
    op=Op.NORM,
    value_differential=lambda term, d: div(trace(mul(transpose(term.args[0]), d(term.args[0]))), term),
    domain=lambda a: [nonneg(trace(mul(transpose(a), a)))],  # always true, and needed for the root
    definition=lambda a: build.sqrt(trace(mul(transpose(a), a))),
)
