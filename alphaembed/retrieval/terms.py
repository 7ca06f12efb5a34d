"""The terms under which a listed name is indexed, and those that a query looks up.

One typo breaks only the terms that touch it, so a name has many small ones. Terms that pair the brand with another
field stay rare however long the list grows. A query also looks up variations, such as its brand with a pair reversed,
which would swell the index if every listed name had them.

A term is a 63-bit hash of its family and one or two values, whose low WEIGHT_BITS are replaced by its weight. Each
`_add...` function appends to `terms`, which holds `count` so far, and returns the new count.
"""

from typing import NamedTuple

import numpy as np

from alphaembed.embedding.alphabet import (
    BLURRED_SYLLABLE,
    CODE_POINTS,
    MAX_SYLLABLE_LENGTH,
    NEIGHBOURS,
    SYLLABLE_BITS,
    Alphabet,
    row_of,
)
from alphaembed.embedding.pinyin import LIKELIEST, consonant_of, find_syllables, may_hide_boundary, new_syllable_table
from alphaembed.embedding.units import NUMERALS, is_content, unit_at
from alphaembed.names.fingerprints import text_hash
from alphaembed.names.kinds import GROUP, STOCK
from alphaembed.names.lexicon import Lexicon
from alphaembed.names.synonyms import BEGIN, END, IS_SYLLABLE, LIST, reword, synonym_end
from alphaembed.names.tokens import (
    ASCII_END,
    BRANCH,
    BRAND,
    CODE,
    ENGLISH,
    EXCHANGE,
    FORM,
    LATIN,
    MAX_NAME_LENGTH,
    NUMBER,
    PLACE,
    REGION,
    TRADE,
    WORD_START,
    code_of,
    field_of,
    is_letter,
    kinds_in,
    meaning_of,
)
from alphaembed.retrieval import term_weights as weights
from alphaembed.retrieval.reading import Reading
from graphs.kernels import Ints, inline, mix

# An English query is looked up in this many translations.
_TRANSLATIONS = 3
# A romanised syllable is looked up as this many of the characters that it may spell.
_ROMANISED_CHARACTERS = 24
_MOST_TERMS_PER_TOKEN = 16
MAX_TERMS = (1 + _TRANSLATIONS) * _MOST_TERMS_PER_TOKEN * MAX_NAME_LENGTH + _ROMANISED_CHARACTERS**2
WEIGHT_BITS = 8
# The position of the whole name's term among a name's terms.
WHOLE_NAME = 0

# The families of terms. Their numbers are hashed, so they are part of a saved index.
_FAMILY_BITS = 4
_WHOLE_NAME_FAMILY = 0
_PAIR, _LETTERS, _BRAND_CHARACTER, _WHOLE_BRAND, _ALL_BUT_ONE, _SYLLABLES, _INITIALS = range(1, 8)
_IN_PLACE, _IN_TRADE, _IN_BRANCH, _OF_KIND, _ABBREVIATION, _HEAD_OFFICE, _NOTABLE_PAIR, _TRANSLATED = range(8, 16)

# Several characters or letters are packed into one value, at this many bits each.
_CHARACTER_BITS, _LETTER_BITS = 21, 8
# A run of syllables is packed below a leading 1, which tells runs of different lengths apart.
_NO_SYLLABLES, _SYLLABLE_RUN = 1, 3
_FULL_RUN = 1 << _SYLLABLE_RUN * SYLLABLE_BITS
_MOST_INITIALS, _CITY_INITIALS = 4, 2
# Only so many characters at the start of a brand get terms of their own.
_BRAND_CHARACTERS = 3
# Similar brands are looked up for a brand of up to this length. One of two characters has little else to be found
# by, so it tries all its characters' neighbours, and others try fewer.
_LONGEST_VARIED_BRAND, _FEWER_NEIGHBOURS = 4, NEIGHBOURS // 3
# Up to this length, a name's all-but-one terms keep its order. Those of longer names take a position that no short
# name has.
_SHORT_NAME = 5
_ANY_POSITION = _SHORT_NAME
# A typo can hide where the brand is, so a query also leaves out each of this many characters after it.
_PAST_THE_BRAND = 3
# The most characters in a query that is probably an abbreviation, that may be one, and that may be a short name.
_LIKELY_ABBREVIATION, _LONGEST_ABBREVIATION, _LONGEST_SHORT_FORM = 4, 6, 5
# The most tokens that each of those may have beside its content. More than that is a legal form, as in a full name.
_ABBREVIATION_EXTRAS, _SHORT_FORM_EXTRAS = 2, 3

