"""Name the likely cause of a failure, by finding a well-known mistake that gives the same answers.

The comparison runs on a fixed table on which all these mistakes differ: a minimal example is too small for that.
"""

from .diagnosis import Diagnosis

__all__ = ["Diagnosis"]
