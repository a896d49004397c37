"""Steps that the search has found. They are written out, as a certificate, only if the proof needs them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..kernel.certificate import Writer
from ..kernel.normal import Algebra
from ..kernel.signs import NIL, POS
from ..kernel.words import Form
from ..terms import ONE, Term

Lazy = Term | Form | Callable[[], Term | Form] | None  # None is the scalar 1


@dataclass(eq=False, slots=True)
class Step:
    """`form` is in one of `states`. The rule "evident" writes nothing: the kernel sees it, given the `needs`."""

    rule: str
    args: Sequence[Any]
    needs: Sequence[Step | None]
    form: Form
    states: int = NIL
    owner: object = None
    inner: list[Step] = field(default_factory=list)  # the steps of a branch

    @property
    def strict(self) -> bool:
        return self.states == POS


Part = tuple[Lazy, Step, bool, Lazy]  # left · zero · right, with the zero transposed or not


class Script:
    """Numbers the steps in the order in which the kernel will meet them."""

    def __init__(self, algebra: Algebra, writer: Writer, indices: dict[Term, Step]) -> None:
        self.algebra, self.writer, self.indices = algebra, writer, indices
        self.lemmas: list[Any] = []

    def write(self, steps: Sequence[Step], numbers: dict[Step, int] | None = None, start: int = 0) -> list[Any]:
        numbers, lines = dict(numbers or {}), list[Any]()

        def cite(value: Lazy) -> int:
            made = value() if callable(value) else value
            term = self.algebra.term(made) if isinstance(made, Form) else made or ONE
            emit([self.indices.get(index) for index in sorted(term.free_indices, key=repr)])
            return self.writer.term(term)

        def line(step: Step) -> list[Any]:
            match step.rule:
                case "combine" | "trace":
                    return [step.rule, *[[cite(a), numbers[zero], turned, cite(b)] for a, zero, turned, b in step.args]]
                case "axiom":
                    return [step.rule, step.args[0], *map(cite, step.args[1:])]
                case "index":
                    return [step.rule, self.writer.term(step.args[0]), *map(cite, step.args[1:])]
                case "lemma":
                    certificate, values = step.args
                    if certificate not in self.lemmas:
                        self.lemmas.append(certificate)
                    pairs = [[self.writer.term(name), cite(value)] for name, value in values.items()]
                    return [step.rule, self.lemmas.index(certificate), *pairs]
                case "show":
                    statement = cite(step.args[0])
                    return [step.rule, statement, self.write(step.inner, numbers, start + len(lines))]
            return [step.rule, *map(cite, step.args)]

        def emit(wanted: Sequence[Step | None]) -> None:
            stack = [(step, False) for step in reversed(wanted) if step]
            while stack:
                step, ready = stack.pop()
                if step in numbers:
                    continue
                if not ready:
                    stack += [(step, True), *[(need, False) for need in reversed(step.needs) if need]]
                    continue
                if step.rule != "evident":
                    lines.append(line(step))
                numbers[step] = start + len(lines) - 1

        emit(steps)
        return lines


def borrowed(steps: Sequence[Step], owner: object) -> list[Step]:
    """The steps of enclosing branches on which these rest."""
    found, seen, stack = [], set(), list(steps)
    while stack:
        step = stack.pop()
        if step not in seen:
            seen.add(step)
            if step.owner is owner:
                stack += [need for need in step.needs if need]
            else:
                found.append(step)
    return found
