"""Equations between sums that their normal forms hide."""

from __future__ import annotations

from ..kernel import AXIOMS
from ..kernel.field import NOUGHT, UNITY, constant
from ..kernel.words import Form, Word, scalar
from ..terms import ONE, Op, Term, build, fresh_index, substitute, symbols
from . import completion, definitions, equations, nonzero
from .forms import base_letter, is_inverse, is_scalar, items_of, negated, of_word, opened, subterms, unit_vector
from .prover import Prover
from .rewriting import inside


def _sum_reduced(prover: Prover, index: Term, body: Form, lead: Term | None = None) -> None:
    simpler, gap = completion.simplify(prover, body)
    if gap:
        prover.add(prover.axiom("sum_equal", index, prover.term(body), prover.term(simpler), needs=[gap]), lead)


def body_at(prover: Prover, letter: Term, index: Term) -> Form:
    """The term of a sum, which may be transposed, at an index."""
    bound, _, _, body = base_letter(letter).args
    form = prover.algebra.normal(substitute(body, {bound: index}))
    return prover.algebra.transpose(form) if letter.op is Op.TRANSPOSE else form


def push_inside(prover: Prover, residue: Form, depth: int = 1) -> None:
    """A rule about a family applies once the letters beside a sum have been moved back under it."""
    algebra = prover.algebra
    leads = [x for lead in prover.rules for x in lead] + list(prover.atoms)
    if not any(x.free_indices for x in [*leads, *[x for x in prover.seen if x.op is Op.UNIT]]):
        return
    words: list[tuple[Word, bool]] = [(word, False) for word in residue.terms]
    words += [(algebra.closed[x], True) for x in equations.all_items(prover, residue) if x in algebra.closed]
    sums = [item for item in prover.seen if item.op is Op.SUM and not item.is_scalar]
    for lead in prover.rules:
        for k in range(1, len(lead)):
            if not any(x.free_indices for x in lead[:k]) and lead[k].free_indices:
                turns = [x for item in sums for x in (item, algebra.flipped[item])]
                words += [((*lead[:k], x), False) for x in turns if x.shape[0] is lead[k].shape[0]]
    for word, closed in words:
        for k, letter in enumerate(word):
            if (
                base_letter(letter).op is Op.SUM
                and prover.once("push", word, k, closed, len(prover.rules) + len(prover.atoms))
                and (found := opened(prover, base_letter(letter), frozenset().union(*[x.free_indices for x in word])))
            ):
                body = algebra.times(of_word(word[:k]), body_at(prover, letter, found[0]), of_word(word[k + 1 :]))
                body = scalar(algebra.trace(body)) if closed else body
                if depth:
                    push_inside(prover, body, depth - 1)
                    completion.absorb(prover)
                _sum_reduced(prover, found[0], body)
                if any(x.op is Op.UNIT for x in subterms(letter)):
                    _through_sum(prover, word, k, found[0], closed)


def _through_sum(prover: Prover, word: Word, place: int, index: Term, closed: bool) -> None:
    """Unit vectors that meet across the sign of a sum cancel only once they are both under it."""
    before, after = (build.mul(*part) if part else ONE for part in (word[:place], word[place + 1 :]))
    term = build.summation(*prover.branch.generic[index], prover.term(body_at(prover, word[place], index)))
    step = prover.axiom("sum_factors", before, term, after)
    prover.add(prover.traced(step) if closed and not is_scalar(step.form) else step)


def offer(prover: Prover, name: str, *terms: Term, lead: Term | None = None) -> None:

    statements = AXIOMS[name].make(*terms)
    knowledge = prover.branch.knowledge
    if not any(map(knowledge.undefined, statements)) and all(map(knowledge.holds, statements[:-1])):
        prover.add(prover.axiom(name, *terms), lead)


def rearrange(prover: Prover, residue: Form) -> None:
    sums = [item for item in prover.seen if item.op is Op.SUM][:20]
    for item in sums:
        if prover.once("rearrange", item):
            _swap(prover, item)
            _telescope(prover, item)
            _partial_fractions(prover, item)
        for other in sums:
            if other.args[1:3] != item.args[1:3] and prover.once("split", item, other.args[1:3]):
                _split(prover, item, *other.args[1:3])
        if item.args[1] is not ONE and prover.once("split", item):
            _split(prover, item, ONE, item.args[2])


