"""The terms under which a name is filed, and those that a query looks up.

One slip breaks only the terms that touch it. Terms that pair the brand with another field stay rare however
long the list grows.
"""

from typing import NamedTuple

import numpy as np

from alphaembed.embedding.alphabet import (
    BLURRED_SYLLABLE,
    CODE_POINTS,
    MAX_SYLLABLE_LENGTH,
    NEIGHBOURS,
    Alphabet,
    row_of,
)
from alphaembed.embedding.pinyin import consonant_of, find_syllables, new_syllable_table
from alphaembed.names.fingerprints import text_hash
from alphaembed.names.kinds import GROUP, STOCK
from alphaembed.names.lexicon import Lexicon
from alphaembed.names.synonyms import BEGIN, find_synonyms, new_synonym_table, reword
from alphaembed.names.tokens import (
    BRANCH,
    BRAND,
    CODE,
    ENGLISH,
    EXCHANGE,
    FORM,
    LATIN,
    MAX_NAME_LENGTH,
    NUMBER,
    OPTIONAL,
    PLACE,
    REGION,
    TRADE,
    WORD_START,
    code_of,
    field_of,
    is_letter,
    kind_of,
    meaning_of,
)
from graphs.kernels import Ints, inline, mix

# English is tried in this many translations.
_WORDINGS = 3
MAX_TERMS = (1 + _WORDINGS) * 16 * MAX_NAME_LENGTH
# A term's low bits hold its weight, in eighths.
WEIGHT_BITS = 8
_PAIR, _LETTERS, _SINGLE, _WHOLE_BRAND, _MASKED, _SOUNDS, _INITIALS = range(1, 8)
_IN_PLACE, _IN_TRADE, _IN_BRANCH, _OF_KIND, _ABBREVIATION, _HEAD_OFFICE, _NOTABLE, _OUTLINE = range(8, 16)
_SHORT = 5
_OPEN_VOWELS = tuple(map(ord, "aeo"))
_DIGITS = tuple(map(ord, "零一二三四五六七八九十"))


class TermScratch(NamedTuple):
    terms: Ints
    # Rows: the tokens that count; then for each syllable its blurred sound, its other sound, and its initial.
    units: Ints
    syllables: Ints
    synonyms: Ints
    reworded: Ints


def new_term_scratch() -> TermScratch:
    size = MAX_NAME_LENGTH + 2
    return TermScratch(
        np.empty(MAX_TERMS, np.int64),
        np.empty((4, size), np.int64),
        new_syllable_table(),
        new_synonym_table(),
        np.empty(MAX_NAME_LENGTH, np.int64),
    )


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
def _split_terms(alphabet: Alphabet, name: Ints, scratch: TermScratch, count: int, at: int) -> int:
    """For a syllable that could also end before a vowel, as xian does in Xi'an."""
    table, spellings = scratch.syllables, alphabet.spellings
    for size in range(2, min(MAX_SYLLABLE_LENGTH, len(name) - at - 1) + 1):
        second = at + size
        if size != table[at, 0] and table[at, size] and table[second, 0] and code_of(name[second]) in _OPEN_VOWELS:
            packed = 1 << 10 | spellings[table[at, size], BLURRED_SYLLABLE]
            for taken in range(3):
                if second < len(name) and table[second, 0]:
                    packed = packed << 10 | spellings[table[second, table[second, 0]], BLURRED_SYLLABLE]
                    packed = packed & (1 << 30) - 1 | 1 << 30 if taken == 2 else packed
                    count, second = _add(scratch.terms, count, _SOUNDS, packed, 0, 6), second + table[second, 0]
    return count


@inline
def _sound_terms(
    alphabet: Alphabet, name: Ints, scratch: TermScratch, count: int, asking: bool
) -> tuple[int, bool, int]:
    """Also returns whether the name's letters all read as pinyin, and the brand's first syllable."""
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
                count = _split_terms(alphabet, name, scratch, count, at) if asking else count
            brand = size if brand < 0 and field_of(token) == BRAND else brand
            brand_size += field_of(token) == BRAND
            size += 1
        at += step
    brand = max(brand, 0)
    sounds[size] = sounds[size + 1] = initials[size] = 0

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
    return count, pinyin and size > 1, brand


