"""Moves for roots, logarithms, exponentials and determinants: squaring, and the tangents of concave functions."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import permutations, product

from ..kernel.field import NOUGHT, UNITY, Ratio, constant
from ..kernel.signs import NIL, POS, PSD
from ..kernel.words import Form, monomial, scalar
from ..terms import Op, Term, build
from . import completion, hypotheses, inverses, library, nonzero, positivity, sums
from .forms import atoms_of, coefficients, is_inverse, is_root, is_scalar, items_of, negated, opened, pieces, subterms
from .order import scaled
from .prover import Prover
from .steps import Step


def _sides(prover: Prover, goal: Form) -> Iterator[Form]:
    """The part of a goal that holds a square root or an absolute value, for each of them."""
    found = [x for x in items_of(prover, goal) if x.op is Op.ABS or (is_root(x) and x.args[1].data.denominator == 2)]
    for item in sorted(found, key=lambda item: -item.depth)[:3]:
        if not item.is_scalar and (item,) in goal.terms:
            yield Form(goal.shape, {(item,): goal.terms[item,]})
        elif is_scalar(goal) and len(powers := coefficients(prover, goal.scalar.num, item)) == 2:
            yield scalar(goal.scalar - Ratio(powers[0], goal.scalar.den))


def by_squaring(prover: Prover, goal: Form, depth: int) -> Step | None:
    """U ⪰ V if U ⪰ 0 and U² ⪰ V²."""
    algebra, sides = prover.algebra, list(_sides(prover, goal))
    for u in [u for side in sides for u in (side, goal.minus(side))]:
        v = u.minus(goal)
        gap = algebra.times(u, u).minus(algebra.times(v, v))
        if not (u.terms and v.terms and positivity.plausible(prover, u) and positivity.plausible(prover, gap)):
            continue
        base = positivity.nonneg(prover, u, min(depth - 1, 2))
        if base and (squared := positivity.nonneg(prover, gap, depth)):
            return prover.lazy_axiom("root_monotone", [u, v], [base, squared], goal, PSD)
    return None


def _tangent(prover: Prover, ratio: Ratio) -> Step | None:
    """ρ − 1 − log ρ ≥ 0."""
    if ratio.value is not None or not nonzero.establish(prover, Ratio(ratio.den), effort=0):
        return None
    if not (sign := positivity.positive(prover, scalar(ratio), 0)):
        return None
    prover.use(sign)
    step = prover.axiom("tangent", prover.term(ratio), needs=[sign])
    completion.simplify(prover, step.form)
    if nonzero.establish(prover, ratio - UNITY, effort=0):
        return prover.axiom("tangent_strict", prover.term(ratio), needs=[sign])
    return step


def _exp(prover: Prover, value: Ratio) -> Ratio:
    return prover.algebra.value(build.exp(prover.term(value)))


def _logarithms(prover: Prover, goal: Ratio) -> dict[Term, Ratio]:
    """The logarithms in which a scalar is linear, with their coefficients."""
    found = {}
    for atom in prover.field.atoms(goal.num):
        powers = coefficients(prover, goal.num, atom)
        if atom.op is Op.LOG and len(powers) == 2:
            found[atom] = Ratio(powers[1], goal.den)
    return found


def _points(prover: Prover, goal: Ratio) -> Iterator[Ratio]:
    """Values of ρ at which the tangent may help."""
    field, value = prover.field, prover.algebra.value
    logs = _logarithms(prover, goal)
    whole = sum([c * field.atom(atom) for atom, c in logs.items()], NOUGHT)
    varying = {atom: c for atom, c in logs.items() if atom.args[0].op is not Op.NUMBER}
    for scale in list({c * constant(s): 0 for c in varying.values() for s in (1, -1)})[:6]:
        uniform = prover.states(scalar(scale)) & POS and all((c / scale).value for c in varying.values())
        if uniform and nonzero.establish(prover, scale, effort=0):
            yield _exp(prover, -whole / scale)
            if goal != whole and any(x.op is Op.EXP for atom in logs for x in subterms(atom)):
                yield _exp(prover, -goal / scale)
    for atom in list(varying)[:4]:
        yield from (value(atom.args[0]), UNITY / value(atom.args[0]))
    for a, b in permutations(list(varying)[:4], 2):
        yield value(a.args[0]) / value(b.args[0])
        yield value(a.args[0]) / value(b.args[0]) * constant(2)
    exps = [atom for atom in field.atoms(goal.num) if atom.op is Op.EXP][:3]
    for atom in exps:
        yield from (field.atom(atom), UNITY / field.atom(atom))
    for atom, other in product(exps, list(varying)[:3]):
        yield field.atom(atom) / value(other.args[0])
    for a, b in permutations(exps, 2):
        yield field.atom(a) / field.atom(b)
    parts = [piece.scalar for piece in pieces(prover, scalar(goal))]
    if len(parts) <= 3 and not logs and any(atom.op in (Op.EXP, Op.DET, Op.POWER) for atom in field.atoms(goal.num)):
        up = sum([part for part in parts if part.num.lead > 0], NOUGHT)
        if up and up != goal:
            yield up / (up - goal)


def _jensen(prover: Prover, goal: Form, depth: int) -> Iterator[positivity.Move]:
    """Σ w (ρ − 1 − log ρ) ≥ 0, with ρ as it stands and with ρ divided by its weighted mean."""
    algebra, free = prover.algebra, sums.free_indices(prover, goal)
    hidden = [
        x
        for atom in atoms_of(prover, goal)
        if atom.op is Op.LOG
        for x in atoms_of(prover, algebra.normal(atom.args[0]))
    ]
    hidden = [x for x in hidden if x.op is Op.SUM]
    for span in list(dict.fromkeys([*sums.spans(prover, goal), *[(x.args[1], x.args[2]) for x in hidden]]))[:2]:
        if not (index := prover.generic(*span, free)):
            continue
        body = sums.variation(prover, goal, index, False).scalar
        logs = {atom: c for atom, c in _logarithms(prover, body).items() if index in atom.free_indices}
        options = []
        for weight in list({c * constant(s): 0 for c in logs.values() for s in (1, -1)})[:4]:
            if positivity.nonneg(prover, scalar(weight), 0) and all((c / weight).value for c in logs.values()):
                options.append(
                    (weight, _exp(prover, -sum([c / weight * prover.field.atom(x) for x, c in logs.items()], NOUGHT)))
                )
        weights = [UNITY] + [
            Ratio(f) for piece in pieces(prover, scalar(body)) for f, _ in prover.field.factors(piece.scalar.num)
        ]
        for item in [x for x in hidden if x.args[1:3] == span]:
            term = algebra.value(opened(prover, item, free)[1])  # type: ignore[index]
            options += [(w, term / w) for w in dict.fromkeys(weights) if prover.states(scalar(w)) == POS]
        for weight, ratio in options[:5]:
            total, mass = (sums.summed(prover, index, scalar(x)).scalar for x in (weight * ratio, weight))
            regular = (
                total
                and mass
                and all(
                    positivity.positive(prover, scalar(x), 0) and nonzero.establish(prover, x, 0) for x in (total, mass)
                )
            )
            for point in [ratio * mass / total, ratio] if regular else [ratio]:
                if (sign := positivity.nonneg(prover, scalar(weight), 0)) and (step := _tangent(prover, point)):
                    step = sums.total(prover, index, scaled(prover, sign, step))
                    completion.simplify(prover, step.form)
                    yield from hypotheses.of_step(prover, goal, step, depth)


def _log_determinants(prover: Prover, goal: Ratio) -> dict[Term, Ratio]:
    return {x.args[0].args[0]: c for x, c in _logarithms(prover, goal).items() if x.args[0].op is Op.DET}


def _matrix_tangents(prover: Prover, goal: Form, depth: int) -> Iterator[positivity.Move]:
    """log det M lies below its tangent at any N ≻ 0."""
    algebra, outer = prover.algebra, _log_determinants(prover, goal.scalar)
    cases: list[tuple[Term, Ratio, Term | None]] = [(matrix, c, None) for matrix, c in outer.items()]
    for span in sums.spans(prover, goal):
        if index := prover.generic(*span, sums.free_indices(prover, goal)):
            body = sums.variation(prover, goal, index, False).scalar
            cases += [(m, c, index) for m, c in _log_determinants(prover, body).items() if index in m.free_indices]
    for matrix, c, index in cases:
        if not (weight := positivity.nonneg(prover, scalar(-c), 0)):
            continue
        size = matrix.shape[0]
        others = [(other, k) for other, k in outer.items() if other is not matrix and other.shape == matrix.shape]
        points = [algebra.normal(other) for other, k in others if prover.states(scalar(k)) & POS]
        points += [algebra.normal(build.inverse(other)) for other, k in others if k == c]
        points = [point.scaled(k) for point in points for k in _scales(prover, goal.scalar, size, c)]
        mean = algebra.trace(algebra.normal(matrix)) / algebra.value(size)
        points += [algebra.identity(size)] + ([algebra.identity(size).scaled(mean)] if index is None else [])
        for point in points[:6]:
            if step := library.use(prover, "log_det_tangent", matrix, prover.term(point)):
                step = (
                    scaled(prover, weight, step)
                    if index is None
                    else sums.total(prover, index, scaled(prover, weight, step))
                )
                completion.simplify(prover, step.form)
                yield positivity.Move(step.form, partial(lambda found: found, step))


def _scales(prover: Prover, goal: Ratio, size: Term, weight: Ratio) -> list[Ratio]:
    """A determinant's scalar factor c stands apart, as p log c."""
    found = [UNITY]
    for atom, c in _logarithms(prover, goal).items():
        if atom.args[0].op is not Op.DET and size in prover.field.atoms(c.num):
            value = prover.algebra.value(atom.args[0])
            found = [UNITY / value, value, *found]
    return found


