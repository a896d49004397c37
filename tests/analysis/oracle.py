"""Textbook log posteriors in 400-digit mpmath matrices. It shares no code with the package."""

import mpmath
import numpy as np

mp = mpmath.MPContext()
mp.dps = 400


def log_posterior(method, X, y, priors=None, at=None):
    X, y = np.asarray(X, dtype=float), np.asarray(y)
    groups = [[mp.matrix(row.tolist()) for row in X[y == label]] for label in sorted(set(y.tolist()))]
    priors = [mp.mpf(len(rows)) / len(X) for rows in groups] if priors is None else list(map(mp.mpf, priors))
    units = mp.diag([1 / mp.mpf(size) for size in np.abs(X).max(axis=0)])
    groups = [[units * row for row in rows] for rows in groups]
    means = [sum(rows[1:], rows[0]) / len(rows) for rows in groups]
    zero = mp.zeros(X.shape[1])
    scatters = [sum(((row - m) * (row - m).T for row in rows), zero) for rows, m in zip(groups, means, strict=True)]
    if method == "lda":
        covariances = [sum(scatters, zero) / (len(X) - len(groups))] * len(groups)
    else:
        covariances = [scatter / (len(rows) - 1) for scatter, rows in zip(scatters, groups, strict=True)]
    parts = [
        (mean, covariance**-1, mp.log(prior) - mp.log(mp.det(covariance)) / 2)
        for mean, covariance, prior in zip(means, covariances, priors, strict=True)
    ]
    result = []
    for point in X if at is None else np.asarray(at, dtype=float):
        x = units * mp.matrix(point.tolist())
        scores = [constant - ((x - mean).T * inverse * (x - mean))[0] / 2 for mean, inverse, constant in parts]
        scores = [score - max(scores) for score in scores]
        total = mp.log(mp.fsum(mp.exp(score) for score in scores if score > -2000))
        result.append([score - total for score in scores])
    return np.array(result, dtype=object)


def error(actual, expected):
    """The largest error: absolute below 1, and relative above."""
    expected = np.asarray(expected, dtype=float)
    return float((np.abs(np.asarray(actual, dtype=float) - expected) / np.maximum(1, np.abs(expected))).max())
