"""How well predicted classes agree with actual ones, from the table of their counts."""

from typing import Any

from sympy import Abs, exp, log, sqrt

from .notation import APPROXIMATION, G, family, formula, g, h, index, n, scalar, total

l = index("l", G)
counts = family("o_{gh}", keyword="counts")  # rows of class g that were put in class h
hits = family(r"\text{TP}_g", keyword="hits")  # the diagonal


def _cells(body: Any) -> Any:
    return total(total(body, h), g)


actual_total = formula("actual_total", r"\text{actual}_g", total(counts.at(g, l), l), "The rows that are of class g.")
predicted_total = formula(
    "predicted_total", r"\text{predicted}_g", total(counts.at(l, g), l), "The rows put in class g."
)
actual, predicted = actual_total(), predicted_total()

cell_share = formula("cell_share", r"\text{cell}_{gh}", counts / n, "A cell's share of all rows.")
row_share = formula("row_share", r"\text{row}_{gh}", counts / actual, "A cell's share of its actual class.")
column_share = formula(
    "column_share", r"\text{column}_{gh}", counts / predicted_total(h), "A cell's share of its predicted class."
)

# Agreement, overall.
accuracy = formula("accuracy", r"A_{\text{accuracy}}", total(hits, g) / n, "The share of rows that are right.")
error_rate = formula("error_rate", r"A_{\text{error}}", (n - total(hits, g)) / n, "The share of rows that are wrong.")
chance_agreement = formula(
    "chance_agreement",
    r"A_{\text{chance}}",
    total(actual * predicted, g) / n**2,
    "The accuracy of guesses that keep both margins.",
)
kappa = formula(
    "kappa",
    r"A_{\text{kappa}}",
    (accuracy() - chance_agreement()) / (1 - chance_agreement()),
    "Cohen's kappa: how much of the way from chance to full agreement is covered.",
)

# Agreement, for one class against all the others.
true_negatives = formula(
    "true_negatives", r"\text{TN}_g", n - actual - predicted + hits, "The rows neither of class g nor put in it."
)
sensitivity = formula("sensitivity", r"\text{TPR}_g", hits / actual, "The share of class g that is found; its recall.")
class_error_rate = formula(
    "class_error_rate", r"\text{FNR}_g", (actual - hits) / actual, "The share of class g that is missed."
)
specificity = formula(
    "specificity", r"\text{TNR}_g", true_negatives() / (n - actual), "The share of other rows kept out of class g."
)
positive_predictive_value = formula(
    "positive_predictive_value",
    r"\text{PPV}_g",
    hits / predicted,
    "How often class g is right when given; its precision.",
)
negative_predictive_value = formula(
    "negative_predictive_value",
    r"\text{NPV}_g",
    true_negatives() / (n - predicted),
    "How often it is right to withhold class g.",
)
f1_score = formula(
    "f1_score", r"\text{Fscore}_g", 2 * hits / (actual + predicted), "The harmonic mean of precision and recall."
)
prevalence = formula("prevalence", r"\text{prevalence}_g", actual / n, "The share of rows that are of class g.")
detection_rate = formula("detection_rate", r"\text{detected}_g", hits / n, "The share of rows rightly put in class g.")
detection_prevalence = formula(
    "detection_prevalence", r"\text{assigned}_g", predicted / n, "The share of rows put in class g."
)
balanced_accuracy = formula(
    "balanced_accuracy",
    r"\text{balanced}_g",
    (sensitivity() + specificity()) / 2,
    "The mean of sensitivity and specificity.",
)

# Association between the actual and the predicted class.
expected_count = formula(
    "expected_count",
    r"\text{independent}_{gh}",
    actual * predicted_total(h) / n,
    "A cell's count, were the two independent.",
)
pearson_chi2 = formula(
    "pearson_chi2",
    r"X_{\text{Pearson}}",
    _cells((counts - expected_count()) ** 2 / expected_count()),
    "Pearson's chi-squared for independence.",
    APPROXIMATION,
)
independence_df = formula("independence_df", r"\nu_{\text{Pearson}}", (G - 1) ** 2, "Its degrees of freedom.")

# Some sums run over chosen cells only: those that are not empty, or those above the diagonal.
w = index("w", scalar("K", "count", keyword="cells"))
observed, expected = (
    family(r"\text{observed}_w", "positive", keyword="observed"),
    family(r"\text{expected}_w", "positive", keyword="expected"),
)
above, below = family(r"\text{above}_w", keyword="above"), family(r"\text{below}_w", keyword="below")

likelihood_ratio_chi2 = formula(
    "likelihood_ratio_chi2",
    r"X_{\text{ratio}}",
    2 * total(observed * log(observed / expected), w),
    "The likelihood-ratio chi-squared for independence, over the cells that are not empty.",
    APPROXIMATION,
)
symmetry_chi2 = formula(
    "symmetry_chi2",
    r"X_{\text{symmetry}}",
    total((above - below) ** 2 / (above + below), w),
    "McNemar's chi-squared in Bowker's form: whether each mistake is as common as its reverse.",
    APPROXIMATION,
)

