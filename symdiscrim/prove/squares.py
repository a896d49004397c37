"""Moves that take away a square.

For a variable v in which the goal has a part vᵀMv, the square is that of M⁻¹ times half the goal's gradient in v.
That completes the square where the rest is linear in v, and is Bessel's inequality where the rest is quadratic.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import combinations

from ..kernel.field import UNITY, Ratio, constant
from ..kernel.signs import NIL, POS
from ..kernel.statements import against_zero
from ..kernel.words import Form, Word, collect, monomial, scalar
from ..terms import ONE, Op
from . import completion, equations, inverses, nonzero, positivity
from .forms import atoms_of, base_letter, coefficients, is_inverse, is_scalar, of_word, pieces
from .order import sandwich, scaled, trace_product
from .prover import Prover
from .rewriting import restate
from .steps import Step

HALF = constant(Fraction(1, 2))


def _divisor(prover: Prover, value: Ratio) -> bool:
    """Whether one may divide by a value that should be positive. If not, it is a case to split on."""
    if nonzero.establish(prover, value, effort=0):
        return True
    if positivity.plausible(prover, scalar(value)):
        if positivity.nonneg(prover, scalar(value), 1) and nonzero.establish(prover, value, effort=1):
            return True
        for factor, _ in prover.field.factors(value.num):
            if prover.states(scalar(Ratio(factor))) & NIL:
                prover.wish(against_zero(Op.NE, prover.term(Ratio(factor))))
    return False


def _weighted_square(prover: Prover, weight: Ratio, base: Ratio, depth: int) -> positivity.Move:
    def proof() -> Step | None:
        sign = positivity.nonneg(prover, scalar(weight), depth - 1)
        return sign and scaled(prover, sign, sandwich(prover, scalar(base), None))

    return positivity.Move(scalar(weight * base * base), proof)


def _in_atoms(prover: Prover, goal: Ratio, depth: int) -> Iterator[positivity.Move]:
    field = prover.field
    for atom in field.atoms(goal.num):
        powers = [Ratio(c, goal.den) for c in coefficients(prover, goal.num, atom)]
        if atom in field.atoms(goal.den):
            continue
        if (
            len(powers) == 3
            and prover.states(scalar(powers[2])) & POS
            and positivity.plausible(prover, scalar(powers[2]))
        ):
            if not powers[1] or _divisor(prover, powers[2]):
                yield _weighted_square(prover, powers[2], field.atom(atom) + HALF * powers[1] / powers[2], depth)
        elif len(powers) == 2 and powers[0] and len(powers[1].num) > 1:
            part = scalar(powers[1] * field.atom(atom))
            yield positivity.Move(part, partial(positivity.nonneg, prover, part, depth - 1))


def _in_monomials(prover: Prover, goal: Ratio, depth: int) -> Iterator[positivity.Move]:
    """A negative term that is the geometric mean of two positive ones."""
    parts = [piece.scalar for piece in pieces(prover, scalar(goal))]
    up = [part for part in parts if part.num.lead > 0]
    for a, b in combinations(up, 2) if len(parts) <= 16 else ():
        for cross in parts:
            if cross is not a and cross is not b and (cross * cross / (a * b)).value:
                shared = Ratio(a.num.gcd(b.num), a.den)
                halves = (
                    [(atom, k // 2) for atom, k in prover.field.monomials((x / shared).num)[0][1]] for x in (a, b)
                )
                u, v = map(prover.field.product, halves)
                weight = cross / (shared * u * v) * HALF
                size = weight.scaled(weight.sign)
                yield _weighted_square(prover, shared * size, u + v * weight / size, depth)
                ratio = weight / (a / (shared * u * u))
                yield _weighted_square(prover, a / (u * u), u + v * ratio, depth)


def _spellings(prover: Prover, word: Word) -> list[Word]:
    both = [word, prover.algebra.flip(word)]
    return both if word[0].shape[0] is ONE else [w[k:] + w[:k] for w in both for k in range(len(w))]


def _middle(prover: Prover, word: Word, variable: Word) -> Word | None:
    n = len(variable)
    if len(word) >= 2 * n and word[:n] == prover.algebra.flip(variable) and word[len(word) - n :] == variable:
        return word[n : len(word) - n]
    return None


def _variables(prover: Prover, words: list[Word]) -> list[Word]:
    found = {
        w[len(w) - n :]: 0
        for w in words
        for n in range(len(w) // 2, 0, -1)
        if _middle(prover, w, w[len(w) - n :]) is not None
    }
    return [v for v in found if not any(x.shape[0] is ONE for x in v[1:])][:8]


def _scalar_gradient(prover: Prover, goal: Ratio, variable: Word) -> tuple[Form, Form, Form]:
    """M and R, where the goal has the part tr(vᵀMv), and half the gradient of the rest is R; and the rest's own M."""
    algebra, field = prover.algebra, prover.field
    rows, cols = variable[0].shape[0], variable[-1].shape[1]
    square, linear, columns = [], [], {}
    for atom in field.atoms(goal.num):
        slope = Ratio(goal.num.derivative(field.position[atom]), goal.den)
        spellings = _spellings(prover, algebra.closed[atom]) if atom in algebra.closed else []
        if middles := [m for w in spellings if (m := _middle(prover, w, variable)) is not None]:
            square += [(middles[0], slope * HALF), (algebra.flip(middles[0]), slope * HALF)]
        elif ends := [w[: -len(variable)] for w in spellings if w[-len(variable) :] == variable]:
            linear.append((algebra.flip(ends[0]), slope * HALF))
            columns[atom] = algebra.flip(ends[0])
    outer = []
    for a, u in columns.items() if cols is ONE else ():
        for b, w in columns.items():
            second = goal.num.derivative(field.position[a]).derivative(field.position[b])
            outer.append((u + algebra.flip(w), Ratio(second, goal.den) * HALF))
    return collect((rows, rows), square), collect((rows, cols), linear), collect((rows, rows), outer)


