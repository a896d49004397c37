"""Walks down a page, obeys its context lines, and records what becomes of each relation."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

from ..budget import OutOfBudget
from ..notation import IllShaped, NotationError, TooLarge, UndeclaredName, Unsupported
from ..terms import ShapeError
from ..verdicts import Status, Verdict, check_text, invalid
from .declared import Declared, sets_derivative_to_zero, spelling_of
from .inference.inferred import Inference
from .names import cues
from .names.mentions import mentions, tidy
from .names.page import Line, Page
from .names.setting import BadDefinition
from .outcomes import Clash, Outcome, Passed, is_alarm
from .reading.commands import unknown_commands
from .reading.extract import ContextLine
from .reading.files import Unreadable
from .reading.macros import MAX_USE
from .reading.reader import Document
from .results import Notice, PassedOver, Place, Report, Result

if TYPE_CHECKING:
    from .worked import Examples

BUG = "checking it failed, which is a bug"

_SUM_FOR_SIGMA = re.compile(r"\\sum(?:_\w|_\{\w+\})?\^\{-1\}")


class Judge:
    """`document` has no `reset` line. `bare` says that it is one claim, given on its own."""

    def __init__(self, document: Document, report: Report, timeout: float, bare: bool = False) -> None:
        self.document, self.report, self.timeout, self.bare = document, report, timeout, bare
        self.page = Page(document)
        self.declared = Declared(timeout)
        self.outcomes: dict[tuple[Line, int], Outcome] = {}
        self._inference: Inference | None = None
        self._examples: Examples | None = None
        self._warnings = list(document.notices)
        self._offered: Sequence[Any] = ()  # theorems, for the next formula
        self._lemmas: Sequence[Any] = ()  # and for this one

    @property
    def inference(self) -> Inference:
        """Made on first use: a document whose names are all declared is never surveyed."""
        self._inference = self._inference or Inference(self.page, self.timeout, self.bare)
        return self._inference

    def run(self, step: Callable[[], None] = lambda: None) -> None:
        """`step` is called after each chain that has a relation in it."""
        previous: Line | None = None
        for item in self.page.items:
            if isinstance(item, ContextLine):
                self._obey(item)
                continue
            if previous is None or previous.passage is not item.passage:
                self._enter(item, previous)
            if item.chain.signs:
                self._line(item)
                step()
            elif self._inference and not item.skipped:
                self._inference.standards.look_over_value(item, self.declared.context)
            previous = item
        alarms = {
            self.page.place(*row)
            for row, item in self.outcomes.items()
            if is_alarm(item) and not isinstance(item, Clash)
        }
        departures = self._inference.standards.warnings.values() if self._inference else ()
        self._warnings += [notice for notice in departures if notice.place not in alarms]
        self.report.warnings += sorted(self._warnings, key=lambda n: (n.place.file, n.place.cell or 0, n.place.line))

    def _invalid(self, place: Place, text: str, message: str) -> None:
        self.report.results.append(Result(place, text, Verdict(Status.INVALID, message, text)))

    def _enter(self, line: Line, previous: Line | None) -> None:
        """Begin a formula."""
        if previous and previous.section != line.section:
            self.declared.premise = None
        if line.passage.is_display or any(chain.signs for chain in line.passage.chains):
            self._lemmas, self._offered = self._offered, ()
        brace = line.passage.stray_brace
        if brace and not line.skipped:
            message = "this { is never closed" if brace.text == "{" else "this } closes nothing"
            self._invalid(self.document.place(brace), " ".join(line.passage.formula.content.text.split()), message)

    def _obey(self, item: ContextLine) -> None:
        text, place = item.content.text, self.document.place(item.content)
        keyword, *words = text.split()
        try:
            if keyword == "by":
                self._offer(" ".join(words), place)
            elif (keyword, words) == ("use", ["discriminant"]):
                self.declared.use_standard_notation()
            elif keyword == "data":
                from .worked import Examples

                self._examples = None
                self._examples = Examples(" ".join(words), self.document, self.timeout)
            elif text != "skip":
                self.declared.add(text, place.cited(replace(place, file=str(self.document.path))))
        except Unreadable as error:
            self._invalid(place, text, str(error))
        except NotationError as error:
            start = min(error.start, len(text) - 1)
            at_fault = item.content[start : max(error.end, start + 1)]
            self._invalid(self.document.place(at_fault), text, self._runaway(text) or error.message)

    def _offer(self, name: str, place: Place) -> None:
        try:
            self._offered = [*self._offered, *import_module("symdiscrim.book").lemmas_for(name)]
        except LookupError as error:
            self._warnings.append(Notice(place, "input", f"by {name}: {error}"))

    def _runaway(self, text: str) -> str | None:
        macro = next((name for name in re.findall(r"\\[A-Za-z@]+", text) if name in self.document.runaway), None)
        return macro and f"the macro {macro} refers to itself, or grows past the limit of {MAX_USE:,} characters"

    def _line(self, line: Line) -> None:
        chain = line.chain
        if not line.skipped and (line.passage.stray_brace or self._arrows(line)):
            return
        for link in filter(chain.is_stated, range(len(chain.signs))):
            self._record(line, link, self.page.place(line, link), chain.link(link), partial(self._link, line, link))
        outcomes = [self.outcomes.get((line, link)) for link in range(len(chain.signs))]
        links = [item for item in outcomes if isinstance(item, Verdict) and not item.guesses]
        ends = self.declared.ends(chain.text, links, self._lemmas) if len(links) == len(outcomes) > 1 else None
        if ends is not None:
            self.report.results.append(Result(self.page.place(line, len(links) - 1), chain.text, ends))

    def _record(self, line: Line, link: int, place: Place, claim: str, settle: Callable[[], Outcome]) -> None:
        try:
            outcome = settle()
        except (OutOfBudget, TooLarge, ShapeError, BadDefinition) as error:
            outcome = Verdict(Status.UNDECIDED, str(error), claim)
        except Exception as error:  # One formula must not cost the reader the rest of the page.
            outcome = Verdict(Status.UNDECIDED, f"{BUG}: {type(error).__name__}: {error}", claim)
        self.outcomes[line, link] = outcome
        if is_alarm(outcome):
            self.page.distrust(line, link)
        if isinstance(outcome, Passed):
            self.report.passed_over.append(PassedOver(place, claim, outcome.reason, outcome.detail))
            return
        verdict = outcome.verdict if isinstance(outcome, Clash) else outcome
        self.report.results.append(Result(place, claim, verdict, verdict.guesses))
        if isinstance(outcome, Clash):
            self._warnings.append(Notice(place, "clash", verdict.message, outcome.others))

    def _arrow_claim(self, line: Line | None) -> str | None:
        """The claim of the arrow that leads to a chain, if the names on both its sides are declared."""
        before = self.page.lines[line.position - 1] if line and line.position else None
        if not line or not before or not line.chain.arrow or not before.chain.signs:
            return None
        sides = [side.text for side in before.chain.sides]
        is_stationary = len(sides) > 2 and sets_derivative_to_zero(sides)
        if is_stationary or (self.declared.premise and before.passage is not line.passage):
            return None  # a row of a derivation
        text = f"{before.chain.text} {line.chain.arrow_sign} {line.chain.text}"
        return text if self.declared.knows(text) and (mentions(tidy(text)) or self.bare) else None

    def _arrows(self, line: Line) -> bool:
        """Check an arrow between declared names, and say whether the chain is a side of one."""
        chain, text = line.chain, self._arrow_claim(line)
        if text and chain.arrow:
            place = self.document.place(chain.arrow, chain.sides[0], chain.sides[-1])
            self._record(line, 0, place, text, partial(self._arrow, text))
        return bool(text or self._arrow_claim(self.page.neighbour(line, 1)))

    def _arrow(self, text: str) -> Outcome:
        try:
            return self.declared.outcome(text, self._lemmas)
        except NotationError as error:
            return self._unreadable(text, error)

    def _unreadable(self, text: str, error: NotationError) -> Outcome:
        """The outcome of a relation among declared names that cannot be read."""
        if isinstance(error, Unsupported) or not (mentions(tidy(text)) or isinstance(error, TooLarge) or self.bare):
            return Passed("unsupported", error.message)
        if isinstance(error, IllShaped):
            return check_text(text, self.declared.context, self.timeout)
        return invalid(error, text)

    def _obstacle(self, line: Line, link: int) -> Outcome | None:
        """What keeps a link from being read at all."""
        text = line.chain.link(link)
        if runaway := self._runaway(text):
            return Verdict(Status.INVALID, runaway, text)
        if _SUM_FOR_SIGMA.search(tidy(text)):
            return Verdict(Status.INVALID, r"\sum is the sign of a sum, and has no inverse; the letter is \Sigma", text)
        unknown = unknown_commands(text)
        for macro in sorted(set(unknown) - self.document.unknown):
            message = f"the macro {macro} is not defined, so its formulas are passed over; give its file with --macros"
            self._warnings.append(Notice(self.page.place(line, link), "macro", message))
            self.document.unknown.add(macro)
        if unknown:
            return Passed("unsupported", f"{unknown[0]} is not defined")
        return None if all(line.chain.sides[link : link + 2]) else Passed("unsupported", "one side is missing")

    def _link(self, line: Line, link: int) -> Outcome:
        chain, text = line.chain, line.chain.link(link)
        if (obstacle := Passed("skipped") if line.skipped else self._obstacle(line, link)) is not None:
            return obstacle
        sides = [side.text for side in chain.sides]
        if self._examples and not line.is_constraint:
            from_printed = partial(self.inference.follows_from_figures, line, link)
            worked = self._examples.outcome(sides[link], chain.sign(link), sides[link + 1], from_printed)
            if worked is not None:
                return worked
        stationary = link == len(sides) - 2 > 0 and sets_derivative_to_zero(sides)
        derives = stationary or link in chain.imposed or spelling_of(text) in self.declared.given
        if not (derives or line.is_constraint):
            return self._claim(line, link)
        if not self.declared.knows(text):
            self.inference.condition(line, link, self.declared.context)
        elif derives:
            self.declared.premise = text, self.page.place(line, link).cited()
        return Passed("condition")

    def _claim(self, line: Line, link: int) -> Outcome:
        text = line.chain.link(link)
        try:
            outcome = self.declared.outcome(text, self._lemmas, defining=line.chain.sign(link) in (":=", "=:"))
        except NotationError as error:
            known = not isinstance(error, UndeclaredName) and self.declared.knows(text)
            if isinstance(error, TooLarge) or (known and not isinstance(error, Unsupported)):
                return self._unreadable(text, error)
            outcome = self.inference.outcome(line, link, self.declared.context, self._lemmas)
            return self._unreadable(text, error) if known and outcome == Passed("condition") else outcome
        if is_alarm(outcome) and link == len(line.chain.signs) - 1 and cues.PERCENT.match(line.passage.formula.after):
            with suppress(NotationError):
                return self.declared.outcome(text + r"\%", self._lemmas)
        if is_alarm(outcome) and line.chain.doubtful:
            return Verdict(Status.UNDECIDED, "it is false as it was read, but its layout allows another reading", text)
        return outcome
