"""Proving that a normal form is zero: reduce it, and when that stalls, look for more equations."""

from __future__ import annotations

from collections.abc import Callable

from ..kernel.field import Ratio
from ..kernel.signs import PSD
from ..kernel.words import Form, Word, is_square, monomial, scalar
from ..terms import ONE, Op, Term
from . import (
    completion,
    determinants,
    entries,
    hypotheses,
    inverses,
    nonzero,
    operators,
    powers,
    ranges,
    roots,
    vanishing,
)
from .forms import base_letter, is_inverse, is_scalar, items_of, joint
from .prover import Prover
from .rewriting import reduce, trivially_zero
from .steps import Step

Tactic = Callable[[Prover, Form], None]

MAX_ROUNDS = 40
MAX_OVERLAPS = 60
OVERLAPS_IN_TURN = 15
MAX_LENGTH = 10


def zero(prover: Prover, form: Form, thorough: bool = True) -> Step | None:
    if not form.terms:
        return trivially_zero(prover, form)
    overlaps = 0
    for _ in range(MAX_ROUNDS):
        residue, gap = completion.simplify(prover, form)
        longest = min(2 + max(map(len, [*words_of(prover, residue), *prover.rules, ()])), MAX_LENGTH)
        turn = min(overlaps + OVERLAPS_IN_TURN, MAX_OVERLAPS)
        while residue.terms and overlaps < turn and completion.overlap(prover, longest):
            residue, gap = completion.simplify(prover, form)
            overlaps += 1
        if not residue.terms:
            return gap
        unfinished = overlaps == turn < MAX_OVERLAPS
        if not (any(_advances(prover, tactic, residue) for tactic in _tactics(thorough)) or unfinished):
            return None
    return None


def _tactics(thorough: bool) -> list[Tactic]:
    """Each may add equations that bear on the residue. The cheap ones come first."""
    quick: list[Tactic] = [
        operators.advance,
        entries.by_columns,
        entries.substitute_deltas,
        _revisit,
        _traces,
        _close,
        ranges.push_inside,
    ]
    if not thorough:
        return quick
    matrices: list[Tactic] = [roots.by_uniqueness, inverses.cancel, determinants.vary]
    sums: list[Tactic] = [ranges.rearrange, ranges.diagonalise]
    signs: list[Tactic] = [_pivots, determinants.singular, vanishing.vanish]
    return [*quick, *matrices, *sums, *signs, determinants.of_rules, _units, roots.commute, _psd_facts]


def _advances(prover: Prover, tactic: Tactic, residue: Form) -> bool:
    version = prover.version
    tactic(prover, residue)
    completion.absorb(prover)
    return prover.version != version


def all_items(prover: Prover, form: Form) -> list[Term]:
    """The letters and atoms of a form, and those inside them, though not inside sums."""
    found = dict.fromkeys(items_of(prover, form))
    for item in (pending := list(found)):
        if item in prover.algebra.closed:
            inner = [base_letter(letter) for letter in prover.algebra.closed[item]]
        elif item.op in (Op.POWER, Op.DET, Op.LOG, Op.EXP, Op.ABS):
            inner = items_of(prover, prover.algebra.normal(item.args[0]))
        elif item.op is Op.APPLY:
            inner = [x for arg in item.args for x in items_of(prover, prover.algebra.normal(arg))]
        else:
            continue
        pending += [x for x in dict.fromkeys(inner) if x not in found]
        found.update(dict.fromkeys(inner))
    return list(found)


def words_of(prover: Prover, form: Form) -> list[Word]:
    closed = prover.algebra.closed
    return [*form.terms, *[closed[item] for item in all_items(prover, form) if item in closed]]


def _revisit(prover: Prover, residue: Form) -> None:
    """What could not be taken apart at first may be now, with more effort or in a new case."""
    hypotheses.expand_blocks(prover)
    for item in [x for x in all_items(prover, residue) if x.op is Op.DET and prover.supposed]:
        if prover.once("again", item, len(prover.supposed)):
            determinants.define(prover, item)
    for item in [x for x in prover.seen if x.op in (Op.LOG, Op.ABS, Op.PRODUCT, Op.POWER) and x.is_scalar]:
        if not reduce(prover, prover.algebra.normal(item))[1] and prover.once("refine", item, len(prover.facts)):
            powers.refine(prover, item, depth=2)


def _pivots(prover: Prover, residue: Form) -> None:
    """Try harder to divide the equations that are parked."""
    for rule in list(prover.parked):
        for factor, _ in prover.field.factors(rule.pivot):
            whole = not rule.lead and factor.degree == rule.pivot.degree
            if not whole and prover.once("pivot", Ratio(factor)) and nonzero.establish(prover, Ratio(factor), effort=2):
                prover.parked = [other for other in prover.parked if other is not rule]
                prover.add(rule.step)
                prover.changed()


def _traces(prover: Prover, residue: Form) -> None:
    if any(item.op in (Op.TRACE, Op.SUM) or item in prover.algebra.closed for item in all_items(prover, residue)):
        for rule in [*prover.rules.values(), *prover.parked]:
            if rule.lead and rule.step.form.shape[0] is rule.step.form.shape[1] and prover.once("trace", rule.step):
                prover.add(prover.traced(rule.step))


def _close(prover: Prover, residue: Form) -> None:
    """Cutting out 1 × 1 words hides overlaps. Products with the vectors in sight bring them back."""
    columns = [w[: joint(w) or len(w)] for word in words_of(prover, residue) for w in (word, prover.algebra.flip(word))]
    ends = [w[-k:] for w in columns if w and w[-1].shape[1] is ONE for k in (1, 2)]
    for rule in [
        rule for rule in [*prover.rules.values(), *prover.parked] if joint(rule.lead) or rule in prover.parked
    ]:
        form = rule.step.form
        for vector in ends + [w[: joint(w)][-1:] for w in form.terms if joint(w)]:
            fits = vector[0].shape[0] is form.shape[1] and form.shape[1] is not ONE
            if fits and prover.once("close", rule.lead, vector):
                prover.add(prover.multiple(rule.step, right=monomial(vector)))


def _units(prover: Prover, residue: Form) -> None:
    """A square letter at the end of a rule may be invertible, though not declared so."""
    for lead, rule in list(prover.rules.items()):
        for letter, side in ((lead[0], 0), (lead[-1], 1)):
            if not is_square(letter) or is_inverse(base_letter(letter)):
                continue
            fresh = prover.once("unit", lead, side, len(prover.atoms))
            regular = fresh and inverses.invertible(prover, monomial((letter,)), effort=1 + bool(prover.atoms))
            if regular and (undo := completion.inverse_letter(prover, letter)):
                factor = monomial((undo,))
                prover.add(prover.multiple(rule.step, right=factor) if side else prover.multiple(rule.step, factor))


def _psd_facts(prover: Prover, residue: Form) -> None:
    """A psd matrix is symmetric, and is zero if its trace is."""
    for fact in [fact for fact in prover.facts if not fact.states & ~PSD and not is_scalar(fact.form)]:
        rest, gap = reduce(prover, scalar(prover.algebra.trace(fact.form)))
        if not rest.terms and prover.once("traceless", fact):
            prover.add(prover.axiom("vanishing_trace", prover.term(fact.form), ONE, needs=[fact, gap]))
        if prover.algebra.transpose(fact.form) != fact.form and prover.once("symmetric", fact):
            prover.add(prover.axiom("symmetric", prover.term(fact.form), needs=[fact]))
