"""A fit to some of a sample's rows, as a classifier of the others."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .estimates import Classified


@dataclass(frozen=True)
class Holdout:
    """`levels` are those that each nominal column has in the training rows."""

    model: Any
    columns: dict[str, np.ndarray]
    levels: dict[str, set[str]]

    def __call__(self, positions: np.ndarray) -> Classified:
        skipped = {
            at: f"no training row has the level {level!r} of {name!r}"
            for name, known in self.levels.items()
            for at, level in zip(positions.tolist(), self.columns[name][positions].tolist(), strict=True)
            if level not in known
        }
        kept = np.setdiff1d(positions, list(skipped)) if skipped else positions
        if not len(kept):
            return Classified(kept, self.model.classes[:0], None, skipped)
        rows = stacked({name: self.columns[name][kept] for name in self.model.columns})
        return Classified(kept, self.model.predict(rows), self.model.posterior(rows), skipped)


def stacked(columns: dict[str, np.ndarray]) -> Any:
    """Columns of floats as one array, which a model would otherwise make anew at each call."""
    return np.array(list(columns.values())).T if all(item.dtype == float for item in columns.values()) else columns
