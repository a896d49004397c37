"""Square roots of matrices: their equations, their uniqueness, and what they commute with."""

from __future__ import annotations

from fractions import Fraction
from itertools import product

from ..kernel.field import UNITY, constant
from ..kernel.signs import PSD
from ..kernel.words import Form, monomial, scalar
from ..terms import Term, build
from . import completion, equations, nonzero, positivity
from .forms import is_root, is_scalar, items_of, of_word
from .order import sandwich
from .prover import Prover
from .rewriting import congruence, opposite_zero, reduce, restate
from .steps import Step

_HALF = scalar(constant(Fraction(1, 2)))


def _is_root(prover: Prover, root: Term, guess: Form) -> bool:
    """A psd matrix whose square is right is the root."""
    square = prover.algebra.times(guess, guess)
    rest, gap = completion.simplify(prover, prover.algebra.normal(root.args[0]).minus(square))
    if rest.terms or not (sign := positivity.nonneg(prover, guess, depth=1)):
        return False
    same = congruence(prover, root, [square, _HALF], [gap])
    prover.add(prover.total(same, prover.axiom("root_unique", prover.term(guess), needs=[sign, same])), root)
    return True


def _evident_root(prover: Prover, form: Form) -> Form | None:
    """Of c Q R R Q⁻¹, it is √c Q R Q⁻¹."""
    if len(form.terms) != 1:
        return None
    [(word, c)], outer = form.terms.items(), 0
    while 2 * outer + 2 < len(word) and prover.algebra.inverse_of.get(word[outer]) is word[-1 - outer]:
        outer += 1
    core = word[outer : len(word) - outer]
    if core[: len(core) // 2] * 2 != core or prover.states(scalar(c)) & ~PSD:
        return None
    return of_word(word[:outer] + word[len(word) // 2 :]).scaled(prover.algebra.value(build.sqrt(prover.term(c))))


def define(prover: Prover, root: Term) -> None:
    guess = _evident_root(prover, reduce(prover, prover.algebra.normal(root.args[0]))[0])
    if not (guess and _is_root(prover, root, guess)):
        prover.add(prover.axiom("root", root))
        if root.shape[0] in prover.algebra.partitions:
            prover.add(prover.axiom("root_nonneg", root.args[0]))


def _solved(prover: Prover, form: Form, root: Term) -> Form | None:
    """What a root must be for the form to vanish."""
    c = form.terms.get((root,))
    return monomial((root,)).minus(form.scaled(UNITY / c)) if c and nonzero.establish(prover, c, effort=0) else None


def _roots_in(prover: Prover, form: Form) -> list[Term]:
    return [item for item in items_of(prover, form) if is_root(item) and not item.is_scalar]


def before_defining(prover: Prover, form: Form) -> None:
    """A root that has not been given its equation yet is easier to recognise."""
    for root in _roots_in(prover, form):
        guess = _solved(prover, form, root) if root not in prover.seen else None
        if guess and root not in items_of(prover, guess):
            with prover.limit(5000):
                completion.simplify(prover, guess)
                completion.complete(prover)
                if _is_root(prover, root, guess):
                    prover.seen[root] = None


def by_uniqueness(prover: Prover, residue: Form) -> None:
    for root in _roots_in(prover, residue):
        if (guess := _solved(prover, residue, root)) and prover.once("root", root) and _is_root(prover, root, guess):
            return
    if len(residue.terms) == 2 and not is_scalar(residue) and prover.once("squares", *residue.terms.items()):
        _equal_squares(prover, *[Form(residue.shape, {word: c}) for word, c in residue.terms.items()])


def _equal_squares(prover: Prover, first: Form, second: Form) -> None:
    """Two psd matrices with the same square are equal."""
    a, b = positivity.either_sign(prover, first, 0), positivity.either_sign(prover, second, 0)
    if not (a and b):
        return
    squares = [sandwich(prover, step.form, None) for step in (a, b)]
    rest, gap = reduce(prover, squares[0].form.minus(squares[1].form))
    if gap and not rest.terms:
        for square in squares:
            prover.use(square)
        same = congruence(prover, build.sqrt(prover.term(squares[0].form)), [squares[1].form, _HALF], [gap])
        ends = [prover.axiom("root_unique", prover.term(step.form), needs=[step]) for step in (a, b)]
        prover.add(prover.total(same, opposite_zero(prover, ends[0]), ends[1]))


def commute(prover: Prover, residue: Form) -> None:
    """From AX = XB to the same for the roots of A and B."""
    algebra = prover.algebra
    letters = [item for item in equations.all_items(prover, residue) if not item.is_scalar]
    found = [item for item in prover.seen if is_root(item) and item.args[1].data.denominator == 2]
    for left, letter, right in product(found, letters + [algebra.flipped[x] for x in letters], found):
        if (left.shape[0], right.shape[0]) != letter.shape or letter in (left, right):
            continue
        a, b = left.args[0], right.args[0]
        rest, gap = reduce(prover, algebra.normal(build.sub(build.mul(a, letter), build.mul(letter, b))))
        if not rest.terms and prover.once("commutes", left, letter, right):
            prover.add(prover.axiom("root_commutes", a, letter, b, needs=[gap]))


def commuting_product(prover: Prover, form: Form) -> Step | None:
    """AB is psd if A and B are and commute, for then it is A^(1/2) B A^(1/2)."""
    [(word, c), *others] = form.terms.items()
    signs = [positivity.of_letters(prover, (letter,), 0) for letter in word]
    if others or c != UNITY or len(word) != 2 or not (signs[0] and signs[1]):
        return None
    if reduce(prover, form.minus(prover.algebra.transpose(form)))[0].terms:
        return None
    prover.use(signs[0])
    step = sandwich(prover, prover.algebra.normal(build.sqrt(prover.term(signs[0].form))), signs[1])
    gap = equations.zero(prover, step.form.minus(form))
    return gap and restate(prover, step, form, gap)
