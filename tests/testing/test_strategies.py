"""The strategies give what they promise, and shrink to small integers."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import Phase, find, given, settings, strategies as st

from symdiscrim.testing import LAWS, Classifier, check_law, strategies

SEEDED = settings(max_examples=25, deadline=None, derandomize=True, database=None)
SEARCH = settings(SEEDED, max_examples=300, phases=[Phase.generate])


def simplest(strategy, condition=lambda value: True):
    return find(strategy, condition, settings=settings(SEEDED, max_examples=300))


@SEEDED
@given(st.sampled_from([1, 10, 1e8]), st.data())
def test_spd_matrices_have_the_chosen_condition(condition, data):
    matrix = data.draw(strategies.spd_matrices(condition=condition))
    values = np.linalg.eigvalsh(matrix)
    assert (matrix == matrix.T).all()
    assert values[-1] / values[0] == pytest.approx(condition, rel=1e-6)


@SEEDED
@given(strategies.priors())
def test_priors_are_positive_and_sum_to_one(priors):
    assert priors.min() > 0
    assert priors.sum() == pytest.approx(1)


@SEEDED
@given(strategies.affine_maps(3))
def test_affine_maps_are_invertible(change):
    assert np.linalg.solve(change.matrix, change(np.ones(3)) - change.shift) == pytest.approx(1)


@SEEDED
@given(strategies.datasets("qda"))
def test_every_class_of_qda_data_has_full_rank(data):
    for label in data.classes:
        rows = data.X[data.y == label]
        assert np.linalg.matrix_rank(rows - rows[0]) == data.X.shape[1]


@pytest.mark.parametrize(
    "feature",
    [
        lambda data: data.y.dtype.kind == "U",
        lambda data: data.y.tolist() != sorted(data.y.tolist()),
        lambda data: len(data.classes) - 1 > data.X.shape[1],
        lambda data: data.counts.max() > 2 * data.counts.min(),
        lambda data: data.priors is not None,
    ],
)
def test_data_sets_reach_each_awkward_feature(feature):
    assert feature(find(strategies.datasets(), feature, settings=SEARCH))


@pytest.mark.parametrize("method", ["lda", "qda"])
@SEEDED
@given(st.data())
def test_our_own_models_keep_the_laws_on_drawn_extremes(method, source):
    data = source.draw(strategies.extreme_datasets(method))
    for law in LAWS:
        check_law(law, lambda priors: Classifier(priors, method), data.X, data.y, data.priors, data.points, method)


def test_values_shrink_to_small_integers():
    assert simplest(strategies.spd_matrices(2)).tolist() == [[1, 0], [0, 1]]
    assert simplest(strategies.spd_matrices(), lambda S: (S < 0).any()).tolist() == [[1, -1], [-1, 2]]
    assert simplest(strategies.priors()).tolist() == [0.5, 0.5]
    data = simplest(strategies.datasets())
    assert (data.X.tolist(), data.y.tolist(), data.priors) == ([[0], [1], [1], [1]], [0, 0, 1, 1], None)


@SEEDED
@given(
    strategies.from_context(
        [
            "let W: spd(p)",
            "let B: psd(p)",
            "let b: vector(p)",
            r"let \lambda: real",
            r"let \pi_g: positive for g in 1..G",
            r"assume B b = \lambda W b",
            r"assume b^T b > 0",
            r"assume \sum_{g=1}^G \pi_g = 1",
        ]
    )
)
def test_values_from_a_context_meet_its_assumptions(values):
    W, B, b = values["W"], values["B"], values["b"]
    assert b.shape == (values["p"],)
    assert b.any()
    assert np.allclose(B @ b, values[r"\lambda"] * W @ b, atol=1e-9 * np.abs(B).max() * np.abs(b).max())
    assert sum(values[rf"\pi_{{{g + 1}}}"] for g in range(values["G"])) == pytest.approx(1)


@SEEDED
@given(strategies.from_context("let Q: orthogonal(p)", sizes={"p": 3}, exact=True))
def test_exact_values_are_fractions_of_the_fixed_size(values):
    Q = values["Q"]
    assert isinstance(Q[0, 0], Fraction)
    assert (np.eye(3) == Q.T @ Q).all()


def test_values_from_a_context_shrink():
    values = simplest(strategies.from_context(["let A: matrix(p, p)"]), lambda v: (v["A"] != v["A"].T).any())
    assert values["p"] == 2
    assert set(values["A"].ravel()) <= {-1, 0, 1, 2}


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: strategies.from_context(["let a: positive", "assume a < 0"]), "no values"),
        (lambda: strategies.from_context(["let S: spd(p)"], sizes={"q": 2}), "q = 2"),
        (lambda: strategies.from_context(["let S: nonsense(p)"]), "one of the kinds"),
        (lambda: strategies.spd_matrices(1, condition=10), "at least 2"),
        (lambda: strategies.spd_matrices(condition=0), "condition"),
        (lambda: strategies.extreme_datasets(kinds=["huge"]), "kinds must be among"),
    ],
)
def test_an_impossible_request_is_named(make, words):
    with pytest.raises(ValueError, match=words):
        simplest(make())
