"""What looks like a note after a name, but may say which site or part of the organisation is meant."""

import re

from alphaembed.names.notes.evidence import evidence_in
from alphaembed.names.notes.people import may_be_person
from alphaembed.names.notes.pieces import Piece
from alphaembed.names.notes.words import Evidence, has_office_word, is_department

_HAS_CAMPUSES = re.compile("[中小学校院]$")
# Letters and a few digits are as likely to be an outlet's number as a supplier's, unless the letters say otherwise.
_OUTLET_CODE = re.compile("(?!v|s[0-9]|c[0-9]|gys|kh|sup|cus)[a-z]{1,5}[-_]?[1-9][0-9]{2,3}")
# Chains number their outlets, so beside a shop only something as long as a telephone number is a code.
_OUTLET_NUMBER = re.compile(r"(?:[a-z ._#-]*[0-9]){1,6}[a-z]*|.*[路街道巷弄][0-9]+号.*")


def may_be_site(piece: Piece) -> bool:
    """After any name: a country's two letters, an outlet's code, or an office that is named for a place."""
    is_country_code = len(piece.text) == 2 and piece.text.isascii() and not piece.is_label
    is_local_office = piece.starts_with_place and is_department(piece.text)
    return is_country_code or is_local_office or bool(_OUTLET_CODE.fullmatch(piece.text))


def is_section_of(name: Piece, piece: Piece) -> bool:
    """A school's 国际部 is a section, and a bank lists its departments. The 财务部 of either is still an office."""
    has_sections = _HAS_CAMPUSES.search(name.text) or (name.is_bank and not piece.before)
    return bool(has_sections) and "部" in piece.text and not has_office_word(piece.text)


def may_be_outlet_of(name: Piece, piece: Piece, stands_alone: bool) -> bool:
    """After a shop, a school or a bare brand. `stands_alone` says that no department or number goes with it."""
    is_chain = name.is_shop or not name.is_closed
    if is_chain and _OUTLET_NUMBER.fullmatch(piece.text):
        return True
    # Velto - Finance may be another company, as Velto Finance would be.
    if (name.text + piece.text).isascii() and piece.text.isalpha() and not (name.is_closed or piece.is_bracketed):
        return True
    # 张江 is a person, and also a part of Shanghai.
    is_bare_person = stands_alone and may_be_person(piece.text) and evidence_in(piece.text) == Evidence.WEAK
    return is_bare_person and (is_chain or bool(_HAS_CAMPUSES.search(name.text)))
