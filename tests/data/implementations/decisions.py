import numpy as np


class LinearDiscriminant:
    """Gaussian classifier with a shared covariance matrix."""

    def fit(self, X, y):
        X = np.asarray(X, dtype=np.float64)
        self.classes_, codes = np.unique(y, return_inverse=True)
        member = np.eye(self.classes_.size)[codes]
        counts = member.sum(axis=0)
        self.means_ = member.T @ X / counts[:, np.newaxis]
        Xc = X - member @ self.means_
        self.covariance_ = Xc.T @ Xc / X.shape[0]
        self.coef_ = np.linalg.solve(self.covariance_, self.means_.T).T
        self.intercept_ = -0.5 * np.einsum("kp,kp->k", self.coef_, self.means_)
        self.intercept_ += np.log(counts / counts.sum())
        return self

    def decision_function(self, X):
        """Return one score per sample and class."""
        return np.asarray(X) @ self.coef_.T + self.intercept_

    def predict(self, X):
        return self.classes_[self.decision_function(X).argmax(axis=1)]
