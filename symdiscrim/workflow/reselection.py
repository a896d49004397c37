"""Error estimates after stepwise selection. The rows that are classified must have had no say in the selection."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from symdiscrim.analysis import DataError
from symdiscrim.analysis.labels import Categories, read_priors
from symdiscrim.analysis.sample import Sample as Measurements, read_sample
from symdiscrim.analysis.selection import selected_variables
from symdiscrim.evaluate import FLOAT
from symdiscrim.tables import Sample

from .settings import Settings

MOST_ROWS, MOST_CELLS = 2000, 30_000  # of a table in which selection is repeated for each row

Classified = tuple[np.ndarray, np.ndarray]  # the predicted classes, and the posteriors


def kept_columns(sample: Sample, selected: list[str]) -> list[str]:
    """The columns of the selected variables. A nominal one stays whole if any of its indicators does."""

    def variables(name: str) -> set[str]:
        return {f"{name}={level}" for level in set(sample.columns[name])} if sample.is_nominal(name) else {name}

    return [name for name in sample.variables if not variables(name).isdisjoint(selected)]


@dataclass(frozen=True)
class Reselection:
    """`candidates` are the sample's columns in the arithmetic of `model`, which is the fit to all the rows."""

    sample: Sample
    settings: Settings
    candidates: dict[str, np.ndarray]
    model: Any

    def holdout(self, training: np.ndarray) -> Classified:
        """Select and fit on the rows of this mask, and classify the others."""
        subset = self._measurements.only(training)
        if not (names := self._columns(subset)):
            shares = read_priors(None, subset.classes, subset.counts, FLOAT)
            priors = shares if self.settings.priors is None else self.model.priors
            return self._by_priors(priors, int(np.count_nonzero(~training)))
        model = self._fit(self.settings, names, training)
        test = {name: self.candidates[name][~training] for name in names}
        return model.predict(test), model.posterior(test)

    def leave_one_out(self) -> Classified:
        """Select without each row in turn. Rows that get the same columns share one fit, and its closed form."""
        whole = self._measurements
        if whole.n > MOST_ROWS or whole.size > MOST_CELLS:
            raise DataError(
                f"selection would have to be repeated without each of {whole.n} rows of {whole.p} variables, "
                f"and the limits are {MOST_ROWS:,} rows and {MOST_CELLS:,} cells; use the holdout"
            )
        rows_by_columns = defaultdict(list)
        for row in range(whole.n):
            try:
                rows_by_columns[tuple(self._columns(whole.without(row)))].append(row)
            except DataError as error:
                raise DataError(f"leave-one-out does not exist: without row {row + 1}, {error}") from None
        predicted, posterior = self._by_priors(self.model.priors, whole.n)
        fixed_priors = replace(self.settings, priors=self.model.priors)
        for names, rows in rows_by_columns.items():
            if names:
                left_out = self._fit(fixed_priors, list(names), slice(None)).leave_one_out()
                predicted[rows], posterior[rows] = left_out.predicted[rows], left_out.posterior[rows]
        return predicted, posterior

    @cached_property
    def _measurements(self) -> Measurements:
        sample = self.sample
        return read_sample(sample.columns, Categories(sample.labels), nominal=sample.nominal(sample.variables))

    def _columns(self, subset: Measurements) -> list[str]:
        forward = self.settings.stepwise == "forward"
        return kept_columns(self.sample, selected_variables(subset, forward, self.settings.level))

    def _fit(self, settings: Settings, names: list[str], rows: np.ndarray | slice) -> Any:
        columns = {name: self.candidates[name][rows] for name in names}
        return settings.fit(columns, self.sample.labels[rows], names, self.sample.nominal(names))

    def _by_priors(self, priors: np.ndarray, count: int) -> Classified:
        """Where no variable is selected, the posteriors are the priors."""
        return self.model.classes[np.full(count, priors.argmax())], np.tile(priors, (count, 1))
