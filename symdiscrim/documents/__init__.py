"""Checks the formulas of documents: finds them, tells claims from definitions, and infers what is undeclared."""

from .checking import check_bare_claim, check_paths, check_text
from .results import FileError, Notice, PassedOver, Place, Report, Result

__all__ = [
    "FileError",
    "Notice",
    "PassedOver",
    "Place",
    "Report",
    "Result",
    "check_bare_claim",
    "check_paths",
    "check_text",
]
