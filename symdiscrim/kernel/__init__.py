"""Trusted: accepts or rejects a certificate. Nothing else may say that a claim is proved."""

from .axioms import AXIOMS
from .replay import Accepted, replay, verify
from .words import Rejected

__all__ = ["AXIOMS", "Accepted", "Rejected", "replay", "verify"]
