"""Theorems and mistakes, laid out as a page."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ..language import context_lines, read, read_claim
from ..terms import Context, Definition, Op, Term
from ..verdicts import Status, Verdict
from . import wording
from .authoring import Mistake, Theorem
from .checking import NotProved, check_mistake, check_theorem
from .conditions import side_conditions
from .house import HouseStyle, Printer, StyleError, unused_renames
from .page import Block, Chain, Comments, Emphasis, Heading, Math, Paragraph, Reference, Span, Statement, Subheading
from .reading import Derivation, read_theorem
from .settings import read_setting, used_by
from .shelf import Chapter, is_in_book

if TYPE_CHECKING:
    from .worked import WorkedTable


class Layout:
    """Numbers the theorems as it goes, and writes a definition out only where its chapter first needs it."""

    def __init__(self, house: HouseStyle, table: WorkedTable | None = None) -> None:
        self._house = house
        self._table = table
        self._numbers: dict[Theorem, str] = {}
        self._defined: dict[str, str] = {}
        self._printers: list[Printer] = []

    def book(self, chapters: Sequence[Chapter]) -> Iterator[Block]:
        for number, chapter in enumerate(chapters, start=1):
            self._defined.clear()
            yield Heading(chapter.title, str(number))
            yield Comments(("reset",))
            yield Paragraph(Printer(_notation_of(chapter), self._house).prose(chapter.introduction))
            for place, item in enumerate(chapter.items, start=1):
                yield from (
                    self._theorem(item, f"{number}.{place}") if isinstance(item, Theorem) else self._mistake(item)
                )
        self._require_renames_used()

    def selection(self, theorems: Sequence[Theorem]) -> Iterator[Block]:
        for number, item in enumerate(theorems, start=1):
            yield from self._theorem(item, str(number))
        self._require_renames_used()

    def claim(self, derivation: Derivation) -> Iterator[Block]:
        """A statement and its proof, with no number and no title."""
        show = self._printer(derivation.context)
        yield from self._setting(show, set(), "Then")
        yield Chain(show(derivation.statement))
        yield from _conditions(show, derivation)
        yield from self._proof(show, derivation, [])

    def _require_renames_used(self) -> None:
        if unused := unused_renames(self._house, self._printers):
            raise StyleError(f"there is no symbol {unused[0]} to rename")

    def _printer(self, context: Context) -> Printer:
        self._printers.append(Printer(context, self._house))
        return self._printers[-1]

    def _theorem(self, theorem: Theorem, number: str) -> Iterator[Block]:
        checked = check_theorem(theorem)
        if not checked.proved:
            raise NotProved(theorem.name, checked.problems)
        self._numbers[theorem] = number
        derivation = read_theorem(theorem)
        show = self._printer(derivation.context)
        cite = [Comments((f"by {theorem.name}",))] if is_in_book(theorem) else []
        yield Comments(("reset", *context_lines(show.context, show.style)))
        own = {part.label for part in derivation.parts if isinstance(part, Definition)}
        blocks = [
            *_paragraphs(show, theorem.meaning),
            *self._setting(show, own, "Then"),
            *cite,
            Chain(show(derivation.statement)),
            *_conditions(show, derivation),
        ]
        yield Statement(theorem.name, number, theorem.title, tuple(blocks))
        yield from self._proof(show, derivation, cite)
        if self._table:
            yield from self._table.example(theorem, derivation, show)

    def _setting(self, show: Printer, later: set[str], leading_on: str) -> Iterator[Block]:
        spans = wording.declarations(show)
        return self._definitions(show, later, spans, leading_on)

    def _definitions(self, show: Printer, later: set[str], spans: list[Span], leading_on: str) -> Iterator[Block]:
        """The definitions and the hypotheses, between an opening and the word that leads to the claim."""
        context = show.context
        equations = {label: wording.equation(show, item) for label, item in context.definitions.items()}
        equations = {label: text for label, text in equations.items() if label not in later}
        new = {label: text for label, text in equations.items() if self._defined.get(label) != text}
        known = [[Math(text.partition(" = ")[0])] for label, text in equations.items() if label not in new]
        for name in (*context.declarations, *later):
            self._defined.pop(name, None)
        self._defined.update(new)
        if known:
            spans += [" Define ", *wording.listed(known), " as before."]
        for word, formulas in ("Put", list(new.values())), ("Suppose that", list(map(show, context.assumptions))):
            if formulas:
                yield Paragraph((*spans, " " * bool(spans) + word))
                yield from wording.packed(formulas)
                spans = []
        yield Paragraph((*spans, " " * bool(spans) + leading_on))

    def _proof(self, show: Printer, derivation: Derivation, cite: list[Comments]) -> Iterator[Block]:
        spans: list[Span] = [Emphasis("Proof.")]
        equations: list[str] = []
        for part in (*derivation.parts, ""):
            if isinstance(part, Definition):
                equations.append(wording.equation(show, part))
                continue
            if equations:
                yield Paragraph((*spans, " " * bool(spans) + "Write"))
                yield from wording.packed(equations)
                spans, equations = ["Then"] if isinstance(part, tuple) else [], []
            if isinstance(part, str):
                spans += [" "] * bool(spans and part) + list(show.prose(part))
            else:
                yield from [Paragraph(tuple(spans))] * bool(spans)
                yield from cite
                yield wording.chain(show, part, self._numbers)
                spans = []
        if not derivation.links:
            spans.append(" The kernel checks the statement as it stands.")
        yield Paragraph(tuple(spans), ends_proof=True)

    def _mistake(self, mistake: Mistake) -> Iterator[Block]:
        refutation, correction = check_mistake(mistake)
        if refutation.status is not Status.REFUTED or correction.status is not Status.PROVED:
            raise NotProved(mistake.name, [f"it is {refutation.status}, and its correction is {correction.status}"])
        reading = read(mistake.statement, read_setting(mistake.setting))
        show = self._printer(used_by([reading.term], reading.context))
        yield Subheading(mistake.title)
        yield Comments(("reset", *context_lines(show.context, show.style)))
        yield from _paragraphs(show, mistake.meaning)
        yield from self._setting(show, set(), "The false claim is")
        yield Chain(show(reading.term), skipped=True)
        yield from _counterexample(show, mistake.case, refutation)
        yield Paragraph((Emphasis("Effect."), " ", mistake.effect()))
        if isinstance(mistake.correction, str):
            yield Paragraph((Emphasis("Correction."),))
            yield Chain(show(read_claim(mistake.correction, reading.context)))
            return
        derivation = read_theorem(mistake.correction)
        show = self._printer(used_by([derivation.statement], derivation.context))
        reference = Reference(mistake.correction.name, self._numbers[mistake.correction])
        yield Comments(("reset", *context_lines(show.context, show.style)))
        yield from self._definitions(show, set(), [Emphasis("Correction."), " This is ", reference, "."], "Then")
        yield Comments((f"by {mistake.correction.name}",))
        yield Chain(show(derivation.statement))


def _notation_of(chapter: Chapter) -> Context:
    """The names that a chapter's introduction may use."""
    contexts = [read_theorem(item).context for item in reversed(chapter.items) if isinstance(item, Theorem)]
    return Context({name: item for context in contexts for name, item in context.declarations.items()})


