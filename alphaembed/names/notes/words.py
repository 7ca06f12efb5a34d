"""Whether some text is a note: all of it must be made of known words and forms, and one of those must be evidence."""

import re
from collections.abc import Iterator
from enum import IntEnum
from functools import cache, lru_cache

from alphaembed.names.kinds import KINDS
from alphaembed.names.vocabulary import sections

# The log odds of a person for a character that no person in the dictionary has.
UNSEEN_CHARACTER = -3.0
# A name needs these log odds to pass for a person by itself. Beside a title or a telephone number, less will do.
_PERSON_ALONE, PERSON_IN_CONTEXT = 1.0, -4.0
_COMMON_SURNAME = 1.0
_LONGEST_WORD, _LONGEST_ACRONYM = 8, 4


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


_CHINESE_NUMBER = "[〇零一二三四五六七八九十]"
_FORMS = re.compile(
    "|".join(
        (
            r"[a-z0-9._-]+@[a-z0-9-]+(?:\.[a-z0-9-]+)+",  # zhang@example.com
            r"(?:https?://|www\.)[a-z0-9./_-]+",
            r"(?:19|20)[0-9]{2}[-./][01]?[0-9](?:[-./][0-3]?[0-9])?(?![0-9])",  # 2024-03-01
            rf"第?(?:[0-9]{{1,4}}(?:-[0-9]{{1,2}})?|{_CHINESE_NUMBER}{{1,4}})(?:年度?|个?月份?|季度|日|天|万?元|笔|张)",
            r"[0-9][0-9,]*(?:\.[0-9]+)?(?:万元?|元)|\+?86[ -]?1[0-9]{10}|q[1-4](?![a-z0-9])",  # 3.2万, +86 138…, Q3
            r"[0-9]{1,3}(?:,[0-9]{3})+(?:\.[0-9]+)?|[0-9]+\.[0-9]{2}(?![0-9.])",  # 12,000.00
            r"[0-9.]+%|[a-d]{1,3}[类级](?![a-z])|[tl]/[tc](?![a-z])",  # 30%, B类, T/T
            r"[0-9]{5,6}\.(?:sh|sz|hk|bj)",  # 600519.SH
            r"[0-9]{3,4}(?: [0-9]{3,4}){2,}",  # 138 0013 8000
            # A code has five digits, or letters and four, or letters and leading zeros. Less is an outlet's number.
            r"(?=(?:[a-z._/#-]*[0-9]){5})[a-z0-9]+(?:[._/#-]+[a-z0-9]*[0-9][a-z0-9]*)*",
            r"(?!no)(?:[a-z]{1,5}[-_]?(?:[0-9]{4}|0[0-9]{2})|[a-z]{2,5}[-_]?[0-9]{3})(?![a-z0-9])",
        )
    )
)
_SMALL_NUMBER, _ENGLISH_WORD = re.compile("[0-9]+"), re.compile("[a-z]+")
_MISTYPED_OUTLET = re.compile("[门经营服].部|.[市营]部|[办分代].处|.[事理表]处")
_SERIAL_NUMBER = re.compile("0[0-9]+(?![0-9])")
_FAMILY_NAME_AFTER = re.compile("[ .]*([a-z]+|.)")
# Villages and streets are named after families too.
_SITE = re.compile("[店厂站部矿村庄堡井嘴桥路街镇乡区城市口寨屯室]$|^.家[^豪伟明辉俊宝]$")
# Whatever comes before one of these in a few characters, it names a role or a kind of code: 跟单员, 助记码.
_ROLE_OR_CODE = re.compile("[^店站厂库楼]{1,4}?(?:员|(?:码|编号|账号)(?![一-鿿]))")
_ACRONYM = re.compile("[a-z]+[0-9]?(?=[一-鿿])")
_TELEPHONE = re.compile("[0-9][0-9 -]{6}")
_ADDRESS = re.compile(r".{2,}[市区县].{2,}(?:路|街|道|巷|弄)[0-9]+号(?:.{0,12}[室楼层幢栋座])?")
# Whatever a project is called, it is something that the party works on.
_PROJECT = re.compile(".{1,12}项目")


@cache
def words_of(section: str) -> frozenset[str]:
    return frozenset(_sections()[section])


@cache
def any_of(section: str) -> tuple[str, ...]:
    """A section's Chinese words, as `str.startswith` and `str.endswith` take them."""
    return tuple(word for word in _sections()[section] if not word.isascii())


@cache
def _sections() -> dict[str, list[str]]:
    return sections("notes.txt") | sections("language.txt")


