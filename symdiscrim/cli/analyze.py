"""`symdiscrim analyze`: the whole analysis of a table."""

from __future__ import annotations

import argparse
import io
import json
import os
import re
import shutil
import sys
from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..report import escape
from ..report.pdf import TypesettingError
from .output import UsageError, make_folder, refuse_to_overwrite, write_file
from .table_options import comma_separated, table_path

if TYPE_CHECKING:
    from ..workflow import Analysis
    from ..workflow.predictions import Predictions

_SUFFIXES = (".html", ".md", ".tex", ".pdf", ".json", ".txt", ".csv")
_PASSED_ON = (
    "method priors shrinkage pooling exclude nominal drop_missing standardize stepwise level split seed digits exact "
    "encoding decimal sheet"
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "data", metavar="DATA", help="a CSV, workbook, SPSS or Stata file; or finance, iris or unbalanced"
    )
    names: dict[str, Any] = {"type": comma_separated, "action": "extend", "metavar": "A,B"}
    add = parser.add_argument_group("the table").add_argument
    add("--group", required=True, metavar="COLUMN", help="the column of group labels")
    add("--columns", **names, help="the predictors (default: all columns but row numbers and row names)")
    add("--exclude", **names, default=[], help="columns to leave out")
    add("--nominal", **names, default=[], help="columns of categories that look like numbers")
    add("--drop-missing", action="store_true", help="leave out rows with a missing value, and list them")
    add("--encoding", default="utf-8", help="the text encoding, such as cp1252 (default: utf-8)")
    add("--decimal", choices=".,", metavar="MARK", help="the decimal mark, where the numbers do not show it")
    add("--sheet", metavar="NAME", help="the sheet of a workbook (default: the first)")

    add = parser.add_argument_group("the fit").add_argument
    add("--method", choices=("lda", "qda"), default="lda", help="a linear or a quadratic rule (default: lda)")
    add(
        "--priors", type=_priors, help="equal; or 0.3,0.7 in sorted order; or a=0.3,b=0.7 (default: the groups' shares)"
    )
    add("--shrinkage", type=_shrinkage, metavar="SHARE", help="shrink the correlations by 0 to 1, or by auto")
    add("--pooling", type=_number, metavar="SHARE", help="draw the quadratic rule towards the linear one, by 0 to 1")
    add("--standardize", "--standardise", action="store_true", help="centre and scale the variables first")
    add("--stepwise", choices=("forward", "backward"), help="fit to the variables that this selection keeps")
    add("--level", type=float, default=0.2, help="the p-value at which a variable enters or stays (default: 0.2)")
    add("--split", type=float, default=0.7, metavar="SHARE", help="the holdout's training share (default: 0.7)")
    add("--seed", type=int, default=1, help="the seed of that split (default: 1)")
    add("--digits", type=int, metavar="N", help="compute and print N significant digits")
    add("--exact", action="store_true", help="compute in rationals, from the decimals as typed")

    add = parser.add_argument_group("the output").add_argument
    add("-o", "--output", type=Path, action="append", default=[], metavar="FILE", help=f"write {', '.join(_SUFFIXES)}")
    add("--predict", metavar="NEW.csv", help="score these rows; print them as CSV, or write them with -o FILE.csv")
    add("--plots", type=Path, metavar="FOLDER", help="write the plots there as PNG files; .md and .tex then show them")


def run(args: argparse.Namespace) -> int:
    _check_outputs(args)
    from ..analysis import DataError
    from ..workflow import analyze

    data = table_path(args.data)
    try:
        analysis = analyze(data, args.group, args.columns, **{name: getattr(args, name) for name in _PASSED_ON.split()})
        new = analysis.predict(args.predict) if args.predict else None
        # All is made before anything is written, so that a failure changes no file.
        files = {path: _content(path, analysis, new, args.plots) for path in args.output}
        plots = _plots(analysis, args.plots) if args.plots else {}
        printed = _printed(args, analysis, new)
    except (DataError, TypesettingError) as error:
        raise UsageError(str(error)) from None
    except OSError as error:  # a PDF is typeset in a temporary folder
        raise UsageError(f"cannot prepare the output: {error.strerror}") from None
    _refuse_inputs(plots, args)
    if plots:
        make_folder(args.plots)
    for path, content in {**plots, **files}.items():
        write_file(path, content)
    if new and isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")  # a narrower encoding would change the labels in the CSV
    sys.stdout.write(printed)
    if not args.json and (args.output or new):
        notes = [*analysis.notes, *(f"{args.predict}: {note}" for note in (new.notes if new else ()))]
        for message in [*notes, *(f"Wrote {path}" for path in [*plots, *files])]:
            print(escape.terminal(message), file=sys.stderr)
    return 0


