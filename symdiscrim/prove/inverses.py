"""Inverses of sums. Low-rank updates and block matrices are solved outright; the rest get their two equations."""

from __future__ import annotations

from typing import NamedTuple

from ..kernel.matrices import columns
from ..kernel.words import Form, monomial
from ..terms import ONE, Op, Term, build
from . import completion, nonzero
from .forms import base_letter, is_inverse, joint, negated, outer_factors
from .prover import NONZERO, Prover
from .rewriting import opposite_zero, reduce

MAX_RANK = 3


class Update(NamedTuple):
    """A matrix as base + left · right, where `left` has a few columns."""

    base: Form
    left: Term
    right: Term


def _regular_part(form: Form) -> Form:
    return Form(form.shape, {word: c for word, c in form.terms.items() if not joint(word)})


def _low_rank(prover: Prover, base: Form, form: Form) -> Update | None:
    size = form.shape[0]
    cells = {(word[: joint(word)], word[joint(word) :]): c for word, c in form.minus(base).terms.items()}
    pairs = outer_factors(prover, cells)
    if not 0 < len(pairs) <= MAX_RANK:
        return None
    lefts = [prover.term(Form((size, ONE), left)) for left, _ in pairs]
    rights = [prover.term(Form((ONE, size), right)) for _, right in pairs]
    if len(pairs) == 1:
        return Update(base, lefts[0], rights[0])
    return Update(base, build.block([lefts]), build.block([[right] for right in rights]))


def as_update(prover: Prover, form: Form) -> Update | None:
    """Of an invertible matrix or a multiple of the identity: the part without outer products, or one met earlier."""
    algebra, regular = prover.algebra, _regular_part(form)
    if regular == form or any(letter in algebra.embeddings for word in form.terms for letter in word):
        return None
    if set(regular.terms) <= {()} or invertible(prover, regular):
        return _low_rank(prover, regular, form)
    word = next(iter(regular.terms))
    for other in prover.seen:
        if other.op is Op.DET or is_inverse(other):
            base = algebra.normal(other.args[0])
            if base == form or algebra.transpose(base) == form:
                return None
            if base.shape == form.shape and word in base.terms:
                base = base.scaled(regular.terms[word] / base.terms[word])
                if (
                    _regular_part(base) == regular
                    and nonzero.establish(prover, algebra.normal(other.args[0]).terms[word], 0)
                    and invertible(prover, base)
                ):
                    return _low_rank(prover, base, form)
    return None


def invertible(prover: Prover, form: Form, effort: int = 0) -> bool:
    return bool(form.terms) and nonzero.establish(prover, prover.algebra.value(build.det(prover.term(form))), effort)


def inverse_of(prover: Prover, form: Form) -> Form:
    return prover.algebra.normal(build.inverse(prover.term(form)))


def as_blocks(prover: Prover, form: Form) -> tuple[list[Form], list[list[Form]]] | None:
    """The block columns of the identity, and the form's blocks."""
    algebra = prover.algebra
    if form.shape[0] not in algebra.partitions:
        return None
    parts = columns(algebra, algebra.partitions[form.shape[0]])
    blocks = [[reduce(prover, algebra.times(algebra.transpose(a), form, b))[0] for b in parts] for a in parts]
    return parts, blocks


def _by_woodbury(prover: Prover, form: Form) -> Form | None:
    update = as_update(prover, form)
    if not (update and invertible(prover, update.base)):
        return None
    known = build.inverse(prover.term(update.base))
    small = build.add(build.identity(update.left.shape[1]), build.mul(update.right, known, update.left))
    completion.simplify(prover, prover.algebra.normal(build.det(prover.term(form))))
    core = completion.simplify(prover, prover.algebra.normal(small))[0]
    if not invertible(prover, core, effort=1):
        return None
    correction = build.mul(known, update.left, build.inverse(prover.term(core)), build.mul(update.right, known))
    return prover.algebra.normal(build.sub(known, correction))


def _by_schur(prover: Prover, form: Form) -> Form | None:
    algebra, found = prover.algebra, as_blocks(prover, form)
    if not found or len(found[0]) != 2:
        return None
    (parts, blocks), times, flip = found, algebra.times, algebra.transpose
    completion.simplify(prover, algebra.normal(build.det(prover.term(form))))
    for i, j in ((0, 1), (1, 0)):
        if invertible(prover, blocks[i][i]):
            pivot = inverse_of(prover, blocks[i][i])
            rest = completion.simplify(prover, blocks[j][j].minus(times(blocks[j][i], times(pivot, blocks[i][j]))))[0]
            if invertible(prover, rest, effort=1):
                left = parts[j].minus(times(parts[i], times(pivot, blocks[i][j])))
                right = flip(parts[j]).minus(times(times(blocks[j][i], pivot), flip(parts[i])))
                return times(parts[i], pivot, flip(parts[i])).plus(times(left, inverse_of(prover, rest), right))
    return None


def define(prover: Prover, letter: Term) -> None:
    algebra = prover.algebra
    determinant = algebra.normal(build.det(letter.args[0]))
    prover.add(prover.noted(determinant, NONZERO))
    if letter in algebra.inverse_of:
        return
    form = algebra.normal(letter.args[0])
    completion.absorb(prover)
    if reduce(prover, algebra.normal(letter))[1]:
        return
    right = prover.axiom("inverse", letter.args[0])
    left = prover.transposed(prover.axiom("inverse", build.transpose(letter.args[0])))
    if guess := _by_woodbury(prover, form) or _by_schur(prover, form):
        rest, gap = completion.simplify(prover, algebra.times(form, guess).minus(algebra.identity(form.shape[0])))
        if not rest.terms:
            back = opposite_zero(prover, prover.multiple(left, right=guess))
            prover.weights[letter] = 1 + max(completion.order(prover, word)[0] for word in guess.terms)
            prover.queue.insert(0, (prover.total(back, gap and prover.multiple(gap, algebra.normal(letter))), letter))
            return
    prover.add(right)
    prover.add(left)
    completion.absorb(prover)


def cancel(prover: Prover, residue: Form) -> None:
    """A matrix R is zero if RM is, where the inverse of M stands in it: R = RM · K − R (MK − I)."""
    algebra = prover.algebra
    for form in (residue, algebra.transpose(residue)):
        for letter in {x: 0 for word in form.terms for x in word if x.shape[0] is form.shape[1]}:
            if not is_inverse(base_letter(letter)) or letter in algebra.inverse_of:
                continue
            matrix = inverse_of(prover, monomial((letter,)))
            rest, gap = reduce(prover, algebra.times(form, matrix))
            if not rest.terms and prover.once("cancel", letter, *form.terms):
                whole = prover.multiple(prover.axiom("inverse", prover.term(matrix)), negated(form))
                return prover.add(prover.total(gap and prover.multiple(gap, right=monomial((letter,))), whole))
