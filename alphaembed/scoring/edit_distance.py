"""The main pass of alignment: a weighted edit distance in which letters may also spell a character's pinyin.

The table has a row for each character of the query that is still unpaired, and a column for each of the name. Gaps
are affine: opening one costs extra, so that a missing word is one gap rather than several. The costs only choose the
alignment, and never reach the ranker.

Indices into the table are unsigned, because numba tests every signed index for being negative.
"""

from typing import NamedTuple

import numpy as np

from alphaembed.embedding.alphabet import (
    BLURRED_SYLLABLE,
    MAX_SYLLABLE_LENGTH,
    SYLLABLE,
    SYLLABLE_BITS,
    Alphabet,
    row_of,
)
from alphaembed.embedding.pinyin import letter_number
from alphaembed.embedding.statistics import sound_of
from alphaembed.names.tokens import (
    FORM,
    KNOWN,
    LATIN,
    MAX_NAME_LENGTH,
    OPTIONAL,
    PLACE,
    code_of,
    field_of,
    is_letter,
)
from alphaembed.scoring.edits import GAP, INITIAL, LOOSE_PINYIN, PINYIN, SAME, TYPO, Side, pair
from graphs.kernels import Ints, inline

# A cell packs the cost of the best path to it (high bits) and that path's last step (low four bits). So `min` picks
# the cheapest path, and breaks a tie in the order of the steps.
_UNIT = 1 << 4
_STEP_MASK = _UNIT - 1
# The step that reads n letters as one character's pinyin is _READ_SYLLABLE + n - 1.
_PAIR, _SKIP_NAME, _SKIP_QUERY, _READ_INITIAL, _READ_SYLLABLE = range(5)

_HOMOPHONE_COST = 7 * _UNIT
_REPLACEMENT_COST = 12 * _UNIT
_LETTER_FOR_CHARACTER_COST = 48 * _UNIT
_LOOSE_PINYIN_COST = 3 * _UNIT
_INITIAL_COST = 5 * _UNIT
_GAP_OPENING_COST = 3 * _UNIT
# People leave out much of a name, but seldom its brand. They add less, and what they add is mostly a place.
_OPTIONAL_GAP_COST = 1 * _UNIT
_NAME_GAP_COSTS = (2 * _UNIT, 6 * _UNIT, 3 * _UNIT, 1 * _UNIT, 3 * _UNIT)  # region, brand, trade, form, branch
_LIKELY_QUERY_GAP_COST, _QUERY_GAP_COST = 3 * _UNIT, 8 * _UNIT
_IMPOSSIBLE = 1 << 28

# What `EditTable.columns` holds about each column's character: its position in the name, its code point, its blurred
# syllable, the cost of skipping it, and the letters that its readings may start and end with, as bit sets.
_POSITION, _CODE, _SOUND, _GAP_COST, _FIRST_LETTERS, _LAST_LETTERS = _COLUMN_FACTS = range(6)
# Unlike 0, this does not equal the sound of another character that has no reading.
_NO_SOUND = -1
_USUAL_READING = 0


class EditTable(NamedTuple):
    # (rows + 1, columns + 1), flattened at the width of the pair in hand so that it stays in the cache.
    cells: Ints
    # The position in the query of each row's character.
    positions: Ints
    # (_COLUMN_FACTS, columns)
    columns: Ints
    # For each blurred syllable, whether some column's character can be read so.
    has_syllable: Ints


def new_edit_table() -> EditTable:
    size = MAX_NAME_LENGTH + 1
    return EditTable(
        cells=np.empty(size * size, np.int32),
        positions=np.empty(size, np.int32),
        columns=np.empty((len(_COLUMN_FACTS), size), np.int32),
        has_syllable=np.empty(1 << SYLLABLE_BITS, bool),
    )


