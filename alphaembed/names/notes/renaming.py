"""Finds the words that give a party a second name, such as 原名 and 更名为."""

import re

from alphaembed.names.notes.evidence import evidence_in
from alphaembed.names.notes.pieces import Piece
from alphaembed.names.notes.roles import Peeled, Role

_A_NAME = "(?:公司|单位|企业|工商|注册|客户|供应商)?(?:名称|名字|全称|抬头|户?名)[为是叫]?"
_FORMER_NAME = re.compile(
    f"(?:原来?|[旧老]|曾经?|历史|(?:[变更改][更名]|股改)?前的?)用?{_A_NAME}|曾用|前身[为是]?|[原旧前又别][称叫]|[又别]名|原为"
    "|(?:[变更改][更名]|以|之)前[为是叫]|[变更改][更名]前$|[更改]名自"
    "|(?<![a-z])(?:(?:formerly|previously)(?: known as| named| called)?|[fad]/?[kb]/?a|former name|old name)(?![a-z/])"
)
_PRESENT_NAME = re.compile(
    f"(?:现在?|新|[变更改][更名]后的?)用?{_A_NAME}|现在?[称为叫]|(?:名称)?(?:更名|改名)[为成后]?(?!而来|称)|变更(?:[为成]|后$)"
    "|(?<![a-z])(?:now known as|renamed(?: to| as)?|n/?k/?a|new name)(?![a-z/])"
)
# Every one of these wordings has such a character, and most pieces have none.
_MAY_RENAME = re.compile("[名称原旧现新前曾更a-z]")
_RENAMING_CHARACTER = re.compile("即?原|[旧现新]")
_RENAMED_FROM = re.compile("(由原?|系)(.{6,}?)(?:更名|改名|变更)(?:而来|名称)?")
_SHORTEST_OTHER_NAME = 6


def cut_at_renaming(piece: Piece, follows_name: bool) -> list[Peeled]:
    """At the words that introduce another name: 原名：X, X公司更名为Y公司, X Inc formerly Y Inc."""
    if not _MAY_RENAME.search(piece.text):
        return [Peeled(piece, Role.KEPT)]
    parts = [(piece, Role.KEPT)]
    if found := _RENAMED_FROM.fullmatch(piece.text):
        begin, end = found.span(2)
        parts = [
            (piece.cut(0, begin), Role.FORMER_NAME),
            (piece.cut(begin, end), Role.KEPT),
            (piece.cut(end), Role.NOTE),
        ]
    elif renaming := _find_renaming(piece, follows_name):
        begin, end, role = renaming
        parts = [(piece.cut(0, begin), Role.KEPT), (piece.cut(begin, end), role), (piece.cut(end), Role.KEPT)]
    return [Peeled(*part) for part in parts if part[0].text]


def _find_renaming(piece: Piece, follows_name: bool) -> tuple[int, int, Role] | None:
    """They open a piece or follow a name, perhaps behind a few ordinary words: X公司于2019年更名为Y公司."""
    starts = [0, *piece.endings()]
    for role, pattern in ((Role.FORMER_NAME, _FORMER_NAME), (Role.PRESENT_NAME, _PRESENT_NAME)):
        for found in pattern.finditer(piece.text):
            begin = max(start for start in starts if start <= found.start())
            introduces = found.end() < len(piece.text) or not piece.closes_bracket
            if introduces and evidence_in(piece.text[begin : found.start()]):
                return begin, found.end(), role
    # One character is enough only by itself or before a whole name, which the 油销售有限公司 of 原油… is not.
    for begin in starts:
        marker = _RENAMING_CHARACTER.match(piece.text, begin)
        if marker and not piece.cut(begin, begin + 2).is_place:  # 原阳 is a county
            rest, role = piece.cut(marker.end()), Role.PRESENT_NAME if marker[0] in "现新" else Role.FORMER_NAME
            is_name = len(rest.text) >= _SHORTEST_OTHER_NAME and rest.is_closed and marker[0][-1] in "原现"
            has_brand = rest.is_limited and rest.cut(1).has_brand
            introduces = is_name and not rest.is_bracketed and (rest.starts_with_place or has_brand)
            is_placed = begin or follows_name or piece.is_bracketed
            if (introduces and is_placed) or not (rest.text or piece.closes_bracket or not piece.after):
                return begin, marker.end(), role
    return None
