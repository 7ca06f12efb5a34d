"""What a list teaches about itself: which strings are common in it, and which words tell its members apart.

Two listed names that differ in one word are two organisations, so the list is its own set of labelled negatives. To
find such pairs, each name is cut into slots. A slot is a context, which is the name with a hole in it, and the filler
of that hole: a word, one character of an unknown word, or nothing. Names that share a context differ only there.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from alphaembed.embedding.alphabet import SYLLABLE_BITS, Alphabet, row_of
from alphaembed.embedding.units import is_content
from alphaembed.names.fingerprints import TEXT_HASH, fingerprints
from alphaembed.names.tokens import (
    ANNOTATION_SHIFT,
    CODE,
    KNOWN,
    MAX_NAME_LENGTH,
    NUMBER,
    OPTIONAL,
    WORD_START,
    Names,
    code_of,
    is_letter,
    word_end,
)
from graphs.edges import Edges, Kind, Texts
from graphs.kernels import Floats, Ints, inline, kernel, mix, parallel, prefetch, spans

# A longer list is represented by this many of its distinct names.
SAMPLE = 1 << 20

# What is counted. Each count has two arguments, which are 0 where they are not given here.
NAMES, CHARACTERS = 0, 1
# Of a code point, and of two in a row. The first of a pair is 0 at the start of a name.
CHARACTER, PAIR = 2, 3
# Of a filler: its slots, those whose context has another filler too, and those whose context is also listed empty.
SEEN, REPLACED, DROPPED = 4, 5, 6
# Of two fillers, the lower hash first: the contexts that they share.
EXCHANGED = 7
# Of a word. It is no count, but the word's row in `Statistics.vectors`.
VECTOR_ROW = 8
_WHAT_BITS = 4

# An item of the hash table packs a key (high bits) and a count. A key is odd, so that only an empty item is 0.
_COUNT_BITS = 28
_COUNT_MASK = (1 << _COUNT_BITS) - 1
# A slot packs the hash of its context (high bits) and that of its filler, which is odd, or else _NO_FILLER.
_FILLER_BITS = 27
_FILLER_MASK, _NO_FILLER = (1 << _FILLER_BITS) - 1, 0
# A pair of code points or of fillers packs the first above this many bits.
_PAIR_SHIFT = 32
# The holes that a token may begin.
_GAP, _WORD, _CHARACTER, _HOLES = range(4)

# Slots are thinned once the names have this many tokens. A context's low bits decide, so it goes for all names alike.
_MOST_UNTHINNED, _THINNING_RANGE = 2_000_000, 1 << 16
# A context with more fillers than this takes anything, as a place or a number does, and pairs nothing in particular.
_MOST_FILLERS = 12
# At most so many pairs of words are linked in the graph. A pair exchanged so many times gets a weight of a half.
_MOST_LINKS, _HALF_WEIGHT_EXCHANGES = 10_000, 10
_NAMES_PER_TASK = 1 << 15

# `annotate` gives each token its blurred syllable, and above that its surprise in steps of an eighth of a nat.
_SOUND_SHIFT, _SURPRISE_SHIFT = ANNOTATION_SHIFT, ANNOTATION_SHIFT + SYLLABLE_BITS
_STEPS_PER_NAT = 8
# A short list says little, so its counts are smoothed as if it had this many more characters, spread as in brands at
# large, and each character had this many more successors. Pairs never get more than their share of the probability.
_PRIOR_CHARACTERS, _PRIOR_SUCCESSORS, _PAIR_SHARE = 3000, 8, 0.9
_CHANCE_OF_LETTER = 0.08
# In nats. A known word or number is no great surprise even in a list that lacks it, and its start implies its rest.
_MOST_SURPRISE, _MOST_AT_KNOWN_START, _MOST_IN_NUMBER, _MOST_IN_KNOWN_WORD = 14.0, 7.0, 2.0, 0.5


class Statistics(NamedTuple):
    # A hash table with linear probing, whose length is a power of two. Read it with `count_of`.
    counts: Ints
    # (words, WIDTH): the graph's vectors of the words that replace each other, by VECTOR_ROW. Row 0 is zeros.
    vectors: Floats


class Counted(NamedTuple):
    """A list's counts before they are put in a hash table."""

    keys: Ints
    counts: Ints
    # (pairs, 3): two fillers that replace each other, and how often.
    exchanges: Ints


class _Counts(NamedTuple):
    keys: Ints
    counts: Ints


@inline
def _key(what: int, first: int, second: int) -> int:
    return int(mix(first << _WHAT_BITS | what, second)) >> _COUNT_BITS | 1


@inline
def _first_probe(table: Ints, key: int) -> int:
    return key >> 1 & len(table) - 1