@inline
def _read_units(name: Ints, units: Ints) -> int:
    """The tokens that count, with a number as one, however it is written. Returns how many."""
    size = 0
    for i in range(len(name)):
        token = name[i]
        if field_of(token) != FORM and not token & OPTIONAL and token & (NUMBER | WORD_START) != NUMBER:
            if token & NUMBER:
                value = meaning_of(token)
                token = token & ~CODE | (_DIGITS[value] if value < len(_DIGITS) else CODE - value)
            units[size] = token
            size += 1
    return size


@inline
def _pair_terms(units: Ints, terms: Ints, count: int, lead: int, asking: bool, pinyin: bool) -> int:
    size = len(units)
    for i in range(size - 1):
        here, after, field = code_of(units[i]), code_of(units[i + 1]), field_of(units[i])
        third = code_of(units[i + 2]) if i + 2 < size else 0
        if here < 128 and after < 128 and 0 < third < 128:
            packed, weight = here << 16 | after << 8 | third, 1 if pinyin else 6
            count = _add(terms, count, _LETTERS, packed, 0, weight)
            if i + 4 < size:
                count = _add(
                    terms, count, _LETTERS, packed, code_of(units[i + 3]) << 21 | code_of(units[i + 4]), weight
                )
            continue
        count = _add(terms, count, _PAIR, here, after, 8)
        if third and (field != REGION or field_of(units[i + 2]) != REGION):
            count = _add(terms, count, _PAIR, here, third, 6)
        if field == BRANCH:
            count = _add(terms, count, _IN_BRANCH, lead, here << 21 | after, 8)
            if asking and third:
                count = _add(terms, count, _IN_BRANCH, lead, here << 21 | third, 4)
        elif field == BRAND and asking:
            count = _add(terms, count, _PAIR, after, here, 2)
    return count


@inline
def _bag_terms(units: Ints, terms: Ints, count: int, begin: int, end: int) -> int:
    """All the characters in any order, and all but one of `units[begin:end]`: rare even if every word is common."""
    bag = 0
    for unit in units:
        bag += mix(0, code_of(unit)) >> 8
    for i in range(begin, end + 1):
        count = _add(terms, count, _MASKED, bag - (mix(0, code_of(units[i])) >> 8 if i < end else 0), _SHORT, 12)
    return count


@inline
def _outline_terms(units: Ints, scratch: TermScratch, count: int, place: int, brand: int) -> int:
    """What an English name still has when its brand is not pinyin: the place, the trades and an initial."""
    terms, sounds, initials = scratch.terms, scratch.units[1], scratch.units[3]
    count = _add(terms, count, _OUTLINE, sounds[brand], sounds[brand + 1], 12)
    initial = consonant_of(initials[brand]) + 2
    count = _add(terms, count, _OUTLINE, place + 1024, initial, 6)
    count = _add(terms, count, _OUTLINE, initial + 1024, consonant_of(initials[brand + 1]), 4)
    for i in range(len(units) - 1):
        if units[i] & WORD_START and field_of(units[i]) != REGION and not is_letter(units[i]):
            word = code_of(units[i]) << 21 | code_of(units[i + 1])
            count = _add(terms, count, _OUTLINE, word, initial, 6)
            count = _add(terms, count, _OUTLINE, word, place, 6)
            count = _add(terms, count, _OUTLINE, word, 1, 4)
    return count


