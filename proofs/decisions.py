"""Costs, and fewer discriminants.

Where some mistakes are dearer than others, the best class is that of least expected cost. Where the later discriminants
are mostly noise, the distances may be measured along the first ones alone. Any group may be numbered first.
"""

from symdiscrim.book import Proof, Setting, theorem
from symdiscrim.formulas import decisions
from symdiscrim.formulas.bayes import log_posterior, posterior
from symdiscrim.formulas.decisions import expected_cost, reduced_coefficients, reduced_constant

SCORES = {r"\delta_g": r"\log(\pi_g) + L_g(x)"}
COSTS = Setting(about=[posterior, expected_cost], example={**SCORES, "C_{g,h}": "n_g / n_h"})


@theorem(
    r"\sum_{g=1}^G P_g (C_{g,1} + t_g) = R_1 + \sum_{g=1}^G P_g t_g",
    COSTS.extended("let t_g: real for g in 1..G", example={"t_g": "n_g"}),
    title="Only differences of cost matter",
)
def only_regret_matters(proof: Proof) -> None:
    """A cost that a group bears whatever is chosen adds the same to every expected cost, and changes no choice."""
    proof.start(r"\sum_{g=1}^G P_g (C_{g,1} + t_g)")
    proof.step(r"= \sum_{g=1}^G P_g C_{g,1} + \sum_{g=1}^G P_g t_g", by="split the sum")
    proof.step(r"= R_1 + \sum_{g=1}^G P_g t_g", by=expected_cost)


@theorem(
    r"R_2 - R_1 = P_1 (C_{1,2} - C_{1,1}) - P_2 (C_{2,1} - C_{2,2})",
    COSTS.extended("take G = 2"),
    title="Costs act like priors",
)
def costs_move_the_cut(proof: Proof) -> None:
    """Of two groups, choose that whose posterior times the cost of missing it is larger.

    So the costs multiply the priors. Where both mistakes cost the same, the most probable group is the cheapest.
    """
    proof.start("R_2 - R_1")
    proof.step("= P_1 C_{1,2} + P_2 C_{2,2} - P_1 C_{1,1} - P_2 C_{2,1}", by=expected_cost)
    proof.step("= P_1 (C_{1,2} - C_{1,1}) - P_2 (C_{2,1} - C_{2,2})", by="collect")


@theorem(
    r"\sum_{h=1}^G q_h R_h \ge R_1",
    Setting(["let R_h: real for h in 1..G", "let q_h: positive for h in 1..G"], example={"R_h": "h", "q_h": r"\pi_h"}),
    assume=[r"\sum_{h=1}^G q_h = 1", r"R_h \ge R_1"],
    title="The least expected cost is best",
)
def cheapest_class_is_best(proof: Proof) -> None:
    """If choosing group $h$ costs $R_h$, no random choice with the chances $q_h$ costs less than the cheapest group."""
    proof.start(r"\sum_{h=1}^G q_h R_h")
    proof.step(r"= R_1 + \sum_{h=1}^G q_h (R_h - R_1)", by="the chances sum to one")
    proof.step(r"\ge R_1", by="no term is negative")


@theorem(
    r"\tilde{R}_1 = \log(R_1)",
    COSTS.extended(about=[log_posterior, decisions.log_expected_cost]),
    title="The log of an expected cost",
)
def log_expected_cost(proof: Proof) -> None:
    """Expected costs can be compared without forming the posteriors, which may underflow."""
    proof.start(r"\tilde{R}_1")
    proof.step(r"= \log\left(\sum_{g=1}^G \exp(\tilde{P}_g) C_{g,1}\right)", by="exponential of a sum")
    proof.step(r"= \log(R_1)", by=expected_cost)


@theorem(
    r"\bar{a}_1^T (x - o) + \bar{\kappa}_1"
    r" = \frac{1}{2} \sum_{k=1}^s (b_k^T (x - o))^2 - \frac{1}{2} \sum_{k=1}^s (b_k^T (x - m_1))^2",
    Setting(["let x: vector(p)"], about=[reduced_coefficients, reduced_constant], example={"o": "c"}),
    title="The rule on the first discriminants",
)
def reduced_rule(proof: Proof) -> None:
    """Up to a term that all groups share, the function is minus half the squared distance from a group's centroid."""
    proof.start(r"\bar{a}_1^T (x - o) + \bar{\kappa}_1")
    proof.step(
        r"= \sum_{k=1}^s \left((b_k^T (m_1 - o)) (b_k^T (x - o)) - \frac{1}{2} (b_k^T (m_1 - o))^2\right)",
        by="definitions",
    )
    proof.step(
        r"= \frac{1}{2} \sum_{k=1}^s (b_k^T (x - o))^2 - \frac{1}{2} \sum_{k=1}^s (b_k^T (x - m_1))^2",
        by="complete the square",
    )


@theorem(
    "V V^T d = S^{-1} d",
    Setting(
        ["let S: spd(p)", "let V: matrix(p, s)", "let t: vector(s)", "assume V^T S V = I", "define d = S V t"],
        example={"V": r"\sqrt{n - G} V", "t": r"\sqrt{n - G} V^T d"},
    ),
    title="All the discriminants give the whole rule",
)
def all_discriminants_suffice(proof: Proof) -> None:
    """A difference $d$ of means has no part beyond the discriminants $V$. With all of them, nothing is lost."""
    proof.start("V V^T d")
    proof.step("= V (V^T S V) t", by="definition")
    proof.step("= V t", by="hypothesis")
    proof.step("= S^{-1} d", by="definition")
