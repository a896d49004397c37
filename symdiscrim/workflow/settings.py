"""The choices that every reading and fit of one analysis shares."""

import os
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from symdiscrim.analysis import DataError, lda, qda
from symdiscrim.analysis.labels import Categories
from symdiscrim.tables import Sample, Table, from_frame, read_table

METHODS: dict[str, Callable[..., Any]] = {"lda": lda, "qda": qda}
DIRECTIONS = ("forward", "backward")


@dataclass(frozen=True)
class Settings:
    method: str
    priors: Any
    standardize: bool
    stepwise: str | None
    level: float
    split: float
    seed: int
    digits: int | None
    exact: bool
    encoding: str
    decimal: str | None

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise DataError(f"the method is 'lda' or 'qda', not {self.method!r}")
        if self.stepwise not in (None, *DIRECTIONS):
            raise DataError(f"stepwise selection is 'forward' or 'backward', not {self.stepwise!r}")
        for name, share in (("level", self.level), ("split", self.split)):
            if not 0 < share < 1:
                raise DataError(f"the {name} must lie between 0 and 1, not {share}")

    @property
    def all_digits(self) -> bool:
        return self.exact or self.digits is not None

    def read(self, data: Any, expect: Collection[str]) -> Table:
        if isinstance(data, str | os.PathLike):
            return read_table(data, self.encoding, decimal=self.decimal, expect=expect)
        return from_frame(data)

    def values(self, sample: Sample) -> dict[str, np.ndarray]:
        """The columns in this arithmetic: beyond floats, numbers are the rationals that were typed."""
        if not self.all_digits:
            return sample.columns
        return {name: np.array(column, dtype=object) for name, column in sample.exact().items()}

    def fit(self, rows: Any, labels: np.ndarray, names: list[str], nominal: Collection[str]) -> Any:
        priors = self.priors
        if isinstance(priors, Mapping):
            classes = set(labels.tolist())
            priors = {_class_called(name, classes): prior for name, prior in priors.items()}
        options: dict[str, Any] = {"standardize": self.standardize, "digits": self.digits, "exact": self.exact}
        return METHODS[self.method](rows, Categories(labels), priors, variables=names, nominal=list(nominal), **options)


def _class_called(name: Any, classes: set[Any]) -> Any:
    """A label reads the same whether it was given as 1, as "1" or as "1.0"."""
    by_text = {str(label): label for label in classes}
    if str(name) in by_text:
        return by_text[str(name)]
    with suppress(ValueError):
        if (number := float(str(name).replace(",", "."))) in classes:
            return number
    return name
