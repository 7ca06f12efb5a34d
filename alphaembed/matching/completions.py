"""Puts the names that begin with a query ahead of those that only resemble it."""

from collections.abc import Sequence

import numpy as np

from alphaembed.embedding.model import Model
from alphaembed.embedding.statistics import annotate
from alphaembed.names.parser import tokenise
from alphaembed.names.tokens import Names
from alphaembed.records.listing import Listing
from alphaembed.records.part import Part
from alphaembed.retrieval.prefix import completions
from alphaembed.scoring.confidence import arrange
from alphaembed.scoring.ranking import EXACT, score
from alphaembed.scoring.searcher import EMPTY, FOUND, NONE_HIDDEN, RIVALS, merge
from graphs.kernels import Ints, inline, kernel

# Half a name is no ground for a match.
_MOST_CONFIDENT = 0.5


def complete(model: Model, listing: Listing, texts: Sequence[str], found: Ints) -> Ints:
    """From settled candidates: the exact name if it is listed, then the completions, then the others."""
    if not listing.parts:
        return found
    tables, count = model.tables, found.shape[1]
    queries = annotate(tables.alphabet, tables.statistics, tokenise(texts, tables.lexicon))
    parts = [_completions(model, part, segment, queries, count) for segment, part in enumerate(listing.parts)]
    joined = np.zeros_like(found)
    _join(parts[0] if len(parts) == 1 else merge(parts), found, joined)
    return joined


def _completions(model: Model, part: Part, segment: int, queries: Names, count: int) -> Ints:
    """Scored as usual, but in order of prominence, which stands in for their odds."""
    prefixes, entries, hidden = part.segment.prefixes, part.segment.entries, part.hidden
    chosen, prominence = completions(
        model.tables.alphabet, prefixes, entries.names, NONE_HIDDEN if hidden is None else hidden, queries, count
    )
    odds, begun = score(model, queries, entries.names, entries.obscurity, chosen), np.zeros(chosen.shape, FOUND)
    arrange(
        chosen.reshape(-1, 1),
        odds.reshape(-1, 1),
        entries.names,
        entries.identities,
        entries.is_alias,
        1,
        begun.reshape(-1, 1),
    )
    begun["segment"], begun["odds"] = segment, prominence
    return begun


@inline
def _slot_of(slots: Ints, hit: Ints) -> int:
    for slot in range(len(slots)):
        if (
            slots[slot]["score"] >= 0
            and slots[slot]["entry"] == hit["entry"]
            and slots[slot]["segment"] == hit["segment"]
        ):
            return slot
    return -1


@kernel
def _join(begun: Ints, found: Ints, joined: Ints) -> None:
    for row in range(len(joined)):
        ordinary, out, filled = found[row], joined[row], 0
        for turn in range(3):
            for hit in begun[row] if turn == 1 else ordinary:
                wanted = hit["odds"] >= EXACT if turn == 0 else hit["score"] >= 0
                if wanted and filled < len(out) and _slot_of(out[:filled], hit) < 0:
                    out[filled], rival = hit, _slot_of(ordinary[:RIVALS], hit)
                    confidence = ordinary[rival]["confidence"] if rival >= 0 else hit["confidence"]
                    out[filled]["confidence"] = min(confidence, _MOST_CONFIDENT if turn else 1.0)
                    filled += 1
        for slot in range(filled, len(out)):
            out[slot]["score"] = EMPTY
