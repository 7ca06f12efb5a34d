"""Finds the words that give a party a second name, such as 原名 and 更名为."""

import re
from typing import NamedTuple

from alphaembed.names.notes.evidence import Evidence, evidence_in
from alphaembed.names.notes.pieces import Piece
from alphaembed.names.notes.roles import Role, Tagged
from alphaembed.names.notes.words import expand, pattern_of, words_of

_PHRASES = {Role.BEFORE_FORMER_NAME: pattern_of("former name"), Role.BEFORE_PRESENT_NAME: pattern_of("present name")}
_RENAMED_FROM = pattern_of("renamed from")
_MARK = re.compile(expand("<former mark>|<present mark>"))
# Most pieces have none of these, and are spared the slower patterns.
_RENAMING_SIGN = re.compile(expand("<renaming sign>|[a-z]"))
_SHORTEST_OTHER_NAME = 6


class _Renaming(NamedTuple):
    begin: int
    end: int
    role: Role


def cut_at_renaming(piece: Piece, follows_name: bool) -> list[Tagged]:
    """Cut at the words that introduce another name: 原名X, X公司更名为Y公司, X Inc formerly Y Inc.

    `follows_name` says that an earlier piece of the cell is a complete name.
    """
    if not _RENAMING_SIGN.search(piece.text):
        return [Tagged(piece, Role.KEPT)]
    if around := _RENAMED_FROM.fullmatch(piece.text):
        begin, end = around.span("former")
        roles = Role.BEFORE_FORMER_NAME, Role.KEPT, Role.NOTE
    elif renaming := _find_phrase(piece) or _find_mark(piece, follows_name):
        begin, end = renaming.begin, renaming.end
        roles = Role.KEPT, renaming.role, Role.KEPT
    else:
        return [Tagged(piece, Role.KEPT)]
    parts = piece.cut(0, begin), piece.cut(begin, end), piece.cut(end)
    return [Tagged(part, role) for part, role in zip(parts, roles, strict=True) if part.text]


def _find_phrase(piece: Piece) -> _Renaming | None:
    """A phrase opens the piece or follows a name, perhaps behind known words, and something comes after it.

    X公司于2019年更名为Y公司 has one. The bracket of X公司（已更名） has none.
    """
    for role, pattern in _PHRASES.items():
        for phrase in pattern.finditer(piece.text):
            begin = max((end for end in piece.endings() if end <= phrase.start()), default=0)
            introduces_something = phrase.end() < len(piece.text) or not piece.closes_bracket
            if introduces_something and evidence_in(piece.text[begin : phrase.start()]) != Evidence.UNKNOWN:
                return _Renaming(begin, phrase.end(), role)
    return None


def _find_mark(piece: Piece, follows_name: bool) -> _Renaming | None:
    """A lone 原 or 现 is enough by itself or before a whole name: in X（原：Y）, but not in X（原油销售有限公司）."""
    for begin in (0, *piece.endings()):
        mark = _MARK.match(piece.text, begin)
        if not mark or piece.cut(begin, begin + 2).is_place:  # 原阳 is a county
            continue
        rest = piece.cut(mark.end())
        is_set_off = not rest.text and bool(piece.after) and not piece.closes_bracket
        may_be_second_name = begin > 0 or follows_name or piece.is_bracketed
        if is_set_off or (may_be_second_name and mark[0] in words_of("attached mark") and _is_whole_name(rest)):
            role = Role.BEFORE_PRESENT_NAME if mark[0] in words_of("present mark") else Role.BEFORE_FORMER_NAME
            return _Renaming(begin, mark.end(), role)
    return None


def _is_whole_name(rest: Piece) -> bool:
    """It is even without its first character, which may make a word with the mark.

    青砚澜软件有限公司 is whole; the 野科技有限公司 of 原野科技有限公司 is not.
    """
    if len(rest.text) < _SHORTEST_OTHER_NAME or not rest.is_complete or rest.is_bracketed:
        return False
    return rest.starts_with_place or (rest.is_limited and rest.cut(1).has_brand)
