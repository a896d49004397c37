"""Axioms at random arguments of every shape, and points at which to evaluate them."""

import inspect
from functools import cache
from random import Random

from symdiscrim.balls import precision
from symdiscrim.budget import Budget
from symdiscrim.exact import Evaluator, Undefined
from symdiscrim.exact.statements import holds
from symdiscrim.kernel import Rejected
from symdiscrim.language import read_context, read_term
from symdiscrim.refute import draw_point, moods
from symdiscrim.terms import ONE, Range, ShapeError, build

CONTEXT = read_context(
    [
        "let a, b: real",
        "let c: positive",
        "let A, B: matrix(p, p)",
        "let S: spd(p)",
        "let P: psd(p)",
        "let D, K: diagonal(p)",
        "let X: matrix(p, q)",
        "let Q: orthogonal(p)",
        "let H: symmetric(p)",
        "let x: vector(p)",
        "let t_j: real for j in 1..p",
        "let w_j: positive for j in 1..p",
        "let M_j: psd(p) for j in 1..p",
    ]
)
J = build.index("j")


def terms(text):
    return [read_term(item, CONTEXT) for item in text.split(" ; ")]


WHOLE = terms("1 ; 2 ; p ; p - 1 ; 0")
DIAGONAL = terms("D ; K ; a")
SCALARS = [*terms(r"a ; b ; c ; c ; 0 ; 1 ; -1 ; 3/2 ; a^2 ; p ; \sqrt{c}"), build.number(-1)]
MATRICES = terms(r"A ; B ; S ; S ; P ; P ; S^{-1} ; I_p ; 0 A ; x x^T ; X ; X^T ; x ; x^T ; S^{1/2} ; A^T A ; A^{-1}")
MATRICES += terms(r"H ; Q ; S^{-1} H ; S^{-1} P ; P + S ; X^{+} ; P^{+} ; X X^T ; I_q ; \mathbf{e}_1^{(p)} ; A x")
# Matrices with real eigenvalues, inner products, functions of them, and things that look like such functions.
SPECTRAL = terms(
    r"H ; H ; P ; P ; S ; I_p ; I_p ; S^{-1} H ; S^{-1} P ; -P ; D ; Q ; 0 A ; H^2 - a H ; (I + P)^{-1} P ; P^{1/2} / c"
    r" ; H S ; H + x x^T ; (x^T H x) H ; H H^T ; c ; 2 ; -1"
)
# A scalar multiplies any matrix, so a product can be well shaped and yet not be the one that an axiom means.
SHAPES = terms(r"a ; c ; x ; x^T ; S ; X ; X^T ; X^T X ; I_p ; x \otimes x ; a x^T \otimes x^T")
SHAPES += terms(r"I_p ; 0 A \otimes A ; (\mathbf{e}_1^{(p)})^T \otimes x^T")
SHAPES += terms(r"\mathbf{e}_2^{(p)} ; \mathbf{e}_1^{(q)}")
ENTRY = build.mul(build.transpose(unit := build.unit(WHOLE[2], J)), DIAGONAL[0], unit)
VARYING = [*terms("t_j ; w_j ; w_j ; t_j^2 ; M_j ; M_j + S ; t_j A ; -w_j / (1 + w_j)"), ENTRY, DIAGONAL[0], J]
SCALARS += [J, J]
MATRICES += VARYING[4:6]
STRUCTURED = terms(
    r"\sum_{j=1}^p (t_j + w_j) ; \sum_{j=2}^p (M_j + A) ; \sum_{j=2}^p w_j ; \sum_{j=1}^p \sum_{i=2}^q t_j i"
    r" ; \sum_{j=1}^p \sum_{i=1}^j t_i ; \sum_{j=3}^q j^2 ; \prod_{j=1}^p (M_j + A) ; \prod_{j=2}^p t_j"
    r" ; P^{1/2} ; c^{1/3}"
    r" ; \begin{pmatrix} A & x \\ 0 & a \end{pmatrix} ; \begin{pmatrix} A & B \\ P & S \end{pmatrix}"
)


@cache
def points():
    styles = [moods.ORDINARY, moods.DEGENERATE, moods.FRACTIONAL, moods.SPARSE, moods.RATIONAL_ROOTS]
    found = [draw_point(CONTEXT, seed, largest=3, mood=styles[seed % 5]) for seed in range(30)]
    return [Evaluator(example.point, CONTEXT, Budget()) for example in found]


def arguments(axiom, rng):
    pools = [SCALARS, MATRICES, MATRICES, STRUCTURED, SPECTRAL, SHAPES] + [VARYING] * 6 * axiom.over
    favourite = rng.choice(pools)
    found = [
        rng.choice(DIAGONAL if axiom.diagonal else rng.choice([favourite, rng.choice(pools)]))
        for _ in inspect.signature(axiom.make).parameters
    ]
    if axiom.over:
        found[0] = Range(J, rng.choice([ONE, ONE, WHOLE[1]]), WHOLE[2])
    return [*found[:-1], rng.choice(WHOLE)] if axiom.whole else found


def fuzz(axiom, wanted=60, attempts=20_000):
    """How many instances had true premises and a defined conclusion; and one with a false conclusion, if any."""
    rng, used = Random(0), 0
    for _ in range(attempts):
        args = arguments(axiom, rng)
        try:
            *premises, conclusion = axiom.make(*args)
        except (Rejected, ShapeError):
            continue
        for at in rng.sample(points(), 2):
            anywhere = {J: rng.randint(1, 2)}
            try:
                with precision():
                    scopes = [{J: k} for k in at.span(*args[0][1:], {})] if axiom.over else [anywhere]
                    if scopes and all(holds(premise, at, scope) for premise in premises for scope in scopes):
                        if holds(conclusion, at, {} if axiom.over else anywhere) is False:
                            return used, (conclusion, at.point)
                        used += 1
            except Undefined:
                continue
        if used >= wanted:
            break
    return used, None
