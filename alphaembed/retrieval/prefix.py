"""Completes half-typed names, in characters or pinyin, the most prominent first.

A key packs the first few syllables of a name, or of its brand, above the name's rank. Syllables are numbered in
alphabetical order, so whatever has been typed is a few ranges of the sorted keys. Keys are sorted in tiers of rank,
each larger than the last, so that a short query stops after the first.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from alphaembed.embedding.alphabet import MAX_SYLLABLE_LENGTH, READINGS, Alphabet, row_of
from alphaembed.names.kinds import GROUP, STOCK
from alphaembed.names.tokens import (
    AFTER_BREAK,
    BRANCH,
    BRAND,
    COUNTRY,
    GENERIC,
    OPTIONAL,
    REGION,
    Names,
    code_of,
    field_of,
    is_letter,
    kind_of,
)
from graphs.kernels import Floats, Ints, bit_length, inline, kernel, mix
from graphs.readings import readings_of, syllables

_KEYED, _SOUND_BITS, _RANK_BITS = 4, 9, 27
_RANK = (1 << _RANK_BITS) - 1
# A letter, a digit or a character with no reading is numbered after the syllables.
_UNSPOKEN, _UNSPOKEN_KINDS = 448, 64
_FIRST_TIER, _TIER_GROWTH = 512, 6
# A query looks at no more keys and ranges than this, and completes only so many tokens.
_MOST_KEYS, _MOST_RANGES, _LONGEST = 1024, 64, 62
# A name's key leaves out the suffix of its place, which a query may have.
_SUFFIXES = tuple(map(ord, "省市县区第"))
# The characters that names often read in another way than the usual one.
_POLYPHONES = "行重长厦乐都藏蚌朝调传曾单番会参便弹莞泊柏什地的得兴沈解仇查朴区尉蔚枞涡浚泌铅荥筠犍珲称模着薄"
_POLYPHONE_CODES = tuple(map(ord, _POLYPHONES))


class Prefixes(NamedTuple):
    keys: Ints
    # Where each tier begins in `keys`, and where the last ends.
    tiers: Ints
    # By rank: the entry, and its prominence, by which the parts of a list are merged.
    entries: Ints
    prominence: Ints


class Sounds(NamedTuple):
    # (syllables, letters), ending in zeros.
    letters: Ints
    # By letter, the first syllable that begins with it or a later one.
    firsts: Ints
    # (syllables, a few): the syllable, then the usual readings of characters that can be read so: hang finds 行 (xing).
    filed_under: Ints
    # Of the syllables for 省 and 市.
    suffixes: tuple[int, int]


@cache
def _sounds() -> Sounds:
    numbers = syllables()
    letters = np.array(["", *numbers], f"U{MAX_SYLLABLE_LENGTH + 1}").view(np.int32).reshape(len(numbers) + 1, -1)
    filed = [[number] for number in range(len(letters))]
    for character in _POLYPHONES:
        usual, *others = [numbers.get(reading[:-1], 0) for reading in readings_of(character)]
        for other in others:
            filed[other] += [usual] * (usual not in filed[other])
    firsts = np.searchsorted(letters[:, 0], np.arange(ord("a"), ord("z") + 2))
    return Sounds(
        letters, firsts, np.array([[*each, 0, 0, 0][:4] for each in filed]), (numbers["sheng"], numbers["shi"])
    )


def make_prefixes(alphabet: Alphabet, names: Names, obscurity: Floats) -> Prefixes:
    count = len(obscurity)
    keys, brands, merits = np.zeros((count, 2), np.int64), np.zeros(count, np.int64), np.zeros(count, np.float32)
    _describe(alphabet, names, keys, brands, merits)
    prominence = np.rint(8 * (merits + _fame(brands, merits, obscurity))).clip(-127, 127).astype(np.int8)
    entries = np.argsort(-prominence, kind="stable")
    keys = keys[entries]
    keys = np.where(keys, keys | np.arange(count)[:, None], 0)
    tiers, begin, size = [], 0, _FIRST_TIER
    while begin < count:
        tier = keys[begin : begin + size]
        tiers.append(np.sort(tier[tier > 0]))
        begin, size = begin + size, size * _TIER_GROWTH
    bounds = np.cumsum([0, *map(len, tiers)])
    return Prefixes(
        np.concatenate([np.zeros(0, np.int64), *tiers]), bounds, entries.astype(np.int32), prominence[entries]
    )


def without_entries(prefixes: Prefixes, hidden: Ints) -> Prefixes:
    """Less the keys of the flagged entries, which spell their first syllables."""
    gone = np.flatnonzero(hidden[prefixes.entries][prefixes.keys & _RANK])
    if not len(gone):
        return prefixes
    tiers = prefixes.tiers - np.searchsorted(gone, prefixes.tiers)
    return prefixes._replace(keys=np.delete(prefixes.keys, gone), tiers=tiers)


def _fame(brands: Ints, merits: Floats, obscurity: Floats) -> Floats:
    """From a company's branches, and from the other weighty companies that bear its brand."""
    weighty = np.flatnonzero((merits > -0.25) & (brands != 0))
    _, family, sizes = np.unique(brands[weighty], return_inverse=True, return_counts=True)
    fame = 10 * (1 - obscurity)
    fame[weighty] += 0.6 * np.log(sizes[family].clip(max=8))
    return fame


