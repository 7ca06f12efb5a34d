"""Puts the names that begin with a query ahead of those that only resemble it."""

import numpy as np

from alphaembed.embedding.model import Model
from alphaembed.records.listing import Listing
from alphaembed.retrieval.prefix import completions
from alphaembed.scoring.adjustments import COMPLETION_CONFIDENCE
from alphaembed.scoring.candidates import EXACT_NAME, NO_ENTRY, Candidates
from alphaembed.scoring.confidence import CONTENDERS
from alphaembed.scoring.queries import Queries
from alphaembed.scoring.ranking import score
from alphaembed.scoring.shortlists import candidates_of
from graphs.kernels import Floats, Ints, inline, kernel

_NONE_HIDDEN = np.zeros(0, bool)


def complete(
    model: Model, listing: Listing, typed: Queries, candidates: Candidates, confidence: Floats
) -> tuple[Candidates, Floats]:
    """The candidates in the order of a search box, and their confidence: the exact name, completions, the others."""
    if not listing.parts:
        return candidates, confidence
    rows, slots = confidence.shape
    found = [_completions(model, listing, part, typed, slots) for part in range(len(listing.parts))]
    begun = Candidates.side_by_side([each for each, _ in found])
    by_prominence = np.lexsort((begun.identity, -np.concatenate([prominence for _, prominence in found], axis=1)))

    both = Candidates.side_by_side([candidates, begun])
    positions, shown_confidence = np.empty((rows, slots), np.int64), np.zeros((rows, slots), np.float32)
    _interleave(both, confidence, by_prominence + slots, positions, shown_confidence)
    return both.at(positions), shown_confidence


def _completions(model: Model, listing: Listing, number: int, typed: Queries, count: int) -> tuple[Candidates, Floats]:
    """The names in one part of the list that begin with each query, scored as usual, and the prominence of each."""
    part = listing.parts[number]
    entries, hidden = part.segment.entries, _NONE_HIDDEN if part.hidden is None else part.hidden
    begun, prominence = completions(
        model.tables.alphabet, part.segment.prefixes, entries.names, hidden, typed.names, count
    )
    odds = score(model, typed.encoded, entries.encoded, entries.obscurity, begun)
    return candidates_of(typed, entries, begun, odds, np.zeros(count, np.int64), number), prominence


@inline
def _same_entry(candidates: Candidates, row: int, slot: int, other: int) -> bool:
    return bool(
        candidates.entry[row, slot] == candidates.entry[row, other]
        and candidates.part[row, slot] == candidates.part[row, other]
    )


@kernel
def _interleave(
    both: Candidates, confidence: Floats, completed: Ints, positions: Ints, shown_confidence: Floats
) -> None:
    """Fill `positions`, as `Candidates.at` takes them, and `shown_confidence`.

    A row of `both` has the ordinary candidates, which have a `confidence`, and then the completions. `completed` lists
    the slots of the completions, the most prominent first.
    """
    (rows, slots), width = positions.shape, both.entry.shape[1]
    for row in range(rows):
        exact = 0
        while exact < slots and both.exactness[row, exact] == EXACT_NAME:
            exact += 1
        shown, count = positions[row], 0
        for turn in range(slots + completed.shape[1]):
            if turn < exact:
                slot = turn
            elif turn < exact + completed.shape[1]:
                slot = completed[row, turn - exact]
            else:
                slot = turn - completed.shape[1]
            is_new = both.entry[row, slot] != NO_ENTRY
            for earlier in shown[:count]:
                is_new = is_new and not _same_entry(both, row, slot, earlier)
            if not is_new or count == slots:
                continue
            # A completion has the confidence that it has as an ordinary candidate, if it is one.
            own = confidence[row, slot] if slot < slots else 0.0
            for contender in range(CONTENDERS):
                if _same_entry(both, row, slot, contender):
                    own = confidence[row, contender]
            shown[count] = slot
            shown_confidence[row, count] = own if turn < exact else min(own, COMPLETION_CONFIDENCE)
            count += 1
        # A row is short only if its ordinary candidates are too, so the last of their slots is empty.
        for at in range(slots):
            shown[at] = row * width + (shown[at] if at < count else slots - 1)
