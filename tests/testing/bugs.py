"""Planted bugs: each is a correct classifier with one step done wrong."""

from typing import NamedTuple

import numpy as np
import scipy.linalg

from tests.testing.classifiers import Plain, PlainQDA, variant


class Bug(NamedTuple):
    make: type
    law: str  # a law that must catch it
    cause: str = ""  # words that the likely cause must contain


def lda(law, cause="", **steps):
    return Bug(variant(Plain, **steps), law, cause)


def qda(law, cause="", **steps):
    return Bug(variant(PlainQDA, **steps), law, cause)


def right_covariance(self):
    return (PlainQDA if self.method == "qda" else Plain).find_covariance(self)


def separate(self):
    return self.scatters / (self.counts - 1)[:, None, None]


def ridge(size):
    return lambda self: right_covariance(self) + size * np.eye(self.p)


def shrunk(self):
    S = right_covariance(self)
    return 0.999 * S + 0.001 * np.trace(S) / self.p * np.eye(self.p)


def floored(self):
    values, vectors = np.linalg.eigh(right_covariance(self))
    return vectors * np.maximum(values, 1e-3) @ vectors.T


def as_float32(self, X):
    return np.asarray(X, dtype=np.float32).astype(float)


def in_order_of_appearance(self, y):
    return y[np.sort(np.unique(y, return_index=True)[1])]


def fit_to(change):
    return lambda self, X, y: Plain.fit(self, *change(X, y))


def distinct_rows(X, y):
    kept = np.unique(np.column_stack([X, np.unique(y, return_inverse=True)[1]]), axis=0, return_index=True)[1]
    return X[kept], y[kept]


def winsorised(X, y):
    return X.clip(X.mean(axis=0) - 4 * X.std(axis=0), X.mean(axis=0) + 4 * X.std(axis=0)), y


def fit_centring_in_place(self, X, y):
    Plain.fit(self, X.copy(), y)
    X -= X.mean(axis=0)
    return self


def accumulated_scatters(self):
    return getattr(self, "scatters", 0) + Plain.find_scatters(self)


def means_like_input(self):
    return np.array(Plain.find_means(self), dtype=self.X.dtype)


def normalised(weights):
    return weights / weights.sum(axis=-1, keepdims=True)


def unweighted_between(self):
    return np.atleast_2d(np.cov(self.means.T))


def count_weighted_between(self):
    centred = self.means - self.X.mean(axis=0)
    return centred.T * self.counts @ centred


def scaling(change):
    return lambda self: change(self, Plain.find_scaling(self))


def rotated(self, b):
    return b if self.s < 2 else np.column_stack([b[:, :2] @ [[0.8, -0.6], [0.6, 0.8]], b[:, 2:]])


def orthogonalised(self, b):
    b = np.linalg.qr(b)[0]
    return b / np.sqrt(np.diag(b.T @ self.S @ b))


def symmetric_solver_on_product(self):
    b = np.linalg.eigh(np.linalg.solve(self.S, self.find_between()))[1][:, ::-1][:, : self.s]
    return b / np.sqrt(np.diag(b.T @ self.S @ b))


def shares_of_singular_values(self):
    self.find_scaling()
    return normalised(np.sqrt(self.values[::-1][: self.s]))


def transposed_cholesky(self, S, differences):
    return (np.linalg.solve(np.linalg.cholesky(S).T, differences.T) ** 2).sum(axis=0)


def euclidean(self, X):
    return ((X[:, None] - self.means) ** 2).sum(axis=2)


