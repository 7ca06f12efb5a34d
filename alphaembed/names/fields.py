"""Splits a normalised name into region, brand, trade, legal form and branch.

The legal form is found first (`forms`), then the places that open the name (`place_words`), and what lies between
them is parted into brand and trade (`brands`). `words` is the name's word table, from `lexicon.find_words`.
"""

from alphaembed.names.brands import STEP, STEP_IS_PLACE, price_trades, split_brand
from alphaembed.names.english import is_english, tag_english
from alphaembed.names.forms import LONGEST_BARE_BRAND, find_form
from alphaembed.names.lexicon import (
    BODY,
    BRANCH_WORD,
    CITY,
    CLOSING,
    COUNTED_BODY,
    COUNTY,
    ENGLISH_PLACE,
    FORM_WORD,
    FULL_PLACE,
    HEAD,
    MEANING,
    NUMBER_WORD,
    ROLE_BITS,
    STREET,
    TRADE_WORD,
    UNIT,
    ZONE,
    find_words,
    has_length,
    has_role,
    longest,
    role_bits,
    slot_of,
)
from alphaembed.names.numbers import numeral_of, tag_numbers
from alphaembed.names.place_words import tag_place, tag_places
from alphaembed.names.tokens import (
    AFTER_BREAK,
    BRANCH,
    BRAND,
    ENGLISH,
    EXCHANGE,
    FIELD_SHIFT,
    FORM,
    GENERIC,
    KNOWN,
    LATIN,
    MEANING_SHIFT,
    NUMBER,
    OPTIONAL,
    PLACE,
    REGION,
    TRADE,
    WORD_START,
    code_of,
    field_of,
    is_ascii,
    is_letter,
    tag,
    word_end,
)
from graphs.kernels import Ints, inline

# A stock exchange's marks stand before or after a short name. Each is kept as its letters, one byte each.
_LEADING_MARKS, _TRAILING_MARKS = (
    tuple(int.from_bytes(mark.encode(), "big") for mark in marks.split())
    for marks in ("st sst pt n c xd xr dr", "a b h r s t u w ss sw uw wd uwd wr swr")
)
_LONGEST_MARKED_NAME, _SHORTEST_MARKED_NAME = 10, 2
# One letter more than any mark has, so that the start or end of a longer word is not taken for one.
_MARK_WINDOW = 4

_PLACE_ROLES = role_bits(FULL_PLACE, CITY, COUNTY, ENGLISH_PLACE)
_COMMON_ROLES = role_bits(TRADE_WORD, BRANCH_WORD, UNIT, FORM_WORD, CLOSING, COUNTED_BODY)
# The set of lengths that has only 1.
_ONE_CHARACTER = 1 << 1


@inline
def tag_fields(trie: Ints, whole: Ints, words: Ints) -> None:
    """Add a field, flags and a meaning to each token of a name.

    `words` is scratch, (length + 1, WORD_TABLE_COLUMNS).
    """
    begin, end = _tag_exchange_marks(whole)
    name = whole[begin:end]
    find_words(trie, name, words)
    if name[0] & LATIN and is_english(name, words):
        name[0] |= ENGLISH
        tag_english(trie, name, words)
    else:
        _tag_chinese(name, words)
    tag_numbers(name, words)
    _tag_meanings(trie, name)


@inline
def _tag_exchange_marks(name: Ints) -> tuple[int, int]:
    """Return where the name lies between its marks. ST青砚 and 青砚A have one; TCL青砚 has none."""
    size = len(name)
    if size > _LONGEST_MARKED_NAME:
        return 0, size
    leading = trailing = 0
    begin, end = 0, size
    while begin < min(size, _MARK_WINDOW) and is_letter(name[begin]):
        leading = (leading << 8) | code_of(name[begin])
        begin += 1
    while end > max(begin, size - _MARK_WINDOW) and is_letter(name[end - 1]):
        trailing |= code_of(name[end - 1]) << (8 * (size - end))
        end -= 1
    if end - begin < _SHORTEST_MARKED_NAME or is_ascii(name[begin]):
        return 0, size
    if leading not in _LEADING_MARKS:
        begin = 0
    if trailing not in _TRAILING_MARKS:
        end = size
    tag(name, 0, begin, TRADE, OPTIONAL | EXCHANGE)
    tag(name, end, size, TRADE, OPTIONAL | EXCHANGE)
    return begin, end


