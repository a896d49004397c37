"""Walks down a page, obeys its context lines, and records what becomes of each relation."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING, Any

from ...budget import Budget, OutOfBudget
from ...language import IllShaped, NotationError, TooLarge, UndeclaredName, Unsupported, spellings as known
from ...language.layout import is_range
from ...language.tree import Syntax
from ...terms import ShapeError
from ...verdicts import Status, Verdict, check_text, invalid
from ..page.conventions import Cue, pattern, says
from ..page.lines import Line, Relation, relations_of
from ..page.page import Page
from ..page.roles import Role
from ..reading.extract import ContextLine
from ..reading.files import Unreadable
from ..reading.macros import MAX_USE
from ..reading.reader import Document
from ..results import Notice, PassedOver, Place, Report, Result
from . import form
from .claims import Claim, Setting
from .declared import Declared
from .laws import broken_law
from .outcomes import Inferred, Outcome, Passed, is_alarm, status_of
from .premises import Premises
from .standard import Departure, departure

if TYPE_CHECKING:
    from .worked import Examples

BUG = "checking it failed, which is a bug"

_NOT_CLAIMS = {Role.DEFINITION: "definition", Role.ASSIGNMENT: "definition", Role.HYPOTHESIS: "condition"}


class Judge:
    """`document` has no `reset` line. `bare` says that it is one claim, given on its own."""

    def __init__(self, document: Document, timeout: float, bare: bool = False) -> None:
        self.document, self.timeout, self.report = document, timeout, Report()
        self.page = Page(document)
        self.declared = Declared(self.page, timeout)
        self.setting = Setting(self.page, Premises(self.page), timeout, bare)
        self.outcomes: dict[Relation, Outcome] = {}
        self._warnings = list(document.notices)
        self._said: set[tuple[str, int]] = set()
        self._examples: Examples | None = None
        self._offered: Sequence[Any] = ()  # theorems, for the next formula
        self._lemmas: Sequence[Any] = ()  # and for this one

    def run(self, step: Callable[[], None] = lambda: None) -> Report:
        """`step` is called after each line that has a relation in it."""
        for _, group in groupby(self.page.items, lambda item: id(item.formula if isinstance(item, Line) else item)):
            items = list(group)
            if isinstance(items[0], ContextLine):
                self._obey(items[0])
                continue
            lines = [item for item in items if isinstance(item, Line)]
            self._formula(lines)
            for _ in (line for line in lines if line.signs):
                step()
        self.report.warnings = sorted(self._warnings, key=lambda n: (n.place.file, n.place.cell or 0, n.place.line))
        return self.report

    def _invalid(self, place: Place, text: str, message: str) -> None:
        self.report.results.append(Result(place, text, Verdict(Status.INVALID, message, text)))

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
                self._examples = Examples(" ".join(words), self.page, self.timeout)
            else:
                self.declared.add(text, place.cited(replace(place, file=str(self.document.path))))
        except Unreadable as error:
            self._invalid(place, text, str(error))
        except NotationError as error:
            start = min(error.start, len(text) - 1)
            at_fault = item.content[start : max(error.end, start + 1)]
            self._invalid(self.document.place(at_fault), text, self._runaway(text) or error.message)

    def _offer(self, name: str, place: Place) -> None:
        from ...book import lemmas_for

        try:
            self._offered = [*self._offered, *lemmas_for(name)]
        except LookupError as error:
            self._warnings.append(Notice(place, "input", f"by {name}: {error}"))

    def _runaway(self, text: str) -> str | None:
        macro = next((name for name in re.findall(r"\\[A-Za-z@]+", text) if name in self.document.runaway), None)
        return macro and f"the macro {macro} refers to itself, or grows past the limit of {MAX_USE:,} characters"

    def _formula(self, lines: list[Line]) -> None:
        first, content = lines[0], lines[0].formula.content
        text = " ".join(content.text.split())
        if first.position and self.page.lines[first.position - 1].section != first.section:
            self.declared.premise = None
        if first.is_display or any(line.signs for line in lines):
            self._lemmas, self._offered = self._offered, ()
        if first.refusal and first.marked != "skip":
            self._invalid(self.document.place(content), text[:200], first.refusal.message)
            return
        is_readable = first.marked != "skip" and not any(self._unknown_macros(line) for line in lines)
        neighbours = [
            *self.page.lines[max(first.position - 2, 0) : first.position],
            *self.page.lines[lines[-1].position + 1 :][:2],
        ]
        stray = form.stray_bracket(lines, neighbours) if is_readable else None
        if stray:
            self._invalid(self.document.place(first.source_of(stray.node)), text, stray.message)
        for line in lines:
            if not (stray and any(side.written.has(Syntax.UNPAIRED) for side in line.sides)):
                self._line(line)
                if is_readable and not any(is_alarm(self.outcomes.get(item)) for item in relations_of(line)):
                    self._check_form(line)

    def _unknown_macros(self, line: Line) -> list[str]:
        nodes = [node for side in line.sides for node in side.written.walk() if node.kind is Syntax.OPAQUE]
        return [
            node.text for node in nodes if re.fullmatch(r"\\[A-Za-z@]+", node.text) and node.text not in known.STANDARD
        ]

    def _check_form(self, line: Line) -> None:
        """At most one warning for a line."""
        try:
            fault = next(form.index_faults(self.page, line), None)
            is_proved = [status_of(self.outcomes.get(item)) is Status.PROVED for item in relations_of(line)]
            if not self.declared.knows(*line.trees()) and not (is_proved and all(is_proved)):
                fault = fault or form.oblong_inverse(self.page, line)
                for side in (
                    line.sides[line.continues :]
                    if line.signs or line.is_display or len(line.sides[0].text) > 12
                    else ()
                ):
                    fault = fault or form.shape_fault(self.page, line, side, self.declared.context)
            found = fault or self._departure(line)
        except (OutOfBudget, NotationError, ShapeError, RecursionError):
            return
        except Exception as error:  # One formula must not cost the reader the rest of the page.
            place = self.document.place(line.formula.content)
            self._warnings.append(Notice(place, "input", f"{BUG}: {type(error).__name__}: {error}"))
            return
        if found and not (fault and self._was_said(fault.message, line)):
            place, repair = self.document.place(line.source_of(found.node)), self.page.as_typed(found.repair, line)
            self._warnings.append(Notice(place, "form" if fault else "standard", found.message, repair=repair))

    def _was_said(self, message: str, line: Line) -> bool:
        """A fault of a name, and not of one formula, is reported once in a section."""
        is_repeated = (message, line.section) in self._said
        if message.endswith(form.NO_INVERSE):
            self._said.add((message, line.section))
        return is_repeated

    def _departure(self, line: Line) -> Departure | None:
        relations, context, budget = relations_of(line), self.declared.context, Budget(seconds=self.timeout)
        is_proved = [status_of(self.outcomes.get(item)) is Status.PROVED for item in relations]
        if is_proved[:1] == [True] or says(Cue.DENYING, line.words) or self.declared.knows(*line.trees()):
            return None
        laws = (
            broken_law(self.page, item, context, budget)
            for item in relations[:2]
            if item.at >= len(is_proved) or not is_proved[item.at]
        )
        return departure(self.page, line, context, budget) or next(filter(None, laws), None)

    def _line(self, line: Line) -> None:
        if line.marked != "skip" and self._arrows(line):
            return
        relations = relations_of(line)
        for relation in relations:
            self._record(relation, self.page.place(relation), relation.text, partial(self._relation, relation))
        links = [item for item in map(self.outcomes.get, relations) if isinstance(item, Verdict)]
        ends = self.declared.ends(line.text, links, self._lemmas) if len(links) == len(line.signs) > 1 else None
        if ends is not None:
            self.report.results.append(Result(self.page.place(relations[-1]), line.text, ends))

    def _record(self, relation: Relation, place: Place, claim: str, settle: Callable[[], Outcome]) -> None:
        try:
            outcome = settle()
        except TooLarge as error:
            outcome = Verdict(Status.INVALID, error.message, claim)
        except (OutOfBudget, ShapeError) as error:
            outcome = Verdict(Status.UNDECIDED, str(error), claim)
        except Exception as error:  # One formula must not cost the reader the rest of the page.
            outcome = Verdict(Status.UNDECIDED, f"{BUG}: {type(error).__name__}: {error}", claim)
        self.outcomes[relation] = outcome
        is_identity = outcome.is_identity if isinstance(outcome, Inferred) else status_of(outcome) is Status.PROVED
        is_stated = relation in self.page.standings and self.page.standings[relation].role is not Role.ASSIGNMENT
        if is_stated and not (is_alarm(outcome) or is_identity or self.page.standings[relation].head):
            self.setting.premises.add(relation)
        if isinstance(outcome, Passed):
            self.report.passed_over.append(PassedOver(place, claim, outcome.reason, outcome.detail))
        elif isinstance(outcome, Verdict):
            self.report.results.append(Result(place, claim, outcome))
        else:
            verdict, related = outcome.verdict, tuple(map(self.page.place, outcome.sources))
            self.report.results.append(Result(place, claim, verdict, verdict.guesses, related, outcome.conventions))
            if outcome.is_clash:
                self._warnings.append(Notice(place, "clash", verdict.message, related[:2], "".join(verdict.repairs)))

    def _arrow_claim(self, position: int) -> str | None:
        """The claim of the arrow that leads to a line, if the names on both its sides are declared."""
        if not 0 < position < len(self.page.lines):
            return None
        before, line = self.page.lines[position - 1 : position + 1]
        if line.clause.joint.text not in known.ARROWS or not (relations_of(before) and relations_of(line)):
            return None
        last = self.page.standings.get(relations_of(before)[-1])
        is_stationary = last is not None and last.is_imposed and len(before.signs) > 1
        if is_stationary or (self.declared.premise and before.formula is not line.formula):
            return None  # a row of a derivation
        trees = [*before.trees(), *line.trees()]
        has_names = any(tree.has(Syntax.LETTER) for tree in trees) or self.setting.is_bare
        return (
            f"{before.text} {line.clause.joint.text} {line.text}" if has_names and self.declared.knows(*trees) else None
        )

    def _arrows(self, line: Line) -> bool:
        """Check an arrow between declared names, and say whether the line is a side of one."""
        if text := self._arrow_claim(line.position):
            place = self.document.place(line.source_of(line.clause.joint), line.sides[0].source, line.sides[-1].source)
            self._record(Relation(line, -1), place, text, partial(self._arrow, text))
        return bool(text or self._arrow_claim(line.position + 1))

    def _arrow(self, text: str) -> Outcome:
        try:
            return self.declared.outcome(text, self._lemmas)
        except NotationError as error:
            return self._unreadable(text, error, has_names=True)

    def _unreadable(self, text: str, error: NotationError, has_names: bool) -> Outcome:
        """The outcome of a relation among declared names that cannot be read."""
        is_meant = self.setting.is_bare or bool(self.declared.context.declarations)
        if isinstance(error, Unsupported) or not (
            is_meant and (has_names or isinstance(error, TooLarge) or self.setting.is_bare)
        ):
            return Passed("unsupported", error.message)
        if isinstance(error, IllShaped):
            return check_text(text, self.declared.context, self.timeout)
        return invalid(error, text)

    def _obstacle(self, relation: Relation) -> Outcome | None:
        """What keeps a relation from being read at all."""
        line, sides = relation.line, (relation.left.written, relation.right.written)
        if line.marked == "skip":
            return Passed("skipped")
        if runaway := self._runaway(relation.text):
            return Verdict(Status.INVALID, runaway, relation.text)
        own = {node.text for side in sides for node in side.walk() if node.kind is Syntax.OPAQUE}
        unknown = [macro for macro in self._unknown_macros(line) if macro in own]
        for macro in sorted(set(unknown) - self.document.unknown):
            message = f"the macro {macro} is not defined, so its formulas are passed over; give its file with --macros"
            self._warnings.append(Notice(self.page.place(relation), "macro", message))
            self.document.unknown.add(macro)
        if unknown:
            return Passed("unsupported", f"{unknown[0]} is not defined")
        return None if all(sides) else Passed("unsupported", "one side is missing")

    def _relation(self, relation: Relation) -> Outcome:
        if (obstacle := self._obstacle(relation)) is not None:
            return obstacle
        standing, context = self.page.standings[relation], self.declared.context
        if self._examples and not standing.is_imposed:
            worked = self._examples.outcome(relation, Claim(self.setting, relation, context).follows_from_figures)
            if worked is not None:
                return worked
        is_declared = self.declared.knows(relation.left.tree, relation.right.tree, *relation.line.conditions)
        is_given = self.declared.is_given(relation) and relation.line.marked != "claim"
        if is_declared and standing.role is Role.HYPOTHESIS and relation.at == 0 and not is_given:
            with suppress(NotationError):
                if status_of(outcome := self._declared(relation)) is Status.PROVED:
                    return outcome
        if (
            is_given
            or is_range(relation.line.clause.tree)
            or (standing.is_imposed and (is_declared or standing.role in _NOT_CLAIMS))
        ):
            if is_declared and (is_given or relation.at > 0 or relation.sign.text == known.SET_TO):
                self.declared.premise = relation.text, self.page.place(relation).cited()
            return Passed("condition" if is_given or standing.role is Role.HYPOTHESIS else "definition")
        if is_declared:
            try:
                return self._declared(relation)
            except NotationError as error:
                has_names = any(side.tree.has(Syntax.LETTER) for side in (relation.left, relation.right))
                # A page knows more notation than a claim does, such as "+ const" and sums over a class.
                if not (has_names and isinstance(error, Unsupported | UndeclaredName)):
                    return self._unreadable(relation.text, error, has_names)
        if standing.role is Role.DEFINITION or (standing.head and standing.role is Role.HYPOTHESIS):
            return Passed("definition" if standing.role is Role.DEFINITION else "condition")
        return Claim(self.setting, relation, context, self._lemmas).outcome()

    def _declared(self, relation: Relation) -> Outcome:
        line = relation.line
        conditions = ", ".join(line.source_of(node).text or rf"\text{{{node.text}}}" for node in line.clause.conditions)
        text = relation.text + rf" \quad \text{{ for }} {conditions}" * bool(conditions)
        if any(side.tree.kind is Syntax.LIST for side in (relation.left, relation.right)):
            return Passed("unsupported", "a side is a list; a decimal comma is written {,}")
        if any(node.kind is Syntax.WORDS for node in line.conditions):
            return Passed("unsupported", "a condition in words is not understood")
        outcome = self.declared.outcome(text, self._lemmas, defining=relation.sign.text in known.DEFINING)
        after = line.formula.after.lstrip(" ~\\,")
        if (
            is_alarm(outcome)
            and relation.at == len(line.signs) - 1
            and ((after[:1] in "%％" and after) or pattern(Cue.PERCENT).match(after))
        ):
            with suppress(NotationError):
                return self.declared.outcome(text + r"\%", self._lemmas)
        if is_alarm(outcome) and line.is_doubtful:
            return Verdict(Status.UNDECIDED, "it is false as it was read, but its layout allows another reading", text)
        return outcome
