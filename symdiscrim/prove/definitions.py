"""The equations that define each letter and atom, added when it first turns up."""

from __future__ import annotations

from fractions import Fraction
from itertools import product
from math import gcd, lcm

from ..kernel.field import UNITY, Ratio, constant
from ..kernel.signs import NIL, PSD
from ..kernel.statements import against_zero, within
from ..kernel.words import Form, delta, scalar
from ..terms import ONE, ZERO, Kind, Op, Term, build, substitute
from . import completion, determinants, inverses, nonzero, positivity, ranges
from .forms import is_inverse, is_root, items_of, names_in, of_word, opened, subterms
from .prover import Prover
from .rewriting import congruence, opposite_zero, reduce
from .steps import Step

_DEFINED = (Op.POWER, Op.DET, Op.LOG, Op.ABS, Op.EXP, Op.UNIT, Op.PRODUCT)


def discover(prover: Prover, form: Form, pending: tuple[Step, Term | None] | None = None) -> bool:
    """Whether the form has anything new in it. The defining equations go first in the queue, and then `pending`."""
    new = [item for item in items_of(prover, form) if item not in prover.seen]
    if not new:
        return False
    waiting, prover.queue = ([pending] if pending else []) + prover.queue, []
    try:
        for item in sorted(new, key=lambda item: item.depth):
            if item not in prover.seen:
                prover.seen[item] = None
                _look_inside(prover, item)
                _define(prover, item)
    finally:
        prover.queue += waiting
    return True


def _look_inside(prover: Prover, item: Term) -> None:
    algebra = prover.algebra
    if item in algebra.closed:
        discover(prover, of_word(algebra.closed[item]))
    elif item.op in (Op.SUM, Op.PRODUCT):
        notable = prover.general or any(part.op in _DEFINED for part in subterms(item.args[3]))
        if notable and (found := opened(prover, item)):
            discover(prover, algebra.normal(found[1]))
    elif item.op in (Op.POWER, Op.DET, Op.LOG, Op.EXP, Op.ABS):
        for arg in item.args:
            discover(prover, algebra.normal(arg))


def _define(prover: Prover, item: Term) -> None:
    match item.op:
        case Op.SYMBOL | Op.UNIT:
            instances(prover, item)
            _diagonal(prover, item)
        case Op.POWER if is_inverse(item):
            inverses.define(prover, item)
        case Op.POWER if is_root(item):
            _root(prover, item)
        case Op.POWER:
            _power(prover, item)
        case Op.ABS:
            prover.add(prover.axiom("root", build.sqrt(build.mul(item.args[0], item.args[0]))), item)
            refine(prover, item, depth=0)
        case Op.LOG | Op.PRODUCT:
            refine(prover, item, depth=0)
        case Op.EXP:
            _exponential(prover, item)
        case Op.DET:
            determinants.define(prover, item)
        case Op.SUM:
            _sift(prover, item)


def instances(prover: Prover, member: Term) -> None:
    """The hypotheses about a family, at the indices met so far."""
    if not (prover.general and (member.op is Op.UNIT or member.args[2:])):
        return
    values = {i: 0 for x in prover.seen if x.op in (Op.SYMBOL, Op.UNIT) for i in x.args[2 if x.op is Op.SYMBOL else 1 :]}
    for spans, statement in prover.general:
        indices = list({limits.value: 0 for limits in spans})
        if member.op is Op.SYMBOL and member.data not in names_in(statement):
            continue
        for chosen in product(values, repeat=len(indices)):
            binding = dict(zip(indices, chosen, strict=True))
            bounds = [substitute(bound, binding) for limits in spans for bound in within(limits)]
            if (statement, chosen) not in prover.done and all(map(prover.branch.knowledge.evident, bounds)):
                prover.done.add((statement, chosen))
                instance = substitute(statement, binding)
                if prover.branch.knowledge.holds(instance):
                    prover.assume(instance)


def is_diagonal(prover: Prover, item: Term) -> bool:
    return item.op is Op.SYMBOL and not item.is_scalar and prover.algebra.context.kind(item) is Kind.DIAGONAL


def _diagonal(prover: Prover, item: Term) -> None:
    if item.op is Op.UNIT or is_diagonal(prover, item):
        for other in list(prover.seen):
            if other is not item and other.shape[0] is item.shape[0]:
                matrix, second = (other, item) if is_diagonal(prover, other) else (item, other)
                if is_diagonal(prover, matrix) and is_diagonal(prover, second):
                    prover.add(prover.axiom("diagonal_commute", matrix, second))
                elif is_diagonal(prover, matrix) and second.op is Op.UNIT:
                    entry_equation(prover, matrix, second)


