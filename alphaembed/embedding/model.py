"""What is learnt from a list, as opposed to the list itself. Scores and vectors depend on nothing else."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from alphaembed.embedding.alphabet import Alphabet
from alphaembed.embedding.encoder import Encoding, Weighting, fitted_weighting, make_encoding
from alphaembed.embedding.statistics import Statistics
from alphaembed.names.lexicon import Lexicon
from alphaembed.names.texts import Texts
from graphs.graph import Graph
from graphs.kernels import Floats, Ints

# A company with this many branches is not obscure at all.
_FAMOUS_BRANCHES = 1000
_ID_DIGITS = 16


class Parents(NamedTuple):
    """The `parent_hash` of each company that has branches, sorted, and how many it has."""

    hashes: Ints
    branches: Ints

    def obscurity(self, hashes: Ints) -> Floats:
        """For each `parent_hash`, from 1 for a company with no branches down to 0, on a log scale."""
        if not len(self.hashes):
            return np.ones(len(hashes), np.float32)
        rows = np.searchsorted(self.hashes, hashes).clip(max=len(self.hashes) - 1)
        branches = np.where(self.hashes[rows] == hashes, self.branches[rows], 0)
        obscurity: Floats = np.maximum(1 - np.log1p(branches) / np.log(_FAMOUS_BRANCHES), 0).astype(np.float32)
        return obscurity


class Nodes(NamedTuple):
    """The word graph, and skip-gram's vectors in half precision, centred unless the model `keeps_trained_vectors`."""

    labels: Texts
    kinds: Ints
    indptr: Ints
    indices: Ints
    weights: Floats
    vectors: Floats

    def graph(self) -> Graph:
        return Graph(self.indptr, self.indices, self.weights, self.labels.cells(), self.kinds)


class Tables(NamedTuple):
    """A model's arrays. The names of the fields, here and in each part, are those of its files."""

    lexicon: Lexicon
    alphabet: Alphabet
    statistics: Statistics
    parents: Parents
    nodes: Nodes
    # Stored with the model, so that a later release's weights cannot change the vectors that its id names.
    weighting: Weighting = fitted_weighting()


class Pair(NamedTuple):
    query: str
    # The name that the query means, or "" if nothing should match.
    answer: str


def pack_pairs(pairs: Iterable[Pair] = ()) -> Texts:
    return Texts.pack(chain.from_iterable(pairs), per_row=len(Pair._fields))


@dataclass(frozen=True, eq=False)
class Tuning:
    """What `tune` changed in the scoring, and what it takes to do so again for another ranker."""

    # What is added to the ranker's direct weights, by the name of their column, as it was last fitted.
    changes: dict[str, float]
    # The digest of the ranker that they were fitted or checked against. With any other, they count for nothing.
    ranker: str
    # How much of the changes applies, from 0 to 1. It is less than 1 if that ranker could not take them whole.
    strength: float = 1.0
    # The user's pairs. They stay packed until they are needed, so that opening a model does not read them.
    packed_pairs: Texts = field(default_factory=pack_pairs, repr=False)

    def pairs(self) -> list[Pair]:
        cells = self.packed_pairs.cells()
        return list(map(Pair, cells[::2], cells[1::2]))


@dataclass(frozen=True, eq=False)
class Model:
    # Names the vector space: `add`, `remove` and `tune` keep it, and a rebuild changes it.
    id: str
    tables: Tables
    # None if it was never tuned.
    tuning: Tuning | None
    # How it was trained, and the loss in each epoch.
    training: dict[str, object]

    @cached_property
    def encoding(self) -> Encoding:
        tables = self.tables
        return make_encoding(tables.lexicon, tables.alphabet, tables.statistics, tables.weighting)

    def __getstate__(self) -> dict[str, Any]:
        """A pickle leaves out the encoding, which is large and quick to make again."""
        return {name: value for name, value in vars(self).items() if name != "encoding"}


def keeps_trained_vectors(training: dict[str, object]) -> bool:
    """Whether the recipe asked for word vectors just as skip-gram left them. Those of formats 1 and 2 never did."""
    return not training.get("aggregate", True)


def model_id(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:_ID_DIGITS]
