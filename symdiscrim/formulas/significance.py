"""Tests of equal means and of equal covariances."""

from sympy import Abs, exp, log, sqrt

from .bayes import log_determinant
from .fisher import hotelling_t2
from .leave_one_out import full_log_determinant
from .nodes import Determinant
from .notation import (
    APPROXIMATION,
    THEOREM,
    B,
    G,
    W,
    b,
    formula,
    g,
    k,
    lam,
    lam_k,
    n,
    n_g,
    p,
    product,
    q,
    quadratic,
    s,
    scalar,
    total,
)

wilks = formula("wilks", r"\Lambda", Determinant(W) / Determinant(W + B), "Wilks' lambda.")

direction_wilks = formula(
    "direction_wilks",
    r"\tilde{\Lambda}(b)",
    quadratic(b, W) / (quadratic(b, W) + quadratic(b, B)),
    "Wilks' lambda of the scores along b, or of one variable.",
)

eigenvalue_wilks = formula(
    "eigenvalue_wilks", r"\hat{\Lambda}", product(1 / (1 + lam_k), k), "Wilks' lambda, from the eigenvalues.", THEOREM
)

wilks_decay = formula(
    "wilks_decay",
    r"\check{\Lambda}",
    total(log(1 + lam_k), k),
    "Minus the log of Wilks' lambda, which does not underflow.",
    THEOREM,
)

pillai = formula("pillai", "V", total(lam_k / (1 + lam_k), k), "Pillai's trace, that of B (W + B)⁻¹.", THEOREM)

pillai_remainder = formula(
    "pillai_remainder",
    r"\check{V}",
    total(1 / (1 + lam_k), k),
    "What Pillai's trace lacks of its bound s, without cancellation.",
    equals=s - pillai(),
)

hotelling_lawley = formula("hotelling_lawley", "U", total(lam_k, k), "The Hotelling–Lawley trace, of W⁻¹B.", THEOREM)

# F and chi-squared approximations. Each F has the degrees of freedom that are named after it.
df1, df2 = scalar(r"\nu_1", "positive", keyword="df1"), scalar(r"\nu_2", "positive", keyword="df2")
root = scalar("t", "positive", keyword="root")
wider = scalar("r", "count", keyword="wider")  # the larger of p and G − 1, as s is the smaller

manova_df1 = formula("manova_df1", r"\nu_{\text{means}}", p * (G - 1), "The number of contrasts among the means.")

rao_root = formula(
    "rao_root",
    r"t_{\text{Rao}}",
    sqrt((p**2 * (G - 1) ** 2 - 4) / (p**2 + (G - 1) ** 2 - 5)),
    "The root of Wilks' lambda that Rao's F takes; it is 1 when s is.",
    APPROXIMATION,
)

wilks_df2 = formula(
    "wilks_df2",
    r"\nu_{\text{Wilks}}",
    (n - 1 - (p + G) / 2) * root - p * (G - 1) / 2 + 1,
    "The denominator degrees of freedom of Rao's F.",
    APPROXIMATION,
)

wilks_f = formula(
    "wilks_f",
    r"F_{\text{Wilks}}",
    (exp(wilks_decay() / root) - 1) * df2 / df1,
    "Rao's F for Wilks' lambda, exact when s is 1 or 2.",
    APPROXIMATION,
)

pillai_df2 = formula(
    "pillai_df2",
    r"\nu_{\text{Pillai}}",
    s * (n - G - p + s),
    "The denominator degrees of freedom of Pillai's F.",
    APPROXIMATION,
)

pillai_f = formula(
    "pillai_f",
    r"F_{\text{Pillai}}",
    pillai() / pillai_remainder() * df2 / df1,
    "The F for Pillai's trace.",
    APPROXIMATION,
)

hotelling_lawley_df2 = formula(
    "hotelling_lawley_df2",
    r"\nu_{\text{Lawley}}",
    s * (n - G - p - 1) + 2,
    "The denominator degrees of freedom of the Hotelling–Lawley F.",
    APPROXIMATION,
)

hotelling_lawley_f = formula(
    "hotelling_lawley_f",
    r"F_{\text{Lawley}}",
    hotelling_lawley() / s * df2 / df1,
    "The F for the Hotelling–Lawley trace.",
    APPROXIMATION,
)

