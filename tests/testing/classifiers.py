"""Correct textbook classifiers, written in the many ways that people write them."""

import numpy as np
import scipy.linalg
import scipy.special
import scipy.stats


class Plain:
    """LDA in plain numpy, in small steps that a subclass can do otherwise, or get wrong."""

    method = "lda"
    divisor = "unbiased"

    def __init__(self, priors=None):
        self.given = priors

    def prepare(self, X):
        return np.asarray(X, dtype=float)

    def find_classes(self, y):
        return np.unique(y)

    def find_priors(self):
        return self.counts / self.n if self.given is None else np.asarray(self.given)

    def find_means(self):
        return np.array([rows.mean(axis=0) for rows in self.groups])

    def find_scatters(self):
        return np.array([(rows - m).T @ (rows - m) for rows, m in zip(self.groups, self.means, strict=True)])

    def find_covariance(self):
        return self.scatters.sum(axis=0) / (self.n - self.G * (self.divisor == "unbiased"))

    def find_centre(self):
        return self.priors @ self.means

    def find_between(self):
        centred = self.means - self.priors @ self.means
        return centred.T * self.priors @ centred

    def find_scaling(self):
        self.values, vectors = scipy.linalg.eigh(self.find_between(), self.S)
        return vectors[:, ::-1][:, : self.s]

    def fit(self, X, y):
        self.X, y = self.prepare(X), np.asarray(y)
        self.labels = self.classes_ = self.find_classes(y)
        self.groups = [self.X[y == label] for label in self.labels]
        self.counts = np.array([len(rows) for rows in self.groups])
        (self.n, self.p), self.G = self.X.shape, len(self.labels)
        self.s = min(self.G - 1, self.p)
        self.priors = self.find_priors()
        self.means = self.find_means()
        self.scatters = self.find_scatters()
        self.S = self.find_covariance()
        return self

    def solve(self, S, right):
        return np.linalg.solve(S, right)

    def log_densities(self, X):
        coefficients = self.solve(self.S, self.means.T)
        return X @ coefficients - (self.means.T * coefficients).sum(axis=0) / 2

    def decide(self, X):
        return self.log_densities(self.prepare(X)) + np.log(self.priors)

    def logs(self, X):
        scores = self.decide(X)
        scores = scores - scores.max(axis=1, keepdims=True)
        return scores - np.log(np.exp(scores).sum(axis=1, keepdims=True))

    def predict_log_proba(self, X):
        return self.logs(X)

    def predict_proba(self, X):
        return np.exp(self.logs(X))

    def predict(self, X):
        return self.labels[self.decide(X).argmax(axis=1)]

    def transform(self, X):
        return (self.prepare(X) - self.find_centre()) @ self.find_scaling()


class PlainQDA(Plain):
    method = "qda"
    transform = None

    def find_covariance(self):
        return self.scatters / (self.counts - (self.divisor == "unbiased"))[:, None, None]

    def log_determinant(self, S):
        return np.linalg.slogdet(S)[1]

    def squares(self, S, differences):
        return (differences.T * self.solve(S, differences.T)).sum(axis=0)

    def log_densities(self, X):
        pairs = zip(self.means, self.S, strict=True)
        return np.column_stack([-(self.squares(S, X - m) + self.log_determinant(S)) / 2 for m, S in pairs])


def variant(base, **steps):
    """A subclass with some steps replaced."""
    return type("Variant", (base,), steps)


def _eigen_solve(self, S, right):
    values, vectors = np.linalg.eigh(S)
    return vectors / values @ (vectors.T @ right)


def _unsymmetric_scaling(self):
    values, vectors = np.linalg.eig(np.linalg.inv(self.S) @ self.find_between())
    vectors = vectors[:, np.argsort(-values.real)[: self.s]].real
    return -vectors / np.sqrt(np.diag(vectors.T @ self.S @ vectors))


