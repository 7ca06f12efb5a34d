"""Reads the Latin letters of a name as pinyin, spaced or not."""

import numpy as np

from alphaembed.embedding.alphabet import MAX_SYLLABLE_LENGTH, SYLLABLE
from alphaembed.names.tokens import AFTER_BREAK, MAX_NAME_LENGTH, code_of, is_letter
from graphs.kernels import Ints, inline

# Column 0 of a syllable table is the length of the likeliest syllable; 1 to 6 are trie states by length.
_COST = MAX_SYLLABLE_LENGTH + 1
SYLLABLE_COLUMNS = _COST + 1
# Letters that an English brand and the pinyin of its Chinese one swap freely. A letter's first group is its own.
_GROUPS = ("aeiouy", "bp", "dt", "fvw", "gk", "cjqsxz", "lrn", "m", "h", "ck", "gj", "fp", "hw", "mn")
_LETTERS = [chr(code) for code in range(97, 123)]
_GROUP_OF = tuple(next(number for number, group in enumerate(_GROUPS) if letter in group) for letter in _LETTERS)
_ECHOES = tuple(
    sum({1 << ord(other) - 97 for group in _GROUPS if letter in group for other in group}) for letter in _LETTERS
)


def new_syllable_table() -> Ints:
    return np.empty((MAX_NAME_LENGTH + 1, SYLLABLE_COLUMNS), np.int64)


@inline
def find_syllables(spellings: Ints, name: Ints, table: Ints) -> bool:
    """Fill `table[i]` with the syllables that start at letter `i`. Returns whether the name has any letter."""
    letters = False
    table[len(name), _COST] = 0
    for begin in range(len(name) - 1, -1, -1):
        for length in range(_COST):
            table[begin, length] = 0
        table[begin, _COST] = table[begin + 1, _COST] + 6
        letters |= is_letter(name[begin])
        # Inside a word a syllable rarely starts with a vowel: "jinan" is ji'nan sooner than jin'an.
        code = code_of(name[begin])
        cost = 2 + (code == ord("a") or code == ord("e") or code == ord("o"))
        state = 0
        for end in range(begin, min(begin + MAX_SYLLABLE_LENGTH, len(name))):
            if not is_letter(name[end]) or (end > begin and name[end] & AFTER_BREAK):
                break
            state = spellings[state, code_of(name[end]) - ord("a")]
            if not state:
                break
            if spellings[state, SYLLABLE]:
                table[begin, end + 1 - begin] = state
                if table[end + 1, _COST] + cost <= table[begin, _COST]:
                    table[begin, 0], table[begin, _COST] = end + 1 - begin, table[end + 1, _COST] + cost
    return letters


@inline
def consonant_of(token: int) -> int:
    """The number of a consonant's group; 0 for anything else."""
    return _GROUP_OF[code_of(token) - ord("a")] if is_letter(token) else 0


@inline
def echoes_of(token: int) -> int:
    """The letters that may stand for this one, as a bit set."""
    return _ECHOES[code_of(token) - ord("a")] if is_letter(token) else 0
