"""Entries, rows and columns, tied to the vector or matrix that the same formula uses whole."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...language.references import entry_at
from ...language.sizes import is_unknown
from ...language.tree import Node, Syntax, scripts
from ...terms import Op, Term, build
from ..page.mentions import Mention
from ..page.shapes import Shape

if TYPE_CHECKING:
    from .elaborator import PageElaborator


def part_of_array(reader: PageElaborator, mention: Mention) -> Term | None:
    """Only an index that a sum runs over is tied: x_1 may well be something else."""
    base, sub, sups = scripts(mention.core)
    indices = reader.spelling(mention).indices
    if mention.arguments or not (sub or sups) or not indices or not all(text in reader.bound for text in indices):
        return None
    page, line = reader.page, reader.at.line
    shape = page.shape(mention, line)
    if len(reader.spelling(mention).marks) > len(indices) + 6:
        return None
    for stem, bold in sorted(reader.findings.arrays, key=lambda item: item[0] != base.text):
        whole = Mention(Node(Syntax.LETTER, stem, bold=bold))
        own = page.shape(whole, line)
        is_entry = shape is Shape.SCALAR and len(indices) == sum(own.value)
        is_line = own is Shape.MATRIX and shape in (Shape.COLUMN, Shape.ROW) and len(indices) == 1
        is_same_letter = stem == base.text or (own is Shape.MATRIX and stem.lower() == base.text)
        if not (is_same_letter and (is_entry or is_line)):
            continue
        array = reader.named(whole)
        if is_entry:
            axes = [size for size, is_long in zip(array.shape, own.value, strict=True) if is_long]
            return entry_at(array, _positions(reader, axes, indices))
        are_rows = shape is Shape.ROW or page.has_cases_as_rows(stem)
        columns = build.transpose(array) if are_rows else array
        [position] = _positions(reader, [columns.shape[1]], indices)
        column = build.mul(columns, build.unit(columns.shape[1], position))
        label = reader.spelling(mention).text([0])
        reader.conventions[
            f"the {label.replace('#', indices[0])} are the {'rows' if are_rows else 'columns'} of {stem}"
        ] = None
        return build.named(label, build.transpose(column) if shape is Shape.ROW else column, [position])
    return None


def _positions(reader: PageElaborator, sizes: list[Term], indices: list[str]) -> list[Term]:
    for size, name in zip(sizes, indices, strict=True):
        high = reader.ranges[name][1]
        if is_unknown(reader.sizes.resolve(size)) and high.op is Op.SYMBOL and not high.free_indices:
            reader.sizes.equate(size, high)
    return [build.index(name) for name in indices]
