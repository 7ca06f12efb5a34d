"""The encoder's inputs: for each unit of a name, the vectors that it adds and the features that decide their weights.

The units are those of `units.py`, with a number spelt out digit by digit, and one more unit that marks the name's end.
Whatever changes here changes the vectors of saved models, and so no longer agrees with what was exported from them.
"""

from enum import IntEnum
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from alphaembed.embedding.alphabet import SYLLABLE
from alphaembed.embedding.pinyin import find_syllables, new_syllable_table
from alphaembed.embedding.units import NUMERALS, PINYIN, STRAY_LETTER, WHOLE_WORD, unit_at
from alphaembed.names.lexicon import Lexicon
from alphaembed.names.synonyms import find_synonyms, new_synonym_table, reword
from alphaembed.names.tokens import (
    BRANCH,
    BRAND,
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
    TRADE,
    WORD_START,
    code_of,
    field_of,
    meaning_of,
)
from graphs.kernels import Floats, Ints, inline, mix
from graphs.kernels.lanes import WIDTH

# A name's vector is this many blocks, each as wide as a graph vector and weighted by itself.
BLOCKS = 4
DIMENSIONS = BLOCKS * WIDTH
# `Basis.vectors` starts with random signs. A window at any offset is a fresh random vector, so hashes need no table.
# They are few enough to stay in the processor's cache.
_WINDOW_BITS = 12
SOUNDS_AT = (1 << _WINDOW_BITS) + WIDTH
# Surprise and rarity are rounded to this many levels.
LEVELS = 16


class Component(IntEnum):
    """The vectors that a unit adds. The first two are the same in each block, and the others differ."""

    GRAPH = 0
    SHAPE = 1
    SOUND = 2
    OTHER_SOUND = 3
    # These are random vectors, chosen by a hash.
    CHARACTER = 4
    CHARACTER_PAIR = 5
    SOUND_PAIR = 6
    SOUND_PAIR_ACROSS_GAP = 7


COMPONENTS = len(Component)
# What each hash starts from. Pairs with and without a gap share theirs, so that 资管 meets 资产管理.
_CHARACTER_SEED, _CHARACTER_PAIR_SEED, _SOUND_PAIR_SEED, _NO_READING_SEED = -1, -2, -3, -4


class Feature(IntEnum):
    """What the network knows about a unit. Each is a category."""

    ROLE = 0
    ROLE_BEFORE = 1
    ROLE_AFTER = 2
    # Counted from the first unit after the region.
    POSITION = 3
    # Of the core, which is the brand and the trade.
    UNITS_TO_END_OF_CORE = 4
    PLACE_IN_WORD = 5
    # Of its syllable after the one before, and of the next after its own.
    SURPRISE = 6
    SURPRISE_AFTER = 7
    RARITY = 8
    CORE_LENGTH = 9
    PARTS_PRESENT = 10
    KIND_OF_LIST = 11


# A unit's role is its field times _SORTS, plus one of these.
_PLAIN, _KNOWN, _GENERIC, _PROVINCE, _CITY, _COUNTY, _OTHER_PLACE, _DIGIT, _SYLLABLE, _LETTER, _SORTS = range(11)
# The role of what lies before the start of a name, and of the unit that marks its end.
_EDGE = len(FIELD_NAMES) * _SORTS
# Positions and lengths stop at the first. The others are positions of their own.
_LONGEST, _IN_REGION, _AT_END = 11, 12, 13
# A place in a word combines the units before it in the word and those after it, each up to this many.
_MOST_BEFORE, _MOST_AFTER = 4, 2
_HAS_REGION, _HAS_FORM, _HAS_BRANCH, _HAS_PINYIN = 1, 2, 4, 8
BARE_BRANDS, FEW_NAMES, MANY_NAMES = range(3)

