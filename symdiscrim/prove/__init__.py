"""The search for proofs. It may be wrong: the kernel checks what it finds."""

from .outright import outright
from .searching import search
from .trimming import trimmed

__all__ = ["outright", "search", "trimmed"]
