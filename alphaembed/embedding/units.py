"""Cuts a name into units, the pieces by which retrieval and the encoder compare names.

A unit is one character, a pinyin syllable, or a letter that is in no syllable, so 腾讯 and "tengxun" both have two. A
caller may also take a word whole, such as a number, whose characters mean nothing apart.
"""

from typing import NamedTuple

from alphaembed.embedding.pinyin import LIKELIEST
from alphaembed.names.tokens import FORM, OPTIONAL, field_of, is_letter, word_end
from graphs.kernels import Ints, inline

# The sorts of unit.
CHARACTER, PINYIN, STRAY_LETTER, WHOLE_WORD = range(4)
# By value, so that a number gives the same units however it was written.
NUMERALS = tuple(map(ord, "零一二三四五六七八九十"))


class Unit(NamedTuple):
    sort: int
    # Where the next unit begins.
    end: int
    # For pinyin, the syllable's state in `Alphabet.spellings`. Otherwise 0, which spells nothing.
    spelling: int


@inline
def unit_at(name: Ints, syllables: Ints, begin: int, whole_word: bool) -> Unit:
    """The unit that begins at this token. `syllables` is the name's table from `find_syllables`."""
    if whole_word:
        return Unit(WHOLE_WORD, word_end(name, begin), 0)
    length = syllables[begin, LIKELIEST]
    if length:
        return Unit(PINYIN, begin + length, syllables[begin, length])
    return Unit(STRAY_LETTER if is_letter(name[begin]) else CHARACTER, begin + 1, 0)


@inline
def is_content(token: int) -> bool:
    """Whether it helps to tell names apart: 深圳 and 腾讯 do, but the 市 of 深圳市 and 有限公司 do not."""
    return field_of(token) != FORM and not token & OPTIONAL
