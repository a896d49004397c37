"""Showing that a bound is never reached by a function of one number whose slope is a ratio of polynomials.

Such a function is built from rational functions and their logarithms, as a likelihood in a variance or a proportion
is. Its domain is open and can end only at a root of the slope's denominator, which is never reduced.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise

from flint import arb, fmpq, fmpq_mat, fmpq_poly

from .. import arithmetic as ar
from ..arithmetic import Undefined, Unknown, Value
from ..terms import Kind, Op, Term, build, substitute
from .differentials import differential, moves_a_distribution
from .evaluation import Evaluator, Indices
from .ratios import Variable, as_ratio

MAX_DEGREE = 40


def interpolated(function: Callable[[int], Value], degree: int) -> Value:
    """The rational polynomial of at most this degree that has the function's values."""
    nodes = range(degree + 1)
    values = [function(node) for node in nodes]
    ar.require(all(map(ar.is_rational, values)), *values)
    powers = fmpq_mat([[node**k for k in nodes] for node in nodes])
    return fmpq_poly(powers.solve(fmpq_mat(len(values), 1, values)).entries())


def peaks_fall_short(statement: Term, at: Evaluator, indices: Indices) -> bool:
    """Whether every stretch of the curve climbs to a level point short of the bound. Constraints are ignored."""
    body, value, variable = statement.args[:3]
    if variable.args[2:] or at.shape(variable, indices) != (1, 1) or moves_a_distribution(variable, body, at.context):
        return False
    sign = 1 if statement.op is Op.MAX else -1

    def value_at(term: Term, number: Value) -> Value:
        moved = at.moved({(variable.data, ()): number if variable.is_scalar else ar.as_matrix(number)})
        return moved.value(term, indices)

    def is_defined(number: Value) -> bool:
        try:
            value_at(body, number)
        except Undefined as error:
            return isinstance(error, Unknown)
        return True

    try:
        step = build.symbol("d " + variable.data, variable.shape)
        unit = build.mul(build.ones(variable.shape[0]), build.transpose(build.ones(variable.shape[1])))
        slope = substitute(differential(body, variable.data, step.data), {step: unit})
        ratio = as_ratio(slope, Variable.of(variable, body, at))
        ar.require(max(ratio.top_degree, ratio.bottom_degree) <= MAX_DEGREE)
        top = interpolated(lambda node: value_at(ratio.top, fmpq(node)), ratio.top_degree) * sign
        bottom = interpolated(lambda node: value_at(ratio.bottom, fmpq(node)), ratio.bottom_degree)
        ar.require(not top.is_zero() and not bottom.is_zero())
        positive = at.context.kind(variable) in (Kind.POSITIVE, Kind.SPD, Kind.COUNT)
        poles = bottom * fmpq_poly([0, 1]) if positive else bottom
        cuts = [
            (root.real, poles % factor != 0)  # and whether the curve is level there
            for factor, _ in (top * poles).factor()[1]
            for root, _ in factor.complex_roots()
            if root.imag == 0
        ]
        far = 1 + sum((abs(root) for root, _ in cuts), arb(1))
        ends = [(-far, False), *sorted(cuts, key=lambda cut: cut[0].mid()), (far, False)]
        for left, right in pairwise(ends):
            inside = ((left[0] + right[0]) / 2).mid().fmpq()
            ar.require(left[0] < inside < right[0])
            if (inside > 0 or not positive) and is_defined(inside):
                peak, level = right if top(inside) * bottom(inside) > 0 else left
                ar.require(level and sign * (at.value(value, indices) - value_at(body, peak)) > 0)
    except Undefined:
        return False
    return True
