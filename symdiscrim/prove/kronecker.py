"""Kronecker products and vec: neighbours in a word are merged into one letter."""

from __future__ import annotations

from itertools import pairwise, product

from ..kernel.signs import POS
from ..kernel.words import Form, Word, is_square, monomial
from ..operators.hadamard import HADAMARD
from ..operators.kronecker import KRONECKER
from ..operators.vec import VEC
from ..terms import ONE, Op, Term, build
from . import equations, inverses, positivity, premises
from .forms import (
    base_letter,
    is_inverse,
    items_of,
    joint,
)
from .prover import Prover
from .steps import Step


def _factors(letter: Term) -> tuple[Term, ...] | None:
    base = base_letter(letter)
    if not KRONECKER.made(base):
        return None
    return base.args if base is letter else tuple(map(build.transpose, base.args))


def _of_units(prover: Prover, letter: Term) -> bool:
    """Matrices that are written out are sums of eᵢeⱼᵀ, and so is their product."""
    words = [next(iter(prover.algebra.normal(arg).terms), ()) for arg in letter.args]
    if not all(word and all(base_letter(x).op is Op.UNIT for x in word) for word in words):
        return False
    columns, rows = (
        [word[end] if word[end].op is op else ONE for word in words] for end, op in ((0, Op.UNIT), (-1, Op.TRANSPOSE))
    )
    if rows == [ONE, ONE]:
        prover.add(prover.axiom("kronecker_units", *columns), letter)
    elif columns == [ONE, ONE]:
        prover.add(prover.transposed(prover.axiom("kronecker_units", *map(base_letter, rows))), letter)
    else:
        prover.add(prover.axiom("kronecker_mixed", *columns, *rows), letter)
    return True


def define(prover: Prover, letter: Term) -> None:
    a, b = letter.args
    if a.is_scalar or b.is_scalar:
        prover.add(prover.axiom("kronecker_scalar", a, b), letter)
    elif a.op is b.op is Op.IDENTITY:
        prover.add(prover.axiom("kronecker_identity", a, b), letter)
    elif all(size.op is Op.NUMBER for size in letter.shape) and _of_units(prover, letter):
        return
    elif inner := _factors(a):
        prover.add(prover.axiom("kronecker_associates", *inner, b), letter)
    elif a.shape[1] is b.shape[0] is ONE:
        prover.add(prover.axiom("kronecker_mixed", a, ONE, ONE, b), letter)
    elif a.shape[0] is b.shape[1] is ONE:
        prover.add(prover.axiom("kronecker_mixed", ONE, b, a, ONE), letter)


def define_vec(prover: Prover, letter: Term) -> None:
    matrix = letter.args[0]
    word = next(iter(prover.algebra.normal(matrix).terms), ())
    if matrix.shape[1] is ONE:
        prover.add(prover.axiom("vec_column", matrix), letter)
    elif (cut := joint(word)) or matrix.shape[0] is ONE:
        column = build.mul(*word[:cut]) if cut else ONE
        prover.add(prover.axiom("vec_product", column, ONE, build.mul(*word[cut:])), letter)


def define_function(prover: Prover, item: Term) -> None:
    """The trace, determinant or inverse of one Kronecker product."""
    factors = _factors(item.args[0])
    if not factors or not all(map(is_square, factors)):
        return
    if item.op in (Op.TRACE, Op.DET):
        premises.add(prover, "kronecker_trace" if item.op is Op.TRACE else "kronecker_det", *factors, lead=item)
    elif is_inverse(item) and all(inverses.invertible(prover, prover.algebra.normal(x), effort=2) for x in factors):
        step = prover.axiom("kronecker_mixed", *factors, *map(build.inverse, factors))
        prover.add(prover.multiple(step, monomial((item,))), item)


def _merge(prover: Prover, left: Term, right: Term) -> None:
    """A plain factor M counts as M ⊗ 1 or as 1 ⊗ M."""
    before, after = _factors(left), _factors(right)
    if not prover.once("merge", left, right):
        return
    if VEC.made(right) and before:
        premises.add(prover, "vec_product", before[1], right.args[0], build.transpose(before[0]))
    elif VEC.made(right) and left.op is Op.TRANSPOSE and VEC.made(left.args[0]):
        premises.add(prover, "vec_inner", left.args[0].args[0], right.args[0])
    elif before or after:
        lefts, rights = ([pair] if pair else [(x, ONE), (ONE, x)] for pair, x in ((before, left), (after, right)))
        any(premises.add(prover, "kronecker_mixed", *a, *b) for a, b in product(lefts, rights))


def merge_neighbours(prover: Prover, word: Word, is_closed: bool) -> None:
    for turn in (word, prover.algebra.flip(word)) if len(word) > 1 else ():
        for left, right in pairwise(turn + turn[:1] if is_closed else turn):
            if right.shape[0] is not ONE and (_factors(left) or _factors(right) or VEC.made(right)):
                _merge(prover, left, right)


def advance(prover: Prover, letter: Term, residue: Form) -> None:
    for word in residue.terms:
        merge_neighbours(prover, word, is_closed=False)
    for other in [x for x in prover.seen if VEC.made(x)] if KRONECKER.made(letter) else ():
        hidden = letter not in items_of(prover, residue)  # as under an inverse
        if hidden and letter.shape[1] is other.shape[0] and other in equations.all_items(prover, residue):
            _merge(prover, letter, other)


def sign(prover: Prover, letter: Term) -> Step | None:
    """Of a Kronecker or an entrywise product of psd matrices."""
    name = "kronecker_nonneg" if KRONECKER.made(letter) else "schur_product"
    forms = [prover.algebra.normal(arg) for arg in letter.args if is_square(arg)]
    signs = [positivity.nonneg(prover, form, 0) for form in forms]
    if len(signs) < 2 or not (signs[0] and signs[1]):
        return None
    if HADAMARD.made(letter) and signs[0].strict and signs[1].strict:
        name = "schur_product_strict"
    step = prover.axiom(name, *letter.args, needs=signs)
    if (
        KRONECKER.made(letter)
        and signs[0].strict
        and signs[1].strict
        and inverses.invertible(prover, step.form, effort=1)
    ):
        return prover.lazy_axiom("definite", [step.form], [step], step.form, POS)
    return step
