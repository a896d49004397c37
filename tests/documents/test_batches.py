"""Unprepared notes in many styles, with planted slips."""

import pytest

from tests.documents.scoring import BATCHES, score_folder

MISSED = {"batch8": 2}  # slips that are known to go unflagged


@pytest.mark.parametrize("folder", BATCHES, ids=lambda folder: folder.name)
def test_no_false_alarm_and_most_is_decided(folder):
    score = score_folder(folder)
    assert score.false_alarms == [] and score.proved_slips == []
    assert len(score.undecided) <= 0.1 * score.identities
    assert len(score.missed) <= MISSED.get(folder.name, 0)
