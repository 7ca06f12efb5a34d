"""Lines a query up with a name, and marks what became of each character.

The costs here only choose the alignment. `differences` prices it.
"""

from typing import NamedTuple

import numpy as np

from alphaembed.embedding.alphabet import BLURRED_SYLLABLE, MAX_SYLLABLE_LENGTH, SYLLABLE, Alphabet, row_of
from alphaembed.names.tokens import (
    BRANCH,
    BRAND,
    FORM,
    GENERIC,
    MAX_NAME_LENGTH,
    OPTIONAL,
    PLACE,
    WORD_START,
    code_of,
    field_of,
    is_letter,
)
from graphs.kernels import Ints, inline, mix

# Marks. GAP is a character that only one side has; LOOSE is pinyin for another or a blurred reading.
SAME, SPELLED, LOOSE, INITIAL, RESPELLED, SWAPPED, MOVED, TYPO, GAP = range(9)
# Rows of `Alignment.query` and `Alignment.name`.
MARK, PARTNER, _SOUND, _GAP_COST, _CODE = range(5)

# A table cell is its cost times 16 plus its last step. Steps from _SPELL on take 1 to 6 letters for a character.
_PAIR, _SKIP_NAME, _SKIP_QUERY, _INITIAL, _SPELL = range(5)
_OPEN, _HOMOPHONE, _REPLACE, _LOOSE_COST, _INITIAL_COST = 3 * 16, 7 * 16, 12 * 16, 3 * 16, 5 * 16
_NAME_GAP_COSTS = (2, 6, 3, 1, 3)  # by field
_NUMERALS = tuple(map(ord, "零一二三四五六七八九十"))


class Alignment(NamedTuple):
    query: Ints
    name: Ints
    table: Ints


def new_alignment() -> Alignment:
    size = MAX_NAME_LENGTH + 1
    return Alignment(np.empty((5, size), np.int32), np.empty((5, size), np.int32), np.empty(size * size, np.int32))


@inline
def prepare_query(alphabet: Alphabet, query: Ints, side: Ints) -> None:
    for i in range(len(query)):
        token = query[i]
        side[_SOUND, i] = alphabet.traits[row_of(alphabet, token)]["blurred"][0] or -1
        side[_GAP_COST, i] = 16 * (1 if token & OPTIONAL or field_of(token) == FORM else 3 if token & PLACE else 8)


@inline
def _pair(alignment: Alignment, i: int, j: int, mark: int) -> None:
    alignment.query[MARK, i] = alignment.name[MARK, j] = mark
    alignment.query[PARTNER, i], alignment.name[PARTNER, j] = j, i


@inline
def _shortest_path(
    alphabet: Alphabet,
    query: Ints,
    name: Ints,
    syllables: Ints,
    alignment: Alignment,
    begin: int,
    rows: int,
    columns: int,
) -> None:
    """Align `rows` query characters with `columns` name characters, both from `begin`."""
    asked, named, table = alignment
    width = columns + 1
    table[0] = _PAIR
    for j in range(columns):
        token = name[begin + j]
        named[_CODE, j] = code_of(token)
        named[_SOUND, j] = alphabet.traits[row_of(alphabet, token)]["blurred"][0]
        named[_GAP_COST, j] = 16 * (1 if token & OPTIONAL else _NAME_GAP_COSTS[field_of(token)])
        table[j + 1] = (table[j] & ~15) + named[_GAP_COST, j] + _OPEN * (j == 0) + _SKIP_NAME

    for i in range(rows):
        above, row = np.uint64(i * width), np.uint64((i + 1) * width)
        code, sound, skip = code_of(query[begin + i]), asked[_SOUND, begin + i], asked[_GAP_COST, begin + i]
        corner = np.int64(table[above])
        left = table[row] = (corner & ~15) + skip + _OPEN * (i == 0) + _SKIP_QUERY
        for column in range(columns):
            at, cell = np.uint64(column), np.uint64(column + 1)
            over = np.int64(table[above + cell])
            change = (named[_CODE, at] != code) * (_HOMOPHONE if named[_SOUND, at] == sound else _REPLACE)
            best = min((corner & ~15) + change, (over & ~15) + skip + _OPEN * (over & 15 != _SKIP_QUERY) + _SKIP_QUERY)
            left = min(best, (left & ~15) + named[_GAP_COST, at] + _OPEN * (left & 15 != _SKIP_NAME) + _SKIP_NAME)
            table[row + cell], corner = left, over
        if is_letter(code):
            _spell_row(alphabet, name[begin : begin + columns], syllables[begin:], code, i + 1, alignment)

    i, j = rows, columns
    while i and j:
        step = table[i * width + j] & 15
        taken = 0 if step == _SKIP_NAME else max(step - _SPELL + 1, 1)
        i, j = i - taken, j - (step != _SKIP_QUERY)
        if step == _PAIR:
            _pair(alignment, begin + i, begin + j, SAME if code_of(query[begin + i]) == named[_CODE, j] else TYPO)
        elif step >= _INITIAL:
            first = alphabet.traits[row_of(alphabet, name[begin + j])]["sounds"][0]
            exact = alphabet.spellings[syllables[begin + i, taken], SYLLABLE] == first
            for letter in range(i + taken - 1, i - 1, -1):
                _pair(
                    alignment, begin + letter, begin + j, INITIAL if step == _INITIAL else SPELLED if exact else LOOSE
                )


