"""Fisher's discriminant.

Fisher assumed no distribution. He asked which combination of the variables best separates two groups, as Student's
statistic judges it. Throughout, $d$ is the difference of the two means and $S$ the pooled covariance.
"""

from symdiscrim.book import Proof, Setting, theorem
from symdiscrim.formulas.bayes import linear_discriminant
from symdiscrim.formulas.fisher import fisher_direction, fisher_t2, hotelling_t2, separation
from symdiscrim.formulas.scatter import grand_mean

from .bayes import two_group_difference
from .scatter import MEANS, ROWS, deviations_cancel, scatter_decomposition
from .tools import cauchy_schwarz, projection_remainder, quadratic_gradient, sherman_morrison

_ANY_DIRECTION = {"b": "m_1"}
SEPARATION = Setting(about=[separation], example=_ANY_DIRECTION)
STUDENT = Setting(["take G = 2"], about=[separation, fisher_t2, hotelling_t2], example=_ANY_DIRECTION)
MULTIPLE = Setting(["let c: real"], example={"c": r"1 / \sqrt{d^T S^{-1} d}"})


@theorem(r"\max_b J(b) = d^T S^{-1} d", SEPARATION, assume=["d^T d > 0"], title="The best separation")
def best_separation(proof: Proof) -> None:
    """The best separation is the squared Mahalanobis distance between the means."""
    proof.say("No direction does better:")
    proof.start("J(b)")
    proof.step(r"= \frac{(b^T d)^2}{b^T S b}", by=separation)
    proof.step(r"\le \frac{(b^T S b)(d^T S^{-1} d)}{b^T S b}", by=cauchy_schwarz)
    proof.step("= d^T S^{-1} d", by="cancel")
    proof.say("Fisher's direction, non-zero because the means differ, does as well:")
    proof.attained_at(b="S^{-1} d")
    proof.step(r"= \frac{(d^T S^{-1} d)^2}{d^T S^{-1} S S^{-1} d}", by=separation)
    proof.step("= d^T S^{-1} d", by="cancel")


@theorem(r"\max_b \tau(b) = H", STUDENT, assume=["d^T d > 0"], title="The largest t² is Hotelling's T²")
def hotelling_maximum(proof: Proof) -> None:
    r"""The square $\tau(b)$ of Student's statistic for the scores along $b$ peaks at Hotelling's statistic $H$."""
    proof.say("The sizes of the groups only scale the separation:")
    proof.start(r"\tau(b)")
    proof.step(r"= \frac{n_1 n_2}{n_1 + n_2} \frac{(b^T d)^2}{b^T S b}", by=fisher_t2)
    proof.step(r"\le \frac{n_1 n_2}{n_1 + n_2} d^T S^{-1} d", by=cauchy_schwarz)
    proof.step("= H", by=hotelling_t2)
    proof.say("The bound is reached in Fisher's direction:")
    proof.attained_at(b="S^{-1} d")
    proof.step(r"= \frac{n_1 n_2}{n_1 + n_2} \frac{(d^T S^{-1} d)^2}{d^T S^{-1} d}", by=fisher_t2)
    proof.step("= H", by=hotelling_t2)


@theorem(
    r"\tau(c S^{-1} d) = H",
    STUDENT.extended(*MULTIPLE.lines, example=MULTIPLE.example),
    title="Every multiple is as good",
)
def every_multiple_attains(proof: Proof) -> None:
    """The statistic fixes a direction, and leaves its length and its sign free."""
    proof.start(r"\tau(c S^{-1} d)")
    proof.step(r"= \frac{n_1 n_2}{n_1 + n_2} \frac{c^2 (d^T S^{-1} d)^2}{c^2 d^T S^{-1} d}", by=fisher_t2)
    proof.step("= H", by="cancel")


