"""Entries: products as sums over them, and the operators that are known only by them."""

from __future__ import annotations

from functools import lru_cache

from ..kernel.field import UNITY, Ratio, constant
from ..kernel.signs import POS
from ..kernel.statements import against_zero
from ..kernel.words import Form, Word, delta, scalar
from ..operators.diag import DIAG
from ..operators.diagonal import DIAGONAL
from ..operators.eigenvalues import EIGENVALUES
from ..operators.hadamard import HADAMARD
from ..operators.infinity_norm import INFINITY_NORM
from ..operators.kronecker import KRONECKER
from ..operators.one_norm import ONE_NORM
from ..operators.record import entry
from ..operators.vec import VEC
from ..terms import ONE, ZERO, Op, Term, build, substitute
from . import completion, equations, inverses, nonzero, positivity, premises, sums
from .forms import (
    atoms_of,
    base_letter,
    coefficients,
    is_inverse,
    is_scalar,
    names_in,
    negated,
    of_word,
    unit_vector,
)
from .order import sandwich
from .prover import Prover
from .rewriting import restate
from .steps import Step


@lru_cache(maxsize=256)
def _with_entries(statement: Term) -> frozenset[str]:
    """The names of the arrays whose entries stand in a statement, or under a norm that is made of entries."""
    arrays = []
    for item in statement.walk() if statement.has(Op.UNIT, Op.APPLY) else ():
        if item.op is Op.MUL and any(_position(arg) for arg in item.args):
            arrays += [arg for arg in item.args if not (_position(arg) or arg.has(Op.APPLY))]
        elif ONE_NORM.made(item) or INFINITY_NORM.made(item):
            arrays += item.args
    return frozenset().union(*map(names_in, arrays))


def _spoken_of(prover: Prover) -> frozenset[str]:
    statements = [prover.problem.statement, *[fact for _, fact in prover.general]]
    return frozenset().union(*map(_with_entries, statements))


def _interest(letter: Term, spoken_of: frozenset[str]) -> int:
    letter = base_letter(letter)
    if is_entrywise(letter):
        return 4
    return int(EIGENVALUES.made(letter) or (letter.op is Op.SYMBOL and letter.data in spoken_of))


def cut(prover: Prover, word: Word) -> int | None:
    """The letter of a closed word before which a sum over entries says the most, if there is one."""
    spoken_of, best, place = _spoken_of(prover), 0, None
    for k, letter in enumerate(word):
        pair = word[k - 1], letter
        if letter.shape[0] is not ONE and not any(base_letter(x).op is Op.UNIT for x in pair):
            interest = sum(_interest(x, spoken_of) for x in pair)
            best, place = (interest, k) if interest > best else (best, place)
    return place


def length(prover: Prover, atom: Term) -> Term | None:
    """How many terms the atom has, as a sum over entries."""
    word = prover.algebra.closed.get(atom, ())
    place = cut(prover, word)
    return None if place is None else word[place].shape[0]


def term_at(prover: Prover, atom: Term, index: Term) -> Ratio:
    """The term of that sum: tr(UV) is the sum of tr(U eₖeₖᵀ V)."""
    algebra, word = prover.algebra, prover.algebra.closed[atom]
    place = cut(prover, word) or 0
    unit = unit_vector(prover, word[place].shape[0], index)
    return algebra.times(algebra.transpose(unit), of_word(word[place:]), of_word(word[:place]), unit).scalar


def is_entrywise(letter: Term) -> bool:
    """Whether the letter is known only by its entries."""
    letter = base_letter(letter)
    if is_inverse(letter):
        return is_diagonal(letter)
    return any(operator.made(letter) for operator in (DIAG, DIAGONAL, HADAMARD))


def is_diagonal(term: Term) -> bool:
    """Whether a matrix is made of diag(…) alone."""
    if term.op in (Op.ADD, Op.MUL) or is_inverse(term):
        return term.is_scalar or all(is_diagonal(arg) for arg in term.args if not arg.is_scalar)
    return DIAG.made(term) or term.op is Op.IDENTITY


def _position(letter: Term) -> Term | None:
    return base_letter(letter).args[1] if base_letter(letter).op is Op.UNIT else None


def at_unit(prover: Prover, letter: Term, k: Term) -> None:
    """The equation for a diagonal matrix times eₖ."""
    if not prover.once("column", letter, k):
        return
    if DIAG.made(letter):
        return prover.add(prover.axiom("diag_column", letter.args[0], k))
    algebra, unit = prover.algebra, unit_vector(prover, letter.shape[0], k)
    for part in [x for x in letter.args[0].walk() if DIAG.made(x) and x.shape == letter.shape]:
        at_unit(prover, part, k)
    column, gap = completion.simplify(prover, algebra.times(algebra.normal(letter.args[0]), unit))
    if gap and column.terms.keys() == unit.terms.keys():
        back = prover.multiple(
            prover.transposed(prover.axiom("inverse", build.transpose(letter.args[0]))), right=negated(unit)
        )
        prover.add(prover.total(prover.multiple(gap, algebra.normal(letter)), back))
        completion.absorb(prover)
        nonzero.establish(prover, next(iter(column.terms.values())), effort=2)