@cache
def _vocabulary() -> dict[str, Evidence]:
    """Later sections overrule earlier ones."""
    by_evidence = {
        Evidence.ORDINARY: ("ordinary", "particle", "title"),
        Evidence.WEAK: ("remark", "verb", "auxiliary", "office"),
        Evidence.STRONG: ("bookkeeping", "detail", "comment"),
    }
    trades = dict.fromkeys(_trades() - _units(), Evidence.ORDINARY)
    return trades | {word: kind for kind, titles in by_evidence.items() for title in titles for word in words_of(title)}


@cache
def _trades() -> frozenset[str]:
    return frozenset(sections("words.txt")["trade"])


@cache
def _other_party() -> re.Pattern[str]:
    """Any of those words, unless it only names a department, as in 计划部."""
    return re.compile(
        f"(?:{'|'.join(words_of('other party'))})(?!.{{0,2}}(?:{'|'.join(words_of('department ending'))}))"
    )


@cache
def _units() -> frozenset[str]:
    """The words for an organisation or a registered part of one."""
    kinds = {word for parts in KINDS.values() for words in parts.values() for word in words.split()}
    sites = {word for word in _trades() if word.endswith(tuple("店所站场馆院社行矿厂厦楼城房地市"))}
    return frozenset((kinds | sites | words_of("outlet")) - words_of("office"))


@cache
def _person_odds(section: str) -> dict[str, float]:
    return {item[0]: float(item[2:]) for item in _sections()[section]}


def _is_person(text: str, least: float) -> bool:
    if not 2 <= len(text) <= 3 or text[0] not in _person_odds("surname") or text in words_of("proper noun"):
        return False
    if text[-2:] in _units() or _SITE.search(text):
        return False
    middle = _person_odds("middle").get(text[1], UNSEEN_CHARACTER) if len(text) == 3 else 0
    last = _person_odds("last").get(text[-1], UNSEEN_CHARACTER)
    return text.isalpha() and _person_odds("surname")[text[0]] + middle + last >= least


def may_be_person(text: str) -> bool:
    """王某 may, where a telephone number or a department beside it says so. 越南 may not."""
    return _is_person(text, PERSON_IN_CONTEXT)


def is_department(text: str) -> bool:
    return text.endswith(any_of("department ending")) or text in words_of("office")


def introduces_person(text: str) -> bool:
    """A department, a role or a title, after which the next word is somebody's name."""
    titles = (word for word in words_of("title") if word[1:])
    return is_department(text) or text.endswith((*words_of("detail"), *titles, "员", "联系"))


def has_office_word(text: str) -> bool:
    return text.startswith(any_of("office"))


@lru_cache(1 << 14)
def evidence_in(text: str) -> Evidence:
    """For folded text. 应付账款 is STRONG, 张伟 WEAK, 建设 ORDINARY, and 越南货款 UNKNOWN."""
    if _ADDRESS.fullmatch(text) or _PROJECT.fullmatch(text):
        return Evidence.STRONG
    if text in words_of("proper noun") or _other_party().search(text):
        return Evidence.UNKNOWN
    # For each position that known words can reach, the best evidence among those before it.
    reached = {0: Evidence.ORDINARY}
    for at in range(len(text)):
        if at in reached:
            for end, evidence in _words_at(text, at, reached[at]):
                reached[end] = max(reached.get(end, Evidence.UNKNOWN), reached[at], evidence)
    evidence = reached.get(len(text), Evidence.UNKNOWN)
    # A rare word and then a trade is how a firm is named.
    ends_in_trade = text[-2:] in _trades() and text not in words_of("office")
    return Evidence.ORDINARY if evidence == Evidence.WEAK and ends_in_trade else evidence


def _words_at(text: str, at: int, before: Evidence) -> Iterator[tuple[int, Evidence]]:
    """Where each word or form that starts here ends, and what it shows."""
    if not text[at].isalnum():
        yield at + 1, Evidence.ORDINARY
        return
    if form := _FORMS.match(text, at):
        yield form.end(), Evidence.STRONG
    if number := _SMALL_NUMBER.match(text, at):
        follows_word = before >= Evidence.WEAK and text[:at].rstrip()[-1:].isalpha()  # 税率13, net 30
        if follows_word or (len(number[0]) == 4 and any(_starting(text, number.end(), "bookkeeping"))):  # 2202应付账款
            yield number.end(), Evidence.ORDINARY
    elif word := _ENGLISH_WORD.match(text, at):
        if word[0] in words_of("english") or word[0] in _vocabulary():
            yield word.end(), Evidence.STRONG
        if len(word[0]) <= _LONGEST_ACRONYM and (acronym := _ACRONYM.match(text, at)):  # U8编码, QA部
            yield acronym.end(), Evidence.ORDINARY
            yield from _department_endings(text, acronym.end())
        if word[0] in words_of("english given name") or word[0] in ("mr", "mrs", "ms", "miss"):
            family_name = _FAMILY_NAME_AFTER.match(text, word.end())
            is_family = family_name and (
                family_name[1] in _person_odds("surname") or family_name[1] in words_of("family name in pinyin")
            )
            yield family_name.end() if family_name and is_family else word.end(), Evidence.WEAK
    else:
        yield from _chinese_words_at(text, at)


