"""The audit: its time, its false alarms, the bugs that it catches, and what it finds in scikit-learn.

python -m tests.benchmarks.audit                 the benchmark
python -m tests.benchmarks.audit scikit-learn    the table by solver
python -m tests.benchmarks.audit long            our own models, on 5,000 data sets of each kind
"""

import sys
import time
from functools import partial
from unittest.mock import patch

import sklearn
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis

from symdiscrim.testing import LAWS, Classifier, audit, geometry
from tests.testing.bugs import BUGS
from tests.testing.classifiers import CORRECT, Plain
from tests.testing.implementations import MANIFEST, load

OURS = {f"symdiscrim {method}": (partial(Classifier, method=method), method, "unbiased") for method in ("lda", "qda")}
SOLVERS = {
    **{f"LDA {s}": (partial(LinearDiscriminantAnalysis, solver=s), "lda", "n") for s in ("svd", "lsqr", "eigen")},
    "QDA": (QuadraticDiscriminantAnalysis, "qda", "n"),
}
WITHOUT_MPMATH = [name for name in LAWS if name != "agrees_with_mpmath"]


def _timed(subjects, **options):
    print("| classifier | CPU seconds | laws passed | failed | skipped | fewest data sets for a law that passed |")
    print("| --- | ---: | ---: | ---: | ---: | ---: |")
    reports = []
    for name, arguments in subjects.items():
        start = time.process_time()
        report = audit(*arguments, **options)
        counts = " | ".join(str(len(names)) for names in (report.passed, report.failed, report.skipped))
        fewest = min(report.outcomes[law].examples for law in report.passed)
        print(f"| {name} | {time.process_time() - start:.1f} | {counts} | {fewest} |", flush=True)
        reports.append(report)
    return reports


def _false_alarms(makes, seeds):
    reports = [
        audit(make, make.method, make.divisor, False, seed=seed, laws=WITHOUT_MPMATH)
        for make in makes
        for seed in seeds
    ]
    return f"{sum(not report.ok for report in reports)} of {len(reports)}"


def _unadapted():
    right = [audit(load(name), extremes=False, **entry["options"]).ok for name, entry in MANIFEST.items()]
    caught = named = 0
    for name, entry in MANIFEST.items():
        for fault in entry["faults"]:
            findings = audit(load(name, fault), extremes=False, **entry["options"]).findings
            causes = [finding.cause or "" for finding in findings if finding.kind == "fault"]
            caught += bool(causes)
            named += any(fault["cause_has"] in cause for cause in causes)
    print(f"\nUnadapted: {sum(right)} of {len(right)} correct ones pass; {caught} faults caught, {named} causes named")


def run(quick: bool) -> None:
    solvers = {f"scikit-learn {name}": arguments for name, arguments in SOLVERS.items()}
    _timed({**OURS, "plain numpy LDA": (Plain, "lda", "unbiased"), **solvers})
    seeds = range(1 if quick else 3)
    caught = [
        not audit(bug.make, bug.make.method, extremes=False, seed=seed, laws=[bug.law]).ok
        for bug in BUGS.values()
        for seed in seeds
    ]
    print("\n| without extremes | audits |\n| --- | ---: |")
    print(f"| {len(BUGS)} planted bugs: caught | {sum(caught)} of {len(caught)} |")
    print(f"| plain numpy LDA, by seed: false alarms | {_false_alarms([Plain], range(2 if quick else 20))} |")
    if not quick:
        print(f"| {len(CORRECT)} correct implementations: false alarms | {_false_alarms(CORRECT.values(), [0])} |")
        with patch.object(geometry, "SAFETY", geometry.SAFETY / 8):
            print(f"| the same, with an eighth of the tolerance | {_false_alarms(CORRECT.values(), [0])} |")
        _unadapted()


def _cell(outcome):
    if outcome.failure is None:
        return outcome.status
    return ", ".join(outcome.failure.extremes) or "**failed**"


def by_solver() -> None:
    reports = [audit(*arguments) for arguments in SOLVERS.values()]
    print(f"scikit-learn {sklearn.__version__}\n\n| law | {' | '.join(SOLVERS)} |\n|{' --- |' * (len(SOLVERS) + 1)}")
    for law in LAWS:
        print(f"| `{law}` | {' | '.join(_cell(report.outcomes[law]) for report in reports)} |")


def long_run() -> None:
    for report in _timed(OURS, examples=5000):
        if not report.ok:
            sys.exit(str(report))


if __name__ == "__main__":
    {"": lambda: run(quick=False), "scikit-learn": by_solver, "long": long_run}["".join(sys.argv[1:])]()
