"""Proving that a normal form is non-negative: by its factors, term by term, or by taking away something that is."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

from ..kernel.field import UNITY, Ratio, constant
from ..kernel.signs import NEG, NIL, POS, PSD
from ..kernel.statements import against_zero
from ..kernel.words import Form, Word, monomial, scalar
from ..terms import ONE, Op, Term, build
from . import (
    completion,
    convexity,
    equations,
    gram,
    hypotheses,
    leverage,
    logic,
    nonzero,
    operators,
    roots,
    squares,
    sums,
)
from .forms import MINUS, base_letter, is_inverse, is_root, is_scalar, items_of, key, negated, opened, pieces, size_of
from .order import evident, plus, sandwich, scaled, sharpened, trace_product
from .prover import Prover
from .rewriting import current_facts, reduce, restate
from .samples import plausible
from .steps import Step

MAX_MOVES = 10
MAX_TERMS = 150


class Move(NamedTuple):
    """Something to take away from the goal, and the way to prove it non-negative."""

    form: Form
    prove: Callable[[], Step | None]


def nonneg(prover: Prover, form: Form, depth: int) -> Step | None:
    """`depth` is the number of moves allowed along one line of search."""
    if step := evident(prover, form):
        return step
    tag = "sign", key(form)
    if tag in prover.proved:
        return prover.proved[tag]
    if (
        tag in prover.busy
        or prover.cache.get(tag, -1) >= depth
        or (is_scalar(form) and prover.algebra.intrinsic.of_form(form) == NEG)
    ):
        return None
    prover.busy.add(tag)
    try:
        simpler, gap = completion.simplify(prover, form) if depth else reduce(prover, form)
        step = _search(prover, simpler, depth)
        if step is None and gap and size_of(form) <= 4 and (step := _term_by_term(prover, form, 0)):
            gap = None  # reducing had hidden its shape
    finally:
        prover.busy.discard(tag)
    if step is None:
        prover.cache[tag] = depth
        return None
    prover.proved[tag] = sharpened(prover, restate(prover, step, form, gap))
    return prover.proved[tag]


def positive(prover: Prover, form: Form, depth: int) -> Step | None:
    step = nonneg(prover, form, depth)
    if step is None or (step := sharpened(prover, step)).strict or not depth:
        return step if step and step.strict else None
    if is_scalar(form):
        if nonzero.establish(prover, form.scalar, effort=2):
            return sharpened(prover, step)
    elif nonzero.establish(prover, prover.algebra.value(build.det(prover.term(form))), effort=2):
        return prover.lazy_axiom("definite", [form], [step], form, POS)
    return None


def either_sign(prover: Prover, form: Form, depth: int, strict: bool = False) -> Step | None:
    """A step about the form or about its negative."""
    for level in sorted({0, depth}):
        for candidate in (form, negated(form)):
            step = nonneg(prover, candidate, level)
            if step:
                return step if not strict or sharpened(prover, step).strict else None
    return None


def _search(prover: Prover, form: Form, depth: int) -> Step | None:
    prover.algebra.budget.spend(5 + size_of(form))
    knowledge = prover.branch.knowledge
    for item in items_of(prover, form) if knowledge.general else ():
        if item.free_indices and prover.once("instances", item, len(knowledge.general)):
            knowledge.instantiate(item)
    if step := evident(prover, form) or _as_fact(prover, form):
        return step
    if size_of(form) > MAX_TERMS or (depth and not plausible(prover, form)):
        return None
    if prover.algebra.transpose(form) != form:
        return (roots.commuting_product(prover, form) or _projection(prover, form)) if depth else None
    if not _is_plain(prover, form) and (split := _factored(prover, form, depth)):
        step = nonneg(prover, split[1], depth)
        if depth and not step:
            wish_nonzero(prover, split[0].form.scalar)
        return step and scaled(prover, split[0], step)
    if (step := _term_by_term(prover, form, depth)) or not depth:
        return step
    below = prover.algebra.content(form).den
    if below.is_one():
        return _by_moves(prover, form, depth) or _by_cases(prover, form, depth)
    factor = Ratio(below * below)
    step = nonneg(prover, form.scaled(factor), depth)
    return step and scaled(prover, prover.noted(scalar(UNITY / factor), POS), step)


def _projection(prover: Prover, form: Form) -> Step | None:
    """A matrix P that only the equations show to be symmetric may be PᵀP."""
    step = sandwich(prover, form, None)
    gap = equations.zero(prover, step.form.minus(form), thorough=False) if prover.has_operators else None
    return gap and restate(prover, step, form, gap)


def _by_cases(prover: Prover, form: Form, depth: int) -> Step | None:
    """A product of two factors that change sign together, such as (a − b)(exp a − exp b)."""
    odd = [Ratio(f) for f, k in prover.field.factors(form.scalar.num) if k % 2] if is_scalar(form) else []
    if len(odd) != 2 or prover.level >= nonzero.MAX_LEVEL:
        return None
    goal = against_zero(Op.GE, prover.term(form))
    simpler = min(odd, key=lambda factor: prover.term(factor).depth)

    def in_case(inner: Prover) -> Step | None:
        step = nonneg(inner, form, max(depth, 2))
        return step and inner.known(goal, step)

    with prover.limit(5000):
        return logic.split(prover, goal, against_zero(Op.GE, prover.term(simpler)), in_case)
    return None


def wish_nonzero(prover: Prover, value: Ratio) -> None:
    for factor, _ in prover.field.factors(value.num):
        if prover.states(scalar(Ratio(factor))) & NIL:
            prover.wish(against_zero(Op.NE, prover.term(Ratio(factor))))


def _as_fact(prover: Prover, form: Form) -> Step | None:
    word, best = next(iter(form.terms)), None
    for fact in current_facts(prover):
        if not fact.states & ~PSD and fact.form.shape == form.shape and fact.form.terms.keys() == form.terms.keys():
            if is_scalar(form) and (
                len(fact.form.scalar.num) != len(form.scalar.num)
                or not fact.form.scalar.num.gcd(form.scalar.num).degree
            ):
                continue
            ratio = form.terms[word] / fact.form.terms[word]
            divisible = fact.form.scaled(ratio) == form and not prover.states(scalar(Ratio(ratio.den))) & NIL
            if divisible and (factor := evident(prover, scalar(ratio))):
                step = scaled(prover, factor, fact)
                best = step if best is None or step.strict else best
    return best


def _is_plain(prover: Prover, form: Form) -> bool:
    """Whether there is no factor to take out."""
    content = prover.algebra.content(form)
    if not is_scalar(form):
        return content.value is not None
    return [k for _, k in prover.field.all_factors(content)] == [1]


def _factored(prover: Prover, form: Form, depth: int) -> tuple[Step, Form] | None:
    """The form as a scalar that is shown to be non-negative, times what is left."""
    content = prover.algebra.content(form)
    odd = [Ratio(f) for f, k in prover.field.all_factors(content) if k % 2]
    signs = {factor: either_sign(prover, scalar(factor), 0) for factor in odd}
    unknown = sorted((factor for factor in odd if not signs[factor]), key=lambda factor: len(factor.num))
    spare = int(is_scalar(form))
    for factor in unknown:
        if depth and sum(not signs[other] for other in unknown) > spare:
            signs[factor] = either_sign(prover, scalar(factor), min(depth, 2))
    settled = [factor for factor in odd if signs[factor] and prover.algebra.intrinsic.of_ratio(factor) & NEG]
    turns = sum(bool(step) and step.form.scalar != factor for factor, step in signs.items() if step) + (
        content.num.lead < 0
    )
    if spare and settled and all(signs.values()) and turns % 2:  # the goal is to contradict what is known of one factor
        signs[max(settled, key=lambda factor: len(factor.num))] = None
    rest = form.scaled(UNITY / content).scaled(constant(content.sign))
    for factor, step in signs.items():
        rest = rest.scaled(step.form.scalar / factor if step else factor)
    word = next(iter(rest.terms))
    known = form.terms[word] / rest.terms[word]
    if known.value is not None:
        return None
    sure = [factor for factor, step in signs.items() if step and step.strict]
    strict = all(
        Ratio(f) in sure or not prover.states(scalar(Ratio(f))) & NIL for f, _ in prover.field.factors(known.num)
    )
    return prover.noted(scalar(known), POS if strict else PSD, *signs.values()), rest


def _term_by_term(prover: Prover, form: Form, depth: int) -> Step | None:
    parts = (
        [Form(form.shape, {word: c}) for word, c in form.terms.items()]
        if len(form.terms) > 1
        else list(pieces(prover, form))
    )
    if len(parts) == 1 or (len(form.terms) == 1 and not is_scalar(form)):
        [(word, c)] = form.terms.items()
        if is_scalar(form):
            atom = prover.field.lone(c.num.monic()) if c.den.is_one() else None
            step = _atom(prover, atom, depth) if atom else None
        else:
            step = of_letters(prover, word, depth) if word else evident(prover, Form(form.shape, {(): UNITY}))
        if step is None or step.form.terms.keys() != {word}:
            return None
        factor = nonneg(prover, scalar(c / step.form.terms[word]), depth if not is_scalar(form) else 0)
        return factor and scaled(prover, factor, step)
    total = None
    for part in sorted(parts, key=lambda part: next(iter(part.terms.values())).num.lead > 0):
        if not (step := nonneg(prover, part, 0)):
            return None
        total = plus(prover, total, step) if total else step
    return total


def of_letters(prover: Prover, word: Word, depth: int) -> Step | None:
    """A step about a word that reads the same when transposed, or about its negative."""
    algebra, form = prover.algebra, monomial(word)
    if algebra.flip(word) != word:
        return None
    if not is_scalar(form) and (
        step := evident(prover, form) or _as_fact(prover, form) or _as_fact(prover, negated(form))
    ):
        return sharpened(prover, step)
    if len(word) > 1:
        inner = of_letters(prover, word[1:-1], depth) if len(word) > 2 else None
        if inner is None and len(word) > 2:
            return None
        undo = completion.inverse_letter(prover, word[-1]) if (inner is None or inner.strict) else None
        step = sandwich(prover, monomial(word[-1:]), inner)
        if undo:
            middle = inner.form if inner else algebra.identity(word[-1].shape[0])
            return prover.lazy_axiom("sandwich_positive", [word[-1], middle, undo], [inner], step.form, POS)
        return step
    letter = base_letter(word[0])
    if is_root(letter):
        step = prover.axiom("root_nonneg", letter.args[0])
        regular = completion.inverse_letter(prover, letter)
        return prover.lazy_axiom("definite", [form], [step], form, POS) if regular else step
    if is_inverse(letter):
        if not (inner := _inner_sign(prover, algebra.normal(letter.args[0]))):
            return None
        sign = UNITY if inner.form == algebra.normal(letter.args[0]) else MINUS
        gap = prover.multiple(prover.axiom("inverse", letter.args[0]), form)
        step = restate(prover, sandwich(prover, form, inner), form.scaled(sign), gap)
        return prover.lazy_axiom("definite", [step.form], [step], step.form, POS)
    if letter.op is Op.APPLY:
        return operators.sign(prover, letter)
    return _sum(prover, letter) if letter.op is Op.SUM else None


def _inner_sign(prover: Prover, form: Form) -> Step | None:
    """The sign of what is inside a letter or atom. It is sought once, with a few moves, whatever the depth outside."""
    tag = "inner", key(form)
    if tag not in prover.proved:
        attempt = (*tag, len(prover.facts))
        if attempt in prover.done:
            return None
        prover.done.add(attempt)
        step = None
        with prover.limit(8000):
            step = either_sign(prover, form, 0 if "signs" in prover.busy and prover.level > 2 else 3)
        if step is None:
            return None
        prover.proved[tag] = step
    return prover.proved[tag]


def _sum(prover: Prover, item: Term) -> Step | None:
    if not (found := opened(prover, item)):
        return None
    inner = _inner_sign(prover, prover.algebra.normal(found[1]))
    step = inner and sums.total(prover, found[0], inner)
    return step if step and prover.algebra.normal(item) in (step.form, negated(step.form)) else None


def _square_positive(prover: Prover, outer: Form, middle: Step | None, *needs: Step | None) -> Step:
    algebra, inner = prover.algebra, middle.form if middle else scalar(UNITY)
    form = scalar(algebra.trace(algebra.times(algebra.transpose(outer), inner, outer)))
    return prover.lazy_axiom("square_positive", [outer, inner], [middle, *needs], form, POS)


def _strictly(prover: Prover, word: Word) -> Step | None:
    """tr(XᵀAX) for a definite A and an X that is known not to be zero."""
    for n in range(1, len(word) // 2 + 1) if prover.algebra.flip(word) == word else ():
        outer, inner = monomial(word[-n:]), word[n:-n]
        facts = [
            fact
            for fact in current_facts(prover)
            if not fact.states & NIL and fact.form.terms.keys() == outer.terms.keys()
        ]
        facts = [fact for fact in facts if fact.form.terms[word[-n:]].value]
        if facts or not prover.states(outer) & NIL:
            middle = of_letters(prover, inner, 0) if inner else None
            if not inner or (middle and middle.strict):
                return _square_positive(prover, outer, middle, *facts[:1])
    return None


def _atom(prover: Prover, atom: Term, depth: int) -> Step | None:
    """A step about an atom, or about its negative."""
    algebra = prover.algebra
    if word := algebra.closed.get(atom):
        if word[0].shape[0] is ONE:
            return _strictly(prover, word) or of_letters(prover, word, depth)
        for turn in (word[k:] + word[:k] for k in range(len(word))):
            for cut in range(len(word), 0, -1):
                if (first := of_letters(prover, turn[:cut], depth)) and cut == len(word):
                    if first.strict:
                        return _square_positive(prover, algebra.identity(turn[0].shape[0]), first)
                    return _strictly(prover, turn) or trace_product(prover, first)
                if first and (second := of_letters(prover, turn[cut:], depth)):
                    return trace_product(prover, first, second)
    elif atom.op is Op.DET:
        inner = _inner_sign(prover, algebra.normal(atom.args[0]))
        if inner and inner.form == algebra.normal(atom.args[0]):
            return prover.axiom("det_positive" if inner.strict else "det_nonneg", atom.args[0], needs=[inner])
    elif atom.op is Op.SUM:
        return _sum(prover, atom)
    elif (
        atom.op is Op.PRODUCT
        and (found := opened(prover, atom))
        and (inner := nonneg(prover, algebra.normal(found[1]), 0))
    ):
        return prover.axiom("product_nonneg", *found, needs=[inner])
    return None


def _rescaled(prover: Prover, goal: Form, move: Move) -> Iterator[Move]:
    """The multiple of a move that cancels the goal's first negative term."""
    negative = next((x for x in pieces(prover, goal) if next(iter(x.terms.values())).num.lead < 0), None)
    for word, c in negative.terms.items() if negative else ():
        for piece in pieces(prover, move.form):
            ratio = (c / piece.terms[word]).value if word in piece.terms else None
            if ratio and 0 < ratio != 1 and (factor := evident(prover, scalar(constant(ratio)))):
                yield Move(
                    move.form.scaled(constant(ratio)), lambda: (step := move.prove()) and scaled(prover, factor, step)
                )
                return


