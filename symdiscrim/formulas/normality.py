"""Mardia's tests of whether one group is normal. Rows are measured from the group's mean."""

from sympy import sqrt

from .notation import APPROXIMATION, W_g, dot, family, formula, g, i, index, n_g, p, quadratic, total

v = index("v", n_g)
deviation = family(r"\bar{u}_{gi}", "vector", p, keyword="deviation_gi")

mardia_skewness = formula(
    "mardia_skewness",
    r"\text{skewness}_g",
    n_g * total(total(dot(deviation, W_g.I * deviation.at(g, v)) ** 3, v), i),
    "The mean cube of the products of every two standardised rows.",
)

mardia_kurtosis = formula(
    "mardia_kurtosis",
    r"\text{kurtosis}_g",
    n_g * total(quadratic(deviation, W_g.I) ** 2, i),
    "The mean fourth power of the rows' Mahalanobis distances.",
)

skewness_chi2 = formula(
    "skewness_chi2",
    r"\text{skewchi}_g",
    (p + 1) * (n_g + 1) * (n_g + 3) * mardia_skewness() / (6 * ((n_g + 1) * (p + 1) - 6)),
    "The skewness, scaled so that its mean in a normal group is its degrees of freedom.",
    APPROXIMATION,
)

skewness_df = formula("skewness_df", r"\nu_{\text{skewness}}", p * (p + 1) * (p + 2) / 6, "Those degrees of freedom.")

kurtosis_mean = formula(
    "kurtosis_mean",
    r"\text{kurtmean}_g",
    p * (p + 2) * (n_g - 1) / (n_g + 1),
    "The kurtosis of a normal group, on average.",
)

kurtosis_variance = formula(
    "kurtosis_variance",
    r"\text{kurtvar}_g",
    8 * p * (p + 2) * (n_g - 3) * (n_g - p - 1) * (n_g - p + 1) / ((n_g + 1) ** 2 * (n_g + 3) * (n_g + 5)),
    "Its variance in a normal group.",
)

kurtosis_z = formula(
    "kurtosis_z",
    r"\text{kurtz}_g",
    (mardia_kurtosis() - kurtosis_mean()) / sqrt(kurtosis_variance()),
    "The kurtosis, as a standard normal deviate.",
    APPROXIMATION,
)
