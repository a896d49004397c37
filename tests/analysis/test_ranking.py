"""ROC curves, against scikit-learn."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score, roc_curve

import symdiscrim as sd
from symdiscrim import datasets


@pytest.mark.parametrize("decimals", [0, 9])
def test_the_curve_and_its_area_with_and_without_ties(decimals):
    random = np.random.default_rng(0)
    y = random.choice(["ill", "well"], 200)
    scores = (random.normal(size=200) + (y == "well")).round(decimals)
    found, (false, true, thresholds) = sd.roc(y, scores), roc_curve(y == "well", scores, drop_intermediate=False)
    assert found.positive == "well"
    assert found.auc == pytest.approx(roc_auc_score(y, scores), rel=1e-13)
    np.testing.assert_allclose([found.false_positive_rate, found.true_positive_rate], [false, true])
    assert found.thresholds.tolist() == thresholds[1:].tolist()


@pytest.mark.parametrize("method", ["lda", "qda"])
def test_each_estimate_of_two_groups_has_a_curve(method):
    analysis = sd.analyze(datasets.path("finance"), "y", method=method)
    for key, estimate in {method: analysis.resubstitution, f"{method}_holdout": analysis.holdout}.items():
        expected = roc_auc_score(estimate.actual, -estimate.posterior[:, 0])
        given = analysis.to_dict()["confusion"][key]["roc"]
        assert given["auc"] == pytest.approx(expected)
        assert np.trapezoid(given["true_positive_rate"], given["false_positive_rate"]) == pytest.approx(expected)
    assert sd.analyze(datasets.path("iris"), "Species").resubstitution.roc is None


def test_posteriors_that_round_to_one_are_still_ranked():
    x = np.r_[np.tile([-1.0, 0, 1], 100), 30, np.tile([19.0, 20, 21], 100), 31, 32]
    found = sd.analyze({"x": x, "g": [0] * 301 + [1] * 302}, "g").resubstitution
    assert found.posterior[300, 1] == found.posterior[-1, 1] == 1
    assert found.roc.auc == pytest.approx(roc_auc_score(found.actual, x), rel=1e-13)


@pytest.mark.parametrize(
    ("actual", "scores", "cause"),
    [
        ([0, 0], [1, 2], "they are of 1"),
        ([0, 1], [1], "shapes"),
        ([0, 1], [1, np.nan], "row 2"),
        ([0, 1], "ab", "shapes"),
    ],
)
def test_bad_input_is_named(actual, scores, cause):
    with pytest.raises(sd.DataError, match=cause):
        sd.roc(actual, scores)
