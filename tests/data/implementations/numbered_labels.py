import numpy as np


class GaussianDiscriminant:
    """Shared-covariance Gaussian model. Targets are the integers 0, 1, ..., K-1."""

    def fit(self, inputs, target):
        m, self.dim = inputs.shape
        self.K = int(target.max()) + 1
        self.phi = np.bincount(target) / m
        self.mus = np.stack([inputs[target == k].mean(axis=0) for k in range(self.K)])
        err = inputs - self.mus[target]
        self.Sigma = err.T @ err / m
        return self

    def decision_function(self, inputs):
        """log p(x, k) for every class k."""
        P = np.linalg.inv(self.Sigma)
        norm = self.dim * np.log(2 * np.pi) + np.log(np.linalg.det(self.Sigma))
        out = np.empty((len(inputs), self.K))
        for k in range(self.K):
            z = inputs - self.mus[k]
            out[:, k] = -0.5 * (norm + np.sum(z @ P * z, axis=1)) + np.log(self.phi[k])
        return out

    def predict_proba(self, inputs):
        s = self.decision_function(inputs)
        p = np.exp(s - s.max(axis=1, keepdims=True))
        return p / p.sum(axis=1, keepdims=True)

    def predict(self, inputs):
        return self.decision_function(inputs).argmax(axis=1)
