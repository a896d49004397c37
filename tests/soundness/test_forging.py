"""A seeded share of the forger's runs, and proof that it notices a hole."""

import json
from collections import Counter
from pathlib import Path

import pytest

from symdiscrim.kernel import Rejected, replay
from symdiscrim.kernel.normal import Algebra
from symdiscrim.kernel.replay import Branch
from tests.soundness.forging import forge

FORGED = sorted((Path(__file__).parents[1] / "data" / "certificates" / "forged").glob("*.json"))


@pytest.mark.parametrize("start", [0, 70])
def test_no_hostile_step_gives_a_wrong_fact(start):
    tally = Counter()
    assert [fault for seed in range(start, start + 70) if (fault := forge(seed, tally))] == []
    rules = {"known", "axiom", "lemma", "combine", "index", "name", "congruence", "spectral", "attain", "show"}
    rules |= {"eigenvector"}
    assert rules <= tally.keys()


@pytest.mark.parametrize(("holder", "guard"), [(Algebra, "require_size"), (Branch, "_well_formed")])
def test_a_guard_that_is_removed_is_missed(monkeypatch, holder, guard):
    monkeypatch.setattr(holder, guard, lambda *_: None)
    assert any(forge(seed, Counter()) for seed in range(200))


@pytest.mark.parametrize("path", FORGED, ids=lambda path: path.stem)
def test_a_forged_certificate_is_rejected(path):
    with pytest.raises(Rejected):
        replay(json.loads(path.read_text()))
