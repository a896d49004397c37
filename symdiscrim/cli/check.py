"""symdiscrim check: the formulas of documents, or one claim."""

from __future__ import annotations

import argparse
import json
import os
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..claims import check
from ..language import is_name
from ..report.escape import terminal
from ..report.verdicts import describe, describe_report, github_annotations
from ..verdicts import Status, Verdict
from .output import UsageError, add_encoding, make_folder, refuse_to_overwrite, write_file

if TYPE_CHECKING:
    from ..documents.results import Report


def _seconds(text: str) -> float:
    try:
        if float(text) > 0:
            return float(text)
    except ValueError:
        pass  # Reported below, like a number that is too small.
    raise argparse.ArgumentTypeError(f"expected a number of seconds above 0, not {text!r}")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Exit status: 1 if anything is refuted, or the mathematics is warned of; else 2 if anything is invalid or a "
        "file cannot be read; else 3 if anything is tested, undecided or unsupported, or no claim was found; else 0."
    )
    add = parser.add_argument
    add(
        "paths",
        nargs="*",
        metavar="FILE",
        help="Markdown, Quarto, R Markdown, reStructuredText, LaTeX or notebook files, or folders",
    )
    add("-e", dest="claims", action="append", default=[], metavar="CLAIM", help="check this line of LaTeX")
    add("-c", dest="lines", action="append", default=[], metavar="LINE", help="a let, define or assume line for -e")
    add("--context", action="append", default=[], metavar="FILE", help="read context lines from this file")
    add("--macros", action="append", default=[], metavar="FILE", help="read LaTeX macros from this file")
    add("--allow", action="append", default=[], metavar="DIR", help=r"let \input and data read from this folder too")
    add_encoding(parser)
    add(
        "--timeout",
        type=_seconds,
        default=10.0,
        metavar="SECONDS",
        help="of processor time, for each claim (default: 10)",
    )
    add(
        "--accept-tested",
        action="store_true",
        help="exit with 0 although something is tested, undecided or unsupported",
    )
    add("-v", "--verbose", action="store_true", help="also show what is proved or passed over")
    add("--explain", action="store_true", help="show the derivation of each proved claim")
    add("--certificates", metavar="DIR", help="save each proof in this folder, for symdiscrim verify")
    add("--html", metavar="FILE", help="also write the report as a web page")
    add("--github", action="store_true", help="also print annotations for GitHub Actions")


def run(args: argparse.Namespace) -> int:
    if bool(args.paths) == bool(args.claims):
        raise UsageError("give either files to check, or a claim with -e")
    for path in args.paths:
        if "=" in path and not os.path.exists(path):
            raise UsageError(f"there is no file {path}; to check a claim, put -e before it")
    if args.paths and args.lines:
        raise UsageError("-c goes with -e; for files, use --context FILE or comments in the file")
    if args.claims and (args.macros or args.html or args.github):
        raise UsageError("--macros, --html and --github go with files, not with -e")
    if args.json and (args.github or args.explain):
        raise UsageError("--json prints nothing but JSON, so it cannot go with --github or --explain")
    if args.html and Path(args.html).suffix.lower() not in (".html", ".htm"):
        raise UsageError(f"--html needs a file name that ends in .html, not {args.html}")
    if args.html:
        refuse_to_overwrite(args.html, [*args.paths, *args.context, *args.macros])
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    report = _check_files(args, colour) if args.paths else None
    verdicts = [result.verdict for result in report.results] if report else _check_claims(args, colour)
    if args.certificates:
        _save_certificates(Path(args.certificates), verdicts)
    return _exit_status(verdicts, report, args.accept_tested)


def _check_claims(args: argparse.Namespace, colour: bool) -> list[Verdict]:
    lines = [line for path in args.context for line in _context_file(path, args.encoding)] + args.lines
    verdicts = [check(claim, lines, args.timeout) for claim in args.claims]
    if args.json:
        print(json.dumps({"results": [verdict.to_dict() for verdict in verdicts], "passed_over": []}, indent=2))
    else:
        print("\n\n".join(describe(verdict, colour=colour) for verdict in verdicts))
        _explain(verdicts if args.explain else [])
    return verdicts


