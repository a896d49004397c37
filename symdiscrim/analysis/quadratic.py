"""Quadratic discriminant analysis: each group has its own covariance."""

from __future__ import annotations

from functools import cached_property
from typing import Any, Unpack

import numpy as np

from symdiscrim.evaluate.factors import Factor, Factors
from symdiscrim.evaluate.threads import one_thread
from symdiscrim.formulas import bayes, leave_one_out as left_out, scatter

from . import collinearity, regularization, symbolic
from .errors import TooFewRows
from .fit import Fit
from .left_out import LEAST_RETAINED, Wanted, sizes_in_cases
from .read_only import cached_result, read_only
from .regularization import Shrinkage, read_share
from .sample import Options, Sample, read_sample

_NEAR = 16  # standard deviations, within which a mean loses little by being rounded to one number


def qda(
    X: Any,
    y: Any,
    priors: Any = None,
    *,
    pooling: float | None = None,
    shrinkage: Shrinkage = None,
    **options: Unpack[Options],
) -> QuadraticFit:
    """Fit the quadratic rule. It takes what `lda` takes.

    `pooling`, from 0 to 1, draws each group's covariance towards the pooled one, before any shrinkage.
    """
    pooling, shrinkage = read_share(pooling, "pooling"), read_share(shrinkage, "shrinkage", may_be_auto=True)
    try:
        return QuadraticFit(read_sample(X, y, shrunk=bool(shrinkage), **options), priors, pooling, shrinkage)
    except TooFewRows as error:
        error.add_note('Such a table needs regularising, as with pooling=0.5 and shrinkage="auto", or fewer variables.')
        raise


class QuadraticFit(Fit):
    method = "qda"
    _degree = 2

    def __init__(self, sample: Sample, priors: Any, pooling: Any = 0, shrinkage: Any = 0) -> None:
        super().__init__(sample, priors)
        with np.errstate(all="ignore"), one_thread(sample.size):
            if pooling or shrinkage:
                self._options = {"pooling": pooling, "shrinkage": shrinkage}
                self._covariances, chosen = regularization.group_covariances(sample, pooling, shrinkage)
                self._shrinkage = read_only(chosen)
            else:
                self._covariances = sample.covariances

    @property
    def pooling(self) -> Any:
        return self._sample.arithmetic.array(self._options.get("pooling", 0))[()]

    @cached_result
    def covariances(self) -> np.ndarray:
        """G × p × p: those that the rule uses, after any pooling and shrinkage."""
        return np.array([own.matrix for own in self._covariances])

    @cached_result
    def log_determinants(self) -> np.ndarray:
        return self._run(bayes.log_determinant, S_g=self._covariances)

    @cached_result
    def variance_inflation(self) -> np.ndarray:
        """G × p: for each variable, 1/(1 − R²) of its regression on the others within that group."""
        return np.array([collinearity.variance_inflation(own, self._sample.arithmetic) for own in self._covariances])

    def collinearity_notes(self) -> list[str]:
        if self.is_regularized:
            return []
        return [
            note
            for label, inflation in zip(self._sample.labels, self.variance_inflation, strict=True)
            for note in collinearity.notes(inflation, self.variables, f"within group {label!r}")
        ]

    @cached_property
    def _spreads(self) -> np.ndarray:
        return np.array([covariance.spreads for covariance in self._covariances])

    @cached_property
    def _unitless_log_determinants(self) -> np.ndarray:
        """Extreme units add a large term to every log determinant, which would take digits from their differences."""
        roots = self._sample.arithmetic.sqrt(self._spreads)
        units = roots.min(axis=0) * roots.max(axis=0)
        return self._run(bayes.log_determinant, S_g=Factors([own.in_units(units) for own in self._covariances]))

    def scores(self, X: Any) -> np.ndarray:
        """n × G quadratic scores, log π − ½ log det S − ½ Q. The quadratic rule has no canonical scores."""

        def compute(rows: np.ndarray) -> np.ndarray:
            return self._finite(self._scores_at(self._distances(rows), self.log_determinants), rows)

        return self._over_rows(X, self._sample.G, compute)

    def discriminant_functions(self) -> dict[Any, Any]:
        distances = symbolic.quadratic_forms(self._sample, self.means, self._covariances)
        scores = symbolic.run(
            bayes.quadratic_score,
            quadratic_discriminant=distances,
            log_determinant=self.log_determinants,
            pi_g=self.priors,
        )
        return symbolic.by_class(self._sample, scores)

    @cached_property
    def _frame(self) -> tuple[np.ndarray | None, list[tuple[np.ndarray, Factor]]] | None:
        """Zero or the sample's origin, and the groups as seen from it, if that is near enough to all of them."""
        reach = _NEAR * self._spreads
        for origin, means in [(None, self.means), (self._sample.origin, self._sample.relative_means)]:
            if (abs(means) <= reach).all():
                return origin, list(zip(means, self._covariances, strict=True))
        return None

    def _distances(self, rows: np.ndarray) -> np.ndarray:
        if self._frame is None:
            return self._distances_in(self._covariances, rows)
        origin, groups = self._frame
        points = np.asfortranarray(rows if origin is None else self._run(scatter.relative_point, x=rows, origin=origin))
        return np.array([self._run(bayes.quadratic_discriminant, x=points, m_g=mean, S_g=own) for mean, own in groups])

    def _scores_at(self, distances: np.ndarray, log_determinants: np.ndarray) -> np.ndarray:
        known = {"quadratic_discriminant": distances.T, "log_determinant": log_determinants}
        return self._run(bayes.quadratic_score, pi_g=self.priors, **known).T

    def _class_scores(self, rows: np.ndarray) -> np.ndarray:
        return self._scores_at(self._distances(rows), self._unitless_log_determinants)

    def _left_out_scores(self, wanted: Wanted) -> tuple[np.ndarray, np.ndarray]:
        """Leaving a row out changes only the score of its own group."""
        sample, run = self._sample, self._run
        rows = sample.rows if wanted.is_all else sample.rows[wanted.positions]
        length = self._chunk_length(sample.G)
        distances = np.empty((sample.G, len(rows)), sample.arithmetic.dtype)
        for start in range(0, len(rows), length):
            distances[:, start : start + length] = self._distances(rows[start : start + length])
        scores, delicate = self._scores_at(distances, self._unitless_log_determinants), np.zeros(len(rows), dtype=bool)
        for at, members in enumerate(wanted.groups):
            places = wanted.places(members)
            group = sizes_in_cases(sample, members, self.counts[at], self.counts[at] - 1)
            if not len(members) or np.any(group["nu"] <= 1):
                delicate[places] = True
                continue
            group["own_distance"] = distances[at].take(places)
            retained = run(left_out.retained, **group)
            delicate[places] = few = retained < LEAST_RETAINED
            retained[few] = 1
            own = run(left_out.left_out_own_distance, retained=retained, **group)
            log_determinants = run(
                left_out.left_out_log_determinant,
                full_log_determinant=self._unitless_log_determinants[at],
                retained=retained,
                nu=group["nu"],
                p=sample.p,
            )
            scores[at, places] = run(
                bayes.quadratic_score,
                quadratic_discriminant=own,
                log_determinant=log_determinants,
                pi_g=self.priors[at],
            )
        return scores, delicate
