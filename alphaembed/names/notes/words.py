"""The words and patterns of notes, each found by the title of its section in `names/data/`.

`notes.txt` lists words, `note_patterns.tsv` has wordings and formats, and `language.txt` has the learnt classes.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from alphaembed.names.kinds import KINDS
from alphaembed.names.vocabulary import DATA, sections

# No listed word has more characters than this, unless it is English.
LONGEST_WORD = 8

_TITLE = re.compile(r"\[([a-z ]+)\]")
_REFERENCE = re.compile("<(?<!P<)([a-z ]+)>")  # <title>, but not the (?P<name> of a group
_written = cache(sections)


def _listed(title: str) -> list[str]:
    # The learnt classes are large, and are not read until a cell needs them.
    return _written("notes.txt").get(title) or _written("language.txt")[title]


@cache
def words_of(title: str) -> frozenset[str]:
    return frozenset(_listed(title))


@cache
def chinese_words_of(title: str) -> tuple[str, ...]:
    """Longest first. English words are left out, because the start or end of a text may be only part of a word."""
    return tuple(sorted((word for word in _listed(title) if not word.isascii()), key=len, reverse=True))


def starts_with(text: str, title: str) -> bool:
    return text.startswith(chinese_words_of(title))


def ends_with(text: str, title: str) -> bool:
    return text.endswith(chinese_words_of(title))


def words_at(text: str, at: int, title: str) -> list[str]:
    """The words of a section that start at this position."""
    words = _by_initial(title).get(text[at : at + 1])
    return [word for word in words if text.startswith(word, at)] if words else []


@cache
def _by_initial(title: str) -> dict[str, list[str]]:
    words = defaultdict(list)
    for word in _listed(title):
        words[word[0]].append(word)
    return dict(words)


def any_word(words: Iterable[str]) -> str:
    """A regular expression for the longest of these words that fits."""
    ordered = sorted(set(words), key=lambda word: (-len(word), word))
    return f"(?:{'|'.join(map(re.escape, ordered))})"


def pattern_of(title: str) -> re.Pattern[str]:
    return re.compile(expand(f"<{title}>"))


def expand(pattern: str) -> str:
    """Replace each <title> by the patterns or the words of that section."""

    def section(reference: re.Match[str]) -> str:
        if lines := patterns().get(reference[1]):
            return f"(?:{'|'.join(expand(line) for line in lines.values())})"
        return any_word(_listed(reference[1]))

    return _REFERENCE.sub(section, pattern)


@cache
def patterns() -> dict[str, dict[str, str]]:
    """By section, each example and its pattern."""
    found: dict[str, dict[str, str]] = {}
    for line in (DATA / "note_patterns.tsv").read_text("utf-8").splitlines():
        if title := _TITLE.fullmatch(line):
            section = found[title[1]] = {}
        elif line and not line.startswith("#"):
            example, pattern = line.split("\t")
            section[example] = pattern
    return found


def kind_words(*parts: str) -> set[str]:
    """The words in the table of kinds that play one of these parts in a name; all of them, if no part is given."""
    lists = (words for kind in KINDS.values() for part, words in kind.items() if part in parts or not parts)
    return {word for words in lists for word in words.split()}


@cache
def trades() -> frozenset[str]:
    return frozenset(sections("words.txt")["trade"])


@cache
def units() -> frozenset[str]:
    """The words for an organisation or a registered part of one."""
    sites = {word for word in trades() if ends_with(word, "site ending")}
    return frozenset((kind_words() | sites | words_of("outlet")) - words_of("office"))


def is_department(text: str) -> bool:
    """品管课 and 财务 are; 食堂 is not."""
    return ends_with(text, "department ending") or text in words_of("office")
