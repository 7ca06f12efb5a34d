"""A quick test that spares nearly every clean name the reading of its cell."""

import numpy as np

from alphaembed.names.lexicon import Lexicon
from alphaembed.names.outline import SURE_PLACE, longest_word
from alphaembed.names.pieces import LAST_CHARACTERS, LINKS, UNITS
from alphaembed.names.tokens import (
    AFTER_BREAK,
    BRANCH,
    EXCHANGE,
    FORM,
    LATIN,
    NUMBER,
    PLACE,
    WORD_START,
    Names,
    code_of,
    field_of,
    is_letter,
    kind_of,
)
from graphs.kernels import Ints, inline, kernel

_LAST, _LINKS = tuple(map(ord, LAST_CHARACTERS)), tuple(map(ord, LINKS + "名汇"))
_RUN_TOGETHER = tuple(map(ord, UNITS))


def unplain_rows(names: Names, lexicon: Lexicon) -> Ints:
    """The rows that may hold something besides one name."""
    unplain = np.zeros(len(names.starts) - 1, bool)
    _find_unplain(lexicon.trie, names.tokens, names.starts, unplain)
    return unplain.nonzero()[0]


@inline
def _is_plain_latin(name: Ints) -> bool:
    """One word, or words that close with their only legal form."""
    formed = broken = False
    for i in range(len(name)):
        token = name[i]
        if not is_letter(token) or (formed and field_of(token) != FORM) or (token & PLACE and not name[0] & PLACE):
            return False
        formed, broken = field_of(token) == FORM, broken or token & AFTER_BREAK > 0
    return formed or not broken


@inline
def _is_plain_chinese(trie: Ints, name: Ints) -> bool:
    """Nothing leads up to it, its only punctuation is around a place or a legal form, and nothing follows its end."""
    placed, bracketed, in_head, ended = name[0] & PLACE > 0, False, True, False
    ordinal = False
    for i in range(len(name)):
        token, code = name[i], code_of(name[i])
        fitting = token & PLACE > 0 or field_of(token) == FORM
        in_head = in_head and field_of(token) < FORM
        ordinal = code == ord("第") or (ordinal and token & NUMBER > 0)
        if (code < 128 and not (ordinal or token & EXCHANGE)) or (code == ord("限") and field_of(token) == BRANCH):
            return False
        if i and token & AFTER_BREAK:
            if field_of(token) == BRANCH or not (fitting or bracketed):
                return False
            bracketed = not bracketed
        elif bracketed and not fitting:
            return False
        if in_head and not placed and not bracketed:
            if code in _LINKS or (i and longest_word(trie, name, i, SURE_PLACE)[0]):
                return False
        if in_head and i > 4 and code_of(name[i - 1]) in _RUN_TOGETHER and longest_word(trie, name, i, SURE_PLACE)[0]:
            return False
        ended = ended or not in_head or kind_of(token) > 0 or code in _LAST
    last = name[-1]
    return code_of(last) in _LAST or (kind_of(last) > 0 and not last & WORD_START) or not ended


@kernel
def _find_unplain(trie: Ints, tokens: Ints, starts: Ints, unplain: Ints) -> None:
    for row in range(len(unplain)):
        name = tokens[starts[row] : starts[row + 1]]
        if len(name):
            unplain[row] = not (_is_plain_latin(name) if name[0] & LATIN else _is_plain_chinese(trie, name))
