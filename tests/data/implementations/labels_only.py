import numpy as np


class MyLDA:
    def fit(self, X_train, y_train):
        self.classes = np.unique(y_train)
        N, p = X_train.shape
        K = len(self.classes)
        self.pi = {}
        self.mu = {}
        sigma = np.zeros((p, p))
        for k in self.classes:
            rows = X_train[y_train == k]
            self.pi[k] = len(rows) / N
            self.mu[k] = np.mean(rows, axis=0)
            for r in rows:
                sigma += np.outer(r - self.mu[k], r - self.mu[k])
        self.sigma_inv = np.linalg.inv(sigma / (N - K))
        return self

    def _delta(self, x, k):
        a = self.sigma_inv @ self.mu[k]
        return x @ a - 0.5 * self.mu[k] @ a + np.log(self.pi[k])

    def predict(self, X_test):
        preds = []
        for x in X_test:
            preds.append(max(self.classes, key=lambda k: self._delta(x, k)))
        return np.array(preds)
