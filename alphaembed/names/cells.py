"""Finds the names in a cell that also holds notes, from its structure alone. The list then chooses among them."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from alphaembed.names.assembly import Name, NameLike, Trust, formal_names, informal_name
from alphaembed.names.lexicon import Lexicon
from alphaembed.names.outline import Outline, outlines
from alphaembed.names.pieces import Piece, is_bare_latin, pieces_of


class Reading(NamedTuple):
    text: str
    # Which of the cell's names this is one way to read.
    name: int
    trust: Trust
    # The rest of the cell.
    aside: str


def read_cells(cells: Sequence[str], lexicon: Lexicon, name_like: NameLike = lambda _: True) -> list[list[Reading]]:
    """The readings of each cell; none if it is one name and nothing else. Words that are name-like are not notes."""
    unclear = [cell for cell in dict.fromkeys(cells) if not is_bare_latin(cell)]
    drawn = outlines(unclear, lexicon) if unclear else []
    read = {cell: _read(outline, name_like) for cell, outline in zip(unclear, drawn, strict=True)}
    return [read.get(cell, []) for cell in cells]


def _read(outline: Outline, name_like: NameLike) -> list[Reading]:
    pieces = pieces_of(outline)
    names = formal_names(pieces, name_like)
    if all(name.is_bank or _is_in_note(pieces, name) for name in names):
        names += informal_name(pieces, names)
    names = _parties(pieces, names)
    readings = [reading for number, name in enumerate(names) for reading in _readings(outline, pieces, name, number)]
    if len(readings) > 1 or (readings and readings[0].aside):
        return readings
    return [Reading(outline.text.strip(), 0, Trust.SURE, "markup")] if outline.had_markup else []


def _readings(outline: Outline, pieces: list[Piece], name: Name, number: int) -> Iterator[Reading]:
    def reading(kept: list[Piece], trust: Trust) -> Reading:
        text, aside, end = "", [], 0
        for piece in kept:
            gap = outline.classes[end : piece.begin]
            text += (gap if text and not re.search("[A-Za-z]", gap) else "") + outline.text[piece.begin : piece.end]
            end = piece.end
        for piece in pieces:
            begin = piece.begin
            for other in kept:
                if piece.begin <= other.begin < piece.end:
                    aside.append(outline.text[begin : other.begin])
                    begin = other.end
            aside.append(outline.text[begin : piece.end])
        return Reading(text, number, trust, " ".join(filter(None, aside)))

    yield reading(name.pieces, name.trust)
    if (name.lead or name.tail) and name.trust > Trust.MENTIONED:
        yield reading(name.lead + name.pieces + name.tail, Trust.SURE)


def _parties(pieces: list[Piece], names: list[Name]) -> list[Name]:
    """Without the bank beside a payee and the scraps beside a full name. Those only mentioned are marked."""
    if len(names) > 1 and not any(name.is_renamed for name in names):
        names = [name for name in names if not name.is_bank] or names
    if len(names) > 1:
        names = [name for name in names if name.is_full or name.is_informal] or names
        names = [name for name in names if not _holds_account(pieces, name)] or names
    names.sort(key=lambda name: name.first)
    for name in names:
        in_passing = len(names) > 1 and not name.is_renamed and (name.label or (name.runs_on and name is not names[0]))
        if in_passing or _holds_account(pieces, name) or _is_in_note(pieces, name):
            name.trust = Trust.MENTIONED
    return names


def _is_in_note(pieces: list[Piece], name: Name) -> bool:
    """In brackets after somebody else, where only a company's whole name could be their other name."""
    before = pieces[name.first - 1] if name.first and pieces[name.first].is_bracketed else None
    if not before or before.is_bracketed or before.is_memo or before.is_bank or "x" not in before.classes:
        return False
    if name.is_renamed or before.name_end() or name.pieces[0].is_outlet:
        return False
    return name.is_bank or not name.is_limited or name.runs_on or name.label is not None


def _holds_account(pieces: list[Piece], bank: Name) -> bool:
    """Whether this is where somebody banks, rather than the party itself."""
    if not bank.is_bank:
        return False
    if bank.label and re.search("开户|行$|账号|帐号", bank.label.folded):
        return True
    if any(re.fullmatch("d{12,}", piece.classes) for piece in pieces[bank.last + 1 : bank.last + 2]):
        return True
    # After a person's name.
    before = pieces[bank.first - 1] if bank.first and bank.pieces[0].before == " " and not bank.label else None
    return bool(
        before and "x" in before.classes and len(before.folded) <= 3 and not (before.is_bracketed or before.is_memo)
    )
