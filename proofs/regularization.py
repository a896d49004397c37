r"""Shrinkage and pooling.

With few rows for each variable, a covariance is unstable or singular. Shrinkage draws it towards its own diagonal
$\tilde{D}$, by a share $\tilde{\gamma}$. Pooling draws the covariance of a group towards the pooled one, by a share
$\tilde{\alpha}$, and so leads from the quadratic rule to the linear one.
"""

from symdiscrim.book import Proof, Setting, theorem
from symdiscrim.formulas.regularization import blended_covariance, shrunk_covariance

AXIS = r"(\mathbf{e}_k^{(p)})"
SHARES = {r"\tilde{\gamma}": "1/4", r"\tilde{\alpha}": "1/2"}
SHRUNK = Setting(
    ["let S: psd(p)"],
    about=[shrunk_covariance],
    example={
        **SHARES,
        r"\tilde{D}": rf"\sum_{{k=1}}^p ({AXIS}^T S {AXIS}) {AXIS} {AXIS}^T",
    },
)


@theorem(
    r"b^T \tilde{S} b \ge \tilde{\gamma} b^T \tilde{D} b",
    SHRUNK.extended("let b: vector(p)"),
    assume=[r"\tilde{\gamma} \le 1"],
    title="A shrunk covariance is regular",
)
def shrunk_is_regular(proof: Proof) -> None:
    """Even if the covariance is singular, any shrinkage above zero gives every direction a positive variance."""
    proof.start(r"b^T \tilde{S} b")
    proof.step(r"= (1 - \tilde{\gamma}) b^T S b + \tilde{\gamma} b^T \tilde{D} b", by=shrunk_covariance)
    proof.step(r"\ge \tilde{\gamma} b^T \tilde{D} b", by="a variance is not negative")


@theorem(
    r"e^T \tilde{S} e = e^T S e",
    SHRUNK.extended("let e: vector(p)"),
    assume=[r"e^T \tilde{D} e = e^T S e"],
    title="Shrinkage keeps the variances",
)
def shrinkage_keeps_variances(proof: Proof) -> None:
    """Along the axis $e$ of a variable, the covariance and its diagonal agree. So only the correlations shrink."""
    proof.start(r"e^T \tilde{S} e")
    proof.step(r"= (1 - \tilde{\gamma}) e^T S e + \tilde{\gamma} e^T \tilde{D} e", by=shrunk_covariance)
    proof.step("= e^T S e", by="hypothesis")


@theorem(
    r"(U d)^T ((1 - \tilde{\gamma}) U S U^T + \tilde{\gamma} U \tilde{D} U^T)^{-1} (U d) = d^T \tilde{S}^{-1} d",
    SHRUNK.extended("let U: invertible(p)", "let d: vector(p)", example={"U": "2 I_p"}),
    title="Shrinkage does not depend on units",
)
def shrinkage_ignores_units(proof: Proof) -> None:
    """A change of units is a diagonal $U$, which acts on the diagonal of a covariance as it does on the whole.

    Distances then stay as they were. That would fail for a target such as the identity, which does not follow $U$.
    """
    proof.start(r"(U d)^T ((1 - \tilde{\gamma}) U S U^T + \tilde{\gamma} U \tilde{D} U^T)^{-1} (U d)")
    proof.step(r"= d^T U^T (U \tilde{S} U^T)^{-1} U d", by=shrunk_covariance)
    proof.step(r"= d^T \tilde{S}^{-1} d", by="inverse of a product")


@theorem(
    r"(I + Z Z^T)^{-1} = I - Q Q^T + Q (I + T T^T)^{-1} Q^T",
    Setting(
        ["let Q: matrix(p, q)", "let T: matrix(q, q)", "assume Q^T Q = I", "define Z = Q T"],
        example={"Q": "E", "T": "E^T K E"},
    ),
    title="More variables than rows",
)
def wide_inverse(proof: Proof) -> None:
    """In suitable units, a shrunk covariance is the identity plus the products of $q$ residuals, the columns of $Z$.

    With an orthonormal basis $Q$ of those, only a matrix of order $q$ is inverted.
    """
    proof.say("Multiply the right side by the matrix that it is to invert.")
    proof.define("K = I + T T^T")
    proof.start("(I + Z Z^T)(I - Q Q^T + Q K^{-1} Q^T)")
    proof.step("= I - Q Q^T + Q (I + T T^T) K^{-1} Q^T", by="hypothesis")
    proof.step("= I", by="cancel")