def _meets_unit(word: Word, place: int) -> bool:
    neighbours = [base_letter(x) for x in word[max(place - 1, 0) : place + 2]]
    return any(x.op is Op.UNIT or (KRONECKER.made(x) and x.args[0].op is Op.UNIT) for x in neighbours)


def _read_off(prover: Prover, atom: Term, word: Word) -> bool:
    """Whether a letter stands at unit vectors in this word, so that its entry is known."""
    for k, letter in enumerate(word):
        before = _position(word[k - 1]) if letter.shape[0] is not ONE else ONE
        after = _position(word[(k + 1) % len(word)]) if letter.shape[1] is not ONE else ONE
        if after and not letter.is_scalar and is_diagonal(letter):
            at_unit(prover, letter, after)
        elif before and after and HADAMARD.made(letter):
            prover.add(prover.axiom("hadamard_entry", *letter.args, before, after), atom)
        elif before and DIAGONAL.made(letter):
            prover.add(prover.axiom("diagonal_of", letter.args[0], before), atom)
        elif letter.op is Op.SUM and letter.has(Op.UNIT) and word[0].shape[0] is ONE and _meets_unit(word, k):
            left, right = (build.mul(*part) if part else ONE for part in (word[:k], word[k + 1 :]))
            prover.add(prover.axiom("sum_factors", left, letter, right), atom)
        else:
            continue
        return True
    return False


def define(prover: Prover, atom: Term) -> None:
    """A closed word with an entrywise letter becomes a sum over entries."""
    algebra, word = prover.algebra, prover.algebra.closed[atom]
    if _read_off(prover, atom, word) or _read_off(prover, atom, algebra.flip(word)):
        return
    size = length(prover, atom) if any(map(is_entrywise, word)) else None
    if size and (index := prover.generic(ONE, size, atom.free_indices)):
        body = scalar(term_at(prover, atom, index))
        simpler, gap = completion.simplify(prover, body)
        if gap:
            prover.add(prover.axiom("sum_equal", index, prover.term(body), prover.term(simpler), needs=[gap]), atom)


def define_scalar(prover: Prover, atom: Term) -> None:
    """An entrywise operator on scalars."""
    name, places = {DIAG: ("diag_column", 1), DIAGONAL: ("diagonal_of", 1), HADAMARD: ("hadamard_entry", 2)}[atom.data]
    prover.add(prover.axiom(name, *atom.args, *[ONE] * places), atom)


def define_determinant(prover: Prover, atom: Term) -> None:
    matrix = atom.args[0]
    if index := prover.generic(ONE, matrix.shape[0], atom.free_indices):
        unit = unit_vector(prover, matrix.shape[0], index)
        for letter in [x for x in matrix.walk() if is_entrywise(x) and is_diagonal(x) and x.shape == matrix.shape]:
            at_unit(prover, letter, index)
        column, gap = completion.simplify(prover, prover.algebra.times(prover.algebra.normal(matrix), unit))
        if column.terms.keys() == unit.terms.keys():
            value = prover.term(next(iter(column.terms.values())))
            prover.add(prover.axiom("det_diagonal", index, matrix, value, needs=[gap]), atom)


def lift(prover: Prover) -> None:
    """A hypothesis on all the entries of some arrays is one on the arrays, if its sum against unit vectors is."""
    algebra = prover.algebra
    for ranges, fact in [item for item in prover.general if item[1].op is Op.EQ and item[1].has(Op.UNIT)]:
        if not (fact.args[0].is_scalar and len(ranges) <= 2 and prover.once("lifted", fact)):
            continue
        binding: dict[Term, Term] = {}
        for value, low, high in ranges:
            if (
                low is ONE
                and not high.free_indices
                and (index := prover.generic(low, high, frozenset(binding.values())))
            ):
                binding[value] = index
        if len(binding) < len(ranges) or not prover.branch.knowledge.holds(equation := substitute(fact, binding)):
            continue
        step = prover.known(equation)
        for axis, index in enumerate(binding.values()):
            unit = unit_vector(prover, prover.branch.generic[index].high, index)
            step = prover.multiple(step, right=algebra.transpose(unit)) if axis else prover.multiple(step, unit)
            step = prover.axiom("sum_equal", index, prover.term(step.form), build.zeros(*step.form.shape), needs=[step])
        if step.form.terms and not prover.term(step.form).has(Op.SUM):
            prover.add(step, solve=True)


def by_columns(prover: Prover, residue: Form) -> None:
    """A matrix with entrywise letters is zero if each column is, and a column if each entry is."""
    letters = [base_letter(x) for word in residue.terms for x in word]
    wanted = prover.has_operators and any(is_entrywise(x) or (x.op is Op.SUM and x.has(Op.UNIT)) for x in letters)
    if prover.assumed or prover.general:
        wanted = wanted or any(x.op is Op.SYMBOL and x.data in _spoken_of(prover) for x in letters)
    if wanted and prover.once("by columns", *residue.terms.items()) and (step := _each_entry(prover, residue)):
        prover.add(step)


