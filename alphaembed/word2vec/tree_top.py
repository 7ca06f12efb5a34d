"""Each thread's own copy of the top of the Huffman tree.

Every word's path passes through these few rows, so cores that shared them would fight over them at every step.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from alphaembed.word2vec.objectives import Network

# Two threads each copy this many rows. More threads copy fewer, since their copies go staler.
_ROWS_FOR_TWO_THREADS = 2048
# The last rows are nearest the root. They settle within a batch, so one thread's result can replace the others'.
_BUSIEST_ROWS = 256
# Adding up more threads' changes than this would overshoot, so with more threads each change is scaled down.
_MOST_CHANGES_ADDED = 2


def tree_top_rows(inner_nodes: int, workers: int) -> int:
    """How many of the tree's inner nodes each thread copies."""
    wanted = _ROWS_FOR_TWO_THREADS * 2**2 // workers**2 if workers > 1 else 0
    return min(inner_nodes, max(wanted, _BUSIEST_ROWS))


@contextmanager
def own_tree_top(network: Network, worker: int, workers: int) -> Iterator[int]:
    """Refresh this worker's copy, give its first row in `network.outputs`, and afterwards merge what it learnt."""
    shared, *copies = network.outputs[network.tree_top :].reshape(workers + 1, -1, network.outputs.shape[1])
    own = copies[worker]
    own[:] = shared
    before = own[:-_BUSIEST_ROWS].copy()
    yield network.tree_top + (worker + 1) * len(shared)
    shared[:-_BUSIEST_ROWS] += (own[:-_BUSIEST_ROWS] - before) * min(1, _MOST_CHANGES_ADDED / workers)
    shared[-_BUSIEST_ROWS:] = own[-_BUSIEST_ROWS:]
