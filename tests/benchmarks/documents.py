"""Checking documents: CPU time against length, and the scores on unprepared notes.

python -m tests.benchmarks.documents [quick]
"""

import re
import sys
import time
from itertools import cycle
from pathlib import Path

from symdiscrim.documents import check_paths, check_text
from tests.documents.reports import alarms
from tests.documents.scoring import BATCHES, CORRECT, score_folder

CASES = Path(__file__).parents[1] / "data" / "cases"


def _sections(declared):
    """Notes in Markdown, each with its number of relations. Those without context lines are all different."""
    paths = [CASES / "tutorial.md"] if declared else [path for folder in BATCHES for path in sorted(folder.glob("*md"))]
    for path in paths:
        text = path.read_text(encoding="utf-8")
        report = check_text(text)
        yield re.sub(r"\A---\n.*?\n---", "", text, flags=re.S), len(report.results) + len(report.passed_over)


def _chapter(sections, relations):
    parts, count = [], 0
    for text, size in cycle(sections):
        if count >= relations:
            break
        parts.append(text)
        count += size
    return "\n\n<!-- reset -->\n\n".join(parts)


def _forget():
    """Empty every cache, so that a repeated text is not read faster than a new one."""
    for name, module in list(sys.modules.items()):
        for value in vars(module).values() if name.startswith("symdiscrim") else []:
            if hasattr(value, "cache_clear"):
                value.cache_clear()


def run(quick: bool) -> None:
    print("| chapter | relations | proved | CPU seconds | ms a relation |\n| --- | ---: | ---: | ---: | ---: |")
    for declared in (True, False):
        chapter = _chapter(list(_sections(declared)), 200)
        for copies in (1,) if quick else (1, 10):
            _forget()
            start = time.process_time()
            report = check_text("\n\n<!-- reset -->\n\n".join([chapter] * copies))
            seconds, count = time.process_time() - start, len(report.results) + len(report.passed_over)
            proved = sum(item.verdict.status == "proved" for item in report.results)
            name = "with context lines" if declared else "unprepared"
            print(f"| {name} | {count} | {proved} | {seconds:.1f} | {1000 * seconds / count:.0f} |")
    print("\n| ten documents | false alarms | identities proved | slips flagged |\n| --- | ---: | ---: | ---: |")
    for folder in BATCHES:
        print(f"| {folder.name} | {score_folder(folder)} |")
    if not quick:
        flagged = [path.name for path in CORRECT if alarms(check_paths([path]))]
        print(f"\n{len(flagged)} of {len(CORRECT)} correct notes raise an alarm: {', '.join(flagged)}")


if __name__ == "__main__":
    run("quick" in sys.argv)
