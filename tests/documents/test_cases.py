"""Whole documents, with their context comments and without."""

import json
import re
from pathlib import Path

import pytest

from symdiscrim.documents import check_paths, check_text
from tests.documents.reports import alarms

DATA = Path(__file__).parents[1] / "data"
CASES = ["tutorial.md", "two_class_rule.tex", "gaussian_fit.ipynb"]


def expected(name):
    return json.loads((DATA / "cases" / name).with_suffix(".expected.json").read_text(encoding="utf-8"))


def rows(items, key):
    return [(item.get("cell"), item["line"], item[key]) for item in items]


@pytest.mark.parametrize("name", CASES)
def test_expected_verdicts(name):
    found, wanted = check_paths([DATA / "cases" / name]).to_dict(), expected(name)
    assert rows(found["results"], "status") == rows(wanted["results"], "status")
    assert not found["warnings"] and not found["errors"]
    if "passed_over" in wanted:
        assert rows(found["passed_over"], "reason") == rows(wanted["passed_over"], "reason")


@pytest.mark.parametrize("name", CASES)
def test_without_context_comments(name):
    text = (DATA / "cases" / name).read_text(encoding="utf-8")
    report = check_text(re.sub(r"\b(let|define|assume|skip|reset)\b", "was", text), name)
    slips = {(row[0], row[1]) for row in rows(expected(name)["results"], "status") if row[2] == "refuted"}
    wrong = [(item.place,) for item in report.results if item.verdict.status in ("refuted", "invalid")]
    cited = [{(place.cell, place.line) for place in places} for places in wrong]
    cited += [{(place.cell, place.line) for place in (item.place, *item.related)} for item in report.warnings]
    assert all(places & slips for places in cited)
    assert len(slips & set().union(*cited)) >= len(slips) / 3


@pytest.mark.parametrize("path", sorted((DATA / "documents" / "own").iterdir()), ids=lambda path: path.name)
def test_correct_notes_raise_no_alarm(path):
    report = check_paths([path])
    assert alarms(report) == []
    assert sum(item.verdict.status == "proved" for item in report.results) >= 4
