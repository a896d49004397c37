"""No proof can fault a definition. So one that has the names of a standard formula is compared with it by evaluation.

It is warned of only if it fits none, and one small edit makes it fit.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import permutations
from typing import NamedTuple

from ... import arithmetic
from ...budget import Budget
from ...exact import Evaluator, Undefined, Unknown
from ...language import NotationError, read_context, read_term
from ...language.references import NORMALS
from ...language.tree import Node, Syntax, unbraced
from ...refute import draw_point, moods
from ...terms import ONE, Context, Kind, Op, ShapeError, Term, build, substitute, symbols, unfold
from ..meaning.plans import Plan
from ..meaning.statements import Meaning, Sides, meaning_of
from ..meaning.symbols import Symbol
from ..page.conventions import data, letters, says
from ..page.facts import Property
from ..page.lines import Line, Relation, Side, relations_of
from ..page.page import Page
from .near_misses import MAX_CHARACTERS, edits, sides_of, slips_of, tree_of

POINTS = 8
TOLERANCE = 1e-9
_SIZES = (3, 5, 7, 4, 6)

Values = list[float]


class Departure(NamedTuple):
    node: Node
    message: str
    repair: str = ""


@dataclass(frozen=True)
class Standard:
    """An entry of `standard.toml`. `shared` says that the covariance is common to all the classes."""

    name: str
    formula: str
    free: Sequence[str] = ()
    scaled: bool = False
    log: bool = False
    cue: str = ""
    rule: bool = False
    shared: bool = False
    optimum: str = ""
    is_defined: bool = False  # it is compared only with the definition of a name
    letters: str = ""  # of that name


@cache
def standards() -> list[Standard]:
    return [Standard(**entry) for entry in data("standard")["formulas"]]


@cache
def _terms(texts: tuple[str, ...], is_scalar: bool) -> list[Term]:
    vector, matrix = ("real", "positive") if is_scalar else ("vector(p)", "spd(p)")
    context = read_context(["let p: count", f"let x, a, b: {vector}", f"let S, R: {matrix}", "let u, v, s: positive"])
    return [read_term(text, context) for text in texts]


class Comparison:
    """The names of one formula, cast in the parts of the standard ones, and some points at which to compare them."""

    def __init__(self, page: Page, meaning: Meaning, value: Term, budget: Budget) -> None:
        self.page, self.meaning, self.budget = page, meaning, budget
        known = meaning.reader.symbols.by_name
        self.cast: dict[str, list[Symbol]] = {part: [] for part in "xaSus?"}
        self.has_others = False
        for item in symbols(unfold(value)):
            symbol = known.get(item.data)
            if meaning.context.kind(item) is Kind.COUNT:
                # The size of a class, under a logarithm, stands for its prior.
                self.cast["u"] += [symbol] if symbol and symbol.spelling.slots and value.has(Op.LOG) else []
            elif symbol is None:
                self.has_others = True
            else:
                self.cast[self._part(symbol)].append(symbol)
        if len(self.cast["x"]) == 2 and not self.cast["a"]:
            self.cast["a"] = [item for item in self.cast["x"] if item.spelling.slots]
            self.cast["x"] = [item for item in self.cast["x"] if not item.spelling.slots]

    def _part(self, symbol: Symbol) -> str:
        if symbol.mention is None or symbol.indices:
            return "?"
        name, shape = symbol.mention.name, self.meaning.reader.sizes.resolve(symbol.term).shape
        stated = self.page.properties(symbol.mention, self.meaning.reader.at.line)
        if symbol.mention.arguments:
            return (
                "u"
                if symbol.mention.is_probability and len(symbol.mention.items) == 1 and symbol.spelling.slots
                else "?"
            )
        if shape[1] is not ONE:
            is_inverted = name.stem in self.page.inverted and symbol.nature.kind is Kind.MATRIX
            return "S" if shape[0] is shape[1] and (symbol.nature.kind is Kind.SPD or is_inverted) else "?"
        if name.letter in letters("means") or name.stem.startswith(r"\bar") or Property.MEAN in stated:
            return "a"
        if shape[0] is not ONE or name.letter in letters("observations"):
            return "x"
        if name.letter in letters("priors") or Property.PRIOR in stated:
            return "u"
        if name.letter in letters("deviations"):
            return "s"
        return "u" if symbol.spelling.slots and build.log(symbol.term) in self.meaning.statement.walk() else "?"

    @cached_property
    def points(self) -> list[Evaluator]:
        context = self.meaning.context
        matrices = [
            item for item in context.declarations.values() if item.name in [one.term.data for one in self.cast["S"]]
        ]
        context = context.declare(*[item.__class__(item.symbol, Kind.SPD) for item in matrices])
        counts = [name for name, item in context.declarations.items() if item.kind is Kind.COUNT and not item.ranges]
        drawn = [
            draw_point(context, seed, dict(zip(counts, _SIZES, strict=False)), mood=moods.FRACTIONAL)
            for seed in range(POINTS)
        ]
        return [Evaluator(example.point, context, self.budget) for example in drawn if example]

    def values(self, term: Term, log: bool = False) -> Values | None:
        try:
            term = build.log(term) if log else term
            found = [float(entry) for at in self.points for entry in arithmetic.entries(at.value(term, {}))]
        except (Undefined, Unknown, ShapeError, OverflowError):
            return None
        return found if all(map(math.isfinite, found)) and len(self.points) == POINTS else None

    def castings(self, standard: Standard) -> Iterator[list[Values]]:
        """The values of a standard formula and of its free terms, for each way of casting the names in it."""
        resolve, cast = self.meaning.reader.sizes.resolve, self.cast
        vectors = [resolve(item.term) for item in (*cast["x"], *cast["a"], *cast["S"])]
        if cast["?"] or self.has_others or not vectors or len({item.shape[0] for item in vectors}) > 1:
            return
        size = vectors[0].shape[0]
        formula, *free = _terms((standard.formula, *standard.free), size is ONE)
        parts = {item.data for item in symbols(formula)} - {"p"}
        wanted = {"x": {"x"}, "a": {"a", "b"}, "S": {"S", "R"}, "u": {"u", "v"}, "s": {"s"}}
        if any(len(parts & names) != len(cast[part]) for part, names in wanted.items()):
            return
        if standard.shared and any(item.spelling.slots for item in (*cast["S"], *cast["s"])):
            return
        for means in permutations(cast["a"]):
            paired = [
                sorted(
                    cast[part], key=lambda item: item.spelling.indices != (means[0].spelling.indices if means else [])
                )
                for part in "Su"
            ]
            chosen = zip(
                "xabSRuvs",
                _padded(cast["x"], 1)
                + _padded(means, 2)
                + _padded(paired[0], 2)
                + _padded(paired[1], 2)
                + _padded(cast["s"], 1),
                strict=True,
            )
            names = {part: resolve(item.term) for part, item in chosen if item}
            found = [self.values(_renamed(term, names, size)) for term in (formula, *free)]
            if all(found):
                yield [item for item in found if item]


def _padded(items: Sequence[Symbol], length: int) -> list[Symbol | None]:
    return [*items, *[None] * (length - len(items))]


def _renamed(term: Term, names: dict[str, Term], size: Term) -> Term:
    term = substitute(term, {build.symbol("p"): size})
    return substitute(
        term, {item: names[item.data] for item in symbols(term) if item.data in names and item is not size}
    )


def _without(values: Values, basis: Sequence[Values]) -> Values:
    """What is left of some values once their parts along an orthonormal basis are taken off."""
    for unit in basis:
        share = sum(a * b for a, b in zip(values, unit, strict=True))
        values = [a - share * b for a, b in zip(values, unit, strict=True)]
    return values


def scale_of(values: Values, model: Values, free: Sequence[Values]) -> float | None:
    """The c for which the values are c times the model's, but for multiples of the free terms, if there is one."""
    if len(values) != len(model):
        return None
    basis: list[Values] = []
    for term in free:
        rest = _without(term, basis)
        if (length := math.hypot(*rest)) > TOLERANCE:
            basis.append([entry / length for entry in rest])
    own, model = _without(values, basis), _without(model, basis)
    scale = sum(a * b for a, b in zip(own, model, strict=True)) / (math.hypot(*model) ** 2 or 1)
    gap = math.dist(own, [scale * entry for entry in model])
    return scale if gap <= TOLERANCE * math.hypot(*values) and abs(scale) > TOLERANCE else None


