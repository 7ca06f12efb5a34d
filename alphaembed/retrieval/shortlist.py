"""Chooses the entries to score for each query: a pool by the votes of its terms, then the best by the prefilter."""

from typing import NamedTuple

import numpy as np

from alphaembed.embedding.alphabet import Alphabet
from alphaembed.embedding.encoded import Encoded, cosine, prefetch_vector
from alphaembed.errors import MAX_K
from alphaembed.names.lexicon import Lexicon
from alphaembed.names.tokens import ENGLISH, Names, is_same_text, prefetch_name, span_of
from alphaembed.retrieval.nearest import MOST_SCANNED, find_nearest, insert_in_order
from alphaembed.retrieval.postings import MAX_VOTES, Postings, Tally, entry_of, gather, new_tally, votes_of
from alphaembed.retrieval.prefilter import (
    Feature,
    QuerySummary,
    QueryTable,
    measure,
    new_query_table,
    prepare_query,
    script_of,
)
from alphaembed.retrieval.reading import ReadingScratch, new_reading_scratch, read
from alphaembed.retrieval.terms import TermScratch, make_terms, new_term_scratch
from graphs.kernels import Floats, Ints, inline, kernel, prefetch
from graphs.kernels.lanes import WIDTH, aligned_rows, dot, load, spread, store, total

# Whatever is asked for beyond the shortlist comes from one pool of this size, so that asking for more only adds to it.
_WIDE_POOL = MAX_K + 64
# No effort may ask for more of the nearest vectors than this.
_MOST_NEAREST = 64
_LARGEST_POOL = _WIDE_POOL + _MOST_NEAREST
# The terms of a translation say less, so an English query's pool is this many times as large.
_ENGLISH_POOL = 4
# A query this short has no terms that stand out only together, so its budget is divided by this.
_SHORT_QUERY, _SHORT_QUERY_SAVING = 3, 4
# More than the prefilter gives any name, so that the query's own spelling is always first.
_EXACT_BONUS = 1000
# A name is prefetched this many turns before it is measured, and its position, which that needs, twice as many.
_AHEAD = 8
# A cosine is stretched by this, so that a telling difference is as large as one in the other features.
_COSINE_WEIGHT = 8
# The columns of `Workspace.typos`.
_TYPED, _LISTED = range(2)


class Effort(NamedTuple):
    """How much work each query gets."""

    # The budget of postings to read, on a list of up to a million entries.
    postings: int
    # The most entries that the prefilter measures.
    pool: int
    # How many of those it passes on to be scored.
    shortlist: int
    # Whether to look up variations of the query too, or only the terms that it would be indexed under.
    variations: bool
    # How many of the entries with the nearest vectors join the pool, if the list is short enough to compare them all.
    nearest: int
    # An entry that the prefilter puts further than this behind the best, in log odds, is not worth scoring.
    margin: float


class Workspace(NamedTuple):
    """One thread's scratch space."""

    reading: ReadingScratch
    terms: TermScratch
    tally: Tally
    query_table: QueryTable
    # A row for each entry of the pool: its prefilter features, (pool, WIDTH), and its `Typo`, (pool, 2).
    features: Floats
    typos: Ints
    # The prefilter's score for each entry chosen so far.
    scores: Floats
    nearest: Ints


def new_workspace(entries: int, budget: int) -> Workspace:
    return Workspace(
        reading=new_reading_scratch(),
        terms=new_term_scratch(),
        tally=new_tally(entries, budget + _LARGEST_POOL),
        query_table=new_query_table(),
        features=aligned_rows(_LARGEST_POOL, WIDTH),
        typos=np.empty((_LARGEST_POOL, 2), np.int64),
        scores=np.empty(_LARGEST_POOL, np.float32),
        nearest=np.empty(_MOST_NEAREST, np.int64),
    )


