"""Finds the parts of a name that could be whole names themselves, for when the rest of it is not recognised."""

import re
from collections.abc import Iterator
from itertools import pairwise

from alphaembed.names.notes.pieces import Piece

_EXCHANGE_MARK = re.compile("[a-z]{1,3}")
_NUMBER_AFTER_LATIN = re.compile(r"(?<=[a-z.])[ #_-]+[0-9]+$")


def possible_names(name: list[Piece]) -> Iterator[tuple[Piece, list[Piece]]]:
    """Each such part, with all the other parts. X有限公司（越南） has one, and X有限公司 上海分公司 has none."""
    # A branch is not its head office.
    if (name[-1].is_branch and not name[-1].is_limited) or (len(name) == 1 and _is_one_name(name[0])):
        return
    parts = [part for piece in name for part in _cut_between_names(piece)]
    first, last = parts[0], parts[-1]
    if first is last or _may_be_exchange_mark(last, first) or _is_own_unit(last):
        return
    for part in parts:
        others = [other for other in parts if other is not part]
        ends_as_name = _may_be_first_name(part, last) if part is first else _may_be_later_name(part)
        starts_as_name = (part.has_brand or part.starts_with_place) and not part.is_place
        if ends_as_name and starts_as_name and not _is_left_to_ranker(part, others):
            yield part, others


def _is_one_name(piece: Piece) -> bool:
    """It ends only once, and any place in it comes first.

    上海青砚有限公司 is one name; 澜石上海青砚有限公司 may not be.
    """
    ends_once = piece.is_complete and piece.company_endings() in ((), (len(piece.text),))
    return ends_once and piece.first_place() <= 0


def _cut_between_names(piece: Piece) -> Iterator[Piece]:
    """Cut where a name ends, before a number that ends a Latin name, and before a place that starts a name."""
    cuts = {0, len(piece.text), *_ends_of_names(piece)}
    if number := _NUMBER_AFTER_LATIN.search(piece.text):
        cuts.add(number.start())
    for begin, end in pairwise(sorted(cuts)):
        part = piece.cut(begin, end)
        place = part.first_place()
        if place > 0 and _is_whole_company(company := part.cut(place)):
            yield part.cut(0, place)
            yield company
        elif part.text:
            yield part


def _ends_of_names(piece: Piece) -> list[int]:
    """After each legal form that no branch follows. Without a legal form, after the last ending that leaves a rest."""
    forms = piece.company_endings()
    if not forms:
        return [] if piece.is_complete else list(piece.endings()[-1:])
    if piece.text.isascii():  # Co., Ltd is one legal form in two words
        forms = forms[-1:]
    return [end for end, next_end in pairwise([*forms, len(piece.text)]) if not piece.cut(end, next_end).is_branch]


def _is_whole_company(piece: Piece) -> bool:
    """上海青砚有限公司 is; 上海分公司 and 上海有限公司 are not."""
    return piece.is_complete and piece.has_brand and not (piece.is_branch or piece.is_bracketed)


def _may_be_exchange_mark(last: Piece, first: Piece) -> bool:
    """The ranker knows a stock exchange's marks. The U of 青砚科技-U may be one; that of 青砚有限公司-U is not."""
    is_short_name = not (first.is_limited or first.text.isascii())
    return bool(_EXCHANGE_MARK.fullmatch(last.text)) and is_short_name and not last.is_bracketed


def _is_own_unit(last: Piece) -> bool:
    """It is complete and runs on from a name: the 幼儿园 of X公司幼儿园, but not that of X公司 幼儿园."""
    return last.is_complete and not (last.before or last.is_limited or last.starts_with_place)


def _may_be_first_name(first: Piece, last: Piece) -> bool:
    """The 青砚 of 青砚 万象城 may be a name. That of 青砚 精密机械厂 is only the start of one."""
    return first.is_complete or last.is_bracketed or not last.is_complete


def _may_be_later_name(part: Piece) -> bool:
    """After other text, 澜石有限公司 and 上海澜石机械厂 may be names.

    澜石机械厂 may be a unit of what comes before it.
    """
    return part.is_limited or (part.is_complete and part.starts_with_place)


def _is_left_to_ranker(part: Piece, others: list[Piece]) -> bool:
    """The ranker judges a place before a name and a legal form after it: 上海 X and X（集团）, but not X（上海）."""
    return all(other.is_form or (other.is_place and other.begin < part.begin) for other in others)
