"""A quick test that spares nearly every clean name the reading of its cell."""

import re
from collections.abc import Iterable

import numpy as np

from alphaembed.names.kinds import KINDS
from alphaembed.names.lexicon import Lexicon, longest_word
from alphaembed.names.notes.outline import SURE_PLACE
from alphaembed.names.notes.pieces import LAST_CHARACTERS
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

_LAST = tuple(map(ord, LAST_CHARACTERS))
# A memo that runs into a name nearly always has one of these.
_MEMO_CHARACTERS = tuple(map(ord, "收付给退还转款费账帐到缴名汇停废"))
# These come before 名 where a cell goes on with another name.
_RENAMING_CHARACTERS = tuple(map(ord, "原更改用现"))
# 采购中心 and 办公室 end as organisations do, but may be departments.
_OFFICE_ENDINGS = tuple(map(ord, "心室"))
_BARE_LATIN = re.compile("[A-Za-z]+(?: [A-Za-z]+)*")
_ENGLISH_FORMS = {word for parts in KINDS.values() for word in parts.get("english", "").split()}


def unplain_rows(names: Names, lexicon: Lexicon, marked: Iterable[int]) -> Ints:
    """The rows that may hold something besides one name. `marked` are those with marks, which tokens do not show."""
    unplain = np.zeros(len(names.starts) - 1, bool)
    _find_unplain(lexicon.trie, names.tokens, names.starts, unplain)
    unplain[list(marked)] = True
    return unplain.nonzero()[0]


def is_pinyin_like(cell: str) -> bool:
    """Only words and single spaces, with no legal form that a note could follow."""
    return bool(_BARE_LATIN.fullmatch(cell)) and _ENGLISH_FORMS.isdisjoint(cell.lower().split())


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
        if i and code == ord("名") and code_of(name[i - 1]) in _RENAMING_CHARACTERS:
            return False
        if in_head and not placed and not bracketed:
            if code in _MEMO_CHARACTERS or (i and longest_word(trie, name, i, SURE_PLACE)[0]):
                return False
        ended = ended or not in_head or kind_of(token) > 0 or code in _LAST
    last = name[-1]
    if field_of(last) == BRANCH and code_of(last) in _OFFICE_ENDINGS:
        return False
    return code_of(last) in _LAST or (kind_of(last) > 0 and not last & WORD_START) or not ended


@kernel
def _find_unplain(trie: Ints, tokens: Ints, starts: Ints, unplain: Ints) -> None:
    for row in range(len(unplain)):
        name = tokens[starts[row] : starts[row + 1]]
        if len(name):
            unplain[row] = not (_is_plain_latin(name) if name[0] & LATIN else _is_plain_chinese(trie, name))
