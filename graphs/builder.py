"""Numbers the nodes of the word graph and balances its weights."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from graphs.characters import common_characters
from graphs.edges import Edges, Kind, Style, Texts, character_edges, word_edges
from graphs.graph import Graph
from graphs.kernels import Ints
from graphs.weights import Weights

_DEFAULT_WEIGHTS = Weights()


def word_graph(words: Sequence[str], style: Style = "fasttext", weights: Weights = _DEFAULT_WEIGHTS) -> Graph:
    """The undirected graph of these words and of all common characters.

    Words and characters are labelled with their text, other nodes as "subword:腾讯" or "pinyin:xun".
    """
    return assemble(word_edges(words, style), weights)


def label_prefix(kind: int) -> str:
    return "" if kind in (Kind.WORD, Kind.CHARACTER) else f"{Kind(kind).name.lower()}:"


def assemble(of_words: Edges, weights: Weights = _DEFAULT_WEIGHTS) -> Graph:
    """The graph of these word edges, whatever their order and however often they repeat."""
    codes = of_words.source.view(np.uint32)
    characters = sorted({*map(chr, np.flatnonzero(np.bincount(codes)[1:]) + 1), *common_characters()})
    # The weightless loops keep a node for a character that has no edge.
    loops = Edges.between(Kind.CHARACTER, characters, Kind.CHARACTER, characters, 0)
    edges = Edges.join([of_words, character_edges(characters, weights), loops])

    keys = np.concatenate([_keys(edges.source_kind, edges.source), _keys(edges.target_kind, edges.target)])
    keys, numbers = np.unique(keys, return_inverse=True)
    kinds = (keys >> np.uint64(61)).astype(np.uint8)
    sources, targets = np.split(numbers, 2)
    texts = np.empty(len(keys), np.promote_types(edges.source.dtype, edges.target.dtype))
    texts[sources], texts[targets] = edges.source, edges.target
    labels = [
        prefix + text for kind in Kind for prefix in [label_prefix(kind)] for text in texts[kinds == kind].tolist()
    ]

    pairs, repeats = np.unique(sources * len(keys) + targets, return_inverse=True)
    similarity = np.zeros(len(pairs))
    np.maximum.at(similarity, repeats, edges.similarity.astype(np.float64))
    sources, targets = np.divmod(pairs, len(keys))
    return Graph.from_arrays(sources, targets, _balance(sources, targets, similarity, kinds, weights), labels, kinds)


def _keys(kinds: Ints, texts: Texts) -> Ints:
    """The kind in the top 3 bits, and a hash of the text below: integers sort far faster than text."""
    codes = texts.view(np.uint32).reshape(len(texts), -1)
    factors = np.random.default_rng(0).integers(1 << 63, size=codes.shape[1], dtype=np.uint64) * np.uint64(
        2
    ) + np.uint64(1)
    keys: Ints = kinds.astype(np.uint64) << np.uint64(61) | np.einsum("ij,j->i", codes, factors) >> np.uint64(3)
    return keys


def _balance(sources: Ints, targets: Ints, similarity: Any, kinds: Ints, weights: Weights) -> Any:
    """Weigh the edges outwards from the characters, each layer against what its nodes already carry."""
    source_kind, target_kind = kinds[sources], kinds[targets]
    result = np.zeros(len(sources))

    def share(chosen: Any, owners: Ints, total: Any) -> None:
        """Make each owner's chosen edges add up to `total`."""
        chosen = np.flatnonzero(chosen & (similarity > 0))
        sums = np.bincount(owners[chosen], similarity[chosen], len(kinds))
        result[chosen] = (total / np.maximum(sums, 1e-30))[owners[chosen]] * similarity[chosen]

    def carried() -> Any:
        return np.bincount(sources, result, len(kinds)) + np.bincount(targets, result, len(kinds))

    # A look-alike edge counts for both its characters, so each pays half.
    for kind, total in {
        Kind.PINYIN: weights.sound,
        Kind.STROKES: weights.strokes,
        Kind.COMPONENT: weights.components,
        Kind.CHARACTER: weights.lookalikes / 2,
    }.items():
        share((source_kind == Kind.CHARACTER) & (target_kind == kind), sources, total)
    from_word = (source_kind == Kind.WORD) | (source_kind == Kind.SUBWORD)
    share(from_word & (target_kind == Kind.CHARACTER), targets, weights.words)
    share(from_word & (target_kind == Kind.PINYIN), sources, weights.sound)

    load = carried()
    share((source_kind == Kind.WORD) & (target_kind == Kind.SUBWORD), targets, load * weights.composition)
    for kind, factor in {Kind.PINYIN: 1, Kind.SUBWORD: weights.sequence / 2}.items():
        chosen = (source_kind == kind) & (target_kind == kind) & (sources != targets)
        result[chosen] = factor * similarity[chosen] * np.minimum(load[sources[chosen]], load[targets[chosen]])
    load, chosen = carried(), (source_kind == Kind.WORD) & (target_kind == Kind.WORD)
    result[chosen] = weights.exchange * similarity[chosen] * np.minimum(load[sources[chosen]], load[targets[chosen]])
    return result
