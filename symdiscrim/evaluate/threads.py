"""Holding OpenBLAS to one thread while chunks are worked on.

A chunk that fits in cache is too small to share. The wheels of numpy and SciPy also bring a pool of spinning threads
each, which take turns badly: with both awake, a pass can be many times slower than on one thread.
"""

from __future__ import annotations

import threading
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any

_NEVER_SHARED = 1024  # numbers; BLAS starts no threads for fewer


@cache
def _pools() -> Any:
    """The libraries whose limit is the whole process's. Others keep one for each thread, and are left alone."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(internal_api="openblas").select(threading_layer="pthreads")


@cache
def _no_pools() -> Any:
    return _pools().select(prefix=[])


def _set_limits(limits: list[tuple[Any, int]]) -> None:
    """Set limits without becoming their owner.

    From threadpoolctl 3.8, a thread that sets a limit owns it, and other threads' settings are ignored until the owner
    leaves its outermost `with limit()`. So this one, which itself limits nothing, hands the limit back.
    """
    with _no_pools().limit():
        for library, count in limits:
            library.set_num_threads(count)


class _OneThread(AbstractContextManager[None]):
    """The first to enter lowers the limit, and the last to leave restores it, whichever threads they are."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._users = 0
        self._lowered: list[tuple[Any, int]] = []

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                before = [
                    (library, count) for library in _pools().lib_controllers if (count := library.num_threads) > 1
                ]
                if before:
                    _set_limits([(library, 1) for library, _ in before])
                # Where another thread owns the limit nothing has changed, and it is for that thread to restore.
                self._lowered = [(library, count) for library, count in before if library.num_threads == 1]
            self._users += 1

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users and self._lowered:
                _set_limits(self._lowered)


_ONE_THREAD, _AS_IS = _OneThread(), nullcontext()


def one_thread(size: int) -> AbstractContextManager[None]:
    """For work on this many numbers."""
    return _AS_IS if size < _NEVER_SHARED else _ONE_THREAD
