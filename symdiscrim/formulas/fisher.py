"""Fisher's criterion for two groups whose means differ by d."""

from sympy import sqrt

from .notation import THEOREM, S, b, d, dot, formula, n_g, quadratic

n_1, n_2 = n_g.at(1), n_g.at(2)

separation = formula(
    "separation",
    "J(b)",
    dot(b, d) ** 2 / dot(b, S * b),
    "The squared gap between the means along b, per unit of variance.",
)

fisher_t2 = formula(
    "fisher_t2",
    r"\tau(b)",
    dot(b, d) ** 2 / (dot(b, S * b) * (1 / n_1 + 1 / n_2)),
    "The square of Student's two-sample t for the scores along b.",
)

hotelling_t2 = formula(
    "hotelling_t2",
    "H",
    n_1 * n_2 / (n_1 + n_2) * quadratic(d, S.I),
    "Hotelling's T², the largest t² in any direction.",
    THEOREM,
)

fisher_direction = formula(
    "fisher_direction",
    r"\hat{b}",
    S.I * d / sqrt(quadratic(d, S.I)),
    "The direction of the largest t², scaled so that scores have unit variance within groups.",
    THEOREM,
)
