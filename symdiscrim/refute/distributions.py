"""Finite distributions with a given mean and covariance, with few outcomes and rational values."""

from __future__ import annotations

from collections.abc import Mapping
from random import Random

from flint import fmpq

from ..exact import Matrix, Member, Outcome, Undefined, Value
from ..exact.arithmetic import as_matrix, is_rational


def _factors(covariance: Value) -> list[tuple[Value, Value]]:
    """Columns c and variances v such that the covariance is the sum of v cc', if it is psd."""
    found = []
    for k in range(covariance.nrows()):
        variance = covariance[k, k]
        if variance > 0:
            column = type(covariance)([[row[k] / variance] for row in covariance.tolist()])
            covariance = covariance - column * column.transpose() * variance
            found.append((column, variance))
    return found


def joint_distribution(moments: Mapping[Member, tuple[Value, Value]], seed: int) -> list[Outcome]:
    """Outcomes under which the vectors have these means and covariances, and are uncorrelated but dependent.

    The coordinates of the noise are put in chains, and an outcome belongs to one chain. In a chain each coordinate
    has mean zero on the outcomes where those before it are constant, so it is uncorrelated with them. Seed 0 gives
    chains of one coordinate; others give longer chains, and skew.
    """
    if not all(is_rational(item) for pair in moments.values() for item in pair):
        raise Undefined
    rng = Random(seed)
    means = {member: mean for member, (mean, _) in moments.items()}
    noise = [(member, *factor) for member, (_, spread) in moments.items() for factor in _factors(as_matrix(spread))]
    if seed:
        rng.shuffle(noise)
    length = 1 + seed % 3
    chains = [noise[start : start + length] for start in range(0, len(noise), length)] or [[]]
    outcomes = []
    for chain in chains:
        mass, values = fmpq(1, len(chains)), means
        for member, column, variance in chain:
            step = column if isinstance(means[member], Matrix) else column[0, 0]
            stay = fmpq(rng.choice((1, -1, 2, -3, 10)), rng.choice((1, 1, 2, 10))) if seed else fmpq(-1)
            leave = -variance / (mass * stay)
            share = mass * stay / (stay - leave)
            outcomes.append(Outcome(share, {**values, member: values[member] + step * leave}))
            mass, values = mass - share, {**values, member: values[member] + step * stay}
        outcomes.append(Outcome(mass, values))
    return outcomes
