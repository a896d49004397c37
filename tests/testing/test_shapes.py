"""The audit takes code as people write it, tells a convention from a fault, and reports each fault once."""

from functools import partial

import numpy as np
import pytest

from symdiscrim.testing import audit, check_law
from tests.testing.bugs import BUGS
from tests.testing.classifiers import Plain, variant
from tests.testing.shapes import SHAPES, Fisher, Margin, NearestMean, Numbered, Projection, answer, learn


def quick(make, **options):
    return audit(make, **{"extremes": False, "examples": 13, **options})


@pytest.mark.parametrize("name", SHAPES)
def test_correct_code_passes_unadapted(name):
    shape = SHAPES[name]
    report = quick(shape.right, examples=30, **shape.options)
    assert report.ok, str(report)
    assert "; ".join(report.audited) == shape.audited
    assert len(report.passed) >= 10


@pytest.mark.parametrize(("name", "cause"), [(name, cause) for name in SHAPES for cause in SHAPES[name].faults])
def test_a_fault_is_reported_once_with_its_cause(name, cause):
    shape = SHAPES[name]
    faulty = shape.with_fault(cause)
    report = quick(faulty, **shape.options)
    (finding,) = report.findings
    assert (finding.kind, finding.laws) == ("fault", report.failed)
    assert cause in finding.cause
    assert str(report).count("likely cause") == 1
    with pytest.raises(AssertionError, match=f"{finding.laws[0]}: failed"):
        exec(finding.failure.example, {"make": faulty})
    exec(finding.failure.example, {"make": shape.right})


@pytest.mark.parametrize(
    ("make", "asked", "option", "value"),
    [
        (BUGS["divides by n"].make, {}, "divisor", "n"),
        (BUGS["divides by n - 1"].make, {}, "divisor", "any"),
        (BUGS["equal priors by default"].make, {}, "default_priors", "equal"),
        (BUGS["B ignores priors"].make, {"scores": "any"}, "between", "sizes"),
        (Projection, {}, "scores", "any"),
        (BUGS["p scores"].make, {}, "score_count", "any"),
        (variant(Plain, find_scaling=lambda self: Plain.find_scaling(self)[:, :1]), {}, "score_count", "any"),
        (Fisher, {"default_priors": "shares"}, "default_priors", "equal"),
        (Numbered, {"labels": "any"}, "labels", "0..G-1"),
    ],
)
def test_a_convention_is_named_with_the_option_that_allows_it(make, asked, option, value):
    report = quick(make, **asked)
    (finding,) = report.findings
    assert (report.ok, finding.kind, finding.option) == (False, "convention", f'{option}="{value}"')
    assert f"--{option.replace('_', '-')} {value}" in str(report)
    with pytest.raises(AssertionError, match="not a fault"):
        exec(finding.failure.example, {"make": make})
    assert quick(make, **asked | {option: value}).ok


def test_a_fault_and_a_convention_are_reported_apart():
    fault, convention = quick(SHAPES["only transform"].with_fault("an SVD")).findings
    assert ("SVD" in fault.cause, fault.option, convention.option) == (True, None, 'scores="any"')


def test_two_faults_are_two_findings():
    make = variant(BUGS["scores in ascending order"].make, decide=lambda m, X: m.log_densities(X) + m.priors)
    causes = [finding.cause for finding in quick(make).findings]
    assert len(causes) == 2
    assert "instead of its logarithm" in causes[0] and "ascending" in causes[1]


@pytest.mark.parametrize(
    "name", ["at most two scores", "scores rotated", "scores centred on the batch", "total covariance"]
)
def test_free_scores_excuse_only_scale_and_centre(name):
    assert [finding.kind for finding in quick(BUGS[name].make, scores="any").findings] == ["fault"]


class FromOne(Numbered):
    def train(self, X, y):
        super().train(X, y - 1)

    def classify(self, X):
        return super().classify(X) + 1


def test_labels_from_one_are_a_fault_unless_they_are_declared():
    (finding,) = quick(FromOne).findings
    assert (finding.kind, 'labels="1..G"' in finding.cause) == ("fault", True)
    assert quick(FromOne, labels="1..G").ok