def _square(prover: Prover, base: Form, middle: Form, traced: bool, depth: int) -> positivity.Move:
    algebra = prover.algebra
    form = algebra.times(algebra.transpose(base), middle, base)

    def proof() -> Step | None:
        step = positivity.nonneg(prover, middle, depth - 1)
        step = step and sandwich(prover, base, step)
        return step and (trace_product(prover, step) if traced else step)

    return positivity.Move(scalar(algebra.trace(form)) if traced else form, proof)


def shifts(prover: Prover, middle: Form, linear: Form) -> Iterator[Form]:
    """Guesses at M⁻¹R: by dividing words, and by the inverse."""
    algebra = prover.algebra
    if not linear.terms:
        yield linear
        return
    lead = max(middle.terms, key=lambda word: completion.order(prover, word))
    divisible = {word[len(lead) :]: c for word, c in linear.terms.items() if word[: len(lead)] == lead}
    if divisible:
        guess = collect(linear.shape, [(word, c / middle.terms[lead]) for word, c in divisible.items()])
        exact = algebra.times(middle, guess) == linear
        if (exact or len(middle.terms) == 1) and _divisor(prover, Ratio(algebra.content(guess).den)):
            yield guess
            if exact:
                return
    if _divisor(prover, algebra.content(middle)):
        core = middle.scaled(UNITY / algebra.content(middle))
        if any(atom in algebra.closed for atom in atoms_of(prover, core)) or (
            len(core.terms) > 1 and prover.branch.ranges_of(prover.term(core))
        ):
            return
        sign = positivity.either_sign(prover, core, 0)
        if inverses.invertible(prover, core) or (sign and inverses.invertible(prover, core, effort=1)):
            yield algebra.times(inverses.inverse_of(prover, middle), linear)


def _completed(
    prover: Prover, variable: Form, middle: Form, linear: Form, traced: bool, depth: int
) -> Iterator[positivity.Move]:
    if middle.terms and positivity.plausible(prover, middle):
        for shift in shifts(prover, middle, linear):
            yield _square(prover, variable.plus(shift), middle, traced, depth)


def _upward(prover: Prover, form: Form) -> Form:
    """The terms that are plainly non-negative."""
    parts = {word: c for word, c in form.terms.items() if positivity.nonneg(prover, Form(form.shape, {word: c}), 0)}
    return Form(form.shape, parts)


def quadratics(prover: Prover, goal: Ratio, variable: Word) -> Iterator[tuple[Form, Form]]:
    """Ways to see a scalar as tr(vᵀMv) and a rest, each as M and half the rest's gradient."""
    algebra, v = prover.algebra, monomial(variable)
    middle, linear, outer = _scalar_gradient(prover, goal, variable)
    yield middle, linear
    if outer.terms:
        yield middle.plus(outer), linear.minus(algebra.times(outer, v))
    upward = _upward(prover, middle)
    if upward != middle:
        yield upward, linear.plus(algebra.times(middle.minus(upward), v))
    for word, c in list(upward.terms.items())[:3] if len(upward.terms) > 1 else ():
        yield Form(middle.shape, {word: c}), linear.plus(algebra.times(middle.minus(upward), v))


def _in_letters(prover: Prover, goal: Ratio, depth: int) -> Iterator[positivity.Move]:
    algebra = prover.algebra
    words = [
        w
        for atom in prover.field.atoms(goal.num)
        if atom in algebra.closed
        for w in _spellings(prover, algebra.closed[atom])
    ]
    for variable in _variables(prover, words):
        for middle, linear in quadratics(prover, goal, variable):
            yield from _completed(prover, monomial(variable), middle, linear, True, depth)


