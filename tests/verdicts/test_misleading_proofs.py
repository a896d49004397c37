"""Claims on which "proved" would mislead, and claims on which the search or the kernel must not depend on luck."""

import time

import pytest
from flint import ctx

import symdiscrim as sd
from symdiscrim.budget import Budget, OutOfTime
from symdiscrim.kernel import Rejected, verify

PAIR = [
    "let S: spd(q)",
    "let T: spd(r)",
    "let C: matrix(q, r)",
    "let m: vector(q)",
    "let k: vector(r)",
    "let x: random(m, S)",
    "let y: random(k, T)",
]
STATED = [*PAIR, r"assume \operatorname{Cov}(x, y) = C"]
SCALARS = ["let s, t: positive", "let c: real", "let u: random(0, s^2)", "let v: random(0, t^2)"]
FAMILIES = ["let c: real", "let u_i, v_i: random(0, 1) for i in 1..n", "assume Cov(u_i, v_i) = c"]
EXCHANGEABLE = ["let c: real", "let u_i: random(0, 1) for i in 1..n", r"assume i \ne j \implies Cov(u_i, u_j) = c"]


@pytest.mark.parametrize(
    ("claim", "context", "status"),
    [
        ("B^{-1} W = W B^{-1}", ["let d: vector(p)", "let W: spd(p)", "define B = d d^T"], "undecided"),
        ("x y^T = y x^T", ["let w, x, y: vector(p)", "assume w w^T = I"], "undecided"),
        (r"\sum_g a_g^2 \ge 0", ["let a_g: real for g in 1..G", "assume G < 2"], "undecided"),
        ("x^T x = x^T x", ["let x: vector(p)", "assume p = 1"], "proved"),
        ("x y^T = y x^T", ["let x, y: vector(1)"], "proved"),
        ("(A^T)^T = A", ["let A: matrix(p, q)", "assume p + q = 3"], "proved"),
        ("Var(x - C T^{-1} y) = S + C T^{-1} C^T", STATED, "refuted"),
        ("Var(x - C T^{-1} y) = S - C T^{-1} C^T", STATED, "proved"),
        ("Cov(y, x) = C^T", STATED, "proved"),
        ("C = 0", STATED, "refuted"),
        ("Cov(x, y) = C - m k^T", [*PAIR, "assume E[x y^T] = C"], "proved"),
        ("Cov(x, y) = 0", [*PAIR, "assume E[x^T x] = E[y^T y]"], "proved"),
        ("Var(u + v) = s^2 + t^2", [*SCALARS, "assume Corr(u, v) = c"], "refuted"),
        ("Var(u + v) = s^2 + t^2 + 2 c s t", [*SCALARS, "assume Corr(u, v) = c"], "proved"),
        ("Var(u + v) = s^2 + t^2", [*SCALARS, r"assume Cov(u, v) \ge 0"], "tested"),
        (r"Var(\sum_i (u_i - v_i)) = 2 n (1 - c)", FAMILIES, "proved"),
        (r"Var(\sum_i u_i) = n", EXCHANGEABLE, "refuted"),
        (r"\exp(t - x) \propto_x \exp(-x)", ["let x, t: real", r"assume x \ge t"], "proved"),
        (r"(a^T a + 1) y \propto_x x", ["let a, x, y: vector(p)", "assume y = 2 x"], "proved"),
        (r"c a \propto_c a", ["let a, c, t: positive", r"assume c \le t", r"assume c \ge t"], "tested"),
        (r"\min_n (n - 3/2)^2 = 0", ["let n: count"], "tested"),
        (r"\log(a^8 - b^8) \le a^8 - b^8", ["let a, b: real"], "proved"),
        (r"\log(a^{180} - b^{180} c^{180}) \le a^{180} - b^{180} c^{180} - 1", ["let a, b, c: real"], "proved"),
    ],
)
def test_verdict(claim, context, status):
    verdict = sd.check(claim, context)
    assert (verdict.status, verdict.notes) == (status, ())


def test_a_proof_for_uncorrelated_vectors_is_none_for_correlated_ones():
    uncorrelated, correlated = (sd.check("Cov(x, y) = 0", lines) for lines in (PAIR, STATED))
    with pytest.raises(Rejected):
        verify(uncorrelated.certificate, correlated.statement, correlated.context)


def test_a_typeset_claim_says_that_its_vectors_are_uncorrelated():
    assert "are uncorrelated." in sd.check("Cov(x, y) = 0", PAIR).latex()


@pytest.mark.parametrize("bits", [8, 53])
def test_the_ambient_precision_changes_nothing(bits):
    with ctx.workprec(bits):
        assert sd.check(r"\pi \approx 3.14159265358979323846", ["let a: real"])


def test_only_processor_time_is_counted(monkeypatch):
    budget, wall, processor = Budget(seconds=5), time.monotonic(), time.thread_time()
    monkeypatch.setattr(time, "monotonic", lambda: wall + 100)
    budget.spend()
    monkeypatch.setattr(time, "monotonic", lambda: wall + 200)
    monkeypatch.setattr(time, "thread_time", lambda: processor + 6)
    with pytest.raises(OutOfTime):
        budget.spend()
