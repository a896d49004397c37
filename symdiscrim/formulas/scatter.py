"""Means, sums of squares and covariances."""

from sympy import sqrt

from .notation import (
    B,
    G,
    W,
    W_g,
    b_k,
    dot,
    family,
    formula,
    g,
    i,
    m_g,
    n,
    n_g,
    outer,
    p,
    scalar,
    total,
    vector,
    x,
    x_gi,
)

group_mean = formula("group_mean", "m_g", total(x_gi, i) / n_g, "The mean of group g.")

grand_mean = formula("grand_mean", r"\bar{x}", total(n_g * m_g, g) / n, "The mean of all rows.")

group_share = formula("group_share", r"\hat{\pi}_g", n_g / n, "The share of the rows in group g: the default prior.")

group_scatter = formula(
    "group_scatter", "W_g", total(outer(x_gi - m_g), i), "The sums of squares and products of group g about its mean."
)

within = formula("within", "W", total(W_g, g), "The within-group sums of squares and products.")

between = formula(
    "between", "B", total(n_g * outer(m_g - grand_mean()), g), "The between-group sums of squares and products."
)

total_scatter = formula(
    "total_scatter",
    "T",
    W + B,
    "The sums of squares and products of all rows about the grand mean.",
    equals=total(total(outer(x_gi - grand_mean()), i), g),
    given=[(m_g, group_mean.expr), (W, total(group_scatter.expr, g)), (B, between.expr)],
)

pooled_covariance = formula("pooled_covariance", "S", W / (n - G), "The unbiased estimate of a common covariance.")

group_covariance = formula("group_covariance", "S_g", W_g / (n_g - 1), "The unbiased covariance of group g.")

# A mean is held as an anchor, which is a float near it, plus a small offset. Data far from zero then lose no digits.
anchor_g = family("o_g", "vector", p, keyword="anchor_g")
offset_g = family(r"\epsilon_g", "vector", p, keyword="offset_g")
origin = vector("o", p, keyword="origin")
_anchored = [(m_g, anchor_g + offset_g)]

anchored_row = formula("anchored_row", r"\tilde{x}_{gi}", x_gi - anchor_g, "A row, measured from its group's anchor.")

anchored_sum = formula("anchored_sum", r"\tilde{t}_g", total(anchored_row(), i), "The sum of a group's anchored rows.")

anchored_products = formula(
    "anchored_products",
    r"\tilde{W}_g",
    total(outer(anchored_row()), i),
    "The sums of squares and products of a group about its anchor.",
)

mean_offset = formula(
    "mean_offset",
    r"\hat{\epsilon}_g",
    anchored_sum() / n_g,
    "The step from a group's anchor to its mean.",
    equals=group_mean.expr - anchor_g,
)

one_pass_scatter = formula(
    "one_pass_scatter",
    r"\hat{W}_g",
    anchored_products() - outer(anchored_sum()) / n_g,
    "A group's sums of squares and products, from one pass over its rows.",
    equals=group_scatter.expr,
    given=[(m_g, group_mean.expr)],
)

residual = formula(
    "residual",
    r"\hat{x}_{gi}",
    anchored_row() - offset_g,
    "A row, measured from its group's mean.",
    equals=x_gi - m_g,
    given=_anchored,
)

anchor_gap = formula("anchor_gap", r"\tilde{o}_g", anchor_g - origin, "A group's anchor, measured from an origin.")

relative_mean = formula(
    "relative_mean",
    r"\tilde{m}_g",
    anchor_gap() + offset_g,
    "A group's mean, measured from an origin.",
    equals=m_g - origin,
    given=_anchored,
)

relative_point = formula("relative_point", r"\tilde{x}(x)", x - origin, "A point, measured from an origin.")

combination = formula("combination", r"y_k(x)", dot(b_k, x), "A linear combination of the variables.")

# One variable at a time.
value, mean = scalar(r"\xi", keyword="value"), scalar(r"\bar{\xi}", keyword="mean")
spread = scalar(r"\varsigma", "positive", keyword="spread")

standard_value = formula(
    "standard_value",
    r"\hat{\xi}",
    (value - mean) / spread * sqrt(n - 1),
    "A value in standard deviations from the mean, given the root of the variable's total sum of squares.",
)
