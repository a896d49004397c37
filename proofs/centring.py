"""Centring the scores, and where to cut them.

Programs add a constant to each score so that the scores average to zero. That zero is a convention about the origin.
It is not the boundary between the classes, unless the priors are equal.
"""

from symdiscrim.book import Proof, Setting, theorem
from symdiscrim.formulas import canonical
from symdiscrim.formulas.bayes import linear_discriminant, posterior
from symdiscrim.formulas.canonical import centre, midpoint_cutoff, score, score_constant
from symdiscrim.formulas.fisher import fisher_direction
from symdiscrim.formulas.scatter import group_mean, group_share

from .bayes import LINEAR_SCORES, linear_log_odds
from .fisher import fisher_agrees_with_bayes, gap_of_mean_scores
from .scatter import ALL_ROWS

_PRIORS = r"assume \sum_{g=1}^G \pi_g = 1"
PLAIN_MEAN = r"-\frac{1}{G} \sum_{g=1}^G b^T m_g"

CENTRED = Setting([_PRIORS], about=[centre, score, score_constant])
SCORE_AXIS = Setting(
    [
        "take G = 2",
        "take d = m_1 - m_2",
        r"take b = \hat{b}",
        "take z_g = z(m_g)",
        LINEAR_SCORES,
        r"assume \pi_1 + \pi_2 = 1",
    ],
    about=[linear_discriminant, posterior, fisher_direction, centre, score, midpoint_cutoff, canonical.bayes_cutoff],
)


@theorem(r"z(x) = b^T x + \alpha", CENTRED, title="A score and its constant")
def score_with_constant(proof: Proof) -> None:
    """Centring the case comes to the same as adding a constant to its score."""
    proof.start("z(x)")
    proof.step("= b^T x - b^T c", by=score)
    proof.step(r"= b^T x + \alpha", by=score_constant)


@theorem(r"\alpha = -\sum_{g=1}^G \pi_g b^T m_g", CENTRED, title="The constant is a weighted mean")
def constant_is_weighted_mean(proof: Proof) -> None:
    """The constant takes away the mean of the groups' scores, weighted by the priors."""
    proof.start(r"\alpha")
    proof.step(r"= -b^T \sum_{g=1}^G \pi_g m_g", by=[score_constant, centre])
    proof.step(r"= -\sum_{g=1}^G \pi_g b^T m_g", by="multiply out")


@theorem(r"\sum_{g=1}^G \pi_g z(m_g) = 0", CENTRED, title="Scores have weighted mean zero")
def scores_centred(proof: Proof) -> None:
    """The centroids, which are the scores of the groups' means, balance when the priors weight them."""
    proof.start(r"\sum_{g=1}^G \pi_g z(m_g)")
    proof.step(r"= \sum_{g=1}^G \pi_g b^T m_g + \alpha \sum_{g=1}^G \pi_g", by=score_with_constant)
    proof.step(r"= -\alpha + \alpha", by=[constant_is_weighted_mean, "hypothesis"])
    proof.step("= 0", by="cancel")


@theorem(
    r"\sum_{g=1}^G \sum_{i=1}^{n_g} z(x_{gi}) = 0",
    [ALL_ROWS, r"take \pi_g = \hat{\pi}_g"],
    about=[group_mean, group_share, centre, score],
    title="The rows' scores have mean zero",
)
def row_scores_centred(proof: Proof) -> None:
    """With the groups' shares as priors, which is the default, the scores of the rows themselves average to zero."""
    proof.start(r"\sum_{g=1}^G \sum_{i=1}^{n_g} z(x_{gi})")
    proof.step(r"= \sum_{g=1}^G n_g z(m_g)", by="a score is affine")
    proof.step(r"= n \sum_{g=1}^G \pi_g z(m_g)", by=group_share)
    proof.step("= 0", by=scores_centred)


