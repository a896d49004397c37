"""assert_proved and assert_implements."""

import sys

import numpy as np
import pytest

from symdiscrim.formulas import catalog
from symdiscrim.testing import assert_implements, assert_proved

SQUARES = ["let A, B: matrix(p, p)"]
NORMAL = [r"let \Sigma: spd(p)", r"let x, \mu: vector(p)"]
DISTANCE = r"(x - \mu)^T \Sigma^{-1} (x - \mu)"


def test_a_theorem_is_accepted():
    assert assert_proved("(A B)^T = B^T A^T", SQUARES).status == "proved"


@pytest.mark.parametrize(("claim", "words"), [("(A B)^T = A^T B^T", "refuted"), ("A + C = A", "invalid")])
def test_anything_short_of_a_proof_fails(claim, words):
    with pytest.raises(AssertionError, match=words):
        assert_proved(claim, SQUARES)


@pytest.mark.parametrize(
    ("function", "formula", "context"),
    [
        (lambda x, mu, Sigma: (x - mu) @ np.linalg.inv(Sigma) @ (x - mu), DISTANCE, NORMAL),
        (lambda Sigma, /, unused=3: np.linalg.slogdet(Sigma)[1], r"\log \det(\Sigma)", NORMAL),
        (lambda A, B: A @ B.T, "A B^T", SQUARES),
        (lambda a, lam: a / lam, r"a / \lambda", [r"let a, \lambda: real"]),
        (
            lambda x: sum(rows.sum(axis=0) for rows in x),
            r"\sum_{g=1}^G \sum_{i=1}^{n_g} x_{gi}",
            ["let x_{gi}: vector(p) for g in 1..G, i in 1..n_g"],
        ),
        (lambda x, m_g, S: (x - m_g / 2) @ np.linalg.solve(S, m_g), "linear_discriminant", ()),
        (lambda x, m, S: ((x - m / 2) * np.linalg.solve(S, m.T).T).sum(axis=1), "linear_discriminant", ()),
        (lambda x: x.mean(axis=0), "group_mean", ()),
        (lambda x: [rows.mean(axis=0) for rows in x], "group_mean", ()),
        (lambda delta: np.exp(delta) / np.exp(delta).sum(), catalog()["posterior"], ()),
        (lambda d, S, n_1, n_2: d @ np.linalg.solve(S, d) / (1 / n_1 + 1 / n_2), "hotelling_t2", ()),
        (lambda b, d, S: (b @ d) ** 2, "separation", ["assume b^T S b = 1"]),
        (catalog()["quadratic_discriminant"].lambdify("numpy"), "quadratic_discriminant", ()),
    ],
)
def test_a_right_function_passes(function, formula, context):
    assert_implements(function, formula, context, examples=36)


@pytest.mark.parametrize(
    ("function", "formula", "context", "words"),
    [
        (lambda x, mu, Sigma: (x - mu) @ Sigma @ (x - mu), DISTANCE, NORMAL, "expected"),
        (lambda x, mu, Sigma: ((x - mu) ** 2 / np.diag(Sigma)).sum(), DISTANCE, NORMAL, "expected"),
        (lambda Sigma: np.linalg.inv(Sigma + 1e-6 * np.eye(len(Sigma))), r"\Sigma^{-1}", NORMAL, "expected"),
        (lambda Sigma: np.linalg.inv(Sigma.astype(np.float32)), r"\Sigma^{-1}", NORMAL, "expected"),
        (lambda A, B: B @ A.T, "A B^T", SQUARES, "expected"),
        (lambda A: np.nan * A, "A", SQUARES, "nan"),
        (lambda A: A[3], "A", SQUARES, "IndexError"),
        (lambda x, m_g, S: (x - m_g) @ np.linalg.solve(S, m_g), "linear_discriminant", (), "expected"),
        (lambda a: 0, "1 / (a - a)", ["let a: real"], "no point"),
    ],
)
def test_a_wrong_function_fails(function, formula, context, words):
    with pytest.raises(AssertionError, match=words):
        assert_implements(function, formula, context, examples=36)


def test_the_failing_call_is_small_and_can_be_pasted():
    def product(A, B):
        return B @ A

    with pytest.raises(AssertionError) as failure:
        assert_implements(product, "A B", SQUARES)
    call, actual = (line.strip() for line in str(failure.value).splitlines()[2:5:2])
    result = eval(call, {"np": np, "product": product})
    assert result.shape == (2, 2)
    assert actual.endswith(str(result.tolist()))


@pytest.mark.parametrize(
    ("function", "formula", "context", "words"),
    [
        (lambda C: C, "A", SQUARES, "no name 'C'"),
        (lambda A: A, "A = B", SQUARES, "not a relation"),
        (lambda x: x, "linear_discriminat", (), "did you mean linear_discriminant"),
        (lambda A: A, "A^T", (), "needs a context"),
    ],
)
def test_a_mismatch_of_names_is_an_error_of_use(function, formula, context, words):
    with pytest.raises(ValueError, match=words):
        assert_implements(function, formula, context)


def test_a_function_that_exits_fails():
    with pytest.raises(AssertionError, match="SystemExit"):
        assert_implements(lambda A, B: sys.exit(), "A B^T", SQUARES)
