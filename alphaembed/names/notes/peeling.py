"""Sorts the pieces of a cell into notes and the rest."""

import re

from alphaembed.names.notes.context import reconsider
from alphaembed.names.notes.evidence import evidence_in
from alphaembed.names.notes.memos import memo_after, memo_before, opens_with_label
from alphaembed.names.notes.people import introduces_person, may_be_person
from alphaembed.names.notes.pieces import Piece
from alphaembed.names.notes.renaming import cut_at_renaming
from alphaembed.names.notes.roles import Peeled, Role
from alphaembed.names.notes.sites import is_section_of, may_be_site
from alphaembed.names.notes.words import Evidence, any_of, words_of

_NUMBER = re.compile("[0-9]{1,4}")
_PARTY_LABEL = re.compile(".{1,3}[人方商]|公司|企业|[原被]告")


def peel(pieces: list[Piece]) -> list[Peeled]:
    """Everything in the cell, in order, with its role."""
    peeled: list[Peeled] = []
    for piece in pieces:
        for part in cut_at_renaming(piece, follows_name=any(each.piece.is_closed for each in peeled)):
            peeled += [part] if part.role != Role.KEPT else _peel_piece(part.piece, peeled)
    if len(peeled) > 1:
        reconsider(peeled)
    return peeled


def _peel_piece(piece: Piece, earlier: list[Peeled]) -> list[Peeled]:
    name = next((each.piece for each in reversed(earlier) if each.role == Role.KEPT), None)
    if _is_value_of_label(piece, earlier, name) or _is_note(piece, name, earlier):
        return [Peeled(piece, Role.NOTE)]
    tail = memo_after(piece)
    body = piece.cut(0, tail.begin - piece.begin) if tail else piece
    peeled = [Peeled(tail, Role.NOTE)] if tail else []
    if not (lead := memo_before(body, has_tail=bool(tail))):
        return [Peeled(body, Role.KEPT), *peeled]
    body = body.cut(lead.end - body.begin)
    # The name surely begins at a place, after a code, or after a whole word if a memo follows it too.
    is_sure = body.starts_with_place or (lead.text.isascii() and body.is_closed) or (tail and len(lead.text) > 1)
    return [Peeled(lead, Role.NOTE if is_sure else Role.POSSIBLE_NOTE), Peeled(body, Role.KEPT), *peeled]


def _is_value_of_label(piece: Piece, earlier: list[Peeled], name: Piece | None) -> bool:
    """Anything after 联系人：, and ordinary words after 备注：. The 万象城 of 门店：万象城 is no such detail."""
    if piece.is_limited and not piece.is_bank:
        return False
    if name and opens_with_label(piece):
        return True
    if not earlier or earlier[-1].role != Role.NOTE:
        return False
    label = earlier[-1].piece
    if label.text.endswith("码") and piece.text.isascii():  # whatever a code is called, its value follows
        return True
    if label.text.endswith(any_of("detail")) or (label.is_label and label.text.split()[-1] in words_of("detail")):
        return label.is_label or bool(name)
    if label.is_label and label.text.endswith(any_of("comment")):
        return evidence_in(piece.text) >= Evidence.ORDINARY
    # An address goes on over spaces.
    labels = [each.piece.text for each in earlier if each.piece.is_label]
    return bool(name and labels and labels[-1].endswith("地址") and piece.before == " " and not piece.is_shop)


def _is_note(piece: Piece, name: Piece | None, earlier: list[Peeled]) -> bool:
    """Whether the whole piece is one. `name` is the last piece before it that was kept."""
    if piece.text in words_of("status"):
        return bool(name) or piece.is_bracketed
    if _NUMBER.fullmatch(piece.text):
        # A serial number or an account of the ledger may lead. After a name, a short number tells two parties apart.
        is_code = len(piece.text) > 2 and piece.before.strip() in ("_", "|")
        return not name or is_code or piece.after.startswith("%")
    if not name and ((piece.is_label and _PARTY_LABEL.fullmatch(piece.text)) or _is_numbering(piece)):
        return True
    if name and (is_section_of(name, piece) or may_be_site(piece)):
        return False
    evidence = evidence_in(piece.text)
    after_note = bool(earlier) and earlier[-1].role == Role.NOTE and bool(name)
    if after_note and (may_be_person(piece.text) and introduces_person(earlier[-1].piece.text)):
        return True
    return evidence >= Evidence.WEAK


def _is_numbering(piece: Piece) -> bool:
    """十二、 or No.16, as the rows of a list are numbered."""
    in_words = piece.after.startswith("、") and not piece.text.strip("一二三四五六七八九十")
    return in_words or bool(_NUMBER.fullmatch(piece.text.removeprefix("no.")))
