"""Moves for inequalities between sums.

The first variation of a goal opens one sum at a time, at a generic index. If the goal is homogeneous in its sums, the
variation sums to a multiple of it; a square in the variation sums to an instance of Bessel's inequality.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ..kernel.field import UNITY, Ratio, constant
from ..kernel.signs import NIL, POS, PSD
from ..kernel.statements import against_zero
from ..kernel.words import Form, Word, scalar
from ..terms import ONE, Op, Term, build, substitute
from . import completion, definitions, entries, hypotheses, positivity, ranges, squares
from .forms import (
    atoms_of,
    base_letter,
    is_inverse,
    items_of,
    negated,
    of_word,
    opened,
    pieces,
    unit_vector,
)
from .prover import Prover
from .rewriting import restate
from .steps import Step

Span = tuple[Term, Term]


def summed(prover: Prover, index: Term, form: Form) -> Form:
    return prover.algebra.normal(build.summation(*prover.branch.generic[index], prover.term(form)))


def total(prover: Prover, index: Term, step: Step) -> Step:
    name = "sum_positive" if step.strict else "sum_nonneg"
    return prover.lazy_axiom(
        name, [index, step.form], [step], summed(prover, index, step.form), POS if step.strict else PSD
    )


def dominates(prover: Prover, index: Term, step: Step, at: Term) -> Step:
    return prover.axiom("sum_dominates", index, prover.term(step.form), at, needs=[step])


def term_vanishes(prover: Prover, step: Step, zero: Step) -> Step | None:
    """From a vanishing sum of non-negative terms to its vanishing term."""
    index, inner = step.args[1], step.needs[0]
    assert inner
    body = prover.term(inner.form)
    if index not in prover.branch.generic or not (
        other := prover.generic(*prover.branch.generic[index][1:], body.free_indices | {index})
    ):
        return None
    general = prover.noted(inner.form, PSD, inner)
    bound = prover.axiom("sum_dominates", other, substitute(body, {index: other}), index, needs=[general])
    return prover.noted(inner.form, NIL, general, restate(prover, bound, negated(inner.form), zero))


def generalise(prover: Prover, start: int) -> None:
    """The equations just found at generic indices hold at all the others."""
    for step, _ in prover.queue[start:]:
        statement = against_zero(Op.EQ, prover.term(step.form))
        if ranges := prover.branch.ranges_of(statement):
            prover.use(step)
            prover.general.append((ranges, statement))
            for member in [item for item in prover.seen if item.op is Op.SYMBOL]:
                definitions.instances(prover, member)


def _diagonal_trace(prover: Prover, atom: Term) -> bool:
    word = prover.algebra.closed.get(atom, ()) if atom.op is Op.TRACE else ()
    return bool(word) and all(_is_diagonal(prover, letter) for letter in word)


def _is_diagonal(prover: Prover, letter: Term) -> bool:
    if is_inverse(letter):
        return all(_is_diagonal(prover, x) for word in prover.algebra.normal(letter.args[0]).terms for x in word)
    return definitions.is_diagonal(prover, letter)


def spans(prover: Prover, goal: Form) -> list[Span]:
    algebra, items = prover.algebra, items_of(prover, goal)
    items += [base_letter(x) for item in items for x in algebra.closed.get(item, ())]
    found = [(item.args[1], item.args[2]) for item in items if item.op is Op.SUM]
    found += [(ONE, item.args[0].shape[0]) for item in items if _diagonal_trace(prover, item)]
    found += [(ONE, length) for item in items if (length := entries.length(prover, item))]
    return list(dict.fromkeys(found))


def variation(prover: Prover, goal: Form, index: Term, length: bool) -> Form:
    """With `length`, the number of terms is a sum too."""
    algebra, field, span = prover.algebra, prover.field, prover.branch.generic[index][1:]

    def is_sum(item: Term) -> bool:
        return base_letter(item).op is Op.SUM and base_letter(item).args[1:3] == span

    def in_word(word: Word) -> list[Form]:
        places = [k for k, letter in enumerate(word) if is_sum(letter)]
        return [
            algebra.times(of_word(word[:k]), ranges.body_at(prover, word[k], index), of_word(word[k + 1 :]))
            for k in places
        ]

    parts = [part.scaled(c) for word, c in goal.terms.items() for part in in_word(word)]
    for atom in atoms_of(prover, goal):
        if is_sum(atom):
            change = ranges.body_at(prover, atom, index).scalar
        elif _diagonal_trace(prover, atom) and span == (ONE, atom.args[0].shape[0]):
            unit = unit_vector(prover, span[1], index)
            change = algebra.times(algebra.transpose(unit), algebra.normal(atom.args[0]), unit).scalar
        elif span == (ONE, entries.length(prover, atom)) and not any(map(is_sum, algebra.closed[atom])):
            change = entries.term_at(prover, atom, index)
        elif atom in algebra.closed:
            change = algebra.total(
                (ONE, ONE), [scalar(algebra.trace(part)) for part in in_word(algebra.closed[atom])]
            ).scalar
        else:
            change = constant(int(length and atom is span[1] and span[0] is ONE))
        slopes = {word: Ratio(c.num.derivative(field.position[atom]), c.den) for word, c in goal.terms.items()}
        parts.append(Form(goal.shape, {word: c for word, c in slopes.items() if c}).scaled(change))
    return algebra.total(goal.shape, parts)


def _lifted(prover: Prover, goal: Form, index: Term, move: positivity.Move, depth: int) -> Iterator[positivity.Move]:
    def proof() -> Step | None:
        step = move.prove()
        return step and total(prover, index, step)

    whole = summed(prover, index, move.form)
    yield positivity.Move(whole, proof)
    yield from hypotheses.subtracting(prover, goal, whole, proof, depth)


def _termwise(prover: Prover, body: Form, depth: int) -> positivity.Move:
    return positivity.Move(body, partial(positivity.nonneg, prover, body, depth - 1))


def free_indices(prover: Prover, goal: Form) -> frozenset[Term]:
    return frozenset().union(*[item.free_indices for item in items_of(prover, goal)])


def _bodies(prover: Prover, goal: Form, index: Term) -> Iterator[Form]:
    """Terms whose sum may be the goal, or a good part of it."""
    plain, span = variation(prover, goal, index, False), prover.branch.generic[index]
    yield plain
    yield variation(prover, goal, index, True)
    rest = goal.minus(summed(prover, index, plain))
    if rest.terms:
        yield plain.plus(
            rest.scaled(UNITY / (prover.algebra.value(span.high) - prover.algebra.value(span.low) + UNITY))
        )
    for rule in list(prover.atoms.values()):  # such as Σπ = 1, with which a constant is spread over the terms
        if rule.degree == 1 and span[1:] in spans(prover, rule.step.form) and rule.value.value:
            weight = variation(prover, rule.step.form, index, False).scalar / rule.value
            yield plain.plus(rest.scaled(weight))
            if (homogeneous := _homogenised(prover, goal, rule.step.form.scalar / rule.value + UNITY, index)) != goal:
                yield variation(prover, homogeneous, index, False)


def _homogenised(prover: Prover, goal: Form, one: Ratio, index: Term) -> Form:
    parts = [(piece, summed(prover, index, variation(prover, piece, index, False))) for piece in pieces(prover, goal)]
    degrees = [
        int((next(iter(b.terms.values())) / next(iter(a.terms.values()))).value or 0) if b.terms else 0
        for a, b in parts
    ]
    return prover.algebra.total(
        goal.shape, [a.scaled(one ** (max(degrees) - k)) for (a, _), k in zip(parts, degrees, strict=True)]
    )


def moves(prover: Prover, goal: Form, depth: int) -> Iterator[positivity.Move]:
    free = free_indices(prover, goal)
    for span in spans(prover, goal)[:3]:
        if not (index := prover.generic(*span, free)):
            continue
        bodies = []
        for body in _bodies(prover, goal, index):
            body = completion.simplify(prover, body)[0]
            if body.terms and body not in bodies:
                bodies.append(body)
                if positivity.plausible(prover, body):
                    yield from _lifted(prover, goal, index, _termwise(prover, body, depth), depth)
        for body in bodies[:2]:
            for move in squares.moves(prover, body, depth):
                if index in prover.term(move.form).free_indices:
                    yield from _lifted(prover, goal, index, move, depth)
        yield from _single_terms(prover, goal, bodies[0] if bodies else goal, index, depth)
    for atom in [atom for atom in prover.atoms if atom.op is Op.SUM and not atom.free_indices and free]:
        if found := opened(prover, atom, free):  # a sum that an equation has taken out of sight
            yield from _single_terms(prover, goal, prover.algebra.normal(found[1]), found[0], depth)
    for atom in [atom for atom in prover.atoms if not atom.free_indices and free]:
        if (length := entries.length(prover, atom)) and (index := prover.generic(ONE, length, free)):
            yield from _single_terms(prover, goal, scalar(entries.term_at(prover, atom, index)), index, depth)
    if any(goal.terms) and all(_is_diagonal(prover, letter) for word in goal.terms for letter in word):
        yield positivity.Move(goal, partial(_by_entries, prover, goal, depth))


def _members(prover: Prover, goal: Form, index: Term) -> list[Term]:
    """The values in the range of an index that the goal mentions."""
    limits, knowledge = prover.branch.generic[index], prover.branch.knowledge
    parts = [x for item in items_of(prover, goal) for x in item.walk()]
    values = {i: 0 for x in parts if x.op in (Op.SYMBOL, Op.UNIT) for i in x.args[2 if x.op is Op.SYMBOL else 1 :]}
    values = {i: 0 for i in values if i.free_indices <= knowledge.indices and i is not index}
    return [
        i
        for i in values
        if all(knowledge.evident(build.relation(Op.LE, a, b)) for a, b in ((limits.low, i), (i, limits.high)))
    ]


def _single_terms(prover: Prover, goal: Form, body: Form, index: Term, depth: int) -> Iterator[positivity.Move]:
    """A sum of non-negative terms is at least any one of them."""
    members = _members(prover, goal, index)
    upward = [piece for piece in pieces(prover, body) if positivity.nonneg(prover, piece, 0)] if members else []
    for part in [body, prover.algebra.total(body.shape, upward)] if members else ():
        if part.terms and (step := positivity.nonneg(prover, part, min(depth - 1, 1))):
            for at in members[:3]:
                yield from hypotheses.of_step(prover, goal, dominates(prover, index, step, at), depth)


def _by_entries(prover: Prover, goal: Form, depth: int) -> Step | None:
    """A diagonal matrix is the sum of its entries times eⱼeⱼᵀ."""
    if not (index := prover.generic(ONE, goal.shape[0], free_indices(prover, goal))):
        return None
    unit = unit_vector(prover, goal.shape[0], index)
    body = prover.algebra.times(goal, unit, prover.algebra.transpose(unit))
    completion.simplify(prover, body)
    completion.complete(prover)
    step = positivity.nonneg(prover, body, depth - 1)
    return step and total(prover, index, step)
