"""The eigenproblem.

With more than two groups, the F ratio of an analysis of variance takes the place of Student's statistic. The directions
in which it is stationary solve a generalised eigenproblem. They are the canonical discriminants.
"""

from symdiscrim.book import Proof, Setting, theorem
from symdiscrim.formulas import canonical
from symdiscrim.formulas.canonical import canonical_matrix, canonical_pencil, eigenvalue_f, f_ratio

from .tools import quadratic_gradient

RATIO = Setting([r"define R(b) = \frac{b^T B b}{b^T W b}"], about=[f_ratio, canonical_pencil])
EIGENVECTOR = RATIO.extended(r"assume B b = \lambda W b")
TWO_EIGENVECTORS = Setting(
    [
        "let W: spd(p)",
        "let B: psd(p)",
        "let b_1, b_2: vector(p)",
        r"let \lambda_1, \lambda_2: real",
        r"assume B b_1 = \lambda_1 W b_1",
        r"assume B b_2 = \lambda_2 W b_2",
        r"assume \lambda_1 \ne \lambda_2",
    ]
)
RANK_ONE = Setting(
    [
        "let W: spd(p)",
        "let b, d: vector(p)",
        "let n_1, n_2: count",
        r"define a = \frac{n_1 n_2}{n_1 + n_2}",
        "define B = a d d^T",
    ]
)


@theorem(
    r"\nabla_b R(b) = \frac{2}{b^T W b} (B b - R(b) W b)",
    RATIO,
    example={"b": "m_1"},
    title="The gradient of the ratio",
)
def ratio_gradient(proof: Proof) -> None:
    """The Rayleigh quotient $R(b)$ is the scores' sum of squares between groups over that within them."""
    proof.start(r"\nabla_b R(b)")
    proof.step(r"= \frac{(b^T W b) \nabla_b (b^T B b) - (b^T B b) \nabla_b (b^T W b)}{(b^T W b)^2}", by="quotient rule")
    proof.step(r"= \frac{2 (b^T W b) B b - 2 (b^T B b) W b}{(b^T W b)^2}", by=quadratic_gradient)
    proof.step(r"= \frac{2}{b^T W b} (B b - R(b) W b)", by="definition")


@theorem(r"\nabla_b F(b) = 0 \iff B b = R(b) W b", RATIO, assume=["n > G"], title="Stationary points are eigenvectors")
def stationary_points(proof: Proof) -> None:
    """The F ratio is stationary at the eigenvectors, and nowhere else."""
    proof.start(r"\nabla_b F(b) = 0")
    proof.step(r"\iff \frac{n - G}{G - 1} \nabla_b R(b) = 0", by=f_ratio)
    proof.step(r"\iff \frac{n - G}{G - 1} \frac{2}{b^T W b} (B b - R(b) W b) = 0", by=ratio_gradient)
    proof.step(r"\iff B b = R(b) W b", by="the factors are not zero")


@theorem(r"M(\lambda) b = 0 \iff \hat{M} b = \lambda b", RATIO, about=[canonical_matrix], title="The pencil")
def pencil_and_matrix(proof: Proof) -> None:
    """The generalised eigenproblem is the ordinary one of $W^{-1} B$."""
    proof.start(r"M(\lambda) b = 0")
    proof.step(r"\iff B b = \lambda W b", by=canonical_pencil)
    proof.step(r"\iff W^{-1} B b = \lambda b", by="multiply by the inverse")
    proof.step(r"\iff \hat{M} b = \lambda b", by=canonical_matrix)


@theorem(r"R(b) = \lambda", EIGENVECTOR, title="The ratio at an eigenvector")
def ratio_at_eigenvector(proof: Proof) -> None:
    """An eigenvalue is a ratio of sums of squares."""
    proof.start("R(b)")
    proof.step(r"= \frac{b^T (\lambda W b)}{b^T W b}", by="hypothesis")
    proof.step(r"= \lambda", by="cancel")


@theorem(r"F(b) = \hat{F}(\lambda)", EIGENVECTOR, about=[eigenvalue_f], title="F at an eigenvector")
def f_at_eigenvector(proof: Proof) -> None:
    """The F ratio is a ratio of mean squares, so it is the eigenvalue times a ratio of degrees of freedom."""
    proof.start("F(b)")
    proof.step(r"= \frac{n - G}{G - 1} R(b)", by=f_ratio)
    proof.step(r"= \frac{n - G}{G - 1} \lambda", by=ratio_at_eigenvector)
    proof.step(r"= \hat{F}(\lambda)", by=eigenvalue_f)