def completions(
    alphabet: Alphabet, prefixes: Prefixes, names: Names, hidden: Ints, queries: Names, count: int
) -> tuple[Ints, Floats]:
    """(queries, count) entries, best first and padded with -1, and the prominence of each, which falls along a row.

    `hidden` is empty, or flags the entries to pass over.
    """
    ranks = np.full((len(queries.starts) - 1, count), -1)
    scratch = (
        np.empty((_MOST_RANGES, 2), np.int64),
        np.empty((8 * _MOST_RANGES, 3), np.int64),
        np.empty(_MOST_KEYS, np.int64),
    )
    _complete(alphabet, _sounds(), prefixes, names, hidden, queries, *scratch, ranks)
    return np.where(ranks < 0, ranks, prefixes.entries[ranks]), prefixes.prominence[ranks] - np.arange(count) / 2048


@inline
def _sound(alphabet: Alphabet, token: int) -> int:
    spoken = int(alphabet.traits[row_of(alphabet, token)]["sounds"][0]) if code_of(token) > 127 else 0
    return spoken or _UNSPOKEN + code_of(token) % _UNSPOKEN_KINDS


@inline
def _shift(depth: int) -> int:
    """Of the last of `depth` syllables in a key."""
    return _RANK_BITS + (_KEYED - depth) * _SOUND_BITS


@inline
def _key(alphabet: Alphabet, name: Ints) -> int:
    key = depth = 0
    for token in name:
        if depth < _KEYED and not token & OPTIONAL:
            depth += 1
            key |= _sound(alphabet, token) << _shift(depth)
    return key


@inline
def _brand_start(name: Ints) -> int:
    at = 0
    while at < len(name) - 1 and field_of(name[at]) == REGION:
        at += 1
    return at


@kernel
def _describe(alphabet: Alphabet, names: Names, keys: Ints, brands: Ints, merits: Floats) -> None:
    """Each name's keys, a hash of its brand, and the standing that its wording shows."""
    for row in range(len(keys)):
        name = names.tokens[names.starts[row] : names.starts[row + 1]]
        start, kinds, brand = _brand_start(name), 0, 0
        keys[row, 0], keys[row, 1] = _key(alphabet, name), _key(alphabet, name[start:]) if start else 0
        for token in name:
            kinds |= 1 << kind_of(token)
            brand = mix(brand, code_of(token)) if field_of(token) == BRAND and not token & GENERIC else brand
        # The registry lets only large companies be named for the country, or for no place at all.
        national = start == 0 or name[0] & COUNTRY > 0
        merit = 1.5 * national + 2.0 * (kinds & STOCK > 0) + 0.5 * (kinds & GROUP > 0)
        is_branch = field_of(name[-1]) == BRANCH
        brands[row], merits[row] = brand, (-10.5 if is_branch else merit) - len(name) / 24


@inline
def _spelt(sounds: Sounds, syllable: int, query: Ints, at: int) -> int:
    """Where the query goes on after this syllable, or -1. The last one may be half typed."""
    for i in range(MAX_SYLLABLE_LENGTH + 1):
        letter = sounds.letters[syllable, i]
        if not letter or at + i == len(query):
            return at + i if i else -1
        typed = code_of(query[at + i])
        if (typed != letter and not (typed == ord("u") and letter == ord("v"))) or (i and query[at + i] & AFTER_BREAK):
            return -1
    return -1


