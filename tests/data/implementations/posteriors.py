import numpy as np


class BayesLDA:
    """LDA classifier. `priors` follows the sorted labels; the default is the class frequencies."""

    def __init__(self, priors=None):
        self.priors = priors

    def fit(self, features, labels):
        features, labels = np.asarray(features, float), np.asarray(labels)
        self.labels_, nk = np.unique(labels, return_counts=True)
        if self.priors is None:
            self.weights_ = nk / nk.sum()
        else:
            self.weights_ = np.asarray(self.priors, float)
            if self.weights_.shape != nk.shape or not np.isclose(self.weights_.sum(), 1):
                raise ValueError("priors must have one entry per class and sum to 1")
        blocks = [features[labels == c] for c in self.labels_]
        self.locs_ = np.array([b.mean(axis=0) for b in blocks])
        covs = [np.atleast_2d(np.cov(b, rowvar=False)) for b in blocks]
        self.precision_ = np.linalg.inv(np.average(covs, axis=0, weights=nk - 1))
        return self

    def predict_proba(self, features):
        d = np.asarray(features, float)[:, None, :] - self.locs_
        z = np.log(self.weights_) - 0.5 * np.einsum("nki,ij,nkj->nk", d, self.precision_, d)
        e = np.exp(z - z.max(axis=1, keepdims=True))
        return e / e.sum(axis=1, keepdims=True)

    def predict(self, features):
        return self.labels_[np.argmax(self.predict_proba(features), axis=1)]
