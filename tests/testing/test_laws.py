"""The audit raises no false alarm, and every law catches a planted bug."""

from pathlib import Path

import pytest

from symdiscrim.book import theorems
from symdiscrim.testing import LAWS, Classifier, audit
from tests.testing.bugs import BUGS, EXTREME_BUGS
from tests.testing.classifiers import CORRECT, Plain

# mpmath is most of the cost, and its law has the same tolerance as `normal_densities`.
QUICK_LAWS = [name for name in LAWS if name != "agrees_with_mpmath"]


@pytest.mark.parametrize("method", ["lda", "qda"])
def test_our_own_models_pass_every_law_at_the_extremes(method):
    report = audit(lambda priors: Classifier(priors, method), method, examples=40)
    assert report.ok, str(report)
    assert report.passed == [name for name, law in LAWS.items() if method in law.methods]


@pytest.mark.parametrize("seed", range(20))
def test_a_plain_lda_passes_on_any_seed(seed):
    report = audit(Plain, extremes=False, seed=seed, examples=30, laws=QUICK_LAWS if seed else None)
    assert report.ok, str(report)


@pytest.mark.parametrize("name", CORRECT)
def test_no_correct_implementation_raises_an_alarm(name):
    make = CORRECT[name]
    laws = None if make.divisor == "n" else QUICK_LAWS
    report = audit(make, make.method, make.divisor, extremes=False, examples=30, laws=laws)
    assert report.ok, str(report)


@pytest.mark.parametrize("name", [*BUGS, *EXTREME_BUGS])
def test_a_planted_bug_is_caught_and_named(name):
    bug = (BUGS | EXTREME_BUGS)[name]
    report = audit(bug.make, bug.make.method, extremes=name in EXTREME_BUGS, examples=60, laws=[bug.law])
    assert report.failed == [bug.law]
    assert bug.cause in (report.failures[bug.law].cause or "")


def test_every_law_has_a_planted_bug():
    assert {bug.law for bug in (BUGS | EXTREME_BUGS).values()} == set(LAWS)


def test_every_law_cites_a_theorem_of_the_book():
    assert {law.theorem for law in LAWS.values()} <= {theorem.name for theorem in theorems()}


def test_the_guide_lists_every_law_with_its_theorem():
    rows = (Path(__file__).parents[2] / "docs" / "testing.md").read_text(encoding="utf-8").splitlines()
    for law in LAWS.values():
        assert any(row.startswith(f"| `{law.name}`") and row.endswith(f"| `{law.theorem}` |") for row in rows), law.name
