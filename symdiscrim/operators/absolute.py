"""The absolute value of a scalar."""

from __future__ import annotations

from ..terms import Op
from ..terms.build import div, mul
from .record import (
    Operator,
)

ABSOLUTE = Operator(
    "abs",
    r"\lvert # \rvert",
    value=lambda budget, a: abs(a),
    op=Op.ABS,
    sympy="Abs",
    value_differential=lambda term, d: div(mul(term.args[0], d(term.args[0])), term),
    differential=lambda term, d: mul(div(term.args[0], term), d(term.args[0])),
)
