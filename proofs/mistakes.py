"""Common mistakes.

Each formula in this chapter is false, and each has been printed in a tutorial or a textbook. With it come a case that
can be checked by hand, its effect on real data, and the correction. The data are those that ship with the program:
46 firms, of which 21 went bankrupt; the 150 irises of Anderson and Fisher; and two unbalanced groups of 30 and 67 rows.
"""

from typing import Any

import symdiscrim as sd
from symdiscrim.book import Setting, mistake
from symdiscrim.formulas import scatter
from symdiscrim.formulas.bayes import mahalanobis

from . import bayes, centring, eigenproblem, invariance, tools
from .scatter import ALL_ROWS, pooled_covariance

_RARE_FIRST = r"p = 1; S = 1; m_1 = 1; m_2 = -1; \pi_1 = 1/4; \pi_2 = 3/4"


def _fit(name: str, method: str = "lda", **options: Any) -> tuple[Any, Any, Any]:
    """A model of a data set, with its rows and their classes."""
    from symdiscrim import datasets

    columns, labels = datasets.load(name)
    model = getattr(sd, method)(columns, labels, **options)
    return model, model.design(columns), labels


@mistake(
    r"S = \sum_{g=1}^G \frac{n_g - 1}{n - g} S_g",
    Setting([ALL_ROWS], about=[scatter.within, scatter.pooled_covariance, scatter.group_covariance]),
    correction=pooled_covariance,
    case="p = 1; G = 2; n_1 = 2; n_2 = 2; W_1 = 6; W_2 = 6",
    title="The index for the number of groups",
)
def pooled_divisor() -> str:
    """One small letter gives each group a divisor of its own."""
    model, _, _ = _fit("finance")
    groups = enumerate(zip(model.counts, model.group_covariances, strict=True), start=1)
    wrong = sum((count - 1) / (model.n - g) * covariance[0, 0] for g, (count, covariance) in groups)
    return f"For the firms, the first variance comes out as {wrong:.5f}, not {model.pooled_covariance[0, 0]:.5f}."


@mistake(
    "P_g = L_g(x)",
    bayes.LINEAR,
    correction=bayes.linear_posterior,
    case=r"p = 1; G = 2; S = 1; m_1 = 1; m_2 = -1; \pi_1 = 1/2; \pi_2 = 1/2; x = 0",
    title="The linear function as a probability",
)
def function_as_probability() -> str:
    """The function is a log posterior, less the log prior and a shared term. It may be any number."""
    model, rows, _ = _fit("finance")
    functions = model.classification_functions
    values, posterior = functions.coefficients @ rows[0] + functions.constants, model.posterior(rows)[0]
    return (
        f"For the first firm the functions are {values[0]:.3f} and {values[1]:.3f}, "
        f"and the posteriors are {posterior[0]:.3f} and {posterior[1]:.3f}."
    )


@mistake(
    r"P_g \propto_g Q_g(x)",
    bayes.QUADRATIC,
    correction=bayes.quadratic_posterior,
    case=r"p = 1; G = 2; S_1 = 1; S_2 = 1; m_1 = 1; m_2 = 2; \pi_1 = 1/2; \pi_2 = 1/2; x = 0",
    title="The distance as a probability",
)
def distance_as_probability() -> str:
    """The posterior falls as the distance grows."""
    model, rows, _ = _fit("finance", "qda")
    near, far = model.distances(rows)[0]
    return (
        f"The first firm has the distances {near:.2f} and {far:.1f}. The formula would put it in the second group, "
        f"whose posterior is {model.posterior(rows)[0, 1]:.0e}."
    )


@mistake(
    r"F(b) = \lambda",
    eigenproblem.EIGENVECTOR,
    correction=eigenproblem.f_at_eigenvector,
    case=r"p = 1; G = 2; n = 4; W = 1; B = 1; b = 1; \lambda = 1",
    title="The eigenvalue as F",
)
def eigenvalue_as_f() -> str:
    """The degrees of freedom are missing."""
    model, _, _ = _fit("iris")
    return f"For the irises the first eigenvalue is {model.eigenvalues[0]:.2f}, and its F is {model.svd[0] ** 2:.1f}."


@mistake(
    rf"\alpha = {centring.PLAIN_MEAN}",
    centring.CENTRED,
    correction=centring.constant_is_weighted_mean,
    case=r"p = 1; G = 2; b = 1; m_1 = 1; m_2 = -1; \pi_1 = 1/4; \pi_2 = 3/4",
    title="The constant from a plain mean",
)
def plain_mean_constant() -> str:
    """Groups of equal size hide this mistake."""
    model, _, _ = _fit("unbalanced")
    plain = -(model.means @ model.scaling).mean()
    return f"For the unbalanced groups it gives {abs(plain):.3f} in size, where {abs(model.constants[0]):.3f} is right."


@mistake(
    r"L_2(x) - L_1(x) = (z_2 - z_1) z(x)",
    centring.SCORE_AXIS,
    correction=centring.difference_on_score_axis,
    case=f"{_RARE_FIRST}; x = 0",
    title="Two functions under one name",
)
def score_as_difference() -> str:
    """The score and the difference of the linear functions have the same direction, but not the same zero."""
    model, _, _ = _fit("finance")
    gap = model.centroids[1, 0] - model.centroids[0, 0]
    return f"For the firms the difference is {gap:.3f} times the score, plus {-gap * model.cutoffs().midpoint:.3f}."


