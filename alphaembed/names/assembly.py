"""Assembles a cell's pieces into names, each with the branches, places and numbers that belong to it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum

from alphaembed.names.pieces import Piece

# Whether some words are of the sort that listed names are made of.
NameLike = Callable[[str], bool]
_FULL_NAME = 7
_WITHIN_NAMES = ("", " ", "-", "--", "—")
_BETWEEN_NAMES = re.compile(r"[/;、,|\n]")
_SCHOOL = re.compile("(?:[中小]学?|校)$")


class Trust(IntEnum):
    # A party that the cell only speaks of. It can contest a match but never make one.
    MENTIONED = 0
    # Nothing but the list can say that the name ends here, so it must be listed exactly.
    GUESSED = 1
    LIKELY = 2
    SURE = 3


@dataclass(slots=True)
class Name:
    pieces: list[Piece]
    # Positions among the cell's pieces.
    first: int
    last: int
    trust: Trust = Trust.SURE
    # Words before it and after it that may be part of it after all.
    lead: list[Piece] = field(default_factory=list)
    tail: list[Piece] = field(default_factory=list)
    # What introduces it, such as 原名 or 付款人.
    label: Piece | None = None
    # Whether a memo runs on from it.
    runs_on: bool = False
    is_informal: bool = False

    @property
    def is_limited(self) -> bool:
        return any(piece.is_limited for piece in self.pieces)

    @property
    def is_bank(self) -> bool:
        return any(piece.is_bank for piece in self.pieces)

    @property
    def is_renamed(self) -> bool:
        return bool(self.label and self.label.is_renaming)

    @property
    def is_full(self) -> bool:
        size = sum(len(piece.folded) for piece in self.pieces)
        return size >= _FULL_NAME or self.is_limited or self.is_renamed or self.pieces[0].has_place

    def doubt(self, trust: Trust) -> None:
        self.trust = min(self.trust, trust)


def formal_names(pieces: list[Piece], name_like: NameLike) -> list[Name]:
    """The names that end as organisations do."""
    names: list[Name] = []
    for at, piece in enumerate(pieces):
        latest = names[-1] if names else None
        adjacent = bool(latest and latest.last == at - 1 and not latest.runs_on)
        label = pieces[at - 1] if at and (pieces[at - 1].is_label or pieces[at - 1].is_renaming) else None
        end = 0 if piece.is_label and not piece.is_limited else piece.name_end()
        if latest and adjacent and _qualifies(piece):
            latest.pieces.append(piece)
            latest.last = at
        elif latest and end and not label and _is_part(piece.cut(0, end), latest):
            part = piece.cut(0, end)
            if part.is_branch or part.is_limited or (adjacent and (part.has_last_word or not latest.is_limited)):
                latest.pieces.append(part)
                latest.last = at
                _cut_tail(latest, piece, end, name_like)
        elif end:
            names.append(_begin_name(pieces, at, end, names, label, name_like))
            _cut_tail(names[-1], piece, end, name_like)
        elif latest and adjacent and _is_campus(latest, piece, name_like):
            latest.pieces.append(piece)
            latest.last = at
    return names


def _qualifies(piece: Piece) -> bool:
    """A place, a number or a legal form says which organisation is meant. An address does not."""
    place = piece.cut(0, len(piece.folded.removesuffix("办")))
    return piece.is_ordinal or not piece.classes.strip("f") or (place.is_place and not piece.is_label)


def _is_campus(name: Name, piece: Piece, name_like: NameLike) -> bool:
    """A school's 部 is a section, and a short word that the list knows may be a campus without its 校区."""
    last = name.pieces[-1].folded
    if piece.folded.endswith("部") and _SCHOOL.search(last):
        return True
    return (
        last.endswith(tuple("学校院园中小"))
        and 2 <= len(piece.folded) <= 4
        and not piece.is_memo
        and name_like(piece.folded)
    )


def _is_part(piece: Piece, name: Name) -> bool:
    """Whether a piece that ends like an organisation goes on with the name before it."""
    if (piece.is_own_bank if name.is_bank else piece.is_bank) or (piece.is_limited and name.is_limited):
        return False
    if not piece.stands_alone:
        return True
    if piece.is_limited or piece.name_begin()[1]:
        return False
    if piece.is_branch or piece.is_bank or not piece.has_brand or not piece.classes.startswith(("P", "C")):
        return True
    return not (_BETWEEN_NAMES.search(piece.before) or (piece.is_bracketed and _is_peer(piece, name)))


def _is_peer(piece: Piece, name: Name) -> bool:
    """Two schools or two hospitals, each with a place of its own."""
    alike = piece.folded[-2:] == name.pieces[-1].folded[-2:] or piece.folded[-1] == name.pieces[-1].folded[-1] == "厂"
    return alike and piece.has_place and not name.is_limited


