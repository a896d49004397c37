"""One link of a chain whose names are inferred: what its place on the page says of it, and how to report on it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ...terms import Context
from ...verdicts import Status, Verdict
from ..names import cues
from ..names.mentions import mentions
from ..names.page import Line, Side
from ..names.plans import Plan
from ..names.questions import Question
from ..outcomes import Clash
from ..results import Place
from ..standard.standards import Standards
from . import likeness
from .inquiry import Inquiry, Premise, Trial

_RECENT = 14  # chains over which a condition stays in force
_SPECIAL = 4  # and a special case, such as μ_1 = μ_2
_MOST_PREMISES = 3


@dataclass
class Link:
    """`premises` are the conditions above it. `bare` says that it is a claim on its own, with no page round it."""

    standards: Standards
    base: Context
    line: Line
    number: int
    question: Question
    premises: Sequence[Premise]
    timeout: float
    lemmas: Sequence[Any] = ()
    bare: bool = False

    def __post_init__(self) -> None:
        self.page = self.standards.page
        self.inquiry = Inquiry(self.page, self.base, self.line, self.question, self.timeout, self.lemmas)
        self.restore = self.page.probabilities.restore

    @property
    def sides(self) -> list[Side]:
        return self.line.sides[self.number : self.number + 2]

    @cached_property
    def is_step(self) -> bool:
        """Whether it is a step of a calculation. A last link such as `= 0` is not."""
        chain = self.line.chain
        is_last = self.number == len(chain.signs) - 1
        if is_last and re.fullmatch(r"(\\mathbf\{)?[01]\}?", self.sides[1].text):
            return False
        equations = all(chain.sign(link) in ("=", ":=") for link in range(len(chain.signs)))
        return (len(chain.signs) > 1 or chain.continued) and (equations or self.question.sign == "=")

    @cached_property
    def looks_imposed(self) -> bool:
        """Whether its form, or the sentence before it, is that of a condition."""
        after = self.page.neighbour(self.line, 1)
        if after and after.chain.arrow and len(self.line.sides) == 2:
            return True
        if self.bare or (self.is_step and not all(side.name for side in self.sides)):
            return False
        return bool(
            all(side.name for side in self.sides)
            or not all(mentions(side.text) for side in self.sides)
            or self.question.sign not in ("=", "\\iff")
            or cues.CONDITION.search(self.line.sentence)
        )

    @property
    def is_rearrangement(self) -> bool:
        return self.question.sign == "=" and all(len(mentions(side.text)) > 1 for side in self.sides)

    @property
    def follows_a_condition(self) -> bool:
        """Whether it is a display straight after a condition, as the rows of a derivation are."""
        last = self.premises[-1].line if self.premises else None
        return bool(last and self.line.passage.is_display and self.line.position - last.position <= 6)

    @property
    def may_define(self) -> bool:
        """Whether one side is just a name with no formula, as in E[X] = μ or in the update S = S + λ I."""
        planner = self.inquiry.planner()
        names = [self.page.vocabulary.exact(side.name.name) for side in self.sides if side.name]
        if self.bare or self.question.sign != "=" or len(names) != 1:
            return False
        updates = self.sides[0].name and names[0] in planner.names(self.sides[1].text)
        is_new = not (planner.candidates(names[0]) or planner.is_declared(names[0]))
        return bool(updates or is_new) and all(mentions(side.text) for side in self.sides)

    def relevant_premises(self, recent: bool = True) -> list[Premise]:
        """The conditions above that share names with it, nearest first: the recent ones, or else the others."""
        planner = self.inquiry.planner()
        own = set(planner.reach(self.question.sides, planner.grown(Plan())))
        found = []
        for premise in reversed(self.premises[-30:]):
            distance = self.line.position - premise.line.position
            is_recent = premise.line.section == self.line.section and distance <= _RECENT
            has_lapsed = premise.is_special_case and (distance > _SPECIAL or not is_recent)
            names = set(planner.names(premise.text))
            shares = len(names & own) > 1 or (names and names <= own)
            if is_recent == recent and shares and not has_lapsed and premise.text != self.question.text:
                found.append(premise)
        return found[:_MOST_PREMISES]

    def derived(self, recent: bool = True) -> Trial | None:
        """A reading in which it follows from conditions above."""
        premises = self.relevant_premises(recent)
        for chosen in [[premise] for premise in premises] + [premises] * (len(premises) > 1):
            if trial := self.inquiry.first(self.inquiry.planner(chosen), premises=chosen):
                return trial
        return None

    def is_excused(self, trial: Trial) -> bool:
        """Whether no alarm may be raised: the prose disowns it or fixes its names, or the fault is elsewhere."""
        faulted = any(map(self.standards.is_faulted, trial.namings))
        doubtful = any(line.chain.doubtful for line, _ in [(self.line, 0), *trial.rows] if line)
        is_fixed = likeness.has_values(trial, self.question) or likeness.has_basis(trial)
        return faulted or is_fixed or doubtful or bool(cues.DENIED.search(self.line.prose))

    def cite(self, *rows: tuple[Line | None, int]) -> str:
        here = self.page.place(self.line, self.number)
        return " and ".join(dict.fromkeys(place.cited(here) for place in self._places(rows)))

    def _places(self, rows: Sequence[tuple[Line | None, int]]) -> tuple[Place, ...]:
        on_page = sorted(((line, link) for line, link in rows if line), key=lambda row: row[0].position)
        return tuple(dict.fromkeys(self.page.place(*row) for row in on_page))

    def undecided(self, message: str, trial: Trial | None = None) -> Verdict:
        guesses = tuple(map(self.restore, trial.setting.lines)) if trial else ()
        return Verdict(Status.UNDECIDED, self.restore(message), self.question.text, guesses=guesses)

    def clash(self, message: str, trial: Trial) -> Clash:
        return Clash(self.undecided(message, trial), self._places(trial.rows))

    def accepted(self, trial: Trial) -> Verdict:
        assert trial.verdict is not None
        given = self.cite(*[(premise.line, premise.link) for premise in trial.premises])
        return replace(trial.verdict, notes=(*trial.verdict.notes, f"given {given}")) if given else trial.verdict
