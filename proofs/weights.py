r"""Weighted rows.

A row of weight $w_{gi}$ stands for that many cases. The weight of a group takes the place of its size, and all that was
said of means and scatter carries over.
"""

from symdiscrim.book import Proof, Setting, agreement, theorem
from symdiscrim.formulas import weights
from symdiscrim.formulas.weights import group_weight, weighted_mean, weighted_scatter

SOME_WEIGHTS = {"w_{g,i}": "2", "o_g": "x_{g,1}", r"\epsilon_g": "m_g - x_{g,1}"}
WEIGHTED = Setting(about=[group_weight, weighted_mean, weighted_scatter], example=SOME_WEIGHTS)


@theorem(r"\sum_{i=1}^{n_g} w_{gi} (x_{gi} - \bar{m}_g) = 0", WEIGHTED, title="Weighted deviations cancel")
def weighted_deviations_cancel(proof: Proof) -> None:
    """The cases balance about the weighted mean."""
    proof.start(r"\sum_{i=1}^{n_g} w_{gi} (x_{gi} - \bar{m}_g)")
    proof.step(r"= \sum_{i=1}^{n_g} w_{gi} x_{gi} - N_g \bar{m}_g", by="split the sum")
    proof.step("= 0", by=weighted_mean)


@theorem(
    r"\bar{W}_g = \sum_{i=1}^{n_g} w_{gi} x_{gi} x_{gi}^T - N_g \bar{m}_g \bar{m}_g^T",
    WEIGHTED,
    title="Weights are repeated rows",
)
def weights_repeat_rows(proof: Proof) -> None:
    """The weight, the mean and the scatter are made of three sums, to each of which a row adds its weight times over.

    So a row of weight two gives what two copies of it give.
    """
    proof.define(r"t_g = \sum_{i=1}^{n_g} w_{gi} x_{gi}")
    proof.start(r"\bar{W}_g")
    proof.step(
        r"= \sum_{i=1}^{n_g} w_{gi} x_{gi} x_{gi}^T - t_g \bar{m}_g^T - \bar{m}_g t_g^T + N_g \bar{m}_g \bar{m}_g^T",
        by="multiply out",
    )
    proof.step(r"= \sum_{i=1}^{n_g} w_{gi} x_{gi} x_{gi}^T - N_g \bar{m}_g \bar{m}_g^T", by=weighted_mean)


@theorem(
    r"A - t y y^T - (N - t) \check{m} \check{m}^T = A - N m m^T - t \frac{N}{N - t} (y - m)(y - m)^T",
    Setting(
        [
            "let A: psd(p)",
            "let y, m: vector(p)",
            "let N, t: positive",
            r"define \check{m} = \frac{N m - t y}{N - t}",
        ],
        example={"A": "W_1 + n_1 m_1 m_1^T", "y": "x", "m": "m_1", "N": "n_1", "t": "1/2"},
    ),
    title="Taking away part of a case",
)
def left_out_weight(proof: Proof) -> None:
    r"""Let $A$ be the weighted sum of the rows' squares and products, and take the weight $t$ from the row $y$.

    The scatter loses $t$ times what it would lose with a whole row of a group of size $N / t$. So the closed forms of
    leave-one-out hold with $N / t$ and $\nu / t$.
    """
    proof.start(r"A - t y y^T - (N - t) \check{m} \check{m}^T")
    proof.step(r"= A - t y y^T - \frac{1}{N - t} (N m - t y)(N m - t y)^T", by="definition")
    proof.step(r"= A - N m m^T - t \frac{N}{N - t} (y - m)(y - m)^T", by="multiply out and collect")


@agreement(weights.weighted_offset, example=SOME_WEIGHTS, title="A weighted mean from its anchor")
def weighted_offset(proof: Proof) -> None:
    """Averaging the small differences from an anchor $o_g$ gives the step from the anchor to the mean."""
    proof.start(r"\bar{\epsilon}_g")
    proof.step(r"= \frac{1}{N_g} \sum_{i=1}^{n_g} w_{gi} (x_{gi} - o_g)", by=weights.weighted_offset)
    proof.step(r"= \bar{m}_g - o_g", by="split the sum")


@theorem(
    r"\sum_{i=1}^{n_g} \check{x}_{gi} \check{x}_{gi}^T = \bar{W}_g",
    WEIGHTED.extended(r"take \epsilon_g = \bar{m}_g - o_g", about=[weights.weighted_residual]),
    title="Weighted residuals",
)
def weighted_residual(proof: Proof) -> None:
    """With each residual scaled by the root of its weight, the scatter is factored as if there were no weights."""
    proof.start(r"\sum_{i=1}^{n_g} \check{x}_{gi} \check{x}_{gi}^T")
    proof.step(r"= \sum_{i=1}^{n_g} w_{gi} (x_{gi} - \bar{m}_g)(x_{gi} - \bar{m}_g)^T", by=weights.weighted_residual)
    proof.step(r"= \bar{W}_g", by=weighted_scatter)
