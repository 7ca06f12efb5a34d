"""The flat arrays that kernels work on.

Hot loops often index with `np.uint64(position)`, which spares numba's test for a negative index.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from graphs.kernels.compiling import inline
from graphs.kernels.threads import spans

Ints = NDArray[Any]
Floats = NDArray[np.float32]

# `take_rows` works on this many rows at a time, which keeps its index arrays in the processor's cache.
_ROWS_PER_PIECE = 1 << 14
_SIGN_BIT = 63


def offsets(lengths: Any) -> Ints:
    """Where each item starts when items of these lengths lie end to end, then where the last one ends."""
    starts = np.zeros(len(lengths) + 1, np.int64)
    np.add.accumulate(lengths, dtype=np.int64, out=starts[1:])
    return starts


def take_rows(values: Ints, starts: Ints, rows: Ints) -> tuple[Ints, Ints]:
    """Select from items that lie end to end, and return the new values and offsets."""
    lengths = starts[rows + 1] - starts[rows]
    taken = offsets(lengths)
    result = np.empty(taken[-1], values.dtype)
    for part in spans(len(rows), _ROWS_PER_PIECE):
        positions = np.arange(taken[part.start], taken[part.stop])
        shifts = np.repeat(starts[rows[part]] - taken[part], lengths[part])
        result[positions] = values[positions + shifts]
    return result, taken


@inline
def halve(values: Ints, low: int, size: int, target: int) -> tuple[int, int]:
    """One step of a binary search for the last of `values[low : low + size]` that is at most `target`.

    It returns the new `low` and `size`, and the search ends at a size of 1. A mask stands in for a branch, which would
    be mispredicted half of the time.
    """
    half = size >> 1
    # Every bit is set if the middle value is at most the target, and none is otherwise.
    upper_half = (values[np.uint64(low + half)] - target - 1) >> _SIGN_BIT
    return low + (half & upper_half), size - half
