"""Turning equations into rewriting rules, and finding what follows from their overlaps (Buchberger's method)."""

from __future__ import annotations

from heapq import heappop, heappush

from ..kernel.field import UNITY, Ratio
from ..kernel.matrices import columns
from ..kernel.signs import NEG, NIL, POS, PSD
from ..kernel.statements import against_zero
from ..kernel.words import Form, Word, is_square, monomial, scalar
from ..terms import ONE, Kind, Op, Term, build
from . import definitions, nonzero, positivity
from .forms import atoms_of, base_letter, coefficients, is_inverse, is_root, is_scalar, items_of, of_word, subterms
from .prover import NONZERO, SOLVE, AtomRule, Contradiction, Prover, WordRule
from .rewriting import find, inside, opposite_zero, reduce, reduced
from .steps import Step

_REGULAR = (Kind.SPD, Kind.INVERTIBLE, Kind.ORTHOGONAL)


def weight(prover: Prover, item: Term) -> float:
    """Heavy letters and atoms are rewritten into light ones."""
    item = base_letter(item)
    if item not in prover.weights:
        prover.weights[item] = _weight(prover, item)
    return prover.weights[item]


def _weight(prover: Prover, item: Term) -> float:
    algebra = prover.algebra
    if item.op is Op.SYMBOL:
        kind = algebra.context.kind(item)
        if item.is_scalar:
            return {Kind.COUNT: 0.125, Kind.POSITIVE: 0.25}.get(kind, 0.5)
        return 0 if ONE in item.shape else 1 if kind in _REGULAR else 1.25
    if item in algebra.closed:
        return 1 + order(prover, algebra.closed[item])[0]
    if item.op in (Op.INDEX, Op.PI, Op.ONES, Op.UNIT, Op.BLOCK):
        return 0
    if is_root(item) and not item.is_scalar:
        return 0.375
    if item in algebra.inverse_of:
        return weight(prover, item.args[0]) + 0.0625
    if item.op is Op.APPLY and not item.is_scalar:  # so that two of them are heavier than one on their product
        return 2 + sum(
            max([order(prover, word)[0] for word in algebra.normal(arg).terms], default=0) for arg in item.args
        )
    inner = algebra.normal(item.args[3] if item.op in (Op.SUM, Op.PRODUCT) else item.args[0])
    heaviest = max([order(prover, word)[0] for word in inner.terms], default=0)
    if is_inverse(item):
        return 20 + 2 * heaviest
    if not item.is_scalar and ONE in item.shape:
        return 0.5 + heaviest
    if item.op is Op.DET:
        return 2 + sum(order(prover, word)[0] + 1 for word in inner.terms)
    return 3 + heaviest + max([weight(prover, atom) for atom in items_of(prover, inner)], default=0)


def order(prover: Prover, word: Word) -> tuple[float, ...]:
    return sum(weight(prover, letter) for letter in word), *prover.algebra.order(word)


def simplify(prover: Prover, form: Form) -> tuple[Form, Step | None]:
    """Reduce, with the defining equations of all that turns up on the way."""
    current = form
    while True:
        version = prover.version
        absorb(prover)
        definitions.discover(prover, current)
        absorb(prover)
        previous, (current, gap) = current, reduce(prover, form)
        if not current.terms or (prover.version == version and current == previous):
            return current, gap


def absorb(prover: Prover) -> None:
    while prover.queue:
        while prover.queue:
            step, lead = entry = prover.queue.pop(0)
            if definitions.discover(prover, step.form, entry):
                continue
            step = reduced(prover, step)
            if step.form.terms and not definitions.discover(prover, step.form, (step, lead)):
                (_orient_scalar if is_scalar(step.form) else _orient)(prover, step, lead)
        _retire(prover)


