"""What the encoder sees in a name: for each unit, the vectors that it adds and the cues that decide their weights.

A unit is a character, a pinyin syllable, a stray letter or one digit of a number. One more marks the name's end.
"""

from enum import IntEnum
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from alphaembed.embedding.alphabet import SYLLABLE
from alphaembed.embedding.pinyin import find_syllables, new_syllable_table
from alphaembed.names.lexicon import Lexicon
from alphaembed.names.synonyms import find_synonyms, new_synonym_table, reword
from alphaembed.names.tokens import (
    BRANCH,
    ENGLISH,
    FIELD_NAMES,
    FORM,
    GENERIC,
    KNOWN,
    MAX_NAME_LENGTH,
    NUMBER,
    OPTIONAL,
    PLACE,
    REGION,
    WORD_START,
    code_of,
    field_of,
    is_letter,
    meaning_of,
    word_end,
)
from graphs.kernels import Floats, Ints, inline, mix
from graphs.kernels.lanes import WIDTH

BLOCKS = 4
DIMENSIONS = BLOCKS * WIDTH
MAX_UNITS = 2 * MAX_NAME_LENGTH
# `Basis.vectors` starts with random signs. A window at any offset is a fresh random vector, so hashes need no table.
# They are few enough to stay in the processor's cache.
_WINDOW_BITS = 12
SOUNDS_AT = (1 << _WINDOW_BITS) + WIDTH
LEVELS = 16


class Term(IntEnum):
    """The vectors of a unit. The first two are the same in each block; the others differ."""

    GRAPH, OUTLINE, SOUND, OTHER_SOUND, CHARACTER, CHARACTER_PAIR, SOUND_PAIR, SKIPPING_PAIR = range(8)


TERMS = len(Term)
_PLAIN, _KNOWN, _GENERIC, _PROVINCE, _CITY, _COUNTY, _OTHER_PLACE, _DIGIT, _SPELLED, _LETTER, _SORTS = range(11)
_EDGE = len(FIELD_NAMES) * _SORTS
_MOST = 11
# How many values each cue takes, in the order in which `describe` writes them.
CUES = {
    "role": _EDGE + 1,
    "role before": _EDGE + 1,
    "role after": _EDGE + 1,
    "position": _MOST + 3,
    "units to the legal form": _MOST + 1,
    "place in its word": 16,
    "surprise": LEVELS,
    "surprise of the next": LEVELS,
    "rarity": LEVELS,
    "length": _MOST + 1,
    "fields present": 16,
    "kind of list": 3,
}
CUE_STARTS = tuple(accumulate(CUES.values(), initial=0))
CUE_COUNT = len(CUES)
_DIGITS = tuple(map(ord, "零一二三四五六七八九"))
_FORM_FILLERS, _PLACE_ENDINGS = (tuple(map(ord, text)) for text in ("限任公司", "市县区"))
# A larger value is an ordinal such as 甲 or A, or a long number's remainder.
_LARGEST_NUMBER = 8000
_CODE, _ROW, _SOUND, _ROLE, _IN_WORD, _UNIT_COLUMNS = range(6)


class Basis(NamedTuple):
    """What the encoder takes from a model."""

    lexicon: Lexicon
    # As in `Alphabet`.
    rows: Ints
    spellings: Ints
    # For each row: its usual syllable, its second one, and how rare it is in the list.
    traits: Ints
    # (syllables, syllables): how surprising the second is after the first in the list, in LEVELS.
    surprises: Ints
    # Flat: the random signs, a vector for each syllable, then each row's graph vector and outline.
    vectors: Floats
    # The first syllable's row less one, and the kind of list.
    facts: Ints


class Scratch(NamedTuple):
    synonyms: Ints
    translation: Ints
    syllables: Ints
    units: Ints
    # The results: a row of `Weighting.cues` for each cue, and an offset in `Basis.vectors` for each block's terms.
    cues: Ints
    terms: Ints


def new_scratch() -> Scratch:
    return Scratch(
        new_synonym_table(),
        np.empty(MAX_NAME_LENGTH, np.int64),
        new_syllable_table(),
        *(np.empty((MAX_UNITS + 1, *shape), np.int64) for shape in ([_UNIT_COLUMNS], [CUE_COUNT], [BLOCKS, TERMS])),
    )


@inline
def window(hashed: int, block: int) -> int:
    return hashed >> block * _WINDOW_BITS & (1 << _WINDOW_BITS) - 1


@inline
def _sort_of(places: Ints, token: int) -> int:
    if token & PLACE:
        place = places[meaning_of(token), 0]
        return _COUNTY if place % 100 else _CITY if place % 10_000 else _PROVINCE if place else _OTHER_PLACE
    return _GENERIC if token & GENERIC else _KNOWN if token & KNOWN else _PLAIN


@inline
def _is_silent(token: int) -> bool:
    if field_of(token) == FORM:  # 有 and 责 stand for their words, which saves a quarter of the work
        return code_of(token) in _FORM_FILLERS or token & OPTIONAL > 0
    if field_of(token) == BRANCH and not token & (PLACE | KNOWN | GENERIC):  # a mistyped place ends as the right one
        return code_of(token) in _PLACE_ENDINGS or token & OPTIONAL > 0
    return token & OPTIONAL > 0


