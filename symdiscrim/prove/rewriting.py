"""Reduction of a normal form by the rules found so far, inside its letters and atoms too."""

from __future__ import annotations

from collections import Counter
from functools import partial

from ..budget import OutOfBudget
from ..kernel import Rejected
from ..kernel.field import NOUGHT, UNITY, Ratio
from ..kernel.polynomials import Poly
from ..kernel.signs import NIL, PSD
from ..kernel.statements import against_zero, own_conditions
from ..kernel.words import Form, Word, collect, scalar
from ..terms import ONE, Op, Term, build, with_args
from .forms import MINUS, atoms_of, base_letter, coefficients, items_of, names_in, negated, of_word, opened, subterms
from .prover import NONZERO, AtomRule, Contradiction, Prover
from .steps import Part, Step

MAX_PASSES = 150

Match = tuple[Word, Step, bool, Word]


def reduce(prover: Prover, form: Form) -> tuple[Form, Step | None]:
    """The reduced form, and the step which says that the difference is zero."""
    if not (prover.rules or prover.atoms or prover.parked):
        return form, None
    original, parts = form, list[Part]()
    for _ in range(MAX_PASSES):
        prover.algebra.budget.spend(len(form.terms))
        before = len(parts)
        form = _reduce_words(prover, form, parts)
        if len(parts) == before:
            form = _reduce_atoms(prover, form, parts)
        if len(parts) == before:
            form = _reduce_parked(prover, form, parts)
        if len(parts) == before:
            return form, prover.combination(parts, original.minus(form)) if parts else None
    raise OutOfBudget("the rules go round in a circle")


def reduced(prover: Prover, step: Step) -> Step:
    """The same fact about the reduced form."""
    form, gap = reduce(prover, step.form)
    return restate(prover, step, form, gap)


def restate(prover: Prover, step: Step, form: Form, gap: Step | None) -> Step:
    """The same fact about a form that differs from the step's by ± `gap`."""
    if gap is None or step.form == form:
        return step
    if step.states == NIL:
        sign = None if step.form.plus(gap.form) == form else scalar(MINUS)
        return prover.combination([(None, step, False, None), (sign, gap, False, None)], form)
    name = "add_zero" if step.states == NONZERO else "add_nonneg" if step.states == PSD else "add_positive"
    return prover.lazy_axiom(name, [step.form, lambda: form.minus(step.form)], [step, gap], form, step.states)


def _sandwich(prover: Prover, match: Match) -> Form:
    left, step, turned, right = match
    return prover.algebra.times(
        of_word(left), prover.algebra.transpose(step.form) if turned else step.form, of_word(right)
    )


def find(prover: Prover, word: Word, skip: Word = ()) -> Match | None:
    for start, letter in enumerate(word):
        for end in range(start + 1, len(word) + 1):
            if (rule := prover.rules.get(word[start:end])) and rule.lead != skip:
                return word[:start], rule.step, False, word[end:]
        if step := inside(prover, base_letter(letter)):
            return word[:start], step, letter.op is Op.TRANSPOSE, word[start + 1 :]
    return None


def _reduce_words(prover: Prover, form: Form, parts: list[Part]) -> Form:
    changes: list[tuple[Word, Ratio]] = []
    for word, c in form.terms.items():
        if word not in prover.cache:
            match = find(prover, word)
            prover.cache[word] = match and (match, _sandwich(prover, match))
        if prover.cache[word]:
            (left, step, turned, right), product = prover.cache[word]
            parts.append((of_word(left).scaled(c), step, turned, of_word(right)))
            changes += product.scaled(-c).terms.items()
    return collect(form.shape, [*form.terms.items(), *changes]) if changes else form


