"""Showing that a bound is never reached, when the function and its constraints are quadratic or quadratic ratios.

A polynomial of degree two in the entries b of the variable is z'Qz with z = (b, 1). Its values at a few points give Q.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from flint import fmpq, fmpq_mat

from .. import arithmetic as ar
from ..arithmetic import Undefined, Value
from ..terms import ONE, ZERO, Kind, Op, Term, build
from ..terms.build import sub
from .differentials import moves_a_distribution, names
from .evaluation import Evaluator, Indices, squared
from .ratios import Variable, as_ratio

MAX_ENTRIES = 12


class Problem(NamedTuple):
    """Quadratic forms, on the space that the linear constraints leave. The bound is reached where `gap` is zero."""

    gap: Value
    nonzero: list[Value]  # at every allowed value
    constraints: dict[Term, tuple[Op, Value]]  # the form is EQ, LE or LT zero


def problems(statement: Term, at: Evaluator, indices: Indices) -> Iterator[Problem]:
    """Ways to pose "the body equals the value". Leaving out a constraint, or squaring, only adds solutions."""
    body, value, variable, *constraints = statement.args
    rows, cols = at.shape(variable, indices)
    count, name, member = rows * cols, variable.data, at.member(variable, indices)
    constraints += [item for item in at.context.assumptions if name in names(item) and not item.free_indices]
    if at.context.kind(variable) is Kind.POSITIVE:
        constraints.append(build.relation(Op.GT, variable, ZERO))
    if count > MAX_ENTRIES or any(moves_a_distribution(variable, item, at.context) for item in [body, *constraints]):
        return
    unknown = Variable.of(variable, body, at)

    def sample(polynomial: Term, *positions: int) -> Value:
        """The value where the variable is the sum of the unit matrices at these positions."""
        b = fmpq_mat(rows, cols, [positions.count(k) for k in range(count)])
        return at.moved({member: b[0, 0] if variable.is_scalar else b}).value(polynomial, indices)

    def form(polynomial: Term) -> Value:
        origin, single = sample(polynomial), [sample(polynomial, i) for i in range(count)]
        table = [
            [(sample(polynomial, i, j) - single[i] - single[j] + origin) / 2 for j in range(count)]
            for i in range(count)
        ]
        edge = [(single[i] - origin - table[i][i]) / 2 for i in range(count)]
        items = [item for row, last in zip(table, edge, strict=True) for item in [*row, last]]
        return ar.matrix(count + 1, count + 1, [*items, *edge, origin])

    linear = [[fmpq(0)] * (count + 1)]
    curved: dict[Term, tuple[Op, Value]] = {}
    for constraint in constraints:
        if constraint.op not in (Op.EQ, Op.NE, Op.LE, Op.LT, Op.GE, Op.GT):
            continue
        a, b = constraint.args[:: -1 if constraint.op in (Op.GE, Op.GT) else 1]
        op = {Op.GE: Op.LE, Op.GT: Op.LT}.get(constraint.op, constraint.op)
        if a.op is Op.NORM and op is not Op.NE:  # then b is not negative, so squaring keeps the order
            a, b = squared(a), squared(b)
        try:
            top, bottom, degree, _ = as_ratio(sub(a, b), unknown)
            if op is Op.EQ and degree == 1:
                origin = sample(top)
                columns = [ar.entries(sample(top, i) - origin) for i in range(count)] + [ar.entries(origin)]
                linear += [list(row) for row in zip(*columns, strict=True) if all(map(ar.is_rational, row))]
            elif degree <= 2 and top.is_scalar and (op is Op.EQ or bottom is ONE):
                curved[constraint] = op, form(top)
        except Undefined:
            continue
    basis = ar.null_space(fmpq_mat(linear))
    basis = fmpq_mat([column for column in basis.transpose().tolist() if any(column)]).transpose()

    def restricted(whole: Value) -> Value:
        return basis.transpose() * whole * basis

    curved = {key: (op, restricted(item)) for key, (op, item) in curved.items()}
    nonzero = [restricted(form(ONE))] + [item for op, item in curved.values() if op in (Op.LT, Op.NE)]
    for function, bound in (body, value), (squared(body), squared(value)):
        try:
            top, bottom, *degrees = as_ratio(function, unknown)
            if max(degrees) <= 2:
                below = restricted(form(bottom))
                gap = ar.times(at.value(bound, indices), below) - restricted(form(top))
                yield Problem(gap, [*nonzero, below], {key: item for key, item in curved.items() if item[0] != Op.NE})
        except Undefined:
            continue


def has_no_solution(problem: Problem, multipliers: Mapping[Term, fmpq]) -> bool:
    """At a solution z, the gap plus multiples of the constraints is at most zero. If that form is psd, z is in its null
    space; so there is no solution if something that must not be zero is zero on all that space."""
    for total in problem.gap, -problem.gap:
        strict = False
        for constraint, (op, item) in problem.constraints.items():
            weight = multipliers.get(constraint, fmpq(0))
            if op is Op.EQ or weight > 0:
                total, strict = total + item * weight, strict or op is Op.LT
        if ar.has_positive_spectrum(total, strictly=not strict):
            return True
        if ar.is_rational(total) and ar.has_positive_spectrum(total, strictly=False):
            null = ar.null_space(total)
            if any(ar.is_zero(null.transpose() * item * null) for item in problem.nonzero):
                return True
    return False
