"""Putting proofs of inequalities together. Each step says that its form is non-negative, or positive."""

from __future__ import annotations

from ..kernel.field import UNITY
from ..kernel.signs import NIL, POS, PSD
from ..kernel.words import Form, scalar
from ..terms import build
from .forms import is_scalar
from .prover import Prover
from .steps import Step


def evident(prover: Prover, form: Form) -> Step | None:
    states = prover.states(form)
    return None if states & ~PSD else prover.step("evident", [], [], form, POS if states == POS else PSD)


def sharpened(prover: Prover, step: Step) -> Step:
    """What is non-negative and known not to be singular is positive."""
    one_letter = not step.strict and list(map(len, step.form.terms)) == [1]
    if one_letter and not prover.states(prover.algebra.normal(build.det(prover.term(step.form)))) & NIL:
        return prover.lazy_axiom("definite", [step.form], [step], step.form, POS)
    if not step.strict and is_scalar(step.form) and not prover.states(step.form) & NIL:
        return prover.step("evident", [], [step], step.form, POS)
    return step


def plus(prover: Prover, a: Step, b: Step) -> Step:
    if not (a.form.terms and b.form.terms):
        return a if a.form.terms else b
    a, b = (b, a) if b.strict and not a.strict else (a, b)
    name = "add_positive" if a.strict else "add_nonneg"
    return prover.lazy_axiom(name, [a.form, b.form], [a, b], a.form.plus(b.form), a.states)


def scaled(prover: Prover, factor: Step, step: Step) -> Step:
    if factor.form.scalar == UNITY:
        return step
    strict = factor.strict and step.strict
    form = step.form.scaled(factor.form.scalar)
    name = "scale_positive" if strict else "scale"
    return prover.lazy_axiom(name, [factor.form, step.form], [factor, step], form, POS if strict else PSD)


def sandwich(prover: Prover, outer: Form, step: Step | None) -> Step:
    """XᵀAX, where a missing A is the identity."""
    algebra, middle = prover.algebra, step.form if step else scalar(UNITY)
    form = algebra.times(algebra.transpose(outer), middle, outer)
    return prover.lazy_axiom("sandwich", [outer, middle], [step], form, PSD)


def trace_product(prover: Prover, a: Step, b: Step | None = None) -> Step:
    if is_scalar(a.form) and b is None:
        return a
    other = b.form if b else prover.algebra.identity(a.form.shape[0])
    form = scalar(prover.algebra.trace(prover.algebra.times(a.form, other)))
    return prover.lazy_axiom("trace_product", [a.form, other], [a, b], form, PSD)
