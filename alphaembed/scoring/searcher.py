"""Ranked spellings for a batch of queries: find them in each part of a list, merge the parts, settle confidence.

The result is a (queries, slots) array of FOUND, best first. Other packages may read `score` (1 for the same name,
EMPTY for an empty slot), `confidence`, `identity`, `entry` and `segment`. To rule a candidate out, they set its
score to EMPTY and `merge` again. To weigh other evidence, they add its log odds to `odds` and `merge` again.
"""

from collections.abc import Sequence

import numpy as np

from alphaembed.embedding.model import Model
from alphaembed.embedding.statistics import annotate
from alphaembed.names.fingerprints import fingerprints
from alphaembed.names.marks import marks_by_row
from alphaembed.names.parser import tokenise
from alphaembed.names.tokens import Names
from alphaembed.retrieval.prefilter import prefilter_weights
from alphaembed.retrieval.shortlist import Effort, Workspace, new_workspace, shortlist
from alphaembed.scoring.confidence import EMPTY, FOUND, RIVALS, arrange, score_of, settle
from alphaembed.scoring.entries import Entries
from alphaembed.scoring.ranking import NO_DETAILS, NO_ODDS, OTHER_MARKS_ODDS, Details, score
from graphs.kernels import Ints

__all__ = ["EMPTY", "FOUND", "FULL", "RIVALS", "TWINS", "Searcher", "compare", "merge", "settle"]

FULL = Effort(postings=3000, pool=64, shortlist=10, variations=True)
# Near twins share nearly every term, so a short look finds them.
TWINS = Effort(postings=400, pool=6, shortlist=3, variations=False)
NONE_HIDDEN = np.zeros(0, bool)


class Searcher:
    """Entries, with scratch space for as many threads as search them at once."""

    def __init__(self, entries: Entries) -> None:
        self.entries = entries
        self.size = len(entries.identities)
        self._scale = max(self.size / 1e6, 1) ** 0.4
        self._idle: list[Workspace] = []

    def new_workspace(self) -> Workspace:
        return new_workspace(self.size, int(FULL.postings * self._scale))

    def candidates(
        self, model: Model, queries: Names, count: int, effort: Effort, hidden: Ints | None, space: Workspace
    ) -> Ints:
        """(queries, count) entries, likeliest first by the prefilter, padded with -1. It annotates the queries."""
        tables, entries = model.tables, self.entries
        chosen = np.full((len(queries.starts) - 1, count), -1)
        shortlist(
            tables.alphabet,
            tables.lexicon,
            prefilter_weights(),
            entries.postings,
            entries.names,
            entries.obscurity,
            NONE_HIDDEN if hidden is None else hidden,
            annotate(tables.alphabet, tables.statistics, queries),
            effort if self._scale == 1 else effort._replace(postings=int(effort.postings * self._scale)),
            space,
            chosen,
        )
        return chosen

    def find(self, model: Model, queries: Names, keep: int, effort: Effort = FULL, hidden: Ints | None = None) -> Ints:
        """(queries, keep) of FOUND, best first, before confidence is settled. `hidden` has a flag for each entry."""
        try:
            space = self._idle.pop()
        except IndexError:
            space = self.new_workspace()
        entries, block = self.entries, effort.shortlist
        chosen = self.candidates(model, queries, -(-keep // block) * block, effort, hidden, space)
        self._idle.append(space)
        found = np.zeros(chosen.shape, FOUND)
        odds = score(model, queries, entries.names, entries.obscurity, chosen)
        arrange(chosen, odds, entries.names, entries.identities, entries.is_alias, block, found)
        return np.ascontiguousarray(found[:, :keep])


def merge(parts: Sequence[Ints]) -> Ints:
    """Join what several searchers found for the same queries, best first and empty slots last."""
    found = np.hstack(parts)
    found["odds"][found["score"] < 0] = NO_ODDS
    return np.take_along_axis(found, np.lexsort((found["identity"], -found["odds"])), axis=1)


def compare_tokens(model: Model, queries: Names, names: Names, details: Details = NO_DETAILS) -> Ints:
    """(pairs, 1) of FOUND, for each query against the name in the same row."""
    tables, rows = model.tables, np.arange(len(names.starts) - 1).reshape(-1, 1)
    identities, parents, _ = fingerprints(names)
    for side in (queries, names):
        annotate(tables.alphabet, tables.statistics, side)
    odds, found = (
        score(model, queries, names, tables.parents.obscurity(parents), rows, details),
        np.zeros(rows.shape, FOUND),
    )
    arrange(rows, odds, names, identities, np.zeros(len(rows), bool), 1, found)
    return found


def compare(model: Model, queries: Sequence[str], names: Sequence[str]) -> list[float]:
    """The score of each pair of a query and a name."""
    found = compare_tokens(model, tokenise(queries, model.tables.lexicon), tokenise(names, model.tables.lexicon))
    scores: list[float] = found["score"][:, 0].clip(0).tolist()
    typed, listed = marks_by_row(queries), marks_by_row(names)
    for row in {*typed, *listed}:
        if scores[row] == 1 and typed.get(row) != listed.get(row):
            scores[row] = float(np.float32(score_of(OTHER_MARKS_ODDS)))
    return scores
