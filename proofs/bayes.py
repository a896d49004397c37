"""Bayes' rule for normal groups.

A new case goes to the group that is most probable once the case has been seen. We first study posteriors that come from
any scores, then find the scores for normal groups: quadratic in general, and linear when the groups share a covariance.
"""

from symdiscrim.book import Proof, Setting, theorem
from symdiscrim.formulas import bayes
from symdiscrim.formulas.bayes import (
    difference_coefficients,
    difference_constant,
    linear_discriminant,
    log_determinant,
    log_odds_constant,
    mahalanobis,
    normal_density,
    posterior,
    quadratic_score,
)
from symdiscrim.formulas.leave_one_out import distance_score

from .tools import distance_expansion

LINEAR_SCORES = r"take \delta_g = \log(\pi_g) + L_g(x)"

SCORES = Setting(about=[posterior], example={r"\delta_g": r"\log(\pi_g) + L_g(x)"})
QUADRATIC = Setting([r"take \delta_g = \psi_g(x)"], about=[normal_density, quadratic_score, posterior])
LINEAR = Setting([r"let \pi_g: positive for g in 1..G", LINEAR_SCORES], about=[linear_discriminant, posterior])
SHARED = LINEAR.extended("take S_g = S", about=[mahalanobis, normal_density, quadratic_score])
TWO_GROUPS = LINEAR.extended("take G = 2", about=[difference_coefficients, difference_constant, log_odds_constant])


@theorem(r"\sum_{g=1}^G P_g = 1", SCORES, title="Posteriors sum to one")
def posteriors_sum_to_one(proof: Proof) -> None:
    """Whatever the scores, every case belongs to some group."""
    proof.start(r"\sum_{g=1}^G P_g")
    proof.step(r"= \sum_{g=1}^G \frac{\exp(\delta_g)}{\sum_{h=1}^G \exp(\delta_h)}", by=posterior)
    proof.step(r"= \frac{\sum_{g=1}^G \exp(\delta_g)}{\sum_{h=1}^G \exp(\delta_h)}", by="a common denominator")
    proof.step("= 1", by="cancel")


@theorem(r"0 < P_g \le 1", SCORES, title="Posteriors are probabilities")
def posterior_bounds(proof: Proof) -> None:
    """No group is ever ruled out, and none is more than certain."""
    proof.start("P_g")
    proof.step("> 0", by="exponentials are positive")
    proof.start("P_g")
    proof.step(r"\le \sum_{h=1}^G P_h", by="the other terms are positive")
    proof.step("= 1", by=posteriors_sum_to_one)


@theorem(
    r"\frac{\exp(\delta_g - t)}{\sum_{h=1}^G \exp(\delta_h - t)} = P_g",
    SCORES.extended("let t: real", example={"t": r"\log(\pi_1) + L_1(x)"}),
    title="A shared term does not matter",
)
def shared_term_cancels(proof: Proof) -> None:
    """Whatever is the same for all groups may be dropped from the scores. Dropping the largest prevents overflow."""
    proof.start(r"\frac{\exp(\delta_g - t)}{\sum_{h=1}^G \exp(\delta_h - t)}")
    proof.step(r"= \frac{\exp(-t) \exp(\delta_g)}{\exp(-t) \sum_{h=1}^G \exp(\delta_h)}", by="exponential of a sum")
    proof.step("= P_g", by="cancel")


@theorem(r"\log(P_g) = \tilde{P}_g", SCORES, about=[bayes.log_posterior], title="The log posterior")
def log_posterior(proof: Proof) -> None:
    """The logarithm of a posterior can be had without forming the posterior, which may underflow."""
    proof.start(r"\log(P_g)")
    proof.step(r"= \log(\exp(\delta_g)) - \log\left(\sum_{h=1}^G \exp(\delta_h)\right)", by="logarithm of a quotient")
    proof.step(r"= \tilde{P}_g", by=bayes.log_posterior)


