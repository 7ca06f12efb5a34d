"""Embeds a graph's nodes by training on walks that are drawn afresh, never stored."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from alphaembed.errors import InputError
from alphaembed.messages import Problem
from alphaembed.word2vec.trainer import Sentences, Settings, Trained, train
from alphaembed.word2vec.vectors import Vectors
from graphs.graph import Graph
from graphs.kernels import Ints
from walks.sampler import END
from walks.walker import Walker

_STEPS_PER_BATCH = 80_000
# Even a small graph needs enough batches to share among threads.
_MIN_BATCHES = 16
# Visit counts are estimated from this many steps for each node, and from no fewer than this in all.
_SAMPLED_STEPS_PER_NODE, _MIN_SAMPLED_STEPS = 10, 1 << 20
# A hub is frequent because it matters, so nothing is subsampled.
FOR_GRAPHS = Settings(size=128, sample=0, alpha=0.025, sharing=4)


def train_graph(
    graph: Any,
    settings: Settings | None = None,
    *,
    p: float = 1,
    q: float = 1,
    metapaths: str | Sequence[str] = (),
    steps: int = 20,
    walks_per_node: int = 10,
    threads: int | None = None,
) -> Vectors:
    """Embed a `graphs.Graph`, a networkx graph or a list of edges, by node2vec or, given metapaths, metapath2vec."""
    if not isinstance(graph, Graph):
        graph = Graph.from_networkx(graph) if hasattr(graph, "adj") else Graph.from_edges(graph)
    if metapaths:
        walker = Walker.metapath2vec(graph, metapaths, steps, threads)
    else:
        walker = Walker.node2vec(graph, p, q, steps, threads)
    trained = embed_nodes(walker, len(graph), walks_per_node, settings or FOR_GRAPHS, threads)
    return Vectors(graph.labels, trained.vectors, trained.losses)


def embed_nodes(
    walker: Walker, nodes: int, walks_per_node: int | Ints, settings: Settings, threads: int | None = None
) -> Trained:
    """Each epoch walks from every start of the walker, `walks_per_node` times (one number, or one per start).

    A node that no walk reaches keeps its small random starting vector.
    """
    # The starts are shuffled, because neighbouring node numbers are alike and would pull the vectors one way at a time.
    picks = settings.generator().permutation(np.repeat(np.arange(len(walker.starts), dtype=np.int32), walks_per_node))
    if not len(picks):
        raise InputError(Problem.NO_WALK_CAN_START())
    batches = np.array_split(picks, max(_MIN_BATCHES, len(picks) * walker.steps // _STEPS_PER_BATCH))

    def batch(epoch: int, number: int) -> Sentences:
        # No batch is longer than the first, so no two walks share a random stream.
        first_stream = (epoch * len(batches) + number) * len(batches[0])
        walks = walker.walk(batches[number], first_stream, settings.seed)
        return Sentences(walks.ravel(), np.arange(len(walks) + 1) * walks.shape[1])

    # The noise distribution needs visit counts before training starts; a sample of the walks gives them.
    sampled_walks = max(_SAMPLED_STEPS_PER_NODE * nodes, _MIN_SAMPLED_STEPS) // walker.steps + 1
    sample = walker.walk(picks[:sampled_walks], first_stream=0, seed=settings.seed + 1)
    counts = np.bincount(sample[sample != END], minlength=nodes) + 1
    return train(counts, batch, len(batches), settings, threads=threads)
