"""Standard formulas in many spellings, each as it should be and with one slip: <<right@wrong>>."""

import re
from pathlib import Path

import pytest

from symdiscrim.documents import check_text
from tests.documents.reports import alarms, outcomes_of

OPENING = (
    r"Class $k$ has mean $\mu_k \in \mathbb{R}^p$, prior $\pi_k$ and covariance $\Sigma$. "
    r"The distance is $$d_k(x) = (x-\mu_k)^T\Sigma^{-1}(x-\mu_k).$$" + "\n\n"
)
# The lines of slips.txt whose slips no rule finds
UNFLAGGED = {"6", "9", "10", "11", "12", "13", "14", "19", "20", "27", "28", "31", "32", "36", "37", "39"}


def _each_line_of(name):
    lines = (Path(__file__).parents[1] / "data" / "documents" / name).read_text(encoding="utf-8").splitlines()
    return pytest.mark.parametrize("sentence", lines, ids=range(1, len(lines) + 1))


@_each_line_of("slips.txt")
def test_only_the_slip_is_flagged(sentence, request):
    right, wrong = (re.sub("<<(.*?)@(.*?)>>", choice, sentence) for choice in (r"\1", r"\2"))
    assert alarms(check_text(OPENING + right)) == []
    assert alarms(check_text(OPENING + wrong)) == ([] if request.node.callspec.id in UNFLAGGED else [3])


@_each_line_of("correct.txt")
def test_correct_neighbours_of_the_slips(sentence):
    assert alarms(check_text(sentence)) == []


def test_a_name_that_is_introduced_afresh_loses_its_formula():
    text = r"Put $A = u u^T$." + "\n\n# Later\n\n" + r"Let $A$ be any matrix. Then $$(A x)^T = x^T A^T.$$"
    [result] = check_text(text).results
    assert result.verdict.status == "proved" and not any("define" in line for line in result.guesses)


def test_the_limit_of_a_sum_is_not_a_criterion_of_the_same_name():
    text = r"Put $J = w^T S w$." + "\n\n# Later\n\n" + r"$$\sum_{j=1}^J (a_j + 1) = J + \sum_{j=1}^J a_j$$"
    assert outcomes_of(text) == ["definition", "proved"]


def test_the_exponent_of_a_density_in_one_variable():
    [warning] = check_text(r"$$f(x) = \frac{1}{\sqrt{2\pi}\sigma}\exp(-(x-\mu)^2/\sigma^2)$$").warnings
    assert "exponent of a normal density" in warning.message
