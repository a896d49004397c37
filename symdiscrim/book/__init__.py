"""Theorems with derivations that a reader can follow and the kernel has checked, and the documents made of them."""

from .authoring import Mistake, Proof, Setting, Theorem, agreement, mistake, theorem
from .checking import Checked, NotProved, check_theorem
from .house import HouseStyle, StyleError
from .rendering import render
from .shelf import UnknownTheorem, find, lemmas_for, mistakes, theorems

__all__ = [
    "Checked",
    "HouseStyle",
    "Mistake",
    "NotProved",
    "Proof",
    "Setting",
    "StyleError",
    "Theorem",
    "UnknownTheorem",
    "agreement",
    "check_theorem",
    "find",
    "lemmas_for",
    "mistake",
    "mistakes",
    "render",
    "theorem",
    "theorems",
]
