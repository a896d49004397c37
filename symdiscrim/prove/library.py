"""Theorems that the search leans on, and their use. Each is proved from the axioms when first needed."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

from ..budget import Budget
from ..kernel import Rejected
from ..kernel.lemmas import instantiate
from ..kernel.statements import of_kind, private
from ..language import read_claim, read_context
from ..terms import Context, Op, ShapeError, Term
from . import logic
from .prover import Prover
from .steps import Step

THEOREMS = {
    "log_det_tangent": (["let M, N: spd(p)"], r"\log \det(M) - \log \det(N) \le \operatorname{tr}(N^{-1} M) - p"),
    "trace_dominates": (["let M: psd(p)", "let N: spd(p)"], r"M \preceq \operatorname{tr}(N^{-1} M) N"),
    "mean_of_eigenvalues": (["let M, N: spd(p)"], r"\det(N^{-1} M)^{1/p} \le \operatorname{tr}(N^{-1} M) / p"),
    "inverse_reverses": (["let M, N: spd(p)", r"assume M \succeq N"], r"M^{-1} \preceq N^{-1}"),
    "det_monotone": (["let M, N: psd(p)", r"assume M \succeq N"], r"\det(N) \le \det(M)"),
}


class Lemma(NamedTuple):
    statement: Term
    context: Context
    certificate: Any


@cache
def _stated(name: str) -> tuple[Term, Context]:
    context = read_context(THEOREMS[name][0])
    return read_claim(THEOREMS[name][1], context), context


@cache
def theorem(name: str) -> Lemma:
    from .searching import Search

    certificate = Search(*_stated(name), Budget(steps=100_000), spectral=True).run()
    return Lemma(*_stated(name), certificate)


def use(prover: Prover, name: str, *matrices: Term) -> Step | None:
    """A theorem of the library, with these terms for its matrices in the order of their declaration."""
    declared = [item.symbol for item in _stated(name)[1].declarations.values()]
    values = dict(zip([symbol for symbol in declared if not symbol.is_scalar], matrices, strict=True))
    values |= {symbol: matrices[0].shape[0] for symbol in declared if symbol.is_scalar}
    tag = "lemma", name, *matrices
    untried = tag not in prover.proved and prover.once(*tag, len(prover.facts))
    if untried and (step := apply(prover, theorem(name), {private(symbol): x for symbol, x in values.items()})):
        prover.proved[tag] = step
    return prover.proved.get(tag)


def apply(prover: Prover, lemma: Lemma, values: Mapping[Term, Term]) -> Step | None:
    """The instance of a theorem, if its premises can be proved."""
    try:
        instance = instantiate(lemma.statement, lemma.context, values)
    except (ShapeError, Rejected):
        return None
    premises = [(ranges, need) for ranges, kind, value in instance.kinds for need in of_kind(kind, value)]
    for ranges, premise in [*premises, *instance.premises]:
        if not (logic.make_defined(prover, premise, ranges) and logic.establish(prover, premise, ranges)):
            return None
    if not logic.make_defined(prover, instance.conclusion):
        return None
    step = prover.concluding("lemma", [lemma.certificate, values], [], instance.conclusion)
    if instance.conclusion.op in (Op.AND, Op.OR):
        logic.adopt(prover, step, instance.conclusion)
    return step
