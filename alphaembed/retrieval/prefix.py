"""Completes half-typed names, in characters or pinyin, the most prominent first.

A key packs the first few syllables of a name, or of its brand (high bits), and the name's rank by prominence (low
bits). Syllables are numbered in alphabetical order, so whatever has been typed is a few ranges of the sorted keys. Keys
are sorted in tiers of rank, each larger than the last, so that a short query stops after the first. A key says only how
a name sounds, so each name that it finds is then checked against the query.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from alphaembed.embedding.alphabet import MAX_SYLLABLE_LENGTH, READINGS, Alphabet, code_points, row_of
from alphaembed.embedding.pinyin import letter_number
from alphaembed.names.kinds import GROUP, STOCK
from alphaembed.names.tokens import (
    AFTER_BREAK,
    ASCII_END,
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
    kinds_in,
)
from graphs.kernels import Floats, Ints, bit_length, inline, kernel, mix
from graphs.readings import readings_of, syllables

_KEYED_SOUNDS, _SOUND_BITS, _RANK_BITS = 4, 9, 27
_RANK_MASK = (1 << _RANK_BITS) - 1
# The columns of a name's keys. It has no second key if it begins with its brand.
_FROM_START, _FROM_BRAND = range(2)
# A letter, a digit or a character with no reading shares one of this many sounds, numbered after the syllables.
_UNSPOKEN_SOUNDS = 64
_FIRST_UNSPOKEN = (1 << _SOUND_BITS) - _UNSPOKEN_SOUNDS
_FIRST_TIER, _TIER_GROWTH = 512, 6

# A query looks at no more keys and ranges than this, and takes no more steps to find its ranges.
_MOST_KEYS, _MOST_RANGES, _MOST_STEPS = 1024, 64, 512
# A longer query is not completed, so that a set of positions in it fits in an int64.
_LONGEST_QUERY = 62
# The columns of the ranges of keys, both inclusive.
_FIRST_KEY, _LAST_KEY = range(2)
# The columns of the stack of partial readings: the query's next token, the number of sounds so far, and their key.
_AT, _DEPTH, _KEY = range(3)
_NO_MATCH = -1

# A key leaves out the suffix of a place, which a query may have after the place's two characters or more.
_SUFFIXES, _SHORTEST_PLACE = tuple(map(ord, "省市县区第")), 2
# The characters that names often read in another way than the usual one.
_POLYPHONES = "行重长厦乐都藏蚌朝调传曾单番会参便弹莞泊柏什地的得兴沈解仇查朴区尉蔚枞涡浚泌铅荥筠犍珲称模着薄"
_POLYPHONE_CODES = tuple(map(ord, _POLYPHONES))
_MOST_KEYED_AS = 4

# Prominence is the sum of these, set by trial. The registry lets only large companies be named for the country, or for
# no place at all. A branch comes after every head office, however many branches its company has.
_NATIONAL, _JOINT_STOCK, _GROUP, _BRANCH, _MANY_BRANCHES = 1.5, 2.0, 0.5, -10.5, 10
_TOKENS_PER_POINT = 24
# A company whose wording earns more than the first gains by the log of how many such companies share its brand.
_LARGE_COMPANY, _SHARED_BRAND, _MOST_SHARING = -0.25, 0.6, 8
# Prominence is stored as an int8. A completion then loses a little for each slot, never as much as one step.
_STEPS_PER_POINT, _SLOTS_PER_STEP = 8, 2048


class Prefixes(NamedTuple):
    keys: Ints
    # Where each tier begins in `keys`, and where the last ends.
    tiers: Ints
    # By rank: the entry, and its prominence, by which the parts of a list are merged.
    entries: Ints
    prominence: Ints


class _Pinyin(NamedTuple):
    # (syllables, letters), each ending in zeros.
    letters: Ints
    # By letter, the first syllable that begins with it or a later one.
    first_syllables: Ints
    # (syllables, _MOST_KEYED_AS), padded with zeros: the syllable, and then the usual readings of the polyphones that
    # can be read so. Keys hold usual readings, so this is how "hang" finds 行 (xing).
    keyed_as: Ints
    # The syllables of 省 and 市.
    suffixes: tuple[int, int]


class _Scratch(NamedTuple):
    ranges: Ints
    stack: Ints
    # The ranks that one tier has within the ranges.
    heap: Ints


def make_prefixes(alphabet: Alphabet, names: Names, obscurity: Floats) -> Prefixes:
    count = len(obscurity)
    keys, brands, standing = np.zeros((count, 2), np.int64), np.zeros(count, np.int64), np.zeros(count, np.float32)
    _describe(alphabet, names, keys, brands, standing)
    points = standing + _fame(brands, standing, obscurity)
    prominence = np.rint(_STEPS_PER_POINT * points).clip(-127, 127).astype(np.int8)
    entries = np.argsort(-prominence, kind="stable")
    keys = keys[entries]
    keys = np.where(keys, keys | np.arange(count)[:, None], 0)

    tiers, begin, size = [], 0, _FIRST_TIER
    while begin < count:
        tier = keys[begin : begin + size]
        tiers.append(np.sort(tier[tier > 0]))
        begin, size = begin + size, size * _TIER_GROWTH
    return Prefixes(
        keys=np.concatenate([np.zeros(0, np.int64), *tiers]),
        tiers=np.cumsum([0, *map(len, tiers)]),
        entries=entries.astype(np.int32),
        prominence=prominence[entries],
    )


def without_entries(prefixes: Prefixes, hidden: Ints) -> Prefixes:
    """Erase the keys of the flagged entries, which would give away their first syllables."""
    erased = np.flatnonzero(hidden[prefixes.entries][prefixes.keys & _RANK_MASK])
    if not len(erased):
        return prefixes
    tiers = prefixes.tiers - np.searchsorted(erased, prefixes.tiers)
    return prefixes._replace(keys=np.delete(prefixes.keys, erased), tiers=tiers)


def completions(
    alphabet: Alphabet, prefixes: Prefixes, names: Names, hidden: Ints, queries: Names, count: int
) -> tuple[Ints, Floats]:
    """(queries, count) entries, best first and padded with -1, and the prominence of each, which falls along a row.

    `hidden` is empty, or flags the entries to pass over.
    """
    ranks = np.full((len(queries.starts) - 1, count), -1)
    scratch = _Scratch(
        ranges=np.empty((_MOST_RANGES, 2), np.int64),
        stack=np.empty((_MOST_STEPS, 3), np.int64),
        heap=np.empty(_MOST_KEYS, np.int64),
    )
    _complete(alphabet, _pinyin(), prefixes, names, hidden, queries, scratch, ranks)
    entries = np.where(ranks < 0, ranks, prefixes.entries[ranks])
    return entries, prefixes.prominence[ranks] - np.arange(count) / _SLOTS_PER_STEP


@cache
def _pinyin() -> _Pinyin:
    numbers = syllables()
    letters = code_points(["", *numbers], MAX_SYLLABLE_LENGTH + 1)
    keyed_as = [[number] for number in range(len(letters))]
    for character in _POLYPHONES:
        usual, *others = [numbers.get(with_tone[:-1], 0) for with_tone in readings_of(character)]
        for other in others:
            if usual not in keyed_as[other]:
                keyed_as[other].append(usual)
    return _Pinyin(
        letters,
        first_syllables=np.searchsorted(letters[:, 0], np.arange(ord("a"), ord("z") + 2)),
        keyed_as=np.array([(each + [0] * _MOST_KEYED_AS)[:_MOST_KEYED_AS] for each in keyed_as]),
        suffixes=(numbers["sheng"], numbers["shi"]),
    )


def _fame(brands: Ints, standing: Floats, obscurity: Floats) -> Floats:
    """The prominence that a company has from its branches, and from the other large companies that bear its brand."""
    large = np.flatnonzero((standing > _LARGE_COMPANY) & (brands != 0))
    _, brand_numbers, sharing = np.unique(brands[large], return_inverse=True, return_counts=True)
    fame = _MANY_BRANCHES * (1 - obscurity)
    fame[large] += _SHARED_BRAND * np.log(sharing[brand_numbers].clip(max=_MOST_SHARING))
    return fame


@kernel
def _describe(alphabet: Alphabet, names: Names, keys: Ints, brands: Ints, standing: Floats) -> None:
    """Write each name's keys without their rank, a hash of its brand, and its standing."""
    for row in range(len(keys)):
        name = names.tokens[names.starts[row] : names.starts[row + 1]]
        brand_begin = _after_region(name)
        keys[row, _FROM_START] = _key(alphabet, name)
        if brand_begin:
            keys[row, _FROM_BRAND] = _key(alphabet, name[brand_begin:])
        for token in name:
            if field_of(token) == BRAND and not token & GENERIC:
                brands[row] = mix(brands[row], code_of(token))
        standing[row] = _standing(name, brand_begin) - len(name) / _TOKENS_PER_POINT


