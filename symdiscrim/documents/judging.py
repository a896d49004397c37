"""Walks down a page, and settles what becomes of each relation."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

from ..budget import OutOfBudget
from ..notation import IllShaped, NotationError, TooLarge, UndeclaredName, Unsupported, is_known
from ..terms import Context, ShapeError
from ..verdicts import Status, Verdict, check_text, invalid
from .commands import unknown_commands
from .declared import Declared, sets_derivative_to_zero, spelling_of
from .extract import ContextLine
from .files import Unreadable
from .inferred import Inferred
from .inquiry import Premise
from .mentions import mentions, tidy
from .outcomes import ROUNDED, Clash, Outcome, Passed, is_alarm
from .page import MAX_INFERRED, Line, Page
from .plans import Planner
from .questions import Question, best_argument, question_of
from .reader import Document
from .results import Notice, PassedOver, Place, Report, Result
from .setting import BadDefinition
from .standards import Standards

if TYPE_CHECKING:
    from .worked import Examples

BUG = "checking it failed, which is a bug"

_SUM_FOR_SIGMA = re.compile(r"\\sum(?:_\w|_\{\w+\})?\^\{-1\}")
_IFF = re.compile(r"iff|eftright|⇔|⟺")
_BACKWARD = re.compile(r"impliedby|[lL]eftarrow")


class Judge:
    """`bare` says that the document is one claim, given on its own."""

    def __init__(self, document: Document, report: Report, timeout: float, bare: bool = False) -> None:
        self.document, self.report, self.timeout, self.bare = document, report, timeout, bare
        self.page = Page(document)
        self.declared = Declared(timeout)
        self.premises: list[Premise] = []
        self.conditions: list[tuple[Line, int]] = []
        self.outcomes: dict[tuple[Line, int], Outcome] = {}
        self._derivation: list[tuple[str, str]] = []  # rows with declared names, from a derivative set to zero
        self._offered: Sequence[Any] = ()
        self._lemmas: Sequence[Any] = ()
        self._unknown: set[str] = set()
        self._examples: Examples | None = None

    @cached_property
    def standards(self) -> Standards:
        self.page.prepare()
        return Standards(self.page)

    def run(self, step: Callable[[], None]) -> None:
        first_warning = len(self.report.warnings)
        self.report.warnings += self.document.notices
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
            elif "standards" in vars(self) and not item.skipped:
                self.standards.look_over_value(item, self.declared.context)
            previous = item
        if "standards" in vars(self):
            self.report.warnings += self._unanswered_warnings()
        self.report.warnings[first_warning:] = sorted(
            self.report.warnings[first_warning:], key=lambda n: (n.place.file, n.place.cell or 0, n.place.line)
        )

    def _unanswered_warnings(self) -> list[Notice]:
        """A line that is refuted or ill-shaped needs no warning as well."""
        at_fault = {
            line
            for (line, _), outcome in self.outcomes.items()
            if isinstance(outcome, Verdict) and outcome.status in (Status.REFUTED, Status.INVALID)
        }
        return [
            notice
            for line, notice in self.standards.warnings.items()
            if line not in at_fault or notice.place != self._first_fault(line)
        ]

    def _first_fault(self, line: Line) -> Place | None:
        for link in range(len(line.chain.signs)):
            outcome = self.outcomes.get((line, link))
            if isinstance(outcome, Verdict) and outcome.status in (Status.REFUTED, Status.INVALID):
                return self.page.place(line, link)
        return None

    def _enter(self, line: Line, previous: Line | None) -> None:
        """Begin a formula."""
        if previous and previous.section != line.section:
            self._derivation = []
        if line.passage.is_display or any(chain.signs for chain in line.passage.chains):
            self._lemmas, self._offered = self._offered, ()
        brace = line.passage.stray_brace
        if brace and not line.skipped:
            message = "this { is never closed" if brace.text == "{" else "this } closes nothing"
            claim = " ".join(line.passage.formula.content.text.split())
            self.report.results.append(
                Result(self.document.place(brace), claim, Verdict(Status.INVALID, message, claim))
            )

    def _obey(self, item: ContextLine) -> None:
        text, place = " ".join(item.content.text.split()), self.document.place(item.content)
        keyword, _, rest = text.partition(" ")
        try:
            if text == "reset":
                self.declared, self.premises, self._derivation, self._examples = Declared(self.timeout), [], [], None
            elif keyword == "by":
                self._offer(rest, place)
            elif text == "use discriminant":
                self.declared.use_standard_notation()
            elif keyword == "data":
                from .worked import Examples

                self._examples = None
                self._examples = Examples(rest, self.document, self.timeout)
            elif text != "skip":
                self.declared.add(text, place.cited(replace(place, file=str(self.document.path))))
        except Unreadable as error:
            self.report.results.append(Result(place, text, Verdict(Status.INVALID, str(error), text)))
        except NotationError as error:
            start = min(error.start, len(item.content.text) - 1) if text == item.content.text else 0
            verdict = replace(invalid(error, text), message=self._runaway(text) or error.message)
            self.report.results.append(
                Result(self.document.place(item.content[start : max(error.end, start + 1)]), text, verdict)
            )

    def _offer(self, name: str, place: Place) -> None:
        try:
            self._offered = [*self._offered, *import_module("symdiscrim.book").lemmas_for(name)]
        except LookupError as error:
            self.report.warnings.append(Notice(place, "input", f"by {name}: {error}"))

    def _runaway(self, text: str) -> str | None:
        macro = next((name for name in re.findall(r"\\[A-Za-z@]+", text) if name in self.document.runaway), None)
        return macro and f"the macro {macro} refers to itself, or grows past the limit of 100,000 characters"

    def _line(self, line: Line) -> None:
        chain = line.chain
        if line.passage.stray_brace and not line.skipped:
            return
        if not line.skipped and self._arrows(line):
            return
        for link in filter(chain.is_stated, range(len(chain.signs))):
            try:
                outcome = self._link(line, link)
            except (OutOfBudget, TooLarge, ShapeError, BadDefinition) as error:
                outcome = Verdict(Status.UNDECIDED, str(error), chain.link(link))
            except Exception as error:  # One formula must not cost the reader the rest of the page.
                outcome = Verdict(Status.UNDECIDED, f"{BUG}: {type(error).__name__}: {error}", chain.link(link))
            self._record(line, link, self.page.place(line, link), chain.link(link), outcome)
        verdicts = [self.outcomes.get((line, link)) for link in range(len(chain.signs))]
        links = [item for item in verdicts if isinstance(item, Verdict) and not item.guesses]
        if len(links) == len(verdicts) > 1 and (ends := self.declared.ends(chain.text, links, self._lemmas)):
            self.report.results.append(Result(self.page.place(line, len(links) - 1), chain.text, ends))

    def _record(self, line: Line, link: int, place: Place, claim: str, outcome: Outcome) -> None:
        self.outcomes[line, link] = outcome
        if is_alarm(outcome):  # what follows a faulty step is no formula for the name at the head of the chain
            later = {side.text for side in line.sides[link + 1 :]}
            self.page.unusable.update(naming for naming in line.namings if naming.body in later and not naming.is_first)
        if isinstance(outcome, Passed):
            self.report.passed_over.append(PassedOver(place, claim, outcome.reason, outcome.detail))
            return
        verdict = outcome.verdict if isinstance(outcome, Clash) else outcome
        self.report.results.append(Result(place, claim, verdict, verdict.guesses))
        if isinstance(outcome, Clash):
            self.report.warnings.append(
                Notice(place, "clash" if outcome.others else "standard", verdict.message, outcome.others)
            )

    def _neighbour(self, line: Line, step: int) -> Line | None:
        """The chain before or after, in the same formula."""
        at = line.position + step
        other = self.page.lines[at] if 0 <= at < len(self.page.lines) else None
        return other if other and other.passage is line.passage and other.chain.signs else None

    def _arrow_claim(self, line: Line | None) -> str | None:
        """The claim of the arrow that leads to a chain, if the names on both its sides are declared."""
        before = line and self._neighbour(line, -1)
        if not line or not before or not line.chain.arrow:
            return None
        sides = [side.text for side in before.chain.sides]
        if len(sides) > 2 and sets_derivative_to_zero(sides):
            return None
        arrow = line.chain.arrow.text
        sign = "\\iff" if _IFF.search(arrow) else "\\impliedby" if _BACKWARD.search(arrow) else "\\implies"
        text = f"{before.chain.text} {sign} {line.chain.text}"
        return text if self.is_declared(text) and (mentions(tidy(text)) or self.bare) else None

    def _arrows(self, line: Line) -> bool:
        """Check an arrow between declared names, and say whether the chain is a side of one."""
        if text := self._arrow_claim(line):
            assert line.chain.arrow
            try:
                outcome = self.declared.outcome(text, False, self._derivation, self._lemmas)
            except NotationError as error:
                outcome = self._unreadable(text, error)
            self._record(
                line, 0, self.document.place(line.chain.arrow, line.chain.sides[0], line.chain.sides[-1]), text, outcome
            )
        return bool(text or self._arrow_claim(self._neighbour(line, 1)))

    def is_declared(self, text: str) -> bool:
        context = self.declared.context
        letters = {item.value.data for declaration in context.declarations.values() for item in declaration.ranges}
        names = [m.name for m in mentions(tidy(text)) if m.name.latex() not in letters | {"\\pi"}]
        return all(is_known(name, context) for name in names)

    def _unreadable(self, text: str, error: NotationError) -> Outcome:
        """The outcome of a relation among declared names that cannot be read."""
        if isinstance(error, Unsupported) or not (mentions(tidy(text)) or isinstance(error, TooLarge) or self.bare):
            return Passed("unsupported", error.message)
        return (
            check_text(text, self.declared.context, self.timeout)
            if isinstance(error, IllShaped)
            else invalid(error, text)
        )

    def _link(self, line: Line, link: int) -> Outcome:
        chain, text = line.chain, line.chain.link(link)
        if line.skipped:
            return Passed("skipped")
        if runaway := self._runaway(text):
            return Verdict(Status.INVALID, runaway, text)
        if unknown := self._unknown_macros(line, link):
            return Passed("unsupported", f"{unknown} is not defined")
        if not chain.sides[link] or not chain.sides[link + 1]:
            return Passed("unsupported", "one side is missing")
        if _SUM_FOR_SIGMA.search(tidy(text)):
            return Verdict(Status.INVALID, r"\sum is the sign of a sum, and has no inverse; the letter is \Sigma", text)
        sides = [side.text for side in chain.sides]
        if self._examples and not line.is_constraint:
            from_printed = partial(self._follows_from_figures, line, link)
            if worked := self._examples.outcome(sides[link], chain.sign(link), sides[link + 1], from_printed):
                return worked
        stationary = link == len(sides) - 2 > 0 and sets_derivative_to_zero(sides)
        derives = stationary or link in chain.imposed or spelling_of(text) in self.declared.given
        if derives or line.is_constraint:
            return self._condition(line, link, derives)
        try:
            return self._with_declared_names(line, link, text)
        except UndeclaredName:
            return self._with_inferred_names(line, link)
        except NotationError as error:
            if isinstance(error, TooLarge):
                return invalid(error, text)
            if isinstance(error, Unsupported) or not self.is_declared(text):
                outcome = self._with_inferred_names(line, link)
                return (
                    Passed("unsupported", error.message)
                    if outcome == Passed("condition") and self.is_declared(text)
                    else outcome
                )
            return self._unreadable(text, error)

    def _follows_from_figures(self, line: Line, link: int) -> bool:
        self.page.prepare()
        question = question_of(line.sides[link], line.chain.sign(link), line.sides[link + 1])
        outcome = Inferred(self.page, self.standards, Context(), line, link, question, [], self.timeout).with_figures()
        return outcome is ROUNDED or (isinstance(outcome, Verdict) and outcome.status in (Status.PROVED, Status.TESTED))

    def _unknown_macros(self, line: Line, link: int) -> str:
        found = unknown_commands(line.chain.link(link))
        for command in found:
            if command not in self._unknown:
                self._unknown.add(command)
                message = (
                    f"the macro {command} is not defined, so its formulas are passed over; give its file with --macros"
                )
                self.report.warnings.append(Notice(self.page.place(line, link), "macro", message))
        return found[0] if found else ""

    def _condition(self, line: Line, link: int, derives: bool) -> Outcome:
        text = line.chain.link(link)
        if self.is_declared(text):
            self._derivation = [(text, self.page.place(line, link).cited())] if derives else self._derivation
        elif not line.chain.in_cases or line.chain.sign(link) != "=":
            self.standards.look_over_rule(line, link, self.declared.context)
            self._stand(line, link)
        return Passed("condition")

    def _stand(self, line: Line, link: int) -> None:
        """Keep a relation that is no identity, for later rows to follow from."""
        left, right = line.sides[link : link + 2]
        sign = line.chain.sign(link)
        usable = sign in ("=", "<", ">", "\\le", "\\leq", "\\ge", "\\geq") and not (
            left.loose or right.loose or best_argument(left)
        )
        picks_index = left.name and not left.name.name.sub and left.name.name.stem in self.page.vocabulary.indices
        if usable and not picks_index and line not in self.standards.warnings and not line.chain.doubtful:
            self.premises.append(Premise(f"{left.text} {sign} {right.text}", line, link))

    def _with_declared_names(self, line: Line, link: int, text: str) -> Outcome:
        defining = line.chain.sign(link) in (":=", "=:")
        outcome = self.declared.outcome(text, defining, self._derivation, self._lemmas)
        if isinstance(outcome, Verdict) and outcome.status is Status.REFUTED and line.chain.doubtful:
            return Verdict(Status.UNDECIDED, "it is false as it was read, but its layout allows another reading", text)
        return outcome

    def _with_inferred_names(self, line: Line, link: int) -> Outcome:
        standards, base, chain = self.standards, self.declared.context, line.chain
        for other in [line, *self.page.where_run(line)]:
            for naming in other.namings:
                standards.is_sound(naming, base)
        left, right = line.sides[link : link + 2]
        if not left.text or not right.text:
            return Passed(
                "unsupported", f"names are inferred only where a side has at most {MAX_INFERRED:,} characters"
            )
        question = question_of(left, chain.sign(link), right, chain.link(link))
        after = self._neighbour(line, 1)
        leads = bool(after and after.chain.arrow) and len(chain.signs) == 1
        if link == 0 and (equivalence := self._equivalence(line)):
            question = equivalence
        inferred = Inferred(
            self.page,
            standards,
            base,
            line,
            link,
            question,
            self.premises,
            self.timeout,
            self._lemmas,
            leads,
            self.bare,
        )
        naming = next((naming for naming in line.namings if naming.link == link), None)
        planner = Planner(self.page, base, line, question.sides)
        if naming and planner.is_declared(naming.name):
            naming = None
        earlier = (
            [other for other in planner.candidates(naming.name) if other.line and other.line.position < line.position]
            if naming
            else []
        )
        if naming and (not earlier or best_argument(right) or any(other.body == naming.body for other in earlier)):
            return Passed("definition") if earlier or naming.is_figure else inferred.definition()
        if left.name and not naming and link == 0 and self._only_names(line, planner):
            standards.look_over_rule(line, link, base)
            return Passed("definition")
        outcome = inferred.claim(naming)
        holds = isinstance(outcome, Verdict) and outcome.status in (Status.PROVED, Status.TESTED)
        open_ended = isinstance(outcome, Passed) or (
            isinstance(outcome, Verdict) and outcome.status is Status.UNDECIDED
        )
        if open_ended and not naming and (link == 0 or len(chain.signs) == link + 1):
            standards.look_over_rule(line, link, base)
        follows = holds and isinstance(outcome, Verdict) and any(note.startswith("given") for note in outcome.notes)
        if not naming and (follows or outcome == Passed("condition") or (open_ended and len(chain.signs) == 1)):
            self._stand(line, link)
        return outcome

    def _only_names(self, line: Line, planner: Planner) -> bool:
        """Whether a first link says no more than what a class size or a maximiser is."""
        name = line.sides[0].name
        assert name is not None
        is_size = name.name.stem == self.page.vocabulary.sample.size and bool(name.name.sub)
        return line.chain.sign(0) == "=" and is_size and name.name.stem in line.sides[1].text

    def _equivalence(self, line: Line) -> Question | None:
        """`A \\iff B` as one question, if this chain is B."""
        before, arrow = self._neighbour(line, -1), line.chain.arrow
        if (
            not (before and arrow and _IFF.search(arrow.text))
            or len(before.sides) > 2
            or len(line.sides) > 2
            or line.namings
        ):
            return None
        rows = [f"{row.sides[0].text} {row.chain.sign(0)} {row.sides[1].text}" for row in (before, line)]
        return Question((rows[0], rows[1]), "\\iff")
