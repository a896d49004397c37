"""Pseudo-inverses and adjugates: a simpler matrix where one can be guessed, and else their equations."""

from __future__ import annotations

from collections.abc import Iterator

from ..kernel import AXIOMS
from ..kernel.field import UNITY
from ..kernel.signs import NIL
from ..kernel.statements import against_zero
from ..kernel.words import Form, is_square, monomial
from ..operators.kronecker import KRONECKER
from ..operators.pseudoinverse import PSEUDOINVERSE
from ..terms import ONE, Op, Term, build
from . import completion, inverses, nonzero, positivity, premises
from .forms import (
    base_letter,
    items_of,
)
from .order import sandwich
from .prover import Prover
from .rewriting import inside, restate
from .steps import Step


def _guesses(prover: Prover, matrix: Term) -> Iterator[Term]:
    algebra, form, turned = prover.algebra, prover.algebra.normal(matrix), build.transpose(matrix)
    if not form.terms:
        yield turned
        return
    if is_square(matrix) and inverses.invertible(prover, form):
        yield build.inverse(matrix)
    if (scale := algebra.content(form)) != UNITY:
        if nonzero.establish(prover, scale, effort=0):
            yield build.div(PSEUDOINVERSE(prover.term(form.scaled(UNITY / scale))), prover.term(scale))
        positivity.wish_nonzero(prover, scale)
    left, right = build.mul(turned, matrix), build.mul(matrix, turned)
    if inverses.invertible(prover, algebra.normal(left)):
        yield build.mul(build.inverse(left), turned)
    if inverses.invertible(prover, algebra.normal(right)):
        yield build.mul(turned, build.inverse(right))
    if ONE in matrix.shape and prover.states(form) & NIL:
        prover.wish(against_zero(Op.NE, left if left.is_scalar else right))
    if PSEUDOINVERSE.made(base := base_letter(matrix)):
        yield base.args[0] if base is matrix else build.transpose(base.args[0])
    if KRONECKER.made(matrix):
        yield KRONECKER(*map(PSEUDOINVERSE, matrix.args))
    word = next(iter(form.terms))
    for cut in range(1, len(word)) if form.terms == {word: UNITY} else ():
        yield build.mul(PSEUDOINVERSE(build.mul(*word[cut:])), PSEUDOINVERSE(build.mul(*word[:cut])))
    yield turned


def define(prover: Prover, letter: Term) -> None:
    matrix = letter.args[0]
    completion.absorb(prover)
    if inside(prover, letter) or _by_guessing(prover, letter):
        return
    step, conclusion = prover.axiom("pseudoinverse", matrix), AXIOMS["pseudoinverse"].make(matrix)[-1]
    for equation in conclusion.args:
        prover.add(prover.known(equation, step))
    if is_square(letter) and prover.algebra.flipped.get(letter, letter) is not letter:
        premises.add(prover, "pseudoinverse_unique", matrix, build.transpose(letter))


def _by_guessing(prover: Prover, letter: Term) -> bool:
    matrix = letter.args[0]
    return any(premises.add(prover, "pseudoinverse_unique", matrix, g, lead=letter) for g in _guesses(prover, matrix))


def advance(prover: Prover, letter: Term, residue: Form) -> None:
    """Try what the pseudo-inverse must be for the residue to vanish; and guess again in each new case."""
    if prover.supposed and prover.once("guess", letter, len(prover.supposed)) and _by_guessing(prover, letter):
        return
    for form in (residue, prover.algebra.transpose(residue)):
        c = form.terms.get((letter,))
        if c and nonzero.establish(prover, c, effort=0) and prover.once("solved", letter):
            guess = monomial((letter,)).minus(form.scaled(UNITY / c))
            if letter not in items_of(prover, guess):
                premises.add(prover, "pseudoinverse_unique", letter.args[0], prover.term(guess), lead=letter)


def sign(prover: Prover, letter: Term) -> Step | None:
    """A⁺ is A⁺AA⁺."""
    form = monomial((letter,))
    if not (inner := positivity.nonneg(prover, prover.algebra.normal(letter.args[0]), 0)):
        return None
    step = sandwich(prover, form, inner)
    rest, gap = completion.simplify(prover, step.form.minus(form))
    return None if rest.terms else restate(prover, step, form, gap)


def define_adjugate(prover: Prover, letter: Term) -> None:
    matrix, form = letter.args[0], prover.algebra.normal(letter.args[0])
    step = prover.axiom("adjugate", matrix)
    if inverses.invertible(prover, form):
        return prover.add(prover.multiple(step, inverses.inverse_of(prover, form)), letter)
    word = next(iter(form.terms), ())
    if form.terms == {word: UNITY} and len(word) > 1 and is_square(word[0]):
        return prover.add(prover.axiom("adjugate_product", word[0], build.mul(*word[1:])), letter)
    prover.add(step)
    prover.add(prover.axiom("adjugate", build.transpose(matrix)))
