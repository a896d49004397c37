"""The search for proofs. It may be wrong: the kernel checks what it finds."""

from .searching import search
from .trimming import trimmed

__all__ = ["search", "trimmed"]
