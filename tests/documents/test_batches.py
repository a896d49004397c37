"""Unprepared notes in many styles, with planted slips."""

import pytest

from tests.documents.scoring import BATCHES, score_folder

# How many identities are known to stay unproved, and how many slips unflagged
UNPROVED = {"batch2": 1, "batch7": 2, "batch8": 3, "batch9": 8, "batch10": 2, "batch11": 8, "batch12": 7, "batch13": 9}
MISSED = {"batch8": 2, "batch9": 4, "batch10": 1, "batch11": 1, "batch12": 2, "batch13": 3}


@pytest.mark.parametrize("folder", BATCHES, ids=lambda folder: folder.name)
def test_no_false_alarm_and_most_is_decided(folder):
    score = score_folder(folder)
    assert score.false_alarms == [] and score.proved_slips == []
    assert len(score.undecided) <= UNPROVED.get(folder.name, 0)
    assert len(score.missed) <= MISSED.get(folder.name, 0)
