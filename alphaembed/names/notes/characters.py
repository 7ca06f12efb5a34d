"""Prepares a cell for reading: removes its markup, folds it, and says what kind of word each character is in.

The cell's tokens cannot serve for this. They have lost the punctuation, and their fields assume that it is one name.
"""

import html
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from alphaembed.names import lexicon as role
from alphaembed.names.lexicon import ROLE_BITS, Lexicon, fold, longest_word, role_bits
from alphaembed.names.tokens import is_ascii, is_letter
from graphs.kernels import Ints, kernel

# The classes of characters. A place's first character says how sure it is, since many a county is also a brand.
PUNCTUATION, LETTER, DIGIT, OTHER_CHINESE, IN_TRADE, IN_FORM, SURE_PLACE_START, UNSURE_PLACE_START, IN_PLACE = range(9)
# For `bytes.strip` and `bytes.split` on a string of classes.
PUNCTUATION_BYTE = bytes([PUNCTUATION])

SURE_PLACE_ROLES = role_bits(role.FULL_PLACE, role.CITY, role.NATION)
_PLACE_ROLES = SURE_PLACE_ROLES | role_bits(role.COUNTY, role.ZONE, role.ABROAD)
_FORM_ROLES = role_bits(role.FORM_WORD, role.CLOSING)
_TRADE_ROLES = role_bits(role.TRADE_WORD, role.BRANCH_WORD, role.UNIT, role.HEAD)

_MARKUP = re.compile(
    r"""
      </?[a-zA-Z][a-zA-Z0-9:]*(?:\s[^<>]*)?/?>  # an HTML or XML tag
    | _x00[0-9A-Fa-f]{2}_                       # a control character, as Excel escapes it
    | \\[nrt](?![a-z])                          # a line break or a tab, as JSON escapes it
    | <!\[CDATA\[
    """,
    re.VERBOSE,
)


class Cell(NamedTuple):
    """A cell without its markup. `written`, `folded` and `classes` have one item for each character."""

    written: str
    # Simplified and lower-case, with its punctuation still in place.
    folded: str
    classes: bytes
    had_markup: bool


def prepare(texts: Sequence[str], lexicon: Lexicon) -> list[Cell]:
    # Exports often escape twice, as in &amp;nbsp;.
    bare = [_MARKUP.sub("\n", html.unescape(html.unescape(text))) for text in texts]
    normal = [unicodedata.normalize("NFKC", text).replace("\0", "") for text in bare]
    codes = np.frombuffer(bytearray("\0".join(normal), "utf-32-le", "replace"), np.int32)
    classes = np.zeros(len(codes), np.uint8)
    _classify(lexicon.folds, lexicon.trie, codes, classes)

    all_folded, all_classes = str(codes.data, "utf-32-le"), classes.tobytes()
    cells, begin = [], 0
    for text, bare_text, normal_text in zip(texts, bare, normal, strict=True):
        end = begin + len(normal_text)
        # Where normalising changed the length, as it does for ㈱, positions no longer fit the text as it was written.
        written = bare_text if len(bare_text) == len(normal_text) else normal_text
        cells.append(Cell(written, all_folded[begin:end], all_classes[begin:end], had_markup=bare_text != text))
        begin = end + 1
    return cells


@kernel
def _classify(folds: Ints, trie: Ints, codes: Ints, classes: Ints) -> None:
    """Fold `codes` in place and fill `classes`, which is as long and starts as PUNCTUATION."""
    for i in range(len(codes)):
        folded = fold(folds, codes[i])
        if folded:
            codes[i] = folded
            classes[i] = LETTER if is_letter(folded) else DIGIT if is_ascii(folded) else OTHER_CHINESE
    at = 0
    while at < len(codes):
        size, slot = longest_word(trie, codes, at, _PLACE_ROLES | _FORM_ROLES | _TRADE_ROLES)
        roles = trie[slot, ROLE_BITS]
        if size and roles & _PLACE_ROLES:
            classes[at : at + size] = IN_PLACE
            classes[at] = SURE_PLACE_START if roles & SURE_PLACE_ROLES else UNSURE_PLACE_START
        elif size:
            classes[at : at + size] = IN_FORM if roles & _FORM_ROLES else IN_TRADE
        at += max(size, 1)
