"""Holding BLAS to one thread while chunks are worked on.

A chunk that fits in cache is too small to share. numpy and SciPy also bring a pool of spinning threads each, which
take turns badly: with both awake, a pass can be many times slower than on one thread.
"""

from __future__ import annotations

import threading
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any

_NEVER_SHARED = 1024  # numbers; BLAS starts no threads for fewer


@cache
def _libraries() -> list[Any]:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas").lib_controllers


class _OneThread(AbstractContextManager[None]):
    """The setting is the whole process's, so the last to leave restores it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._users = 0
        self._before: list[tuple[Any, int]] = []

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._before = [(library, count) for library in _libraries() if (count := library.num_threads or 1) > 1]
                for library, _ in self._before:
                    library.set_num_threads(1)
            self._users += 1

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                for library, count in self._before:
                    library.set_num_threads(count)


_ONE_THREAD, _AS_IS = _OneThread(), nullcontext()


def one_thread(size: int) -> AbstractContextManager[None]:
    """For work on this many numbers."""
    return _AS_IS if size < _NEVER_SHARED else _ONE_THREAD