def _paragraphs(show: Printer, prose: str) -> Iterator[Block]:
    return iter([Paragraph(show.prose(prose))] * bool(prose))


def _conditions(show: Printer, derivation: Derivation) -> Iterator[Block]:
    items = [[Math(show(item), skipped=True)] for item in side_conditions(derivation)]
    if items:
        yield Paragraph(("provided that ", *wording.listed(items), "."))


def _counterexample(show: Printer, case: Sequence[str], verdict: Verdict) -> Iterator[Block]:
    equations = [equation.partition("=") for equation in case]
    items = [f"{show.formula(name).latex} ={value}" for name, _, value in equations]
    items += [f"{index} = {value}" for index, value in (verdict.witness or {}).get("indices", {}).items()]
    opening: list[Span] = [Emphasis("Counterexample.")]
    if items:
        yield Paragraph((*opening, " Take"))
        yield from wording.packed(items, skipped=True)
        opening = []
    sides = wording.listed([[f"{label} is ", Math(_value(value))] for label, value in verdict.sides])
    if verdict.statement and verdict.statement.op in (Op.IMPLIES, Op.IFF):
        sides = ["they read ", *wording.listed([[_at(verdict, part)] for part in verdict.statement.args])]
    reason = verdict.message[0].upper() + verdict.message[1:]
    yield Paragraph((*opening, " " * bool(opening) + reason, *([": ", *sides] if sides else []), "."))


def _at(refutation: Verdict, relation: Term) -> Math:
    left, right = (_value(refutation.example.value(side)) for side in relation.args[:2])
    return Math(f"{left} {wording.sign(relation)} {right}", skipped=True)


def _value(value: object) -> str:
    if not isinstance(value, list):
        return str(value).replace("…", r"\ldots")
    if len(value) == len(value[0]) == 1:
        return _value(value[0][0])
    return r"\begin{pmatrix} " + r" \\ ".join(" & ".join(map(_value, row)) for row in value) + r" \end{pmatrix}"
