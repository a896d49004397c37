"""The search for proofs. It may be wrong: the kernel checks what it finds."""

from .searching import search

__all__ = ["search"]