def _context_file(path: str, encoding: str) -> list[str]:
    try:
        return Path(path).read_text(encoding=encoding).splitlines()
    except (OSError, UnicodeDecodeError) as error:
        raise UsageError(f"cannot read {path}: {getattr(error, 'strerror', 'it is not UTF-8 text')}") from None


def _check_files(args: argparse.Namespace, colour: bool) -> Report:
    from ..documents import check_paths

    bar = _ProgressBar()
    try:
        report = check_paths(
            args.paths,
            context_files=args.context,
            macro_files=args.macros,
            allow=args.allow,
            encoding=args.encoding,
            timeout=args.timeout,
            progress=bar.show if sys.stderr.isatty() else None,
        )
    finally:
        bar.clear()
    if args.github:
        print(*github_annotations(report), sep="\n")
    _explain([result.verdict for result in report.results] if args.explain else [])
    print(json.dumps(report.to_dict(), indent=2) if args.json else describe_report(report, args.verbose, colour))
    if args.html:
        from ..report.verdicts_html import html_report

        refuse_to_overwrite(args.html, report.files)
        write_file(args.html, html_report(report))
    return report


class _ProgressBar:
    """Appears on standard error once a run has taken a second."""

    WIDTH = 30

    def __init__(self) -> None:
        self.next_time = time.monotonic() + 1
        self.shown = ""

    def show(self, done: int, total: int) -> None:
        if time.monotonic() >= self.next_time:
            self.next_time = time.monotonic() + 0.1
            self.shown = f"[{'#' * (self.WIDTH * done // max(total, 1)):<{self.WIDTH}}] {done} of {total} formulas"
            print(f"\r{self.shown}", end="", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self.shown:
            print(f"\r{' ' * len(self.shown)}\r", end="", file=sys.stderr, flush=True)


def _proofs(verdicts: Sequence[Verdict]) -> list[Verdict]:
    return [link for verdict in verdicts for link in verdict.links or [verdict] if link.certificate]


def _explain(verdicts: Sequence[Verdict]) -> None:
    for proof in _proofs(verdicts):
        from ..book.explain import explain

        assert proof.statement and proof.context and proof.certificate
        text = explain(proof.statement, proof.context, proof.certificate).text()
        print(f"\n{terminal(text, keep=chr(10))}\n")


def _save_certificates(folder: Path, verdicts: Sequence[Verdict]) -> None:
    """Each file is named after its content, so that it can never replace another."""
    from hashlib import sha256

    make_folder(folder)
    from ..prove import trimmed

    texts = {
        json.dumps(_with_plain_names(trimmed(proof.certificate))) + "\n"
        for proof in _proofs(verdicts)
        if proof.certificate
    }
    for text in texts:
        write_file(folder / f"{sha256(text.encode()).hexdigest()[:16]}.json", text)
    print(f"saved {len(texts)} certificate{'s' * (len(texts) != 1)} in {terminal(str(folder))}", file=sys.stderr)


def _with_plain_names(certificate: dict[str, Any]) -> dict[str, Any]:
    """A page may have a symbol such as P(y=k|x). In a certificate every symbol has a name of the claim language."""
    odd = dict.fromkeys(name for op, _, name in certificate["terms"] if op == "symbol" and not is_name(name))
    names = {
        name: rf"\text{{term{number}}}" + f"_{{{','.join('#' * name.count('#'))}}}" * ("#" in name)
        for number, name in enumerate(odd, 1)
    }
    table = [[op, args, names.get(data, data) if op == "symbol" else data] for op, args, data in certificate["terms"]]
    return {**certificate, "terms": table}


def _exit_status(verdicts: Sequence[Verdict], report: Report | None, accept_tested: bool) -> int:
    statuses = {verdict.status for verdict in verdicts}
    if Status.REFUTED in statuses or (report and any(item.is_about_mathematics for item in report.warnings)):
        return 1
    if Status.INVALID in statuses or (report and report.errors):
        return 2
    unsupported = report and any(item.reason == "unsupported" for item in report.passed_over)
    is_open = Status.UNDECIDED in statuses or Status.TESTED in statuses or unsupported or not verdicts
    return 3 if is_open and not accept_tested else 0
