"""A model at the level of words: the graph, its node vectors, and their neighbourhoods."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from alphaembed.embedding.model import Model
from alphaembed.errors import InputError, check_k
from alphaembed.messages import Problem
from alphaembed.names.parser import check_length, tokenise
from alphaembed.names.tokens import CODE, text_of
from alphaembed.word2vec.vectors import Vectors
from graphs.edges import Kind
from graphs.graph import Graph
from graphs.kernels import Floats
from graphs.readings import sounds_of


class Neighbour(NamedTuple):
    text: str
    kind: str
    similarity: float


class Words:
    def __init__(self, model: Model) -> None:
        self._model = model

    @cached_property
    def graph(self) -> Graph:
        return self._model.tables.nodes.graph()

    @cached_property
    def vectors(self) -> Vectors:
        """Keyed by the graph's labels, such as "腾讯" or "pinyin:xun"."""
        return Vectors(self.graph.labels, self._model.tables.nodes.vectors)

    def label(self, word: str) -> str:
        """A node's label as it is, and anything else normalised."""
        check_length(word)
        if ":" in word and word in self.vectors:
            return word
        if label := text_of(tokenise([word], self._model.tables.lexicon).tokens):
            return label
        raise InputError(Problem.WORD_UNUSABLE(word=word))

    def parts(self, word: str) -> list[str]:
        """The nodes that stand in for an unseen word: its characters, or the pinyin of one that has no node."""
        parts = []
        for character in self.label(word):
            choices = [character, *(f"pinyin:{sound}" for sound in sounds_of(character))]
            parts += [label for label in choices if label in self.vectors][:1]
        return parts

    def average(self, word: str) -> Floats:
        """The plain mean of the vectors of `parts`. It ignores order, unlike `Index.encode`."""
        if parts := self.parts(word):
            vectors = np.array([self.vectors[part] for part in parts])
        else:  # the alphabet has a random vector for any character that the graph lacks
            tables = self._model.tables
            codes = tokenise([word], tables.lexicon).tokens & CODE
            vectors = tables.alphabet.vectors[tables.alphabet.rows[codes]]
        mean: Floats = vectors.mean(axis=0)
        return mean

    def neighbours(self, word: str, k: int = 10, *, average: bool = False) -> list[Neighbour]:
        """The nodes nearest to the word's own vector, or to its `average` if it has none or that is asked for."""
        check_k(k)
        label, vectors = self.label(word), self.vectors
        own_rows = [vectors.rows[label]] if label in vectors else []
        target = vectors[label] if own_rows and not average else self.average(word)
        return [
            Neighbour(key.rpartition(":")[2], Kind(self.graph.kinds[vectors.rows[key]]).name.lower(), cosine)
            for key, cosine in vectors.nearest(target, k, own_rows)
        ]