roy_df2 = formula(
    "roy_df2", r"\nu_{\text{Roy}}", n - 1 - wider, "The denominator degrees of freedom of Roy's F.", APPROXIMATION
)

roy_f = formula(
    "roy_f", r"F_{\text{Roy}}", lam * df2 / df1, "An upper bound on F, from the largest eigenvalue.", APPROXIMATION
)

bartlett_statistic = formula(
    "bartlett_statistic",
    r"X_{\text{Bartlett}}",
    (n - 1 - (p + G) / 2) * wilks_decay(),
    "Bartlett's chi-squared, for the eigenvalues that remain after the first q.",
    APPROXIMATION,
)

bartlett_df = formula(
    "bartlett_df", r"\nu_{\text{Bartlett}}", (p - q) * (G - 1 - q), "Its degrees of freedom.", APPROXIMATION
)

hotelling_df2 = formula(
    "hotelling_df2", r"\nu_{\text{Hotelling}}", n - p - 1, "The denominator degrees of freedom of the F for T²."
)

hotelling_f = formula(
    "hotelling_f", r"F_{\text{Hotelling}}", hotelling_t2() * hotelling_df2() / (p * (n - 2)), "The exact F for T²."
)

box_m = formula(
    "box_m",
    r"M_{\text{Box}}",
    total((n_g - 1) * (full_log_determinant() - log_determinant()), g),
    "Box's M: how far the groups' covariances are from the pooled one.",
)

box_df = formula("box_df", r"\nu_{\text{Box}}", (G - 1) * p * (p + 1) / 2, "The number of contrasts among covariances.")

box_first = formula(
    "box_first",
    r"A_{\text{first}}",
    (total(1 / (n_g - 1), g) - 1 / (n - G)) * (2 * p**2 + 3 * p - 1) / (6 * (p + 1) * (G - 1)),
    "Box's first correction for small groups.",
    APPROXIMATION,
)

box_second = formula(
    "box_second",
    r"A_{\text{second}}",
    (total(1 / (n_g - 1) ** 2, g) - 1 / (n - G) ** 2) * (p - 1) * (p + 2) / (6 * (G - 1)) - box_first() ** 2,
    "Box's second correction, less the square of the first. Its sign chooses the F.",
    APPROXIMATION,
)

box_statistic = formula(
    "box_statistic", r"X_{\text{Box}}", (1 - box_first()) * box_m(), "The chi-squared for Box's M.", APPROXIMATION
)

box_df2 = formula(
    "box_df2",
    r"\tilde{\nu}_{\text{Box}}",
    (box_df() + 2) / Abs(box_second()),
    "The denominator degrees of freedom of Box's F.",
    APPROXIMATION,
)

box_f = formula(
    "box_f",
    r"F_{\text{Box}}",
    box_m() * (1 - box_first() - box_df() / box_df2()) / box_df(),
    "The F for Box's M, when the second correction is positive.",
    APPROXIMATION,
)

box_bounded_f = formula(
    "box_bounded_f",
    r"\tilde{F}_{\text{Box}}",
    box_df2() * box_m() / (box_df() * (box_df2() / (1 - box_first() + 2 / box_df2()) - box_m())),
    "The F for Box's M, when the second correction is negative.",
    APPROXIMATION,
)

# Stepwise selection. A variable's spread is the root of its sum of squares about its regression on q others.
within_spread = scalar(r"\varsigma_W", "positive", keyword="within_spread")
total_spread = scalar(r"\varsigma_T", "positive", keyword="total_spread")

partial_wilks = formula(
    "partial_wilks",
    r"\Lambda_{\text{partial}}",
    (within_spread / total_spread) ** 2,
    "The factor by which one more variable multiplies Wilks' lambda.",
    THEOREM,
)

partial_df2 = formula(
    "partial_df2", r"\nu_{\text{partial}}", n - G - q, "The denominator degrees of freedom of the partial F."
)

partial_f = formula(
    "partial_f",
    r"F_{\text{partial}}",
    (1 - partial_wilks()) / partial_wilks() * partial_df2() / (G - 1),
    "The F for adding one variable to q others, or for removing it again.",
)