def _moves(prover: Prover, form: Form, depth: int) -> Iterator[Move]:
    yield from leverage.moves(prover, form, depth)
    yield from hypotheses.moves(prover, form, depth)
    for move in squares.moves(prover, form, depth):
        yield move
        yield from _rescaled(prover, form, move)
    yield from sums.moves(prover, form, depth)
    yield from convexity.moves(prover, form, depth)
    yield from operators.moves(prover, form)


def _by_moves(prover: Prover, form: Form, depth: int) -> Step | None:
    def finish(move: Move, rest: Form, level: int) -> Step | None:
        after = nonneg(prover, rest, level)
        before = after and move.prove()
        return plus(prover, before, after) if before and after else None

    operators.compare(prover, form)
    if step := convexity.by_squaring(prover, form, depth):
        return step
    options: dict[Hashable, list[Move]] = {}
    ranking: list[tuple[int, int, list[Move]]] = []
    for move in _moves(prover, form, depth):
        rest = form.minus(move.form)
        simpler = completion.simplify(prover, rest)[0]
        if simpler != form and plausible(prover, simpler):
            if step := finish(move, rest, 0):
                return step
            if key(simpler) not in options:
                ranking.append((size_of(simpler), len(ranking), options.setdefault(key(simpler), [])))
            options[key(simpler)].append(move)
    if step := squares.by_congruence(prover, form, depth):
        return step
    for _, _, alike in sorted(ranking)[:MAX_MOVES] if depth > 1 else ():
        for move in alike[:3]:
            if step := finish(move, form.minus(move.form), depth - 1):
                return step
    if (
        prover.gram
        and depth == prover.depth
        and size_of(form) < 40
        and prover.once("gram", key(form), len(prover.supposed))
    ):
        with prover.limit(15_000):
            return gram.sum_of_squares(prover, form)
    return None
