"""symdiscrim verify: replay saved certificates with the kernel alone, and show what each one proves."""

from __future__ import annotations

import argparse
import json
from pathlib import Path
from typing import Any

from .. import kernel
from ..budget import OutOfBudget
from ..language import context_lines, is_name, to_latex
from ..report.escape import terminal
from ..terms import Context, Op, unfold
from .output import UsageError

MAX_BYTES = 20_000_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 if all are accepted, 1 if one is rejected, 2 if a file cannot be read."
    parser.add_argument("paths", nargs="+", metavar="CERT.json", help="files saved by check --certificates")


def _load(path: str) -> Any:
    try:
        with Path(path).open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise UsageError(f"cannot read {path}: it is larger than {MAX_BYTES // 10**6} MB")
        return json.loads(content)
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"cannot read {path}: it is not JSON ({error})") from None


def _replay(path: str) -> dict[str, Any]:
    try:
        accepted = kernel.replay(_load(path))
    except (kernel.Rejected, OutOfBudget) as error:
        return {"file": path, "accepted": False, "message": str(error)}
    # Labels and names are the certificate's own words, and could dress up one claim as another.
    statement, context = unfold(accepted.statement), accepted.context
    context = Context(context.declarations, {}, tuple(map(unfold, context.assumptions)))
    moments = [moment for item in context.declarations.values() for moment in item.moments]
    terms = [statement, *context.assumptions, *moments, *[item.symbol for item in context.declarations.values()]]
    names = {item.data for term in terms for item in term.walk() if item.op in (Op.SYMBOL, Op.INDEX)}
    if not all(map(is_name, names)):
        return {"file": path, "accepted": False, "message": "it uses a name that the claim language cannot have"}
    return {
        "file": path,
        "accepted": True,
        "message": "the claim holds wherever it is defined",
        "claim": to_latex(statement),
        "context": context_lines(context),
        "conditions": [to_latex(unfold(item)) for item in accepted.conditions],
        "axioms": list(accepted.axioms),
    }


def _described(result: dict[str, Any]) -> str:
    lines = [f"{result['file']}: {'accepted' if result['accepted'] else 'rejected'}: {result['message']}"]
    if result["accepted"]:
        lines += ["", *[f"  {line}" for line in result["context"]], f"  claim:  {result['claim']}"]
        lines += [f"  where:  {condition}" for condition in result["conditions"]]
        lines += [f"  axioms:  {', '.join(result['axioms']) or 'none'}"]
    return "\n".join(map(terminal, lines))


def run(args: argparse.Namespace) -> int:
    results = [_replay(path) for path in args.paths]
    print(json.dumps({"results": results}, indent=2) if args.json else "\n\n".join(map(_described, results)))
    return 0 if all(result["accepted"] for result in results) else 1
