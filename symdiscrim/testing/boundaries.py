"""Points close to the boundaries between classes, where a slightly wrong rule gives another label."""

from collections.abc import Sequence
from itertools import combinations, islice

import numpy as np

from .geometry import Geometry


def beside_boundaries(truth: Geometry, steps: Sequence[float]) -> np.ndarray:
    """Points either side of each tie of two classes, on the line through their means and on one through their rows.

    `steps` are the distances from the tie, as shares of the distance between the two that fix the line.
    """
    data, means = truth.data, truth.means
    offsets = np.outer(steps, (-1, 1)).ravel()
    found = [data.X[:0]]
    for g, h in islice(combinations(range(len(means)), 2), 3):
        for start, end in ((means[g], means[h]), (data.X[data.codes == g][0], data.X[data.codes == h][-1])):
            # The log odds are at most quadratic along a line, so three values fix them.
            logs = truth.log_posterior(start + np.outer([-1, 0, 1], end - start))
            before, at, after = logs[:, g] - logs[:, h]
            square, slope = (before + after) / 2 - at, (after - before) / 2
            pivot = -(slope + np.copysign(np.sqrt(slope**2 - 4 * square * at), slope)) / 2
            roots = [root for root in (at / pivot, pivot / square) if abs(root) < 5]
            found += [start + np.outer(root + offsets, end - start) for root in roots]
    points = np.vstack(found)
    return points[truth.is_near(points)]
