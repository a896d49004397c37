"""The eigenvalues of a matrix, as a column that falls. It is defined where all of them are real."""

from __future__ import annotations

from .. import arithmetic as ar
from ..arithmetic import Value
from ..budget import Budget
from ..terms import ONE, Op, Shape, Term, build, fresh_index, with_args
from ..terms.build import add, det, identity, inverse, mul, neg, power, sub, trace, transpose
from .nonreal import NONREAL, real_eigenvalues, self_adjoint
from .record import (
    Axiom,
    Instance,
    Operator,
    chain,
    entry,
    eq,
    is_square,
    is_symmetric,
    need,
    nonneg,
    positive,
    zero,
)


def _value(budget: Budget, a: Value) -> Value:
    found = real_eigenvalues(budget, a)
    ar.require(len(found) == ar.as_matrix(a).nrows())
    return ar.matrix(len(found), 1, found)


def _shape(a: Term) -> Shape:
    NONREAL(a)
    return a.shape[0], ONE


def kth(a: Term, k: Term) -> Term:
    return entry(EIGENVALUES(a), k)


def from_the_end(a: Term, k: Term) -> Term:
    return kth(a, sub(add(a.shape[0], ONE), k))


def _at_eigenvalue(function: Term, a: Term, value: Term) -> Term:
    """f(λ), from f(A). Sums, products, inverses and psd roots of polynomials in A are polynomials in A."""
    if function is a:
        return value
    match function.op, function.args:
        case Op.IDENTITY, _:
            return ONE
        case Op.ADD | Op.NEG, parts:
            return with_args(function, tuple(_at_eigenvalue(part, a, value) for part in parts))
        case Op.MUL, parts if all(map(is_square, parts)):
            return mul(*[part if part.is_scalar else _at_eigenvalue(part, a, value) for part in parts])
        case Op.DIV | Op.POWER, [base, scalar]:
            return with_args(function, (_at_eigenvalue(base, a, value), scalar))
    need(function.is_scalar)
    return function


def _over_spectrum(op: Op, function: Term, a: Term) -> Term:
    need(function.shape == a.shape)
    j = fresh_index(build.index("j"), function.free_indices | a.free_indices)
    return build.make(op, [j, ONE, a.shape[0], _at_eigenvalue(function, a, kth(a, j))])


def eigenvalue(a: Term, k: Term) -> Instance:
    """det(A − λₖ(A) I) = 0."""
    return [zero(det(sub(a, mul(kth(a, k), identity(a.shape[0])))))]


def eigenvalues_fall(a: Term, j: Term, k: Term) -> Instance:
    """If j ≤ k, then λⱼ(A) ≥ λₖ(A)."""
    return [nonneg(sub(k, j)), nonneg(sub(kth(a, j), kth(a, k)))]


def spectral_trace(function: Term, a: Term) -> Instance:
    """tr f(A) = Σ f(λⱼ(A)), for f made of sums, products and powers."""
    return [zero(NONREAL(a)), eq(trace(function), _over_spectrum(Op.SUM, function, a))]


def spectral_det(function: Term, a: Term) -> Instance:
    """det f(A) = ∏ f(λⱼ(A)), for such an f."""
    return [zero(NONREAL(a)), eq(det(function), _over_spectrum(Op.PRODUCT, function, a))]


def eigenvalue_affine(a: Term, c: Term, d: Term, k: Term) -> Instance:
    """λₖ(cA + dI) = c λₖ(A) + d if c ≥ 0."""
    need(c.is_scalar and d.is_scalar)
    return [nonneg(c), eq(kth(add(mul(c, a), mul(d, identity(a.shape[0]))), k), add(mul(c, kth(a, k)), d))]


def eigenvalue_negated(a: Term, k: Term) -> Instance:
    """λₖ(−A) = −λₙ₊₁₋ₖ(A)."""
    return [eq(kth(neg(a), k), neg(from_the_end(a, k)))]


def eigenvalue_power(a: Term, r: Term, k: Term) -> Instance:
    """λₖ(Aʳ) = λₖ(A)ʳ if r ≥ 0 and λₙ(A) ≥ 0."""
    return [nonneg(r), nonneg(kth(a, a.shape[0])), eq(kth(power(a, r), k), power(kth(a, k), r))]


def eigenvalue_inverse(a: Term, k: Term) -> Instance:
    """λₖ(A⁻¹) = 1 / λₙ₊₁₋ₖ(A) if λₙ(A) > 0."""
    return [positive(kth(a, a.shape[0])), eq(mul(kth(inverse(a), k), from_the_end(a, k)), ONE)]


def eigenvalue_transposed(a: Term, k: Term) -> Instance:
    """λₖ(Aᵀ) = λₖ(A)."""
    return [eq(kth(transpose(a), k), kth(a, k))]


def eigenvalue_swap(x: Term, y: Term, k: Term) -> Instance:
    """λₖ(XY) = λₖ(YX), if X is square or no eigenvalue of XY is negative."""
    signs = [] if is_square(x) else [nonneg(kth(chain(x, y), x.shape[0]))]
    return [*signs, eq(kth(chain(x, y), k), kth(chain(y, x), k))]


def eigenvalue_positive(w: Term, a: Term, k: Term) -> Instance:
    """If W ≻ 0 and WA ≻ 0, then λₖ(A) > 0."""
    return [positive(w), positive(chain(w, a)), positive(kth(a, k))]


def rayleigh_above(w: Term, a: Term) -> Instance:
    """If W ≻ 0 and WA is symmetric, then WA ⪯ λ₁(A) W."""
    return [*self_adjoint(w, a), nonneg(sub(mul(kth(a, ONE), w), chain(w, a)))]


def rayleigh_below(w: Term, a: Term) -> Instance:
    """If W ≻ 0 and WA is symmetric, then WA ⪰ λₙ(A) W."""
    return [*self_adjoint(w, a), nonneg(sub(chain(w, a), mul(kth(a, a.shape[0]), w)))]


def weyl(w: Term, a: Term, b: Term, k: Term) -> Instance:
    """If W ≻ 0, WA is symmetric and WA ⪯ WB, then λₖ(A) ≤ λₖ(B)."""
    return [*self_adjoint(w, a), nonneg(chain(w, sub(b, a))), nonneg(sub(kth(b, k), kth(a, k)))]


def poincare(v: Term, a: Term, k: Term) -> Instance:
    """If VᵀV = I and A is symmetric, then λₖ(VᵀAV) ≤ λₖ(A)."""
    orthonormal = eq(chain(transpose(v), v), identity(v.shape[1]))
    return [orthonormal, is_symmetric(a), nonneg(sub(kth(a, k), kth(chain(transpose(v), a, v), k)))]


EIGENVALUES = Operator(
    "eigenvalues",
    r"\operatorname{eig}(#)",
    value=_value,
    shape=_shape,
    words=("eig",),
    domain=lambda a: [zero(NONREAL(a))],
    axioms=(
        Axiom(eigenvalue, whole=True),
        Axiom(eigenvalues_fall, whole=True),
        Axiom(spectral_trace),
        Axiom(spectral_det),
        Axiom(eigenvalue_affine, whole=True),
        Axiom(eigenvalue_negated, whole=True),
        Axiom(eigenvalue_power, whole=True),
        Axiom(eigenvalue_inverse, whole=True),
        Axiom(eigenvalue_transposed, whole=True),
        Axiom(eigenvalue_swap, whole=True),
        Axiom(eigenvalue_positive, whole=True),
        Axiom(rayleigh_above),
        Axiom(rayleigh_below),
        Axiom(weyl, whole=True),
        Axiom(poincare, whole=True),
    ),
)
