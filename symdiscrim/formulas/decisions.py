"""Other ways to decide: by the least expected cost, and from the first discriminants alone."""

from sympy import exp, log

from .bayes import log_posterior, moved_mean, posterior
from .notation import THEOREM, b_k, dot, family, formula, g, half, k, total

costs = family("C_{gh}", "positive", keyword="costs")  # of calling a case of group g one of group h

expected_cost = formula(
    "expected_cost", "R_h", total(posterior() * costs, g), "What it costs, on average, to choose group h.", THEOREM
)

log_cost = formula("log_cost", r"\tilde{C}_{gh}", log(costs), "The log of a cost.")

log_expected_cost = formula(
    "log_expected_cost",
    r"\tilde{R}_h",
    log(total(exp(log_posterior() + log_cost()), g)),
    "The log of that cost, which stays accurate where posteriors underflow.",
    THEOREM,
)

moved_centroid = formula(
    "moved_centroid", r"\check{y}_{gk}", dot(b_k, moved_mean()), "A group's mean score, measured from an origin."
)

reduced_coefficients = formula(
    "reduced_coefficients",
    r"\bar{a}_g",
    total(moved_centroid() * b_k, k),
    "The coefficients of a classification function that sees only the first s discriminants.",
    THEOREM,
)

reduced_constant = formula(
    "reduced_constant",
    r"\bar{\kappa}_g",
    -half * total(moved_centroid() ** 2, k),
    "The constant of that function.",
    THEOREM,
)