def _cut_tail(name: Name, piece: Piece, end: int, name_like: NameLike) -> None:
    """Words that run on from a name, and are no memo, could be a branch that has lost its last word."""
    tail = piece.cut(end)
    name.runs_on = bool(tail.folded)
    # A bank's departments have bank codes of their own.
    is_part = tail.is_department if name.is_bank else _is_campus(name, tail, name_like)
    if not tail.folded or (tail.is_memo and not is_part):
        if tail.is_department:
            name.trust, name.tail = min(name.trust, Trust.LIKELY), [tail]
        return
    is_open = name.is_bank and not name.pieces[-1].is_branch
    if is_part or (not tail.is_latin and (is_open or len(tail.folded) == 1 or name_like(tail.folded))):
        name.pieces.append(tail)
    else:
        name.trust, name.tail = min(name.trust, Trust.GUESSED), [tail]


def _begin_name(
    pieces: list[Piece], at: int, end: int, names: list[Name], label: Piece | None, name_like: NameLike
) -> Name:
    """The name that ends in this piece, reaching back as far as it needs to. It may absorb the last of `names`."""
    floor = names[-1].last + 1 if names else 0
    first = at
    while first > floor and not pieces[first - 1].is_label and _reaches_back(pieces, first, at):
        first -= 1
    name = Name([*pieces[first:at], pieces[at].cut(0, end)], first, at, label=label if first == at else None)
    head, previous = name.pieces[0], pieces[first - 1] if first else None
    begin, linked = head.name_begin()
    if begin and (linked or not head.cut(begin).has_place or not name_like(head.folded[:begin])):
        name.label, name.pieces[0] = head.cut(0, begin), head.cut(begin)
        if not linked:
            between_memos = end < len(pieces[at].folded) and pieces[at].cut(end).is_memo
            name.lead, name.trust = [head.cut(0, begin)], Trust.LIKELY if between_memos else Trust.GUESSED
    elif names and not label and names[-1].last == first - 1 and _may_head(names[-1], name):
        names[-1].trust = Trust.MENTIONED
        name.lead, name.trust = names[-1].pieces, Trust.GUESSED
    elif names and not label and names[-1].last == first - 1 and _heads(names[-1], name):
        parent = names.pop()
        if parent.pieces[-1].is_branch and not parent.pieces[0].is_bank:
            name.pieces += parent.pieces
        else:
            name.lead, name.first = parent.pieces, parent.first
            name.doubt(Trust.LIKELY if head.has_place else Trust.GUESSED)
    elif previous and first > floor and not label and not previous.is_bracketed and "d" not in previous.classes:
        if head.is_outlet and not (previous.is_memo and head.has_brand):
            name.lead, name.trust = [previous], Trust.GUESSED
        elif not head.has_place and head.before in _WITHIN_NAMES:
            is_note = previous.is_memo or previous.is_bank or not name_like(previous.folded)
            name.lead, name.trust = [previous], Trust.LIKELY if is_note else Trust.GUESSED
    return name


def _reaches_back(pieces: list[Piece], first: int, last: int) -> bool:
    head, previous = pieces[first], pieces[first - 1]
    if all(piece.is_place or not (piece.stands_alone or piece.is_bank) for piece in pieces[first : last + 1]):
        return True
    if head.has_place:
        return previous.is_place and head.before == " "
    joined = head.before in ("·", ".", "•") and "d" not in previous.classes
    return joined or previous.is_place or (previous.has_place and head.before in (*_WITHIN_NAMES, *'、“”"'))


def _may_head(earlier: Name, name: Name) -> bool:
    """After a slash, a factory or a school may be another party, or else the first one's own."""
    head = name.pieces[0]
    return not (name.is_limited or name.is_bank or earlier.is_bank or _is_peer(head, earlier)) and earlier.is_full


def _heads(earlier: Name, name: Name) -> bool:
    """Whether the earlier name is the group or body that this company goes by, or just the writer's own unit."""
    if earlier.is_limited or earlier.runs_on or not name.is_limited or earlier.is_bank:
        return False
    head = name.pieces[0]
    last = earlier.pieces[-1]
    if last.folded.endswith("集团") or (last.is_branch and len(last.folded) <= _FULL_NAME):
        return not head.is_bracketed
    return not (head.has_place or head.is_bracketed or _BETWEEN_NAMES.search(head.before))


def informal_name(pieces: list[Piece], others: list[Name]) -> list[Name]:
    """A brand and a trade, or else the only words that are neither in brackets, nor a label, nor a code."""
    taken = {at for other in others for at in range(other.first, other.last + 1)}
    free = [
        at
        for at, piece in enumerate(pieces)
        if at not in taken
        and not (piece.is_bracketed or piece.is_label)
        and re.search("x|aaa", piece.classes)
        and "ddd" not in piece.classes
    ]
    traded = [
        at for at in free if re.fullmatch("([PC]p+)*(x{2,4}|Cp+x?)[tf]+", pieces[at].classes) and not pieces[at].is_bank
    ]
    chosen = traded or ([] if others else free)
    if len(chosen) != 1:
        return []
    first = last = chosen[0]
    while first and (
        pieces[first - 1].is_place
        or (pieces[first - 1].has_brand and not pieces[first].before.strip() and first - 1 in free)
    ):
        first -= 1
    while last + 1 < len(pieces) and (_qualifies(pieces[last + 1]) or not pieces[last + 1].classes.strip("tf")):
        last += 1
    whole = [] if others else pieces
    return [
        Name(pieces[first : last + 1], first, last, Trust.LIKELY, whole[:first], whole[last + 1 :], is_informal=True)
    ]
