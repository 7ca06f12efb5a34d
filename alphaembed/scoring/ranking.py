"""The scoring kernel: aligns each query with its candidates, measures the features, and asks the ranker."""

import math
from typing import NamedTuple

import numpy as np

from alphaembed.embedding import statistics as counted
from alphaembed.embedding.alphabet import Alphabet
from alphaembed.embedding.encoded import Encoded, cosine, prefetch_vector
from alphaembed.embedding.model import Model
from alphaembed.embedding.pinyin import find_syllables, new_syllable_table
from alphaembed.embedding.statistics import Statistics, count_of
from alphaembed.names.lexicon import Lexicon
from alphaembed.names.synonyms import find_synonyms, new_synonym_table
from alphaembed.names.tokens import LATIN, Names, is_same_text, prefetch_name, span_of
from alphaembed.scoring.alignment import align
from alphaembed.scoring.bodies import NO_HIERARCHY, measure_bodies
from alphaembed.scoring.edit_distance import EditTable, new_edit_table
from alphaembed.scoring.edits import Side, new_side_storage, side_of
from alphaembed.scoring.english import measure_english
from alphaembed.scoring.familiarity import new_requests, read_counts
from alphaembed.scoring.features import NAME, QUERY, SIZE, add, log_count
from alphaembed.scoring.features import Feature as F
from alphaembed.scoring.letters import measure_letters, new_letter_scratch
from alphaembed.scoring.network import HIDDEN, Network, log_odds, network_of
from alphaembed.scoring.order import measure_order, measure_rewordings
from alphaembed.scoring.pair_adjustment import adjustment_of_pair
from alphaembed.scoring.places import measure_namesakes, measure_places
from alphaembed.scoring.substitutions import measure_substitutions
from alphaembed.scoring.typos import measure_typos
from alphaembed.scoring.words import measure_words, new_changed_words
from graphs.kernels import Floats, Ints, inline, kernel, prefetch
from graphs.kernels.lanes import aligned_rows

# The log odds of the very same text, and of a slot with no candidate. The ranker is asked about neither.
CERTAIN, IMPOSSIBLE = math.inf, -math.inf

# `Feature.LIST_SIZE` is 0 at the usual size, and treats any shorter list as one of the least size.
_LEAST_LIST_SIZE, _USUAL_LIST_SIZE = 300, 3e4
_PROMINENCE_WEIGHT = 2.0
# `Feature.COSINE` is centred on that of a usual candidate, and stretched so that a telling difference is about 1.
_USUAL_COSINE, _COSINE_WEIGHT = 0.7, 8.0
# The rows of a trace, which keeps `Side.partners` and `Side.reasons` for every token of a batch of names.
PARTNERS, REASONS = _TRACE_ROWS = range(2)


class Details(NamedTuple):
    """What scoring can also write down. An empty array is left alone, and so is a pair with the very same text."""

    # (queries, candidates, features)
    features: Floats = np.zeros((0, 0, 0), np.float32)
    # Each is (_TRACE_ROWS, tokens). They have room for only one candidate to a query.
    query_trace: Ints = np.zeros((0, 0), np.int32)
    name_trace: Ints = np.zeros((0, 0), np.int32)

    @staticmethod
    def for_tracing(queries: Names, names: Names) -> "Details":
        query_trace, name_trace = (
            np.zeros((len(_TRACE_ROWS), len(side.tokens)), np.int32) for side in (queries, names)
        )
        return Details(query_trace=query_trace, name_trace=name_trace)


class _Scratch(NamedTuple):
    """Kernels never allocate, so each call borrows one of these."""

    query_storage: Ints
    name_storage: Ints
    edit_table: EditTable
    # These two describe the query, and serve for all of its candidates.
    syllables: Ints
    synonyms: Ints
    changed_words: Ints
    letters: Ints
    requests: Ints
    features: Floats
    active: Ints
    hidden: Floats


NO_DETAILS = Details()
_idle_scratch: list[_Scratch] = []


def score(
    model: Model, queries: Encoded, names: Encoded, obscurity: Floats, candidates: Ints, details: Details = NO_DETAILS
) -> Floats:
    """The log odds of each query's candidates.

    `candidates` is (queries, slots) of rows of `names`, with -1 for an empty slot. `obscurity` is by row of `names`.
    """
    try:
        scratch = _idle_scratch.pop()
    except IndexError:
        scratch = _new_scratch()
    alphabet, lexicon, statistics = model.tables.alphabet, model.tables.lexicon, model.tables.statistics
    odds = np.empty(candidates.shape, np.float32)
    _score(
        alphabet, lexicon, statistics, network_of(model), queries, names, obscurity, candidates, scratch, details, odds
    )
    _idle_scratch.append(scratch)
    return odds


def _new_scratch() -> _Scratch:
    return _Scratch(
        query_storage=new_side_storage(),
        name_storage=new_side_storage(),
        edit_table=new_edit_table(),
        syllables=new_syllable_table(),
        synonyms=new_synonym_table(),
        changed_words=new_changed_words(),
        letters=new_letter_scratch(),
        requests=new_requests(),
        features=aligned_rows(1, SIZE)[0],
        active=np.zeros(SIZE, np.int64),
        hidden=aligned_rows(1, HIDDEN)[0],
    )


