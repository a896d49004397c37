"""Canonical discriminants: the eigenproblem, scores, their interpretation, and where to cut them."""

from sympy import log, sqrt

from .notation import (
    THEOREM,
    B,
    G,
    W,
    b,
    b_k,
    c,
    dot,
    formula,
    g,
    j,
    lam,
    lam_k,
    m_g,
    matrix,
    n,
    outer,
    p,
    pi_g,
    quadratic,
    scalar,
    total,
    vector,
    x,
    z_g,
)
from .scatter import origin, relative_point

f_ratio = formula(
    "f_ratio",
    "F(b)",
    (quadratic(b, B) / (G - 1)) / (quadratic(b, W) / (n - G)),
    "The F of a one-way analysis of variance of the scores along b.",
)

canonical_pencil = formula(
    "canonical_pencil",
    r"M(\lambda)",
    B - lam * W,
    "It is singular at the eigenvalues of W⁻¹B, and sends the canonical directions to zero.",
    THEOREM,
)

canonical_matrix = formula("canonical_matrix", r"\hat{M}", W.I * B, "The matrix whose eigenvectors discriminate.")

eigenvalue_f = formula(
    "eigenvalue_f", r"\hat{F}(\lambda)", lam * (n - G) / (G - 1), "The F ratio at an eigenvector.", THEOREM
)

singular_value = formula(
    "singular_value",
    r"\sigma(\lambda)",
    sqrt(eigenvalue_f()),
    "The ratio of the scores' standard deviations between and within groups.",
)

canonical_correlation = formula(
    "canonical_correlation",
    r"\rho(\lambda)",
    sqrt(lam / (1 + lam)),
    "The correlation of a discriminant's scores with their group means.",
    THEOREM,
)

proportion_of_trace = formula(
    "proportion_of_trace", r"\omega_k", lam_k / total(lam_k.at(j), j), "A discriminant's share of the separation."
)

centre = formula("centre", "c", total(pi_g * m_g, g), "The prior-weighted mean, at which every score is zero.")

weighted_between = formula(
    "weighted_between",
    r"\tilde{B}",
    n * total(pi_g * outer(m_g - c), g),
    "The between-group sums of squares and products, with groups weighted by their priors.",
)

between_root = formula(
    "between_root",
    r"\tilde{b}_g",
    sqrt(n * pi_g / (n - G)) * (m_g - c),
    "Columns whose outer products add up to the weighted B over n − G, so that B is never formed.",
    THEOREM,
)

score = formula("score", "z(x)", dot(b, x - c), "The centred score of a point on the direction b.")

score_constant = formula(
    "score_constant", r"\alpha", -dot(b, c), "What is added to bᵀx to centre it.", equals=score() - dot(b, x)
)

# All discriminants at once, as they are run.
moved_centre = formula("moved_centre", r"\check{c}", c - origin, "The centre, measured from an origin.")

origin_score = formula("origin_score", r"\check{z}_k", -dot(b_k, moved_centre()), "The score of the origin.")

relative_score = formula(
    "relative_score",
    r"\tilde{z}_k(x)",
    dot(b_k, relative_point()) + origin_score(),
    "The centred score on discriminant k, for a point measured from an origin.",
    equals=dot(b_k, x - c),
)

# One variable against one discriminant.
coefficient = scalar(r"\eta", keyword="coefficient")
deviation = scalar(r"\hat{\varsigma}", "positive", keyword="deviation")

standardized_coefficient = formula(
    "standardized_coefficient",
    r"\hat{\eta}",
    coefficient * deviation,
    "A coefficient times its variable's pooled standard deviation.",
)

a, C = vector("a", p), matrix("C", p, p, "spd")

correlation = formula(
    "correlation",
    r"\varrho_k(a)",
    dot(a, C * b_k) / (sqrt(quadratic(a, C)) * sqrt(quadratic(b_k, C))),
    "The correlation of the scores along a with discriminant k, in the covariance C.",
)

structure = formula(
    "structure",
    r"\bar{\varrho}_k",
    C * b_k / sqrt(quadratic(b_k, C)),
    "The correlations of all the variables with discriminant k, in units that give each variable the variance 1.",
    THEOREM,
)

variance_inflation = formula(
    "variance_inflation",
    r"V_{\text{inflation}}(a)",
    quadratic(a, C) * quadratic(a, C.I),
    "For the axis a of one variable: its variance over the part of it that the other variables do not explain.",
)

z_1, z_2 = z_g.at(1), z_g.at(2)

midpoint_cutoff = formula(
    "midpoint_cutoff", r"\bar{z}", (z_1 + z_2) / 2, "The midpoint of two centroids, where the nearer one changes."
)

bayes_cutoff = formula(
    "bayes_cutoff",
    r"\hat{z}",
    midpoint_cutoff() - log(pi_g.at(2) / pi_g.at(1)) / (z_2 - z_1),
    "The score at which two groups are equally probable.",
    THEOREM,
)
