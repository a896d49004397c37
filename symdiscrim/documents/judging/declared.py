"""Context lines, and the verdict on a relation among the names that they declare."""

from __future__ import annotations

import re
from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from ...language import OPEN_DOUBTS, Name, NotationError, is_known, read_context, readings
from ...language.layout import parse
from ...language.references import EXPECTATIONS, IDENTITIES
from ...language.tree import Node, Syntax
from ...terms import Context, Kind, Op, Term, build, symbols
from ...verdicts import Status, Verdict, check_text, decide
from ..page.lines import Relation
from ..page.mentions import bound_by
from ..page.page import Page
from .outcomes import ROUNDED, Outcome, Passed
from .rounding import figures_in, is_rounded

_BUILT_IN = (*EXPECTATIONS, *IDENTITIES, r"\mathcal{N}", r"\pi", "e")
_HABITS = [
    (re.compile(r"^(.*\b100\b[^%]*)\\%$"), r"\1", "the factor 100 was read as turning a share into a percentage"),
    (re.compile(r"^([^%]*)\\%$"), r"\1", "the percent sign was read as a unit"),
    (re.compile(r"\\log(?![_a-z])"), r"\\log_{10} ", "the logarithm was read to base 10"),
    (re.compile(r"\\log(?![_a-z])"), r"\\log_{2} ", "the logarithm was read to base 2"),
    (re.compile(r"(\d+) ?(\\[dt]?frac ?(?:\{\d+\}|\d){2})"), r"(\1 + \2)", "a whole number and a fraction were added"),
    (re.compile(r"(?<=\d)\{,\}(?=\d)"), ".", "the comma was read as a decimal mark"),
]


@dataclass
class Declared:
    """What the context lines have said so far."""

    page: Page
    timeout: float
    context: Context = field(default_factory=Context)
    fuller: list[Context] = field(default_factory=list)  # the same, with more of the standard definitions
    given: set[Hashable] = field(default_factory=set)  # relations that are conditions wherever they stand
    premise: tuple[str, str] | None = None  # the condition that rows may follow from, and where it stands
    _sizes: set[Term] = field(default_factory=set)  # definitions of sizes, which the context holds as assumptions

    def add(self, line: str, origin: str) -> None:
        """Take in a let, define, assume or given line. Raises `NotationError`."""
        keyword, *words = line.split()
        if keyword == "given":
            self.given.update(clause.tree.key for clause in parse(" ".join(words)))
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

    def is_given(self, relation: Relation) -> bool:
        sign = Node(Syntax.SIGN, "=" if relation.is_equation else relation.sign.text)
        return Node(Syntax.CHAIN, "", [relation.left.written, sign, relation.right.written]).key in self.given

    def knows(self, *trees: Node) -> bool:
        """Whether all the names in these trees are declared."""
        letters = {item.value.data for declared in self.context.declarations.values() for item in declared.ranges}
        for tree in trees:
            bound = {name for node in tree.walk() if node.kind is Syntax.BINDER for name in bound_by(node)}
            limits = {
                node.children[1].text
                for node in tree.walk()
                if node.kind is Syntax.BINDER and self.context.declarations
            }
            for mention in self.page.names.mentions(tree):
                name = mention.name
                is_exempt = name.latex() in (*letters, *bound, *limits) or (
                    name.stem in _BUILT_IN and (not name.sub or name.stem == "I")
                )
                if not is_exempt and not self._is_declared(name):
                    return False
        return True

    def _is_declared(self, name: Name) -> bool:
        """A prime that the page takes for part of a name may be a transpose of a declared one."""
        if not (self.context.declarations or self.context.definitions):
            return False
        plain = name._replace(sup=tuple(script for script in name.sup if script != ("'",)))
        with suppress(NotationError):
            return (
                is_known(name, self.context)
                or is_known(plain, self.context)
                or (bool(name.sub) and self._is_entry(plain))
            )
        return False

    def _is_entry(self, name: Name) -> bool:
        return all(mark in "ijkl," for mark in name.sub) and is_known(name._replace(sub=()), self.context)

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
