"""Bounds on how far a member of a sample can lie from the rest, in the metric of their own scatter."""

from __future__ import annotations

from collections.abc import Iterator

from ..kernel.field import NOUGHT, UNITY, Ratio
from ..kernel.signs import NIL
from ..kernel.words import Form, delta, scalar
from ..terms import ONE, Op, Term, build, substitute
from . import completion, hypotheses, positivity, sums, written
from .forms import (
    factors_of,
    is_inverse,
    is_scalar,
    opened,
)
from .order import plus, sandwich
from .prover import Prover
from .steps import Step


def moves(prover: Prover, goal: Form, depth: int) -> Iterator[positivity.Move]:
    free = sums.free_indices(prover, goal) & prover.problem.statement.free_indices
    for term in prover.problem.statement.walk() if free and is_scalar(goal) else ():
        *_, inverse, column = [ONE, ONE, *factors_of(term)]
        if term.is_scalar and is_inverse(inverse) and column.free_indices and column.free_indices <= free:
            for step in _residuals(prover, inverse, column, free):
                completion.simplify(prover, step.form)
                yield from hypotheses.of_step(prover, goal, step, depth)


def _residuals(prover: Prover, inverse: Term, column: Term, free: frozenset[Term]) -> Iterator[Step]:
    """For yᵀ(Σ uᵢuᵢᵀ)⁻¹y, with y a combination of some uⱼ: the squared residuals of its coefficients."""
    algebra, scatters = prover.algebra, [x for x in inverse.walk() if x.op is Op.SUM and x.shape == inverse.shape]
    if not (scatters and (scale := _ratio(prover, scatters[0], inverse.args[0]))):
        return
    weights, scatter, others = algebra.normal(build.mul(inverse, column)).scaled(scale), scatters[0], None
    members = [(word[-1].args[2:], c) for word, c in algebra.normal(column).terms.items() if word[-1].op is Op.SYMBOL]
    if (
        scatter.args[3].op is Op.SUM
        and members
        and len(members[0][0]) == 2
        and (found := opened(prover, scatter, free))
    ):
        # The scatter is pooled, and the other groups only add to it.
        sign = written.sign(prover, found[1])
        others = sign and sums.dominates(prover, found[0], sandwich(prover, weights, sign), members[0][0][0])
        scatter = substitute(scatter.args[3], {scatter.args[0]: members[0][0][0]})
    bound, low, high, body = scatter.args
    if factors_of(body)[0].shape != column.shape or not (index := prover.generic(low, high, free)):
        return
    hat = algebra.times(algebra.transpose(weights), algebra.normal(substitute(factors_of(body)[0], {bound: index})))
    chosen = sum([c * algebra.value(delta(index, places[-1])) for places, c in members if places], NOUGHT)
    mean = sum([c for places, c in members if places], NOUGHT) / (algebra.value(high) - algebra.value(low) + UNITY)
    for base in (hat.scalar + mean, hat.scalar):
        step = sums.total(prover, index, sandwich(prover, scalar(chosen - base), None))
        yield plus(prover, step, others) if others else step


def _ratio(prover: Prover, part: Term, whole: Term) -> Ratio | None:
    """The multiple of a part that a matrix holds."""
    (word, c), terms = next(iter(prover.algebra.normal(part).terms.items())), prover.algebra.normal(whole).terms
    return terms[word] / c if word in terms and not prover.states(scalar(c)) & NIL else None
