"""The way into retrieval: from a batch of queries to the entries that are worth scoring for each."""

import math
from typing import NamedTuple

import numpy as np

from alphaembed.embedding.encoded import Encoded
from alphaembed.embedding.model import Model
from alphaembed.retrieval.postings import Postings, entries_in
from alphaembed.retrieval.prefilter import Feature, prefilter_weights
from alphaembed.retrieval.shortlist import Effort, Workspace, new_workspace, shortlist
from graphs.kernels import Floats, Ints

__all__ = ["FULL", "THOROUGH", "TWINS", "Effort", "Pool", "Retriever"]

FULL = Effort(postings=3000, pool=64, shortlist=10, variations=True, nearest=0, margin=math.inf)
# The second look, for a query that the first left unsure. No effort may read more postings, since this one sets the
# size of a workspace.
THOROUGH = Effort(postings=16_000, pool=384, shortlist=64, variations=True, nearest=48, margin=8.0)
# Near twins share nearly every term, so a short look finds them.
TWINS = Effort(postings=400, pool=6, shortlist=3, variations=False, nearest=0, margin=math.inf)

# Posting lists grow with the list of names, so beyond this many entries the budget grows too, by this power.
_USUAL_ENTRIES, _BUDGET_GROWTH = 1_000_000, 0.4
_NONE_HIDDEN = np.zeros(0, bool)


class Pool(NamedTuple):
    """The entries from which the prefilter chooses a query's shortlist, in no order."""

    entries: Ints
    # (entries, features)
    features: Floats


class Retriever:
    """Shortlists the entries of one list. Any number of threads may use it at once."""

    def __init__(self, postings: Postings, names: Encoded, obscurity: Floats) -> None:
        """`names` are the entries, and `obscurity` has a value for each."""
        self._postings, self._names, self._obscurity = postings, names, obscurity
        self._budget_scale = max(len(obscurity) / _USUAL_ENTRIES, 1) ** _BUDGET_GROWTH
        # A workspace has a counter for each entry, which is too much to allocate and clear for every call.
        self._idle: list[Workspace] = []

    def shortlist(
        self, model: Model, queries: Encoded, count: int, effort: Effort = FULL, hidden: Ints | None = None
    ) -> Ints:
        """(queries, count) entries, likeliest first by the prefilter, and padded with -1.

        `hidden` has a flag for each entry, set on those to pass over. The first `effort.shortlist` entries of a row are
        the same whatever `count` is.
        """
        chosen = np.full((len(queries.vectors), count), -1)
        workspace = self._borrow_workspace()
        self._choose(model, queries, effort, _NONE_HIDDEN if hidden is None else hidden, workspace, chosen)
        self._idle.append(workspace)
        return chosen

    def pool(self, model: Model, query: Encoded, effort: Effort = FULL) -> Pool:
        """What the prefilter sees for one query, from which its weights are fitted."""
        workspace = self._borrow_workspace()
        size = self._choose(model, query, effort, _NONE_HIDDEN, workspace, np.full((1, 1), -1))
        pool = Pool(entries_in(workspace.tally.pool[:size]), workspace.features[:size, : len(Feature)].copy())
        self._idle.append(workspace)
        return pool

    def _borrow_workspace(self) -> Workspace:
        try:
            return self._idle.pop()
        except IndexError:  # checking first would race with other threads
            return new_workspace(len(self._obscurity), self._scaled(THOROUGH).postings)

    def _scaled(self, effort: Effort) -> Effort:
        if self._budget_scale == 1:
            return effort
        return effort._replace(postings=int(effort.postings * self._budget_scale))

    def _choose(
        self, model: Model, queries: Encoded, effort: Effort, hidden: Ints, workspace: Workspace, chosen: Ints
    ) -> int:
        return shortlist(
            model.tables.alphabet,
            model.tables.lexicon,
            prefilter_weights(),
            self._postings,
            self._names,
            self._obscurity,
            hidden,
            queries,
            self._scaled(effort),
            workspace,
            chosen,
        )
