"""Sorts the pieces of a cell into notes and the rest, cutting off any note that runs into a name."""

import re
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from alphaembed.names.notes.pieces import Piece
from alphaembed.names.notes.words import (
    Evidence,
    any_of,
    evidence_in,
    has_office_word,
    introduces_person,
    is_department,
    may_be_person,
    memo_ends,
    words_of,
)

_NUMBER = re.compile("[0-9]{1,4}")
# Chains number their outlets, so beside a shop only something as long as a telephone number is a code.
_OUTLET_NUMBER = re.compile(r"(?:[a-z ._#-]*[0-9]){1,6}[a-z]*|.*[路街道巷弄][0-9]+号.*")
_ACCOUNT_NUMBER = re.compile("(?:[0-9] ?){12,}")
# After a name has ended, a section or a series of it may end too.
_END_OF_PART = re.compile("部|[0-9一二三四五六七八九十][期号]")
_SCHOOL = re.compile("[中小学校院]$")
# After a name, letters and four digits are as likely to be an outlet's number, unless the letters say otherwise.
_OUTLET_CODE = re.compile("(?!v|s[0-9]|c[0-9]|gys|kh|sup|cus)[a-z]{1,5}[-_]?[1-9][0-9]{2,3}")
_PARTY_LABEL = re.compile(".{1,3}[人方商]|公司|企业|[原被]告")
# In a list, a serial number is followed by one of these, and a contact is set off by the others.
_AFTER_A_LEAD = tuple("、.)@|\\")
_A_NAME = "(?:公司|单位|企业|工商|注册|客户|供应商)?(?:名称|名字|全称|户?名)[为是叫]?"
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


class Role(Enum):
    # In a name, or else not recognised. Either way it is kept.
    KEPT = auto()
    NOTE = auto()
    # A note before the name that may as well be the name's first word, as the 付 of 付家庄食品厂 is.
    POSSIBLE_NOTE = auto()
    # It introduces another name of the same party.
    FORMER_NAME = auto()
    PRESENT_NAME = auto()


class Peeled(NamedTuple):
    piece: Piece
    role: Role


def peel(pieces: list[Piece]) -> list[Peeled]:
    """Everything in the cell, in order, with its role."""
    peeled: list[Peeled] = []
    for piece in pieces:
        for part in _cut_at_renaming(piece, follows_name=any(each.piece.is_closed for each in peeled)):
            peeled += [part] if part.role != Role.KEPT else _peel_piece(part.piece, peeled)
    if len(peeled) < 2:
        return peeled
    for rule in (
        _set_banks_aside,
        _keep_another_payee,
        _keep_what_tells_outlets_apart,
        _keep_what_is_inside_a_name,
        _judge_what_leads,
    ):
        rule(peeled)
    return peeled


def _cut_at_renaming(piece: Piece, follows_name: bool) -> list[Peeled]:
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
        if marker := _RENAMING_CHARACTER.match(piece.text, begin):
            rest, role = piece.cut(marker.end()), Role.PRESENT_NAME if marker[0] in "现新" else Role.FORMER_NAME
            is_name = len(rest.text) >= _SHORTEST_OTHER_NAME and rest.is_closed and marker[0][-1] in "原现"
            introduces = is_name and not rest.is_bracketed and (rest.starts_with_place or rest.cut(1).has_brand)
            is_placed = begin or follows_name or piece.is_bracketed
            if (introduces and is_placed) or not (rest.text or piece.closes_bracket or not piece.after):
                return begin, marker.end(), role
    return None


def _peel_piece(piece: Piece, earlier: list[Peeled]) -> list[Peeled]:
    name = next((each.piece for each in reversed(earlier) if each.role == Role.KEPT), None)
    if _is_value_of_label(piece, earlier, name) or _is_note(piece, name, earlier):
        return [Peeled(piece, Role.NOTE)]
    tail = _memo_after(piece)
    body = piece.cut(0, tail.begin - piece.begin) if tail else piece
    lead = _memo_before(body, has_tail=bool(tail))
    body = body.cut(lead.end - body.begin) if lead else body
    # A place to start the name, or a code or a whole word with a memo at the other end too, shows where it begins.
    is_sure = (
        (tail and lead and lead.text[1:]) or body.starts_with_place or (lead and lead.text.isascii() and body.is_closed)
    )
    parts = (lead, Role.NOTE if is_sure else Role.POSSIBLE_NOTE), (body, Role.KEPT), (tail, Role.NOTE)
    return [Peeled(part, role) for part, role in parts if part]


