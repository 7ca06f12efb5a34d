"""Cuts a cell into pieces at its punctuation, except where that is inside a name or a code."""

import re
from typing import NamedTuple

from alphaembed.names.notes.characters import DIGIT, LETTER, PUNCTUATION_BYTE, Cell
from alphaembed.names.notes.pieces import Piece

# What may stand between Latin words or inside a code: Co., Ltd and PO-2024/17 and http://example.com and A & B.
_LIGHT_PUNCTUATION = re.compile(r"[.,]{0,2} ?|[-_/#'@]|://| ?& ?")
_LONGEST_INNER_BRACKET = 12


class _Run(NamedTuple):
    """Characters with no punctuation among them."""

    begin: int
    end: int


def split(cell: Cell) -> list[Piece]:
    text, runs = cell.folded, _runs(cell)
    pieces, first, previous_end = [], 0, 0
    while first < len(runs):
        last = _last_run_of_piece(cell, runs, first)
        begin, end = runs[first].begin, runs[last].end
        next_begin = runs[last + 1].begin if last + 1 < len(runs) else len(text)
        before, after = text[previous_end:begin], text[end:next_begin]
        pieces.append(Piece(begin, text[begin:end], cell.classes[begin:end], before, after))
        first, previous_end = last + 1, end
    return pieces


def _runs(cell: Cell) -> list[_Run]:
    runs, at = [], 0
    for run in cell.classes.split(PUNCTUATION_BYTE):
        if run:
            runs.append(_Run(at, at + len(run)))
        at += len(run) + 1
    return runs


def _last_run_of_piece(cell: Cell, runs: list[_Run], first: int) -> int:
    last = first
    while last + 1 < len(runs):
        if _is_latin_phrase(cell, runs[last], runs[last + 1]):
            last += 1
        elif resumed := _run_after_inner_bracket(cell, runs, first, last):
            last = resumed
        else:
            break
    return last


def _is_latin_phrase(cell: Cell, left: _Run, right: _Run) -> bool:
    """Latin words and codes hold together over light punctuation: Qiyan Co., Ltd does, and Qiyan - Finance does not."""
    is_latin = cell.classes[left.end - 1] in (LETTER, DIGIT) and cell.classes[right.begin] in (LETTER, DIGIT)
    return is_latin and bool(_LIGHT_PUNCTUATION.fullmatch(cell.folded, left.end, right.begin))


def _run_after_inner_bracket(cell: Cell, runs: list[_Run], first: int, last: int) -> int | None:
    """The run with which a name goes on after a short bracket, if one follows run `last`.

    青砚科技（深圳）有限公司 goes on. 青砚有限公司（停用）财务部 does not, since the name has ended before the bracket.
    """
    text, begin, end = cell.folded, runs[first].begin, runs[last].end
    if not text.startswith(("(", " ("), end):
        return None
    inside = text.index("(", end) + 1
    closing = text.find(")", inside, inside + _LONGEST_INNER_BRACKET + 1)
    if closing < runs[last + 1].begin or text[inside : runs[last + 1].begin].strip(" "):
        return None
    # The bracket holds only words, with spaces or an & between them.
    at = last + 1
    while at < len(runs) and runs[at].begin < closing:
        next_begin = runs[at + 1].begin if at + 1 < len(runs) else closing
        if text[runs[at].end : min(next_begin, closing)].strip("& "):
            return None
        at += 1
    if at == len(runs):
        return None
    gap = text[closing + 1 : runs[at].begin]
    goes_on = gap in ("", " ") or (gap == ", " and cell.classes[runs[at].begin] == LETTER)  # Qiyan (Nanjing), Inc.
    if goes_on and not Piece(begin, text[begin:end], cell.classes[begin:end], "", "").is_complete:
        return at
    return None