@mistake(
    r"z(x) > 0 \iff P_1 > P_2",
    centring.SCORE_AXIS,
    correction=centring.bayes_cutoff,
    case=f"{_RARE_FIRST}; x = 0",
    title="Classifying by the sign",
)
def sign_of_the_score() -> str:
    """The line on which the score is zero is often drawn as the boundary. It is that only for equal priors."""
    model, rows, labels = _fit("unbalanced")
    by_sign, predicted = model.classes[(model.scores(rows)[:, 0] > 0).astype(int)], model.predict(rows)
    return (
        f"The unbalanced groups divide {abs(model.cutoffs().bayes):.3f} away from a score of zero, "
        f"and {(by_sign != predicted).sum()} "
        f"rows lie between the two. The sign misplaces {(by_sign != labels).sum()} rows, and the boundary "
        f"{(predicted != labels).sum()}."
    )


@mistake(
    r"(z(x) - z_1)^2 < (z(x) - z_2)^2 \iff P_1 > P_2",
    centring.SCORE_AXIS,
    correction=centring.nearer_centroid,
    case=f"{_RARE_FIRST}; x = 1/2",
    title="Classifying by the nearer centroid",
)
def nearest_centroid_rule() -> str:
    """This rule ignores the priors."""
    model, rows, labels = _fit("unbalanced")
    nearest, bayes_rule = (model.nearest_centroid(rows) != labels).sum(), (model.predict(rows) != labels).sum()
    return f"In the unbalanced groups it misplaces {nearest} rows, and the largest posterior misplaces {bayes_rule}."


@mistake(
    rf"A \ne I \implies {invariance.MAPPED_DISTANCE} \ne D_g(x)",
    invariance.MAPPED_CASE.extended(about=[mahalanobis]),
    correction=invariance.affine_invariance,
    case="p = 1; G = 1; S = 1; m_1 = 0; x = 1; A = 2; a = 0",
    title="Variables must be standardised",
)
def standardising_matters() -> str:
    """The advice supposes that a change of units changes the distances."""
    model, rows, labels = _fit("finance")
    standard = (rows - rows.mean(axis=0)) / rows.std(axis=0, ddof=1)
    change = abs(sd.lda(standard, labels).posterior(standard) - model.posterior(rows)).max()
    return (
        f"For the firms, the largest change that standardising makes in a posterior is, to ten places, {change:.10f}."
    )


@mistake(
    r"\sum_{g=1}^G \pi_g u_g^2 v_g = \left(\sum_{g=1}^G \pi_g u_g^2\right) \left(\sum_{g=1}^G \pi_g v_g\right)",
    [
        r"let \pi_g: positive for g in 1..G",
        "let u_g, v_g: real for g in 1..G",
        r"assume \sum_{g=1}^G \pi_g = 1",
        r"assume \sum_{g=1}^G \pi_g v_g = 0",
        r"assume \sum_{g=1}^G \pi_g u_g v_g = 0",
    ],
    correction=eigenproblem.uncorrelated_overall,
    case=r"G = 3; \pi_1 = 1/3; \pi_2 = 1/3; \pi_3 = 1/3; "
    "u_1 = -1; u_2 = 0; u_3 = 1; v_1 = 1; v_2 = -2; v_3 = 1",
    title="Uncorrelated, so independent",
)
def uncorrelated_so_independent() -> str:
    """That holds within one normal group, but all rows together are a mixture.

    Let $u_g$ and $v_g$ be the centroids on two uncorrelated discriminants. Independence would factor this mean.
    """
    import numpy as np

    model, rows, _ = _fit("iris")
    first, second = model.scores(rows).T
    correlation = abs(np.corrcoef(first**2, second)[0, 1])
    return (
        f"For the irises, the square of the first score has a correlation of {correlation:.2f} in size with the second."
    )


@mistake(
    "w^T M^{-1} w = u^T A^{-1} u",
    tools.partitioned_distance.setting.extended("assume v = 0"),
    correction=tools.partitioned_distance,
    case="q = 1; r = 1; A = 1; C = 1; D = 2; u = 1",
    title="Judging variables one at a time",
)
def one_variable_at_a_time() -> str:
    """A variable whose means do not differ is thought to add nothing. It can add much, through its correlations."""
    model, rows, labels = _fit("iris")
    weakest = model.variables[int(model.univariate().F.argmin())]
    entered = list(sd.stepwise(rows, labels, variables=model.variables).variables)
    return (
        f"Of the four measurements of the irises, {weakest} has the smallest F of its own. "
        f"Forward selection takes it at step {entered.index(weakest) + 1}."
    )


@mistake(r"\frac{5}{21} \approx 9.5\%", correction=r"\frac{2}{21} \approx 9.5\%", title="A count from the wrong cell")
def wrong_count() -> str:
    """Figures in the prose drift away from the tables that they were copied from."""
    model, rows, labels = _fit("finance", "qda")
    bankrupt = labels == model.classes[0]
    missed = (model.predict(rows)[bankrupt] != model.classes[0]).sum()
    return f"The quadratic rule misplaces {missed} of the {bankrupt.sum()} bankrupt firms."


@mistake(r"3.9998578 \approx 3.999", correction=r"3.9998578 \approx 4.000", title="Cutting off for rounding")
def cut_off_figure() -> str:
    """Digits are dropped where they should be rounded. In the same way 2 of 30 becomes 6.6%, not 6.7%."""
    model, _, _ = _fit("finance")
    return f"The second coefficient of the firms' discriminant is {abs(model.scaling[1, 0]):.7f} in size."


@mistake(r"\frac{49}{50} = 98", correction=r"\frac{49}{50} = 98\%", title="A missing percent sign")
def missing_percent_sign() -> str:
    """A share is printed as a hundred times itself."""
    model, rows, labels = _fit("iris")
    last = labels == model.classes[-1]
    found = (model.predict(rows)[last] == model.classes[-1]).sum()
    return f"The linear rule recognises {found} of the {last.sum()} irises of the species {model.classes[-1]}."