def _swap(prover: Prover, item: Term) -> None:
    index, low, high, body = item.args
    for inner in body.walk():
        if inner.op is Op.SUM and inner.free_indices and all(index not in end.free_indices for end in inner.args[1:3]):
            other = fresh_index(build.index("k"), {x for x in subterms(item) if x.op is Op.INDEX})
            flat = substitute(body, {inner: substitute(inner.args[3], {inner.args[0]: other})})
            double = build.summation(index, low, high, build.summation(other, inner.args[1], inner.args[2], flat))
            if not double.free_indices - item.free_indices and prover.algebra.normal(double) == prover.algebra.normal(
                item
            ):
                offer(prover, "sum_swap", double)


def _split(prover: Prover, item: Term, low: Term, high: Term) -> None:
    """Relate a sum to that of the same terms over a range that shares one end with it."""
    index, first, last, body = item.args
    value = prover.algebra.value
    if low is first:
        wider = (value(high) - value(last)).value
        top, cut = (high, last) if wider and wider > 0 else (last, high)
        offer(prover, "sum_split", build.summation(index, low, top, body), cut)
    elif high is last and (wider := (value(first) - value(low)).value):
        bottom, cut = (low, first) if wider > 0 else (first, low)
        offer(prover, "sum_split", build.summation(index, bottom, high, body), prover.term(value(cut) - UNITY))


def _telescope(prover: Prover, item: Term) -> None:
    index, low, high, body = item.args
    form = prover.algebra.normal(body)
    if items_of(prover, form) == [index] and form.scalar.den.is_one():
        offer(prover, "sum_telescope", build.summation(index, low, high, build.mul(index, body)), lead=item)
    elif any(
        (x.op is Op.ADD and index in x.free_indices and not symbols(x))
        or (x.op is Op.POWER and index in x.args[1].free_indices)
        for x in subterms(body)
    ):
        for shift in (ONE, build.number(0)):
            moved = substitute(body, {index: build.add(index, shift)})
            offer(prover, "sum_telescope", build.summation(index, low, high, moved), lead=item)


def _partial_fractions(prover: Prover, item: Term) -> None:
    """With D = Σ dₖ, the sums of m dₖ / D add up to that of m."""
    index, low, high, body = item.args
    field, form = prover.field, prover.algebra.normal(body)
    [(word, c)] = form.terms.items()
    for factor, _ in field.factors(c.den):
        parts = [constant(number) * field.product(m) for number, m in field.monomials(factor)]
        for _, m in field.monomials(factor) if len(parts) > 1 else ():
            own = field.product([pair for pair in m if index in pair[0].free_indices])
            if own.num.divides(c.num):
                terms = [prover.term(Form(form.shape, {word: c / own * part})) for part in parts]
                offer(prover, "sum_linear", build.summation(index, low, high, build.add(*terms)))


def diagonalise(prover: Prover, residue: Form) -> None:
    """Work with diagonal matrices entry by entry."""
    algebra = prover.algebra
    for size in {item.shape[0]: 0 for item in prover.seen if definitions.is_diagonal(prover, item)}:
        items = [x for x in prover.seen if x.op in (Op.DET, Op.TRACE) and x.args[0].shape[0] is size]
        used = frozenset().union(*[x.free_indices for x in [*items, *items_of(prover, residue)]])
        if not (index := prover.generic(ONE, size, used)):
            continue
        unit = unit_vector(prover, size, index)
        completion.simplify(prover, unit)
        for letter in [x for x in prover.seen if is_inverse(x) and x.shape == (size, size)]:
            column, gap = completion.simplify(prover, algebra.times(algebra.normal(letter.args[0]), unit))
            if gap and column.terms.keys() == unit.terms.keys() and prover.once("entry", letter, index):
                nonzero.establish(prover, next(iter(column.terms.values())), effort=2)
                back = prover.multiple(
                    prover.transposed(prover.axiom("inverse", build.transpose(letter.args[0]))), right=negated(unit)
                )
                prover.add(prover.total(prover.multiple(gap, algebra.normal(letter)), back))
        completion.complete(prover)
        for item in items:
            if inside(prover, item) or item in prover.atoms:
                continue
            matrix = algebra.normal(item.args[0])
            column, gap = completion.simplify(prover, algebra.times(matrix, unit))
            if set(column.terms) <= set(unit.terms) and prover.once("diagonal", item):
                entry = prover.term(next(iter(column.terms.values()), NOUGHT))
                if item.op is Op.DET:
                    prover.add(prover.axiom("det_diagonal", index, item.args[0], entry, needs=[gap]), item)
                else:
                    _sum_reduced(prover, index, algebra.times(algebra.transpose(unit), matrix, unit), item)
        if not is_scalar(residue) and residue.shape[1] is size:
            body = algebra.times(residue, unit, algebra.transpose(unit))
            if not completion.simplify(prover, body)[0].terms and prover.once("columns", *residue.terms):
                _sum_reduced(prover, index, body)