Candidates = list[tuple[Standard, list[Values]]]


def _fitting(comparison: Comparison, term: Term, candidates: Candidates) -> Iterator[tuple[Standard, float]]:
    values = {log: comparison.values(term, log) for log in {standard.log for standard, _ in candidates}}
    for standard, (model, *free) in candidates:
        own = values[standard.log]
        scale = scale_of(own, model, free) if own else None
        if scale is not None and (standard.scaled or math.isclose(scale, 1)):
            yield standard, scale


def departure(page: Page, line: Line, context: Context, budget: Budget) -> Departure | None:
    """Of the first formula in a line. Those after it are claims."""
    relations = relations_of(line)
    if line.continues or line.formula.in_theorem or not (relations or line.is_display):
        return None
    at = relations[0] if relations else Relation(line, -1)
    head = page.standings[at].head if relations else None
    is_lone = bool(relations) and page.names.mention(at.left.tree) is not None
    with suppress(NotationError, ShapeError):
        if relations and not is_lone and (found := _of_rule(page, at, context, budget)):
            return found
        if head or is_lone or not relations or (len(line.signs) == 1 and at.left.tree.kind is Syntax.APPLY):
            return _of_value(page, at, at.right if relations else line.sides[0], context, budget)
    return None


def _candidates(comparison: Comparison) -> Candidates:
    return [(standard, values) for standard in standards() for values in comparison.castings(standard)]


