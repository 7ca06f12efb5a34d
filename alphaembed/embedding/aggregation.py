"""Word vectors from the graph's character and pinyin vectors, by the learnt sum that also encodes whole names.

Walks reach a word too seldom to place it well, and never reach an unseen one. The sum weighs each character by its
position, so it keeps their order, and it needs only a word's text, so a node and an unseen word are placed alike.
"""

from collections.abc import Sequence

import numpy as np
import scipy.sparse

from alphaembed.embedding.alphabet import Alphabet
from alphaembed.embedding.encoder import DIMENSIONS, encode
from alphaembed.embedding.encoder_inputs import for_bare_brands
from alphaembed.embedding.model import Model
from alphaembed.names.forms import LONGEST_BARE_BRAND
from alphaembed.names.parser import tokenise
from alphaembed.names.tokens import AFTER_BREAK, ASCII_END, BRAND, CODE, FIELD_SHIFT, WORD_START, Names
from alphaembed.word2vec.vectors import unit
from graphs.edges import Kind
from graphs.graph import Graph
from graphs.kernels import Floats, parallel, spans
from graphs.kernels.lanes import WIDTH

# The encoder's vector, and then one block for how the characters are used in ordinary text.
WORD_DIMENSIONS = DIMENSIONS + WIDTH
# The labels of these nodes describe a part of a character's shape, and are not text that anyone would type.
SHAPE_KINDS = (Kind.STROKES, Kind.COMPONENT)

# These three were chosen on the rows that `scripts.bench.words --development` measures.
# In the usage block, the characters that are used like a character count this much beside it.
_ALIKE_SHARE = 1.5
# A character that ordinary text never has weighs this much in the block, and each step of `frequency` takes this off.
_RAREST_WEIGHT, _WEIGHT_PER_FREQUENCY = 0.57, 0.028
# Each position rotates the block's coordinates by this many more, which keeps the characters' order.
_ROTATION = 13
# The high byte of a value of `Usage` says how alike two characters are used.
_ALIKE_SHIFT = 8
_WORDS_PER_TASK = 1 << 14


class Aggregator:
    """It reads every word as one bare brand, whatever the list holds, and even if it looks like a place or a trade."""

    def __init__(self, model: Model) -> None:
        self._encoding = model.encoding._replace(basis=for_bare_brands(model.encoding.basis))
        self._usage_vectors = _usage_vectors(model.tables.alphabet)

    def aggregate(self, words: Sequence[str]) -> Floats:
        """(words, WORD_DIMENSIONS) unit vectors. Each word must have a letter, a digit or a character."""
        vectors = np.empty((len(words), WORD_DIMENSIONS), np.float32)

        def fill(rows: slice) -> None:
            brands = _as_brands(tokenise(words[rows], self._encoding.basis.lexicon))
            encoded = np.empty((len(brands.starts) - 1, DIMENSIONS), np.float32)
            encode(self._encoding, brands, encoded)
            vectors[rows] = unit(np.hstack([encoded, self._usage_block(brands)]))

        parallel(fill, spans(len(words), _WORDS_PER_TASK), threads=None)
        return vectors

    def _usage_block(self, words: Names) -> Floats:
        """A word has no other field to tell it from its look-alikes, so it needs more evidence than a name does.

        A slip that neither sounds nor looks right often replaces a common character, by one that is used like it.
        """
        lengths = np.diff(words.starts)
        block = np.zeros((len(lengths), WIDTH), np.float32)
        for position in range(LONGEST_BARE_BRAND):
            reaching = np.flatnonzero(lengths > position)
            codes = words.tokens[words.starts[reaching] + position] & CODE
            # Letters are left to the encoder, which reads them as pinyin.
            is_chinese = codes >= ASCII_END
            vectors = self._usage_vectors[self._encoding.basis.rows[codes[is_chinese]]]
            block[reaching[is_chinese]] += np.roll(vectors, position * _ROTATION, axis=1)
        return block


def place_shapes(graph: Graph, trained: Floats, vectors: Floats) -> None:
    """Give each shape node the mean of its characters' rows of `vectors`, weighted by its edges, at length 1."""
    shapes = np.flatnonzero(np.isin(graph.kinds, SHAPE_KINDS))
    sums = graph.to_scipy()[shapes] @ vectors[: len(graph)]
    # A weight of zero leaves a node with no edge. It keeps its starting vector, which is near nothing.
    is_isolated = ~sums.any(axis=1)
    sums[is_isolated, :WIDTH] = trained[shapes[is_isolated]]
    vectors[shapes] = unit(sums)


def _as_brands(names: Names) -> Names:
    tokens = names.tokens & (CODE | AFTER_BREAK) | BRAND << FIELD_SHIFT
    tokens[names.starts[:-1][np.diff(names.starts) > 0]] |= WORD_START
    return names._replace(tokens=tokens)


def _usage_vectors(alphabet: Alphabet) -> Floats:
    """For each row, its graph vector blended with those of the characters used like it, and shorter if it is common."""
    usage, size = alphabet.usage, len(alphabet.vectors)
    lower_rows = np.repeat(np.arange(len(usage.starts) - 1), np.diff(usage.starts))
    likeness = (usage.values >> _ALIKE_SHIFT).astype(np.float32)
    alike = scipy.sparse.csr_array((likeness, (lower_rows, usage.others)), (size, size))
    blended = unit(alphabet.vectors + _ALIKE_SHARE * unit((alike + alike.T) @ alphabet.vectors))
    weights = _RAREST_WEIGHT - _WEIGHT_PER_FREQUENCY * alphabet.traits["frequency"]
    return np.asarray(weights[:, None] * blended, np.float32)
