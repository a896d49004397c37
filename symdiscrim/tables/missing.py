"""The ways in which people and programs mark a cell as missing."""

import re
from collections.abc import Collection

from symdiscrim.analysis.columns import is_placeholder

from .table import quoted

_WORDS = frozenset(
    {"na", "n/a", "n.a.", "nan", "null", "<na>", "\\n", "#n/a", "#null!", "#value!", "#div/0!", "#num!", "#ref!"}
)
_DASHES = re.compile(r"[-–—−]+")
_CODE = re.compile(r"[-+]?\d+([.,]\d+)?")


def is_missing(cell: str) -> bool:
    """In a column of any kind."""
    return is_placeholder(cell) or cell.strip().casefold() in _WORDS


def is_missing_number(cell: str) -> bool:
    return is_missing(cell) or cell.strip().casefold() == "none" or _DASHES.fullmatch(cell.strip()) is not None


def missing_categories(texts: Collection[str], declared: bool) -> set[str]:
    """Which of a column's distinct texts are no category.

    In a column `declared` nominal any text is one, unless the categories are numbered. Elsewhere a dash is one only
    beside a plus, and "none" only among words.
    """
    marks = set(filter(is_missing_number, texts))
    others = set(texts) - marks
    numbered = bool(others) and all(map(_CODE.fullmatch, others))
    if declared:
        return set(filter(is_missing, marks)) if numbered else marks & {""}
    if numbered:
        return marks
    signed = any("+" in text or "±" in text for text in others)
    return {text for text in marks if is_missing(text) or (_DASHES.fullmatch(text) and not signed)}


def missing_value(cell: str) -> str:
    shown = f" ({quoted(cell)})" if cell.strip() else ""
    return f"the value is missing{shown}; fill it in, or leave such rows out with --drop-missing"
