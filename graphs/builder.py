"""Numbers the nodes of the word graph and balances its weights."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from graphs.characters import common_characters
from graphs.edges import Edges, Kind, Style, Texts, character_edges, word_edges
from graphs.graph import Graph
from graphs.kernels import Ints
from graphs.weights import Weights

_DEFAULT_WEIGHTS = Weights()
# A node's key has its kind in the top 3 bits, and a hash of its text in the other 61.
_KIND_BITS, _HASH_BITS = np.uint64(3), np.uint64(61)
# Dividing by no less than this is safe for a node that has no edges of some kind.
_TINY = 1e-30


def word_graph(words: Sequence[str], style: Style = "fasttext", weights: Weights = _DEFAULT_WEIGHTS) -> Graph:
    """The undirected graph of these words and of all common characters.

    Words and characters are labelled with their text, other nodes as "subword:腾讯" or "pinyin:xun".
    """
    return assemble(word_edges(words, style), weights)


def label_prefix(kind: int) -> str:
    return "" if kind in (Kind.WORD, Kind.CHARACTER) else f"{Kind(kind).name.lower()}:"


def assemble(of_words: Edges, weights: Weights = _DEFAULT_WEIGHTS) -> Graph:
    """The graph of these word edges, whatever their order and however often they repeat."""
    characters = sorted({*_characters_in(of_words.source), *common_characters()})
    # The weightless loops keep a node for a character that has no edge.
    loops = Edges.between(Kind.CHARACTER, characters, Kind.CHARACTER, characters, similarity=0)
    edges = Edges.join([of_words, character_edges(characters, weights), loops])

    # Nodes are numbered in the order of their keys, so those of one kind lie together.
    end_keys = np.concatenate([_keys(edges.source_kind, edges.source), _keys(edges.target_kind, edges.target)])
    node_keys, end_nodes = np.unique(end_keys, return_inverse=True)
    nodes = len(node_keys)
    kinds = (node_keys >> _HASH_BITS).astype(np.uint8)
    sources, targets = np.split(end_nodes, 2)
    texts = np.empty(nodes, np.promote_types(edges.source.dtype, edges.target.dtype))
    texts[sources], texts[targets] = edges.source, edges.target
    labels: list[str] = []
    for kind in Kind:
        prefix = label_prefix(kind)
        labels += [prefix + text for text in texts[kinds == kind].tolist()]

    # An edge that repeats is kept once, with its highest similarity.
    pairs, pair_of_edge = np.unique(sources * nodes + targets, return_inverse=True)
    similarity = np.zeros(len(pairs))
    np.maximum.at(similarity, pair_of_edge, edges.similarity.astype(np.float64))
    sources, targets = np.divmod(pairs, nodes)
    return Graph.from_arrays(sources, targets, _balance(sources, targets, similarity, kinds, weights), labels, kinds)


def _characters_in(texts: Texts) -> list[str]:
    codes = np.flatnonzero(np.bincount(texts.view(np.uint32)))
    # numpy pads the shorter texts with zeros.
    return [chr(code) for code in codes.tolist() if code]


def _keys(kinds: Ints, texts: Texts) -> Ints:
    """An integer for each node, because integers sort far faster than text."""
    codes = texts.view(np.uint32).reshape(len(texts), -1)
    # The hash multiplies each position by its own random odd number, so the zeros that pad a text do not change it.
    halves = np.random.default_rng(0).integers(1 << 63, size=codes.shape[1], dtype=np.uint64)
    hashes = np.einsum("ij,j->i", codes, halves * np.uint64(2) + np.uint64(1))
    keys: Ints = (kinds.astype(np.uint64) << _HASH_BITS) | (hashes >> _KIND_BITS)
    return keys


def _balance(
    sources: Ints, targets: Ints, similarity: NDArray[np.float64], kinds: Ints, weights: Weights
) -> NDArray[np.float64]:
    """Weigh the edges outwards from the characters, each layer against the strength that its nodes already have.

    A node's strength is the sum of the weights of its edges.
    """
    source_kinds, target_kinds = kinds[sources], kinds[targets]
    edge_weights = np.zeros(len(sources))

    def between(source_kind: Kind, target_kind: Kind) -> Ints:
        mask: Ints = (source_kinds == source_kind) & (target_kinds == target_kind)
        return mask

    def share_out(mask: Ints, owners: Ints, total: float | NDArray[np.float64]) -> None:
        """Make each owner's masked edges add up to `total`, in proportion to their similarity."""
        chosen = np.flatnonzero(mask & (similarity > 0))
        sums = np.bincount(owners[chosen], similarity[chosen], len(kinds))
        edge_weights[chosen] = (total / np.maximum(sums, _TINY))[owners[chosen]] * similarity[chosen]

    def scale_to_weaker_end(mask: Ints, factor: float, strengths: NDArray[np.float64]) -> None:
        weaker = np.minimum(strengths[sources[mask]], strengths[targets[mask]])
        edge_weights[mask] = factor * similarity[mask] * weaker

    def strengths_so_far() -> NDArray[np.float64]:
        strengths = np.bincount(sources, edge_weights, len(kinds)) + np.bincount(targets, edge_weights, len(kinds))
        return strengths.astype(np.float64)

    share_out(between(Kind.CHARACTER, Kind.PINYIN), sources, weights.sound)
    share_out(between(Kind.CHARACTER, Kind.STROKES), sources, weights.strokes)
    share_out(between(Kind.CHARACTER, Kind.COMPONENT), sources, weights.components)
    # A look-alike edge counts for both its characters, so each pays half.
    share_out(between(Kind.CHARACTER, Kind.CHARACTER), sources, weights.lookalikes / 2)
    share_out(between(Kind.WORD, Kind.CHARACTER) | between(Kind.SUBWORD, Kind.CHARACTER), targets, weights.words)
    share_out(between(Kind.WORD, Kind.PINYIN) | between(Kind.SUBWORD, Kind.PINYIN), sources, weights.sound)

    strengths, not_loop = strengths_so_far(), sources != targets
    share_out(between(Kind.WORD, Kind.SUBWORD), targets, strengths * weights.composition)
    # The similarity of two syllables already holds the weight of their kind of confusion.
    scale_to_weaker_end(between(Kind.PINYIN, Kind.PINYIN) & not_loop, 1, strengths)
    # A subword has a neighbour on each side, and each gets half.
    scale_to_weaker_end(between(Kind.SUBWORD, Kind.SUBWORD) & not_loop, weights.sequence / 2, strengths)

    scale_to_weaker_end(between(Kind.WORD, Kind.WORD), weights.exchange, strengths_so_far())
    return edge_weights
