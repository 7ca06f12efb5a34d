"""What a list teaches about itself: which strings are common in it, and which words tell its members apart.

Two listed names that differ in one word are two organisations, so the list is its own set of labelled negatives.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from alphaembed.embedding.alphabet import Alphabet, row_of
from alphaembed.names.fingerprints import fingerprints
from alphaembed.names.tokens import (
    ANNOTATION_SHIFT,
    CODE,
    FORM,
    KNOWN,
    MAX_NAME_LENGTH,
    NUMBER,
    OPTIONAL,
    WORD_START,
    Names,
    code_of,
    field_of,
    is_letter,
    word_end,
)
from graphs.edges import Edges, Kind, Texts
from graphs.kernels import Floats, Ints, inline, kernel, mix, parallel, prefetch, spans

# A longer list is represented by this many of its distinct names.
SAMPLE = 1 << 20
# What is counted. A unit is a word, or one character of an unknown word together with the next.
NAMES, CHARACTERS, CHARACTER, PAIR, SEEN, REPLACED, DROPPED, EXCHANGED, VECTOR_ROW = range(9)

_COUNT_BITS = 28
_COUNT = (1 << _COUNT_BITS) - 1
_UNIT_BITS = 27
_UNIT = (1 << _UNIT_BITS) - 1
# Only so many slots are compared; each is kept or left out for all names alike.
_MOST_SLOTS = 2_000_000
# A slot with more fillers than this takes anything, as a place or a number does, and pairs nothing in particular.
_MOST_FILLERS = 12
_MOST_LINKS = 10_000
_SOUND_SHIFT, _SURPRISE_SHIFT = ANNOTATION_SHIFT, ANNOTATION_SHIFT + 10
_MOST_SURPRISE = 14.0


class Statistics(NamedTuple):
    # A hash table whose slots hold a key above a count.
    counts: Ints
    # The graph's vectors of the words that replace each other, by VECTOR_ROW; row 0 is zeros.
    vectors: Floats


class Counted(NamedTuple):
    """Keys and their counts, and the pairs of units that replace each other, as (pairs, 3) with how often."""

    keys: Ints
    counts: Ints
    exchanges: Ints


@inline
def _key(what: int, first: int, second: int) -> int:
    return int(mix(first << 4 | what, second)) >> _COUNT_BITS | 1


@inline
def count_of(statistics: Statistics, what: int, first: int, second: int) -> int:
    return count_at(statistics, _key(what, first, second))


@inline
def expect(statistics: Statistics, what: int, first: int, second: int) -> int:
    """Start loading a count, and return its key for `count_at`."""
    key = _key(what, first, second)
    prefetch(statistics.counts, key >> 1 & len(statistics.counts) - 1)
    return key


@inline
def count_at(statistics: Statistics, key: int) -> int:
    table = statistics.counts
    slot = key >> 1 & len(table) - 1
    while table[slot] and table[slot] >> _COUNT_BITS != key:
        slot = (slot + 1) & len(table) - 1
    return int(table[slot] & _COUNT)


@inline
def word_unit(name: Ints, begin: int, end: int) -> int:
    digest = 0
    for i in range(begin, end):
        if not name[i] & OPTIONAL:
            digest = mix(digest, code_of(name[i]))
    return digest & _UNIT | 1


@inline
def character_unit(name: Ints, at: int) -> int:
    return int(mix(-code_of(name[at]), code_of(name[at + 1]) if at + 1 < len(name) else 0)) & _UNIT | 1


@inline
def sound_of(token: int) -> int:
    """The blurred syllable of an annotated token's usual reading."""
    return token >> _SOUND_SHIFT & 1023


@inline
def surprise_of(token: int) -> float:
    """How much an annotated token tells in this list, in nats, given the character before it."""
    return (token >> _SURPRISE_SHIFT) * 0.125


