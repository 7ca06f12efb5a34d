"""Cells with known answers, as the ranker sees them: for fitting the default weights, and for `tune`."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from alphaembed.embedding.model import Model
from alphaembed.matching.cells import read_cells
from alphaembed.matching.second_look import further_entries
from alphaembed.matching.shortlisting import shortlist
from alphaembed.names.marks import spelling_hashes
from alphaembed.records.listing import Listing
from alphaembed.scoring.candidates import NO_ENTRY
from alphaembed.scoring.features import CEILING, SIZE
from alphaembed.scoring.ranking import CERTAIN, IMPOSSIBLE, Details, score
from graphs.kernels import Floats, Ints, spans

# Features are made in single precision and kept in half, so only this many cells' are large at a time.
_CELLS_PER_BATCH = 256
# Every cell also gets this many candidates from the second look, since whether it needs one depends on the weights.
_FURTHER_SLOTS = 4


class Examples(NamedTuple):
    """Arrays over (cells, candidates), in the order of retrieval, which does not depend on the ranker's weights."""

    # With a last axis over the features, in half precision.
    features: Floats
    # What the ranker gives today.
    odds: Floats
    # Flags the candidates that are the answer.
    right: Ints

    @classmethod
    def join(cls, parts: Sequence["Examples"], axis: int = 0) -> "Examples":
        return cls(*(np.concatenate(arrays, axis) for arrays in zip(*parts, strict=True)))

    def where(self, rows: Ints | slice) -> "Examples":
        return Examples(*(array[rows] for array in self))

    @property
    def present(self) -> Ints:
        return self.odds > IMPOSSIBLE

    @property
    def inexact(self) -> Ints:
        """Flags the cells that are left to the ranker."""
        return np.asarray(self.odds.max(axis=1) < CERTAIN)


def collect(model: Model, listing: Listing, texts: Sequence[str], answers: Sequence[str]) -> Examples:
    """The shortlist of the name in each cell. An empty answer means that no candidate is right."""
    wanted = spelling_hashes(answers)
    batches = spans(len(texts), _CELLS_PER_BATCH)
    return Examples.join([_collect(model, listing, texts[rows], wanted[rows]) for rows in batches])


def _collect(model: Model, listing: Listing, texts: Sequence[str], wanted: Ints) -> Examples:
    cells = read_cells(model, listing, texts)
    queries, parts = cells.queries.take(cells.main_queries()), []
    for part, first in zip(listing.parts, shortlist(model, listing, queries, sites=None, k=1).entries, strict=True):
        further = further_entries(model, part, queries.encoded, first)
        filled_first = np.argsort(further == NO_ENTRY, axis=1, kind="stable")[:, :_FURTHER_SLOTS]
        chosen = np.hstack([first, np.take_along_axis(further, filled_first, axis=1)])
        entries, details = part.segment.entries, Details(np.zeros((*chosen.shape, SIZE), np.float32))
        odds = score(model, queries.encoded, entries.encoded, entries.obscurity, chosen, details)
        right = (chosen != NO_ENTRY) & (entries.identities[chosen] == wanted[:, None])
        features = details.features.clip(max=CEILING).astype(np.float16)
        parts.append(Examples(features, odds, right))  # type: ignore[arg-type]
    return Examples.join(parts, axis=1)
