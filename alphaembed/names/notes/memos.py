"""Finds a note that runs into a name with no punctuation between them: 收X有限公司退款."""

import re
from functools import cache

from alphaembed.names.notes.evidence import FORMS, evidence_in
from alphaembed.names.notes.people import may_be_person
from alphaembed.names.notes.pieces import Piece
from alphaembed.names.notes.sites import is_section_of, may_be_site
from alphaembed.names.notes.words import LONGEST_WORD, Evidence, any_of, is_department, vocabulary, words_of

# After a name has ended, a section or a series of it may end too.
_END_OF_PART = re.compile("部|[0-9一二三四五六七八九十][期号]")
_SERIAL_NUMBER = re.compile("0[0-9]+(?![0-9])")
# The verbs that seldom open a brand. Others often do, as in 汇通达 and 转运通.
_PLAIN_VERBS = "收付退缴还"


def memo_after(piece: Piece) -> Piece | None:
    """The 货款 of X厂货款, but not the 幼儿园 of X公司幼儿园."""
    companies, endings = piece.company_endings(), piece.endings()
    parts = (found.end() for found in _END_OF_PART.finditer(piece.text, endings[0])) if endings else ()
    for end in sorted({*endings, *parts} - {len(piece.text)}):
        name, tail = piece.cut(0, end), piece.cut(end)
        if not tail.text or _is_somebody_else(tail) or is_section_of(name, tail) or may_be_site(tail):
            continue
        # A legal form surely ends the name. Any other ending might be in the middle of one.
        least = Evidence.WEAK if end in companies else Evidence.STRONG
        percent = "%" if tail.after.startswith("%") else ""
        if evidence_in(tail.text + percent) >= least or (end in companies and opens_with_label(tail)):
            return tail
    return None


def _is_somebody_else(tail: Piece) -> bool:
    """X的供应商 and X经销商 are somebody else, and so is whatever ends as an organisation does."""
    if tail.is_closed and tail.text not in vocabulary():
        return True
    return tail.text.startswith("的") or (tail.text.endswith("商") and not (tail.before or tail.is_label))


def opens_with_label(piece: Piece) -> bool:
    """联系人张伟 does, with no colon. 手机城 does not: a telephone's label is followed by a number."""
    if not piece.text.startswith(any_of("detail")) or piece.is_closed:
        return False
    label = max((word for word in any_of("detail") if piece.text.startswith(word)), key=len)
    return label.endswith(("人", "址", "行", "员", "称")) or piece.text[len(label) :].isascii()


def memo_before(piece: Piece, has_tail: bool) -> Piece | None:
    """The 网银转账 of 网银转账X有限公司. `has_tail` says that a memo follows the name as well."""
    ends = memo_ends(piece.text)
    ends += [
        place for place in piece.place_starts()[:1] if place and _is_memo_before_place(piece.text[:place], has_tail)
    ]
    for end in sorted(ends, key=lambda end: not piece.cut(end).starts_with_place):
        splits_a_number = piece.text[end - 1 : end + 1].isdigit()
        if not splits_a_number and _is_left_a_name(piece.cut(end), piece.text[:end], has_tail):
            return piece.cut(0, end)
    return None


def _is_memo_before_place(lead: str, has_tail: bool) -> bool:
    """Where a place shows the start of the name, a memo may have any known words: 计提上海X公司仓储费, ②上海X公司."""
    if lead.isdigit():
        return len(lead) <= 2
    if is_department(lead) or may_be_person(lead):  # 化工部湖南X厂 is one name
        return False
    if has_tail:
        return evidence_in(lead) >= Evidence.WEAK
    return lead.endswith((*any_of("bookkeeping"), *any_of("verb"))) and evidence_in(lead) == Evidence.STRONG


def _is_left_a_name(name: Piece, lead: str, has_tail: bool) -> bool:
    """Whether what follows the lead is a name in its own right."""
    if name.is_bracketed:
        return False
    if name.starts_with_place:
        return name.has_own_words and (name.is_closed or has_tail or (len(lead) > 1 and name.has_brand))
    # One character before a place is the end of a brand, not the start of a name.
    has_brand = name.has_brand and 1 not in name.place_starts()
    return has_brand and (len(lead) > 1 or (has_tail and lead in _PLAIN_VERBS))


def memo_ends(text: str) -> list[int]:
    """Where a memo that opens this text could end, the furthest first: 网银转账, 收, 31571.

    With no punctuation to go by, only words of bookkeeping count. The 收 of 爱回收 and the 转 of 转转 are in brands.
    """
    if text[:1] not in _memo_initials() and not text[:1].isascii():
        return []
    ends: set[int] = set()
    pending = [(0, False)]
    while pending:
        at, after_verb = pending.pop()
        if at >= len(text):
            continue
        form = FORMS.match(text, at) or _SERIAL_NUMBER.match(text, at)
        steps = [(form.end(), False)] if form else []
        if at and not text[at].isalnum():
            steps.append((at + 1, after_verb))
        for end in range(at + 1, min(at + LONGEST_WORD, len(text)) + 1):
            word = text[at:end]
            if word in words_of("verb"):
                steps += [] if after_verb else [(end, True)]
            elif not word.isascii() and (vocabulary().get(word) == Evidence.STRONG or word in words_of("auxiliary")):
                steps.append((end, False))
        pending += [step for step in steps if step[0] not in ends]
        ends.update(end for end, _ in steps)
    return sorted(ends, reverse=True)


@cache
def _memo_initials() -> frozenset[str]:
    sections = ("verb", "auxiliary", "bookkeeping", "detail", "comment")
    return frozenset(word[0] for section in sections for word in words_of(section))
