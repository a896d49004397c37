"""How many eigenvalues of a square matrix are not real. It says where `eigenvalues` is defined."""

from __future__ import annotations

from itertools import pairwise

from flint import arb, ctx, fmpq, fmpq_poly

from .. import arithmetic as ar
from ..arithmetic import TooLarge, Unknown, Value
from ..budget import Budget
from ..terms import SCALAR, Shape, Term
from .record import (
    Axiom,
    Instance,
    Operator,
    chain,
    is_square,
    is_symmetric,
    need,
    positive,
    zero,
)

MAX_ORDER = 40


def real_eigenvalues(budget: Budget, a: Value) -> list[Value]:
    """The real roots of the characteristic polynomial, falling, each as often as it occurs."""
    a = ar.as_matrix(a)
    if a.nrows() > MAX_ORDER:
        raise TooLarge("a matrix is too large to find its eigenvalues")
    budget.spend(a.nrows() ** 3)
    roots = _of_rationals(a.charpoly()) if ar.is_rational(a) else _of_balls(a.charpoly())
    roots.sort(key=lambda root: arb(root[0]).mid(), reverse=True)
    if not all(high > low for (high, _), (low, _) in pairwise(roots)):
        raise Unknown("two eigenvalues are too close to be put in order")
    return [root for root, times in roots for _ in range(times)]


def _of_rationals(polynomial: Value) -> list[tuple[Value, int]]:
    """Flint isolates the roots, and gives a real one an imaginary part that is exactly zero."""
    found = []
    for factor, times in polynomial.factor()[1]:
        if factor.degree() == 1:
            found.append((-factor[0] / factor[1], times))
        else:
            found += [(root.real, times) for root, _ in factor.complex_roots() if root.imag == 0]
    return found


def _of_balls(polynomial: Value) -> list[tuple[Value, int]]:
    """A change of sign encloses a root. As many disjoint ones as the degree are all the roots."""
    found = []
    nearby: Value = fmpq_poly([item.mid().fmpq() for item in polynomial.coeffs()])
    for guess, _ in nearby.complex_roots():
        middle = guess.real.mid()
        step = (1 + abs(middle)) * arb(2) ** -(ctx.prec // 2)
        low, high = (middle - step).mid(), (middle + step).mid()
        if polynomial(low) * polynomial(high) < 0:
            found.append((low.union(high), 1))
    if len(found) < polynomial.degree():
        raise Unknown("the eigenvalues may not be real")
    return found


def _shape(a: Term) -> Shape:
    need(is_square(a), "eigenvalues need a square matrix, not {}", a)
    return SCALAR


def self_adjoint(w: Term, a: Term) -> Instance:
    """The premises that A is symmetric in the inner product of W, as W⁻¹B is for a symmetric B."""
    return [positive(w), is_symmetric(chain(w, a))]


def real_spectrum(w: Term, a: Term) -> Instance:
    """If W ≻ 0 and WA is symmetric, then the eigenvalues of A are real."""
    return [*self_adjoint(w, a), zero(NONREAL(a))]


NONREAL = Operator(
    "nonreal",
    r"\operatorname{nonreal}(#)",
    value=lambda budget, a: fmpq(ar.as_matrix(a).nrows() - len(real_eigenvalues(budget, a))),
    shape=_shape,
    words=("nonreal",),
    axioms=(Axiom(real_spectrum),),
)