FEATURE_SIZES = {
    Feature.ROLE: _EDGE + 1,
    Feature.ROLE_BEFORE: _EDGE + 1,
    Feature.ROLE_AFTER: _EDGE + 1,
    Feature.POSITION: _AT_END + 1,
    Feature.UNITS_TO_END_OF_CORE: _LONGEST + 1,
    Feature.PLACE_IN_WORD: 16,
    Feature.SURPRISE: LEVELS,
    Feature.SURPRISE_AFTER: LEVELS,
    Feature.RARITY: LEVELS,
    Feature.CORE_LENGTH: _LONGEST + 1,
    Feature.PARTS_PRESENT: 2 * _HAS_PINYIN,
    Feature.KIND_OF_LIST: MANY_NAMES + 1,
}
FEATURES = len(Feature)
# Where each feature's values begin among the rows of `Weighting.cues`, and where the last ends.
FEATURE_STARTS = tuple(accumulate((FEATURE_SIZES[feature] for feature in Feature), initial=0))

# 有 and 责 stand for their words, and a mistyped place in a branch should end as the right one does.
_FORM_FILLERS = tuple(map(ord, "限任公司"))
_PLACE_ENDINGS = tuple(map(ord, "市县区"))
# A value from here on is an ordinal such as 甲 or A, or a long number's remainder, and is not spelt out.
_SPELT_BELOW, _MOST_DIGITS = 8000, 4
_MOST_UNITS = 2 * MAX_NAME_LENGTH
# A division's six-digit code ends in 00 for a city, and in 0000 for a province.
_CITY_STEP, _PROVINCE_STEP = 100, 10_000

# The columns of `Scratch.units`. A code is a character, or a syllable's number negated, and a row is the alphabet's.
_CODE, _ROW, _SOUND, _ROLE, _UNITS_BEFORE_IN_WORD, _UNIT_COLUMNS = range(6)
# The columns of `Basis.traits`.
_USUAL_SYLLABLE, _OTHER_SYLLABLE, _RARITY = range(3)
# The items of `Basis.facts`. Syllable `n` has the alphabet's row `facts[_SYLLABLE_ROWS] + n`.
_SYLLABLE_ROWS, _KIND_OF_LIST = range(2)


class Basis(NamedTuple):
    """What the encoder takes from a model. The names of the fields are those of the arrays in an encoder file."""

    lexicon: Lexicon
    # As in `Alphabet`.
    rows: Ints
    spellings: Ints
    # (rows, 3): the usual syllable, the other one, and how rare it is in the list, in LEVELS.
    traits: Ints
    # (syllables, syllables): how surprising the second is after the first in the list, in LEVELS.
    surprises: Ints
    # Flat: the random signs, a vector for each syllable, and then each row's graph vector and shape.
    vectors: Floats
    facts: Ints


class Scratch(NamedTuple):
    synonyms: Ints
    translation: Ints
    syllables: Ints
    units: Ints
    # The results. (units, FEATURES) of rows in `Weighting.cues`:
    features: Ints
    # (units, BLOCKS, COMPONENTS) of offsets in `Basis.vectors`:
    components: Ints


def for_bare_brands(basis: Basis) -> Basis:
    facts = basis.facts.copy()
    facts[_KIND_OF_LIST] = BARE_BRANDS
    return basis._replace(facts=facts)


def new_scratch() -> Scratch:
    return Scratch(
        synonyms=new_synonym_table(),
        translation=np.empty(MAX_NAME_LENGTH, np.int64),
        syllables=new_syllable_table(),
        units=np.empty((_MOST_UNITS + 1, _UNIT_COLUMNS), np.int64),
        features=np.empty((_MOST_UNITS + 1, FEATURES), np.int64),
        components=np.empty((_MOST_UNITS + 1, BLOCKS, COMPONENTS), np.int64),
    )


@inline
def describe(basis: Basis, name: Ints, scratch: Scratch) -> int:
    """Fill `scratch.features` and `scratch.components`, and return the number of units, with that of the end."""
    if len(name) and name[0] & ENGLISH:
        first_choice = 0
        find_synonyms(basis.lexicon.trie, name, scratch.synonyms)
        name = scratch.translation[: reword(basis.lexicon, name, scratch.synonyms, first_choice, scratch.translation)]
    find_syllables(basis.spellings, name, scratch.syllables)
    units = scratch.units[: _read_units(basis, name, scratch.syllables, scratch.units)]
    _write_features(basis, units, scratch.features)
    _write_components(basis, units, scratch.components)
    return len(units)