def _is_value_of_label(piece: Piece, earlier: list[Peeled], name: Piece | None) -> bool:
    """Anything after 联系人：, and ordinary words after 备注：. The 万象城 of 门店：万象城 is no such detail."""
    if piece.is_limited and not piece.is_bank:
        return False
    if not piece.is_label and earlier and earlier[-1].role == Role.NOTE and earlier[-1].piece.text.endswith("码"):
        if piece.text.isascii():  # whatever a code is called, its value follows
            return True
    details = any_of("detail")
    if name and _opens_with_label(piece):
        return True
    if not earlier or earlier[-1].role != Role.NOTE:
        return False
    previous = earlier[-1].piece
    if previous.text.endswith(details) or (previous.is_label and previous.text.split()[-1] in words_of("detail")):
        return previous.is_label or bool(name)
    if previous.is_label and previous.text.endswith(any_of("comment")):
        return evidence_in(piece.text) >= Evidence.ORDINARY
    # An address goes on over spaces.
    labels = [each.piece.text for each in earlier if each.piece.is_label]
    return bool(name and labels and labels[-1].endswith("地址") and piece.before == " " and not piece.is_shop)


def _opens_with_label(piece: Piece) -> bool:
    """联系人张伟 does, with no colon. 手机城 does not: a telephone's label is followed by a number."""
    if not piece.text.startswith(any_of("detail")) or piece.is_closed:
        return False
    label = max((word for word in any_of("detail") if piece.text.startswith(word)), key=len)
    return label.endswith(("人", "址", "行", "员", "称")) or piece.text[len(label) :].isascii()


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
    if name and (_is_section_of(name, piece) or _may_be_site(piece)):
        return False
    evidence = evidence_in(piece.text)
    after_note = bool(earlier) and earlier[-1].role == Role.NOTE and bool(name)
    if after_note and (may_be_person(piece.text) and introduces_person(earlier[-1].piece.text)):
        return True
    return evidence >= Evidence.WEAK


def _is_numbering(piece: Piece) -> bool:
    return piece.after.startswith("、") and not piece.text.strip("一二三四五六七八九十")


def _may_be_site(piece: Piece) -> bool:
    """After a name: a country's two letters, an outlet's code, or an office that is named for a place."""
    is_country_code = len(piece.text) == 2 and piece.text.isascii() and not piece.is_label
    is_local_office = piece.starts_with_place and is_department(piece.text)
    return is_country_code or is_local_office or bool(_OUTLET_CODE.fullmatch(piece.text))


def _is_section_of(name: Piece, piece: Piece) -> bool:
    """A school's 国际部 is a section, and a bank lists its departments. The 财务部 of either is still an office."""
    has_sections = _SCHOOL.search(name.text) or (name.is_bank and not piece.before)
    return bool(has_sections) and "部" in piece.text and not has_office_word(piece.text)


def _memo_after(piece: Piece) -> Piece | None:
    """The note that runs on from the end of a name: the 货款 of X厂货款, but not the 幼儿园 of X公司幼儿园."""
    companies = piece.company_endings()
    endings = piece.endings()
    parts = (found.end() for found in _END_OF_PART.finditer(piece.text, endings[0])) if endings else ()
    for end in sorted({*endings, *parts} - {len(piece.text)}):
        name, tail = piece.cut(0, end), piece.cut(end)
        # X的供应商 and X经销商 are somebody else.
        is_relation = tail.text.startswith("的") or (tail.text.endswith("商") and not (tail.before or tail.is_label))
        if tail.text and not (is_relation or _is_section_of(name, tail) or _may_be_site(tail)):
            is_detail = end in companies and _opens_with_label(tail)
            if is_detail or evidence_in(tail.text + "%" * tail.after.startswith("%")) >= (
                Evidence.WEAK if end in companies else Evidence.STRONG
            ):
                return tail
    return None


def _memo_before(piece: Piece, has_tail: bool) -> Piece | None:
    """The note that runs into a name. What is left must be a name in its own right."""
    ends = memo_ends(piece.text)
    ends += [place for place in piece.place_starts()[:1] if place <= 2 and piece.text[:place].isdigit()]  # ②上海…
    # Where a place shows the start of the name, the memo may have other words too: 计提上海X公司仓储费.
    for place in piece.place_starts()[:1]:
        lead = piece.text[:place]
        is_memo = has_tail or lead.endswith((*any_of("bookkeeping"), *any_of("verb")))
        if (
            is_memo
            and evidence_in(lead) >= (Evidence.WEAK if has_tail else Evidence.STRONG)
            and not is_department(lead)
        ):
            ends += [] if not place or may_be_person(lead) else [place]
    for end in sorted(ends, key=lambda end: not piece.cut(end).starts_with_place):
        name = piece.cut(end)
        in_code = piece.text[end - 1 : end + 1].isascii() and piece.text[end - 1 : end + 1].isdigit()
        # A lone verb may as well open a brand, such as 汇通达, unless a place or the rest of a memo says otherwise.
        if end == 1 and not (name.starts_with_place or (has_tail and piece.text[0] in "收付退缴")):
            continue
        # One character before a place is the end of a brand, not the start of a name.
        is_name = name.has_own_words if name.starts_with_place else name.has_brand and 1 not in name.place_starts()
        if (
            is_name
            and (name.is_closed or has_tail or (end > 1 and name.has_brand))
            and not (name.is_bracketed or in_code)
        ):
            return piece.cut(0, end)
    return None


def _kept(peeled: list[Peeled]) -> list[int]:
    return [at for at, each in enumerate(peeled) if each.role == Role.KEPT]