@theorem(r"\log\left(\frac{P_g}{P_k}\right) = \delta_g - \delta_k", SCORES, title="Log odds")
def log_odds(proof: Proof) -> None:
    """The log odds of one group against another are the difference of their scores."""
    proof.start(r"\log\left(\frac{P_g}{P_k}\right)")
    proof.step(r"= \log\left(\frac{\exp(\delta_g)}{\exp(\delta_k)}\right)", by="the denominators cancel")
    proof.step(r"= \delta_g - \delta_k", by="logarithm of a quotient")


@theorem(r"1 - P_g \le 1 - P_k \iff \delta_g \ge \delta_k", SCORES, title="The largest score errs least")
def bayes_rule_is_best(proof: Proof) -> None:
    """Choosing group $g$ is wrong with probability $1 - P_g$, and that is least where the score is largest."""
    proof.start(r"1 - P_g \le 1 - P_k")
    proof.step(r"\iff P_g \ge P_k", by="rearrange")
    proof.step(r"\iff \exp(\delta_g) \ge \exp(\delta_k)", by="the denominator is positive")
    proof.step(r"\iff \delta_g \ge \delta_k", by="the exponential increases")


@theorem(
    r"\log(\pi_g f_g(x)) = \psi_g(x) - \frac{p}{2} \log(2 \pi)",
    QUADRATIC,
    title="From the density to the quadratic score",
)
def density_to_score(proof: Proof) -> None:
    """Prior times normal density depends on the case only through its distance $Q_g(x)$."""
    proof.start(r"\log(\pi_g f_g(x))")
    proof.step(r"= \log(\pi_g) - \frac{1}{2} Q_g(x) - \frac{1}{2} \log((2 \pi)^p \det(S_g))", by=normal_density)
    proof.step(r"= \log(\pi_g) - \frac{1}{2} Q_g(x) - \frac{1}{2} \ell_g - \frac{p}{2} \log(2 \pi)", by=log_determinant)
    proof.step(r"= \psi_g(x) - \frac{p}{2} \log(2 \pi)", by=quadratic_score)


BAYES_THEOREM = r"\frac{\pi_g f_g(x)}{\sum_{h=1}^G \pi_h f_h(x)}"


@theorem(f"{BAYES_THEOREM} = P_g", QUADRATIC, title="The quadratic rule")
def quadratic_posterior(proof: Proof) -> None:
    """The quadratic scores give the posterior of Bayes' theorem."""
    proof.define(r"t = \frac{p}{2} \log(2 \pi)")
    proof.start(BAYES_THEOREM)
    proof.step(r"= \frac{\exp(\delta_g - t)}{\sum_{h=1}^G \exp(\delta_h - t)}", by=density_to_score)
    proof.step("= P_g", by=shared_term_cancels)


@theorem(
    r"\log\left(\frac{P_g}{P_k}\right) = \log\left(\frac{\pi_g}{\pi_k}\right)"
    r" - \frac{1}{2} \log\left(\frac{\det(S_g)}{\det(S_k)}\right) - \frac{1}{2} (Q_g(x) - Q_k(x))",
    QUADRATIC,
    title="Quadratic log odds",
)
def quadratic_log_odds(proof: Proof) -> None:
    """A group gains by being common, by being compact, and by being near. Its boundaries are quadrics."""
    proof.start(r"\log\left(\frac{P_g}{P_k}\right)")
    proof.step(r"= \psi_g(x) - \psi_k(x)", by=log_odds)
    proof.step(
        r"= \log\left(\frac{\pi_g}{\pi_k}\right) - \frac{1}{2} \log\left(\frac{\det(S_g)}{\det(S_k)}\right)"
        r" - \frac{1}{2} (Q_g(x) - Q_k(x))",
        by=quadratic_score,
    )


@theorem(
    r"R_g = \frac{w_g P_g}{\sum_{k=1}^G w_k P_k}",
    Setting(
        [
            r"let \pi_g, \rho_g, f_g: positive for g in 1..G",
            r"define w_g = \frac{\rho_g}{\pi_g}",
            r"define P_g = \frac{\pi_g f_g}{\sum_{h=1}^G \pi_h f_h}",
            r"define R_g = \frac{\rho_g f_g}{\sum_{h=1}^G \rho_h f_h}",
        ],
        example={r"\rho_g": "g / (G (G + 1) / 2)", "f_g": r"\exp(L_g(x) - L_1(x))"},
    ),
    title="A change of priors",
)
def change_of_priors(proof: Proof) -> None:
    r"""For any densities $f_g$, new priors $\rho_g$ only reweight the old posteriors. Nothing is fitted again."""
    proof.define(r"Z = \sum_{h=1}^G \pi_h f_h")
    proof.start(r"\frac{w_g P_g}{\sum_{k=1}^G w_k P_k}")
    proof.step(r"= \frac{\rho_g f_g / Z}{\sum_{k=1}^G \rho_k f_k / Z}", by="the old priors cancel")
    proof.step("= R_g", by="cancel")