# The rows of `TermScratch.sounds`: a unit's first token, its blurred syllable, that of its other reading, its initial.
_FIRST_TOKEN, _SOUND, _OTHER_SOUND, _INITIAL, _SOUND_ROWS = range(5)
_USUAL_READINGS = -1


class TermScratch(NamedTuple):
    # The result.
    terms: Ints
    # The name's tokens of content, as `_read_content` writes them.
    content: Ints
    # (_SOUND_ROWS, units), with two blank units after the last.
    sounds: Ints
    # Another wording of the name, and its syllable table.
    reworded: Ints
    reworded_syllables: Ints


class _Pronunciation(NamedTuple):
    """What `_read_sounds` found. Positions and lengths are in units."""

    length: int
    brand_begin: int
    brand_length: int
    letters_are_pinyin: bool


class _Fields(NamedTuple):
    """A summary of a name's content. What the name lacks is 0."""

    brand_begin: int
    brand_end: int
    # The first two characters of each, packed.
    first_place: int
    last_place: int
    trade: int
    # A hash of all that is not the region.
    without_region: int


def new_term_scratch() -> TermScratch:
    return TermScratch(
        terms=np.empty(MAX_TERMS, np.int64),
        content=np.empty(MAX_NAME_LENGTH, np.int64),
        sounds=np.empty((_SOUND_ROWS, MAX_NAME_LENGTH + 2), np.int64),
        reworded=np.empty(MAX_NAME_LENGTH, np.int64),
        reworded_syllables=new_syllable_table(),
    )


@inline
def make_terms(
    alphabet: Alphabet, lexicon: Lexicon, reading: Reading, as_query: bool, is_famous: bool, scratch: TermScratch
) -> int:
    """Fill `scratch.terms` for a name and its other wordings, and return how many there are. Some may repeat.

    With `as_query` they include the variations. A famous listed name is also indexed under its likely short forms.
    """
    name = reading.tokens
    scratch.terms[WHOLE_NAME] = whole_name_term(name)
    count = WHOLE_NAME + 1
    # The name itself takes the first turn of the loop, since a second call would compile every rule twice.
    for turn in range(1 + _count_rewordings(reading, as_query)):
        wording, syllables, is_translation = name, reading.syllables, False
        if turn:
            wording = scratch.reworded[: reword(lexicon, name, reading.synonyms, turn - 1, scratch.reworded)]
            syllables, is_translation = scratch.reworded_syllables, as_query and name[0] & ENGLISH > 0
            find_syllables(alphabet.spellings, wording, syllables)
        count = _add_wording(alphabet, wording, syllables, as_query, is_translation, is_famous, scratch, count)
    if as_query and name[0] & ENGLISH:
        count = _add_romanised_pairs(scratch.terms, count, lexicon.synonyms, reading)
    return count


@inline
def whole_name_term(name: Ints) -> int:
    return _with_weight(mix(text_hash(name), _WHOLE_NAME_FAMILY), weights.UNWEIGHTED)


@inline
def weight_of(term: int) -> int:
    return term & (1 << WEIGHT_BITS) - 1


@inline
def _with_weight(hashed: int, weight: int) -> int:
    return hashed >> WEIGHT_BITS << WEIGHT_BITS | weight


@inline
def _add_pair(terms: Ints, count: int, family: int, first: int, second: int, weight: int) -> int:
    terms[count] = _with_weight(mix(first, second << _FAMILY_BITS | family), weight)
    return count + 1


@inline
def _add(terms: Ints, count: int, family: int, value: int, weight: int) -> int:
    return _add_pair(terms, count, family, value, 0, weight)


@inline
def _pack(first: int, second: int) -> int:
    """The characters of two tokens as one value."""
    return code_of(first) << _CHARACTER_BITS | code_of(second)


