"""The one sampling kernel behind every walker.

A step is exact rejection sampling from an alias table. Walks advance in packs, one stage at a time, so that
the cache misses of one walk overlap with those of the others and no branch depends on a coin toss.
"""

from typing import NamedTuple

import numpy as np

from graphs.kernels import Floats, Ints, inline, kernel, mix, prefetch
from walks.alias import COIN, pick_item, pick_slot

PACK = 256
END = -1
# Rejection can take hundreds of tries where the way back outweighs all others; a scan then costs less.
_TRIES_BEFORE_SCAN = 24


class Transitions(NamedTuple):
    """Row `node * kinds + kind` of `indptr` lists a node's neighbours of one kind."""

    indptr: Ints
    indices: Ints
    weights: Floats
    table: Ints
    kinds: int
    # The chance, out of COIN + 1, of keeping a step that goes far from the previous node, near it, or back.
    keep: Ints
    # A Bloom filter of the edges: most steps are known to go far without searching a neighbour list.
    edges: Ints


def new_scratch() -> Ints:
    return np.empty((7, PACK), np.int64)


@inline
def _filter_bits(digest: int) -> int:
    return 1 << (digest >> 57) | 1 << (digest >> 51 & 63) | 1 << (digest >> 45 & 63)


@kernel
def fill_edge_filter(indptr: Ints, indices: Ints, edges: Ints) -> None:
    for node in range(len(indptr) - 1):
        for edge in range(indptr[node], indptr[node + 1]):
            digest = mix(node, indices[edge])
            edges[digest & (len(edges) - 1)] |= _filter_bits(digest)


@inline
def _has_edge(graph: Transitions, source: int, target: int) -> bool:
    low = graph.indptr[source]
    size = graph.indptr[source + 1] - low
    while size > 1:
        half = size >> 1
        low += half * (graph.indices[low + half] <= target)
        size -= half
    return bool(graph.indices[low] == target)


@inline
def _scan(graph: Transitions, previous: int, begin: int, degree: int, stream: int) -> int:
    """Draw from the biased weights directly, by reservoir sampling."""
    total, chosen = 0.0, END
    for edge in range(begin, begin + degree):
        node = graph.indices[edge]
        weight = graph.weights[edge] * graph.keep[2 if node == previous else int(_has_edge(graph, previous, node))]
        total += weight
        if mix(stream, edge) * 2.0**-63 * total <= weight:
            chosen = node
    return chosen


@kernel
def advance(
    graph: Transitions, schedules: Ints, routes: Ints, seed: int, first: int, walks: Ints, scratch: Ints
) -> None:
    """Fill `walks` (count, steps + 1) from its first column; step `s` of walk `i` goes to kind `schedules[routes[i], s]`.

    Walk `i` draws from a stream of its own, numbered `first + i`, so threads cannot change the result.
    """
    streams, begins, degrees = scratch[0], scratch[1], scratch[2]
    waiting, draws, slots, suspects = scratch[3], scratch[4], scratch[5], scratch[6]
    far, near, back = graph.keep[0], graph.keep[1], graph.keep[2]
    for pack in range(0, len(walks), PACK):
        size = min(PACK, len(walks) - pack)
        for walk in range(size):
            streams[walk] = mix(seed, first + pack + walk)
        for step in range(schedules.shape[1]):
            count = 0
            for walk in range(size):
                node = walks[pack + walk, step]
                row = max(node, 0) * graph.kinds + schedules[routes[pack + walk], step]
                begins[walk] = graph.indptr[row]
                degrees[walk] = graph.indptr[row + 1] - begins[walk]
                walks[pack + walk, step + 1] = END
                waiting[count] = walk
                count += (node != END) & (degrees[walk] > 0)

            tries = 0
            while count:
                counter = step << 40 | tries << 1
                for i in range(count):
                    walk = waiting[i]
                    draws[i] = mix(streams[walk], counter)
                    slots[i] = begins[walk] + pick_slot(draws[i], degrees[walk])
                    prefetch(graph.table, 3 * slots[i])
                for i in range(count):
                    walks[pack + waiting[i], step + 1] = pick_item(graph.table, slots[i], draws[i])
                if step == 0 or far == near == back:
                    break

                for i in range(count):
                    slots[i] = mix(walks[pack + waiting[i], step - 1], walks[pack + waiting[i], step + 1])
                    prefetch(graph.edges, slots[i] & (len(graph.edges) - 1))
                doubts = 0
                for i in range(count):
                    walk = waiting[i]
                    coin = mix(streams[walk], counter + 1) & COIN
                    returns = walks[pack + walk, step + 1] == walks[pack + walk, step - 1]
                    forced = degrees[walk] == 1
                    draws[i] = forced | (returns & (coin < back)) | (~returns & (coin < far))
                    bits = _filter_bits(slots[i])
                    maybe_near = graph.edges[slots[i] & (len(graph.edges) - 1)] & bits == bits
                    suspects[doubts] = i
                    doubts += maybe_near & ~returns & ~forced & ((coin < far) != (coin < near))
                for doubt in range(doubts):
                    row = pack + waiting[suspects[doubt]]
                    draws[suspects[doubt]] ^= _has_edge(graph, walks[row, step - 1], walks[row, step + 1])

                tries += 1
                rejected = 0
                for i in range(count):
                    walk = waiting[i]
                    if tries >= _TRIES_BEFORE_SCAN and tries >= degrees[walk] and not draws[i]:
                        previous, stream = walks[pack + walk, step - 1], mix(streams[walk], counter + 2)
                        walks[pack + walk, step + 1] = _scan(graph, previous, begins[walk], degrees[walk], stream)
                    else:
                        waiting[rejected] = walk
                        rejected += 1 - draws[i]
                count = rejected
