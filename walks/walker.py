"""node2vec and metapath2vec: where walks start and which steps they may take."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from graphs.graph import Graph
from graphs.kernels import Floats, Ints, kernel, parallel, spans
from walks.alias import COIN, alias_table
from walks.sampler import Transitions, advance, fill_edge_filter, mark_open_edges, new_scratch

MAX_BIAS = 1e6
_WALKS_PER_TASK = 1 << 14


@dataclass(frozen=True, eq=False)
class Walker:
    """Sampling tables for one graph. Walk number `i` always starts at `starts[i % len(starts)]`."""

    transitions: Transitions
    starts: Ints
    # (metapaths, steps): the kind that each step goes to; and the metapath that each start follows.
    schedules: Ints
    routes: Ints

    @classmethod
    def node2vec(cls, graph: Graph, p: float, q: float, steps: int, threads: int | None = None) -> "Walker":
        if not (p > 0 and q > 0 and max(1, p, q) / min(1, p, q) <= MAX_BIAS):
            raise ValueError(f"p and q must be positive, and within a factor of {MAX_BIAS:,.0f} of 1 and each other")
        _check_size(graph, steps)
        bias = np.array([1 / q, 1, 1 / p])
        edges = np.zeros(len(graph.indices) // 4 + 1, np.int64)
        items = graph.indices.copy()
        if q != 1:
            fill_edge_filter(graph.indptr, graph.indices, edges)
        if q > 1:
            rows = spans(len(graph), 1 << 12)
            parallel(
                lambda part: mark_open_edges(graph.indptr, graph.indices, edges, part.start, part.stop, items),
                rows,
                threads,
            )
        table = alias_table(graph.indptr, items, graph.weights, threads)
        keep = np.rint(bias / bias.max() * (COIN + 1)).astype(np.int64)
        transitions = Transitions(graph.indptr, graph.indices, graph.weights, table, 1, keep, edges)
        starts = np.arange(len(graph), dtype=np.int32)
        return cls(transitions, starts, np.zeros((1, steps), np.int64), np.zeros(len(graph), np.uint8))

    @classmethod
    def metapath2vec(
        cls, graph: Graph, metapaths: str | Sequence[str], steps: int, threads: int | None = None
    ) -> "Walker":
        _check_size(graph, steps)
        kinds = int(graph.kinds.max(initial=0)) + 1
        paths = [_schedule(path, kinds, steps) for path in ([metapaths] if isinstance(metapaths, str) else metapaths)]
        if not 1 <= len(paths) <= 255:
            raise ValueError("give between 1 and 255 metapaths")
        indptr = np.zeros(len(graph) * kinds + 1, np.int64)
        indices, weights = np.empty_like(graph.indices), np.empty_like(graph.weights)
        _split_rows(graph.indptr, graph.indices, graph.weights, graph.kinds, kinds, indptr, indices, weights)
        reaches = np.diff(indptr).reshape(len(graph), kinds) > 0
        starts = [np.flatnonzero((graph.kinds == path[0]) & reaches[:, path[1]]) for path in paths]
        routes = np.repeat(np.arange(len(paths), dtype=np.uint8), [len(nodes) for nodes in starts])
        table = alias_table(indptr, indices, weights, threads)
        transitions = Transitions(indptr, indices, weights, table, kinds, np.ones(3, np.int64), np.zeros(1, np.int64))
        return cls(transitions, np.concatenate(starts).astype(np.int32), np.array([path[1:] for path in paths]), routes)

    def walk(self, picks: Ints, first: int, seed: int, out: Ints | None = None) -> Ints:
        """One walk from each of `starts[picks]`, drawn from the random streams `first`, `first + 1`, and so on."""
        walks = np.empty((len(picks), self.schedules.shape[1] + 1), np.int32) if out is None else out
        walks[:, 0] = self.starts[picks]
        advance(self.transitions, self.schedules, self.routes[picks], seed % (1 << 63), first, walks, *new_scratch())
        return walks

    def walk_all(self, walks_per_node: int, seed: int, threads: int | None = None) -> Ints:
        if walks_per_node < 1:
            raise ValueError(f"walks_per_node must be at least 1, not {walks_per_node}")
        size = len(self.starts)
        walks = np.empty((size * walks_per_node, self.schedules.shape[1] + 1), np.int32)
        # Any run of picks is a slice of this, which saves a division per walk.
        picks = np.resize(np.arange(size), size + _WALKS_PER_TASK)

        def fill(rows: slice) -> None:
            self.walk(picks[rows.start % size :][: rows.stop - rows.start], rows.start, seed, walks[rows])

        parallel(fill, spans(len(walks), _WALKS_PER_TASK), threads)
        return walks


def node2vec(
    graph: Graph,
    p: float = 1,
    q: float = 1,
    steps: int = 5,
    walks_per_node: int = 10,
    seed: int = 0,
    threads: int | None = None,
) -> Ints:
    """Exact second-order walks, a row of `steps + 1` node numbers each; -1 pads a walk that met a dead end.

    A step's weight is divided by `p` if it returns to the previous node, and by `q` if it leaves that
    node's neighbours. The same seed gives the same walks on any number of threads.
    """
    return Walker.node2vec(graph, p, q, steps, threads).walk_all(walks_per_node, seed, threads)


def metapath2vec(
    graph: Graph,
    metapaths: str | Sequence[str],
    steps: int = 5,
    walks_per_node: int = 10,
    seed: int = 0,
    threads: int | None = None,
) -> Ints:
    """Weighted walks whose node kinds follow a metapath such as "3-2-1-0", laid out as `node2vec`'s.

    Each metapath is walked from every node that can take its first step. At its end it starts again if it
    is a cycle ("0-1-0"), and otherwise turns back.
    """
    return Walker.metapath2vec(graph, metapaths, steps, threads).walk_all(walks_per_node, seed, threads)


def _check_size(graph: Graph, steps: int) -> None:
    if len(graph.indices) >= 1 << 32:
        raise ValueError("a graph to walk may have at most 4 billion stored edges")
    if not 1 <= steps <= 1_000_000:
        raise ValueError(f"steps must be between 1 and 1,000,000, not {steps}")


def _schedule(metapath: str, kinds: int, steps: int) -> list[int]:
    parts = metapath.split("-")
    if len(parts) < 2 or not all(part.strip().isdecimal() and int(part) < kinds for part in parts):
        raise ValueError(f"a metapath joins two or more node kinds (0 to {kinds - 1}) with '-', unlike {metapath!r}")
    path = [int(part) for part in parts]
    cycle = path[:-1] if path[0] == path[-1] else path + path[-2:0:-1]
    return [cycle[step % len(cycle)] for step in range(steps + 1)]


@kernel
def _split_rows(
    indptr: Ints, indices: Ints, weights: Floats, kind_of: Ints, kinds: int, starts: Ints, nodes: Ints, shares: Floats
) -> None:
    """Counting-sort each row by the neighbour's kind, into one row per (node, kind)."""
    for node in range(len(indptr) - 1):
        row = node * kinds + 1
        for edge in range(indptr[node], indptr[node + 1]):
            starts[row + kind_of[indices[edge]]] += 1
        begin = indptr[node]
        for kind in range(kinds):
            starts[row + kind], begin = begin, begin + starts[row + kind]
        for edge in range(indptr[node], indptr[node + 1]):
            cursor = row + kind_of[indices[edge]]
            nodes[starts[cursor]], shares[starts[cursor]] = indices[edge], weights[edge]
            starts[cursor] += 1
