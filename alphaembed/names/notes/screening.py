"""Spares nearly every clean name the reading of its cell, which takes far longer than parsing it.

Screening never says what a note is. It only asks whether the tokens have the shape of one registered name, and sends
every other cell to be read. A cell that it passes over is matched whole, so a note that slips through can cost a
match but is never set aside wrongly. The tests tie screening to reading: it passes on every note that is set off from a
Chinese name by punctuation, or that follows a company's legal form. What leaves the shape of one name can slip through:

- a note that ends as an organisation does: X有限公司董事会
- a note that runs into a name, where neither a place, a legal form nor a [memo sign] shows the seam: 备注青砚有限公司
- words before a Latin name, since tokens do not tell a bracket from a space: [closed] Qiyan Steel Ltd
"""

import re
from collections.abc import Iterable
from functools import cache

import numpy as np

from alphaembed.names.lexicon import Lexicon, longest_word
from alphaembed.names.notes.characters import SURE_PLACE_ROLES
from alphaembed.names.notes.words import kind_words, words_of
from alphaembed.names.tokens import (
    AFTER_BREAK,
    BRANCH,
    CODE,
    EXCHANGE,
    FORM,
    LATIN,
    NUMBER,
    PLACE,
    WORD_START,
    Names,
    code_of,
    field_of,
    is_ascii,
    is_letter,
    kind_of,
)
from graphs.kernels import Ints, inline, kernel

# A table gives each character one bit for each of these sections of notes.txt that lists it.
_LAST_CHARACTER = 1 << 0
_MEMO_SIGN = 1 << 1
_RENAMING_FIRST = 1 << 2
_RENAMING_SECOND = 1 << 3
_OFFICE_ENDING = 1 << 4
_SECOND_COMPANY = 1 << 5
_ORDINAL_PREFIX = 1 << 6
_BITS = {
    "last character": _LAST_CHARACTER,
    "memo sign": _MEMO_SIGN,
    "renaming first": _RENAMING_FIRST,
    "renaming second": _RENAMING_SECOND,
    "office ending": _OFFICE_ENDING,
    "second company": _SECOND_COMPANY,
    "ordinal prefix": _ORDINAL_PREFIX,
}
_LATIN_WORDS = re.compile("[A-Za-z]+(?: [A-Za-z]+)*")
_ENGLISH_FORMS = kind_words("english")


def rows_to_read(names: Names, marked: Iterable[int], lexicon: Lexicon) -> Ints:
    """The rows that may hold something besides one name. `marked` are those with marks, which tokens do not show."""
    to_read = np.zeros(len(names.starts) - 1, bool)
    _screen(lexicon.trie, _character_table(), names.tokens, names.starts, to_read)
    to_read[list(marked)] = True
    return to_read.nonzero()[0]


def is_bare_latin(text: str) -> bool:
    """Only words and single spaces, with no legal form that a note could follow: qi yan ke ji, not Qiyan Ltd closed."""
    return bool(_LATIN_WORDS.fullmatch(text)) and _ENGLISH_FORMS.isdisjoint(text.lower().split())


@cache
def _character_table() -> Ints:
    """The kernel takes this as an argument, because its compiled code would not notice a change to the data."""
    table = np.zeros(CODE + 1, np.uint8)
    for title, bit in _BITS.items():
        table[[ord(char) for char in words_of(title)]] |= bit
    return table


@kernel
def _screen(trie: Ints, table: Ints, tokens: Ints, starts: Ints, to_read: Ints) -> None:
    for row in range(len(to_read)):
        name = tokens[starts[row] : starts[row + 1]]
        if not len(name):
            continue
        if name[0] & LATIN:
            to_read[row] = not _is_one_latin_name(name)
        else:
            to_read[row] = (
                _has_code(table, name)
                or _has_second_name(table, name)
                or _has_stray_punctuation(name)
                or _has_text_before_name(trie, table, name)
                or _has_text_after_name(table, name)
            )


@inline
def _is_one_latin_name(name: Ints) -> bool:
    """One word, or words that close with their only legal form: Qiyan Steel Ltd, but not Qiyan Ltd Finance."""
    in_form = has_several_words = False
    for i in range(len(name)):
        token = name[i]
        follows_form = in_form and field_of(token) != FORM
        is_late_place = token & PLACE != 0 and not name[0] & PLACE
        if not is_letter(token) or follows_form or is_late_place:
            return False
        in_form = field_of(token) == FORM
        if token & AFTER_BREAK:
            has_several_words = True
    return in_form or not has_several_words


@inline
def _has_code(table: Ints, name: Ints) -> bool:
    """Any letter or digit may be one, as in V1024青砚机械厂, except in an ordinal or an exchange's mark: 第3机械厂."""
    in_ordinal = False
    for i in range(len(name)):
        token = name[i]
        in_ordinal = table[code_of(token)] & _ORDINAL_PREFIX != 0 or (in_ordinal and token & NUMBER != 0)
        if is_ascii(token) and not in_ordinal and not token & EXCHANGE:
            return True
    return False


@inline
def _has_second_name(table: Ints, name: Ints) -> bool:
    """X厂原名Y厂 and X有限公司Y有限公司 have one; X有限公司上海分公司 has not."""
    previous = 0
    for i in range(len(name)):
        bits = table[code_of(name[i])]
        if bits & _SECOND_COMPANY and field_of(name[i]) == BRANCH:
            return True
        if bits & _RENAMING_SECOND and previous & _RENAMING_FIRST:
            return True
        previous = bits
    return False


@inline
def _has_stray_punctuation(name: Ints) -> bool:
    """A name brackets only a place or a legal form: 青砚（上海）有限公司, but not 青砚（停用）有限公司.

    Tokens do not say which punctuation it was, so breaks are taken to open and close a bracket by turns.
    """
    in_bracket = False
    for i in range(len(name)):
        token = name[i]
        may_be_bracketed = token & PLACE != 0 or field_of(token) == FORM
        if i > 0 and token & AFTER_BREAK:
            if field_of(token) == BRANCH:
                return True
            in_bracket = not in_bracket
        if in_bracket and not may_be_bracketed:
            return True
    return False


@inline
def _has_text_before_name(trie: Ints, table: Ints, name: Ints) -> bool:
    """A memo's character or a late place shows it.

    转账青砚有限公司 and 计提上海青砚有限公司 have some; 上海汇青有限公司 has none.
    """
    if name[0] & PLACE:
        return False
    in_bracket = False
    for i in range(len(name)):
        if field_of(name[i]) >= FORM:
            break
        if i > 0 and name[i] & AFTER_BREAK:
            in_bracket = not in_bracket
        if not in_bracket:
            place_size, _ = longest_word(trie, name, i, SURE_PLACE_ROLES)
            if table[code_of(name[i])] & _MEMO_SIGN or (i > 0 and place_size > 0):
                return True
    return False


@inline
def _has_text_after_name(table: Ints, name: Ints) -> bool:
    """An organisation's name ends in it, but not at its end.

    青砚机械厂货款 has some; 青砚机械厂 and 青砚机械 have none.
    """
    last = name[-1]
    if field_of(last) == BRANCH and table[code_of(last)] & _OFFICE_ENDING:
        return True
    ends_in_word_for_kind = kind_of(last) > 0 and not last & WORD_START
    if ends_in_word_for_kind or table[code_of(last)] & _LAST_CHARACTER:
        return False
    for i in range(len(name)):
        if field_of(name[i]) >= FORM or kind_of(name[i]) > 0 or table[code_of(name[i])] & _LAST_CHARACTER:
            return True
    return False