@inline
def _spell_row(alphabet: Alphabet, name: Ints, syllables: Ints, letter: int, i: int, alignment: Alignment) -> None:
    """Improve row `i` by reading the letters that end there as a character's pinyin or its initial."""
    table, width = alignment.table, len(name) + 1
    for j in range(len(name)):
        traits = alphabet.traits[row_of(alphabet, name[j])]
        left, best = table[i * width + j], np.int64(table[i * width + j + 1])
        best = min(best, (left & ~15) + alignment.name[_GAP_COST, j] + _OPEN * (left & 15 != _SKIP_NAME) + _SKIP_NAME)
        if traits["initials"] >> letter - ord("a") & 1:
            best = min(best, (table[(i - 1) * width + j] & ~15) + _INITIAL_COST + _INITIAL)
        if traits["finals"] >> letter - ord("a") & 1:
            for length in range(1, min(i, MAX_SYLLABLE_LENGTH) + 1):
                state = syllables[i - length, length]
                blurred = alphabet.spellings[state, BLURRED_SYLLABLE]
                if state and (
                    blurred == traits["blurred"][0]
                    or blurred == traits["blurred"][1]
                    or blurred == traits["blurred"][2]
                ):
                    cost = _LOOSE_COST * (alphabet.spellings[state, SYLLABLE] != traits["sounds"][0])
                    best = min(best, (table[(i - length) * width + j] & ~15) + cost + _SPELL + length - 1)
        table[i * width + j + 1] = best


@inline
def _repair(alignment: Alignment, i: int, j: int, mark: int) -> None:
    """Pair two characters, freeing any that they were taken to be typos for."""
    if alignment.query[MARK, i] == TYPO:
        alignment.name[MARK, alignment.query[PARTNER, i]] = GAP
    if alignment.name[MARK, j] == TYPO:
        alignment.query[MARK, alignment.name[PARTNER, j]] = GAP
    _pair(alignment, i, j, mark)


@inline
def _find_moves(query: Ints, name: Ints, alignment: Alignment) -> None:
    """Pair what is left over on both sides: two or more characters anywhere, or one that jumped its neighbour."""
    asked, named = alignment.query, alignment.name
    for i in range(len(query)):
        if asked[MARK, i] < TYPO or field_of(query[i]) == FORM:
            continue
        for j in range(len(name)):
            if code_of(query[i]) != code_of(name[j]) or named[MARK, j] < TYPO:
                continue
            run = 1
            while (
                i + run < len(query)
                and j + run < len(name)
                and code_of(query[i + run]) == code_of(name[j + run])
                and min(asked[MARK, i + run], named[MARK, j + run]) >= TYPO
            ):
                run += 1
            swapped = (i + 1 < len(query) and j > 0 and code_of(query[i + 1]) == code_of(name[j - 1])) or (
                i > 0 and j + 1 < len(name) and code_of(query[i - 1]) == code_of(name[j + 1])
            )
            if run > 1 or swapped:
                for step in range(run):
                    _repair(alignment, i + step, j + step, MOVED if run > 1 else SWAPPED)
                break


