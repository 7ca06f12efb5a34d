"""The one sampling kernel behind every walker.

A step is exact rejection sampling from an alias table. Walks advance in packs, one stage at a time, so that
the cache misses of one walk overlap with those of the others and no branch depends on a coin toss.
"""

from typing import NamedTuple

import numpy as np

from graphs.kernels import Floats, Ints, bit_length, halve, inline, kernel, mix, prefetch
from walks.alias import COIN, pick_item, pick_slot, prefetch_slot

PACK = 1024
END = -1
# How many walks pass between asking for a cache line and reading it.
_LAG = 24
# Rejection can take hundreds of tries where the way back outweighs all others; a scan then costs less.
_TRIES_BEFORE_SCAN = 12
# The sign bit of an alias table's item: after this step no step can be near, so far steps need no rejection.
_OPEN = -(1 << 31)
_MOST_CHECKED = 64
# Turns the many bits of a draw that choosing a slot leaves unused into the coin that keeps or rejects it.
_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)


class Transitions(NamedTuple):
    """Row `node * kinds + kind` of `indptr` lists a node's neighbours of one kind."""

    indptr: Ints
    indices: Ints
    weights: Floats
    table: Ints
    kinds: int
    # The chance, out of COIN + 1, of keeping a step that goes far from the previous node, near it, or back.
    keep: Ints
    # A Bloom filter for each row, 16 bits an edge: most steps are known to go far without searching the row.
    edges: Ints


class Pack(NamedTuple):
    """Scratch space for PACK walks. It is unsigned, which spares every lookup numba's check for a negative index."""

    # For each walk: its node's row, the node before and its row, the slot drawn, and the node in that slot.
    begins: Ints
    degrees: Ints
    previous: Ints
    last_begins: Ints
    last_degrees: Ints
    slots: Ints
    chosen: Ints
    # Whether the step before was not _OPEN, whether the chosen one is, and whether it stands.
    closed: Ints
    opened: Ints
    accepted: Ints
    # Lists of walks: those yet to step, and those whose step may be near, with the state of their searches.
    waiting: Ints
    suspects: Ints
    lows: Ints
    sizes: Ints


def new_scratch() -> tuple[Ints, Pack]:
    return np.zeros(PACK, np.int64), Pack(*np.zeros((len(Pack._fields), PACK + 16), np.uint32))


@inline
def _filter_probe(begin: int, degree: int, node: int) -> tuple[np.uint64, int]:
    """The word and bits that record `node` as a neighbour in the row at `begin`."""
    digest = (node * 0x3C6EF372 + 0x1F83D9AB) * 0x4F1BBCDD
    word = (begin + ((digest >> 8 & 0xFFFFFF) * degree >> 24)) >> 2
    return np.uint64(word), 1 << (digest >> 32 & 63) | 1 << (digest >> 38 & 63) | 1 << (digest >> 2 & 63)


@kernel
def fill_edge_filter(indptr: Ints, indices: Ints, edges: Ints) -> None:
    for node in range(len(indptr) - 1):
        for edge in range(indptr[node], indptr[node + 1]):
            word, bits = _filter_probe(indptr[node], indptr[node + 1] - indptr[node], indices[edge])
            edges[word] |= bits


@inline
def _maybe_edge(edges: Ints, begin: int, degree: int, node: int) -> bool:
    word, bits = _filter_probe(begin, degree, node)
    return bool(edges[word] & bits == bits)


@kernel
def mark_open_edges(indptr: Ints, indices: Ints, edges: Ints, low: int, high: int, items: Ints) -> None:
    """For the rows from `low` to `high`, set _OPEN on the neighbours that surely share no neighbour with the row."""
    for node in range(low, high):
        for edge in range(indptr[node], indptr[node + 1]):
            prefetch(indptr, indices[min(edge + 16, len(indices) - 1)])
            ahead = indptr[indices[min(edge + 8, len(indices) - 1)]]
            prefetch(indices, ahead)
            prefetch(edges, ahead >> 2)
            few, many = node, int(indices[edge])
            if indptr[few + 1] - indptr[few] > indptr[many + 1] - indptr[many]:
                few, many = many, few
            shared = indptr[few + 1] - indptr[few] > _MOST_CHECKED
            for other in range(indptr[few], indptr[few + 1] * (not shared)):
                shared |= _maybe_edge(edges, indptr[many], indptr[many + 1] - indptr[many], indices[np.uint64(other)])
            items[edge] = indices[edge] | _OPEN * (not shared)


@inline
def _has_edge(graph: Transitions, source: int, target: int) -> bool:
    low = graph.indptr[source]
    size = graph.indptr[source + 1] - low
    while size > 1:
        low, size = halve(graph.indices, low, size, target)
    return bool(graph.indices[low] == target)


@inline
def _scan(graph: Transitions, previous: int, begin: int, degree: int, stream: int) -> int:
    """Draw from the biased weights directly, by reservoir sampling."""
    total, chosen = 0.0, END
    for edge in range(begin, begin + degree):
        node = graph.indices[edge]
        weight = graph.weights[edge] * graph.keep[2 if node == previous else int(_has_edge(graph, previous, node))]
        total += weight
        if mix(stream, edge + 2) * 2.0**-63 * total <= weight:
            chosen = node
    return chosen


