"""The fixed tables on which the audit finds out what a classifier can do, and what it computes."""

from functools import cache

import numpy as np

from .dataset import Dataset


@cache
def table(classes: int, variables: int, separation: float) -> Dataset:
    """Well-scaled classes near the origin, in no order, whose sizes, spreads and correlations all differ.

    It has no symmetry, so different mistakes give different numbers. The labels are 0..G-1, and no priors are given.
    """
    random = np.random.RandomState(7)  # unlike the newer generators, its numbers are the same in every release
    y = random.permutation(np.repeat(range(classes), [17, 39, 25, 29, 21][:classes]))
    y[:classes] = np.roll(range(classes), 1)
    corners = np.eye(classes, variables) - np.eye(classes, variables).mean(axis=0)
    means = separation * corners + random.uniform(-0.2, 1.0, (classes, variables))
    shared = np.eye(variables) + random.uniform(-0.3, 0.3, (variables, variables))
    shapes = (shared + random.uniform(-0.2, 0.2, (classes, variables, variables))) * np.linspace(0.8, 1.4, variables)
    noise = np.einsum("ij,ijk->ik", random.standard_normal((len(y), variables)), shapes[y]) * (0.8 + y[:, None] / 6)
    X = means[y] + noise
    return Dataset(X, y, None, np.vstack([X[:21] * 0.9 + 0.1, means, random.uniform(-4, 4, (16, variables))]))


def easy_table(classes: int) -> Dataset:
    """Classes so far apart that even a faulty rule mostly tells them apart."""
    return table(classes, 5, 6.0)


def close_table(classes: int) -> Dataset:
    """Classes that overlap, so that every part of the rule shows in the answers."""
    return table(classes, 4, 1.5)
