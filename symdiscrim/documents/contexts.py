"""Writes what was inferred of a document as a context file, for its author to edit."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from ..notation import Name, NotationError, read_context
from ..terms import Context
from .judging import Judge
from .names.page import Line, Naming
from .names.plans import Plan, Planner
from .names.setting import BadDefinition, Stage
from .outcomes import Clash, Passed, is_alarm
from .reading.extract import ContextLine
from .reading.reader import Document
from .reading.source import Located
from .results import Place, Report


class Guess(NamedTuple):
    """A context line, with the place that suggested it. One that is not `active` is only shown, as a comment."""

    text: str
    place: Place | None
    active: bool = True


class _Draft:
    def __init__(self, judge: Judge) -> None:
        self.page, self.vocabulary = judge.page, judge.inference.standards.vocabulary
        self.context = Context()
        self.guesses: list[Guess] = []
        self._said: set[Name | Naming] = set()

    def _add(self, source: Name | Naming, text: str, place: Place | None, active: bool) -> None:
        if source in self._said or any(guess.text == text for guess in self.guesses):
            return
        self._said.add(source)
        try:
            self.context = read_context([text], self.context) if active else self.context
        except NotationError:
            active = False
        self.guesses.append(Guess(self.page.probabilities.restore(text), place, active))

    def take(self, line: Line, text: str) -> None:
        planner = Planner(self.page, Context(), line, [text])
        with suppress(NotationError, BadDefinition):
            stage = Stage(planner, planner.grown(Plan(), later=True), text)
            setting, usual = stage.settle(), stage.usual_shapes()
            for guess, source in zip(setting.lines, setting.sources, strict=True):
                if isinstance(source, Naming) and source.line:
                    fixed = not (stage.by_class or self.page.is_reused(source) or "\\text" in guess)
                    self._add(source, guess, self.page.place(source.line, source.link), fixed)
                elif isinstance(source, Name) and setting.shapes[source] == usual.get(source) and not setting.shaky:
                    is_index = source.latex() in self.vocabulary.indices and setting.shapes[source] == ("1", "1")
                    is_open = source.stem.startswith("\\text") or source in stage.calls or self.page.has_formula(source)
                    if not (is_index or is_open or (stage.by_class and self.vocabulary.is_case(source))):
                        self._add(source, guess, self.vocabulary.evidence[source].place, True)


def _judged(document: Document, guesses: list[Guess], timeout: float) -> Judge:
    lines = [ContextLine(Located.at(guess.text, 0)) for guess in guesses if guess.active]
    judge = Judge(replace(document, items=[*lines, *document.items]), Report(), timeout)
    judge.run()
    return judge


def inferred_context(document: Document, timeout: float = 10) -> list[Guess]:
    """The context lines that were guessed for a document.

    Once its names are declared, a condition would be read as a claim. So each relation that the guesses would turn
    into an alarm gets a `given` line: first the conditions, and then whatever does not follow from them.
    """
    document = document.parts()[0]  # a reset would clear whatever the file says
    first = _judged(document, [], timeout)
    draft = _Draft(first)
    for (line, link), outcome in first.outcomes.items():
        inferred = isinstance(outcome, Passed | Clash) or outcome.guesses
        if inferred and not line.skipped and not first.declared.knows(line.chain.link(link)):
            for side in line.sides[link : link + 2]:
                draft.take(line, side.text)
    before = {(line.position, link): outcome for (line, link), outcome in first.outcomes.items()}
    guesses = draft.guesses
    for conditions_only in (True, False):
        judge = _judged(document, guesses, timeout)
        for (line, link), outcome in judge.outcomes.items():
            old = before.get((line.position, link), Passed("condition"))
            if is_alarm(outcome) and not is_alarm(old) and (isinstance(old, Passed) or not conditions_only):
                guess = Guess(f"given {line.chain.link(link)}", judge.page.place(line, link))
                guesses += [guess] if all(other.text != guess.text for other in guesses) else []
    return guesses
