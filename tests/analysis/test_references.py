"""Every figure that R computes for the three data sets, in all three arithmetics."""

import numpy as np
import pytest

import symdiscrim as sd
from tests.analysis.references import NAMES, assert_matches, load

ARITHMETICS = {"float": {}, "digits": {"digits": 25}, "exact": {"exact": True}}
CASES = [(name, "float") for name in NAMES] + [("iris", "digits"), ("finance", "digits"), ("unbalanced", "exact")]


@pytest.fixture(params=CASES, ids="-".join)
def case(request):
    name, arithmetic = request.param
    X, y, reference = load(name)
    return X, y, reference, {"variables": reference["variables"], **ARITHMETICS[arithmetic]}


def check_classification(fit, X, expected):
    assert_matches(fit.priors, expected["priors"])
    assert_matches(fit.posterior(X), expected["posterior"])
    assert fit.predict(X).tolist() == expected["predicted"]
    left_out = fit.leave_one_out()
    assert_matches(left_out.posterior, expected["loo_posterior"])
    assert_matches(np.exp(left_out.log_posterior.astype(float)), expected["loo_posterior"])
    assert left_out.predicted.tolist() == expected["loo_predicted"]


def signs(fit, expected):
    return np.sign((fit.scaling.astype(float) * expected["scaling"]).sum(axis=0))


@pytest.mark.parametrize("method", [sd.lda, sd.qda])
def test_moments(case, method):
    X, y, reference, options = case
    fit = method(X, y, **options)
    assert fit.classes.tolist() == reference["classes"]
    for key in ["counts", "priors", "means", "within", "between", "pooled_covariance", "group_covariances"]:
        assert_matches(getattr(fit, key), reference[key])
    assert_matches(fit.grand_mean, X.mean(axis=0))
    assert_matches(fit.total, np.cov(X.T) * (len(X) - 1))


@pytest.mark.parametrize("key", ["lda", "lda_prior"])
def test_linear(case, key):
    X, y, reference, options = case
    expected = reference[key]
    fit = sd.lda(X, y, None if key == "lda" else expected["priors"], **options)
    check_classification(fit, X, expected)
    for name in ["centre", "svd", "eigenvalues", "proportion_of_trace"]:
        assert_matches(getattr(fit, name), expected[name])
    for name in ["scaling", "constants", "centroids"]:
        assert_matches(getattr(fit, name).astype(float) * signs(fit, expected), expected[name])
    assert_matches(fit.scores(X).astype(float) * signs(fit, expected), expected["scores"], floor=0.1)


def test_functions_and_interpretation(case):
    X, y, reference, options = case
    fit = sd.lda(X, y, **options)
    for name, expected in reference["classification_functions"].items():
        assert_matches(getattr(fit.classification_functions, name), expected)
    assert_matches(fit.canonical_correlations, reference["canonical"]["correlations"])
    for name in ["standardized", "structure", "structure_total"]:
        assert_matches(getattr(fit, name).astype(float) * signs(fit, reference["lda"]), reference["canonical"][name])


def test_quadratic(case):
    X, y, reference, options = case
    fit = sd.qda(X, y, **options)
    check_classification(fit, X, reference["qda"])
    assert_matches(fit.log_determinants, reference["qda"]["log_determinants"])


def check_figures(actual, expected):
    for key, value in expected.items():
        if isinstance(value, dict):
            check_figures(actual[key], value)
        elif key == "variables":
            assert actual[key] == value
        else:
            assert_matches(actual[key], value, 1e-10)


@pytest.mark.parametrize("test", ["box_m", "univariate", "manova", "bartlett"])
def test_significance(case, test):
    X, y, reference, options = case
    check_figures(getattr(sd, test)(X, y, **options).to_dict(), reference[test])


@pytest.mark.parametrize("name", NAMES)
def test_forward_selection(name):
    X, y, reference = load(name)
    check_figures(sd.stepwise(X, y, variables=reference["variables"]).to_dict(), reference["stepwise"])
