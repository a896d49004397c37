"""Tools from matrix algebra.

Discriminant analysis measures length in the metric of a covariance matrix, changes that matrix by one row at a time,
and enlarges it by one variable at a time. This chapter has what each of the three needs. Vectors are columns.
"""

from symdiscrim.book import Proof, Setting, theorem

METRIC = Setting(["let S: spd(p)", "let b, d, x, m: vector(p)"], example={"m": "m_1", "b": "m_1"})

UPDATE = Setting(["let A: invertible(p)", "let u, v: vector(p)"], example={"A": "W", "u": "d", "v": "d"})

PARTITIONED = Setting(
    [
        "let A: spd(q)",
        "let C: matrix(q, r)",
        "let D: symmetric(r)",
        r"define M = \begin{pmatrix} A & C \\ C^T & D \end{pmatrix}",
        "define K = D - C^T A^{-1} C",
    ],
    example={"A": "E^T S E", "C": "E^T S e", "D": "e^T S e", "u": "E^T d", "v": "e^T d"},
)


@theorem(r"(x - m)^T S^{-1} (x - m) = x^T S^{-1} x - 2 m^T S^{-1} x + m^T S^{-1} m", METRIC, title="Opening a distance")
def distance_expansion(proof: Proof) -> None:
    """A squared Mahalanobis distance opens like the square of a difference of numbers."""
    proof.start("(x - m)^T S^{-1} (x - m)")
    proof.step("= x^T S^{-1} x - x^T S^{-1} m - m^T S^{-1} x + m^T S^{-1} m", by="multiply out")
    proof.step("= x^T S^{-1} x - 2 m^T S^{-1} x + m^T S^{-1} m", by="symmetry")


@theorem(r"\nabla_b (b^T S b) = 2 S b", METRIC, title="The gradient of a quadratic form")
def quadratic_gradient(proof: Proof) -> None:
    """A symmetric form is differentiated like a square."""
    proof.start(r"\nabla_b (b^T S b)")
    proof.step("= S b + S^T b", by="product rule")
    proof.step("= 2 S b", by="symmetry")


@theorem(r"(b^T d)^2 \le (b^T S b)(d^T S^{-1} d)", METRIC, title="The Cauchy–Schwarz inequality")
def cauchy_schwarz(proof: Proof) -> None:
    """An inner product is at most the product of the lengths, one measured by $S$ and the other by its inverse."""
    proof.say(
        "Lagrange's identity writes the gap as a squared length. It divides by nothing, so zero is no special case."
    )
    proof.define("u = S^{-1} d", "M = b u^T - u b^T")
    proof.start("(b^T d)^2")
    proof.step("= (b^T S u)^2", by="definition")
    proof.step(r"= (b^T S b)(u^T S u) - \frac{1}{2} \operatorname{tr}(M^T S M S)", by="multiply out the trace")
    proof.step(r"\le (b^T S b)(u^T S u)", by="a squared length is not negative")
    proof.step("= (b^T S b)(d^T S^{-1} d)", by="definition")


@theorem(
    r"r^T S r = b^T S b - \frac{(b^T d)^2}{d^T S^{-1} d}",
    METRIC.extended(r"define a = \frac{b^T d}{d^T S^{-1} d}", "define r = b - a S^{-1} d"),
    title="What a projection leaves",
)
def projection_remainder(proof: Proof) -> None:
    """The gap in the Cauchy–Schwarz inequality measures the part of $b$ that does not lie along $S^{-1} d$."""
    proof.start("r^T S r")
    proof.step("= (b - a S^{-1} d)^T S (b - a S^{-1} d)", by="definition")
    proof.step("= b^T S b - 2 a b^T d + a^2 d^T S^{-1} d", by="multiply out")
    proof.step(r"= b^T S b - \frac{(b^T d)^2}{d^T S^{-1} d}", by="definition")


@theorem(
    r"(A + u v^T)^{-1} = A^{-1} - \frac{A^{-1} u v^T A^{-1}}{1 + v^T A^{-1} u}",
    UPDATE,
    title="The Sherman–Morrison formula",
)
def sherman_morrison(proof: Proof) -> None:
    """A change of rank one in a matrix makes a change of rank one in its inverse."""
    proof.say("Multiply the right side by the matrix that it is to invert.")
    proof.define("a = v^T A^{-1} u")
    proof.start(r"(A + u v^T) \left(A^{-1} - \frac{A^{-1} u v^T A^{-1}}{1 + a}\right)")
    proof.step(r"= I + u v^T A^{-1} - \frac{u v^T A^{-1} + u (v^T A^{-1} u) v^T A^{-1}}{1 + a}", by="multiply out")
    proof.step(r"= I + u v^T A^{-1} - \frac{1 + a}{1 + a} u v^T A^{-1}", by="the bracket is a number")
    proof.step("= I", by="cancel")


