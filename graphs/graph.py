"""A weighted graph in compressed sparse rows, and its ways in and out."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from graphs.kernels import Floats, Ints

if TYPE_CHECKING:
    import networkx
    import scipy.sparse

# A kind is stored in one byte.
_KINDS = np.arange(256)


@dataclass(frozen=True, eq=False)
class Graph:
    """Node `i` has edges to `indices[indptr[i]:indptr[i + 1]]`, in ascending order.

    An undirected edge is stored in both rows. `labels` name the nodes and `kinds` type them for metapaths.
    """

    indptr: Ints
    indices: Ints
    weights: Floats
    labels: Sequence[Any]
    kinds: Ints

    def __len__(self) -> int:
        return len(self.indptr) - 1

    @classmethod
    def from_scipy(cls, adjacency: Any, labels: Sequence[Any] | None = None, kinds: Any = None) -> Graph:
        """Entry (i, j) weighs the step from i to j; a symmetric matrix is an undirected graph and zero is no edge."""
        import scipy.sparse

        entries = scipy.sparse.coo_array(adjacency, dtype=np.float64)
        size = entries.shape[0]
        if entries.shape != (size, size):
            raise ValueError(f"an adjacency matrix must be square, not {entries.shape}")
        matrix = entries.tocsr(copy=True)
        matrix.eliminate_zeros()
        limits = np.finfo(np.float32)
        fits_float32 = (matrix.data >= limits.tiny) & (matrix.data <= limits.max)
        # Repeated entries have been added up in `matrix`, where a negative one could hide.
        if (entries.data < 0).any() or not fits_float32.all():
            raise ValueError("edge weights must be positive, finite and within the range of float32")
        labels = range(size) if labels is None else labels
        kinds = np.zeros(size, np.uint8) if kinds is None else np.asarray(kinds)
        if len(labels) != size or kinds.shape != (size,):
            raise ValueError(f"labels and kinds must have one item for each of the {size} nodes")
        if not np.isin(kinds, _KINDS).all():
            raise ValueError("node kinds must be integers from 0 to 255")
        indptr, indices = matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32)
        return cls(indptr, indices, matrix.data.astype(np.float32), labels, kinds.astype(np.uint8))

    @classmethod
    def from_networkx(cls, graph: networkx.Graph[Any], weight: str = "weight") -> Graph:
        """Missing weights are 1 and parallel edges add up. A `kind` attribute on every node becomes `kinds`."""
        import networkx

        if not len(graph):
            raise ValueError("the graph has no nodes")
        if not all(isinstance(value, Real) and value >= 0 for *_, value in graph.edges(data=weight, default=1)):
            raise ValueError("edge weights must be positive numbers")
        kinds = [attributes.get("kind") for attributes in graph.nodes.values()]
        all_have_kinds = all(isinstance(kind, int | np.integer) for kind in kinds)
        adjacency = networkx.to_scipy_sparse_array(graph, weight=weight, dtype=np.dtype(np.float64))
        return cls.from_scipy(adjacency, list(graph), kinds if all_have_kinds else None)

    @classmethod
    def from_edges(cls, edges: Iterable[Sequence[Any]]) -> Graph:
        """An undirected graph from `(a, b)` or `(a, b, weight)` items; repeated edges add up."""
        numbers: dict[Any, int] = {}
        rows = [
            (numbers.setdefault(a, len(numbers)), numbers.setdefault(b, len(numbers)), *(weight or [1]))
            for a, b, *weight in edges
        ]
        if not rows:
            raise ValueError("the edge list is empty")
        sources, targets, weights = np.array(rows, np.float64).T
        return cls.from_arrays(sources.astype(np.int64), targets.astype(np.int64), weights, list(numbers))

    @classmethod
    def from_arrays(cls, sources: Ints, targets: Ints, weights: Any, labels: Sequence[Any], kinds: Any = None) -> Graph:
        """An undirected graph from parallel arrays of node numbers."""
        import scipy.sparse

        # Every edge is also stored in reverse, except a loop, which would count twice.
        not_loop = sources != targets
        rows, columns = np.concatenate([sources, targets[not_loop]]), np.concatenate([targets, sources[not_loop]])
        values = np.concatenate([weights, weights[not_loop]])
        adjacency = scipy.sparse.coo_array((values, (rows, columns)), shape=(len(labels), len(labels)))
        return cls.from_scipy(adjacency, labels, kinds)

    def to_scipy(self) -> scipy.sparse.csr_array[np.float32]:
        import scipy.sparse

        return scipy.sparse.csr_array((self.weights, self.indices, self.indptr), shape=(len(self), len(self)))

    def to_networkx(self) -> networkx.Graph[Any]:
        """Nodes are labels with a `kind` attribute. The result is directed only if this graph is."""
        import networkx

        matrix = self.to_scipy()
        is_directed = (matrix - matrix.T).count_nonzero() > 0
        graph: networkx.Graph[Any] = networkx.DiGraph() if is_directed else networkx.Graph()
        graph.add_nodes_from(
            (label, {"kind": kind}) for label, kind in zip(self.labels, self.kinds.tolist(), strict=True)
        )
        edges = zip(self.sources().tolist(), self.indices.tolist(), self.weights.tolist(), strict=True)
        graph.add_weighted_edges_from((self.labels[a], self.labels[b], weight) for a, b, weight in edges)
        return graph

    def sources(self) -> Ints:
        """The node that each stored edge leaves."""
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.indptr))
