"""symdiscrim derive: write theorems of the book, with their checked derivations."""

from __future__ import annotations

import argparse
import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..book import HouseStyle, NotProved, StyleError, Theorem, UnknownTheorem, check_theorem, find, render, theorems
from ..book.house import TRANSPOSES
from ..book.rendering import FORMATS
from ..report.escape import terminal
from ..report.pdf import TypesettingError
from ..report.write_latex import typeset_any_script
from .output import UsageError, write_file
from .table_options import comma_separated, table_path

if TYPE_CHECKING:
    from ..book.worked import WorkedTable

_SUFFIXES = {f".{name}": name for name in (*FORMATS, "pdf")} | {".markdown": "md", ".htm": "html"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help="theorems to derive; those that they cite come before them")
    add("--all", action="store_true", help="write the whole book")
    add("--list", action="store_true", help="check the theorems and list them")
    add("-o", "--output", type=Path, action="append", default=[], metavar="FILE", help="write .tex, .md, .html or .pdf")
    add("--format", choices=list(FORMATS), help="what to print when there is no -o (default: tex)")
    add("--fragment", action="store_true", help=r"leave out the preamble and title, for \input")
    add("--title", default="", help="the title of the document")
    add = parser.add_argument_group("house style").add_argument
    add("--transpose", choices=list(TRANSPOSES), default="T", help=r"^T, ^\top or a prime (default: T)")
    add("--bold", action="store_true", help="set vectors and matrices in bold")
    add("--rename", action="append", default=[], metavar="OLD=NEW", help=r"such as W=S_W or m=\mu; may be repeated")
    add = parser.add_argument_group("worked examples").add_argument
    add("--data", metavar="FILE", help="a table to put into each derivation; or finance, iris or unbalanced")
    add("--group", metavar="COLUMN", help="its column of group labels")
    add(
        "--columns",
        type=comma_separated,
        metavar="A,B",
        help="its variables (default: all but row numbers and row names)",
    )
    add("--encoding", default="utf-8", help="its text encoding (default: utf-8)")


def run(args: argparse.Namespace) -> int:
    _require_sense(args)
    try:
        chosen = [find(name) for name in args.names] or None
        if args.list:
            return _list(chosen or theorems(), args.json)
        return _write(chosen, args)
    except (UnknownTheorem, StyleError, TypesettingError) as error:
        raise UsageError(str(error)) from None
    except NotProved as error:
        print(f"symdiscrim: {terminal(str(error), keep=chr(10))}", file=sys.stderr)
        return 1


def _require_sense(args: argparse.Namespace) -> None:
    if not (args.names or args.all or args.list) or (args.names and args.all):
        raise UsageError("give the names of theorems, or --all, or --list")
    if args.list and (args.output or args.data):
        raise UsageError("--list writes no document, so it cannot go with -o or --data")
    if bool(args.data) != bool(args.group) or (args.columns and not args.data):
        raise UsageError("a worked example needs both --data FILE and --group COLUMN")
    for path in args.output:
        format = _SUFFIXES.get(path.suffix.lower())
        if format is None:
            raise UsageError(f"cannot tell the format of {path}: end its name in .tex, .md, .html or .pdf")
        if args.format not in (None, format):
            raise UsageError(f"--format {args.format} does not fit the name {path}")
        if format == "pdf" and args.fragment:
            raise UsageError("a fragment cannot be typeset alone; write it as .tex")
        if args.data and path.resolve() == Path(args.data).resolve():
            raise UsageError(f"{path} is the table, and would be overwritten")


def _entry(theorem: Theorem) -> dict[str, Any]:
    checked = check_theorem(theorem)
    return {
        "name": theorem.name,
        "status": str(checked.status),
        "title": theorem.title,
        "statement": theorem.statement,
        "links": len(checked.links),
        "conditions": list(checked.statement.conditions),
        "axioms": list(checked.statement.axioms),
        "cites": [item.name for item in theorem.cites],
        "formulas": list(dict.fromkeys(item.name for item in theorem.about)),
        "problems": checked.problems,
    }


def _list(chosen: list[Theorem], as_json: bool) -> int:
    if as_json:
        print(json.dumps({"theorems": list(map(_entry, chosen))}, indent=2))
    else:
        width = max(len(item.name) for item in chosen)
        for item in chosen:
            print(f"{item.name:{width}}  {check_theorem(item).status}  {item.title}", flush=True)
    return 0 if all(check_theorem(item).proved for item in chosen) else 1


def _style(args: argparse.Namespace) -> HouseStyle:
    renames: dict[str, str] = {}
    for pair in args.rename:
        old, equals, new = map(str.strip, pair.partition("="))
        if not equals or renames.setdefault(old, new) != new:
            raise UsageError(f"--rename takes OLD=NEW, once for each symbol, not {pair!r}")
    return HouseStyle(args.transpose, args.bold, renames)


def _table(args: argparse.Namespace) -> WorkedTable:
    from ..analysis import DataError
    from ..book.worked import WorkedTable
    from ..tables import read_table, take_sample

    path = table_path(args.data)
    try:
        sample = take_sample(read_table(path, encoding=args.encoding), args.group, args.columns)
        table = WorkedTable(sample.columns, sample.labels, Path(path).name)
    except DataError as error:
        raise UsageError(str(error)) from None
    for note in sample.notes:
        print(f"symdiscrim: {terminal(note)}", file=sys.stderr)
    return table


def _write(chosen: list[Theorem] | None, args: argparse.Namespace) -> int:
    style, table = _style(args), _table(args) if args.data else None

    def document(format: str) -> str:
        return render(chosen, format, style=style, fragment=args.fragment, data=table, title=args.title)

    formats = {path: _SUFFIXES[path.suffix.lower()] for path in args.output}
    contents = {
        path: typeset_any_script(document("tex")) if name == "pdf" else document(name) for path, name in formats.items()
    }
    for path, content in contents.items():
        write_file(path, content)
    text = None if contents else document(args.format or "tex")
    if args.json:
        entries = list(map(_entry, chosen or theorems()))
        print(json.dumps({"theorems": entries, "written": list(map(str, contents)), "document": text}, indent=2))
    elif text:
        print(text, end="")
    return 0
