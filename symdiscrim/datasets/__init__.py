"""Three small data sets from the teaching texts on discriminant analysis."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from symdiscrim.tables import TableError, read_table, take_sample

_GROUPS_AND_CREDITS = {
    "finance": (
        "y",
        "Four financial ratios of 21 bankrupt (1) and 25 sound (2) firms, as printed in a Korean tutorial on "
        "discriminant analysis, after the book on multivariate analysis with R by Kang, Yeon and Han.",
    ),
    "iris": (
        "Species",
        "Four measurements of 50 flowers from each of three species of iris, by Edgar Anderson (1935), analysed by "
        "R. A. Fisher (1936). This is R's copy.",
    ),
    "unbalanced": (
        "type",
        "Two variables in groups of 30 and 67 rows, as printed in a Japanese blog post on the constant term of the "
        "linear discriminant in R.",
    ),
}
NAMES = tuple(_GROUPS_AND_CREDITS)


@dataclass(frozen=True)
class Dataset:
    """Predictors by name and labels. `X, y = load("iris")` unpacks it."""

    X: dict[str, np.ndarray]
    y: np.ndarray
    group: str
    credit: str
    path: Path

    def __iter__(self) -> Iterator[Any]:
        return iter((self.X, self.y))


def path(name: str) -> Path:
    """The data set's CSV file."""
    if name not in NAMES:
        raise TableError(f"there is no data set {name!r}; there are {', '.join(NAMES)}")
    return Path(__file__).with_name(f"{name}.csv")


def load(name: str) -> Dataset:
    file = path(name)
    group, credit = _GROUPS_AND_CREDITS[name]
    sample = take_sample(read_table(file), group)
    return Dataset(sample.columns, sample.labels, group, credit, file)
