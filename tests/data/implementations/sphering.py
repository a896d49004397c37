import numpy as np


class CanonicalVariates:
    """Canonical discriminant scores, computed by sphering the data."""

    def fit(self, data, grouping):
        data = np.asarray(data, dtype=float)
        self.levels_, g, sizes = np.unique(grouping, return_inverse=True, return_counts=True)
        n, ng = len(data), len(sizes)
        centroids = np.vstack([data[g == j].mean(0) for j in range(ng)])
        self.center_ = data.mean(0)

        resid = (data - centroids[g]) / np.sqrt(n - ng)
        _, s, vt = np.linalg.svd(resid, full_matrices=False)
        sphere = vt.T / s

        spread = np.sqrt(sizes)[:, None] * (centroids - self.center_)
        _, _, rot = np.linalg.svd(spread @ sphere, full_matrices=False)
        self.scaling_ = sphere @ rot[: ng - 1].T
        return self

    def transform(self, newdata):
        return (np.asarray(newdata, dtype=float) - self.center_) @ self.scaling_
