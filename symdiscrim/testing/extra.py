"""The message for a missing optional dependency."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def needs_testing_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        message = f"this needs {error.name}; install it with: pip install hypothesis pytest (the 'testing' extra)"
        raise ModuleNotFoundError(message, name=error.name) from None