def _chinese_words_at(text: str, at: int) -> Iterator[tuple[int, Evidence]]:
    yield from ((end, Evidence.STRONG) for end in _ends_of_coinages(text, at))
    if text[at] in _person_odds("surname"):
        yield from ((at + 1 + len(title), Evidence.STRONG) for title in _titles(text, at + 1))
    for end in range(at + 1, min(at + _LONGEST_WORD, len(text)) + 1):
        word = text[at:end]
        if evidence := _vocabulary().get(word):
            yield end, evidence
            if len(word) > 1:
                yield from _department_endings(text, end)
                if text[end:] == "中":  # 诉讼中 is something in progress
                    yield len(text), Evidence.WEAK
        elif may_be_person(word):
            is_introduced = introduces_person(text[:at])
            if is_introduced or _TELEPHONE.match(text, end) or any(_titles(text, end)):
                yield end, Evidence.STRONG
            elif not at and _is_person(word, _PERSON_ALONE):
                # 张伟货款 is a memo, but 宝华电器 is a shop.
                if not text[end : end + 1].isalpha() or _vocabulary().get(text[end:], 0) >= Evidence.WEAK:
                    yield end, Evidence.WEAK


def _ends_of_coinages(text: str, at: int) -> Iterator[int]:
    """Words that people make up freely, and that no dictionary could list: 尾款, 勿选, 老徐, 品管课."""
    first, second = text[at], text[at + 1 : at + 2]
    if second == "款" or (first in "勿已" and second.isalpha()):
        yield at + 2
    if first in "老小" and _person_odds("surname").get(second, 0) >= _COMMON_SURNAME:
        yield at + 2
    if text.startswith(any_of("compound family name"), at):
        yield from (at + 3, at + 4)
    if not at and (label := _ROLE_OR_CODE.match(text)):
        yield label.end()
    is_site = text[at : at + 2] in words_of("proper noun") or text.startswith("办", at + 2)
    if second.isalpha() and not (is_site or _MISTYPED_OUTLET.match(text, at)):
        yield from (end for end, _ in _department_endings(text, at + 2))


def _department_endings(text: str, at: int) -> Iterator[tuple[int, Evidence]]:
    """Where a department would end if its word ends here. It may be numbered, as 业务一部 is."""
    at += text[at : at + 1] in tuple("一二三四五六七八九")
    for ending in _starting(text, at, "department ending"):
        if not text.endswith(_outlet_endings(), 0, at + len(ending)):
            yield at + len(ending), Evidence.STRONG


@cache
def _outlet_endings() -> tuple[str, ...]:
    """Those that a department's ending would pass for: 门市部, 办事处, 分部."""
    return tuple(unit for unit in _units() if unit[1:] and unit.endswith(any_of("department ending")))


def _titles(text: str, at: int) -> Iterator[str]:
    """Those that start here. A title of one character ends its phrase: 王工, but not 王工具."""
    return (title for title in _starting(text, at, "title") if title[1:] or not text[at + 1 : at + 2].isalpha())


def _starting(text: str, at: int, section: str) -> Iterator[str]:
    return (word for word in words_of(section) if text.startswith(word, at))


@cache
def _memo_initials() -> frozenset[str]:
    sections = ("verb", "auxiliary", "bookkeeping", "detail", "comment")
    return frozenset(word[0] for section in sections for word in words_of(section))


def memo_ends(text: str) -> list[int]:
    """Where a memo that opens this text could end, the furthest first: 网银转账, 收, 31571.

    With no punctuation to go by, only words of bookkeeping count. The 收 of 爱回收 and the 转 of 转转 are in brands.
    """
    if text[:1] not in _memo_initials() and not text[:1].isascii():
        return []
    ends: set[int] = set()
    pending = [(0, False)]
    while pending:
        at, after_verb = pending.pop()
        if at >= len(text):
            continue
        form = _FORMS.match(text, at) or _SERIAL_NUMBER.match(text, at)
        steps = [(form.end(), False)] if form else []
        if at and not text[at].isalnum():
            steps.append((at + 1, after_verb))
        for end in range(at + 1, min(at + _LONGEST_WORD, len(text)) + 1):
            word = text[at:end]
            if word in words_of("verb"):
                steps += [] if after_verb else [(end, True)]
            elif not word.isascii() and (_vocabulary().get(word) == Evidence.STRONG or word in words_of("auxiliary")):
                steps.append((end, False))
        pending += [step for step in steps if step[0] not in ends]
        ends.update(end for end, _ in steps)
    return sorted(ends, reverse=True)
