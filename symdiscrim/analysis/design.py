"""How a table becomes a matrix of numbers, the same way for the training rows and for new ones."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from symdiscrim.evaluate import FLOAT, Arithmetic
from symdiscrim.formulas import scatter

from .columns import (
    NUMERIC,
    as_array,
    as_numbers,
    holds_words,
    is_categorical,
    named_columns,
    require_distinct,
    require_finite,
    require_no_placeholder,
    require_present,
)
from .errors import DataError
from .integers import may_be_rounded, require_unrounded
from .labels import encode
from .matching import go_by_position, new_columns

_SHORT_FLOATS = {"float32": 2.0**-24, "float16": 2.0**-11}
_MOST_VARIABLES = 10_000  # where a p × p matrix is needed
_MOST_LEVELS = 1000


@dataclass(frozen=True)
class Standardizer:
    """Takes each variable to mean 0 and standard deviation 1 over the training rows."""

    origin: np.ndarray
    means: np.ndarray  # measured from the origin
    spreads: np.ndarray
    count: int

    def apply(self, rows: np.ndarray, arithmetic: Arithmetic) -> np.ndarray:
        moved = arithmetic.run(scatter.relative_point, x=rows, origin=self.origin)
        columns = [
            arithmetic.run(scatter.standard_value, value=column, mean=mean, spread=spread, n=self.count)
            for column, mean, spread in zip(moved.T, self.means, self.spreads, strict=True)
        ]
        return np.array(columns).T


@dataclass(frozen=True)
class Design:
    """A nominal column has `levels`, and becomes one indicator for each but the first."""

    columns: list[str]
    by_name: bool
    arithmetic: Arithmetic
    levels: dict[str, list[Any]] = field(default_factory=dict)
    standardizer: Standardizer | None = None
    short_floats: dict[str, float] = field(default_factory=dict)  # the relative rounding of columns of few bits
    omitted: frozenset[str] = frozenset()  # indicators

    @property
    def variables(self) -> list[str]:
        if not self.levels:
            return self.columns
        return [variable for name in self.columns for variable in self._variables_of(name)]

    def _variables_of(self, name: str) -> list[str]:
        if name not in self.levels:
            return [name]
        return [variable for level in self.levels[name][1:] if (variable := f"{name}={level}") not in self.omitted]

    def require_several_levels(self) -> None:
        for name, levels in self.levels.items():
            if len(levels) == 1:
                raise DataError(f"column {name!r} is constant: every row holds {levels[0]!r}")

    def without(self, variables: Collection[str]) -> Design:
        """A column that is left with no variable is no longer read."""
        columns = [name for name in self.columns if any(item not in variables for item in self._variables_of(name))]
        levels = {name: self.levels[name] for name in columns if name in self.levels}
        return replace(self, columns=columns, by_name=True, levels=levels, omitted=self.omitted | set(variables))

    def matrix(self, X: Any, every_digit: bool = True) -> np.ndarray:
        """The rows of X. An array of numbers is neither copied nor searched for NaN, which shows in any result.

        With `every_digit`, an integer that a float would round is an error.
        """
        rows = self._numbers(self._select(X), every_digit and self.arithmetic is FLOAT)
        if self.arithmetic is not FLOAT:
            rows = self.arithmetic.array(rows)
        return self.standardizer.apply(rows, self.arithmetic) if self.standardizer else rows

    def _select(self, X: Any) -> np.ndarray | list[np.ndarray]:
        """A 2-D array, or a list of columns, in the order of `columns`."""
        named = named_columns(X) if type(X) is np.ndarray else new_columns(X, self.columns)
        if named is None:
            return self._of_width(_two_dimensional(as_array(X, "X"), one_row=len(self.columns) > 1))
        if self.by_name or not go_by_position(list(named), self.columns):
            if absent := [name for name in self.columns if name not in named]:
                raise DataError(f"the data have no column {absent[0]!r}; their columns are {list(named)}")
            whole = list(named) == self.columns
            named = {name: named[name] for name in self.columns}
        else:
            whole = True
        columns = _equally_long(named)
        if len(columns) != len(self.columns):
            raise self._wrong_width(len(columns))
        alike = (
            whole
            and hasattr(X, "to_numpy")
            and hasattr(X, "columns")
            and all(column.dtype == np.float64 for column in columns)
        )
        return X.to_numpy() if alike else columns

    def _of_width(self, rows: np.ndarray) -> np.ndarray:
        if rows.shape[1] != len(self.columns):
            raise self._wrong_width(rows.shape[1])
        return rows

    def _wrong_width(self, width: int) -> DataError:
        return DataError(f"the data have {width} columns, but the fit has {len(self.columns)}")

    def _numbers(self, table: np.ndarray | list[np.ndarray], every_digit: bool) -> np.ndarray:
        if isinstance(table, np.ndarray):
            plain = table.dtype.kind in NUMERIC and table.itemsize <= 8 and not self.levels and self.arithmetic is FLOAT
            if plain and not (every_digit and may_be_rounded(table)):
                return table
            table = list(table.T)
        columns: list[np.ndarray] = []
        for name, cells in zip(self.columns, table, strict=True):
            if name in self.levels:
                columns += self._indicators(name, cells)
            else:
                columns.append(self._measurements(name, cells, every_digit))
        return np.array(columns, dtype=self.arithmetic.dtype).T

    def _measurements(self, name: str, cells: np.ndarray, every_digit: bool) -> np.ndarray:
        numbers = as_numbers(name, cells)
        if self.arithmetic is not FLOAT and numbers.dtype.kind == "f":
            require_finite([name], numbers[:, None])
        try:
            values = self.arithmetic.array(numbers)
        except OverflowError:
            raise DataError(f"column {name!r} has a value that is too large for double precision") from None
        if every_digit and may_be_rounded(numbers):
            require_unrounded(name, numbers, values)
        return values

    def _indicators(self, name: str, cells: np.ndarray) -> list[np.ndarray]:
        require_present(name, cells)
        positions = {level: at for at, level in enumerate(self.levels[name])}
        codes = np.array([positions.get(cell, -1) for cell in cells.tolist()], dtype=int)
        if (codes < 0).any():
            row = int(codes.argmin())
            raise DataError(
                f"column {name!r} holds {cells.tolist()[row]!r} in row {row + 1}, which the fit has not seen"
            )
        used = [at for level, at in positions.items() if at and f"{name}={level}" not in self.omitted]
        return [(codes == at).astype(int) for at in used]


def _two_dimensional(array: np.ndarray, one_row: bool) -> np.ndarray:
    if array.ndim == 1:
        return array[None, :] if one_row else array[:, None]
    if array.ndim != 2:
        raise DataError(f"X must be a table of rows and columns, but its shape is {array.shape}")
    return array


def _equally_long(named: dict[str, Any]) -> list[np.ndarray]:
    columns = [np.atleast_1d(as_array(column, f"column {name!r}")) for name, column in named.items()]
    for name, column in zip(named, columns, strict=True):
        if column.ndim != 1:
            raise DataError(f"column {name!r} must have one value in each row")
        if len(column) != len(columns[0]):
            raise DataError(f"column {name!r} has {len(column)} rows, but {next(iter(named))!r} has {len(columns[0])}")
    return columns


def learn(
    X: Any,
    y: Any,
    weights: Any,
    variables: Sequence[str] | None,
    nominal: Collection[str],
    arithmetic: Arithmetic,
    shrunk: bool,
) -> tuple[Design, np.ndarray, Any, Any]:
    """The design of a training table, its matrix, its labels and its weights. `y` and `weights` may name columns."""
    named = named_columns(X)
    nominal = {nominal} if isinstance(nominal, str) else set(nominal)
    chosen = (
        None
        if variables is None
        else [str(name) for name in ([variables] if isinstance(variables, str) else variables)]
    )
    if named is None:
        for what, name in (("y", y), ("weights", weights)):
            if isinstance(name, str):
                raise DataError(f"{what} names a column, {name!r}, but X has no column names")
        X = _two_dimensional(as_array(X, "X"), one_row=False)
        names = [f"x{at + 1}" for at in range(X.shape[1])] if chosen is None else chosen
        if len(names) != X.shape[1]:
            raise DataError(f"X has {X.shape[1]} columns, but {len(names)} variables are named")
        suspects = dict(zip(names, X.T, strict=True)) if nominal or X.dtype.kind not in NUMERIC else {}
    else:
        for name in [*(item for item in (y, weights) if isinstance(item, str)), *(chosen or [])]:
            if name not in named:
                raise DataError(f"the data have no column {name!r}; their columns are {list(named)}")
        y, weights = _taken(named, y, chosen, "the group"), _taken(named, weights, chosen, "the weights")
        names = list(named) if chosen is None else chosen
        suspects = {name: named[name] for name in names}
    if len(names) > _MOST_VARIABLES and not (shrunk and arithmetic is FLOAT):
        raise DataError(
            f"there are {len(names)} variables, and the limit is {_MOST_VARIABLES}, "
            "except with shrinkage in double precision"
        )
    if not names:
        raise DataError("there are no variables")
    require_distinct(names)
    if unknown := nominal - set(names):
        raise DataError(f"the nominal column {sorted(map(str, unknown))[0]!r} is not among the variables {names}")
    kinds = dict.fromkeys(names, _type_name(X)) if named is None else {name: _type_name(named[name]) for name in names}
    short = {name: _SHORT_FLOATS[kind] for name, kind in kinds.items() if kind in _SHORT_FLOATS}
    design = Design(names, named is not None or chosen is not None, arithmetic, _levels(suspects, nominal), None, short)
    if not design.variables:
        design.require_several_levels()
    if design.levels:
        require_distinct(design.variables)
    rows = design.matrix(X)
    if not len(rows):
        raise DataError("there are no rows")
    return design, rows, y, weights


def _taken(named: dict[str, Any], given: Any, chosen: list[str] | None, role: str) -> Any:
    """What is given, or the column that it names, which is then no variable."""
    if not isinstance(given, str):
        return given
    if given in (chosen or []) or given not in named:
        raise DataError(f"column {given!r} cannot be both {role} and {'a variable' if given in named else 'the group'}")
    return named.pop(given)


def _type_name(cells: Any) -> str:
    """In numpy, pandas or polars."""
    kind = getattr(cells, "dtype", "")
    return (kind.type.__name__ if isinstance(kind, np.dtype) else str(kind)).lower()


def _levels(columns: dict[str, Any], nominal: set[str]) -> dict[str, list[Any]]:
    levels = {}
    for (name, column), cells in zip(columns.items(), _equally_long(columns), strict=True):
        declared = name in nominal or is_categorical(column)
        if len(cells) and (declared or holds_words(name, cells)):
            levels[name] = found = encode(cells, f"column {name!r}")[0].tolist()
            if not declared:
                require_no_placeholder(f"column {name!r}", found, cells, "list the column in `nominal`")
            if len(found) > _MOST_LEVELS or len(found) == len(cells) > 1:
                raise DataError(f"column {name!r} has {len(found)} different values, too many for categories")
    return levels
