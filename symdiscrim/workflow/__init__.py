"""The whole analysis of a table: read it, fit, test, estimate the error, and report."""

from .result import Analysis, Cut, Estimate, Unavailable
from .run import analyze

__all__ = ["Analysis", "Cut", "Estimate", "Unavailable", "analyze"]
