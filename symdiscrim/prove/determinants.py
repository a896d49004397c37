"""Equations between determinants: blocks, low-rank updates, and moving factors in and out."""

from __future__ import annotations

from functools import partial
from itertools import product

from ..kernel.field import UNITY, constant
from ..kernel.statements import against_zero
from ..kernel.words import Form, is_square, monomial, scalar
from ..terms import ONE, Kind, Op, Term, build
from . import completion, inverses, logic, nonzero
from .forms import atoms_of, base_letter, is_inverse, items_of, negated, of_word, subterms
from .prover import Prover
from .rewriting import congruence, inside, reduce


def define(prover: Prover, atom: Term) -> None:
    algebra, matrix = prover.algebra, atom.args[0]
    if matrix.op is Op.SYMBOL:
        if algebra.context.kind(matrix) is Kind.ORTHOGONAL:
            prover.add(prover.axiom("det_product", build.transpose(matrix), matrix), atom)
        return
    if matrix.op is Op.POWER:
        return prover.add(prover.axiom("det_power", *matrix.args), atom)
    if matrix.op is Op.PRODUCT:
        return prover.add(prover.axiom("det_over_range", matrix), atom)
    completion.absorb(prover)
    if (prover.rules or prover.atoms) and inside(prover, atom):
        return
    form = algebra.normal(matrix)
    if blocks := inverses.as_blocks(prover, form):
        _eliminate(prover, atom, form, *blocks)
    elif update := inverses.as_update(prover, form):
        base, left, right = update
        if set(base.terms) <= {()}:
            _sylvester(prover, scalar(base.scalar), left, right, atom)
        else:
            known = prover.term(base)
            rest = build.add(build.identity(form.shape[0]), build.mul(build.inverse(known), left, right))
            prover.add(
                prover.axiom("sylvester", ONE, build.mul(build.inverse(known), left), right), _atom(prover, rest)
            )
            prover.add(prover.axiom("det_product", known, rest), atom)


def _atom(prover: Prover, matrix: Term) -> Term | None:
    """The determinant atom of a matrix, marked as one that needs no further defining."""
    found = [atom for atom in atoms_of(prover, prover.algebra.normal(build.det(matrix))) if atom.op is Op.DET]
    new = [atom for atom in found if atom not in prover.seen]
    prover.seen.update(dict.fromkeys(new[-1:]))
    return new[-1] if new else None


def _sylvester(prover: Prover, multiple: Form, left: Term, right: Term, atom: Term | None) -> None:
    """For det(cI + UV). A c that is not zero is divided out, so that its power is split like any other."""
    c = prover.term(multiple)
    if nonzero.establish(prover, multiple.scalar, effort=0):
        prover.add(prover.axiom("sylvester", ONE, build.div(left, c), right), atom)
        return
    power = build.power(c, build.sub(*left.shape))
    if prover.branch.knowledge.undefined(power) is None:
        prover.add(prover.axiom("sylvester", c, left, right), atom)
    elif multiple.terms:
        prover.wish(build.relation(Op.NE, c, build.number(0)))


def _eliminate(prover: Prover, atom: Term, form: Form, parts: list[Form], blocks: list[list[Form]]) -> None:
    algebra, size = prover.algebra, len(parts)
    below = [(i, j) for j in range(size) for i in range(j + 1, size)]

    def triangular(rows: list[list[Form]]) -> bool:
        return not any(rows[i][j].terms for i, j in below)

    def shear(i: int, j: int, factor: Form) -> Form:
        return algebra.identity(form.shape[0]).plus(algebra.times(parts[i], factor, algebra.transpose(parts[j])))

    for rows in (blocks, [[algebra.transpose(blocks[j][i]) for j in range(size)] for i in range(size)]):
        if triangular(rows):
            term = build.block([[prover.term(entry) for entry in row] for row in rows])
            return prover.add(prover.axiom("det_triangular", term), atom)
    for i, j in below + [(j, i) for i, j in below]:
        if (
            blocks[i][j].terms
            and not any(blocks[j][k].terms for k in range(j) if i > j)
            and inverses.invertible(prover, blocks[j][j])
        ):
            factor = algebra.times(blocks[i][j], inverses.inverse_of(prover, blocks[j][j])).scaled(constant(-1))
            return prover.add(prover.axiom("det_product", prover.term(shear(i, j, factor)), atom.args[0]), atom)
    if size == 2 and parts[0].shape == parts[1].shape:
        moves = [shear(i, 1 - i, scalar(constant(sign))) for i in (0, 1) for sign in (1, -1)]
        for first, second in product(moves, moves):
            for a, b in ((algebra.times(second, first), scalar(UNITY)), (first, second)):
                found = inverses.as_blocks(prover, algebra.times(a, form, b))
                if found and triangular(found[1]):
                    return _sheared(prover, atom, [first, second], b == second)
    for k in range(size):
        prover.wish(build.relation(Op.NE, build.det(prover.term(blocks[k][k])), build.number(0)))


