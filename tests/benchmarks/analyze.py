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


def write_table(path: Path, n: int, p: int) -> None:
    generator = np.random.default_rng(0)
    y = generator.integers(3, size=n)
    X = generator.normal(size=(n, p)) + generator.normal(size=(3, p))[y] * 2 / p**0.5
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
    sizes = [(150, 4), (20_000, 20)] if quick else [(150, 4), (100_000, 20), (10_000, 200), (1_000_000, 20)]
    print("| table | MB | `sd.analyze`, text | command, text | command, HTML | `--predict` | pandas and scikit-learn |")
    print("| --- | --: | --: | --: | --: | --: | --: |")
    with TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        command = ("-c", "import sys, symdiscrim.cli as c; sys.exit(c.main())", "analyze", path, "--group", "group")
        for n, p in sizes:
            write_table(path, n, p)
            seconds = [
                call_seconds(path),
                command_seconds(*command),
                command_seconds(*command, "-o", path.with_suffix(".html")),
                command_seconds(*command, "--predict", path),
                command_seconds("-c", PEER, path),
            ]
            print(f"| {n:,} × {p} | {path.stat().st_size / 1e6:.1f} | {' | '.join(f'{s:.2f} s' for s in seconds)} |")


if __name__ == "__main__":
    run(quick="--quick" in sys.argv)
