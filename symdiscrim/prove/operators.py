"""Which tactic takes up each operator: when it turns up, when an equation stalls, and in an inequality."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache

from ..kernel.words import Form
from ..operators.adjugate import ADJUGATE
from ..operators.diag import DIAG
from ..operators.eigenvalues import EIGENVALUES
from ..operators.hadamard import HADAMARD
from ..operators.kronecker import KRONECKER
from ..operators.largest import LARGEST
from ..operators.nonreal import NONREAL
from ..operators.normal_cdf import NORMAL_CDF
from ..operators.pseudoinverse import PSEUDOINVERSE
from ..operators.rank import RANK
from ..operators.reciprocal_gamma import RECIPROCAL_GAMMA
from ..operators.record import Operator
from ..operators.vec import VEC
from ..terms import ONE, ZERO, Op, Term
from . import (
    completion,
    eigenvalues,
    entries,
    equations,
    kronecker,
    norms,
    positivity,
    pseudoinverses,
    ranks,
    special_functions,
)
from .forms import (
    atoms_of,
    base_letter,
    opened,
)
from .prover import Prover
from .steps import Step


@cache
def _definers() -> dict[Operator, Callable[[Prover, Term], None]]:
    return {
        NONREAL: eigenvalues.define_nonreal,
        EIGENVALUES: eigenvalues.define,
        RANK: ranks.define,
        PSEUDOINVERSE: pseudoinverses.define,
        ADJUGATE: pseudoinverses.define_adjugate,
        KRONECKER: kronecker.define,
        VEC: kronecker.define_vec,
        LARGEST: norms.define_largest,
        NORMAL_CDF: special_functions.define_cdf,
        RECIPROCAL_GAMMA: special_functions.define_gamma,
    }


@cache
def _advancers() -> dict[Operator, Callable[[Prover, Term, Form], None]]:
    return {
        EIGENVALUES: eigenvalues.advance,
        RANK: ranks.advance,
        PSEUDOINVERSE: pseudoinverses.advance,
        KRONECKER: kronecker.advance,
        VEC: kronecker.advance,
    }


@cache
def _signs() -> dict[Operator, Callable[[Prover, Term], Step | None]]:
    return {PSEUDOINVERSE: pseudoinverses.sign, KRONECKER: kronecker.sign, HADAMARD: kronecker.sign, DIAG: entries.sign}


@cache
def _comparers() -> dict[Operator, Callable[[Prover, Term], None]]:
    return {
        NORMAL_CDF: special_functions.compare_cdf,
        LARGEST: norms.compare_largest,
        DIAG: entries.compare_diag,
        RANK: ranks.compare,
    }


def define(prover: Prover, item: Term) -> None:
    """Add the equations of a letter or atom that is an operator, or has one in it."""
    if item.op is Op.APPLY:
        if item.data in _definers():
            _definers()[item.data](prover, item)
        elif item.is_scalar and entries.is_entrywise(item):
            entries.define_scalar(prover, item)
    elif item.op is Op.POWER and item.args[0] is ZERO:
        entries.define_indicator(prover, item)
    elif found := eigenvalues.parts(prover, item):
        eigenvalues.define_entry(prover, item, *found)
    elif item.op in (Op.TRACE, Op.DET, Op.POWER) and KRONECKER.made(base_letter(item.args[0])):
        kronecker.define_function(prover, item)
    elif item.op is Op.DET and item.has(Op.APPLY) and entries.is_diagonal(item.args[0]):
        entries.define_determinant(prover, item)
    elif item in prover.algebra.closed:
        kronecker.merge_neighbours(prover, prover.algebra.closed[item], is_closed=True)
        entries.define(prover, item)
        spectrum = any(EIGENVALUES.made(base_letter(x)) for x in prover.algebra.closed[item])
        size = entries.length(prover, item) if spectrum else None
        if size and (index := prover.generic(ONE, size, item.free_indices)):
            eigenvalues.define_total(prover, item, index, entries.term_at(prover, item, index))
    elif item.op in (Op.SUM, Op.PRODUCT) and item.is_scalar and (inner := opened(prover, item)):
        eigenvalues.define_total(prover, item, inner[0], prover.algebra.value(inner[1]))


def prepare(prover: Prover, goal: Term) -> None:
    """What shows only as it is written: hypotheses on entries, bounds on ranks, and sums over eigenvalues."""
    entries.lift(prover)
    if not prover.has_operators:
        return
    if goal.op is not Op.EQ:
        ranks.bound(prover, goal)
    for item in goal.walk():
        if item.op is Op.SUM and item.is_scalar and item.has(Op.APPLY) and item.free_indices <= goal.free_indices:
            atoms = [x for x in atoms_of(prover, prover.algebra.normal(item)) if x.has(Op.APPLY)]
            if len(atoms) == 1 and (inner := opened(prover, item)):
                eigenvalues.define_total(prover, atoms[0], inner[0], prover.algebra.value(inner[1]))


def advance(prover: Prover, residue: Form) -> None:
    if not prover.has_operators:
        return
    ranks.use_known(prover)
    for item in equations.all_items(prover, residue):
        if item.op is Op.APPLY and item.data in _advancers():
            _advancers()[item.data](prover, item, residue)


def sign(prover: Prover, letter: Term) -> Step | None:
    return _signs()[letter.data](prover, letter) if letter.data in _signs() else None


def compare(prover: Prover, goal: Form) -> None:
    """Add the inequalities that bear on a goal."""
    if not prover.has_operators:
        return
    ranks.use_known(prover)
    given = [fact.form for fact in prover.given if prover.once("given", fact)]
    for form in given:
        completion.simplify(prover, form)
    for item in [item for form in (goal, *given) for item in equations.all_items(prover, form)]:
        if item.op is Op.APPLY and item.data in _comparers():
            _comparers()[item.data](prover, item)
        elif found := eigenvalues.parts(prover, item):
            eigenvalues.compare(prover, item, *found)
        elif item.op is Op.TRACE:
            eigenvalues.compress(prover, item)
        elif item.op is Op.SUM and item.is_scalar:
            norms.compare_total(prover, item, [x for x in atoms_of(prover, goal) if LARGEST.made(x)])


def moves(prover: Prover, goal: Form) -> Iterator[positivity.Move]:
    for atom in atoms_of(prover, goal) if prover.has_operators else ():
        if found := eigenvalues.parts(prover, atom):
            yield from eigenvalues.moves(prover, goal, atom, *found)
        elif LARGEST.made(atom):
            yield from norms.largest_moves(prover, goal, atom)
