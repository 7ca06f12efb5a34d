"""A cell's text in three aligned forms, so that patterns can speak of places and trades as well as of characters."""

import html
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from alphaembed.names import lexicon as role
from alphaembed.names.lexicon import ROLE_BITS, Lexicon, longest_word
from alphaembed.names.tokens import is_letter
from graphs.kernels import Ints, kernel

_TAG = re.compile(r"</?[a-zA-Z][a-zA-Z0-9:]*(?:\s[^<>]*)?/?>|_x00[0-9A-Fa-f]{2}_|\\[nrt](?![a-z])|<!\[CDATA\[")
SURE_PLACE = 1 << role.FULL_PLACE | 1 << role.CITY | 1 << role.NATION
_OTHER_PLACE = 1 << role.COUNTY | 1 << role.ZONE | 1 << role.ABROAD
_FORM = 1 << role.FORM_WORD | 1 << role.CLOSING
_TRADE = 1 << role.TRADE_WORD | 1 << role.BRANCH_WORD | 1 << role.UNIT | 1 << role.HEAD

# The classes of characters. A place's first character says how sure it is: many a county is also a brand.
PLACE_START, COUNTY_START, IN_PLACE, IN_FORM, IN_TRADE, OTHER_CHINESE, LETTER, DIGIT = "PCpftxad"
_CLASS_CODES = tuple(map(ord, (PLACE_START, COUNTY_START, IN_PLACE, IN_FORM, IN_TRADE, OTHER_CHINESE, LETTER, DIGIT)))


class Outline(NamedTuple):
    # As it was written, if that has the same length as the other two; but without markup.
    text: str
    # Simplified and lower-case.
    folded: str
    # The class of each character. Punctuation stands for itself.
    classes: str
    had_markup: bool


def outlines(cells: Sequence[str], lexicon: Lexicon) -> list[Outline]:
    bare = [_TAG.sub("\n", html.unescape(html.unescape(cell))) for cell in cells]
    texts = [unicodedata.normalize("NFKC", text).replace("\0", "") for text in bare]
    codes = np.frombuffer(bytearray("\0".join(texts), "utf-32-le", "replace"), np.int32)
    classes = codes.copy()
    _classify(lexicon.folds, lexicon.trie, codes, classes)
    aligned = (str(each.data, "utf-32-le").split("\0") for each in (codes, classes))
    written = (own if len(own) == len(text) else text for own, text in zip(bare, texts, strict=True))
    return list(map(Outline, written, *aligned, map(str.__ne__, cells, bare)))


@kernel
def _classify(folds: Ints, trie: Ints, codes: Ints, classes: Ints) -> None:
    """Fold `codes` in place. `classes` starts as a copy of them."""
    place_start, county_start, in_place, in_form, in_trade, other_chinese, letter, digit = _CLASS_CODES
    for i in range(len(codes)):
        folded = folds[codes[i]] if codes[i] < len(folds) else 0
        if folded:
            codes[i], classes[i] = folded, other_chinese if folded > 127 else letter if is_letter(folded) else digit
    at = 0
    while at < len(codes):
        size, slot = longest_word(trie, codes, at, SURE_PLACE | _OTHER_PLACE | _FORM | _TRADE)
        roles = trie[slot, ROLE_BITS]
        if size and roles & (SURE_PLACE | _OTHER_PLACE):
            classes[at : at + size] = in_place
            classes[at] = place_start if roles & SURE_PLACE else county_start
        elif size:
            classes[at : at + size] = in_form if roles & _FORM else in_trade
        at += max(size, 1)