@kernel
def shortlist(
    alphabet: Alphabet,
    lexicon: Lexicon,
    weights: Floats,
    postings: Postings,
    listed: Encoded,
    obscurity: Floats,
    hidden: Ints,
    queries: Encoded,
    effort: Effort,
    workspace: Workspace,
    chosen: Ints,
) -> int:
    """Fill `chosen`, which is (queries, count) and starts as all -1, with entries.

    `hidden` is empty, or flags the entries to pass over. Returns the size of the last pool, which stays in the
    workspace with its features.
    """
    with_synonyms, is_famous, pool_size = True, False, 0
    for row in range(len(chosen)):
        query, best = queries.names.tokens[span_of(queries.names, row)], chosen[row]
        if not len(query):
            continue
        reading = read(alphabet, lexicon, query, with_synonyms, workspace.reading)
        term_count = make_terms(alphabet, lexicon, reading, effort.variations, is_famous, workspace.terms)
        terms = workspace.terms.terms[:term_count]
        summary = prepare_query(alphabet, lexicon, reading, workspace.query_table)
        budget = effort.postings // _SHORT_QUERY_SAVING if len(query) <= _SHORT_QUERY else effort.postings

        # The first round fills the shortlist, and a second fills any further slots from the wide pool.
        least, most = effort.shortlist, effort.pool
        if query[0] & ENGLISH:
            least = most = min(effort.pool * _ENGLISH_POOL, _WIDE_POOL)
        begin, end = 0, min(effort.shortlist, len(best))
        while begin < end:
            voted = gather(postings, terms, hidden, budget, least, most, workspace.tally)
            if effort.nearest and len(obscurity) <= MOST_SCANNED:
                nearest = workspace.nearest[: effort.nearest]
                found = find_nearest(listed.vectors, hidden, queries.vectors, row, nearest, workspace.scores)
                voted = _join(workspace.tally.pool, voted, nearest[:found])
            pool_size = _pad(workspace.tally.pool, voted, least, hidden, len(obscurity))
            pool = workspace.tally.pool[:pool_size]
            _measure_pool(alphabet, listed, obscurity, query, summary, pool, workspace)
            for i in range(pool_size):
                likeness = cosine(queries.vectors, row, listed.vectors, entry_of(pool[i]))
                workspace.features[i, Feature.COSINE.value] = _COSINE_WEIGHT * likeness
            _choose(weights, listed.names, query, pool, workspace.features, workspace.scores, best[:end], begin)
            _drop_far_behind(best[:end], workspace.scores, effort.margin)
            begin, end = end, len(best)
            least = most = _WIDE_POOL
    return pool_size


@inline
def _drop_far_behind(best: Ints, scores: Floats, margin: float) -> None:
    for slot in range(len(best)):
        if scores[slot] < scores[0] - margin:
            best[slot] = -1


@inline
def _join(pool: Ints, size: int, entries: Ints) -> int:
    """Add those entries that the pool lacks, with no votes, and return its new size."""
    for entry in entries:
        if not _holds(pool[:size], entry):
            pool[size] = entry
            size += 1
    return size


@inline
def _holds(pool: Ints, entry: int) -> bool:
    is_held = False
    for i in range(len(pool)):
        is_held |= entry_of(pool[i]) == entry
    return is_held


@inline
def _pad(pool: Ints, voted: int, least: int, hidden: Ints, entry_count: int) -> int:
    """A search ranks something even if no term is found, so the best known entries make up the numbers."""
    size, entry = voted, 0
    while size < least and entry < entry_count:
        if not (len(hidden) and hidden[entry]) and not _holds(pool[:voted], entry):
            pool[size] = entry
            size += 1
        entry += 1
    return size


@inline
def _measure_pool(
    alphabet: Alphabet,
    listed: Encoded,
    obscurity: Floats,
    query: Ints,
    summary: QuerySummary,
    pool: Ints,
    workspace: Workspace,
) -> None:
    """Fill a row of `workspace.features` for each entry. On a long list each name is a cache miss, so it prefetches."""
    names, typos, leading_votes = listed.names, workspace.typos, 1
    for item in pool:
        if votes_of(item) < MAX_VOTES:
            leading_votes = max(leading_votes, votes_of(item))

    for i in range(-2 * _AHEAD, len(pool)):
        if i + 2 * _AHEAD < len(pool):
            prefetch(names.starts, entry_of(pool[i + 2 * _AHEAD]))
            prefetch(obscurity, entry_of(pool[i + 2 * _AHEAD]))
        if 0 <= i + _AHEAD < len(pool):
            prefetch_name(names, entry_of(pool[i + _AHEAD]))
            prefetch_vector(listed.vectors, entry_of(pool[i + _AHEAD]))
        if i < 0:
            continue
        entry, features = entry_of(pool[i]), workspace.features[i]
        name = names.tokens[span_of(names, entry)]
        store(features, 0, spread(0.0))
        typos[i, _TYPED], typos[i, _LISTED] = measure(alphabet, workspace.query_table, query, summary, name, features)
        features[Feature.OBSCURITY.value] = obscurity[entry]
        features[Feature.VOTES.value] = min(votes_of(pool[i]) / leading_votes, 1)

    for i in range(len(pool)):
        typed, meant = typos[i, _TYPED], typos[i, _LISTED]
        similarity = dot(alphabet.vectors, typed, meant)
        workspace.features[i, Feature.TYPO_SIMILARITY.value] = similarity if typed or meant else 0.0


@inline
def _choose(
    weights: Floats, names: Names, query: Ints, pool: Ints, features: Floats, scores: Floats, best: Ints, begin: int
) -> None:
    """Fill `best` from `begin` on with the pool's highest scoring entries that it does not hold yet, best first."""
    script, filled = script_of(query), begin
    for i in range(len(pool)):
        entry = entry_of(pool[i])
        is_chosen = False
        for slot in range(begin):
            is_chosen |= best[slot] == entry
        if is_chosen:
            continue
        score = total(load(features, i * WIDTH) * load(weights, script * WIDTH))
        if is_same_text(query, names.tokens[span_of(names, entry)]):
            score += np.float32(_EXACT_BONUS)
        if filled < len(best) or score > scores[filled - 1]:
            filled = insert_in_order(best, scores, begin, filled, entry, score)