@theorem(
    r"\tau(b) = H \implies b = a S^{-1} d",
    STUDENT.extended(r"define a = \frac{b^T d}{d^T S^{-1} d}", example={"b": "S^{-1} d"}),
    title="No other direction is as good",
)
def only_fisher_attains(proof: Proof) -> None:
    """A direction that reaches Hotelling's statistic is a multiple of Fisher's."""
    proof.define("r = b - a S^{-1} d")
    proof.start(r"\tau(b) = H")
    proof.step(r"\implies (b^T d)^2 = (b^T S b)(d^T S^{-1} d)", by="clear the fractions")
    proof.step(r"\implies r^T S r = 0", by=projection_remainder)
    proof.step(r"\implies b = a S^{-1} d", by="only zero has no length")


@theorem(
    r"\nabla_b J(b) = \frac{2 b^T d}{b^T S b} \left(d - \frac{b^T d}{b^T S b} S b\right)",
    SEPARATION,
    title="The gradient of the separation",
)
def separation_gradient(proof: Proof) -> None:
    """Calculus gives a second way to the same direction."""
    proof.start(r"\nabla_b J(b)")
    proof.step(
        r"= \frac{(b^T S b) \nabla_b ((b^T d)^2) - (b^T d)^2 \nabla_b (b^T S b)}{(b^T S b)^2}", by="quotient rule"
    )
    proof.step(r"= \frac{2 (b^T S b)(b^T d) d - 2 (b^T d)^2 S b}{(b^T S b)^2}", by=quadratic_gradient)
    proof.step(r"= \frac{2 b^T d}{b^T S b} \left(d - \frac{b^T d}{b^T S b} S b\right)", by="take out a factor")


@theorem(
    r"\nabla_b J(b) = 0 \iff b = \frac{b^T S b}{b^T d} S^{-1} d",
    SEPARATION,
    assume=[r"b^T d \ne 0"],
    example={"b": "S^{-1} d"},
    title="Fisher's direction, by the gradient",
)
def stationary_direction(proof: Proof) -> None:
    """Among directions that separate the means at all, only Fisher's is stationary."""
    proof.start(r"\nabla_b J(b) = 0")
    proof.step(r"\iff d = \frac{b^T d}{b^T S b} S b", by=separation_gradient)
    proof.step(r"\iff b = \frac{b^T S b}{b^T d} S^{-1} d", by="solve")


@theorem(
    r"(c S^{-1} d)^T S (c S^{-1} d) = 1 \iff c^2 = \frac{1}{d^T S^{-1} d}",
    SEPARATION.extended(*MULTIPLE.lines, example=MULTIPLE.example),
    title="The constant",
)
def normalising_constant(proof: Proof) -> None:
    """Scores have unit variance within groups just when $c$ is one over the Mahalanobis distance, up to sign."""
    proof.start("(c S^{-1} d)^T S (c S^{-1} d) = 1")
    proof.step(r"\iff c^2 d^T S^{-1} d = 1", by="multiply out")
    proof.step(r"\iff c^2 = \frac{1}{d^T S^{-1} d}", by="divide")


@theorem(r"\hat{b}^T S \hat{b} = 1", about=[fisher_direction], title="Scores of unit variance")
def unit_score_variance(proof: Proof) -> None:
    """This is the scale in which programs print the coefficients."""
    proof.start(r"\hat{b}^T S \hat{b}")
    proof.step(r"= \frac{d^T S^{-1} S S^{-1} d}{d^T S^{-1} d}", by=fisher_direction)
    proof.step("= 1", by="cancel")


@theorem(r"\hat{b}^T d = \sqrt{d^T S^{-1} d}", about=[fisher_direction], title="The gap between the mean scores")
def gap_of_mean_scores(proof: Proof) -> None:
    """On that scale the mean scores lie one Mahalanobis distance apart: the projection loses nothing."""
    proof.start(r"\hat{b}^T d")
    proof.step(r"= \frac{d^T S^{-1} d}{\sqrt{d^T S^{-1} d}}", by=fisher_direction)
    proof.step(r"= \sqrt{d^T S^{-1} d}", by="cancel")


