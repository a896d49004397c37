"""Linear discriminant analysis: the groups share one covariance."""

from __future__ import annotations

from copy import copy
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import Any, ClassVar, Self, Unpack

import numpy as np

from symdiscrim.evaluate.factors import Factor
from symdiscrim.evaluate.threads import one_thread
from symdiscrim.formulas import bayes, canonical

from . import collinearity, regularization, symbolic
from .display import Displayed, Table
from .errors import DataError, TooFewRows
from .fit import Fit
from .labels import read_priors
from .left_out import Wanted
from .linear_left_out import left_out_scores
from .linear_rule import LinearScorer
from .moments import chunk_length
from .read_only import cached_result, read_only
from .regularization import Shrinkage, read_share
from .sample import Options, Sample, read_sample

_TOLERATED = 64  # rounding errors in a score, for points not to be measured from an origin
_NEGLIGIBLE = 1e-8  # a centroid or coefficient below this share of the largest does not decide a sign


def lda(X: Any, y: Any, priors: Any = None, *, shrinkage: Shrinkage = None, **options: Unpack[Options]) -> LinearFit:
    """Fit the linear rule to the rows of X, an array or data frame, whose classes are y or its column named y.

    `priors` follow the sorted classes, or map labels to numbers, or are "equal"; the default is the groups' shares.
    `shrinkage`, from 0 to 1 or "auto", draws the covariance towards its diagonal. `weights` count each row's cases.
    `variables` chooses a frame's columns or names an array's, and `nominal` lists those whose numbers are categories.
    `standardize` scales each variable first. `digits=N` runs on mpmath, and `exact=True` in rationals.
    """
    shrinkage = read_share(shrinkage, "shrinkage", may_be_auto=True)
    try:
        return LinearFit(read_sample(X, y, shrunk=bool(shrinkage), **options), priors, shrinkage)
    except TooFewRows as error:
        error.add_note('Such a table needs shrinkage, as with shrinkage="auto", or fewer variables.')
        raise


@dataclass(frozen=True, repr=False)
class Functions(Displayed):
    """Linear functions of the variables: one for each class, or a single difference."""

    coefficients: np.ndarray
    constants: Any
    constants_with_prior: Any
    variables: list[str]
    names: list[Any]

    def __post_init__(self) -> None:
        read_only((self.coefficients, self.constants, self.constants_with_prior))

    def _tables(self) -> list[Table]:
        rows = np.vstack([np.atleast_2d(self.coefficients).T, self.constants, self.constants_with_prior])
        return [Table("Classification functions", [*self.variables, "constant", "with log prior"], self.names, rows)]


@dataclass(frozen=True, repr=False)
class Cutoffs(Displayed):
    """Three places on the axis of the centred scores of two groups, which agree only if the priors are equal."""

    midpoint: Any
    zero: Any
    bayes: Any

    explanations: ClassVar[dict[str, str]] = {
        "midpoint": "Halfway between the centroids. The nearer centroid changes here, whatever the priors.",
        "zero": "The prior-weighted mean of the centroids. It centres the scores, and is no class boundary.",
        "bayes": "Where the two posteriors are equal. The predicted class changes here.",
    }

    def _tables(self) -> list[Table]:
        notes = tuple(f"{name}: {meaning}" for name, meaning in self.explanations.items())
        return [
            Table("Cut-offs", list(self.explanations), ["LD1"], [[self.midpoint], [self.zero], [self.bayes]], notes)
        ]