@inline
def _confirm_near(indices: Ints, count: int, pack: Pack) -> None:
    """Overturn the verdict on each suspect that is near. The binary searches go in step, so their misses overlap."""
    widest = 0
    for i in range(count):
        pack.lows[i], pack.sizes[i] = pack.last_begins[pack.suspects[i]], pack.last_degrees[pack.suspects[i]]
        widest = max(widest, pack.sizes[i])
    for _ in range(bit_length(widest)):
        for i in range(count):
            pack.lows[i], pack.sizes[i] = halve(indices, pack.lows[i], pack.sizes[i], pack.chosen[pack.suspects[i]])
    for i in range(count):
        pack.accepted[pack.suspects[i]] ^= indices[pack.lows[i]] == pack.chosen[pack.suspects[i]]


@kernel
def advance(
    graph: Transitions, schedules: Ints, routes: Ints, seed: int, first: int, walks: Ints, draws: Ints, pack: Pack
) -> None:
    """Fill `walks` (count, steps + 1) from its first column. Step `s` of walk `i` is to `schedules[routes[i], s]`.

    Walk `i` draws from a stream of its own, numbered `first + i`, so threads cannot change the result.
    """
    far, near, back = graph.keep[0], graph.keep[1], graph.keep[2]
    waiting, slots, chosen, begins, degrees = pack.waiting, pack.slots, pack.chosen, pack.begins, pack.degrees
    for offset in range(0, len(walks), PACK):
        rows = walks[offset : offset + PACK]
        for step in range(schedules.shape[1]):
            biased = step > 0 and not far == near == back
            count = tries = 0
            for walk in range(len(rows)):
                prefetch(graph.indptr, rows[min(walk + _LAG, len(rows) - 1), step] * graph.kinds)
                row = np.uint64(max(rows[walk, step], 0) * graph.kinds + schedules[routes[offset + walk], step])
                pack.previous[walk], pack.closed[walk] = rows[walk, max(step - 1, 0)], 1 - pack.opened[walk]
                pack.last_begins[walk], pack.last_degrees[walk] = (
                    begins[walk] * pack.closed[walk],
                    degrees[walk] * pack.closed[walk],
                )
                begins[walk], degrees[walk] = graph.indptr[row], graph.indptr[1:][row] - graph.indptr[row]
                draws[walk] = mix(mix(seed, first + offset + walk), step)
                slots[walk] = begins[walk] + pick_slot(draws[walk], degrees[walk])
                prefetch_slot(graph.table, slots[walk])
                chosen[walk], waiting[np.uint64(count)] = END, walk
                count += (rows[walk, step] != END) & (degrees[walk] > 0)

            while count:
                tries += 1
                suspects = 0
                for i in range(count + _LAG * biased):
                    if i < count:
                        walk = waiting[i]
                        item = pick_item(graph.table, slots[walk], draws[walk])
                        chosen[walk], pack.opened[walk] = item & ~_OPEN, item < 0
                        if biased:
                            prefetch(
                                graph.edges,
                                _filter_probe(pack.last_begins[walk], pack.last_degrees[walk], chosen[walk])[0],
                            )
                    if biased and i >= _LAG:
                        walk = waiting[np.uint64(i - _LAG)]
                        # Where no step can be near, the likeliest of the others is always kept.
                        ceiling = max(far, back) + pack.closed[walk] * (COIN + 1 - max(far, back))
                        coin = np.int64(np.uint64(draws[walk]) * _SCRAMBLE >> np.uint64(33)) * ceiling >> 31
                        returns, forced = chosen[walk] == pack.previous[walk], degrees[walk] == 1
                        accepted = pack.accepted[walk] = forced | (coin < far + returns * (back - far))
                        suspect = _maybe_edge(
                            graph.edges, pack.last_begins[walk], pack.last_degrees[walk], chosen[walk]
                        )
                        suspect &= (pack.closed[walk] > 0) & ~returns & ~forced & ((coin < far) != (coin < near))
                        pack.suspects[np.uint64(suspects)] = walk
                        suspects += suspect
                        draws[walk] = mix(draws[walk], 1)
                        slots[walk] = begins[walk] + pick_slot(draws[walk], degrees[walk])
                        prefetch_slot(graph.table, slots[walk] * (suspect | ~accepted))
                if not biased:
                    break
                _confirm_near(graph.indices, suspects, pack)

                rejected = 0
                for i in range(count):
                    walk = waiting[np.uint64(rejected)] = waiting[i]
                    if tries >= _TRIES_BEFORE_SCAN and tries >= degrees[walk] and not pack.accepted[walk]:
                        chosen[walk] = _scan(graph, pack.previous[walk], begins[walk], degrees[walk], draws[walk])
                        pack.opened[walk] = False
                    else:
                        rejected += pack.accepted[walk] == 0
                count = rejected
            for walk in range(len(rows)):
                rows[walk, step + 1] = chosen[walk]
