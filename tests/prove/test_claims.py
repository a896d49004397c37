"""The search and the kernel alone, on true claims beyond those that the whole checker is tested on.

The fresh batches were written without sight of the prover, and `known_to_the_prover.jsonl` with it. All are
model-labelled.
"""

import json
from pathlib import Path

import pytest

from symdiscrim.budget import Budget
from symdiscrim.kernel import verify
from symdiscrim.prove import search
from symdiscrim.verdicts.deciding import FULL_SEARCH
from tests.kernel.proving import stated

HERE = Path(__file__).parent
FILES = [*sorted((HERE.parent / "data" / "claims").glob("fresh_*.jsonl")), HERE / "known_to_the_prover.jsonl"]
CASES = {case["id"]: case for path in FILES for case in map(json.loads, path.read_text(encoding="utf-8").splitlines())}
# True claims of the kinds that docs/trust.md lists as limits.
BEYOND_REACH = set((HERE / "beyond_reach.txt").read_text(encoding="utf-8").split())


def names(truth):
    return [name for name, case in CASES.items() if case["truth"] == truth and name not in BEYOND_REACH]


@pytest.mark.parametrize("name", names("true"))
def test_a_true_claim_is_proved(name):
    statement, context = stated(CASES[name]["context"], CASES[name]["claim"])
    certificate = search(statement, context, Budget(FULL_SEARCH))
    assert certificate
    assert verify(json.loads(json.dumps(certificate)), statement, context).statement is statement


@pytest.mark.parametrize("name", names("false"))
def test_the_search_finds_nothing_for_a_false_claim(name):
    assert search(*stated(CASES[name]["context"], CASES[name]["claim"]), Budget(2000)) is None
