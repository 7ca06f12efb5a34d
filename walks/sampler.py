"""The one sampling kernel behind every walker.

node2vec weighs a step by where it leads: back to the previous node, near it (to one of its neighbours), or far from it.
A step is proposed from an alias table, by edge weight alone, and is then accepted or rejected by that bias, so the
sampling is exact.

Many walks advance together, one stage at a time, so that the cache misses of one overlap with those of the others.
No branch depends on a coin toss, as the processor could not predict it. That is why `_advance` adds and multiplies
booleans, and appends to a list by writing the item and then adding 0 or 1 to the count.
"""

from typing import NamedTuple

import numpy as np

from graphs.kernels import Floats, Ints, bit_length, halve, inline, kernel, mix, prefetch
from walks.alias import COIN, COIN_BITS, pick_item, pick_slot, prefetch_slot
from walks.edge_filter import NO_TRIANGLE, may_have_edge, probe

# This pads a walk that has met a dead end.
END = -1
# These are the positions in `Transitions.acceptance`.
FAR, NEAR, BACK = range(3)
# A step with this chance of acceptance is never rejected.
CERTAIN = COIN + 1

_WALKS_AT_ONCE = 1024
# One spare cache line after each scratch array keeps them from all competing for the same cache sets.
_PADDING = 16
# This many walks pass between asking for a cache line and reading it.
_LAG = 24
# Rejection can take hundreds of tries where the way back outweighs all others, and a scan of the row then costs less.
_TRIES_BEFORE_SCAN = 12
# Proposing a step uses up few of its random bits. Multiplying by this gathers the rest into the top 31, as a new coin.
_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)
_SCRAMBLED_COIN_SHIFT = np.uint64(64 - COIN_BITS)
# `mix` derives further random bits from those of a try: with this counter for the next try, and from here for a scan.
_NEXT_TRY, _FIRST_SCAN_COUNTER = 1, 2
_BITS_TO_FRACTION = 2.0**-63


class Transitions(NamedTuple):
    """The steps that a walk may take, as CSR. Row `node * kinds + kind` has a node's neighbours of one kind."""

    indptr: Ints
    indices: Ints
    weights: Floats
    # This is the alias table of `indices`, whose items may be marked with NO_TRIANGLE.
    table: Ints
    kinds: int
    # These are the chances, out of CERTAIN, of accepting a step that goes FAR, NEAR or BACK.
    acceptance: Ints
    edge_filter: Ints


class Scratch(NamedTuple):
    """The state of the walks that advance together. It is unsigned, which spares numba's test for a negative index."""

    # These fields are indexed by walk. The first two give the row of the node that the walk stands on.
    begins: Ints
    degrees: Ints
    # The previous node's row is left empty if no step can be near, so that no cache miss is spent on it.
    previous: Ints
    previous_begins: Ints
    previous_degrees: Ints
    # This is 0 if the walk arrived by an edge in no triangle, after which no step can be near.
    may_go_near: Ints
    # These describe the proposed step.
    slots: Ints
    proposed: Ints
    in_no_triangle: Ints
    accepted: Ints

    # This lists the walks that have yet to take the step.
    waiting: Ints
    # This lists the walks whose proposal may be near, where that would change the decision on it.
    undecided: Ints
    # These hold each undecided walk's binary search of the previous node's row.
    search_lows: Ints
    search_sizes: Ints


def extend_walks(
    transitions: Transitions, schedules: Ints, schedule_numbers: Ints, seed: int, first_stream: int, walks: Ints
) -> None:
    """Fill `walks` (count, steps + 1) from its first column.

    Step `s` of walk `i` goes to a node of kind `schedules[schedule_numbers[i], s]`. The walk has a random stream of
    its own, numbered `first_stream + i`, so threads cannot change the result.
    """
    random_bits = np.zeros(_WALKS_AT_ONCE, np.int64)
    scratch = Scratch(*np.zeros((len(Scratch._fields), _WALKS_AT_ONCE + _PADDING), np.uint32))
    _advance(transitions, schedules, schedule_numbers, seed, first_stream, walks, random_bits, scratch)