def entry_equation(prover: Prover, matrix: Term, unit: Term) -> None:
    prover.add(prover.axiom("diagonal_entry", matrix, unit.args[1]))


def _root(prover: Prover, item: Term) -> None:
    if item.is_scalar:
        prover.add(prover.axiom("root", item), item)
        return refine(prover, item, depth=0)
    form, gap = reduce(prover, prover.algebra.normal(item.args[0]))
    if len(form.terms) == 1:
        [(word, c)] = form.terms.items()
        outer = 0
        while 2 * outer + 2 < len(word) and prover.algebra.inverse_of.get(word[outer]) is word[-1 - outer]:
            outer += 1
        core = word[outer : len(word) - outer]
        half = core[: len(core) // 2]
        if half * 2 == core and not prover.states(scalar(c)) & ~PSD:
            guess = of_word(word[:outer] + half + word[len(word) - outer :])
            if root_is(prover, item, guess.scaled(prover.algebra.value(build.sqrt(prover.term(c))))):
                return
    prover.add(prover.axiom("root", item))
    if item.shape[0] in prover.algebra.partitions:
        prover.add(prover.axiom("root_nonneg", item.args[0]))


def root_is(prover: Prover, root: Term, guess: Form) -> bool:
    """A psd matrix whose square is right is the root."""

    square = prover.algebra.times(guess, guess)
    rest, gap = completion.simplify(prover, prover.algebra.normal(root.args[0]).minus(square))
    if rest.terms or not (sign := positivity.nonneg(prover, guess, depth=1)):
        return False
    same = congruence(prover, root, [square, prover.algebra.normal(root.args[1])], [gap])
    prover.add(prover.total(same, prover.axiom("root_unique", prover.term(guess), needs=[sign, same])), root)
    return True


def _power(prover: Prover, item: Term) -> None:
    base, exponent = item.args
    algebra = prover.algebra
    if base is not ZERO and not (item.is_scalar and algebra.value(exponent).num.degree == 1 and exponent.op is Op.ADD and not exponent.free_indices):
        monomials = prover.field.monomials(algebra.value(exponent).num)
        parts = [prover.term(constant(c) * prover.field.product(m) / Ratio(algebra.value(exponent).den)) for c, m in monomials]
        if len(parts) > 1:
            ranges.offer(prover, "power_sum", base, build.add(*parts[:-1]), parts[-1], lead=item)
            ranges.offer(prover, "power_sum", base, exponent, build.neg(parts[-1])) if monomials[-1][0] < 0 else None
        elif monomials[0][0] > 1:
            single = prover.term(algebra.value(exponent) / constant(monomials[0][0]))
            ranges.offer(prover, "power_sum", base, build.sub(exponent, single), single, lead=item)
        elif not item.is_scalar:
            prover.add(prover.total(prover.axiom("power_sum", base, exponent, ONE), opposite_zero(prover, prover.axiom("power_sum", base, ONE, exponent))))
    if item.is_scalar:
        if algebra.value(base).value == -1:
            prover.add(prover.axiom("power_product", base, base, exponent), item)
        refine(prover, item, depth=0)


def refine(prover: Prover, item: Term, depth: int) -> None:
    """Split a logarithm, root, power, product or absolute value, as far as the signs inside it can be shown."""
    algebra = prover.algebra
    if item.op is Op.PRODUCT:
        if item.is_scalar and (found := opened(prover, item)):
            if prover.states(algebra.normal(item)) & NIL and nonzero.establish(prover, algebra.value(found[1]), 0):
                prover.use(prover.axiom("product_nonzero", *found))
            if sign := positivity.positive(prover, algebra.normal(found[1]), depth):
                prover.use(sign)
                prover.add(prover.axiom("log_over_range", *found, needs=[sign]), item)
        return
    inner = algebra.value(item.args[0])
    if item.op is Op.ABS:
        if signed := positivity.either_sign(prover, scalar(inner), depth):
            return prover.add(prover.axiom("root_unique", prover.term(signed.form), needs=[signed]), item)
        return prover.wish(against_zero(Op.GE, item.args[0]))
    if item.op is Op.POWER and not is_root(item):
        base, exponent = item.args
        if sign := positivity.positive(prover, algebra.normal(exponent if base is ZERO else base), depth):
            prover.use(sign)
            prover.add(prover.axiom("power_of_zero", exponent) if base is ZERO else prover.axiom("power_of_positive", base, exponent), item)
        elif inner.value is None and (sign := positivity.positive(prover, scalar(-inner), depth)) and algebra.is_whole(algebra.value(exponent)):
            prover.use(sign)
            prover.add(prover.axiom("power_product", build.number(-1), prover.term(-inner), exponent), item)
        elif base is not ZERO and inner.value is None:
            prover.wish(against_zero(Op.NE, base))
        return
    factors = prover.field.all_factors(inner)
    if len(factors) > 1 or any(k != 1 for _, k in factors):
        for factor, k in factors:
            if _split_off(prover, item, inner, Ratio(factor), k, depth):
                return


def _split_off(prover: Prover, item: Term, whole: Ratio, factor: Ratio, k: int, depth: int) -> bool:
    algebra = prover.algebra
    signed = positivity.either_sign(prover, scalar(factor), depth)
    if not signed and k % 2:
        return False
    part = signed.form.scalar if signed else algebra.value(build.absolute(prover.term(factor)))
    rest = whole / (part**k if signed else factor**k)
    if signed:
        prover.use(signed)
    if item.op is Op.LOG and not signed:
        return False
    if item.op is Op.LOG:
        rest = whole * part if k < 0 else whole / part
    strict = not prover.states(scalar(factor)) & NIL
    if strict:
        known = prover.step("evident", [], [], scalar(whole), PSD)
        other = positivity.scaled(prover, prover.step("evident", [], [], scalar(rest / whole), PSD), known)
    elif not (other := positivity.nonneg(prover, scalar(rest), depth)):
        return False
    prover.use(other)
    if item.op is Op.LOG:
        prover.add(prover.axiom("log_product", prover.term(part), prover.term(whole if k < 0 else rest)), item)
        return True
    degree = item.args[1].data.denominator
    roots = [build.power(prover.term(value), item.args[1]) for value in (part, rest)]
    guess = algebra.value(roots[0]) ** k * algebra.value(roots[1])

    left, gap = completion.simplify(prover, scalar(whole - guess**degree))
    if left.terms:
        return False
    prover.add(congruence(prover, item, [scalar(guess**degree), algebra.normal(item.args[1])], [gap]), item)
    return True


def _exponential(prover: Prover, item: Term) -> None:
    """Exponentials of multiples of one quantity are powers of one exponential."""
    algebra = prover.algebra
    mine = algebra.value(item.args[0])
    for other in list(prover.seen):
        ratio = (algebra.value(other.args[0]) / mine).value if other.op is Op.EXP and other is not item else None
        if ratio and other not in prover.atoms and max(abs(ratio.numerator), ratio.denominator) <= 24:
            small = mine * constant(Fraction(gcd(ratio.numerator, 1), lcm(ratio.denominator, 1)))
            for atom, times in ((item, ratio.denominator), (other, ratio.numerator)):
                for k in range(1, times):
                    step = prover.axiom("exp_sum", prover.term(small * constant(k)), prover.term(small))
                    whole = algebra.value(build.exp(prover.term(small * constant(k + 1))))
                    found = prover.field.atoms(whole.num)
                    prover.seen.update(dict.fromkeys(found))
                    prover.add(step, atom if k + 1 == times else found[0])
            return


def _sift(prover: Prover, item: Term) -> None:
    algebra = prover.algebra
    index, low, high, body = item.args
    form = algebra.normal(body)
    for atom in items_of(prover, form):
        if atom.op is Op.POWER and atom.args[0] is ZERO and index in atom.free_indices:
            slope = algebra.value(atom.args[1]).num.derivative(prover.field.position[index])
            at = prover.term(prover.field.atom(index) - Ratio(slope) / constant(2))
            if index not in at.free_indices and algebra.value(delta(index, at)) == prover.field.atom(atom):
                bounds = [build.relation(Op.LE, low, at), build.relation(Op.LE, at, high)]
                if all(map(prover.branch.knowledge.holds, bounds)):
                    rest = prover.term(form.scaled(UNITY / prover.field.atom(atom)))
                    return prover.add(prover.axiom("sum_sift", build.summation(index, low, high, rest), at), item)


