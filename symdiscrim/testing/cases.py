"""The data sets of an audit. They follow a fixed plan of sizes and extremes, so no seed misses a kind of data."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from random import Random

from . import construct
from .dataset import Dataset, Divisor, Method
from .geometry import Geometry, SingularError

# Classes and variables. Their number is prime to that of the extremes, so each extreme meets each size.
_SIZES = ((2, 1), (2, 2), (3, 2), (3, 1), (3, 3), (4, 2), (2, 3), (4, 4), (3, 2), (5, 3), (3, 5), (2, 2), (4, 3))
# Classes, variables, and the most rows that a class has beyond those it needs.
_LARGE = ((3, 2, 80), (3, 12, 40), (12, 3, 6), (3, 3, 1200))
_LARGE_EVERY = 15


def _case(random: Random, number: int, method: Method, divisor: Divisor, extreme: str | None, priors: bool) -> Geometry:
    def geometry(data: Dataset) -> Geometry:
        return Geometry(data if priors else replace(data, priors=None), method, divisor)

    classes, variables = _SIZES[number % len(_SIZES)]
    extra_rows = 6
    if number % _LARGE_EVERY == _LARGE_EVERY - 1 and not extreme:
        classes, variables, extra_rows = _LARGE[number // _LARGE_EVERY % len(_LARGE)]
    while True:
        data = construct.dataset(random.randint, method, classes, variables, extra_rows)
        with suppress(SingularError):
            case = geometry(data)
            if case.hardships:
                continue
            if extreme:
                return geometry(construct.EXTREMES[extreme](random.randint, data, method))
            return case


def cases(
    method: Method, divisor: Divisor, extremes: bool, examples: int, seed: int, priors: bool = True
) -> Iterator[tuple[str | None, Geometry]]:
    """Well-scaled data sets, and then, if asked for, as many extreme ones, each with the name of its extreme."""
    random = Random(seed)
    for number in range(examples):
        yield None, _case(random, number, method, divisor, None, priors)
    kinds = list(construct.EXTREMES)
    for number in range(examples if extremes else 0):
        kind = kinds[number % len(kinds)]
        yield kind, _case(random, number, method, divisor, kind, priors)
