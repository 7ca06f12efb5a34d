"""The ways to read a cell: its name without the notes, any former name, and the parts of what is not recognised."""

import re
from collections.abc import Iterable, Sequence
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

from alphaembed.names.lexicon import Lexicon
from alphaembed.names.marks import marks_of
from alphaembed.names.notes.characters import Cell, prepare
from alphaembed.names.notes.parts import possible_names
from alphaembed.names.notes.pieces import Piece
from alphaembed.names.notes.roles import RENAMING_ROLES, Role, Tagged
from alphaembed.names.notes.screening import is_bare_latin, rows_to_read
from alphaembed.names.notes.splitting import split
from alphaembed.names.notes.tagging import tag_pieces
from alphaembed.names.tokens import Names

# These stand for a character that was masked or lost. A few more symbols may belong to a brand, as in A+ and C#.
_MASKS = "*?□×○\ufffd"
_SYMBOLS_BEFORE, _SYMBOLS_AFTER = re.compile(f"[{_MASKS}+]*$"), re.compile(f"[{_MASKS}+#%°]*")


class Trust(IntEnum):
    # The rest of the name is not recognised. If this part is listed it shows the likely record, but makes no match.
    PART = 0
    # What was cut off before it may belong to it, so it counts only if it is listed exactly.
    IF_LISTED = 1
    SURE = 2


class Reading(NamedTuple):
    text: str
    # Which of the cell's names this is a reading of. The present name is 0.
    name: int
    trust: Trust
    # The notes that were set aside; for a PART, the rest of its name.
    aside: str


def find_readings(
    texts: Sequence[str], names: Names, marks: dict[int, str], lexicon: Lexicon
) -> dict[int, list[Reading]]:
    """The readings of each cell that holds more than one plain name, by row.

    `names` and `marks` are the tokens and marks of `texts`. They screen out nearly every clean name, whose text is
    never fetched. Nothing is tokenised here.
    """
    rows = rows_to_read(names, marks, lexicon).tolist()
    read = read_cells([texts[row] for row in rows], lexicon)
    return {row: readings for row, readings in zip(rows, read, strict=True) if readings}


def read_cells(texts: Sequence[str], lexicon: Lexicon) -> list[list[Reading]]:
    """The readings of each cell, without screening; none if it is one name and nothing else."""
    distinct = [text for text in dict.fromkeys(texts) if not is_bare_latin(text)]
    # A list of clean names need not wait for the kernel that prepares cells to compile.
    cells = prepare(distinct, lexicon) if distinct else []
    read = {text: _read(cell) for text, cell in zip(distinct, cells, strict=True)}
    return [read.get(text, []) for text in texts]


def _read(cell: Cell) -> list[Reading]:
    tagged = tag_pieces(split(cell))

    def reading(pieces: list[Piece], number: int, trust: Trust) -> Reading:
        text = _join(cell, pieces)
        notes = [each.piece for each in tagged if each.piece not in pieces]
        return Reading(text, number, trust, _as_written(cell, notes) or _other_than_words(cell, text))

    readings = []
    for number, name in enumerate(_group_by_name(tagged)):
        kept = [each.piece for each in name if each.role == Role.KEPT]
        if len(kept) < len(name):
            readings.append(reading(kept, number, Trust.IF_LISTED))
        readings.append(reading([each.piece for each in name], number, Trust.SURE))
        for part, rest in possible_names(kept):
            readings.append(Reading(_join(cell, [part]), number, Trust.PART, _as_written(cell, rest)))
    is_plain_name = len(readings) == 1 and not readings[0].aside
    return [] if is_plain_name else readings


def _group_by_name(tagged: list[Tagged]) -> list[list[Tagged]]:
    """The pieces of each name, the present name first. In X（原名Y）上海分公司, the branch belongs to both."""
    names: list[list[Tagged]] = [[]]
    # The names that the next piece belongs to.
    current, in_brackets = names.copy(), False
    for each in tagged:
        if each.role in RENAMING_ROLES:
            other_name: list[Tagged] = []
            names.insert(0 if each.role == Role.BEFORE_PRESENT_NAME else len(names), other_name)
            current, in_brackets = [other_name], each.piece.is_bracketed
        elif each.role != Role.NOTE:
            for name in current:
                name.append(each)
        if in_brackets and each.piece.closes_bracket:
            current, in_brackets = names.copy(), False
    return [name for name in names if any(each.role == Role.KEPT for each in name)]


def _as_written(cell: Cell, pieces: Iterable[Piece]) -> str:
    return " ".join(cell.written[piece.begin : piece.end] for piece in pieces)


def _other_than_words(cell: Cell, name: str) -> str:
    """What was set aside from a cell that has no note in words: markup, or symbols such as the ★ of ★X有限公司."""
    if cell.had_markup:
        return "markup"
    if name != cell.written and marks_of(name) != marks_of(cell.written):
        return "".join(cell.written.replace(name, "").split())
    return ""


def _join(cell: Cell, pieces: list[Piece]) -> str:
    """These pieces as they were written, with the punctuation between them and any symbol that is part of the name."""
    first, last = pieces[0], pieces[-1]
    text = cell.written[first.begin : first.end]
    for previous, piece in pairwise(pieces):
        is_adjacent = previous.end + len(previous.after) == piece.begin
        text += cell.written[previous.end : piece.begin] if is_adjacent else " "
        text += cell.written[piece.begin : piece.end]
    # Before a place or after an ending, a symbol is decoration. Anywhere else it may stand for part of the brand.
    if first.before and not first.starts_with_place and (symbols := _SYMBOLS_BEFORE.search(first.before)):
        text = symbols[0] + text
    if last.after and not last.is_complete and (symbols := _SYMBOLS_AFTER.match(last.after)):
        text += symbols[0]
    if last.after.startswith(")") and _has_open_bracket(text):
        text += cell.written[last.end]
    return text


def _has_open_bracket(text: str) -> bool:
    return text.count("(") + text.count("（") > text.count(")") + text.count("）")
