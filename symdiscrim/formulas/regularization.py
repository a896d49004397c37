"""Covariances that are drawn towards simpler ones, and how far to draw them."""

from .notation import APPROXIMATION, THEOREM, S, S_g, dot, family, formula, i, j, matrix, n, p, scalar, total
from .weights import w_gi

gamma = scalar(r"\tilde{\gamma}", keyword="shrinkage")
alpha = scalar(r"\tilde{\alpha}", keyword="pooling")
D = matrix(r"\tilde{D}", p, p, "spd", keyword="diagonal")  # S, with zeros off its diagonal

shrunk_covariance = formula(
    "shrunk_covariance",
    r"\tilde{S}",
    (1 - gamma) * S + gamma * D,
    "A covariance drawn towards its own diagonal: variances stay, and correlations shrink.",
    THEOREM,
)

blended_covariance = formula(
    "blended_covariance",
    r"\bar{S}_g",
    (1 - alpha) * S_g + alpha * S,
    "A group's covariance, drawn towards the pooled one.",
    THEOREM,
)

# Residuals, in units that give each variable a sum of squares of 1. Their products add up to the correlations.
unit_residual = family(r"\hat{u}_{gi}", "vector", p, keyword="unit_residual")
correlations_j = family(r"\hat{r}_j", "vector", p, keyword="correlations")  # the columns of that matrix

fourth_powers = formula(
    "fourth_powers",
    r"\hat{\mu}_g",
    total(w_gi * dot(unit_residual, unit_residual) ** 2, i),
    "The sum of the fourth powers of the lengths of a group's residuals.",
)

squared_correlations = formula(
    "squared_correlations",
    r"\hat{R}",
    total(dot(correlations_j, correlations_j), j),
    "The sum of the squares of all the correlations.",
)

all_fourth_powers = scalar(r"\hat{\mu}", keyword="all_fourth_powers")

ledoit_wolf = formula(
    "ledoit_wolf",
    r"\hat{\gamma}",
    (all_fourth_powers - squared_correlations() / n) / (squared_correlations() - p),
    "Ledoit and Wolf's shrinkage: the sampling variance of the correlations, over their squared distance from none.",
    APPROXIMATION,
)

own_shrinkage = family(r"\hat{\gamma}_g", keyword="own_shrinkage")

blended_shrinkage = formula(
    "blended_shrinkage",
    r"\bar{\gamma}_g",
    (1 - alpha) * own_shrinkage + alpha * gamma,
    "The shrinkage that suits a group's own covariance and that which suits the pooled one, mixed as they are.",
    APPROXIMATION,
)