@inline
def _count_rewordings(reading: Reading, as_query: bool) -> int:
    """English is translated, and a query has its short forms spelt out, as 工行 is.

    A query with a legal form, such as 工行股份有限公司, has enough other terms, so only a place gets it reworded.
    """
    name = reading.tokens
    if not reading.synonym_count:
        return 0
    if name[0] & ENGLISH:
        return _TRANSLATIONS if as_query else 1
    if as_query:
        for row in range(reading.synonym_count):
            if field_of(name[-1]) != FORM or name[reading.synonyms[row, BEGIN]] & PLACE:
                return 1
    return 0


@inline
def _add_wording(
    alphabet: Alphabet,
    name: Ints,
    syllables: Ints,
    as_query: bool,
    is_translation: bool,
    is_famous: bool,
    scratch: TermScratch,
    count: int,
) -> int:
    """Add every family of terms for one wording. Their order decides which are lost if a name has too many."""
    terms, sounds = scratch.terms, scratch.sounds
    pronunciation = _read_sounds(alphabet, name, syllables, sounds)
    content = scratch.content[: _read_content(name, scratch.content)]
    fields, kinds = _summarise(content), _kinds_or_stock(name)
    is_head_office = field_of(name[-1]) != BRANCH
    is_notable = not as_query and is_head_office and (is_famous or kinds & (STOCK | GROUP) > 0)

    if as_query:
        for unit in range(pronunciation.length):
            if is_letter(name[sounds[_FIRST_TOKEN, unit]]):
                count = _add_other_divisions(terms, count, alphabet, name, syllables, sounds[_FIRST_TOKEN, unit])
    count = _add_syllable_runs(terms, count, sounds, pronunciation)
    if is_translation:
        count = _add_runs_in_chinese_order(terms, count, name, sounds, pronunciation.length)
    if as_query:
        count = _add_typed_initials(terms, count, name, pronunciation.letters_are_pinyin)
    else:
        count = _add_brand_initials(terms, count, sounds, pronunciation)

    is_pinyin = pronunciation.letters_are_pinyin and pronunciation.length > 1
    count = _add_neighbouring_characters(terms, count, content, fields.brand_begin, as_query, is_pinyin)
    if is_head_office:  # without a term of its own, its branches could crowd it out of the pool
        count = _add(terms, count, _HEAD_OFFICE, fields.without_region, weights.HEAD_OFFICE)
    may_be_ticker = as_query and len(content) == len(name)
    count = _add_brand(terms, count, content, fields, kinds, may_be_ticker)

    if len(name) <= _SHORT_NAME:
        count = _add_all_but_one_in_order(terms, count, name)
    elif not (name[0] & LATIN or is_translation):
        count = _add_all_but_one_in_any_order(terms, count, content, fields, as_query)
    if as_query:
        count = _add_similar_brands(terms, count, alphabet, content[fields.brand_begin : fields.brand_end])

    # These terms say little, so only notable names are indexed under them.
    if is_notable or is_translation:
        count = _add_translation_remains(terms, count, content, sounds, pronunciation.brand_begin, fields.first_place)
    if is_notable:
        count = _add_likely_short_forms(terms, count, content)
    elif as_query:
        count = _add_typed_short_forms(terms, count, content, len(name) - len(content))
    return count


@inline
def _read_sounds(alphabet: Alphabet, name: Ints, syllables: Ints, sounds: Ints) -> _Pronunciation:
    """Write a column of `sounds` for each unit of content. A number is read aloud, character by character."""
    length = brand_begin = brand_length = at = 0
    letters_are_pinyin, whole_word = True, False
    while at < len(name):
        token, unit = name[at], unit_at(name, syllables, at, whole_word)
        if is_content(token):
            traits = alphabet.traits[row_of(alphabet, token)]
            sounds[_FIRST_TOKEN, length] = at
            sounds[_SOUND, length], sounds[_OTHER_SOUND, length] = traits["blurred"][0], traits["blurred"][1]
            sounds[_INITIAL, length] = traits["initial"]
            if is_letter(token):
                sounds[_SOUND, length] = alphabet.spellings[unit.spelling, BLURRED_SYLLABLE]
                sounds[_INITIAL, length] = code_of(token)
                letters_are_pinyin &= unit.spelling > 0
            if field_of(token) == BRAND:
                if not brand_length:
                    brand_begin = length
                brand_length += 1
            length += 1
        at = unit.end
    for blank in range(length, length + 2):
        sounds[_SOUND, blank] = sounds[_INITIAL, blank] = 0
    return _Pronunciation(length, brand_begin, brand_length, letters_are_pinyin)


