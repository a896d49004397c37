"""Tables as people save them, read into labelled samples.

Nothing is dropped or reinterpreted in silence: what was assumed is in `notes`, and what is ambiguous is an error that
names the cell.
"""

from .files import read_table
from .frames import from_frame
from .sample import Sample, take_sample
from .table import Table, TableError

__all__ = ["Sample", "Table", "TableError", "from_frame", "read_table", "take_sample"]
