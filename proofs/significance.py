"""Tests of equal means, and the choice of variables.

The usual statistics of a multivariate analysis of variance are functions of the eigenvalues alone. Eigenvalues of zero
add nothing to any of them, so the sums and products may as well run over all.
"""

from symdiscrim.book import Proof, Setting, theorem
from symdiscrim.formulas import significance
from symdiscrim.formulas.significance import (
    eigenvalue_wilks,
    hotelling_lawley,
    pillai,
    pillai_remainder,
    wilks,
    wilks_decay,
)

from .invariance import wilks_invariance
from .spectrum import EIGENBASIS
from .tools import determinant_lemma, schur_determinant

DIAGONALISED = Setting(
    [
        "take s = p",
        "let C: invertible(p)",
        "let D: diagonal(p)",
        r"take \lambda_k = D_{kk}",
        "assume C^T W C = I",
        "assume C^T B C = D",
    ],
    about=[wilks, eigenvalue_wilks],
    example={"D": "C^T B C"},
)
TRACES = Setting(["let W: spd(p)", "let B: psd(p)", "take s = p", *EIGENBASIS])


@theorem(r"\Lambda = \hat{\Lambda}", DIAGONALISED, title="Wilks' lambda from the eigenvalues")
def wilks_product(proof: Proof) -> None:
    """Let the columns of $C$ be the eigenvectors. Wilks' lambda is the product of the shares left unexplained."""
    proof.start(r"\Lambda")
    proof.step(r"= \frac{\det(C^T W C)}{\det(C^T W C + C^T B C)}", by=wilks_invariance)
    proof.step(r"= \frac{1}{\det(I + D)}", by="hypotheses")
    proof.step(r"= \frac{1}{\prod_{k=1}^p (1 + \lambda_k)}", by="the matrix is diagonal")
    proof.step(r"= \hat{\Lambda}", by=eigenvalue_wilks)


@theorem(
    r"\exp(-\check{\Lambda}) = \hat{\Lambda}",
    Setting(about=[eigenvalue_wilks, wilks_decay]),
    title="The logarithm of Wilks' lambda",
)
def wilks_logarithm(proof: Proof) -> None:
    """In logarithms each discriminant adds a term of its own. Bartlett's tests drop them one by one."""
    proof.start(r"\exp(-\check{\Lambda})")
    proof.step(r"= \prod_{k=1}^s \exp(-\log(1 + \lambda_k))", by="exponential of a sum")
    proof.step(r"= \hat{\Lambda}", by=eigenvalue_wilks)


@theorem(r"\operatorname{tr}(W^{-1} B) = U", TRACES, about=[hotelling_lawley], title="The Hotelling–Lawley trace")
def hotelling_lawley_trace(proof: Proof) -> None:
    """The eigenvalues add up to a trace, of which each discriminant is said to explain its share."""
    proof.start(r"\operatorname{tr}(W^{-1} B)")
    proof.step(r"= \sum_{k=1}^p b_k^T B b_k", by=["hypothesis", "a trace is cyclic"])
    proof.step(r"= \sum_{k=1}^p \lambda_k b_k^T W b_k", by="hypothesis")
    proof.step("= U", by="hypothesis")


@theorem(r"\operatorname{tr}(B (W + B)^{-1}) = V", TRACES, about=[pillai], title="Pillai's trace")
def pillai_trace(proof: Proof) -> None:
    """Pillai's trace adds up the squared canonical correlations."""
    proof.say("The eigenvectors of $B$ against $W$ serve for the total scatter too:")
    proof.start("(W + B)^{-1} W b_k")
    proof.step(r"= \frac{1}{1 + \lambda_k} (W + B)^{-1} (W + B) b_k", by="hypothesis")
    proof.step(r"= \frac{1}{1 + \lambda_k} b_k", by="cancel")
    proof.say("Therefore")
    proof.start(r"\operatorname{tr}(B (W + B)^{-1})")
    proof.step(r"= \sum_{k=1}^p b_k^T B (W + B)^{-1} W b_k", by=["hypothesis", "a trace is cyclic"])
    proof.step(r"= \sum_{k=1}^p \frac{b_k^T B b_k}{1 + \lambda_k}", by="the line above")
    proof.step("= V", by="hypotheses")


@theorem(r"V + \check{V} = s", about=[pillai, pillai_remainder], title="The bound on Pillai's trace")
def pillai_bound(proof: Proof) -> None:
    """What the trace lacks of its bound is a sum too, so its F needs no subtraction."""
    proof.start(r"V + \check{V}")
    proof.step(
        r"= \sum_{k=1}^s \left(\frac{\lambda_k}{1 + \lambda_k} + \frac{1}{1 + \lambda_k}\right)",
        by=[pillai, pillai_remainder],
    )
    proof.step("= s", by="each term is one")


@theorem(
    r"\Lambda = \frac{1}{1 + a d^T W^{-1} d}",
    ["let d: vector(p)", "let n_1, n_2: count", r"define a = \frac{n_1 n_2}{n_1 + n_2}", "take B = a d d^T"],
    about=[wilks],
    title="Wilks' lambda for two groups",
)
def two_group_wilks(proof: Proof) -> None:
    """For two groups, Wilks' test is Hotelling's."""
    proof.start(r"\Lambda")
    proof.step(r"= \frac{\det(W)}{\det(W + a d d^T)}", by=wilks)
    proof.step(r"= \frac{\det(W)}{(1 + a d^T W^{-1} d) \det(W)}", by=determinant_lemma)
    proof.step(r"= \frac{1}{1 + a d^T W^{-1} d}", by="cancel")


_ENLARGED = (
    r"\frac{\det(\begin{pmatrix} W & u \\ u^T & w \end{pmatrix})}{\det(\begin{pmatrix} T & v \\ v^T & t \end{pmatrix})}"
)


@theorem(
    rf"{_ENLARGED} = \frac{{\det(W)}}{{\det(T)}} \Lambda_{{\text{{partial}}}}",
    [
        "let W, T: spd(q)",
        "let u, v: vector(q)",
        "let w, t: positive",
        r"take \varsigma_W = \sqrt{w - u^T W^{-1} u}",
        r"take \varsigma_T = \sqrt{t - v^T T^{-1} v}",
    ],
    about=[significance.partial_wilks],
    example={"W": "E^T W E", "T": "E^T T E", "u": "E^T W e", "v": "E^T T e", "w": "e^T W e", "t": "e^T T e"},
    title="Partial Wilks",
)
def partial_wilks(proof: Proof) -> None:
    """A new variable borders the scatters of those already chosen.

    It multiplies Wilks' lambda by the lambda of its own residuals. Stepwise selection takes the smallest factor.
    """
    proof.start(_ENLARGED)
    proof.step(r"= \frac{\det(W) (w - u^T W^{-1} u)}{\det(T) (t - v^T T^{-1} v)}", by=schur_determinant)
    proof.step(r"= \frac{\det(W)}{\det(T)} \Lambda_{\text{partial}}", by=significance.partial_wilks)
