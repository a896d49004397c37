"""Shrunk fits against scikit-learn's fastest solver that shrinks, in CPU time on one BLAS thread."""

import sys
from functools import partial
from statistics import geometric_mean

from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from threadpoolctl import threadpool_limits

import symdiscrim as sd
from tests.benchmarks.numerics import data, row, seconds

QUICK = [(150, 4, 3, "centred"), (10_000, 20, 3, "offset"), (100, 500, 2, "centred")]
FULL = [
    (150, 4, 3, "centred"),
    (2_000, 10, 2, "centred"),
    (10_000, 20, 3, "offset"),
    (20_000, 50, 10, "correlated"),
    (500_000, 20, 3, "centred"),
    (50_000, 200, 5, "correlated"),
    (1_000, 200, 3, "correlated"),
    (300, 300, 3, "centred"),
    (200, 500, 2, "correlated"),
    (100, 2_000, 4, "centred"),
]
SHARES = 0.3, "auto"


def classified(fit, X, y):
    return fit(X, y).predict(X)


def times(X, y):
    """Ours and theirs, for a fit and the classes of its rows. We leave some work to the first prediction."""
    linear = [partial(LinearDiscriminantAnalysis, solver=solver) for solver in ("lsqr", "eigen")]
    quadratic = [partial(QuadraticDiscriminantAnalysis, solver="eigen", tol=0)]
    for ours, theirs in (sd.lda, linear), (sd.qda, quadratic):
        for share in SHARES:
            own = seconds(partial(classified, partial(ours, shrinkage=share), X, y))
            yield own, min(seconds(partial(classified, make(shrinkage=share).fit, X, y)) for make in theirs)


def run(quick: bool) -> None:
    print("Our milliseconds to fit and classify, and how many times faster that is than scikit-learn.\n")
    row("n × p, G", "data", *(f"{method}, {share}" for method in ("LDA", "QDA") for share in SHARES))
    row(*["---"] * 6)
    ratios = {"n > p": [], "n ≤ p": []}
    for rows, width, groups, kind in QUICK if quick else FULL:
        with threadpool_limits(1):
            pairs = list(times(*data(rows, width, groups, kind)))
        ratios["n > p" if rows > width else "n ≤ p"] += [peer / own for own, peer in pairs]
        row(f"{rows:,} × {width:,}, {groups}", kind, *(f"{own * 1e3:.3g} ({peer / own:.1f}×)" for own, peer in pairs))
    print()
    row("speed-up", "geometric mean", "worst case")
    row(*["---"] * 3)
    for name, part in {"all": [*ratios["n > p"], *ratios["n ≤ p"]], **ratios}.items():
        row(name, f"{geometric_mean(part):.1f}×", f"{min(part):.1f}×")


if __name__ == "__main__":
    run(quick="--quick" in sys.argv)