def _retire(prover: Prover) -> None:
    """Rules whose left sides have become reducible are equations again."""
    for lead in list(prover.rules):
        if lead in prover.rules and find(prover, lead, skip=lead):
            prover.add(prover.rules.pop(lead).step)
            prover.changed()
    for atom in list(prover.atoms):
        rule = prover.atoms.get(atom)
        if rule and any(inside(prover, x) for x in [atom, *atoms_of(prover, rule.step.form)]):
            prover.add(prover.atoms.pop(atom).step, atom)
            prover.changed()
    for parked in list(prover.parked):
        others, prover.parked = prover.parked, [other for other in prover.parked if other is not parked]
        if reduce(prover, parked.step.form)[1] or not prover.states(scalar(Ratio(parked.pivot))) & NIL:
            prover.add(parked.step)
            prover.changed()
        else:
            prover.parked = others


def _without_content(prover: Prover, step: Step) -> Step:
    """The equation over a common denominator, and without the factors that are not zero."""
    content, doubtful = prover.algebra.content(step.form), UNITY
    for factor, k in prover.field.factors(content.num):
        if not nonzero.establish(prover, Ratio(factor), effort=0):
            if k > 1:
                return _radical(prover, step, Ratio(factor))
            doubtful *= Ratio(factor)
    return step if doubtful == content else prover.multiple(step, doubtful / content)


def _radical(prover: Prover, step: Step, factor: Ratio) -> Step:
    """From f²g = 0 to fg = 0."""
    smaller = step.form.scaled(UNITY / factor)
    goal = against_zero(Op.EQ, prover.term(smaller))

    def vanishing(inner: Prover) -> Step | None:
        def regular(case: Prover) -> Step:
            return case.multiple(step, UNITY / factor)

        zero = inner.show(
            against_zero(Op.EQ, inner.term(factor)), lambda case: case.noted(smaller, NIL, regular(case)), False
        )
        return zero and inner.multiple(zero, right=smaller.scaled(UNITY / factor))

    shown = prover.show(goal, vanishing, suppose=False)
    assert shown
    return _without_content(prover, shown)


def _park(prover: Prover, step: Step, lead: Word) -> None:
    pivot = step.form.terms[lead].num
    for factor, _ in prover.field.factors(pivot):
        if prover.states(scalar(Ratio(factor))) & NIL and (lead or factor.degree < pivot.degree):
            prover.wish(against_zero(Op.NE, prover.term(Ratio(factor))))
    for other in prover.parked:
        if lead and other.lead == lead and prover.once("cross", other.step, step) and len(prover.parked) < 12:
            prover.add(
                prover.total(prover.multiple(step, Ratio(other.pivot)), prover.multiple(other.step, Ratio(-pivot)))
            )
    prover.parked.append(WordRule(lead, step))
    prover.changed()


def _keep_sign(prover: Prover, form: Form) -> None:
    """A name that is rewritten away must not take its sign with it."""
    if is_scalar(form) and prover.states(form) & NEG and (step := positivity.nonneg(prover, form, 0)):
        prover.facts.append(step)
    states = prover.states(form)
    kept = POS if states == POS else PSD if not states & ~PSD else NONZERO if not states & NIL else None
    if kept:
        prover.facts.append(prover.step("evident", [], [], form, kept))


def _orient_scalar(prover: Prover, step: Step, lead: Term | None) -> None:
    step = _without_content(prover, step)
    if not prover.states(step.form) & NIL:
        raise Contradiction(prover.noted(step.form, NIL, step))
    poly = step.form.scalar.num
    present = prover.field.atoms(poly)
    outermost = [a for a in present if not any(a is not b and a in subterms(b) for b in present)]
    powers = {atom: coefficients(prover, poly, atom) for atom in outermost}

    def preference(atom: Term) -> tuple[object, ...]:
        named = lead is SOLVE and atom.op is Op.SYMBOL and prover.algebra.context.kind(atom) is Kind.REAL
        return atom is lead, len(powers[atom]) == 2, named, weight(prover, atom), prover.field.position[atom]

    for atom in sorted(outermost, key=preference, reverse=True):
        pivot, degree = Ratio(powers[atom][-1]), len(powers[atom]) - 1
        if nonzero.establish(prover, pivot, effort=0):
            step = prover.multiple(step, UNITY / pivot)
            if atom in prover.atoms:
                prover.add(prover.atoms[atom].step)
            _keep_sign(prover, scalar(prover.field.atom(atom)))
            prover.atoms[atom] = AtomRule(degree, prover.field.atom(atom) ** degree - step.form.scalar, step)
            if lead is SOLVE and degree > 1 and len(prover.field.factors(poly)) > 1:
                prover.wish(against_zero(Op.NE, prover.term(Ratio(prover.field.factors(poly)[0][0]))))
            return prover.changed()
    _park(prover, step, ())


