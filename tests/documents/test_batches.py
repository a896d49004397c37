"""Unprepared notes in many styles, with planted slips or with none."""

import json

import pytest

from symdiscrim.documents import check_paths
from tests.documents.reports import alarms
from tests.documents.scoring import BATCHES, CORRECT, DOCUMENTS, Score, add_document, labels_of

# For each note that has any, the lines on which the checker is known to fall short
SHORTFALLS = json.loads((DOCUMENTS / "shortfalls.json").read_text(encoding="utf-8"))
NOTES = [folder / name for folder in BATCHES for name in labels_of(folder)]


def _name(path):
    return f"{path.parent.name}/{path.name}"


@pytest.mark.parametrize("path", NOTES, ids=_name)
def test_only_the_known_lines_fall_short(path):
    score = Score()
    add_document(score, path, labels_of(path.parent)[path.name])
    assert score.proved_slips == []
    for kind in ("false_alarms", "undecided", "missed"):
        known = SHORTFALLS.get(_name(path), {}).get(kind, [])
        assert [spot for _, spot, *_ in getattr(score, kind) if list(spot) not in known] == [], kind


# They are long, so the benchmarks run the rest.
@pytest.mark.parametrize("path", CORRECT[::8], ids=_name)
def test_correct_notes_raise_no_alarm(path):
    report = check_paths([path])
    assert report.results and alarms(report) == []