def _sheared(prover: Prover, atom: Term, moves: list[Form], on_right: bool) -> None:
    first, second = map(prover.term, moves)
    middle = build.mul(first, atom.args[0])
    between = _atom(prover, middle)
    prover.add(prover.axiom("det_product", *((middle, second) if on_right else (second, middle))), between)
    prover.add(prover.axiom("det_product", first, atom.args[0]), atom)


def conjugate(prover: Prover, basis: Term) -> None:
    """det M is det(VᵀMV), but for the factor det(V)²."""
    for atom in [
        x for x in prover.seen if x.op is Op.DET and x.args[0].op is Op.ADD and x.args[0].shape == basis.shape
    ]:
        if basis in subterms(atom) and not inside(prover, atom) and prover.once("conjugate", atom):
            half = build.mul(atom.args[0], basis)
            _atom(prover, half)
            prover.add(prover.axiom("det_product", build.transpose(basis), half))
            prover.add(prover.axiom("det_product", atom.args[0], basis), atom)
    completion.absorb(prover)


def singular(prover: Prover, residue: Form) -> None:
    """A matrix that sends a non-zero vector to zero has no determinant."""
    vectors = [x for x in prover.seen if not is_square(x)]
    for atom in [x for x in atoms_of(prover, residue) if x.op is Op.DET]:
        for matrix, vector in product((atom.args[0], build.transpose(atom.args[0])), vectors):
            if matrix.shape[1] is not vector.shape[0] or not prover.once("singular", matrix, vector, len(prover.rules)):
                continue
            if reduce(prover, prover.algebra.normal(build.mul(matrix, vector)))[0].terms:
                continue
            if step := prover.show(against_zero(Op.EQ, atom), partial(_undo, matrix=matrix, vector=vector)):
                return prover.add(step, atom)


def _undo(prover: Prover, matrix: Term, vector: Term) -> None:
    """If the matrix were invertible, the vector would be zero."""
    algebra = prover.algebra
    null = reduce(prover, algebra.normal(build.mul(matrix, vector)))[1]
    unit = prover.transposed(prover.axiom("inverse", build.transpose(matrix)))
    back = prover.multiple(unit, right=negated(monomial((vector,))))
    inverse = algebra.normal(build.inverse(matrix))
    prover.seen.update(dict.fromkeys(items_of(prover, inverse)))
    prover.add(prover.total(back, null and prover.multiple(null, inverse)), vector)
    logic.contradiction(prover)


def vary(prover: Prover, residue: Form) -> None:
    """Relate each determinant to those of its multiples and rotations, in the hope that two of them meet."""
    algebra = prover.algebra
    atoms = [atom for atom in prover.seen if atom.op is Op.DET and atom.args[0].op is not Op.SYMBOL]
    atoms = [atom for atom in atoms if not inside(prover, atom)][:14]
    for atom in atoms:
        matrix, form = atom.args[0], algebra.normal(atom.args[0])
        # A case may have settled whether the multiple of the identity is zero.
        if not prover.once("vary", atom, len(prover.supposed) if form.scalar.value is None else 0):
            continue
        words = [word for word in form.terms if word]
        for end in (0, -1):
            for letter in {word[end]: 0 for word in words if is_square(word[end])}:
                undo = completion.inverse_letter(prover, letter)
                if undo or is_inverse(base_letter(letter)):
                    factor = undo or build.inverse(letter)
                    if len(form.terms) > 1 and (not undo or len(words) < 4 or is_inverse(base_letter(letter))):
                        prover.add(prover.axiom("det_product", *((factor, matrix) if end == 0 else (matrix, factor))))
            if len({word[end] for word in words}) == 1 and (() in form.terms or not is_square(words[0][end])):
                edge = words[0][end]
                shape = (edge.shape[1], form.shape[1]) if end == 0 else (form.shape[0], edge.shape[0])
                rest = prover.term(Form(shape, {(w[1:] if end == 0 else w[:-1]): form.terms[w] for w in words}))
                _sylvester(prover, scalar(form.scalar), *((edge, rest) if end == 0 else (rest, edge)), None)
    present = [atom for atom in atoms_of(prover, residue) if atom.op is Op.DET]
    for a, b in product(present, present):
        if a.args[0].shape == b.args[0].shape and len(present) <= 5 and prover.once("pair", a, b):
            known = {item for item in prover.seen if item.op is Op.DET}
            merged = reduce(prover, algebra.normal(build.det(build.mul(a.args[0], b.args[0]))))[0]
            if {atom for atom in atoms_of(prover, merged) if atom.op is Op.DET} <= known:
                prover.add(prover.axiom("det_product", a.args[0], b.args[0]))


def of_rules(prover: Prover, residue: Form) -> None:
    """An equation between square matrices gives one between their determinants."""

    for lead, rule in list(prover.rules.items()):
        is_compound = len(lead) > 1 or lead[0].op is Op.TRANSPOSE
        if is_compound and all(map(is_square, lead)) and len(rule.step.form.terms) <= 2 and prover.once("det", lead):
            rest = monomial(lead).minus(rule.step.form)
            prover.add(congruence(prover, build.det(prover.term(of_word(lead))), [rest], [rule.step]))
