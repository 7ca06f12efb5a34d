"""Whether some text is a note: all of it must be made of known words and forms, and one of those must be evidence."""

import re
from collections.abc import Iterator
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
    Evidence,
    any_of,
    has_office_word,
    starting,
    trades,
    units,
    vocabulary,
    words_of,
)

_LONGEST_ACRONYM, _LONGEST_REMARK = 4, 4
_CHINESE_NUMBER = "[〇零一二三四五六七八九十]"
FORMS = re.compile(
    "|".join(
        (
            r"[a-z0-9._-]+@[a-z0-9-]+(?:\.[a-z0-9-]+)+",  # zhang@example.com
            r"(?:https?://|www\.)[a-z0-9./_-]+",
            r"(?:19|20)[0-9]{2}[-./][01]?[0-9](?:[-./][0-3]?[0-9])?(?![0-9])",  # 2024-03-01
            rf"第?(?:[0-9]{{1,4}}(?:-[0-9]{{1,2}})?|{_CHINESE_NUMBER}{{1,4}})(?:年度?|个?月份?|季度|日|天|万?元|笔|张)",
            r"[0-9][0-9,]*(?:\.[0-9]+)?(?:万元?|元)|\+?86[ -]?1[0-9]{10}|q[1-4](?![a-z0-9])",  # 3.2万, +86 138…, Q3
            r"[0-9]{1,3}(?:,[0-9]{3})+(?:\.[0-9]+)?|[0-9]+\.[0-9]{2}(?![0-9.])",  # 12,000.00
            r"[0-9.]+%|[a-d]{1,3}[类级](?![a-z])|[tl]/[tc](?![a-z])",  # 30%, B类, T/T
            r"[01]?[0-9]/[0-3]?[0-9](?=[一-鿿])",  # 5/18付
            rf"第(?:[0-9]+|{_CHINESE_NUMBER}+)[期批](?=.*[款费])",  # 第二期进度款
            r"[0-9]{5,6}\.(?:sh|sz|hk|bj)",  # 600519.SH
            r"[0-9]{3,4}(?: [0-9]{3,4}){2,}",  # 138 0013 8000
            # A code has five digits, or letters and four, or letters and leading zeros. Less is an outlet's number.
            r"(?=(?:[a-z._/#-]*[0-9]){5})[a-z0-9]+(?:[._/#-]+[a-z0-9]*[0-9][a-z0-9]*)*",
            r"(?!no)(?:[a-z]{1,5}[-_]?(?:[0-9]{4}|0[0-9]{2})|[a-z]{2,5}[-_]?[0-9]{3})(?![a-z0-9])",
        )
    )
)
_SMALL_NUMBER, _ENGLISH_WORD = re.compile("[0-9]+"), re.compile("[a-z]+")
# With a slip in it, 门市部 or 办事处 would pass for a department.
_MISTYPED_OUTLET = re.compile("[门经营服].部|.[市营]部|[办分代].处|.[事理表]处")
# Whatever comes before one of these in a few characters, it names a role or a kind of code: 跟单员, 助记码.
_ROLE_OR_CODE = re.compile("[^店站厂库楼]{1,4}?(?:员|(?:码|编号|账号)(?![一-鿿]))")
_ACRONYM = re.compile("[a-z]+[0-9]?(?=[一-鿿])")
_TELEPHONE = re.compile("[0-9][0-9 -]{6}")
_ADDRESS = re.compile(r".{2,}[市区县].{2,}(?:路|街|道|巷|弄)[0-9]+号(?:.{0,12}[室楼层幢栋座])?")
# No name opens so, whatever follows: 已验厂, 暂不合作.
_STATEMENT = re.compile("(?:[已勿]|不再|不要|暂不|请勿|禁止)[一-鿿]{1,7}")
# Whatever a project is called, it is something that the party works on.
_PROJECT = re.compile(".{1,12}项目")


@lru_cache(1 << 14)
def evidence_in(text: str) -> Evidence:
    """For folded text. 应付账款 is STRONG, 张伟 WEAK, 建设 ORDINARY, and 越南货款 UNKNOWN."""
    if _ADDRESS.fullmatch(text) or _PROJECT.fullmatch(text):
        return Evidence.STRONG
    if text in words_of("proper noun") or _other_party().search(text):
        return Evidence.UNKNOWN
    if _STATEMENT.fullmatch(text):
        return Evidence.STRONG
    # For each position that known words can reach, the best evidence among those before it.
    reached = {0: Evidence.ORDINARY}
    for at in range(len(text)):
        if at in reached:
            for end, evidence in _words_at(text, at, reached[at]):
                reached[end] = max(reached.get(end, Evidence.UNKNOWN), reached[at], evidence)
    evidence = reached.get(len(text), Evidence.UNKNOWN)
    # A rare word and then a trade is how a firm is named.
    ends_in_trade = text[-2:] in trades() and not has_office_word(text)
    return Evidence.ORDINARY if evidence == Evidence.WEAK and ends_in_trade else evidence