@inline
def pair_by_edit_distance(
    alphabet: Alphabet, syllables: Ints, query: Side, name: Side, is_translation: bool, table: EditTable
) -> None:
    """Pair what is still unpaired, in order, along the cheapest path. `syllables` is the query's syllable table."""
    name_is_chinese = not name.tokens[0] & LATIN
    rows = _list_rows(query, is_translation, table.positions)
    if not rows:
        return
    columns = _list_columns(name, is_translation, table)
    if not columns:
        return
    knows_readings = False
    for row in range(1, rows + 1):
        token = query.tokens[table.positions[row - 1]]
        may_be_pinyin = name_is_chinese and is_letter(token)
        if may_be_pinyin:
            if not knows_readings:
                _list_readings(alphabet, columns, table)
                knows_readings = True
            _fill_row_with_syllables(alphabet, syllables, token, row, columns, table)
        _fill_row(token, may_be_pinyin, _query_gap_cost(token, is_translation), row, columns, table)
    _trace_back(alphabet, syllables, query, name, rows, columns, table)


@inline
def _cost_of(cell: int) -> int:
    return cell & ~_STEP_MASK


@inline
def _after_gap(cell: int, skip: int, cost: int) -> int:
    """The cell that follows this one by the step `skip`, which opens a gap unless the path is already in one."""
    opening = 0 if cell & _STEP_MASK == skip else _GAP_OPENING_COST
    return _cost_of(cell) + cost + skip + opening


@inline
def _query_gap_cost(token: int, is_translation: bool) -> int:
    if token & OPTIONAL or field_of(token) == FORM:
        return _OPTIONAL_GAP_COST
    return _LIKELY_QUERY_GAP_COST if token & PLACE or is_translation else _QUERY_GAP_COST


@inline
def letter_bit(token: int) -> int:
    """The token's bit in a set of letters, or 0 if it is no letter."""
    return 1 << letter_number(token) if is_letter(token) else 0


@inline
def _list_rows(query: Side, is_translation: bool, positions: Ints) -> int:
    """Give a row to each unpaired character of the query, and return how many there are."""
    rows = 0
    for i in range(len(query.tokens)):
        token = query.tokens[i]
        # An English word whose translation the name lacks is not pinyin either. Nor is a place a blurred spelling of
        # another: Huizhou is not 福州.
        is_english_word = is_translation and token & (KNOWN | OPTIONAL | PLACE) != 0
        if query.edits[i] == GAP and not is_english_word:
            positions[rows] = i
            rows += 1
    return rows


@inline
def _list_columns(name: Side, is_translation: bool, table: EditTable) -> int:
    """Give a column to each unpaired character of the name, fill the top row, and return how many there are."""
    cells, facts = table.cells, table.columns
    columns = cells[0] = 0
    for j in range(len(name.tokens)):
        token = name.tokens[j]
        # No English name spells its legal form in pinyin.
        if name.edits[j] != GAP or (is_translation and field_of(token) == FORM):
            continue
        gap_cost = _OPTIONAL_GAP_COST if token & OPTIONAL else _NAME_GAP_COSTS[field_of(token)]
        facts[_POSITION, columns] = j
        facts[_CODE, columns] = code_of(token)
        facts[_SOUND, columns] = sound_of(token)
        facts[_GAP_COST, columns] = gap_cost
        cells[columns + 1] = _after_gap(cells[columns], _SKIP_NAME, gap_cost)
        columns += 1
    return columns


@inline
def _list_readings(alphabet: Alphabet, columns: int, table: EditTable) -> None:
    """Note how each column's character may be read. Only a query with letters needs this."""
    for syllable in range(len(table.has_syllable)):
        table.has_syllable[syllable] = False
    for column in range(columns):
        traits = alphabet.traits[row_of(alphabet, table.columns[_CODE, column])]
        table.columns[_FIRST_LETTERS, column] = traits["initials"]
        table.columns[_LAST_LETTERS, column] = traits["finals"]
        for syllable in traits["blurred"]:
            table.has_syllable[np.uint64(syllable)] = syllable > 0