def _multiplies(prover: Prover, goal: Form, atom: Term) -> bool:
    """Whether the atom is a factor of a positive term that has something else in it."""
    for piece in pieces(prover, goal):
        [(_word, c)] = piece.terms.items()
        if atom in prover.field.atoms(c.num) and c.num.lead > 0 and (not is_scalar(goal) or c.num.degree > 1):
            return True
    return False


def _traces(prover: Prover, goal: Form, depth: int) -> Iterator[positivity.Move]:
    """A psd matrix M is at most tr(N⁻¹M) N."""
    for atom in atoms_of(prover, goal) if depth > 1 else ():
        if atom.op is Op.TRACE and (_multiplies(prover, goal, atom) or prover.assumed):
            word = prover.algebra.closed[atom]
            for turn, cut in [
                (word[k:] + word[:k], cut) for k in range(len(word)) for cut in (0, 1) if cut < len(word)
            ]:
                matrix, metric = (
                    positivity.of_letters(prover, part, 0) if part else None for part in (turn[cut:], turn[:cut])
                )
                if matrix and matrix.form == monomial(turn[cut:]) and (not cut or (metric and metric.strict)):
                    other = (
                        prover.algebra.normal(build.inverse(turn[0]))
                        if cut
                        else prover.algebra.identity(turn[0].shape[0])
                    )
                    if step := library.use(prover, "trace_dominates", prover.term(matrix.form), prover.term(other)):
                        yield from hypotheses.of_step(prover, goal, step, depth)


