"""Proving statements: connectives, proof by contradiction, and splitting into cases."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from ..kernel.signs import NIL, NSD, POS, PSD, STATES
from ..kernel.statements import Ranges, negate
from ..terms import Op, Term, substitute
from . import completion, equations, hypotheses, nonzero, positivity, roots, spectral, vanishing, written
from .forms import is_scalar, negated, size_of
from .order import evident
from .prover import NONZERO, NOTHING, Contradiction, Prover
from .rewriting import current_facts
from .steps import Step

Attempt = Callable[[Prover], Step | None]


def evident_step(prover: Prover, term: Term) -> Step | None:
    return evident(prover, prover.algebra.normal(term))


def prove(prover: Prover, statement: Term, depth: int | None = None) -> Step | None:
    """A step after which the kernel knows a plain statement, which must be defined."""
    depth = prover.depth if depth is None else depth
    if statement.op is Op.EQ and not prover.branch.knowledge.difference(statement).terms:
        return prover.step("evident", [], [], NOTHING, NIL)
    if statement.op is not Op.EQ and prover.branch.knowledge.holds(statement):
        return prover.known(statement)
    if statement.op is Op.AND:
        parts = []
        for part in statement.args:
            parts.append(prove(prover, part, depth))
            if not parts[-1]:
                return None
        return prover.step("evident", [], parts, NOTHING, POS)
    if statement.op is Op.OR:
        return _one_of(prover, statement, depth)
    if statement.op not in STATES:
        return prover.show(statement, contradiction) if statement.op is Op.NOT else None
    form, states = prover.branch.knowledge.difference(statement), STATES[statement.op]
    if states == NIL:
        if prover.assumed and prover.level:
            vanishing.vanish(prover, NOTHING)
        roots.before_defining(prover, form)
        return equations.zero(prover, form)
    if states == NONZERO:
        if is_scalar(form) and nonzero.establish(prover, form.scalar, effort=2):
            return prover.known(statement)
        return None if is_scalar(form) else nonzero.by_contradiction(prover, form)
    form = form if states & POS else negated(form)
    hypotheses.expand_blocks(prover)
    search = positivity.nonneg if states in (PSD, NSD) else positivity.positive
    if step := search(prover, form, 0):
        return step
    for side in [side for side in statement.args if prover.algebra.normal(side) == form]:
        if (step := written.sign(prover, side)) and (step.strict or states & NIL):
            return step
    if prover.assumed:
        vanishing.vanish(prover, NOTHING)
    if zero := equations.zero(prover, form, thorough=False):
        return prover.noted(form, PSD, zero) if states & NIL else None
    return next((step for level in range(1, depth + 1) if (step := search(prover, form, level))), None)


def _one_of(prover: Prover, statement: Term, depth: int) -> Step | None:
    """Each part in turn, the last one first, from the negations of the others."""

    def work(goal: Term, inner: Prover) -> Step | None:
        for other in statement.args:
            if other is not goal:
                inner.suppose(negate(other))
        return with_cases(inner, goal, 1, depth)

    for goal in [part for part in reversed(statement.args) if part.op is not Op.NOT] if prover.level < 6 else ():
        with prover.limit(prover.algebra.budget.steps * 0.6):
            if step := prover.show(statement, partial(work, goal), suppose=False):
                return step
    return None


def adopt(prover: Prover, step: Step, statement: Term) -> None:
    """Let both the kernel and the search build on a statement from here on."""
    prover.used.append(step)
    prover.branch.record(statement)
    prover.suppose(statement, step)


def propagate(prover: Prover) -> None:
    """A disjunction with one part left gives that part."""
    for choice in list(prover.choices):
        left = [part for part in choice.args if not prover.branch.knowledge.holds(negate(part))]
        if len(left) < 2 or any(map(prover.branch.knowledge.evident, left)):
            prover.choices.remove(choice)
        if not left:
            raise Contradiction
        if len(left) == 1 and (step := prover.show(left[0], _at_once, suppose=False)):
            adopt(prover, step, left[0])


def _at_once(prover: Prover) -> Step:
    raise Contradiction


def learn_signs(prover: Prover) -> None:
    """Make the kernel aware of the reduced facts about single quantities."""
    for fact in list(current_facts(prover)):
        if is_scalar(fact.form) and size_of(fact.form) <= 2 and prover.states(fact.form) & ~fact.states:
            prover.use(fact)


def contradiction(prover: Prover) -> None:
    """Raises if the facts of the branch can be set against each other."""
    propagate(prover)
    for fact in list(prover.facts):
        completion.simplify(prover, fact.form)
    completion.complete(prover)
    for _ in range(3):
        version = prover.version
        current_facts(prover)
        vanishing.vanish(prover, NOTHING)
        completion.complete(prover)
        if prover.version == version:
            break
    for choice in prover.choices:
        steps = []
        for part in choice.args:
            steps.append(
                part.op is Op.NE and equations.zero(prover, prover.branch.knowledge.difference(part), thorough=False)
            )
            if not steps[-1]:
                break
        else:
            raise Contradiction(*[step for step in steps if step])
    for depth in range(min(prover.depth, 3) + 1):
        open_facts = [
            fact for fact in current_facts(prover) if prover.algebra.intrinsic.of_form(fact.form) & ~fact.states
        ]
        for fact in reversed(open_facts[-8 if depth < 2 else -4 :]):
            if fact.states == NONZERO:
                step = (
                    equations.zero(prover, fact.form, thorough=prover.level < 2)
                    if depth == 1 and prover.level < 3
                    else None
                )
            else:
                step = positivity.nonneg(prover, negated(fact.form), depth)
                if step and not (step.strict or fact.strict):
                    if prover.once("squeezed", *fact.form.terms.items()):
                        prover.assumed.append(prover.noted(fact.form, NIL, fact, step))
                        prover.add(prover.assumed[-1])
                        return contradiction(prover)
                    continue
            if step:
                raise Contradiction(prover.noted(fact.form, fact.states, fact, step))
    return None


def with_cases(prover: Prover, goal: Term, splits: int, depth: int | None = None) -> Step | None:
    def attempt(inner: Prover) -> Step | None:
        step = prove(inner, goal, depth) or (spectral.by_eigenvalues(inner, goal) if inner.spectral else None)
        if step is None and inner is not prover:
            contradiction(inner)
        return step and (inner.known(goal, step) if inner.level or goal.op is Op.AND else step)

    return _cases(prover, goal, attempt, splits)


def _cases(prover: Prover, goal: Term, attempt: Attempt, splits: int) -> Step | None:
    """`attempt` proves the goal, or raises a contradiction, in whatever branch it is given."""
    propagate(prover)
    if (step := attempt(prover)) or not splits:
        return step
    knowledge = prover.branch.knowledge
    options = [choice.args[0] for choice in prover.choices] + prover.wishes
    options = [x for x in options if not (knowledge.undefined(x) or knowledge.holds(x) or knowledge.holds(negate(x)))]
    for condition in options[:3]:
        with prover.limit(prover.algebra.budget.steps * 0.6):
            if step := split(prover, goal, condition, lambda inner: _cases(inner, goal, attempt, splits - 1)):
                return step
    return None


def split(
    prover: Prover, goal: Term, condition: Term, attempt: Attempt, otherwise: Attempt | None = None
) -> Step | None:
    def both(outer: Prover) -> Step | None:
        first = outer.show(negate(condition), attempt)
        if first is None:
            return None
        adopt(outer, first, negate(condition))
        return (otherwise or attempt)(outer)

    return prover.show(goal, both, suppose=False)


def establish(prover: Prover, statement: Term, ranges: Ranges = ()) -> bool:
    """Whether the kernel will know a statement, for all values in the ranges, from here on."""
    if prover.branch.knowledge.under(ranges).holds(statement):
        return True
    binding: dict[Term, Term] = {}
    for value, low, high in ranges:
        taken = frozenset({*statement.free_indices, *binding.values()})
        if not (index := prover.generic(substitute(low, binding), substitute(high, binding), taken)):
            return False
        binding[value] = index
    statement = substitute(statement, binding)
    step = None
    with prover.limit(15_000):
        step = prove(prover, statement, 3)
    if step:
        prover.used.append(prover.known(statement, step))
        prover.branch.record(statement)
    return bool(step)


def make_defined(prover: Prover, term: Term, ranges: Ranges = ()) -> bool:
    previous = None
    while missing := prover.branch.knowledge.under(ranges).undefined(term):
        if missing == previous or not establish(prover, missing[1], ranges + missing[0]):
            if not missing[0] and not ranges and missing[1].op is not Op.EQ:
                prover.wish(missing[1])
            return False
        previous = missing
    return True