def last_chunk_dropped(self, X):
    posterior = Plain.predict_proba(self, X)
    if len(X) > 256:
        posterior[len(X) // 256 * 256 :] = 1 / self.G
    return posterior


BUGS = {
    "divides by n": lda("normal_densities", "dividing by n;", find_covariance=lambda m: m.scatters.sum(0) / m.n),
    "divides by n - 1": lda("agrees_with_mpmath", "n - 1", find_covariance=lambda m: m.scatters.sum(0) / (m.n - 1)),
    "divides by n - 2": lda("lda_equals_qda", "relative", find_covariance=lambda m: m.scatters.sum(0) / (m.n - 2)),
    "covariance weighted by priors": lda(
        "change_of_priors", "by the priors", find_covariance=lambda m: np.tensordot(m.priors, separate(m), 1)
    ),
    "covariances averaged": lda("normal_densities", "without weights", find_covariance=lambda m: separate(m).mean(0)),
    "total covariance": lda("normal_densities", "total", find_covariance=lambda m: np.atleast_2d(np.cov(m.X.T))),
    "diagonal covariance": lda(
        "affine_maps", "correlations", find_covariance=lambda m: right_covariance(m) * np.eye(m.p)
    ),
    "ridge of 1e-6": lda("units", "ridge of 1e-06", find_covariance=ridge(1e-6)),
    "ridge of 1e-9": lda("normal_densities", "ridge of 1e-09", find_covariance=ridge(1e-9)),
    "shrinkage of 0.001": lda("affine_maps", "shrinking the covariance by 0.001", find_covariance=shrunk),
    "eigenvalues floored": lda("normal_densities", find_covariance=floored),
    "pseudo-inverse cut at 1e-3": lda("normal_densities", solve=lambda m, S, right: np.linalg.pinv(S, 1e-3) @ right),
    "data cast to float32": lda("normal_densities", "float32", prepare=as_float32),
    "covariance cast to float32": lda("normal_densities", find_covariance=lambda m: as_float32(m, right_covariance(m))),
    "means rounded": lda("origin", find_means=lambda m: Plain.find_means(m).round(6)),
    "medians for means": lda("midpoint_odds", find_means=lambda m: np.array([np.median(g, 0) for g in m.groups])),
    "means in the input's dtype": lda("integer_input", prepare=lambda m, X: np.asarray(X), find_means=means_like_input),
    "constant not halved": lda("origin", log_densities=lambda m, X: 2 * Plain.log_densities(m, X / 2)),
    "distance not halved": lda("normal_densities", "halved", log_densities=lambda m, X: 2 * Plain.log_densities(m, X)),
    "distance not squared": lda(
        "linear_log_odds",
        log_densities=lambda m, X: -np.sqrt(np.column_stack([PlainQDA.squares(m, m.S, X - c) for c in m.means])),
    ),
    "given priors ignored": lda("change_of_priors", "class shares", find_priors=lambda m: m.counts / m.n),
    "equal priors by default": lda(
        "default_priors", "equal", find_priors=lambda m: np.full(m.G, 1 / m.G) if m.given is None else m.given
    ),
    "smoothed class shares": lda(
        "default_priors", find_priors=lambda m: normalised(m.counts + 1) if m.given is None else m.given
    ),
    "priors sorted": lda("renaming", find_priors=lambda m: m.counts / m.n if m.given is None else np.sort(m.given)),
    "priors floored": lda("normal_densities", find_priors=lambda m: normalised(np.maximum(Plain.find_priors(m), 0.02))),
    "prior without its logarithm": lda("midpoint_odds", "logarithm", decide=lambda m, X: m.log_densities(X) + m.priors),
    "classes in order of appearance": lda("row_order", "appearance", find_classes=in_order_of_appearance),
    "labels sorted as text": lda("renaming", find_classes=lambda m, y: np.array(sorted(set(y), key=str))),
    "predict gives positions": lda("accepts_valid_data", predict=lambda m, X: m.decide(X).argmax(axis=1)),
    "predict ignores priors": lda(
        "class_is_largest_posterior", predict=lambda m, X: m.labels[m.log_densities(X).argmax(axis=1)]
    ),
    "predict takes the nearest mean": lda(
        "bayes_rule",
        "Euclidean",
        predict=lambda m, X: m.labels[(np.log(m.priors) - euclidean(m, X) / 2).argmax(axis=1)],
    ),
    "decisions without intercepts": lda(
        "decisions_follow_bayes_rule", "no intercept", decision_function=lambda m, X: X @ m.solve(m.S, m.means.T)
    ),
    "predict rounds first": lda(
        "class_is_largest_posterior", predict=lambda m, X: m.labels[m.predict_proba(X).round(3).argmax(axis=1)]
    ),
    "posteriors not normalised": lda("posteriors_in_range", predict_proba=lambda m, X: np.exp(m.decide(X))),
    "epsilon in the denominator": lda(
        "posteriors_sum_to_one", predict_proba=lambda m, X: Plain.predict_proba(m, X) / (1 + 1e-9)
    ),
    "one against the rest": lda(
        "normal_densities", predict_proba=lambda m, X: normalised(1 / (1 + np.exp(-m.decide(X))))
    ),
    "posteriors clipped": lda("normal_densities", predict_proba=lambda m, X: Plain.predict_proba(m, X).clip(1e-15)),
    "posteriors rounded": lda("normal_densities", "8 decimals", predict_proba=lambda m, X: np.exp(m.logs(X)).round(8)),
    "log posteriors clipped": lda("log_posteriors_agree", predict_log_proba=lambda m, X: m.logs(X).clip(-50)),
    "log posteriors not normalised": lda("log_posteriors_agree", predict_log_proba=Plain.decide),
    "last chunk dropped": lda("points_are_independent", predict_proba=last_chunk_dropped),
    "last row dropped": lda("row_order", fit=fit_to(lambda X, y: (X[:-1], y[:-1]))),
    "repeated rows dropped": lda("normal_densities", fit=fit_to(distinct_rows)),
    "outliers clipped": lda("normal_densities", fit=fit_to(winsorised)),
    "input centred in place": lda("inputs_unchanged", fit=fit_centring_in_place),
    "scatter kept between fits": lda("refit_forgets", find_scatters=accumulated_scatters),
    "scores not centred": lda("scores_centred", "not centred", find_centre=lambda m: 0),
    "scores centred on the plain mean": lda("scores_centred", "plain mean", find_centre=lambda m: m.means.mean(0)),
    "scores centred on all rows": lda("scores_centred", "all rows", find_centre=lambda m: m.X.mean(0)),
    "scores centred on the batch": lda("scores_are_affine", transform=lambda m, X: (X - X.mean(0)) @ m.find_scaling()),
    "coefficients of length 1": lda(
        "scores_have_unit_variance", "length 1", find_scaling=scaling(lambda m, b: b / np.linalg.norm(b, axis=0))
    ),
    "scores scaled by W": lda(
        "scores_have_unit_variance", "scatter W", find_scaling=scaling(lambda m, b: b / np.sqrt(m.n - m.G))
    ),
    "scores in ascending order": lda(
        "separation_is_ordered", "ascending", find_scaling=scaling(lambda m, b: b[:, ::-1])
    ),
    "scores rotated": lda("first_score_is_best", find_scaling=scaling(rotated)),
    "coefficients orthogonalised": lda("scores_uncorrelated", find_scaling=scaling(orthogonalised)),
    "symmetric solver on W⁻¹B": lda("eigen_equation", find_scaling=symmetric_solver_on_product),
    "B unweighted": lda("eigen_equation", "equally", find_between=unweighted_between),
    "B ignores priors": lda("eigen_equation", "by their sizes", find_between=count_weighted_between),
    "at most two scores": lda("score_count", find_scaling=scaling(lambda m, b: b[:, :2])),
    "p scores": lda("score_count", find_scaling=lambda m: scipy.linalg.eigh(m.find_between(), m.S)[1][:, ::-1]),
    "shares of singular values": lda("explained_shares", explained_variance_ratio_=property(shares_of_singular_values)),
    "qda divides by n_g": qda(
        "normal_densities", "n_g;", find_covariance=lambda m: m.scatters / m.counts[:, None, None]
    ),
    "qda without determinants": qda("normal_densities", "leaving out", log_determinant=lambda m, S: 0),
    "qda determinant of the diagonal": qda("affine_maps", log_determinant=lambda m, S: np.log(np.diag(S)).sum()),
    "qda determinant padded": qda("normal_densities", log_determinant=lambda m, S: np.log(np.linalg.det(S) + 1e-10)),
    "qda pools": qda("normal_densities", "as in LDA", find_covariance=lambda m: [Plain.find_covariance(m)] * m.G),
    "qda with a ridge of 1e-8": qda("units", "ridge of 1e-08", find_covariance=ridge(1e-8)),
    "qda in float32": qda("normal_densities", "float32", prepare=as_float32),
    "qda Cholesky factor transposed": qda("affine_maps", squares=transposed_cholesky),
}

# These show only with extremes=True.
EXTREME_BUGS = {
    "log of the posterior": lda(
        "log_posteriors_in_tails", "already rounded", predict_log_proba=lambda m, X: np.log(m.predict_proba(X))
    ),
    "priors not validated": lda("refuses_negative_priors", "not validated"),
    "covariance squeezed": lda(
        "accepts_smallest_shapes", "length 1", find_covariance=lambda m: right_covariance(m).squeeze()
    ),
    "no centring": lda("origin", "cancel"),
}
