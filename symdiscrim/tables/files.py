"""Read a table from a file. In text or a sheet, find its header, and pass over what is not the table."""

import csv
import os
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

import numpy as np
from clevercsv import Detector

from . import bulk, spreadsheets, statistical_files
from .numbers import decimal_mark, evidence_rows
from .table import TEXT, Spelling, Table, TableError, folded, listed, quoted

_OPENING_ROWS = 200
_OPENING_CHARACTERS = 20_000
_OTHER_FORMATS = {".numbers", ".rds", ".rdata", ".parquet", ".gz"}

Record = tuple[int, list[str]]


def read_table(
    path: str | os.PathLike[str],
    encoding: str = "utf-8",
    *,
    decimal: str | None = None,
    expect: Collection[str] = (),
    sheet: str | None = None,
) -> Table:
    """The table in a CSV, TSV or similar file, in a workbook's first or named `sheet`, or in an SPSS or Stata file.

    `decimal` is "." or ","; by default the numbers decide. `expect` holds names that the header should have, which
    tells it from a full row of headings above it.
    """
    source = os.fspath(path)
    if decimal not in (None, ".", ","):
        raise TableError(f"the decimal mark is '.' or ',', not {decimal!r}")
    suffix = Path(source).suffix.lower()
    if suffix in _OTHER_FORMATS:
        raise TableError(f"{source}: this is not a text table; save or export it as CSV")
    if sheet is not None and suffix not in spreadsheets.SUFFIXES:
        raise TableError(f"{source}: this is no workbook, so it has no sheet {quoted(sheet)}")
    try:
        if suffix in spreadsheets.SUFFIXES:
            return _read_sheet(source, sheet, decimal, expect)
        if suffix in statistical_files.SUFFIXES:
            return statistical_files.read_statistical_file(source, None if encoding == "utf-8" else encoding)
        with open(source, encoding=encoding, newline="") as file:
            return _read_text(source, file, decimal, expect)
    except OSError as error:
        raise TableError(f"{source}: {error.strerror or error}") from None
    except UnicodeError:
        raise TableError(
            f"{source}: this is not {encoding} text; name its encoding with --encoding "
            "(such as cp1252, cp1251, cp932, cp949 or utf-16)"
        ) from None
    except (IndexError, KeyError):
        raise
    except LookupError:
        raise TableError(f"there is no text encoding called {quoted(encoding)}") from None


def _read_sheet(source: str, sheet: str | None, decimal: str | None, expect: Collection[str]) -> Table:
    """A sheet's numbers have no decimal mark. They are written with the one that its text is to be read with."""
    lines, notes = spreadsheets.sheet_lines(source, sheet, decimal or ".")
    table = _read(source, lines, spreadsheets.SEPARATOR, decimal, expect, find_mark=False)
    return replace(table, notes=(*notes, *table.notes))


def _read_text(source: str, file: TextIO, decimal: str | None, expect: Collection[str]) -> Table:
    lines = [file.readline().lstrip("\ufeff"), *islice(file, _OPENING_ROWS)]
    if any("\0" in line for line in lines):
        raise TableError(f"{source}: there are NUL characters in it; save it as CSV, or try --encoding utf-16")
    separator = _separator(lines)
    return _read(source, [*lines, *file], separator, decimal, expect, find_mark=True)


def _read(
    source: str, lines: list[str], separator: str, decimal: str | None, expect: Collection[str], find_mark: bool
) -> Table:
    records = _records(source, lines, separator)
    opening = list(islice(records, _OPENING_ROWS))
    if not opening:
        raise TableError(f"{source}: the file is empty")
    start = _header_position([fields for _, fields in opening], expect)
    header, first_rows = [" ".join(name.split()) for name in opening[start][1]], opening[start + 1 :]
    if not first_rows:
        raise TableError(f"{source}: there are no rows of data below the header on line {opening[start][0]}")
    if _has_row_names(header, [fields for _, fields in first_rows]):
        header = ["", *header]

    names = [name or f"column {position}" for position, name in enumerate(header, 1)]
    first_rows += islice(records, evidence_rows(len(header)))
    numbers, cells = _columns(source, header, first_rows)
    mark, spelling = decimal or (decimal_mark(source, cells, separator) if find_mark else None), None
    if following := next(records, None):
        while not lines[-1].strip():
            lines.pop()
        body = lines[numbers[0] - 1 :]
        if mark == "." and len(set(names)) == len(names) and (parsed := bulk.columns(body, separator, cells)):
            numbers, cells = numbers[0] + np.arange(len(body)), parsed
            positions = {name: position for position, name in enumerate(names) if cells[position].dtype != TEXT}
            spelling = Spelling(np.array(body, dtype=object), separator, positions)
        else:
            numbers, cells = _columns(source, header, chain(first_rows, [following], records))
    kept = [position for position, name in enumerate(header) if name or not _is_empty(cells[position])]
    skipped = listed(f"line {line} ({quoted(' '.join(fields).strip())})" for line, fields in opening[:start])
    return Table(
        source,
        [names[position] for position in kept],
        [cells[position] for position in kept],
        rows=np.arange(1, len(numbers) + 1),
        lines=numbers,
        decimal=mark,
        decimal_is_given=decimal is not None,
        unnamed=frozenset(names) - frozenset(header),
        notes=(f"Passed over above the header: {skipped}.",) if start else (),
        spelling=spelling,
    )


