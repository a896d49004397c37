"""Declarations, chains and reasons, as a reader sees them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from ..language import Style, definition_line, to_latex
from ..terms import Declaration, Definition, Kind, Op, Term, build, correlated
from .authoring import Theorem
from .breaking import width
from .house import Printer
from .page import LINE_WIDTH, Chain, Link, Math, Reference, Span, Spans
from .reading import Link as ReadLink

_NOUNS = {
    Kind.REAL: "number",
    Kind.POSITIVE: "positive number",
    Kind.COUNT: "positive integer",
    Kind.VECTOR: "vector",
    Kind.RANDOM: "random vector",
    Kind.NORMAL: "normal random vector",
    Kind.FUNCTION: "smooth function",
    Kind.MATRIX: "matrix",
    Kind.SYMMETRIC: "symmetric matrix",
    Kind.PSD: "positive semidefinite matrix",
    Kind.SPD: "positive definite matrix",
    Kind.INVERTIBLE: "invertible matrix",
    Kind.ORTHOGONAL: "orthogonal matrix",
    Kind.DIAGONAL: "diagonal matrix",
}


def listed(items: Sequence[Sequence[Span]], last: str = " and ", comma: str = ", ") -> list[Span]:
    joints = [comma] * (len(items) - 2) + [last, ""] if len(items) > 1 else [""]
    return [span for item, joint in zip(items, joints, strict=False) for span in (*item, joint) if span != ""]


def declarations(show: Printer) -> list[Span]:
    """A sentence such as "Let S be a positive definite matrix of order p". Sizes go without saying."""
    declared = list(show.context.declarations.values())
    parts = [part for item in declared for part in (*item.symbol.shape, *[limits.high for limits in item.ranges])]
    sizes = {part for size in parts for part in size.walk() if not part.free_indices}
    alike: dict[object, list[Declaration]] = {}
    for item in declared:
        if item.symbol not in sizes:
            alike.setdefault((item.kind, item.symbol.shape, item.moments), []).append(item)
    if not alike:
        return []
    clauses = [_clause(show, items, verb=" be" * (place == 0)) for place, items in enumerate(alike.values())]
    ranges = sorted(
        dict.fromkeys(limits for item in declared for limits in item.ranges), key=lambda item: item.high.depth
    )
    runs = [
        (Math(show(item.value)), " runs" * (place == 0) + " from ", Math(show(item.low)), " to ", Math(show(item.high)))
        for place, item in enumerate(ranges)
    ]
    spans = ["Let ", *listed(clauses, ", and "), "."]
    if runs:
        spans += [" Here ", *listed(runs, ", and "), "."]
    random = [item for item in declared if item.kind.is_random]
    if len(random) > 1 or any(item.ranges for item in random):
        exception = ", except as supposed below" if correlated(show.context) else ""
        spans.append(f" Distinct random vectors are uncorrelated{exception}.")
    return spans


def _clause(show: Printer, items: list[Declaration], verb: str) -> list[Span]:
    first = items[0]
    noun = _NOUNS[first.kind]
    if len(items) > 1 or first.ranges:
        noun = noun.replace("matrix", "matrice") + "s"
    else:
        noun = ("an " if noun[0] in "io" else "a ") + noun
    spans = [*listed([[Math(show(item.symbol))] for item in items]), f"{verb} {noun}"]
    rows, columns = map(show, first.symbol.shape)
    if first.kind.is_random:
        return [*spans, " with mean ", Math(show(first.moments[0])), " and covariance ", Math(show(first.moments[1]))]
    if first.kind is Kind.MATRIX:
        return [*spans, " of size ", Math(rf"{rows} \times {columns}")]
    if first.kind in (Kind.REAL, Kind.POSITIVE, Kind.COUNT, Kind.FUNCTION):
        return spans
    return [*spans, " of length " if first.kind is Kind.VECTOR else " of order ", Math(rows)]


def equation(show: Printer, definition: Definition) -> str:
    style = show.style
    if definition.body:
        style = show.style_for(build.relation(Op.EQ, definition.call(definition.parameters), definition.body))
    return definition_line(definition, style).removeprefix("define ")


def packed(formulas: Sequence[str], skipped: bool = False) -> Iterator[Chain]:
    """Displays that hold the formulas side by side, as many in each as fit."""
    row: list[str] = []
    for formula in formulas:
        if row and width(r", \qquad ".join([*row, formula])) > LINE_WIDTH:
            yield Chain(r", \qquad ".join(row), skipped=skipped)
            row = []
        row.append(formula)
    if row:
        yield Chain(r", \qquad ".join(row), skipped=skipped)


def sign(link: Term, style: Style | None = None) -> str:
    """The relation sign or the arrow of a link."""
    whole, left, right = (to_latex(term, style) for term in (link, *link.args[:2]))
    return {Op.IMPLIES: r"\implies", Op.IFF: r"\iff"}.get(link.op) or whole[len(left) : -len(right)].strip()


def chain(show: Printer, links: Sequence[ReadLink], numbers: Mapping[Theorem, str]) -> Chain:
    style = show.style_for(*[link.statement for link in links])
    rows = [Link(sign(link, style), to_latex(link.args[1], style), _reason(why, numbers)) for link, why in links]
    return Chain(to_latex(links[0].statement.args[0], style), tuple(rows))


def _reason(reasons: Sequence[object], numbers: Mapping[Theorem, str]) -> Spans:
    def worded(reason: object) -> Span:
        if isinstance(reason, Theorem):
            return Reference(reason.name, numbers[reason])
        return reason if isinstance(reason, str) else "definition"

    runs = [(span, len(list(run))) for span, run in groupby(map(worded, reasons))]
    spans = [[f"{span}s" if count > 1 and span == "definition" else span] for span, count in runs]
    return tuple(listed(spans, ", ")) or ("algebra",)
