"""Standard formulas in many spellings, each as it should be and with one slip: <<right@wrong>>."""

import re
from pathlib import Path

import pytest

from symdiscrim.documents import check_text
from tests.documents.reports import alarms, outcomes_of

SLIPS = (Path(__file__).parents[1] / "data" / "documents" / "slips.txt").read_text(encoding="utf-8")
OPENING = (
    r"Class $k$ has mean $\mu_k \in \mathbb{R}^p$, prior $\pi_k$ and covariance $\Sigma$. "
    r"The distance is $$d_k(x) = (x-\mu_k)^T\Sigma^{-1}(x-\mu_k).$$" + "\n\n"
)


@pytest.mark.parametrize("sentence", SLIPS.splitlines(), ids=range(len(SLIPS.splitlines())))
def test_only_the_slip_is_flagged(sentence):
    right, wrong = (re.sub("<<(.*?)@(.*?)>>", choice, sentence) for choice in (r"\1", r"\2"))
    assert alarms(check_text(OPENING + right)) == []
    assert alarms(check_text(OPENING + wrong)) == [3]


@pytest.mark.parametrize(
    "sentence",
    [
        r"In the plane $$f_k(x) = \frac{1}{2\pi\sigma^2}\exp\left(-\frac{\|x-\mu_k\|^2}{2\sigma^2}\right).$$",
        r"A radial feature is $$\phi_k(x) = \exp(-\|x-\mu_k\|^2/\sigma^2).$$",
        r"Twice the midpoint is $$s = \mu_1+\mu_2.$$",
        r"The entropy is $$H = \frac{p}{2}\log(2\pi) + \frac12\log|\Sigma| + \frac{p}{2}.$$",
        r"The offset is $$c_k = \mu_k^T\Sigma^{-1}\mu_k - 2\log\pi_k.$$",
        r"We take the trace of $$M = W^{-1}B.$$",
        r"The scatter is $$S = \sum_{i=1}^n x_ix_i^T - 2\sum_{i=1}^n x_i\bar x^T + n\bar x\bar x^T.$$",
        r"The threshold is $$c = \frac12(\mu_1-\mu_2)^T\Sigma^{-1}(\mu_1+\mu_2) + \log\frac{\pi_2}{\pi_1}.$$",
        r"The score is $$g_k(x) = -\frac{\|x-\mu_k\|^2}{2\sigma_k^2} - p\log\sigma_k + \log\pi_k.$$",
        r"The score is $$g_k(x) = -\frac{\|x-\mu_k\|^2}{2\sigma^2} + \log\pi_k.$$",
    ],
)
def test_correct_neighbours_of_the_slips(sentence):
    assert alarms(check_text(OPENING + sentence)) == []


def test_a_name_that_is_introduced_afresh_loses_its_formula():
    text = r"Put $A = u u^T$." + "\n\n# Later\n\n" + r"Let $A$ be any matrix. Then $$(A x)^T = x^T A^T.$$"
    [result] = check_text(text).results
    assert result.verdict.status == "proved" and not any("define" in line for line in result.guesses)


def test_the_limit_of_a_sum_is_not_a_criterion_of_the_same_name():
    text = r"Put $J = w^T S w$." + "\n\n# Later\n\n" + r"$$\sum_{j=1}^J (a_j + 1) = J + \sum_{j=1}^J a_j$$"
    assert outcomes_of(text) == ["definition", "proved"]
