"""A cell's text in three aligned forms, so that patterns can speak of places and trades as well as of characters."""

import html
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from alphaembed.names import lexicon as role
from alphaembed.names.lexicon import ROLE_BITS, SLOTS, Lexicon, follow
from alphaembed.names.tokens import is_letter
from graphs.kernels import Ints, inline, kernel

_TAG = re.compile(r"</?[a-zA-Z][a-zA-Z0-9:]*(?:\s[^<>]*)?/?>|_x00[0-9A-Fa-f]{2}_|\\[nrt](?![a-z])|<!\[CDATA\[")
SURE_PLACE = 1 << role.FULL_PLACE | 1 << role.CITY | 1 << role.NATION
_OTHER_PLACE = 1 << role.COUNTY | 1 << role.ZONE | 1 << role.ABROAD
_FORM = 1 << role.FORM_WORD | 1 << role.CLOSING
_TRADE = 1 << role.TRADE_WORD | 1 << role.BRANCH_WORD | 1 << role.UNIT | 1 << role.HEAD


class Outline(NamedTuple):
    # Without markup.
    text: str
    # Simplified and lower-case.
    folded: str
    # For each character: P starts a place, C a place that may as well be a brand, and p continues either; f is in a
    # legal form, t in a trade or a kind of body, x any other Chinese; a is a letter, d a digit. Punctuation is itself.
    classes: str
    had_markup: bool


def outlines(cells: Sequence[str], lexicon: Lexicon) -> list[Outline]:
    bare = [_TAG.sub("\n", html.unescape(html.unescape(cell))) for cell in cells]
    texts = [unicodedata.normalize("NFKC", text).replace("\0", "") for text in bare]
    codes = np.frombuffer(bytearray("\0".join(texts), "utf-32-le", "replace"), np.int32)
    classes = codes.copy()
    _classify(lexicon.folds, lexicon.trie, codes, classes)
    aligned = (str(each.data, "utf-32-le").split("\0") for each in (codes, classes))
    return list(map(Outline, texts, *aligned, map(str.__ne__, cells, bare)))


@inline
def longest_word(trie: Ints, name: Ints, begin: int, roles: int) -> tuple[int, int]:
    """The length and trie slot of the longest word here that has any of these role bits and two characters or more."""
    slot, size, found = SLOTS, 0, 0
    for end in range(begin, len(name)):
        slot = follow(trie, slot, name[end])
        if slot < 0:
            break
        if trie[slot, ROLE_BITS] & roles and end > begin:
            size, found = end + 1 - begin, slot
    return size, found


@kernel
def _classify(folds: Ints, trie: Ints, codes: Ints, classes: Ints) -> None:
    """Fold `codes` in place. `classes` starts as a copy of them."""
    for i in range(len(codes)):
        folded = folds[codes[i]] if codes[i] < len(folds) else 0
        if folded:
            codes[i], classes[i] = folded, ord("x") if folded > 127 else ord("a") if is_letter(folded) else ord("d")
    at = 0
    while at < len(codes):
        size, slot = longest_word(trie, codes, at, SURE_PLACE | _OTHER_PLACE | _FORM | _TRADE)
        roles = trie[slot, ROLE_BITS]
        if size and roles & (SURE_PLACE | _OTHER_PLACE):
            classes[at : at + size] = ord("p")
            classes[at] = ord("P") if roles & SURE_PLACE else ord("C")
        elif size:
            classes[at : at + size] = ord("f") if roles & _FORM else ord("t")
        at += max(size, 1)
