"""Embeds a graph's nodes by training on walks that are drawn afresh, never stored."""

import numpy as np

from alphaembed.errors import InputError
from alphaembed.word2vec.trainer import Sentences, Settings, Trained, train
from graphs.kernels import Ints
from walks.walker import Walker

_WALKS_PER_BATCH = 1 << 14
_MIN_BATCHES = 16


def embed_nodes(
    walker: Walker, nodes: int, walks_per_node: int | Ints, settings: Settings, threads: int | None = None
) -> Trained:
    """Each epoch walks from every start of the walker, `walks_per_node` times (one number, or one per start).

    A node that no walk reaches keeps its small random starting vector.
    """
    generator = np.random.default_rng(settings.seed % (1 << 63))
    # Shuffled, because neighbouring node numbers are alike and would pull the vectors one way at a time.
    picks = generator.permutation(np.repeat(np.arange(len(walker.starts), dtype=np.int32), walks_per_node))
    if not len(picks):
        raise InputError("no walk can start in this graph")
    batches = np.array_split(picks, max(_MIN_BATCHES, len(picks) // _WALKS_PER_BATCH))

    def batch(epoch: int, number: int) -> Sentences:
        walks = walker.walk(batches[number], (epoch * len(batches) + number) * len(batches[0]), settings.seed)
        return Sentences(walks.ravel(), np.arange(len(walks) + 1) * walks.shape[1])

    # The noise distribution needs visit counts before training starts; a sample of the walks gives them.
    sample = walker.walk(picks[: max(2 * nodes, 1 << 18)], 0, settings.seed + 1)
    counts = np.bincount(sample[sample >= 0], minlength=nodes) + 1
    return train(counts, batch, len(batches), settings, threads=threads)
