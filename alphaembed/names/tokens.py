"""A token is one normalised character, with what the parser knows about it in its high bits."""

from typing import NamedTuple

import numpy as np

from graphs.kernels import Ints, inline, take_rows

MAX_NAME_LENGTH = 256

CODE = (1 << 21) - 1
REGION, BRAND, TRADE, FORM, BRANCH = range(5)
FIELD_NAMES = ("region", "brand", "trade", "legal_form", "branch")
FIELD_SHIFT = 21
AFTER_BREAK = 1 << 24  # follows a bracket, a space or other punctuation
WORD_START = 1 << 25
PLACE = 1 << 26  # in a place name, whether in the region or the branch
OPTIONAL = 1 << 27  # people leave it out: 省, 市, 县, or an exchange mark such as ST
GENERIC = 1 << 28  # a trade that stands in for a missing brand (中国银行), a branch's 支行, or a guessed place
COUNTRY = 1 << 29
FULL_FIELD = 1 << 30  # on a name's first token: the text just fills a 30-byte field, so it may be cut off


class Names(NamedTuple):
    """Name `i` is `tokens[starts[i]:starts[i + 1]]`."""

    tokens: Ints
    starts: Ints

    def take(self, rows: Ints) -> "Names":
        return Names(*take_rows(self.tokens, self.starts, rows))


@inline
def code_of(token: int) -> int:
    return token & CODE


@inline
def field_of(token: int) -> int:
    return token >> FIELD_SHIFT & 7


@inline
def is_letter(token: int) -> bool:
    return 97 <= token & CODE <= 122


def text_of(tokens: Ints) -> str:
    return (tokens & CODE).astype(np.uint32).tobytes().decode("utf-32-le")