@inline
def _standing(name: Ints, brand_begin: int) -> float:
    """The prominence that a name's wording shows."""
    if field_of(name[-1]) == BRANCH:
        return _BRANCH
    kinds, points = kinds_in(name), 0.0
    if brand_begin == 0 or name[0] & COUNTRY:
        points += _NATIONAL
    if kinds & STOCK:
        points += _JOINT_STOCK
    if kinds & GROUP:
        points += _GROUP
    return points


@inline
def _after_region(name: Ints) -> int:
    at = 0
    while at < len(name) - 1 and field_of(name[at]) == REGION:
        at += 1
    return at


@inline
def _sound(alphabet: Alphabet, token: int) -> int:
    syllable = int(alphabet.traits[row_of(alphabet, token)]["sounds"][0]) if code_of(token) >= ASCII_END else 0
    return syllable or _FIRST_UNSPOKEN + code_of(token) % _UNSPOKEN_SOUNDS


@inline
def _shift(depth: int) -> int:
    """Where in a key the last of its first `depth` sounds is."""
    return _RANK_BITS + (_KEYED_SOUNDS - depth) * _SOUND_BITS


@inline
def _key(alphabet: Alphabet, name: Ints) -> int:
    key = depth = 0
    for token in name:
        if depth < _KEYED_SOUNDS and not token & OPTIONAL:
            depth += 1
            key |= _sound(alphabet, token) << _shift(depth)
    return key


