"""The equations of powers, scalar roots, logarithms, exponentials, products and absolute values."""

from __future__ import annotations

from ..kernel.field import Ratio, constant
from ..kernel.signs import NIL, PSD
from ..kernel.statements import against_zero
from ..kernel.words import scalar
from ..terms import ONE, ZERO, Op, Term, build
from . import completion, nonzero, positivity, ranges
from .forms import is_root, opened, pieces
from .order import scaled
from .prover import Prover
from .rewriting import congruence, opposite_zero
from .steps import Step

MAX_MULTIPLE = 24


def define_power(prover: Prover, item: Term) -> None:
    """For an exponent that is not a number."""
    base, exponent = item.args
    already_split = item.is_scalar and exponent.op is Op.ADD and not exponent.free_indices
    if base is not ZERO and not already_split:
        _split_exponent(prover, item)
    if item.is_scalar:
        if prover.algebra.value(base).value == -1:
            prover.add(prover.axiom("power_product", base, base, exponent), item)
        refine(prover, item, depth=0)


def _split_exponent(prover: Prover, item: Term) -> None:
    base, exponent = item.args
    *others, last = [piece.scalar for piece in pieces(prover, prover.algebra.normal(exponent))]
    if others:
        ranges.offer(prover, "power_sum", base, build.add(*map(prover.term, others)), prover.term(last), lead=item)
        if last.sign < 0:
            ranges.offer(prover, "power_sum", base, exponent, prover.term(-last))
    elif last.num.lead > 1:
        single = prover.term(last / last.lead)
        ranges.offer(prover, "power_sum", base, build.sub(exponent, single), single, lead=item)
    elif not item.is_scalar:
        after, before = (prover.axiom("power_sum", base, *pair) for pair in ((exponent, ONE), (ONE, exponent)))
        prover.add(prover.total(after, opposite_zero(prover, before)))


def define_exponential(prover: Prover, item: Term) -> None:
    """Exponentials of multiples of one quantity are powers of one exponential."""
    algebra = prover.algebra
    for other in [x for x in prover.seen if x.op is Op.EXP and x is not item and x not in prover.atoms]:
        ratio = (algebra.value(other.args[0]) / algebra.value(item.args[0])).value
        if ratio and max(abs(ratio.numerator), ratio.denominator) <= MAX_MULTIPLE:
            unit = algebra.value(item.args[0]) / constant(ratio.denominator)
            for k in range(1, max(ratio.denominator, ratio.numerator)):
                atoms = prover.field.atoms(algebra.value(build.exp(prover.term(unit * constant(k + 1)))).num)
                prover.seen.update(dict.fromkeys(atoms))
                prover.add(prover.axiom("exp_sum", prover.term(unit * constant(k)), prover.term(unit)), atoms[0])
            return


def refine(prover: Prover, item: Term, depth: int) -> None:
    """Take an atom apart, as far as the signs inside it can be shown."""
    if item.op is Op.PRODUCT:
        _product(prover, item, depth)
    elif item.op is Op.ABS:
        _absolute(prover, item, depth)
    elif item.op is Op.POWER and not is_root(item):
        _power(prover, item, depth)
    else:
        whole = prover.algebra.value(item.args[0])
        factors = prover.field.all_factors(whole)
        for factor, k in factors if [k for _, k in factors] != [1] else ():
            split = _split_logarithm if item.op is Op.LOG else _split_root
            if split(prover, item, whole, Ratio(factor), k, depth):
                return


def _product(prover: Prover, item: Term, depth: int) -> None:
    if not (item.is_scalar and (found := opened(prover, item))):
        return
    body = prover.algebra.normal(found[1])
    if prover.states(prover.algebra.normal(item)) & NIL and nonzero.establish(prover, body.scalar, effort=0):
        prover.use(prover.axiom("product_nonzero", *found))
    if sign := positivity.positive(prover, body, depth):
        prover.use(sign)
        prover.add(prover.axiom("log_over_range", *found, needs=[sign]), item)


def _absolute(prover: Prover, item: Term, depth: int) -> None:
    if sign := positivity.either_sign(prover, prover.algebra.normal(item.args[0]), depth):
        prover.add(prover.axiom("root_unique", prover.term(sign.form), needs=[sign]), item)
    else:
        prover.wish(against_zero(Op.GE, item.args[0]))


def _power(prover: Prover, item: Term, depth: int) -> None:
    algebra, (base, exponent) = prover.algebra, item.args
    if base is ZERO:
        options = [(exponent, "power_of_zero", [exponent])]
    else:
        options = [(base, "power_of_positive", [base, exponent])]
    if base.op is not Op.NUMBER and algebra.is_whole(algebra.value(exponent)):
        options.append((build.neg(base), "power_product", [build.number(-1), build.neg(base), exponent]))
    for needed, name, terms in options:
        if sign := positivity.positive(prover, algebra.normal(needed), depth):
            prover.use(sign)
            return prover.add(prover.axiom(name, *terms), item)
    if base.op is not Op.NUMBER:
        prover.wish(against_zero(Op.NE, base))


def _remainder(prover: Prover, whole: Ratio, rest: Ratio) -> Step:
    """What is left of a non-negative whole, when a factor of known sign that is not zero is taken out."""
    factor, known = (prover.step("evident", [], [], scalar(value), PSD) for value in (rest / whole, whole))
    return scaled(prover, factor, known)


def _split_logarithm(prover: Prover, item: Term, whole: Ratio, factor: Ratio, k: int, depth: int) -> bool:
    if not (sign := positivity.either_sign(prover, scalar(factor), depth)):
        return False
    part = sign.form.scalar
    rest = whole * part if k < 0 else whole / part
    prover.use(sign)
    prover.use(_remainder(prover, whole, rest))
    prover.add(prover.axiom("log_product", prover.term(part), prover.term(whole if k < 0 else rest)), item)
    return True


def _split_root(prover: Prover, item: Term, whole: Ratio, factor: Ratio, k: int, depth: int) -> bool:
    algebra, exponent = prover.algebra, item.args[1]
    if sign := positivity.either_sign(prover, scalar(factor), depth):
        prover.use(sign)
    elif k % 2:
        return False
    rest = whole / (sign.form.scalar if sign else factor) ** k
    may_vanish = prover.states(scalar(factor)) & NIL
    if not (other := positivity.nonneg(prover, scalar(rest), depth) if may_vanish else _remainder(prover, whole, rest)):
        return False
    prover.use(other)
    part = prover.term(sign.form) if sign else build.absolute(prover.term(factor))
    guess = algebra.value(build.power(part, exponent)) ** k * algebra.value(build.power(prover.term(rest), exponent))
    raised = scalar(guess**exponent.data.denominator)
    left, gap = completion.simplify(prover, scalar(whole).minus(raised))
    if not left.terms:
        prover.add(congruence(prover, item, [raised, algebra.normal(exponent)], [gap]), item)
    return not left.terms
