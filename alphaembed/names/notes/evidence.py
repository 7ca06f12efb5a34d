"""Whether some text is a note: known words and formats must cover all of it, and one of them must be evidence."""

import re
from collections.abc import Iterator
from enum import IntEnum
from functools import cache, lru_cache

from alphaembed.names.notes.people import (
    end_of_english_name,
    ends_of_polite_names,
    introduces_person,
    is_person,
    may_be_person,
    titles_at,
)
from alphaembed.names.notes.words import (
    LONGEST_WORD,
    ends_with,
    pattern_of,
    starts_with,
    trades,
    units,
    words_at,
    words_of,
)

_LONGEST_ACRONYM = 4
# One rare word says little about a longer text than this, which may be a product's name: 量化对冲精选.
_LONGEST_REMARK = 4
# The accounts of a ledger are numbered with this many digits: 2202应付账款.
_LEDGER_DIGITS = 4

FORMAT = pattern_of("format")
_ADDRESS, _PROJECT, _STATEMENT = pattern_of("address"), pattern_of("project"), pattern_of("statement")
_OTHER_PARTY, _TELEPHONE = pattern_of("mention of another party"), pattern_of("telephone")
_JOB_OR_CODE, _ACRONYM = pattern_of("job or code"), pattern_of("acronym before chinese")
_MISTYPED_OUTLET = pattern_of("mistyped outlet")
_DIGITS, _LETTERS = re.compile("[0-9]+"), re.compile("[a-z]+")


class Evidence(IntEnum):
    """How sure it is that a text is a note."""

    # Some of it is not recognised.
    UNKNOWN = 0
    # Every word is known, but a name could be made of the same words.
    ORDINARY = 1
    # It looks like a person, a remark or a verb.
    WEAK = 2
    # It has a word of bookkeeping, a department, a code or a date.
    STRONG = 3


# Each is where a word ends, and the evidence that it gives.
_Words = Iterator[tuple[int, Evidence]]


@cache
def known_words() -> dict[str, Evidence]:
    """The evidence that each listed word gives. A word in several sections gives the strongest."""
    titles_by_evidence = {
        Evidence.ORDINARY: ("ordinary", "particle", "title"),
        Evidence.WEAK: ("remark", "verb", "auxiliary", "office"),
        Evidence.STRONG: ("bookkeeping", "detail", "comment"),
    }
    known = dict.fromkeys(trades() - units(), Evidence.ORDINARY)
    for evidence, titles in titles_by_evidence.items():
        for title in titles:
            known |= dict.fromkeys(words_of(title), evidence)
    # 财务 may be in a name, but a longer word, such as 总经办, is plainly an office.
    return known | {word: Evidence.STRONG for word in words_of("office") if len(word) > 2}


@lru_cache(1 << 14)
def evidence_in(text: str) -> Evidence:
    """For folded text. 应付账款 is STRONG, 张伟 WEAK, 建设 ORDINARY, and 越南货款 UNKNOWN."""
    if _ADDRESS.fullmatch(text) or _PROJECT.fullmatch(text):
        return Evidence.STRONG
    if text in words_of("proper noun") or _OTHER_PARTY.search(text):
        return Evidence.UNKNOWN
    if _STATEMENT.fullmatch(text):
        return Evidence.STRONG
    evidence = _best_cover(text)
    return Evidence.ORDINARY if evidence == Evidence.WEAK and _ends_like_a_firm(text) else evidence


def _best_cover(text: str) -> Evidence:
    """Of all the ways to cut the text into known words, the strongest word in any."""
    # For each position that known words can reach, the best evidence among those before it.
    reached = {0: Evidence.ORDINARY}
    for at in range(len(text)):
        if at in reached:
            for end, evidence in _known_words_at(text, at, reached[at]):
                reached[end] = max(reached.get(end, Evidence.UNKNOWN), reached[at], evidence)
    return reached.get(len(text), Evidence.UNKNOWN)


def _ends_like_a_firm(text: str) -> bool:
    """A rare word and then a trade is how a firm is named: 草稿科技 is one, and 财务管理 is an office."""
    return text[-2:] in trades() and not starts_with(text, "office")


