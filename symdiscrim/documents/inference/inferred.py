"""Tells claims from definitions and conditions, where names are undeclared, and keeps the conditions for later rows."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from ...notation import IllShaped
from ...terms import Context
from ...verdicts import Status, Verdict
from ..names.mentions import mentions
from ..names.page import MAX_INFERRED, Line, Naming, Page
from ..names.questions import Question, best_argument, question_of
from ..names.vocabulary import Role
from ..outcomes import ROUNDED, Outcome, Passed
from ..standard.standards import Standards
from . import blame
from .inquiry import Premise, Trial
from .link import Link
from .values import with_values

_ASSUMABLE = re.compile(r"[=<>]|\\[lg]eq?")


class Inference:
    def __init__(self, page: Page, timeout: float, bare: bool) -> None:
        page.prepare()
        self.page, self.timeout, self.bare = page, timeout, bare
        self.standards = Standards(page)
        self.premises: list[Premise] = []

    def _link(self, line: Line, number: int, base: Context, lemmas: Sequence[Any] = ()) -> Link:
        chain, before = line.chain, self.page.neighbour(line, -1)
        question = question_of(line.sides[number], chain.sign(number), line.sides[number + 1], chain.link(number))
        if before and chain.arrow_sign == "\\iff" and len(before.sides) == len(line.sides) == 2 and not line.namings:
            question = Question((before.relation(0), line.relation(0)), "\\iff")
        return Link(self.standards, base, line, number, question, self.premises, self.timeout, lemmas, self.bare)

    def follows_from_figures(self, line: Line, number: int) -> bool:
        outcome = with_values(self._link(line, number, Context()))
        return outcome is ROUNDED or (isinstance(outcome, Verdict) and outcome.status.rank >= Status.TESTED.rank)

    def condition(self, line: Line, number: int, base: Context) -> None:
        """Take note of a relation that is known to be a condition."""
        self.standards.look_over_rule(line, number, base)
        self._stand(line, number)

    def _stand(self, line: Line, number: int) -> None:
        """Keep a relation that is no identity, for later rows to follow from. A faulty one is never assumed."""
        left, right = line.sides[number : number + 2]
        picks_index = left.name and left.name.name.latex() in self.page.vocabulary.indices
        unusable = left.loose or right.loose or best_argument(left) or picks_index or line.chain.doubtful
        if _ASSUMABLE.fullmatch(line.chain.sign(number)) and not unusable and line not in self.standards.warnings:
            self.premises.append(Premise(line.relation(number), line, number))

    def outcome(self, line: Line, number: int, base: Context, lemmas: Sequence[Any]) -> Outcome:
        for other in [line, *self.page.where_run(line)]:
            for own in other.namings:
                self.standards.is_sound(own, base)
        left, right = line.sides[number : number + 2]
        if not left.text or not right.text:
            return Passed("unsupported", f"names are inferred only on sides of up to {MAX_INFERRED:,} characters")
        link = self._link(line, number, base, lemmas)
        planner = link.inquiry.planner()
        naming = next((own for own in line.namings if own.link == number and not planner.is_declared(own.name)), None)
        if naming:
            earlier = [old for old in planner.candidates(naming.name) if old.line and old.line.position < line.position]
            if not earlier and not naming.is_figure:
                return _definition(link)
            if not earlier or best_argument(right) or any(old.body == naming.body for old in earlier):
                return Passed("definition")
            return _claim(link, naming)
        size = self.page.vocabulary.sample.size
        if number == 0 and left.name and left.name.name.stem == size and left.name.name.sub and size in right.text:
            return Passed("definition")  # n_k = |C_k|, which has become n_k = n_k
        outcome = _claim(link)
        is_open = isinstance(outcome, Passed) or (isinstance(outcome, Verdict) and outcome.status is Status.UNDECIDED)
        if is_open and number in (0, len(line.sides) - 2):
            self.standards.look_over_rule(line, number, base)
        follows = any(trial.holds and trial.premises for trial in link.inquiry.trials[-1:])
        if follows or outcome == Passed("condition") or (is_open and len(line.sides) == 2):
            self._stand(line, number)
        return outcome


def _definition(link: Link) -> Outcome:
    """`name = formula` for a name that has no formula yet. It may be the last row of a derivation."""
    inquiry, premises = link.inquiry, link.relevant_premises()[:1]
    names = inquiry.planner().names
    if premises and set(names(link.question.sides[0])[:1]) <= set(names(premises[0].text)):
        trial = inquiry.first(inquiry.planner(premises), premises=premises)
        if trial and trial.verdict:
            return link.accepted(trial)
    return Passed("definition")


def _claim(link: Link, renames: Naming | None = None) -> Outcome:
    """`renames` is this link as a definition, if it gives a second formula for a name."""
    inquiry = link.inquiry
    planner, imposed = inquiry.planner(), link.looks_imposed and not renames
    inquiry.brief = imposed and not link.is_rearrangement
    if trial := inquiry.first(planner):
        return Passed("condition") if _is_granted(link, trial) else link.accepted(trial)
    if (worked := with_values(link)) is not None:
        return worked
    own = list(inquiry.trials)
    if not own:
        outcome = blame.unread(link)
        defines = renames or (link.may_define and not isinstance(inquiry.obstacle, IllShaped))
        return Passed("definition") if defines and isinstance(outcome, Passed) else outcome
    may_follow = not imposed or link.line.chain.arrow or link.follows_a_condition or link.is_rearrangement
    if trial := (link.derived() if may_follow else None) or (None if imposed else inquiry.first(planner, rivals=True)):
        special = [(premise.line, premise.link) for premise in trial.premises if premise.is_special_case or renames]
        if special and own[0].verdict is None and inquiry.near_miss(own[0]):
            return link.undecided(f"it holds only in the special case of {link.cite(*special)}", trial)
        return link.accepted(trial)
    failed = [trial for trial in own if trial.verdict is None]
    if not failed:
        return own[0].verdict if own[0].verdict is not None and not imposed else Passed("condition")
    return blame.second_formula(link, renames, failed) if renames else blame.failure(link, failed)


def _is_granted(link: Link, trial: Trial) -> bool:
    """Whether the relation says only what the reading took for granted: that priors add up to 1, or are positive."""
    setting, question = trial.setting, link.question
    if trial.namings or link.bare:
        return False
    if len(setting.lines) == 1 and len(mentions(question.text)) < 3:
        return question.sign != "=" or "orthogonal" in setting.lines[0]
    by_convention = setting.plan.assumptions or trial.stage.namings or trial.stage.by_class
    short = all(len(mentions(side)) < 4 for side in question.sides)
    return bool(by_convention) and short and trial.roles <= {Role.PRIOR, Role.COUNT}