@theorem(
    r"\min_t ((1 - t)^2 v + t^2 a) = \frac{v a}{v + a}",
    Setting(["let v, a: positive", "let t: real"], example={"v": "1", "a": "3", "t": "1/2"}),
    title="The best shrinkage",
)
def best_shrinkage(proof: Proof) -> None:
    """Shrinking by $t$ trades the variance $v$ of the correlations against the bias $a$ of taking them for zero.

    The expected squared error is least at $t = v / (v + a)$. Ledoit and Wolf estimate both parts from the residuals.
    """
    proof.start("(1 - t)^2 v + t^2 a")
    proof.step(r"= (v + a) \left(t - \frac{v}{v + a}\right)^2 + \frac{v a}{v + a}", by="complete the square")
    proof.step(r"\ge \frac{v a}{v + a}", by="a square is not negative")
    proof.attained_at(t=r"\frac{v}{v + a}")


@theorem(
    r"\sum_{i=1}^n \lVert u_i u_i^T - \frac{1}{n} R \rVert^2"
    r" = \sum_{i=1}^n (u_i^T u_i)^2 - \frac{1}{n} \lVert R \rVert^2",
    Setting(
        ["let u_i: vector(p) for i in 1..n", r"define R = \sum_{i=1}^n u_i u_i^T"],
        example={"n": "n_1", "u_i": "x_{1,i} - m_1"},
    ),
    title="The variance of the correlations",
)
def variance_of_correlations(proof: Proof) -> None:
    """The spread of the rows' own products about their mean estimates that variance. It needs only their lengths."""
    proof.start(r"\sum_{i=1}^n \lVert u_i u_i^T - \frac{1}{n} R \rVert^2")
    proof.step(
        r"= \sum_{i=1}^n (u_i^T u_i)^2 - \frac{2}{n} \sum_{i=1}^n u_i^T R u_i + \frac{1}{n} \lVert R \rVert^2",
        by="multiply out",
    )
    proof.step(r"= \sum_{i=1}^n (u_i^T u_i)^2 - \frac{1}{n} \lVert R \rVert^2", by="definition")


@theorem(
    r"\bar{S}_g - \bar{S}_h = (1 - \tilde{\alpha})(S_g - S_h)",
    about=[blended_covariance],
    example=SHARES,
    title="Pooling leads to the linear rule",
)
def pooling_closes_gaps(proof: Proof) -> None:
    """The covariances draw together in proportion. At a pooling of one they are equal, and the rule is linear."""
    proof.start(r"\bar{S}_g - \bar{S}_h")
    proof.step(
        r"= (1 - \tilde{\alpha}) S_g + \tilde{\alpha} S - (1 - \tilde{\alpha}) S_h - \tilde{\alpha} S",
        by=blended_covariance,
    )
    proof.step(r"= (1 - \tilde{\alpha})(S_g - S_h)", by="cancel")


@theorem(
    r"b^T \bar{S}_g b \ge \tilde{\alpha} b^T S b",
    Setting(["let S_g: psd(p) for g in 1..G", "let b: vector(p)"], about=[blended_covariance], example=SHARES),
    assume=[r"\tilde{\alpha} \le 1"],
    title="Pooling makes up for a small group",
)
def blended_is_regular(proof: Proof) -> None:
    """With any pooling above zero, a group's covariance is regular as soon as the pooled one is."""
    proof.start(r"b^T \bar{S}_g b")
    proof.step(r"= (1 - \tilde{\alpha}) b^T S_g b + \tilde{\alpha} b^T S b", by=blended_covariance)
    proof.step(r"\ge \tilde{\alpha} b^T S b", by="a variance is not negative")
