"""Implementations that were written apart from the audit, each handed over as a whole module."""

import pytest

from symdiscrim.testing import audit
from tests.testing.implementations import MANIFEST, load


@pytest.mark.parametrize("name", MANIFEST)
def test_the_correct_one_passes(name):
    report = audit(load(name), extremes=False, examples=20, **MANIFEST[name]["options"])
    assert report.ok, str(report)


@pytest.mark.parametrize("number", [0, 1])
@pytest.mark.parametrize("name", MANIFEST)
def test_each_fault_is_one_finding_with_its_cause(name, number):
    fault = MANIFEST[name]["faults"][number]
    (finding,) = audit(load(name, fault), extremes=False, examples=30, **MANIFEST[name]["options"]).findings
    assert finding.kind == "fault"
    assert fault["cause_has"] in finding.cause
