"""Means and scatter.

The data are rows of measurements, sorted into groups. All that the linear and quadratic rules take from them are the
groups' sizes, their means, and their sums of squares and products.
"""

from symdiscrim.book import Proof, Setting, theorem
from symdiscrim.formulas import scatter
from symdiscrim.formulas.scatter import (
    between,
    grand_mean,
    group_covariance,
    group_mean,
    group_scatter,
    total_scatter,
    within,
)

ALL_ROWS = r"take n = \sum_{g=1}^G n_g"

GROUP = Setting(about=[group_mean, group_scatter])
ROWS = Setting([ALL_ROWS], about=[group_mean, grand_mean, group_scatter, within, between, total_scatter])
MEANS = Setting([ALL_ROWS], about=[grand_mean, between])


@theorem(r"\sum_{i=1}^{n_g} (x_{gi} - m_g) = 0", GROUP, title="Deviations cancel")
def deviations_cancel(proof: Proof) -> None:
    """The rows of a group balance about its mean."""
    proof.start(r"\sum_{i=1}^{n_g} (x_{gi} - m_g)")
    proof.step(r"= \sum_{i=1}^{n_g} x_{gi} - n_g m_g", by="split the sum")
    proof.step("= 0", by=group_mean)


@theorem(r"\bar{x} = \frac{1}{n} \sum_{g=1}^G \sum_{i=1}^{n_g} x_{gi}", ROWS, title="The grand mean")
def mean_of_all_rows(proof: Proof) -> None:
    """Weighting the groups' means by their sizes gives the mean of all rows."""
    proof.start(r"\bar{x}")
    proof.step(r"= \frac{1}{n} \sum_{g=1}^G n_g m_g", by=grand_mean)
    proof.step(r"= \frac{1}{n} \sum_{g=1}^G \sum_{i=1}^{n_g} x_{gi}", by=group_mean)


@theorem(r"\sum_{g=1}^G n_g (m_g - \bar{x}) = 0", ROWS, title="The means balance")
def means_balance(proof: Proof) -> None:
    """One linear relation ties the means to the grand mean, so they have $G - 1$ degrees of freedom."""
    proof.start(r"\sum_{g=1}^G n_g (m_g - \bar{x})")
    proof.step(r"= \sum_{g=1}^G n_g m_g - n \bar{x}", by="split the sum")
    proof.step("= 0", by=grand_mean)


@theorem(
    r"\sum_{i=1}^{n_g} (x_{gi} - a)(x_{gi} - a)^T = W_g + n_g (m_g - a)(m_g - a)^T",
    GROUP.extended("let a: vector(p)", example={"a": "c"}),
    title="Scatter about any point",
)
def scatter_about_a_point(proof: Proof) -> None:
    """Moving the point of reference away from the mean adds a term of rank one."""
    proof.define("u_g = m_g - a", r"r_g = \sum_{i=1}^{n_g} (x_{gi} - m_g)")
    proof.start(r"\sum_{i=1}^{n_g} (x_{gi} - a)(x_{gi} - a)^T")
    proof.step(r"= \sum_{i=1}^{n_g} (x_{gi} - m_g + u_g)(x_{gi} - m_g + u_g)^T", by="add and subtract the mean")
    proof.step("= W_g + r_g u_g^T + u_g r_g^T + n_g u_g u_g^T", by="multiply out")
    proof.step("= W_g + n_g (m_g - a)(m_g - a)^T", by=deviations_cancel)


@theorem(
    r"\sum_{g=1}^G \sum_{i=1}^{n_g} (x_{gi} - \bar{x})(x_{gi} - \bar{x})^T = T",
    ROWS,
    title="Total scatter is within plus between",
)
def scatter_decomposition(proof: Proof) -> None:
    """The scatter of all rows about the grand mean is that within the groups plus that between them."""
    proof.start(r"\sum_{g=1}^G \sum_{i=1}^{n_g} (x_{gi} - \bar{x})(x_{gi} - \bar{x})^T")
    proof.step(r"= \sum_{g=1}^G (W_g + n_g (m_g - \bar{x})(m_g - \bar{x})^T)", by=scatter_about_a_point)
    proof.step("= W + B", by=[within, between])
    proof.step("= T", by=total_scatter)


