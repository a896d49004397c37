"""Printed figures against their table. The right values are those that R prints."""

from pathlib import Path

import pytest

from symdiscrim.documents import check_text

NAME = str(Path(__file__).parents[1] / "data" / "reference" / "example.md")
BY_N = r"0.043&0.016&0.055&-0.001\\0.016&0.010&0.016&0.002\\0.055&0.016&0.621&0.028\\-0.001&0.002&0.028&0.033"


@pytest.mark.parametrize(
    ("claim", "status", "words"),
    [
        ("n_1 = 21", "proved", "digits shown"),
        ("m_1 = (-0.073, -0.082, 1.367, 0.438)^T", "proved", "digits shown"),
        (r"\bar{x}_2 = (0.235, 0.055, 2.850, 0.428)", "refuted", "entry 3: the value rounds to 2.580"),
        ("b = (1.002, 3.999, 0.845, -1.015)^T", "refuted", "cut off"),
        ("b = (-1.002, -4.000, -0.845, 1.015)^T", "proved", "opposite sign"),
        (rf"S = \begin{{pmatrix}}{BY_N}\end{{pmatrix}}", "proved", "divisor n"),
        ("L_1(x) = -4.384 + 2.844 x_1 - 16.625 x_2 + 1.728 x_3 + 11.997 x_4", "proved", "digits shown"),
        ("L_2(x) - L_1(x) = -2.372 + 1.895 x_1 + 7.560 x_2 + 1.597 x_3 + 1.919 x_4", "refuted", "variable 4"),
        (r"S^{-1}(m_2 - m_1) \approx (1.895, 7.560, 1.597, -1.919)^T", "proved", "digits shown"),
        (r"\chi^2 = 64.869", "proved", "digits shown"),
        (r"\Lambda = 0.591", "refuted", "0.519"),
    ],
)
def test_finance(claim, status, words):
    [result] = check_text(f"<!-- data finance.csv group y -->\n$${claim}$$", NAME).results
    assert result.verdict.status == status and words in result.verdict.message


def test_a_chosen_prior_is_no_mistake():
    report = check_text("<!-- data finance.csv group y -->\n" + r"$\pi_1 = 0.20$", NAME)
    assert not report.results and report.passed_over[0].reason == "definition"


@pytest.mark.parametrize(("line", "cause"), [("none.csv group y", "no such file"), ("iris.csv group y", "Species")])
def test_a_table_that_cannot_be_used(line, cause):
    [result] = check_text(f"<!-- data {line} -->", NAME).results
    assert result.verdict.status == "invalid" and cause in result.verdict.message
