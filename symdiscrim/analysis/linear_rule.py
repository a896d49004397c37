"""The scores of the linear rule, accurate wherever the groups and the points lie.

Scores are measured from one group's mean, so their rounding errors grow with the squared distance from that group. A
row whose best scores are too close for those errors is scored again, from the group that it is nearest to.
"""

from __future__ import annotations

from functools import cached_property

import numpy as np

from symdiscrim.evaluate.factors import Factor
from symdiscrim.formulas import bayes, decisions, scatter

from .moments import gather
from .sample import Sample

_TOLERATED = 256  # rounding errors, in a difference of scores or relative to it
_MOST_MOVES = 4  # each move to a nearer group gains some 16 digits of distance


def _coefficients(sample: Sample, means: np.ndarray, metric: Factor | np.ndarray) -> np.ndarray:
    if isinstance(metric, np.ndarray):
        return sample.arithmetic.run(decisions.reduced_coefficients, moved_mean=means, b_k=metric)
    return sample.arithmetic.run(bayes.linear_coefficients, moved_mean=means, S=metric)


def _constants(sample: Sample, means: np.ndarray, metric: Factor | np.ndarray) -> np.ndarray:
    if isinstance(metric, np.ndarray):
        return sample.arithmetic.run(decisions.reduced_constant, moved_mean=means, b_k=metric)
    return sample.arithmetic.run(bayes.linear_constant, moved_mean=means, S=metric)


class _Rule:
    """The classification functions with one group's mean as origin. `errors` bounds theirs, in roundings."""

    def __init__(self, sample: Sample, priors: np.ndarray, metric: Factor | np.ndarray, group: int) -> None:
        self._run = run = sample.arithmetic.run
        anchor, origin = sample.located[0][group], sample.located[1][group]
        gaps = sample.gaps_from(group)
        coefficients, constants = _coefficients(sample, gaps, metric), _constants(sample, gaps, metric)
        self.errors = -2 * constants
        # Points are moved to the anchor first, unless it lies so near zero that this would gain little.
        drift = abs(coefficients) @ abs(anchor)
        self._anchor = None if (drift <= self.errors + _TOLERATED / 2).all() else anchor
        if self._anchor is None:
            origin, self.errors = anchor + origin, self.errors + drift
        known = {"linear_coefficients": coefficients, "linear_constant": constants, "pi_g": priors}
        intercepts = run(bayes.linear_intercept, origin=origin, **known)
        self._terms = {"linear_coefficients": coefficients, "linear_intercept": intercepts}

    def scores(self, rows: np.ndarray) -> np.ndarray:
        if self._anchor is not None:
            rows = self._run(scatter.relative_point, x=rows, origin=self._anchor)
        return self._run(bayes.expanded_linear_score, x=rows, **self._terms).T


class LinearScorer:
    """`metric` is a covariance, or the discriminants, as rows, along which alone distance is measured."""

    def __init__(self, sample: Sample, priors: np.ndarray, metric: Factor | np.ndarray) -> None:
        self._sample, self._priors, self._metric = sample, priors, metric
        middle = int(_constants(sample, sample.relative_means, metric).argmax())
        self._central = _Rule(sample, priors, metric, middle)
        self._rules = {middle: self._central}
        self._slack = (
            None if self._central.errors.max() <= _TOLERATED else self._central.errors[:, None] / _TOLERATED - 1
        )

    @cached_property
    def _metric(self) -> Factor | np.ndarray:
        """For a pickle that holds none."""
        return self._sample.covariance

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        scores = self._central.scores(rows)
        if self._slack is not None:
            best = np.maximum.reduce(scores)
            close = (scores + self._slack >= best - abs(best) / _TOLERATED) | (scores == best)
            if np.count_nonzero(close) != len(best) or not self._sample.arithmetic.all_finite(best):
                self._rescore(rows, scores, np.flatnonzero(np.add.reduce(close, dtype=np.int32) > 1))
        return scores

    def _rescore(self, rows: np.ndarray, scores: np.ndarray, doubtful: np.ndarray) -> None:
        nearest = scores.take(doubtful, 1).argmax(axis=0)
        for _ in range(_MOST_MOVES):
            for group in np.bincount(nearest).nonzero()[0].tolist():
                if group not in self._rules:
                    self._rules[group] = _Rule(self._sample, self._priors, self._metric, group)
                chosen = doubtful[nearest == group]
                scores[:, chosen] = self._rules[group].scores(gather(rows, chosen))
            before, nearest = nearest, scores.take(doubtful, 1).argmax(axis=0)
            doubtful, nearest = doubtful[nearest != before], nearest[nearest != before]
            if not len(doubtful):
                return
