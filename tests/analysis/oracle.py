"""Textbook log posteriors in 400-digit mpmath matrices. It shares no code with the package."""

import mpmath
import numpy as np

mp = mpmath.MPContext()
mp.dps = 400


def moments(method, X, y, weights=None, pooling=0, shrinkage=0):
    """The sizes, means and covariances of the groups."""
    weights = np.ones(len(X)) if weights is None else np.asarray(weights, dtype=float)
    sizes, means, scatters = [], [], []
    for label in sorted(set(y.tolist())):
        rows = [(mp.mpf(w), row) for w, row, own in zip(weights, X, y, strict=True) if own == label]
        sizes.append(mp.fsum(w for w, _ in rows))
        means.append(sum((w * row for w, row in rows), 0 * X[0]) / sizes[-1])
        scatters.append(sum((w * (row - means[-1]) * (row - means[-1]).T for w, row in rows), mp.zeros(len(X[0]))))
    pooled = sum(scatters[1:], scatters[0]) / (sum(sizes) - len(sizes))
    covariances = [
        pooled if method == "lda" or pooling == 1 else (1 - mp.mpf(pooling)) * own / (size - 1) + pooling * pooled
        for own, size in zip(scatters, sizes, strict=True)
    ]
    shares = map(mp.mpf, np.broadcast_to(shrinkage, len(sizes)).astype(float))
    diagonals = [mp.diag([own[j, j] for j in range(own.rows)]) for own in covariances]
    shrunk = [(1 - t) * own + t * target for t, own, target in zip(shares, covariances, diagonals, strict=True)]
    return sizes, means, shrunk


def log_posterior(method, X, y, priors=None, at=None, **options):
    X, y = np.asarray(X, dtype=float), np.asarray(y)
    units = mp.diag([1 / mp.mpf(size) for size in np.abs(X).max(axis=0)])
    sizes, means, covariances = moments(method, [units * mp.matrix(row.tolist()) for row in X], y, **options)
    priors = [size / sum(sizes) for size in sizes] if priors is None else list(map(mp.mpf, priors))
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
