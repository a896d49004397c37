"""Instances of axioms whose premises have to be proved first."""

from __future__ import annotations

from ..kernel import AXIOMS
from ..kernel.signs import NIL
from ..kernel.words import Form
from ..terms import Op, ShapeError, Term
from . import completion, equations, logic
from .order import scaled
from .prover import Prover
from .rewriting import restate
from .samples import possible
from .steps import Step

EQUATION_STEPS = 8_000


def _established(prover: Prover, premise: Term) -> bool:
    if not logic.make_defined(prover, premise):
        return False
    if premise.op is not Op.EQ or prover.branch.knowledge.holds(premise):
        return logic.establish(prover, premise)
    with prover.limit(EQUATION_STEPS):
        if step := equations.zero(prover, prover.branch.knowledge.difference(premise), thorough=False):
            prover.used.append(prover.known(premise, step))
            prover.branch.record(premise)
            return True
    return False


def instance(prover: Prover, name: str, *terms: Term) -> Step | None:
    """The conclusion of an axiom, if it is defined and the premises can be proved."""
    axiom = AXIOMS[name]
    try:
        *needed, conclusion = axiom.make(*[prover.branch.generic[terms[0]], *terms[1:]] if axiom.over else terms)
    except ShapeError:
        return None
    tag = "instance", name, *terms
    if tag in prover.busy or not all(possible(prover, premise) for premise in needed):
        return None
    prover.busy.add(tag)
    try:
        if all(_established(prover, premise) for premise in needed) and logic.make_defined(prover, conclusion):
            return prover.axiom(name, *terms)
    finally:
        prover.busy.discard(tag)
    return None


def add(prover: Prover, name: str, *terms: Term, lead: Term | None = None) -> bool:
    """Take up such a conclusion. An equation is solved for `lead`."""
    if step := instance(prover, name, *terms):
        learn(prover, step, lead)
    return bool(step)


def learn(prover: Prover, step: Step, lead: Term | None = None) -> None:
    if step.states != NIL:
        completion.simplify(prover, step.form)
    prover.add(step, lead)


def as_goal(prover: Prover, step: Step | None, factor: Step, goal: Form) -> Step | None:
    """A multiple of an inequality, restated as the goal if the two reduce to the same."""
    if step is None:
        return None
    step = scaled(prover, factor, step)
    rest, gap = completion.simplify(prover, step.form.minus(goal))
    return None if rest.terms else restate(prover, step, goal, gap)
