"""The linear and quadratic rules for normal groups, and their posteriors."""

from sympy import exp, log, pi, sqrt

from .nodes import Determinant
from .notation import THEOREM, S, S_g, delta_g, dot, formula, h, half, log_det, m_g, p, pi_g, quadratic, total, x
from .scatter import anchor_g, offset_g, origin, relative_point

mahalanobis = formula(
    "mahalanobis", "D_g(x)", quadratic(x - m_g, S.I), "The squared distance to a mean, in the pooled covariance."
)

quadratic_discriminant = formula(
    "quadratic_discriminant",
    "Q_g(x)",
    quadratic(x - m_g, S_g.I),
    "The squared distance to a mean, in that group's own covariance.",
)

normal_density = formula(
    "normal_density",
    "f_g(x)",
    exp(-half * quadratic_discriminant()) / sqrt((2 * pi) ** p * Determinant(S_g)),
    "The density of a normal group.",
)

linear_discriminant = formula(
    "linear_discriminant",
    "L_g(x)",
    dot(m_g, S.I * x) - half * quadratic(m_g, S.I),
    "The classification function of group g, when all groups share one covariance.",
    equals=half * quadratic(x, S.I) - half * mahalanobis(),
)

log_determinant = formula("log_determinant", r"\ell_g", log_det(S_g), "The log determinant of a group's covariance.")

quadratic_score = formula(
    "quadratic_score",
    r"\psi_g(x)",
    log(pi_g) - half * log_determinant() - half * quadratic_discriminant(),
    "The log of prior times density, less the constant that all groups share.",
    THEOREM,
)

posterior = formula(
    "posterior",
    "P_g",
    exp(delta_g) / total(exp(delta_g.at(h)), h),
    "The probability of group g, from scores that are log posteriors up to a shared term.",
    THEOREM,
)

log_posterior = formula(
    "log_posterior",
    r"\tilde{P}_g",
    delta_g - log(total(exp(delta_g.at(h)), h)),
    "The log of the posterior, which stays accurate where the posterior underflows.",
    equals=log(posterior()),
)

# The linear rule as it is run: coefficients are solved for once, with means and points measured from an origin.
moved_mean = formula("moved_mean", r"\check{m}_g", m_g - origin, "A group's mean, measured from an origin.")

linear_coefficients = formula(
    "linear_coefficients", "a_g", S.I * moved_mean(), "The coefficients of a classification function."
)

linear_constant = formula(
    "linear_constant", r"\kappa_g", -half * quadratic(moved_mean(), S.I), "The constant of a classification function."
)

prior_constant = formula(
    "prior_constant", r"\tilde{\kappa}_g", linear_constant() + log(pi_g), "That constant, with the log prior."
)

linear_score = formula(
    "linear_score",
    r"\phi_g(x)",
    dot(linear_coefficients(), relative_point()) + prior_constant(),
    "The classification function with the log prior, about an origin, which adds a term that all groups share.",
    equals=linear_discriminant() + log(pi_g) - dot(origin, S.I * x) + half * quadratic(origin, S.I),
)

linear_intercept = formula(
    "linear_intercept",
    r"\hat{\kappa}_g",
    prior_constant() - dot(linear_coefficients(), origin),
    "The linear score at zero.",
)

expanded_linear_score = formula(
    "expanded_linear_score",
    r"\hat{\phi}_g(x)",
    dot(linear_coefficients(), x) + linear_intercept(),
    "The linear score, multiplied out so that points need not be moved.",
    equals=linear_score(),
)

anchored_point = formula("anchored_point", r"\tilde{x}_g(x)", x - anchor_g, "A point, measured from a group's anchor.")

anchored_distance = formula(
    "anchored_distance",
    r"\hat{Q}_g(x)",
    quadratic(anchored_point() - offset_g, S_g.I),
    "The squared distance to a mean that is held as an anchor and an offset.",
    equals=quadratic_discriminant(),
    given=[(m_g, anchor_g + offset_g)],
)

difference_coefficients = formula(
    "difference_coefficients",
    r"\beta",
    S.I * (m_g.at(2) - m_g.at(1)),
    "The coefficients of the difference of two classification functions.",
    THEOREM,
)

difference_constant = formula(
    "difference_constant",
    r"\beta_0",
    -half * dot(difference_coefficients(), m_g.at(1) + m_g.at(2)),
    "The constant of the difference of two classification functions.",
    equals=linear_discriminant(2) - linear_discriminant(1) - dot(difference_coefficients(), x),
)

log_odds_constant = formula(
    "log_odds_constant",
    r"\tilde{\beta}_0",
    difference_constant() + log(pi_g.at(2) / pi_g.at(1)),
    "The constant of the log posterior odds of the second group.",
    THEOREM,
)
