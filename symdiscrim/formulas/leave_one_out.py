"""What a refit without one row would say of that row, in closed form.

The row lies at u from the mean of its own group, which has N rows. The covariance S has ν degrees of freedom:
n − G when it is pooled, and N − 1 when it is the group's own.
"""

from sympy import log

from .nodes import Determinant
from .notation import THEOREM, S, dot, family, formula, half, outer, p, pi_g, quadratic, scalar, vector

u = vector("u", p)
d_g = family("d_g", "vector", p)  # the mean of group g, measured from that of the row's own group
N = scalar("N", "count")
nu = scalar(r"\nu", "count")

removal_weight = formula(
    "removal_weight", r"\gamma", N / (N - 1), "Without the row, the mean moves away: u grows by this factor.", THEOREM
)
gamma = removal_weight()

downdated_covariance = formula(
    "downdated_covariance",
    r"\check{S}",
    (nu * S - gamma * outer(u)) / (nu - 1),
    "The covariance without the row.",
    THEOREM,
)
_without = downdated_covariance()

own_distance = formula("own_distance", r"\theta", quadratic(u, S.I), "The row's squared distance from its own mean.")

retained = formula(
    "retained",
    r"\zeta",
    1 - gamma * own_distance() / nu,
    "The factor by which the determinant of the sums of squares shrinks without the row.",
    equals=Determinant(nu * S - gamma * outer(u)) / Determinant(nu * S),
)

left_out_own_distance = formula(
    "left_out_own_distance",
    r"\check{\theta}",
    (nu - 1) / nu * gamma**2 * own_distance() / retained(),
    "The squared distance of the row from the mean of the rest of its group, in the covariance without it.",
    equals=quadratic(gamma * u, _without.I),
)

gap_coefficients = formula(
    "gap_coefficients", r"\check{a}_g", S.I * d_g, "The direction from the own group to group g."
)

gap_distance = formula("gap_distance", r"\Delta_g", quadratic(d_g, S.I), "The squared distance between the two means.")

gap_product = formula("gap_product", r"\chi_g", dot(gap_coefficients(), u), "How far the row lies towards group g.")

left_out_distance = formula(
    "left_out_distance",
    r"\check{D}_g",
    (nu - 1)
    / nu
    * (
        own_distance()
        - 2 * gap_product()
        + gap_distance()
        + gamma * (own_distance() - gap_product()) ** 2 / (nu * retained())
    ),
    "The squared distance of the row from another group's mean, in the pooled covariance without the row.",
    equals=quadratic(u - d_g, _without.I),
)

distance_g = family(r"\hat{D}_g", keyword="distance_g")

distance_score = formula(
    "distance_score",
    r"\check{\phi}_g",
    log(pi_g) - half * distance_g,
    "The log posterior, up to a shared term, from squared distances in one covariance.",
    THEOREM,
)

full_log_determinant = formula("full_log_determinant", r"\ell", log(Determinant(S)), "The log determinant of S.")

left_out_log_determinant = formula(
    "left_out_log_determinant",
    r"\check{\ell}",
    full_log_determinant() + p * log(nu / (nu - 1)) + log(retained()),
    "The log determinant of the covariance without the row.",
    equals=log(Determinant(_without)),
)
