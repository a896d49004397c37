"""Ranks: as traces, where an equation is wanted; and bounded by the way in which the matrix is written."""

from __future__ import annotations

from itertools import permutations

from ..kernel.field import UNITY
from ..kernel.signs import POS
from ..kernel.words import Form, is_square, monomial
from ..operators.pseudoinverse import PSEUDOINVERSE
from ..operators.rank import RANK
from ..terms import ONE, Op, Term, build, substitute
from . import completion, inverses, nonzero, positivity, premises, sums
from .forms import (
    atoms_of,
    opened,
)
from .order import plus
from .prover import Prover
from .steps import Step

MAX_BOUNDS = 6


def define(prover: Prover, atom: Term) -> None:
    """A matrix that is zero, invertible or a projection has an evident generalised inverse."""
    matrix, form = atom.args[0], prover.algebra.normal(atom.args[0])
    guesses = [] if form.terms else [build.transpose(matrix)]
    if is_square(matrix):
        regular = inverses.invertible(prover, form)
        guesses.append(build.inverse(matrix) if regular else build.identity(matrix.shape[0]))
    if not any(premises.add(prover, "rank_trace", matrix, guess, lead=atom) for guess in guesses):
        prover.add(prover.axiom("rank_nonneg", matrix))


def _generalised_inverse(prover: Prover, form: Form) -> Term:
    """Of c M X N with invertible c, M and N, it is N⁻¹ X⁺ M⁻¹ / c."""
    scale = prover.algebra.content(form)
    if scale != UNITY and nonzero.establish(prover, scale, effort=0):
        return build.div(_generalised_inverse(prover, form.scaled(UNITY / scale)), prover.term(scale))
    for end in (0, -1):
        letters = {word[end] if word else None for word in form.terms}
        letter = letters.pop() if len(letters) == 1 else None
        if letter and is_square(letter) and inverses.invertible(prover, monomial((letter,))):
            rest = Form(form.shape, {(word[:-1] if end else word[1:]): c for word, c in form.terms.items()})
            factors = [_generalised_inverse(prover, rest), build.inverse(letter)]
            return build.mul(*factors[:: -1 if end else 1])
    return PSEUDOINVERSE(prover.term(form))