@kernel
def _score(
    alphabet: Alphabet,
    lexicon: Lexicon,
    statistics: Statistics,
    network: Network,
    queries: Encoded,
    names: Encoded,
    obscurity: Floats,
    candidates: Ints,
    scratch: _Scratch,
    details: Details,
    odds: Floats,
) -> None:
    features, list_size = scratch.features, _list_size(statistics)
    for row in range(len(candidates)):
        _prefetch_later_candidates(names, obscurity, candidates, row)
        query = side_of(queries.names.tokens[span_of(queries.names, row)], scratch.query_storage)
        tables_are_for_query = False
        for slot in range(candidates.shape[1]):
            entry = candidates[row, slot]
            name = side_of(names.names.tokens[span_of(names.names, entry)], scratch.name_storage)
            if not len(query.tokens) or not len(name.tokens):
                odds[row, slot] = IMPOSSIBLE
                continue
            if is_same_text(query.tokens, name.tokens):
                odds[row, slot] = CERTAIN
                continue

            # Alignment reads letters as characters in one direction only, so a Latin name plays the query's part.
            is_reversed = name.tokens[0] & LATIN != 0 and not query.tokens[0] & LATIN
            typed, listed = (name, query) if is_reversed else (query, name)
            if is_reversed or not tables_are_for_query:
                find_syllables(alphabet.spellings, typed.tokens, scratch.syllables)
                find_synonyms(lexicon.trie, typed.tokens, scratch.synonyms)
                tables_are_for_query = not is_reversed
            align(alphabet, lexicon.synonyms, scratch.syllables, scratch.synonyms, typed, listed, scratch.edit_table)

            likeness = cosine(queries.vectors, row, names.vectors, entry)
            _start_features(is_reversed, likeness, obscurity[entry], list_size, features)
            measure_english(statistics, lexicon.synonyms, scratch.syllables, scratch.synonyms, typed, listed, features)
            _measure_alignment(alphabet, lexicon.places, statistics, typed, listed, scratch)

            learnt = log_odds(network, features, scratch.active, scratch.hidden)
            odds[row, slot] = learnt + adjustment_of_pair(typed.tokens, features)

            if len(details.features):
                _copy_features(features, details.features[row, slot])
            if len(details.query_trace):
                _copy_trace(query, details.query_trace, queries.names.starts[row])
                _copy_trace(name, details.name_trace, names.names.starts[entry])


@inline
def _list_size(statistics: Statistics) -> float:
    return log_count(max(count_of(statistics, counted.NAMES, 0, 0), _LEAST_LIST_SIZE) / _USUAL_LIST_SIZE)


@inline
def _prefetch_later_candidates(names: Encoded, obscurity: Floats, candidates: Ints, row: int) -> None:
    """Finding a name's tokens takes two dependent loads, so its start is fetched one query before its tokens are."""
    last_row = len(candidates) - 1
    for entry in candidates[min(row + 2, last_row)]:
        prefetch(names.names.starts, entry)
        prefetch(obscurity, entry)
    for entry in candidates[min(row + 1, last_row)]:
        prefetch_name(names.names, max(entry, 0))
        prefetch_vector(names.vectors, entry)


@inline
def _start_features(is_reversed: bool, likeness: float, obscurity: float, list_size: float, features: Floats) -> None:
    """Clear the last pair's features, and set those that need no alignment."""
    for column in range(SIZE):
        features[column] = 0
    add(features, F.BIAS, 1.0)
    add(features, F.REVERSED, is_reversed)
    add(features, F.COSINE, _COSINE_WEIGHT * (likeness - _USUAL_COSINE))
    add(features, F.PROMINENCE, _PROMINENCE_WEIGHT * (1 - obscurity))
    add(features, F.LIST_SIZE, list_size)


@inline
def _measure_alignment(
    alphabet: Alphabet, places: Ints, statistics: Statistics, query: Side, name: Side, scratch: _Scratch
) -> None:
    """The order matters: `measure_words` starts the reasons, later steps refine them, and the last move partners."""
    features, changed_words, requests = scratch.features, scratch.changed_words, scratch.requests
    query_hierarchy = name_hierarchy = NO_HIERARCHY
    # A loop compiles one copy of these large helpers, where two calls would compile two.
    for side in (QUERY, NAME):
        own, other = (name, query.tokens) if side == NAME else (query, name.tokens)
        hierarchy = measure_words(statistics, own, other, side, changed_words[side], features)
        if side == NAME:
            name_hierarchy = hierarchy
        else:
            query_hierarchy = hierarchy
        measure_places(places, own, other, side, features)
    measure_namesakes(places, query, name, features)
    measure_rewordings(query, name, features)
    measure_order(query, name, features)
    measure_letters(
        alphabet, query.tokens, scratch.syllables, changed_words[QUERY], name.tokens, scratch.letters, features
    )
    measure_typos(alphabet, statistics, query, name, requests, features)
    measure_substitutions(places, statistics, query, name, changed_words, requests, features)
    measure_bodies(query, name, query_hierarchy, name_hierarchy, features)
    read_counts(statistics, requests, features)


@inline
def _copy_features(features: Floats, copy: Floats) -> None:
    for column in range(SIZE):
        copy[column] = features[column]


@inline
def _copy_trace(side: Side, trace: Ints, start: int) -> None:
    for at in range(len(side.tokens)):
        trace[PARTNERS, start + at] = side.partners[at]
        trace[REASONS, start + at] = side.reasons[at]
