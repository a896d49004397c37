"""Context lines, and the verdict on a relation among the names that they declare."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from ..notation import OPEN_DOUBTS, NotationError, is_known, read_context, readings, tokenize
from ..terms import Context, Kind, Op, Term, build, symbols
from ..verdicts import Status, Verdict, check_text, decide
from .names.mentions import mentions, tidy
from .outcomes import ROUNDED, Outcome, Passed
from .rounding import figures_in, is_rounded

_DERIVATIVE = re.compile(
    r"\\(?:partial|nabla|pdv)|[∂∇]|\\frac\s*\{\s*(?:d|\\mathrm\{d\})[^{}]*\}\s*\{\s*(?:d|\\mathrm\{d\})"
)
_ZERO = re.compile(r"(?:\\[a-z]+\s*)?\{?\s*0\s*\}?(?:_\{?\w\}?)?")
_HABITS = [
    (re.compile(r"^(.*\b100\b[^%]*)\\%$"), r"\1", "the factor 100 was read as turning a share into a percentage"),
    (re.compile(r"\\log(?![_a-z])"), r"\\log_{10} ", "the logarithm was read to base 10"),
    (re.compile(r"\\log(?![_a-z])"), r"\\log_{2} ", "the logarithm was read to base 2"),
    (re.compile(r"(\d+) ?(\\[dt]?frac ?(?:\{\d+\}|\d){2})"), r"(\1 + \2)", "a whole number and a fraction were added"),
    (re.compile(r"(?<=\d)\{,\}(?=\d)"), ".", "the comma was read as a decimal mark"),
]


def sets_derivative_to_zero(sides: Sequence[str]) -> bool:
    return bool(_DERIVATIVE.search(sides[0]) and _ZERO.fullmatch(sides[-1]))


def has_derivative(text: str) -> bool:
    return bool(_DERIVATIVE.search(text))


def spelling_of(text: str) -> tuple[str, ...]:
    """A key that is the same however a relation is typed."""
    with suppress(NotationError):
        return tuple(token.text for token in tokenize(text) if token.text not in ("{", "}"))
    return (text,)


@dataclass
class Declared:
    """What the context lines have said so far."""

    timeout: float
    context: Context = field(default_factory=Context)
    fuller: list[Context] = field(default_factory=list)  # the same, with more of the standard definitions
    given: set[tuple[str, ...]] = field(default_factory=set)  # relations that are conditions wherever they stand
    premise: tuple[str, str] | None = None  # the condition that rows may follow from, and where it stands
    _sizes: set[Term] = field(default_factory=set)  # definitions of sizes, which the context holds as assumptions

    def add(self, line: str, origin: str) -> None:
        """Take in a let, define, assume or given line. Raises `NotationError`."""
        keyword, *words = line.split()
        if keyword == "given":
            self.given.add(spelling_of(" ".join(words)))
            return
        before, self.context = self.context, read_context([line], self.context, origin)
        fuller, self.fuller = self.fuller, []
        for context in fuller:
            with suppress(NotationError):
                self.fuller.append(read_context([line], context, origin))
        if keyword == "define":
            self._sizes.update(self.context.assumptions[len(before.assumptions) :])

    def use_standard_notation(self) -> None:
        from .standard_notation import standard_contexts

        self.context, *self.fuller = standard_contexts(self.context)

    def knows(self, text: str) -> bool:
        """Whether all the names in a formula are declared."""
        letters = {item.value.data for declared in self.context.declarations.values() for item in declared.ranges}
        names = [mention.name for mention in mentions(tidy(text)) if mention.name.latex() not in {*letters, "\\pi"}]
        return all(is_known(name, self.context) for name in names)

    def _is_setting(self, statement: Term, context: Context) -> bool:
        """Whether a relation only picks a value, as in k = 1, p = 2, n > p or π = 0.3."""
        sides = statement.args[:2]
        if any(side.is_statement for side in sides) or statement.op is Op.APPROX:
            return False
        if any(side.op is Op.INDEX for side in sides) or (statement.op is Op.EQ and build.PI in sides):
            return True
        if statement.op is Op.EQ and all(side.op is Op.NUMBER for side in sides):
            return True
        lone_count = any(side.op is Op.SYMBOL and context.kind(side) is Kind.COUNT for side in sides)
        plain = all(
            side.op is Op.NUMBER or (side.op is Op.SYMBOL and context.kind(side) is Kind.COUNT) for side in sides
        )
        return lone_count and plain and not any(set(symbols(item)) & set(sides) for item in context.assumptions)

    def outcome(self, text: str, lemmas: Sequence[Any], defining: bool = False) -> Outcome:
        """`defining` says that the sign is :=. Raises `NotationError`."""
        reading = readings(text, self.context, OPEN_DOUBTS)[0]
        statement = reading.term
        left = statement.args[0] if statement.op is Op.EQ else None
        restated = left and any(a.op is Op.NAMED and a.args[0] is b for a, b in (statement.args, statement.args[::-1]))
        if restated or statement in self._sizes or (defining and left and left.op is not Op.NAMED):
            return Passed("definition")
        if statement.is_statement and self._is_setting(statement, reading.context):
            return Passed("condition")
        verdict = check_text(text, self.context, self.timeout, lemmas)
        for context in self.fuller:
            if (
                verdict.status is Status.REFUTED
                and (other := check_text(text, context, self.timeout, lemmas)).status is not Status.INVALID
            ):
                verdict = other
        if verdict.status is not Status.REFUTED:
            return verdict
        if not symbols(statement) and (by_habit := self._read_otherwise(text)) is not None:
            return by_habit
        if figures_in(statement):
            return self._with_figures(text, statement, reading.context)
        if self.premise is None:
            return verdict
        verdict = check_text(text, read_context([f"assume {self.premise[0]}"], self.context), self.timeout, lemmas)
        return replace(verdict, notes=(*verdict.notes, f"given {self.premise[1]}"))

    def _read_otherwise(self, text: str) -> Outcome | None:
        """False arithmetic may be true by a habit of writing that the claim language does not share."""
        for pattern, replacement, note in _HABITS:
            other, count = pattern.subn(replacement, text)
            if not count:
                continue
            verdict = check_text(other, self.context, self.timeout)
            if verdict.status in (Status.PROVED, Status.TESTED):
                return replace(verdict, notes=(*verdict.notes, note))
            if verdict.statement and is_rounded(verdict.statement, self.context, self.timeout):
                return Passed("rounded", note)
        return None

    def _with_figures(self, text: str, statement: Term, context: Context) -> Outcome:
        if is_rounded(statement, context, self.timeout):
            return ROUNDED
        verdict = check_text(text, self.context, self.timeout)
        if statement.op is Op.EQ and statement.args[1].op is Op.DECIMAL and not symbols(statement):
            printed = decide(build.relation(Op.APPROX, *statement.args), context, self.timeout)
            return replace(verdict, message=printed.message) if printed.status is Status.REFUTED else verdict
        return verdict

    def ends(self, text: str, links: Sequence[Verdict], lemmas: Sequence[Any]) -> Verdict | None:
        """The verdict on a whole chain, if it fares worse than every link. Links with no side conditions compose."""
        if any(link.status is not Status.PROVED or link.notes for link in links) or not any(
            link.conditions for link in links
        ):
            return None
        verdict = check_text(text, self.context, self.timeout, lemmas)
        return verdict if verdict.message.startswith("between the two ends") else None
