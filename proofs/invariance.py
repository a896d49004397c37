"""Affine invariance.

Change the origin and the units of the variables, or mix them by any invertible matrix. Means and covariances follow the
change, while distances, posteriors, scores and eigenvalues stay as they were. So standardising changes no decision.
"""

from symdiscrim.book import Proof, Setting, theorem
from symdiscrim.formulas.bayes import mahalanobis, quadratic_score
from symdiscrim.formulas.canonical import f_ratio
from symdiscrim.formulas.scatter import group_mean, group_scatter
from symdiscrim.formulas.significance import wilks

MAP = Setting(["let A: invertible(p)", "let a: vector(p)"], example={"A": "K", "a": "-K c"})
MAPPED_ROWS = MAP.extended(
    "define y_{gi} = A x_{gi} + a",
    r"define \bar{y}_g = \frac{1}{n_g} \sum_{i=1}^{n_g} y_{gi}",
    about=[group_mean, group_scatter],
)
MAPPED_CASE = MAP.extended("define y = A x + a", r"define \bar{y}_g = A m_g + a")
DISTANCE = MAPPED_CASE.extended(about=[mahalanobis])
MAPPED_DISTANCE = r"(y - \bar{y}_g)^T (A S A^T)^{-1} (y - \bar{y}_g)"


@theorem(r"\bar{y}_g = A m_g + a", MAPPED_ROWS, title="Means follow the map")
def mapped_mean(proof: Proof) -> None:
    """The mean of the mapped rows is the map of their mean."""
    proof.start(r"\bar{y}_g")
    proof.step(r"= A \left(\frac{1}{n_g} \sum_{i=1}^{n_g} x_{gi}\right) + a", by="split the sum")
    proof.step("= A m_g + a", by=group_mean)


@theorem(
    r"\sum_{i=1}^{n_g} (y_{gi} - \bar{y}_g)(y_{gi} - \bar{y}_g)^T = A W_g A^T",
    MAPPED_ROWS,
    title="Scatter follows the map",
)
def mapped_scatter(proof: Proof) -> None:
    """The shift drops out and the matrix acts on both sides. Sums and multiples of scatters then do the same."""
    proof.start(r"\sum_{i=1}^{n_g} (y_{gi} - \bar{y}_g)(y_{gi} - \bar{y}_g)^T")
    proof.step(r"= \sum_{i=1}^{n_g} A (x_{gi} - m_g)(x_{gi} - m_g)^T A^T", by=mapped_mean)
    proof.step("= A W_g A^T", by=group_scatter)


@theorem(f"{MAPPED_DISTANCE} = D_g(x)", DISTANCE, title="Distances do not change")
def affine_invariance(proof: Proof) -> None:
    """The Mahalanobis distance is the same in all coordinates, and with it the posterior of the linear rule."""
    proof.start(MAPPED_DISTANCE)
    proof.step("= (x - m_g)^T A^T (A S A^T)^{-1} A (x - m_g)", by="the shift cancels")
    proof.step("= (x - m_g)^T A^T A^{-T} S^{-1} A^{-1} A (x - m_g)", by="inverse of a product")
    proof.step("= D_g(x)", by="cancel")


_MAPPED_SCORE = (
    r"\log(\pi_g) - \frac{1}{2} \log(\det(A S_g A^T)) - \frac{1}{2} (y - \bar{y}_g)^T (A S_g A^T)^{-1} (y - \bar{y}_g)"
)


@theorem(
    rf"{_MAPPED_SCORE} = \psi_g(x) - \frac{{1}}{{2}} \log(\det(A)^2)",
    MAPPED_CASE,
    about=[quadratic_score],
    title="The quadratic rule does not change",
)
def quadratic_invariance(proof: Proof) -> None:
    """The quadratic scores all move by the same amount, which the posterior ignores."""
    proof.start(_MAPPED_SCORE)
    proof.step(r"= \log(\pi_g) - \frac{1}{2} \log(\det(A S_g A^T)) - \frac{1}{2} Q_g(x)", by=affine_invariance)
    proof.step(
        r"= \log(\pi_g) - \frac{1}{2} \log(\det(A)^2 \det(S_g)) - \frac{1}{2} Q_g(x)", by="determinant of a product"
    )
    proof.step(r"= \psi_g(x) - \frac{1}{2} \log(\det(A)^2)", by="logarithm of a product")


@theorem(
    r"(A B A^T)(A^{-T} b) = \lambda (A W A^T)(A^{-T} b)",
    MAP.extended(r"let \lambda: real", r"assume B b = \lambda W b", about=[f_ratio]),
    title="Eigenvalues do not change",
)
def mapped_eigenvector(proof: Proof) -> None:
    """The coefficients become $A^{-T} b$. That undoes the map, so the centred scores are the same."""
    proof.start("(A B A^T)(A^{-T} b)")
    proof.step("= A B b", by="cancel")
    proof.step(r"= \lambda A W b", by="hypothesis")
    proof.step(r"= \lambda (A W A^T)(A^{-T} b)", by="insert an inverse")


@theorem(
    r"\frac{\det(A W A^T)}{\det(A W A^T + A B A^T)} = \Lambda",
    MAP,
    about=[wilks],
    title="Wilks' lambda does not change",
)
def wilks_invariance(proof: Proof) -> None:
    """The test of equal means does not depend on the coordinates either."""
    proof.start(r"\frac{\det(A W A^T)}{\det(A W A^T + A B A^T)}")
    proof.step(r"= \frac{\det(A W A^T)}{\det(A (W + B) A^T)}", by="take out the factors")
    proof.step(r"= \frac{\det(A)^2 \det(W)}{\det(A)^2 \det(W + B)}", by="determinant of a product")
    proof.step(r"= \Lambda", by="cancel")
