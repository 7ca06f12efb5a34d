"""Measures a Latin word that the name lacks. It may be other pinyin, or an English brand that imitates the Chinese."""

import numpy as np

from alphaembed.embedding.alphabet import Alphabet, row_of
from alphaembed.embedding.pinyin import LIKELIEST, consonant_of, letters_like
from alphaembed.names.tokens import BRAND, ENGLISH, KNOWN, LATIN, PLACE, code_of, field_of, is_letter, word_end
from alphaembed.scoring.edit_distance import letter_bit
from alphaembed.scoring.features import Feature as F
from alphaembed.scoring.features import Transliteration, add
from alphaembed.scoring.words import END_OF_WORDS
from graphs.kernels import Floats, Ints, inline

# Only about so many letters of the word and of the brand's pinyin are compared.
_MOST_LETTERS = 24
# The rows of the scratch array: the brand's pinyin, and one row of the table of best common subsequences.
_PINYIN, _BEST = _ROWS = range(2)
_USUAL_READING = 0

# What a letter of the pinyin is worth when the word has it, or has one that sounds like it. An imitation keeps the
# first letters of syllables above all.
_SAME_INITIAL_WORTH, _SIMILAR_INITIAL_WORTH = 6, 4
_SAME_LETTER_WORTH, _SIMILAR_LETTER_WORTH = 2, 1
# What a letter of the word can be expected to earn.
_CONSONANT_WORTH, _VOWEL_WORTH = 5, 2
_PREFIX_SCALE, _WORTH_SCALE = 3, 12


def new_letter_scratch() -> Ints:
    """The rows have room for a last syllable that runs past the limit."""
    return np.zeros((len(_ROWS), 2 * _MOST_LETTERS), np.int32)


@inline
def measure_letters(
    alphabet: Alphabet, query: Ints, syllables: Ints, changed_words: Ints, name: Ints, scratch: Ints, features: Floats
) -> None:
    """Measure the first of the query's changed words that is Latin and not in the vocabulary, if it has one."""
    for begin in changed_words:
        if begin == END_OF_WORDS:
            return
        if is_letter(query[begin]) and not query[begin] & (KNOWN | PLACE):
            end = min(word_end(query, begin), begin + _MOST_LETTERS)
            add(features, F.PINYIN_CHANGED, is_pinyin(syllables, begin, end))
            if query[0] & ENGLISH and not name[0] & LATIN:
                size, syllable_starts = _spell_brand(alphabet, name, scratch[_PINYIN])
                if size:
                    pinyin = scratch[_PINYIN][:size]
                    _measure_transliteration(query[begin:end], pinyin, syllable_starts, scratch[_BEST], features)
            return


@inline
def is_pinyin(syllables: Ints, begin: int, end: int) -> bool:
    """Whether these letters split into syllables with none left over, as tengxun does and tencent does not."""
    at = begin
    while at < end and syllables[at, LIKELIEST]:
        at += syllables[at, LIKELIEST]
    return at == end


@inline
def _spell_brand(alphabet: Alphabet, name: Ints, pinyin: Ints) -> tuple[int, int]:
    """Write the brand's pinyin. Return its length, and the positions at which a syllable starts, as a bit set."""
    size = syllable_starts = 0
    for token in name:
        if field_of(token) != BRAND or size >= _MOST_LETTERS:
            continue
        syllable_starts |= 1 << size
        if is_letter(token):
            pinyin[size] = code_of(token)
            size += 1
        syllable = alphabet.traits[row_of(alphabet, token)]["sounds"][_USUAL_READING]
        for letter in alphabet.letters[syllable]:
            if letter:
                pinyin[size] = letter
                size += 1
    return size, syllable_starts


@inline
def _measure_transliteration(word: Ints, pinyin: Ints, syllable_starts: int, best: Ints, features: Floats) -> None:
    word_worth = pinyin_worth = prefix = 0
    for token in word:
        word_worth += _CONSONANT_WORTH if consonant_of(token) else _VOWEL_WORTH
    for j in range(len(pinyin)):
        pinyin_worth += _SAME_INITIAL_WORTH if syllable_starts & (1 << j) else _SAME_LETTER_WORTH
    while prefix < min(len(word), len(pinyin)) and code_of(word[prefix]) == pinyin[prefix]:
        prefix += 1
    shared_worth = _best_common_subsequence(word, pinyin, syllable_starts, best)
    # An English brand may write c for x or k, but not for m.
    initials_sound_alike = letters_like(word[0]) & letter_bit(pinyin[0]) != 0

    add(features, F.SOUNDS_ALIKE + Transliteration.INITIAL, prefix > 0)
    add(features, F.SOUNDS_ALIKE + Transliteration.INITIAL_GROUP, initials_sound_alike)
    add(features, F.SOUNDS_ALIKE + Transliteration.PREFIX, prefix / _PREFIX_SCALE)
    add(features, F.SOUNDS_ALIKE + Transliteration.OF_NAME, 2 * shared_worth / pinyin_worth)
    add(features, F.SOUNDS_ALIKE + Transliteration.OF_QUERY, 2 * shared_worth / word_worth)
    add(features, F.SOUNDS_ALIKE + Transliteration.UNECHOED, (pinyin_worth - shared_worth) / _WORTH_SCALE)


@inline
def _best_common_subsequence(word: Ints, pinyin: Ints, syllable_starts: int, best: Ints) -> int:
    """The most that the word's letters are worth when they are paired, in order, with those of the pinyin."""
    for j in range(len(pinyin)):
        best[j] = 0
    for token in word:
        similar_letters, diagonal, left = letters_like(token), 0, 0
        for j in range(len(pinyin)):
            above = best[j]
            starts_a_syllable = syllable_starts & (1 << j) != 0
            if_same = _SAME_INITIAL_WORTH if starts_a_syllable else _SAME_LETTER_WORTH
            if_similar = _SIMILAR_INITIAL_WORTH if starts_a_syllable else _SIMILAR_LETTER_WORTH
            worth = if_similar if similar_letters & letter_bit(pinyin[j]) else 0
            worth = if_same if code_of(token) == pinyin[j] else worth
            left = best[j] = max(left, above, diagonal + worth)
            diagonal = above
    return int(best[len(pinyin) - 1])
