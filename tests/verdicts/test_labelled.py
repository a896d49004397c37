"""The model-labelled claims and spellings: no wrong verdict, and nearly all of them decided."""

from functools import cache

import pytest

import symdiscrim as sd
from tests.verdicts.claims import CLAIMS, LABELLED, SPELLINGS

ALLOWED = {"true": ("proved", "tested"), "false": ("refuted",), "ill-formed": ("invalid",)}
BY_ID = {case["id"]: case for case in LABELLED}


@cache
def verdict_on(name):
    return sd.check(BY_ID[name]["claim"], BY_ID[name]["context"], timeout=120)


def with_truth(truth, cases):
    return [case["id"] for case in cases if case["truth"] == truth]


@pytest.mark.parametrize("name", BY_ID)
def test_the_verdict_agrees_with_the_label(name):
    verdict = verdict_on(name)
    assert verdict.status in ALLOWED[BY_ID[name]["truth"]], str(verdict)
    assert not any("bug" in note for note in verdict.notes)


def test_nearly_all_true_claims_are_proved():
    names = with_truth("true", CLAIMS)
    unproved = [name for name in names if verdict_on(name).status != "proved"]
    assert len(unproved) <= 0.03 * len(names), unproved


def test_all_true_spellings_are_proved():
    assert [name for name in with_truth("true", SPELLINGS) if verdict_on(name).status != "proved"] == []


def test_half_of_the_false_claims_get_a_repair_and_each_repair_is_proved():
    names = with_truth("false", CLAIMS)
    repaired = [name for name in names if verdict_on(name).repairs]
    assert 2 * len(repaired) >= len(names)
    for name in repaired:
        for repair in verdict_on(name).repairs:
            assert sd.check(repair, BY_ID[name]["context"], timeout=120).status == "proved", repair
