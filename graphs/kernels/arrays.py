"""The flat arrays that kernels work on."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from graphs.kernels.compiling import inline
from graphs.kernels.threads import spans

Ints = NDArray[Any]
Floats = NDArray[np.float32]


def offsets(lengths: Any) -> Ints:
    """Where each item starts when items of these lengths lie end to end, then where the last one ends."""
    starts = np.zeros(len(lengths) + 1, np.int64)
    np.add.accumulate(lengths, dtype=np.int64, out=starts[1:])
    return starts


def take_rows(values: Ints, starts: Ints, rows: Ints) -> tuple[Ints, Ints]:
    """Select from items that lie end to end; returns the new values and offsets."""
    lengths = starts[rows + 1] - starts[rows]
    taken = offsets(lengths)
    result = np.empty(taken[-1], values.dtype)
    for part in spans(len(rows), 1 << 14):  # in pieces, to keep the index arrays in cache
        positions = np.arange(taken[part.start], taken[part.stop])
        result[positions] = values[positions + np.repeat(starts[rows[part]] - taken[part], lengths[part])]
    return result, taken


@inline
def halve(values: Ints, low: int, size: int, target: int) -> tuple[int, int]:
    """One branch-free step of a binary search of `values[low : low + size]`, which ends at a size of 1."""
    half = size >> 1
    return low + (half & (values[np.uint64(low + half)] - target - 1) >> 63), size - half