def advance(prover: Prover, atom: Term, residue: Form) -> None:
    algebra, matrix = prover.algebra, atom.args[0]
    if not prover.once("as trace", atom, len(prover.supposed)) or not (form := algebra.normal(matrix)).terms:
        return
    word = next(iter(form.terms))
    middle = word[len(word) // 2] if len(form.terms) == 1 and len(word) % 2 and len(word) > 1 else None
    if middle and algebra.flip(word) == word and (sign := positivity.positive(prover, monomial((middle,)), 0)):
        prover.use(sign)  # XᵀWX is YᵀY for Y = W^(1/2) X, whose rank is taken in two ways
        half = build.mul(build.sqrt(middle), *word[len(word) // 2 + 1 :])
        completion.simplify(prover, algebra.normal(half))
        premises.add(prover, "rank_trace", half, PSEUDOINVERSE(half))
        premises.add(prover, "rank_trace", half, _generalised_inverse(prover, algebra.normal(half)))
    if not premises.add(prover, "rank_trace", matrix, _generalised_inverse(prover, form), lead=atom):
        premises.add(prover, "rank_trace", matrix, PSEUDOINVERSE(matrix), lead=atom)


def compare(prover: Prover, atom: Term) -> None:
    """In a new case, the matrix may be invertible."""
    if prover.supposed and prover.once("again", atom, len(prover.supposed)):
        define(prover, atom)


def use_known(prover: Prover) -> None:
    """A hypothesis that a rank is full, or is 0, makes a projection vanish."""
    algebra = prover.algebra
    atoms = [x for zero in prover.assumed for x in atoms_of(prover, zero.form) if RANK.made(x)]
    for atom in [x for x in atoms if prover.once("known", x)]:
        matrix, rank = atom.args[0], completion.simplify(prover, algebra.normal(atom))[0]
        if not rank.terms:
            _vanishes(prover, matrix, build.mul(matrix, PSEUDOINVERSE(matrix)))
        for tall in (matrix, build.transpose(matrix)):
            undo, unit = PSEUDOINVERSE(tall), build.identity(tall.shape[1])
            is_full = not completion.simplify(prover, rank.minus(algebra.normal(tall.shape[1])))[0].terms
            if is_full and _vanishes(prover, matrix, build.sub(unit, build.mul(undo, tall))):
                _note_full_rank(prover, tall, undo)


def _vanishes(prover: Prover, matrix: Term, projection: Term) -> bool:
    premises.add(prover, "rank_trace", matrix, PSEUDOINVERSE(matrix))
    return premises.add(prover, "vanishing_trace", projection, ONE)


def _note_full_rank(prover: Prover, tall: Term, undo: Term) -> None:
    """XᵀWX ≻ 0 for the identity, and for each definite W in sight."""
    size = tall.shape[0]
    for w in [build.identity(size), *[x for x in prover.seen if x.op is Op.SYMBOL and x.shape == (size, size)]]:
        if prover.states(prover.algebra.normal(w)) == POS and (
            step := premises.instance(prover, "sandwich_positive", tall, w, undo)
        ):
            prover.add(step)
            prover.add(regular := prover.axiom("det_positive", prover.term(step.form), needs=[step]))
            prover.use(regular)


def _within(prover: Prover, left: Term, inner: Term, right: Term) -> list[Step]:
    """Bounds on the rank of a product by that of the inner factor, and by the bounds on that."""
    step = prover.axiom("rank_product", left, inner, right)
    return [step, *[plus(prover, step, bound) for bound in _by_parts(prover, inner)]]


def _by_parts(prover: Prover, term: Term) -> list[Step]:
    """Steps that say "something − rank(term) ≥ 0"."""
    match term.op, term.args:
        case Op.MUL, [a, b] if a.is_scalar or b.is_scalar:
            return _within(prover, *((a, b) if a.is_scalar else (b, a)), ONE)
        case Op.MUL, [a, b]:
            through = prover.axiom("rank_product", a, build.identity(a.shape[1]), b)
            return [through, *_within(prover, ONE, a, b), *_within(prover, a, b, ONE)][:MAX_BOUNDS]
        case Op.NEG | Op.DIV, [a, *divisor]:
            return _within(prover, build.div(ONE, *divisor) if divisor else build.neg(ONE), a, ONE)
        case Op.ADD, [first, *others]:
            rest = build.add(*others)
            steps = [prover.axiom("rank_sum", first, rest)]
            for part in (first, rest):
                steps += [plus(prover, step, bound) for step in steps for bound in _by_parts(prover, part)[:2]]
            return steps[:1] + steps[1:][-MAX_BOUNDS:]
        case Op.SUM, _ if found := opened(prover, term):
            index, body = found
            step = prover.axiom("rank_over_range", index, body)
            termwise = [plus(prover, step, sums.total(prover, index, bound)) for bound in _by_parts(prover, body)[:2]]
            return [*_centred(prover, term, index, body), *termwise, step]
    return []


def _centred(prover: Prover, total: Term, index: Term, body: Term) -> list[Step]:
    """If Σ uⱼ = 0, then Σ uⱼvⱼᵀ = Σ uⱼ(vⱼ − v₁)ᵀ, whose first term is zero."""
    algebra, limits = prover.algebra, prover.branch.generic[index]
    if body.op is not Op.MUL or body.args[0].shape[1] is not ONE or body.args[0].is_scalar:
        return []
    column, row = body.args
    row = build.sub(row, substitute(row, {index: limits.low}))
    shifted = build.mul(column, row)
    if algebra.normal(build.summation(*limits, shifted)) != algebra.normal(total):
        return []
    if prover.branch.knowledge.undefined(shifted):
        return []
    each = prover.axiom("rank_product", column, ONE, row)
    return [
        plus(prover, prover.axiom("rank_over_range", index, shifted), sums.dominates(prover, index, each, limits.low))
    ]


def bound(prover: Prover, goal: Term) -> None:
    """Make facts of the bounds on each rank that is written in an inequality."""
    knowledge = prover.branch.knowledge
    matrices = [x.args[0] for x in goal.walk() if RANK.made(x) and x.free_indices <= knowledge.indices]
    matrices += [
        prover.term(completion.simplify(prover, prover.algebra.normal(x))[0])
        for x in matrices
        if prover.rules or prover.queue
    ]
    for matrix in [x for x in matrices if prover.once("bounded", x) and not knowledge.undefined(x)]:
        rows, columns = map(build.identity, matrix.shape)
        steps = [prover.axiom("rank_product", ONE, rows, matrix), prover.axiom("rank_product", matrix, columns, ONE)]
        steps += _by_parts(prover, matrix)
        if matrix.op is Op.TRANSPOSE:
            steps.append(prover.axiom("rank_transposed", matrix.args[0]))
        if matrix.op is Op.MUL and not any(arg.is_scalar for arg in matrix.args):
            left, right = matrix.args
            steps.append(prover.axiom("rank_frobenius", left, build.identity(left.shape[1]), right))
            if left.op is Op.MUL and not any(arg.is_scalar for arg in left.args):
                steps.append(prover.axiom("rank_frobenius", *left.args, right))
        for first, second in permutations([x for x in matrices if x is not matrix and x.shape == matrix.shape], 2):
            if prover.algebra.normal(build.sub(first, second)) == prover.algebra.normal(matrix):
                flipped = prover.axiom("rank_product", build.neg(ONE), second, ONE)
                steps.append(plus(prover, prover.axiom("rank_sum", first, build.neg(second)), flipped))
        for step in steps:
            premises.learn(prover, step)
