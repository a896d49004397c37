"""Rows, columns and matrices that are written with dots, as sums of their parts times unit vectors."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..terms import ONE, Op, Range, ShapeError, Term, build, symbols
from .errors import Span, Unsupported
from .series import fill_dots
from .tree import Node, Syntax

if TYPE_CHECKING:
    from .elaborator import Elaborator


def _side_by_side(reader: Elaborator, columns: Sequence[Term | None], span: Span) -> Term:
    """None stands for the dots. The index must run over a whole family, or over all the entries of an array."""
    whole, *others = fill_dots(columns, Op.SUM, span)
    if others or whole.op is not Op.SUM or whole in columns:
        raise Unsupported("dots in a row or a column must stand for all of it", span)
    index, low, high, body = whole.args
    context = reader.scope.context
    is_declared = all(item.data in context.declarations for item in symbols(body))
    if low is not ONE or not is_declared or Range(index, low, high) not in context.index_ranges(body):
        raise Unsupported("dots in a row or a column must run over a whole family, or over all entries", span)
    if body.shape[1] is not ONE:
        raise ShapeError(f"dots join columns in a row, and rows in a column, but this is {build.describe(body.shape)}")
    return build.summation(index, ONE, high, build.mul(body, build.transpose(build.unit(high, index))))


def row(reader: Elaborator, cells: Sequence[Node], span: Span) -> Term:
    """(v_1, …, v_r), of scalars or of columns."""
    if not any(cell.kind is Syntax.DOTS for cell in cells):
        return reader.sizes.block([[reader.value(cell) for cell in cells]]) if cells[1:] else reader.value(cells[0])
    return _side_by_side(reader, [None if cell.kind is Syntax.DOTS else reader.value(cell) for cell in cells], span)


def matrix(reader: Elaborator, node: Node) -> Term:
    """Its rows may have dots, and a row that has nothing else stands for those between its neighbours."""
    rows = [
        row(reader, line.children, line.span) if any(x and x.kind is not Syntax.DOTS for x in line.children) else None
        for line in node.children
    ]
    if None not in rows:
        return reader.sizes.block([[item] for item in rows if item])
    return build.transpose(_side_by_side(reader, [item and build.transpose(item) for item in rows], node.span))
