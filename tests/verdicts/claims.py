"""The labelled claims and spellings in tests/data."""

import json
from pathlib import Path

_DATA = Path(__file__).parents[1] / "data"


def _load(*names):
    return [json.loads(line) for name in names for line in (_DATA / name).read_text(encoding="utf-8").splitlines()]


CLAIMS = _load("claims/discriminant.jsonl", "claims/matrix.jsonl")
SPELLINGS = _load("cases/spellings.jsonl")
LABELLED = CLAIMS + SPELLINGS
