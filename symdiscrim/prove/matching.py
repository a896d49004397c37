"""Finding the instances of a theorem that bear on a goal."""

from __future__ import annotations

from typing import Any

from ..terms import Term
from .prover import Prover


def offer(prover: Prover, certificate: Any, goal: Term) -> None:
    return None
