"""Means and sums of squares of rows that have frequency weights. A group's weight then stands for its size."""

from sympy import sqrt

from .notation import THEOREM, family, formula, i, outer, total, x_gi
from .scatter import anchor_g, anchored_row, offset_g

w_gi = family("w_{gi}", "positive")

group_weight = formula("group_weight", "N_g", total(w_gi, i), "The number of cases that the rows of group g stand for.")

weighted_mean = formula(
    "weighted_mean",
    r"\bar{m}_g",
    total(w_gi * x_gi, i) / group_weight(),
    "The mean of group g, with each row counted as often as its weight says.",
    THEOREM,
)

weighted_scatter = formula(
    "weighted_scatter",
    r"\bar{W}_g",
    total(w_gi * outer(x_gi - weighted_mean()), i),
    "The weighted sums of squares and products of group g about that mean.",
    THEOREM,
)

weighted_offset = formula(
    "weighted_offset",
    r"\bar{\epsilon}_g",
    total(w_gi * anchored_row(), i) / group_weight(),
    "The step from a group's anchor to its weighted mean.",
    equals=weighted_mean() - anchor_g,
)

weighted_residual = formula(
    "weighted_residual",
    r"\check{x}_{gi}",
    sqrt(w_gi) * (anchored_row() - offset_g),
    "Rows whose plain sums of squares and products are the weighted ones.",
    THEOREM,
)
