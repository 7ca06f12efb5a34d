"""The Huffman tree of hierarchical softmax."""

import numpy as np

from graphs.kernels import Ints, kernel, offsets


def huffman_paths(counts: Ints, first_row: int) -> tuple[Ints, Ints]:
    """The inner nodes between each word and the root, as offsets and items that lie end to end.

    Inner nodes are numbered from `first_row`, with the root last. A node is complemented (~node) in the paths that pass
    through its heavier child.
    """
    order = np.argsort(counts, kind="stable")
    size = len(counts)
    # The leaves come first, lightest first. An inner node weighs infinity until it is made, so it is never taken early.
    weights = np.concatenate([counts[order], np.full(size - 1, np.inf)])
    parents, turns, depths = np.zeros((3, 2 * size - 1), np.int64)
    _merge(weights, parents, turns, depths)

    # All the words climb together from their leaves, a level at a time.
    nodes = np.argsort(order)
    starts = offsets(depths[nodes])
    paths = np.empty(starts[-1], np.int32)
    cursors = starts[:-1]
    while (climbing := depths[nodes] > 0).any():
        nodes, cursors = nodes[climbing], cursors[climbing]
        rows = parents[nodes] - size + first_row
        paths[cursors] = np.where(turns[nodes], ~rows, rows)
        nodes, cursors = parents[nodes], cursors + 1
    return starts, paths


@kernel
def _merge(weights: Ints, parents: Ints, turns: Ints, depths: Ints) -> None:
    """Leaves and merged nodes both come in rising order, so the lightest is at the front of one of two queues."""
    size = (len(weights) + 1) // 2
    leaf, merged = 0, size
    for parent in range(size, len(weights)):
        weight = 0.0
        for turn in range(2):
            if leaf < size and weights[leaf] <= weights[merged]:
                child, leaf = leaf, leaf + 1
            else:
                child, merged = merged, merged + 1
            parents[child], turns[child] = parent, turn
            weight += weights[child]
        weights[parent] = weight
    root = len(weights) - 1
    for node in range(root - 1, -1, -1):
        depths[node] = depths[parents[node]] + 1
