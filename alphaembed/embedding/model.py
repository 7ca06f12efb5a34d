"""What is learnt from a list, as opposed to the list itself. Scores and vectors depend on nothing else."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from alphaembed.embedding.alphabet import Alphabet
from alphaembed.embedding.encoder import Weighting, fitted_weighting
from alphaembed.embedding.statistics import Statistics
from alphaembed.names.lexicon import Lexicon
from alphaembed.names.texts import Texts
from graphs.graph import Graph
from graphs.kernels import Floats, Ints

_FAMOUS_BRANCHES = 1000


class Parents(NamedTuple):
    """The `parent_hash` of each company that has branches, sorted, and how many it has."""

    hashes: Ints
    branches: Ints

    def obscurity(self, hashes: Ints) -> Floats:
        if not len(self.hashes):
            return np.ones(len(hashes), np.float32)
        slots = np.searchsorted(self.hashes[:-1], hashes)
        branches = self.branches[slots] * (self.hashes[slots] == hashes)
        obscurity: Floats = np.maximum(1 - np.log1p(branches) / np.log(_FAMOUS_BRANCHES), 0).astype(np.float32)
        return obscurity


class Nodes(NamedTuple):
    """The word graph, and its nodes' vectors in half precision."""

    labels: Texts
    kinds: Ints
    indptr: Ints
    indices: Ints
    weights: Floats
    vectors: Floats

    def graph(self) -> Graph:
        return Graph(self.indptr, self.indices, self.weights, self.labels.cells(), self.kinds)


class Tables(NamedTuple):
    lexicon: Lexicon
    alphabet: Alphabet
    statistics: Statistics
    parents: Parents
    nodes: Nodes
    # Stored with the model, so that a later release's weights cannot change the vectors that its id names.
    weighting: Weighting = fitted_weighting()


@dataclass(frozen=True, eq=False)
class Model:
    # Names the vector space: `add`, `remove` and `tune` keep it, and a rebuild changes it.
    id: str
    tables: Tables
    # What `tune` changed in the scoring, as JSON; empty if it was never tuned.
    tuning: dict[str, Any]
    # How it was trained, and the loss in each epoch.
    training: dict[str, object]