def _determinants(prover: Prover, goal: Form, depth: int) -> Iterator[positivity.Move]:
    """The determinant grows with the Loewner order."""
    algebra = prover.algebra
    inner = [x for atom in atoms_of(prover, goal) for x in atom.walk() if x.op is Op.DET and not x.free_indices]
    matrices = [algebra.normal(atom.args[0]) for atom in dict.fromkeys(inner)][:4]
    if any(x.op is Op.EXP for x in atoms_of(prover, goal)):
        pairs = [(a, b) for a, b in permutations(matrices, 2) if a.shape == b.shape and len(a.terms) <= len(b.terms)]
        for word in [
            algebra.closed[x] for x in atoms_of(prover, goal) if x.op is Op.TRACE and len(algebra.closed[x]) == 2
        ]:
            if undo := completion.inverse_letter(prover, word[1]):
                pairs.append((monomial(word[:1]), monomial((undo,))))
        for a, b in pairs:
            if step := library.use(prover, "mean_of_eigenvalues", prover.term(a), prover.term(b)):
                completion.simplify(prover, step.form)
                yield from hypotheses.of_step(prover, goal, step, depth)
    matrices += [Form(m.shape, {(): m.terms[()]}) for m in matrices if () in m.terms][:1]
    for large, small in permutations(matrices, 2) if depth > 1 else ():
        shared = [word for word in large.terms if word in small.terms]
        if large.shape != small.shape or not (shared or len(large.terms) == len(small.terms) == 1):
            continue
        for scale in dict.fromkeys([UNITY, *[large.terms[word] / small.terms[word] for word in shared[:1]]]):
            if prover.states(scalar(scale)) != POS or not positivity.plausible(
                prover, large.minus(small.scaled(scale))
            ):
                continue
            if step := library.use(prover, "det_monotone", prover.term(large), prover.term(small.scaled(scale))):
                if prover.once("fact", step):
                    prover.add(step)
                yield from hypotheses.of_step(prover, goal, step, depth)


