"""Splits a normalised name into region, brand, trade, legal form and branch, by lexicon and a shortest path."""

from alphaembed.names.english import is_english, tag_english
from alphaembed.names.kinds import BRANCH_MARKS
from alphaembed.names.lexicon import (
    ABROAD,
    BODY,
    BRANCH_WORD,
    BRAND_WORD,
    CITY,
    CLOSING,
    COUNTED_BODY,
    COUNTY,
    CUT_FORM,
    ENGLISH_PLACE,
    FORM_WORD,
    FULL_PLACE,
    HEAD,
    MEANING,
    NATION,
    NUMBER_WORD,
    PROVINCES,
    ROLE_BITS,
    STREET,
    TRADE_ENDING,
    TRADE_WORD,
    UNIT,
    ZONE,
    find_words,
    longest,
    slot_of,
)
from alphaembed.names.numbers import numeral_of, tag_numbers
from alphaembed.names.tokens import (
    AFTER_BREAK,
    BRANCH,
    BRAND,
    COUNTRY,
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
    is_letter,
    tag,
    word_end,
)
from graphs.kernels import Ints, bit_length, inline

# The columns of `words` that follow the lexicon's: the cheapest way to read the rest as a trade, and its first step.
_COST, _STEP, COLUMNS = PROVINCES + 1, PROVINCES + 2, PROVINCES + 3

# What each reading of a stretch of characters costs; the cheapest split into brand and trade wins.
_BRAND_COSTS = (14, 70, 0, 11, 22, 42)
_LONGER_BRAND_COST, _TRADE_AS_BRAND_COST = 16, 32
_WORD_COST, _GUESSED_WORD_COST, _ENDING_COST, _UNKNOWN_COST = 10, 19, 13, 25

_MINOR_SUFFIXES = tuple(map(ord, "市县区镇乡"))
_BRANCH_MARKS = tuple(map(ord, BRANCH_MARKS))
_LEADING_MARKS, _TRAILING_MARKS = (
    tuple(int.from_bytes(mark.encode(), "big") for mark in marks.split())
    for marks in ("st sst pt n c xd xr dr", "a b h r s t u w ss sw uw wd uwd wr swr")
)
_BARE_BRAND = 5
_PLACE_ROLES = sum(1 << role for role in (FULL_PLACE, CITY, COUNTY, ENGLISH_PLACE))
_PLAIN_ROLES = sum(1 << role for role in (TRADE_WORD, BRANCH_WORD, UNIT, FORM_WORD, CLOSING, COUNTED_BODY))


@inline
def _tag_place(name: Ints, words: Ints, begin: int, size: int, field: int) -> None:
    known = (
        words[begin, FULL_PLACE] | words[begin, CITY] | words[begin, COUNTY] | words[begin, NATION] | words[begin, ZONE]
    )
    country = words[begin, NATION] > 0 and code_of(name[begin + 1]) == ord("国")
    tag(name, begin, begin + size, field, PLACE | COUNTRY * country | GENERIC * (1 - (known >> size & 1)))
    if not words[begin, ZONE] >> size & 1:
        stem = longest(words[begin, CITY] | words[begin, COUNTY] | words[begin, NATION], size)
        if not stem:
            stem = size - (size > 2 and code_of(name[begin + size - 1]) in _MINOR_SUFFIXES)
        if words[begin, CITY] >> stem & 1 and size == stem + 1 and code_of(name[begin + stem]) == ord("县"):
            return  # 长沙 alone is the city, not 长沙县
        for i in range(begin + stem, begin + size):
            name[i] |= OPTIONAL


@inline
def _find_form(name: Ints, words: Ints) -> tuple[int, int]:
    """Where the legal form begins and ends. What follows it is a branch."""
    size = len(name)
    for begin in range(1, size):
        end = closed = begin
        while end < size and not (end == begin and code_of(name[begin - 1]) in _BRANCH_MARKS and words[end, CLOSING]):
            step = longest(
                words[end, FORM_WORD] | words[end, CLOSING] | words[end, CUT_FORM] & 1 << min(size - end, 30), size
            )
            if not step:
                break
            if words[end, CLOSING] >> step & 1 or end + step == size:
                closed = end + step
            end += step
        if closed > begin:
            return begin, closed
        if code_of(name[begin]) == ord("子") and words[begin + 1, CLOSING] and code_of(name[begin - 1]) == ord("电"):
            return begin + 1, begin + 1 + longest(words[begin + 1, CLOSING], size)

    for begin in range(size - 2):
        end = begin + longest(words[begin, BODY], size)
        if begin < end <= size - 2 and end >= 3 and not words[begin, TRADE_WORD] >> end - begin + 1:
            # Not the 中学 of 中学校, nor the 大学 of 大学路.
            if not (words[end, STREET] or words[end - 1, BODY] or words[end - 2, BODY] >> 3):
                return end, end

    unit = branch_word = size
    for begin in range(size - 1, max(size - 7, 1), -1):
        if words[begin, UNIT] >> (size - begin) & 1:
            unit = begin
        if words[begin, BRANCH_WORD] >> (size - begin) & 1:
            branch_word = begin
    if min(unit, branch_word) < size:
        for begin in range(size - 2):
            end = begin + longest(words[begin, HEAD], size)
            if begin < end <= min(unit - 2, branch_word) or begin < end <= branch_word < size:
                if end >= 2 and not words[end, HEAD]:
                    return end, end
        if branch_word < unit or (branch_word < size and code_of(name[branch_word]) in _BRANCH_MARKS):
            for begin in range(2, branch_word):
                if words[begin, FULL_PLACE] | words[begin, CITY]:
                    return begin, begin
            return branch_word, size
    # A short name is more likely a bare brand, and the 行 of 银行 or the 社 of 旅行社 ends a trade.
    if size <= _BARE_BRAND or (unit == size - 1 and words[size - 2, TRADE_WORD] & 4 | words[size - 3, TRADE_WORD] & 8):
        return size, size
    return unit, size


