import numpy as np


class MahalanobisLDA:
    """Assigns each point to the closest class centre (all classes equally likely)."""

    def fit(self, pts, tags):
        pts, tags = np.asarray(pts, dtype=float), np.asarray(tags)
        self.names = list(dict.fromkeys(tags.tolist()))
        self.centres = [pts[tags == t].mean(0) for t in self.names]
        dev = np.concatenate([pts[tags == t] - c for t, c in zip(self.names, self.centres)])
        pooled = dev.T @ dev / (len(pts) - len(self.names))
        self.VI = np.linalg.pinv(pooled)
        return self

    def predict(self, pts):
        pts = np.asarray(pts, dtype=float)
        dist = [(((pts - c) @ self.VI) * (pts - c)).sum(1) for c in self.centres]
        return [self.names[i] for i in np.argmin(dist, axis=0)]
