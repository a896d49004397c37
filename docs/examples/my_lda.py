"""A textbook LDA whose scores are not standard: they are centred on the plain mean of the class means."""

import numpy as np
import scipy.linalg
import scipy.special


class MyLDA:
    def __init__(self, priors: np.ndarray | None = None) -> None:
        self.priors = priors

    def fit(self, X: np.ndarray, y: np.ndarray) -> "MyLDA":
        self.classes_, codes, counts = np.unique(y, return_inverse=True, return_counts=True)
        self.priors_ = counts / len(y) if self.priors is None else self.priors
        self.means_ = np.array([X[y == label].mean(axis=0) for label in self.classes_])
        residuals = X - self.means_[codes]
        self.covariance_ = residuals.T @ residuals / (len(y) - len(counts))
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        coefficients = np.linalg.solve(self.covariance_, self.means_.T)
        constants = np.log(self.priors_) - (self.means_.T * coefficients).sum(axis=0) / 2
        return scipy.special.softmax(X @ coefficients + constants, axis=1)

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]

    def transform(self, X: np.ndarray) -> np.ndarray:
        centred = self.means_ - self.priors_ @ self.means_
        _, vectors = scipy.linalg.eigh(centred.T * self.priors_ @ centred, self.covariance_)
        return (X - self.means_.mean(axis=0)) @ vectors[:, ::-1][:, : len(centred) - 1]
