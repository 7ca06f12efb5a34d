"""Embeds a graph's nodes by training on walks that are drawn afresh, never stored."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from alphaembed.errors import InputError
from alphaembed.word2vec.trainer import Sentences, Settings, Trained, train
from alphaembed.word2vec.vectors import Vectors
from graphs.graph import Graph
from graphs.kernels import Ints
from walks.walker import Walker

_STEPS_PER_BATCH = 80_000
_MIN_BATCHES = 16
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
    walker = (
        Walker.metapath2vec(graph, metapaths, steps, threads)
        if metapaths
        else Walker.node2vec(graph, p, q, steps, threads)
    )
    return Vectors(graph.labels, *embed_nodes(walker, len(graph), walks_per_node, settings or FOR_GRAPHS, threads))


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
    steps = walker.schedules.shape[1]
    batches = np.array_split(picks, max(_MIN_BATCHES, len(picks) * steps // _STEPS_PER_BATCH))

    def batch(epoch: int, number: int) -> Sentences:
        walks = walker.walk(batches[number], (epoch * len(batches) + number) * len(batches[0]), settings.seed)
        return Sentences(walks.ravel(), np.arange(len(walks) + 1) * walks.shape[1])

    # The noise distribution needs visit counts before training starts; a sample of the walks gives them.
    sample = walker.walk(picks[: max(10 * nodes, 1 << 20) // steps + 1], 0, settings.seed + 1)
    counts = np.bincount(sample[sample >= 0], minlength=nodes) + 1
    return train(counts, batch, len(batches), settings, threads=threads)
