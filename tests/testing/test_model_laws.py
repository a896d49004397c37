"""Our models keep the laws of their options, and each law catches a planted bug."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import symdiscrim as sd
from symdiscrim.book import theorems
from symdiscrim.testing import strategies
from symdiscrim.testing.model_laws import MODEL_LAWS
from tests.analysis.references import load


@pytest.mark.parametrize(("name", "method"), [(name, one) for name, law in MODEL_LAWS.items() for one in law.methods])
@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(data=st.data())
def test_our_models_keep_the_law(name, method, data):
    table = data.draw(strategies.datasets(method))
    MODEL_LAWS[name].check(getattr(sd, method), table.X, table.y)


def with_option(name, change, method=sd.lda):
    def fit(X, y, priors=None, **options):
        if name in options:
            options[name] = change(options[name], X)
        return method(X, y, priors, **options)

    return fit


def with_argument(name, change):
    class Changed:
        def __init__(self, *given):
            self.fit = sd.lda(*given)

        def __getattr__(self, attribute):
            found = getattr(self.fit, attribute)
            if attribute not in ("predict", "posterior"):
                return found
            return lambda X, **given: found(
                X, **{key: change(value) if key == name else value for key, value in given.items()}
            )

    return Changed


def ridge(X, y, shrinkage=0):
    """Rows at the mean of a class, plus and minus each axis, add a multiple of I to W."""
    steps = np.eye(X.shape[1]) * (1 if shrinkage else 0)
    rows = X[y == y[0]].mean(axis=0) + np.vstack([steps, -steps])
    return sd.lda(np.vstack([X, rows]), np.r_[y, y[:1].repeat(len(rows))], "equal")


BUGS = {
    "weights_are_repeats": with_option("weights", lambda weights, X: weights / weights.mean()),
    "shrinkage_and_units": ridge,
    "shrinkage_keeps_variances": ridge,
    "shrinkage_takes_a_copy": with_option("shrinkage", lambda share, X: 1 - share),
    "pooling_blends": with_option("pooling", lambda share, X: 1 - share, sd.qda),
    "least_expected_cost": with_argument("costs", np.transpose),
    "costs_act_like_priors": with_argument("costs", np.sqrt),
    "first_discriminants": with_argument("discriminants", lambda count: None),
}


@pytest.mark.parametrize("name", MODEL_LAWS)
def test_a_planted_bug_is_caught(name):
    X, y, _ = load("iris")
    with pytest.raises(AssertionError, match="Not equal to tolerance"):
        MODEL_LAWS[name].check(BUGS[name], X, y)


def test_the_manual_lists_every_law_with_a_theorem_of_the_book():
    rows = (Path(__file__).parents[2] / "docs/models.md").read_text(encoding="utf-8").splitlines()
    for name, law in MODEL_LAWS.items():
        assert law.theorem in {theorem.name for theorem in theorems()}
        assert any(row.startswith(f"| `{name}`") and row.endswith(f"| `{law.theorem}` |") for row in rows), name
