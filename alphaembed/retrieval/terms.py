"""The terms under which a name is filed, and those that a query looks up.

One slip breaks only the terms that touch it. Terms that pair the brand with another field stay rare however
long the list grows.
"""

from typing import NamedTuple

import numpy as np

from alphaembed.embedding.alphabet import BLURRED_SYLLABLE, NEIGHBOURS, Alphabet, row_of
from alphaembed.embedding.pinyin import find_syllables, new_syllable_table
from alphaembed.names.fingerprints import text_hash
from alphaembed.names.tokens import (
    BRANCH,
    BRAND,
    FORM,
    MAX_NAME_LENGTH,
    OPTIONAL,
    REGION,
    TRADE,
    WORD_START,
    code_of,
    field_of,
    is_letter,
)
from graphs.kernels import Ints, inline, mix

MAX_TERMS = 16 * MAX_NAME_LENGTH
# A term's low bits hold its weight, in eighths.
WEIGHT_BITS = 8
_PAIR, _LETTERS, _SINGLE, _WHOLE_BRAND, _MASKED, _SOUNDS, _INITIALS = range(1, 8)
_IN_PLACE, _IN_TRADE, _IN_BRANCH, _STOCK, _ABBREVIATION, _HEAD_OFFICE = range(8, 14)
_SHORT = 5


class TermScratch(NamedTuple):
    terms: Ints
    # Rows: the tokens that count; then for each syllable its blurred sound, its other sound, and its initial.
    units: Ints
    syllables: Ints


def new_term_scratch() -> TermScratch:
    size = MAX_NAME_LENGTH + 1
    return TermScratch(np.empty(MAX_TERMS, np.int64), np.empty((4, size), np.int64), new_syllable_table())


@inline
def _add(terms: Ints, count: int, kind: int, first: int, second: int, weight: int) -> int:
    terms[count] = mix(first, second << 4 | kind) >> WEIGHT_BITS << WEIGHT_BITS | weight
    return count + 1


@inline
def _sum_hash(tokens: Ints, begin: int, end: int) -> int:
    """A hash by XOR, so that one character can be swapped out of it."""
    digest = 0
    for i in range(begin, end):
        digest ^= mix(i - begin, code_of(tokens[i]))
    return digest


@inline
def _sound_terms(alphabet: Alphabet, name: Ints, scratch: TermScratch, count: int, asking: bool) -> tuple[int, bool]:
    """Also returns whether the name's letters all read as pinyin."""
    terms, sounds, others, initials = scratch.terms, scratch.units[1], scratch.units[2], scratch.units[3]
    find_syllables(alphabet.spellings, name, scratch.syllables)
    size = at = brand_size = 0
    brand, pinyin = -1, True
    while at < len(name):
        token, step = name[at], max(scratch.syllables[at, 0], 1)
        if field_of(token) != FORM and not token & OPTIONAL:
            traits = alphabet.traits[row_of(alphabet, token)]
            sounds[size], others[size], initials[size] = traits["blurred"][0], traits["blurred"][1], traits["initial"]
            if is_letter(token):
                initials[size] = code_of(token)
                sounds[size] = alphabet.spellings[scratch.syllables[at, step], BLURRED_SYLLABLE]
                pinyin &= sounds[size] > 0
            brand = size if brand < 0 and field_of(token) == BRAND else brand
            brand_size += field_of(token) == BRAND
            size += 1
        at += step
    brand = max(brand, 0)

    for i in range(size - 1):
        # Trigrams, and the brand's first two syllables; each again with any polyphone's other reading.
        for length in range(2 if i == brand else 3, min(3, size - i) + 1):
            for changed in range(-1, length):
                packed = 1
                for j in range(length):
                    sound = others[i + j] if j == changed else sounds[i + j]
                    packed = (packed << 10 | sound) * (packed > 0 and sound > 0)
                if packed:
                    count = _add(terms, count, _SOUNDS, packed, 0, 6)

    packed = 0
    if not asking:
        for i in range(brand, min(brand + 4, size)):
            packed = packed << 8 | initials[i]
            if i + 1 - brand == 4 or i + 1 == size or 2 <= i + 1 - brand == brand_size:
                count = _add(terms, count, _INITIALS, packed, 0, 0)
    else:
        for begin in range(0, min(len(name) - 1, 3), 2):  # from the start, or after a city's two initials
            packed = 0
            for i in range(begin, min(begin + 4, len(name))):
                packed = packed << 8 | code_of(name[i]) if is_letter(name[i]) and packed >= 0 else -1
            if packed > 0:
                count = _add(terms, count, _INITIALS, packed, 0, 2 if pinyin else 16)
    return count, pinyin and size > 1


