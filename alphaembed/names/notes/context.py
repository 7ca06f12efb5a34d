"""Reconsiders each piece of a cell in the light of its neighbours."""

import re
from itertools import pairwise

from alphaembed.names.notes.evidence import evidence_in
from alphaembed.names.notes.people import may_be_person
from alphaembed.names.notes.pieces import Piece
from alphaembed.names.notes.roles import Peeled, Role
from alphaembed.names.notes.sites import may_be_outlet_of
from alphaembed.names.notes.words import Evidence, any_of

_ACCOUNT_NUMBER = re.compile("(?:[0-9] ?){12,}")
# In a list, a serial number is followed by one of the first three, and a contact is set off by the others.
_AFTER_A_LEAD = tuple("、.)@|\\")
_SHORTEST_FULL_NAME = 6


def reconsider(peeled: list[Peeled]) -> None:
    """Changes the roles in place."""
    _set_banks_aside(peeled)
    _set_contacts_aside(peeled)
    _keep_another_payee(peeled)
    _keep_what_tells_outlets_apart(peeled)
    _keep_what_is_inside_a_name(peeled)
    _judge_what_leads(peeled)


def _kept(peeled: list[Peeled]) -> list[int]:
    return [at for at, each in enumerate(peeled) if each.role == Role.KEPT]


def _give_role(peeled: list[Peeled], at: int, role: Role) -> None:
    peeled[at] = peeled[at]._replace(role=role)


def _is_a_party(piece: Piece) -> bool:
    """Rather than a word or two that qualifies the bank beside it."""
    is_full = piece.is_closed and (piece.starts_with_place or len(piece.text) >= _SHORTEST_FULL_NAME)
    is_informal = piece.has_brand and piece.ends_in_trade and not (piece.is_closed or piece.is_bracketed)
    return is_full or is_informal


def _set_banks_aside(peeled: list[Peeled]) -> None:
    """A bank after a name, or before a company's, is where that party banks. Before a fund it is the custodian."""
    kept = _kept(peeled)
    if any(each.role in (Role.FORMER_NAME, Role.PRESENT_NAME) for each in peeled):
        return
    banks = [at for at in kept if peeled[at].piece.is_bank]
    banks += [at for at in kept if at - 1 in banks and peeled[at].piece.is_branch]
    others = {at: peeled[at].piece for at in kept if at not in banks}
    for bank in banks:
        before = [piece for at, piece in others.items() if at < bank]
        if before and not _is_a_party(before[-1]):  # X c/o Y银行, or X基金 管理人：Y银行
            continue
        # Latin words after a Chinese bank's name may be its subsidiary's: X银行 Singapore Pte. Ltd.
        companies = (piece for piece in others.values() if piece.text.isascii() == peeled[bank].piece.text.isascii())
        if before or any(piece.is_limited and piece.has_brand for piece in companies):
            _give_role(peeled, bank, Role.NOTE)
    # With a person or an account number, a bank is only where somebody who is not named has an account.
    if banks and not others:
        for at, (piece, _) in enumerate(peeled):
            is_account = _ACCOUNT_NUMBER.fullmatch(piece.text) and not peeled[at - 1].piece.is_label
            if is_account or (at < banks[0] and may_be_person(piece.text)):
                _give_role(peeled, at, Role.KEPT)


def _set_contacts_aside(peeled: list[Peeled]) -> None:
    """After the name, even an unusual personal name is a contact's if a telephone number follows it."""
    for at in _kept(peeled)[1:]:
        if at + 1 < len(peeled) and may_be_person(peeled[at].piece.text):
            number, role = peeled[at + 1]
            if role == Role.NOTE and number.text[0].isdigit() and evidence_in(number.text):
                _give_role(peeled, at, Role.NOTE)


def _keep_another_payee(peeled: list[Peeled]) -> None:
    """In X有限公司 收款人：张伟, the money is for somebody else."""
    for at, ((label, _), (value, role)) in enumerate(pairwise(peeled), 1):
        if role == Role.NOTE and label.text.endswith(any_of("payee")) and may_be_person(value.text):
            _give_role(peeled, at, Role.KEPT)


def _keep_what_tells_outlets_apart(peeled: list[Peeled]) -> None:
    """The 20481 of 全家便利店（20481）. A label before it would have said what it is."""
    name = None
    for at, (piece, role) in enumerate(peeled):
        if role == Role.KEPT:
            name = piece
        elif role == Role.NOTE and name and not peeled[at - 1].piece.is_label:
            has_number = any(following.text[0].isdigit() for following, _ in peeled[at + 1 : at + 2])
            if may_be_outlet_of(name, piece, stands_alone=peeled[at - 1].role == Role.KEPT and not has_number):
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
