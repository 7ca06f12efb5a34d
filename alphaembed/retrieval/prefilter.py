"""A quick estimate of how well a name fits a query, which chooses the few of the pool that are scored in full.

It is a linear model over features that need no alignment. The query is first turned into a lookup table, from a
character, sound or initial to the query's units that it matches. A name then costs one pass over its tokens. A set of
units is a bit set, in which the query's first unit of content is the lowest bit.
"""

import json
from enum import IntEnum, auto
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from alphaembed.embedding.alphabet import BLURRED_SYLLABLE, MAX_SYLLABLE_LENGTH, SYLLABLE_BITS, Alphabet, row_of
from alphaembed.embedding.pinyin import LIKELIEST, letter_number, letters_like, may_hide_boundary
from alphaembed.embedding.statistics import sound_of, surprise_of
from alphaembed.embedding.units import STRAY_LETTER, is_content, unit_at
from alphaembed.names.kinds import FORMAL, GROUP, STOCK
from alphaembed.names.lexicon import Lexicon
from alphaembed.names.synonyms import BEGIN, END, LIST
from alphaembed.names.tokens import (
    BRANCH,
    BRAND,
    ENGLISH,
    KNOWN,
    LATIN,
    MAX_NAME_LENGTH,
    NUMBER,
    PLACE,
    WORD_START,
    code_of,
    field_of,
    is_letter,
    kinds_in,
    meaning_of,
)
from alphaembed.retrieval.reading import Reading
from graphs.kernels import Floats, Ints, bit_length, inline, popcount
from graphs.kernels.lanes import WIDTH, aligned_rows, prefetch_row

WEIGHTS_PATH = Path(__file__).with_name("prefilter.json")
# Each way of writing a query has its own weights.
SCRIPTS = ("chinese", "pinyin", "english")
_CHINESE, _PINYIN, _ENGLISH = range(len(SCRIPTS))

# Any further units of a query are ignored, so that a set of them fits in 32 bits.
_MOST_UNITS = 31
# The lookup table has three sections: by `_text_key`, by blurred syllable, and by the blurred syllable of a character
# whose initial the query may have.
_TEXT_KEYS = 1 << 14
_BY_SOUND = _TEXT_KEYS
_BY_INITIAL = _BY_SOUND + (1 << SYLLABLE_BITS)
_TABLE_SIZE = _BY_INITIAL + (1 << SYLLABLE_BITS)
_LETTER_BITS = 5
# The slot of `QueryTable.used_keys` that says how many follow.
_USED_COUNT = 0

# What a unit of the query is worth, in nats. A character is worth the base and a share of its surprise.
_STRAY_LETTER_WORTH, _LATIN_WORTH, _CHARACTER_WORTH, _SURPRISE_SHARE = 1, 5, 2, 0.6
# Features in nats are scaled to be about as large as the counts.
_PER_NAT = 0.125


class Feature(IntEnum):
    # What the name has and the query lacks, in nats. The first five are numbered as the fields are.
    EXTRA_REGION = 0
    EXTRA_BRAND = auto()
    EXTRA_TRADE = auto()
    EXTRA_FORM = auto()
    EXTRA_BRANCH = auto()
    EXTRA_LETTERS = auto()
    # All of those together, if the query has a legal form and so is probably a full name.
    EXTRA_WHEN_FORMAL = auto()
    # The worth of the query's units that the name has only by sound, has only by an initial, or lacks.
    BY_SOUND = auto()
    BY_INITIAL = auto()
    MISSED = auto()
    # How many units it lacks, and whether the first is one of them.
    MISSED_UNITS = auto()
    FIRST_MISSED = auto()
    # The cosine of the graph vectors of a `Typo`.
    TYPO_SIMILARITY = auto()
    # How many units the name has straight after the one before.
    IN_ORDER = auto()
    BRAND_START_FOUND = auto()
    SAME_LENGTH = auto()
    # How many of 股份 and 集团 the query has and the name lacks.
    MISSED_FORMS = auto()
    ONLY_ONE_IS_BRANCH = auto()
    # A query with no legal form may be a ticker, which only a joint-stock company has.
    STOCK_WHEN_INFORMAL = auto()
    # For an English query, whether its brand could transliterate the first character of the name's, how many of the
    # later ones it could, and how many it could not.
    FIRST_TRANSLITERATED = auto()
    LATER_TRANSLITERATED = auto()
    NOT_TRANSLITERATED = auto()
    OBSCURITY = auto()
    # As a share of the most that any entry got, exact matches aside.
    VOTES = auto()
    # The cosine of the two names' vectors.
    COSINE = auto()