@inline
def _price_trades(name: Ints, words: Ints, end: int) -> None:
    words[end, _COST] = 0
    for i in range(end - 1, -1, -1):
        best = words[i + 1, _COST] + (_ENDING_COST if words[i, TRADE_ENDING] else _UNKNOWN_COST)
        step = 1
        if i + 2 <= end and words[i + 1, TRADE_ENDING] and not words[i, BRAND_WORD]:
            if words[i + 2, _COST] + _GUESSED_WORD_COST < best:
                best, step = words[i + 2, _COST] + _GUESSED_WORD_COST, 2
        places = (
            words[i, FULL_PLACE] | words[i, CITY] | words[i, NATION] | words[i, ABROAD] * (name[i] & AFTER_BREAK > 0)
        )
        if name[i] & AFTER_BREAK:
            places |= words[i, COUNTY]
        known = places | words[i, TRADE_WORD] | words[i, FORM_WORD] | words[i, UNIT] & ~3
        known &= (2 << min(end - i, 30)) - 1
        while known:
            size = bit_length(known) - 1
            known ^= 1 << size
            if words[i + size, _COST] + _WORD_COST < best:
                best, step = words[i + size, _COST] + _WORD_COST, -size if places >> size & 1 else size
        words[i, _COST], words[i, _STEP] = best, step


@inline
def _split_brand(name: Ints, words: Ints, begin: int, end: int) -> tuple[int, int]:
    """The cost of the best split of `name[begin:end]`, and where its brand ends."""
    best, split = words[begin, _COST] + _BRAND_COSTS[0], begin
    if begin == 0:  # without a region, a name nearly always has a brand
        best += _BRAND_COSTS[0]
    size = 0
    for i in range(begin + 1, end + 1):
        in_run = code_of(name[i - 1]) < 128
        if in_run and i < end and code_of(name[i]) < 128:
            continue
        size += 1 + (in_run and i - 2 >= begin and code_of(name[i - 2]) < 128)
        cost = words[i, _COST] + _BRAND_COSTS[min(size, 5)] + max(size - 5, 0) * _LONGER_BRAND_COST
        cost += _TRADE_AS_BRAND_COST * (words[begin, TRADE_WORD] > 0)
        if cost < best:
            best, split = cost, i
        if i < end and name[i] & AFTER_BREAK and words[i, _STEP] < 0:
            break
    return best, split


@inline
def _tag_places(name: Ints, words: Ints, begin: int, end: int, bare: bool, body: bool) -> int:
    """Tag the run of place names at `begin`, and return where it ends. A body, such as a school, needs no brand."""
    at, within = begin, -1
    while at < end:
        room = end - at - 2 * (at == 0 and bare)
        sure = words[at, FULL_PLACE] | words[at, ZONE] * (at > begin)
        if at == begin or name[at - 1] & COUNTRY:
            sure |= words[at, CITY] | words[at, NATION]
        size = longest(sure, room)
        # 广州市政 is not 广州市 and 政.
        if size > 2 and at + size + 1 < end and words[at + size - 1, TRADE_WORD] and words[at + size + 1, TRADE_WORD]:
            size = longest(sure, size - 1) or size
        if not size and not bare:
            # Many counties share a name with a brand: believe it if a brand still follows.
            size = longest((words[at, CITY] | words[at, COUNTY]) * (words[at, PROVINCES] & within != 0), room)
            if size and begin == 0 and not body and (at + size == end or not name[at + size] & AFTER_BREAK):
                cost, split = _split_brand(name, words, at + size, end)
                if split < at + size + 2 or cost > _split_brand(name, words, at, end)[0]:
                    size *= at > 0 and words[at, CITY] > 0
        if not size and not bare and begin == 0:
            for last in range(at + 2, min(at + 4, end - 2)):
                if words[last, ZONE] & ~7 or (code_of(name[last]) in _MINOR_SUFFIXES and not words[last, TRADE_WORD]):
                    if not words[last - 1, TRADE_WORD] and not words[last - 2, TRADE_WORD] and not size:
                        size = last - at + (not words[last, ZONE] & ~7)
        if not size or (at > begin and words[at + size, STREET]):
            break
        _tag_place(name, words, at, size, REGION)
        within = words[at, PROVINCES] or within
        at += size
    return at


