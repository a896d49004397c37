"""Correct implementations in the shapes that people give them, and faults to plant by changing their source."""

import inspect
from typing import NamedTuple

import numpy as np
import scipy.linalg
import scipy.stats


class Projection:
    def __init__(self, n_components):
        self.n_components = n_components

    def fit(self, X, y):
        overall = X.mean(axis=0)
        W, B = np.zeros((2, X.shape[1], X.shape[1]))
        for i, label in enumerate(np.unique(y), start=1):
            rows = X[y == label]
            mean = rows.mean(axis=0)
            W += (rows - mean).T @ (rows - mean)
            B += len(rows) * np.outer(mean - overall, mean - overall)
            self.seen = i
        values, vectors = np.linalg.eig(np.linalg.inv(W) @ B)
        self.axes = vectors[:, np.argsort(-np.abs(values))][:, : self.n_components]

    def transform(self, X):
        return X @ self.axes


class Numbered:
    def train(self, X, y):
        counts = np.bincount(y)
        self.means = np.array([X[y == g].mean(axis=0) for g in range(len(counts))])
        residuals = X - self.means[y]
        self.slopes = np.linalg.inv(residuals.T @ residuals / len(y)) @ self.means.T
        self.constants = np.log(counts / len(y)) - np.diag(self.means @ self.slopes) / 2

    def classify(self, X):
        return np.argmax(X @ self.slopes + self.constants, axis=1)


class Fisher:
    def fit(self, X, y):
        first, second = X[y == 0], X[y == 1]
        W = np.cov(first.T) * (len(first) - 1) + np.cov(second.T) * (len(second) - 1)
        self.w = np.linalg.inv(W) @ (first.mean(axis=0) - second.mean(axis=0))
        self.threshold = self.w @ (first.mean(axis=0) + second.mean(axis=0)) / 2

    def predict(self, X):
        return [0 if x @ self.w > self.threshold else 1 for x in X]


class Margin:
    def fit(self, X, y):
        if set(y) != {-1, 1}:
            raise ValueError("two classes, -1 and 1")
        low, high = X[y < 0].mean(axis=0), X[y > 0].mean(axis=0)
        residuals = X - np.where(y[:, None] > 0, high, low)
        self.w = np.linalg.solve(residuals.T @ residuals / (len(y) - 2), high - low)
        self.b = np.log((y > 0).sum() / (y < 0).sum()) - self.w @ (low + high) / 2
        return self

    def decision_function(self, X):
        return X @ self.w + self.b

    def predict(self, X):
        return np.sign(self.decision_function(X))


class Sigmoid:
    def fit(self, x, y):
        share, means = y.mean(), np.array([x[y == 0].mean(axis=0), x[y == 1].mean(axis=0)])
        residuals = x - means[y]
        self.theta = np.linalg.solve(residuals.T @ residuals / (len(y) - 2), means[1] - means[0])
        self.bias = np.log(share / (1 - share)) - self.theta @ means.mean(axis=0)

    def predict(self, x):
        return 1 / (1 + np.exp(-(x @ self.theta + self.bias)))


class OnePoint:
    def __init__(self, X, y):
        self.groups = {label: X[y == label] for label in set(y)}
        self.covariances = {label: np.atleast_2d(np.cov(rows.T)) for label, rows in self.groups.items()}

    def cost(self, x, label):
        rows, S = self.groups[label], self.covariances[label]
        gap = np.reshape(x, len(S)) - rows.mean(axis=0)
        return gap @ np.linalg.solve(S, gap) + np.log(np.linalg.det(S)) - 2 * np.log(len(rows))

    def predict(self, x):
        return min(self.groups, key=lambda label: self.cost(x, label))


class Densities:
    def fit(self, X, y, priors=None):
        self.labels = sorted(set(y))
        self.priors = priors or {label: np.mean(y == label) for label in self.labels}
        self.normals = [scipy.stats.multivariate_normal(X[y == c].mean(0), np.cov(X[y == c].T)) for c in self.labels]

    def decision_function(self, X):
        return np.array([self.priors[c] * normal.pdf(X) for c, normal in zip(self.labels, self.normals, strict=True)]).T


