"""Whether some text is a person's name."""

import re
from collections.abc import Iterator
from functools import cache

from alphaembed.names.notes.words import ends_with, is_department, pattern_of, units, words_at, words_of

# The log odds of a person for a character that no person in the dictionary has.
UNSEEN_CHARACTER = -3.0
# A name needs these log odds to pass for a person by itself. Beside a title or a telephone number, less will do.
_PERSON_ALONE, PERSON_IN_CONTEXT = 1.0, -4.0
# A family name with these log odds is common enough to follow 老 or 小.
_COMMON_FAMILY_NAME = 1.0

_SITE = pattern_of("site like a person")
_NEXT_WORD = re.compile("[ .]*([a-z]+|.)")


def is_person(text: str) -> bool:
    """With nothing else to go by, 张伟 is one, and 牛犇 is not."""
    return _has_odds_of_person(text, _PERSON_ALONE)


def may_be_person(text: str) -> bool:
    """牛犇 may be, where a telephone number or a department beside it says so. 越南 may not."""
    return _has_odds_of_person(text, PERSON_IN_CONTEXT)


def _has_odds_of_person(text: str, least: float) -> bool:
    if not 2 <= len(text) <= 3 or text[0] not in _odds("surname") or text in words_of("proper noun"):
        return False
    if text[-2:] in units() or _SITE.search(text):
        return False
    middle = _odds("middle").get(text[1], UNSEEN_CHARACTER) if len(text) == 3 else 0
    last = _odds("last").get(text[-1], UNSEEN_CHARACTER)
    return text.isalpha() and _odds("surname")[text[0]] + middle + last >= least


@cache
def _odds(title: str) -> dict[str, float]:
    return {char: float(odds) for char, odds in (item.split("=") for item in words_of(title))}


def introduces_person(text: str) -> bool:
    """A person's name follows a department, a job or a title: 采购部 and 联系人, but not 货款."""
    if is_department(text) or ends_with(text, "detail") or ends_with(text, "before a person"):
        return True
    return text.endswith(_long_titles())


@cache
def _long_titles() -> tuple[str, ...]:
    return tuple(title for title in words_of("title") if len(title) > 1)


def titles_at(text: str, at: int) -> list[str]:
    """Those that start here. A title of one character must end its phrase: 王工 has one, and 王工具 has not."""
    ends_phrase = not text[at + 1 : at + 2].isalpha()
    return [title for title in words_at(text, at, "title") if len(title) > 1 or ends_phrase]


def ends_of_polite_names(text: str, at: int) -> Iterator[int]:
    """Where a way to address somebody ends, if one starts here. 王经理, 老徐 and 欧阳明 are such; 老厂 is not."""
    if text[at] in _odds("surname"):
        for title in titles_at(text, at + 1):
            yield at + 1 + len(title)
    if (
        text[at] in words_of("familiar prefix")
        and _odds("surname").get(text[at + 1 : at + 2], 0) >= _COMMON_FAMILY_NAME
    ):
        yield at + 2
    for family_name in words_at(text, at, "compound family name"):
        # A given name has one character or two.
        yield at + len(family_name) + 1
        yield at + len(family_name) + 2


def end_of_english_name(text: str, begin: int, end: int) -> int | None:
    """Where the name ends that this word opens. Grace Li and Ms. Xu are names; Velto Li is not."""
    word = text[begin:end]
    if word not in words_of("english given name") and word not in words_of("english title"):
        return None
    following = _NEXT_WORD.match(text, end)
    if following and (following[1] in _odds("surname") or following[1] in words_of("family name in pinyin")):
        return following.end()
    return end
