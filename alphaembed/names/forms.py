"""Finds a Chinese name's legal form, which parts the head office from any branch.

`words` is the name's word table, from `lexicon.find_words`.
"""

from alphaembed.names.kinds import BRANCH_MARKS
from alphaembed.names.lexicon import (
    BODY,
    BRANCH_WORD,
    CITY,
    CLOSING,
    CUT_FORM,
    FORM_WORD,
    FULL_PLACE,
    HEAD,
    STREET,
    TRADE_WORD,
    UNIT,
    has_length,
    longer_than,
    longest,
)
from alphaembed.names.tokens import code_of
from graphs.kernels import Ints, inline

# A name of up to this many characters, with no legal form, is more likely a bare brand than a full name.
LONGEST_BARE_BRAND = 5
_SHORTEST_HEAD_OFFICE, _SHORTEST_BODY, _SHORTEST_BRANCH = 2, 3, 2
_LONGEST_LAST_WORD = 6
_BRANCH_MARKS = tuple(map(ord, BRANCH_MARKS))
_ELECTRONICS = tuple(map(ord, "电子"))


@inline
def find_form(name: Ints, words: Ints) -> tuple[int, int]:
    """Where the legal form begins and ends.

    What follows it is a branch. Without one, both are where a branch begins.
    """
    size = len(name)
    begin, end = _find_company_form(name, words)
    if end:
        return begin, end
    end = _end_of_body(words, size)
    if end:
        return end, end

    unit, branch_word = _last_word(words, size, UNIT), _last_word(words, size, BRANCH_WORD)
    if unit < size or branch_word < size:
        end = _end_of_head_office(words, size, unit, branch_word)
        if end:
            return end, end
        # 门市部 is both kinds of word, and names a shop. 分厂 is a branch, although 厂 is a unit.
        if branch_word < unit or (branch_word < size and code_of(name[branch_word]) in _BRANCH_MARKS):
            for place in range(_SHORTEST_HEAD_OFFICE, branch_word):
                if words[place, FULL_PLACE] or words[place, CITY]:
                    return place, place
            return branch_word, size
    if size <= LONGEST_BARE_BRAND or _is_end_of_trade(words, size, unit):
        return size, size
    return unit, size


@inline
def _find_company_form(name: Ints, words: Ints) -> tuple[int, int]:
    """The first run of form words that closes, as 股份有限公司 does, or ends the name; else (0, 0).

    分公司 is no form.
    """
    size = len(name)
    for begin in range(1, size):
        if words[begin, CLOSING] and code_of(name[begin - 1]) in _BRANCH_MARKS:
            # 电子公司 is no 子公司.
            two_before = code_of(name[max(begin - 2, 0)]), code_of(name[begin - 1])
            if two_before == _ELECTRONICS:
                return begin, begin + longest(words[begin, CLOSING], size)
            continue
        at = end = begin
        while at < size:
            lengths = words[at, FORM_WORD] | words[at, CLOSING]
            if longest(words[at, CUT_FORM], size) == size - at:
                lengths |= 1 << (size - at)
            step = longest(lengths, size)
            if not step:
                break
            if has_length(words[at, CLOSING], step) or at + step == size:
                end = at + step
            at += step
        if end > begin:
            return begin, end
    return 0, 0


@inline
def _end_of_body(words: Ints, size: int) -> int:
    """Where a school, a hospital or the like ends, if a branch follows it; else 0.

    One ends inside 青砚大学第三医院, but none at the 中学 of 中学校 or the 大学 of 大学路.
    """
    for begin in range(size - 2):
        end = begin + longest(words[begin, BODY], size)
        if end > begin and _SHORTEST_BODY <= end <= size - _SHORTEST_BRANCH:
            in_longer_trade = longer_than(words[begin, TRADE_WORD], end - begin)
            overlaps_body = words[end - 1, BODY] or longer_than(words[end - 2, BODY], 2)
            if not (in_longer_trade or overlaps_body or words[end, STREET]):
                return end
    return 0


@inline
def _last_word(words: Ints, size: int, role: int) -> int:
    """Where the longest word of this role that ends the name begins; `size`, if there is none."""
    for begin in range(max(size - _LONGEST_LAST_WORD, _SHORTEST_HEAD_OFFICE), size):
        if has_length(words[begin, role], size - begin):
            return begin
    return size


@inline
def _end_of_head_office(words: Ints, size: int, unit: int, branch_word: int) -> int:
    """Where a word such as 银行 ends, if the name goes on to a branch word or a unit; else 0.

    One ends inside 青砚银行杭州分行. None does in 青砚银行中心, where the unit has no words of its own.
    """
    limit = branch_word if branch_word < size else unit - _SHORTEST_BRANCH
    for begin in range(size - 2):
        end = begin + longest(words[begin, HEAD], size)
        if end > begin and _SHORTEST_HEAD_OFFICE <= end <= limit and not words[end, HEAD]:
            return end
    return 0


@inline
def _is_end_of_trade(words: Ints, size: int, unit: int) -> bool:
    """The 行 of 银行 and the 社 of 旅行社 only end a trade. The 行 of 五金行 is a unit."""
    ends_trade = has_length(words[size - 2, TRADE_WORD], 2) or has_length(words[size - 3, TRADE_WORD], 3)
    return unit == size - 1 and ends_trade
