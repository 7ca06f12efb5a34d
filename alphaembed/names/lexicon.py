"""The parser's tables: how characters fold, and a trie of every word it knows."""

from typing import NamedTuple

from alphaembed.names.tokens import code_of
from graphs.kernels import Ints, bit_length, inline

# What a word can be, as bit numbers. FULL_PLACE has its suffix (深圳市); CITY (or province) and COUNTY do not.
FULL_PLACE, CITY, COUNTY, NATION, ABROAD, ZONE, STREET, CLOSING, FORM_WORD, CUT_FORM = range(10)
UNIT, HEAD, BODY, BRANCH_WORD, COUNTER, COUNTED_BODY, TRADE_ENDING, BRAND_WORD, TRADE_WORD = range(10, 19)
# A FOREIGN word cannot be read as pinyin. An INITIAL_PLACE has its synonyms only at the start of a name.
ENGLISH_WORD, ENGLISH_FORM, ENGLISH_PLACE, FILLER, FOREIGN, NUMBER_WORD, INITIAL_PLACE, ROLES = range(19, 27)
# The column of a word table that follows the roles.
PROVINCES = ROLES

# Columns of the trie. SYNONYMS is where a word's list starts in `Lexicon.synonyms`.
EDGE, ROLE_BITS, PROVINCE_BITS, MEANING, SYNONYMS = range(5)
SLOTS = 1 << 16
_STEP = 40503


class Lexicon(NamedTuple):
    # The normal form of each code point, or 0 to drop it.
    folds: Ints
    # A hash table of trie edges, (SLOTS, 5). The root's number is SLOTS.
    trie: Ints
    # The codes of the places that each place name may stand for; row 0 is empty.
    places: Ints
    # Code points. Each synonym ends in a 0, and each word's list in another.
    synonyms: Ints


def first_slot(parent: int, code: int) -> int:
    return (parent * _STEP + code * 31) & SLOTS - 1


_first_slot = inline(first_slot)


@inline
def follow(trie: Ints, parent: int, token: int) -> int:
    """The slot of the prefix that is one character longer, or -1."""
    edge, slot = parent << 21 | code_of(token), _first_slot(parent, code_of(token))
    while trie[slot, EDGE] and trie[slot, EDGE] != edge:
        slot = (slot + 1) & SLOTS - 1
    return slot if trie[slot, EDGE] else -1


@inline
def slot_of(trie: Ints, name: Ints, begin: int, end: int) -> int:
    """The slot of exactly this word, or -1."""
    slot = SLOTS
    for i in range(begin, end):
        slot = follow(trie, slot, name[i])
        if slot < 0:
            return -1
    return slot if trie[slot, ROLE_BITS] else -1


@inline
def longest_word(trie: Ints, name: Ints, begin: int, roles: int) -> tuple[int, int]:
    """The length and trie slot of the longest word here that has any of these role bits and two characters or more."""
    slot, size, found = SLOTS, 0, 0
    for end in range(begin, len(name)):
        slot = follow(trie, slot, name[end])
        if slot < 0:
            break
        if trie[slot, ROLE_BITS] & roles and end > begin:
            size, found = end + 1 - begin, slot
    return size, found


@inline
def find_words(trie: Ints, name: Ints, words: Ints) -> None:
    """Set bit `n` of `words[i, role]` where a word of that role and length `n` starts at `i`.

    `words[i, PROVINCES]` gets the provinces of the places that start there.
    """
    for begin in range(len(name) + 1):
        for role in range(PROVINCES + 1):
            words[begin, role] = 0
        slot = SLOTS
        for end in range(begin, min(len(name), begin + 60)):
            slot = follow(trie, slot, name[end])
            if slot < 0:
                break
            roles = trie[slot, ROLE_BITS]
            while roles:
                role = bit_length(roles) - 1
                words[begin, role] |= 1 << end + 1 - begin
                roles ^= 1 << role
            words[begin, PROVINCES] |= trie[slot, PROVINCE_BITS]


@inline
def longest(lengths: int, limit: int) -> int:
    """The longest of the word lengths in a bit set that is at most `limit`, or 0."""
    return max(int(bit_length(lengths & (2 << min(limit, 60)) - 1)) - 1, 0)
