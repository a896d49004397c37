"""Fits against scikit-learn's fastest solver for each case, in CPU time on one BLAS thread."""

import os
import subprocess
import sys
import time
import tracemalloc
from functools import partial
from statistics import geometric_mean

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from threadpoolctl import threadpool_limits

import symdiscrim as sd
from tests.analysis import oracle
from tests.analysis.references import NAMES, load

# rows, variables, groups, and what is special about the data
QUICK = [(150, 4, 3, "centred"), (10_000, 20, 3, "offset"), (5_000, 100, 5, "correlated")]
FULL = [
    (150, 4, 3, "centred"),
    (150, 4, 3, "offset"),
    (2_000, 10, 2, "centred"),
    (10_000, 20, 3, "offset"),
    (20_000, 50, 10, "correlated"),
    (1_000_000, 20, 3, "centred"),
    (1_000_000, 20, 3, "offset"),
    (100_000, 200, 5, "centred"),
    (100_000, 200, 5, "offset"),
    (100_000, 200, 5, "correlated"),
]
# Shapes that are awkward for us: few rows to a variable, many groups, and two groups on few variables.
AWKWARD = [
    (1_000, 200, 3, "correlated"),
    (5_000, 100, 5, "correlated"),
    (600, 4, 20, "centred"),
    (20_000, 4, 500, "centred"),
    (50_000, 30, 100, "centred"),
    (200_000, 3, 2, "offset"),
]
TASKS = ["LDA fit", "LDA posteriors", "LDA scores", "QDA fit", "QDA posteriors"]

FIRST_FIT = """
import time, numpy as np, scipy.linalg, sympy, symdiscrim as sd
X, y = np.random.default_rng(0).normal(size=(150, 4)), np.arange(150) % 3
start = time.process_time()
sd.lda(X, y).posterior(X)
print(time.process_time() - start)
"""


def data(rows, width, groups, kind):
    """Normal groups about three apart; "offset" adds 10,000, and "correlated" mixes the columns at random."""
    random = np.random.default_rng(0)
    y = random.integers(groups, size=rows)
    X = random.normal(size=(rows, width))
    X += (random.normal(size=(groups, width)) * 2 / width**0.5)[y]
    if kind == "correlated":
        X = X @ random.normal(size=(width, width))
    return X + 1e4 * (kind == "offset"), y


def seconds(action, clock=time.thread_time):
    """The best of several batches, after a warm-up. The process's clock would count idle BLAS threads that spin."""
    start = clock()
    action()
    once = clock() - start
    if once > 1:
        return once
    times, repeats = [], max(1, int(0.02 / max(once, 1e-4)))
    for _ in range(2 if once > 0.1 else 5):
        start = clock()
        for _ in range(repeats):
            action()
        times.append((clock() - start) / repeats)
    return min(times)


def peers():
    linear = [LinearDiscriminantAnalysis(solver=solver) for solver in ("svd", "lsqr", "eigen")]
    quadratic = [QuadraticDiscriminantAnalysis(tol=0)]
    if "solver" in quadratic[0].get_params():
        quadratic.append(QuadraticDiscriminantAnalysis(solver="eigen", tol=0))
    return linear, quadratic


def our_tasks(X, y):
    linear, quadratic = sd.lda(X, y), sd.qda(X, y)
    return [
        partial(sd.lda, X, y),
        partial(linear.posterior, X),
        partial(linear.scores, X),
        partial(sd.qda, X, y),
        partial(quadratic.posterior, X),
    ]


def their_times(X, y):
    linear, quadratic = peers()
    return [
        min(seconds(partial(model.fit, X, y)) for model in linear),
        min(seconds(partial(model.predict_proba, X)) for model in linear),
        min(seconds(partial(model.transform, X)) for model in linear if model.solver != "lsqr"),
        min(seconds(partial(model.fit, X, y)) for model in quadratic),
        min(seconds(partial(model.predict_proba, X)) for model in quadratic),
    ]


def leave_one_out_cost(method, X, y):
    fit = method(X, y)
    return seconds(lambda: fit.leave_one_out().posterior) / seconds(lambda: method(X, y).posterior(X))


def peak_megabytes(method, X, y):
    tracemalloc.start()
    method(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def correct_digits(actual, log_truth):
    """Of the worst posterior, relative to its own size."""
    errors = [
        abs(value / oracle.mp.exp(true) - 1) for value, true in zip(np.ravel(actual), log_truth.flat, strict=True)
    ]
    return f"{-float(oracle.mp.log10(max(errors))):.1f}"


def accuracy():
    row("correct digits of the worst posterior", "ours", "R (MASS)")
    row("---", "---", "---")
    for name in NAMES:
        X, y, reference = load(name)
        for method in ("lda", "qda"):
            truth = oracle.log_posterior(method, X, y)
            ours = getattr(sd, method)(X, y).posterior(X)
            row(f"{name}, {method}", correct_digits(ours, truth), correct_digits(reference[method]["posterior"], truth))


def run(quick: bool) -> None:
    print("Our milliseconds, and how many times faster that is than scikit-learn's fastest solver.")
    print("Leave-one-out is in multiples of a fit plus its posteriors. Threads compares wall time with one thread's.\n")
    row("n × p, G", "data", *TASKS, "leave-one-out, LDA / QDA", "default threads")
    row(*["---"] * (len(TASKS) + 4))
    ratios, grid = [], QUICK if quick else FULL
    for rows, width, groups, kind in grid + AWKWARD[:: 3 if quick else 1]:
        X, y = data(rows, width, groups, kind)
        with threadpool_limits(1):
            tasks = our_tasks(X, y)
            ours, theirs = [seconds(task) for task in tasks], their_times(X, y)
            costs = [leave_one_out_cost(method, X, y) for method in (sd.lda, sd.qda)]
            single = [seconds(task, time.perf_counter) for task in tasks]
        with threadpool_limits(os.cpu_count()):  # the default of BLAS, whatever the environment says
            threaded = [seconds(task, time.perf_counter) / alone for task, alone in zip(tasks, single, strict=True)]
        ratios += [peer / own for own, peer in zip(ours, theirs, strict=True)]
        cells = [f"{own * 1e3:.3g} ({peer / own:.1f}×)" for own, peer in zip(ours, theirs, strict=True)]
        shape = f"{rows:,} × {width}, {groups}"
        row(shape, kind, *cells, f"{costs[0]:.1f} / {costs[1]:.1f}", f"{geometric_mean(threaded):.2f}")
    X, y = data(100_000 if quick else 1_000_000, 20, 3, "offset")
    first = min(float(subprocess.check_output([sys.executable, "-c", FIRST_FIT])) for _ in range(3))
    print()
    row("measure", "value")
    row("---", "---")
    split = len(grid) * len(TASKS)
    for name, part in ("the grid", ratios[:split]), ("the awkward shapes", ratios[split:]):
        row(f"speed-up on {name}: geometric mean, worst case", f"{geometric_mean(part):.2f}×, {min(part):.2f}×")
    memory = [peak_megabytes(method, X, y) for method in (sd.lda, sd.qda)]
    row(f"peak memory of a fit of {len(X):,} × 20, LDA / QDA", f"{memory[0]:.0f} / {memory[1]:.0f} MB")
    row("first fit and posteriors, once numpy, SciPy and SymPy are imported", f"{first:.2f} s")
    print()
    accuracy()


if __name__ == "__main__":
    run(quick="--quick" in sys.argv)
