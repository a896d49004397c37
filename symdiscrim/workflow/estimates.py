"""Estimates of a rule's error: some rows of the sample, classified in one way."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from symdiscrim.analysis import DataError
from symdiscrim.analysis.confusion import Confusion, confusion
from symdiscrim.analysis.ranking import Roc, roc
from symdiscrim.tables import Sample

_MOST_POSTERIORS = 1 << 22  # numbers that are held at once


class Classified(NamedTuple):
    """The positions of the rows that got a class, in order; and why the others that were asked for got none."""

    positions: np.ndarray
    predicted: np.ndarray
    posterior: np.ndarray | None
    skipped: Mapping[int, str] = {}


Classifier = Callable[[np.ndarray], Classified]  # of the rows at these rising positions in the sample


@dataclass(frozen=True, eq=False, repr=False)
class Estimate:
    """Some rows of the sample, classified in one way."""

    positions: np.ndarray
    """Where these rows stand in the sample, from 0."""
    rows: np.ndarray
    """Their numbers in the table, from 1."""
    actual: np.ndarray
    predicted: np.ndarray
    confusion: Confusion
    _classify: Classifier
    _skipped: tuple[tuple[int, str], ...] = field(default=())

    @property
    def skipped(self) -> dict[int, str]:
        """Why a row could not be classified in this way, by its number in the table."""
        return dict(self._skipped)

    @cached_property
    def posterior(self) -> np.ndarray | None:
        return self._classify(self.positions).posterior

    def posterior_of(self, some: np.ndarray) -> np.ndarray | None:
        """These rows of `posterior`, without making all of one that is too large to have been kept."""
        if "posterior" in vars(self):
            return None if self.posterior is None else self.posterior[some]
        return self._classify(self.positions[some]).posterior

    @cached_property
    def roc(self) -> Roc | None:
        """For rows of two groups, ranked by their log posterior odds, which do not round to a tie as posteriors do."""
        if len(self.confusion.classes) != 2 or self.posterior is None or not self.confusion.table.any(axis=1).all():
            return None
        with np.errstate(divide="ignore"):
            first, second = np.log(self.posterior.astype(float)).T
        return roc(self.actual, second - first)

    @property
    def wrong(self) -> np.ndarray:
        return np.asarray(self.actual != self.predicted)

    @property
    def misclassified(self) -> list[int]:
        return list(self.rows[self.wrong].tolist())

    def __repr__(self) -> str:
        return repr(self.confusion)

    def _repr_html_(self) -> str:
        return self.confusion._repr_html_()


def estimate(sample: Sample, classes: list[Any], classify: Classifier, wanted: np.ndarray | None = None) -> Estimate:
    """With many rows and groups, a few groups are classified at a time, and only their classes are kept."""
    wanted = np.arange(len(sample.labels)) if wanted is None else wanted
    count = -(-len(wanted) * len(classes) // _MOST_POSTERIORS)
    if count == 1:
        found = classify(wanted)
    else:
        by_group = wanted[sample.labels[wanted].argsort(kind="stable")]
        found = _joined([classify(np.sort(part))._replace(posterior=None) for part in np.array_split(by_group, count)])
    skipped = tuple((int(sample.table.rows[at]), why) for at, why in sorted(found.skipped.items()))
    if not len(found.positions):
        raise DataError(f"no row can be classified; for row {skipped[0][0]}, {skipped[0][1]}")
    actual, rows = sample.labels[found.positions], sample.table.rows[found.positions]
    table = confusion(actual, found.predicted, classes)
    result = Estimate(found.positions, rows, actual, found.predicted, table, classify, skipped)
    if count == 1:
        vars(result)["posterior"] = found.posterior
    return result


def _joined(parts: list[Classified]) -> Classified:
    positions = np.concatenate([part.positions for part in parts])
    order = positions.argsort()
    predicted = np.concatenate([part.predicted for part in parts])
    return Classified(
        positions[order], predicted[order], None, {at: why for part in parts for at, why in part.skipped.items()}
    )
