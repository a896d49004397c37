"""The estimators keep scikit-learn's contract, and answer as the fits do."""

import numpy as np
import pandas as pd
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_selection import RFE
from sklearn.model_selection import GridSearchCV, LeaveOneOut, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import symdiscrim as sd
from symdiscrim.estimators import LinearDiscriminant, QuadraticDiscriminant
from tests.analysis.references import load
from tests.analysis.test_regularization import table

X, y, _ = load("iris")


@parametrize_with_checks(
    [
        LinearDiscriminant(),
        LinearDiscriminant(shrinkage="auto", n_components=1),
        QuadraticDiscriminant(),
        QuadraticDiscriminant(pooling=0.5, shrinkage=0.1),
    ]
)
def test_the_checks_of_scikit_learn(estimator, check):
    check(estimator)


def test_the_options_reach_the_fit():
    costs, priors = [[0, 1, 1], [1, 0, 1], [50, 50, 0]], [0.2, 0.5, 0.3]
    linear = LinearDiscriminant(priors, shrinkage=0.2, discriminants=1, costs=costs).fit(X, y)
    fit = sd.lda(X, y, priors, shrinkage=0.2)
    np.testing.assert_allclose(linear.predict_proba(X), fit.posterior(X, discriminants=1))
    np.testing.assert_allclose(linear.transform(X), fit.scores(X))
    assert (linear.predict(X) == fit.predict(X, costs=costs, discriminants=1)).all()
    quadratic = QuadraticDiscriminant(priors, pooling=0.4, shrinkage="auto").fit(X, y)
    expected = sd.qda(X, y, priors, pooling=0.4, shrinkage="auto").log_posterior(X)
    np.testing.assert_allclose(quadratic.predict_log_proba(X), expected)


def test_the_coefficients_of_two_classes_give_the_log_odds():
    model = LinearDiscriminant().fit(X[30:100], y[30:100])
    np.testing.assert_allclose(X @ model.coef_[0] + model.intercept_, model.decision_function(X), atol=1e-10)
    theirs = LinearDiscriminantAnalysis(solver="lsqr").fit(X[30:100], y[30:100])
    np.testing.assert_allclose(model.coef_ * 70 / 68, theirs.coef_)
    assert RFE(LinearDiscriminant(), n_features_to_select=2).fit(X, y).score(X, y) > 0.9


@pytest.mark.parametrize(("make", "method"), [(LinearDiscriminant, sd.lda), (QuadraticDiscriminant, sd.qda)])
def test_a_pipeline_cross_validates_as_the_closed_form(make, method):
    pipeline = make_pipeline(StandardScaler(), make("equal"))
    found = cross_val_predict(pipeline, X[::3], y[::3], cv=LeaveOneOut(), method="predict_proba")
    np.testing.assert_allclose(found, method(X[::3], y[::3], "equal").leave_one_out().posterior, atol=1e-10)


def test_the_scores_feed_a_pipeline_of_frames():
    frame = pd.DataFrame(X, columns=list("abcd"))
    pipeline = make_pipeline(LinearDiscriminant(n_components=1), KNeighborsClassifier()).set_output(transform="pandas")
    assert pipeline.fit(frame, y).score(frame, y) > 0.95
    assert list(pipeline[0].transform(frame)) == ["lineardiscriminant0"]
    assert pipeline[0].model_.variables == list("abcd")


@pytest.mark.parametrize("estimator", [LinearDiscriminant(), QuadraticDiscriminant(pooling=0.5)])
def test_a_grid_search_prefers_shrinkage_where_rows_are_few(estimator):
    random = np.random.default_rng(0)
    labels = np.arange(60) % 2
    rows = random.normal(size=(60, 40)) + labels[:, None] / 2
    search = GridSearchCV(estimator, {"shrinkage": [None, "auto"]}, scoring="roc_auc", error_score="raise")
    assert search.fit(rows, labels).best_params_ == {"shrinkage": "auto"}


@pytest.mark.parametrize(
    ("estimator", "cause"),
    [
        (LinearDiscriminant(n_components=3), "n_components must be a whole number from 1 to 2"),
        (LinearDiscriminant(discriminants=0), "discriminants must be"),
        (LinearDiscriminant(costs=[[0, 1], [1, 0]]), "must be 3 × 3"),
        (QuadraticDiscriminant(pooling=2), "the pooling is"),
    ],
)
def test_bad_options_are_refused_by_fit(estimator, cause):
    with pytest.raises(sd.DataError, match=cause):
        estimator.fit(X, y)


def test_bad_data_are_refused_as_by_the_fits():
    with pytest.raises(sd.DataError, match="too few"):
        LinearDiscriminant().fit(*table(10, 17))
    with pytest.raises(sd.DataError, match="mapping"):
        LinearDiscriminant([0.2, 0.3, 0.5]).fit(X, pd.Categorical(y, sorted(set(y))[::-1], ordered=True))
