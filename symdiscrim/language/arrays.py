"""What stands between a pair of marks: groups, tuples, matrices, bars and norms."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..operators.infinity_norm import INFINITY_NORM
from ..operators.one_norm import ONE_NORM
from ..operators.spectral_norm import SPECTRAL_NORM
from ..terms import ONE, Op, ShapeError, Term, build
from . import dotted
from .doubts import Doubt
from .errors import Unsupported
from .names import flatten
from .tree import Node, Syntax, parts, scripts

if TYPE_CHECKING:
    from .elaborator import Elaborator


def group(reader: Elaborator, node: Node) -> Term:
    """A bracketed value or relation. A tuple is a row."""
    content = node.children[0]
    if node.text == "|":
        return _magnitude(reader, reader.value(content))
    if node.text == r"\langle":
        return _inner_product(reader, node)
    if node.text not in ("(", "[", "{", r"\{"):
        raise Unsupported("these brackets are not part of the claim language", node.span)
    if content.kind is not Syntax.LIST:
        return reader.value(content)
    if any(item.kind is Syntax.DOTS for item in content.children):
        return dotted.row(reader, content.children, node.span)
    items = [reader.value(item) for item in content.children]
    if items and items[0].is_statement:
        return build.connective(Op.AND, *items)
    return reader.sizes.block([items])


def _inner_product(reader: Elaborator, node: Node) -> Term:
    items = parts(node.children[0], Syntax.LIST)
    if len(items) != 2:
        raise Unsupported("an inner product has two arguments", node.span)
    a, b = reader.sizes.alike([reader.value(item) for item in items])
    build.relation(Op.EQ, a, b)
    product = build.mul(build.transpose(a), b)
    return product if product.is_scalar else build.trace(product)


def matrix(reader: Elaborator, node: Node) -> Term:
    if any(cell.kind is Syntax.DOTS for row in node.children for cell in row.children):
        whole = dotted.matrix(reader, node)
    else:
        whole = reader.sizes.block([[reader.value(cell) for cell in row.children] for row in node.children])
    return build.det(whole) if node.text == "vmatrix" else whole


def _magnitude(reader: Elaborator, content: Term) -> Term:
    if content.is_scalar:
        return build.absolute(content)
    if ONE in content.shape:
        shape = build.describe(content.shape)
        raise ShapeError(rf"single bars need a scalar or square matrix, not {shape}; a length is \lVert x \rVert")
    return build.det(reader.sizes.square(content))


def norm(reader: Elaborator, node: Node) -> Term:
    bars, script, sups = scripts(node)
    content = reader.value(bars.children[0])
    term, texts = build.norm(content), flatten(script)
    if texts == ("*",) or (texts in (("1",), (r"\infty",)) and content.shape[0] is ONE and not content.is_scalar):
        raise Unsupported("the nuclear norm, and this norm of a row, are not part of the claim language", script.span)
    if texts in (("1",), (r"\infty",)):
        term = (ONE_NORM if texts == ("1",) else INFINITY_NORM)(content)
    elif texts == ("2",) and ONE not in content.shape:
        term = SPECTRAL_NORM(content)
    elif texts not in ((), ("2",), ("F",)):
        metric = reader.value(script)
        if metric.is_scalar:
            raise Unsupported("a p-norm is not part of the claim language", script.span)
        metric = build.inverse(metric) if reader.takes_other(Doubt.NORM_METRIC) else metric
        term = build.sqrt(reader.sizes.product([build.transpose(content), metric, content]))
    return reader.with_powers(term, sups)
