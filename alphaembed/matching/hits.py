"""From candidates, which are spellings, to ranked records."""

from collections.abc import Mapping, Sequence
from itertools import pairwise, repeat
from typing import NamedTuple

import numpy as np

from alphaembed.matching.members import examined, first_members, members
from alphaembed.matching.results import Hit
from alphaembed.records.listing import Listing
from alphaembed.scoring.candidates import NO_ENTRY, Candidates
from graphs.kernels import Floats, Ints, offsets

# How far into a name's records to look for the query's own spelling.
_SPELLINGS = 32
_NO_SLOT = -1


class Ranking(NamedTuple):
    """Row `r` has the records `numbers[starts[r]:starts[r + 1]]`, best first, and the other columns run alongside."""

    starts: list[int]
    numbers: Ints
    scores: Floats
    confidences: Floats

    def hits(self, listing: Listing) -> list[list[Hit]]:
        names, ids = listing.cells("name", self.numbers), listing.cells("id", self.numbers)
        rows = zip(names, ids, self.scores.tolist(), self.confidences.tolist(), strict=True)
        hits = list(map(tuple.__new__, repeat(Hit), rows))  # twice as fast as calling `Hit`
        return [hits[begin:end] for begin, end in pairwise(self.starts)]


def rank_records(
    listing: Listing,
    texts: Sequence[str],
    candidates: Candidates,
    confidence: Floats,
    k: int,
    ruled_out: Mapping[int, frozenset[int]],
) -> Ranking:
    """The first `k` records of each row's candidates, less those that are ruled out for that row."""
    numbers, counts = first_members(listing, candidates, k)
    slots = np.where(counts, np.arange(k), _NO_SLOT)

    # Mostly each slot is one record, and all are different. The other rows are unfolded one at a time.
    is_exact_twice = candidates.score[:, 1] == 1
    needs_unfolding = (counts > 1).any(axis=1) | is_exact_twice
    if k > 1 and listing.has("aliases"):
        ordered = np.sort(np.where(counts, numbers, -1 - np.arange(k)))  # empty slots all differ
        needs_unfolding |= (ordered[:, 1:] == ordered[:, :-1]).any(axis=1)
    for row in {*needs_unfolding.nonzero()[0].tolist(), *ruled_out}:
        slot_of = _unfold(listing, texts[row], candidates, row, k, ruled_out.get(row, frozenset()))
        slots[row] = _NO_SLOT
        numbers[row, : len(slot_of)], slots[row, : len(slot_of)] = list(slot_of), list(slot_of.values())

    filled = slots != _NO_SLOT
    chosen = filled.nonzero()[0], slots[filled]
    return Ranking(offsets(filled.sum(axis=1)).tolist(), numbers[filled], candidates.score[chosen], confidence[chosen])


def hits_of(listing: Listing, numbers: Sequence[int], score: float, confidence: float) -> tuple[Hit, ...]:
    """For records that fit a query equally well."""
    return tuple(Hit(record.name, record.id, score, confidence) for record in listing.records(numbers))


def _unfold(
    listing: Listing, text: str, candidates: Candidates, row: int, k: int, ruled_out: frozenset[int]
) -> dict[int, int]:
    """The slot of each of a row's first `k` records. One that is found by its name and by an alias is listed once."""
    slot_of: dict[int, int] = {}
    scores = candidates.score[row].tolist()
    for slot, entry in enumerate(candidates.entry[row].tolist()):
        if entry == NO_ENTRY or (len(slot_of) >= k and scores[slot] < 1):
            break
        if ruled_out:
            # Evidence looks only at the examined records, so nothing is known about the others.
            numbers = [number for number in examined(listing, candidates, row, slot) if number not in ruled_out]
        else:
            numbers = members(listing, candidates, row, slot, max(2 * k, _SPELLINGS))
        for number in numbers:
            slot_of.setdefault(number, slot)

    # Among exact names, one that is written just as the query is comes first.
    order = list(slot_of)
    exact = [number for number in order if scores[slot_of[number]] == 1]
    if len(exact) > 1:
        own = {number for number, name in zip(exact, listing.cells("name", exact), strict=True) if name == text}
        order.sort(key=lambda number: number not in own)
    return {number: slot_of[number] for number in order[:k]}