def _reduce_parked(prover: Prover, form: Form, parts: list[Part]) -> Form:
    for rule in prover.parked:
        lead, step, pivot = *rule, rule.pivot
        for word, c in form.terms.items():
            start = next((k for k in range(len(word) + 1) if word[k : k + len(lead)] == lead), None)
            quotient = Ratio(c.num // pivot, c.den) if start is not None else NOUGHT
            if quotient and start is not None:
                left, right = of_word(word[:start]).scaled(quotient), of_word(word[start + len(lead) :])
                right = right if lead else Form(form.shape, {word: UNITY})
                parts.append((left, step, False, right))
                return form.minus(prover.algebra.times(left, step.form, right))
    return form


def _substituted(prover: Prover, poly: Poly, atom: Term, rule: AtomRule) -> Ratio:
    powers = coefficients(prover, poly, atom)
    if len(powers) <= rule.degree:
        return Ratio(poly)
    result, variable = NOUGHT, prover.field.atom(atom)
    for k, c in enumerate(powers):
        if c:
            prover.algebra.budget.spend(1 + len(c) * len(rule.value.num) // 8)
            result += Ratio(c) * variable ** (k % rule.degree) * rule.value ** (k // rule.degree)
    return result


def _reduce_atoms(prover: Prover, form: Form, parts: list[Part]) -> Form:
    for atom in atoms_of(prover, form):
        if not (rule := atom_rule(prover, atom)):
            continue
        terms = {}
        for word, c in form.terms.items():
            if (
                rule.degree > 1
                and prover.field.atom(atom).num.divides(c.den)
                and not prover.states(scalar(rule.value)) & NIL
            ):
                c = c * prover.field.atom(atom) ** rule.degree / rule.value  # a root leaves the denominator
            below = _substituted(prover, c.den, atom, rule)
            if below != Ratio(c.den) and prover.states(scalar(below)) & NIL:
                old = prover.step("evident", [], [], scalar(Ratio(c.den)), NONZERO)
                gap = prover.multiple(rule.step, (Ratio(c.den) - below) / rule.step.form.scalar)
                fact = restate(prover, old, scalar(below), gap)
                if not below:
                    raise Contradiction(prover.noted(old.form, NIL, gap))
                prover.use(fact)
            terms[word] = _substituted(prover, c.num, atom, rule) / below
        new = collect(form.shape, terms.items())
        if new != form:
            parts.append((partial(_cofactor, form, new, rule.step), rule.step, False, None))
            form = new
    return form


def _cofactor(old: Form, new: Form, zero: Step) -> Form:
    return old.minus(new).scaled(UNITY / zero.form.scalar)


def atom_rule(prover: Prover, atom: Term) -> AtomRule | None:
    if step := inside(prover, atom):
        return AtomRule(1, prover.field.atom(atom) - step.form.scalar, step)
    return prover.atoms.get(atom)


def inside(prover: Prover, item: Term) -> Step | None:
    """The step "item − value = 0", if something inside a letter or atom reduces."""
    if item.op is Op.SYMBOL and (item.free_indices.isdisjoint(prover.atoms) or any(x.free_indices for x in item.shape)):
        return None
    if item.op in (Op.INDEX, Op.PI, Op.ONES, Op.UNIT, Op.BLOCK) or ("inside", item) in prover.busy:
        return None
    if ("inside", item) not in prover.cache:
        prover.busy.add(("inside", item))
        try:
            prover.cache["inside", item] = _inside(prover, item)
        except (ZeroDivisionError, Rejected):  # the branch is impossible, which its facts will show
            prover.cache["inside", item] = None
        finally:
            prover.busy.discard(("inside", item))
    return prover.cache["inside", item]


def _inside(prover: Prover, item: Term) -> Step | None:
    algebra = prover.algebra
    if word := algebra.closed.get(item):
        cyclic = word[0].shape[0] is not ONE
        for turn in range(len(word) if cyclic else 1):
            if match := find(prover, word[turn:] + word[:turn]):
                part = of_word(match[0]), match[1], match[2], of_word(match[3])
                form = scalar(algebra.trace(_sandwich(prover, match)))
                value = prover.field.atoms((prover.field.atom(item) - form.scalar).num)
                if not any(_no_smaller(prover, algebra.closed.get(atom, ()), word) for atom in value):
                    return prover.combination([part], form, traced=cyclic)
        return None
    if not _may_reduce(prover, item):
        return None
    if item.op in (Op.SUM, Op.PRODUCT):
        if not (found := opened(prover, item)):
            return None
        index, body = found
        form, gap = reduce(prover, algebra.normal(body))
        name = "sum_equal" if item.op is Op.SUM else "product_equal"
        step = gap and prover.axiom(name, index, body, algebra.term(form), needs=[gap])
    else:
        results = [reduce(prover, algebra.normal(arg)) for arg in item.args]
        if not any(gap for _, gap in results) or any(item in items_of(prover, form) for form, _ in results):
            return None
        step = congruence(prover, item, [form for form, _ in results], [gap for _, gap in results])
    value = items_of(prover, algebra.normal(item).minus(step.form)) if step else []
    if item in value or (item.op is Op.DET and any(item in subterms(x) for x in value)):
        return None
    return step


def _no_smaller(prover: Prover, new: Word, old: Word) -> bool:
    """Reordering the letters of a trace could go round for ever, since its words are cyclic."""
    reordered = (
        new[:1] and new[0].shape[0] is not ONE and Counter(map(base_letter, new)) == Counter(map(base_letter, old))
    )
    return new == old or (bool(reordered) and prover.algebra.order(new) > prover.algebra.order(old))


def _may_reduce(prover: Prover, item: Term) -> bool:
    if "names" not in prover.cache:
        leads = [*prover.rules, *[(atom,) for atom in prover.atoms]]
        prover.cache["names"] = {frozenset().union(*map(names_in, lead)) for lead in leads}
    return bool(prover.parked) or any(names <= names_in(item) for names in prover.cache["names"])


def congruence(prover: Prover, old: Term, args: list[Form], gaps: list[Step | None]) -> Step:
    new = with_args(old, tuple(map(prover.algebra.term, args)))
    form = prover.algebra.normal(old).minus(prover.algebra.normal(new))
    step = prover.step("congruence", [old, new], gaps, form)
    missing = [c for c in own_conditions(new, prover.algebra.context) if not prover.branch.knowledge.holds(c)]
    if missing:
        prover.used.append(step)
    for condition in missing:
        prover.branch.record(condition)
    return step


def current_facts(prover: Prover) -> list[Step]:
    """The inequalities of the branch, reduced. Raises if one has become impossible."""
    if "facts" not in prover.cache:
        found = []
        for k, fact in enumerate(list(prover.facts)):
            prover.facts[k] = step = reduced(prover, fact)
            if not prover.states(step.form) & step.states:
                raise Contradiction(prover.noted(step.form, step.states, step))
            found.append(step)
        prover.cache["facts"] = found
    return prover.cache["facts"]


def trivially_zero(prover: Prover, form: Form) -> Step:
    return prover.known(against_zero(Op.EQ, build.zeros(*form.shape)))


def opposite_zero(prover: Prover, zero: Step) -> Step:
    return prover.combination([(scalar(MINUS), zero, False, None)], negated(zero.form))
