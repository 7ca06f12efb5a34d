"""Alias tables: one weighted draw in constant time."""

import numpy as np

from graphs.kernels import Floats, Ints, inline, kernel, parallel, prefetch, spans

COIN = (1 << 31) - 1


def alias_table(indptr: Ints, items: Ints, weights: Floats, threads: int | None = 1) -> Ints:
    """One table per CSR row, as (slots, 3): the threshold, the slot's own item, and its alias."""
    table = np.empty((len(items), 3), np.int32)

    def fill(rows: slice) -> None:
        starts = indptr[rows.start : rows.stop + 1]
        widest = np.diff(starts).max()
        _fill(starts, items, weights, table, np.empty(widest), np.empty(widest, np.int64))

    parallel(fill, spans(len(indptr) - 1, 1 << 15), threads)
    return table


@inline
def pick_slot(bits: int, size: int) -> int:
    """The high 32 of 63 random bits choose the slot; the low 31 are left for `pick_item`."""
    return ((bits >> 31) * size) >> 32


@inline
def prefetch_slot(table: Ints, slot: int) -> None:
    """Both ends, since one slot in eight straddles two cache lines."""
    prefetch(table, 3 * slot)
    prefetch(table, 3 * slot + 2)


@inline
def pick_item(table: Ints, slot: int, bits: int) -> int:
    return int(table[np.uint64(slot), 1 + ((bits & COIN) > table[np.uint64(slot), 0])])


@kernel
def _fill(indptr: Ints, items: Ints, weights: Floats, table: Ints, shares: Floats, stack: Ints) -> None:
    """Vose's method. Light slots stack up from the bottom of `stack`, heavy ones down from its top."""
    for row in range(len(indptr) - 1):
        begin = indptr[row]
        size = indptr[row + 1] - begin
        total = 0.0
        for slot in range(size):
            total += weights[begin + slot]
        light, heavy = 0, size
        for slot in range(size):
            table[begin + slot, 0] = COIN
            table[begin + slot, 1] = table[begin + slot, 2] = items[begin + slot]
            shares[slot] = weights[begin + slot] * (size / total)
            if shares[slot] < 1:
                stack[light] = slot
                light += 1
            else:
                heavy -= 1
                stack[heavy] = slot
        while light > 0 and heavy < size:
            light -= 1
            slot, donor = stack[light], stack[heavy]
            table[begin + slot, 0] = int(shares[slot] * COIN)
            table[begin + slot, 2] = items[begin + donor]
            shares[donor] -= 1 - shares[slot]
            if shares[donor] < 1:
                heavy += 1
                stack[light] = donor
                light += 1
