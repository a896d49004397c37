"""From a file or a data frame to an `Analysis`."""

from collections.abc import Collection, Sequence
from copy import deepcopy
from typing import Any

from symdiscrim.analysis import DataError
from symdiscrim.analysis.columns import as_array
from symdiscrim.tables import Table, take_sample
from symdiscrim.tables.frames import with_column

from .result import Analysis
from .settings import Settings


def analyze(
    data: Any,
    group: Any,
    columns: Sequence[str] | None = None,
    *,
    method: str = "lda",
    priors: Any = None,
    shrinkage: float | str | None = None,
    pooling: float | None = None,
    exclude: Collection[str] = (),
    nominal: Collection[str] = (),
    drop_missing: bool = False,
    standardize: bool = False,
    stepwise: str | None = None,
    level: float = 0.2,
    split: float = 0.7,
    seed: int = 1,
    digits: int | None = None,
    exact: bool = False,
    encoding: str = "utf-8",
    decimal: str | None = None,
    sheet: str | None = None,
) -> Analysis:
    """Fit a discriminant rule to a table, with its tests and error rates.

    `data` is a file's path, a data frame, a mapping of columns or an array. `group` names the column of labels, or is
    the labels. The options are those of `symdiscrim analyze`.
    """
    priors = deepcopy(priors)  # the holdout is fitted later, when the caller may have changed them
    settings = Settings(
        method, priors, standardize, stepwise, level, split, seed, digits, exact, encoding, decimal, shrinkage, pooling
    )
    table = settings.read(data, [group] if isinstance(group, str) else [], sheet)
    if not isinstance(group, str):
        table, group = _with_labels(table, group)
    sample = take_sample(
        table,
        group,
        None if columns is None else _names(columns),
        exclude=_names(exclude),
        nominal=_names(nominal),
        drop_missing=drop_missing,
        all_digits=settings.all_digits,
        allow_unlabelled=True,
    )
    return Analysis(sample, settings)


def _names(names: Collection[str]) -> list[str]:
    return [names] if isinstance(names, str) else [str(name) for name in names]


def _with_labels(table: Table, labels: Any) -> tuple[Table, str]:
    name = str(getattr(labels, "name", None) or "group")
    if as_array(labels, "the group").shape != (len(table),):
        raise DataError(f"the group is a column's name, or one label for each of the {len(table)} rows")
    if name in table.names:
        raise DataError(f"the data already has a column {name!r}; give its name as the group, or leave it out")
    return with_column(table, name, labels), name
