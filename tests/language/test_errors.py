"""Text that cannot be read gets a cause and a place."""

import pytest

from symdiscrim.language import (
    IllShaped,
    NotationError,
    TooLarge,
    UndeclaredName,
    Unsupported,
    outline,
    read_claim,
    read_context,
)

CONTEXT = read_context(
    [
        "let A, B: matrix(p, p)",
        "let x, y: vector(p)",
        "let X: matrix(n, p)",
        "let a, b: real",
        r"let \mu_g: vector(p) for g in 1..G",
        "define f(x) = x^T x",
    ]
)


@pytest.mark.parametrize(
    ("claim", "kind", "cause", "place"),
    [
        ("A z = x", UndeclaredName, "z is not declared", "z"),
        (r"\mu_W = x", UndeclaredName, r"\mu_W is not declared", r"\mu_W"),
        (r"\mu = x", UndeclaredName, r"\mu is not declared", r"\mu"),
        (r"\mu_{gh} = x", UndeclaredName, "is not declared", r"\mu_{gh}"),
        ("x_3 = a", UndeclaredName, "x_3 is not declared", "x_3"),
        ("a' = a", UndeclaredName, "a' is not declared", "a'"),
        ("g = 1", UndeclaredName, "g is not declared", "g"),
        ("x A x = a", IllShaped, "cannot multiply p × 1 by p × p", "x A x"),
        ("A + 1 = B", IllShaped, "cannot add p × p and a scalar", "A + 1"),
        ("X + I = X", IllShaped, "cannot add", "X + I"),
        ("x I = x", IllShaped, "cannot multiply", "x I"),
        ("A / B = I", IllShaped, "only by a scalar", "A / B"),
        ("|x| = a", IllShaped, r"\lVert", "|x|"),
        ("A < B", IllShaped, "compares scalars", "A < B"),
        (r"\frac{a}{b = a", NotationError, "never closed", "{"),
        ("(a + b = a", NotationError, "never closed", "("),
        ("a + b) = a", NotationError, "closes nothing", ")"),
        ("|A = a", NotationError, "never closed", "|"),
        ("a = ", NotationError, "ends where a value is needed", ""),
        ("a + b", NotationError, "no relation", "a + b"),
        ("", NotationError, "empty", ""),
        ("a = 10^15", NotationError, "braces", "1"),
        ("a = 2 3", NotationError, "side by side", "3"),
        ("f(x, y) = a", NotationError, "takes 1 argument", "f(x, y)"),
        (r"x^T \sum^{-1} x = a", NotationError, r"\Sigma", r"\sum"),
        (r"\operatorname{tr}(I) = a", NotationError, "size cannot be told", "I"),
        (r"A \oplus B = A", Unsupported, r"\oplus", r"\oplus"),
        (r"\operatorname{sign}(a) = a", Unsupported, "sign", r"\operatorname{sign}"),
        (r"\|A\|_* = a", Unsupported, "nuclear", "*"),
        (r"a \approx b", Unsupported, "printed figure", r"\approx"),
        (r"\mu_1 + \mu_3 + \cdots + \mu_G = x", Unsupported, "dots", r"\mu_1 + \mu_3 + \cdots + \mu_G"),
        (r"A \succeq 0 \iff x^T A x \ge 0 \quad \forall x", Unsupported, "quantifier", "x"),
        (r"a^2 > 0 \quad (\text{if it is not zero})", Unsupported, "not zero", r"\text{if it is not zero}"),
    ],
)
def test_a_bad_claim_is_refused_with_cause_and_place(claim, kind, cause, place):
    with pytest.raises(kind) as caught:
        read_claim(claim, CONTEXT)
    error = caught.value
    assert cause in error.message
    assert error.source[error.start : error.end] == place


@pytest.mark.parametrize(
    "claim",
    [
        "(" * 20_000 + "a" + ")" * 20_000 + " = a",
        "(" * 5_000 + "a" + ")" * 5_000 + " = a",
        "{" * 5_000 + "a" + "}" * 5_000 + " = a",
        "|" * 36 + "+|||x|||||||y|||||||| = a",
        "|" * 5_000 + "a = a",
        r"\sqrt{" * 100 + "a" + "}" * 100 + " = a",
        r"\log " * 3_000 + "a = a",
        r"\mathbf" * 2_000 + " x = x",
        r"\hat" * 4_000 + " x = x",
        "(A+B)^{200} = A",
        "9^{9^{9^9}} = a",
        "((((a^{9})^{9})^{9})^{9}) = a",
        "a^{100 \\cdot 100} = a",
        "a = " + "9" * 5_000,
        "I_{100000} = I",
    ],
    ids=lambda claim: claim[:20],
)
def test_a_claim_past_a_limit_is_refused(claim):
    with pytest.raises(NotationError) as caught:
        read_claim(claim, CONTEXT)
    assert isinstance(caught.value, TooLarge) or "needs an argument" in caught.value.message


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["suppose x: real"], "starts with let, define or assume"),
        (["let x vector(p)"], "colon"),
        (["let x: vektor(p)"], "one of the kinds"),
        (["let A: matrix(p)"], "matrix(m, n)"),
        (["let x: vector(0)"], "whole number from 1 up"),
        (["let x: vector(1.5)"], "whole number from 1 up"),
        (["let A: matrix(100000, 100000)"], "limit of 100"),
        (["let p: real", "let x: vector(p)"], "only counts"),
        ([r"let x: vector(\mathbf{1})"], "only counts"),
        (["let p: vector(p)"], "in terms of itself"),
        (["let x: vector(p) for i in 1..n"], "has the index i"),
        (["let x_i: real for i in 1 to n"], "kinds"),
        (["let x_i: real for g in 1..G, i in 1..n_g"], "each index"),
        ([r"let x_{\input}: real"], "a name is made of"),
        ([r"let \text{ab \input{x}}: real"], "a name is made of"),
        (["define a = a + 1"], "in terms of itself"),
        (["let a: real", "define a = a + 1"], "in terms of itself"),
        (["let a: real", "define f(a) = f(a) + 1"], "in terms of itself"),
        (["let a: real", "assume a + 1"], "needs a relation"),
        (["let a_g: real for g in 1..G", "assume a_g > 0 for g in 2..G"], "range differs"),
        (["let m: vector(p)", "let S: spd(q)", "let z: random(m, S)"], "covariance is q × q"),
        (["let a_0: real", *[f"define a_{{{k + 1}}} = a_{{{k}}} + a_{{{k}}}^2" for k in range(40)]], "limit"),
        (["let a_0: real", *[f"define a_{{{k + 1}}} = a_{{{k}}} a_{{{k}}}" for k in range(40)]], "written out"),
    ],
)
def test_a_bad_context_line_is_refused(lines, cause):
    with pytest.raises(NotationError) as caught:
        read_context(lines)
    assert cause in caught.value.message
    assert caught.value.source in lines


def test_functions_that_call_each_other_are_refused_when_used():
    context = read_context(["let a: real", "define f(u) = g(u)", "define g(u) = f(u)"])
    with pytest.raises(NotationError, match="in terms of itself"):
        read_claim("f(a) = a", context)


@pytest.mark.parametrize("text", [r"\frac[z] = a", r"\sqrt[3]{a} = a", "|a = b", r"a + + = \sum"])
def test_malformed_text_has_an_outline_or_a_clear_error(text):
    try:
        assert outline(text).sides
    except NotationError as error:
        assert error.message
