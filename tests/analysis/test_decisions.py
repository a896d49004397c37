"""Costs, and prediction from the first discriminants."""

import numpy as np
import pandas as pd
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

import symdiscrim as sd
from tests.analysis import oracle
from tests.analysis.oracle import mp
from tests.analysis.references import load
from tests.analysis.test_regularization import CHANGES, table

IRIS, SPECIES, _ = load("iris")
COSTS = np.array([[0, 1, 4], [2, 0, 30], [7, 0.5, 0]])


@pytest.mark.parametrize("options", [{}, {"digits": 20}, {"exact": True}, {"shrinkage": 0.2}], ids=str)
@pytest.mark.parametrize("method", ["lda", "qda"])
def test_the_class_has_the_least_expected_cost_in_mpmath(method, options):
    X, y = table(45, 2)
    fit = getattr(sd, method)(X, y, **options)
    posterior = np.frompyfunc(mp.exp, 1, 1)(oracle.log_posterior(method, X, y, shrinkage=options.get("shrinkage", 0)))
    assert (
        fit.predict(X, costs=COSTS).tolist() == (posterior @ COSTS).argmin(axis=1).tolist() != fit.predict(X).tolist()
    )


def test_a_dear_mistake_is_avoided():
    fit = sd.lda(IRIS, SPECIES)
    chosen = fit.predict(IRIS, costs=[[0, 1, 1], [1, 0, 1], [1000, 1000, 0]])
    assert (chosen[SPECIES == "virginica"] == "virginica").all()
    assert (chosen == "virginica").sum() > 51


def test_costs_decide_where_posteriors_underflow_or_round_to_one():
    fit = sd.lda([-1, 0, 1, 99, 100, 101, 199, 200, 201], np.repeat([0, 1, 2], 3))
    assert fit.posterior([0]).tolist() == [[1, 0, 0]]
    assert fit.predict([0], costs=[[0, 0, 1], [1, 0, 1], [1, 1, 0]]).tolist() == [1]
    assert fit.predict([47], costs=[[5, 5, 9], [1, 0, 1], [1, 1, 0]]).tolist() == [1]


def test_costs_by_label():
    fit = sd.lda(IRIS, SPECIES)
    frame = pd.DataFrame(COSTS, fit.classes, fit.classes).iloc[[2, 0, 1], ::-1]
    for costs in (frame, frame.to_dict("index"), pd.DataFrame(COSTS)):
        assert (fit.predict(IRIS, costs=costs) == fit.predict(IRIS, costs=COSTS)).all()


def test_costs_in_a_list_are_refused_where_the_classes_have_two_orders():
    fit = sd.lda(IRIS, pd.Categorical(SPECIES, ["virginica", "setosa", "versicolor"], ordered=True))
    with pytest.raises(sd.DataError, match="costs in a list could follow either"):
        fit.predict(IRIS, costs=COSTS)


@pytest.mark.parametrize(
    ("costs", "cause"),
    [
        (COSTS[:2], "must be 3 × 3"),
        ([1, 2, 3], "must be 3 × 3"),
        (np.where(COSTS == 30, np.inf, COSTS), "calling class 'versicolor' class 'virginica' is not a finite"),
        (np.where(COSTS == 30, np.nan, COSTS), "not a finite"),
        ({"setosa": {"setosa": 0}}, "for each of the classes"),
        ([[0, 1, "x"]] * 3, "not a number"),
    ],
)
def test_bad_costs_are_named(costs, cause):
    with pytest.raises(sd.DataError, match=cause):
        sd.lda(IRIS, SPECIES).predict(IRIS, costs=costs)


def reduced_in_mpmath(X, y, priors, count, shrinkage):
    units = mp.diag([1 / mp.mpf(size) for size in abs(X).max(axis=0)])
    rows = [units * mp.matrix(row.tolist()) for row in X]
    _, means, (covariance, *_) = oracle.moments("lda", rows, y, shrinkage=shrinkage)
    priors = [mp.mpf(prior) / mp.fsum(priors) for prior in priors]
    whiten = mp.cholesky(covariance) ** -1
    centre = sum((prior * mean for prior, mean in zip(priors, means, strict=True)), 0 * rows[0])
    gaps = [mp.sqrt(prior) * whiten * (mean - centre) for prior, mean in zip(priors, means, strict=True)]
    project = mp.eigsy(-sum((gap * gap.T for gap in gaps), mp.zeros(X.shape[1])))[1][:, :count].T * whiten
    scores = [
        [mp.log(prior) - mp.norm(project * (row - mean)) ** 2 / 2 for prior, mean in zip(priors, means, strict=True)]
        for row in rows
    ]
    return [[score - mp.log(mp.fsum(map(mp.exp, own))) for score in own] for own in scores]


@pytest.mark.parametrize("shrinkage", [0, 0.3])
@pytest.mark.parametrize("count", [1, 2, 3])
@pytest.mark.parametrize("change", ["plain", "offset", "units"])
def test_the_first_discriminants_against_mpmath(change, count, shrinkage):
    X, y = table(32, 4, groups=4)
    X, priors = CHANGES[change](X), [0.1, 0.2, 0.3, 0.4]
    fit, expected = sd.lda(X, y, priors, shrinkage=shrinkage), reduced_in_mpmath(X, y, priors, count, shrinkage)
    assert oracle.error(fit.log_posterior(X, discriminants=count), expected) < 1e-10
    assert fit.predict(X, discriminants=count).tolist() == np.argmax(expected, axis=1).tolist()


def test_the_first_discriminants_give_the_rule_that_scikit_learns_scores_do():
    X, y = table(60, 5, groups=4)
    scores = LinearDiscriminantAnalysis(n_components=2).fit_transform(X, y)
    np.testing.assert_allclose(sd.lda(X, y).posterior(X, discriminants=2), sd.lda(scores, y).posterior(scores))


def test_fewer_discriminants_leave_the_fit_as_it_was():
    fit = sd.lda(IRIS, SPECIES, digits=20)
    before = fit.posterior(IRIS)
    assert (fit.predict(IRIS, discriminants=1) != SPECIES).sum() == 2
    assert (fit.posterior(IRIS) == before).all()


@pytest.mark.parametrize("count", [0, 3, 1.5, True, "1"])
def test_the_number_of_discriminants_is_checked(count):
    with pytest.raises(sd.DataError, match="from 1 to 2"):
        sd.lda(IRIS, SPECIES).predict(IRIS, discriminants=count)
