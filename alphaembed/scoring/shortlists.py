"""Makes candidates of the entries that have been shortlisted and scored."""

import math

import numpy as np

from alphaembed.names.fingerprints import core_hash
from alphaembed.names.tokens import Names, prefetch_name, span_of
from alphaembed.scoring.adjustments import ALIAS_PENALTY, LATER_BLOCK_GAP, OTHER_MARKS_ODDS
from alphaembed.scoring.candidates import (
    BEST_INEXACT_SCORE,
    EXACT_ALIAS,
    EXACT_NAME,
    INEXACT,
    Candidates,
    score_of,
)
from alphaembed.scoring.entries import Entries
from alphaembed.scoring.queries import Queries
from alphaembed.scoring.ranking import CERTAIN, IMPOSSIBLE
from graphs.kernels import Floats, Ints, inline, kernel, prefetch

_score_of = inline(score_of)


def candidates_of(
    queries: Queries, entries: Entries, shortlists: Ints, odds: Floats, blocks: Ints, part: int
) -> Candidates:
    """`shortlists` is (queries, slots) of `entries`, with the ranker's `odds`. `blocks` has each slot's block.

    The candidates are still in that order. None has better odds than one of an earlier block, so that once they are
    sorted, asking for more hits never changes the first ones.
    """
    if queries.marks or entries.has_marks:
        _tell_marks_apart(queries, entries, shortlists, odds)
    candidates = Candidates.empty(*shortlists.shape)
    _fill(entries.names, entries.identities, entries.is_alias, part, shortlists, blocks, odds, candidates)
    return candidates


def _tell_marks_apart(queries: Queries, entries: Entries, shortlists: Ints, odds: Floats) -> None:
    """The ranker compares folded names, so it takes A+ for the very same text as A."""
    rows, slots = (odds == CERTAIN).nonzero()
    listed = entries.marks_of(shortlists[rows, slots]) if len(rows) else {}
    if queries.marks or listed:
        differing = [at for at, row in enumerate(rows.tolist()) if queries.marks.get(row) != listed.get(at)]
        odds[rows[differing], slots[differing]] = OTHER_MARKS_ODDS


@kernel
def _fill(
    names: Names,
    identities: Ints,
    is_alias: Ints,
    part: int,
    shortlists: Ints,
    blocks: Ints,
    ranker_odds: Floats,
    candidates: Candidates,
) -> None:
    """Fill the slots of `candidates`, which start empty, in the order of `shortlists`."""
    rows, slots = shortlists.shape
    for row in range(rows):
        for entry in shortlists[min(row + 1, rows - 1)]:
            prefetch_name(names, max(entry, 0))
            prefetch(identities, entry)
            prefetch(is_alias, entry)
        ceiling = lowest = np.float32(math.inf)
        for slot in range(slots):
            if slot > 0 and blocks[slot] != blocks[slot - 1]:
                ceiling = lowest - np.float32(LATER_BLOCK_GAP)
            entry, odds = shortlists[row, slot], ranker_odds[row, slot]
            if odds == IMPOSSIBLE:
                continue
            if odds < CERTAIN:
                odds = min(np.float32(odds - ALIAS_PENALTY) if is_alias[entry] else odds, ceiling)
                lowest = min(lowest, odds)
                exactness, likeness = INEXACT, _score_of(float(odds))
            elif is_alias[entry]:
                exactness, odds, likeness = EXACT_ALIAS, np.float32(0), BEST_INEXACT_SCORE
            else:
                exactness, odds, likeness = EXACT_NAME, np.float32(0), 1.0
            candidates.part[row, slot] = part
            candidates.entry[row, slot] = entry
            candidates.identity[row, slot] = identities[entry]
            candidates.core[row, slot] = core_hash(names.tokens[span_of(names, entry)])
            candidates.exactness[row, slot] = exactness
            candidates.odds[row, slot] = odds
            candidates.score[row, slot] = likeness