def inverse_letter(prover: Prover, letter: Term) -> Term | None:
    """The letter that cancels this one, if it is known to exist."""
    algebra = prover.algebra
    if not is_square(letter) or (is_inverse(base_letter(letter)) and letter not in algebra.inverse_of):
        return None
    if prover.states(algebra.normal(build.det(letter))) & NIL:
        return None
    algebra.normal(build.inverse(letter))
    return algebra.inverse_of.get(letter)


def _solved_for(prover: Prover, step: Step) -> tuple[Step, Term] | None:
    """The equation as "name − value = 0", for a name that occurs once, between invertible letters."""
    options = []
    for word, c in step.form.terms.items():
        for k, letter in enumerate(word):
            others = [x for w in step.form.terms for j, x in enumerate(w) if (w, j) != (word, k)]
            others += prover.field.atoms(*[c.num for c in step.form.terms.values()])
            if base_letter(letter).op is Op.SYMBOL and not any(base_letter(letter) in subterms(x) for x in others):
                undo = [inverse_letter(prover, x) for x in reversed(word[:k] + word[k + 1 :])]
                kind = prover.algebra.context.kind(base_letter(letter))
                if all(undo) and not prover.states(scalar(c)) & NIL and kind not in (Kind.DIAGONAL, Kind.ORTHOGONAL):
                    after, before = undo[: len(word) - k - 1], undo[len(word) - k - 1 :]
                    options.append(((kind not in _REGULAR, kind is Kind.SPD, -len(word)), letter, c, before, after))
    if not options:
        return None
    _, letter, c, before, after = max(options, key=lambda option: option[0])
    left, right = (of_word(tuple(x for x in side if x)) for side in (before, after))
    return prover.multiple(step, left.scaled(UNITY / c), right), letter


def _blocks(prover: Prover, form: Form, side: int) -> list[Form]:
    """The block columns that cut a form's rows or columns apart, if its words start or end in them."""
    algebra, size = prover.algebra, form.shape[side]
    ends = [algebra.flipped[word[-1]] if side else word[0] for word in form.terms if word]
    if size in algebra.partitions and (size.op is Op.NUMBER or any(end in algebra.embeddings for end in ends)):
        return columns(algebra, algebra.partitions[size])
    return []


