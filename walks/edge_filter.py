"""A Bloom filter over each node's neighbours, which shows that most pairs of nodes have no edge without a search.

The filters of all rows lie end to end in one array of 64-bit words, with 16 bits for each edge. A neighbour sets three
bits of one word, so a test reads one cache line.
"""

import numpy as np

from graphs.kernels import Ints, inline, kernel, parallel, prefetch, spans

# This is the sign bit of an int32 node number. It marks an edge whose two ends surely have no neighbour in common.
NO_TRIANGLE = -(1 << 31)
# An edge whose ends both have more neighbours than this is slow to check, and is seldom in no triangle.
_MOST_NEIGHBOURS_CHECKED = 64
# While one edge is checked, the loads for the edges this far ahead are started.
_INDPTR_LOOKAHEAD, _ROW_LOOKAHEAD = 16, 8
_NODES_PER_TASK = 1 << 12

_LOG2_EDGES_PER_WORD = 2
_HASH_FACTOR, _HASH_OFFSET, _HASH_SECOND_FACTOR = 0x3C6EF372, 0x1F83D9AB, 0x4F1BBCDD
# A node's hash is cut into fields: one of 24 bits picks the word, and three of 6 bits each pick a bit in it.
_WORD_SHIFT, _WORD_BITS = 8, 24
_WORD_MASK = (1 << _WORD_BITS) - 1
_FIRST_BIT_SHIFT, _SECOND_BIT_SHIFT, _THIRD_BIT_SHIFT = 32, 38, 2
_BIT_MASK = 63


def empty_filter(edges: int) -> Ints:
    """A filter with room for this many edges, which as yet denies them all."""
    return np.zeros((edges >> _LOG2_EDGES_PER_WORD) + 1, np.int64)


@inline
def probe(begin: int, degree: int, node: int) -> tuple[np.uint64, int]:
    """The word, and the bits in it, that record `node` as a neighbour in the row of `degree` edges from `begin`."""
    digest = (node * _HASH_FACTOR + _HASH_OFFSET) * _HASH_SECOND_FACTOR
    position_in_row = (((digest >> _WORD_SHIFT) & _WORD_MASK) * degree) >> _WORD_BITS
    first = 1 << ((digest >> _FIRST_BIT_SHIFT) & _BIT_MASK)
    second = 1 << ((digest >> _SECOND_BIT_SHIFT) & _BIT_MASK)
    third = 1 << ((digest >> _THIRD_BIT_SHIFT) & _BIT_MASK)
    return np.uint64((begin + position_in_row) >> _LOG2_EDGES_PER_WORD), first | second | third


@inline
def may_have_edge(edge_filter: Ints, begin: int, degree: int, node: int) -> bool:
    word, bits = probe(begin, degree, node)
    return bool(edge_filter[word] & bits == bits)


@kernel
def fill_filter(indptr: Ints, indices: Ints, edge_filter: Ints) -> None:
    for node in range(len(indptr) - 1):
        for edge in range(indptr[node], indptr[node + 1]):
            word, bits = probe(indptr[node], indptr[node + 1] - indptr[node], indices[edge])
            edge_filter[word] |= bits


def mark_edges_in_no_triangle(indptr: Ints, indices: Ints, edge_filter: Ints, threads: int | None) -> Ints:
    """A copy of `indices` with NO_TRIANGLE set wherever the filter proves it."""
    marked = np.empty_like(indices)

    def mark(nodes: slice) -> None:
        _mark(indptr, indices, edge_filter, nodes.start, nodes.stop, marked)

    parallel(mark, spans(len(indptr) - 1, _NODES_PER_TASK), threads)
    return marked


@kernel
def _mark(indptr: Ints, indices: Ints, edge_filter: Ints, first_node: int, end_node: int, marked: Ints) -> None:
    last_edge = len(indices) - 1
    for node in range(first_node, end_node):
        for edge in range(indptr[node], indptr[node + 1]):
            prefetch(indptr, indices[min(edge + _INDPTR_LOOKAHEAD, last_edge)])
            row_ahead = indptr[indices[min(edge + _ROW_LOOKAHEAD, last_edge)]]
            prefetch(indices, row_ahead)
            prefetch(edge_filter, row_ahead >> _LOG2_EDGES_PER_WORD)

            # The neighbours of the end with fewer are looked up in the filter of the end with more.
            small, large = node, int(indices[edge])
            if indptr[small + 1] - indptr[small] > indptr[large + 1] - indptr[large]:
                small, large = large, small
            may_share = indptr[small + 1] - indptr[small] > _MOST_NEIGHBOURS_CHECKED
            if not may_share:
                begin, degree = indptr[large], indptr[large + 1] - indptr[large]
                for other in range(indptr[small], indptr[small + 1]):
                    may_share |= may_have_edge(edge_filter, begin, degree, indices[np.uint64(other)])
            marked[edge] = indices[edge] | (0 if may_share else NO_TRIANGLE)