@inline
def count_of(statistics: Statistics, what: int, first: int, second: int) -> int:
    return count_at(statistics, _key(what, first, second))


@inline
def expect(statistics: Statistics, what: int, first: int, second: int) -> int:
    """Start loading a count, and return its key for `count_at`."""
    key = _key(what, first, second)
    prefetch(statistics.counts, _first_probe(statistics.counts, key))
    return key


@inline
def count_at(statistics: Statistics, key: int) -> int:
    table = statistics.counts
    at = _first_probe(table, key)
    while table[at] and table[at] >> _COUNT_BITS != key:
        at = (at + 1) & len(table) - 1
    return int(table[at] & _COUNT_MASK)


@inline
def list_size(statistics: Statistics) -> tuple[int, int]:
    """The numbers of names and of characters that were counted."""
    return count_of(statistics, NAMES, 0, 0), count_of(statistics, CHARACTERS, 0, 0)


@inline
def word_unit(name: Ints, begin: int, end: int) -> int:
    """The hash of a word as a filler. It is the same for 深圳市 and 深圳."""
    hashed = 0
    for i in range(begin, end):
        if not name[i] & OPTIONAL:
            hashed = mix(hashed, code_of(name[i]))
    return hashed & _FILLER_MASK | 1


@inline
def character_unit(name: Ints, at: int) -> int:
    """The hash of a character as a filler. It takes in the next one, since alone it is in too many unrelated words."""
    following = code_of(name[at + 1]) if at + 1 < len(name) else 0
    return int(mix(-code_of(name[at]), following)) & _FILLER_MASK | 1


@inline
def sound_of(token: int) -> int:
    """The blurred syllable of an annotated token's usual reading."""
    return token >> _SOUND_SHIFT & (1 << SYLLABLE_BITS) - 1


@inline
def surprise_of(token: int) -> float:
    """How much an annotated token tells in this list, in nats, given the character before it."""
    return (token >> _SURPRISE_SHIFT) / _STEPS_PER_NAT


def count(names: Names, threads: int | None) -> Counted:
    """The result is the same for the same distinct names, whatever their order."""
    hashes, rows = np.unique(fingerprints(names)[TEXT_HASH], return_index=True)
    rows = np.sort(rows[hashes != 0][:SAMPLE])
    lengths = np.diff(names.starts)[rows]
    thinning = 1 + int(lengths.sum()) // _MOST_UNTHINNED

    def scan(part: slice) -> tuple[Ints, Ints]:
        tokens = int(lengths[part].sum())
        pairs, slots = np.empty(tokens, np.int64), np.empty(_HOLES * tokens + len(lengths[part]), np.int64)
        suffixes = np.empty(MAX_NAME_LENGTH + 1, np.int64)
        pair_count, slot_count = _scan(names, rows[part], thinning, suffixes, pairs, slots)
        return pairs[:pair_count].copy(), slots[:slot_count].copy()

    scanned = parallel(scan, spans(len(rows), _NAMES_PER_TASK) or [slice(0)], threads)
    (pairs, pair_counts), (slots, _) = parallel(
        lambda parts: _tally(np.concatenate(parts)), zip(*scanned, strict=True), threads
    )
    filler_counts, exchanges = _count_fillers(slots)
    parts = [
        _Counts(keys_of(NAMES, [0], 0), np.array([len(rows)])),
        *_count_characters(pairs, pair_counts),
        *filler_counts,
    ]
    keys, counts = map(np.concatenate, zip(*parts, strict=True))
    return Counted(keys, counts, exchanges)


def _tally(values: Ints) -> tuple[Ints, Ints]:
    return np.unique(values, return_counts=True)


def _count_characters(pairs: Ints, pair_counts: Ints) -> list[_Counts]:
    by_code = np.bincount(pairs & CODE, pair_counts, 1).astype(np.int64)
    codes = np.flatnonzero(by_code)
    # A name's own pairs say nothing about it, so every count is read less one, and a pair seen once is not kept.
    repeated = pair_counts > 1
    return [
        _Counts(keys_of(CHARACTERS, [0], 0), np.array([by_code.sum()])),
        _Counts(keys_of(CHARACTER, codes, 0), by_code[codes]),
        _Counts(keys_of(PAIR, pairs[repeated] >> _PAIR_SHIFT, pairs[repeated] & CODE), pair_counts[repeated]),
    ]