def _is_empty(cells: np.ndarray) -> bool:
    return cells.dtype == TEXT and not np.any(cells != "")


def _separator(lines: list[str]) -> str:
    if declared := re.fullmatch(r'"?sep=(.)"?\s*', lines[0]):
        return declared[1]
    sample = "\n".join(line.strip("\r\n") for line in lines if line.strip())
    if len(sample) > _OPENING_CHARACTERS:
        sample = sample[:_OPENING_CHARACTERS].rsplit("\n", 1)[0]
    # Labels have spaces in them, so a space separates only where nothing else does.
    for candidates in (",;\t|", " "):
        dialect = Detector().detect(sample, delimiters=list(candidates))
        if dialect is not None and dialect.delimiter:
            return str(dialect.delimiter)
    return ","


def _records(source: str, lines: list[str], separator: str) -> Iterator[Record]:
    """The rows that are not blank, each with the line on which it starts."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for fields in reader:
            if any(map(str.strip, fields)):
                if reader.line_num > line:
                    _check_quotes(source, line, fields, separator)
                yield line, fields
            line = reader.line_num + 1
    except csv.Error as error:
        raise TableError(f"{source}, line {line}: {error}; is a quotation mark left open?") from None


def _check_quotes(source: str, line: int, fields: list[str], separator: str) -> None:
    """A cell may span lines, but one that holds whole rows comes from a quotation mark that was never closed."""
    for field in fields:
        if any(part.count(separator) == len(fields) - 1 > 0 for part in field.splitlines()[1:]):
            raise TableError(f"{source}, line {line}: a quotation mark is left open, and takes in the rows below it")


def _header_position(rows: list[list[str]], expect: Collection[str]) -> int:
    filled = [sum(map(bool, map(str.strip, fields))) for fields in rows]
    usual = Counter(reversed(filled)).most_common(1)[0][0]
    wanted = set(map(folded, expect))
    named = [
        len(wanted.intersection(map(folded, fields))) * (count > 1) for fields, count in zip(rows, filled, strict=True)
    ]
    if any(named):
        return named.index(max(named))
    # One name may be absent: that of the row names.
    enough = usual - 1 if usual > 2 else usual
    return next(position for position, count in enumerate(filled) if count >= enough)


def _has_row_names(header: list[str], rows: list[list[str]]) -> bool:
    """Whether the header is one field short, as R's write.table leaves it."""
    longer = all(len(fields) == len(header) + 1 and fields[-1].strip() for fields in rows)
    return longer and len({fields[0] for fields in rows}) == len(rows)


def _columns(source: str, header: list[str], records: Iterable[Record]) -> tuple[np.ndarray, list[np.ndarray]]:
    """The line of each row, and the cells by column. They stream into one array, so few Python strings are alive."""
    width, lines = len(header), []
    named = max((position for position, name in enumerate(header, 1) if name), default=0)

    def rows() -> Iterator[list[str]]:
        for line, fields in records:
            lines.append(line)
            if len(fields) == width:
                yield fields
            elif len(fields) >= named and not any(map(str.strip, fields[width:])):
                yield (fields + [""] * width)[:width]
            else:
                raise TableError(
                    f"{source}, line {line}: the header has {named} fields, but this line has {len(fields)}: "
                    + quoted(" | ".join(fields))
                )

    cells = np.fromiter(chain.from_iterable(rows()), np.dtypes.StringDType())
    return np.array(lines), list(cells.reshape(-1, width).T)
