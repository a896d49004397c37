import numpy as np


class BinaryLDA:
    def fit(self, x: np.ndarray, t: np.ndarray) -> "BinaryLDA":
        x, t = np.asarray(x, dtype=float), np.asarray(t)
        self.classes_ = np.unique(t)
        if len(self.classes_) != 2:
            raise ValueError(f"expected 2 classes, got {len(self.classes_)}")
        neg, pos = x[t == self.classes_[0]], x[t == self.classes_[1]]
        m0, m1 = neg.mean(axis=0), pos.mean(axis=0)
        cov = ((neg - m0).T @ (neg - m0) + (pos - m1).T @ (pos - m1)) / (len(x) - 2)
        self.w = np.linalg.solve(cov, m1 - m0)
        self.b = -self.w @ (m0 + m1) / 2 + np.log(len(pos) / len(neg))
        return self

    def decision_function(self, x: np.ndarray) -> np.ndarray:
        return np.asarray(x) @ self.w + self.b

    def predict(self, x: np.ndarray) -> np.ndarray:
        return self.classes_[(self.decision_function(x) > 0).astype(int)]