@inline
def make_terms(alphabet: Alphabet, name: Ints, scratch: TermScratch, asking: bool, famous: bool) -> int:
    """Fill `scratch.terms` and return their number. The first is the whole name's."""
    terms, units = scratch.terms, scratch.units[0]
    count, pinyin = _sound_terms(alphabet, name, scratch, _add(terms, 0, 0, text_hash(name), 0, 0), asking)
    size = brand = brand_end = trade = place = core = 0
    stock = False
    for i in range(len(name)):
        field = field_of(name[i])
        stock |= code_of(name[i]) == ord("股") if field == FORM else name[i] & OPTIONAL and is_letter(name[i])
        if field != FORM and not name[i] & OPTIONAL:
            units[size] = name[i]
            size += 1
            if field != REGION:
                core = mix(core, code_of(name[i]))
            if field == BRAND:
                brand, brand_end = brand if brand_end else size - 1, size
            if field == TRADE and trade >> 21 == 0:
                trade = trade << 21 | code_of(name[i])
            if field == REGION and place >> 21 == 0:
                place = place << 21 | code_of(name[i])
    lead = _sum_hash(units, brand, min(brand + 2, brand_end))

    for i in range(size - 1):
        here, after, field = code_of(units[i]), code_of(units[i + 1]), field_of(units[i])
        if here < 128 and after < 128 and i + 2 < size and code_of(units[i + 2]) < 128:
            packed = here << 16 | after << 8 | code_of(units[i + 2])
            count = _add(terms, count, _LETTERS, packed, 0, 1 if pinyin else 6)
            if i + 4 < size:
                count = _add(
                    terms,
                    count,
                    _LETTERS,
                    packed,
                    code_of(units[i + 3]) << 21 | code_of(units[i + 4]),
                    1 if pinyin else 6,
                )
            continue
        count = _add(terms, count, _PAIR, here, after, 8)
        if i + 2 < size and (field != REGION or field_of(units[i + 2]) != REGION):
            count = _add(terms, count, _PAIR, here, code_of(units[i + 2]), 6)
        if field == BRANCH:
            count = _add(terms, count, _IN_BRANCH, lead, here << 21 | after, 8)
            if asking and i + 2 < size:
                count = _add(terms, count, _IN_BRANCH, lead, here << 21 | code_of(units[i + 2]), 4)
        elif field == BRAND and asking:
            count = _add(terms, count, _PAIR, after, here, 2)

    if field_of(name[-1]) != BRANCH:  # else its own branches could crowd it out
        count = _add(terms, count, _HEAD_OFFICE, core, 0, 12)
    whole = _sum_hash(units, brand, brand_end)
    count = _add(terms, count, _WHOLE_BRAND, whole, 0, 8)
    if stock or (asking and size == len(name)):
        count = _add(terms, count, _STOCK, lead, 0, 8 if stock else 4)
    for i in range(brand, min(brand + 3, brand_end)):
        code = code_of(units[i])
        count = _add(terms, count, _SINGLE, code, 0, 2)
        if trade:
            count = _add(terms, count, _IN_TRADE, trade, code, 6)
        if place:
            count = _add(terms, count, _IN_PLACE, place, code, 6)

    if len(name) <= _SHORT:
        for i in range(len(name)):
            count = _add(terms, count, _MASKED, _sum_hash(name, 0, len(name)) ^ mix(i, code_of(name[i])), i, 12)
    if asking and brand_end - brand <= 4:
        # The brand again, with each character in turn replaced by those nearest to it in the graph's space.
        for i in range(brand, brand_end):
            rest = whole ^ mix(i - brand, code_of(units[i]))
            for rank in range(1, NEIGHBOURS if brand_end - brand == 2 else NEIGHBOURS // 3):
                neighbour = alphabet.neighbours[row_of(alphabet, units[i]), rank]
                count = _add(terms, count, _WHOLE_BRAND, rest ^ mix(i - brand, neighbour), 0, 4 - rank // 10)
    # An abbreviation takes one character from a word and one from the next: 工(商银)行, 中(国)石(油).
    if famous and field_of(units[size - 1]) != BRANCH:
        previous = 0
        for i in range(size - 1):
            if units[i] & WORD_START:
                for taken in range(i, i + 2 * (previous > 0)):
                    count = _add(terms, count, _ABBREVIATION, previous, code_of(units[taken]), 0)
                previous = code_of(units[i])
    if asking and size <= 4:
        for i in range(size - 1):
            count = _add(terms, count, _ABBREVIATION, code_of(units[i]), code_of(units[i + 1]), 16)
    return count
