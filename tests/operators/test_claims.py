"""The model-labelled claims that use operators. Each is decided, and rightly, unless it is listed as unproved."""

import json
from pathlib import Path

import pytest

import symdiscrim as sd
from symdiscrim.budget import Budget
from symdiscrim.refute import Refuter
from tests.soundness.corpus import FOLDER, case

FILES = [FOLDER / f"{name}.jsonl" for name in ("cookbook", "statistics", "operators")]
CASES = {row["id"]: row for path in FILES for row in map(json.loads, path.read_text(encoding="utf-8").splitlines())}
UNPROVED = (Path(__file__).parent / "unproved.txt").read_text(encoding="utf-8").split()


@pytest.mark.parametrize("name", [name for name in CASES if name not in UNPROVED])
def test_the_verdict_is_that_of_the_label(name):
    verdict = sd.check(CASES[name]["claim"], CASES[name]["context"], timeout=120)
    assert verdict.status == {"true": "proved", "false": "refuted"}[CASES[name]["truth"]], str(verdict)


@pytest.mark.parametrize("name", UNPROVED)
def test_an_unproved_claim_is_true_and_is_not_refuted(name):
    assert CASES[name]["truth"] == "true"
    claim = case(CASES[name]["claim"], *CASES[name]["context"])
    findings = Refuter(claim.statement, claim.context, Budget()).full()
    assert findings.witness
    assert findings.counterexample is None