@cache
def _other_party() -> re.Pattern[str]:
    """Any of those words, unless it only names a department, as in 计划部."""
    return re.compile(
        f"(?:{'|'.join(words_of('other party'))})(?!.{{0,2}}(?:{'|'.join(words_of('department ending'))}))"
    )


def _words_at(text: str, at: int, before: Evidence) -> Iterator[tuple[int, Evidence]]:
    """Where each word or form that starts here ends, and what it shows."""
    if not text[at].isalnum():
        yield at + 1, Evidence.ORDINARY
        return
    if form := FORMS.match(text, at):
        yield form.end(), Evidence.STRONG
    if number := _SMALL_NUMBER.match(text, at):
        follows_word = before >= Evidence.WEAK and text[:at].rstrip()[-1:].isalpha()  # 税率13, net 30
        if follows_word or (len(number[0]) == 4 and any(starting(text, number.end(), "bookkeeping"))):  # 2202应付账款
            yield number.end(), Evidence.ORDINARY
    elif word := _ENGLISH_WORD.match(text, at):
        if word[0] in words_of("english") or word[0] in vocabulary():
            yield word.end(), Evidence.STRONG
        if len(word[0]) <= _LONGEST_ACRONYM and (acronym := _ACRONYM.match(text, at)):  # U8编码, QA部
            yield acronym.end(), Evidence.ORDINARY
            yield from _department_endings(text, acronym.end())
        if end := end_of_english_name(text, at, word.end()):
            yield end, Evidence.WEAK
    else:
        yield from _chinese_words_at(text, at)


def _chinese_words_at(text: str, at: int) -> Iterator[tuple[int, Evidence]]:
    yield from ((end, Evidence.STRONG) for end in _ends_of_coinages(text, at))
    yield from ((end, Evidence.STRONG) for end in ends_of_polite_names(text, at))
    for end in range(at + 1, min(at + LONGEST_WORD, len(text)) + 1):
        word = text[at:end]
        if evidence := vocabulary().get(word):
            # One rare word says little about a long phrase, which may be a product's name: 量化对冲精选.
            is_diluted = len(text) > _LONGEST_REMARK and word in words_of("remark") and evidence == Evidence.WEAK
            yield end, Evidence.ORDINARY if is_diluted else evidence
            if len(word) > 1:
                yield from _department_endings(text, end)
                if text[end:] == "中":  # 诉讼中 is something in progress
                    yield len(text), Evidence.WEAK
        elif may_be_person(word):
            is_introduced = introduces_person(text[:at])
            if is_introduced or _TELEPHONE.match(text, end) or any(titles_at(text, end)):
                yield end, Evidence.STRONG
            elif not at and is_person(word):
                # 张伟货款 is a memo, but 宝华电器 is a shop.
                if not text[end : end + 1].isalpha() or vocabulary().get(text[end:], 0) >= Evidence.WEAK:
                    yield end, Evidence.WEAK


def _ends_of_coinages(text: str, at: int) -> Iterator[int]:
    """Words that people make up freely, and that no dictionary could list: 尾款, 勿选, 品管课."""
    first, second = text[at], text[at + 1 : at + 2]
    if second == "款" or (first in "勿已未" and second.isalpha() and (at or first != "未")):
        yield at + 2
    if not at and (label := _ROLE_OR_CODE.match(text)):
        yield label.end()
    is_site = text[at : at + 2] in words_of("proper noun") or text.startswith("办", at + 2)
    if second.isalpha() and not (is_site or _MISTYPED_OUTLET.match(text, at)):
        yield from (end for end, _ in _department_endings(text, at + 2))


def _department_endings(text: str, at: int) -> Iterator[tuple[int, Evidence]]:
    """Where a department would end if its word ends here. It may be numbered, as 业务一部 is."""
    at += text[at : at + 1] in tuple("一二三四五六七八九")
    for ending in starting(text, at, "department ending"):
        if not text.endswith(_outlet_endings(), 0, at + len(ending)):
            yield at + len(ending), Evidence.STRONG


@cache
def _outlet_endings() -> tuple[str, ...]:
    """Those that a department's ending would pass for: 门市部, 办事处, 分部."""
    return tuple(unit for unit in units() if unit[1:] and unit.endswith(any_of("department ending")))
