r"""Leaving one row out.

A rule flatters the rows that it was fitted to. Judging each row by a fit to the others is fairer, and needs no refit:
taking a row away changes a covariance by rank one. The row lies at $u$ from the mean of its group, which has $N$ rows.
The covariance has $\nu$ degrees of freedom: $n - G$ for the linear rule, and $N - 1$ for the quadratic rule.
"""

from symdiscrim.book import Proof, Setting, agreement, theorem
from symdiscrim.formulas import leave_one_out as formulas
from symdiscrim.formulas.leave_one_out import downdated_covariance, removal_weight, retained

from .tools import determinant_lemma, sherman_morrison

REMOVAL = Setting(
    [
        "let x_i: vector(p) for i in 1..r",
        "let y: vector(p)",
        "take N = r + 1",
        r"define m = \frac{1}{N} \left(\sum_{i=1}^r x_i + y\right)",
        r"define \check{m} = \frac{1}{r} \sum_{i=1}^r x_i",
        "take u = y - m",
        r"define A = \sum_{i=1}^r (x_i - m)(x_i - m)^T + u u^T",
        r"define \check{A} = \sum_{i=1}^r (x_i - \check{m})(x_i - \check{m})^T",
    ],
    about=[removal_weight, downdated_covariance],
    example={"r": "n_1 - 1", "x_i": "x_{1,i+1}", "y": "x_{1,1}", "O": "W - W_1", r"\nu": "n - G"},
)
FIRST_ROW = {"u": "x - m_1", "N": "n_1", r"\nu": "n - G", "d_g": "m_g - m_1", "g": "2"}


@theorem(r"y - \check{m} = \gamma u", REMOVAL, title="The mean without a row")
def left_out_mean(proof: Proof) -> None:
    """Without the row $y$, the mean of its group moves away from it."""
    proof.start(r"y - \check{m}")
    proof.step(r"= y - \frac{N m - y}{N - 1}", by="definitions")
    proof.step(r"= \frac{N}{N - 1} (y - m)", by="a common denominator")
    proof.step(r"= \gamma u", by=removal_weight)


@theorem(r"\check{A} = A - \gamma u u^T", REMOVAL, title="The scatter without a row")
def left_out_scatter(proof: Proof) -> None:
    """The scatter loses a little more than the row's own term, because the mean moves too."""
    proof.start("A")
    proof.step(r"= \check{A} + r (\check{m} - m)(\check{m} - m)^T + u u^T", by="scatter about another point")
    proof.step(r"= \check{A} + \frac{1}{r} u u^T + u u^T", by=left_out_mean)
    proof.step(r"= \check{A} + \gamma u u^T", by=removal_weight)


@theorem(
    r"\check{S} = \frac{O + \check{A}}{\nu - 1}",
    REMOVAL.extended("let O: psd(p)", r"take S = \frac{O + A}{\nu}"),
    title="The covariance without a row",
)
def left_out_covariance(proof: Proof) -> None:
    """Let $O$ be the scatter of the other groups for the linear rule, and zero for the quadratic rule.

    In both, the closed form is the covariance that a refit would find.
    """
    proof.start(r"\check{S}")
    proof.step(r"= \frac{O + A - \gamma u u^T}{\nu - 1}", by=downdated_covariance)
    proof.step(r"= \frac{O + \check{A}}{\nu - 1}", by=left_out_scatter)


@theorem(
    r"\check{S}^{-1} = \frac{\nu - 1}{\nu} \left(S^{-1} + \frac{\gamma}{\nu \zeta} S^{-1} u u^T S^{-1}\right)",
    about=[downdated_covariance, retained],
    example=FIRST_ROW,
    title="The inverse without a row",
)
def left_out_inverse(proof: Proof) -> None:
    """The new inverse follows from the old one, so one factorisation serves for all rows."""
    proof.start(r"\check{S}^{-1}")
    proof.step(r"= \frac{\nu - 1}{\nu} \left(S - \frac{\gamma}{\nu} u u^T\right)^{-1}", by=downdated_covariance)
    proof.step(
        r"= \frac{\nu - 1}{\nu} \left(S^{-1} + \frac{\gamma}{\nu \zeta} S^{-1} u u^T S^{-1}\right)", by=sherman_morrison
    )


@agreement(formulas.left_out_own_distance, example=FIRST_ROW, title="The distance to the row's own group")
def left_out_own_distance(proof: Proof) -> None:
    """For both rules, the distance from the rest of the group follows from the distance in the full fit."""
    proof.start(r"(\gamma u)^T \check{S}^{-1} (\gamma u)")
    proof.step(
        r"= \frac{\nu - 1}{\nu} \gamma^2 \left(\theta + \frac{\gamma \theta^2}{\nu \zeta}\right)", by=left_out_inverse
    )
    proof.step(r"= \frac{\nu - 1}{\nu} \gamma^2 \frac{\theta}{\zeta}", by=retained)
    proof.step(r"= \check{\theta}", by=formulas.left_out_own_distance)


@agreement(formulas.left_out_distance, example=FIRST_ROW, title="The distance to another group")
def left_out_distance(proof: Proof) -> None:
    """Under the linear rule the other distances change too, since all groups share the covariance.

    Here $d_g$ leads from the mean of the row's own group to that of group $g$.
    """
    proof.start(r"(u - d_g)^T \check{S}^{-1} (u - d_g)")
    proof.step(
        r"= \frac{\nu - 1}{\nu} \left((u - d_g)^T S^{-1} (u - d_g)"
        r" + \frac{\gamma}{\nu \zeta} (u^T S^{-1} (u - d_g))^2\right)",
        by=left_out_inverse,
    )
    proof.step(r"= \check{D}_g", by="multiply out")


@agreement(retained, example=FIRST_ROW, title="What remains of the determinant")
def retained_determinant(proof: Proof) -> None:
    """The factor is zero just when the other rows leave the covariance singular."""
    proof.start(r"\frac{\det(\nu S - \gamma u u^T)}{\det(\nu S)}")
    proof.step(r"= 1 - \gamma u^T (\nu S)^{-1} u", by=determinant_lemma)
    proof.step(r"= \zeta", by=retained)


@agreement(formulas.left_out_log_determinant, example=FIRST_ROW, title="The log determinant without a row")
def left_out_log_determinant(proof: Proof) -> None:
    """Under the quadratic rule, only the row's own group changes: its distance, and this term of its score."""
    proof.start(r"\det(\check{S})")
    proof.step(
        r"= \left(\frac{\nu}{\nu - 1}\right)^p \det\left(S - \frac{\gamma}{\nu} u u^T\right)", by="take out a number"
    )
    proof.step(r"= \left(\frac{\nu}{\nu - 1}\right)^p \zeta \det(S)", by=determinant_lemma)
    proof.say("Now take logarithms.")
