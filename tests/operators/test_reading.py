"""How the operators are read, what is refused, and claims on which a careless verdict would be wrong."""

import pytest
import sympy

import symdiscrim as sd
from symdiscrim.language import Style, read_context, read_term, to_latex

NAMES = [
    "let A, B, C: matrix(p, p)",
    "let H: symmetric(p)",
    "let x, y: vector(p)",
    "let a, t: real",
    "let s: positive",
    "let f: function",
    "let z, w: normal(a, s)",
    "let u: random(a, s)",
]


@pytest.mark.parametrize(
    ("claim", "more", "status"),
    [
        (r"\Phi(a + t) = \Phi a + \Phi t", [r"let \Phi: real"], "proved"),
        (r"\lambda_i (A + B) = \lambda_i A + \lambda_i B", [r"let \lambda_i: real for i in 1..n"], "proved"),
        (r"\lambda_{\max}(H) \ge \lambda_{\min}(H)", [r"let \lambda_i: real for i in 1..n"], "proved"),
        (r"\delta_{ij} = \delta_{ji}", [r"let \delta_{ij}: real for i in 1..n, j in 1..n"], "refuted"),
        (r"A A^{+} A = A", ["let A^{+}: matrix(p, p)"], "refuted"),
        (r"A B \circ C = C \circ (A B)", [], "proved"),
        (r"A B \circ C = A (C \circ B)", [], "proved"),
        (r"x^T A \circ B y = y^T (A \circ B)^T x", [], "proved"),
        (r"\operatorname{diag}(A, B)^T = \operatorname{diag}(A^T, B^T)", [], "proved"),
        (r"A ⊗ B^† = (A^T ⊗ (B^T)^{+})^T", [], "proved"),
        (r"\operatorname{rank}(a A) \le \operatorname{rank}(a)", [], "refuted"),
        (r"\lambda_{\max}(A) \le \lambda_{\max}(A + A^T) / 2 - 1", [], "refuted"),
        # Only a normal vector has known higher moments, and only normal ones are independent.
        ("E[(u - a)^3] = 0", [], "refuted"),
        ("E[(z - a)^2 (w - a)^2] = s^2", [], "proved"),
        ("E[(z - a)^2 (u - a)^2] = s^2", [], "undecided"),
        (r"E[|z - a|] = \sqrt{2 s / \pi}", [], "undecided"),
        ("E[z] > 0", ["assume z > 0"], "undecided"),
        (r"\int \exp(-a t^2) \, dt > 0", [], "tested"),
        (r"\int \exp(-t^2) \, dt = t", [], "refuted"),
        (r"\int \frac{t}{t} \exp(-t^2) \, dt \, t \ne 0", [], "invalid"),
        (r"\arg\max_t -(t^2 - 1)^2 = 1", [], "refuted"),
        (r"\arg\min_t E[(u - t)^2] = E[u]", [], "proved"),
        (r"\arg\min_s (s + 1)^2 = -1", [], "refuted"),
    ],
)
def test_verdict(claim, more, status):
    verdict = sd.check(claim, [*NAMES, *more])
    assert verdict.status == status, str(verdict)


@pytest.mark.parametrize(
    ("claim", "more", "words"),
    [
        (r"\Pr(u > 0) = \Phi(a / \sqrt{s})", [], "declared normal"),
        (r"\Pr(z^2 > 0) = 1", [], "linear forms"),
        (r"\Pr(w < z < w + 1) < 1", [], "must not be random"),
        ("q(z^2) < 1", [r"define q(z) = \Pr(z > 0)"], "linear forms"),
        (r"E[z \mid w] = a", [r"assume Cov(z, w) \ge 0"], "linear forms"),
        (r"z w \sim \mathcal{N}(a^2, s^2 + 2 a^2 s)", [], "linear forms"),
        (r"\frac{\partial \operatorname{tr}(A H)}{\partial H_{ij}} = A_{ji}", [], "cannot move by itself"),
        (r"\int_0^\infty \exp(-t^2) \, dt = 1", [], "whole space"),
        (r"\int \exp(-s^2) \, ds = 1", [], "real number or vector"),
        (r"\arg\max_x (x^T y - x^T x) \propto y", [], "free of scale"),
        (r"\arg\min_a E[z^2] = 0", [], "tied to what is random"),
        (r"A \otimes B \circ C = A", [], "put brackets"),
        (r"\Phi^{-1}(t) = 1 / \Phi(t)", [], "inverse"),
        ("f = f", [], "one argument"),
        (r"(1, \ldots, a) = (1, \ldots, a)", [], "whole family"),
    ],
)
def test_what_is_refused(claim, more, words):
    verdict = sd.check(claim, [*NAMES, *more])
    assert verdict.status == "invalid"
    assert words in verdict.message


