"""node2vec and metapath2vec: where walks start and which steps they may take."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from graphs.graph import Graph
from graphs.kernels import Floats, Ints, kernel, parallel, spans
from walks.alias import alias_table
from walks.edge_filter import empty_filter, fill_filter, mark_edges_in_no_triangle
from walks.sampler import BACK, CERTAIN, FAR, NEAR, Transitions, extend_walks

# Beyond this ratio, a 31-bit coin would be too coarse for the least likely kind of step.
MAX_BIAS = 1e6
# The sampler numbers edges with 32 bits and metapaths with 8, and takes a seed of 63.
_EDGE_LIMIT = 1 << 32
_MOST_METAPATHS = 255
_SEED_LIMIT = 1 << 63
_MOST_STEPS = 1_000_000
_WALKS_PER_TASK = 1 << 14


@dataclass(frozen=True, eq=False)
class Walker:
    """The sampling tables for one graph. node2vec is walked as if all nodes were of one kind, with one metapath."""

    transitions: Transitions
    # A node is listed once for each metapath that can start at it.
    starts: Ints
    # This gives the kind of node that each step goes to, in shape (metapaths, steps).
    schedules: Ints
    # This gives the row of `schedules` that each start follows.
    schedule_numbers: Ints

    @property
    def steps(self) -> int:
        return int(self.schedules.shape[1])

    @classmethod
    def node2vec(cls, graph: Graph, p: float, q: float, steps: int, threads: int | None = None) -> "Walker":
        if not (p > 0 and q > 0 and max(1, p, q) / min(1, p, q) <= MAX_BIAS):
            raise ValueError(f"p and q must be positive, and within a factor of {MAX_BIAS:,.0f} of 1 and each other")
        _check_size(graph, steps)
        edge_filter, items = empty_filter(len(graph.indices)), graph.indices
        # Near and far steps need telling apart only if they weigh differently.
        if q != 1:
            fill_filter(graph.indptr, graph.indices, edge_filter)
        # Where near steps weigh more than far ones, knowing that there is none saves rejections.
        if q > 1:
            items = mark_edges_in_no_triangle(graph.indptr, graph.indices, edge_filter, threads)
        table = alias_table(graph.indptr, items, graph.weights, threads)
        transitions = Transitions(
            graph.indptr,
            graph.indices,
            graph.weights,
            table,
            kinds=1,
            acceptance=_acceptance(p, q),
            edge_filter=edge_filter,
        )
        return cls(
            transitions,
            starts=np.arange(len(graph), dtype=np.int32),
            schedules=np.zeros((1, steps), np.int64),
            schedule_numbers=np.zeros(len(graph), np.uint8),
        )

    @classmethod
    def metapath2vec(
        cls, graph: Graph, metapaths: str | Sequence[str], steps: int, threads: int | None = None
    ) -> "Walker":
        _check_size(graph, steps)
        kinds = int(graph.kinds.max(initial=0)) + 1
        metapaths = [metapaths] if isinstance(metapaths, str) else metapaths
        paths = np.array([_kinds_along(metapath, kinds, steps) for metapath in metapaths])
        if not 1 <= len(paths) <= _MOST_METAPATHS:
            raise ValueError(f"give between 1 and {_MOST_METAPATHS} metapaths")
        indptr = np.zeros(len(graph) * kinds + 1, np.int64)
        indices, weights = np.empty_like(graph.indices), np.empty_like(graph.weights)
        _split_rows(graph.indptr, graph.indices, graph.weights, graph.kinds, kinds, indptr, indices, weights)
        table = alias_table(indptr, indices, weights, threads)
        transitions = Transitions(indptr, indices, weights, table, kinds, _acceptance(p=1, q=1), empty_filter(edges=0))

        has_neighbour_of_kind = np.diff(indptr).reshape(len(graph), kinds) > 0
        starts = [
            np.flatnonzero((graph.kinds == first_kind) & has_neighbour_of_kind[:, second_kind])
            for first_kind, second_kind in paths[:, :2]
        ]
        return cls(
            transitions,
            starts=np.concatenate(starts).astype(np.int32),
            schedules=paths[:, 1:].copy(),
            schedule_numbers=np.repeat(np.arange(len(paths), dtype=np.uint8), [len(nodes) for nodes in starts]),
        )

    def walk(self, picks: Ints, first_stream: int, seed: int, out: Ints | None = None) -> Ints:
        """One walk from each of `starts[picks]`. Walk `i` uses the random stream numbered `first_stream + i`."""
        walks = np.empty((len(picks), self.steps + 1), np.int32) if out is None else out
        walks[:, 0] = self.starts[picks]
        schedule_numbers = self.schedule_numbers[picks]
        extend_walks(self.transitions, self.schedules, schedule_numbers, seed % _SEED_LIMIT, first_stream, walks)
        return walks

    def walk_all(self, walks_per_node: int, seed: int, threads: int | None = None) -> Ints:
        """Walk from every start in turn, `walks_per_node` times over."""
        if walks_per_node < 1:
            raise ValueError(f"walks_per_node must be at least 1, not {walks_per_node}")
        size = len(self.starts)
        walks = np.empty((size * walks_per_node, self.steps + 1), np.int32)
        # Every task's picks are a slice of this cycle, which saves a division for each walk.
        cycle = np.resize(np.arange(size), size + _WALKS_PER_TASK)

        def fill(rows: slice) -> None:
            picks = cycle[rows.start % size :][: rows.stop - rows.start]
            self.walk(picks, rows.start, seed, out=walks[rows])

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
    if len(graph.indices) >= _EDGE_LIMIT:
        raise ValueError("a graph to walk may have at most 4 billion stored edges")
    if not 1 <= steps <= _MOST_STEPS:
        raise ValueError(f"steps must be between 1 and {_MOST_STEPS:,}, not {steps}")


def _acceptance(p: float, q: float) -> Ints:
    """node2vec's biases as chances of accepting a step, scaled so that the likeliest kind is never rejected."""
    bias = np.empty(3)
    bias[FAR], bias[NEAR], bias[BACK] = 1 / q, 1, 1 / p
    chances: Ints = np.rint(bias / bias.max() * CERTAIN).astype(np.int64)
    return chances