class QueryTable(NamedTuple):
    """One thread's scratch space, which describes the query that was last prepared."""

    # The lookup table: the set of units for each key.
    units_by_key: Ints
    # A count, and then the keys that are set. Clearing just those is far quicker than clearing the table.
    used_keys: Ints
    # By token: the set that holds only its unit, or 0.
    unit_of_token: Ints
    # By unit.
    first_tokens: Ints
    worths: Floats


class QuerySummary(NamedTuple):
    unit_count: int
    kinds: int
    # For an English query, the letters that sound like the first letter of its unknown words, and like any later one.
    like_first_letter: int
    like_later_letters: int


class Typo(NamedTuple):
    """The first character of a brand that the query lacks, and what it has in its place, as rows of the alphabet.

    Both are 0 if there is no such pair.
    """

    typed: int
    listed: int


@cache
def prefilter_weights() -> Floats:
    """(scripts, WIDTH), as scripts/fit/prefilter.py wrote them. A feature that was never fitted counts for nothing."""
    weights, fitted = aligned_rows(len(SCRIPTS), WIDTH), json.loads(WEIGHTS_PATH.read_text("utf-8"))
    for feature in Feature:
        weights[:, feature] = fitted.get(feature.name.lower(), 0)
    return weights


def new_query_table() -> QueryTable:
    return QueryTable(
        units_by_key=np.zeros(_TABLE_SIZE, np.uint32),
        used_keys=np.zeros(1 + _TABLE_SIZE, np.int32),
        unit_of_token=np.zeros(MAX_NAME_LENGTH, np.int64),
        first_tokens=np.zeros(_MOST_UNITS, np.int64),
        worths=np.zeros(_MOST_UNITS, np.float32),
    )


@inline
def script_of(query: Ints) -> int:
    """The position of the query's script in SCRIPTS."""
    if query[0] & ENGLISH:
        return _ENGLISH
    return _PINYIN if query[0] & LATIN else _CHINESE


@inline
def _text_key(token: int, previous: int) -> int:
    """A number is known by its value. A letter alone says too little, so it goes with the token before it."""
    if token & NUMBER:
        return meaning_of(token)
    context = code_of(previous) << _LETTER_BITS if is_letter(token) else 0
    return (code_of(token) + context) & _TEXT_KEYS - 1


@inline
def _enter(table: QueryTable, key: int, units: int) -> None:
    if units and not table.units_by_key[key]:
        table.used_keys[_USED_COUNT] += 1
        table.used_keys[table.used_keys[_USED_COUNT]] = key
    table.units_by_key[key] |= units


@inline
def _look_up(units_by_key: Ints, key: int) -> int:
    """An unsigned index spares numba's test for a negative one, which matters at three look-ups for every token."""
    return int(np.int64(units_by_key[np.uint64(key)]))


@inline
def _units_between(table: QueryTable, begin: int, end: int) -> int:
    units = 0
    for i in range(begin, end):
        units |= table.unit_of_token[i]
    return units


@inline
def prepare_query(alphabet: Alphabet, lexicon: Lexicon, reading: Reading, table: QueryTable) -> QuerySummary:
    """Make the table describe this annotated query in place of the last."""
    for i in range(table.used_keys[_USED_COUNT]):
        table.units_by_key[table.used_keys[1 + i]] = 0
    table.used_keys[_USED_COUNT] = 0
    summary = _enter_units(alphabet, reading.tokens, reading.syllables, table)
    _enter_syllables(alphabet, reading.tokens, reading.syllables, table)
    _enter_synonyms(lexicon, reading, table)
    return summary


