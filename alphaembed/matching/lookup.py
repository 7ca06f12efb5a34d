"""Runs the search kernel over segments, and merges what they find."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from alphaembed.embedding.model import Model
from alphaembed.matching.results import Hit
from alphaembed.names.fingerprints import fingerprints
from alphaembed.names.parser import tokenise
from alphaembed.names.tokens import Names
from alphaembed.records.segment import ID, KEY, NAME, Segment
from alphaembed.retrieval.postings import Postings
from alphaembed.scoring.coefficients import coefficients_of, weights_of
from alphaembed.scoring.ranking import ENTRY, FOUND, NOWHERE, RIVALS, Entries, Scratch, new_scratch, search, settle
from graphs.kernels import Floats, Ints

_NONE_GIVEN = np.zeros((0, 0), np.int64)
_NO_FEATURES = np.zeros((0, 0, 0), np.float32)
# How far into a name's records to look for the query's own spelling.
_SPELLINGS = 32

# From a FOUND row, the records of its entry (as cells), or at least that many of them.
Members = Callable[[tuple[Any, ...], int | None], list[list[str]]]


class Effort(NamedTuple):
    """Postings read for a query on a list of a million, candidates scored, and whether to try variations of it."""

    postings: int
    candidates: int
    variations: bool


FULL = Effort(8000, 96, True)


class Searcher:
    """A segment, with scratch space for as many threads as search it at once."""

    def __init__(self, segment: Segment) -> None:
        self.segment = segment
        self.entries = len(segment.entries.facts)
        self._text = segment.records.data.data
        self._scale = max(self.entries / 1e6, 1) ** 0.5
        self._idle: list[Scratch] = []

    def find(
        self,
        model: Model,
        queries: Names,
        keep: int,
        effort: Effort = FULL,
        features: Floats = _NO_FEATURES,
    ) -> Ints:
        """(queries, keep) of FOUND, cheapest first, before confidence is settled."""
        try:
            scratch = self._idle.pop()
        except IndexError:
            scratch = new_scratch(self.entries, int(FULL.postings * self._scale))
        found = np.zeros((len(queries.starts) - 1, keep), FOUND)
        budget = int(effort.postings * self._scale), max(effort.candidates, 2 * keep), effort.variations
        search(
            model.tables.alphabet,
            weights_of(model),
            self.segment.entries,
            queries,
            budget,
            _NONE_GIVEN,
            scratch,
            found,
            features,
        )
        self._idle.append(scratch)
        return found

    @cached_property
    def all_keyed(self) -> Ints:
        """For each entry, whether every one of its records has a key."""
        keyed = np.zeros(self.segment.size, bool)
        keyed[self.segment.keys.records] = True
        return np.logical_and.reduceat(keyed[self.segment.members], self.segment.member_starts[:-1])

    def members(self, row: tuple[Any, ...], most: int | None) -> list[list[str]]:
        begin, size, records, entry = row[5:9]
        if records == 1:
            return [str(self._text[begin : begin + size], "utf-8").split("\0")]
        most = most and max(most, _SPELLINGS * (row[0] == 0))
        first, last = self.segment.member_starts[entry : entry + 2]
        return [self.segment.record(number) for number in self.segment.members[first:last][:most].tolist()]


def size_doubt(model: Model, entries: int) -> float:
    return coefficients_of(model)["doubt"]["list_size"] * list_size(entries)


def list_size(entries: int) -> float:
    """The longer the list, the more names resemble a query by chance."""
    return math.log(max(entries, 1000) / 1e6)


def merge(found: Ints) -> Ints:
    """Sort each row, which joins what several segments or shards found."""
    return np.take_along_axis(found, np.lexsort((found["identity"], found["cost"])), axis=1)


def presence(found: Ints) -> list[float]:
    """For each row, the confidence of its distinct names together."""
    best = found[:, :RIVALS]
    repeated = np.tril(best["identity"][:, :, None] == best["identity"][:, None, :], -1).any(axis=2)
    totals: list[float] = np.where(repeated, 0, best["confidence"]).sum(axis=1).tolist()
    return totals


def compare(model: Model, query: str, names: Sequence[str]) -> list[float]:
    """The query's score for each name."""
    listed = tokenise(names, model.tables.lexicon)
    facts = np.zeros(len(names), ENTRY)
    facts["obscurity"] = model.tables.parents.obscurity(fingerprints(listed)[1])
    usable = np.flatnonzero(np.diff(listed.starts))
    queries = tokenise([query] * len(usable), model.tables.lexicon)
    found, scratch = np.zeros((len(usable), 1), FOUND), new_scratch(0, 0)
    entries = Entries(listed, facts, Postings(np.zeros(0, np.uint32), np.zeros(0, np.int32)))
    search(
        model.tables.alphabet,
        weights_of(model),
        entries,
        queries,
        (0, 0, False),
        usable.reshape(-1, 1),
        scratch,
        found,
        _NO_FEATURES,
    )
    scores = np.zeros(len(names))
    scores[usable] = found["score"][:, 0]
    return list(scores.tolist())


