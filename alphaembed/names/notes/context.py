"""Revises the role of each piece of a cell in the light of its neighbours."""

from itertools import pairwise

from alphaembed.names.notes.evidence import Evidence, evidence_in
from alphaembed.names.notes.people import may_be_person
from alphaembed.names.notes.pieces import Piece
from alphaembed.names.notes.roles import RENAMING_ROLES, Role, Tagged
from alphaembed.names.notes.sites import may_be_outlet_of
from alphaembed.names.notes.words import ends_with, pattern_of

_ACCOUNT_NUMBER = pattern_of("account number")
# A row's number is followed by one of the first three, and a contact is set off by the others.
_CLEAR_DELIMITERS = tuple("、.)@|\\")
_SHORTEST_FULL_NAME = 6


def revise(cell: list[Tagged]) -> None:
    """Change the roles in place. Each rule sees what the rules before it have done."""
    if banks := _find_banks(cell):
        if set(banks) == set(_kept(cell)):
            _keep_holder_of_account(cell, banks)
        else:
            _set_banks_aside(cell, banks)
    _set_contacts_aside(cell)
    _keep_another_payee(cell)
    _keep_outlets(cell)
    _keep_middle_of_name(cell)
    _keep_first_word_of_name(cell)


def _kept(cell: list[Tagged]) -> list[int]:
    return [at for at, each in enumerate(cell) if each.role == Role.KEPT]


def _find_banks(cell: list[Tagged]) -> list[int]:
    """The kept pieces that are banks, and then their branches. Where a cell gives two names, a bank is one of them."""
    if any(each.role in RENAMING_ROLES for each in cell):
        return []
    kept = _kept(cell)
    banks = [at for at in kept if cell[at].piece.is_bank]
    return banks + [at for at in kept if at - 1 in banks and cell[at].piece.is_branch]


def _keep_holder_of_account(cell: list[Tagged], banks: list[int]) -> None:
    """With only a person or an account number, a bank is just where somebody has an account.

    So nothing is set aside from 张伟 X银行, which must not match the bank. From X银行 张伟, the contact is.
    """
    for at, each in enumerate(cell):
        is_account = _ACCOUNT_NUMBER.fullmatch(each.piece.text) and not cell[at - 1].piece.is_label
        if is_account or (at < banks[0] and may_be_person(each.piece.text)):
            each.role = Role.KEPT


def _set_banks_aside(cell: list[Tagged], banks: list[int]) -> None:
    """A bank after a name, or before a company's, is where that party banks: X有限公司（Y银行）.

    Before a fund it is the custodian, and stays: Y银行－X基金.
    """
    others = {at: cell[at].piece for at in _kept(cell) if at not in banks}
    for at in banks:
        before = [piece for other, piece in others.items() if other < at]
        if before:
            is_note = _is_party(before[-1])
        else:
            is_note = any(_is_customer(piece, cell[at].piece) for piece in others.values())
        if is_note:
            cell[at].role = Role.NOTE


def _is_party(piece: Piece) -> bool:
    """青砚机械有限公司 and 青砚包装 are parties. The c/o of X c/o Y银行 only qualifies the bank."""
    if piece.is_complete:
        return piece.starts_with_place or len(piece.text) >= _SHORTEST_FULL_NAME
    return piece.has_brand and piece.ends_in_trade and not piece.is_bracketed


def _is_customer(piece: Piece, bank: Piece) -> bool:
    """The company in Y银行 青砚有限公司 is. In Y银行 Singapore Pte. Ltd., the Latin words may name a subsidiary."""
    return piece.text.isascii() == bank.text.isascii() and piece.is_limited and piece.has_brand


def _set_contacts_aside(cell: list[Tagged]) -> None:
    """After the name, even an unusual personal name is a contact's if a telephone number follows it.

    The 牛犇 of X 牛犇 13800138000 is set aside; that of X 牛犇 is not.
    """
    for at in _kept(cell)[1:]:
        if _number_follows(cell, at) and may_be_person(cell[at].piece.text):
            number = cell[at + 1]
            if number.role == Role.NOTE and evidence_in(number.piece.text) != Evidence.UNKNOWN:
                cell[at].role = Role.NOTE


def _number_follows(cell: list[Tagged], at: int) -> bool:
    return at + 1 < len(cell) and cell[at + 1].piece.text[0].isdigit()


def _keep_another_payee(cell: list[Tagged]) -> None:
    """In X有限公司 收款人：张伟 the money is for somebody else. In X有限公司 联系人：张伟 it is not."""
    for label, value in pairwise(cell):
        if value.role == Role.NOTE and ends_with(label.piece.text, "payee") and may_be_person(value.piece.text):
            value.role = Role.KEPT


def _keep_outlets(cell: list[Tagged]) -> None:
    """The number in X便利店（20481） tells outlets apart. In X便利店 编号：20481, a label says what it is."""
    name = None
    for at, each in enumerate(cell):
        if each.role == Role.KEPT:
            name = each.piece
        elif each.role == Role.NOTE and name and not cell[at - 1].piece.is_label:
            stands_alone = cell[at - 1].role == Role.KEPT and not _number_follows(cell, at)
            if may_be_outlet_of(name, each.piece, stands_alone):
                each.role = Role.KEPT


def _keep_middle_of_name(cell: list[Tagged]) -> None:
    """The 财务 of 中国 青砚 财务 有限公司 is no note, since the name goes on.

    The 停用 of X有限公司 停用 上海分公司 is one.
    """
    for left, right in pairwise(_kept(cell)):
        between, rest = cell[left + 1 : right], cell[right].piece
        if not between or any(each.role != Role.NOTE for each in between):
            continue
        is_weak = any(evidence_in(each.piece.text) == Evidence.WEAK for each in between)
        goes_on = not cell[left].piece.is_complete or (rest.is_limited and not rest.has_brand)
        if is_weak or goes_on:
            for each in between:
                each.role = Role.KEPT


def _keep_first_word_of_name(cell: list[Tagged]) -> None:
    """A note just before the name may be its first word.

    In 张伟 体育用品有限公司 it is; in 张伟 上海青砚有限公司 it is not.
    """
    kept = _kept(cell)
    if not kept or kept[0] == 0:
        return
    previous, name = cell[kept[0] - 1], cell[kept[0]].piece
    word = previous.piece
    if previous.role != Role.NOTE or word.is_bracketed or word.is_label or not word.after or word.is_bank:
        return
    lacks_start = not (name.has_brand or name.starts_with_place or name.is_place)
    if evidence_in(word.text) == Evidence.STRONG:
        if lacks_start:
            previous.role = Role.POSSIBLE_NOTE
    elif lacks_start or not name.is_complete or _has_lost_closing_bracket(cell[kept[0] :]):
        previous.role = Role.KEPT
    elif not name.starts_with_place:
        previous.role = Role.POSSIBLE_NOTE if word.after.strip().startswith(_CLEAR_DELIMITERS) else Role.KEPT


def _has_lost_closing_bracket(rest: list[Tagged]) -> bool:
    """The rest of 青砚（中国有限公司 has lost it. That of 张伟（上海青砚有限公司） has not."""
    return rest[0].piece.is_bracketed and not any(each.piece.closes_bracket for each in rest)
