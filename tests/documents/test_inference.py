"""Notes with no context lines."""

import json
from pathlib import Path

import pytest

import symdiscrim as sd
from symdiscrim.cli import main
from symdiscrim.documents import check_paths, check_text
from tests.documents.reports import alarms, outcomes, outcomes_of

OWN = Path(__file__).parents[1] / "data" / "documents" / "own"
SCORE = r"$\delta_k(x) = x^T\Sigma^{-1}\mu_k - \frac12\mu_k^T\Sigma^{-1}\mu_k + \log\pi_k$."
CLASS_MEAN = r"$m_k = \frac{1}{n_k}\sum_{i \in C_k} x_i$ and $w^T x$."


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        (r"(x-\mu)^T\Sigma^{-1}(x-\mu) = x^T\Sigma^{-1}x - 2\mu^T\Sigma^{-1}x + \mu^T\Sigma^{-1}\mu", "proved"),
        ("(A B)^T = B^T A^T", "proved"),
        ("(A B)^T = A^T B^T", "refuted"),
        ("(C D)^T = C D", "undecided"),
        ("(a+b)^2 = a^2 + b^2", "refuted"),
        (r"(b^T d)^2 \le (b^T S b)(d^T S^{-1} d)", "proved"),
        (r"\nabla_b b^T A b = 2 A b", "undecided"),
        ("T = W + B", "undecided"),
        ("w^T S w = 1", "undecided"),
    ],
)
def test_a_claim_with_no_context(claim, status):
    assert sd.check(claim).status == status


def test_guesses_are_listed_and_shapes_follow_the_page():
    [result] = check_text(r"Let $u, v \in \mathbb{R}^m$. Then $u^T v = v^T u$.").results
    assert result.guesses == ("let u: vector(m)", "let v: vector(m)")


def test_a_weak_guess_does_not_refute():
    claim = r"$\nabla_x x^T A x = 2 A x$"
    assert "holds if A is symmetric" in check_text(claim).results[0].verdict.message
    assert outcomes_of("For a symmetric matrix $A$, " + claim) == ["proved"]


def test_a_definition_may_come_after_where():
    assert outcomes_of(r"$$w^T S w = d^T S^{-1} d,$$ where $w = S^{-1} d$.") == ["proved", "definition"]


@pytest.mark.parametrize(
    "text",
    [
        r"$$w^T \underbrace{d d^T}_{B} w = (w^T d)^2$$ and so $$\operatorname{tr}(B) = d^T d$$",
        r"$$m = \frac1n\sum_{i=1}^n x^i$$ $$\sum_{i=1}^n (x^i - m)^T m = 0$$",
        r"$$\max_w J(w) = \frac{w^T B w}{w^T W w}$$ $$J(2 w) = J(w)$$",
        ":::{math}\nd = \\mu_1 - \\mu_2\n:::\n$w^T d = w^T \\mu_1 - w^T \\mu_2$",
    ],
)
def test_other_ways_to_define_a_name(text):
    assert outcomes_of(text)[-1] == "proved"


@pytest.mark.parametrize(
    "text",
    [
        r"$m = \frac1n\sum_{i=1}^n x_i$ $$\|x_i - \mu\|^2 = \|x_i - m\|^2 + (x_i - m)^T(m - \mu) + \|m - \mu\|^2$$",
        r"$$(x_i - \mu)(x_i - \mu) = \big((x_i - m) + (m - \mu)\big)\big((x_i - m) + (m - \mu)\big)^T$$",
        "It is zero if $\\mu_1 = \\mu_2$.\n" + r"$$(\mu_1-\mu_2)^T(\mu_1-\mu_2) = \mu_1^T\mu_1 - \mu_2^T\mu_2$$",
        SCORE
        + r" $$\delta_1(x)-\delta_2(x) = (\mu_1-\mu_2)^T\Sigma^{-1}(x-\frac{\mu_1+\mu_2}2).$$ Later, $\pi_k = 1/K$.",
    ],
)
def test_a_degenerate_reading_proves_nothing(text):
    assert not {"proved", "tested"} & set(outcomes_of(text))


