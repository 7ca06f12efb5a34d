"""Finds the words of a name that have other wordings: short forms, former places, and translations of English."""

import numpy as np

from alphaembed.names.lexicon import INITIAL_PLACE, ROLE_BITS, SLOTS, SYNONYMS, Lexicon, follow
from alphaembed.names.tokens import (
    AFTER_BREAK,
    ANNOTATION_SHIFT,
    CODE,
    ENGLISH,
    EXCHANGE,
    KNOWN,
    LATIN,
    OPTIONAL,
    PLACE,
    WORD_START,
    is_letter,
)
from graphs.kernels import Ints, inline

# Columns of a table of synonyms: a word's span, and where its list starts in `Lexicon.synonyms`. A row of 0s ends it.
BEGIN, END, LIST = range(3)
_MOST, _LEAST_PART = 48, 3


def new_synonym_table() -> Ints:
    return np.zeros((_MOST + 1, 3), np.int64)


@inline
def find_synonyms(trie: Ints, name: Ints, table: Ints) -> int:
    """Fill the table from left to right, longer words first, and return how many there are. They may overlap."""
    count = 0
    for begin in range(len(name)):
        letter, first, slot = is_letter(name[begin]), count, SLOTS
        starts, compound = name[begin] & (AFTER_BREAK | WORD_START) > 0, not name[begin] & (KNOWN | PLACE)
        if letter and not (name[0] & ENGLISH and (starts or compound)):
            continue
        for end in range(begin + 1, len(name) + 1):
            slot = follow(trie, slot, name[end - 1])
            if slot < 0 or count == _MOST:
                break
            # An unknown English word may begin or end with a known one, as Starpower does.
            ends = end == len(name) or name[end] & (AFTER_BREAK | WORD_START) > 0
            whole = not letter or (starts and ends) or (compound and (starts or ends) and end - begin >= _LEAST_PART)
            misplaced = trie[slot, ROLE_BITS] >> INITIAL_PLACE & 1 and begin and not name[begin - 1] & EXCHANGE
            if trie[slot, SYNONYMS] and whole and not misplaced:
                for row in range(count, first, -1):
                    for column in range(3):
                        table[row, column] = table[row - 1, column]
                table[first, BEGIN], table[first, END], table[first, LIST] = begin, end, trie[slot, SYNONYMS]
                count += 1
    table[count, LIST] = 0
    return count


@inline
def synonym_end(synonyms: Ints, at: int) -> int:
    while synonyms[at]:
        at += 1
    return at


@inline
def reword(lexicon: Lexicon, name: Ints, table: Ints, choice: int, out: Ints) -> int:
    """Write the name with each word of the table replaced by that one of its synonyms, or its last; return the size."""
    size = at = row = 0
    while at < len(name) and size < len(out):
        # The first wording leaves an unknown English word alone, since it is more likely pinyin than a compound.
        kept = choice == 0 and is_letter(name[at]) and not name[at] & (KNOWN | PLACE)
        while table[row, LIST] and table[row, BEGIN] < at + kept:
            row += 1
        token = name[at] & (1 << ANNOTATION_SHIFT) - 1 & ~(LATIN | ENGLISH)
        if not table[row, LIST] or table[row, BEGIN] > at:
            out[size] = token
            size, at = size + 1, at + 1
            continue
        begin = table[row, LIST]
        for _ in range(choice):
            after = synonym_end(lexicon.synonyms, begin) + 1
            begin = after if lexicon.synonyms[after] else begin
        for i in range(min(synonym_end(lexicon.synonyms, begin) - begin, len(out) - size)):
            out[size] = token & ~(CODE | OPTIONAL | WORD_START * (i > 0)) | lexicon.synonyms[begin + i]
            size += 1
        at = table[row, END]
    return size
