"""symdiscrim context: what was inferred of a document's names, as a context file to edit."""

from __future__ import annotations

import argparse
import json
from pathlib import Path

from ..documents.checking import read_paths
from ..documents.contexts import Guess, inferred_context
from ..documents.results import Place, Report
from ..report.escape import terminal
from .output import UsageError, add_encoding, write_file


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", metavar="FILE", help="a document, in any format that check reads")
    add_encoding(parser)
    parser.add_argument("-o", dest="output", metavar="FILE", help="write to this new file, for check --context")
    parser.add_argument(
        "--macros", action="append", default=[], metavar="FILE", help="read LaTeX macros from this file"
    )
    parser.add_argument(
        "--allow", action="append", default=[], metavar="DIR", help=r"let \input read from this folder too"
    )


def _as_text(name: str, guesses: list[Guess]) -> str:
    rows = [f"% Guessed from {name}. Correct what is wrong, then use: symdiscrim check --context THIS_FILE"]
    for text, place, active in guesses:
        source = f"  % {place.cited(Place(name, 1))}" if place else ""
        rows.append(f"{text:40}{source}".rstrip() if active else f"% {text}{source}, left to inference")
    return "".join(terminal(row) + "\n" for row in rows)


def run(args: argparse.Namespace) -> int:
    if Path(args.path).is_dir():
        raise UsageError(f"{args.path} is a folder; a context is written for one file")
    if args.output and Path(args.output).exists():
        raise UsageError(f"{args.output} exists and may hold your edits; remove it or choose another name")
    report = Report()
    documents = read_paths([args.path], report, macro_files=args.macros, allow=args.allow, encoding=args.encoding)
    if report.errors:
        raise UsageError(f"cannot read {report.errors[0].file}: {report.errors[0].message}")
    guesses = inferred_context(documents[0])
    if args.output:
        write_file(args.output, _as_text(args.path, guesses))
    if args.json:
        rows = [
            {"text": text, "active": active, **(place.to_dict() if place else {})} for text, place, active in guesses
        ]
        print(json.dumps({"context": rows}, indent=2))
    elif not args.output:
        print(_as_text(args.path, guesses), end="")
    return 0
