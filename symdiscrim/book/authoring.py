"""Writing theorems. Nothing here reads or checks them, so importing a file of theorems costs next to nothing."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..formulas import Formula


@dataclass(frozen=True)
class Step:
    text: str
    reasons: tuple[Theorem | Formula | str, ...]


@dataclass
class Calculation:
    """A chain. One that shows where an extremum is attained opens with that point, not with an expression."""

    first: str
    steps: list[Step] = field(default_factory=list)
    attains: bool = False


@dataclass(frozen=True)
class Abbreviation:
    definition: str


class Proof:
    """Collects the lines of a derivation."""

    def __init__(self) -> None:
        self.entries: list[str | Calculation | Abbreviation] = []

    def say(self, prose: str) -> None:
        """Words for the reader, with formulas between dollar signs. They prove nothing."""
        self.entries.append(prose)

    def define(self, *definitions: str) -> None:
        """Name expressions for the lines that follow, as in `u = x - m`."""
        self.entries += map(Abbreviation, definitions)

    def start(self, first: str) -> None:
        """Open a chain with an expression, or with a relation if arrows are to follow."""
        self.entries.append(Calculation(first))

    def step(self, text: str, by: Theorem | Formula | str | Sequence[Theorem | Formula | str] = ()) -> None:
        """Go on with a relation sign or an arrow, and what follows it. `by` gives theorems, formulas or words."""
        if not self.entries or not isinstance(self.entries[-1], Calculation):
            raise ValueError(f"the step {text!r} continues no chain: call start() before it")
        self.entries[-1].steps.append(Step(text, tuple(by) if isinstance(by, list | tuple) else (by,)))  # type: ignore[arg-type]

    def attained_at(self, point: str = "", **named: str) -> None:
        """Say where the theorem's extremum is reached. Steps may follow, to work out the value there."""
        points = [point] * bool(point) + list(named.values())
        if len(points) != 1:
            raise ValueError("attained_at() takes one point")
        self.entries.append(Calculation(points[0], attains=True))


@dataclass(frozen=True, eq=False)
class Setting:
    """A context: the catalog formulas that it speaks of, then its own lines.

    Besides `let`, `define` and `assume`, a line `take d = m_1 - m_2` fixes a symbol that the formulas leave free.
    `example` says what the names stand for in a worked example, in the notation of a table.
    """

    lines: Sequence[str] = ()
    about: Sequence[Formula] = ()
    example: Mapping[str, str] = field(default_factory=dict)
    fast_form: Formula | None = None  # whose obligation gives the context, in place of `about`

    def extended(self, *lines: str, about: Iterable[Formula] = (), example: Mapping[str, str] | None = None) -> Setting:
        return Setting(
            (*self.lines, *lines), (*self.about, *about), {**self.example, **(example or {})}, self.fast_form
        )


@dataclass(frozen=True, eq=False, repr=False)
class Theorem:
    name: str
    title: str
    meaning: str
    statement: str
    setting: Setting
    entries: tuple[str | Calculation | Abbreviation, ...]

    @property
    def about(self) -> Sequence[Formula]:
        return self.setting.about

    @property
    def cites(self) -> list[Theorem]:
        steps = [step for entry in self.entries if isinstance(entry, Calculation) for step in entry.steps]
        return list(dict.fromkeys(item for step in steps for item in step.reasons if isinstance(item, Theorem)))

    def __repr__(self) -> str:
        return f"<theorem {self.name}: {self.statement}>"

    def _repr_html_(self) -> str:
        from .rendering import display

        return display(self)


@dataclass(frozen=True, eq=False)
class Mistake:
    """A false formula that is often printed. `effect` works out, from real data, a sentence on its harm."""

    name: str
    title: str
    meaning: str
    statement: str
    setting: Setting
    case: tuple[str, ...]  # equations that fix each name, at a counterexample small enough to check by hand
    correction: Theorem | str  # or a claim in the same context
    effect: Callable[[], str]


def _setting(context: Setting | Sequence[str]) -> Setting:
    return context if isinstance(context, Setting) else Setting(_lines(context))


def _lines(lines: Sequence[str]) -> tuple[str, ...]:
    return tuple(lines.strip().splitlines() if isinstance(lines, str) else lines)


def _described(function: Callable[..., object], title: str) -> tuple[str, str, str]:
    name = function.__name__
    return name, title or name.replace("_", " ").capitalize(), inspect.getdoc(function) or ""


def theorem(
    statement: str,
    context: Setting | Sequence[str] = (),
    *,
    about: Iterable[Formula] = (),
    assume: Sequence[str] = (),
    example: Mapping[str, str] | None = None,
    title: str = "",
) -> Callable[[Callable[[Proof], None]], Theorem]:
    """Turn a function that writes a proof into a theorem. Its docstring says what the theorem means."""

    def decorate(write: Callable[[Proof], None]) -> Theorem:
        proof = Proof()
        write(proof)
        hypotheses = [f"assume {line}" for line in _lines(assume)]
        setting = _setting(context).extended(*hypotheses, about=about, example=example)
        return Theorem(*_described(write, title), statement, setting, tuple(proof.entries))

    return decorate


def agreement(
    fast_form: Formula, *, example: Mapping[str, str] | None = None, title: str = ""
) -> Callable[[Callable[[Proof], None]], Theorem]:
    """Like `theorem`, for the statement that the catalog itself makes: that a formula `equals` its textbook form."""
    from ..formulas import obligation
    from ..language import to_latex

    setting = Setting(about=[fast_form], fast_form=fast_form)
    return theorem(to_latex(obligation(fast_form)[0]), setting, example=example, title=title)


def mistake(
    statement: str, context: Setting | Sequence[str] = (), *, case: str = "", correction: Theorem | str, title: str = ""
) -> Callable[[Callable[[], str]], Mistake]:
    """Turn a function that measures the effect of a false formula into an entry of the chapter of mistakes."""

    def decorate(effect: Callable[[], str]) -> Mistake:
        equations = tuple(filter(None, map(str.strip, case.split(";"))))
        return Mistake(*_described(effect, title), statement, _setting(context), equations, correction, effect)

    return decorate
