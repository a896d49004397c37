"""The formulas as they are run.

The analysis evaluates rearranged formulas, which take fewer passes over the data and lose fewer digits when the data
lie far from zero. Each equals its textbook form. An anchor $o_g$ or an origin $o$ may be any point at all; the program
chooses them near the data.
"""

from symdiscrim.book import Proof, Setting, agreement, theorem
from symdiscrim.formulas import bayes, canonical, scatter

from .scatter import scatter_about_a_point

ANCHORS = {"o_g": "x_{g,1}", r"\epsilon_g": "m_g - x_{g,1}", "o": "c"}


@agreement(scatter.mean_offset, example=ANCHORS, title="A mean from its anchor")
def mean_offset(proof: Proof) -> None:
    """Averaging the small differences from an anchor gives the step from the anchor to the mean."""
    proof.start(r"\hat{\epsilon}_g")
    proof.step(r"= \frac{1}{n_g} \sum_{i=1}^{n_g} (x_{gi} - o_g)", by=scatter.mean_offset)
    proof.step(r"= \frac{1}{n_g} \sum_{i=1}^{n_g} x_{gi} - o_g", by="split the sum")


@agreement(scatter.one_pass_scatter, example=ANCHORS, title="Scatter in one pass")
def one_pass_scatter(proof: Proof) -> None:
    """Sums about an anchor can be gathered before the mean is known, and corrected afterwards."""
    proof.start(r"\hat{W}_g")
    proof.step(r"= \sum_{i=1}^{n_g} (x_{gi} - o_g)(x_{gi} - o_g)^T - n_g (m_g - o_g)(m_g - o_g)^T", by=mean_offset)
    proof.step(r"= \sum_{i=1}^{n_g} (x_{gi} - m_g)(x_{gi} - m_g)^T", by=scatter_about_a_point)


@agreement(scatter.residual, example=ANCHORS, title="Residuals")
def anchored_residual(proof: Proof) -> None:
    """Taking off the anchor first and the offset second keeps the digits that a rounded mean would lose."""
    proof.start(r"\hat{x}_{gi}")
    proof.step(r"= x_{gi} - (o_g + \epsilon_g)", by=scatter.residual)
    proof.step("= x_{gi} - m_g", by="hypothesis")


@agreement(scatter.relative_mean, example=ANCHORS, title="Means from a common origin")
def relative_mean(proof: Proof) -> None:
    """The large parts cancel before the small one is added."""
    proof.start(r"\tilde{m}_g")
    proof.step(r"= (o_g + \epsilon_g) - o", by=scatter.relative_mean)
    proof.step("= m_g - o", by="hypothesis")


@agreement(bayes.anchored_distance, example=ANCHORS, title="Distances from an anchor")
def anchored_distance(proof: Proof) -> None:
    """The quadratic rule measures each case from the anchor of each group."""
    proof.start(r"\hat{Q}_g(x)")
    proof.step(r"= (x - o_g - \epsilon_g)^T S_g^{-1} (x - o_g - \epsilon_g)", by=bayes.anchored_distance)
    proof.step("= Q_g(x)", by="hypothesis")


@agreement(bayes.linear_score, example=ANCHORS, title="Linear scores about an origin")
def linear_score(proof: Proof) -> None:
    """Moving the origin adds the same term to the score of every group, so the posterior stays."""
    proof.start(r"\phi_g(x)")
    proof.step(
        r"= (m_g - o)^T S^{-1} (x - o) - \frac{1}{2} (m_g - o)^T S^{-1} (m_g - o) + \log(\pi_g)", by="definitions"
    )
    proof.step(r"= L_g(x) + \log(\pi_g) - o^T S^{-1} x + \frac{1}{2} o^T S^{-1} o", by="multiply out")


@agreement(bayes.expanded_linear_score, example=ANCHORS, title="Linear scores in one product")
def expanded_linear_score(proof: Proof) -> None:
    """For cases near zero, the origin can go into the constant, and the cases need not be moved."""
    proof.start(r"\hat{\phi}_g(x)")
    proof.step(r"= a_g^T (x - o) + \tilde{\kappa}_g", by="definitions")
    proof.step(r"= \phi_g(x)", by=bayes.linear_score)


@agreement(canonical.relative_score, example=ANCHORS, title="Canonical scores about an origin")
def relative_score(proof: Proof) -> None:
    """The origin cancels between the case and the centre."""
    proof.start(r"\tilde{z}_k(x)")
    proof.step("= b_k^T (x - o) - b_k^T (c - o)", by="definitions")
    proof.step("= b_k^T (x - c)", by="cancel")


@theorem(
    r"a^T \bar{\varrho}_k = \varrho_k(a)",
    about=[canonical.structure, canonical.correlation],
    assume=["a^T C a = 1"],
    example={"C": "W", "a": "b_1"},
    title="All structure coefficients at once",
)
def structure_vector(proof: Proof) -> None:
    """If the variable on the axis $a$ has variance one, its correlation with the scores is an entry of one vector."""
    proof.start(r"a^T \bar{\varrho}_k")
    proof.step(r"= \frac{a^T C b_k}{\sqrt{b_k^T C b_k}}", by=canonical.structure)
    proof.step(r"= \varrho_k(a)", by="hypothesis")


@theorem(
    r"\sum_{g=1}^G \tilde{b}_g \tilde{b}_g^T = \frac{1}{n - G} \tilde{B}",
    about=[canonical.between_root, canonical.weighted_between],
    assume=["n > G"],
    title="A root of the scatter between",
)
def between_root(proof: Proof) -> None:
    """The discriminants come from a singular value decomposition of these columns, so no number is squared."""
    proof.start(r"\sum_{g=1}^G \tilde{b}_g \tilde{b}_g^T")
    proof.step(r"= \sum_{g=1}^G \frac{n \pi_g}{n - G} (m_g - c)(m_g - c)^T", by=canonical.between_root)
    proof.step(r"= \frac{1}{n - G} \tilde{B}", by=canonical.weighted_between)


@theorem(
    r"\lVert K^{-T} (x - m_g) \rVert^2 = D_g(x)",
    Setting(["let K: invertible(p)", "assume K^T K = S"], example={"K": r"K / \sqrt{n - G}"}),
    about=[bayes.mahalanobis],
    title="Whitened distances",
)
def whitened_distance(proof: Proof) -> None:
    """No inverse is ever formed. A triangular factor of the covariance turns the distance into a Euclidean one."""
    proof.start(r"\lVert K^{-T} (x - m_g) \rVert^2")
    proof.step("= (x - m_g)^T K^{-1} K^{-T} (x - m_g)", by="a squared length")
    proof.step("= (x - m_g)^T (K^T K)^{-1} (x - m_g)", by="inverse of a product")
    proof.step("= D_g(x)", by="hypothesis")
