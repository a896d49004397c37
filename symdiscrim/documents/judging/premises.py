"""The equations above a line that it may follow from."""

from __future__ import annotations

from collections.abc import Iterator

from ...language.names import Name
from ...language.tree import Node, Syntax
from ..page.conventions import Cue, says
from ..page.definitions import Reach
from ..page.lines import Relation
from ..page.page import Page
from ..page.roles import Role, is_constant, is_zero

MAX_CONSTRAINTS = 4
MAX_ROWS = 8  # that are looked back over
_ACROSS_SECTIONS = 10  # lines


def same_sides(a: Relation, b: Relation) -> bool:
    return {a.left.tree.key, a.right.tree.key} == {b.left.tree.key, b.right.tree.key}


class Premises:
    """Relations that are neither identities nor flagged. A constraint has a constant side, as W^T W = I has."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.rows: list[Relation] = []

    def add(self, relation: Relation) -> None:
        standing, line = self.page.standings[relation], relation.line
        sides = (relation.left.tree, relation.right.tree)
        if not all(sides) or any(side.has(Syntax.OPAQUE, Syntax.DOTS, Syntax.CASES) for side in sides):
            return
        is_row = len(line.signs) == 1 and not line.continues
        if (is_row or is_constant(sides[1]) or standing.role is Role.HYPOTHESIS) and not all(map(is_constant, sides)):
            self.rows.append(relation)

    def names(self, *trees: Node) -> set[Name]:
        return {item.name for tree in trees for item in self.page.names.mentions(tree) if not is_constant(item.core)}

    def _names_of(self, relation: Relation) -> set[Name]:
        return self.names(relation.left.tree, relation.right.tree)

    def _reaches(self, row: Relation, at: Relation) -> bool:
        reach = self.page.standings[row].reach
        if reach.covers(row.line, at.line):
            return True
        is_near = at.line.position - row.line.position <= _ACROSS_SECTIONS
        if is_zero(row.right.tree):  # what was set to zero, to solve it, is free again in the next section
            is_set = self.page.standings[row].role is Role.HYPOTHESIS or says(Cue.EQUATING, row.line.before)
            return reach is Reach.SECTION and is_near and not is_set
        return reach is Reach.SECTION and (is_near or is_constant(row.right.tree))

    def repeats(self, at: Relation) -> bool:
        return any(same_sides(row, at) for row in self.rows)

    def above(self, at: Relation) -> list[Relation]:
        """The nearest first. A line never proves itself, however often it is repeated."""
        found: list[Relation] = []
        for row in self.rows[: -20 * MAX_ROWS : -1]:
            if self._reaches(row, at) and not any(same_sides(row, other) for other in (at, *found)):
                found.append(row)
        return found

    def options(self, at: Relation, known: set[Name]) -> Iterator[list[Relation]]:
        """Sets of premises to try, the smallest first. `known` are the names that the relation comes down to."""
        above, own = self.above(at), self._names_of(at)
        constraints = [row for row in above if self._is_constraint(row) and self._names_of(row) <= known | own]
        constraints = constraints[:MAX_CONSTRAINTS]
        rows = [row for row in above[:MAX_ROWS] if row not in constraints and (row.is_equation or not at.is_equation)]
        overlap = {row: len(self._names_of(row) & (known | own)) / max(len(self._names_of(row)), 1) for row in rows}
        rows = [row for row in rows if overlap[row] >= 0.5]
        best = sorted(rows, key=lambda row: -overlap[row])
        chosen = [constraints, *[[row, *constraints] for row in dict.fromkeys([*rows[:1], *best[:2]])]]
        chosen += [[*rows[:2], *constraints]] if len(rows) > 1 else []
        yield from filter(None, chosen)

    def _is_constraint(self, row: Relation) -> bool:
        if not row.is_equation:
            return self.page.standings[row].role is Role.HYPOTHESIS
        return is_constant(row.right.tree) and (not is_zero(row.right.tree) or row.left.tree.kind is not Syntax.SUM)
