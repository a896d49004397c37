"""Checking the whole book, and checking what is written from it, each in a new process."""

import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory


def timed(*arguments: object) -> tuple[float, dict]:
    before = os.times()
    done = subprocess.run([sys.executable, "-m", "symdiscrim", *map(str, arguments), "--json"], capture_output=True)
    after = os.times()
    seconds = after.children_user + after.children_system - before.children_user - before.children_system
    return seconds, json.loads(done.stdout)


def proved(items: list[dict]) -> str:
    return f"{sum(item['status'] == 'proved' for item in items)} of {len(items)}"


def run(quick: bool) -> None:
    print("| command | CPU seconds | proved |\n| --- | ---: | --- |")
    seconds, listing = timed("derive", "--list")
    links = sum(item["links"] for item in listing["theorems"])
    print(f"| `derive --list` | {seconds:.1f} | {proved(listing['theorems'])} theorems, with {links} links |")
    if quick:
        return
    with TemporaryDirectory() as folder:
        for name in ("book.tex", "book.md"):
            seconds, written = timed("derive", "--all", "-o", Path(folder) / name)
            print(f"| `derive --all -o {name}` | {seconds:.1f} | {proved(written['theorems'])} theorems |")
            seconds, report = timed("check", Path(folder) / name)
            print(f"| `check {name}` | {seconds:.1f} | {proved(report['results'])} claims |")
