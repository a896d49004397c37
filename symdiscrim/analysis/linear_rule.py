"""The scores of the linear rule, accurate wherever the groups and the points lie.

Scores about one origin are fast, but their rounding errors grow with the squared distance of the groups from it. A
row whose best two scores are too close for that is scored again, about the group that it is nearest to.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from symdiscrim.formulas import bayes

from .sample import Sample

_TOLERATED = 256  # rounding errors, in a difference of scores or relative to it
_MOST_MOVES = 4  # each move of origin gains some 16 digits of distance


class Rule:
    """The classification functions about one origin."""

    def __init__(self, sample: Sample, priors: np.ndarray, origin: np.ndarray) -> None:
        self._run, self.origin = sample.arithmetic.run, origin
        given = {"moved_mean": sample.means_from(origin), "S": sample.covariance}
        self.coefficients = self._run(bayes.linear_coefficients, **given)
        self.constants = self._run(bayes.linear_constant, **given)
        self.constants_with_prior = self._run(bayes.prior_constant, linear_constant=self.constants, pi_g=priors)

    def scores(self, rows: np.ndarray) -> np.ndarray:
        return self._run(
            bayes.linear_score,
            x=rows,
            origin=self.origin,
            linear_coefficients=self.coefficients,
            prior_constant=self.constants_with_prior,
        ).T


class LinearScorer:
    def __init__(self, sample: Sample, priors: np.ndarray) -> None:
        self._sample, self._priors, self._run = sample, priors, sample.arithmetic.run
        self._central = central = Rule(sample, priors, sample.origin)
        self._local: dict[int, Rule] = {}
        self._error: Any = -2 * central.constants.min()
        self._intercepts = None
        drift = (abs(central.coefficients) @ abs(central.origin)).max()
        if drift <= max(_TOLERATED / 2, self._error):
            self._error += drift
            self._intercepts = self._run(
                bayes.linear_intercept,
                prior_constant=central.constants_with_prior,
                linear_coefficients=central.coefficients,
                origin=central.origin,
            )

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        if self._intercepts is None:
            scores = self._central.scores(rows)
        else:
            coefficients = self._central.coefficients
            scores = self._run(
                bayes.expanded_linear_score, x=rows, linear_coefficients=coefficients, linear_intercept=self._intercepts
            ).T
        if self._error > _TOLERATED:
            best = np.maximum.reduce(scores)
            close = scores >= best - (abs(best) + self._error) / _TOLERATED
            if np.count_nonzero(close) > len(best) or not self._sample.arithmetic.all_finite(best):
                self._rescore(rows, scores, np.flatnonzero(close.sum(axis=0) > 1))
        return scores

    def _rescore(self, rows: np.ndarray, scores: np.ndarray, doubtful: np.ndarray) -> None:
        nearest = scores[:, doubtful].argmax(axis=0)
        for _ in range(_MOST_MOVES):
            for group in set(nearest.tolist()):
                if group not in self._local:
                    self._local[group] = Rule(self._sample, self._priors, self._sample.located[0][group])
                chosen = doubtful[nearest == group]
                scores[:, chosen] = self._local[group].scores(rows[chosen])
            before, nearest = nearest, scores[:, doubtful].argmax(axis=0)
            doubtful, nearest = doubtful[nearest != before], nearest[nearest != before]
            if not len(doubtful):
                return
