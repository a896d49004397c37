"""Scores the checker on a folder of unprepared notes, against the labels that come with them."""

import json
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from symdiscrim.documents import check_paths

DOCUMENTS = Path(__file__).parents[1] / "data" / "documents"
BATCHES = sorted(DOCUMENTS.glob("batch*"), key=lambda folder: int(folder.name.removeprefix("batch")))
CORRECT = sorted(DOCUMENTS.glob("correct*/*"))


@dataclass
class Score:
    identities: int = 0
    slips: int = 0
    false_alarms: list = field(default_factory=list)
    undecided: list = field(default_factory=list)  # identities that were not proved
    missed: list = field(default_factory=list)  # slips that were not flagged
    proved_slips: list = field(default_factory=list)

    def __str__(self):
        proved, flagged = self.identities - len(self.undecided), self.slips - len(self.missed)
        return (
            f"{len(self.false_alarms)} | {proved} of {self.identities} ({proved / self.identities:.0%}) | "
            f"{flagged} of {self.slips} ({flagged / self.slips:.0%})"
        )


def _spot(place):
    return (place.get("cell"), place["line"]) if isinstance(place, dict) else (place.cell, place.line)


def add_document(score, path, labels):
    """An alarm is a refuted or invalid claim, or any warning. A slip is flagged by one at its line or citing it."""
    report = check_paths([path])
    alarms = [(item.place,) for item in report.results if item.verdict.status in ("refuted", "invalid")]
    alarms += [(item.place, *item.related) for item in report.warnings]
    slips = {_spot(slip): slip["kind"] for slip in labels["slips"]}
    tainted = {*slips, *[_spot(place) for slip in labels["slips"] for place in slip["follows"]]}
    flagged = {_spot(place) for places in alarms for place in places}
    proved = Counter(_spot(item.place) for item in report.results if item.verdict.status == "proved")
    links = Counter(_spot(item.place) for item in [*report.results, *report.passed_over])
    score.identities += len(labels["identities"])
    score.slips += len(slips)
    score.false_alarms += [(path.name, _spot(places[0])) for places in alarms if _spot(places[0]) not in tainted]
    score.undecided += [(path.name, spot) for spot in (Counter(map(_spot, labels["identities"])) - proved).elements()]
    score.missed += [(path.name, spot, kind) for spot, kind in slips.items() if spot not in flagged]
    score.proved_slips += [(path.name, spot) for spot in slips if proved[spot] and proved[spot] == links[spot]]


def labels_of(folder):
    return json.loads((folder / "labels.json").read_text(encoding="utf-8"))


def score_folder(folder):
    score = Score()
    for name, labels in labels_of(folder).items():
        add_document(score, folder / name, labels)
    return score
