"""Trusted: the value of a term at a point, in rationals or in balls that contain it. Only this package refutes."""

from ..arithmetic import Matrix, TooLarge, Undefined, Unknown, Value
from .evaluation import Evaluator, Member, Outcome, Point
from .statements import Truth, evaluate, refutes, satisfies, truth

__all__ = [
    "Evaluator",
    "Matrix",
    "Member",
    "Outcome",
    "Point",
    "TooLarge",
    "Truth",
    "Undefined",
    "Unknown",
    "Value",
    "evaluate",
    "refutes",
    "satisfies",
    "truth",
]