def _as_trace(prover: Prover, goal: Ratio, depth: int) -> Iterator[positivity.Move]:
    """The part of a scalar that is tr(QM), for a psd letter Q or the identity, is non-negative if M is."""
    algebra, field = prover.algebra, prover.field
    atoms = [atom for atom in field.atoms(goal.num) if atom in algebra.closed]
    letters = {x: 0 for atom in atoms for x in algebra.closed[atom] if algebra.flipped[x] is x}
    for weight in [*letters, *{algebra.closed[atom][0].shape[0]: 0 for atom in atoms if atom.op is Op.TRACE}]:
        size = weight.shape[0] if weight in letters else weight
        sign = positivity.of_letters(prover, (weight,), 0) if weight in letters else None
        if weight in letters and not (sign and sign.form == monomial((weight,))):
            continue
        parts = []
        for atom in atoms if sign else [*atoms, *([size] if size in field.position else [])]:
            slope = Ratio(goal.num.derivative(field.position[atom]), goal.den)
            word = algebra.closed.get(atom, ())
            if sign and weight in word:
                k = word.index(weight)
                parts.append(algebra.times(algebra.identity(size), of_word(word[k + 1 :] + word[:k])).scaled(slope))
            elif not sign and (not word or (atom.op is Op.TRACE and word[0].shape[0] is size)):
                parts.append(Form((size, size), {word: slope} if slope else {}))
        matrix = algebra.total((size, size), parts)
        matrix = matrix.plus(algebra.transpose(matrix)).scaled(HALF)
        whole = scalar(algebra.trace(algebra.times(matrix, sign.form) if sign else matrix))
        degree = (whole.scalar / goal).value

        def proof(matrix: Form, sign: Step | None) -> Step | None:
            step = positivity.nonneg(prover, matrix, depth - 1)
            return step and trace_product(prover, step, sign)

        scale = constant(1 / degree) if degree and degree > 0 else UNITY
        if matrix.terms:
            yield positivity.Move(whole.scaled(scale), partial(proof, matrix.scaled(scale), sign))
            if not sign:
                for move in _in_matrix(prover, matrix, depth):
                    yield positivity.Move(scalar(algebra.trace(move.form)), partial(_traced, prover, move))


def _traced(prover: Prover, move: positivity.Move) -> Step | None:
    step = move.prove()
    return step and trace_product(prover, step)


def _in_matrix(prover: Prover, goal: Form, depth: int) -> Iterator[positivity.Move]:
    algebra = prover.algebra
    for variable in _variables(prover, list(goal.terms)):
        rows, n = variable[0].shape[0], len(variable)
        inner = {w: m for w in goal.terms if (m := _middle(prover, w, variable)) is not None}
        middle = collect((rows, rows), [(m, goal.terms[w]) for w, m in inner.items()])
        rest = [(w[n:], c) for w, c in goal.terms.items() if w not in inner and w[:n] == algebra.flip(variable)]
        linear, v = collect((rows, goal.shape[1]), rest), monomial(variable)
        yield from _completed(prover, v, middle, linear, False, depth)
        upward = _upward(prover, middle)
        if upward != middle:
            yield from _completed(prover, v, upward, linear.plus(algebra.times(middle.minus(upward), v)), False, depth)
    upward, one = _upward(prover, goal), Form(goal.shape, {(): UNITY})
    singles = [Form(goal.shape, {word: c}) for word, c in upward.terms.items()]
    for middle in [upward, *singles] if len(singles) > 1 else singles:
        for share in (UNITY, HALF):
            yield from _completed(prover, one, middle, goal.minus(upward).scaled(share), False, depth)


def moves(prover: Prover, goal: Form, depth: int) -> Iterator[positivity.Move]:
    if not is_scalar(goal):
        yield from _in_matrix(prover, goal, depth)
        return
    for source in (_in_letters, _in_atoms, _as_trace, _in_monomials):
        yield from source(prover, goal.scalar, depth)


def _undoable(prover: Prover, word: Word) -> bool:
    return is_inverse(base_letter(word[-1])) or (len(word) > 1 and bool(completion.inverse_letter(prover, word[-1])))


def by_congruence(prover: Prover, goal: Form, depth: int) -> Step | None:
    """With K the inverse of C, the goal is Kᵀ(Cᵀ goal C)K."""
    algebra = prover.algebra
    if is_scalar(goal) or depth < 2:
        return None
    for letter in list({word[-1]: 0 for word in goal.terms if word and _undoable(prover, word)})[:2]:
        matrix = inverses.inverse_of(prover, monomial((letter,)))
        inner = completion.simplify(prover, algebra.times(algebra.transpose(matrix), goal, matrix))[0]
        if step := positivity.nonneg(prover, inner, depth - 1):
            outer = sandwich(prover, monomial((letter,)), step)

            if outer.form == goal:
                return outer
            if gap := equations.zero(prover, outer.form.minus(goal), thorough=False):
                return restate(prover, outer, goal, gap)
    return None