@inline
def _tag_chinese(name: Ints, words: Ints) -> None:
    has_body_word = _find_bodies(name, words)
    form, branch = find_form(name, words)
    _tag_form(name, words, form, branch)
    _tag_branch(name, words, branch)
    price_trades(name, words, form)
    is_body = has_body_word and form == branch
    is_bare_brand = len(name) <= LONGEST_BARE_BRAND and not is_body
    brand = tag_places(name, words, 0, form, is_bare_brand, is_body)
    _, trade = split_brand(name, words, brand, form)
    tag(name, brand, trade, BRAND, 0)
    _tag_trades(name, words, trade, form, trade == brand)


@inline
def _find_bodies(name: Ints, words: Ints) -> bool:
    """Whether it has a word for a school, a hospital or the like. One that needs a number joins the word table here.

    The 中 of 三中 is such a word; that of 华中 is not.
    """
    found = False
    for i in range(1, len(name)):
        if words[i, BODY]:
            found = True
        if words[i, COUNTED_BODY] and not words[i, TRADE_WORD] and numeral_of(name[i - 1]) >= 0:
            words[i, TRADE_WORD] = _ONE_CHARACTER
            words[i, HEAD] |= _ONE_CHARACTER
            if i == len(name) - 1:
                found = True
    return found


@inline
def _tag_form(name: Ints, words: Ints, at: int, end: int) -> None:
    while at < end:
        size = longest(words[at, FORM_WORD] | words[at, CLOSING], end - at) or end - at
        tag(name, at, at + size, FORM, 0)
        at += size


@inline
def _tag_branch(name: Ints, words: Ints, at: int) -> None:
    """Take the longest known word at each step. The unknown characters between two known words make one word."""
    after_known_word = True
    while at < len(name):
        places = words[at, FULL_PLACE] | words[at, CITY] | words[at, COUNTY] | words[at, ZONE]
        if places and words[at + longest(places, len(name)), STREET]:  # 南京路 is not in 南京
            places = 0
        generic = words[at, BRANCH_WORD] | words[at, CLOSING] | words[at, BODY]
        size = longest(places | generic | words[at, TRADE_WORD], len(name) - at)
        if not size:
            name[at] |= (BRANCH << FIELD_SHIFT) | (WORD_START if after_known_word else 0)
        elif has_length(places, size):
            tag_place(name, words, at, size, BRANCH)
        else:
            tag(name, at, at + size, BRANCH, GENERIC if has_length(generic, size) else 0)
        after_known_word = size > 0
        at += max(size, 1)


@inline
def _tag_trades(name: Ints, words: Ints, at: int, end: int, lacks_brand: bool) -> None:
    """Follow the cheapest path. If the name has no brand, its first trade stands in for one, as in 中国银行."""
    while at < end:
        step_end = at + words[at, STEP]
        if words[at, STEP_IS_PLACE]:
            # A bracket may hold a whole run of places: （上海浦东新区）.
            is_bare_brand = is_body = False
            run_end = tag_places(name, words, at, end, is_bare_brand, is_body) if name[at] & AFTER_BREAK else at
            if run_end > at:
                step_end = run_end
            else:
                tag_place(name, words, at, words[at, STEP], REGION)
        elif has_length(words[at, FORM_WORD], words[at, STEP]):
            tag(name, at, step_end, FORM, 0)
        elif lacks_brand:
            tag(name, at, step_end, BRAND, GENERIC)
            lacks_brand = False
        else:
            tag(name, at, step_end, TRADE, 0)
        at = step_end


@inline
def _tag_meanings(trie: Ints, name: Ints) -> None:
    """Say which place or kind of organisation each word is, and whether the lexicon knows it."""
    end = 0
    while end < len(name):
        begin, end = end, word_end(name, end)
        token, slot = name[begin], slot_of(trie, name, begin, end)
        if slot < 0 or token & NUMBER:
            continue
        # One character means something only as a legal form or after a number: 厂, or the 中 of 三中.
        if end - begin == 1 and field_of(token) != FORM and not name[begin - 1] & NUMBER:
            continue
        roles, is_place = trie[slot, ROLE_BITS], token & PLACE != 0
        flags = KNOWN if is_place or roles & _COMMON_ROLES else 0
        # A place that serves as a brand does not mean that place.
        if is_place == (roles & _PLACE_ROLES != 0) and not has_role(trie, slot, NUMBER_WORD):
            flags |= trie[slot, MEANING] << MEANING_SHIFT
        for i in range(begin, end):
            name[i] |= flags