@inline
def _wording_terms(alphabet: Alphabet, name: Ints, scratch: TermScratch, count: int, asking: bool, famous: bool) -> int:
    """For a query, `famous` means that it was translated, so that only a notable name can be told from its outline."""
    terms = scratch.terms
    count, pinyin, first_syllable = _sound_terms(alphabet, name, scratch, count, asking)
    units = scratch.units[0, : _read_units(name, scratch.units[0])]
    size, head_office = len(units), field_of(name[-1]) != BRANCH
    brand = brand_end = trade = place = last_place = core = 0
    kinds = 0
    for token in name:
        kinds |= STOCK if token & EXCHANGE else 1 << kind_of(token)
    for i in range(size):
        field, code = field_of(units[i]), code_of(units[i])
        if field != REGION:
            core = mix(core, code)
        elif units[i] & WORD_START and i + 1 < size:
            last_place = code << 21 | code_of(units[i + 1])
            place = place or last_place
        if field == BRAND:
            brand, brand_end = brand if brand_end else i, i + 1
        if field == TRADE and trade >> 21 == 0:
            trade = trade << 21 | code
    count = _pair_terms(units, terms, count, code_of(units[brand]), asking, pinyin)

    if head_office:  # else its own branches could crowd it out
        count = _add(terms, count, _HEAD_OFFICE, core, 0, 12)
    whole = _sum_hash(units, brand, brand_end)
    count = _add(terms, count, _WHOLE_BRAND, whole, 0, 8)
    lead = _sum_hash(units, brand, min(brand + 2, brand_end))
    for kind in (STOCK, GROUP):
        if kinds & kind or (asking and size == len(name) and kind == STOCK):
            count = _add(terms, count, _OF_KIND, lead, kind, 8 if kinds & kind else 4)
    for i in range(brand, min(brand + 3, brand_end)):
        code = code_of(units[i])
        count = _add(terms, count, _SINGLE, code, 0, 2)
        if trade:
            count = _add(terms, count, _IN_TRADE, trade, code, 6)
        if place:
            count = _add(terms, count, _IN_PLACE, place, code, 6)
        if last_place != place:
            count = _add(terms, count, _IN_PLACE, last_place, code, 6)

    if len(name) <= _SHORT:
        for i in range(len(name)):
            count = _add(terms, count, _MASKED, _sum_hash(name, 0, len(name)) ^ mix(i, code_of(name[i])), i, 12)
    elif not (name[0] & LATIN or (asking and famous)):
        # A query leaves out more than its brand's characters, since a slip can hide where the brand is.
        end = min(brand + 3, brand_end)
        count = _bag_terms(units, terms, count, 0 if asking else brand, min(end + 3 * asking, size))
    if asking and brand_end - brand <= 4:
        # The brand again, with each character in turn replaced by those nearest to it in the graph's space.
        for i in range(brand, brand_end):
            if code_of(units[i]) < CODE_POINTS and not is_letter(units[i]):
                rest = whole ^ mix(i - brand, code_of(units[i]))
                for rank in range(1, NEIGHBOURS if brand_end - brand == 2 else NEIGHBOURS // 3):
                    neighbour = alphabet.neighbours[row_of(alphabet, units[i]), rank]
                    count = _add(terms, count, _WHOLE_BRAND, rest ^ mix(i - brand, neighbour), 0, 4 - rank // 10)

    notable = head_office and not asking and (famous or kinds & (STOCK | GROUP) > 0)
    if notable or (asking and famous):
        count = _outline_terms(units, scratch, count, place, first_syllable)
    # An abbreviation takes one character from a word and one from the next: 工(商银)行, 中(国)石(油).
    previous = 0
    for i in range(size - 1):
        if notable and units[i] & WORD_START:
            for taken in range(i, i + 2 * (previous > 0)):
                count = _add(terms, count, _ABBREVIATION, previous, code_of(units[taken]), 0)
            previous = code_of(units[i])
        elif asking and size <= 6 and size >= len(name) - 2:
            count = _add(terms, count, _ABBREVIATION, code_of(units[i]), code_of(units[i + 1]), 12 if size <= 4 else 4)
        # A short name may take any two neighbours, and a notable company is the likelier to have one.
        if field_of(units[i]) != REGION and (notable or (asking and size <= 5 and size >= len(name) - 3)):
            count = _add(terms, count, _NOTABLE, code_of(units[i]), code_of(units[i + 1]), 4)
    return count


@inline
def whole_term(name: Ints) -> int:
    return int(mix(text_hash(name), 0)) >> WEIGHT_BITS << WEIGHT_BITS


@inline
def make_terms(
    alphabet: Alphabet, lexicon: Lexicon, name: Ints, scratch: TermScratch, asking: bool, famous: bool
) -> int:
    """Fill `scratch.terms` and return their number. The first is the whole name's, and some may repeat."""
    scratch.terms[0], count, english = whole_term(name), 1, name[0] & ENGLISH > 0
    wordings = 0
    if asking or english:
        for row in range(find_synonyms(lexicon.trie, name, scratch.synonyms)):
            # A name with a legal form is found without its short forms spelt out.
            wordings |= english or name[scratch.synonyms[row, BEGIN]] & PLACE > 0 or field_of(name[-1]) != FORM
    for choice in range(-1, wordings * (_WORDINGS if english and asking else 1)):
        text = (
            name
            if choice < 0
            else scratch.reworded[: reword(lexicon, name, scratch.synonyms, choice, scratch.reworded)]
        )
        count = _wording_terms(alphabet, text, scratch, count, asking, english and choice >= 0 if asking else famous)
    return count