rank = family(r"\text{place}_g", keyword="ranks")  # the classes' places in their order
actual_rank = formula(
    "actual_rank",
    r"\text{rowplace}_g",
    rank - total(actual_total(h) * rank.at(h), h) / n,
    "The actual class's rank, centred.",
)
predicted_rank = formula(
    "predicted_rank",
    r"\text{columnplace}_h",
    rank.at(h) - total(predicted * rank, g) / n,
    "The predicted class's rank, centred.",
)
mantel_haenszel_chi2 = formula(
    "mantel_haenszel_chi2",
    r"X_{\text{Mantel}}",
    (n - 1)
    * _cells(counts * actual_rank() * predicted_rank()) ** 2
    / (total(actual * actual_rank() ** 2, g) * total(predicted_total(h) * predicted_rank() ** 2, h)),
    "The Mantel–Haenszel chi-squared: n − 1 times the squared correlation of the two ranks.",
    APPROXIMATION,
)

phi_coefficient = formula("phi_coefficient", r"A_{\text{phi}}", sqrt(pearson_chi2() / n), "The phi coefficient.")
contingency_coefficient = formula(
    "contingency_coefficient",
    r"A_{\text{contingency}}",
    sqrt(pearson_chi2() / (pearson_chi2() + n)),
    "Pearson's contingency coefficient.",
)
cramers_v = formula("cramers_v", r"A_{\text{Cramer}}", sqrt(pearson_chi2() / (n * (G - 1))), "Cramér's V.")

# Two classes.
o11, o12, o21, o22 = (counts.at(row, column) for row in (1, 2) for column in (1, 2))


def _positive_part(value: Any) -> Any:
    return (value + Abs(value)) / 2


yates_chi2 = formula(
    "yates_chi2",
    r"X_{\text{Yates}}",
    n
    * _positive_part(Abs(o11 * o22 - o12 * o21) - n / 2) ** 2
    / ((o11 + o12) * (o21 + o22) * (o11 + o21) * (o12 + o22)),
    "Pearson's chi-squared with each count moved up to a half towards independence.",
    APPROXIMATION,
)
mcnemar_chi2 = formula(
    "mcnemar_chi2",
    r"X_{\text{McNemar}}",
    _positive_part(Abs(o12 - o21) - 1) ** 2 / (o12 + o21),
    "McNemar's chi-squared, corrected for continuity.",
    APPROXIMATION,
)

corner = scalar(r"o_{\text{corner}}", keyword="corner")
hypergeometric_step = formula(
    "hypergeometric_step",
    r"A_{\text{Fisher}}",
    (o11 + o12 - corner) * (o11 + o21 - corner) / ((corner + 1) * (o22 - o11 + corner + 1)),
    "Among tables with these margins, how much likelier it is that the first cell holds one more than this count.",
)

odds_ratio = formula(
    "odds_ratio", r"A_{\text{odds}}", o11 * o22 / (o12 * o21), "The odds of being put in class 1: class 1 over class 2."
)
odds_ratio_variance = formula(
    "odds_ratio_variance",
    r"V_{\text{odds}}",
    1 / o11 + 1 / o12 + 1 / o21 + 1 / o22,
    "The variance of the log of the odds ratio.",
    APPROXIMATION,
)
relative_risk = formula(
    "relative_risk",
    r"A_{\text{risk}}",
    o11 * (o21 + o22) / (o21 * (o11 + o12)),
    "The chance of being put in class 1: class 1 over class 2.",
)
relative_risk_variance = formula(
    "relative_risk_variance",
    r"V_{\text{risk}}",
    1 / o11 - 1 / (o11 + o12) + 1 / o21 - 1 / (o21 + o22),
    "The variance of the log of the relative risk.",
    APPROXIMATION,
)
wald_limit = formula(
    "wald_limit",
    r"A_{\text{Wald}}",
    scalar(r"A_{\text{ratio}}", "positive", keyword="estimate")
    * exp(
        scalar(r"z_{\text{normal}}", keyword="quantile")
        * sqrt(scalar(r"V_{\text{log}}", "positive", keyword="variance"))
    ),
    "A confidence limit of a ratio whose log is about normal.",
    APPROXIMATION,
)

# The ROC curve: the rates of false and true positives, before and after the threshold passes each distinct score.
false_before, false_after, true_before, true_after = (
    family(rf"\text{{{rate}{when}}}_w", keyword=f"{rate}_{when}")
    for rate in ("false", "true")
    for when in ("before", "after")
)

roc_area = formula(
    "roc_area",
    r"A_{\text{ROC}}",
    total((false_after - false_before) * (true_before + true_after), w) / 2,
    "The area under the curve: the chance that a positive row outscores a negative one, where a tie counts one half.",
)
