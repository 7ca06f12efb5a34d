"""Finds a memo: a note that runs into a name with no punctuation between them, as in 收X有限公司退款."""

from collections.abc import Iterator
from functools import cache

from alphaembed.names.notes.evidence import FORMAT, Evidence, evidence_in, known_words
from alphaembed.names.notes.people import may_be_person
from alphaembed.names.notes.pieces import Piece
from alphaembed.names.notes.sites import is_section_of, may_be_site
from alphaembed.names.notes.words import (
    LONGEST_WORD,
    chinese_words_of,
    ends_with,
    is_department,
    pattern_of,
    starts_with,
    words_of,
)

_END_OF_PART, _SERIAL_NUMBER = pattern_of("end of a part"), pattern_of("serial number")
_LONGEST_ROW_NUMBER = 2


def memo_after(piece: Piece) -> Piece | None:
    """The 货款 of X厂货款 is one; the 幼儿园 of X公司幼儿园 is not."""
    for end in _possible_ends_of_name(piece):
        name, rest = piece.cut(0, end), piece.cut(end)
        if not rest.text or _is_somebody_else(rest) or is_section_of(name, rest) or may_be_site(rest):
            continue
        # A percent sign is punctuation, so it is not in the piece, but it makes a number a rate.
        evidence = evidence_in(rest.text + "%" if rest.after.startswith("%") else rest.text)
        if evidence == Evidence.STRONG:
            return rest
        # Only a legal form surely ends the name. Any other ending might be in the middle of one.
        if end in piece.company_endings() and (evidence == Evidence.WEAK or opens_with_label(rest)):
            return rest
    return None


def _possible_ends_of_name(piece: Piece) -> list[int]:
    """In order, and short of the end of the piece."""
    endings = piece.endings()
    if not endings:
        return []
    ends_of_parts = (found.end() for found in _END_OF_PART.finditer(piece.text, endings[0]))
    return sorted({*endings, *ends_of_parts} - {len(piece.text)})


def _is_somebody_else(rest: Piece) -> bool:
    """What follows the name in X的供应商, X经销商 and X幼儿园 is another party. In X货款 it is not."""
    if rest.is_complete and rest.text not in known_words():
        return True
    runs_on = not (rest.before or rest.is_label)
    return starts_with(rest.text, "possessive") or (runs_on and ends_with(rest.text, "dealer ending"))


def opens_with_label(piece: Piece) -> bool:
    """联系人张伟 does, with no colon. 手机城 does not, because a telephone's label is followed by a number."""
    if not starts_with(piece.text, "detail") or piece.is_complete:
        return False
    label = next(word for word in chinese_words_of("detail") if piece.text.startswith(word))
    return ends_with(label, "label of words") or piece.text[len(label) :].isascii()


def memo_before(piece: Piece, has_memo_after: bool) -> Piece | None:
    """The 网银转账 of 网银转账X有限公司 is one; the 收 of 收藏品有限公司 is not."""
    ends, place = _ends_of_opening_memo(piece.text), piece.first_place()
    if place > 0 and _is_memo_before_place(piece.text[:place], has_memo_after):
        ends.append(place)
    # A place is the likeliest start of a name, so the memos that end at one are tried first.
    for end in sorted(ends, key=lambda end: not piece.cut(end).starts_with_place):
        splits_a_number = piece.text[end - 1 : end + 1].isdigit()
        if not splits_a_number and _leaves_a_name(piece.text[:end], piece.cut(end), has_memo_after):
            return piece.cut(0, end)
    return None


def _is_memo_before_place(memo: str, has_memo_after: bool) -> bool:
    """Where a place shows the start of the name, a memo may have any known words.

    计提上海X公司仓储费 and ②上海X公司 open with one. 化工部湖南X厂 is all one name.
    """
    if memo.isdigit():
        return len(memo) <= _LONGEST_ROW_NUMBER
    if is_department(memo) or may_be_person(memo):
        return False
    if has_memo_after:
        return evidence_in(memo) >= Evidence.WEAK
    return (ends_with(memo, "bookkeeping") or ends_with(memo, "verb")) and evidence_in(memo) == Evidence.STRONG


def _leaves_a_name(memo: str, rest: Piece, has_memo_after: bool) -> bool:
    """Whether the rest is a name in its own right. In 转账上海青砚有限公司 it is; in 转账上海有限公司 it is not."""
    if rest.is_bracketed:
        return False
    is_whole_word = len(memo) > 1
    if rest.starts_with_place:
        return rest.has_own_words and (rest.is_complete or has_memo_after or (is_whole_word and rest.has_brand))
    # One character before a place is the end of a brand, not the start of a name.
    if not rest.has_brand or rest.has_place_at(1):
        return False
    return is_whole_word or (has_memo_after and memo in words_of("plain verb"))


def _ends_of_opening_memo(text: str) -> list[int]:
    """Where a memo that opens this text could end, the furthest first: after 网银转账, 收 or 31571.

    With no punctuation to go by, only codes and words of bookkeeping count.
    """
    if text[:1] not in _memo_initials() and not text[:1].isascii():
        return []
    ends: set[int] = set()
    pending = [(0, False)]
    while pending:
        at, after_verb = pending.pop()
        if at < len(text):
            steps = list(_memo_words_at(text, at, after_verb))
            pending += [(end, is_verb) for end, is_verb in steps if end not in ends]
            ends.update(end for end, _ in steps)
    return sorted(ends, reverse=True)


def _memo_words_at(text: str, at: int, after_verb: bool) -> Iterator[tuple[int, bool]]:
    """Where each ends, and whether the last word is then a verb.

    No verb follows a verb: in 付转运通, 转 is the brand's.
    """
    if code := FORMAT.match(text, at) or _SERIAL_NUMBER.match(text, at):
        yield code.end(), False
    if at and not text[at].isalnum():
        yield at + 1, after_verb
    verbs, auxiliaries, known = words_of("verb"), words_of("auxiliary"), known_words()
    for end in range(at + 1, min(at + LONGEST_WORD, len(text)) + 1):
        word = text[at:end]
        if word in verbs:
            if not after_verb:
                yield end, True
        elif not word.isascii() and (word in auxiliaries or known.get(word) == Evidence.STRONG):
            yield end, False


@cache
def _memo_initials() -> frozenset[str]:
    titles = ("verb", "auxiliary", "bookkeeping", "detail", "comment")
    return frozenset(word[0] for title in titles for word in words_of(title))
