"""Short pages, each of which a reader can easily misunderstand."""

import json
from pathlib import Path

import pytest

from symdiscrim.cli import main
from symdiscrim.documents import check_paths, check_text
from symdiscrim.documents.judging.judge import BUG
from tests.documents.reports import alarms, outcomes, outcomes_of

PAGES = Path(__file__).parents[1] / "data" / "cases" / "pages.jsonl"
CASES = [json.loads(line) for line in PAGES.read_text(encoding="utf-8").splitlines()]
# Of these, some line is left open that could be decided.
INCOMPLETE = {
    "consequence",
    "distinct-indices",
    "extremum-on-both-sides",
    "false-special-case",
    "false-theorem",
    "indicator-labels",
    "name-on-the-right",
}
TRANSPOSED = r"(A B)^T = B^T A^T"


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_page(case):
    [(name, text)] = case["files"].items()
    report = check_text(text, name)
    wrong, unproved = set(case.get("alarm", [])), set(case.get("unproved", []))
    proved = {item.place.line for item in report.results if item.verdict.status == "proved"}
    flagged = {item.place.line for item in report.results if item.verdict.status in ("refuted", "invalid")}
    flagged |= {item.place.line for item in report.warnings if item.is_about_mathematics}
    assert flagged <= wrong | unproved and not proved & (wrong | unproved)
    assert (set(case.get("proved", [])) <= proved and wrong <= flagged) == (case["id"] not in INCOMPLETE)


def test_restructured_text():
    text = f"Title\n=====\n\nInline :math:`{TRANSPOSED}`, and\n\n.. math::\n\n   (A B)^T = A^T B^T\n"
    report = check_text(text, "notes.rst")
    assert outcomes(report) == ["proved", "refuted"] and alarms(report) == [8]


def test_notebook_of_format_3():
    cells = [{"cell_type": "code", "input": ["$a = b$"]}, {"cell_type": "markdown", "source": [f"$${TRANSPOSED}$$"]}]
    [result] = check_text(json.dumps({"nbformat": 3, "worksheets": [{"cells": cells}]}), "old.ipynb").results
    assert (result.verdict.status, result.place.cell) == ("proved", 2)


def test_encoding_is_named_by_the_user(tmp_path, capsys):
    path = tmp_path / "notes.tex"
    path.write_bytes(f"Une égalité: ${TRANSPOSED}$".encode("latin-1"))
    assert main(["check", str(path)]) == 2
    assert "--encoding" in "".join(capsys.readouterr())
    assert main(["check", str(path), "--encoding", "latin-1"]) == 0


def test_context_lines_settle_a_role():
    assert outcomes_of("$$u = v + w$$") == ["definition"]
    assert outcomes_of("<!-- claim -->\n$$u = v + w$$") != ["definition"]
    assert outcomes_of("<!-- define -->\n$$(A B)^T = A^T B^T$$") in (["definition"], ["condition"])


def test_a_repair_is_in_the_macros_of_the_author(tmp_path):
    path = tmp_path / "notes.tex"
    path.write_text(r"\def\A{\mathbf{A}} \def\B{\mathbf{B}} \[ (\A \B)^T = \A^T \B^T \]")
    [result] = check_paths([path]).results
    assert result.verdict.repairs == [r"(\A \B)^T = \B^T \A^T"]


@pytest.mark.parametrize(
    "text",
    [
        r"$$b_n = b_0 + x^T x, \quad m_n = (m_0 b_0 + x^T y) / b_n$$ So $$m_n b_n - m_0 b_0 = x^T y$$",
        r"$$y = X \beta + \varepsilon$$ Then $$\nabla_\beta (y^T X \beta) = X^T y$$",
        r"$$\frac{d}{dx} \log x = \frac1x \quad (x > 0)$$",
    ],
    ids=["an update is no formula for its start", "data do not vary with the parameters", "a condition"],
)
def test_is_proved(text):
    assert outcomes_of(text)[-1] == "proved"


@pytest.mark.parametrize(
    "text",
    [
        r"Let $X$ be an $n \times p$ matrix with $$X \sim \mathcal{MN}(M, U, V).$$",
        r"The priors are $\pi = (0.5, 0.5)$.",
        r"Since $V^T V = I$, also $$V V^T = I.$$",
        r"For a scalar, $x^T = x$.",
        r"Hence $$c = \underbrace{u^T v}_{=0} + v^T w = v^T w$$",
        r"$$(2) \begin{bmatrix} 1 & 2 \end{bmatrix} \begin{bmatrix} 5 \\ 6 \end{bmatrix} = 17$$",
    ],
)
def test_raises_no_alarm(text):
    assert alarms(check_text(text)) == []


@pytest.mark.parametrize(
    "formula",
    [
        r"(x_1, \dots, x_n)^T w = X w",
        r"\arg\max_w w^T B w / w^T W w \propto W^{-1} d",
        r"\int x^2 \, dx = x^3 / 3",
        r"\frac{\partial}{\partial w_j} w^T w = 2 w_j",
    ],
)
def test_notation_that_needs_a_declaration_does_not_fail_without_one(formula):
    report = check_text(f"Hence $${formula}$$")
    assert outcomes(report) and not report.warnings
    assert not [item for item in report.results if BUG in item.verdict.message]
