"""Checking claims: CPU time and verdicts beside SymPy's `simplify`, and a cold start.

Each side takes every claim once, in one process, and keeps its caches from claim to claim. Times are those of
the thread: while the timer for the cap is set, Linux rounds the time of the process to ticks of some milliseconds.

python -m tests.benchmarks.checking [quick]
"""

import os
import resource
import signal
import statistics
import subprocess
import sys
import time
from collections import Counter
from contextlib import contextmanager
from tempfile import TemporaryDirectory

import sympy

import symdiscrim as sd
from tests.verdicts.claims import CLAIMS

CAP = 2.0
EXPECTED = {"true": "proved", "false": "refuted"}


class Capped(BaseException):
    """Not an Exception, so that SymPy cannot swallow it."""


@contextmanager
def _cpu_cap():
    def stop(*_):
        raise Capped

    signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, CAP)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def _simplified(claim):
    """SymPy's answer. An equation also counts as proved when the difference of its sides simplifies to zero."""
    if isinstance(claim, sympy.Eq):
        gap = sympy.simplify((claim.lhs - claim.rhs).doit().expand())
        if gap == 0 or getattr(gap, "is_ZeroMatrix", False):
            return "proved"
        return "refuted" if gap.is_number and gap.is_zero is False else "open"
    return {sympy.true: "proved", sympy.false: "refuted"}.get(sympy.simplify(claim), "open")


def _with_sympy(case):
    """The time leaves out reading the claim, which SymPy cannot do. None if it has no form for the claim."""
    try:
        claim = sd.to_sympy(case["claim"], case["context"])
    except ValueError:
        return None
    start = time.thread_time()
    try:
        with _cpu_cap():
            answer = _simplified(claim)
    except (Capped, Exception):
        answer = "open"
    return answer, time.thread_time() - start


def _with_symdiscrim(case):
    """The verdict, the time for it with reading, the time with repairs too, and whether there is one."""
    start = time.thread_time()
    try:
        with _cpu_cap():
            verdict = sd.check(case["claim"], case["context"], timeout=600)
    except Capped:
        return "open", CAP, CAP, False
    decided = time.thread_time()
    repaired = bool(verdict.repairs)
    return str(verdict.status), decided - start, time.thread_time() - start, repaired


def _row(name, cases, answers, times):
    tally = Counter((case["truth"], answer) for case, answer in zip(cases, answers, strict=True))
    totals = Counter(case["truth"] for case in cases)
    counts = [f"{tally[truth, answer]} of {totals[truth]}" for truth, answer in EXPECTED.items()]
    wrong = tally["true", "refuted"] + tally["false", "proved"]
    median, tail = statistics.median(times), statistics.quantiles(times, n=20, method="inclusive")[-1]
    print(f"| {name} | {' | '.join(counts)} | {wrong} | {1000 * median:.1f} | {1000 * tail:.0f} | {sum(times):.1f} |")
    return median, sum(times)


def _cold_start(*arguments, repeats):
    """The least CPU time and the least wall time of a new process, with bytecode cached as after an install."""

    def children():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    runs = []
    with TemporaryDirectory() as folder:
        environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": folder}
        for _ in range(repeats + 1):
            cpu, wall = children(), time.perf_counter()
            subprocess.run([sys.executable, *arguments], check=False, capture_output=True, env=environment)
            runs.append((children() - cpu, time.perf_counter() - wall))
    return [min(column) for column in zip(*runs, strict=True)]


def run(quick: bool) -> None:
    cases = [case for case in CLAIMS[:: 6 if quick else 1] if case["truth"] in EXPECTED]
    warm_up = {"claim": "A + A = 2 A", "context": ["let A: matrix(p, p)"]}
    _with_symdiscrim(warm_up), _with_sympy(warm_up)
    answers, times, with_repairs, repaired = zip(*map(_with_symdiscrim, cases), strict=True)
    theirs = {position: result for position, case in enumerate(cases) if (result := _with_sympy(case))}

    def shared(items):
        return [items[position] for position in theirs]

    print(f"| CPU time, {CAP:.0f} s cap | true proved | false refuted | wrong | median, ms | 95%, ms | total, s |")
    print("| --- | ---: | ---: | ---: | ---: | ---: | ---: |")
    _row("`sd.check`", cases, answers, times)
    _row(f"`sd.check` and its repairs ({sum(repaired)} found)", cases, answers, with_repairs)
    ours = _row("`sd.check`, on the claims that SymPy can express", shared(cases), shared(answers), shared(times))
    peer = _row(f"SymPy {sympy.__version__} `simplify`, on those", shared(cases), *zip(*theirs.values(), strict=True))
    print(f"\nSymPy's time over ours: {peer[0] / ours[0]:.1f}× on the median, {peer[1] / ours[1]:.1f}× on the total.\n")

    square = ["-c", "let A, B: matrix(p, p)"]
    commands = {
        "`symdiscrim check -e`, proved": ["-m", "symdiscrim", "check", "-e", "(A B)^T = B^T A^T", *square],
        "the same, refuted and repaired": [
            "-m",
            "symdiscrim",
            "check",
            "-e",
            "(A B)^T = A^T B^T",
            *square,
        ],
        '`python -c "import sympy"`': ["-c", "import sympy"],
    }
    print("| cold start | CPU, ms | wall, ms |\n| --- | ---: | ---: |")
    for name, arguments in commands.items():
        cpu, wall = _cold_start(*arguments, repeats=3 if quick else 9)
        print(f"| {name} | {1000 * cpu:.0f} | {1000 * wall:.0f} |")


if __name__ == "__main__":
    run(quick="quick" in sys.argv)