@inline
def _is_one_unit(token: int) -> bool:
    """Whether its whole word is one unit. A number or a known Latin word such as "bank" is, but 银行 is two."""
    return token & NUMBER > 0 or (is_letter(token) and token & (KNOWN | PLACE) > 0)


@inline
def _enter_units(alphabet: Alphabet, query: Ints, syllables: Ints, table: QueryTable) -> QuerySummary:
    """Number the units. Enter each by its text, and by a character's readings or the sounds that a letter begins."""
    count = end = like_first_letter = like_later_letters = 0
    while end < len(query):
        begin, token = end, query[end]
        whole_word = _is_one_unit(token)
        unit = unit_at(query, syllables, begin, whole_word)
        end = unit.end
        bit = 1 << count if is_content(token) and count < _MOST_UNITS else 0
        for i in range(begin, end):
            table.unit_of_token[i] = bit
        if not bit:
            continue

        is_unknown_english = query[0] & ENGLISH > 0 and not whole_word
        for i in range(begin, end):
            _enter(table, _text_key(query[i], query[i - 1] if i else 0), bit)
            if is_unknown_english and like_first_letter:
                like_later_letters |= letters_like(query[i])
            elif is_unknown_english:
                like_first_letter = letters_like(query[i])

        table.first_tokens[count] = token
        if is_letter(token):
            table.worths[count] = _STRAY_LETTER_WORTH if unit.sort == STRAY_LETTER else _LATIN_WORTH
            if unit.sort == STRAY_LETTER or (is_unknown_english and token & WORD_START):
                for sound in range(len(alphabet.initials)):
                    if alphabet.initials[sound] >> letter_number(token) & 1:
                        _enter(table, _BY_INITIAL + sound, bit)
        else:
            table.worths[count] = _CHARACTER_WORTH + _SURPRISE_SHARE * surprise_of(token)
            for sound in alphabet.traits[row_of(alphabet, token)]["blurred"]:
                if sound:
                    _enter(table, _BY_SOUND + sound, bit)
        count += 1
    return QuerySummary(count, kinds_in(query), like_first_letter, like_later_letters)


@inline
def _enter_syllables(alphabet: Alphabet, query: Ints, syllables: Ints, table: QueryTable) -> None:
    """Enter the syllables that the letters may spell, wherever they begin, since the likeliest reading may be wrong."""
    for begin in range(len(query)):
        for length in range(1, MAX_SYLLABLE_LENGTH + 1):
            if syllables[begin, length] and not query[begin] & KNOWN:
                end = begin + length
                if length >= syllables[begin, LIKELIEST] or may_hide_boundary(query, syllables, end):
                    sound = alphabet.spellings[syllables[begin, length], BLURRED_SYLLABLE]
                    _enter(table, _BY_SOUND + sound, _units_between(table, begin, end))


@inline
def _enter_synonyms(lexicon: Lexicon, reading: Reading, table: QueryTable) -> None:
    """Let every character of a word's synonyms match the word, if it is English, a place, or a single unit."""
    synonyms, characters = reading.synonyms, lexicon.synonyms
    for row in range(reading.synonym_count):
        token = reading.tokens[synonyms[row, BEGIN]]
        units = _units_between(table, synonyms[row, BEGIN], synonyms[row, END])
        if is_letter(token) or token & PLACE or popcount(units) == 1:
            at = synonyms[row, LIST]
            while characters[at] or characters[at + 1]:  # one zero ends a synonym, and two end the list
                if characters[at]:
                    _enter(table, characters[at] & _TEXT_KEYS - 1, units)
                at += 1


