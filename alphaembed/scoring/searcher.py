"""Ranked spellings for a batch of queries: find them in each part of a list, merge the parts, settle confidence.

The result is a (queries, slots) array of FOUND, best first. Other packages may read `score` (1 for the same name,
EMPTY for an empty slot), `confidence`, `identity`, `entry` and `segment`. To rule a candidate out, they set its
score to EMPTY and `merge` again.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from alphaembed.embedding.model import Model
from alphaembed.names.fingerprints import fingerprints
from alphaembed.names.parser import tokenise
from alphaembed.names.tokens import Names
from alphaembed.retrieval.postings import Postings
from alphaembed.scoring.coefficients import coefficients_of, weights_of
from alphaembed.scoring.ranking import (
    EMPTY,
    ENTRY,
    FOUND,
    NOWHERE,
    RIVALS,
    Entries,
    Scratch,
    new_scratch,
    search,
    share_confidence,
)
from graphs.kernels import Floats, Ints

__all__ = ["EMPTY", "FOUND", "FULL", "RIVALS", "TWINS", "Effort", "Searcher", "compare", "merge", "settle"]

_NONE_GIVEN = np.zeros((0, 0), np.int64)
_NONE_HIDDEN = np.zeros(0, bool)
_NO_FEATURES = np.zeros((0, 0, 0), np.float32)


class Effort(NamedTuple):
    """Postings read for a query on a list of a million, candidates scored, and whether to try variations of it."""

    postings: int
    candidates: int
    variations: bool


FULL = Effort(8000, 96, True)
# Near twins share nearly every term, so a short look finds them.
TWINS = Effort(400, 6, False)


class Searcher:
    """Entries, with scratch space for as many threads as search them at once."""

    def __init__(self, entries: Entries) -> None:
        self.entries = entries
        self.size = len(entries.facts)
        self._scale = max(self.size / 1e6, 1) ** 0.5
        self._idle: list[Scratch] = []

    def find(
        self,
        model: Model,
        queries: Names,
        keep: int,
        effort: Effort = FULL,
        hidden: Ints | None = None,
        features: Floats = _NO_FEATURES,
    ) -> Ints:
        """(queries, keep) of FOUND, best first, before confidence is settled. `hidden` has a flag for each entry."""
        try:
            scratch = self._idle.pop()
        except IndexError:
            scratch = new_scratch(self.size, int(FULL.postings * self._scale))
        found = np.zeros((len(queries.starts) - 1, keep), FOUND)
        budget = int(effort.postings * self._scale), max(effort.candidates, 2 * keep), effort.variations
        hidden = _NONE_HIDDEN if hidden is None else hidden
        alphabet, weights = model.tables.alphabet, weights_of(model)
        search(alphabet, weights, self.entries, queries, budget, _NONE_GIVEN, hidden, scratch, found, features)
        self._idle.append(scratch)
        return found


def merge(parts: Sequence[Ints]) -> Ints:
    """Join what several searchers found for the same queries, best first and empty slots last."""
    found = np.hstack(parts)
    found["cost"][found["score"] < 0] = NOWHERE
    return np.take_along_axis(found, np.lexsort((found["identity"], found["cost"])), axis=1)


def settle(model: Model, found: Ints, spellings: int) -> None:
    """Fill in `confidence`, for a list of this many distinct spellings."""
    share_confidence(found, coefficients_of(model)["doubt"]["list_size"] * list_size(spellings))


def list_size(spellings: int) -> float:
    """The longer the list, the more names resemble a query by chance."""
    return math.log(max(spellings, 1000) / 1e6)


def compare(model: Model, queries: Sequence[str], names: Sequence[str]) -> list[float]:
    """The score of each pair of a query and a name."""
    listed, typed = tokenise(names, model.tables.lexicon), tokenise(queries, model.tables.lexicon)
    facts = np.zeros(len(names), ENTRY)
    facts["obscurity"] = model.tables.parents.obscurity(fingerprints(listed)[1])
    usable = np.flatnonzero(np.diff(listed.starts))
    found = np.zeros((len(usable), 1), FOUND)
    search(
        model.tables.alphabet,
        weights_of(model),
        Entries(listed, facts, Postings(np.zeros(0, np.uint32), np.zeros(0, np.int32))),
        typed.take(usable),
        (0, 0, False),
        usable.reshape(-1, 1),
        _NONE_HIDDEN,
        new_scratch(0, 0),
        found,
        _NO_FEATURES,
    )
    scores = np.zeros(len(names))
    scores[usable] = found["score"][:, 0].clip(0)
    return list(scores.tolist())