@kernel
def _advance(
    graph: Transitions,
    schedules: Ints,
    schedule_numbers: Ints,
    seed: int,
    first_stream: int,
    all_walks: Ints,
    random_bits: Ints,
    scratch: Scratch,
) -> None:
    far, near, back = graph.acceptance[FAR], graph.acceptance[NEAR], graph.acceptance[BACK]
    waiting, slots, proposed = scratch.waiting, scratch.slots, scratch.proposed
    begins, degrees, may_go_near = scratch.begins, scratch.degrees, scratch.may_go_near
    previous_begins, previous_degrees = scratch.previous_begins, scratch.previous_degrees
    for offset in range(0, len(all_walks), _WALKS_AT_ONCE):
        walks = all_walks[offset : offset + _WALKS_AT_ONCE]
        for step in range(schedules.shape[1]):
            biased = step > 0 and not far == near == back

            # First each walk finds its node's row, and picks a slot of the alias table there.
            waiting_count = tries = 0
            for walk in range(len(walks)):
                prefetch(graph.indptr, walks[min(walk + _LAG, len(walks) - 1), step] * graph.kinds)
                # A walk that has ended reads the row of node 0, and is then left off the waiting list.
                node = max(walks[walk, step], 0)
                row = np.uint64(node * graph.kinds + schedules[schedule_numbers[offset + walk], step])
                scratch.previous[walk] = walks[walk, max(step - 1, 0)]
                may_go_near[walk] = 1 - scratch.in_no_triangle[walk]
                previous_row = begins[walk] * may_go_near[walk], degrees[walk] * may_go_near[walk]
                previous_begins[walk], previous_degrees[walk] = previous_row
                begins[walk], degrees[walk] = graph.indptr[row], graph.indptr[1:][row] - graph.indptr[row]
                random_bits[walk] = mix(mix(seed, first_stream + offset + walk), step)
                slots[walk] = begins[walk] + pick_slot(random_bits[walk], degrees[walk])
                prefetch_slot(graph.table, slots[walk])
                proposed[walk], waiting[np.uint64(waiting_count)] = END, walk
                waiting_count += (walks[walk, step] != END) & (degrees[walk] > 0)

            while waiting_count:
                tries += 1
                undecided_count = 0
                for i in range(waiting_count + _LAG if biased else waiting_count):
                    # Each waiting walk reads its proposal from the slot.
                    if i < waiting_count:
                        walk = waiting[i]
                        item = pick_item(graph.table, slots[walk], random_bits[walk])
                        proposed[walk], scratch.in_no_triangle[walk] = item & ~NO_TRIANGLE, item < 0
                        if biased:
                            word, _ = probe(previous_begins[walk], previous_degrees[walk], proposed[walk])
                            prefetch(graph.edge_filter, word)
                    # Once the filter's word has had time to arrive, the proposal is decided as if it were not near.
                    if biased and i >= _LAG:
                        walk = waiting[np.uint64(i - _LAG)]
                        # Where no step can be near, the coin is scaled so that the likelier other kind always passes.
                        ceiling = max(far, back) + may_go_near[walk] * (CERTAIN - max(far, back))
                        coin = _acceptance_coin(random_bits[walk], ceiling)
                        goes_back, has_no_choice = proposed[walk] == scratch.previous[walk], degrees[walk] == 1
                        accepted = scratch.accepted[walk] = has_no_choice | (coin < far + goes_back * (back - far))
                        may_be_near = may_have_edge(
                            graph.edge_filter, previous_begins[walk], previous_degrees[walk], proposed[walk]
                        )
                        may_be_near &= (may_go_near[walk] > 0) & ~goes_back
                        nearness_decides = (coin < far) != (coin < near)
                        undecided = may_be_near & nearness_decides & ~has_no_choice
                        scratch.undecided[np.uint64(undecided_count)] = walk
                        undecided_count += undecided
                        # The next try is made ready. A walk that will not need it prefetches slot 0, which is cached.
                        random_bits[walk] = mix(random_bits[walk], _NEXT_TRY)
                        slots[walk] = begins[walk] + pick_slot(random_bits[walk], degrees[walk])
                        prefetch_slot(graph.table, slots[walk] * (undecided | ~accepted))
                if not biased:
                    break
                _overturn_where_near(graph.indices, undecided_count, scratch)

                # The rejected walks stay on the waiting list, unless a scan has become cheaper than trying again.
                rejected_count = 0
                for i in range(waiting_count):
                    walk = waiting[np.uint64(rejected_count)] = waiting[i]
                    if tries >= _TRIES_BEFORE_SCAN and tries >= degrees[walk] and not scratch.accepted[walk]:
                        previous = scratch.previous[walk]
                        proposed[walk] = _scan(graph, previous, begins[walk], degrees[walk], random_bits[walk])
                        scratch.in_no_triangle[walk] = False
                    else:
                        rejected_count += scratch.accepted[walk] == 0
                waiting_count = rejected_count
            for walk in range(len(walks)):
                walks[walk, step + 1] = proposed[walk]


@inline
def _acceptance_coin(bits: int, ceiling: int) -> np.int64:
    """A uniform number below `ceiling`, from the same bits that made the proposal."""
    coin = np.int64((np.uint64(bits) * _SCRAMBLE) >> _SCRAMBLED_COIN_SHIFT)
    return (coin * ceiling) >> COIN_BITS


@inline
def _overturn_where_near(indices: Ints, count: int, scratch: Scratch) -> None:
    """Reverse the decision on each undecided proposal that turns out to be a neighbour of the previous node.

    The binary searches go in step, so that their cache misses overlap.
    """
    undecided, proposed, lows, sizes = scratch.undecided, scratch.proposed, scratch.search_lows, scratch.search_sizes
    widest = 0
    for i in range(count):
        lows[i], sizes[i] = scratch.previous_begins[undecided[i]], scratch.previous_degrees[undecided[i]]
        widest = max(widest, sizes[i])
    for _ in range(bit_length(widest)):
        for i in range(count):
            lows[i], sizes[i] = halve(indices, lows[i], sizes[i], proposed[undecided[i]])
    for i in range(count):
        scratch.accepted[undecided[i]] ^= indices[lows[i]] == proposed[undecided[i]]


@inline
def _scan(graph: Transitions, previous: int, begin: int, degree: int, bits: int) -> int:
    """Choose a step from the biased weights of a whole row, by reservoir sampling."""
    total, chosen = 0.0, END
    for edge in range(begin, begin + degree):
        node = graph.indices[edge]
        if node == previous:
            direction = BACK
        elif _has_edge(graph, previous, node):
            direction = NEAR
        else:
            direction = FAR
        weight = graph.weights[edge] * graph.acceptance[direction]
        total += weight
        if mix(bits, _FIRST_SCAN_COUNTER + edge) * _BITS_TO_FRACTION * total <= weight:
            chosen = node
    return chosen


@inline
def _has_edge(graph: Transitions, source: int, target: int) -> bool:
    low = graph.indptr[source]
    size = graph.indptr[source + 1] - low
    while size > 1:
        low, size = halve(graph.indices, low, size, target)
    return bool(graph.indices[low] == target)