def _give_role(peeled: list[Peeled], at: int, role: Role) -> None:
    peeled[at] = peeled[at]._replace(role=role)


def _is_a_party(piece: Piece) -> bool:
    """Rather than a word or two that qualifies the bank beside it."""
    is_full = piece.is_closed and (piece.starts_with_place or len(piece.text) >= _SHORTEST_OTHER_NAME)
    return is_full or (piece.has_brand and piece.ends_in_trade and not piece.is_closed)


def _set_banks_aside(peeled: list[Peeled]) -> None:
    """A bank after a name, or before a company's, is where that party banks. Before a fund it is the custodian."""
    kept = _kept(peeled)
    if any(each.role in (Role.FORMER_NAME, Role.PRESENT_NAME) for each in peeled):
        return
    banks = [at for at in kept if peeled[at].piece.is_bank]
    banks += [at for at in kept if at - 1 in banks and peeled[at].piece.is_branch]
    others = {at: peeled[at].piece for at in kept if at not in banks}
    for bank in banks:
        follows_name = any(at < bank and _is_a_party(piece) for at, piece in others.items())
        if follows_name or any(piece.is_limited and piece.has_brand for piece in others.values()):
            _give_role(peeled, bank, Role.NOTE)
    # With a person or an account number, a bank is only where somebody who is not named has an account.
    if banks and not others:
        for at, (piece, _) in enumerate(peeled):
            is_account = _ACCOUNT_NUMBER.fullmatch(piece.text) and not peeled[at - 1].piece.is_label
            if is_account or (at < banks[0] and may_be_person(piece.text)):
                _give_role(peeled, at, Role.KEPT)


def _keep_another_payee(peeled: list[Peeled]) -> None:
    """In X有限公司 收款人：张伟, the money is for somebody else."""
    for at, ((label, _), (value, role)) in enumerate(pairwise(peeled), 1):
        if role == Role.NOTE and label.text.endswith(any_of("payee")) and may_be_person(value.text):
            _give_role(peeled, at, Role.KEPT)


def _keep_what_tells_outlets_apart(peeled: list[Peeled]) -> None:
    """After a shop or a bare brand, a number, a street or a seeming person such as 张江 can be the outlet."""
    name = None
    for at, (piece, role) in enumerate(peeled):
        if role == Role.KEPT:
            following = peeled[at + 1].piece.text if at + 1 < len(peeled) else ""
            is_contact = name and may_be_person(piece.text) and following[:1].isdigit() and evidence_in(following)
            if is_contact and peeled[at + 1].role == Role.NOTE:
                _give_role(peeled, at, Role.NOTE)
            else:
                name = piece
        elif role == Role.NOTE and name and not peeled[at - 1].piece.is_label:
            has_outlets = name.is_shop or not name.is_closed
            is_last = at == len(peeled) - 1
            is_person = is_last and may_be_person(piece.text) and evidence_in(piece.text) == Evidence.WEAK
            has_sites = has_outlets or bool(_SCHOOL.search(name.text))
            may_be_site = is_person and peeled[at - 1].role == Role.KEPT and has_sites
            # Velto - Finance may be another company, as Velto Finance would be.
            may_be_site |= (
                name.text.isascii()
                and not (name.is_closed or piece.is_bracketed)
                and piece.text.isascii()
                and piece.text.isalpha()
            )
            if may_be_site or (has_outlets and _OUTLET_NUMBER.fullmatch(piece.text)):
                _give_role(peeled, at, Role.KEPT)


def _keep_what_is_inside_a_name(peeled: list[Peeled]) -> None:
    """The 财务 of 中国 电力 财务 有限公司 is no note, since the name goes on after it."""
    kept = _kept(peeled)
    for first, second in pairwise(kept):
        between = range(first + 1, second)
        if all(peeled[at].role == Role.NOTE for at in between):
            rest = peeled[second].piece
            is_weak = any(evidence_in(peeled[at].piece.text) == Evidence.WEAK for at in between)
            if is_weak or not peeled[first].piece.is_closed or (rest.is_limited and not rest.has_brand):
                for at in between:
                    _give_role(peeled, at, Role.KEPT)


def _judge_what_leads(peeled: list[Peeled]) -> None:
    """A word just before the name may be its first: 李宁 体育用品有限公司, 58 同城."""
    first = next(iter(_kept(peeled)), 0)
    if not first or peeled[first - 1].role != Role.NOTE:
        return
    lead, name = peeled[first - 1].piece, peeled[first].piece
    if lead.is_bracketed or lead.is_label or lead.is_bank or not lead.after:
        return
    is_weak = evidence_in(lead.text) < Evidence.STRONG
    if not (name.has_brand or name.starts_with_place or name.is_place) or (is_weak and not name.is_closed):
        _give_role(peeled, first - 1, Role.KEPT if is_weak else Role.POSSIBLE_NOTE)
    elif is_weak and not name.starts_with_place:
        _give_role(peeled, first - 1, Role.POSSIBLE_NOTE if lead.after.strip().startswith(_AFTER_A_LEAD) else Role.KEPT)
