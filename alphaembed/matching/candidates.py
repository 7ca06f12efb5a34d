"""Candidates, which are spellings, from all parts of a list; and the records that have them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from alphaembed.embedding.model import Model
from alphaembed.embedding.statistics import annotate
from alphaembed.names.lexicon import Lexicon
from alphaembed.names.marks import marks_by_row
from alphaembed.names.parser import tokenise
from alphaembed.names.tokens import Names
from alphaembed.records.columns import cells_at
from alphaembed.records.listing import Listing
from alphaembed.records.part import Part
from alphaembed.retrieval.postings import flag_filed
from alphaembed.scoring.confidence import arrange, score_of
from alphaembed.scoring.ranking import LISTED_ODDS, NO_ODDS, OTHER_MARKS_ODDS, score
from alphaembed.scoring.searcher import EMPTY, FOUND, RIVALS, merge
from graphs.kernels import Ints, kernel


class Queries(NamedTuple):
    texts: Sequence[str]
    names: Names
    # By row, for those that have any.
    marks: dict[int, str]

    @classmethod
    def of(cls, texts: Sequence[str], lexicon: Lexicon, threads: int | None = 1) -> "Queries":
        return cls(texts, tokenise(texts, lexicon, threads), marks_by_row(texts))

    def take(self, rows: Ints) -> "Queries":
        numbers = rows.tolist()
        marks = {at: self.marks[row] for at, row in enumerate(numbers) if row in self.marks} if self.marks else {}
        return Queries([self.texts[row] for row in numbers], self.names.take(rows), marks)


def find(model: Model, listing: Listing, queries: Queries, k: int) -> Ints:
    """Each query's candidates from every part of the list, best first, before confidence is settled."""
    keep = max(k, RIVALS)
    parts = [part.searcher.find(model, queries.names, keep, hidden=part.hidden) for part in listing.parts]
    return _joined(listing, queries, parts) if parts else blank(len(queries.texts), keep)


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


def rescore(model: Model, listing: Listing, queries: Queries, others: Ints) -> Ints:
    """Candidates that were found some other way, as `find` would have scored them for these queries."""
    annotate(model.tables.alphabet, model.tables.statistics, queries.names)
    parts = []
    for segment, part in enumerate(listing.parts):
        entries, found = part.segment.entries, np.zeros(others.shape, FOUND)
        chosen = np.where((others["segment"] == segment) & (others["score"] >= 0), others["entry"], -1).astype(np.int64)
        odds = score(model, queries.names, entries.names, entries.obscurity, chosen)
        arrange(chosen, odds, entries.names, entries.identities, entries.is_alias, chosen.shape[1], found)
        parts.append(found)
    return _joined(listing, queries, parts)[:, : others.shape[1]]


def _joined(listing: Listing, queries: Queries, parts: list[Ints]) -> Ints:
    changed = [_demote_other_marks(part, queries, found) for part, found in zip(listing.parts, parts, strict=True)]
    for number in range(1, len(parts)):
        parts[number]["segment"] = number
    return merge(parts) if parts[1:] or changed[0] else parts[0]


def _demote_other_marks(part: Part, queries: Queries, found: Ints) -> bool:
    """The ranker compares folded names, so it takes A+ for the very same name as A. Returns whether it did."""
    if not (queries.marks or len(part.segment.entries.marks.data)) or found["odds"][:, 0].max(initial=0) < LISTED_ODDS:
        return False
    rows, slots = np.nonzero(found["odds"] >= LISTED_ODDS)
    listed = marks_of_entries(part, found["entry"][rows, slots].astype(np.int64))
    if not (queries.marks or listed):
        return False
    other = [at for at, row in enumerate(rows.tolist()) if queries.marks.get(row) != listed.get(at)]
    found["odds"][rows[other], slots[other]] = OTHER_MARKS_ODDS
    found["score"][rows[other], slots[other]] = score_of(OTHER_MARKS_ODDS)
    return bool(other)


def marks_of_entries(part: Part, entries: Ints) -> dict[int, str]:
    """By position in `entries`, for those that have any. An entry of -1 has none."""
    marks = part.segment.entries.marks
    if not len(marks.data):
        return {}
    having = (marks.starts[entries + 1] - marks.starts[entries] > 1).nonzero()[0]
    return dict(zip(having.tolist(), cells_at(marks, entries[having]), strict=True)) if len(having) else {}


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
