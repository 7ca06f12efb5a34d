"""Gives each piece of a cell a role, from left to right."""

from alphaembed.names.notes.context import revise
from alphaembed.names.notes.evidence import Evidence, evidence_in
from alphaembed.names.notes.memos import memo_after, memo_before, opens_with_label
from alphaembed.names.notes.people import introduces_person, may_be_person
from alphaembed.names.notes.pieces import Piece
from alphaembed.names.notes.renaming import cut_at_renaming
from alphaembed.names.notes.roles import Role, Tagged
from alphaembed.names.notes.sites import is_section_of, may_be_site
from alphaembed.names.notes.words import ends_with, pattern_of, words_of

_SHORT_NUMBER, _PARTY_LABEL = pattern_of("short number"), pattern_of("party label")
_ROW_NUMBER, _ROW_NUMBER_IN_WORDS = pattern_of("row number"), pattern_of("row number in words")
# Programs join a name and its code with one of these.
_FIELD_DELIMITERS = ("_", "|")
_SHORTEST_DELIMITED_CODE = 3


def tag_pieces(pieces: list[Piece]) -> list[Tagged]:
    """Everything in the cell, in order. A piece that holds both a name and a note comes back in parts."""
    tagged: list[Tagged] = []
    for piece in pieces:
        follows_name = any(each.piece.is_complete for each in tagged)
        for part in cut_at_renaming(piece, follows_name):
            if part.role != Role.KEPT:
                tagged.append(part)
            elif _is_note(part.piece, tagged):
                tagged.append(Tagged(part.piece, Role.NOTE))
            else:
                tagged += _cut_off_memos(part.piece)
    if len(tagged) > 1:
        revise(tagged)
    return tagged


def _cut_off_memos(piece: Piece) -> list[Tagged]:
    after = memo_after(piece)
    name = piece.cut(0, after.begin - piece.begin) if after else piece
    parts = []
    if before := memo_before(name, has_memo_after=after is not None):
        name = name.cut(before.end - name.begin)
        is_sure = _surely_ends_at_name(before, name, has_memo_after=after is not None)
        parts.append(Tagged(before, Role.NOTE if is_sure else Role.POSSIBLE_NOTE))
    parts.append(Tagged(name, Role.KEPT))
    if after:
        parts.append(Tagged(after, Role.NOTE))
    return parts


def _surely_ends_at_name(memo: Piece, name: Piece, has_memo_after: bool) -> bool:
    """The name surely begins at a place, after a code, or after a whole word if a memo follows it too.

    It does in 付杭州青砚食品厂货款, but not in 付家庄食品厂货款.
    """
    follows_code = memo.text.isascii() and name.is_complete
    return name.starts_with_place or follows_code or (has_memo_after and len(memo.text) > 1)


def _is_note(piece: Piece, earlier: list[Tagged]) -> bool:
    """Whether the whole piece is one. The first rule that applies decides."""
    # The last piece that was kept, and the note just before this piece, if there are such.
    name = next((each.piece for each in reversed(earlier) if each.role == Role.KEPT), None)
    note = earlier[-1].piece if earlier and earlier[-1].role == Role.NOTE else None

    if _is_detail(piece, name, note, earlier):
        return True
    if piece.text in words_of("status"):
        return name is not None or piece.is_bracketed
    if _SHORT_NUMBER.fullmatch(piece.text):
        # A row's number or a ledger's account may lead. After a name, a short number tells two parties apart.
        return name is None or _is_code_or_rate(piece)
    if name is None:
        if _is_party_label(piece) or _is_row_number(piece):
            return True
    elif is_section_of(name, piece) or may_be_site(piece):
        return False
    elif note and may_be_person(piece.text) and introduces_person(note.text):
        return True
    return evidence_in(piece.text) >= Evidence.WEAK


def _is_detail(piece: Piece, name: Piece | None, note: Piece | None, earlier: list[Tagged]) -> bool:
    """Anything after 联系人： is a detail, and ordinary words after 备注：. The 万象城 of 门店：万象城 is not.

    No label makes a detail of a company, unless that is a bank.
    """
    if piece.is_limited and not piece.is_bank:
        return False
    if name and opens_with_label(piece):
        return True
    if note is None:
        return False
    if ends_with(note.text, "code label") and piece.text.isascii():
        return True
    if ends_with(note.text, "detail") or (note.is_label and note.text.split()[-1] in words_of("detail")):
        return note.is_label or name is not None
    if note.is_label and ends_with(note.text, "comment"):
        return evidence_in(piece.text) >= Evidence.ORDINARY
    return name is not None and _continues_address(piece, earlier)


def _continues_address(piece: Piece, earlier: list[Tagged]) -> bool:
    """An address goes on over spaces.

    The 青砚园 of 地址：杭州 青砚园 is part of it, but a 青砚店 there is an outlet.
    """
    labels = [each.piece.text for each in earlier if each.piece.is_label]
    return bool(labels) and ends_with(labels[-1], "address label") and piece.before == " " and not piece.is_shop


def _is_code_or_rate(number: Piece) -> bool:
    """The numbers of X_102 and X 13% are; that of X（102） is not."""
    is_code = len(number.text) >= _SHORTEST_DELIMITED_CODE and number.before.strip() in _FIELD_DELIMITERS
    return is_code or number.after.startswith("%")


def _is_party_label(piece: Piece) -> bool:
    """The 中标方 of 中标方：X is one. Without the colon it is not."""
    return piece.is_label and bool(_PARTY_LABEL.fullmatch(piece.text))


def _is_row_number(piece: Piece) -> bool:
    """No.16 and 十二、 number the rows of a list. Without its 、, 十二 may be a brand."""
    is_in_words = piece.after.startswith("、") and _ROW_NUMBER_IN_WORDS.fullmatch(piece.text)
    return bool(is_in_words or _ROW_NUMBER.fullmatch(piece.text))