def _printed(args: argparse.Namespace, analysis: Analysis, new: Predictions | None) -> str:
    if args.json:
        return _json(analysis, new)
    if new and not any(path.suffix.lower() in (".csv", ".json") for path in args.output):
        return escape.terminal(new.csv(), keep="\n") if sys.stdout.isatty() else new.csv()
    return "" if args.output else analysis.text(max(60, min(120, shutil.get_terminal_size((100, 0)).columns)))


def _content(path: Path, analysis: Analysis, new: Predictions | None, plots: Path | None) -> str | bytes:
    folder = None if plots is None else Path(os.path.relpath(plots, path.parent)).as_posix()
    match path.suffix.lower():
        case ".html":
            return analysis.html()
        case ".md":
            return analysis.markdown(folder)
        case ".tex":
            if folder and re.search(r'[\\%#{}"^]', folder):
                raise UsageError(f"LaTeX cannot include pictures from {folder}; choose a plainer name for --plots")
            return analysis.latex(folder)
        case ".pdf":
            return analysis.pdf()
        case ".json":
            return _json(analysis, new)
        case ".csv":
            return (new or analysis.predict()).csv()
    return analysis.text()


def _json(analysis: Analysis, new: Predictions | None) -> str:
    """One line for each key."""
    found = analysis.to_dict() | ({"predictions": new.to_dict()} if new else {})
    return (
        "{\n" + ",\n".join(f' "{key}": {json.dumps(value, allow_nan=False)}' for key, value in found.items()) + "\n}\n"
    )


def _plots(analysis: Analysis, folder: Path) -> dict[Path, bytes]:
    from ..report.analysis import document

    return {
        folder / f"{picture.name}.png": picture.draw("png") for picture in document(analysis, plots=True).pictures()
    }


def _check_outputs(args: argparse.Namespace) -> None:
    from ..report import pictures

    _refuse_inputs(args.output, args)
    for path in args.output:
        if path.suffix.lower() not in _SUFFIXES:
            raise UsageError(f"cannot tell the format of {path}; end its name with one of {', '.join(_SUFFIXES)}")
        if not os.path.isdir(path.parent) and path.parent != args.plots:
            raise UsageError(f"cannot write {path}: there is no folder {path.parent}")
    if args.plots and not pictures.can_draw():
        raise UsageError(pictures.INSTALL)


def _refuse_inputs(outputs: Iterable[Path], args: argparse.Namespace) -> None:
    inputs = [name for name in (table_path(args.data), args.predict) if name]
    for path in outputs:
        refuse_to_overwrite(path, inputs)


def _number(text: str) -> Fraction:
    if not re.fullmatch(r"-?(\d{1,30}/[1-9]\d{0,30}|(\d{0,30}\.)?\d{1,50}([eE]-?\d{1,3})?)", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number such as 0.25 or 1/3")
    return Fraction(text)


def _shrinkage(text: str) -> str | Fraction:
    return text if text == "auto" else _number(text)


def _priors(text: str) -> str | list[Fraction] | dict[str, Fraction]:
    if text == "equal":
        return text
    labels, values = [], []
    for item in comma_separated(text):
        label, _, value = (part.strip() for part in item.rpartition("="))
        labels.append(label)
        values.append(_number(value))
    if not any(labels):
        return values
    if not all(labels) or len(set(labels)) < len(labels):
        raise argparse.ArgumentTypeError("name each group once, or name none")
    return dict(zip(labels, values, strict=True))