def count(names: Names, threads: int | None) -> Counted:
    """The same for the same distinct names, whatever their order."""
    hashes, rows = np.unique(fingerprints(names)[0], return_index=True)
    rows = np.sort(rows[hashes != 0][:SAMPLE])
    lengths = np.diff(names.starts)[rows]
    thinning = 1 + int(lengths.sum()) // _MOST_SLOTS

    def scan(part: slice) -> tuple[Ints, Ints]:
        size = int(lengths[part].sum())
        pairs, slots = np.empty(size, np.int64), np.empty(3 * size + len(lengths[part]), np.int64)
        ends = _scan(names, rows[part], thinning, np.empty(MAX_NAME_LENGTH + 1, np.int64), pairs, slots)
        return pairs[: ends[0]].copy(), slots[: ends[1]].copy()

    scanned = parallel(scan, spans(len(rows), 1 << 15) or [slice(0)], threads)
    (pairs, repeats), (slots, _) = parallel(
        lambda parts: _tally(np.concatenate(parts)), zip(*scanned, strict=True), threads
    )
    characters = np.bincount(pairs & CODE, repeats, 1).astype(np.int64)
    codes = np.flatnonzero(characters)
    # A name's own pairs say nothing about it, so every count is read less one, and a pair seen once is not kept.
    pairs, repeats = pairs[repeats > 1], repeats[repeats > 1]
    parts: list[tuple[Any, ...]] = [
        (NAMES, [0], 0, [len(rows)]),
        (CHARACTERS, [0], 0, [characters.sum()]),
        (CHARACTER, codes, 0, characters[codes]),
        (PAIR, pairs >> 32, pairs & CODE, repeats),
    ]

    contexts, units = slots >> _UNIT_BITS, slots & _UNIT
    firsts = np.flatnonzero(np.diff(contexts, prepend=-1))
    sizes = np.diff(firsts, append=len(slots))
    droppable = np.repeat(units[firsts] == 0, sizes)
    fillers = np.repeat(sizes, sizes) - droppable
    for what, chosen in (
        (SEEN, units > 0),
        (REPLACED, (units > 0) & (fillers > 1)),
        (DROPPED, (units > 0) & droppable),
    ):
        distinct, times = _tally(units[chosen])
        parts.append((what, distinct[times > (what == SEEN)], 0, times[times > (what == SEEN)]))
    rivals = (units > 0) & (fillers > 1) & (fillers <= _MOST_FILLERS)
    contexts, units = contexts[rivals], units[rivals]
    exchanged, times = _tally(
        np.concatenate(
            [(units[:-gap] << 32 | units[gap:])[contexts[:-gap] == contexts[gap:]] for gap in range(1, _MOST_FILLERS)]
        )
    )
    exchanges = np.stack([exchanged >> 32, exchanged & _UNIT, times], axis=1)[times > 1]
    parts.append((EXCHANGED, *exchanges.T))
    return Counted(
        np.concatenate([keys_of(*part[:3]) for part in parts]), np.concatenate([part[3] for part in parts]), exchanges
    )


def _tally(values: Ints) -> tuple[Ints, Ints]:
    return np.unique(values, return_counts=True)


def keys_of(what: int, first: Any, second: Any) -> Ints:
    keys, others = (np.array(side, np.int64) for side in np.broadcast_arrays(first, second))
    _make_keys(what, keys, others)
    return keys


def make_statistics(counted: Counted, units: Ints, vectors: Floats) -> Statistics:
    """`units` are the words whose vectors are rows 1 and on."""
    keys = np.concatenate([counted.keys, keys_of(VECTOR_ROW, units, 0)])
    counts = np.concatenate([counted.counts, np.arange(1, len(units) + 1)])
    table = np.zeros(1 << (2 * len(keys)).bit_length(), np.int64)
    _fill(table, keys << _COUNT_BITS | np.minimum(counts, _COUNT))
    return Statistics(table, vectors)