@theorem(
    r"L_g(x) = \frac{1}{2} x^T S^{-1} x - \frac{1}{2} D_g(x)",
    about=[mahalanobis, linear_discriminant],
    title="From the distance to the linear function",
)
def distance_to_linear(proof: Proof) -> None:
    """With one covariance, the quadratic part of the distance is the same for all groups. What remains is linear."""
    proof.start(r"\frac{1}{2} x^T S^{-1} x - \frac{1}{2} D_g(x)")
    proof.step(
        r"= \frac{1}{2} x^T S^{-1} x - \frac{1}{2} (x^T S^{-1} x - 2 m_g^T S^{-1} x + m_g^T S^{-1} m_g)",
        by=distance_expansion,
    )
    proof.step(r"= m_g^T S^{-1} x - \frac{1}{2} m_g^T S^{-1} m_g", by="cancel")
    proof.step("= L_g(x)", by=linear_discriminant)


@theorem(
    r"\psi_g(x) = \delta_g - \frac{1}{2} \log(\det(S)) - \frac{1}{2} x^T S^{-1} x", SHARED, title="Equal covariances"
)
def equal_covariances(proof: Proof) -> None:
    """When the covariances are equal, the quadratic scores differ from the linear ones by a shared term."""
    proof.start(r"\psi_g(x)")
    proof.step(r"= \log(\pi_g) - \frac{1}{2} \log(\det(S)) - \frac{1}{2} D_g(x)", by=quadratic_score)
    proof.step(r"= \delta_g - \frac{1}{2} \log(\det(S)) - \frac{1}{2} x^T S^{-1} x", by=distance_to_linear)


@theorem(f"{BAYES_THEOREM} = P_g", SHARED, title="The linear rule")
def linear_posterior(proof: Proof) -> None:
    """With one covariance, the linear functions and the log priors give the posterior of Bayes' theorem."""
    proof.define(r"t = \frac{p}{2} \log(2 \pi) + \frac{1}{2} \log(\det(S)) + \frac{1}{2} x^T S^{-1} x")
    proof.start(BAYES_THEOREM)
    proof.step(
        r"= \frac{\exp(\delta_g - t)}{\sum_{h=1}^G \exp(\delta_h - t)}", by=[density_to_score, equal_covariances]
    )
    proof.step("= P_g", by=shared_term_cancels)


@theorem(
    r"\frac{\exp(\check{\phi}_g)}{\sum_{h=1}^G \exp(\check{\phi}_h)} = P_g",
    LINEAR.extended(r"take \hat{D}_g = D_g(x)", about=[mahalanobis, distance_score]),
    title="The linear rule, from distances",
)
def distance_posterior(proof: Proof) -> None:
    """The same posterior follows from the distances themselves. With equal priors, the nearest mean wins."""
    proof.define(r"t = \frac{1}{2} x^T S^{-1} x")
    proof.start(r"\frac{\exp(\check{\phi}_g)}{\sum_{h=1}^G \exp(\check{\phi}_h)}")
    proof.step(r"= \frac{\exp(\delta_g - t)}{\sum_{h=1}^G \exp(\delta_h - t)}", by=distance_to_linear)
    proof.step("= P_g", by=shared_term_cancels)


_LINEAR_ODDS = r"(m_g - m_k)^T S^{-1} \left(x - \frac{m_g + m_k}{2}\right) + \log\left(\frac{\pi_g}{\pi_k}\right)"