@inline
def _read_content(name: Ints, out: Ints) -> int:
    """Write the tokens of content and return their count. A number becomes one token, the same for 35 and 三十五."""
    length = 0
    for token in name:
        continues_number = token & (NUMBER | WORD_START) == NUMBER
        if is_content(token) and not continues_number:
            out[length] = token
            if token & NUMBER:
                # Values with no numeral count down from the highest code, where there are no characters.
                value = meaning_of(token)
                out[length] = token & ~CODE | (NUMERALS[value] if value < len(NUMERALS) else CODE - value)
            length += 1
    return length


@inline
def _summarise(content: Ints) -> _Fields:
    brand_begin = brand_end = first_place = last_place = trade = without_region = 0
    for i in range(len(content)):
        field, code = field_of(content[i]), code_of(content[i])
        if field != REGION:
            without_region = mix(without_region, code)
        elif content[i] & WORD_START and i + 1 < len(content):
            last_place = _pack(content[i], content[i + 1])
            first_place = first_place or last_place
        if field == BRAND:
            if not brand_end:
                brand_begin = i
            brand_end = i + 1
        if field == TRADE and trade >> _CHARACTER_BITS == 0:
            trade = _pack(trade, code)
    return _Fields(brand_begin, brand_end, first_place, last_place, trade, without_region)


@inline
def _kinds_or_stock(name: Ints) -> int:
    """The name's kinds. An exchange's mark, such as ST, shows a joint-stock company as surely as 股份 does."""
    kinds = kinds_in(name)
    for token in name:
        if token & EXCHANGE:
            kinds |= STOCK
    return kinds


@inline
def _add_other_divisions(terms: Ints, count: int, alphabet: Alphabet, name: Ints, syllables: Ints, begin: int) -> int:
    """Add the runs of syllables that there would be if the one at `begin` ended at a hidden boundary instead."""
    spellings = alphabet.spellings
    for length in range(2, min(MAX_SYLLABLE_LENGTH, len(name) - begin - 1) + 1):
        at = begin + length
        if (
            length != syllables[begin, LIKELIEST]
            and syllables[begin, length]
            and may_hide_boundary(name, syllables, at)
        ):
            run = _NO_SYLLABLES << SYLLABLE_BITS | spellings[syllables[begin, length], BLURRED_SYLLABLE]
            for _ in range(_SYLLABLE_RUN):
                if at == len(name) or not syllables[at, LIKELIEST]:
                    break
                following = syllables[at, LIKELIEST]
                run = run << SYLLABLE_BITS | spellings[syllables[at, following], BLURRED_SYLLABLE]
                if run >= 2 * _FULL_RUN:  # the oldest syllable makes way
                    run = _FULL_RUN | run & _FULL_RUN - 1
                count = _add(terms, count, _SYLLABLES, run, weights.SYLLABLES)
                at += following
    return count


@inline
def _pack_syllables(sounds: Ints, begin: int, length: int, reread: int) -> int:
    """The run with its unit number `reread` in its other reading, or 0 if some unit has no such sound."""
    run = _NO_SYLLABLES
    for i in range(length):
        sound = sounds[_OTHER_SOUND if i == reread else _SOUND, begin + i]
        if not sound:
            return 0
        run = run << SYLLABLE_BITS | sound
    return run


@inline
def _add_syllable_runs(terms: Ints, count: int, sounds: Ints, pronunciation: _Pronunciation) -> int:
    """Add every three syllables in a row and the brand's first two, each also with a polyphone's other reading."""
    for begin in range(pronunciation.length - 1):
        shortest = 2 if begin == pronunciation.brand_begin else _SYLLABLE_RUN
        for length in range(shortest, min(_SYLLABLE_RUN, pronunciation.length - begin) + 1):
            for reread in range(_USUAL_READINGS, length):
                run = _pack_syllables(sounds, begin, length, reread)
                if run:
                    count = _add(terms, count, _SYLLABLES, run, weights.SYLLABLES)
    return count