def _count_fillers(slots: Ints) -> tuple[list[_Counts], Ints]:
    """The counts and `Counted.exchanges`, from sorted distinct slots, in which an empty one leads its context."""
    contexts, fillers = slots >> _FILLER_BITS, slots & _FILLER_MASK
    starts = np.flatnonzero(np.diff(contexts, prepend=-1))
    sizes = np.diff(starts, append=len(slots))
    may_be_empty = np.repeat(fillers[starts] == _NO_FILLER, sizes)
    alternatives = np.repeat(sizes, sizes) - may_be_empty
    is_filled = fillers != _NO_FILLER
    is_replaced = is_filled & (alternatives > 1)

    def counts_of(what: int, chosen: Ints, fewest: int) -> _Counts:
        distinct, times = _tally(fillers[chosen])
        return _Counts(keys_of(what, distinct[times >= fewest], 0), times[times >= fewest])

    is_exchanged = is_replaced & (alternatives <= _MOST_FILLERS)
    exchanges = _find_exchanges(contexts[is_exchanged], fillers[is_exchanged])
    first, second, times = exchanges.T
    counts = [
        counts_of(SEEN, is_filled, fewest=2),
        counts_of(REPLACED, is_replaced, fewest=1),
        counts_of(DROPPED, is_filled & may_be_empty, fewest=1),
        _Counts(keys_of(EXCHANGED, first, second), times),
    ]
    return counts, exchanges


def _find_exchanges(contexts: Ints, fillers: Ints) -> Ints:
    """The pairs of fillers that share more than one context. A context's slots are adjacent, and few."""
    pairs = [
        (fillers[:-gap] << _PAIR_SHIFT | fillers[gap:])[contexts[:-gap] == contexts[gap:]]
        for gap in range(1, _MOST_FILLERS)
    ]
    distinct, times = _tally(np.concatenate(pairs))
    exchanges: Ints = np.stack([distinct >> _PAIR_SHIFT, distinct & _FILLER_MASK, times], axis=1)[times > 1]
    return exchanges


def keys_of(what: int, first: ArrayLike, second: ArrayLike) -> Ints:
    keys, seconds = (np.array(side, np.int64) for side in np.broadcast_arrays(first, second))
    _make_keys(what, keys, seconds)
    return keys


def make_statistics(counted: Counted, units: Ints, vectors: Floats) -> Statistics:
    """`units` are the `word_units` of the words whose vectors are rows 1 and on."""
    keys = np.concatenate([counted.keys, keys_of(VECTOR_ROW, units, 0)])
    counts = np.concatenate([counted.counts, np.arange(1, len(units) + 1)])
    table = np.zeros(1 << (2 * len(keys)).bit_length(), np.int64)
    _fill(table, keys << _COUNT_BITS | np.minimum(counts, _COUNT_MASK))
    return Statistics(table, vectors)


