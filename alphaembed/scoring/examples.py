"""Queries with known answers, as the ranker sees them: for fitting the default weights, and for `tune`."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from alphaembed.embedding.model import Model
from alphaembed.names.marks import spelling_hashes
from alphaembed.names.parser import tokenise
from alphaembed.names.tokens import Names
from alphaembed.scoring.features import CEILING, SIZE
from alphaembed.scoring.ranking import EXACT, NO_ODDS, Details, score
from alphaembed.scoring.searcher import FULL, Searcher
from graphs.kernels import Floats, Ints, spans


class Examples(NamedTuple):
    """Arrays over (queries, candidates)."""

    # In half precision.
    features: Floats
    odds: Floats
    identities: Ints
    right: Ints

    @classmethod
    def join(cls, parts: Sequence["Examples"], axis: int = 0) -> "Examples":
        return cls(*(np.concatenate(arrays, axis) for arrays in zip(*parts, strict=True)))

    def where(self, rows: Ints | slice) -> "Examples":
        return Examples(*(array[rows] for array in self))

    @property
    def present(self) -> Ints:
        return self.odds > NO_ODDS

    @property
    def inexact(self) -> Ints:
        """The queries that are left to the ranker."""
        return np.asarray(self.odds.max(axis=1) < EXACT)


def collect(
    model: Model, searcher: Searcher, queries: Sequence[str], answers: Sequence[str], hidden: Ints | None = None
) -> Examples:
    """Each query's shortlist. An empty answer means that none is right."""
    entries, space = searcher.entries, searcher.new_workspace()
    tokens, wanted = tokenise(queries, model.tables.lexicon), spelling_hashes(answers)

    def part(rows: slice) -> Examples:
        asked = Names(tokens.tokens, tokens.starts[rows.start : rows.stop + 1])
        chosen = searcher.candidates(model, asked, FULL.shortlist, FULL, hidden, space)
        details = Details(np.zeros((*chosen.shape, SIZE), np.float32))
        odds = score(model, asked, entries.names, entries.obscurity, chosen, details)
        identities = np.where(chosen >= 0, entries.identities[chosen], -1)
        features = details.features.clip(max=CEILING).astype(np.float16)
        return Examples(features, odds, identities, identities == wanted[rows, None])  # type: ignore[arg-type]

    return Examples.join([part(rows) for rows in spans(len(queries), 256)])