@kernel
def _complete(
    alphabet: Alphabet,
    pinyin: _Pinyin,
    prefixes: Prefixes,
    names: Names,
    hidden: Ints,
    queries: Names,
    scratch: _Scratch,
    ranks: Ints,
) -> None:
    """Fill `ranks`, which is (queries, count) and starts as all -1. A heap sorts only as many as are needed."""
    heap, wanted = scratch.heap, ranks.shape[1]
    for row in range(len(ranks)):
        query = queries.tokens[queries.starts[row] : queries.starts[row + 1]]
        if not 0 < len(query) <= _LONGEST_QUERY:
            continue
        ranges = scratch.ranges[: _find_ranges(alphabet, pinyin, query, scratch.stack, scratch.ranges)]
        filled, keys_left = 0, _MOST_KEYS
        for tier in range(len(prefixes.tiers) - 1):
            if filled == wanted:
                break
            size = _heap_ranks(prefixes.keys[prefixes.tiers[tier] : prefixes.tiers[tier + 1]], ranges, heap[:keys_left])
            keys_left -= size
            while size and filled < wanted:
                rank, size = heap[0], size - 1
                heap[0] = heap[size]
                _sift_down(heap, size, 0)
                entry = prefixes.entries[rank]
                is_repeat = filled > 0 and ranks[row, filled - 1] == rank  # both its keys may be in range
                if is_repeat or (len(hidden) and hidden[entry]):
                    continue
                name = names.tokens[names.starts[entry] : names.starts[entry + 1]]
                for begin in (0, _after_region(name)):
                    if _begins_with(alphabet, pinyin, name[begin:], query):
                        ranks[row, filled] = rank
                        filled += 1
                        break


@inline
def _after_syllable(pinyin: _Pinyin, syllable: int, query: Ints, at: int) -> int:
    """Where the query goes on if it spells this syllable at `at`, or _NO_MATCH. Its last one may be half typed."""
    for i in range(MAX_SYLLABLE_LENGTH + 1):
        letter = pinyin.letters[syllable, i]
        if not letter or at + i == len(query):
            return at + i if i else _NO_MATCH
        typed = code_of(query[at + i])
        is_same = typed == letter or (typed == ord("u") and letter == ord("v"))  # ü is spelt v, and also typed as u
        if not is_same or (i and query[at + i] & AFTER_BREAK):
            return _NO_MATCH
    return _NO_MATCH


