"""Error estimates after stepwise selection. The rows that are classified must have had no say in the selection."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from symdiscrim.analysis import DataError
from symdiscrim.analysis.labels import Categories
from symdiscrim.analysis.sample import Sample as Measurements, read_sample
from symdiscrim.analysis.selection import selected_variables
from symdiscrim.tables import Sample

from .estimates import Classified
from .settings import Settings

MOST_ROWS, MOST_CELLS = 2000, 30_000  # of a table in which selection is repeated for each row


def kept_columns(sample: Sample, selected: list[str]) -> list[str]:
    """The columns of the selected variables. A nominal one stays whole if any of its indicators does."""

    def variables(name: str) -> set[str]:
        return {f"{name}={level}" for level in set(sample.columns[name])} if sample.is_nominal(name) else {name}

    return [name for name in sample.variables if not variables(name).isdisjoint(selected)]


@dataclass(frozen=True)
class ByPriors:
    """Where no variable is selected, the posteriors are the priors."""

    classes: np.ndarray
    priors: np.ndarray

    def __call__(self, positions: np.ndarray) -> Classified:
        predicted = self.classes[np.full(len(positions), self.priors.argmax())]
        return Classified(positions, predicted, np.tile(self.priors, (len(positions), 1)))


@dataclass(frozen=True)
class Reselection:
    """`candidates` are the sample's columns in the arithmetic of `model`, which is the fit to all the rows."""

    sample: Sample
    settings: Settings
    candidates: dict[str, np.ndarray]
    model: Any

    def columns(self, training: np.ndarray) -> list[str]:
        """Those that are selected on the rows of this mask."""
        subset, forward = self._measurements.only(training), self.settings.stepwise == "forward"
        if subset.sizes.min() == 0:
            raise DataError(f"a group is lost: group {subset.labels[subset.sizes.argmin()]!r} has only one row")
        return kept_columns(self.sample, selected_variables(subset, forward, self.settings.level))

    def by_priors(self, training: np.ndarray) -> ByPriors:
        own = self.settings.priors is None
        return ByPriors(self.model.classes, self._measurements.only(training).shares if own else self.model.priors)

    def leave_one_out(self, positions: np.ndarray) -> Classified:
        """Select without each row in turn. Rows that get the same columns share one fit, and its closed form."""
        whole = self._measurements
        if whole.n > MOST_ROWS or whole.size > MOST_CELLS:
            raise DataError(
                f"selection would have to be repeated without each of {whole.n} rows of {whole.p} variables, "
                f"and the limits are {MOST_ROWS:,} rows and {MOST_CELLS:,} cells; use the holdout"
            )
        rows_by_columns, skipped = defaultdict(list), {}
        for row in positions.tolist():
            try:
                rows_by_columns[tuple(self.columns(np.arange(whole.n) != row))].append(row)
            except DataError as error:
                skipped[row] = f"without it, {error}"
        _, predicted, posterior, _ = ByPriors(self.model.classes, self.model.priors)(np.arange(whole.n))
        assert posterior is not None
        fixed_priors = replace(self.settings, priors=self.model.priors)
        for names, rows in rows_by_columns.items():
            if names:
                columns = {name: self.candidates[name] for name in names}
                model = fixed_priors.fit(columns, self.sample.labels, list(names), self.sample.nominal(names))
                found = left_out(model, np.array(rows))
                predicted[found.positions], posterior[found.positions] = found.predicted, found.posterior
                skipped |= found.skipped
        kept = np.setdiff1d(positions, list(skipped)).astype(int)
        return Classified(kept, predicted[kept], posterior[kept], skipped)

    @cached_property
    def _measurements(self) -> Measurements:
        sample = self.sample
        nominal = sample.nominal(sample.variables)
        return read_sample(sample.columns, Categories(sample.labels), nominal=nominal, constant_levels=True)


def left_out(model: Any, positions: np.ndarray) -> Classified:
    found = model.leave_one_out(skip=True, only=positions)
    skipped = {row: f"without it, {why}" for row, why in found.skipped.items()}
    return Classified(found.positions, found.predicted, found.posterior, skipped)
