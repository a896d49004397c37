"""Reducing a claim about one or two symmetric matrices to one about their eigenvalues."""

from __future__ import annotations

from functools import partial
from itertools import permutations

from ..kernel.signs import POS, PSD, STATES
from ..kernel.statements import against_zero
from ..kernel.words import monomial
from ..terms import ONE, Declaration, Kind, Op, Term, build, symbols
from . import completion, determinants, logic, positivity, ranges
from .forms import is_inverse, is_scalar, unit_vector
from .order import sandwich
from .prover import NOTHING, Prover
from .rewriting import reduce
from .steps import Step

_SYMMETRIC = (Kind.SYMMETRIC, Kind.PSD, Kind.SPD)


def _pairs(prover: Prover, goal: Term) -> list[tuple[Term, Term]]:
    sides = [x for part in goal.walk() if part.op in STATES for x in part.args]
    goal = build.connective(
        Op.AND, *[against_zero(Op.EQ, prover.term(reduce(prover, prover.algebra.normal(x))[0])) for x in sides]
    )
    found = [
        x
        for x in symbols(goal)
        if not x.is_scalar and not x.free_indices and prover.algebra.context.kind(x) in _SYMMETRIC
    ]
    if len(found) == 1:
        return [(build.identity(found[0].shape[0]), found[0])]
    if len(found) != 2 or found[0].shape != found[1].shape:
        return []
    pairs = [(w, b) for w, b in permutations(found) if positivity.positive(prover, monomial((w,)), 0)]
    for w in [x for x in found if positivity.nonneg(prover, monomial((x,)), 0) and not pairs]:
        prover.wish(against_zero(Op.NE, build.det(w)))
    inverted = {x.args[0] for x in goal.walk() if is_inverse(x)}
    return sorted(pairs, key=lambda pair: pair[0] not in inverted)[:1]


def by_eigenvalues(prover: Prover, goal: Term) -> Step | None:
    for w, b in _pairs(prover, goal) if not prover.branch.ranges_of(goal) else ():
        return prover.show(goal, partial(_diagonalised, goal=goal, w=w, b=b), suppose=False)
    return None


def _diagonalised(prover: Prover, goal: Term, w: Term, b: Term) -> Step | None:
    algebra, size = prover.algebra, w.shape[0]
    logic.establish(prover, against_zero(Op.SUCC, w))
    tag = "'" * len(algebra.context.declarations)
    basis, values = build.symbol("V" + tag, w.shape), build.symbol("D" + tag, w.shape)
    algebra.context = algebra.context.declare(
        Declaration(basis, Kind.ORTHOGONAL if w.op is Op.IDENTITY else Kind.INVERTIBLE),
        Declaration(values, Kind.DIAGONAL),
    )
    prover.used.append(prover.step("spectral", [w, b, basis, values], [], NOTHING))
    prover.fresh_samples, prover.library, prover.spectral, prover.depth = True, False, False, 3
    index = prover.generic(ONE, size, frozenset())
    assert index
    column = algebra.times(algebra.normal(basis), unit_vector(prover, size, index))
    known = [
        fact
        for fact in prover.facts
        if fact.form.shape == w.shape and not fact.states & ~PSD and not is_scalar(fact.form)
    ]
    known += [step for matrix in (b,) if (step := logic.evident_step(prover, matrix))]
    for fact in known:
        step = sandwich(prover, column, fact)
        if fact.strict:
            undo = build.mul(build.transpose(build.unit(size, index)), build.inverse(basis))
            step = prover.lazy_axiom("sandwich_positive", [column, fact.form, undo], [fact], step.form, POS)
        prover.add(step)
        whole = sandwich(prover, algebra.normal(basis), fact)
        prover.add(
            prover.lazy_axiom("definite", [whole.form], [whole], whole.form, POS)
            if fact.strict and len(fact.form.terms) == 1
            else whole
        )
    for matrix, result in ((w, build.identity(size)), (b, values)):
        equation = build.relation(Op.EQ, build.mul(build.transpose(basis), matrix, basis), result)
        prover.branch.record(equation)
        prover.suppose(equation)
    prover.assumed = []
    completion.simplify(prover, algebra.normal(build.mul(values, build.unit(size, index))))
    completion.complete(prover)
    logic.learn_signs(prover)
    for side in [part for part in goal.walk() if part.is_statement and part.args and not part.args[0].is_statement]:
        for _ in range(2):
            residue = completion.simplify(prover, prover.branch.knowledge.difference(side))[0]
            determinants.conjugate(prover, basis)
            ranges.diagonalise(prover, residue)
            completion.complete(prover)
    return logic.with_cases(prover, goal, 1)
