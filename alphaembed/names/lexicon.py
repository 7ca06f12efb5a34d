"""The parser's tables: how characters fold, and a trie of every word it knows.

The words that start at one position are kept as a set of lengths: an integer whose bit `n` stands for length `n`.
"""

from typing import NamedTuple

from alphaembed.names.tokens import code_of, is_ascii
from graphs.kernels import Ints, bit_length, inline

# The roles that a word can have, as bit numbers.
FULL_PLACE = 0  # a place with its suffix: 深圳市
CITY = 1  # a city or a province without its suffix: 深圳
COUNTY = 2  # a county without its suffix: 昆山
# These four, and COUNTER, FILLER and the words of trades and brands, are sections of data/words.txt.
NATION, ABROAD, ZONE, STREET = range(3, 7)
# These and ENGLISH_FORM are the parts that words play in the table of kinds.
CLOSING, FORM_WORD, CUT_FORM, UNIT, HEAD, BODY, BRANCH_WORD = range(7, 14)
COUNTER = 14
COUNTED_BODY = 15  # the part "counted" in the table of kinds: the 中 of 三中
TRADE_ENDING, BRAND_WORD, TRADE_WORD = range(16, 19)
ENGLISH_WORD = 19  # it is in the glossary
ENGLISH_FORM, ENGLISH_PLACE, FILLER = range(20, 23)
FOREIGN = 23  # an English word that cannot be read as pinyin
NUMBER_WORD = 24  # an English or Roman number
INITIAL_PLACE = 25  # it stands for a place only at the start of a name: 沪
PLACE_ENDING, ORDINAL_ENDING = 26, 27  # sections of data/words.txt: "county", and the "th" of 38th
ROLES = 28

# A word table has a row for each position in a name. It has a column for each role, and then this one.
PROVINCES = ROLES
# A set of lengths has room for none above this.
LONGEST_LENGTH = 60

# The columns of the trie. SYNONYMS is where a word's list starts in `Lexicon.synonyms`.
TRIE_COLUMNS = 5
EDGE, ROLE_BITS, PROVINCE_BITS, MEANING, SYNONYMS = range(TRIE_COLUMNS)
SLOTS = 1 << 16
# The root has no slot of its own, so it takes the number after the last.
ROOT = SLOTS
# A syllable in any romanisation is entered with this after it, which no name has. Its one synonym is the run of the
# characters that it may spell, and its meaning is 1 if it cannot be pinyin.
SYLLABLE_MARK = ord("'")
_CODE_POINT_BITS = 21
_PARENT_MULTIPLIER, _CODE_MULTIPLIER = 40503, 31


class Lexicon(NamedTuple):
    # The normal form of each code point, or 0 to drop it.
    folds: Ints
    # (SLOTS, TRIE_COLUMNS): a hash table with linear probing, whose keys are the edges of a trie. The edges
    # that only ASCII words use are entered last and negated, so that Chinese is looked up as if they were not there.
    trie: Ints
    # (place names, NAMESAKES): the codes of the places that each name may stand for. Row 0 is empty.
    places: Ints
    # Code points. Each synonym ends in a 0, and each word's list in another.
    synonyms: Ints


def role_bits(*roles: int) -> int:
    return sum(1 << role for role in roles)


def edge_key(parent: int, code: int) -> int:
    return (parent << _CODE_POINT_BITS) | code


def first_slot(parent: int, code: int) -> int:
    return (parent * _PARENT_MULTIPLIER + code * _CODE_MULTIPLIER) & (SLOTS - 1)


# Python builds the trie and kernels read it, so these two are needed in both forms.
_edge_key, _first_slot = inline(edge_key), inline(first_slot)


@inline
def fold(folds: Ints, code: int) -> int:
    return folds[code] if code < len(folds) else 0


@inline
def follow(trie: Ints, parent: int, token: int) -> int:
    """The slot of the prefix that is one character longer, or -1."""
    code = int(code_of(token))
    edge, slot = _edge_key(parent, code), _first_slot(parent, code)
    while trie[slot, EDGE] > 0 or (trie[slot, EDGE] and is_ascii(code)):
        if abs(trie[slot, EDGE]) == edge:
            return slot
        slot = (slot + 1) & (SLOTS - 1)
    return -1


@inline
def has_role(trie: Ints, slot: int, role: int) -> bool:
    return bool(trie[slot, ROLE_BITS] & (1 << role))


@inline
def slot_of(trie: Ints, name: Ints, begin: int, end: int) -> int:
    """The slot of exactly this word, or -1."""
    slot = ROOT
    for i in range(begin, end):
        slot = follow(trie, slot, name[i])
        if slot < 0:
            return -1
    return slot if trie[slot, ROLE_BITS] else -1


@inline
def longest_word(trie: Ints, name: Ints, begin: int, roles: int) -> tuple[int, int]:
    """The length and slot of the longest word here that has any of these role bits and two characters or more.

    Both are 0 if there is none.
    """
    slot, size, found = ROOT, 0, 0
    for last in range(begin, len(name)):
        slot = follow(trie, slot, name[last])
        if slot < 0:
            break
        if trie[slot, ROLE_BITS] & roles and last > begin:
            size, found = last + 1 - begin, slot
    return size, found


@inline
def find_words(trie: Ints, name: Ints, words: Ints) -> None:
    """Fill the word table `words`, which is at least (length + 1, ROLES + 1).

    `words[i, role]` gets the lengths of the words of that role that start at `i`, and `words[i, PROVINCES]` gets a bit
    for the province of each place that starts there.
    """
    for begin in range(len(name) + 1):
        for column in range(PROVINCES + 1):
            words[begin, column] = 0
        slot = ROOT
        for last in range(begin, min(len(name), begin + LONGEST_LENGTH)):
            slot = follow(trie, slot, name[last])
            if slot < 0:
                break
            roles, size = trie[slot, ROLE_BITS], last + 1 - begin
            while roles:
                role = bit_length(roles) - 1
                words[begin, role] |= 1 << size
                roles ^= 1 << role
            words[begin, PROVINCES] |= trie[slot, PROVINCE_BITS]


@inline
def has_length(lengths: int, size: int) -> bool:
    return (lengths >> size) & 1 != 0


@inline
def longer_than(lengths: int, size: int) -> int:
    """The lengths in the set that are above `size`."""
    return (lengths >> (size + 1)) << (size + 1)


@inline
def longest(lengths: int, limit: int) -> int:
    """The longest in the set that is at most `limit`, or 0."""
    within_limit = lengths & ((2 << min(limit, LONGEST_LENGTH)) - 1)
    return max(int(bit_length(within_limit)) - 1, 0)
