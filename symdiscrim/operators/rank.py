"""The rank of a matrix."""

from __future__ import annotations

from flint import fmpq

from .. import arithmetic as ar
from ..arithmetic import Value
from ..budget import Budget
from ..terms import Range, Term, build
from ..terms.build import add, mul, sub, trace, transpose
from .record import (
    Axiom,
    Instance,
    Operator,
    chain,
    eq,
    need,
    nonneg,
)


def _value(budget: Budget, a: Value) -> Value:
    """Of balls, only a full rank can be certain."""
    a = ar.as_matrix(a)
    budget.spend(a.nrows() * a.ncols())
    if ar.is_rational(a):
        return fmpq(a.rank())
    gram = a.transpose() * a if a.nrows() >= a.ncols() else a * a.transpose()
    ar.require(ar.determinant(gram) != 0, a)
    return fmpq(gram.nrows())


def rank_trace(a: Term, g: Term) -> Instance:
    """If AGA = A, then rank A = tr(AG), which is the dimension of the space that AG projects on."""
    return [eq(chain(a, g, a), a), eq(RANK(a), trace(chain(a, g)))]


def rank_transposed(a: Term) -> Instance:
    """rank Aᵀ = rank A."""
    return [eq(RANK(transpose(a)), RANK(a))]


def rank_nonneg(a: Term) -> Instance:
    """rank A ≥ 0."""
    return [nonneg(RANK(a))]


def rank_product(x: Term, a: Term, y: Term) -> Instance:
    """rank(XAY) ≤ rank A."""
    need((x.is_scalar or x.shape[1] is a.shape[0]) and (y.is_scalar or y.shape[0] is a.shape[1]))
    return [nonneg(sub(RANK(a), RANK(mul(x, a, y))))]


def rank_sum(a: Term, b: Term) -> Instance:
    """rank(A + B) ≤ rank A + rank B."""
    return [nonneg(sub(add(RANK(a), RANK(b)), RANK(add(a, b))))]


def rank_over_range(j: Range, a: Term) -> Instance:
    """rank Σ Aⱼ ≤ Σ rank Aⱼ."""
    return [nonneg(sub(build.summation(*j, RANK(a)), RANK(build.summation(*j, a))))]


def rank_frobenius(x: Term, a: Term, y: Term) -> Instance:
    """rank(XA) + rank(AY) ≤ rank A + rank(XAY)."""
    return [nonneg(sub(add(RANK(a), RANK(chain(x, a, y))), add(RANK(chain(x, a)), RANK(chain(a, y)))))]


RANK = Operator(
    "rank",
    r"\operatorname{rank}(#)",
    value=_value,
    words=("rank", "Rank", "rk"),
    axioms=(
        Axiom(rank_trace),
        Axiom(rank_transposed),
        Axiom(rank_nonneg),
        Axiom(rank_product),
        Axiom(rank_sum),
        Axiom(rank_over_range, over=True),
        Axiom(rank_frobenius),
    ),
)