@theorem(
    r"L_2(x) - L_1(x) = -\sqrt{d^T S^{-1} d} \hat{b}^T \left(x - \frac{m_1 + m_2}{2}\right)",
    ["take G = 2", "take d = m_1 - m_2"],
    about=[linear_discriminant, fisher_direction],
    title="Fisher agrees with Bayes",
)
def fisher_agrees_with_bayes(proof: Proof) -> None:
    """The normal rule for two groups depends on a case only through Fisher's score."""
    proof.start("L_2(x) - L_1(x)")
    proof.step(r"= -d^T S^{-1} \left(x - \frac{m_1 + m_2}{2}\right)", by=two_group_difference)
    proof.step(r"= -\sqrt{d^T S^{-1} d} \hat{b}^T \left(x - \frac{m_1 + m_2}{2}\right)", by=fisher_direction)


@theorem(
    r"\nabla_b E(b) = 2 T b - 2 \sum_{g=1}^G n_g y_g (m_g - \bar{x})",
    ROWS.extended(
        "let b: vector(p)",
        "let y_g: real for g in 1..G",
        r"define E(b) = \sum_{g=1}^G \sum_{i=1}^{n_g} (y_g - b^T (x_{gi} - \bar{x}))^2",
        example={"y_g": "g"},
    ),
    title="Regression on codes for the groups",
)
def least_squares_equations(proof: Proof) -> None:
    """Give each group a code $y_g$, and regress the codes on the centred rows. This is the gradient of the error."""
    proof.start(r"\nabla_b E(b)")
    proof.step(
        r"= 2 \sum_{g=1}^G \sum_{i=1}^{n_g} (x_{gi} - \bar{x})(x_{gi} - \bar{x})^T b"
        r" - 2 \sum_{g=1}^G y_g \sum_{i=1}^{n_g} (x_{gi} - \bar{x})",
        by="chain rule",
    )
    proof.step(r"= 2 T b - 2 \sum_{g=1}^G n_g y_g (m_g - \bar{x})", by=[scatter_decomposition, deviations_cancel])


@theorem(
    r"\sum_{g=1}^2 n_g y_g (m_g - \bar{x}) = \frac{n_1 n_2}{n_1 + n_2} (y_1 - y_2) d",
    MEANS.extended("take G = 2", "let y_g: real for g in 1..2", "define d = m_1 - m_2", example={"y_g": "g"}),
    title="Codes for two groups",
)
def two_group_codes(proof: Proof) -> None:
    """With two groups, the error is least where the total scatter sends the coefficients to a multiple of $d$."""
    proof.start(r"\sum_{g=1}^2 n_g y_g (m_g - \bar{x})")
    proof.step(r"= n_1 y_1 \frac{n_2}{n} d - n_2 y_2 \frac{n_1}{n} d", by=grand_mean)
    proof.step(r"= \frac{n_1 n_2}{n_1 + n_2} (y_1 - y_2) d", by="take out a factor")


@theorem(
    r"(W + a d d^T)^{-1} d = \frac{1}{1 + a d^T W^{-1} d} W^{-1} d",
    Setting(["let W: spd(p)", "let d: vector(p)", "let a: positive"], example={"a": "n_1 n_2 / (n_1 + n_2)"}),
    title="Fisher agrees with least squares",
)
def least_squares_direction(proof: Proof) -> None:
    """For two groups, the total scatter is $W + a d d^T$, and its inverse turns $d$ the same way as that of $W$.

    So any two different codes make the regression find Fisher's direction.
    """
    proof.start("(W + a d d^T)^{-1} d")
    proof.step(r"= W^{-1} d - \frac{a W^{-1} d d^T W^{-1} d}{1 + a d^T W^{-1} d}", by=sherman_morrison)
    proof.step(r"= \frac{1}{1 + a d^T W^{-1} d} W^{-1} d", by="a common denominator")