@pytest.mark.parametrize("name", [r"\Phi", r"\Gamma", r"\lambda_{\max}", r"\lambda_i", r"\delta_i", r"\Pr"])
def test_no_message_advises_declaring_a_built_in_name(name):
    verdict = sd.check(f"{name} = a", NAMES)
    assert verdict.status == "invalid"
    assert "let " not in verdict.message
    assert "is written" in verdict.message


@pytest.mark.parametrize(
    "text",
    [
        r"\lambda_{\max}(H) \lambda_2(A B) \Gamma(t) \delta_{ij} A_{ij}",
        r"f(t) f''(a t) f^{(5)}(t)^2",
        r"\nabla_x^2 (x^T A x)",
        r"\frac{\partial}{\partial x^T} (A x)",
        r"\frac{\partial \det(A)}{\partial A_{ij}}",
        r"\Pr(z \le t) 1\{a < t \le s\}",
        r"E[z \mid z + w] + E[z \mid z - w = t] + Var(z \mid w) + Cov(z, w \mid z + w)",
        r"2 \int t^2 \exp(-t^2) \, dt + 1",
        r"(A \otimes B) (C \otimes (A \circ B)) - A \otimes B^{+}",
    ],
)
@pytest.mark.parametrize("bold", [None, True])
def test_a_printed_term_reads_back(text, bold):
    context = read_context(NAMES)
    term = read_term(text, context)
    assert read_term(to_latex(term, Style(bold=bold)), context) is term


def test_a_verdict_says_where_eigenvalues_must_be_real():
    claim = r"\operatorname{tr}(#) = \sum_i \lambda_i(#)"
    assert sd.check(claim.replace("#", "A"), NAMES).conditions == (r"A \text{ has real eigenvalues}",)
    assert sd.check(claim.replace("#", "H"), NAMES).conditions == ()


@pytest.mark.parametrize(
    "claim",
    [
        r"\|A^T\|_2 = \|A\|_2",
        r"\lambda_{\max}((I + s I)^{-1} H) \ge \lambda_{\min}((I + s I)^{-1} H)",
        r"\Pr(z > a) = 1 / 2",
        r"1\{a \le t\} \le 1",
        r"\Gamma(s + 1) = s \Gamma(s)",
    ],
)
def test_what_is_defined_everywhere_has_no_conditions(claim):
    verdict = sd.check(claim, NAMES)
    assert (verdict.status, verdict.conditions) == ("proved", ())


def test_a_bound_that_an_eigenvector_reaches_is_typeset():
    assert "First the bound" in sd.check(r"\max_{x: x^T x = 1} x^T H x = \lambda_{\max}(H)", NAMES).latex()


def test_a_counterexample_shows_no_finite_law_for_a_normal_vector():
    in_moments, outside = (sd.check(claim, NAMES) for claim in ("E[z^4] = 0", "z = a"))
    assert in_moments.witness is outside.witness is None
    assert "z" not in in_moments.counterexample
    assert outside.counterexample["z"] != outside.counterexample["a"]
    assert "polynomial" in sd.check("f(t) = f(a)", NAMES).message


def test_sympy_s_own_operators_are_checked():
    n, t = sympy.Symbol("n"), sympy.Symbol("t", real=True)
    a, b = (sympy.MatrixSymbol(name, n, n) for name in "AB")
    assert sd.check_equal(sympy.Trace(sympy.KroneckerProduct(a, b)), sympy.Trace(a) * sympy.Trace(b))
    assert sd.check_equal(sympy.KroneckerProduct(a, b), sympy.KroneckerProduct(b, a)).status == "refuted"
    assert sd.check_equal(sympy.Trace(sympy.HadamardProduct(a, b, a)), sympy.Trace(sympy.HadamardProduct(a, a, b.T)))
    assert sd.check_equal(sympy.Integral(sympy.exp(-(t**2)), (t, -sympy.oo, sympy.oo)), sympy.sqrt(sympy.pi))
    assert sd.check_equal(sympy.erf(t) + sympy.erfc(t), 1)
    assert sd.check_equal(sympy.gamma(t + 1), t * sympy.gamma(t))
    assert sympy.latex(sd.to_sympy("f'(t)", NAMES)) == "f^{(1)}(t)"
