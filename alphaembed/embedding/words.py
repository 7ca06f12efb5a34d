"""A model at the level of words: the graph, its node vectors, and their neighbourhoods."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from alphaembed.embedding.aggregation import SHAPE_KINDS, aggregate, place_shapes, word_encoding
from alphaembed.embedding.encoder import Encoding
from alphaembed.embedding.model import Model, keeps_trained_vectors
from alphaembed.errors import InputError, check_k
from alphaembed.messages import Problem
from alphaembed.names.forms import LONGEST_BARE_BRAND
from alphaembed.names.parser import check_length, tokenise
from alphaembed.names.tokens import CODE, Names, text_of
from alphaembed.word2vec.vectors import Vectors, highest
from graphs.edges import Kind
from graphs.graph import Graph
from graphs.kernels import Floats, Ints
from graphs.readings import sounds_of

_KINDS = {kind.name.lower(): kind for kind in Kind}
# A word and the subword with its text have one vector. This is more than rounding, so the word is the one shown.
_LEAD_OF_WORDS = 1e-5


class Neighbour(NamedTuple):
    text: str
    kind: str
    similarity: float


class Words:
    """`listed` holds the tokens of the list's names, in any number of parts."""

    def __init__(self, model: Model, listed: Sequence[Names] = ()) -> None:
        self._model, self._listed = model, listed
        self._is_as_trained = keeps_trained_vectors(model.training)

    @cached_property
    def graph(self) -> Graph:
        return self._model.tables.nodes.graph()

    @cached_property
    def trained(self) -> Vectors:
        """Skip-gram's vector for each node, in the graph's order and keyed by its labels."""
        return Vectors(self.graph.labels, self._model.tables.nodes.vectors)

    @cached_property
    def vectors(self) -> Vectors:
        """Keyed by the graph's labels, such as "腾讯" or "pinyin:xun", and then by the short names that it lacks.

        They are aggregated when first needed. A recipe that does not `aggregate` leaves them as `trained`.
        """
        if self._is_as_trained:
            return self.trained
        short_names = {name for names in self._listed for name in _short_names(names)}
        labels = [*self.graph.labels, *sorted(short_names.difference(self.graph.labels))]
        matrix = aggregate(self._encoding, [text_of_label(label) for label in labels])
        place_shapes(self.graph, self.trained.matrix, matrix)
        return Vectors(labels, matrix)

    @cached_property
    def _kinds(self) -> Ints:
        """The kind of each row of `vectors`."""
        return np.pad(self.graph.kinds, (0, len(self.vectors) - len(self.graph)), constant_values=Kind.WORD)

    @cached_property
    def _is_text(self) -> Ints:
        return np.isin(self._kinds, SHAPE_KINDS, invert=True)

    @cached_property
    def _encoding(self) -> Encoding:
        return word_encoding(self._model.tables)

    def label(self, word: str) -> str:
        """A node's label as it is, and anything else normalised."""
        check_length(word)
        if ":" in word and word in self.trained:
            return word
        if label := text_of(tokenise([word], self._model.tables.lexicon).tokens):
            return label
        raise InputError(Problem.WORD_UNUSABLE(word=word))

    def parts(self, word: str) -> list[str]:
        """The nodes that stand in for an unseen word: its characters, or the pinyin of one that has no node."""
        parts = []
        for character in self.label(word):
            choices = [character, *(f"pinyin:{sound}" for sound in sounds_of(character))]
            parts += [label for label in choices if label in self.trained][:1]
        return parts

    def vector(self, word: str) -> Floats:
        """The vector of any word, whether or not it is among `vectors`."""
        label = self.label(word)
        if label in self.vectors:
            return self.vectors[label]
        vector: Floats = self.average(word) if self._is_as_trained else aggregate(self._encoding, [label])[0]
        return vector

    def average(self, word: str) -> Floats:
        """The plain mean of the vectors of `parts`, as in the source article. It ignores their order."""
        tables = self._model.tables
        if parts := self.parts(word):
            vectors = np.array([self.vectors[part] for part in parts])
        elif self._is_as_trained:
            # The alphabet has a random vector for any character that the graph lacks.
            vectors = tables.alphabet.vectors[tables.alphabet.rows[tokenise([word], tables.lexicon).tokens & CODE]]
        else:
            vectors = aggregate(self._encoding, list(self.label(word)))
        mean: Floats = vectors.mean(axis=0)
        return mean

    def neighbours(self, word: str, k: int = 10, *, kind: str | None = None, average: bool = False) -> list[Neighbour]:
        """The `k` other texts nearest to the word's `vector`, or to its `average`, each under its nearest kind.

        `kind` keeps only one: "word", "subword", "character" or "pinyin", or else "strokes" or "component", which are
        listed only then.
        """
        check_k(k)
        if kind is not None and kind not in _KINDS:
            raise InputError(Problem.UNKNOWN_NODE_KIND(kinds=", ".join(_KINDS), kind=kind))
        own_text = text_of_label(self.label(word))
        cosines = self.vectors.cosines(self.average(word) if average else self.vector(word))
        rows = np.flatnonzero(self._kinds == _KINDS[kind] if kind else self._is_text)
        scores = cosines[rows] + _LEAD_OF_WORDS * (self._kinds[rows] == Kind.WORD)

        by_text: dict[str, Neighbour] = {}
        # A text has at most one node of each kind, so these rows hold `k` texts besides the word's own.
        for row in rows[highest(scores, (k + 1) * len(Kind))].tolist():
            text = text_of_label(self.vectors.keys[row])
            if text != own_text:
                by_text.setdefault(text, Neighbour(text, Kind(self._kinds[row]).name.lower(), float(cosines[row])))
        return list(by_text.values())[:k]


def text_of_label(label: str) -> str:
    """A node's label without the prefix for its kind: "xun" for "pinyin:xun"."""
    return label.rpartition(":")[2]


def _short_names(names: Names) -> Iterator[str]:
    """The names that are short enough to be one word, although the graph may hold 恒润食品 only as 恒润 and 食品."""
    lengths = np.diff(names.starts)
    short = names.take(np.flatnonzero((lengths > 1) & (lengths <= LONGEST_BARE_BRAND)))
    # The tokens of a removed name are zeros, like those put between the names here, so it leaves no text.
    return filter(None, text_of(np.insert(short.tokens, short.starts[1:], 0)).split("\0"))
