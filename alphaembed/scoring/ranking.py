"""The scoring kernel: aligns each query with its candidates, measures the features, and asks the ranker."""

import math
from typing import NamedTuple

import numpy as np

from alphaembed.embedding import statistics as counted
from alphaembed.embedding.alphabet import Alphabet
from alphaembed.embedding.model import Model
from alphaembed.embedding.pinyin import find_syllables, new_syllable_table
from alphaembed.embedding.statistics import Statistics, count_of
from alphaembed.names.lexicon import Lexicon
from alphaembed.names.synonyms import find_synonyms, new_synonym_table
from alphaembed.names.tokens import LATIN, Names, code_of, kinds_in, prefetch_name
from alphaembed.scoring.alignment import PARTNER, REASON, Alignment, align, new_alignment
from alphaembed.scoring.familiarity import REQUESTS, note_requested
from alphaembed.scoring.features import NAME, SIZE, note
from alphaembed.scoring.features import Feature as F
from alphaembed.scoring.letters import measure_letters
from alphaembed.scoring.network import HIDDEN, Network, log_odds, network_of
from alphaembed.scoring.order import measure_order
from alphaembed.scoring.rivals import measure_kinds, measure_places, measure_rivals
from alphaembed.scoring.typos import measure_typos
from alphaembed.scoring.words import measure_words
from graphs.kernels import Floats, Ints, inline, kernel, prefetch
from graphs.kernels.lanes import aligned_rows

# The log odds of the very same name, and of a slot with no candidate.
EXACT, NO_ODDS = 1000.0, -1e9
# Only a name or alias that is written just as it is listed reaches these.
LISTED_ODDS = EXACT / 4
# Those of a name that folds to the same letters, but has other marks.
OTHER_MARKS_ODDS = 20.0
_UNRELATED = 30


class Details(NamedTuple):
    """What scoring can also write down. An empty array is left alone."""

    # (queries, candidates, features)
    features: Floats = np.zeros((0, 0, 0), np.float32)
    # For one candidate to a query: the PARTNER and REASON of every token of the queries, and of the names.
    asked: Ints = np.zeros((0, 0), np.int32)
    named: Ints = np.zeros((0, 0), np.int32)


class _Scratch(NamedTuple):
    alignment: Alignment
    syllables: Ints
    synonyms: Ints
    requests: Ints
    features: Floats
    active: Ints
    hidden: Floats


NO_DETAILS = Details()
_idle: list[_Scratch] = []


def score(
    model: Model, queries: Names, names: Names, obscurity: Floats, candidates: Ints, details: Details = NO_DETAILS
) -> Floats:
    """The log odds of each query's candidates, which are rows of `names` or -1. All tokens must be annotated."""
    try:
        scratch = _idle.pop()
    except IndexError:
        vectors = aligned_rows(1, SIZE)[0], np.zeros(SIZE, np.int64), aligned_rows(1, HIDDEN)[0]
        scratch = _Scratch(
            new_alignment(), new_syllable_table(), new_synonym_table(), np.zeros(REQUESTS, np.int64), *vectors
        )
    tables, odds = model.tables, np.empty(candidates.shape, np.float32)
    known = tables.alphabet, tables.lexicon, tables.statistics, network_of(model)
    _score(*known, queries, names, obscurity, candidates, scratch, details, odds)
    _idle.append(scratch)
    return odds


@inline
def _measure(
    alphabet: Alphabet, lexicon: Lexicon, statistics: Statistics, query: Ints, name: Ints, scratch: _Scratch
) -> None:
    asked, named, out = scratch.alignment.query, scratch.alignment.name, scratch.features
    align(alphabet, lexicon.synonyms, query, scratch.syllables, scratch.synonyms, name, scratch.alignment)
    typed = listed = (0, 0, 0)
    for side in range(2):
        own, marks, other = (name, named, query) if side == NAME else (query, asked, name)
        typed, listed = listed, measure_words(statistics, own, marks, kinds_in(other), side, out)
        measure_places(lexicon.places, own, marks, other, side, out)
    measure_order(query, name, asked, named, out)
    measure_letters(alphabet, query, scratch.syllables, name, asked, scratch.alignment.table, out)
    measure_typos(alphabet, statistics, query, name, asked, named, scratch.requests, out)
    measure_rivals(lexicon.places, statistics, query, name, asked, named, scratch.requests, out)
    measure_kinds(query, name, asked, named, typed, listed, out)
    note_requested(statistics, scratch.requests, out)


@inline
def _same_text(query: Ints, name: Ints) -> bool:
    same = len(query) == len(name)
    for i in range(len(query) * same):
        same &= code_of(query[i]) == code_of(name[i])
    return same


@kernel
def _score(
    alphabet: Alphabet,
    lexicon: Lexicon,
    statistics: Statistics,
    network: Network,
    queries: Names,
    names: Names,
    obscurity: Floats,
    candidates: Ints,
    scratch: _Scratch,
    details: Details,
    odds: Floats,
) -> None:
    out, list_size = scratch.features, math.log(max(count_of(statistics, counted.NAMES, 0, 0), 300) / 3e4) / 4
    for number in range(len(candidates)):
        query, prepared = queries.tokens[queries.starts[number] : queries.starts[number + 1]], False
        for entry in candidates[min(number + 2, len(candidates) - 1)]:
            prefetch(names.starts, entry)
            prefetch(obscurity, entry)
        for entry in candidates[min(number + 1, len(candidates) - 1)]:
            prefetch_name(names, max(entry, 0))
        for slot in range(candidates.shape[1]):
            entry = candidates[number, slot]
            name = names.tokens[names.starts[max(entry, 0)] : names.starts[entry + 1]]
            if not len(query) or not len(name) or _same_text(query, name):
                odds[number, slot] = EXACT if len(query) and len(name) else NO_ODDS
                continue
            # Letters are read against characters in one direction only.
            reverse = name[0] & LATIN > query[0] & LATIN
            typed, listed = (name, query) if reverse else (query, name)
            if reverse or not prepared:
                find_syllables(alphabet.spellings, typed, scratch.syllables)
                find_synonyms(lexicon.trie, typed, scratch.synonyms)
                prepared = not reverse
            for column in range(SIZE):
                out[column] = 0
            _measure(alphabet, lexicon, statistics, typed, listed, scratch)
            note(out, F.BIAS, 0, 1.0)
            note(out, F.REVERSED, 0, 1.0 * reverse)
            note(out, F.PROMINENCE, 0, 2.0 * (1 - obscurity[entry]))
            note(out, F.LIST_SIZE, 0, list_size)
            odds[number, slot] = log_odds(network, out, scratch.active, scratch.hidden)
            # The ranker never sees names with nothing in common, which only make up the numbers.
            odds[number, slot] -= _UNRELATED * (out[F.LONGEST_RUN.value] == 0)

            for column in range(SIZE if len(details.features) else 0):
                details.features[number, slot, column] = out[column]
            for side in range(2 if len(details.asked) else 0):
                marks = scratch.alignment.name if (side == NAME) != reverse else scratch.alignment.query
                kept, start = (
                    (details.named, names.starts[entry]) if side == NAME else (details.asked, queries.starts[number])
                )
                for i in range(len(name) if side == NAME else len(query)):
                    kept[0, start + i], kept[1, start + i] = marks[PARTNER, i], marks[REASON, i]