@inline
def _drop_false_typos(alphabet: Alphabet, query: Ints, name: Ints, alignment: Alignment) -> None:
    """Another word, place or legal form is not a typo, even if it stands in the same position."""
    named, end = alignment.name, 0
    while end < len(name):
        begin, end = end, word_end(name, end)
        anchored = (
            field_of(name[begin]) == BRAND
            or (field_of(name[begin]) == BRANCH and not name[begin] & PLACE)
            or end - begin == 1
        )
        for j in range(begin, end):
            anchored |= named[MARK, j] < TYPO and not name[j] & OPTIONAL
        for j in range(begin, end):
            if named[MARK, j] == TYPO:
                typed = query[named[PARTNER, j]]
                forms = field_of(typed) == FORM and field_of(name[j]) == FORM
                places = name[j] & PLACE and typed & (PLACE | GENERIC) == PLACE
                places = (
                    places
                    and alphabet.traits[row_of(alphabet, name[j])]["blurred"][0]
                    != alignment.query[_SOUND, named[PARTNER, j]]
                )
                if forms or places or (is_letter(typed) and code_of(name[j]) > 127) or not anchored:
                    named[MARK, j] = alignment.query[MARK, named[PARTNER, j]] = GAP


@inline
def word_end(name: Ints, begin: int) -> int:
    end = begin + 1
    while end < len(name) and not name[end] & WORD_START:
        end += 1
    return end


@inline
def digit_of(token: int) -> int:
    """0 to 10 for a numeral in either script, else -1."""
    code = code_of(token)
    value = code - ord("0") if ord("0") <= code <= ord("9") else -1
    for digit in range(11):
        value = digit if code == _NUMERALS[digit] else value
    return value


@inline
def numbers_hash(name: Ints) -> int:
    """The same for 58, 五八 and 五十八."""
    digest, before = 0, -1
    for i in range(len(name)):
        digit = digit_of(name[i])
        if digit == 10:
            if before < 0:
                digest = mix(digest, 1)
            if i + 1 == len(name) or digit_of(name[i + 1]) < 0:
                digest = mix(digest, 0)
        elif digit >= 0:
            digest = mix(digest, digit)
        before = digit
    return digest


@inline
def _find_respelled_numbers(query: Ints, name: Ints, alignment: Alignment) -> None:
    differs = False
    for i in range(len(query)):
        differs |= alignment.query[MARK, i] >= TYPO and digit_of(query[i]) >= 0
    if differs and numbers_hash(query) == numbers_hash(name):
        for tokens, own, other in ((query, alignment.query, alignment.name), (name, alignment.name, alignment.query)):
            for i in range(len(tokens)):
                if own[MARK, i] >= TYPO and digit_of(tokens[i]) >= 0:
                    if own[MARK, i] == TYPO:
                        other[MARK, own[PARTNER, i]] = GAP
                    own[MARK, i] = RESPELLED


@inline
def align(alphabet: Alphabet, query: Ints, name: Ints, syllables: Ints, alignment: Alignment) -> bool:
    """Mark both sides, after `prepare_query` and `find_syllables`. Returns whether they are the same text."""
    for i in range(len(query)):
        alignment.query[MARK, i], alignment.query[PARTNER, i] = GAP, -1
    for j in range(len(name)):
        alignment.name[MARK, j], alignment.name[PARTNER, j] = GAP, -1
    begin, rows, columns = 0, len(query), len(name)
    while rows and columns and code_of(query[begin]) == code_of(name[begin]):
        _pair(alignment, begin, begin, SAME)
        begin, rows, columns = begin + 1, rows - 1, columns - 1
    if not rows and not columns:
        return True
    while rows and columns and code_of(query[begin + rows - 1]) == code_of(name[begin + columns - 1]):
        rows, columns = rows - 1, columns - 1
        _pair(alignment, begin + rows, begin + columns, SAME)
    if rows and columns:
        _shortest_path(alphabet, query, name, syllables, alignment, begin, rows, columns)
        _find_moves(query, name, alignment)
        _drop_false_typos(alphabet, query, name, alignment)
        _find_respelled_numbers(query, name, alignment)
    return False