@theorem(
    rf"\alpha = {PLAIN_MEAN} \iff \sum_{{g=1}}^G \left(\pi_g - \frac{{1}}{{G}}\right) b^T m_g = 0",
    CENTRED,
    title="When the plain mean will do",
)
def plain_mean_agrees(proof: Proof) -> None:
    """The plain mean is right just when the priors are uncorrelated with the groups' scores, as equal priors are."""
    proof.start(rf"\alpha = {PLAIN_MEAN}")
    proof.step(r"\iff \sum_{g=1}^G \pi_g b^T m_g = \frac{1}{G} \sum_{g=1}^G b^T m_g", by=constant_is_weighted_mean)
    proof.step(r"\iff \sum_{g=1}^G \left(\pi_g - \frac{1}{G}\right) b^T m_g = 0", by="collect")


@theorem(
    r"\alpha + \frac{b^T m_1 + b^T m_2}{2} = \frac{\pi_2 - \pi_1}{2} b^T (m_1 - m_2)",
    CENTRED.extended("take G = 2"),
    title="The error of the plain mean",
)
def plain_mean_error(proof: Proof) -> None:
    """For two groups that the score separates, the plain mean is right only if the priors are equal."""
    proof.start(r"\alpha + \frac{b^T m_1 + b^T m_2}{2}")
    proof.step(
        r"= \left(\frac{1}{2} - \pi_1\right) b^T m_1 + \left(\frac{1}{2} - \pi_2\right) b^T m_2",
        by=constant_is_weighted_mean,
    )
    proof.step(r"= \frac{\pi_2 - \pi_1}{2} b^T (m_1 - m_2)", by="hypothesis")


@theorem(r"L_2(x) - L_1(x) = (z_2 - z_1)(z(x) - \bar{z})", SCORE_AXIS, title="The linear functions on the score axis")
def difference_on_score_axis(proof: Proof) -> None:
    """The difference of the functions is a multiple of the score, but its zero is the midpoint of the centroids."""
    proof.start("L_2(x) - L_1(x)")
    proof.step(r"= -\sqrt{d^T S^{-1} d} b^T \left(x - \frac{m_1 + m_2}{2}\right)", by=fisher_agrees_with_bayes)
    proof.step(r"= (z_2 - z_1) b^T \left(x - \frac{m_1 + m_2}{2}\right)", by=gap_of_mean_scores)
    proof.step(r"= (z_2 - z_1)(z(x) - \bar{z})", by=midpoint_cutoff)


@theorem(
    r"\log\left(\frac{P_2}{P_1}\right) = (z_2 - z_1)(z(x) - \hat{z})",
    SCORE_AXIS,
    title="The boundary on the score axis",
)
def bayes_cutoff(proof: Proof) -> None:
    r"""The classes divide at $\hat{z}$, which lies on the rarer group's side of the midpoint."""
    proof.start(r"\log\left(\frac{P_2}{P_1}\right)")
    proof.step(r"= L_2(x) - L_1(x) + \log\left(\frac{\pi_2}{\pi_1}\right)", by=linear_log_odds)
    proof.step(r"= (z_2 - z_1)(z(x) - \bar{z}) + \log\left(\frac{\pi_2}{\pi_1}\right)", by=difference_on_score_axis)
    proof.step(r"= (z_2 - z_1)(z(x) - \hat{z})", by=canonical.bayes_cutoff)


@theorem(
    r"\hat{z} = 0", SCORE_AXIS, assume=[r"\pi_1 = \pi_2"], example={r"\pi_g": "1 / 2"}, title="Equal priors cut at zero"
)
def equal_priors_cut_at_zero(proof: Proof) -> None:
    """With equal priors, the sign of the score, the nearer centroid and the larger posterior all agree."""
    proof.start(r"\hat{z}")
    proof.step(r"= \frac{z_1 + z_2}{2}", by="the logarithm of one is zero")
    proof.step(r"= \pi_1 z_1 + \pi_2 z_2", by="hypotheses")
    proof.step("= 0", by=scores_centred)


@theorem(r"(z(x) - z_1)^2 - (z(x) - z_2)^2 = 2 (L_2(x) - L_1(x))", SCORE_AXIS, title="The nearer centroid")
def nearer_centroid(proof: Proof) -> None:
    """To choose the nearer centroid is to compare the linear functions and ignore the priors."""
    proof.start("(z(x) - z_1)^2 - (z(x) - z_2)^2")
    proof.step(r"= 2 (z_2 - z_1)(z(x) - \bar{z})", by="a difference of squares")
    proof.step("= 2 (L_2(x) - L_1(x))", by=difference_on_score_axis)
