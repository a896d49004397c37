"""The audit finds scikit-learn's known faults, and lets its conventions be.

Each fault is first shown directly, and its test is skipped once a release has mended it.
"""

import numpy as np
import pytest

from symdiscrim import datasets
from symdiscrim.testing import audit

sklearn = pytest.importorskip("sklearn.discriminant_analysis")
pytestmark = pytest.mark.filterwarnings("ignore")

LINE = np.array([[0.0], [1], [2], [4], [6], [8]]), np.array([0, 0, 0, 1, 1, 1])
_columns, SPECIES = datasets.load("iris")
IRIS = np.column_stack(list(_columns.values()))


def factory(solver):
    if solver == "qda":
        return lambda priors: sklearn.QuadraticDiscriminantAnalysis(priors=priors)
    return lambda priors: sklearn.LinearDiscriminantAnalysis(solver=solver, priors=priors)


def accuracy(make, X):
    try:
        return make(None).fit(X, SPECIES).score(X, SPECIES)
    except np.linalg.LinAlgError:
        return 0


def priors_enter_the_covariance(make):
    return make([0.9, 0.1]).fit(*LINE).predict_proba([[4]])[0, 0] < 0.5


def shares_pass_one(make):
    return make([0.01, 0.01, 0.98]).fit(IRIS, SPECIES).explained_variance_ratio_[0] > 1


def tails_are_lost(make):
    return make(None).fit(*LINE).predict_log_proba([[20]])[0, 0] < -700


def scores_are_not_centred(make):
    return abs(make(None).fit(*LINE).transform(LINE[0]).mean()) > 1


def offset_matters(make):
    return accuracy(make, IRIS + 1e9) < 0.9


def units_matter(make):
    return accuracy(make, IRIS * [1e4, 1, 1e-4, 1e-4]) != accuracy(make, IRIS)


def small_units_are_refused(make):
    return accuracy(make, IRIS / 10) == 0


def far_class_hides_a_direction(make):
    return make(None).fit(IRIS + 1e5 * (SPECIES[0] == SPECIES)[:, None], SPECIES).transform(IRIS).shape[1] < 2


def collinearity_hides_a_direction(make):
    return accuracy(make, np.column_stack([IRIS[:, 1], IRIS[:, 1] + 1e-6 * IRIS[:, 3]])) < 0.9


def negative_priors_are_accepted(make):
    try:
        return np.isnan(make([-0.25, 1.25]).fit(*LINE).predict_proba([[4]])).any()
    except ValueError:
        return False


def divisor(make):
    """Which convention this release follows."""
    odds = np.diff(make(None).fit(*LINE).predict_log_proba([[3]]))[0, 0]
    if isinstance(make(None), sklearn.QuadraticDiscriminantAnalysis):
        return "n" if np.isclose(odds, 21 / 16 - np.log(2)) else "unbiased"
    return "n" if np.isclose(odds, -1.5) else "unbiased"


def run(solver, **options):
    return audit(factory(solver), "qda" if solver == "qda" else "lda", divisor(factory(solver)), **options)


@pytest.mark.parametrize(
    ("solver", "is_present", "law", "extreme"),
    [
        ("lsqr", priors_enter_the_covariance, "change_of_priors", None),
        ("eigen", priors_enter_the_covariance, "change_of_priors", None),
        ("eigen", shares_pass_one, "explained_shares", None),
        ("svd", tails_are_lost, "log_posteriors_in_tails", None),
        ("eigen", scores_are_not_centred, "scores_centred", None),
        ("lsqr", offset_matters, "origin", "offset"),
        ("eigen", offset_matters, "origin", "offset"),
        ("lsqr", units_matter, "units", "mixed_units"),
        ("qda", small_units_are_refused, "accepts_valid_data", "common_unit"),
        ("svd", far_class_hides_a_direction, "score_count", "far_class"),
        ("svd", collinearity_hides_a_direction, "normal_densities", "collinear"),
        ("qda", negative_priors_are_accepted, "refuses_negative_priors", None),
    ],
)
def test_a_known_fault_is_found(solver, is_present, law, extreme):
    if not is_present(factory(solver)):
        pytest.skip("this release of scikit-learn does not have the fault")
    report = run(solver, examples=60 if extreme else 10, laws=[law])
    assert report.failed == [law]
    assert extreme is None or extreme in report.failures[law].extremes


@pytest.mark.parametrize("solver", ["svd", "qda"])
def test_conventions_raise_no_alarm(solver):
    report = run(solver, extremes=False, examples=20)
    assert report.ok, str(report)
