import numpy as np
from collections import namedtuple

Projection = namedtuple("Projection", "origin basis")


def fit(X, y):
    X = np.asarray(X, dtype=float)
    _, idx = np.unique(y, return_inverse=True)
    G = idx.max() + 1
    origin = X.mean(axis=0)
    fitted = np.array([X[idx == g].mean(axis=0) for g in range(G)])[idx]
    W = (X - fitted).T @ (X - fitted) / len(X)
    B = (fitted - origin).T @ (fitted - origin) / len(X)
    Li = np.linalg.inv(np.linalg.cholesky(W))
    _, V = np.linalg.eigh(Li @ B @ Li.T)
    V = V[:, ::-1][:, :G - 1]
    return Projection(origin, Li.T @ V)


def transform(model, X):
    X = np.asarray(X, dtype=float)
    return (X - model.origin) @ model.basis