class NearestMean:
    def __init__(self, n_components=None):
        self.n_components = n_components

    def fit(self, X, y):
        self.labels, codes, counts = np.unique(y, return_inverse=True, return_counts=True)
        self.centre, means = X.mean(axis=0), np.array([X[y == label].mean(axis=0) for label in self.labels])
        S = (X - means[codes]).T @ (X - means[codes]) / (len(y) - len(means))
        B = (means - self.centre).T * counts @ (means - self.centre)
        self.axes = scipy.linalg.eigh(B, S)[1][:, ::-1][:, : self.n_components]
        self.targets = self.transform(means)
        return self

    def transform(self, X):
        return (X - self.centre) @ self.axes

    def predict(self, X):
        return self.labels[np.linalg.norm(self.transform(X)[:, None] - self.targets, axis=2).argmin(axis=1)]


def learn(X, y):
    labels = np.unique(y)
    means = [X[y == label].mean(axis=0) for label in labels]
    covariances = [np.atleast_2d(np.cov(X[y == label].T, bias=True)) for label in labels]
    return labels, means, covariances, [np.mean(y == label) for label in labels]


def answer(X_new, labels, means, covariances, priors):
    costs = [
        ((X_new - m) @ np.linalg.inv(S) * (X_new - m)).sum(axis=1) + np.linalg.slogdet(S)[1] - 2 * np.log(prior)
        for m, S, prior in zip(means, covariances, priors, strict=True)
    ]
    return labels[np.argmin(costs, axis=0)]


def find_axes(X, y, k):
    means = {label: X[y == label].mean(axis=0) for label in set(y)}
    fitted = np.array([means[label] for label in y])
    W, B = (X - fitted).T @ (X - fitted), (fitted - X.mean(axis=0)).T @ (fitted - X.mean(axis=0))
    values, vectors = scipy.linalg.eigh(B, W)
    return {"values": values, "axes": vectors[:, ::-1][:, :k]}


def project(X, axes):
    return X @ axes


def fit_and_predict(X_train, y_train, X_test):
    labels, codes = np.unique(y_train, return_inverse=True)
    means = np.array([X_train[y_train == label].mean(axis=0) for label in labels])
    inverse = np.linalg.pinv((X_train - means[codes]).T @ (X_train - means[codes]))
    gaps = X_test[:, None] - means
    squares = (gaps @ inverse * gaps).sum(axis=2)
    return squares, labels[squares.argmin(axis=1)]


class Shape(NamedTuple):
    parts: tuple
    options: dict
    audited: str  # what the report must say that it audited
    faults: dict  # by the words that the cause must contain: the text to replace, and what replaces it

    @property
    def right(self):
        return self.parts if len(self.parts) > 1 else self.parts[0]

    def with_fault(self, cause):
        old, new = self.faults[cause]
        source, namespace = "\n".join(map(inspect.getsource, self.parts)), {"np": np, "scipy": scipy}
        assert source.count(old) == 1, old
        exec(source.replace(old, new), namespace)
        return self._replace(parts=tuple(namespace[part.__name__] for part in self.parts)).right


