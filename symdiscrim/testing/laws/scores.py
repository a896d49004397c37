"""Laws about the discriminant scores that `transform` gives. The sign of each is free."""

import numpy as np

from ..geometry import SMALLEST_GAP
from ..subject import Output
from ..trial import Trial
from ..violations import NotApplicable, Violation
from .law import expect_close, law


class Scores:
    """The scores of the training rows, summarised."""

    def __init__(self, trial: Trial) -> None:
        data, truth, values = trial.data, trial.truth, trial.training_scores
        if not values.size:
            raise NotApplicable("transform gives no scores")
        means = data.class_means(values)
        residuals = values - means[data.codes]
        self.centre = truth.between_weights @ means
        self.covariance = residuals.T @ residuals / truth.degrees[0]
        self.deviations = np.sqrt(np.diag(self.covariance))
        # The coefficients in whitened coordinates, by regression within the classes.
        self.directions = truth.whitened_residuals.T @ residuals / truth.degrees[0]
        between = len(values) * truth.between_weights @ (means - self.centre) ** 2
        self.separations = between / (residuals * residuals).sum(axis=0)
        # An eigenvector is the less well determined, the closer its eigenvalue is to another.
        self.tolerance = truth.precision / max(truth.gap, SMALLEST_GAP)
        self.separation_tolerance = self.tolerance * (1 + truth.eigenvalues[0])


def _standard_scores(trial: Trial) -> Scores:
    if trial.truth.conventions.scores == "any":
        raise NotApplicable("the scores may have any scale and centre")
    return Scores(trial)


@law("rank(W⁻¹B) ≤ s ≤ min(G - 1, p)", "number_of_discriminants", Output.SCORES, only="lda")
def score_count(trial: Trial) -> None:
    """There is a score for each eigenvalue that is not zero, and there are at most min(G - 1, p)."""
    if trial.truth.conventions.score_count == "any":
        raise NotApplicable("there may be any number of scores")
    roots = np.sqrt(trial.truth.eigenvalues)
    # An eigenvalue under 10⁻¹⁴ of the largest cannot be told from zero once B is formed.
    needed = int((roots > 10 * trial.truth.precision + 1e-7 * roots[0]).sum())
    needed = min(needed, trial.fitted.chosen_score_count or needed)
    count = trial.fitted.scores(trial.data.X).shape[1]
    keeps_all = trial.fitted.may_keep_every_direction and count == trial.data.X.shape[1]
    if not (needed <= count <= len(roots) or keeps_all):
        subject = f"the number of columns from transform, where the eigenvalues are {(roots**2).tolist()}"
        raise Violation(subject, count, needed if count < needed else len(roots))


@law("z(x) = bᵀx + a", "scores_centred", Output.SCORES, only="lda")
def scores_are_affine(trial: Trial) -> None:
    """New points are scored by the same affine function as the training rows."""
    scores, points = Scores(trial), trial.data.points
    whitened = trial.truth.whitened(points)
    actual, expected = trial.values(Output.SCORES), whitened @ scores.directions + scores.centre
    if actual.shape != expected.shape:
        raise Violation("the number of columns from transform at the points", actual.shape[1], expected.shape[1])
    reach = 1 + np.linalg.norm(whitened, axis=1, keepdims=True) + np.abs(trial.truth.whitened(trial.truth.means)).max()
    expect_close("transform", actual, expected, trial.truth.precision * reach * scores.deviations, points)


@law("Σ_g π_g z(m_g) = 0", "scores_centred", Output.SCORES, only="lda")
def scores_centred(trial: Trial) -> None:
    """The scores have prior-weighted mean zero."""
    scores = _standard_scores(trial)
    tolerance = trial.truth.precision * scores.deviations
    expect_close("the prior-weighted mean of the classes' mean scores", scores.centre, 0, tolerance)


@law("bᵀ S b = 1", "unit_score_variance", Output.SCORES, only="lda")
def scores_have_unit_variance(trial: Trial) -> None:
    """Each score has variance 1 within the classes."""
    scores = _standard_scores(trial)
    expect_close("the pooled variance of each score", scores.deviations**2, 1, scores.tolerance)


@law("b_jᵀ S b_k = 0 for j ≠ k", "uncorrelated_scores", Output.SCORES, only="lda")
def scores_uncorrelated(trial: Trial) -> None:
    """Different scores are uncorrelated within the classes."""
    scores = Scores(trial)
    if len(scores.deviations) < 2:
        raise NotApplicable("there is only one score")
    correlations = scores.covariance / np.outer(scores.deviations, scores.deviations)
    expect_close("the pooled correlations of the scores", correlations, np.eye(len(correlations)), scores.tolerance)


@law("J(b_1) ≥ J(b_2) ≥ …, for J(b) = bᵀBb / bᵀWb", "later_eigenvalues", Output.SCORES, only="lda")
def separation_is_ordered(trial: Trial) -> None:
    """Each score separates the classes at least as well as the next."""
    scores = Scores(trial)
    if len(scores.separations) < 2:
        raise NotApplicable("there is only one score")
    ordered = np.sort(scores.separations)[::-1]
    expect_close("the separation J of each score", scores.separations, ordered, scores.separation_tolerance)


@law("J(b) ≤ J(b_1) for every b", "largest_eigenvalue", Output.SCORES, only="lda")
def first_score_is_best(trial: Trial) -> None:
    """No direction separates the classes better than the first score."""
    scores = Scores(trial)
    subject = "the separation J of the first score, against that of the best direction"
    expect_close(subject, scores.separations[0], trial.truth.eigenvalues[0], scores.separation_tolerance)


@law("B b = λ W b, for B = n Σ_g π_g (m_g - c)(m_g - c)ᵀ", "stationary_points", Output.SCORES, only="lda")
def eigen_equation(trial: Trial) -> None:
    """The coefficients of each score are an eigenvector of W⁻¹B."""
    scores, root = Scores(trial), trial.truth.between_root
    directions = scores.directions / scores.deviations
    misfit = np.linalg.norm(root.T @ root @ directions - directions * scores.separations, axis=0)
    subject = "the length of W⁻¹B b - J(b) b for each score, in within-class standard deviations"
    expect_close(subject, misfit, 0, scores.separation_tolerance)


@law("share_k = λ_k / Σ_j λ_j", "ratio_at_eigenvector", Output.SCORES, only="lda")
def explained_shares(trial: Trial) -> None:
    """Each score's share of the separation is its eigenvalue over the sum of the eigenvalues."""
    shares, eigenvalues = trial.fitted.explained_shares(), trial.truth.eigenvalues
    if eigenvalues[0] < SMALLEST_GAP:
        raise NotApplicable("the class means coincide")
    if not len(shares):
        raise NotApplicable("explained_variance_ratio_ is empty")
    expected = np.append(eigenvalues / eigenvalues.sum(), np.zeros(len(shares)))[: len(shares)]
    tolerance = trial.truth.precision * (1 + 1 / eigenvalues[0]) * len(eigenvalues)
    expect_close("explained_variance_ratio_", shares, expected, tolerance)