def _known_words_at(text: str, at: int, so_far: Evidence) -> _Words:
    if not text[at].isalnum():
        yield at + 1, Evidence.ORDINARY
        return
    if formatted := FORMAT.match(text, at):
        yield formatted.end(), Evidence.STRONG
    if number := _DIGITS.match(text, at):
        if _is_number_in_note(text, at, number.end(), so_far):
            yield number.end(), Evidence.ORDINARY
    elif word := _LETTERS.match(text, at):
        yield from _english_words(text, at, word.end())
    else:
        yield from _chinese_words_at(text, at)


def _is_number_in_note(text: str, begin: int, end: int, so_far: Evidence) -> bool:
    """A short number needs a word that explains it. 税率13 and 2202应付账款 have one; a bare 13 may be an outlet."""
    follows_evidence = so_far >= Evidence.WEAK and text[:begin].rstrip()[-1:].isalpha()
    return follows_evidence or (end - begin == _LEDGER_DIGITS and bool(words_at(text, end, "bookkeeping")))


def _english_words(text: str, begin: int, end: int) -> _Words:
    word = text[begin:end]
    if word in words_of("english") or word in known_words():
        yield end, Evidence.STRONG
    if len(word) <= _LONGEST_ACRONYM and (acronym := _ACRONYM.match(text, begin)):  # U8编码, QA部
        yield acronym.end(), Evidence.ORDINARY
        yield from _department_endings(text, acronym.end())
    if name_end := end_of_english_name(text, begin, end):
        yield name_end, Evidence.WEAK


def _chinese_words_at(text: str, at: int) -> _Words:
    if _is_coined_word(text, at):
        yield at + 2, Evidence.STRONG
    if not at and (job := _JOB_OR_CODE.match(text)):
        yield job.end(), Evidence.STRONG
    if _may_name_department(text, at):
        yield from _department_endings(text, at + 2)
    for end in ends_of_polite_names(text, at):
        yield end, Evidence.STRONG

    known = known_words()
    for end in range(at + 1, min(at + LONGEST_WORD, len(text)) + 1):
        word = text[at:end]
        if evidence := known.get(word):
            is_diluted = evidence == Evidence.WEAK and len(text) > _LONGEST_REMARK and word in words_of("remark")
            yield end, Evidence.ORDINARY if is_diluted else evidence
            if len(word) > 1:
                yield from _department_endings(text, end)
                if text[end:] in words_of("in progress"):
                    yield len(text), Evidence.WEAK
        elif may_be_person(word):
            if _is_person_by_context(text, at, end):
                yield end, Evidence.STRONG
            elif not at and _opens_with_person(text, end):
                yield end, Evidence.WEAK


def _is_coined_word(text: str, at: int) -> bool:
    """People make up words of two characters that no dictionary could list. 尾款 and 勿选 are such; 未来 is not."""
    first, second = text[at], text[at + 1 : at + 2]
    if second in words_of("payment ending"):
        return True
    may_open_brand = not at and first in words_of("brand prefix")
    return first in words_of("status prefix") and second.isalpha() and not may_open_brand


def _may_name_department(text: str, at: int) -> bool:
    """Any two characters do before a department's ending, as in 品管课, unless that makes an outlet, as in 门柿部."""
    if not text[at + 1 : at + 2].isalpha() or text[at : at + 2] in words_of("proper noun"):
        return False
    return not (words_at(text, at + 2, "local office") or _MISTYPED_OUTLET.match(text, at))


def _is_person_by_context(text: str, begin: int, end: int) -> bool:
    """A department, a telephone number or a title vouches for the name: in 采购部牛犇, but not in 货款牛犇."""
    return introduces_person(text[:begin]) or bool(_TELEPHONE.match(text, end) or titles_at(text, end))


def _opens_with_person(text: str, end: int) -> bool:
    """A usual name stands alone or before a note's word: 张伟货款 is a memo, but 张伟电器 is a shop."""
    stands_alone = not text[end : end + 1].isalpha()
    return is_person(text[:end]) and (stands_alone or known_words().get(text[end:], Evidence.UNKNOWN) >= Evidence.WEAK)


def _department_endings(text: str, at: int) -> _Words:
    """For a word that ends here. 业务部 and 业务一部 are departments; 门市部 is an outlet."""
    if text[at : at + 1] in words_of("department number"):
        at += 1
    for ending in words_at(text, at, "department ending"):
        if not text.endswith(_outlets_like_departments(), 0, at + len(ending)):
            yield at + len(ending), Evidence.STRONG


@cache
def _outlets_like_departments() -> tuple[str, ...]:
    return tuple(unit for unit in units() if len(unit) > 1 and ends_with(unit, "department ending"))