def _kinds_along(metapath: str, kinds: int, steps: int) -> list[int]:
    """The kind of each node of a walk: "0-1-0" gives 0, 1, 0, 1, … and "3-2-1" gives 3, 2, 1, 2, 3, …"""
    parts = metapath.split("-")
    if len(parts) < 2 or not all(part.strip().isdecimal() and int(part) < kinds for part in parts):
        raise ValueError(f"a metapath joins two or more node kinds (0 to {kinds - 1}) with '-', unlike {metapath!r}")
    path = [int(part) for part in parts]
    way_back = path[1:-1][::-1]
    cycle = path[:-1] if path[0] == path[-1] else path + way_back
    return [cycle[step % len(cycle)] for step in range(steps + 1)]


@kernel
def _split_rows(
    indptr: Ints,
    indices: Ints,
    weights: Floats,
    node_kinds: Ints,
    kinds: int,
    new_indptr: Ints,
    new_indices: Ints,
    new_weights: Floats,
) -> None:
    """Counting-sort each row by the neighbour's kind, into one row for each node and kind.

    The item of `new_indptr` after a new row is first its count, then its write position, and so at last its end.
    """
    for node in range(len(indptr) - 1):
        counters = node * kinds + 1
        for edge in range(indptr[node], indptr[node + 1]):
            new_indptr[counters + node_kinds[indices[edge]]] += 1
        begin = indptr[node]
        for kind in range(kinds):
            new_indptr[counters + kind], begin = begin, begin + new_indptr[counters + kind]
        for edge in range(indptr[node], indptr[node + 1]):
            counter = counters + node_kinds[indices[edge]]
            new_indices[new_indptr[counter]], new_weights[new_indptr[counter]] = indices[edge], weights[edge]
            new_indptr[counter] += 1