def _orient(prover: Prover, step: Step, target: Term | None) -> None:
    algebra = prover.algebra
    if not prover.states(step.form) & NIL:
        raise Contradiction(prover.noted(step.form, NIL, step))
    if target is SOLVE and (solved := _solved_for(prover, step)):
        step, target = solved
    if target and step.form.terms.get((target,)):
        others = [order(prover, word)[0] for word in step.form.terms if word != (target,)]
        prover.weights[base_letter(target)] = max(weight(prover, target), 1 + max(others, default=0))
        for lead, rule in list(prover.rules.items()):
            if base_letter(target) in items_of(prover, rule.step.form):
                prover.add(prover.rules.pop(lead).step)
    elif parts := [prover.multiple(step, algebra.transpose(e)) for e in _blocks(prover, step.form, 0)] or [
        prover.multiple(step, right=e) for e in _blocks(prover, step.form, 1)
    ]:
        prover.queue += [(part, None) for part in parts]
        return
    lead = max(step.form.terms, key=lambda word: order(prover, word))
    if len(step.form.terms) == 1 and not prover.states(Form(step.form.shape, {lead: UNITY})) & NIL:
        if nonzero.establish(prover, step.form.terms[lead], effort=0):
            alone = prover.multiple(step, UNITY / step.form.terms[lead])
            raise Contradiction(prover.noted(alone.form, NIL, alone))
        inverse = inverse_letter(prover, lead[0]) if lead else None
        mirror = monomial((inverse,) if inverse else algebra.flip(lead)) if lead else None
        return prover.add(prover.traced(prover.multiple(step, mirror)))
    if not nonzero.establish(prover, step.form.terms[lead], effort=0):
        step = _without_content(prover, step)
        lead = _reweighted(prover, step, lead) if target is SOLVE else lead
        if not nonzero.establish(prover, step.form.terms[lead], effort=0):
            _park(prover, step, lead)
            return (
                prover.add(prover.transposed(step))
                if prover.once("turned", step.form.shape, *step.form.terms)
                else None
            )
    _install(prover, lead, prover.multiple(step, UNITY / step.form.terms[lead]))


def _reweighted(prover: Prover, step: Step, lead: Word) -> Word:
    """Bb = λWb is read from left to right, by making B heavier."""
    for word, c in step.form.terms.items():
        own = [
            x for x in word if base_letter(x).op is Op.SYMBOL and not any(x in w for w in step.form.terms if w != word)
        ]
        if own and not prover.states(scalar(c)) & NIL and not prover.rules:
            prover.weights[base_letter(own[0])] = weight(prover, own[0]) + order(prover, lead)[0] + 1
            return word
    return lead


def _install(prover: Prover, lead: Word, step: Step) -> None:
    if len(lead) > 1 and not is_square(lead[-1]) and not prover.states(monomial(lead[:1])) & ~PSD:
        for sign in filter(None, [positivity.of_letters(prover, prover.algebra.flip(lead[1:]) + lead, 0)]):
            prover.facts.append(sign)
    rule = prover.rules[lead] = WordRule(lead, step)
    if len(lead) == 1:
        _keep_sign(prover, monomial(lead))
        if is_square(lead[0]) and inverse_letter(prover, lead[0]):
            _keep_sign(prover, prover.algebra.normal(build.det(lead[0])))
    prover.changed()
    prover.add(prover.transposed(step))

    def push(word: Word, *parts: tuple[Word, WordRule, Word]) -> None:
        heappush(prover.pairs, (len(word), order(prover, word), prover.version, len(prover.pairs), id(parts), parts))

    if undo := inverse_letter(prover, lead[0]):
        push(lead[1:], ((undo,), rule, ()))
    if undo := inverse_letter(prover, lead[-1]):
        push(lead[:-1], ((), rule, (undo,)))
    for other in prover.rules.values():
        for a, b in {(0, 1): (rule, other), (other is not rule, True): (other, rule)}.values():
            for k in range(1, min(len(a.lead), len(b.lead))):
                if a.lead[-k:] == b.lead[:k]:
                    push(a.lead + b.lead[k:], ((), a, b.lead[k:]), (a.lead[:-k], b, ()))


def overlap(prover: Prover, longest: int) -> bool:
    """Absorb overlaps until one gives a new rule."""
    version = prover.version
    while prover.pairs and prover.pairs[0][0] <= longest and prover.version == version:
        parts = heappop(prover.pairs)[-1]
        if all(prover.rules.get(rule.lead) is rule for _, rule, _ in parts):
            first, *second = [prover.multiple(rule.step, of_word(a), of_word(b)) for a, rule, b in parts]
            prover.add(prover.total(first, *[opposite_zero(prover, step) for step in second]))
            absorb(prover)
    return prover.version != version


def complete(prover: Prover, rounds: int = 25, longest: int = 6) -> None:
    absorb(prover)
    for _ in range(rounds):
        if not overlap(prover, longest):
            return