def _of_value(page: Page, at: Relation, side: Side, context: Context, budget: Budget) -> Departure | None:
    whole = unbraced(side.tree)
    optimum = whole.text[-3:] if whole.is_a(Syntax.BINDER, r"\argmax", r"\argmin") else ""
    tree = whole.children[2] if optimum else whole
    is_density = (call := page.names.mention(tree)) is not None and call.stem in NORMALS
    if is_density or len(side.text) > MAX_CHARACTERS or len(list(page.names.mentions(tree))) < 2:
        return None
    line, head = at.line, page.names.mention(at.line.sides[0].tree) if at.at >= 0 else None
    for depth in (0, 2):
        meaning = meaning_of(page, at, context, Plan(depth), sides=Sides(tree, Node(Syntax.SIGN, "="), tree))
        value = meaning.statement.args[0]
        comparison = Comparison(page, meaning, value, budget)
        if candidates := _candidates(comparison):
            break
        if not meaning.reader.could_unfold:
            return None
    for standard, scale in _fitting(comparison, value, candidates):
        over_classes = optimum and whole.children[0].text in page.names.indices
        if over_classes and standard.optimum and (standard.optimum == optimum) != (scale > 0):
            other = "min" if optimum == "max" else "max"
            return Departure(
                whole, f"by the {standard.name}, this picks the least likely class; arg {other} picks the likeliest"
            )
        return None
    if optimum:
        return None
    is_log = value.has(Op.EXP) or not value.has(Op.LOG, Op.ADD)
    apt = [
        (standard, values)
        for standard, values in candidates
        if _is_apt(standard, line, head and head.name.letter) and (is_log or not standard.log)
    ]
    if found := _wrong_constant(comparison, value, apt, side):
        return found
    slips = slips_of(page, side.text, meaning)
    for edit in edits(slips, ()) if apt else ():
        budget.spend()
        with suppress(NotationError, ShapeError):
            for standard, _ in _fitting(comparison, meaning.value(tree_of(page, edit.text)), apt):
                return Departure(
                    side.written, f"this differs from the standard formula for the {standard.name}", edit.text
                )
    return None


def _wrong_constant(comparison: Comparison, value: Term, candidates: Candidates, side: Side) -> Departure | None:
    """A density with a multiple of the right exponent, or with π and a determinant to some wrong power."""
    counts = {item for item in symbols(value) if comparison.meaning.context.kind(item) is Kind.COUNT}
    determinants = [item for item in value.walk() if item.op is Op.DET]
    values = comparison.values(value, log=True)
    spreads = determinants[:1] or [item.term for item in comparison.cast["s"]]
    if not (value.has(Op.PI) and value.has(Op.EXP) and spreads and values) or len(counts) > 1:
        return None
    free = [comparison.values(ONE), comparison.values(spreads[0], log=True)]
    for standard, (model, *_) in candidates:
        scale = scale_of(values, model, [item for item in free if item]) if standard.log else None
        if scale is not None and not math.isclose(scale, 1):
            return Departure(side.written, "the exponent of a normal density is -1/2 times the squared distance")
        if scale is not None and determinants:
            return Departure(side.written, "the constant of a normal density is (2π)^(-p/2) |Σ|^(-1/2) in p dimensions")
    return None


def _is_apt(standard: Standard, line: Line, letter: str | None) -> bool:
    if standard.cue and not says(standard.cue, line.before[-120:] + line.after[:40]):
        return False
    return not (standard.is_defined and not letter) and (not standard.letters or letter in standard.letters.split())


def _of_rule(page: Page, at: Relation, context: Context, budget: Budget) -> Departure | None:
    if len(at.line.signs) > 1 or len(at.text) > MAX_CHARACTERS:
        return None
    equation = Sides(at.left.tree, Node(Syntax.SIGN, "="), at.right.tree)
    meaning = meaning_of(page, at, context, Plan(2), sides=equation)
    if meaning.statement.op is not Op.EQ or meaning.note:
        return None
    gap = build.sub(*meaning.statement.args)
    comparison = Comparison(page, meaning, gap, budget)
    candidates = [(standard, values) for standard, values in _candidates(comparison) if standard.rule]
    has_point = [
        any(item.data == one.term.data for item in symbols(side) for one in comparison.cast["x"])
        for side in meaning.statement.args
    ]
    values = comparison.values(gap) if candidates else None
    if not values or math.hypot(*values) < TOLERANCE or next(_fitting(comparison, gap, candidates), None):
        return None
    if at.is_equation and all(has_point) and meaning.reader.used:
        return None  # more likely an identity than a boundary
    for edit in edits(slips_of(page, at.text, meaning), ()):
        budget.spend()
        with suppress(NotationError, ShapeError):
            sides = sides_of(page, edit.text)
            edited = sides and meaning.of(sides._replace(sign=equation.sign))
            for standard, _ in _fitting(comparison, build.sub(*edited.args), candidates) if edited else ():
                return Departure(at.sign, f"this differs from the standard formula for the {standard.name}", edit.text)
    return None
