"""Word vectors from the graph's character and pinyin vectors, by the same learnt sum that encodes whole names.

Walks reach a word too seldom to place it well, and never reach an unseen one. The sum weighs each character by its
position, so it keeps their order, and it needs only a word's text, so a node and an unseen word are placed alike.
"""

from collections.abc import Sequence

import numpy as np

from alphaembed.embedding.encoder import DIMENSIONS, Encoding, encode, make_encoding
from alphaembed.embedding.encoder_inputs import BLOCKS, for_bare_brands
from alphaembed.embedding.model import Tables
from alphaembed.names.parser import tokenise
from alphaembed.names.tokens import AFTER_BREAK, BRAND, CODE, FIELD_SHIFT, WORD_START
from graphs.edges import Kind
from graphs.graph import Graph
from graphs.kernels import Floats, parallel, spans

# The labels of these nodes describe a part of a character's shape, and are not text that anyone would type.
SHAPE_KINDS = (Kind.STROKES, Kind.COMPONENT)
_WORDS_PER_TASK = 1 << 14


def word_encoding(tables: Tables) -> Encoding:
    """The model's encoding as it would be for a list of bare brands, whatever its list holds."""
    encoding = make_encoding(tables.lexicon, tables.alphabet, tables.statistics, tables.weighting)
    return encoding._replace(basis=for_bare_brands(encoding.basis))


def aggregate(encoding: Encoding, words: Sequence[str]) -> Floats:
    """(words, DIMENSIONS) unit vectors. Each word is read as one brand, even if it looks like a place or a trade."""
    vectors = np.empty((len(words), DIMENSIONS), np.float32)

    def fill(rows: slice) -> None:
        parsed = tokenise(words[rows], encoding.basis.lexicon)
        tokens = parsed.tokens & (CODE | AFTER_BREAK) | BRAND << FIELD_SHIFT
        tokens[parsed.starts[:-1][np.diff(parsed.starts) > 0]] |= WORD_START
        encode(encoding, parsed._replace(tokens=tokens), vectors[rows])

    parallel(fill, spans(len(words), _WORDS_PER_TASK), threads=None)
    return vectors


def place_shapes(graph: Graph, trained: Floats, vectors: Floats) -> None:
    """Give each shape node the mean of its characters' rows of `vectors`, weighted by its edges, at length 1."""
    shapes = np.flatnonzero(np.isin(graph.kinds, SHAPE_KINDS))
    sums = graph.to_scipy()[shapes] @ vectors[: len(graph)]
    # A weight of zero leaves a node with no edge. It keeps its starting vector, which is near nothing.
    is_isolated = ~sums.any(axis=1)
    sums[is_isolated] = np.tile(trained[shapes[is_isolated]], BLOCKS)
    vectors[shapes] = sums / np.linalg.norm(sums, axis=1, keepdims=True)