@inline
def _tag_branch(name: Ints, words: Ints, at: int) -> None:
    after_word = True
    while at < len(name):
        places = words[at, FULL_PLACE] | words[at, CITY] | words[at, COUNTY] | words[at, ZONE]
        if places and words[at + longest(places, len(name)), STREET]:
            places = 0
        common = words[at, BRANCH_WORD] | words[at, CLOSING] | words[at, BODY]
        size = longest(places | common | words[at, TRADE_WORD], len(name) - at)
        if size and places >> size & 1:
            _tag_place(name, words, at, size, BRANCH)
        elif size:
            tag(name, at, at + size, BRANCH, GENERIC * (common >> size & 1))
        else:
            name[at] |= BRANCH << FIELD_SHIFT | WORD_START * after_word
        after_word = size > 0
        at += max(size, 1)


@inline
def _tag_exchange_marks(name: Ints) -> None:
    lead = trail = 0
    begin, end = 0, len(name)
    while begin < min(end, 4) and is_letter(name[begin]):
        lead = lead << 8 | code_of(name[begin])
        begin += 1
    while end > max(begin, len(name) - 4) and is_letter(name[end - 1]):
        end -= 1
        trail |= code_of(name[end]) << 8 * (len(name) - 1 - end)
    if end - begin >= 2 and code_of(name[begin]) > 127:
        for i in range(len(name)):
            if (i < begin and lead in _LEADING_MARKS) or (i >= end and trail in _TRAILING_MARKS):
                name[i] |= OPTIONAL | EXCHANGE | WORD_START * (i == 0 or i == end) | TRADE << FIELD_SHIFT


@inline
def _tag_chinese(name: Ints, words: Ints) -> None:
    body = False
    for i in range(1, len(name)):
        body |= words[i, BODY] > 0
        if words[i, COUNTED_BODY] and not words[i, TRADE_WORD] and numeral_of(name[i - 1]) >= 0:
            words[i, TRADE_WORD] = 2
            words[i, HEAD] |= 2
            body |= i == len(name) - 1
    form, branch = _find_form(name, words)
    body &= form == branch
    at = form
    while at < branch:
        size = longest(words[at, FORM_WORD] | words[at, CLOSING], branch - at) or branch - at
        tag(name, at, at + size, FORM, 0)
        at += size
    _tag_branch(name, words, branch)
    _price_trades(name, words, form)
    at = _tag_places(name, words, 0, form, len(name) <= _BARE_BRAND and not body, body)
    split = _split_brand(name, words, at, form)[1]
    tag(name, at, split, BRAND, 0)
    needs_brand, at = split == at, split
    while at < form:
        size = abs(words[at, _STEP])
        if words[at, _STEP] < 0:
            run = _tag_places(name, words, at, form, False, False) - at if name[at] & AFTER_BREAK else 0
            if not run:
                _tag_place(name, words, at, size, REGION)
            size = run or size
        elif words[at, FORM_WORD] >> size & 1:
            tag(name, at, at + size, FORM, 0)
        else:
            tag(name, at, at + size, BRAND if needs_brand else TRADE, GENERIC * needs_brand)
            needs_brand = False
        at += size


@inline
def _tag_meanings(trie: Ints, name: Ints) -> None:
    """Say which place or kind of organisation each word is."""
    end = 0
    while end < len(name):
        begin, end = end, word_end(name, end)
        token, slot = name[begin], slot_of(trie, name, begin, end)
        if (
            slot >= 0
            and not token & NUMBER
            and (end - begin > 1 or field_of(token) == FORM or name[begin - 1] & NUMBER)
        ):
            roles = trie[slot, ROLE_BITS]
            meaning = trie[slot, MEANING] * (
                (roles & _PLACE_ROLES > 0) == (token & PLACE > 0) and not roles >> NUMBER_WORD & 1
            )
            for i in range(begin, end):
                name[i] |= meaning << MEANING_SHIFT | KNOWN * (roles & _PLAIN_ROLES > 0 or token & PLACE > 0)


@inline
def tag_fields(trie: Ints, whole: Ints, words: Ints) -> None:
    """Add a field, flags and a meaning to each token of a name. `words` is scratch, (length + 1, COLUMNS)."""
    first, last = 0, len(whole)
    if last <= 10:
        _tag_exchange_marks(whole)
        while first < last and whole[first] & OPTIONAL:
            first += 1
        while last > first and whole[last - 1] & OPTIONAL:
            last -= 1
    name = whole[first:last]
    find_words(trie, name, words)
    if name[0] & LATIN and is_english(name, words):
        name[0] |= ENGLISH
        tag_english(trie, name, words)
    else:
        _tag_chinese(name, words)
    tag_numbers(name, words)
    _tag_meanings(trie, name)