class LinearFit(Fit):
    method = "lda"
    _degree = 1

    def __init__(self, sample: Sample, priors: Any, shrinkage: Any = 0) -> None:
        super().__init__(sample, priors)
        with np.errstate(all="ignore"), one_thread(sample.size):
            if shrinkage:
                self._options = {"shrinkage": shrinkage}
                self._covariance, self._shrinkage = regularization.pooled_covariance(sample, shrinkage)
            else:
                self._covariance = sample.covariance
            self._scorer = LinearScorer(sample, self.priors, self._covariance)

    @cached_result
    def covariance(self) -> np.ndarray:
        """The one that the rule uses: the pooled covariance, after any shrinkage."""
        return self._covariance.matrix

    def posterior(self, X: Any, *, discriminants: int | None = None) -> np.ndarray:
        """n × G probabilities. With `discriminants`, only the scores on so many of the first count."""
        return Fit.posterior(self._reduced(discriminants), X)

    def log_posterior(self, X: Any, *, discriminants: int | None = None) -> np.ndarray:
        """Their logarithms, accurate where a probability rounds to 0 or 1."""
        return Fit.log_posterior(self._reduced(discriminants), X)

    def predict(self, X: Any, *, costs: Any = None, discriminants: int | None = None) -> np.ndarray:
        """The most probable class of each row, or that of least expected cost; the first, in a tie.

        `costs[i][j]` is the cost of calling class i class j. `discriminants` is as in `posterior`.
        """
        return Fit.predict(self._reduced(discriminants), X, costs=costs)

    def require_discriminants(self, count: Any, name: str = "the number of discriminants") -> None:
        """There must be so many. None stands for all."""
        most = min(self._sample.p, self._sample.G - 1)
        if count is not None and (
            isinstance(count, bool) or not (isinstance(count, Integral) and 1 <= int(count) <= most)
        ):
            raise DataError(f"{name} must be a whole number from 1 to {most}, not {count!r}")

    def _reduced(self, count: int | None) -> Self:
        self.require_discriminants(count)
        if count is None or count == len(self.eigenvalues):
            return self
        return self._scoring_by(self.priors, self.scaling.T[:count])

    def _scoring_by(self, priors: np.ndarray, metric: Factor | np.ndarray) -> Self:
        """A copy that is good only for classifying."""
        other = copy(self)
        with np.errstate(all="ignore"):
            other._scorer = LinearScorer(self._sample, priors, metric)
        return other

    def _chunk_length(self, width: int) -> int:
        """Scores need at most one temporary as large as the rows, so more rows fit in cache."""
        return chunk_length(max(self._sample.p // 5, width, 2))

    def _class_scores(self, rows: np.ndarray) -> np.ndarray:
        return self._scorer(rows)

    def _distances(self, rows: np.ndarray) -> np.ndarray:
        return self._distances_in([self._covariance] * self._sample.G, rows)

    @cached_property
    def classification_functions(self) -> Functions:
        given = {"moved_mean": self.means, "S": self._covariance}
        coefficients, constants = (
            self._run(bayes.linear_coefficients, **given),
            self._run(bayes.linear_constant, **given),
        )
        with_prior = self._run(bayes.prior_constant, linear_constant=constants, pi_g=self.priors)
        return Functions(coefficients, constants, with_prior, self.variables, self._sample.labels)

    def difference(self, first: Any = None, second: Any = None) -> Functions:
        """The function of class `second` less that of `first`. With the log priors it is their log posterior odds."""
        labels = self._sample.labels
        if first is None and second is None and len(labels) == 2:
            first, second = labels
        if first not in labels or second not in labels:
            raise DataError(f"a difference needs two of the classes {labels}")
        pair = [labels.index(first), labels.index(second)]
        nearby = self._sample.gaps_from(pair[0])
        slope = self._run(bayes.difference_coefficients, m_g=nearby[pair], S=self._covariance)
        constant = self._run(bayes.difference_constant, difference_coefficients=slope, m_g=self.means[pair])
        with_prior = self._run(bayes.log_odds_constant, difference_constant=constant, pi_g=self.priors[pair])
        return Functions(slope, constant, with_prior, self.variables, [f"{second} − {first}"])

    def discriminant_functions(self) -> dict[Any, Any]:
        functions = self.classification_functions
        scores = symbolic.run(
            bayes.linear_score,
            relative_point=symbolic.point(self._sample),
            linear_coefficients=functions.coefficients,
            linear_constant=functions.constants,
            pi_g=self.priors,
        )
        return symbolic.by_class(self._sample, scores)

    def characteristic_polynomial(self) -> Any:
        """That of W⁻¹B, as a SymPy polynomial with rational coefficients. The fit must be exact."""
        return symbolic.characteristic_polynomial(self._sample, self.priors, self._covariance)

    def exact_eigenvalues(self) -> list[Any]:
        """The eigenvalues as algebraic numbers, largest first. The fit must be exact."""
        return self.characteristic_polynomial().real_roots()[::-1][: min(self._sample.p, self._sample.G - 1)]

    @cached_property
    def _relative_centre(self) -> np.ndarray:
        return self._run(canonical.centre, pi_g=self.priors, m_g=self._sample.relative_means)

    @cached_result
    def _discriminants(self) -> tuple[np.ndarray, np.ndarray]:
        """The first class whose centroid is not zero gets a negative one; where all are zero, see the coefficients."""
        eigenvalues, scaling = self._sample.discriminants(self.priors, self._covariance)
        centroids, weights = self._centroids(scaling), scaling * self._covariance.spreads[:, None]
        deciding = np.vstack([np.where(eigenvalues > 0, -centroids, 0), weights])
        for part in (deciding[: len(centroids)], deciding[len(centroids) :]):
            part[abs(part) <= abs(part).max(axis=0) * _NEGLIGIBLE] = 0
        first = deciding[(deciding != 0).argmax(axis=0), np.arange(len(eigenvalues))]
        return eigenvalues, scaling * np.where(first < 0, -1, 1)

    def _centroids(self, scaling: np.ndarray) -> np.ndarray:
        means = self._sample.relative_means
        return self._run(
            canonical.relative_score, b_k=scaling.T, relative_point=means, moved_centre=self._relative_centre
        )

    @property
    def eigenvalues(self) -> np.ndarray:
        """Those of W⁻¹B with the groups weighted by their priors, largest first; there are s = min(p, G − 1)."""
        return self._discriminants[0]

    @property
    def scaling(self) -> np.ndarray:
        """p × s canonical coefficients, with bᵀSb = 1."""
        return self._discriminants[1]

    @cached_result
    def centre(self) -> np.ndarray:
        return self._run(canonical.centre, pi_g=self.priors, m_g=self.means)

    @cached_result
    def constants(self) -> np.ndarray:
        """The scores are X · scaling + constants."""
        return self._run(canonical.origin_score, b_k=self.scaling.T, moved_centre=self.centre)

    @cached_result
    def centroids(self) -> np.ndarray:
        return self._centroids(self.scaling)

    @cached_result
    def svd(self) -> np.ndarray:
        """The ratios of the scores' standard deviations between and within groups."""
        return self._run(canonical.singular_value, lam=self.eigenvalues, n=self.n, G=self._sample.G)

    @cached_result
    def proportion_of_trace(self) -> np.ndarray:
        """NaN when all the means coincide."""
        if self.eigenvalues[0] > 0:
            return self._run(canonical.proportion_of_trace, lam_k=self.eigenvalues)
        return np.full(len(self.eigenvalues), self._sample.arithmetic.nan)

    @cached_result
    def size_weighted_eigenvalues(self) -> np.ndarray:
        """Those behind Wilks' lambda, whatever the priors and the shrinkage."""
        return self._sample.discriminants(self._sample.shares)[0]

    @property
    def canonical_correlations(self) -> np.ndarray:
        """Of the variables with the groups, so priors do not enter. Not cached, since old pickles hold other values."""
        return self._run(canonical.canonical_correlation, lam=self.size_weighted_eigenvalues)

    @cached_result
    def variance_inflation(self) -> np.ndarray:
        """For each variable, 1/(1 − R²) of its regression on the others within groups."""
        return collinearity.variance_inflation(self._covariance, self._sample.arithmetic)

    def collinearity_notes(self) -> list[str]:
        if self.is_regularized:
            return []
        return collinearity.notes(self.variance_inflation, self.variables, "within groups")

    @cached_result
    def standardized(self) -> np.ndarray:
        """The coefficients of variables that have pooled standard deviation 1."""
        deviations = self._covariance.spreads
        formula = canonical.standardized_coefficient
        return np.array([self._run(formula, coefficient=column, deviation=deviations) for column in self.scaling.T]).T

    @cached_result
    def structure(self) -> np.ndarray:
        """p × s correlations of variables with scores, within groups."""
        return self._correlations(self._sample.plain_covariance)

    @cached_result
    def structure_total(self) -> np.ndarray:
        """The same, over all rows."""
        return self._correlations(self._sample.total_over_df)

    def _correlations(self, covariance: Factor) -> np.ndarray:
        """NaN for scores that do not vary, as those of a shrunk fit to singular data may not."""
        arithmetic, units = self._sample.arithmetic, covariance.spreads
        directions, unitless = self.scaling.T * units, covariance.in_units(units)
        varies = np.ones(len(directions), dtype=bool)
        if self.is_regularized:
            varies = abs(directions @ unitless).max(axis=1) > arithmetic.resolution * abs(directions).sum(axis=1)
        found = np.full(directions.shape, arithmetic.nan)
        if varies.any():
            found[varies] = self._run(canonical.structure, b_k=directions[varies], C=unitless)
        return found.T

    @cached_property
    def _score_terms(self) -> dict[str, Any]:
        """Points are measured from the origin, unless they lie so near zero that it would gain nothing."""
        directions, origin = np.ascontiguousarray(self.scaling.T), self._sample.origin
        if (abs(directions) @ abs(origin)).max() <= _TOLERATED:
            return {"b_k": directions, "origin_score": self.constants}
        constants = self._run(canonical.origin_score, b_k=directions, moved_centre=self._relative_centre)
        return {"b_k": directions, "origin_score": constants, "origin": origin}

    def scores(self, X: Any) -> np.ndarray:
        """n × s canonical scores, centred at the prior-weighted mean."""
        terms = self._score_terms
        keyword = "x" if "origin" in terms else "relative_point"

        def compute(rows: np.ndarray) -> np.ndarray:
            return self._finite(self._run(canonical.relative_score, **terms, **{keyword: rows}).T, rows)

        return self._over_rows(X, len(terms["b_k"]), compute)

    def nearest_centroid(self, X: Any) -> np.ndarray:
        """The class whose centroid is nearest to each row's scores: the Bayes rule for equal priors."""
        equal = read_priors("equal", self.classes, self.counts, self._sample.arithmetic)
        return self._scoring_by(equal, self._covariance).predict(X)

    def cutoffs(self) -> Cutoffs:
        if self._sample.G != 2:
            raise DataError(f"cut-offs need two groups, but there are {self._sample.G}")
        if not self.eigenvalues[0] > 0:
            raise DataError("there are no cut-offs: the two groups have the same means")
        centroids = self.centroids[:, 0]
        midpoint = self._run(canonical.midpoint_cutoff, z_g=centroids)
        boundary = self._run(canonical.bayes_cutoff, z_g=centroids, pi_g=self.priors)
        return Cutoffs(midpoint, self._sample.arithmetic.ratio(0, 1), boundary)

    def _left_out_scores(self, wanted: Wanted) -> tuple[np.ndarray, np.ndarray]:
        return left_out_scores(self._sample, self.priors, wanted)

    def _tables(self) -> list[Table]:
        names = [f"LD{at + 1}" for at in range(len(self.eigenvalues))]
        rows = np.vstack([self.scaling, self.constants, self.eigenvalues, self.proportion_of_trace])
        eigenvalue = "eigenvalue" if (self.priors == self._sample.shares).all() else "prior-weighted eigenvalue"
        labels = [*self.variables, "constant", eigenvalue, "proportion of trace"]
        return [*super()._tables(), Table("Canonical discriminants", labels, names, rows)]
