"""A token is one normalised character, with what is known about it in its high bits.

bits  0-17   the character's code point
bits 18-20   its field
bits 21-32   flags
bits 33-45   its word's meaning: a place, a number or a kind of organisation
bits 46-63   annotations, which are learnt from a list
"""

from typing import NamedTuple

import numpy as np

from alphaembed.names.kinds import FIRST_TELLING
from graphs.kernels import Ints, inline, prefetch, take_rows

MAX_NAME_LENGTH = 256

CODE = (1 << 18) - 1
REGION, BRAND, TRADE, FORM, BRANCH = range(5)
FIELD_NAMES = ("region", "brand", "trade", "legal_form", "branch")
FIELD_SHIFT, FIELD_MASK = 18, 0b111
AFTER_BREAK = 1 << 21  # follows a bracket, a space or other punctuation
WORD_START = 1 << 22
PLACE = 1 << 23  # in a place name, whether in the region or the branch
OPTIONAL = 1 << 24  # people leave it out: 省, 市, 第, "and", or an exchange mark
GENERIC = 1 << 25  # a trade that stands in for a missing brand (中国银行), a branch's 支行, or a guessed place
COUNTRY = 1 << 26
NUMBER = 1 << 27
EXCHANGE = 1 << 28  # a stock exchange's mark, such as ST
KNOWN = 1 << 29  # in a word of the vocabulary
# These three are on a name's first token.
FULL_FIELD = 1 << 30  # the text just fills a 30-byte field, so it may be cut off
LATIN = 1 << 31  # it has no Chinese
ENGLISH = 1 << 32  # it is Latin, and has a word that is English rather than pinyin
# A place's row in `Lexicon.places`, a number's value, or else the word's kind of organisation.
MEANING_SHIFT, MEANINGS = 33, 1 << 13
# The parser leaves the bits from here on to `embedding.statistics.annotate`.
ANNOTATION_SHIFT = 46

# Folded text has only digits and lower-case letters below this code point. The rest counts as Chinese.
ASCII_END = 128
_A, _Z = ord("a"), ord("z")


class Names(NamedTuple):
    """Name `i` is `tokens[starts[i]:starts[i + 1]]`."""

    tokens: Ints
    starts: Ints

    def take(self, rows: Ints) -> "Names":
        return Names(*take_rows(self.tokens, self.starts, rows))


@inline
def span_of(names: Names, row: int) -> slice:
    """Where a name's tokens are. Row -1, which stands for an empty slot, has none."""
    return slice(names.starts[max(row, 0)], names.starts[row + 1])


@inline
def prefetch_name(names: Names, row: int) -> None:
    begin, last = names.starts[row], names.starts[row + 1] - 1
    prefetch(names.tokens, begin)
    prefetch(names.tokens, (begin + last) >> 1)
    prefetch(names.tokens, last)


@inline
def code_of(token: int) -> int:
    return token & CODE


@inline
def field_of(token: int) -> int:
    return (token >> FIELD_SHIFT) & FIELD_MASK


def fields_of(tokens: Ints) -> Ints:
    """`field_of` for a whole array, outside a kernel."""
    return (tokens >> FIELD_SHIFT) & FIELD_MASK


@inline
def meaning_of(token: int) -> int:
    return (token >> MEANING_SHIFT) & (MEANINGS - 1)


@inline
def kind_of(token: int) -> int:
    """The number of its word's kind in `names.kinds`, or 0."""
    return 0 if token & (PLACE | NUMBER) or meaning_of(token) >= FIRST_TELLING else meaning_of(token)


@inline
def kinds_in(name: Ints) -> int:
    """The kinds of all its words, as a bit set."""
    kinds = 0
    for token in name:
        kinds |= 1 << kind_of(token)
    return kinds


@inline
def is_letter(token: int) -> bool:
    return _A <= token & CODE <= _Z


@inline
def is_ascii(token: int) -> bool:
    """Whether it is a Latin letter or a digit."""
    return token & CODE < ASCII_END


@inline
def word_begin(tokens: Ints, at: int) -> int:
    while at and not tokens[at] & WORD_START:
        at -= 1
    return at


@inline
def word_end(name: Ints, begin: int) -> int:
    end = begin + 1
    while end < len(name) and not name[end] & WORD_START:
        end += 1
    return end


@inline
def tag(name: Ints, begin: int, end: int, field: int, flags: int) -> None:
    """Make these tokens a word of the field."""
    for i in range(begin, end):
        name[i] |= (field << FIELD_SHIFT) | flags | (WORD_START if i == begin else 0)


def text_of(tokens: Ints) -> str:
    return (tokens & CODE).astype(np.uint32).tobytes().decode("utf-32-le")


@inline
def is_same_text(tokens: Ints, others: Ints) -> bool:
    if len(tokens) != len(others):
        return False
    is_same = True
    for at in range(len(tokens)):
        is_same &= code_of(tokens[at]) == code_of(others[at])
    return is_same