@theorem(rf"\log\left(\frac{{P_g}}{{P_k}}\right) = {_LINEAR_ODDS}", LINEAR, title="Linear log odds")
def linear_log_odds(proof: Proof) -> None:
    """The log odds are affine in the case, so the boundary between two groups is a hyperplane."""
    proof.start(r"\log\left(\frac{P_g}{P_k}\right)")
    proof.step(r"= L_g(x) - L_k(x) + \log\left(\frac{\pi_g}{\pi_k}\right)", by=log_odds)
    proof.step(
        r"= (m_g - m_k)^T S^{-1} x - \frac{1}{2} (m_g^T S^{-1} m_g - m_k^T S^{-1} m_k)"
        r" + \log\left(\frac{\pi_g}{\pi_k}\right)",
        by=linear_discriminant,
    )
    proof.step(f"= {_LINEAR_ODDS}", by="a difference of squares")


@theorem(
    r"L_g\left(\frac{m_g + m_k}{2}\right) = L_k\left(\frac{m_g + m_k}{2}\right)",
    LINEAR,
    title="Halfway between two means",
)
def midpoint_odds(proof: Proof) -> None:
    """A case halfway between two means says nothing about them: its odds are the prior odds."""
    proof.start(r"L_g\left(\frac{m_g + m_k}{2}\right)")
    proof.step(r"= \frac{1}{2} m_g^T S^{-1} (m_g + m_k) - \frac{1}{2} m_g^T S^{-1} m_g", by=linear_discriminant)
    proof.step(r"= \frac{1}{2} m_g^T S^{-1} m_k", by="cancel")
    proof.step(r"= L_k\left(\frac{m_g + m_k}{2}\right)", by="likewise, by symmetry")


@theorem(r"L_2(x) - L_1(x) = \beta^T x + \beta_0", TWO_GROUPS, title="One function for two groups")
def two_group_difference(proof: Proof) -> None:
    """Two groups need only the difference of their functions."""
    proof.start("L_2(x) - L_1(x)")
    proof.step(r"= (m_2 - m_1)^T S^{-1} x - \frac{1}{2} (m_2 - m_1)^T S^{-1} (m_1 + m_2)", by=linear_discriminant)
    proof.step(r"= \beta^T x + \beta_0", by=[difference_coefficients, difference_constant])


@theorem(r"P_2 = \frac{1}{1 + \exp(-(\beta^T x + \tilde{\beta}_0))}", TWO_GROUPS, title="The logistic form")
def logistic_form(proof: Proof) -> None:
    """The posterior has the form that logistic regression assumes. The two methods differ in how they estimate it."""
    proof.start("P_2")
    proof.step(r"= \frac{\exp(\delta_2)}{\exp(\delta_1) + \exp(\delta_2)}", by=posterior)
    proof.step(r"= \frac{1}{1 + \exp(-(\delta_2 - \delta_1))}", by="divide by the numerator")
    proof.step(r"= \frac{1}{1 + \exp(-(\beta^T x + \tilde{\beta}_0))}", by=two_group_difference)


@theorem(
    r"\log\left(\frac{C_2 P_2}{C_1 P_1}\right) = \beta^T x + \beta_0 - \log\left(\frac{C_1 \pi_1}{C_2 \pi_2}\right)",
    TWO_GROUPS.extended("let C_g: positive for g in 1..2", example={"C_g": "g"}),
    title="The boundary, with priors and costs",
)
def boundary_with_costs(proof: Proof) -> None:
    """Let it cost $C_g$ to misplace a case of group $g$.

    Choosing the first group has the expected cost $C_2 P_2$, and choosing the second has $C_1 P_1$. So the second is
    the better choice where this logarithm is positive. Priors and costs shift the boundary, but never turn it.
    """
    proof.start(r"\log\left(\frac{C_2 P_2}{C_1 P_1}\right)")
    proof.step(r"= \delta_2 - \delta_1 - \log\left(\frac{C_1}{C_2}\right)", by=log_odds)
    proof.step(r"= L_2(x) - L_1(x) - \log\left(\frac{C_1 \pi_1}{C_2 \pi_2}\right)", by="definition")
    proof.step(r"= \beta^T x + \beta_0 - \log\left(\frac{C_1 \pi_1}{C_2 \pi_2}\right)", by=two_group_difference)
