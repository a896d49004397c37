"""The largest entry of a column, and sums of absolute values."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ..kernel.field import UNITY, Ratio
from ..kernel.words import Form, scalar
from ..terms import ONE, Op, Term, build
from . import completion, positivity, premises, sums
from .forms import atoms_of, coefficients, is_scalar, opened
from .order import scaled
from .prover import Prover
from .steps import Step


def define_largest(prover: Prover, atom: Term) -> None:
    premises.add(prover, "largest_above", atom.args[0], ONE)


def compare_largest(prover: Prover, atom: Term) -> None:
    """It is at least each entry in sight."""
    column, size = atom.args[0], atom.args[0].shape[0]
    for unit in [x for x in prover.seen if x.op is Op.UNIT and x.shape[0] is size]:
        if prover.once("below", atom, unit) and not prover.branch.knowledge.undefined(unit):
            premises.add(prover, "largest_above", column, unit.args[1])


def largest_moves(prover: Prover, goal: Form, atom: Term) -> Iterator[positivity.Move]:
    """A bound on the largest entry is one on each."""
    powers = coefficients(prover, goal.scalar.num, atom) if is_scalar(goal) else []
    if len(powers) != 2:
        return
    if not (factor := positivity.positive(prover, scalar(-Ratio(powers[1], goal.scalar.den)), 0)):
        positivity.wish_nonzero(prover, Ratio(powers[1]))
    elif index := prover.generic(ONE, atom.args[0].shape[0], prover.term(goal).free_indices):
        prover.use(factor)
        bound = prover.term(-Ratio(powers[0], powers[1]))
        yield positivity.Move(goal, partial(_by_entries, prover, goal, factor, (index, atom.args[0], bound)))


def _by_entries(prover: Prover, goal: Form, factor: Step, terms: tuple[Term, ...]) -> Step | None:
    return premises.as_goal(prover, premises.instance(prover, "largest_least", *terms), factor, goal)


def compare_total(prover: Prover, atom: Term, bounds: list[Term]) -> None:
    """Σ |aⱼ| bⱼ ≤ M Σ |aⱼ| where M bounds each bⱼ: the sum itself for bⱼ = |aⱼ|, or one of the largest entries."""
    found = atom.args[3].op is Op.ABS and prover.once("weighted", atom, *bounds) and opened(prover, atom)
    if not found or not (weight := positivity.nonneg(prover, prover.algebra.normal(found[1]), 0)):
        return
    index, size = found
    if (inner := opened(prover, atom, frozenset([index]))) and (
        each := positivity.nonneg(prover, prover.algebra.normal(inner[1]), 0)
    ):
        premises.learn(
            prover, sums.total(prover, index, scaled(prover, weight, sums.dominates(prover, inner[0], each, index)))
        )
    for bound in bounds:
        if step := premises.instance(prover, "largest_above", bound.args[0], index):
            premises.learn(prover, sums.total(prover, index, scaled(prover, weight, step)))
            sizes = [x for x in atoms_of(prover, completion.simplify(prover, step.form)[0]) if x.op is Op.ABS]
            for other in [x for x in sizes if x is not size]:
                _signs_of_product(prover, index, size, other)


def _signs_of_product(prover: Prover, index: Term, a: Term, b: Term) -> None:
    """Σ |aⱼ| |bⱼ| ≥ ± Σ aⱼbⱼ."""
    sizes, signed = (prover.algebra.normal(build.mul(*pair)) for pair in ((a, b), (*a.args, *b.args)))
    for sign in (UNITY, -UNITY):
        if step := positivity.nonneg(prover, sizes.plus(signed.scaled(sign)), 1):
            premises.learn(prover, sums.total(prover, index, step))
