"""From a claim to its verdict: the refuter, the prover and kernel, and repairs."""

from .checking import check_text, invalid
from .deciding import decide
from .repairs import with_repairs
from .verdict import Status, Verdict, worst

__all__ = ["Status", "Verdict", "check_text", "decide", "invalid", "with_repairs", "worst"]
