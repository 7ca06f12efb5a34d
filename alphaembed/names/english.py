"""Splits an English name into the same fields as a Chinese one, word by word."""

from alphaembed.names.lexicon import (
    ENGLISH_FORM,
    ENGLISH_PLACE,
    ENGLISH_WORD,
    FILLER,
    FOREIGN,
    MEANING,
    NUMBER_WORD,
    longest,
    slot_of,
)
from alphaembed.names.numbers import mark_number
from alphaembed.names.tokens import (
    AFTER_BREAK,
    BRANCH,
    BRAND,
    COUNTRY,
    FORM,
    GENERIC,
    KNOWN,
    OPTIONAL,
    PLACE,
    REGION,
    TRADE,
    is_letter,
    tag,
)
from graphs.kernels import Ints, inline


@inline
def _word_ends(name: Ints, begin: int) -> int:
    """The lengths, as a bit set, at which a word that starts here could end."""
    ends = 0
    for end in range(begin + 1, min(len(name), begin + 60) + 1):
        if end == len(name) or name[end] & AFTER_BREAK or is_letter(name[end]) != is_letter(name[end - 1]):
            ends |= 1 << end - begin
    return ends or 1 << 60


@inline
def is_english(name: Ints, words: Ints) -> bool:
    """Whether a Latin name has a whole word that is in the glossary and is not pinyin."""
    for begin in range(len(name)):
        if words[begin, FOREIGN] and (begin == 0 or name[begin] & AFTER_BREAK):
            if words[begin, FOREIGN] & _word_ends(name, begin):
                return True
    return False


@inline
def tag_english(trie: Ints, name: Ints, words: Ints) -> None:
    """A phrase of the glossary is one word, and so is "Zhe Jiang"."""
    at, branded, closed = 0, False, False
    while at < len(name):
        ends = _word_ends(name, at)
        forms, places = words[at, ENGLISH_FORM] * (at > 0), words[at, ENGLISH_PLACE]
        size = longest((forms | places | words[at, ENGLISH_WORD]) & ends, len(name)) or longest(ends & -ends, len(name))
        word, field = 1 << size, BRANCH if closed else TRADE if branded else BRAND
        if forms & word:
            tag(name, at, at + size, FORM, KNOWN)
            closed |= not words[at, ENGLISH_WORD] & word
        elif places & word:
            nation = trie[slot_of(trie, name, at, at + size), MEANING] == 0
            tag(name, at, at + size, BRANCH if closed else REGION, PLACE | COUNTRY * nation)
        elif words[at, FILLER] & word:
            tag(name, at, at + size, max(field, TRADE), OPTIONAL)
        elif words[at, ENGLISH_WORD] & word:
            tag(name, at, at + size, field, KNOWN | GENERIC * (field == BRAND))
            branded = True
        else:
            tag(name, at, at + size, BRANCH if closed else BRAND, 0)
            branded = True
        if words[at, NUMBER_WORD] & word and (size > 2 or field != BRAND):
            mark_number(name, at, at + size, trie[slot_of(trie, name, at, at + size), MEANING])
        at += size
