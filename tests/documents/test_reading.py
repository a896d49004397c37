"""Finding formulas: formats, places, macros and the layout of displays."""

import json

import pytest

from symdiscrim.documents import check_paths, check_text
from tests.documents.reports import claims_of, outcomes, outcomes_of


@pytest.mark.parametrize(
    "text",
    [
        "$1+1 = 2$",
        "$$1+1 = 2$$",
        r"\(1+1 = 2\)",
        r"\\(1+1 = 2\\)",
        r"\[1+1 = 2\]",
        "```math\n1+1 = 2\n```",
        "```{math}\n:label: a\n1+1 = 2\n```",
        "````{note}\nSee $1+1 = 2$.\n```python\n'$1 = 3$'\n```\n````",
        "{math}`1+1 = 2`",
        "$`1+1 = 2`$",
        "> $$\n> 1+1 = 2\n> $$",
        "Text\n\n    \\begin{equation}\n    1+1 = 2\n    \\end{equation}",
        "It costs $5 or $6, and $1+1 = 2$.",
        "$$1+1 = 2 (\\#eq:a)$$",
        "$$\\boxed{1+1 = 2}.\\tag{3}$$ {#eq-a}",
        "$$1+1 = 2 \\quad (1)$$",
    ],
)
def test_markdown_mathematics(text):
    assert claims_of(text) == ["1+1 = 2"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "`$1+1 = 3$`"),
        ("a.md", "```r\nfit$a = b$c\n```"),
        ("a.Rmd", "```{r}\nx <- '$1+1=3$'\n```"),
        ("a.md", "Code:\n\n    fit$a = b$c\n"),
        ("a.md", "<!-- $1+1 = 3$ -->"),
        ("a.md", "<pre>$1+1 = 3$</pre>"),
        ("a.md", r"\$1+1 = 3\$"),
        ("a.tex", "% $1+1 = 3$"),
        ("a.tex", r"\verb|$1+1 = 3$|"),
        ("a.tex", r"\iffalse \ifx a \fi $1+1 = 3$ \fi"),
        ("a.tex", r"\begin{lstlisting}$1+1 = 3$\end{lstlisting}"),
        ("a.tex", "\\end{document}\n$1+1 = 3$"),
        ("a.tex", "% let me think: is this right?\n% assume normality\n% define the macros\n% data from Fisher"),
    ],
)
def test_what_is_not_mathematics(name, text):
    assert outcomes_of(text, name) == []


@pytest.mark.parametrize(
    ("display", "claims"),
    [
        (r"a &= b \\ &= c", ["a = b", "b = c"]),
        (r"a &=& b \\ &+& c \\ &=& d", ["a = b + c", "b + c = d"]),
        (r"a &= (b \\ &\quad {} - c)", ["a = (b {} - c)"]),
        (r"a = b, \quad c = d", ["a = b", "c = d"]),
        (r"a &= b & c &= d \\ &= e & &= f", ["a = b", "c = d", "b = e", "d = f"]),
        (r"a &= b && \text{since } u = v \\ &= c", ["a = b", "u = v", "b = c"]),
        (r"a &= b \\ -c &= d", ["a = b", "-c = d"]),
        (r"a = \cdots = b", ["a = b"]),
        (r"a \overset{(i)}{=} b \quad (k = 1, 2)", ["a = b"]),
        (r"a = P(y = k) + \sum_{i=1}^n b", [r"a = P(y = k) + \sum_{i=1}^n b"]),
    ],
)
def test_layout(display, claims):
    assert claims_of(f"\\begin{{align}}{display}\\end{{align}}", "a.tex") == claims


def test_a_display_may_go_on_in_the_next():
    assert claims_of("$$1+1 = 2$$\n$$= 3-1$$") == ["1+1 = 2", "2 = 3-1"]