def _product_size(term: Term, size: Term) -> tuple[Term, Term] | None:
    """The two factors of a size, as a Kronecker product or a vec in the term has them."""
    for item in term.walk():
        for axis in (0, 1) if KRONECKER.made(item) or VEC.made(item) else ():
            a, b = item.args[0].shape[::-1] if VEC.made(item) else [arg.shape[axis] for arg in item.args]
            if item.shape[axis] is size and ONE not in (a, b):
                return a, b
    return None


def _each_entry(prover: Prover, form: Form) -> Step | None:
    algebra = prover.algebra
    if is_scalar(form):
        return equations.zero(prover, form)
    if form.shape[1] is ONE:
        step = _each_entry(prover, algebra.transpose(form))
        return step and prover.transposed(step)
    term = prover.term(form)
    factors = _product_size(term, form.shape[1])
    if not (index := prover.generic(ONE, factors[0] if factors else form.shape[1], term.free_indices)):
        return None
    if factors:
        unit = build.identity(factors[1])
        step = _each_entry(prover, algebra.times(form, algebra.normal(KRONECKER(build.unit(factors[0], index), unit))))
        return step and prover.axiom("kronecker_columns", index, term, unit, needs=[step])
    step = _each_entry(prover, algebra.times(form, unit_vector(prover, form.shape[1], index)))
    return step and prover.axiom("columns", index, term, needs=[step])


def define_indicator(prover: Prover, atom: Term) -> None:
    """0ᵏ is 1 where k = 0, and else 0."""
    k, rest = atom.args[1], scalar(UNITY - prover.field.atom(atom))
    square = prover.axiom("indicator_square", k)
    prover.add(restate(prover, sandwich(prover, rest, None), rest, square))
    prover.add(square, atom)
    if not k.free_indices or any(x.op is Op.SYMBOL for x in k.walk()):
        prover.add(prover.axiom("indicator_zero", k))
    prover.wish(against_zero(Op.NE, k))


def substitute_deltas(prover: Prover, residue: Form) -> None:
    """Beside δⱼₖ, j may be put for k."""
    algebra = prover.algebra
    for atom in [
        x for x in atoms_of(prover, residue) if x.op is Op.POWER and x.args[0] is ZERO and prover.has_operators
    ]:
        for j in sorted(atom.free_indices, key=repr)[:1]:
            slope = (
                algebra.value(atom.args[1]).num.derivative(prover.field.position[j])
                if j in prover.field.position
                else None
            )
            k = slope and prover.term(prover.field.atom(j) - Ratio(slope) / constant(2))
            if not k or j in k.free_indices or algebra.value(delta(j, k)) != prover.field.atom(atom):
                continue
            for word, c in residue.terms.items():
                powers = coefficients(prover, c.num, atom)
                beside = (c - Ratio(powers[0], c.den)) / prover.field.atom(atom)
                term = prover.term(Form(residue.shape, {word: beside} if beside else {}))
                if j in term.free_indices and prover.once("delta", atom, term):
                    premises.add(prover, "delta_substitutes", term, j, k)


def _weighted_squares(prover: Prover, letter: Term, centre: Form) -> tuple[Step, bool] | None:
    """Σ vⱼ (eⱼ − u)(eⱼ − u)ᵀ ⪰ 0, written with diag(v) for Σ vⱼ eⱼeⱼᵀ; and whether each vⱼ is positive."""
    algebra, size = prover.algebra, letter.shape[0]
    if not (index := prover.generic(ONE, size, letter.free_indices | prover.term(centre).free_indices)):
        return None
    unit = unit_vector(prover, size, index)
    if not (weight := positivity.nonneg(prover, algebra.normal(entry(letter.args[0], index)), 1)):
        return None
    each = sandwich(prover, algebra.transpose(unit.minus(centre)), weight)
    gap = prover.multiple(prover.axiom("diag_column", letter.args[0], index), right=algebra.transpose(unit))
    return sums.total(prover, index, restate(prover, each, each.form.plus(gap.form), gap)), weight.strict


def sign(prover: Prover, letter: Term) -> Step | None:
    step, strict = _weighted_squares(prover, letter, Form(letter.args[0].shape, {})) or (None, False)
    if step and strict and inverses.invertible(prover, step.form, effort=1):
        return prover.lazy_axiom("definite", [step.form], [step], step.form, POS)
    return step


def compare_diag(prover: Prover, letter: Term) -> None:
    """diag(v) ⪰ vvᵀ / Σ vⱼ, which is Cauchy and Schwarz's inequality."""
    algebra, v = prover.algebra, letter.args[0]
    if prover.once("compared", letter):
        total = algebra.value(build.mul(build.transpose(build.ones(v.shape[0])), v))
        scale = UNITY / total if nonzero.establish(prover, total, effort=1) else UNITY
        if found := _weighted_squares(prover, letter, algebra.normal(v).scaled(scale)):
            premises.learn(prover, found[0])
