from collections import Counter

from tests.soundness import harness
from tests.soundness.corpus import case


def test_no_mutated_or_generated_claim_is_both_proved_and_refuted():
    tally = Counter()
    for seed in range(120):
        claim, original = harness.claim_for(seed)
        result, example = harness.outcome(claim, original)
        assert result != "both", f"seed {seed}\n{harness.describe(claim)}\n{example.assignment(used_only=True)}"
        tally[result] += 1
    assert tally["proved"] >= 15
    assert tally["refuted"] >= 40


def test_the_harness_would_notice_a_kernel_that_accepts_anything(monkeypatch):
    monkeypatch.setattr(harness, "accepts", lambda certificate, claim: True)
    assert harness.outcome(case("A B = B A", "let A, B: matrix(p, p)"))[0] == "both"
