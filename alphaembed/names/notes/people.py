"""Whether some text is a person's name."""

import re
from collections.abc import Iterator
from functools import cache

from alphaembed.names.notes.words import any_of, is_department, starting, units, words_of

# The log odds of a person for a character that no person in the dictionary has.
UNSEEN_CHARACTER = -3.0
# A name needs these log odds to pass for a person by itself. Beside a title or a telephone number, less will do.
_PERSON_ALONE, PERSON_IN_CONTEXT = 1.0, -4.0
_COMMON_SURNAME = 1.0
# Villages and streets are named after families too.
_SITE = re.compile("[店厂站部矿村庄堡井嘴桥路街镇乡区城市口寨屯室]$|^.家[^豪伟明辉俊宝]$")
_FAMILY_NAME_AFTER = re.compile("[ .]*([a-z]+|.)")
_ENGLISH_TITLES = ("mr", "mrs", "ms", "miss")


@cache
def _odds(section: str) -> dict[str, float]:
    return {item[0]: float(item[2:]) for item in words_of(section)}


def _is_person(text: str, least: float) -> bool:
    if not 2 <= len(text) <= 3 or text[0] not in _odds("surname") or text in words_of("proper noun"):
        return False
    if text[-2:] in units() or _SITE.search(text):
        return False
    middle = _odds("middle").get(text[1], UNSEEN_CHARACTER) if len(text) == 3 else 0
    last = _odds("last").get(text[-1], UNSEEN_CHARACTER)
    return text.isalpha() and _odds("surname")[text[0]] + middle + last >= least


def is_person(text: str) -> bool:
    """张伟 is, with nothing else to go by."""
    return _is_person(text, _PERSON_ALONE)


def may_be_person(text: str) -> bool:
    """王某 may, where a telephone number or a department beside it says so. 越南 may not."""
    return _is_person(text, PERSON_IN_CONTEXT)


def introduces_person(text: str) -> bool:
    """A department, a role or a title, after which the next word is somebody's name."""
    titles = (word for word in words_of("title") if word[1:])
    return is_department(text) or text.endswith((*any_of("detail"), *titles, "员", "联系"))


def titles_at(text: str, at: int) -> Iterator[str]:
    """Those that start here. A title of one character ends its phrase: 王工, but not 王工具."""
    return (title for title in starting(text, at, "title") if title[1:] or not text[at + 1 : at + 2].isalpha())


def ends_of_polite_names(text: str, at: int) -> Iterator[int]:
    """Where a way to address somebody ends, if one starts here: 王经理, 老徐, 欧阳明."""
    if text[at] in _odds("surname"):
        yield from (at + 1 + len(title) for title in titles_at(text, at + 1))
    if text[at] in "老小" and _odds("surname").get(text[at + 1 : at + 2], 0) >= _COMMON_SURNAME:
        yield at + 2
    if text.startswith(any_of("compound family name"), at):
        yield from (at + 3, at + 4)


def end_of_english_name(text: str, begin: int, end: int) -> int:
    """If this word opens a name such as Grace Li or Ms. Xu, where that ends; otherwise 0."""
    if text[begin:end] not in words_of("english given name") and text[begin:end] not in _ENGLISH_TITLES:
        return 0
    after = _FAMILY_NAME_AFTER.match(text, end)
    return (
        after.end()
        if after and (after[1] in _odds("surname") or after[1] in words_of("family name in pinyin"))
        else end
    )
