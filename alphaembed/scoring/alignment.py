"""Lines a query up with a name, and marks what became of each character.

The costs here only choose the alignment. The ranker prices it.
"""

from typing import NamedTuple

import numpy as np

from alphaembed.embedding.alphabet import BLURRED_SYLLABLE, MAX_SYLLABLE_LENGTH, SYLLABLE, Alphabet, row_of
from alphaembed.embedding.statistics import sound_of
from alphaembed.names.numbers import value_of
from alphaembed.names.synonyms import BEGIN, END, LIST, synonym_end
from alphaembed.names.tokens import (
    BRANCH,
    BRAND,
    ENGLISH,
    FORM,
    GENERIC,
    KNOWN,
    LATIN,
    MAX_NAME_LENGTH,
    NUMBER,
    OPTIONAL,
    PLACE,
    WORD_START,
    code_of,
    field_of,
    is_letter,
    kind_of,
    meaning_of,
    word_end,
)
from graphs.kernels import Ints, inline

# Marks. GAP is a character that only one side has; LOOSE is pinyin for another or a blurred reading.
SAME, SPELLED, LOOSE, INITIAL, REWORDED, RESPELLED, SWAPPED, MOVED, TYPO, GAP = range(10)
_HELD = -GAP - 1
# Rows of `Alignment.query` and `Alignment.name`. REASON is a worded `Feature`, or 0; `measuring` sets it.
MARK, PARTNER, REASON, CHANGED, _AT, _CODE, _SOUND, _GAP_COST, _FIRST_LETTERS, _LAST_LETTERS = range(10)

# A table cell is its cost times 16 plus its last step. Steps from _SPELL on take 1 to 6 letters for a character.
_PAIR, _SKIP_NAME, _SKIP_QUERY, _INITIAL, _SPELL = range(5)
_OPEN, _HOMOPHONE, _REPLACE, _LOOSE_COST, _INITIAL_COST = 3 * 16, 7 * 16, 12 * 16, 3 * 16, 5 * 16
_NEVER = 1 << 28
_COUNTERS = tuple(map(ord, "号期局厂队团所院中小分"))
_NAME_GAP_COSTS = (2, 6, 3, 1, 3)  # by field


class Alignment(NamedTuple):
    query: Ints
    name: Ints
    table: Ints
    # Flags the blurred syllables that the name has.
    heard: Ints


def new_alignment() -> Alignment:
    size = MAX_NAME_LENGTH + 1
    query, name = np.empty((2, 10, size), np.int32)
    return Alignment(query, name, np.empty(size * size, np.int32), np.empty(1024, bool))


@inline
def _pair(asked: Ints, named: Ints, i: int, j: int, mark: int) -> None:
    asked[MARK, i] = named[MARK, j] = mark
    asked[PARTNER, i], named[PARTNER, j] = j, i