def test_cases_may_be_indexed_before_their_classes():
    mean = r"$$m_j = \frac{1}{n_j}\sum_{i=1}^{n_j} x_{ij}$$"
    assert outcomes_of(mean + r"$$\sum_{j=1}^g\sum_{i=1}^{n_j} w^T x_{ij} = \sum_{j=1}^g n_j w^T m_j$$")[-1] == "proved"


def test_a_clash_cites_both_lines_and_blames_neither():
    report = check_text("Put $u = x - 2 v$.\n\nSo $u = x + 2 v$, as $u^T v$ shows.")
    assert outcomes(report) == ["definition", "undecided"]
    [warning] = report.warnings
    assert (warning.kind, warning.place.line, [place.line for place in warning.related]) == ("clash", 3, [1])


@pytest.mark.parametrize(
    "text",
    [
        r"$S_B w = \lambda S_W w$",
        r"$(w^T S_B w) S_W w = (w^T S_W w) S_B w$",
        r"$$(x-\mu_k)^T\Sigma^{-1}(x-\mu_k) = (x-\mu_l)^T\Sigma^{-1}(x-\mu_l)$$",
        r"$$\frac{\sum_{i=1}^n y_i x_i}{\sum_{i=1}^n y_i} = \frac{\sum_{i=1}^n y_i x_i}{n_1} = \mu_1$$",
        r"$$g = -\frac12(x-\mu_k)^T\Sigma^{-1}(x-\mu_k) = x^T\Sigma^{-1}\mu_k - \frac12\mu_k^T\Sigma^{-1}\mu_k$$",
        r"$$q = \|P x\|^2 = x^T P^T P x = x^T P x$$",
        r"$$\nabla_w \frac{w^T S_B w}{w^T S_W w} = (w^T S_W w) S_B w - (w^T S_B w) S_W w = 0$$",
        r"$\mu_1 = \begin{pmatrix} c \\ 0 \end{pmatrix}$, then $\mu_1 = \begin{pmatrix} c \\ c \end{pmatrix}$",
        SCORE + r" Assign if $w^T x + b > \log\frac{\pi_2}{\pi_1}$, where $w = \Sigma^{-1}(\mu_1-\mu_2)$"
        r" and $b = -\frac12 w^T(\mu_1+\mu_2)$.",
        r"$S_B = (m_1-m_2)(m_1-m_2)^T$ and $S_B = \frac{n_1 n_2}{n_1+n_2}(m_1-m_2)(m_1-m_2)^T$",
        r"It is tempting to write $(A B)^T = A^T B^T$.",
        r"$(x-\mu)\Sigma^{-1}(x-\mu)^T = x\Sigma^{-1}x^T - 2x\Sigma^{-1}\mu^T + \mu\Sigma^{-1}\mu^T$",
        SCORE + r" With equal priors the boundary is $(\mu_1-\mu_2)^T\Sigma^{-1}(x - \frac12(\mu_1+\mu_2)) = 0$.",
        r"$D_k(x) = (x-\mu_k)^T\Sigma^{-1}(x-\mu_k) - 2\log\pi_k$",
        CLASS_MEAN + r" $S = \frac{1}{n}\sum_{k=1}^K\sum_{i \in C_k}(x_i-m_k)(x_i-m_k)^T$",
    ],
)
def test_no_false_alarm(text):
    assert alarms(check_text(text)) == []


def test_a_convention_does_not_prove_itself():
    assert outcomes_of(r"$\sum_{k=1}^K \pi_k = 1$ and $\sum_{k=1}^K n_k = n$") == ["condition", "definition"]


@pytest.mark.parametrize(
    "total",
    [r"\sum_{i \in C_k} x_i", r"\sum_{i: y_i = k} x_i", r"\sum_{x \in D_k} x", r"\sum_{i=1}^n 1\{y_i = k\} x_i"],
)
def test_sums_over_a_class(total):
    assert outcomes_of(CLASS_MEAN + rf" So $$w^T {total} = n_k w^T m_k$$") == ["definition", "proved"]


