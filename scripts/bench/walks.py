"""node2vec against ensmallen's exact walker, metapath2vec against node2vec, and two threads against one."""

import tempfile
from functools import partial
from pathlib import Path

import ensmallen
import numpy as np
import polars as pl

import graphs
import walks
from alphaembed.embedding.training import METAPATHS, STEPS
from scripts.measuring import best_time, header, parser, row

WALKS = 10
# node2vec's p, and its q for breadth-first and depth-first walks.
RETURN_BIAS, IN_OUT_BIASES = 100, (5, 0.2)


def plain_graph(words: list[str]) -> graphs.Graph:
    """Word, bigram and character nodes with unbalanced weights: big hubs, and triangles everywhere."""
    edges = set()
    for word in words:
        pairs = [f"#{word[at : at + 2]}" for at in range(len(word) - 1)]
        edges |= {(word, part) for part in [*pairs, *word]} | {(pair, char) for pair in pairs for char in pair[1:]}
    return graphs.Graph.from_edges((a, b, 1 + len(b) % 3) for a, b in sorted(edges) if a != b)


def power_law_graph(nodes: int, edges: int) -> graphs.Graph:
    random = np.random.default_rng(0)
    sources, targets = (nodes * random.random(edges) ** 2.5).astype(int), np.arange(edges) % nodes
    apart = sources != targets
    return graphs.Graph.from_arrays(sources[apart], targets[apart], random.uniform(0.1, 2, apart.sum()), range(nodes))


def to_ensmallen(graph: graphs.Graph) -> ensmallen.Graph:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "edges.csv")
        edges = pl.DataFrame({"a": graph.sources(), "b": graph.indices, "w": graph.weights.astype(float)})
        edges.filter(pl.col("a") < pl.col("b")).write_csv(path)
        return ensmallen.Graph.from_csv(
            edge_path=str(path), sources_column="a", destinations_column="b", weights_column="w", directed=False
        )


def main() -> None:
    brands = parser(__doc__).parse_args().data.names("brands")
    word_graph = graphs.word_graph(brands)
    header("Graph", "Nodes", "q", "alphaembed, M steps/s", "ensmallen", "Ratio", "Two threads over one")
    for name, graph in {
        "brands": word_graph,
        "plain": plain_graph(brands),
        "power law": power_law_graph(500_000, 2_500_000),
    }.items():
        peer = to_ensmallen(graph)
        for q in IN_OUT_BIASES:
            ours = partial(walks.node2vec, graph, RETURN_BIAS, q, STEPS, WALKS)
            two, one = best_time(partial(ours, threads=2)), best_time(partial(ours, threads=1))
            options = {"return_weight": 1 / RETURN_BIAS, "explore_weight": 1 / q, "max_neighbours": len(graph)}
            one_walk_each = partial(peer.complete_walks, walk_length=STEPS + 1, iterations=1, **options)
            theirs = best_time(one_walk_each, repeats=2) * WALKS
            million_steps = len(graph) * WALKS * STEPS / 1e6
            rates = f"{million_steps / two:.0f}", f"{million_steps / theirs:.1f}"
            row([name, f"{len(graph):,}", str(q), *rates, f"{theirs / two:.1f}x", f"{one / two:.2f}x"])

    metapath = partial(walks.metapath2vec, word_graph, METAPATHS, STEPS, WALKS, threads=2)
    print(f"\nmetapath2vec on brands: {(metapath()[:, 1:] >= 0).sum() / 1e6 / best_time(metapath):.0f}M steps/s")


if __name__ == "__main__":
    main()