@inline
def _pair_words(asked: Ints, named: Ints, i: int, typed: int, j: int, listed: int, mark: int) -> None:
    """Pair runs of unequal length, spreading the shorter over the longer."""
    steps = max(typed, listed)
    for step in range(steps):
        _pair(asked, named, i + step * typed // steps, j + step * listed // steps, mark)


@inline
def _find_free(name: Ints, named: Ints, text: Ints, begin: int, end: int) -> int:
    """Where the unpaired part of the name first has `text[begin:end]`, or -1."""
    for j in range(len(name) - end + begin + 1):
        size = 0
        while (
            begin + size < end
            and code_of(name[j + size]) == code_of(text[begin + size])
            and named[MARK, j + size] == GAP
        ):
            size += 1
        if begin + size == end:
            return j
    return -1


@inline
def _splits_a_place(name: Ints, begin: int, end: int) -> bool:
    """South translates 南, but not the 南 of 南京."""
    goes_on = end < len(name) and not name[end] & (WORD_START | OPTIONAL)
    return name[begin] & (PLACE | OPTIONAL) == PLACE and end == begin + 1 and (goes_on or not name[begin] & WORD_START)


@inline
def _pair_synonyms(texts: Ints, synonyms: Ints, query: Ints, name: Ints, asked: Ints, named: Ints) -> None:
    row = 0
    while synonyms[row, LIST]:
        begin, end, at = synonyms[row, BEGIN], synonyms[row, END], synonyms[row, LIST]
        row += 1
        if asked[MARK, begin] != GAP or asked[MARK, end - 1] != GAP:
            continue
        found = size = 0
        while texts[at]:
            last = synonym_end(texts, at)
            j = _find_free(name, named, texts, at, last) if last - at > size else -1
            if j >= 0 and not (is_letter(query[begin]) and _splits_a_place(name, j, j + last - at)):
                found, size = j, last - at
            at = last + 1
        if size and _find_free(name, named, query, begin, end) < 0:
            _pair_words(asked, named, begin, end - begin, found, size, REWORDED)


@inline
def _is_ordinal(name: Ints, begin: int, end: int) -> bool:
    is_counted = end < len(name) and (kind_of(name[end]) > 0 or code_of(name[end]) in _COUNTERS)
    return is_counted or (begin > 0 and code_of(name[begin - 1]) == ord("第"))


@inline
def _pair_numbers(query: Ints, name: Ints, asked: Ints, named: Ints) -> None:
    starts = NUMBER | WORD_START
    for i in range(len(query)):
        for j in range(len(name) if query[i] & starts == starts and asked[MARK, i] == GAP else 0):
            if name[j] & starts == starts and named[MARK, j] == GAP and meaning_of(name[j]) == meaning_of(query[i]):
                typed, listed = word_end(query, i) - i, word_end(name, j) - j
                if value_of(query, i, i + typed) != value_of(name, j, j + listed):
                    continue
                # The brands 三一 and 三十一 are said differently. Only as ordinals are they one: 三一中学.
                in_words = min(code_of(query[i]), code_of(name[j])) > 127 and typed != listed
                if in_words and not (_is_ordinal(query, i, i + typed) or _is_ordinal(name, j, j + listed)):
                    continue
                same = typed == listed and code_of(query[i]) == code_of(name[j])
                _pair_words(asked, named, i, typed, j, listed, SAME if same else RESPELLED)
                break


@inline
def _remark_numbers(name: Ints, side: Ints, old: int, new: int) -> bool:
    """Returns whether any number had the old mark."""
    found = False
    for i in range(len(name)):
        if name[i] & NUMBER and side[MARK, i] == old:
            side[MARK, i], found = new, True
    return found


@inline
def _trim(query: Ints, name: Ints, asked: Ints, named: Ints) -> None:
    """Pair the name's first and last words while the query has them whole, which spares most of the search."""
    size, same = min(len(query), len(name)), 0
    while (
        same < size
        and code_of(query[same]) == code_of(name[same])
        and asked[MARK, same] + named[MARK, same] in (0, 2 * GAP)
    ):
        same += 1
    # The 苏 of 苏宁 must not be taken for that of 苏州.
    while 0 < same < len(name) and not name[same] & (WORD_START | OPTIONAL):
        same -= 1
    for i in range(same):
        _pair(asked, named, i, i, SAME)
    i, j, kept = len(query) - 1, len(name) - 1, len(name)
    while min(i, j) >= same and code_of(query[i]) == code_of(name[j]) and asked[MARK, i] + named[MARK, j] == 2 * GAP:
        kept = j if name[j] & WORD_START else kept
        i, j = i - 1, j - 1
    for j in range(kept, len(name)):
        _pair(asked, named, j + len(query) - len(name), j, SAME)


@inline
def _shortest_path(alphabet: Alphabet, query: Ints, name: Ints, syllables: Ints, alignment: Alignment) -> None:
    """Align what is still unpaired."""
    asked, named, table, heard = alignment
    translated = query[0] & ENGLISH and not name[0] & LATIN
    rows = columns = table[0] = 0
    spelling = False
    for i in range(len(query)):
        asked[_AT, rows] = i
        spelling |= is_letter(query[i])
        # An English word that has no translation here is not pinyin either.
        rows += asked[MARK, i] == GAP and not (translated and query[i] & (KNOWN | OPTIONAL) and not query[i] & PLACE)
    for sound in range(len(heard) * spelling):
        heard[sound] = False
    for j in range(len(name)):
        token = name[j]
        if named[MARK, j] == GAP and not (translated and field_of(token) == FORM):
            named[_AT, columns], named[_CODE, columns], named[_SOUND, columns] = j, code_of(token), sound_of(token)
            named[_GAP_COST, columns] = 16 * (1 if token & OPTIONAL else _NAME_GAP_COSTS[field_of(token)])
            table[columns + 1] = (
                (table[columns] & ~15) + named[_GAP_COST, columns] + _OPEN * (columns == 0) + _SKIP_NAME
            )
            if spelling:
                traits = alphabet.traits[row_of(alphabet, token)]
                named[_FIRST_LETTERS, columns], named[_LAST_LETTERS, columns] = traits["initials"], traits["finals"]
                for sound in traits["blurred"]:
                    heard[np.uint64(sound)] = sound > 0
            columns += 1
    width = columns + 1

    for i in range(rows if columns else 0):
        token, above, row = query[asked[_AT, i]], np.uint64(i * width), np.uint64((i + 1) * width)
        code, sound, letter = code_of(token), sound_of(token) or -1, is_letter(token) and not name[0] & LATIN
        skip = 16 * (1 if token & OPTIONAL or field_of(token) == FORM else 3 if token & PLACE or translated else 8)
        replace = _REPLACE * (4 if letter else 1)
        corner, initial = np.int64(table[above]), 0
        if letter:
            initial = (not token & PLACE) << code - ord("a")
            _offer_syllables(alphabet, syllables, code, i + 1, width, alignment)
        left = table[row] = (corner & ~15) + skip + _OPEN * (i == 0) + _SKIP_QUERY
        for column in range(columns):
            at, cell = np.uint64(column), np.uint64(column + 1)
            over = np.int64(table[above + cell])
            change = (named[_CODE, at] != code) * (_HOMOPHONE if named[_SOUND, at] == sound else replace)
            best = min((corner & ~15) + change, (over & ~15) + skip + _OPEN * (over & 15 != _SKIP_QUERY) + _SKIP_QUERY)
            if letter:
                as_initial = (
                    (corner & ~15) + _INITIAL_COST + _INITIAL + _NEVER * (not named[_FIRST_LETTERS, at] & initial)
                )
                best = min(best, as_initial, table[row + cell])
            left = min(best, (left & ~15) + named[_GAP_COST, at] + _OPEN * (left & 15 != _SKIP_NAME) + _SKIP_NAME)
            table[row + cell], corner = left, over

    i, j = rows, columns
    while i and j:
        step = table[i * width + j] & 15
        taken = 0 if step == _SKIP_NAME else max(step - _SPELL + 1, 1)
        i, j = i - taken, j - (step != _SKIP_QUERY)
        if step == _PAIR:
            typed = asked[_AT, i]
            _pair(asked, named, typed, named[_AT, j], SAME if code_of(query[typed]) == named[_CODE, j] else TYPO)
        elif step >= _INITIAL:
            typed, listed = asked[_AT, i], named[_AT, j]
            first = alphabet.traits[row_of(alphabet, name[listed])]["sounds"][0]
            exact = alphabet.spellings[syllables[typed, taken], SYLLABLE] == first
            for spelt in range(typed + taken - 1, typed - 1, -1):
                _pair(asked, named, spelt, listed, INITIAL if step == _INITIAL else SPELLED if exact else LOOSE)


@inline
def _offer_syllables(alphabet: Alphabet, syllables: Ints, code: int, i: int, width: int, alignment: Alignment) -> None:
    """Start row `i` with the cost of reading the letters that end there as each character's pinyin."""
    asked, named, table, heard = alignment
    end, row = asked[_AT, i - 1] + 1, np.uint64(i * width + 1)
    for j in range(width - 1):
        table[row + np.uint64(j)] = _NEVER
    for size in range(1, min(i, MAX_SYLLABLE_LENGTH) + 1):
        state = np.uint64(syllables[np.uint64(end - size), np.uint64(size)])
        blurred = alphabet.spellings[state, BLURRED_SYLLABLE]
        if not heard[np.uint64(blurred)] or asked[_AT, i - size] != end - size:
            continue
        for j in range(width - 1):
            if named[_LAST_LETTERS, j] >> code - ord("a") & 1:
                traits = alphabet.traits[row_of(alphabet, named[_CODE, j])]
                readings = traits["blurred"]
                fits = (blurred == readings[0]) | (blurred == readings[1]) | (blurred == readings[2])
                cost = _LOOSE_COST * (alphabet.spellings[state, SYLLABLE] != traits["sounds"][0]) + _NEVER * (not fits)
                cell = row + np.uint64(j)
                table[cell] = min(table[cell], (table[(i - size) * width + j] & ~15) + cost + _SPELL + size - 1)


@inline
def _unpair(asked: Ints, named: Ints, i: int) -> None:
    named[MARK, asked[PARTNER, i]] = asked[MARK, i] = GAP


@inline
def _find_moves(query: Ints, name: Ints, asked: Ints, named: Ints) -> None:
    """Pair what is left over on both sides: two or more characters anywhere, or one that jumped its neighbour."""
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
            moved = run > (2 if is_letter(query[i]) else 1)
            if moved or swapped:
                for step in range(run):
                    if asked[MARK, i + step] == TYPO:
                        _unpair(asked, named, i + step)
                    if named[MARK, j + step] == TYPO:
                        _unpair(asked, named, named[PARTNER, j + step])
                    _pair(asked, named, i + step, j + step, MOVED if moved else SWAPPED)
                break


@inline
def word_begin(name: Ints, at: int) -> int:
    while at and not name[at] & WORD_START:
        at -= 1
    return at


@inline
def _anchored(name: Ints, side: Ints, at: int) -> bool:
    """Whether some of this character's word is on the other side too, or the word is free to be anything."""
    begin, end, token = word_begin(name, at), word_end(name, at), name[at]
    anchored = end - begin == 1 or (field_of(token) in (BRAND, BRANCH) and not token & (PLACE | KNOWN))
    for j in range(begin, end):
        anchored |= side[MARK, j] < TYPO and not name[j] & OPTIONAL
    return anchored


@inline
def _drop_false_typos(query: Ints, name: Ints, asked: Ints, named: Ints) -> None:
    """Another word, number, place or legal form is not a typo, even if it stands in the same position."""
    unlike = False
    for i in range(len(query)):
        after_unlike, unlike = unlike, False
        if asked[MARK, i] != TYPO:
            continue
        j = asked[PARTNER, i]
        typed, listed = query[i], name[j]
        unlike = sound_of(typed) != sound_of(listed) or not sound_of(typed)
        both = typed & listed
        if after_unlike and unlike and asked[MARK, i - 1] == TYPO:
            _unpair(asked, named, i - 1)
        if (
            (after_unlike and unlike)
            or (unlike and listed & OPTIONAL and typed & NUMBER)
            or (field_of(typed) == FORM and field_of(listed) == FORM)
            or (both & PLACE and not typed & GENERIC and (unlike or both & OPTIONAL))
            or (is_letter(typed) != is_letter(listed) and max(code_of(typed), code_of(listed)) > 127)
            or (unlike and (typed & OPTIONAL or not _anchored(name, named, j)))
            or (unlike and typed & (KNOWN | PLACE) and not _anchored(query, asked, i))
        ):
            _unpair(asked, named, i)


@inline
def align(
    alphabet: Alphabet, texts: Ints, query: Ints, syllables: Ints, synonyms: Ints, name: Ints, alignment: Alignment
) -> None:
    """Mark both sides, given the query's syllables and synonyms. `texts` is `Lexicon.synonyms`."""
    asked, named = alignment.query, alignment.name
    for i in range(len(query)):
        asked[MARK, i] = GAP
    for j in range(len(name)):
        named[MARK, j] = GAP
    _pair_synonyms(texts, synonyms, query, name, asked, named)
    _pair_numbers(query, name, asked, named)
    # If each side still has a number, they differ whole: 十五 is no part of 三十五.
    rivals = _remark_numbers(query, asked, GAP, GAP) and _remark_numbers(name, named, GAP, _HELD)
    _remark_numbers(query, asked, GAP, _HELD if rivals else GAP)
    _trim(query, name, asked, named)
    _shortest_path(alphabet, query, name, syllables, alignment)
    _find_moves(query, name, asked, named)
    _remark_numbers(query, asked, _HELD, GAP)
    _remark_numbers(name, named, _HELD, GAP)
    _drop_false_typos(query, name, asked, named)