def _svd_scaling(self):
    residuals = np.vstack([rows - m for rows, m in zip(self.groups, self.means, strict=True)])
    _, values, rotation = np.linalg.svd(residuals / np.sqrt(self.n - self.G), full_matrices=False)
    whitener = rotation.T / values
    centred = np.sqrt(self.priors)[:, None] * (self.means - self.find_centre())
    return whitener @ np.linalg.svd(centred @ whitener)[2][: self.s].T


def _reduced_densities(self, X):
    return -((self.transform(X)[:, None] - self.transform(self.means)) ** 2).sum(axis=2) / 2


def _one_pass_scatters(self):
    return np.array(
        [rows.T @ rows - len(rows) * np.outer(m, m) for rows, m in zip(self.groups, self.means, strict=True)]
    )


def _library_densities(self, X):
    covariances = np.broadcast_to(self.S, (self.G, self.p, self.p))
    pairs = zip(self.means, covariances, strict=True)
    return np.column_stack([scipy.stats.multivariate_normal.logpdf(X, m, S) for m, S in pairs])


def _expanded_densities(self, X):
    inverses = np.linalg.inv(self.S)
    quadratic = np.einsum("ij,gjk,ik->ig", X, inverses, X) - 2 * np.einsum("ij,gjk,gk->ig", X, inverses, self.means)
    constant = np.einsum("gj,gjk,gk->g", self.means, inverses, self.means) + np.log(np.linalg.det(self.S))
    return -(quadratic + constant) / 2


def _unshifted_softmax(self, X):
    weights = np.exp(self.decide(X))
    return weights / weights.sum(axis=1, keepdims=True)


def _complement(self, X):
    posterior = scipy.special.softmax(self.decide(X), axis=1)
    posterior[:, 0] = np.maximum(1 - posterior[:, 1:].sum(axis=1), 0)
    return posterior


def _fit_without_classes(self, X, y):
    Plain.fit(self, X, y)
    del self.classes_


def _fit_with_reversed_classes(self, X, y):
    Plain.fit(self, X, y)
    self.classes_ = list(self.labels[::-1])
    return self


def _log_of_proba(self, X):
    return np.log(self.predict_proba(X))


_EITHER = {
    "solve": {},
    "divisor n": {"divisor": "n"},
    "inverse": {"solve": lambda self, S, right: np.linalg.inv(S) @ right},
    "pseudo-inverse": {"solve": lambda self, S, right: np.linalg.pinv(S) @ right},
    "least squares": {"solve": lambda self, S, right: np.linalg.lstsq(S, right)[0]},
    "Cholesky": {"solve": lambda self, S, right: scipy.linalg.cho_solve(scipy.linalg.cho_factor(S), right)},
    "eigendecomposition": {"solve": _eigen_solve},
    "one-pass scatter": {"find_scatters": _one_pass_scatters},
    "library densities": {"log_densities": _library_densities},
    "unshifted softmax": {"predict_proba": _unshifted_softmax, "predict_log_proba": _log_of_proba},
    "complement": {"predict_proba": _complement},
    "log of complement": {"predict_proba": _complement, "predict_log_proba": _log_of_proba},
    "bare": {"fit": _fit_without_classes, "transform": None, "predict_log_proba": None},
    "reversed classes_": {
        "fit": _fit_with_reversed_classes,
        "predict_log_proba": lambda self, X: self.logs(X)[:, ::-1],
        "predict_proba": lambda self, X: np.exp(self.logs(X))[:, ::-1].tolist(),
    },
}

CORRECT = {
    **{f"lda, {name}": variant(Plain, **steps) for name, steps in _EITHER.items()},
    "lda, unsymmetric eigenproblem": variant(Plain, find_scaling=_unsymmetric_scaling),
    "lda, SVD": variant(Plain, find_scaling=_svd_scaling, log_densities=_reduced_densities),
    "lda, distances between scores": variant(
        Plain, find_scaling=_unsymmetric_scaling, log_densities=_reduced_densities
    ),
    **{f"qda, {name}": variant(PlainQDA, **steps) for name, steps in _EITHER.items()},
    "qda, expanded quadratic": variant(PlainQDA, log_densities=_expanded_densities),
}