@inline
def measure(alphabet: Alphabet, table: QueryTable, query: Ints, summary: QuerySummary, name: Ints, out: Floats) -> Typo:
    """Add the features of an annotated name to the zeroed `out`, but for TYPO_SIMILARITY and the last three.

    The typo's vector is slow to load, so it is only prefetched here, and the caller compares it later.
    """
    units_by_key = table.units_by_key
    # The sets of the query's units that the name has in each way.
    all_by_text = all_by_sound = all_by_initial = in_order = 0
    previous_token = previous_units = typo_token = typo_unit = 0
    brand_begun, extra = False, 0.0
    for token in name:
        if not is_content(token):
            continue
        field, sound = field_of(token), sound_of(token)
        by_text = _look_up(units_by_key, _text_key(token, previous_token))
        by_sound = _look_up(units_by_key, _BY_SOUND + sound)
        by_initial = _look_up(units_by_key, _BY_INITIAL + sound)
        if query[0] & LATIN:  # pinyin may spell a polyphone's other reading
            other_sound = alphabet.traits[np.uint64(row_of(alphabet, token))]["blurred"][1]
            by_sound = _look_up(units_by_key, _BY_SOUND + (sound if by_sound else other_sound))
        all_by_text |= by_text
        all_by_sound |= by_sound
        all_by_initial |= by_initial

        found = by_text or by_sound or by_initial
        expected = previous_units << 1 or 1
        in_order |= found & expected
        if field == BRAND:
            if summary.like_first_letter:
                out[_transliteration_feature(alphabet.initials[sound], summary, brand_begun)] += 1
            if not brand_begun:
                out[Feature.BRAND_START_FOUND.value] = found > 0
                brand_begun = True
            if not by_text and not typo_token:
                typo_token, typo_unit = token, bit_length(expected) - 1
        if not by_text and not by_sound:
            surprise = surprise_of(token) * _PER_NAT
            out[Feature.EXTRA_LETTERS.value if is_letter(token) else field] += surprise
            extra += surprise
        # A brand's character that is not found was probably mistyped, so it takes up the unit that was expected.
        previous_units = found & expected or found or (expected if field == BRAND else previous_units)
        previous_token = token

    not_by_text = (1 << summary.unit_count) - 1 & ~all_by_text
    typed_row = listed_row = 0
    if typo_token and typo_unit < summary.unit_count and not_by_text >> typo_unit & 1:
        typed_row, listed_row = row_of(alphabet, table.first_tokens[typo_unit]), row_of(alphabet, typo_token)
        prefetch_row(alphabet.vectors, listed_row)
    out[Feature.IN_ORDER.value] = popcount(in_order)
    _measure_missed_units(table.worths, not_by_text, all_by_sound, all_by_initial, out)
    _measure_forms(query, summary.kinds, name, extra, out)
    return Typo(typed_row, listed_row)


@inline
def _transliteration_feature(initials: int, summary: QuerySummary, brand_begun: bool) -> int:
    """Which feature a character of the brand counts for, given the letters that its syllable may begin with."""
    if brand_begun:
        fits, feature = initials & summary.like_later_letters, Feature.LATER_TRANSLITERATED.value
    else:
        fits, feature = initials & summary.like_first_letter, Feature.FIRST_TRANSLITERATED.value
    return feature if fits else Feature.NOT_TRANSLITERATED.value


@inline
def _measure_missed_units(worths: Floats, not_by_text: int, by_sound: int, by_initial: int, out: Floats) -> None:
    missed = not_by_text & ~by_sound & ~by_initial
    out[Feature.FIRST_MISSED.value] = missed & 1
    out[Feature.MISSED_UNITS.value] = popcount(missed)
    while not_by_text:
        unit = bit_length(not_by_text) - 1
        not_by_text ^= 1 << unit
        if by_sound >> unit & 1:
            feature = Feature.BY_SOUND.value
        elif by_initial >> unit & 1:
            feature = Feature.BY_INITIAL.value
        else:
            feature = Feature.MISSED.value
        out[feature] += worths[unit] * _PER_NAT


@inline
def _measure_forms(query: Ints, query_kinds: int, name: Ints, extra: float, out: Floats) -> None:
    name_kinds = kinds_in(name)
    if query_kinds & FORMAL and not query[0] & ENGLISH:
        out[Feature.EXTRA_WHEN_FORMAL.value] = extra
    else:
        out[Feature.STOCK_WHEN_INFORMAL.value] = name_kinds & STOCK > 0
    out[Feature.SAME_LENGTH.value] = len(name) == len(query)
    out[Feature.MISSED_FORMS.value] = popcount(query_kinds & ~name_kinds & (GROUP | STOCK))
    out[Feature.ONLY_ONE_IS_BRANCH.value] = (field_of(name[-1]) == BRANCH) != (field_of(query[-1]) == BRANCH)
