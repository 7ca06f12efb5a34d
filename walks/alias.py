"""Alias tables, which make a weighted random choice in constant time.

A choice takes 63 random bits. The high 32 pick one of a row's slots, each as likely as the next. The low 31 are a coin
that picks between the slot's own item and its alias.
"""

import numpy as np

from graphs.kernels import Floats, Ints, inline, kernel, parallel, prefetch, spans

COIN_BITS = 31
# This is both the mask of a coin's bits and the highest that a coin can be.
COIN = (1 << COIN_BITS) - 1
_SLOT_BITS = 32

# These are the columns of a table. A coin above the threshold picks the alias.
_COLUMNS = 3
_THRESHOLD, _ITEM, _ALIAS = range(_COLUMNS)
_ROWS_PER_TASK = 1 << 15


def alias_table(indptr: Ints, items: Ints, weights: Floats, threads: int | None = 1) -> Ints:
    """The tables of all the rows of a CSR matrix, end to end, in shape (items, 3)."""
    table = np.empty((len(items), _COLUMNS), np.int32)

    def fill(rows: slice) -> None:
        starts = indptr[rows.start : rows.stop + 1]
        widest = np.diff(starts).max()
        _fill(starts, items, weights, table, shares=np.empty(widest), stacks=np.empty(widest, np.int64))

    parallel(fill, spans(len(indptr) - 1, _ROWS_PER_TASK), threads)
    return table


@inline
def pick_slot(bits: int, size: int) -> int:
    """A uniform choice below `size`, made by multiplying, which is faster than taking a remainder."""
    return ((bits >> COIN_BITS) * size) >> _SLOT_BITS


@inline
def prefetch_slot(table: Ints, slot: int) -> None:
    """Start loading both ends of a slot, since one slot in eight straddles two cache lines."""
    prefetch(table, _COLUMNS * slot + _THRESHOLD)
    prefetch(table, _COLUMNS * slot + _ALIAS)


@inline
def pick_item(table: Ints, slot: int, bits: int) -> int:
    """The slot's item or its alias. The coin is added to the column, because a branch on it cannot be predicted."""
    takes_alias = (bits & COIN) > table[np.uint64(slot), _THRESHOLD]
    return int(table[np.uint64(slot), _ITEM + takes_alias])


@kernel
def _fill(indptr: Ints, items: Ints, weights: Floats, table: Ints, shares: Floats, stacks: Ints) -> None:
    """Vose's method: each slot with less than the mean weight is topped up from one with more, which is its alias.

    `shares` and `stacks` are scratch space as long as the widest row. The light slots stack up from the start of
    `stacks`, and the heavy ones down from the row's size.
    """
    for row in range(len(indptr) - 1):
        begin = indptr[row]
        size = indptr[row + 1] - begin
        total = 0.0
        for slot in range(size):
            total += weights[begin + slot]
        light, heavy = 0, size
        for slot in range(size):
            table[begin + slot, _THRESHOLD] = COIN
            table[begin + slot, _ITEM] = table[begin + slot, _ALIAS] = items[begin + slot]
            shares[slot] = weights[begin + slot] * (size / total)
            if shares[slot] < 1:
                stacks[light] = slot
                light += 1
            else:
                heavy -= 1
                stacks[heavy] = slot
        while light > 0 and heavy < size:
            light -= 1
            slot, donor = stacks[light], stacks[heavy]
            table[begin + slot, _THRESHOLD] = int(shares[slot] * COIN)
            table[begin + slot, _ALIAS] = items[begin + donor]
            shares[donor] -= 1 - shares[slot]
            if shares[donor] < 1:
                heavy += 1
                stacks[light] = donor
                light += 1
