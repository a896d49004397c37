"""What an audit reports, and how it treats awkward classifiers and arguments."""

import json
from functools import partial

import numpy as np
import pytest

from symdiscrim.testing import LAWS, audit, check_law
from tests.testing.bugs import BUGS
from tests.testing.classifiers import CORRECT, Plain, variant

X, Y = [[0], [1], [2], [4], [6], [8]], [0, 0, 0, 1, 1, 1]


def quick(make, *laws, **options):
    return audit(make, **{"extremes": False, "examples": 8, **options}, laws=laws or None)


def test_a_failure_gives_the_law_the_values_the_cause_and_a_minimal_example():
    report = quick(BUGS["divides by n"].make, "normal_densities")
    failure = report.failures["normal_densities"]
    for part in (failure.law.words, failure.law.symbols, "actual:", "expected:", "behaves as if dividing by n"):
        assert part in str(report)
    data = failure.truth.data
    assert data.X.shape == (4, 1)
    assert len(data.points) == 1
    assert set(data.X.ravel()) <= {0, 1, 2}
    assert not report.ok
    assert not report


@pytest.mark.parametrize(
    "name", ["covariance weighted by priors", "ridge of 1e-9", "labels sorted as text", "p scores"]
)
def test_each_example_fails_again_when_pasted_and_passes_once_the_bug_is_mended(name):
    report = quick(BUGS[name].make, BUGS[name].law, "units")
    assert report.failures
    for law, failure in report.failures.items():
        with pytest.raises(AssertionError, match=f"{law}: failed"):
            exec(failure.example, {"make": BUGS[name].make})
        exec(failure.example, {"make": Plain})


def test_the_example_imports_a_factory_that_can_be_imported():
    example = quick(Plain, "normal_densities", divisor="n").failures["normal_densities"].example
    with pytest.raises(AssertionError, match="dividing by n - G"):
        exec(example, {})


def test_a_seed_fixes_the_report():
    first, again, other = (quick(BUGS["scores rotated"].make, "eigen_equation", seed=s).to_dict() for s in (1, 1, 2))
    assert first == again
    assert first["laws"] != other["laws"]
    assert json.loads(json.dumps(first, allow_nan=False)) == first


def test_a_law_that_does_not_apply_is_skipped_and_not_passed():
    report = quick(CORRECT["lda, bare"])
    reasons = {name: report.outcomes[name].reason for name in report.skipped}
    assert reasons["scores_centred"] == "the classifier has no transform"
    assert reasons["log_posteriors_agree"] == "the classifier has no predict_log_proba"
    assert reasons["refuses_negative_priors"] == "extremes are off"
    assert sorted(report.passed + report.skipped) == sorted(LAWS)


def test_an_attribute_that_raises_breaks_its_law_and_not_the_audit():
    make = variant(Plain, explained_variance_ratio_=property(lambda self: 1 / 0))
    assert quick(make, "explained_shares", "units").failed == ["explained_shares"]


def test_an_audit_that_tested_nothing_is_not_ok():
    report = quick(CORRECT["lda, bare"], "scores_centred")
    assert (report.ok, report.failed) == (False, [])


def test_a_wrong_model_breaks_no_law_that_it_keeps():
    report = quick(BUGS["diagonal covariance"].make, "row_order", "renaming", "units", "linear_log_odds", examples=40)
    assert report.ok, str(report)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda priors: None, "no attribute 'fit'"),
        (variant(Plain, fit=lambda self, X, y: 1 / 0), "ZeroDivisionError"),
        (variant(Plain, predict_proba=lambda self, X: None), "real numbers"),
        (variant(Plain, predict_proba=lambda self, X: np.ones((len(X), 1))), "number of columns"),
        (variant(Plain, predict_proba=lambda self, X: np.ones((len(X) + 1, 2))), "shape"),
        (variant(Plain, predict_proba=lambda self, X: self.logs(X) * np.nan), "finite numbers"),
    ],
)
def test_a_classifier_that_gives_no_answer_breaks_one_law(make, words):
    report = quick(make, examples=2)
    assert (report.failed, report.passed) == (["accepts_valid_data"], [])
    assert words in str(report)


def test_a_failure_at_the_extremes_names_them():
    failure = audit(Plain, examples=20, laws=["origin"]).failures["origin"]
    assert "offset" in failure.extremes
    assert "far_points" not in failure.extremes


def test_check_law_says_whether_the_law_applied():
    assert check_law("change_of_priors", Plain, X, Y) is True
    assert check_law("scores_uncorrelated", Plain, X, Y) is False
    assert check_law("change_of_priors", Plain, [[1]] * 6, Y) is False


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: audit(Plain, method="LDA"), "method must be one of lda, qda"),
        (lambda: audit(Plain, divisor="n-1"), "divisor must be one of"),
        (lambda: audit(Plain, examples=0), "at least 1"),
        (lambda: audit(Plain, laws=["nonsense"]), "a law must be one of"),
        (lambda: audit(Plain()), "from priors to an unfitted classifier"),
        (lambda: check_law("units", Plain, [0, 1, 2, 4, 6, 8], Y), "shapes"),
        (lambda: check_law("units", Plain, X, [0] * 6), "two classes"),
        (lambda: check_law("units", Plain, X, Y, points=[[np.nan]]), "finite"),
        (lambda: check_law("units", Plain, X, Y, priors=[0.5, 0.4]), "sum to 1"),
    ],
)
def test_a_bad_argument_is_named(call, words):
    with pytest.raises((TypeError, ValueError), match=words):
        call()


class WithoutPriors(Plain):
    def __init__(self, ridge=0.0):
        super().__init__()
        assert ridge == 0


@pytest.mark.parametrize("make", [WithoutPriors, partial(WithoutPriors)], ids=["class", "partial"])
def test_priors_go_to_no_other_parameter(make):
    report = quick(make)
    assert report.ok, str(report)
    assert report.outcomes["normal_densities"].examples == 8
    assert report.outcomes["change_of_priors"].reason == "the classifier takes no priors"
    assert not check_law("normal_densities", make, X, Y, priors=[0.9, 0.1])


def test_a_fault_is_found_and_explained_without_priors():
    class Biased(WithoutPriors):
        divisor = "n"

    report = quick(Biased, "normal_densities")
    assert "dividing by n" in report.failures["normal_densities"].cause


def test_priors_need_not_be_the_first_parameter():
    class Second(Plain):
        def __init__(self, ridge=0.0, priors=None):
            super().__init__(priors)

    assert quick(Second, "change_of_priors").ok