@inline
def _fill_row_with_syllables(
    alphabet: Alphabet, syllables: Ints, letter: int, row: int, columns: int, table: EditTable
) -> None:
    """Start each cell of the row at the cost of reading the letters that end here as its column's pinyin."""
    cells, facts, width = table.cells, table.columns, columns + 1
    end, first_cell = table.positions[row - 1] + 1, np.uint64(row * width + 1)
    for column in range(columns):
        cells[first_cell + np.uint64(column)] = _IMPOSSIBLE
    for size in range(1, min(row, MAX_SYLLABLE_LENGTH) + 1):
        spelling = np.uint64(syllables[np.uint64(end - size), np.uint64(size)])
        blurred = alphabet.spellings[spelling, BLURRED_SYLLABLE]
        # The letters must spell a syllable that the name has, and no paired letter may lie among them.
        if not table.has_syllable[np.uint64(blurred)] or table.positions[row - size] != end - size:
            continue
        for column in range(columns):
            if not facts[_LAST_LETTERS, column] & letter_bit(letter):
                continue
            traits = alphabet.traits[row_of(alphabet, facts[_CODE, column])]
            is_a_reading = False
            for reading in traits["blurred"]:
                is_a_reading |= reading == blurred
            if is_a_reading:
                is_exact = alphabet.spellings[spelling, SYLLABLE] == traits["sounds"][_USUAL_READING]
                cost = _cost_of(cells[(row - size) * width + column]) + (0 if is_exact else _LOOSE_PINYIN_COST)
                cell = first_cell + np.uint64(column)
                cells[cell] = min(cells[cell], cost + _READ_SYLLABLE + size - 1)


@inline
def _fill_row(token: int, may_be_pinyin: bool, gap_cost: int, row: int, columns: int, table: EditTable) -> None:
    """Give each cell the cheapest of its steps. If the token may be pinyin, the row holds its syllables already."""
    cells, facts, width = table.cells, table.columns, columns + 1
    row_above, this_row = np.uint64((row - 1) * width), np.uint64(row * width)
    code, sound = code_of(token), sound_of(token) or _NO_SOUND
    replacement_cost = _LETTER_FOR_CHARACTER_COST if may_be_pinyin else _REPLACEMENT_COST
    # A letter of a place name belongs to a whole syllable, so it is never an initial.
    initial = letter_bit(token) if may_be_pinyin and not token & PLACE else 0

    diagonal = cells[row_above]
    left = cells[this_row] = _after_gap(diagonal, _SKIP_QUERY, gap_cost)
    for column in range(columns):
        at, cell = np.uint64(column), np.uint64(column + 1)
        above = cells[row_above + cell]
        change_cost = _HOMOPHONE_COST if facts[_SOUND, at] == sound else replacement_cost
        paired = _cost_of(diagonal) + (0 if facts[_CODE, at] == code else change_cost) + _PAIR
        best = min(paired, _after_gap(above, _SKIP_QUERY, gap_cost))
        if may_be_pinyin:
            initial_cost = _INITIAL_COST if facts[_FIRST_LETTERS, at] & initial else _IMPOSSIBLE
            best = min(best, _cost_of(diagonal) + initial_cost + _READ_INITIAL, cells[this_row + cell])
        best = min(best, _after_gap(left, _SKIP_NAME, facts[_GAP_COST, at]))
        cells[this_row + cell] = best
        left, diagonal = best, above


@inline
def _trace_back(
    alphabet: Alphabet, syllables: Ints, query: Side, name: Side, rows: int, columns: int, table: EditTable
) -> None:
    """Follow the steps back from the last cell, and pair the characters on the way."""
    row, column = rows, columns
    while row and column:
        step = table.cells[row * (columns + 1) + column] & _STEP_MASK
        if step == _SKIP_NAME:
            column -= 1
            continue
        if step == _SKIP_QUERY:
            row -= 1
            continue
        size = step - _READ_SYLLABLE + 1 if step >= _READ_SYLLABLE else 1
        row, column = row - size, column - 1
        i, j = table.positions[row], table.columns[_POSITION, column]
        if step == _PAIR:
            edit = SAME if code_of(query.tokens[i]) == code_of(name.tokens[j]) else TYPO
        elif step == _READ_INITIAL:
            edit = INITIAL
        else:
            usual = alphabet.traits[row_of(alphabet, name.tokens[j])]["sounds"][_USUAL_READING]
            edit = PINYIN if alphabet.spellings[syllables[i, size], SYLLABLE] == usual else LOOSE_PINYIN
        # Going backwards leaves the character with the first letter of its syllable as its partner.
        for at in range(i + size - 1, i - 1, -1):
            pair(query, name, at, j, edit)
