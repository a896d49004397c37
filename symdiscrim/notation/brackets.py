"""What stands between a pair of marks: groups, tuples, matrices, bars and norms."""

from __future__ import annotations

import re
from itertools import pairwise
from typing import TYPE_CHECKING

from ..terms import ONE, Op, ShapeError, Term, build
from . import statements
from .cursor import Stretch
from .doubts import Doubt
from .errors import NotationError, TooLarge, Unsupported
from .limits import MAX_NESTING
from .names import scan_name

if TYPE_CHECKING:
    from .reader import Reader

_WIDE_SPACE = re.compile(r"\\q?quad|\\[; ]|~")
_CLOSING_BAR = {"|": ("|",), r"\|": (r"\|",), r"\lvert": (r"\rvert", "|"), r"\lVert": (r"\rVert", r"\|")}


def grouped(reader: Reader) -> Term:
    """A bracketed value or relation. A tuple is a row."""
    is_square = reader.next == "["
    parts = reader.split(reader.group())
    parts = _spaced_apart(reader, parts[0]) if is_square and len(parts) == 1 else parts
    items = [reader.within(part, statements.statement) for part in parts]
    if len(items) == 1:
        return items[0]
    return build.connective(Op.AND, *items) if items[0].is_statement else reader.sizes.block([items])


def _spaced_apart(reader: Reader, content: Stretch) -> list[Stretch]:
    r"""The entries of a row such as [a \quad b], whose brackets hold nothing but names and numbers."""
    tokens = reader.tokens
    gaps = range(content.low + 1, content.high)
    cuts = [at for at in gaps if _WIDE_SPACE.search(reader.text, tokens[at - 1].end, tokens[at].start)]
    parts = [Stretch(*ends) for ends in pairwise([content.low, *cuts, content.high])]
    for part in parts if cuts else []:
        with reader.inside(part):
            if not "".join(reader.texts(part)).isdigit() and (scan_name(reader) is None or reader.next):
                return [content]
    return parts


def inner_product(reader: Reader) -> Term:
    start = reader.position
    parts = reader.split(reader.group())
    if len(parts) != 2:
        raise Unsupported("an inner product has two arguments", reader.since(start))
    a, b = reader.sizes.alike([reader.value(part) for part in parts])
    build.relation(Op.EQ, a, b)
    product = build.mul(build.transpose(a), b)
    return product if product.is_scalar else build.trace(product)


def matrix(reader: Reader) -> Term:
    opener = reader.take()
    closer = opener.text.replace("begin", "end")
    rows: list[list[Term]] = [[]]
    open_bar, reader.open_bar = reader.open_bar, ""
    while not reader.accept(closer):
        if not reader.next:
            raise NotationError(f"this {opener.text} is never closed", opener.span)
        if reader.next in (r"\cdots", r"\vdots", r"\ddots"):
            raise Unsupported("a matrix written with dots is not part of the claim language", reader.peek().span)
        rows[-1].append(reader.expression())
        if reader.accept("\\\\"):
            rows.append([])
        elif not reader.accept("&") and reader.next not in (closer, ""):
            raise reader.unexpected()
    reader.open_bar = open_bar
    whole = reader.sizes.block([row for row in rows if row])
    return build.det(whole) if "vmatrix" in opener.text else whole


def barred(reader: Reader) -> Term:
    """A determinant, an absolute value or a norm. Two bars open a norm, unless only |  |a| - |b|  | can be read."""
    start = reader.position
    if reader.next == reader.peek(1).text and reader.next in ("|", r"\lvert"):
        try:
            return _norm(reader, _between_bars(reader, 2))
        except (TooLarge, Unsupported):
            raise
        except NotationError as as_norm:
            reader.position = start
            reader.progress.retries += 1
            if reader.progress.retries > MAX_NESTING:
                raise TooLarge(
                    r"there are too many bars to pair; write \lvert and \rvert", reader.peek().span
                ) from None
            try:
                return _magnitude(reader, _between_bars(reader, 1))
            except TooLarge:
                raise
            except NotationError:
                raise as_norm from None
    is_norm = reader.next in (r"\|", r"\lVert")
    content = _between_bars(reader, 1)
    return _norm(reader, content) if is_norm else _magnitude(reader, content)


def _between_bars(reader: Reader, count: int) -> Term:
    opener = reader.peek()
    reader.position += count
    outer, reader.open_bar = reader.open_bar, "" if opener.text in (r"\lvert", r"\lVert") else opener.text
    try:
        content = reader.expression()
    finally:
        reader.open_bar = outer
    for _ in range(count):
        if not reader.accept(*_CLOSING_BAR[opener.text], r"\rvert" if opener.text == "|" else r"\rVert"):
            raise NotationError(f"this {opener.text} is never closed", opener.span)
    return content


def _magnitude(reader: Reader, content: Term) -> Term:
    if content.is_scalar:
        return build.absolute(content)
    if ONE in content.shape:
        shape = build.describe(content.shape)
        raise ShapeError(rf"single bars need a scalar or square matrix, not {shape}; a length is \lVert x \rVert")
    return build.det(reader.sizes.square(content))


def _norm(reader: Reader, content: Term) -> Term:
    exponent: Stretch | None = reader.script() if reader.next == "^" else None
    term = build.norm(content)
    if reader.next == "_":
        script = reader.script()
        texts = reader.texts(script)
        if texts in (["1"], [r"\infty"], ["*"]) or (texts == ["2"] and ONE not in content.shape):
            raise Unsupported(
                "only the Euclidean and Frobenius norms are part of the claim language", reader.span(script)
            )
        if texts not in (["2"], ["F"]):
            metric = reader.value(script)
            if metric.is_scalar:
                raise Unsupported("a p-norm is not part of the claim language", reader.span(script))
            metric = build.inverse(metric) if reader.takes_other(Doubt.NORM_METRIC) else metric
            term = build.sqrt(reader.sizes.product([build.transpose(content), metric, content]))
    return reader.raised(term, exponent) if exponent else term
