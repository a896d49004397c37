"""The whole analysis of a table: read it, fit, test, estimate the error, and report."""

from .estimates import Estimate
from .result import Analysis, Cut, Unavailable
from .run import analyze

__all__ = ["Analysis", "Cut", "Estimate", "Unavailable", "analyze"]
