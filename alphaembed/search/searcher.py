"""Runs the search kernel over segments, and merges what they find."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from alphaembed.names.parser import tokenise
from alphaembed.names.tokens import Names
from alphaembed.search.alignment import Alignment
from alphaembed.search.census import fingerprints
from alphaembed.search.postings import Postings
from alphaembed.search.model import Model
from alphaembed.search.results import Hit
from alphaembed.search.scoring import ENTRY, FOUND, NOWHERE, RIVALS, Entries, Scratch, new_scratch, search, settle
from alphaembed.search.segment import ID, KEY, NAME, Segment
from graphs.kernels import Floats, Ints

_NONE_GIVEN = np.zeros((0, 0), np.int64)
_NO_FEATURES = np.zeros((0, 0, 0), np.float32)
# How far into a name's records to look for the query's own spelling.
_SPELLINGS = 32


class Effort(NamedTuple):
    """Postings read for a query on a list of a million, and candidates scored."""

    postings: int
    candidates: int


FULL = Effort(8000, 96)


class Searcher:
    """A segment, with scratch space for as many threads as search it at once."""

    def __init__(self, segment: Segment) -> None:
        self.segment = segment
        self.entries = len(segment.entries.facts)
        self.text = segment.records.data.data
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
        budget = int(effort.postings * self._scale), max(effort.candidates, 2 * keep)
        search(model.tables.alphabet, model.weights, self.segment.entries, queries, budget, _NONE_GIVEN, scratch, found, features)
        self._idle.append(scratch)
        return found

    @cached_property
    def all_keyed(self) -> Ints:
        """For each entry, whether every one of its records has a key."""
        keyed = np.zeros(self.segment.size, bool)
        keyed[self.segment.keys.records] = True
        return np.logical_and.reduceat(keyed[self.segment.members], self.segment.member_starts[:-1])

    def members(self, entry: int, most: int | None = None) -> list[list[str]]:
        begin, end = self.segment.member_starts[entry : entry + 2]
        return [self.segment.record(number) for number in self.segment.members[begin:end][:most].tolist()]


def rank(model: Model, found: Ints, entries: int) -> Ints:
    """Settle the confidences of rows already sorted by cost, for a list of this many entries."""
    settle(found, model.coefficients["doubt"]["list_size"] * list_size(entries))
    return found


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


def compare(model: Model, query: str, names: Sequence[str]) -> tuple[list[float], Alignment]:
    """The query's score for each name, and its alignment with the last."""
    listed = tokenise(names, model.tables.lexicon)
    facts = np.zeros(len(names), ENTRY)
    facts["obscurity"] = model.tables.parents.obscurity(fingerprints(listed)[1])
    usable = np.flatnonzero(np.diff(listed.starts))
    queries = tokenise([query] * len(usable), model.tables.lexicon)
    found, scratch = np.zeros((len(usable), 1), FOUND), new_scratch(0, 0)
    entries = Entries(listed, facts, Postings(np.zeros(0, np.uint32), np.zeros(0, np.int32)))
    search(model.tables.alphabet, model.weights, entries, queries, (0, 0), usable.reshape(-1, 1), scratch, found, _NO_FEATURES)
    scores = np.zeros(len(names))
    scores[usable] = found["score"][:, 0]
    return scores.tolist(), scratch.alignment


def look_up(
    model: Model, searchers: Sequence[Searcher], texts: Sequence[str], k: int, keys: Sequence[str] | None = None
) -> tuple[list[list[Hit]], Ints]:
    """Each query's hits, and the ranked candidates behind them. A record whose key contradicts the query's is left out."""
    queries = tokenise(texts, model.tables.lexicon)
    parts = [searcher.find(model, queries, max(k, RIVALS)) for searcher in searchers]
    for number in range(1, len(parts)):
        parts[number]["segment"] = number
    found = parts[0] if len(parts) == 1 else merge(np.concatenate(parts, axis=1))
    if keys is not None:
        found = _veto(searchers, found, keys)
    rank(model, found, sum(searcher.entries for searcher in searchers))

    # Only aliases, keys and names repeated across segments make a row differ from its first k candidates.
    results = []
    for number, row in enumerate(found[:, : k + 2].tolist()):
        keyed = keys is not None and bool(keys[number])
        hits = _hits(searchers, row, texts[number], k, keyed)
        if len(hits) < k and len(row) < found.shape[1]:
            hits = _hits(searchers, found[number].tolist(), texts[number], k, keyed)
        results.append(hits)
    return results, found


def _hits(searchers: Sequence[Searcher], row: list[tuple[Any, ...]], query: str, k: int, keyed: bool) -> list[Hit]:
    hits: list[Hit] = []
    identities = set()
    for cost, score, confidence, _, identity, begin, size, records, entry, segment in row:
        if cost >= NOWHERE or (len(hits) >= k and cost > 0):
            break
        if records == 1:
            members = [str(searchers[segment].text[begin : begin + size], "utf-8").split("\0")]
        else:
            members = searchers[segment].members(entry, None if keyed else max(k, _SPELLINGS * (cost == 0)))
        if identity in identities:  # a record found under both its name and an alias is listed once
            listed = {hit[:2] for hit in hits}
            members = [cells for cells in members if (cells[NAME], cells[ID]) not in listed]
        identities.add(identity)
        for cells in members:
            if not (keyed and cells[KEY]):
                hits.append(Hit(cells[NAME], cells[ID], score, confidence))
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