def _inverses(prover: Prover, goal: Form, depth: int) -> Iterator[positivity.Move]:
    """Inversion reverses the Loewner order."""
    terms = [Form(goal.shape, {w: c}) for w, c in goal.terms.items() if len(w) == 1 and is_inverse(w[0]) and c.value]
    for up, down in permutations(terms, 2) if depth > 1 else ():
        if positivity.plausible(prover, up) and positivity.plausible(prover, up.plus(down)):
            small, large = (prover.term(inverses.inverse_of(prover, x)) for x in (up, negated(down)))
            if step := library.use(prover, "inverse_reverses", large, small):
                yield from hypotheses.of_step(prover, goal, step, depth)


def _products(prover: Prover, goal: Form, depth: int) -> Iterator[positivity.Move]:
    """∏(1 + a) ≥ 1 + Σa, for each product that has turned up and for the quotient of two."""
    bodies = [item for item in prover.seen if item.op is Op.PRODUCT and item.is_scalar][:3]
    if not any(x.op in (Op.PRODUCT, Op.EXP) for x in atoms_of(prover, goal)):
        return
    found = [(f[0], prover.algebra.value(f[1])) for item in bodies if (f := opened(prover, item))]
    ratios = [(j, a) for j, a in found] + [(j, UNITY / a) for j, a in found if not prover.states(scalar(a)) & NIL]
    ratios += [(j, a / b) for (j, a), (k, b) in permutations(found, 2) if j is k and not prover.states(scalar(b)) & NIL]
    for index, ratio in ratios:
        whole = positivity.nonneg(prover, scalar(ratio), 1)
        if whole and (side := positivity.either_sign(prover, scalar(ratio - UNITY), 1)):
            sign = build.number(1 if side.form.scalar == ratio - UNITY else -1)
            step = prover.axiom("weierstrass", index, prover.term(ratio - UNITY), sign, needs=[whole, side])
            completion.simplify(prover, step.form)
            yield from hypotheses.of_step(prover, goal, step, depth)


def moves(prover: Prover, goal: Form, depth: int) -> Iterator[positivity.Move]:
    yield from _traces(prover, goal, depth) if prover.library else ()
    yield from _inverses(prover, goal, depth) if prover.library else ()
    kinds = {part.op for atom in atoms_of(prover, goal) for part in subterms(atom)}
    if not is_scalar(goal) or not kinds & {Op.LOG, Op.EXP, Op.DET, Op.PRODUCT}:
        return
    yield from _products(prover, goal, depth)
    yield from _determinants(prover, goal, depth) if prover.library else ()
    yield from _matrix_tangents(prover, goal, depth) if prover.library else ()
    for ratio in list(dict.fromkeys(_points(prover, goal.scalar)))[:14]:
        if step := _tangent(prover, ratio):
            yield from hypotheses.of_step(prover, goal, step, depth)
    yield from _jensen(prover, goal, depth)
