import numpy as np
import pytest

from alphaembed.word2vec import Settings
from alphaembed.word2vec.trainer import make_network
from alphaembed.word2vec.tree_top import own_tree_top


@pytest.mark.parametrize(("workers", "share"), [(2, 1), (4, 0.5)])
def test_two_threads_changes_add_up_except_near_the_root_where_the_last_wins(workers, share):
    network = make_network(np.arange(1.0, 3001), Settings(hs=True, negative=0), workers)
    rows = (len(network.outputs) - network.tree_top) // (workers + 1)
    shared = network.outputs[network.tree_top :][:rows]
    shared[:] = 100
    with own_tree_top(network, 0, workers) as first, own_tree_top(network, workers - 1, workers) as second:
        network.outputs[first:][:rows] += 2
        network.outputs[second:][:rows] += 10
        assert (shared == 100).all()
    assert (shared[0, 0], shared[-1, 0]) == (100 + 12 * share, 102)