@theorem(
    r"\sum_{g=1}^G \sum_{i=1}^{n_g} (b^T x_{gi} - b^T m_g)^2 = b^T W b",
    ROWS.extended("let b: vector(p)"),
    title="Scatter of scores within groups",
)
def score_scatter_within(proof: Proof) -> None:
    """Give each row the score $b^T x_{gi}$. The matrix $W$ holds the scores' sum of squares for every $b$ at once."""
    proof.start(r"\sum_{g=1}^G \sum_{i=1}^{n_g} (b^T x_{gi} - b^T m_g)^2")
    proof.step(r"= \sum_{g=1}^G \sum_{i=1}^{n_g} b^T (x_{gi} - m_g)(x_{gi} - m_g)^T b", by="a number is its transpose")
    proof.step(r"= \sum_{g=1}^G b^T W_g b", by=group_scatter)
    proof.step("= b^T W b", by=within)


@theorem(
    r"\sum_{g=1}^G n_g (b^T m_g - b^T \bar{x})^2 = b^T B b",
    ROWS.extended("let b: vector(p)"),
    title="Scatter of scores between groups",
)
def score_scatter_between(proof: Proof) -> None:
    """Likewise $B$ holds the sum of squares of the mean scores, which shows that it is positive semidefinite."""
    proof.start(r"\sum_{g=1}^G n_g (b^T m_g - b^T \bar{x})^2")
    proof.step(r"= \sum_{g=1}^G n_g b^T (m_g - \bar{x})(m_g - \bar{x})^T b", by="a number is its transpose")
    proof.step("= b^T B b", by=between)


@theorem(
    r"S = \sum_{g=1}^G \frac{n_g - 1}{n - G} S_g",
    ROWS,
    about=[scatter.pooled_covariance, group_covariance],
    title="The pooled covariance",
)
def pooled_covariance(proof: Proof) -> None:
    """The pooled covariance averages those of the groups, weighted by their degrees of freedom."""
    proof.start("S")
    proof.step(r"= \frac{1}{n - G} \sum_{g=1}^G W_g", by=[scatter.pooled_covariance, within])
    proof.step(r"= \sum_{g=1}^G \frac{n_g - 1}{n - G} S_g", by=group_covariance)


@theorem(r"\sum_{g=1}^G \frac{n_g - 1}{n - G} = 1", ROWS, title="The pooling weights")
def pooling_weights(proof: Proof) -> None:
    """The weights add up to one, so groups with the same covariance pool to that covariance."""
    proof.start(r"\sum_{g=1}^G \frac{n_g - 1}{n - G}")
    proof.step(r"= \frac{1}{n - G} \left(\sum_{g=1}^G n_g - G\right)", by="split the sum")
    proof.step("= 1", by="definition")


@theorem(
    r"B = \frac{n_1 n_2}{n_1 + n_2} d d^T",
    MEANS.extended("take G = 2", "define d = m_1 - m_2"),
    title="Between two groups",
)
def two_group_between(proof: Proof) -> None:
    """With two groups, $B$ has rank one at most."""
    proof.say("The grand mean divides the line between the two means in the ratio of the sizes:")
    proof.start(r"m_1 - \bar{x}")
    proof.step(r"= \frac{n_2}{n} d", by=grand_mean)
    proof.start(r"m_2 - \bar{x}")
    proof.step(r"= -\frac{n_1}{n} d", by=grand_mean)
    proof.say("Therefore")
    proof.start("B")
    proof.step(r"= n_1 (m_1 - \bar{x})(m_1 - \bar{x})^T + n_2 (m_2 - \bar{x})(m_2 - \bar{x})^T", by=between)
    proof.step(r"= \frac{n_1 n_2^2 + n_2 n_1^2}{n^2} d d^T", by="the two lines above")
    proof.step(r"= \frac{n_1 n_2}{n_1 + n_2} d d^T", by="cancel")


@theorem(
    r"\sum_{g=1}^2 \sum_{i=1}^{n_g} (x_{gi} - \bar{x})(x_{gi} - \bar{x})^T"
    r" = W_1 + W_2 + \frac{n_1 n_2}{n_1 + n_2} d d^T",
    ROWS.extended("take G = 2", "define d = m_1 - m_2"),
    title="Merging two batches",
)
def merging_batches(proof: Proof) -> None:
    """The scatter of two batches together follows from their sizes, means and scatters, with no return to the rows."""
    proof.start(r"\sum_{g=1}^2 \sum_{i=1}^{n_g} (x_{gi} - \bar{x})(x_{gi} - \bar{x})^T")
    proof.step("= W_1 + W_2 + B", by=scatter_decomposition)
    proof.step(r"= W_1 + W_2 + \frac{n_1 n_2}{n_1 + n_2} d d^T", by=two_group_between)