@inline
def _begins(alphabet: Alphabet, sounds: Sounds, name: Ints, query: Ints) -> bool:
    reached = 1  # as a bit set, how much of the query the name so far can account for
    for token in name:
        left, reached = reached, reached if token & OPTIONAL else 0
        while left:
            at = bit_length(left) - 1
            left ^= 1 << at
            if code_of(query[at]) == code_of(token):
                reached |= 2 << at
            elif query[at] & OPTIONAL and at + 1 < len(query):
                left |= 2 << at
            elif is_letter(query[at]) and code_of(token) > 127:
                for reading in range(READINGS if code_of(token) in _POLYPHONE_CODES else 1):
                    end = _spelt(sounds, alphabet.traits[row_of(alphabet, token)]["sounds"][reading], query, at)
                    reached |= 1 << end if end > 0 else 0
        if reached >> len(query) or not reached:
            break
    return reached >> len(query) > 0


@inline
def _push(stack: Ints, size: int, at: int, depth: int, key: int) -> int:
    if size < len(stack):
        stack[size, 0], stack[size, 1], stack[size, 2] = at, depth, key
    return min(size + 1, len(stack))


@inline
def _plan(alphabet: Alphabet, sounds: Sounds, query: Ints, stack: Ints, ranges: Ints) -> int:
    """Write the first and last key of each way to read the query, and return how many there are."""
    size, count, steps = _push(stack, 0, 0, 0, 0), 0, 0
    while size and count < len(ranges) and steps < len(stack):
        size, steps = size - 1, steps + 1
        at, depth, key = stack[size, 0], stack[size, 1], stack[size, 2]
        if at == len(query) or depth == _KEYED:
            # Syllables that begin alike are neighbours, so their ranges join.
            last = key | (1 << _shift(depth)) - 1
            if count and ranges[count - 1, 0] == last + 1:
                ranges[count - 1, 0] = key
            else:
                ranges[count, 0], ranges[count, 1] = key, last
                count += 1
            continue
        token, shift = query[at], _shift(depth + 1)
        size = _push(stack, size, at + 1, depth + 1, key | _sound(alphabet, token) << shift)
        if token & OPTIONAL or (depth >= 2 and code_of(token) in _SUFFIXES):
            size = _push(stack, size, at + 1, depth, key)
        letter = code_of(token) - ord("a")
        for option in range(sounds.filed_under.shape[1] if is_letter(token) else 0):
            for syllable in range(sounds.firsts[letter], sounds.firsts[letter + 1]):
                filed = sounds.filed_under[syllable, option]
                end = _spelt(sounds, syllable, query, at) if filed else -1
                if end > 0:
                    size = _push(stack, size, end, depth + 1, key | filed << shift)
                    if depth >= 2 and filed in sounds.suffixes and not sounds.letters[syllable, end - at]:
                        size = _push(stack, size, end, depth, key)
    return count


@inline
def _first_from(keys: Ints, low: int, high: int, key: int) -> int:
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if keys[middle] < key else (low, middle)
    return low


@inline
def _sift(heap: Ints, size: int, at: int) -> None:
    while 2 * at + 1 < size:
        child = 2 * at + 2 if 2 * at + 2 < size and heap[2 * at + 2] < heap[2 * at + 1] else 2 * at + 1
        if heap[at] <= heap[child]:
            break
        heap[at], heap[child], at = heap[child], heap[at], child


@kernel
def _complete(
    alphabet: Alphabet,
    sounds: Sounds,
    prefixes: Prefixes,
    names: Names,
    hidden: Ints,
    queries: Names,
    ranges: Ints,
    stack: Ints,
    heap: Ints,
    ranks: Ints,
) -> None:
    keys = prefixes.keys
    for row in range(len(ranks)):
        query = queries.tokens[queries.starts[row] : queries.starts[row + 1]]
        count = _plan(alphabet, sounds, query, stack, ranges) if 0 < len(query) <= _LONGEST else 0
        filled, room, previous = 0, len(heap), -1
        for tier in range(len(prefixes.tiers) - 1):
            size, end = 0, prefixes.tiers[tier + 1]
            for i in range(count if filled < ranks.shape[1] else 0):
                at = _first_from(keys, prefixes.tiers[tier], end, ranges[i, 0])
                while at < end and keys[at] <= ranges[i, 1] and size < room:
                    heap[size] = keys[at] & _RANK
                    size, at = size + 1, at + 1
            room -= size
            for at in range(size // 2 - 1, -1, -1):
                _sift(heap, size, at)
            while size and filled < ranks.shape[1]:
                rank, size = heap[0], size - 1
                heap[0] = heap[size]
                _sift(heap, size, 0)
                entry = prefixes.entries[rank]
                name = names.tokens[names.starts[entry] : names.starts[entry + 1]]
                if rank != previous and not (len(hidden) and hidden[entry]):
                    for start in (0, _brand_start(name)):
                        if rank != previous and _begins(alphabet, sounds, name[start:], query):
                            ranks[row, filled], previous = rank, rank
                            filled += 1
