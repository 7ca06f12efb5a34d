"""Reads the Latin letters of a name as pinyin, spaced or not.

A syllable table has a row for each token, which describes the syllables that begin there:

LIKELIEST  the length of the one in the best reading of the rest of the name, or 0 if that reading has none here
1 to 6     for each length, the state in `Alphabet.spellings` of the syllable that those letters spell, or 0
_COST      the cost of that best reading
"""

import string

import numpy as np

from alphaembed.embedding.alphabet import MAX_SYLLABLE_LENGTH, SYLLABLE
from alphaembed.names.tokens import AFTER_BREAK, MAX_NAME_LENGTH, code_of, is_letter
from graphs.kernels import Ints, inline

LIKELIEST, _COST = 0, MAX_SYLLABLE_LENGTH + 1
# The best reading has few syllables and fewer stray letters. Inside a word a syllable seldom begins with a vowel, so
# "fangan" is read as fan-gan and not as fang-an.
_SYLLABLE_COST, _VOWEL_SYLLABLE_COST, _STRAY_LETTER_COST = 2, 3, 6

# Letters that an English brand and the pinyin of its Chinese one swap freely. A letter's first group is its own.
_LETTER_GROUPS = ("aeiouy", "bp", "dt", "fvw", "gk", "cjqsxz", "lrn", "m", "h", "ck", "gj", "fp", "hw", "mn")


def _own_group(letter: str) -> int:
    return next(number for number, group in enumerate(_LETTER_GROUPS) if letter in group)


def _similar_letters(letter: str) -> int:
    similar = {other for group in _LETTER_GROUPS if letter in group for other in group}
    return sum(1 << string.ascii_lowercase.index(other) for other in similar)


_OWN_GROUPS = tuple(map(_own_group, string.ascii_lowercase))
_SIMILAR_LETTERS = tuple(map(_similar_letters, string.ascii_lowercase))


def new_syllable_table() -> Ints:
    return np.empty((MAX_NAME_LENGTH + 1, _COST + 1), np.int64)


@inline
def letter_number(token: int) -> int:
    """From 0 for a to 25 for z, which is also the letter's bit in a set of letters."""
    return code_of(token) - ord("a")


@inline
def _is_opening_vowel(token: int) -> bool:
    """Whether a syllable can begin with this vowel. One can with a, but not with i, which is then written y."""
    code = code_of(token)
    return code == ord("a") or code == ord("e") or code == ord("o")


@inline
def find_syllables(spellings: Ints, name: Ints, table: Ints) -> bool:
    """Fill the syllable table, and return whether the name has any letter.

    The best reading is a shortest path, found from the name's end so that every row can be the start of one.
    """
    has_letters = False
    table[len(name), _COST] = 0
    for begin in range(len(name) - 1, -1, -1):
        for column in range(_COST):
            table[begin, column] = 0
        table[begin, _COST] = table[begin + 1, _COST] + _STRAY_LETTER_COST
        has_letters |= is_letter(name[begin])
        syllable_cost = _VOWEL_SYLLABLE_COST if _is_opening_vowel(name[begin]) else _SYLLABLE_COST
        state = 0
        for last in range(begin, min(begin + MAX_SYLLABLE_LENGTH, len(name))):
            if not is_letter(name[last]) or (last > begin and name[last] & AFTER_BREAK):
                break
            state = spellings[state, letter_number(name[last])]
            if not state:
                break
            if spellings[state, SYLLABLE]:
                length, cost = last + 1 - begin, table[last + 1, _COST] + syllable_cost
                table[begin, length] = state
                if cost <= table[begin, _COST]:
                    table[begin, LIKELIEST], table[begin, _COST] = length, cost
    return has_letters


@inline
def may_hide_boundary(name: Ints, table: Ints, at: int) -> bool:
    """Whether a syllable that begins with a vowel can begin at this token, inside what reads as another.

    Pinyin marks such a boundary with an apostrophe, which people leave out: "piao" may be pi'ao, but "ping" not pi'ng.
    """
    return at < len(name) and _is_opening_vowel(name[at]) and table[at, LIKELIEST] > 0


@inline
def consonant_of(token: int) -> int:
    """The number of a consonant's group, or 0 for anything else."""
    return _OWN_GROUPS[letter_number(token)] if is_letter(token) else 0


@inline
def letters_like(token: int) -> int:
    """The letters that may stand for this one in a transliteration, as a bit set."""
    return _SIMILAR_LETTERS[letter_number(token)] if is_letter(token) else 0