@inline
def _add_runs_in_chinese_order(terms: Ints, count: int, name: Ints, sounds: Ints, length: int) -> int:
    """English may put last the place that Chinese puts first, as in People's Hospital of Shimen County.

    So add the last word that is a place or two syllables of pinyin, run on into each word before it.
    """
    for begin in range(length - 2, 0, -1):
        first, second = name[sounds[_FIRST_TOKEN, begin]], name[sounds[_FIRST_TOKEN, begin + 1]]
        ends_word = begin + 2 == length or name[sounds[_FIRST_TOKEN, begin + 2]] & WORD_START
        run = _pack_syllables(sounds, begin, 2, _USUAL_READINGS)
        is_word = first & WORD_START and not second & WORD_START and ends_word
        if run and is_word and (is_letter(first) or first & PLACE):
            for unit in range(begin):
                if sounds[_SOUND, unit] and name[sounds[_FIRST_TOKEN, unit]] & WORD_START:
                    count = _add(
                        terms, count, _SYLLABLES, run << SYLLABLE_BITS | sounds[_SOUND, unit], weights.SYLLABLES
                    )
            break
    return count


@inline
def _add_brand_initials(terms: Ints, count: int, sounds: Ints, pronunciation: _Pronunciation) -> int:
    """Add the initials of the brand, and those of the four units from its start: hx and hxkj for 恒信科技."""
    begin, initials = pronunciation.brand_begin, 0
    most = min(_MOST_INITIALS, pronunciation.length - begin)
    for length in range(1, most + 1):
        initials = initials << _LETTER_BITS | sounds[_INITIAL, begin + length - 1]
        if length == most or (length > 1 and length == pronunciation.brand_length):
            count = _add(terms, count, _INITIALS, initials, weights.UNWEIGHTED)
    return count


@inline
def _add_typed_initials(terms: Ints, count: int, query: Ints, letters_are_pinyin: bool) -> int:
    """Take the query's first letters as a brand's initials, and also those that would follow a city's two."""
    weight = weights.INITIALS_OF_PINYIN if letters_are_pinyin else weights.INITIALS
    for begin in (0, _CITY_INITIALS):
        letters = query[begin : begin + _MOST_INITIALS]
        initials, all_letters = 0, True
        for token in letters:
            initials = initials << _LETTER_BITS | code_of(token)
            all_letters &= is_letter(token)
        if all_letters and len(letters) > 1:
            count = _add(terms, count, _INITIALS, initials, weight)
    return count


@inline
def _add_neighbouring_characters(
    terms: Ints, count: int, content: Ints, brand_begin: int, as_query: bool, is_pinyin: bool
) -> int:
    """Add each character with the next, and with the one after, which outlasts a character added or dropped between.

    Two letters say too little, so letters go in runs of three and five.
    """
    letters_weight = weights.LETTERS_OF_PINYIN if is_pinyin else weights.LETTERS
    for i in range(len(content) - 1):
        first, second, field = code_of(content[i]), code_of(content[i + 1]), field_of(content[i])
        third = code_of(content[i + 2]) if i + 2 < len(content) else 0
        if first < ASCII_END and second < ASCII_END and 0 < third < ASCII_END:
            three = (first << _LETTER_BITS | second) << _LETTER_BITS | third
            count = _add(terms, count, _LETTERS, three, letters_weight)
            if i + 4 < len(content):
                count = _add_pair(terms, count, _LETTERS, three, _pack(content[i + 3], content[i + 4]), letters_weight)
            continue
        count = _add_pair(terms, count, _PAIR, first, second, weights.PAIR)
        if third and (field != REGION or field_of(content[i + 2]) != REGION):
            count = _add_pair(terms, count, _PAIR, first, third, weights.PAIR_ACROSS_GAP)
        if field == BRANCH:
            # Many companies have a branch in the same place, so the brand's first character goes with it.
            owner = code_of(content[brand_begin])
            count = _add_pair(terms, count, _IN_BRANCH, owner, _pack(first, second), weights.BRANCH_PAIR)
            if as_query and third:
                count = _add_pair(terms, count, _IN_BRANCH, owner, _pack(first, third), weights.BRANCH_PAIR_ACROSS_GAP)
        elif field == BRAND and as_query:
            count = _add_pair(terms, count, _PAIR, second, first, weights.REVERSED_BRAND_PAIR)
    return count


