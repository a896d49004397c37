from collections import Counter

import pytest

from tests.soundness import harness
from tests.soundness.corpus import case


@pytest.mark.parametrize("operators", [False, True])
def test_no_mutated_or_generated_claim_is_both_proved_and_refuted(operators):
    tally = Counter()
    for seed in range(100 if operators else 120):
        claim, original = harness.claim_for(seed, operators)
        result, example = harness.outcome(claim, original)
        assert result != "both", f"seed {seed}\n{harness.describe(claim)}\n{example.assignment(used_only=True)}"
        tally[result] += 1
    assert tally["proved"] >= 15
    assert tally["refuted"] >= 40


def test_the_harness_would_notice_a_kernel_that_accepts_anything(monkeypatch):
    monkeypatch.setattr(harness, "accepts", lambda certificate, claim: True)
    assert harness.outcome(case("A B = B A", "let A, B: matrix(p, p)"))[0] == "both"
