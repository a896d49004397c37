import numpy as np


class FisherProjector(object):
    def fit(self, samples, targets):
        samples = np.array(samples, dtype=float)
        targets = np.array(targets)
        groups = [samples[targets == t] for t in sorted(set(targets.tolist()))]
        self.mu = samples.mean(axis=0)

        within = sum((len(g) - 1) * np.atleast_2d(np.cov(g.T)) for g in groups)
        between = sum(len(g) * np.outer(g.mean(0) - self.mu, g.mean(0) - self.mu) for g in groups)

        vals, vecs = np.linalg.eig(np.linalg.inv(within) @ between)
        keep = np.argsort(-vals.real)[:len(groups) - 1]
        axes = np.real(vecs[:, keep])

        axes = axes / np.sqrt(np.diag(axes.T @ within @ axes))
        # orient the axes so that plots are reproducible
        flip = np.where((groups[0].mean(0) - self.mu) @ axes > 0, -1.0, 1.0)
        self.axes = axes * flip

    def transform(self, samples):
        return np.dot(np.array(samples) - self.mu, self.axes)
