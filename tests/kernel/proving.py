"""Certificates to experiment on."""

import json
from functools import cache

from symdiscrim.budget import Budget
from symdiscrim.language import read, read_context
from symdiscrim.prove import search, trimmed

EXAMPLES = {
    "push-through": (
        ("let X: matrix(n, p)", "let c: positive"),
        r"(X^T X + c I)^{-1} X^T = X^T (X X^T + c I)^{-1}",
    ),
    "eigenvalue": (
        ("let W: spd(p)", "let B: psd(p)", "let b: vector(p)", "let t: real", "assume B b = t W b"),
        r"\frac{b^T B b}{b^T W b} = t",
    ),
    "determinant lemma": (
        ("let A: invertible(p)", "let u, v: vector(p)"),
        r"\det(A + u v^T) = (1 + v^T A^{-1} u) \det(A)",
    ),
    "square": (("let A: spd(p)", "let x, b: vector(p)"), r"x^T A x - 2 b^T x \ge -b^T A^{-1} b"),
    "Cauchy-Schwarz": (("let S: spd(p)", "let b, d: vector(p)"), r"(b^T d)^2 \le (b^T S b)(d^T S^{-1} d)"),
    "variance": (("let x_i: real for i in 1..n",), r"\left(\sum_{i=1}^n x_i\right)^2 \le n \sum_{i=1}^n x_i^2"),
    "log-determinant": (("let S: spd(p)",), r"\log \det(S) \le \operatorname{tr}(S) - p"),
    "minimum": (("let A: spd(p)", "let x, b: vector(p)"), r"\min_x (x^T A x - 2 b^T x) = -b^T A^{-1} b"),
    "Rayleigh": (("let A: symmetric(p)", "let x: vector(p)"), r"\max_{x: x^T x = 1} x^T A x = \lambda_{\max}(A)"),
    "rank": (("let A: matrix(m, n)", "let B: matrix(n, p)"), r"\operatorname{rank}(A B) \le \operatorname{rank}(A)"),
    "vec": (("let A, X: matrix(p, p)",), r"\operatorname{vec}(A X) = (I_p \otimes A) \operatorname{vec}(X)"),
    "entries": (("let x, y: vector(p)",), r"\operatorname{diag}(x) y = x \circ y"),
    "adjugate": (("let M: invertible(p)",), r"\operatorname{adj}(M) = \det(M) M^{-1}"),
    "norms": (("let x: vector(p)",), r"\|x\|_1 \le p \|x\|_\infty"),
    "tail": (("let s: positive", "let z: normal(0, s^2)"), r"\Pr(z > s) < \frac{1}{2}"),
    "Gamma": (("let t, u: real",), r"\Gamma(t + 1) \int \exp(-u^2) \, du = \sqrt{\pi} t \Gamma(t)"),
}


def stated(lines, claim):
    reading = read(claim, read_context(lines))
    return reading.term, reading.context


@cache
def _written(name):
    return json.dumps(trimmed(search(*stated(*EXAMPLES[name]), Budget(100_000))))


def certificate_of(name):
    return json.loads(_written(name))