def look_up(
    model: Model, searchers: Sequence[Searcher], texts: Sequence[str], k: int, keys: Sequence[str] | None = None
) -> tuple[list[list[Hit]], Ints]:
    """Each query's hits, and the ranked candidates behind them. A record with another key is left out."""
    queries = tokenise(texts, model.tables.lexicon)
    parts = [searcher.find(model, queries, max(k, RIVALS)) for searcher in searchers]
    for number in range(1, len(parts)):
        parts[number]["segment"] = number
    found = parts[0] if len(parts) == 1 else merge(np.hstack([np.zeros((len(texts), 0), FOUND), *parts]))
    if keys is not None:
        found = _veto(searchers, found, keys)
    settle(found, size_doubt(model, sum(searcher.entries for searcher in searchers)))
    members: Members = (
        searchers[0].members if len(parts) == 1 else lambda row, most: searchers[row[-1]].members(row, most)
    )

    results = []
    for number, row in enumerate(found[:, : k + len(parts) - 1].tolist()):
        keyed = keys is not None and bool(keys[number])
        hits = hits_of(row, members, texts[number], k, keyed)
        if len(hits) < k:  # aliases or keys thinned it out
            hits = hits_of(found[number].tolist(), members, texts[number], k, keyed)
        results.append(hits)
    return results, found


def hits_of(rows: list[tuple[Any, ...]], members_of: Members, query: str, k: int, keyed: bool = False) -> list[Hit]:
    """The first `k` records of one query's FOUND rows. Among exact names, the query's own spelling comes first."""
    hits: list[Hit] = []
    identities = set()
    for row in rows:
        cost, score, confidence, _, identity = row[:5]
        if cost >= NOWHERE or (len(hits) >= k and cost > 0):
            break
        members = members_of(row, None if keyed else k)
        if identity in identities:  # a record found under both its name and an alias is listed once
            listed = {hit[:2] for hit in hits}
            members = [cells for cells in members if (cells[NAME], cells[ID]) not in listed]
        identities.add(identity)
        for cells in members:
            if not (keyed and cells[KEY]):
                hits.append(tuple.__new__(Hit, (cells[NAME], cells[ID], score, confidence)))  # twice as fast
    if len(hits) > 1 and hits[1].score == 1:
        hits.sort(key=lambda hit: (hit.score < 1, hit.name != query))
    return hits[:k]


def _veto(searchers: Sequence[Searcher], found: Ints, keys: Sequence[str]) -> Ints:
    """Rule out candidates whose records all have keys: a query with one of those keys was answered by it."""
    keyed = np.array([bool(key) for key in keys])[:, None]
    for number, searcher in enumerate(searchers):
        here = keyed & (found["segment"] == number) & (found["cost"] < NOWHERE)
        here[here] = searcher.all_keyed[found["entry"][here]]
        found["cost"][here] = NOWHERE
    return merge(found)