@inline
def _ordered_hash(tokens: Ints) -> int:
    """The XOR of `mix(position, character)`, from which one character can be taken out by XOR again."""
    hashed = 0
    for i in range(len(tokens)):
        hashed ^= mix(i, code_of(tokens[i]))
    return hashed


@inline
def _add_brand(terms: Ints, count: int, content: Ints, fields: _Fields, kinds: int, may_be_ticker: bool) -> int:
    """Add the whole brand, its start with 股份 or 集团, and its first characters with the trade and the places."""
    brand = content[fields.brand_begin : fields.brand_end]
    count = _add(terms, count, _WHOLE_BRAND, _ordered_hash(brand), weights.WHOLE_BRAND)
    start = _ordered_hash(brand[:2])
    if kinds & STOCK or may_be_ticker:
        weight = weights.BRAND_OF_KIND if kinds & STOCK else weights.BRAND_OF_GUESSED_KIND
        count = _add_pair(terms, count, _OF_KIND, start, STOCK, weight)
    if kinds & GROUP:
        count = _add_pair(terms, count, _OF_KIND, start, GROUP, weights.BRAND_OF_KIND)
    for token in brand[:_BRAND_CHARACTERS]:
        code = code_of(token)
        count = _add(terms, count, _BRAND_CHARACTER, code, weights.BRAND_CHARACTER)
        if fields.trade:
            count = _add_pair(terms, count, _IN_TRADE, fields.trade, code, weights.BRAND_IN_TRADE)
        if fields.first_place:
            count = _add_pair(terms, count, _IN_PLACE, fields.first_place, code, weights.BRAND_IN_PLACE)
        if fields.last_place != fields.first_place:
            count = _add_pair(terms, count, _IN_PLACE, fields.last_place, code, weights.BRAND_IN_PLACE)
    return count


@inline
def _add_similar_brands(terms: Ints, count: int, alphabet: Alphabet, brand: Ints) -> int:
    """Add the brand with each character in turn replaced by those nearest to it in the graph's space."""
    if len(brand) > _LONGEST_VARIED_BRAND:
        return count
    whole, neighbours = _ordered_hash(brand), NEIGHBOURS if len(brand) == 2 else _FEWER_NEIGHBOURS
    for i in range(len(brand)):
        if code_of(brand[i]) < CODE_POINTS and not is_letter(brand[i]):
            rest, row = whole ^ mix(i, code_of(brand[i])), row_of(alphabet, brand[i])
            for rank in range(1, neighbours):  # the nearest is usually the character itself
                weight = weights.SIMILAR_BRAND - rank // weights.NEIGHBOURS_PER_STEP
                count = _add(terms, count, _WHOLE_BRAND, rest ^ mix(i, alphabet.neighbours[row, rank]), weight)
    return count


@inline
def _add_all_but_one_in_order(terms: Ints, count: int, name: Ints) -> int:
    """Add a short name with each character in turn blanked out, so that 腾迅科技 meets 腾讯科技 at 腾_科技."""
    whole = _ordered_hash(name)
    for i in range(len(name)):
        count = _add_pair(terms, count, _ALL_BUT_ONE, whole ^ mix(i, code_of(name[i])), i, weights.ALL_BUT_ONE)
    return count


@inline
def _unordered_hash(token: int) -> int:
    """A name's hash is the sum of these. The shift leaves room to add up the longest name without overflow."""
    return int(mix(0, code_of(token))) >> 8


@inline
def _add_all_but_one_in_any_order(terms: Ints, count: int, content: Ints, fields: _Fields, as_query: bool) -> int:
    """Add the name less each first character of its brand, and then whole. These are rare even if no word is."""
    whole = 0
    for token in content:
        whole += _unordered_hash(token)
    begin, end = fields.brand_begin, min(fields.brand_begin + _BRAND_CHARACTERS, fields.brand_end)
    if as_query:
        begin, end = 0, end + _PAST_THE_BRAND
    for token in content[begin:end]:
        rest = whole - _unordered_hash(token)
        count = _add_pair(terms, count, _ALL_BUT_ONE, rest, _ANY_POSITION, weights.ALL_BUT_ONE)
    return _add_pair(terms, count, _ALL_BUT_ONE, whole, _ANY_POSITION, weights.ALL_BUT_ONE)


