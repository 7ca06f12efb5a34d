"""Splits an English name into the same fields as a Chinese one, word by word."""

from alphaembed.names.lexicon import (
    ENGLISH_FORM,
    ENGLISH_PLACE,
    ENGLISH_WORD,
    FILLER,
    FOREIGN,
    LONGEST_LENGTH,
    MEANING,
    NUMBER_WORD,
    ORDINAL_ENDING,
    PLACE_ENDING,
    has_length,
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

# A number of up to this many letters, such as II or VI, is a brand if it opens the name.
_LONGEST_NUMBER_AS_BRAND = 2


@inline
def _possible_lengths(name: Ints, begin: int) -> int:
    """The set of lengths that a word starting here could have: it ends at a break, or between a letter and a digit."""
    lengths = 0
    for end in range(begin + 1, min(len(name), begin + LONGEST_LENGTH) + 1):
        if end == len(name) or name[end] & AFTER_BREAK or is_letter(name[end]) != is_letter(name[end - 1]):
            lengths |= 1 << (end - begin)
    return lengths or 1 << LONGEST_LENGTH


@inline
def is_english(name: Ints, words: Ints) -> bool:
    """It has a whole word that is in the glossary and is not pinyin: Qiyan Steel has, and Qiyan Gangtie has not."""
    for begin in range(len(name)):
        if words[begin, FOREIGN] and (begin == 0 or name[begin] & AFTER_BREAK):
            if words[begin, FOREIGN] & _possible_lengths(name, begin):
                return True
    return False


@inline
def _endings(name: Ints, words: Ints, at: int) -> int:
    """The lengths of the words here that only finish the one before. Any unknown word may be a county."""
    if at == 0 or name[at - 1] & KNOWN:
        return 0
    return int(words[at, PLACE_ENDING if name[at] & AFTER_BREAK else ORDINAL_ENDING])


@inline
def tag_english(trie: Ints, name: Ints, words: Ints) -> None:
    """`words` is the name's word table. A phrase of the glossary is one word, and so is "Zhe Jiang"."""
    at, has_brand, in_branch = 0, False, False
    while at < len(name):
        possible = _possible_lengths(name, at)
        forms = words[at, ENGLISH_FORM] if at > 0 else 0
        places, translatable = words[at, ENGLISH_PLACE], words[at, ENGLISH_WORD]
        size = longest((forms | places | translatable) & possible, len(name))
        if not size:
            shortest = possible & -possible
            size = longest(shortest, len(name))
        end = at + size
        field = BRANCH if in_branch else TRADE if has_brand else BRAND
        if has_length(forms, size):
            tag(name, at, end, FORM, KNOWN)
            # A form that is also an ordinary word, such as "group", does not end the name.
            in_branch = in_branch or not has_length(translatable, size)
        elif has_length(places, size):
            is_country = trie[slot_of(trie, name, at, end), MEANING] == 0  # a country has no code
            tag(name, at, end, BRANCH if in_branch else REGION, PLACE | COUNTRY if is_country else PLACE)
        elif has_length(words[at, FILLER] | _endings(name, words, at), size):
            tag(name, at, end, BRANCH if in_branch else TRADE, OPTIONAL)
        elif has_length(translatable, size):
            tag(name, at, end, field, KNOWN | GENERIC if field == BRAND else KNOWN)
            has_brand = True
        else:
            tag(name, at, end, BRANCH if in_branch else BRAND, 0)
            has_brand = True
        if has_length(words[at, NUMBER_WORD], size) and (size > _LONGEST_NUMBER_AS_BRAND or field != BRAND):
            mark_number(name, at, end, trie[slot_of(trie, name, at, end), MEANING])
        at = end
