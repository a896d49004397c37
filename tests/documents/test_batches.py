"""Unprepared notes in many styles, with planted slips or with none."""

import pytest

from symdiscrim.documents import check_paths
from tests.documents.reports import alarms
from tests.documents.scoring import BATCHES, CORRECT, score_folder

# How many identities are known to stay unproved, and how many slips unflagged
UNPROVED = {
    "batch2": 1,
    "batch7": 2,
    "batch8": 2,
    "batch9": 6,
    "batch10": 2,
    "batch11": 8,
    "batch12": 7,
    "batch13": 8,
    "batch14": 3,
}
MISSED = {"batch8": 2, "batch9": 4, "batch11": 1, "batch12": 2, "batch13": 3, "batch14": 1}


@pytest.mark.parametrize("folder", BATCHES, ids=lambda folder: folder.name)
def test_no_false_alarm_and_most_is_decided(folder):
    score = score_folder(folder)
    assert score.false_alarms == [] and score.proved_slips == []
    assert len(score.undecided) <= UNPROVED.get(folder.name, 0)
    assert len(score.missed) <= MISSED.get(folder.name, 0)


@pytest.mark.parametrize("path", CORRECT, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_correct_notes_raise_no_alarm(path):
    report = check_paths([path])
    assert report.results and alarms(report) == []
