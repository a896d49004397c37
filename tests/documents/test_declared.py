"""Context lines, and relations among the names that they declare."""

import pytest

from symdiscrim.documents import check_paths, check_text
from tests.documents.reports import outcomes, outcomes_of

EIGEN = "<!--\nlet W: spd(p)\nlet B: psd(p)\nlet b: vector(p)\nlet \\lambda: real\n-->\n"


def test_explicit_lines_win_and_reset_clears_them():
    claim = "$S^T = S$\n"
    assert outcomes_of(f"<!-- let S: matrix(p, p) -->{claim}<!-- reset -->{claim}") == ["refuted", "proved"]


def test_skip_passes_over_one_whole_display():
    assert outcomes_of("<!-- skip --> For $x$, $$1+1 = 3 = 2+2$$ and $1+1 = 3$") == ["skipped", "skipped", "refuted"]


def test_a_restated_definition_is_no_claim_but_another_formula_is():
    text = "<!--\nlet a, b: real\ndefine d = a - b\n-->\n$d = a - b$, $d = -b + a$, $d = a + b$"
    assert outcomes_of(text) == ["definition", "proved", "refuted"]


def test_a_bad_context_line_has_its_place():
    [result] = check_text("text\n% let A: matrx(p, p)\n", "a.tex").results
    assert (result.verdict.status, result.place.line) == ("invalid", 2) and "kinds" in result.verdict.message


def test_a_missing_transpose_is_ill_shaped():
    [result] = check_text(EIGEN + r"$b W b = \operatorname{tr}(W b b^T)$").results
    assert result.verdict.status == "invalid" and "cannot multiply" in result.verdict.message


def test_rows_follow_from_a_derivative_set_to_zero():
    rows = [
        r"\nabla_b (b^T B b - \lambda b^T W b) &= 2 B b - 2 \lambda W b = 0",
        r"B b &= \lambda W b",
        r"W B b &= \lambda b",
        r"W W B b &= \lambda W b",
        r"W^{-1} B b &= \lambda b",
    ]
    text = EIGEN + "\\begin{align}" + "\\\\\n".join(rows) + "\\end{align}"
    assert outcomes_of(text) == ["proved", "condition", "proved", "refuted", "refuted", "proved"]


def test_an_arrow_is_checked_and_not_its_sides():
    assert outcomes_of(EIGEN + r"$$B b = \lambda W b \implies W^{-1} B b = \lambda b$$") == ["proved"]


def test_constraints_and_given_relations_are_conditions():
    text = (
        EIGEN
        + r"$$\max_b b^T B b \quad \text{s.t.} \quad b^T W b = 1$$ <!-- given B b = \lambda W b --> $Bb=\lambda Wb$"
    )
    assert outcomes_of(text) == ["condition", "condition"]


def test_ends_of_a_chain_are_checked_too():
    text = "<!--\nlet a, b, c: real\nassume c a = c b\n-->\n" + r"$$a = \frac{a c}{c} = \frac{c b}{c} = b$$"
    assert outcomes_of(text) == ["proved", "proved", "proved", "refuted"]


def test_constants_and_maximisers():
    context = "<!--\nlet x: vector(p)\nlet m_k: vector(p) for k in 1..K\n-->\n"
    good = r"$\|x - m_k\|^2 = -2 m_k^T x + m_k^T m_k + \text{const}$"
    best = r"$\arg\min_k \|x - m_k\|^2 = \arg\max_k (m_k^T x - %s m_k^T m_k)$"
    report = check_text(context + good + "\n" + best % r"\frac12" + "\n" + best % "")
    assert outcomes(report) == ["proved", "proved", "refuted"]
    assert "free of k" in report.results[0].verdict.notes[0]


@pytest.mark.parametrize(
    ("claim", "outcome"),
    [
        ("2/3 = 0.667", "rounded"),
        ("2/3 = 0.666", "refuted"),
        (r"2/3 \approx 0.667", "proved"),
        (r"0.33 \times 3 = 1", "rounded"),
        (r"1234 \approx 1200", "rounded"),
        (r"45/50 \times 100 = 90\%", "proved"),
        (r"\log 2 = 0.301", "rounded"),
        (r"(0.33, 0.67) \cdot 3 = (1.0, 2.0)", "rounded"),
        (r"(0.33, 100.0) \cdot 3 = (1.1, 300.0)", "refuted"),
        ("1/2 = 0,5", "unsupported"),
    ],
)
def test_printed_figures(claim, outcome):
    assert outcomes_of(f"${claim}$") == [outcome]


def test_a_truncated_figure_is_said_to_be_cut_off():
    assert "cut off" in check_text("$2/3 = 0.666$").results[0].verdict.message


def test_context_file(tmp_path):
    (tmp_path / "names.txt").write_text("% shapes\nlet S: matrix(p, p)  % any\n")
    (tmp_path / "a.md").write_text("$S^T = S$")
    assert outcomes(check_paths([tmp_path / "a.md"], context_files=[tmp_path / "names.txt"])) == ["refuted"]


def test_standard_notation():
    claims = [r"D_g(x) = x^T S^{-1} x - 2 L_g(x)", "T = W + B", "S = W/n", r"\sum_g n_g (m_g - \bar{x}) = 0"]
    text = "<!-- use discriminant -->\n" + "\n".join(f"$${claim}$$" for claim in claims)
    assert outcomes_of(text) == ["proved", "proved", "refuted", "proved"]


def test_an_unknown_theorem_is_a_warning():
    report = check_text("<!-- by no_such_theorem -->$1+1 = 2$")
    assert outcomes(report) == ["proved"] and "no_such_theorem" in report.warnings[0].message


def test_maximisers_are_compared_and_not_their_bodies():
    context = "<!--\nlet x: vector(p)\nlet m_k: vector(p) for k in 1..K\n-->\n"
    assert outcomes_of(context + r"$\arg\min_k \|x - m_k\| = \arg\min_k (1 + \|x - m_k\|^4)$")[0] in (
        "proved",
        "tested",
    )


def test_an_arrow_may_open_a_display():
    text = EIGEN + r"<!-- skip -->$$B b = \lambda W b$$ $$\implies W^{-1} B b = \lambda b$$"
    assert outcomes_of(text) == ["skipped", "proved"]
