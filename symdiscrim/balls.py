"""The working precision of flint's balls, which is one setting for the whole process."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from flint import ctx

PRECISION = 160  # bits, at the first attempt
_lock = threading.RLock()


@contextmanager
def precision(bits: int = PRECISION) -> Iterator[None]:
    with _lock, ctx.workprec(bits):
        yield
