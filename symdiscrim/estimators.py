"""`sd.lda` and `sd.qda` as scikit-learn estimators."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from .analysis import lda, qda
from .analysis.columns import declared_order
from .analysis.labels import Categories
from .analysis.regularization import Shrinkage

try:
    from sklearn.base import BaseEstimator, ClassifierMixin, ClassNamePrefixFeaturesOutMixin, TransformerMixin
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError("The estimators need scikit-learn: pip install scikit-learn (the 'sklearn' extra)") from error

__all__ = ["LinearDiscriminant", "QuadraticDiscriminant"]


class _Discriminant(ClassifierMixin, BaseEstimator, ABC):
    costs: Any

    @abstractmethod
    def _fit(self, X: np.ndarray, y: Categories, variables: list[str] | None) -> Any: ...

    def _rule(self) -> dict[str, Any]:
        """The keywords that choose the posteriors."""
        return {}

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        order = declared_order(y)
        rows, labels = validate_data(self, X, y, ensure_min_samples=2)
        check_classification_targets(labels)
        names = self.feature_names_in_.tolist() if hasattr(self, "feature_names_in_") else None
        model = self._fit(rows, Categories(labels, order), names)
        if self.costs is not None:
            model.predict(rows[:1], costs=self.costs)  # so that bad costs are refused now
        self.model_ = model
        self.classes_, self.priors_, self.means_ = model.classes.copy(), model.priors, model.means
        self.shrinkage_ = model.shrinkage
        return self

    def _rows(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self, "model_")
        return validate_data(self, X, reset=False)

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The most probable class of each row, or with `costs` that of least expected cost."""
        rows = self._rows(X)
        return self.model_.predict(rows, costs=self.costs, **self._rule())

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        rows = self._rows(X)
        return self.model_.posterior(rows, **self._rule())

    def predict_log_proba(self, X: ArrayLike) -> np.ndarray:
        rows = self._rows(X)
        return self.model_.log_posterior(rows, **self._rule())

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """The log posteriors; with two classes, the log odds of the second."""
        logs = self.predict_log_proba(X)
        return logs[:, 1] - logs[:, 0] if len(self.classes_) == 2 else logs


class LinearDiscriminant(ClassNamePrefixFeaturesOutMixin, TransformerMixin, _Discriminant):
    """The linear rule, and its canonical scores. `model_` is the fit that `sd.lda` returns.

    `n_components` limits the scores that `transform` gives, and `discriminants` those that classify.
    """

    def __init__(
        self,
        priors: Any = None,
        *,
        shrinkage: Shrinkage = None,
        n_components: int | None = None,
        discriminants: int | None = None,
        costs: Any = None,
    ) -> None:
        self.priors, self.shrinkage, self.costs = priors, shrinkage, costs
        self.n_components, self.discriminants = n_components, discriminants

    def _fit(self, X: np.ndarray, y: Categories, variables: list[str] | None) -> Any:
        model = lda(X, y, self.priors, shrinkage=self.shrinkage, variables=variables)
        for name in ("n_components", "discriminants"):
            model.require_discriminants(getattr(self, name), name)
        self._n_features_out = self.n_components or len(model.eigenvalues)
        self.scalings_ = model.scaling[:, : self._n_features_out]
        self.explained_variance_ratio_ = model.proportion_of_trace[: self._n_features_out]
        functions = model.difference() if len(model.classes) == 2 else model.classification_functions
        self.coef_, self.intercept_ = (
            np.atleast_2d(functions.coefficients),
            np.atleast_1d(functions.constants_with_prior),
        )
        return model

    def _rule(self) -> dict[str, Any]:
        return {"discriminants": self.discriminants}

    def transform(self, X: ArrayLike) -> np.ndarray:
        rows = self._rows(X)
        return self.model_.scores(rows)[:, : self._n_features_out]


class QuadraticDiscriminant(_Discriminant):
    """The quadratic rule. `model_` is the fit that `sd.qda` returns."""

    def __init__(
        self, priors: Any = None, *, pooling: float | None = None, shrinkage: Shrinkage = None, costs: Any = None
    ) -> None:
        self.priors, self.pooling, self.shrinkage, self.costs = priors, pooling, shrinkage, costs

    def _fit(self, X: np.ndarray, y: Categories, variables: list[str] | None) -> Any:
        return qda(X, y, self.priors, pooling=self.pooling, shrinkage=self.shrinkage, variables=variables)