@theorem(r"\lambda \ge 0", EIGENVECTOR, assume=["b^T W b > 0"], title="No eigenvalue is negative")
def eigenvalues_not_negative(proof: Proof) -> None:
    """Both sums of squares are at least zero, and so is their ratio."""
    proof.start(r"\lambda")
    proof.step(r"= \frac{b^T B b}{b^T W b}", by=ratio_at_eigenvector)
    proof.step(r"\ge 0", by="both forms are semidefinite")


@theorem(
    r"\rho(\lambda) = \sqrt{\frac{b^T B b}{b^T (W + B) b}}",
    EIGENVECTOR,
    about=[canonical.canonical_correlation],
    title="Canonical correlation",
)
def canonical_correlation(proof: Proof) -> None:
    """Its square is the share of the scores' total sum of squares that the groups explain."""
    proof.start(r"\sqrt{\frac{b^T B b}{b^T (W + B) b}}")
    proof.step(r"= \sqrt{\frac{\lambda b^T W b}{(1 + \lambda) b^T W b}}", by="hypothesis")
    proof.step(r"= \rho(\lambda)", by="cancel")


@theorem("b_1^T W b_2 = 0", TWO_EIGENVECTORS, title="Discriminants are uncorrelated")
def uncorrelated_scores(proof: Proof) -> None:
    """Eigenvectors of different eigenvalues are orthogonal in $W$, so their scores are uncorrelated within groups."""
    proof.start(r"(\lambda_1 - \lambda_2) b_1^T W b_2")
    proof.step(r"= (\lambda_1 W b_1)^T b_2 - b_1^T (\lambda_2 W b_2)", by="symmetry")
    proof.step("= (B b_1)^T b_2 - b_1^T B b_2", by="hypotheses")
    proof.step("= 0", by="symmetry")
    proof.say("The first factor is not zero, so the second is.")


@theorem("b_1^T (W + B) b_2 = 0", TWO_EIGENVECTORS, title="Uncorrelated over all rows too")
def uncorrelated_overall(proof: Proof) -> None:
    """The scores stay uncorrelated when the groups are put together."""
    proof.start("b_1^T (W + B) b_2")
    proof.step(r"= (1 + \lambda_2) b_1^T W b_2", by="hypothesis")
    proof.step("= 0", by=uncorrelated_scores)


@theorem(
    r"(K^{-T} B K^{-1}) (K b) = \lambda K b",
    EIGENVECTOR.extended("let K: invertible(p)", "assume K^T K = W"),
    title="The symmetric form",
)
def symmetric_form(proof: Proof) -> None:
    """Any factor $K$ of $W$, such as Cholesky's or the symmetric root, makes the eigenproblem a symmetric one."""
    proof.start("(K^{-T} B K^{-1}) (K b)")
    proof.step("= K^{-T} B b", by="cancel")
    proof.step(r"= \lambda K^{-T} K^T K b", by="hypotheses")
    proof.step(r"= \lambda K b", by="cancel")


@theorem(r"B (W^{-1} d) = (a d^T W^{-1} d) W (W^{-1} d)", RANK_ONE, title="The eigenvalue of two groups")
def two_group_eigenvalue(proof: Proof) -> None:
    """Fisher's direction is an eigenvector. Its eigenvalue is Hotelling's statistic over $n_1 + n_2 - 2$."""
    proof.start("B (W^{-1} d)")
    proof.step("= a d (d^T W^{-1} d)", by="definition")
    proof.step("= (a d^T W^{-1} d) W (W^{-1} d)", by="the bracket is a number")


@theorem(
    r"b = \frac{a d^T b}{\lambda} W^{-1} d",
    RANK_ONE.extended(r"let \lambda: positive", r"assume B b = \lambda W b"),
    example={"b": "W^{-1} d", r"\lambda": "n_1 n_2 d^T W^{-1} d / (n_1 + n_2)"},
    title="Two groups have one discriminant",
)
def two_group_eigenvector(proof: Proof) -> None:
    """Every eigenvector with a positive eigenvalue lies along Fisher's direction."""
    proof.start("b")
    proof.step(r"= \frac{1}{\lambda} W^{-1} B b", by="hypothesis")
    proof.step(r"= \frac{a d^T b}{\lambda} W^{-1} d", by="definition")
