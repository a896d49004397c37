"""The data files of SPSS and Stata, as tables."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from symdiscrim.analysis.integers import LARGEST_WHOLE

from .frames import from_frame
from .table import Table, TableError

SUFFIXES = (".sav", ".zsav", ".dta")


def read_statistical_file(source: str, encoding: str | None) -> Table:
    """What the file declares missing is missing. Codes that all have labels are categories, unless called a scale."""
    try:
        import pyreadstat
    except ImportError:
        raise TableError(f"{source}: reading it needs pyreadstat: pip install pyreadstat (the 'spss' extra)") from None
    read: Any = pyreadstat.read_dta if Path(source).suffix.lower() == ".dta" else pyreadstat.read_sav
    try:
        cells, about = read(source, encoding=encoding, output_format="dict")
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        raise TableError(f"{source}: this cannot be read as an SPSS or Stata file: {error}") from None
    columns, orders = {}, {}
    for name, values in cells.items():
        labels = about.variable_value_labels.get(name, {})
        present = {value for value in values if value is not None and value == value}
        if present and _names_each(labels, present) and about.variable_measure.get(name) != "scale":
            columns[name] = np.array([labels.get(value) for value in values], dtype=object)
            orders[name] = [labels[code] for code in sorted(present)]
        else:
            columns[name] = _numbers(values, present, about.readstat_variable_types[name])
    return replace(from_frame(columns, source), categorical=frozenset(orders), orders=orders)


def _names_each(labels: dict[Any, str], codes: set[Any]) -> bool:
    return codes <= labels.keys() and len({labels[code] for code in codes}) == len(codes)


def _numbers(values: Any, present: set[Any], stored_as: str) -> np.ndarray:
    """Text and dates stay as they are. Stata's short floats become the decimals that were typed."""
    if not all(isinstance(value, int | float) for value in present):
        return np.array(values, dtype=object)
    numbers = np.array(values, dtype=float)
    if (numbers == numbers.round()).all() and (abs(numbers) < LARGEST_WHOLE).all():
        return numbers.astype(np.int64)
    return numbers.astype(np.float32).astype(str).astype(float) if stored_as == "float" else numbers
