"""What looks like a note after a name, but may say which site or part of the organisation is meant."""

from alphaembed.names.notes.evidence import Evidence, evidence_in
from alphaembed.names.notes.people import may_be_person
from alphaembed.names.notes.pieces import Piece
from alphaembed.names.notes.words import ends_with, is_department, pattern_of, starts_with, words_of

_OUTLET_CODE, _OUTLET_OF_CHAIN = pattern_of("outlet code"), pattern_of("outlet of a chain")


def may_be_site(piece: Piece) -> bool:
    """After any name. A country's HK, an outlet's SH102 and a local 上海业务部 may be; 业务部 and V102 may not."""
    is_country_code = len(piece.text) == 2 and piece.text.isascii() and not piece.is_label
    is_local_office = piece.starts_with_place and is_department(piece.text)
    return is_country_code or is_local_office or bool(_OUTLET_CODE.fullmatch(piece.text))


def is_section_of(name: Piece, piece: Piece) -> bool:
    """Schools have sections, and banks list their departments. X中学's 光明部 is one; its 财务部 is still an office."""
    if words_of("section").isdisjoint(piece.text) or starts_with(piece.text, "office"):
        return False
    return _has_campuses(name) or (not piece.before and name.is_bank)


def may_be_outlet_of(name: Piece, piece: Piece, stands_alone: bool) -> bool:
    """After a shop, a school or a bare brand. In X便利店（20481） the number may be; in X有限公司（20481） it may not.

    `stands_alone` says that no department or telephone number goes with the piece.
    """
    is_chain = name.is_shop or not name.is_complete
    if is_chain and _OUTLET_OF_CHAIN.fullmatch(piece.text):
        return True
    if _may_continue_latin_name(name, piece):
        return True
    # 张江 is a person, and also a part of Shanghai.
    is_bare_person = stands_alone and may_be_person(piece.text) and evidence_in(piece.text) == Evidence.WEAK
    return is_bare_person and (is_chain or _has_campuses(name))


def _may_continue_latin_name(name: Piece, piece: Piece) -> bool:
    """Velto - Finance may be another company, as Velto Finance would be. Velto Ltd - Finance is a department."""
    is_latin_word = name.text.isascii() and piece.text.isascii() and piece.text.isalpha()
    return is_latin_word and not (name.is_complete or piece.is_bracketed)


def _has_campuses(name: Piece) -> bool:
    return ends_with(name.text, "school ending")
