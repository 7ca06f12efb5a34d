"""Candidates, which are spellings, from all parts of a list; and the records that have them."""

import numpy as np

from alphaembed.embedding.model import Model
from alphaembed.embedding.statistics import annotate
from alphaembed.names.tokens import Names
from alphaembed.records.listing import Listing
from alphaembed.retrieval.postings import flag_filed
from alphaembed.scoring.confidence import arrange
from alphaembed.scoring.ranking import NO_ODDS, score
from alphaembed.scoring.searcher import EMPTY, FOUND, RIVALS, merge
from graphs.kernels import Ints, kernel


def find(model: Model, listing: Listing, queries: Names, k: int) -> Ints:
    """Each query's candidates from every part of the list, best first, before confidence is settled."""
    keep = max(k, RIVALS)
    parts = [part.searcher.find(model, queries, keep, hidden=part.hidden) for part in listing.parts]
    return _joined(parts) if parts else blank(len(queries.starts) - 1, keep)


def may_be_listed(listing: Listing, queries: Names) -> Ints:
    """False only for a query that is no name or alias of the list."""
    filed = np.zeros(len(queries.starts) - 1, bool)
    for part in listing.parts:
        flag_filed(part.segment.entries.postings, queries, filed)
    return filed


def blank(rows: int, slots: int) -> Ints:
    found = np.zeros((rows, slots), FOUND)
    found["score"], found["odds"] = EMPTY, NO_ODDS
    return found


def rescore(model: Model, listing: Listing, queries: Names, others: Ints) -> Ints:
    """Candidates that were found some other way, as `find` would have scored them for these queries."""
    annotate(model.tables.alphabet, model.tables.statistics, queries)
    parts = []
    for segment, part in enumerate(listing.parts):
        entries, found = part.segment.entries, np.zeros(others.shape, FOUND)
        chosen = np.where((others["segment"] == segment) & (others["score"] >= 0), others["entry"], -1).astype(np.int64)
        odds = score(model, queries, entries.names, entries.obscurity, chosen)
        arrange(chosen, odds, entries.names, entries.identities, entries.is_alias, chosen.shape[1], found)
        parts.append(found)
    return _joined(parts)[:, : others.shape[1]]


def _joined(parts: list[Ints]) -> Ints:
    for number in range(1, len(parts)):
        parts[number]["segment"] = number
    return parts[0] if len(parts) == 1 else merge(parts)


def distinct(found: Ints) -> Ints:
    """Sort each row, and keep only the best slot of an entry that was found several times."""
    found = merge([found])
    spellings = found["segment"] << 32 | found["entry"]
    order = np.argsort(spellings, axis=1, kind="stable")
    ordered = np.take_along_axis(spellings, order, axis=1)
    rows, slots = np.nonzero(ordered[:, 1:] == ordered[:, :-1])
    found["score"][rows, order[rows, slots + 1]] = EMPTY
    return merge([found])


def first_members(listing: Listing, found: Ints) -> tuple[Ints, Ints]:
    """For each slot, the first of its records and how many it has: none, if it is empty."""
    numbers, counts = np.zeros(found.shape, np.int64), np.zeros(found.shape, np.int64)
    slots = np.ascontiguousarray(found).reshape(-1)
    for segment, part in enumerate(listing.parts):
        _first_members(slots, segment, *part.members, listing.firsts[segment], numbers.ravel(), counts.ravel())
    return numbers, counts


@kernel
def _first_members(
    slots: Ints, segment: int, starts: Ints, records: Ints, first: int, numbers: Ints, counts: Ints
) -> None:
    for at in range(len(slots)):
        slot = slots[at]
        if slot["score"] >= 0 and slot["segment"] == segment:
            begin = starts[slot["entry"]]
            numbers[at], counts[at] = first + records[begin], starts[slot["entry"] + 1] - begin


def members(listing: Listing, slot: Ints, most: int | None = None) -> list[int]:
    """The records of one filled slot."""
    segment, entry = int(slot["segment"]), int(slot["entry"])
    starts, records = listing.parts[segment].members
    return [listing.firsts[segment] + record for record in records[starts[entry] : starts[entry + 1]][:most].tolist()]


def namesakes(listing: Listing, found: Ints, most: int | None) -> list[int]:
    """The records that have the name of one row's best candidate."""
    slots = found[(found["identity"] == found["identity"][0]) & (found["score"] >= found["score"][0])]
    return list(dict.fromkeys(number for slot in slots for number in members(listing, slot, most)))


def has_namesakes(listing: Listing, found: Ints) -> Ints:
    """For each row, whether its best candidate may stand for several records."""
    shared = (first_members(listing, found[:, :1])[1][:, 0] > 1) | (found["identity"][:, 0] == found["identity"][:, 1])
    return np.asarray(shared & (found["score"][:, 0] >= 0))
