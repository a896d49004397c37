"""Where a sum of non-negative terms is zero, each of them is."""

from __future__ import annotations

from ..kernel.field import UNITY, constant
from ..kernel.signs import NIL, PSD
from ..kernel.statements import against_zero
from ..kernel.words import Form, monomial, scalar
from ..terms import ONE, Op, Term, build
from . import completion, inverses, nonzero, positivity, sums, written
from .forms import is_scalar, negated
from .prover import Contradiction, Prover
from .rewriting import reduce, restate
from .steps import Step


def vanish(prover: Prover, residue: Form) -> None:
    """Where a sum of non-negative terms is zero, each of them is."""
    for zero in list(prover.assumed):
        completion.simplify(prover, zero.form)
    derived = [rule.step for rule in prover.atoms.values()] + [rule.step for rule in prover.parked]
    derived = [step for step in derived if _is_quadratic(prover, step.form)]
    for zero in [*prover.assumed, *derived[-8:]]:
        if prover.algebra.transpose(zero.form) != zero.form or not prover.once("vanish", *zero.form.terms.items()):
            continue
        with prover.limit(8000):
            if step := _why_nonneg(prover, zero):
                _each_vanishes(prover, step, zero)
    if not is_scalar(residue):
        _norm_vanishes(prover, residue)


def _is_quadratic(prover: Prover, form: Form) -> bool:
    """Whether each term of a scalar has an inner product or a sum in it."""
    terms = prover.field.monomials(form.scalar.num) if is_scalar(form) else []
    return bool(terms) and all(any(x in prover.algebra.closed or x.op is Op.SUM for x, _ in m) for _, m in terms)


def _why_nonneg(prover: Prover, zero: Step) -> Step | None:
    sides = zero.args[0].args if zero.rule == "known" and isinstance(zero.args[0], Term) else ()
    for weak, retry in ((False, False), (False, True), (True, False)):
        view = prover.without_equations(weak)
        steps = [
            written.sign(view, side) for side in sides if prover.algebra.normal(side) in (zero.form, negated(zero.form))
        ]
        step = next(filter(None, steps), None) or positivity.either_sign(view, zero.form, 1 + is_scalar(zero.form))
        prover.adopt_indices()
        if step:
            return step
        wanted = [prover.algebra.value(wish.args[0]) for wish in view.wishes if wish.op is Op.NE][:2]
        if not retry and not any(nonzero.establish(prover, value, effort=2) for value in wanted):
            prover.wishes += view.wishes
    return None


def _norm_vanishes(prover: Prover, residue: Form) -> None:
    algebra, size = prover.algebra, residue.shape[0]
    weights = [
        x
        for x in prover.seen
        if x.shape == (size, size) and not x.is_scalar and positivity.evident(prover, monomial((x,)))
    ]
    forms = [algebra.identity(size), *[monomial((x,)) for x in weights]]
    for weight in forms + [
        inverses.inverse_of(prover, form) for form in forms[1:] if inverses.invertible(prover, form)
    ]:
        square = scalar(algebra.trace(algebra.times(algebra.transpose(residue), weight, residue)))
        rest, gap = reduce(prover, square)
        if not rest.terms and prover.once("norm", *residue.terms) and (sign := positivity.nonneg(prover, weight, 0)):
            return prover.add(
                prover.axiom("vanishing_square", prover.term(residue), prover.term(weight), needs=[sign, gap])
            )


def _each_vanishes(prover: Prover, step: Step, zero: Step) -> None:
    """`step` says that a form is non-negative, and `zero` that it is zero."""
    if step.strict:
        raise Contradiction(prover.noted(step.form, NIL, step, zero))
    queued = len(prover.queue)
    name = step.args[0] if step.rule == "axiom" else ""
    signs = [need for need in step.needs if need and need.states != NIL]
    equal = [need for need in step.needs if need and need.states == NIL]
    if name == "add_nonneg" and equal:
        _each_vanishes(prover, signs[0], restate(prover, _turned(prover, zero, step.form), signs[0].form, equal[0]))
    elif name == "add_nonneg":
        for a, b in (signs, signs[::-1]):
            below = prover.lazy_axiom("add_nonneg", [b.form, negated(step.form)], [b, zero], negated(a.form), PSD)
            _each_vanishes(prover, a, prover.noted(a.form, NIL, a, below))
    elif name == "scale" and signs[0].strict:
        prover.use(signs[0])
        _each_vanishes(
            prover, signs[1], prover.multiple(_turned(prover, zero, step.form), UNITY / signs[0].form.scalar)
        )
    elif name == "sandwich" and not is_scalar(step.args[1]):
        traced = zero if is_scalar(zero.form) else prover.traced(zero)
        prover.add(prover.axiom("vanishing_square", *map(prover.term, step.args[1:]), needs=[*signs, traced]))
    elif name == "trace_product":
        found = prover.axiom("vanishing_trace", *map(prover.term, step.args[1:]), needs=[*signs, zero])
        prover.add(found)
        if len(signs) == 1:
            _each_vanishes(prover, signs[0], found)
    elif name == "sum_nonneg" and (term := sums.term_vanishes(prover, step, zero)):
        _each_vanishes(prover, signs[0], term)
        sums.generalise(prover, queued)
    elif name == "tangent":
        one = build.sub(step.args[1], ONE)

        def impossible(inner: Prover) -> Step:
            return inner.noted(step.form, NIL, zero, inner.axiom("tangent_strict", step.args[1]))

        if shown := prover.show(against_zero(Op.EQ, one), impossible, suppose=False):
            prover.add(shown)
    else:
        prover.add(zero)


def _turned(prover: Prover, zero: Step, form: Form) -> Step:
    """The zero with the sign of `form`."""
    return zero if zero.form == form else prover.multiple(zero, constant(-1))
