"""The whole analysis of a CSV file, beside pandas and scikit-learn, which only read, fit and classify."""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

PEER = """
import sys, pandas
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
X = pandas.read_csv(sys.argv[1])
y = X.pop("group")
model = LinearDiscriminantAnalysis().fit(X, y)
model.predict(X), model.predict_proba(X), model.transform(X)
"""


def write_table(path: Path, n: int, p: int, groups: int = 3) -> None:
    generator = np.random.default_rng(0)
    y = generator.integers(groups, size=n)
    X = generator.normal(size=(n, p)) + generator.normal(size=(groups, p))[y] * 2 / p**0.5
    header = ",".join([*(f"x{j}" for j in range(p)), "group"])
    np.savetxt(path, np.column_stack([X, y]), ["%.4f"] * p + ["%d"], ",", header=header, comments="")


def command_seconds(*arguments: object) -> float:
    """The CPU time of a new Python process, with one BLAS thread."""
    before = os.times()
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True, env=environment)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def call_seconds(path: Path) -> float:
    import symdiscrim as sd

    analyze, start = sd.analyze, time.process_time()
    analyze(path, "group").text()
    return time.process_time() - start


def run(quick: bool) -> None:
    full = [(150, 4, 3), (100_000, 20, 3), (10_000, 200, 3), (1_000_000, 20, 3), (20_000, 10, 1000)]
    sizes = [(150, 4, 3), (20_000, 20, 3)] if quick else full
    print(
        "| n × p, G | MB | `sd.analyze`, text | command, text | command, HTML | `--predict` | pandas and scikit-learn |"
    )
    print("| --- | --: | --: | --: | --: | --: | --: |")
    with TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        command = ("-c", "import sys, symdiscrim.cli as c; sys.exit(c.main())", "analyze", path, "--group", "group")
        for n, p, groups in sizes:
            write_table(path, n, p, groups)
            seconds = [
                call_seconds(path),
                command_seconds(*command),
                command_seconds(*command, "-o", path.with_suffix(".html")),
                command_seconds(*command, "--predict", path),
                command_seconds("-c", PEER, path),
            ]
            times = " | ".join(f"{item:.2f} s" for item in seconds)
            print(f"| {n:,} × {p}, {groups:,} | {path.stat().st_size / 1e6:.1f} | {times} |")


if __name__ == "__main__":
    run(quick="--quick" in sys.argv)
