"""A model at the level of words: the graph, its node vectors, and their neighbourhoods."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from alphaembed.embedding.aggregation import SHAPE_KINDS, Aggregator, place_shapes
from alphaembed.embedding.model import Model, keeps_trained_vectors
from alphaembed.errors import InputError, check_k
from alphaembed.messages import Problem
from alphaembed.names.forms import LONGEST_BARE_BRAND
from alphaembed.names.parser import check_length, tokenise
from alphaembed.names.tokens import CODE, Names, text_of
from alphaembed.word2vec.vectors import Vectors, highest
from graphs.builder import label_prefix
from graphs.edges import Kind
from graphs.graph import Graph
from graphs.kernels import Floats, Ints, offsets
from graphs.readings import sounds_of

_KINDS = {kind.name.lower(): kind for kind in Kind}
_SUBWORD_PREFIX = label_prefix(Kind.SUBWORD)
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
        matrix = self._aggregator.aggregate([text_of_label(label) for label in self._labels])
        place_shapes(self.graph, self.trained.matrix, matrix)
        return Vectors(self._labels, matrix)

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
        return self._parts_of(self.label(word))

    def vector(self, word: str) -> Floats:
        """The vector of any word, whether or not it is among `vectors`."""
        label = self.label(word)
        if label in self.vectors:
            return self.vectors[label]
        vector: Floats = self.average(word) if self._is_as_trained else self._aggregator.aggregate([label])[0]
        return vector

    def average(self, word: str) -> Floats:
        """The plain mean of the `trained` vectors of `parts`, as in the source article. It ignores their order."""
        if parts := self.parts(word):
            vectors = np.array([self.trained[part] for part in parts])
        else:  # the alphabet has a random vector for any character that the graph lacks
            tables = self._model.tables
            codes = tokenise([word], tables.lexicon).tokens & CODE
            vectors = tables.alphabet.vectors[tables.alphabet.rows[codes]]
        mean: Floats = vectors.mean(axis=0)
        return mean

    def neighbours(self, word: str, k: int = 10, *, kind: str | None = None, average: bool = False) -> list[Neighbour]:
        """The `k` other texts nearest to the word's `vector`, each under its nearest kind.

        `kind` keeps only one: "word", "subword", "character" or "pinyin", or else "strokes" or "component", which are
        listed only then. With `average`, this word and all others stand for their `average`.
        """
        check_k(k)
        if kind is not None and kind not in _KINDS:
            raise InputError(Problem.UNKNOWN_NODE_KIND(kinds=", ".join(_KINDS), kind=kind))
        own_text = text_of_label(self.label(word))
        cosines = self._averages.cosines(self.average(word)) if average else self.vectors.cosines(self.vector(word))
        rows = np.flatnonzero(self._kinds == _KINDS[kind] if kind else ~np.isin(self._kinds, SHAPE_KINDS))
        scores = cosines[rows] + _LEAD_OF_WORDS * (self._kinds[rows] == Kind.WORD)

        by_text: dict[str, Neighbour] = {}
        # A text has at most one node of each kind, so these rows hold `k` texts besides the word's own.
        for row in rows[highest(scores, (k + 1) * len(Kind))].tolist():
            text = text_of_label(self._labels[row])
            if text != own_text:
                by_text.setdefault(text, Neighbour(text, Kind(self._kinds[row]).name.lower(), float(cosines[row])))
        return list(by_text.values())[:k]

    @cached_property
    def _labels(self) -> Sequence[str]:
        """The keys of `vectors`."""
        if self._is_as_trained:
            return self.graph.labels
        short_names = {name for names in self._listed for name in _short_names(names)}
        return [*self.graph.labels, *sorted(short_names.difference(self.graph.labels))]

    @cached_property
    def _kinds(self) -> Ints:
        """The kind of each of `_labels`."""
        return np.pad(self.graph.kinds, (0, len(self._labels) - len(self.graph)), constant_values=Kind.WORD)

    @cached_property
    def _aggregator(self) -> Aggregator:
        return Aggregator(self._model)

    @cached_property
    def _averages(self) -> Vectors:
        """For each of `_labels`, the sum of its parts' vectors, which points the way that its `average` does."""
        parts = [self._parts_of(label) for label in self._labels]
        columns = [self.trained.rows[part] for each in parts for part in each]
        starts = offsets(np.array([len(each) for each in parts]))
        counts = csr_array((np.ones(len(columns), np.float32), columns, starts), (len(parts), len(self.trained)))
        return Vectors(self._labels, counts @ self.trained.matrix.astype(np.float32))

    def _parts_of(self, label: str) -> list[str]:
        """A node that is not made of characters, such as a syllable, is its own only part."""
        text, rows = label.removeprefix(_SUBWORD_PREFIX), self.trained.rows
        if ":" in text:
            return [label]
        parts = []
        for character in text:
            if character in rows:
                parts.append(character)
            else:
                parts += [node for sound in sounds_of(character) if (node := f"pinyin:{sound}") in rows][:1]
        return parts


def text_of_label(label: str) -> str:
    """A node's label without the prefix for its kind: "xun" for "pinyin:xun"."""
    return label.rpartition(":")[2]


def _short_names(names: Names) -> Iterator[str]:
    """The names that are short enough to be one word, although the graph may hold 恒润食品 only as 恒润 and 食品."""
    lengths = np.diff(names.starts)
    short = names.take(np.flatnonzero((lengths > 1) & (lengths <= LONGEST_BARE_BRAND)))
    # The tokens of a removed name are zeros, like those put between the names here, so it leaves no text.
    return filter(None, text_of(np.insert(short.tokens, short.starts[1:], 0)).split("\0"))
