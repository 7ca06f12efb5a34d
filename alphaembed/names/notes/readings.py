"""The ways to read a cell: its name without the notes, any former name, and the parts of what is not recognised."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

from alphaembed.names.lexicon import Lexicon
from alphaembed.names.marks import marks_of
from alphaembed.names.notes.outline import Outline, outlines
from alphaembed.names.notes.peeling import peel
from alphaembed.names.notes.pieces import Piece, pieces_of
from alphaembed.names.notes.plain import is_pinyin_like, unplain_rows
from alphaembed.names.notes.roles import Peeled, Role
from alphaembed.names.tokens import Names

# What stands for a character that was masked or lost, and what else may end a brand, as in A+ and C#.
_MASKS = "*?□×○\ufffd"
_MASKS_BEFORE, _MASKS_AFTER = re.compile(f"[{_MASKS}+]*$"), re.compile(f"[{_MASKS}+#%°]*")
_MARK = re.compile("[a-z]{1,3}")
_LAST_NUMBER = re.compile(r"(?<=[a-z.])[ #_-]+[0-9]+$")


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

    `names` and `marks` are the tokens and marks of `texts`. They pass over nearly every clean name, whose text is
    never fetched. Nothing is tokenised here.
    """
    rows = unplain_rows(names, lexicon, marks).tolist()
    read = read_cells([texts[row] for row in rows], lexicon)
    return {row: readings for row, readings in zip(rows, read, strict=True) if readings}


def read_cells(cells: Sequence[str], lexicon: Lexicon) -> list[list[Reading]]:
    """The readings of each cell; none if it is one name and nothing else."""
    unclear = [cell for cell in dict.fromkeys(cells) if not is_pinyin_like(cell)]
    drawn = outlines(unclear, lexicon) if unclear else []
    read = {cell: _read(outline) for cell, outline in zip(unclear, drawn, strict=True)}
    return [read.get(cell, []) for cell in cells]


def _read(outline: Outline) -> list[Reading]:
    peeled = peel(pieces_of(outline))
    readings = []
    for number, name in enumerate(_names(peeled)):
        kept = [each.piece for each in name if each.role == Role.KEPT]
        if len(kept) < len(name):
            readings.append(_reading(outline, peeled, kept, number, Trust.IF_LISTED))
        readings.append(_reading(outline, peeled, [each.piece for each in name], number, Trust.SURE))
        readings += _parts(outline, kept, number)
    return readings if len(readings) > 1 or (readings and readings[0].aside) else []


def _names(peeled: list[Peeled]) -> list[list[Peeled]]:
    """The pieces of each name. In X（原名Y）上海分公司, the branch belongs to both."""
    names: list[list[Peeled]] = [[]]
    growing, in_brackets = names[:], False
    for each in peeled:
        if each.role in (Role.FORMER_NAME, Role.PRESENT_NAME):
            growing, in_brackets = [[]], each.piece.is_bracketed
            names.insert(0 if each.role == Role.PRESENT_NAME else len(names), growing[0])
        elif each.role != Role.NOTE:
            for name in growing:
                name.append(each)
        if in_brackets and each.piece.closes_bracket:
            growing, in_brackets = names[:], False
    return [name for name in names if any(each.role == Role.KEPT for each in name)]


def _reading(outline: Outline, peeled: list[Peeled], kept: list[Piece], number: int, trust: Trust) -> Reading:
    text = _text(outline, kept)
    aside = " ".join(outline.text[piece.begin : piece.end] for piece, _ in peeled if piece not in kept)
    if not aside and outline.had_markup:
        aside = "markup"
    elif not aside and marks_of(text) != marks_of(outline.text):
        aside = "".join(outline.text.replace(text, "").split())
    return Reading(text, number, trust, aside)


def _text(outline: Outline, kept: list[Piece]) -> str:
    """These pieces as they were written, with the punctuation between them and any symbol that is part of the name."""
    first, last = kept[0], kept[-1]
    masks = _MASKS_BEFORE.search(first.before)
    text = masks[0] if masks and not first.starts_with_place else ""
    text += outline.text[first.begin : first.end]
    for previous, piece in pairwise(kept):
        is_adjacent = previous.end + len(previous.after) == piece.begin
        text += (outline.text[previous.end : piece.begin] if is_adjacent else " ") + outline.text[
            piece.begin : piece.end
        ]
    masks = _MASKS_AFTER.match(last.after)
    text += masks[0] if masks and not last.is_closed else ""
    is_open = sum(map(text.count, "(（")) > sum(map(text.count, ")）"))
    return text + outline.text[last.end : last.end + (is_open and last.after.startswith(")"))]


def _parts(outline: Outline, kept: list[Piece], number: int) -> Iterator[Reading]:
    """The stretches of a name that could be whole names themselves. A branch has none: it is not its head office."""
    if (kept[-1].is_branch and not kept[-1].is_limited) or (len(kept) == 1 and _is_one_name(kept[0])):
        return
    stretches = [stretch for piece in kept for stretch in _stretches(piece)]
    first, last = stretches[0], stretches[-1]
    # A letter or two after a short name may be a stock exchange's mark, which the ranker knows.
    may_be_mark = _MARK.fullmatch(last.text) and not (first.is_limited or first.text.isascii() or last.is_bracketed)
    # A unit that runs on from a name, and ends as an organisation does, is plainly one of its own.
    is_unit = last.is_closed and not (last.before or last.is_limited or last.starts_with_place)
    if first is last or may_be_mark or is_unit:
        return
    for stretch in stretches:
        if stretch is first:
            is_name = stretch.is_closed or last.is_bracketed or not last.is_closed
        else:
            is_name = stretch.is_limited or (stretch.is_closed and stretch.starts_with_place)
        others = [other for other in stretches if other is not stretch]
        if is_name and (stretch.has_brand or stretch.starts_with_place) and not stretch.is_place:
            # A place before a name, or a legal form after it, is for the ranker to judge.
            if not all(other.is_form or (other.is_place and other.begin < stretch.begin) for other in others):
                rest = " ".join(outline.text[other.begin : other.end] for other in others)
                yield Reading(_text(outline, [stretch]), number, Trust.PART, rest)


def _is_one_name(piece: Piece) -> bool:
    """Nearly every name is: it ends only once, and any place in it comes first."""
    ends_once = piece.is_closed and piece.company_endings() in ([], [len(piece.text)])
    return ends_once and (piece.starts_with_place or not piece.place_starts())


def _stretches(piece: Piece) -> Iterator[Piece]:
    """Cut where a name ends and no branch follows, before a place that starts a name, and before a last number."""
    closings = piece.company_endings()[-1:] if piece.text.isascii() else piece.company_endings()
    following = pairwise([*closings, len(piece.text)])
    cuts = {0, len(piece.text), *(at for at, end in following if not piece.cut(at, end).is_branch)}
    cuts.update(() if piece.is_closed or closings else piece.endings()[-1:])
    cuts.update(found.start() for found in _LAST_NUMBER.finditer(piece.text))
    for begin, end in pairwise(sorted(cuts)):
        stretch = piece.cut(begin, end)
        inner = next(iter(stretch.place_starts()), 0)
        company = stretch.cut(inner)
        if inner and company.is_closed and not company.is_branch and company.has_brand and not company.is_bracketed:
            yield from (stretch.cut(0, inner), company)
        elif stretch.text:
            yield stretch
