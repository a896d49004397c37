"""Eigenvalues: brought down to those of a simpler matrix, bounded in the Loewner order, and summed into traces."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ..kernel.field import UNITY, Ratio
from ..kernel.statements import against_zero
from ..kernel.words import Form, is_square, scalar
from ..operators.eigenvalues import EIGENVALUES, kth
from ..terms import ONE, ZERO, Declaration, Kind, Op, Term, build
from . import completion, inverses, logic, positivity, premises, sums
from .forms import (
    atoms_of,
    base_letter,
    coefficients,
    is_inverse,
    is_root,
    is_scalar,
    negated,
    subterms,
)
from .prover import NOTHING, Prover
from .rewriting import inside, reduce, restate
from .samples import possible
from .steps import Step

MAX_WRITTEN_OUT = 3


def parts(prover: Prover, atom: Term) -> tuple[Term, Term] | None:
    """A and k, if the atom is λₖ(A)."""
    word = prover.algebra.closed.get(atom, ())
    for row, column in (word, prover.algebra.flip(word)) if len(word) == 2 else ():
        if EIGENVALUES.made(column) and base_letter(row).op is Op.UNIT:
            return column.args[0], base_letter(row).args[1]
    return None


def _metric(prover: Prover, matrix: Term) -> Term | None:
    """A W ≻ 0 for which WA is symmetric: the identity, or made of a letter at one end of a word."""
    algebra, form = prover.algebra, prover.algebra.normal(matrix)
    ends = [(word[end], end) for word in form.terms if len(word) > 1 for end in (0, -1)]
    ends = [(x, end) for x, end in dict.fromkeys(ends) if is_square(x) and algebra.flipped[x] is x]
    options = [x if end else x.args[0] if is_inverse(x) else build.inverse(x) for x, end in ends]
    for w in [build.identity(matrix.shape[0]), *options]:
        if not prover.branch.knowledge.undefined(w):
            whole = algebra.normal(build.mul(w, matrix))
            symmetric = not completion.simplify(prover, whole.minus(algebra.transpose(whole)))[0].terms
            if (
                symmetric
                and possible(prover, positive := against_zero(Op.SUCC, w))
                and logic.establish(prover, positive)
            ):
                return w
    return None


def define_nonreal(prover: Prover, atom: Term) -> None:
    if w := _metric(prover, atom.args[0]):
        premises.add(prover, "real_spectrum", w, atom.args[0], lead=atom)


def define(prover: Prover, letter: Term) -> None:
    """A small matrix has the sum and the product of its eigenvalues written out."""
    matrix, size = letter.args[0], letter.shape[0]
    if size.op is Op.NUMBER and size.data <= MAX_WRITTEN_OUT:
        for name in ("spectral_trace", "spectral_det")[: 1 + (size is not ONE)]:
            premises.add(prover, name, matrix, matrix, lead=letter if size is ONE else None)


def _as_affine(prover: Prover, atom: Term, matrix: Term, k: Term) -> bool:
    algebra, form = prover.algebra, prover.algebra.normal(matrix)
    rest = Form(form.shape, {word: c for word, c in form.terms.items() if word})
    shift = prover.term(form.scalar)
    if not rest.terms:
        return premises.add(prover, "eigenvalue_affine", matrix, ZERO, shift, k, lead=atom)
    scale = algebra.content(rest)
    if scale.value and len(rest.terms) > 1:  # the sign of a sum is that which most of its terms have
        votes = sum(c.sign for c in rest.terms.values())
        scale = scale if votes == 0 or votes * scale.sign > 0 else -scale
    if scale == UNITY and shift is ZERO:
        return False
    sign = positivity.either_sign(prover, scalar(scale), 1)
    if sign is None:
        prover.wish(against_zero(Op.GE, prover.term(scale)))
        return False
    if sign.form.scalar != scale:
        return premises.add(prover, "eigenvalue_negated", prover.term(negated(form)), k, lead=atom)
    core = prover.term(rest.scaled(UNITY / scale))
    return premises.add(prover, "eigenvalue_affine", core, prover.term(scale), shift, k, lead=atom)


def _as_power(prover: Prover, atom: Term, matrix: Term, k: Term) -> bool:
    if is_inverse(matrix):
        return premises.add(prover, "eigenvalue_inverse", matrix.args[0], k, lead=atom)
    if matrix.op is Op.POWER and not is_root(matrix):  # what is under a root is rewritten as its square
        return premises.add(prover, "eigenvalue_power", *matrix.args, k, lead=atom)
    if matrix.op is Op.TRANSPOSE:
        return premises.add(prover, "eigenvalue_transposed", matrix.args[0], k, lead=atom)
    (word, _), *others = prover.algebra.normal(matrix).terms.items()
    for n in [n for n in range(len(word), 1, -1) if word[: len(word) // n] * n == word and not others][:1]:
        return premises.add(
            prover, "eigenvalue_power", build.mul(*word[: len(word) // n]), build.number(n), k, lead=atom
        )
    return False


def _splits(prover: Prover, form: Form) -> Iterator[tuple[Term, Term]]:
    """The form as a product of two factors, one of them a word that all its terms start or end with."""
    first = next(iter(form.terms), ())
    for n in range(1, len(first) + (len(form.terms) > 1 and bool(first))):
        head, tail = first[:n], first[-n:]
        if all(word[:n] == head for word in form.terms):
            rest = Form((head[-1].shape[1], form.shape[1]), {word[n:]: c for word, c in form.terms.items()})
            yield build.mul(*head), prover.term(rest)
        if len(form.terms) > 1 and all(word[-n:] == tail for word in form.terms):
            rest = Form((form.shape[0], tail[0].shape[0]), {word[:-n]: c for word, c in form.terms.items()})
            yield prover.term(rest), build.mul(*tail)


def _as_similar(prover: Prover, atom: Term, matrix: Term, k: Term) -> bool:
    """YX for XY, where that is a scalar, is shorter, or has been met."""
    algebra, form = prover.algebra, prover.algebra.normal(matrix)
    met = [
        reduce(prover, algebra.normal(x.args[0]))[0]
        for x in prover.seen
        if EIGENVALUES.made(x) and x.args[0] is not matrix
    ]
    for x, y in _splits(prover, form):
        turned = completion.simplify(prover, algebra.normal(build.mul(y, x)))[0]
        is_shorter = max(map(len, turned.terms), default=0) < max(map(len, form.terms)) and is_square(x)
        is_wanted = (is_scalar(turned) and k is ONE) or is_shorter or (turned in met and turned != form)
        if is_wanted and premises.add(prover, "eigenvalue_swap", x, y, k, lead=atom):
            return True
    if algebra.transpose(form) in met and algebra.transpose(form) != form:
        return premises.add(prover, "eigenvalue_transposed", matrix, k)
    if len(form.terms) == 1 and inverses.invertible(prover, form) and inverses.inverse_of(prover, form) in met:
        return premises.add(prover, "eigenvalue_inverse", prover.term(inverses.inverse_of(prover, form)), k, lead=atom)
    return False


def _note_sign(prover: Prover, matrix: Term, k: Term, w: Term) -> None:
    step = premises.instance(prover, "eigenvalue_positive", w, matrix, k)
    step = step or premises.instance(prover, "weyl", w, build.zeros(*matrix.shape), matrix, k)
    if step:
        rest = step.form.minus(prover.algebra.normal(kth(matrix, k)))
        step = restate(prover, step, step.form.minus(rest), completion.simplify(prover, rest)[1])
        prover.use(step)
        prover.add(step)


def define_entry(prover: Prover, atom: Term, matrix: Term, k: Term) -> None:
    completion.absorb(prover)
    if set(prover.algebra.normal(matrix).terms) <= {()}:
        _as_affine(prover, atom, matrix, k)
        return
    if w := _metric(prover, matrix):
        _note_sign(prover, matrix, k, w)
    if inside(prover, atom) or any(way(prover, atom, matrix, k) for way in (_as_affine, _as_power, _as_similar)):
        return
    for other in [x for x in prover.seen if x is not atom]:
        if (found := parts(prover, other)) and found[0] is matrix:
            any(premises.add(prover, "eigenvalues_fall", matrix, *pair) for pair in ((k, found[1]), (found[1], k)))


def _of_matrix(term: Term, atom: Term, matrix: Term) -> Term | None:
    """f(A), from f(λ)."""
    if term is atom:
        return matrix
    if atom not in subterms(term):
        return build.mul(term, build.identity(matrix.shape[0]))
    inner = (
        [_of_matrix(arg, atom, matrix) for arg in term.args] if term.op in (Op.ADD, Op.MUL, Op.DIV, Op.POWER) else []
    )
    found = [item for item in inner if item]
    if not found or len(found) < len(inner) or (term.op is Op.POWER and atom in subterms(term.args[1])):
        return None
    if term.op is Op.POWER:
        return build.power(found[0], term.args[1])
    return build.mul(found[0], build.inverse(found[1])) if term.op is Op.DIV else build.make(term.op, found)


def define_total(prover: Prover, item: Term, index: Term, body: Ratio) -> None:
    """A sum or product, over all the eigenvalues, of one function of them is a trace or a determinant."""
    term = prover.term(body)
    found = [(x, own) for x in term.walk() if (own := parts(prover, x)) and own[1] is index]
    if len(found) != 1 or prover.branch.generic[index][1:] != (ONE, found[0][1][0].shape[0]):
        return
    atom, (matrix, _) = found[0]
    is_logarithm = item.op is not Op.PRODUCT and term.op is Op.LOG
    function = _of_matrix(term.args[0] if is_logarithm else term, atom, matrix)
    if (
        not function
        or index in function.free_indices
        or not prover.once("total", item.op is Op.PRODUCT or is_logarithm, function)
    ):
        return
    if is_logarithm:  # the product is the exponential of this sum
        determinants = [x for x in atoms_of(prover, prover.algebra.normal(build.det(function))) if x.op is Op.DET]
        premises.add(prover, "spectral_det", function, matrix, lead=next(reversed(determinants), None))
    else:
        premises.add(prover, "spectral_det" if item.op is Op.PRODUCT else "spectral_trace", function, matrix, lead=item)


def advance(prover: Prover, letter: Term, residue: Form) -> None:
    for atom, (matrix, position) in [(x, own) for x in prover.seen if (own := parts(prover, x))]:
        if matrix is not letter.args[0]:
            continue
        if any(x.op is Op.DET for x in atoms_of(prover, residue)) and prover.once("root", atom):
            premises.add(prover, "eigenvalue", matrix, position)
        if prover.supposed and prover.once("again", atom, len(prover.supposed)) and atom not in prover.atoms:
            define_entry(prover, atom, matrix, position)


def compare(prover: Prover, atom: Term, matrix: Term, k: Term) -> None:
    """Facts for an inequality: the matrix lies between its extreme eigenvalues, and so does each of the others."""
    if not prover.once("compared", atom) or not (w := _metric(prover, matrix)):
        return
    if k in (ONE, matrix.shape[0]):
        premises.add(prover, "rayleigh_above" if k is ONE else "rayleigh_below", w, matrix)
    for x, y in _splits(prover, prover.algebra.normal(matrix)):
        if y.op is Op.MUL and prover.algebra.flipped.get(y.args[1]) is x:
            premises.add(prover, "poincare", y.args[1], y.args[0], k)


def _bounds(prover: Prover, target: Ratio, matrix: Term, k: Term) -> Iterator[Term]:
    """Matrices whose kth eigenvalue is the target: a multiple of the identity, or that plus another in sight."""
    unit = build.identity(matrix.shape[0])
    for atom in prover.field.atoms(target.num):
        other, powers = parts(prover, atom), coefficients(prover, target.num, atom)
        if other and other[1] is k and other[0].shape == matrix.shape and len(powers) == 2:
            slope, shift = (prover.term(Ratio(power, target.den)) for power in reversed(powers))
            yield build.add(build.mul(slope, other[0]), build.mul(shift, unit))
    yield build.mul(prover.term(target), unit)


def moves(prover: Prover, goal: Form, atom: Term, matrix: Term, k: Term) -> Iterator[positivity.Move]:
    """The eigenvalues grow with the Loewner order."""
    powers = coefficients(prover, goal.scalar.num, atom) if is_scalar(goal) else []
    if len(powers) != 2 or not (
        factor := positivity.either_sign(prover, scalar(Ratio(powers[1], goal.scalar.den)), 0, True)
    ):
        return
    is_lower = factor.form.scalar == Ratio(powers[1], goal.scalar.den)
    if not (w := _metric(prover, matrix)):
        return
    prover.use(factor)
    for bound in _bounds(prover, -Ratio(powers[0], powers[1]), matrix, k):
        pair = (bound, matrix) if is_lower else (matrix, bound)
        yield positivity.Move(goal, partial(_by_weyl, prover, goal, factor, (w, *pair, k)))


def _by_weyl(prover: Prover, goal: Form, factor: Step, terms: tuple[Term, ...]) -> Step | None:
    return premises.as_goal(prover, premises.instance(prover, "weyl", *terms), factor, goal)


def compress(prover: Prover, atom: Term) -> None:
    """tr(VᵀAV) is at most the sum of the largest eigenvalues of A, if V has orthonormal columns (Ky Fan)."""
    algebra, word = prover.algebra, prover.algebra.closed[atom]
    for turn in [word[k:] + word[:k] for k in range(len(word))] if len(word) > 2 else ():
        v, matrix = turn[-1], build.mul(*turn[1:-1])
        if algebra.flipped[v] is turn[0] and not is_square(v) and EIGENVALUES(matrix) in prover.seen:
            index = prover.once("compressed", atom) and prover.generic(ONE, v.shape[1], atom.free_indices)
            if index and (step := premises.instance(prover, "poincare", v, matrix, index)):
                premises.learn(prover, sums.total(prover, index, step))


def eigenvectors(prover: Prover, value: Term) -> Iterator[Term]:
    """New names for the eigenvectors of the eigenvalues in a value, as they are and times the matrix's first factor."""
    algebra = prover.algebra
    for atom in [x for x in prover.term(algebra.normal(value)).walk() if not x.free_indices]:
        if (found := parts(prover, atom)) and (w := _metric(prover, found[0])):
            matrix, k = found
            if not premises.instance(prover, "real_spectrum", w, matrix):
                continue
            new = build.symbol("v" + "'" * len(algebra.context.declarations), (matrix.shape[0], ONE))
            algebra.context = algebra.context.declare(Declaration(new, Kind.VECTOR))
            prover.used.append(prover.step("eigenvector", [w, matrix, k, new], [], NOTHING))
            pairs = (build.mul(build.transpose(new), w, new), ONE), (build.mul(matrix, new), build.mul(atom, new))
            for pair in pairs:
                prover.branch.record(equation := build.relation(Op.EQ, *pair))
                prover.add(step := prover.known(equation))
                prover.add(prover.multiple(step, algebra.normal(w if pair[1] is not ONE else ONE)))
            first = next(iter(algebra.normal(matrix).terms), ())[:1]
            if first and w.op is Op.IDENTITY and is_inverse(first[0]):
                yield build.mul(first[0], new)
            yield new
