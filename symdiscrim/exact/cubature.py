"""Weighted points over which a polynomial has the same mean as under a normal law. Some weights are negative."""

from __future__ import annotations

from math import comb, factorial, prod

from flint import fmpq, fmpq_poly

from ..arithmetic import Value
from ..budget import Budget

Offsets = tuple[tuple[int, int], ...]  # the coordinates that are not zero, each with its whole value


def coordinates(covariance: Value) -> list[tuple[Value, Value]]:
    """Columns c and variances v such that a rational psd matrix is the sum of v ccᵀ. This is Cholesky's elimination."""
    found = []
    for k in range(covariance.nrows()):
        variance = covariance[k, k]
        if variance > 0:
            column = type(covariance)([[row[k] / variance] for row in covariance.tolist()])
            covariance = covariance - column * column.transpose() * variance
            found.append((column, variance))
    return found


def _coefficient(order: int, variance: Value) -> Value:
    """The mean of z² (z² − 1) ⋯ (z² − (order − 1)²) / (2 order)!, where E z²ᵏ = 1 · 3 ⋯ (2k − 1) · varianceᵏ."""
    in_squares = prod((fmpq_poly([-k * k, 1]) for k in range(order)), start=fmpq_poly([1]))
    moments = (c * prod(range(1, 2 * k, 2)) * variance**k for k, c in enumerate(in_squares.coeffs()))
    return sum(moments, fmpq(0)) / factorial(2 * order)


def rule(variances: list[Value], degree: int, budget: Budget) -> dict[Offsets, Value]:
    """For independent centred normal coordinates, and polynomials of at most this degree.

    By Stirling's interpolation formula, whose odd terms have mean zero, the mean over one coordinate is the sum over j
    of `_coefficient(j)` times the central difference of order 2j at 0. In the product of these sums over all the
    coordinates, differences of a total order above the degree vanish.
    """
    partial: dict[tuple[int, Offsets], Value] = {(0, ()): fmpq(1)}  # by half the order so far
    for place, variance in enumerate(variances):
        coefficients = [_coefficient(j, variance) for j in range(degree // 2 + 1)]
        wider: dict[tuple[int, Offsets], Value] = {}
        for (used, offsets), weight in partial.items():
            budget.spend()
            for j in range(degree // 2 - used + 1):
                for z in range(-j, j + 1):
                    key = used + j, (*offsets, (place, z)) if z else offsets
                    wider[key] = wider.get(key, 0) + weight * coefficients[j] * (-1) ** (j + z) * comb(2 * j, j + z)
        partial = wider
    weights: dict[Offsets, Value] = {}
    for (_, offsets), weight in partial.items():
        weights[offsets] = weights.get(offsets, 0) + weight
    return weights


def points(mean: Value, covariance: Value, degree: int, budget: Budget) -> list[tuple[Value, Value]]:
    """Each weight with its column."""
    axes = coordinates(covariance)
    weights = rule([variance for _, variance in axes], degree, budget)
    return [(weight, sum((axes[k][0] * z for k, z in offsets), mean)) for offsets, weight in weights.items()]
