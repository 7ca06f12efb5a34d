"""The words of notes: the grammar in `data/notes.txt`, and the learnt classes in `data/language.txt`."""

from collections.abc import Iterator
from enum import IntEnum
from functools import cache

from alphaembed.names.kinds import KINDS
from alphaembed.names.vocabulary import sections

LONGEST_WORD = 8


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


@cache
def _sections() -> dict[str, list[str]]:
    return sections("notes.txt") | sections("language.txt")


@cache
def words_of(section: str) -> frozenset[str]:
    return frozenset(_sections()[section])


@cache
def any_of(section: str) -> tuple[str, ...]:
    """A section's Chinese words, as `str.startswith` and `str.endswith` take them."""
    return tuple(word for word in _sections()[section] if not word.isascii())


def starting(text: str, at: int, section: str) -> Iterator[str]:
    return (word for word in words_of(section) if text.startswith(word, at))


@cache
def vocabulary() -> dict[str, Evidence]:
    """Later sections overrule earlier ones."""
    by_evidence = {
        Evidence.ORDINARY: ("ordinary", "particle", "title"),
        Evidence.WEAK: ("remark", "verb", "auxiliary", "office"),
        Evidence.STRONG: ("bookkeeping", "detail", "comment"),
    }
    ordinary = dict.fromkeys(trades() - units(), Evidence.ORDINARY)
    listed = {word: kind for kind, titles in by_evidence.items() for title in titles for word in words_of(title)}
    # 财务 may go on a name, but 总经办 is plainly an office.
    return ordinary | listed | {word: Evidence.STRONG for word in words_of("office") if len(word) > 2}


@cache
def trades() -> frozenset[str]:
    return frozenset(sections("words.txt")["trade"])


@cache
def units() -> frozenset[str]:
    """The words for an organisation or a registered part of one."""
    kinds = {word for parts in KINDS.values() for words in parts.values() for word in words.split()}
    sites = {word for word in trades() if word.endswith(tuple("店所站场馆院社行矿厂厦楼城房地市"))}
    return frozenset((kinds | sites | words_of("outlet")) - words_of("office"))


def is_department(text: str) -> bool:
    return text.endswith(any_of("department ending")) or text in words_of("office")


def has_office_word(text: str) -> bool:
    return text.startswith(any_of("office"))
