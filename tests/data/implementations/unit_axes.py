import numpy as np


class LDA:
    def __init__(self, n_components=None):
        self.n_components = n_components
        self.linear_discriminants = None

    def fit(self, X, y):
        d = X.shape[1]
        labels = np.unique(y)
        mean_vectors = [X[y == cl].mean(axis=0) for cl in labels]
        overall_mean = X.mean(axis=0)

        S_W = np.zeros((d, d))
        for cl, mv in zip(labels, mean_vectors):
            S_W += (X[y == cl] - mv).T.dot(X[y == cl] - mv)

        S_B = np.zeros((d, d))
        for i, mv in enumerate(mean_vectors):
            n = X[y == labels[i]].shape[0]
            diff = (mv - overall_mean).reshape(d, 1)
            S_B += n * diff.dot(diff.T)

        eig_vals, eig_vecs = np.linalg.eig(np.linalg.inv(S_W).dot(S_B))
        idx = np.argsort(np.abs(eig_vals))[::-1]
        k = self.n_components or min(d, len(labels) - 1)
        self.linear_discriminants = eig_vecs[:, idx[:k]].real
        return self

    def transform(self, X):
        return X.dot(self.linear_discriminants)