@inline
def _add_translation_remains(terms: Ints, count: int, content: Ints, sounds: Ints, brand_begin: int, place: int) -> int:
    """Add what an English name keeps even if its brand is not pinyin: its place, trades and the brand's initials."""
    # The terms share one family, so offsets keep their values apart: from syllables, and from 0 for no place.
    past_syllables, word_alone = 1 << SYLLABLE_BITS, 1
    initial = consonant_of(sounds[_INITIAL, brand_begin]) + word_alone + 1
    next_initial = consonant_of(sounds[_INITIAL, brand_begin + 1])
    sound, next_sound = sounds[_SOUND, brand_begin], sounds[_SOUND, brand_begin + 1]
    count = _add_pair(terms, count, _TRANSLATED, sound, next_sound, weights.TRANSLATED_SYLLABLES)
    count = _add_pair(terms, count, _TRANSLATED, place + past_syllables, initial, weights.TRANSLATED_COMBINATION)
    count = _add_pair(terms, count, _TRANSLATED, initial + past_syllables, next_initial, weights.TRANSLATED_INITIALS)
    for i in range(len(content) - 1):
        if content[i] & WORD_START and field_of(content[i]) != REGION and not is_letter(content[i]):
            word = _pack(content[i], content[i + 1])
            count = _add_pair(terms, count, _TRANSLATED, word, initial, weights.TRANSLATED_COMBINATION)
            count = _add_pair(terms, count, _TRANSLATED, word, place, weights.TRANSLATED_COMBINATION)
            count = _add_pair(terms, count, _TRANSLATED, word, word_alone, weights.TRANSLATED_WORD)
    return count


@inline
def _add_romanised_pairs(terms: Ints, count: int, characters: Ints, reading: Reading) -> int:
    """Add the pairs of characters that the first two syllables in a row may spell, such as 永兴 for Wing Hing."""
    table = reading.synonyms
    for row in range(reading.synonym_count - 1):
        if table[row, IS_SYLLABLE] and table[row, END] == table[row + 1, BEGIN]:
            first, second = table[row, LIST], table[row + 1, LIST]
            for left in characters[first : synonym_end(characters, first)][:_ROMANISED_CHARACTERS]:
                for right in characters[second : synonym_end(characters, second)][:_ROMANISED_CHARACTERS]:
                    count = _add_pair(terms, count, _PAIR, left, right, weights.ROMANISED_PAIR)
            break
    return count


@inline
def _add_likely_short_forms(terms: Ints, count: int, content: Ints) -> int:
    """Add the pairs that a notable name may be shortened to.

    An abbreviation takes the first character of a word and one of the first two of the next, as 环科 does from
    环保科技. A short name takes any two neighbours outside the region.
    """
    last_word = 0
    for i in range(len(content) - 1):
        first, second = code_of(content[i]), code_of(content[i + 1])
        if content[i] & WORD_START:
            if last_word:
                count = _add_pair(terms, count, _ABBREVIATION, last_word, first, weights.UNWEIGHTED)
                count = _add_pair(terms, count, _ABBREVIATION, last_word, second, weights.UNWEIGHTED)
            last_word = first
        if field_of(content[i]) != REGION:
            count = _add_pair(terms, count, _NOTABLE_PAIR, first, second, weights.NOTABLE_PAIR)
    return count


@inline
def _add_typed_short_forms(terms: Ints, count: int, content: Ints, other_tokens: int) -> int:
    """Look up a short query's pairs among those of `_add_likely_short_forms`."""
    may_be_abbreviation = len(content) <= _LONGEST_ABBREVIATION and other_tokens <= _ABBREVIATION_EXTRAS
    may_be_short_name = len(content) <= _LONGEST_SHORT_FORM and other_tokens <= _SHORT_FORM_EXTRAS
    weight = weights.ABBREVIATION if len(content) <= _LIKELY_ABBREVIATION else weights.LONG_ABBREVIATION
    for i in range(len(content) - 1):
        first, second = code_of(content[i]), code_of(content[i + 1])
        if may_be_abbreviation:
            count = _add_pair(terms, count, _ABBREVIATION, first, second, weight)
        if may_be_short_name and field_of(content[i]) != REGION:
            count = _add_pair(terms, count, _NOTABLE_PAIR, first, second, weights.NOTABLE_PAIR)
    return count
