"""The choices that every reading and fit of one analysis shares."""

import os
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from symdiscrim.analysis import DataError, lda, qda
from symdiscrim.analysis.errors import SingularGroup, SingularPool
from symdiscrim.analysis.labels import Categories
from symdiscrim.tables import Sample, Table, from_frame, read_table
from symdiscrim.tables.categories import class_called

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
    shrinkage: Any = None
    pooling: Any = None

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise DataError(f"the method is 'lda' or 'qda', not {self.method!r}")
        if self.stepwise not in (None, *DIRECTIONS):
            raise DataError(f"stepwise selection is 'forward' or 'backward', not {self.stepwise!r}")
        if self.pooling is not None and self.method != "qda":
            raise DataError("pooling draws the quadratic rule towards the linear one; use it with --method qda")
        for name, share in (("level", self.level), ("split", self.split)):
            if not 0 < share < 1:
                raise DataError(f"the {name} must lie between 0 and 1, not {share}")

    @property
    def all_digits(self) -> bool:
        return self.exact or self.digits is not None

    def read(self, data: Any, expect: Collection[str], sheet: str | None = None) -> Table:
        if isinstance(data, str | os.PathLike):
            return read_table(data, self.encoding, decimal=self.decimal, expect=expect, sheet=sheet)
        return from_frame(data)

    def values(self, sample: Sample) -> dict[str, np.ndarray]:
        """The columns in this arithmetic: beyond floats, numbers are the rationals that were typed."""
        if not self.all_digits:
            return sample.columns
        return {name: np.array(column, dtype=object) for name, column in sample.exact().items()}

    @property
    def regularization(self) -> dict[str, Any]:
        """The keywords of the method."""
        return {"shrinkage": self.shrinkage} | ({"pooling": self.pooling} if self.method == "qda" else {})

    def fit(self, rows: Any, labels: np.ndarray, names: list[str], nominal: Collection[str]) -> Any:
        """To the columns that are neither constant nor redundant."""
        priors = self.priors
        if isinstance(priors, Mapping):
            classes = set(labels.tolist())
            priors = {class_called(name, classes): prior for name, prior in priors.items()}
        options = {"standardize": self.standardize, "digits": self.digits, "exact": self.exact, **self.regularization}
        table = {"variables": names, "nominal": list(nominal), "drop_redundant": True}
        return METHODS[self.method](rows, Categories(labels), priors, **table, **options)

    def remedy(self, error: DataError, labels: np.ndarray) -> str:
        """The options under which a table that has a singular covariance can be fitted."""
        if isinstance(error, SingularPool):
            return "Leave it out with --exclude"
        if isinstance(error, SingularGroup):
            return "Regularise with --pooling 0.5, use --method lda, or leave the column out with --exclude"
        fewer = "keep fewer columns with --columns"
        if self.method == "lda":
            return f"Regularise with --shrinkage auto, select with --stepwise forward, or {fewer}"
        if min(Counter(labels.tolist()).values()) == 1:
            return "Use --method lda --shrinkage auto, or leave out the group that has one row"
        return f"Regularise with --pooling 0.5 --shrinkage auto, or {fewer}"
