"""Finds the words of a name that have other wordings: short forms, former places, and translations of English."""

import numpy as np

from alphaembed.names.lexicon import INITIAL_PLACE, MEANING, ROOT, SYLLABLE_MARK, SYNONYMS, Lexicon, follow, has_role
from alphaembed.names.tokens import (
    AFTER_BREAK,
    ANNOTATION_SHIFT,
    CODE,
    ENGLISH,
    EXCHANGE,
    FORM,
    KNOWN,
    LATIN,
    NUMBER,
    OPTIONAL,
    PLACE,
    WORD_START,
    field_of,
    is_letter,
    word_end,
)
from graphs.kernels import Ints, inline

# The columns of a table of synonyms: a word's span, and where its list starts in `Lexicon.synonyms`.
# The first row whose LIST is 0 ends the table. A row that IS_SYLLABLE lists characters, any one of which it may spell.
_COLUMNS = 4
BEGIN, END, LIST, IS_SYLLABLE = range(_COLUMNS)
_MOST_WORDS, _MOST_SYLLABLES = 48, 8
_SHORTEST_SYLLABLE, _LONGEST_SYLLABLE = 2, 7
_SHORTEST_PART_OF_COMPOUND = 3
# What a reworded name keeps of each token: all that the parser gave it, except that the name is Latin.
_KEPT_BITS = ((1 << ANNOTATION_SHIFT) - 1) & ~(LATIN | ENGLISH)


def new_synonym_table() -> Ints:
    return np.zeros((_MOST_WORDS + _MOST_SYLLABLES + 1, _COLUMNS), np.int64)


@inline
def find_synonyms(trie: Ints, name: Ints, table: Ints) -> int:
    """Fill the table from left to right, longer words first, and return how many there are. They may overlap.

    An English name's romanised syllables come after all its words.
    """
    count = 0
    for begin in range(len(name)):
        is_latin = is_letter(name[begin])
        if is_latin and not name[0] & ENGLISH:  # pinyin is not translated
            continue
        if is_latin and begin and name[begin] & (OPTIONAL | AFTER_BREAK) == OPTIONAL:  # the rd of 3rd is no road
            continue
        first_row, slot = count, ROOT
        for end in range(begin + 1, len(name) + 1):
            slot = follow(trie, slot, name[end - 1])
            if slot < 0 or count == _MOST_WORDS:
                break
            if not trie[slot, SYNONYMS] or (is_latin and not _is_english_word(name, begin, end)):
                continue
            if has_role(trie, slot, INITIAL_PLACE) and begin > 0 and not name[begin - 1] & EXCHANGE:
                continue
            # The shorter words that start here move down a row.
            for row in range(count, first_row, -1):
                for column in range(_COLUMNS):
                    table[row, column] = table[row - 1, column]
            table[first_row, BEGIN], table[first_row, END], table[first_row, LIST] = begin, end, trie[slot, SYNONYMS]
            table[first_row, IS_SYLLABLE] = False
            count += 1
    if len(name) and name[0] & ENGLISH:
        count = _find_romanised(trie, name, table, count)
    table[count, LIST] = 0
    return count


@inline
def _find_romanised(trie: Ints, name: Ints, table: Ints, count: int) -> int:
    """Add the words that are one syllable, as Wing is, or two that cannot both be pinyin, as Tailam is."""
    end, most = 0, count + _MOST_SYLLABLES
    while end < len(name) and count + 2 <= most:
        begin, end = end, word_end(name, end)
        if name[begin] & PLACE or field_of(name[begin]) == FORM:
            continue
        whole = _syllable_slot(trie, name, begin, end)
        if whole >= 0:
            count = _add_syllable(table, count, begin, end, trie[whole, SYNONYMS])
        elif _is_unknown(name[begin]):
            for cut in range(min(begin + _LONGEST_SYLLABLE, end - _SHORTEST_SYLLABLE), begin, -1):
                first, second = _syllable_slot(trie, name, begin, cut), _syllable_slot(trie, name, cut, end)
                if first >= 0 and second >= 0:
                    if trie[first, MEANING] or trie[second, MEANING]:
                        count = _add_syllable(table, count, begin, cut, trie[first, SYNONYMS])
                        count = _add_syllable(table, count, cut, end, trie[second, SYNONYMS])
                    break
    return count


@inline
def _syllable_slot(trie: Ints, name: Ints, begin: int, end: int) -> int:
    slot = ROOT
    for at in range(begin, end + 1):
        slot = follow(trie, slot, name[at] if at < end else SYLLABLE_MARK)
        if slot < 0:
            break
    return slot


@inline
def _add_syllable(table: Ints, count: int, begin: int, end: int, characters: int) -> int:
    table[count, BEGIN], table[count, END], table[count, LIST], table[count, IS_SYLLABLE] = begin, end, characters, True
    return count + 1


@inline
def _is_english_word(name: Ints, begin: int, end: int) -> bool:
    """A whole word is, and so is either end of an unknown one: the power of Starpower, but not the art of Startup."""
    starts_word = name[begin] & (AFTER_BREAK | WORD_START) != 0
    ends_word = end == len(name) or name[end] & (AFTER_BREAK | WORD_START) != 0
    if starts_word and ends_word:
        return True
    may_be_compound = _is_unknown(name[begin]) and not name[begin] & NUMBER
    return (starts_word or ends_word) and may_be_compound and end - begin >= _SHORTEST_PART_OF_COMPOUND


@inline
def _is_unknown(token: int) -> bool:
    return not token & (KNOWN | PLACE)


@inline
def synonym_end(synonyms: Ints, at: int) -> int:
    while synonyms[at]:
        at += 1
    return at


@inline
def _chosen_synonym(synonyms: Ints, begin: int, choice: int) -> int:
    """Where that synonym starts in the list at `begin`; or the last one, if the list is too short."""
    for _ in range(choice):
        following = synonym_end(synonyms, begin) + 1
        if synonyms[following]:
            begin = following
    return begin


@inline
def reword(lexicon: Lexicon, name: Ints, table: Ints, choice: int, out: Ints) -> int:
    """Write the name with each word of the table replaced by its synonym number `choice`, and return the size."""
    size = at = row = 0
    while at < len(name) and size < len(out):
        # The first wording leaves an unknown English word alone, since it is more likely pinyin than a compound.
        is_left_alone = choice == 0 and is_letter(name[at]) and _is_unknown(name[at])
        earliest = at + 1 if is_left_alone else at
        while table[row, LIST] and (table[row, BEGIN] < earliest or table[row, IS_SYLLABLE]):
            row += 1
        token = name[at] & _KEPT_BITS
        if not table[row, LIST] or table[row, BEGIN] > at:
            out[size] = token
            size, at = size + 1, at + 1
            continue
        begin = _chosen_synonym(lexicon.synonyms, table[row, LIST], choice)
        end = min(synonym_end(lexicon.synonyms, begin), begin + len(out) - size)
        # The 县 for County is as optional as it is in a Chinese name.
        flags = token & ~CODE if is_letter(token) else token & ~(CODE | OPTIONAL)
        for i in range(begin, end):
            out[size] = flags | lexicon.synonyms[i]
            flags &= ~WORD_START
            size += 1
        at = table[row, END]
    return size