def word_units(words: Texts) -> Ints:
    """The `word_unit` of each of an array of strings."""
    units = np.empty(len(words), np.int64)
    codes = np.ascontiguousarray(words).view(np.int32)
    _word_units(codes.reshape(len(words), words.itemsize // codes.itemsize), units)
    return units


def exchange_edges(counted: Counted, edges: Edges) -> Edges:
    """New edges between those words of `edges` that replace each other in the list's names."""
    pairs, times = counted.exchanges[:, :2], counted.exchanges[:, 2]
    words = edges.source[edges.source_kind == Kind.WORD]
    # Sorted, so that the order of the edges does not choose between two words with one hash.
    words = np.unique(words[np.isin(word_units(words), pairs)])
    units, rows = np.unique(word_units(words), return_index=True)
    between_words = np.flatnonzero(np.isin(pairs, units).all(axis=1))
    commonest = between_words[np.argsort(-times[between_words], kind="stable")[:_MOST_LINKS]]
    left, right = words[rows[np.searchsorted(units, pairs[commonest].T)]]
    weights = times[commonest] / (times[commonest] + _HALF_WEIGHT_EXCHANGES)
    return Edges.between(Kind.WORD, left, Kind.WORD, right, weights)


def annotate(alphabet: Alphabet, statistics: Statistics, names: Names, threads: int | None = 1) -> Names:
    """Add each token's sound and surprise, in place. Doing so again changes nothing."""
    parallel(
        lambda rows: _annotate(alphabet, statistics, names.tokens, names.starts[rows.start : rows.stop + 1]),
        spans(len(names.starts) - 1, _NAMES_PER_TASK),
        threads,
    )
    return names


@kernel
def _scan(names: Names, rows: Ints, thinning: int, suffixes: Ints, pairs: Ints, slots: Ints) -> tuple[int, int]:
    """Write the names' pairs of neighbouring characters and their slots, and return how many there are of each."""
    pair_count = slot_count = 0
    for row in rows:
        name = names.tokens[names.starts[row] : names.starts[row + 1]]
        previous = 0
        for token in name:
            if not token & OPTIONAL:
                pairs[pair_count] = previous << _PAIR_SHIFT | code_of(token)
                pair_count, previous = pair_count + 1, code_of(token)
        slot_count = _add_slots(name, thinning, suffixes, slots, slot_count)
    return pair_count, slot_count


@inline
def _add_slots(name: Ints, thinning: int, suffixes: Ints, slots: Ints, slot_count: int) -> int:
    """Append one in `thinning` of the name's slots. A context is hashed from the content before its hole and after."""
    suffixes[len(name)] = 0
    for i in range(len(name) - 1, -1, -1):
        suffixes[i] = mix(suffixes[i + 1], code_of(name[i])) if is_content(name[i]) else suffixes[i + 1]
    prefix = 0
    for i in range(len(name) + 1):
        # A word could also follow the last one, so the end counts as the start of a word.
        at_end = i == len(name)
        token = WORD_START if at_end else name[i]
        if not is_content(token):
            continue
        for hole in range(_HOLES):
            if hole == _GAP and token & WORD_START:
                before, end, filler = prefix, i, _NO_FILLER
            elif hole == _WORD and token & WORD_START and not at_end:
                before, end = prefix, word_end(name, i)
                filler = word_unit(name, i, end)
            elif hole == _CHARACTER and not at_end and not token & (KNOWN | NUMBER) and not is_letter(token):
                # Another prefix keeps characters from sharing a context with words and gaps.
                before, end, filler = prefix + 1, i + 1, character_unit(name, i)
            else:
                continue
            context = mix(before, suffixes[end]) >> _FILLER_BITS
            # Thinning is unpredictable, so each slot is written and the count decides if it stays.
            slots[slot_count] = context << _FILLER_BITS | filler
            slot_count += context % _THINNING_RANGE * thinning < _THINNING_RANGE
        prefix = mix(prefix, code_of(token))
    return slot_count


@kernel
def _make_keys(what: int, firsts: Ints, seconds: Ints) -> None:
    """The keys replace `firsts`."""
    for i in range(len(firsts)):
        firsts[i] = _key(what, firsts[i], seconds[i])


@kernel
def _fill(table: Ints, items: Ints) -> None:
    for item in items:
        at = _first_probe(table, item >> _COUNT_BITS)
        while table[at]:
            at = (at + 1) & len(table) - 1
        table[at] = item


@kernel
def _word_units(words: Ints, units: Ints) -> None:
    """`words` is (words, longest) of code points, padded with zeros."""
    for i in range(len(units)):
        length = 0
        while length < words.shape[1] and words[i, length]:
            length += 1
        units[i] = word_unit(words[i], 0, length)


@inline
def _most_surprise(token: int) -> float:
    if not token & (KNOWN | NUMBER):
        return _MOST_SURPRISE
    if token & WORD_START:
        return _MOST_AT_KNOWN_START
    return _MOST_IN_NUMBER if token & NUMBER else _MOST_IN_KNOWN_WORD


@kernel
def _annotate(alphabet: Alphabet, statistics: Statistics, tokens: Ints, starts: Ints) -> None:
    """Surprise comes from a model of pairs of characters, mixed with one of single characters.

    Every count is read less one, so that a listed name is as surprising as it would be if it were not listed.
    """
    name_count, character_count = list_size(statistics)
    for row in range(len(starts) - 1):
        previous, previous_count = 0, name_count - 1
        for i in range(starts[row], starts[row + 1]):
            token, code = tokens[i] & (1 << ANNOTATION_SHIFT) - 1, code_of(tokens[i])
            traits, surprise = alphabet.traits[row_of(alphabet, token)], 0.0
            if not token & OPTIONAL:
                own_count = max(count_of(statistics, CHARACTER, code, 0) - 1, 0)
                pair_count = max(count_of(statistics, PAIR, previous, code) - 1, 0)
                alone = _CHANCE_OF_LETTER
                if not is_letter(token):
                    prior = _PRIOR_CHARACTERS * math.exp(-traits["rarity"])
                    alone = (own_count + prior) / (character_count + _PRIOR_CHARACTERS)
                successors = previous_count + _PRIOR_SUCCESSORS
                left_to_alone = 1 - _PAIR_SHARE * previous_count / successors
                surprise = -math.log(pair_count * _PAIR_SHARE / successors + alone * left_to_alone)
                previous, previous_count = code, own_count
            steps = int(_STEPS_PER_NAT * min(max(surprise, 0.0), _most_surprise(token)))
            tokens[i] = token | np.int64(traits["blurred"][0]) << _SOUND_SHIFT | steps << _SURPRISE_SHIFT