@pytest.mark.parametrize(
    ("slip", "words"),
    [
        (r"\delta_k(x) = x^T\Sigma^{-1}\mu_k - \mu_k^T\Sigma^{-1}\mu_k", "linear discriminant function"),
        (r"f(x) = (2\pi)^{-1/2}|\Sigma|^{-1/2}e^{-\frac12(x-\mu)^T\Sigma^{-1}(x-\mu)}", "constant of a normal density"),
        (r"w \propto S_W^{-1}(m_1 + m_2)", "discriminant direction"),
        (r"S_B = n_k(m_k - m)(m_k - m)^T", "no sum runs over it"),
        (r"S_W = \sum_{k=1}^K\sum_{i \in C_k}(x_i-m_k)^T(x_i-m_k)", "inner product"),
        (r"J(w) = \frac{(w^T(m_1+m_2))^2}{w^T S_W w}", "Fisher criterion"),
        (r"g(x) = x\Sigma^{-1}\mu_k - \frac12\mu_k^T\Sigma^{-1}\mu_k", "ill-shaped"),
        (r"w^T x + b = 0, \quad w = \Sigma^{-1}(\mu_1-\mu_2), \quad b = \frac12 w^T(\mu_1+\mu_2)", "linear rule"),
    ],
)
def test_departures_from_the_standard_formulas(slip, words):
    report = check_text(SCORE.replace("delta", "eta") + r" Recall $S_W^{-1}$." + f"\n\n$${slip}$$")
    assert [(item.place.line, words in item.message) for item in report.warnings] == [(3, True)]


def test_values_on_the_page_are_used():
    values = r"Take $m_1 = (1, 2)^T$ and $m_2 = (4, 1)^T$. Then $m_2 - m_1 = (3, %s)^T$."
    assert outcomes_of(values % -1)[-1] == "proved"
    assert alarms(check_text(values % 1)) == [1]


def test_the_written_context_changes_no_verdict(tmp_path):
    path, context = OWN / "bayes_rule.tex", tmp_path / "context.txt"
    assert main(["context", str(path), "-o", str(context)]) == 0
    assert outcomes(check_paths([path], context_files=[context])) == outcomes(check_paths([path]))


def test_context_command_cites_lines_and_overwrites_nothing(tmp_path, capsys):
    notes, context = str(OWN / "bayes_rule.tex"), tmp_path / "context.txt"
    assert main(["context", notes, "-o", str(context), "--json"]) == 0
    lines = {item["text"]: item["line"] for item in json.loads(capsys.readouterr().out)["context"]}
    assert lines["let x: vector(d)"] == 13 and lines[r"define w = \Sigma^{-1}(\mu_1-\mu_2)"] == 33
    assert main(["context", notes, "-o", str(context)]) == 2


def test_a_macro_does_not_join_the_command_before_it():
    text = r"\def\Sw{S_w} \def\T{^\top} \[ w^\top\Sw w = w\T S_w^\top w \] \[ 2\lambda\Sw w = \lambda\Sw(2 w) \]"
    assert outcomes_of(text, "notes.tex") == ["proved", "proved"]


def test_a_function_is_not_taken_for_a_constant():
    text = r"Let $J(w) = \frac{a}{b}$, where both depend on $w$. Then $$J(w + u) = J(w).$$"
    assert "proved" not in outcomes_of(text)


def test_a_transpose_may_stand_on_the_left():
    text = r"$${}^t(x-\mu)\Sigma^{-1}(x-\mu) = {}^t x\Sigma^{-1}x - 2\,{}^t\mu\Sigma^{-1}x + {}^t\mu\Sigma^{-1}\mu$$"
    outer = r"$$(x-\mu){}^t(x-\mu) = x{}^t x - x{}^t\mu - \mu{}^t x + \mu{}^t\mu$$"
    assert outcomes_of(f"{text}\n\n{outer}") == ["proved", "proved"]


@pytest.mark.parametrize(
    "formula",
    [r"{}^t(AB) = {}^tB {}^tA" + r"\, " * 1100 + "+ A", r"A \bot B = A B^T", r"A \TransposeOfNext B = A B^T"],
    ids=["a long side is not cut short", "a sign of the author's is no transpose", "nor is the inner mark"],
)
def test_moving_transposes_changes_nothing_else(formula):
    text = rf"Let $A$ and $B$ be matrices. $${{}}^t(AB) = {{}}^tB {{}}^tA$$ Then $${formula}$$"
    first, second = outcomes_of(text)
    assert first == "proved" and second in ("unsupported", "undecided")
