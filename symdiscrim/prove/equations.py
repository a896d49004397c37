"""Proving that a normal form is zero: reduce it, and when that stalls, look for more equations."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

from ..kernel.field import UNITY, Ratio, constant
from ..kernel.signs import PSD
from ..kernel.words import Form, Word, is_square, monomial, scalar
from ..terms import ONE, Op, Term, build
from . import completion, definitions, determinants, hypotheses, inverses, nonzero, positivity, ranges, squares
from .forms import base_letter, is_inverse, is_root, is_scalar, items_of, joint, negated
from .order import sandwich
from .prover import Prover
from .rewriting import congruence, opposite_zero, reduce, trivially_zero
from .steps import Step

MAX_OVERLAPS = 60


def by_uniqueness(prover: Prover, equation: Term) -> None:
    """Where one side is a matrix root, see if the other is psd with the right square, before the root is defined."""
    for side, other in (equation.args, equation.args[::-1]):
        [word, *more] = [*prover.algebra.normal(side).terms, ()]
        if len(word) == len(more) == 1 and is_root(word[0]) and word[0] not in prover.seen:
            guess = prover.algebra.normal(other).scaled(UNITY / prover.algebra.normal(side).terms[word])
            if word[0] not in items_of(prover, guess) and nonzero.establish(prover, prover.algebra.normal(side).terms[word], 0):
                with prover.limit(5000):
                    completion.simplify(prover, guess)
                    completion.complete(prover)
                    if definitions.root_is(prover, word[0], guess):
                        prover.seen[word[0]] = None


def zero(prover: Prover, form: Form, thorough: bool = True) -> Step | None:
    if not form.terms:
        return trivially_zero(prover, form)
    overlaps = 0
    for _ in range(40):
        residue, gap = completion.simplify(prover, form)
        longest = 2 + max(map(len, [*words_of(prover, residue), *prover.rules, ()]))
        while residue.terms and overlaps < MAX_OVERLAPS and completion.overlap(prover, min(longest, 10)):
            residue, gap = completion.simplify(prover, form)
            overlaps += 1
            if overlaps % 15 == 0:
                break
        if not residue.terms:
            return gap
        if not any(_advances(prover, tactic, residue) for tactic in (_TACTICS if thorough else _TACTICS[:4])):
            if not (prover.pairs and prover.pairs[0][0] <= min(longest, 10) and overlaps < MAX_OVERLAPS):
                return None
    return None


def _advances(prover: Prover, tactic: Callable[[Prover, Form], None], residue: Form) -> bool:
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
        else:
            continue
        pending += [x for x in dict.fromkeys(inner) if x not in found]
        found.update(dict.fromkeys(inner))
    return list(found)


def words_of(prover: Prover, form: Form) -> list[Word]:
    closed = prover.algebra.closed
    return [*form.terms, *[closed[item] for item in all_items(prover, form) if item in closed]]


def _signs(prover: Prover, residue: Form) -> None:
    hypotheses.expand_blocks(prover)
    for item in list(prover.seen):
        splits = item.op in (Op.LOG, Op.ABS, Op.PRODUCT, Op.POWER) and item.is_scalar
        if splits and (item not in prover.atoms or prover.atoms[item].degree > 1) and prover.once("refine", item, len(prover.facts)):
            if not reduce(prover, scalar(prover.field.atom(item)))[1]:
                definitions.refine(prover, item, depth=2)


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
    algebra = prover.algebra
    vectors: dict[Word, None] = {}
    for word in words_of(prover, residue):
        for w in (word, algebra.flip(word)):
            w = w[: joint(w) or len(w)]
            if w and w[-1].shape[1] is ONE:
                vectors.update({w[k:]: None for k in range(len(w) - 1, max(len(w) - 3, -1), -1) if w[k].shape[0] is not ONE})
    for rule in [*prover.rules.values(), *prover.parked]:
        form = rule.step.form
        if is_scalar(form):
            continue
        if joint(rule.lead) or rule.pivot is not None:
            own = {w[: joint(w)][-1:]: None for w in form.terms if joint(w)}
            for vector in {**vectors, **own}:
                if vector[0].shape[0] is form.shape[1] and prover.once("close", rule.lead, vector):
                    prover.add(prover.multiple(rule.step, right=monomial(vector)))


def _cancel(prover: Prover, residue: Form) -> None:
    """A matrix that vanishes when an inverse in it is multiplied away, or that is a root in disguise."""
    algebra = prover.algebra
    for item in items_of(prover, residue) if not is_scalar(residue) else ():
        for letter in {item: 0, algebra.flipped.get(item, item): 0}:
            if not item.is_scalar and is_root(item) and (c := residue.terms.get((item,))) and nonzero.establish(prover, c, 0):
                guess = monomial((item,)).minus(residue.scaled(UNITY / c))
                if prover.once("root", item) and definitions.root_is(prover, item, guess):
                    return
            if is_inverse(item) and letter not in algebra.inverse_of:
                matrix, back = inverses.inverse_of(prover, monomial((letter,))), monomial((letter,))
                for side in (0, 1):
                    if residue.shape[side] is letter.shape[0]:
                        product = algebra.times(residue, matrix) if side else algebra.times(matrix, residue)
                        rest, gap = reduce(prover, product)
                        if not rest.terms and prover.once("cancel", letter, side):
                            undone = gap and (prover.multiple(gap, right=back) if side else prover.multiple(gap, back))
                            own = prover.term(matrix)
                            unit = prover.axiom("inverse", own if side else build.transpose(own))
                            whole = prover.multiple(unit, negated(residue)) if side else prover.multiple(prover.transposed(unit), right=negated(residue))
                            return prover.add(prover.total(undone, whole))


def _equal_squares(prover: Prover, residue: Form) -> None:
    """Two psd matrices with the same square are equal."""
    if len(residue.terms) == 2 and not is_scalar(residue) and prover.once("squares", *residue.terms.items()):
        steps = [positivity.either_sign(prover, Form(residue.shape, {word: c}), 0) for word, c in residue.terms.items()]
        if steps[0] and steps[1]:
            a, b = (prover.algebra.times(step.form, step.form) for step in steps if step)
            rest, gap = reduce(prover, a.minus(b))
            if gap and not rest.terms:
                roots = [prover.axiom("root_unique", prover.term(step.form), needs=[step]) for step in steps if step]
                squared = prover.noted(a, PSD, sandwich(prover, steps[0].form, None))
                prover.use(squared)
                prover.use(sandwich(prover, steps[1].form, None))
                same = congruence(prover, build.sqrt(prover.term(a)), [b, scalar(constant(Fraction(1, 2)))], [gap])
                prover.add(prover.total(same, opposite_zero(prover, roots[0]), roots[1]))


def _units(prover: Prover, residue: Form) -> None:
    """A square letter at the end of a rule may be invertible, though not declared so."""
    for lead, rule in list(prover.rules.items()):
        for letter, side in ((lead[0], 0), (lead[-1], 1)):
            if is_square(letter) and not is_inverse(base_letter(letter)) and prover.once("unit", lead, side, len(prover.atoms)):
                if inverses.invertible(prover, monomial((letter,)), effort=1) and (undo := completion.inverse_letter(prover, letter)):
                    factor = monomial((undo,))
                    prover.add(prover.multiple(rule.step, right=factor) if side else prover.multiple(rule.step, factor))


def _commuting_roots(prover: Prover, residue: Form) -> None:
    algebra = prover.algebra
    letters = [item for item in all_items(prover, residue) if not item.is_scalar and is_square(item)]
    for root in filter(is_root, letters):
        for other in letters:
            if other is not root and other.shape == root.shape and prover.once("commutes", root, other, len(prover.rules)):
                a, b = algebra.normal(root.args[0]), monomial((other,))
                rest, gap = reduce(prover, algebra.times(a, b).minus(algebra.times(b, a)))
                if not rest.terms:
                    prover.add(prover.axiom("root_commutes", root.args[0], other, needs=[gap]))


def _symmetric_facts(prover: Prover, residue: Form) -> None:
    """A psd matrix is symmetric, and is zero if its trace is."""
    for fact in list(prover.facts):
        if not fact.states & ~PSD and not is_scalar(fact.form):
            rest, gap = reduce(prover, scalar(prover.algebra.trace(fact.form)))
            if not rest.terms and prover.once("traceless", fact):
                prover.add(prover.axiom("vanishing_trace", prover.term(fact.form), ONE, needs=[fact, gap]))
        if not fact.states & ~PSD and prover.algebra.transpose(fact.form) != fact.form and prover.once("symmetric", fact):
            prover.add(prover.axiom("symmetric", prover.term(fact.form), needs=[fact]))


_TACTICS: list[Callable[[Prover, Form], None]] = [
    _signs,
    _traces,
    _close,
    lambda prover, residue: ranges.push_inside(prover, residue),
    _cancel,
    lambda prover, residue: determinants.vary(prover, residue),
    lambda prover, residue: ranges.rearrange(prover, residue),
    lambda prover, residue: ranges.diagonalise(prover, residue),
    _pivots,
    lambda prover, residue: determinants.singular(prover, residue),
    _equal_squares,
    lambda prover, residue: squares.vanish(prover, residue),
    lambda prover, residue: determinants.of_rules(prover, residue),
    _units,
    _commuting_roots,
    _symmetric_facts,
]
