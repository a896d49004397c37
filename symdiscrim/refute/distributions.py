"""Finite distributions with a given mean and covariance, with few outcomes and rational values."""

from __future__ import annotations

from collections.abc import Mapping
from random import Random

from flint import fmpq, fmpq_mat

from ..arithmetic import as_matrix, is_positive, is_rational
from ..exact import Matrix, Member, Outcome, Undefined, Value
from ..exact.cubature import coordinates

Moments = Mapping[Member, tuple[Value, Value]]
Covariances = Mapping[tuple[Member, Member], Value]
Noise = tuple[dict[Member, Value], Value]  # how one coordinate moves each vector, and its variance


def _noise(moments: Moments, covariances: Covariances) -> list[Noise]:
    """Uncorrelated coordinates that make up the vectors. Raises Undefined if no distribution has these moments."""
    tied = list(dict.fromkeys(member for pair in covariances for member in pair))
    variances = {member: as_matrix(variance) for member, (_, variance) in moments.items()}
    noise = [
        ({member: column}, variance)
        for member in moments
        if member not in tied
        for column, variance in coordinates(variances[member])
    ]
    if not tied:
        return noise
    blocks = {(x, y): as_matrix(block) for (x, y), block in covariances.items()}
    blocks |= {(y, x): block.transpose() for (x, y), block in blocks.items()} | {(x, x): variances[x] for x in tied}
    places = [(member, row) for member in tied for row in range(variances[member].nrows())]
    joint = fmpq_mat([[blocks[x, y][i, j] if (x, y) in blocks else 0 for y, j in places] for x, i in places])
    if not is_positive(joint, strictly=False):
        raise Undefined
    for column, variance in coordinates(joint):
        rows = list(zip(places, column.tolist(), strict=True))
        noise.append(({x: fmpq_mat([row for (y, _), row in rows if y == x]) for x in tied}, variance))
    return noise


def joint_distribution(moments: Moments, covariances: Covariances, seed: int) -> list[Outcome]:
    """Outcomes under which the vectors have these moments. Those with no given covariance are uncorrelated.

    The coordinates of the noise are put in chains, and an outcome belongs to one chain. In a chain each coordinate
    has mean zero on the outcomes where those before it are constant, so it is uncorrelated with them. Seed 0 gives
    chains of one coordinate; others give longer chains, and skew.
    """
    if not all(is_rational(item) for items in (*moments.values(), covariances.values()) for item in items):
        raise Undefined
    rng = Random(seed)
    means = {member: mean for member, (mean, _) in moments.items()}
    noise = _noise(moments, covariances)
    if seed:
        rng.shuffle(noise)
    length = 1 + seed % 3
    chains = [noise[start : start + length] for start in range(0, len(noise), length)] or [[]]
    outcomes = []
    for chain in chains:
        mass, values = fmpq(1, len(chains)), means
        for columns, variance in chain:
            steps = {x: column if isinstance(means[x], Matrix) else column[0, 0] for x, column in columns.items()}
            stay = fmpq(rng.choice((1, -1, 2, -3, 10)), rng.choice((1, 1, 2, 10))) if seed else fmpq(-1)
            leave = -variance / (mass * stay)
            share = mass * stay / (stay - leave)
            outcomes.append(Outcome(share, values | {x: values[x] + step * leave for x, step in steps.items()}))
            mass, values = mass - share, values | {x: values[x] + step * stay for x, step in steps.items()}
        outcomes.append(Outcome(mass, values))
    return outcomes