@inline
def _read_units(basis: Basis, name: Ints, syllables: Ints, units: Ints) -> int:
    """Numbers are spelt digit by digit, so that 35, 三十五 and 第三五 are the same."""
    find_syllables(basis.spellings, name, syllables)
    count = at = within = 0
    while at < len(name) and count < MAX_UNITS - 4:
        token, letters = name[at], syllables[at, 0]
        within = 0 if token & WORD_START else within
        if _is_silent(token):
            at += 1
            continue
        value, power, step = meaning_of(token), 1, 1
        code, sort = code_of(token), _LETTER if is_letter(token) else _sort_of(basis.lexicon.places, token)
        if token & NUMBER and value < _LARGEST_NUMBER:
            sort, step = _DIGIT, word_end(name, at) - at
            while 10 * power <= value:
                power *= 10
        elif letters:
            sort, step, code = _SPELLED, letters, -basis.spellings[syllables[at, letters], SYLLABLE]
        while power:
            code = _DIGITS[value // power % 10] if sort == _DIGIT else code
            row = basis.facts[0] - code if code < 0 else basis.rows[code]
            units[count, _CODE], units[count, _ROW], units[count, _SOUND] = code, row, basis.traits[row, 0]
            units[count, _ROLE], units[count, _IN_WORD] = field_of(token) * _SORTS + sort, within
            count, within, power = count + 1, within + 1, power // 10
        at += step
    return count


@inline
def describe(basis: Basis, name: Ints, scratch: Scratch) -> int:
    """Fill `scratch.cues` and `scratch.terms`, and return the number of units."""
    units, cues, terms = scratch.units, scratch.cues, scratch.terms
    if len(name) and name[0] & ENGLISH:
        find_synonyms(basis.lexicon.trie, name, scratch.synonyms)
        name = scratch.translation[: reword(basis.lexicon, name, scratch.synonyms, 0, scratch.translation)]
    count = _read_units(basis, name, scratch.syllables, units)
    units[count, _CODE], units[count, _ROW], units[count, _SOUND] = 0, basis.rows[0], 0
    units[count, _ROLE], units[count, _IN_WORD] = _EDGE, 0
    length = present = 0
    for i in range(count):
        field = units[i, _ROLE] // _SORTS
        length += REGION < field < FORM
        present |= (field == REGION) | (field == FORM) << 1 | (field == BRANCH) << 2
        present |= (units[i, _ROLE] % _SORTS == _SPELLED) << 3

    rows_at = SOUNDS_AT + len(basis.surprises) * DIMENSIONS
    position = last_code = last_syllable = last_sound = earlier_sound = 0
    remaining, last_role = length, _EDGE
    for i in range(count + 1):
        code, row, syllable, role = units[i, _CODE], units[i, _ROW], units[i, _SOUND], units[i, _ROLE]
        after, field = min(i + 1, count), role // _SORTS
        ends = 0 if not units[after, _IN_WORD] else 1 if not units[min(i + 2, count), _IN_WORD] else 2
        cues[i, 0], cues[i, 1], cues[i, 2] = role, last_role, units[after, _ROLE]
        cues[i, 3] = _MOST + 2 if i == count else _MOST + 1 if field == REGION else min(position, _MOST)
        cues[i, 4] = min(remaining, _MOST)
        cues[i, 5] = min(units[i, _IN_WORD], 4) * 3 + ends
        cues[i, 6] = basis.surprises[last_syllable, syllable]
        cues[i, 7] = basis.surprises[syllable, units[after, _SOUND]]
        cues[i, 8] = basis.traits[row, 2]
        cues[i, 9], cues[i, 10], cues[i, 11] = min(length, _MOST), present, basis.facts[1]
        for cue in range(CUE_COUNT):
            cues[i, cue] += CUE_STARTS[cue]

        # What has no reading, such as a letter, sounds like itself alone.
        sound = -syllable if syllable else code
        own, pair = mix(-1, code), mix(mix(-2, last_code), code)
        # These two share a hash, so that 资管 meets 资产管理, and a pair outlasts a character put between.
        heard, skipping = mix(mix(-3, last_sound), sound), mix(mix(-3, earlier_sound), sound)
        for block in range(BLOCKS):
            sounds_at = SOUNDS_AT + block * WIDTH
            usual = sounds_at + syllable * DIMENSIONS if syllable else window(mix(-4, code), block)
            terms[i, block, Term.GRAPH.value] = rows_at + row * 2 * WIDTH
            terms[i, block, Term.OUTLINE.value] = rows_at + row * 2 * WIDTH + WIDTH
            terms[i, block, Term.SOUND.value] = usual
            terms[i, block, Term.OTHER_SOUND.value] = sounds_at + basis.traits[row, 1] * DIMENSIONS
            terms[i, block, Term.CHARACTER.value] = window(own, block)
            terms[i, block, Term.CHARACTER_PAIR.value] = window(pair, block)
            terms[i, block, Term.SOUND_PAIR.value] = window(heard, block)
            terms[i, block, Term.SKIPPING_PAIR.value] = window(skipping, block)
        last_code, last_syllable, last_sound, earlier_sound, last_role = code, syllable, sound, last_sound, role
        position += field != REGION
        remaining -= REGION < field < FORM
    return count + 1
