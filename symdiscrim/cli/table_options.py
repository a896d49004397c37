"""How the commands that read a table name it and its columns."""

import csv
import os
from pathlib import Path


def table_path(name: str) -> str | Path:
    """A file, or else the data set of that name."""
    from .. import datasets

    return datasets.path(name) if name in datasets.NAMES and not os.path.exists(name) else name


def comma_separated(text: str) -> list[str]:
    """Names between commas. One with a comma in it goes in double quotes."""
    rows = csv.reader(text.splitlines(), skipinitialspace=True)
    return [name.strip() for row in rows for name in row if name.strip()]
