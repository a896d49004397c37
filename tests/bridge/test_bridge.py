"""SymPy expressions as claims, and LaTeX as SymPy expressions."""

import json
from pathlib import Path

import pytest
import sympy
from sympy import Determinant, Identity, MatrixSymbol, Rational, Symbol, Trace, log, sqrt
from sympy.matrices.expressions.matexpr import MatrixElement

import symdiscrim as sd
from symdiscrim.formulas import catalog

p = Symbol("p", integer=True, positive=True)
A, B, Sigma = (MatrixSymbol(name, p, p) for name in ("A", "B", "Sigma"))
x, mu = MatrixSymbol("x", p, 1), MatrixSymbol("mu", p, 1)
a, c = sympy.symbols("a c")
g, G = sympy.symbols("g G", integer=True)
w = sympy.IndexedBase("w")
WEIGHTS = ["let w_g: positive for g in 1..G", r"assume \sum_{g=1}^G w_g = 1"]


@pytest.mark.parametrize(
    ("lhs", "rhs", "context", "status"),
    [
        (A * B, B * A, [], "refuted"),
        (Trace(A * B), Trace(B * A), [], "proved"),
        (A.T, A, [], "refuted"),
        (A.T, A, ["let A: symmetric(p)"], "proved"),
        (x.T * Sigma.I * mu, mu.T * Sigma.I * x, [r"let \Sigma: spd(p)", r"let x, \mu: vector(p)"], "proved"),
        (x.T * x, Trace(x * x.T), [], "proved"),
        (MatrixElement(x.T * A * x, 0, 0), Trace(A * x * x.T), [], "proved"),
        (A[0, 1], A[1, 0], [], "refuted"),
        (A - A.T, 0, ["let A: symmetric(p)"], "proved"),
        (Determinant(Identity(p) + x * mu.T), 1 + Trace(mu.T * x), [], "proved"),
        (Determinant(-A), -Determinant(A), [], "refuted"),
        (sqrt(a**2), a, [], "refuted"),
        (log(a * c), log(a) + log(c), ["let a, c: positive"], "proved"),
        ((a + c) ** 2 / 2, 0.5 * a**2 + a * c + Rational(1, 2) * c**2, [], "proved"),
        (sympy.Sum(a * w[g], (g, 1, G)), a, WEIGHTS, "proved"),
        (sympy.Sum(w[g] ** 2, (g, 1, G)), 1, WEIGHTS, "refuted"),
        (sympy.Derivative(a**3, a), 3 * a**2, [], "proved"),
        (sympy.Matrix([[a, c]]) * sympy.Matrix([a, c]), a**2 + c**2, [], "proved"),
        (
            B * x,
            Symbol("lambda") * A * x,
            [r"let \lambda: real", "let A, B: spd(p)", "let x: vector(p)", r"assume B x = \lambda A x"],
            "proved",
        ),
    ],
)
def test_verdict(lhs, rhs, context, status):
    assert sd.check_equal(lhs, rhs, context=context).status == status


def test_an_entry_that_sympy_expands_into_sums():
    assert sd.check_equal((x.T * A * x)[0, 0], Trace(A * x * x.T)).status in ("proved", "tested")
    assert sd.check_equal((x.T * A * mu)[0, 0], Trace(A * x * mu.T)).status == "refuted"


def test_signs_assumed_in_sympy_hold_for_counterexamples():
    negative = Symbol("a", negative=True)
    verdict = sd.check_equal(sympy.Abs(negative + c, evaluate=False), negative + c)
    assert verdict.status == "refuted"
    assert Rational(verdict.counterexample["a"]) < 0
    assert sd.check_equal(sympy.Abs(negative, evaluate=False), -negative).status != "refuted"


@pytest.mark.parametrize(
    ("lhs", "rhs", "context", "cause"),
    [
        (True, True, [], "not a bool"),
        (sympy.true, sympy.true, [], "SymPy expression"),
        ("__import__('os')", a, [], "not a str"),
        (sympy.sin(a), a, [], "sin is not in the language"),
        (sympy.I * a, a, [], "not in the language"),
        (A, x, [], "left side is p × p"),
        (A, A, ["let A: spd(q)"], "p × p in SymPy, but q × q in the context"),
        (Symbol("x1"), Symbol("x_1"), [], "two different SymPy symbols"),
        (Symbol("a", positive=True), a, [], "two different SymPy symbols"),
        (sympy.Dummy("a"), sympy.Dummy("a"), [], "two different SymPy symbols"),
        ((-1) ** (2 * g + 2 * a), 1, [], "assumptions on g"),
        (Symbol("a+c"), 1, ["let a: real", "assume a = 1"], "one name"),
        (sympy.Float(10) ** 10**8, 1, [], "out of range"),
        (w[g], 1, [], "declare the family"),
        (a, a, ["let a: purple"], "in the context"),
    ],
)
def test_invalid(lhs, rhs, context, cause):
    verdict = sd.check_equal(lhs, rhs, context)
    assert verdict.status == "invalid"
    assert cause in verdict.message


def test_formulas_of_the_catalog():
    linear = catalog()["linear_discriminant"]
    assert sd.check_equal(linear.expr, linear.equals, ["let S: spd(p)"]).status == "proved"
    assert sd.check_equal(linear.expr, linear.equals).status == "refuted"


def test_to_sympy_gives_native_matrices():
    context = [r"let \Sigma: spd(p)", r"let x, \mu: vector(p)"]
    expr = sd.to_sympy(r"-\frac12 (x - \mu)^T \Sigma^{-1} (x - \mu)", context)
    assert expr.free_symbols >= {x, mu, Sigma}
    assert sd.check_equal(expr, -Trace((x - mu).T * Sigma.I * (x - mu)) / 2, context).status == "proved"


def test_to_sympy_computes():
    expr = sd.to_sympy(r"\det(A) + x^T A^{-1} x", ["let A: spd(2)", "let x: vector(2)"])
    values = {MatrixSymbol("A", 2, 2): sympy.ImmutableMatrix([[2, 1], [1, 1]])}
    values[MatrixSymbol("x", 2, 1)] = sympy.ImmutableMatrix([1, 2])
    assert expr.xreplace(values).doit() == 6


def test_to_sympy_keeps_a_relation_undecided():
    relation = sd.to_sympy("A - A = 0", ["let A: matrix(p, p)"])
    assert isinstance(relation, sympy.Eq)


@pytest.mark.parametrize("latex", [r"\nabla_x x^T x", "x +", "y", r"\max_x x^T x = 1"])
def test_to_sympy_refuses(latex):
    with pytest.raises(ValueError, match=r"\w+"):
        sd.to_sympy(latex, ["let x: vector(p)"])


def equations():
    for path in sorted((Path(__file__).parents[1] / "data" / "claims").glob("*.jsonl")):
        for case in map(json.loads, path.read_text().splitlines()):
            if case["truth"] != "ill-formed":
                try:
                    yield case, sd.to_sympy(case["claim"], case["context"])
                except ValueError:
                    continue


def test_a_round_trip_keeps_the_truth_of_a_claim():
    found = [(case, expr) for case, expr in equations() if isinstance(expr, sympy.Eq)]
    assert len(found) > 100
    # SymPy turns sqrt(c^2 (c - 1)) into |c| sqrt(c - 1), which is undefined at the one point where that claim fails.
    found = [(case, expr) for case, expr in found if case["id"] != "matrix-traps-12"]
    for case, expr in found[::4]:
        status = sd.check_equal(expr.lhs, expr.rhs, case["context"], timeout=2).status
        assert status not in ("invalid", "refuted" if case["truth"] == "true" else "proved"), case["id"]