@theorem(
    r"(A + U V^T)^{-1} = A^{-1} - A^{-1} U (I + V^T A^{-1} U)^{-1} V^T A^{-1}",
    Setting(["let A: invertible(p)", "let U, V: matrix(p, q)"], example={"A": "W", "U": "E", "V": "E"}),
    title="The Woodbury formula",
)
def woodbury(proof: Proof) -> None:
    """A change of rank $q$ asks only for the inverse of a matrix of that order."""
    proof.say("Again multiply the right side by the matrix that it is to invert.")
    proof.define("K = I + V^T A^{-1} U")
    proof.start("(A + U V^T) (A^{-1} - A^{-1} U K^{-1} V^T A^{-1})")
    proof.step("= I + U V^T A^{-1} - U (I + V^T A^{-1} U) K^{-1} V^T A^{-1}", by="multiply out and collect")
    proof.step("= I + U V^T A^{-1} - U V^T A^{-1}", by="definition")
    proof.step("= I", by="cancel")


@theorem(r"\det(A + u v^T) = (1 + v^T A^{-1} u) \det(A)", UPDATE, title="The determinant lemma")
def determinant_lemma(proof: Proof) -> None:
    """A change of rank one multiplies the determinant by the denominator of the Sherman–Morrison formula."""
    proof.start(r"\det(A + u v^T)")
    proof.step(r"= \det(A (I + A^{-1} u v^T))", by="take out a factor")
    proof.step(r"= \det(I + A^{-1} u v^T) \det(A)", by="determinant of a product")
    proof.step(r"= (1 + v^T A^{-1} u) \det(A)", by="Sylvester's identity")


_LOWER = r"\begin{pmatrix} I_q & 0 \\ C^T A^{-1} & I_r \end{pmatrix}"
_MIDDLE = r"\begin{pmatrix} A & 0 \\ 0 & K \end{pmatrix}"
_UPPER = r"\begin{pmatrix} I_q & A^{-1} C \\ 0 & I_r \end{pmatrix}"


@theorem(f"M = {_LOWER} {_MIDDLE} {_UPPER}", PARTITIONED, title="The Schur complement")
def schur_factorization(proof: Proof) -> None:
    """Regressing the last variables on the first leaves residuals whose covariance is the Schur complement $K$."""
    proof.start(f"{_LOWER} {_MIDDLE} {_UPPER}")
    proof.step(rf"= \begin{{pmatrix}} A & 0 \\ C^T & K \end{{pmatrix}} {_UPPER}", by="multiply the first two")
    proof.step(r"= \begin{pmatrix} A & C \\ C^T & C^T A^{-1} C + K \end{pmatrix}", by="multiply")
    proof.step("= M", by="definition")


@theorem(r"\det(M) = \det(A) \det(K)", PARTITIONED, title="Schur's determinant")
def schur_determinant(proof: Proof) -> None:
    """The determinant of a partitioned matrix is that of a corner times that of its Schur complement."""
    proof.start(r"\det(M)")
    proof.step(rf"= \det({_LOWER} {_MIDDLE} {_UPPER})", by=schur_factorization)
    proof.step(rf"= \det({_MIDDLE})", by="the outer factors are unit triangular")
    proof.step(r"= \det(A) \det(K)", by="diagonal blocks")


@theorem(
    "w^T M^{-1} w = u^T A^{-1} u + y^T K^{-1} y",
    PARTITIONED.extended(
        "let u: vector(q)",
        "let v: vector(r)",
        r"define w = \begin{pmatrix} u \\ v \end{pmatrix}",
        "define y = v - C^T A^{-1} u",
    ),
    title="A distance, in two parts",
)
def partitioned_distance(proof: Proof) -> None:
    """A squared distance is that in the first variables, plus that of the residual $y$ of the others."""
    proof.say("First solve a linear system by blocks.")
    proof.define(r"z = \begin{pmatrix} A^{-1} (u - C K^{-1} y) \\ K^{-1} y \end{pmatrix}")
    proof.start("M z")
    proof.step(r"= \begin{pmatrix} u \\ C^T A^{-1} u + (D - C^T A^{-1} C) K^{-1} y \end{pmatrix}", by="multiply")
    proof.step("= w", by="definitions")
    proof.say("Then")
    proof.start("w^T M^{-1} w")
    proof.step("= w^T z", by="the system above")
    proof.step("= u^T A^{-1} u - u^T A^{-1} C K^{-1} y + v^T K^{-1} y", by="multiply")
    proof.step("= u^T A^{-1} u + y^T K^{-1} y", by="definition")
