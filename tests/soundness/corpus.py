"""The labelled claims of tests/data/claims, read into terms."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

from symdiscrim.language import NotationError, read, read_context
from symdiscrim.terms import Context, Term

FOLDER = Path(__file__).parents[1] / "data" / "claims"


class Case(NamedTuple):
    name: str
    statement: Term
    context: Context
    true: bool | None = None


def case(claim, *lines, name="", true=None):
    reading = read(claim, read_context(lines))
    return Case(name, reading.term, reading.context, true)


@cache
def labelled(pattern="*.jsonl", folder=FOLDER):
    """The claims that are labelled true or false, and can be read."""
    found = []
    for path in sorted(folder.glob(pattern)):
        for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
            if row["truth"] in ("true", "false"):
                try:
                    found.append(case(row["claim"], *row["context"], name=row["id"], true=row["truth"] == "true"))
                except NotationError:
                    continue
    return found
