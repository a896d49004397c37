"""The command line. Each command is a module with `add_arguments` and `run`, imported only when it is chosen."""

from __future__ import annotations

import argparse
import errno
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from .. import __version__
from ..report.escape import terminal
from .output import UsageError

_COMMANDS = {
    "check": "check the formulas in documents, or one claim",
    "context": "write the declarations that a document implies, to edit and reuse",
    "derive": "write a checked derivation",
    "analyze": "run a discriminant analysis of a table",
    "audit": "test an implementation against the laws of discriminant analysis",
    "verify": "replay a saved certificate with the kernel alone",
}
INTERNAL_ERROR, INTERRUPTED, PIPE_CLOSED = 70, 130, 141
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def _run(argv: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(prog="symdiscrim", description="Check the mathematics of discriminant analysis.")
    parser.add_argument("--version", action="version", version=f"symdiscrim {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    parsers = {
        name: commands.add_parser(name, help=purpose, description=f"{purpose.capitalize()}.")
        for name, purpose in _COMMANDS.items()
    }
    if not argv or argv[0] not in parsers:
        parser.parse_args(argv)
        parser.print_help(sys.stderr)
        return 2
    module, chosen = import_module(f".{argv[0]}", __name__), parsers[argv[0]]
    module.add_arguments(chosen)
    chosen.add_argument("--json", action="store_true", help="print the result as JSON")
    return int(module.run(chosen.parse_intermixed_args(_with_claims_attached(argv[1:]))))


def _with_claims_attached(argv: Sequence[str]) -> list[str]:
    """Join -e to a claim that opens with a minus sign, which argparse would take for an option."""
    joined: list[str] = []
    for argument in argv:
        if joined[-1:] == ["-e"] and argument.startswith("-") and not argument.lstrip("-").isalpha():
            joined[-1] = f"-e={argument}"
        else:
            joined.append(argument)
    return joined


def _discard_output() -> None:
    """Or the last flush, at exit, would fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        try:
            return _run(sys.argv[1:] if argv is None else argv)
        finally:
            sys.stdout.flush()
    except SystemExit as stop:
        return int(stop.code or 0)
    except UsageError as error:
        print(f"symdiscrim: {terminal(str(error))}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("symdiscrim: interrupted", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:
        _discard_output()
        return PIPE_CLOSED
    except Exception as error:
        if isinstance(error, OSError) and error.errno in _NO_ROOM:
            _discard_output()
            print(
                f"symdiscrim: cannot write {terminal(str(error.filename or 'the output'))}: {error.strerror}",
                file=sys.stderr,
            )
            return 2
        if os.environ.get("SYMDISCRIM_DEBUG"):
            raise
        print(f"symdiscrim: internal error: {type(error).__name__}: {terminal(str(error))}", file=sys.stderr)
        print("This is a bug. Set SYMDISCRIM_DEBUG=1 to see where it happened.", file=sys.stderr)
        return INTERNAL_ERROR
