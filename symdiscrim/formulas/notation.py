"""The standard notation of discriminant analysis, and all else that a module of formulas needs."""

from __future__ import annotations

from typing import Any

from sympy import Integer, Rational, log

from .formula import Basis, formula
from .nodes import Determinant, Dot, MatrixTotal, Outer, ScalarProduct, ScalarTotal
from .symbols import LAST, family, index, matrix, scalar, vector

__all__ = ["family", "formula", "index", "matrix", "scalar", "vector"]

DEFINITION, APPROXIMATION, THEOREM = Basis
half = Rational(1, 2)

n = scalar("n", "count")  # rows
p = scalar("p", "count")  # variables
G = scalar("G", "count")  # groups
s = scalar("s", "count")  # discriminants
q = scalar("q", "count")  # variables or discriminants already taken

g, h = index("g", G), index("h", G)
n_g = family("n_g", "count")
i = index("i", n_g)
k, j = index("k", s), index("j", s)

x = vector("x", p)  # any point
x_gi = family("x_{gi}", "vector", p)  # row i of group g
m_g = family("m_g", "vector", p)  # group means
pi_g = family(r"\pi_g", "positive")  # priors
d = vector("d", p)  # the difference of two means
b = vector("b", p)  # a direction
b_k = family("b_k", "vector", p)  # several directions
c = vector("c", p)  # a centre

W = matrix("W", p, p, "spd")  # within-group sums of squares and products
B = matrix("B", p, p, "psd")  # between-group
T = matrix("T", p, p, "spd")  # total
S = matrix("S", p, p, "spd")  # pooled covariance
W_g = family("W_g", "psd", p)
S_g = family("S_g", "spd", p)

lam = scalar(r"\lambda", keyword="lam")  # an eigenvalue of W⁻¹B
lam_k = family(r"\lambda_k", keyword="lam_k")
z_g = family("z_g")  # centroids on one discriminant
delta_g = family(r"\delta_g")  # log posteriors, up to a term that all groups share


def dot(left: Any, right: Any) -> Any:
    return Dot(left, right)


def outer(left: Any, right: Any = None) -> Any:
    return Outer(left, left if right is None else right)


def quadratic(column: Any, middle: Any) -> Any:
    """The quadratic form of a column in a matrix."""
    return Dot(column, middle * column)


def log_det(square: Any) -> Any:
    return log(Determinant(square))


def total(body: Any, over: Any) -> Any:
    """The sum over an index's whole range."""
    return (MatrixTotal if body.is_Matrix else ScalarTotal)(over, Integer(1), LAST[over], body)


def product(body: Any, over: Any) -> Any:
    return ScalarProduct(over, Integer(1), LAST[over], body)
