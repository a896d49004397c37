"""How much of a page goes into one statement.

A relation has one meaning, with every definition in force written out. A plan that writes out less gives a more general
statement, which is quicker to prove, and whose proof serves as well.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Sized
from dataclasses import dataclass, field
from enum import Enum, auto

from ...language import Doubt
from .spelling import Pattern, Spelling

MAX_DEPTH = 6


class Choice(Enum):
    """Which formula stands for a name that has several."""

    NEAREST = auto()
    LAST_SIDE = auto()  # of the nearest chain
    EARLIEST = auto()


@dataclass(frozen=True)
class Plan:
    depth: int = 0  # of definitions within definitions
    choice: Choice = Choice.NEAREST
    by_class: bool = False  # a sum over all cases is taken class by class
    with_values: bool = False  # names are replaced by the figures that the page gives them
    as_scalars: bool = False  # a line with no sign of an array in it is the case of one dimension
    other: frozenset[Doubt] = frozenset()


@dataclass
class Findings:
    """What only shows partway through a formula, but holds for all of it. It is read again until these stop growing."""

    families: dict[Pattern, set[int]] = field(
        default_factory=lambda: defaultdict(set)
    )  # the slots that are summed over
    counts: set[Pattern] = field(default_factory=set)
    variables: set[Pattern] = field(default_factory=set)  # of derivatives and extrema
    random: set[Pattern] = field(default_factory=set)
    arrays: set[tuple[str, bool]] = field(default_factory=set)  # stems and weights of vectors and matrices used whole
    free_indices: set[str] = field(default_factory=set)
    written_out: set[Pattern] = field(default_factory=set)  # a name is so everywhere or nowhere

    spellings: dict[Hashable, Spelling] = field(default_factory=dict)  # only so that none is worked out twice

    def continued(self) -> Findings:
        """To start from, when the same formula is read with more written out or with premises."""
        families = defaultdict(set, {pattern: set(slots) for pattern, slots in self.families.items()})
        return Findings(families, set(self.counts), set(self.variables), spellings=self.spellings)

    def size(self) -> int:
        sets: tuple[Sized, ...] = (
            self.counts,
            self.variables,
            self.random,
            self.arrays,
            self.free_indices,
            self.written_out,
            *self.families.values(),
        )
        return sum(map(len, sets))
