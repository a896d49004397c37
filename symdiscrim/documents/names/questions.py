r"""What a relation asks, as ordinary statements. `+ const`, `\arg\max` and `\propto` say that a gap does not vary."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple

from ...notation import read_name, to_latex
from ...terms import Context, Kind, Op, ShapeError, Term, build, fresh_index, rewrite, substitute, symbols, unfold
from .mentions import closing
from .page import Side
from .setting import without_roots

_ARG = r"(?:\\arg ?|\\text\{arg\}|arg ?)\\?(?P<a>max|min)|\\text\{arg\W*(?P<b>max|min)\}|\\arg(?P<c>max|min)"
_ARGUMENT = re.compile(rf"\{{?(?:{_ARG})\}}?")
_UNDERSET = re.compile(r"\\underset\s*\{((?:[^{}]|\{[^{}]*\})*)\}")
_FIRST_NAME = re.compile(r"\\(?:mathbf|boldsymbol)\{[^{}]*\}|\\(?!le|in)[A-Za-z]+|[A-Za-z]")


class Mode(Enum):
    PLAIN = auto()
    CONSTANT = auto()  # the sides differ by a constant
    SAME_BEST = auto()  # the sides have the same maximiser, or the same minimiser
    OPPOSITE_BEST = auto()  # the maximiser of one is the minimiser of the other


class Statement(NamedTuple):
    term: Term
    context: Context
    note: str = ""


@dataclass(frozen=True)
class Question:
    """`variable` is the one that a maximum is taken over, if the text says."""

    sides: tuple[str, ...]
    sign: str
    mode: Mode = Mode.PLAIN
    variable: str = ""

    @property
    def text(self) -> str:
        return f" {self.sign} ".join(self.sides)

    def statements(self, term: Term, context: Context) -> list[Statement]:
        """Statements of which any one settles the question."""
        term = without_roots(term)
        scalar_ratio = term.op is Op.PROPTO and len(term.args) == 2 and term.args[0].is_scalar
        if self.mode is Mode.PLAIN and not scalar_ratio:
            return [Statement(term, context)]
        if len(term.args) != 2 or not term.args[0].is_scalar:
            return []
        left, right = term.args
        found = []
        for variable in self._variables(left, right, context):
            with suppress(ShapeError):
                for words, gap in self._gaps(left, right, scalar_ratio):
                    moved, wider = _moved(gap, variable, context)
                    found.append(Statement(build.relation(Op.EQ, gap, moved), wider, f"{words} {to_latex(variable)}"))
                if self.is_about_best and variable.op is Op.INDEX:
                    found.append(self._same_order(left, right, variable, context))
        points = [item for item in _varying(right, context) if item.op is Op.SYMBOL and _is_point(item)]
        if self.mode is Mode.CONSTANT and not self.variable and len(points) > 1:
            moved, wider = build.sub(left, right), context
            for point in points:
                moved, wider = _moved(moved, point, wider)
            statement = build.relation(Op.EQ, build.sub(left, right), moved)
            found.append(Statement(statement, wider, "the sides differ by a term that is free of the points"))
        return found

    @property
    def is_about_best(self) -> bool:
        return self.mode in (Mode.SAME_BEST, Mode.OPPOSITE_BEST)

    def _gaps(self, left: Term, right: Term, proportional: bool) -> list[tuple[str, Term]]:
        """Terms that settle the question by not varying. Between logarithms, ∝ is often written for `+ const`."""
        difference = ("the sides differ by a term that is free of", build.sub(left, right))
        if proportional:
            return [("the ratio of the sides is free of", build.div(left, right))] + [difference] * (left.op is Op.LOG)
        if not self.is_about_best:
            return [difference]
        one, two = (build.number(weight if self.mode is Mode.SAME_BEST else -weight) for weight in (1, 2))
        pairs = [(left, right), (build.log(left), right), (left, build.log(right)), (build.log(left), build.log(right))]
        scaled = [(build.mul(weight, a), b) for weight in (one, two) for a, b in pairs]
        scaled += [(a, build.mul(two, b)) for a, b in pairs]
        return [("one side is a monotone function of the other, as both depend on", build.sub(a, b)) for a, b in scaled]

    def _same_order(self, left: Term, right: Term, index: Term, context: Context) -> Statement:
        """Both sides prefer the same one of any two classes."""
        other = fresh_index(index, {*left.walk(), *right.walk()})
        signs = (Op.GT, Op.GT if self.mode is Mode.SAME_BEST else Op.LT)
        prefer = [
            build.relation(op, side, substitute(side, {index: other}))
            for op, side in zip(signs, (left, right), strict=True)
        ]
        return Statement(build.connective(Op.IFF, *prefer), context, "the sides put the classes in the same order")

    def _variables(self, left: Term, right: Term, context: Context) -> list[Term]:
        """What may be varying: it occurs on both sides. Best is one that every term of the shorter side holds."""
        shared = [item for item in _varying(right, context) if _holds(left, item)]
        if self.variable:
            wanted = read_name(self.variable).stem
            return [
                item for item in shared if (item.data if item.op is Op.INDEX else read_name(item.data).stem) == wanted
            ][:1]
        indices = [item for item in shared if item.op is Op.INDEX]
        if self.is_about_best and indices:
            return indices[:1]
        for side in (right, left):
            if throughout := [item for item in shared if all(_holds(part, item) for part in _summands(side))]:
                return throughout[:4]
        return (indices or shared)[:4]


def _is_point(symbol: Term) -> bool:
    return read_name(symbol.data).stem == "x"


def _summands(term: Term) -> Iterator[Term]:
    if term.op is Op.ADD:
        yield from (part for arg in term.args for part in _summands(arg))
    elif term.has(Op.SYMBOL):
        yield term


def _varying(term: Term, context: Context) -> list[Term]:
    names = {item.data: context.declarations[item.data] for item in symbols(unfold(term))}
    return [
        *sorted(term.free_indices, key=repr),
        *[item.symbol for item in names.values() if item.kind is not Kind.COUNT],
    ]


def _holds(term: Term, variable: Term) -> bool:
    if variable.op is Op.INDEX:
        return variable in term.free_indices
    return any(item.data == variable.data for item in symbols(unfold(term)))


def _moved(term: Term, variable: Term, context: Context) -> tuple[Term, Context]:
    """The term at another value of the variable, which a new name stands for."""
    if variable.op is Op.INDEX:
        return substitute(term, {variable: fresh_index(variable, set(term.walk()))}), context
    name = read_name(variable.data)
    other = name._replace(stem=rf"\check{{{name.stem}}}").latex()

    def renamed(item: Term) -> Term:
        return (
            build.symbol(other, item.shape, item.args[2:])
            if item.op is Op.SYMBOL and item.data == variable.data
            else item
        )

    declaration = context.declarations[variable.data]
    wider = context.declare(replace(declaration, symbol=renamed(declaration.symbol)))
    return rewrite(unfold(term), renamed), wider


def best_argument(side: Side, typed: str = "") -> tuple[str, str, str] | None:
    r"""For \arg\max_k f: "max", k and f."""
    match = _ARGUMENT.match(side.text)
    if not match:
        return None
    rest, under = side.text[match.end() :], _UNDERSET.search(typed)
    script = under[1] if under else ""
    if rest.startswith("_"):
        token = _FIRST_NAME.match(rest, 1)
        end = closing(rest, 1) if rest.startswith("_{") or not token else token.end()
        script, rest = rest[1:end], rest[end:]
    variable = _FIRST_NAME.search(script)
    return match["a"] or match["b"] or match["c"], variable[0] if variable else "", rest.strip()


def question_of(left: Side, sign: str, right: Side, typed: str = "") -> Question:
    first, second = best_argument(left, typed), best_argument(right, typed)
    if first and second and sign == "=":
        mode = Mode.SAME_BEST if first[0] == second[0] else Mode.OPPOSITE_BEST
        return Question((first[2], second[2]), sign, mode, first[1])
    sign = "=" if sign in (":=", "=:") else sign
    return Question(
        (left.text, right.text), sign, Mode.CONSTANT if sign == "=" and (left.loose or right.loose) else Mode.PLAIN
    )
