"""Claims whose verdict turns on how they are read."""

import json
from pathlib import Path

import pytest

import symdiscrim as sd

PATH = Path(__file__).parents[1] / "data" / "cases" / "misread.jsonl"
CASES = [json.loads(line) for line in PATH.read_text(encoding="utf-8").splitlines()]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_is_read_as_it_is_meant(case):
    assert sd.check(case["claim"], case["context"]).status in case["right"]
