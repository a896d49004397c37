"""What every command shares: its one kind of error, and writing files."""

from __future__ import annotations

import argparse
import codecs
import os
from collections.abc import Iterable
from pathlib import Path


class UsageError(Exception):
    """The user's input cannot be used. The command prints the message and exits with 2."""


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"cannot make the folder {folder}: {error.strerror}") from None


def refuse_to_overwrite(output: str | os.PathLike[str], inputs: Iterable[str | os.PathLike[str]]) -> None:
    target = os.path.realpath(output)  # as in `write_file`, which can reach a file by way of an absent folder
    for path in inputs:
        if os.path.exists(target) and os.path.exists(path) and os.path.samefile(target, path):
            raise UsageError(f"{output} is read as an input, so it is not overwritten; choose another name")


def write_file(path: str | os.PathLike[str], content: str | bytes) -> None:
    """Write all of a file or none of it, so that a failure never damages an older one."""
    target = Path(path).resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        if target.exists() and not target.is_file():
            raise UsageError(f"cannot write {path}: it is not a regular file")
        try:
            draft.write_bytes(content.encode() if isinstance(content, str) else content)
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None


def _encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise argparse.ArgumentTypeError(f"{name!r} is no text encoding; try latin-1, cp1252 or gbk") from None
    return "utf-8-sig" if codecs.lookup(name).name == "utf-8" else name


def add_encoding(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--encoding", type=_encoding, default="utf-8", metavar="NAME", help="of the files (default: utf-8)"
    )
