"""From a list's words to a model: graph, walks, skip-gram."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from alphaembed.embedding.alphabet import make_alphabet
from alphaembed.embedding.model import Model, Nodes, Parents, Tables, keeps_trained_vectors, model_id
from alphaembed.embedding.statistics import Counted, Statistics, count, exchange_edges, make_statistics, word_units
from alphaembed.errors import InputError
from alphaembed.messages import Problem
from alphaembed.names.texts import Texts
from alphaembed.names.tokens import Names
from alphaembed.names.vocabulary import default_lexicon
from alphaembed.word2vec.nodes import embed_nodes
from alphaembed.word2vec.trainer import Settings, Trained
from alphaembed.word2vec.vectors import unit
from graphs.builder import assemble, label_prefix
from graphs.edges import Edges, Kind, Style
from graphs.graph import Graph
from graphs.kernels import Floats, Ints
from graphs.kernels.lanes import WIDTH, aligned_rows
from graphs.weights import Weights
from walks.walker import Walker

Walk = Literal["bfs", "dfs", "metapath"]
# The length of a walk, in edges.
STEPS = 5
# node2vec's return parameter p and in-out parameter q.
BIASES = {"bfs": (100, 5), "dfs": (100, 0.2)}
# The numbers are those of `Kind`. First comes the article's path from word to pinyin, then its forms for short words,
# and then the paths that give characters their sound and shape.
METAPATHS = ("3-2-1-0", "3-1-0", "3-0", "3-2-0", "1-0-1", "1-0-0-1", "1-4-1", "1-5-1", "1-1")


@dataclass(frozen=True)
class Recipe:
    """How the graph is built, walked and embedded."""

    style: Style = "fasttext"
    walk: Walk = "bfs"
    weights: Weights = field(default_factory=Weights)
    # Walks from each node, and from each character: names are encoded by their characters, so those matter most.
    walks: int = 3
    character_walks: int = 60
    window: int = 3
    epochs: int = 1
    alpha: float = 0.04
    # Whether word vectors are aggregated from their characters', or left as skip-gram trained them.
    aggregate: bool = True

    def __post_init__(self) -> None:
        if self.walk not in (*BIASES, "metapath"):
            raise InputError(Problem.UNKNOWN_WALK(walk=self.walk))

    def walker(self, graph: Graph, threads: int | None = None) -> Walker:
        if self.walk == "metapath":
            return Walker.metapath2vec(graph, METAPATHS, STEPS, threads)
        return Walker.node2vec(graph, *BIASES[self.walk], STEPS, threads)

    def settings(self, seed: int) -> Settings:
        """Every node of a walk is trained, with no subsampling, and the whole walk shares one set of negatives."""
        return Settings(
            WIDTH, self.window, sample=0, alpha=self.alpha, epochs=self.epochs, seed=seed, sharing=STEPS + 1
        )


# The settings of the article that first described the method, as arguments of `Recipe`.
ARTICLE: dict[str, Any] = {
    "walks": 30,
    "character_walks": 30,
    "window": 5,
    "epochs": 20,
    "alpha": 0.02,
    "aggregate": False,
}


def train_model(
    edges: Edges, in_brands: Ints, parents: Parents, names: Names, recipe: Recipe, seed: int, threads: int | None
) -> Model:
    """`edges`, `in_brands` and `parents` are of the whole list. `names` may be a sample of `statistics.SAMPLE`."""
    counted = count(names, threads)
    graph = assemble(Edges.join([edges, exchange_edges(counted, edges)]), recipe.weights)
    vectors, losses = embed(graph, recipe, seed, threads)
    training = asdict(recipe) | {"seed": seed, "losses": losses}
    return make_model(graph, vectors, in_brands, parents, counted, training, threads)


def embed(graph: Graph, recipe: Recipe, seed: int, threads: int | None) -> Trained:
    walker = recipe.walker(graph, threads)
    return embed_nodes(walker, len(graph), walks_per_start(graph, walker, recipe), recipe.settings(seed), threads)


def walks_per_start(graph: Graph, walker: Walker, recipe: Recipe) -> Ints:
    """More walks start from the nodes whose vectors are used in scoring. Several metapaths share a node's walks."""
    metapaths = np.bincount(walker.starts)[walker.starts]
    is_scored = (graph.kinds == Kind.CHARACTER) | _exchanged_words(graph)
    shared_walks = (recipe.character_walks + metapaths - 1) // metapaths
    return np.where(is_scored[walker.starts], shared_walks, recipe.walks)


def _exchanged_words(graph: Graph) -> Ints:
    """Flags the words that have an edge to another word, which only `exchange_edges` makes."""
    is_word = graph.kinds == Kind.WORD
    from_word = np.repeat(is_word, np.diff(graph.indptr))
    edges_from_words = np.bincount(graph.indices[from_word], minlength=len(graph))
    return np.asarray(is_word & (edges_from_words > 0))


def _statistics(graph: Graph, vectors: Floats, counted: Counted) -> Statistics:
    nodes = np.flatnonzero(_exchanged_words(graph))
    rows = aligned_rows(len(nodes) + 1, WIDTH)
    if len(nodes) > 1:
        centred = vectors[nodes] - vectors[nodes].mean(axis=0)
        rows[1:] = centred / (np.linalg.norm(centred, axis=1, keepdims=True) + 1e-9)
    words = np.array([graph.labels[node] for node in nodes.tolist()], np.str_)
    return make_statistics(counted, word_units(words), rows)


def make_model(
    graph: Graph,
    vectors: Floats,
    in_brands: Ints,
    parents: Parents,
    counted: Counted,
    training: dict[str, object],
    threads: int | None,
) -> Model:
    """From a trained graph. Its id is a hash of all that decides a name's vector."""

    def of_kind(kind: Kind) -> dict[str, Floats]:
        nodes = np.flatnonzero(graph.kinds == kind).tolist()
        return {graph.labels[node].removeprefix(label_prefix(kind)): vectors[node] for node in nodes}

    alphabet = make_alphabet(of_kind(Kind.CHARACTER), of_kind(Kind.PINYIN), in_brands, threads)
    statistics = _statistics(graph, vectors, counted)
    stored = vectors if keeps_trained_vectors(training) else centred(vectors, graph.kinds)
    node_vectors: NDArray[Any] = stored.astype(np.float16)
    nodes = Nodes(Texts.pack(graph.labels), graph.kinds, graph.indptr, graph.indices, graph.weights, node_vectors)
    tables = Tables(default_lexicon(), alphabet, statistics, parents, nodes)
    deciding = alphabet.vectors, alphabet.traits["rarity"], statistics.counts, *tables.weighting, *tables.lexicon
    return Model(model_id(b"".join(array.tobytes() for array in deciding)), tables, tuning=None, training=training)


def centred(vectors: Floats, kinds: Ints) -> Floats:
    """The nodes' vectors less the mean of the characters', at length 1, as the alphabet holds them."""
    return unit(vectors - vectors[kinds == Kind.CHARACTER].mean(axis=0))
