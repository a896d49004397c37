"""All the benchmarks, or those named, as Markdown: python -m tests.benchmarks [quick] [topic...]"""

import os
import platform
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

TOPICS = sorted(path.stem for path in Path(__file__).parent.glob("[a-z]*.py"))
LIBRARIES = ("numpy", "scipy", "sympy", "python-flint", "scikit-learn")


def main(words: list[str]) -> int:
    topics = [word for word in words if word != "quick"] or TOPICS
    if not set(topics) <= set(TOPICS):
        print(f"{__doc__}\nThe topics are {', '.join(TOPICS)}.", file=sys.stderr)
        return 2
    print(f"{platform.system()} on {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()},")
    print(", ".join(f"{library} {version(library)}" for library in LIBRARIES) + ".")
    failed = False
    for topic in topics:
        print(f"\n## {topic}\n", flush=True)
        # Each in a new process, so that none finds another's imports and caches.
        program = f"from tests.benchmarks.{topic} import run; run(quick={'quick' in words})"
        failed |= subprocess.call([sys.executable, "-c", program]) != 0
    return int(failed)


sys.exit(main(sys.argv[1:]))
