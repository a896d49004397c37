"""Fisher's projection as two plain functions, with one mistake: `eigh` is for symmetric matrices."""

import numpy as np


def fit(X: np.ndarray, y: np.ndarray, n_components: int) -> np.ndarray:
    means = np.array([X[y == label].mean(axis=0) for label in y])
    within = (X - means).T @ (X - means)
    between = (means - X.mean(axis=0)).T @ (means - X.mean(axis=0))
    _, vectors = np.linalg.eigh(np.linalg.inv(within) @ between)
    return vectors[:, ::-1][:, :n_components]


def transform(X: np.ndarray, directions: np.ndarray) -> np.ndarray:
    return X @ directions