def test_place_is_that_of_the_sign_whatever_the_macros_do():
    text = "\\newcommand{\\two}[1]{\n#1\n+\n#1}\nSo \\[ \\two{1}\n   = 3 \\]"
    [result] = check_text(text, "a.tex").results
    assert (result.place.line, result.place.column, result.place.width, result.claim) == (6, 4, 3, "1 + 1 = 3")


@pytest.mark.parametrize(
    "text",
    [
        r"\def\f#1#2{#1+#2} $\f11 = 2$",
        r"\newcommand\f[2][1]{#1+#2} $\f{1} = 2$",
        r"\newcommand{\f}{3}\renewcommand{\f}{1+1}\providecommand{\f}{4} $\f = 2$",
        r"\newcommand{\g}[1]{#1+1}\newcommand{\f}{\g} $\f{1} = 2$",
        r"\def\g{1+1}\let\f\g\def\g{5} $\f = 2$",
        r"\NewDocumentCommand{\f}{m m}{#1+#2} $\f{1}{1} = 2$",
        r"\def\be{\begin{equation}}\def\ee{\end{equation}} \be 1+1 = 2 \ee",
        r"\newenvironment{eq}{\[}{\]} \begin{eq} 1+1 = 2 \end{eq}",
    ],
)
def test_macros(text):
    assert claims_of(text, "a.tex") == ["1+1 = 2"]


def test_macros_in_myst_front_matter():
    assert claims_of("---\nmath:\n  '\\two': '#1+#1'\n---\n$\\two{1} = 2$") == ["1+1 = 2"]


def test_an_unknown_macro_is_reported_once_and_stops_nothing():
    report = check_text(r"$\vx^T \vx = 1$, $\vx = 2$, $\int x = 1$ and $1+1 = 2$")
    assert [(item.kind, r"\vx" in item.message) for item in report.warnings] == [("macro", True)]
    assert outcomes(report)[:2] == ["unsupported", "unsupported"] and outcomes(report)[-1] == "proved"


def test_inputs_packages_and_macro_files(tmp_path):
    (tmp_path / "mine.sty").write_text(r"\newcommand{\one}{1}")
    (tmp_path / "more.tex").write_text(r"\newcommand{\two}{2}")
    (tmp_path / "part.tex").write_text("\n$\\one + \\one = \\two$")
    (tmp_path / "main.tex").write_text(r"\usepackage{amsmath,mine}\input{part}")
    report = check_paths([tmp_path], macro_files=[tmp_path / "more.tex"])
    assert [(item.place.file, item.place.line, item.claim) for item in report.results] == [
        (str(tmp_path / "part.tex"), 2, "1 + 1 = 2")
    ]
    assert not report.warnings


def test_notebook_cells_count_from_one():
    cells = [{"cell_type": "code", "source": "'$1 = 2+2$'"}, {"cell_type": "markdown", "source": ["a\n", "$1+1 = 3$"]}]
    [result] = check_text(json.dumps({"cells": cells}), "a.ipynb").results
    assert (result.place.cell, result.place.line, result.verdict.status) == (2, 2, "refuted")


@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_byte_order_mark_and_line_endings(tmp_path, ending):
    text = "% let A: matrix(p, p)\n\\[\n A^T\n = A \\]\n"
    (tmp_path / "a.tex").write_bytes(text.replace("\n", ending).encode("utf-8-sig"))
    [result] = check_paths([tmp_path / "a.tex"]).results
    assert (result.place.line, result.place.column, result.verdict.status) == (4, 2, "refuted")


def test_an_unclosed_brace_has_a_place():
    report = check_text("$1+1 = 2$\n$$\\frac{a}{b = c$$\n$2+2 = 4$")
    assert outcomes(report) == ["proved", "invalid", "proved"]
    assert (report.results[1].place.line, report.results[1].place.column) == (2, 11)


def test_an_unclosed_display_does_not_swallow_the_page():
    report = check_text("$$1+1 = 3\n\nNow we turn to other things.\n\n$$2+2 = 4$$")
    assert outcomes(report) == ["proved"] and "never closed" in report.warnings[0].message