@inline
def random_vector(hashed: int, block: int) -> int:
    """The offset in `Basis.vectors` of one block of a hash's random vector. Each block takes other bits of the hash."""
    return hashed >> block * _WINDOW_BITS & (1 << _WINDOW_BITS) - 1


@inline
def _is_skipped(token: int) -> bool:
    """The 限公司 of 有限公司 is skipped, which saves a quarter of the work, but the 有 is not."""
    if token & OPTIONAL:
        return True
    if field_of(token) == FORM:
        return code_of(token) in _FORM_FILLERS
    is_unknown = not token & (PLACE | KNOWN | GENERIC)
    return field_of(token) == BRANCH and is_unknown and code_of(token) in _PLACE_ENDINGS


@inline
def _sort_of_character(places: Ints, token: int) -> int:
    if token & PLACE:
        division = places[meaning_of(token), 0]
        if division % _CITY_STEP:
            return _COUNTY
        if division % _PROVINCE_STEP:
            return _CITY
        return _PROVINCE if division else _OTHER_PLACE
    if token & GENERIC:
        return _GENERIC
    return _KNOWN if token & KNOWN else _PLAIN


@inline
def _read_units(basis: Basis, name: Ints, syllables: Ints, units: Ints) -> int:
    """Fill `units` and return how many there are. Numbers are spelt out, so that 35, 三十五 and 第三五 are the same."""
    count = at = before_in_word = 0
    while at < len(name) and count < _MOST_UNITS - _MOST_DIGITS:
        token, value = name[at], meaning_of(name[at])
        if token & WORD_START:
            before_in_word = 0
        if _is_skipped(token):
            at += 1
            continue
        unit = unit_at(name, syllables, at, token & NUMBER > 0 and value < _SPELT_BELOW)
        code, place_value = code_of(token), 1
        if unit.sort == WHOLE_WORD:
            sort = _DIGIT
            while 10 * place_value <= value:
                place_value *= 10
        elif unit.sort == PINYIN:
            sort, code = _SYLLABLE, -basis.spellings[unit.spelling, SYLLABLE]
        elif unit.sort == STRAY_LETTER:
            sort = _LETTER
        else:
            sort = _sort_of_character(basis.lexicon.places, token)
        while place_value:  # once for each digit of a number, and once for anything else
            if sort == _DIGIT:
                code = NUMERALS[value // place_value % 10]
            _write_unit(basis, units, count, code, field_of(token) * _SORTS + sort, before_in_word)
            count += 1
            before_in_word += 1
            place_value //= 10
        at = unit.end
    units[count, _CODE] = units[count, _SOUND] = units[count, _UNITS_BEFORE_IN_WORD] = 0
    units[count, _ROW], units[count, _ROLE] = basis.rows[0], _EDGE
    return count + 1


@inline
def _write_unit(basis: Basis, units: Ints, unit: int, code: int, role: int, before_in_word: int) -> None:
    row = basis.facts[_SYLLABLE_ROWS] - code if code < 0 else basis.rows[code]
    units[unit, _CODE], units[unit, _ROW], units[unit, _SOUND] = code, row, basis.traits[row, _USUAL_SYLLABLE]
    units[unit, _ROLE], units[unit, _UNITS_BEFORE_IN_WORD] = role, before_in_word


@inline
def _is_core(role: int) -> bool:
    return role // _SORTS in (BRAND, TRADE)


@inline
def _parts_shown_by(role: int) -> int:
    field = role // _SORTS
    parts = _HAS_PINYIN if role % _SORTS == _SYLLABLE else 0
    if field == REGION:
        parts |= _HAS_REGION
    elif field == FORM:
        parts |= _HAS_FORM
    elif field == BRANCH:
        parts |= _HAS_BRANCH
    return parts


@inline
def _place_in_word(units: Ints, unit: int) -> int:
    after = 0
    while after < _MOST_AFTER and units[min(unit + after + 1, len(units) - 1), _UNITS_BEFORE_IN_WORD]:
        after += 1
    return int(min(units[unit, _UNITS_BEFORE_IN_WORD], _MOST_BEFORE) * (_MOST_AFTER + 1) + after)


@inline
def _write_features(basis: Basis, units: Ints, features: Ints) -> None:
    last, core_length, parts = len(units) - 1, 0, 0
    for i in range(last):
        if _is_core(units[i, _ROLE]):
            core_length += 1
        parts |= _parts_shown_by(units[i, _ROLE])

    position, core_left, role_before, syllable_before = 0, core_length, _EDGE, 0
    for i in range(len(units)):
        role, syllable, following = units[i, _ROLE], units[i, _SOUND], min(i + 1, last)
        features[i, Feature.ROLE.value] = role
        features[i, Feature.ROLE_BEFORE.value] = role_before
        features[i, Feature.ROLE_AFTER.value] = units[following, _ROLE]
        if role // _SORTS == REGION:
            features[i, Feature.POSITION.value] = _IN_REGION
        else:
            features[i, Feature.POSITION.value] = _AT_END if i == last else min(position, _LONGEST)
            position += 1
        features[i, Feature.UNITS_TO_END_OF_CORE.value] = min(core_left, _LONGEST)
        features[i, Feature.PLACE_IN_WORD.value] = _place_in_word(units, i)
        features[i, Feature.SURPRISE.value] = basis.surprises[syllable_before, syllable]
        features[i, Feature.SURPRISE_AFTER.value] = basis.surprises[syllable, units[following, _SOUND]]
        features[i, Feature.RARITY.value] = basis.traits[units[i, _ROW], _RARITY]
        features[i, Feature.CORE_LENGTH.value] = min(core_length, _LONGEST)
        features[i, Feature.PARTS_PRESENT.value] = parts
        features[i, Feature.KIND_OF_LIST.value] = basis.facts[_KIND_OF_LIST]
        for feature in range(FEATURES):
            features[i, feature] += FEATURE_STARTS[feature]
        role_before, syllable_before = role, syllable
        if _is_core(role):
            core_left -= 1


@inline
def _write_components(basis: Basis, units: Ints, components: Ints) -> None:
    rows_at = SOUNDS_AT + len(basis.surprises) * DIMENSIONS
    code_before = sound_before = sound_two_before = 0
    for i in range(len(units)):
        code, row, syllable = units[i, _CODE], units[i, _ROW], units[i, _SOUND]
        # What has no reading, such as a letter, sounds like itself alone.
        sound = -syllable if syllable else code
        character = mix(_CHARACTER_SEED, code)
        character_pair = mix(mix(_CHARACTER_PAIR_SEED, code_before), code)
        sound_pair = mix(mix(_SOUND_PAIR_SEED, sound_before), sound)
        pair_across_gap = mix(mix(_SOUND_PAIR_SEED, sound_two_before), sound)
        graph_at, other_syllable = rows_at + row * 2 * WIDTH, basis.traits[row, _OTHER_SYLLABLE]
        for block in range(BLOCKS):
            sounds_at = SOUNDS_AT + block * WIDTH
            components[i, block, Component.GRAPH.value] = graph_at
            components[i, block, Component.SHAPE.value] = graph_at + WIDTH
            if syllable:
                components[i, block, Component.SOUND.value] = sounds_at + syllable * DIMENSIONS
            else:
                components[i, block, Component.SOUND.value] = random_vector(mix(_NO_READING_SEED, code), block)
            components[i, block, Component.OTHER_SOUND.value] = sounds_at + other_syllable * DIMENSIONS
            components[i, block, Component.CHARACTER.value] = random_vector(character, block)
            components[i, block, Component.CHARACTER_PAIR.value] = random_vector(character_pair, block)
            components[i, block, Component.SOUND_PAIR.value] = random_vector(sound_pair, block)
            components[i, block, Component.SOUND_PAIR_ACROSS_GAP.value] = random_vector(pair_across_gap, block)
        code_before, sound_before, sound_two_before = code, sound, sound_before
