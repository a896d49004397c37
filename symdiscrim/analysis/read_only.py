"""Results that cannot be changed. A fit's parts are computed from each other, so a change would reach only some."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, wraps
from typing import Any, TypeVar

import numpy as np

Value = TypeVar("Value")


def read_only(value: Value) -> Value:
    """The value, with its array, or those of a tuple, closed to writing."""
    for item in value if isinstance(value, tuple) else [value]:
        if isinstance(item, np.ndarray):
            item.setflags(write=False)
    return value


def cached_result(compute: Callable[[Any], Value]) -> cached_property[Value]:
    """A cached property whose array is read-only."""
    return cached_property(wraps(compute)(lambda self: read_only(compute(self))))