def word_units(words: Texts) -> Ints:
    units = np.empty(len(words), np.int64)
    _word_units(np.ascontiguousarray(words).view(np.int32).reshape(len(words), words.itemsize // 4), units)
    return units


def exchange_edges(counted: Counted, edges: Edges) -> Edges:
    """Links the words of these edges that replace or shorten each other in the list's names."""
    words = edges.source[edges.source_kind == Kind.WORD]
    # Sorted, so that the order of the edges does not choose between two words with one hash.
    words = np.unique(words[np.isin(word_units(words), counted.exchanges[:, :2])])
    units, rows = np.unique(word_units(words), return_index=True)
    pairs = counted.exchanges[np.isin(counted.exchanges[:, :2], units).all(axis=1)]
    pairs = pairs[np.argsort(-pairs[:, 2], kind="stable")[:_MOST_LINKS]]
    left, right = words[rows[np.searchsorted(units, pairs[:, :2].T)]]
    return Edges.between(Kind.WORD, left, Kind.WORD, right, pairs[:, 2] / (pairs[:, 2] + 10))


def annotate(alphabet: Alphabet, statistics: Statistics, names: Names, threads: int | None = 1) -> Names:
    """Add each token's sound and surprise, in place."""
    parallel(
        lambda rows: _annotate(alphabet, statistics, names.tokens, names.starts[rows.start : rows.stop + 1]),
        spans(len(names.starts) - 1, 1 << 15),
        threads,
    )
    return names


@kernel
def _scan(names: Names, rows: Ints, thinning: int, after: Ints, pairs: Ints, slots: Ints) -> tuple[int, int]:
    """Write each pair of neighbours, and each slot: the rest of the name above the unit that fills it, or 0."""
    paired = filled = 0
    for row in rows:
        name = names.tokens[names.starts[row] : names.starts[row + 1]]
        after[len(name)] = 0
        for i in range(len(name) - 1, -1, -1):
            skipped = name[i] & OPTIONAL or field_of(name[i]) == FORM
            after[i] = after[i + 1] if skipped else mix(after[i + 1], code_of(name[i]))
        before = previous = 0
        for i in range(len(name) + 1):
            token = name[i] if i < len(name) else WORD_START
            if token & OPTIONAL:
                continue
            if i < len(name):
                pairs[paired], previous = previous << 32 | code_of(token), code_of(token)
                paired += 1
            if field_of(token) == FORM:
                continue
            for kind in range(3):
                if kind == 0 and token & WORD_START:
                    end, unit = i, 0
                elif kind == 1 and token & WORD_START and i < len(name):
                    end = word_end(name, i)
                    unit = word_unit(name, i, end)
                elif kind == 2 and i < len(name) and not token & (KNOWN | NUMBER) and not is_letter(token):
                    end, unit = i + 1, character_unit(name, i)
                else:
                    continue
                context = mix(before + (kind == 2), after[end]) >> _UNIT_BITS
                slots[filled] = context << _UNIT_BITS | unit
                filled += (context & 0xFFFF) * thinning < 0x10000
            before = mix(before, code_of(token))
    return paired, filled


@kernel
def _make_keys(what: int, first: Ints, second: Ints) -> None:
    for i in range(len(first)):
        first[i] = _key(what, first[i], second[i])


@kernel
def _fill(table: Ints, items: Ints) -> None:
    for item in items:
        slot = item >> _COUNT_BITS + 1 & len(table) - 1
        while table[slot]:
            slot = (slot + 1) & len(table) - 1
        table[slot] = item


@kernel
def _word_units(words: Ints, units: Ints) -> None:
    for i in range(len(units)):
        size = 0
        while size < words.shape[1] and words[i, size]:
            size += 1
        units[i] = word_unit(words[i], 0, size)


@kernel
def _annotate(alphabet: Alphabet, statistics: Statistics, tokens: Ints, starts: Ints) -> None:
    names, characters = count_of(statistics, NAMES, 0, 0), count_of(statistics, CHARACTERS, 0, 0)
    for row in range(len(starts) - 1):
        previous, chances = 0, names - 1
        for i in range(starts[row], starts[row + 1]):
            token, code = tokens[i] & (1 << ANNOTATION_SHIFT) - 1, code_of(tokens[i])
            traits, surprise = alphabet.traits[row_of(alphabet, token)], 0.0
            if not token & OPTIONAL:
                # A short list says little, so how common the character is in brands at large fills in.
                seen = max(count_of(statistics, CHARACTER, code, 0) - 1, 0)
                alone = 0.08 if is_letter(token) else (seen + 3000 * math.exp(-traits["rarity"])) / (characters + 3000)
                following = max(count_of(statistics, PAIR, previous, code) - 1, 0) * 0.9 / (chances + 8)
                surprise = -math.log(following + alone * (1 - 0.9 * chances / (chances + 8)))
                if token & (KNOWN | NUMBER):
                    surprise = min(surprise, 7.0 if token & WORD_START else 2.0 if token & NUMBER else 0.5)
                previous, chances = code, seen
            eighths = int(8 * min(max(surprise, 0.0), _MOST_SURPRISE))
            tokens[i] = token | np.int64(traits["blurred"][0]) << _SOUND_SHIFT | eighths << _SURPRISE_SHIFT
