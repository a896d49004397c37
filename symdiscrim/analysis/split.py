"""A seeded, stratified split into training and test rows."""

from array import array
from fractions import Fraction
from math import ceil
from random import Random
from typing import Any

import numpy as np

from .errors import DataError
from .labels import encode

_STATE_WORDS = 624


def stratified_split(y: Any, share: float = 0.7, seed: int = 1) -> np.ndarray:
    """A mask of the training rows: `share` of each group, rounded up.

    The draws are those of R's `set.seed` and `sample`, group by group in sorted order, so that a text's
    `createDataPartition(y, p = share)` can be repeated from its seed.
    """
    if not 0 < share < 1:
        raise DataError(f"the training share must lie between 0 and 1, not {share}")
    labels = np.asarray(y)
    codes = encode(labels, "the group")[1]
    pools = np.split(codes.argsort(kind="stable"), np.bincount(codes).cumsum()[:-1])
    generator = _seeded_as_in_r(seed)
    training = np.zeros(len(labels), dtype=bool)
    for pool in pools:
        # In floats, 0.07 of 100 rows rounds up to 8.
        size = ceil(Fraction(str(share)) * len(pool))
        training[pool[_draw(generator, len(pool), size)]] = True
    return training


def _seeded_as_in_r(seed: int) -> Random:
    """Python and R share the Mersenne Twister, and differ in how a seed fills its state."""
    words = [seed]
    for _ in range(51 + _STATE_WORDS):
        words.append((69069 * words[-1] + 1) % 2**32)
    generator = Random()
    generator.setstate((3, (*words[-_STATE_WORDS:], _STATE_WORDS), None))
    return generator


def _draw(generator: Random, count: int, size: int) -> list[int]:
    """Take `size` out of `count` positions. One is built from 16 bits at a time, and redrawn if it is too large."""
    pool, drawn, left = array("l", range(count)), [], count
    random_bits, spare = generator.getrandbits, count - size
    while left > spare:
        bits = (left - 1).bit_length()
        mask, long = (1 << bits) - 1, bits >= 16  # enough for two billion rows
        last = max(spare, (mask + 1) // 2)  # from here on, fewer bits are taken
        while left > last:
            position = (random_bits(16) << 16 | random_bits(16) if long else random_bits(16)) & mask
            if position < left:
                left -= 1
                drawn.append(pool[position])
                pool[position] = pool[left]
    return drawn
