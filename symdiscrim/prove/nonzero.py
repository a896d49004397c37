"""Showing that something is not zero, so that one may divide by it."""

from __future__ import annotations

from ..kernel.field import Ratio
from ..kernel.signs import NIL
from ..kernel.statements import against_zero
from ..kernel.words import Form, scalar
from ..terms import Op
from . import completion, logic, positivity
from .forms import is_scalar
from .prover import NONZERO, Prover
from .rewriting import current_facts, reduce, restate
from .steps import Step

MAX_LEVEL = 4


def establish(prover: Prover, value: Ratio, effort: int) -> bool:
    """Whether the kernel will know from here on that the value is not zero. Effort 2 tries a proof by contradiction."""
    if not value:
        return False
    if value.num.is_constant():
        return True
    for factor, _ in prover.field.factors(value.num):
        form = scalar(Ratio(factor))
        if prover.states(form) & NIL:
            if not (step := _factor(prover, form, effort)):
                return False
            prover.use(step)
    return True


def _factor(prover: Prover, form: Form, effort: int) -> Step | None:
    tag = "nonzero", form.scalar
    if tag in prover.busy or prover.cache.get(tag, -1) >= effort:
        return None
    prover.busy.add(tag)
    try:
        step = _search(prover, form, effort)
    finally:
        prover.busy.discard(tag)
    prover.cache[tag] = -1 if step else effort
    return step


def _search(prover: Prover, form: Form, effort: int) -> Step | None:
    poly = form.scalar.num
    if prover.branch.knowledge.holds(against_zero(Op.NE, prover.term(form))):
        return prover.noted(form, NONZERO)
    for fact in current_facts(prover):
        if not fact.states & NIL and is_scalar(fact.form) and poly.divides(fact.form.scalar.num):
            return prover.noted(form, NONZERO, prover.noted(fact.form, fact.states, fact))
    simpler, gap = completion.simplify(prover, form) if effort else reduce(prover, form)
    if gap and simpler != form:
        if not establish(prover, simpler.scalar, effort):
            return None
        return restate(prover, prover.step("evident", [], [], simpler, NONZERO), form, gap)
    if "signs" not in prover.busy or effort:
        prover.busy.add("signs")
        try:
            if step := positivity.either_sign(prover, form, depth=effort, strict=True):
                return step
        finally:
            prover.busy.discard("signs")
    return by_contradiction(prover, form) if effort > 1 else None


def by_contradiction(prover: Prover, form: Form) -> Step | None:
    if prover.level >= MAX_LEVEL:
        return None
    with prover.limit(20_000):
        return prover.show(against_zero(Op.NE, prover.term(form)), logic.contradiction)
    return None