def test_code_that_answers_with_any_labels_must_be_right_with_them():
    make = variant(Plain, predict_proba=None, predict_log_proba=None, transform=None)
    make.find_means = lambda self: np.array(Plain.find_means(self))[self.labels.astype(int) % self.G]
    assert "assumed to be 0..G-1" in quick(make).findings[0].cause


def test_code_that_loses_a_class_is_not_taken_for_code_for_two():
    make = variant(Numbered, classify=lambda self, X: (X @ self.slopes + self.constants)[:, :3].argmax(axis=1))
    assert "bayes_rule" in quick(make).failed


def test_a_reversed_decision_function_is_a_convention_only_beside_predict():
    steps = {"decision_function": lambda self, X: -Margin.decision_function(self, X)}
    assert quick(variant(Margin, predict=lambda self, X: -Margin.predict(self, X), **steps)).ok
    assert "sign were reversed" in quick(variant(Margin, predict=None, **steps)).findings[0].cause


def test_columns_may_follow_the_classifiers_own_list_of_labels():
    def fit(self, X, y):
        Plain.fit(self, X, y)
        del self.classes_

    make = variant(
        Plain, fit=fit, __init__=lambda self: Plain.__init__(self), find_classes=lambda m, y: np.unique(y)[::-1]
    )
    assert quick(make).ok


@pytest.mark.parametrize(
    ("make", "options"),
    [
        (lambda: NearestMean(), {}),
        (lambda priors: NearestMean(), {}),
        (lambda priors: Projection(2), {"scores": "any"}),
        (partial(Projection, n_components=1), {"scores": "any"}),
        (variant(Numbered, __init__=lambda self, K: None), {}),
        (lambda X, y: Plain().fit(X, y), {}),
        ((lambda X, y: Plain().fit(X, y), lambda model, X: model.predict(X)), {}),
        ((learn, lambda X, means, labels, S, shares: answer(X, labels, means, S, shares)), {"method": "qda"}),
        (variant(Plain, find_priors=lambda self: np.asarray(self.given) + 0.0), {}),
    ],
)
def test_other_ways_to_hand_over_correct_code(make, options):
    report = quick(make, **options)
    assert report.ok, str(report)


def test_labels_alone_are_not_blamed_for_a_ridge_that_only_guards_the_inverse():
    def guarded(size):
        steps = {"find_covariance": lambda self: Plain.find_covariance(self) + size * np.eye(self.p), "divisor": "n"}
        return variant(Plain, predict_proba=None, predict_log_proba=None, transform=None, **steps)

    assert quick(guarded(1e-6), examples=60).ok
    assert "ridge of 0.001" in quick(guarded(1e-3), examples=60).findings[0].cause


def test_a_crash_is_placed_in_the_users_code():
    (finding,) = quick(variant(Projection, fit=lambda self, X, y: np.linalg.inv(X))).findings
    assert finding.cause.startswith("an exception at test_shapes.py, line")


def test_a_law_does_not_apply_beyond_the_classifiers_limits():
    X = [[0, 1], [1, 0], [2, 2], [4, 5], [6, 3], [8, 9]]
    assert check_law("bayes_rule", Fisher, X, list("aaabbb")) is True
    assert check_law("bayes_rule", Fisher, X, list("aabbcc")) is False


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: audit(learn, answer), "one tuple"),
        (lambda: audit(learn), "cannot be asked about new points"),
        (lambda: audit(variant(object, solve=learn)), "no method fit"),
        (lambda: audit(variant(Plain, fit=lambda self, X, y, rate: 0)), "required argument: 'rate'"),
        (lambda: audit(np.linalg), "cannot tell what to audit"),
        (lambda: audit(Plain, scores="free"), "scores must be one of standard, any"),
        (lambda: audit(Plain, labels="text"), "labels must be one of"),
    ],
)
def test_what_cannot_be_audited_is_not_blamed(call, words):
    with pytest.raises((TypeError, ValueError), match=words):
        call()