@inline
def _begins_with(alphabet: Alphabet, pinyin: _Pinyin, name: Ints, query: Ints) -> bool:
    """深圳市腾讯 begins with 深圳腾 and with "shenzhenten", but not with the homophone 深圳藤.

    Pinyin can be divided in several ways, so it follows all at once: `reached` is the bit set of the positions in the
    query up to which the name so far can account for it.
    """
    reached = 1
    for token in name:
        pending = reached
        if not token & OPTIONAL:
            reached = 0
        while pending:
            at = bit_length(pending) - 1
            pending ^= 1 << at
            if code_of(query[at]) == code_of(token):
                reached |= 1 << at + 1
            elif query[at] & OPTIONAL and at + 1 < len(query):
                pending |= 1 << at + 1
            elif is_letter(query[at]) and code_of(token) >= ASCII_END:
                readings = alphabet.traits[row_of(alphabet, token)]["sounds"]
                for reading in range(READINGS if code_of(token) in _POLYPHONE_CODES else 1):
                    end = _after_syllable(pinyin, readings[reading], query, at)
                    if end != _NO_MATCH:
                        reached |= 1 << end
        if reached >> len(query) or not reached:
            break
    return reached >> len(query) > 0


@inline
def _push(stack: Ints, size: int, at: int, depth: int, key: int) -> int:
    """Returns the new size. A full stack drops the reading."""
    if size == len(stack):
        return size
    stack[size, _AT], stack[size, _DEPTH], stack[size, _KEY] = at, depth, key
    return size + 1


@inline
def _find_ranges(alphabet: Alphabet, pinyin: _Pinyin, query: Ints, stack: Ints, ranges: Ints) -> int:
    """Write the range of keys for each way to read the query, found depth first, and return how many there are."""
    stack[0, _AT] = stack[0, _DEPTH] = stack[0, _KEY] = 0
    size, count = 1, 0
    for _ in range(_MOST_STEPS):
        if not size or count == len(ranges):
            break
        size -= 1
        at, depth, key = stack[size, _AT], stack[size, _DEPTH], stack[size, _KEY]
        if at == len(query) or depth == _KEYED_SOUNDS:
            count = _add_range(ranges, count, key, key | (1 << _shift(depth)) - 1)
            continue

        token, shift, may_be_suffix = query[at], _shift(depth + 1), depth >= _SHORTEST_PLACE
        size = _push(stack, size, at + 1, depth + 1, key | _sound(alphabet, token) << shift)
        if token & OPTIONAL or (may_be_suffix and code_of(token) in _SUFFIXES):
            size = _push(stack, size, at + 1, depth, key)
        if not is_letter(token):
            continue
        letter = letter_number(token)
        for option in range(_MOST_KEYED_AS):
            for syllable in range(pinyin.first_syllables[letter], pinyin.first_syllables[letter + 1]):
                sound = pinyin.keyed_as[syllable, option]
                end = _after_syllable(pinyin, syllable, query, at) if sound else _NO_MATCH
                if end != _NO_MATCH:
                    size = _push(stack, size, end, depth + 1, key | sound << shift)
                    is_typed_in_full = not pinyin.letters[syllable, end - at]
                    if may_be_suffix and is_typed_in_full and sound in pinyin.suffixes:
                        size = _push(stack, size, end, depth, key)
    return count


@inline
def _add_range(ranges: Ints, count: int, first_key: int, last_key: int) -> int:
    """Syllables that begin alike are neighbours, and leave the stack in falling order, so their ranges join."""
    if count and ranges[count - 1, _FIRST_KEY] == last_key + 1:
        ranges[count - 1, _FIRST_KEY] = first_key
        return count
    ranges[count, _FIRST_KEY], ranges[count, _LAST_KEY] = first_key, last_key
    return count + 1


@inline
def _heap_ranks(keys: Ints, ranges: Ints, heap: Ints) -> int:
    """Make a min-heap of the ranks of the sorted keys that are in the ranges, as many as fit, and return its size."""
    size = 0
    for i in range(len(ranges)):
        at = _bisect_left(keys, ranges[i, _FIRST_KEY])
        while at < len(keys) and keys[at] <= ranges[i, _LAST_KEY] and size < len(heap):
            heap[size] = keys[at] & _RANK_MASK
            size, at = size + 1, at + 1
    for parent in range(size // 2 - 1, -1, -1):
        _sift_down(heap, size, parent)
    return size


@inline
def _bisect_left(keys: Ints, key: int) -> int:
    low, high = 0, len(keys)
    while low < high:
        middle = (low + high) >> 1
        if keys[middle] < key:
            low = middle + 1
        else:
            high = middle
    return low


@inline
def _sift_down(heap: Ints, size: int, parent: int) -> None:
    while 2 * parent + 1 < size:
        left, right = 2 * parent + 1, 2 * parent + 2
        child = right if right < size and heap[right] < heap[left] else left
        if heap[parent] <= heap[child]:
            break
        heap[parent], heap[child] = heap[child], heap[parent]
        parent = child
