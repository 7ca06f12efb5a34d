"""Chooses the entries that are scored for each query: by the votes of its terms, and then by the prefilter."""

from typing import NamedTuple

import numpy as np

from alphaembed.embedding.alphabet import Alphabet
from alphaembed.errors import MAX_K
from alphaembed.names.lexicon import Lexicon
from alphaembed.names.tokens import ENGLISH, Names, prefetch_name
from alphaembed.retrieval.postings import LEVELS, Postings, Tally, gather, new_tally
from alphaembed.retrieval.prefilter import Clue, Sketch, draw, new_sketch, prefilter, script_of
from alphaembed.retrieval.terms import TermScratch, make_terms, new_term_scratch
from graphs.kernels import Floats, Ints, inline, kernel, prefetch
from graphs.kernels.lanes import WIDTH, aligned_rows, dot, load, spread, store, total

# Whatever is asked for beyond the shortlist comes from one pool of this size, so that a longer list only adds to it.
WIDEST = MAX_K + 64
# A translation's terms say less, so this many times as many entries get a prefilter.
ENGLISH_POOL = 4
# A query this short has no terms that stand out only together, so it reads that many times fewer postings.
_SHORT, _SHORT_SAVING = 3, 4
# A name starts to load this many prefilters before its own, and its position twice as many.
_AHEAD = 8
_ENTRY = 0xFFFFFFFF


class Effort(NamedTuple):
    """For each query: postings read on a list of a million, entries prefilterd at, and entries scored."""

    postings: int
    pool: int
    shortlist: int
    # Whether to look up variations of the query too.
    variations: bool


class Workspace(NamedTuple):
    terms: TermScratch
    tally: Tally
    sketch: Sketch
    # A row for each entry of the last pool.
    clues: Floats
    # The two characters that `prefilter` returned.
    slips: Ints
    merits: Floats


def new_workspace(entries: int, budget: int) -> Workspace:
    tally = new_tally(entries, budget + WIDEST)
    pool = aligned_rows(WIDEST, WIDTH), np.empty((WIDEST, 2), np.int64), np.empty(WIDEST, np.float32)
    return Workspace(new_term_scratch(), tally, new_sketch(), *pool)


@kernel
def shortlist(
    alphabet: Alphabet,
    lexicon: Lexicon,
    weights: Floats,
    postings: Postings,
    names: Names,
    obscurity: Floats,
    hidden: Ints,
    queries: Names,
    effort: Effort,
    space: Workspace,
    chosen: Ints,
) -> None:
    """Fill each query's row of `chosen`, which starts as all -1. `hidden`, if any, flags the entries to pass over."""
    pool, merits = space.tally.touched, space.merits
    for number in range(len(chosen)):
        query, best = queries.tokens[queries.starts[number] : queries.starts[number + 1]], chosen[number]
        if not len(query):
            continue
        terms = space.terms.terms[: make_terms(alphabet, lexicon, query, space.terms, effort.variations, False)]
        drawn = draw(alphabet, lexicon, query, space.terms.syllables, space.terms.synonyms, space.sketch)
        usual = effort.pool * (ENGLISH_POOL if query[0] & ENGLISH else 1)
        budget = effort.postings // (_SHORT_SAVING if len(query) <= _SHORT else 1)
        first, last = 0, min(effort.shortlist, len(best))
        while first < last:
            least, most = (WIDEST, WIDEST) if first else (usual if query[0] & ENGLISH else effort.shortlist, usual)
            count = _pad(
                pool,
                gather(postings, terms, hidden, space.tally, budget, least, most),
                least,
                hidden,
                len(obscurity),
            )
            top = 1
            for i in range(count):
                top = max(top, (pool[i] >> 32) % (LEVELS - 1))
            for i in range(-2 * _AHEAD, count):
                if i < count - 2 * _AHEAD:
                    prefetch(names.starts, pool[i + 2 * _AHEAD] & _ENTRY)
                    prefetch(obscurity, pool[i + 2 * _AHEAD] & _ENTRY)
                if -_AHEAD <= i < count - _AHEAD:
                    prefetch_name(names, pool[i + _AHEAD] & _ENTRY)
                if i < 0:
                    continue
                entry, clues = pool[i] & _ENTRY, space.clues[i]
                store(clues, 0, spread(0.0))
                name = names.tokens[names.starts[entry] : names.starts[entry + 1]]
                space.slips[i, 0], space.slips[i, 1] = prefilter(alphabet, space.sketch, query, drawn, name, clues)
                clues[Clue.OBSCURITY.value] = obscurity[entry]
                clues[Clue.VOTES.value] = min((pool[i] >> 32) / top, 1)
            for i in range(count):
                typed, meant = space.slips[i, 0], space.slips[i, 1]
                space.clues[i, Clue.NEARNESS.value] = dot(alphabet.vectors, typed, meant) * (typed + meant > 0)

            filled = first
            for i in range(count):
                entry, votes, clues = pool[i] & _ENTRY, pool[i] >> 32, space.clues[i]
                taken = False
                for slot in range(first):
                    taken |= best[slot] == entry
                if taken:
                    continue
                merit = total(load(clues, 0) * load(weights, script_of(query) * WIDTH)) + np.float32(
                    1000 * (votes == LEVELS - 1 and names.starts[entry + 1] - names.starts[entry] == len(query))
                )
                if filled < last or merit > merits[last - 1]:
                    slot, filled = min(filled, last - 1), min(filled + 1, last)
                    while slot > first and merit > merits[slot - 1]:
                        best[slot], merits[slot] = best[slot - 1], merits[slot - 1]
                        slot -= 1
                    best[slot], merits[slot] = entry, merit
            first, last = last, len(best)


@inline
def _pad(pool: Ints, count: int, wanted: int, hidden: Ints, entries: int) -> int:
    """A search always ranks, so make up the numbers with the best known entries."""
    entry, gathered = 0, count
    while count < wanted and entry < entries:
        new = not (len(hidden) and hidden[entry])
        for i in range(gathered):
            new &= pool[i] & _ENTRY != entry
        pool[count] = entry
        count, entry = count + new, entry + 1
    return count
