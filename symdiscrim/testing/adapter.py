"""Our own models, in the shape that the audit and scikit-learn expect."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

import symdiscrim

from .dataset import Method


class Classifier:
    """`symdiscrim.lda` or `symdiscrim.qda` behind `fit`, `predict` and `predict_proba`."""

    def __init__(self, priors: ArrayLike | None = None, method: Method = "lda") -> None:
        if method not in ("lda", "qda"):
            raise ValueError(f"method must be lda or qda; got {method!r}")
        self.priors, self.method = priors, method

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self.model_: Any = getattr(symdiscrim, self.method)(X, y, priors=self.priors)
        self.classes_ = np.asarray(self.model_.classes)
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        return self.model_.predict(X)

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        return self.model_.posterior(X)

    def predict_log_proba(self, X: ArrayLike) -> np.ndarray:
        return self.model_.log_posterior(X)

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """The log posteriors, or for two classes the log odds of the second."""
        logs = self.model_.log_posterior(X)
        return logs[:, 1] - logs[:, 0] if len(self.classes_) == 2 else logs

    def transform(self, X: ArrayLike) -> np.ndarray:
        if self.method == "qda":
            raise NotImplementedError("QDA has no discriminant scores")
        return self.model_.scores(X)

    @property
    def explained_variance_ratio_(self) -> np.ndarray:
        return self.model_.eigenvalues / self.model_.eigenvalues.sum()
