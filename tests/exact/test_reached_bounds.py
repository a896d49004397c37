"""A value that the function takes at an allowed point must never be shown to be out of reach."""

from dataclasses import replace
from random import Random

from flint import fmpq

from symdiscrim.budget import Budget
from symdiscrim.exact import Truth, truth
from symdiscrim.language import read_context, read_term
from symdiscrim.refute import draw_point
from symdiscrim.terms import Op, build, substitute

CURVES = r"x ; x^2 ; x^4 ; 1/x ; \log(x) ; \log(1 - x) ; \log(x^2 + 1) ; \frac{x}{x - 2} ; x^{-2} ; \lvert x \rvert"
QUADRATICS = (
    r"x^T A x ; d^T x ; x^T x ; \frac{x^T A x}{x^T x} ; (d^T x)^2 ; "
    r"\lVert x - d \rVert ; \frac{d^T x}{\lVert x \rVert}"
)
CONSTRAINTS = ["x^T x = 1", "d^T x = 1", r"x^T A x \le 2", r"x \ne d", "x^T x > 1/2", r"\lVert x \rVert \le 3"]


def test_a_reached_value_is_not_refuted():
    rng, decided = Random(0), {0: [], 1000: []}
    for seed in range(500):
        kind = rng.choice(["real", "positive", "vector(p)", "vector(p)"])
        lines = [f"let x, y: {kind}", "let d: vector(p)", "let A: symmetric(p)", "assume y = x"]
        constraints = rng.sample(CONSTRAINTS, rng.randint(0, 2)) if "vector" in kind else []
        tied = read_context([*lines, *[f"assume {item}" for item in constraints]])
        example = draw_point(tied, seed, largest=2)
        if example is None:
            continue
        context = replace(tied, assumptions=tied.assumptions[1:])  # y keeps the value that x starts from
        parts = rng.sample((QUADRATICS if "vector" in kind else CURVES).split(" ; "), rng.randint(1, 3))
        body = read_term(" + ".join(f"({rng.choice([-3, -1, 1, 2])}) ({part})" for part in parts), context)
        x, y = read_term("x", context), read_term("y", context)
        weights = {item: fmpq(rng.randint(-4, 4), 2) for item in context.assumptions}
        for op, sign in (Op.MAX, 1), (Op.MIN, -1):
            for margin, answers in decided.items():
                bound = build.add(substitute(body, {x: y}), build.number(sign * margin))
                point = replace(example.point, multipliers=weights)
                answers.append(truth(build.extremum(op, body, bound, x), point, context, Budget()))
    assert Truth.FALSE not in decided[0]
    assert decided[1000].count(Truth.FALSE) > 100  # the analysis does apply to these functions