ANY, QDA = {"scores": "any"}, {"method": "qda"}
EIG = "values, vectors = np.linalg.eig(np.linalg.inv(W) @ B)"
SHAPES = {
    "only transform": Shape(
        (Projection,),
        ANY,
        "fit, transform; takes no priors",
        {
            "symmetric eigensolver": ("linalg.eig(", "linalg.eigh("),
            "an SVD": (EIG, "vectors, values, _ = np.linalg.svd(np.linalg.inv(W) @ B)"),
            "1..G in the between-class": ("len(rows) *", "(y == i).sum() *"),
            "not weighted by their sizes": ("len(rows) *", ""),
            "class means are not subtracted": ("(rows - mean).T @ (rows - mean)", "rows.T @ rows"),
            "ascending": ("-np.abs(values)", "np.abs(values)"),
            "by rows": ("vectors[:, np.argsort(-np.abs(values))]", "vectors[np.argsort(-np.abs(values))].real.T"),
            "wrong order": ("np.linalg.inv(W) @ B", "B @ np.linalg.inv(W)"),
            "other points": ("X @ self.axes", "(X - X.mean(axis=0)) @ self.axes"),
        },
    ),
    "only labels, 0..G-1": Shape(
        (Numbered,),
        {},
        'train, classify; takes no priors; divisor="n"; labels="0..G-1"',
        {
            "no intercept": (" + self.constants", ""),
            "not halved": ("self.slopes) / 2", "self.slopes)"),
            "total covariance": ("self.means[y]", "X.mean(axis=0)"),
            "instead of its logarithm": ("np.log(counts / len(y))", "counts / len(y)"),
            "least likely": ("argmax", "argmin"),
            "constant term": ("np.log(counts / len(y))", "np.sqrt(counts)"),
            "ridge of 0.01": ("@ residuals / len(y)", "@ residuals / len(y) + np.eye(X.shape[1]) / 100"),
        },
    ),
    "two classes, silently": Shape(
        (Fisher,),
        {},
        'fit, predict; takes no priors; two classes only; two variables or more; default_priors="equal"; '
        'labels="0..G-1"',
        {
            "no intercept": ("> self.threshold", "> 0"),
            "without weights": (" * (len(first) - 1) + np.cov(second.T) * (len(second) - 1)", " + np.cov(second.T)"),
            "overall mean": ("(first.mean(axis=0) + second.mean(axis=0)) / 2", "X.mean(axis=0)"),
            "Euclidean": ("np.linalg.inv(W) @ ", ""),
        },
    ),
    "two classes, or it raises": Shape(
        (Margin,),
        {},
        'fit, predict, decision_function; takes no priors; two classes only; labels="signs"',
        {"no intercept": (" + self.b", ""), "wrong sign": ("= np.log(", "= -np.log(")},
    ),
    "predict gives a probability": Shape(
        (Sigmoid,),
        {},
        'fit, predict; takes no priors; two classes only; labels="0..G-1"',
        {"first class's mean": ("means[y]", "means[0]")},
    ),
    "fitted as it is made": Shape(
        (OnePoint,),
        QDA,
        "predict; takes no priors; one point at a time",
        {"det for log det": ("np.log(np.linalg.det(S))", "np.linalg.det(S)")},
    ),
    "densities, with priors by label": Shape(
        (Densities,),
        QDA,
        "fit, decision_function",
        {"left out, or equal": ("self.priors[c] * ", ""), "total covariance": ("np.cov(X[y == c].T)", "np.cov(X.T)")},
    ),
    "nearest mean of the scores": Shape(
        (NearestMean,),
        {},
        'fit, predict, transform; takes no priors; default_priors="equal"; between="sizes"',
        {
            "total covariance": ("(X - means[codes]).T @ (X - means[codes])", "(X - X.mean(0)).T @ (X - X.mean(0))"),
            "changed in place": ("return self\n", "X -= self.centre\n"),
        },
    ),
    "functions that share a tuple": Shape(
        (learn, answer),
        QDA,
        'fit, answer; takes no priors; divisor="n"',
        {
            "leaving out the log determinant": (" + np.linalg.slogdet(S)[1]", ""),
            "position of a class": ("labels[np.argmin(costs, axis=0)]", "np.argmin(costs, axis=0)"),
        },
    ),
    "functions that share a dict": Shape(
        (find_axes, project),
        ANY,
        "fit, project; takes no priors",
        {
            "overall mean is not subtracted": (
                "(fitted - X.mean(axis=0)).T @ (fitted - X.mean(axis=0))",
                "fitted.T @ fitted",
            )
        },
    ),
    "one function": Shape(
        (fit_and_predict,),
        {},
        'fit, fit_and_predict; takes no priors; default_priors="equal"',
        {"instead of its inverse": ("np.linalg.pinv", "")},
    ),
}
