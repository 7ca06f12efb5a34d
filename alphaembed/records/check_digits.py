"""The check characters of China's national codes. Those that whole lists have are checked many at a time.

organisation code    M000100Y4           GB 11714
tax number           350100M000100Y4     a region, and then the organisation code
credit code          91350100M000100Y43  GB 32100, which replaced those two and holds both
registration number  110108000000016     what a business licence showed before credit codes
identity number      11010519491231002X  GB 11643, of a person
"""

import re
from collections.abc import Sequence
from string import ascii_uppercase, digits

import numpy as np

from graphs.kernels import Ints

CREDIT_LENGTH, TAX_LENGTH, ORGANISATION_LENGTH, REGISTRATION_LENGTH = 18, 15, 9, 15

# A credit code is a registering authority, a kind of body, a region, an organisation code and a check character.
_AUTHORITY, _KIND_OF_BODY, _PROVINCE = 0, 1, slice(2, 4)
_KINDS_OF_BODY = (1, 2, 3, 4, 5, 9)
# It never has I, O, S, V or Z, which are easily misread.
_CREDIT_ALPHABET = "0123456789ABCDEFGHJKLMNPQRTUWXY"
_CREDIT_MODULUS = len(_CREDIT_ALPHABET)
_CREDIT_WEIGHTS = np.array([3**position % _CREDIT_MODULUS for position in range(CREDIT_LENGTH - 1)] + [1], np.int16)

_ORGANISATION_ALPHABET = digits + ascii_uppercase
_ORGANISATION_MODULUS = 11
_ORGANISATION_WEIGHTS = np.array([3, 7, 9, 10, 5, 8, 4, 2], np.int16)

_IDENTITY_NUMBER = re.compile(r"[0-9]{6}(?:19|20)[0-9]{9}[0-9X]")
_ASCII_CODES = 128
_NOT_IN_ALPHABET = -1


def organisation_codes(texts: Sequence[str]) -> list[str]:
    """The organisation code within each text that is a national code and passes its check, or else ""."""
    codes, lengths = [""] * len(texts), np.fromiter(map(len, texts), np.int64, len(texts))
    for length, check, organisation_code in (
        (CREDIT_LENGTH, _are_credit_codes, slice(8, 17)),
        (TAX_LENGTH, _end_in_organisation_codes, slice(6, 15)),
        (ORGANISATION_LENGTH, _end_in_organisation_codes, slice(0, 9)),
    ):
        rows = np.flatnonzero(lengths == length)
        if not len(rows):
            continue
        for row in rows[check([texts[row] for row in rows.tolist()])].tolist():
            # One identity number in 31 also passes the check of a credit code.
            if not is_identity_number(texts[row]):
                codes[row] = texts[row][organisation_code]
    return codes


def _values(texts: Sequence[str], alphabet: str) -> Ints:
    """(texts, their common length): each character's position in the alphabet, or _NOT_IN_ALPHABET."""
    value_of = np.full(_ASCII_CODES, _NOT_IN_ALPHABET, np.int8)
    value_of[list(alphabet.encode())] = np.arange(len(alphabet))
    return value_of[np.frombuffer("".join(texts).encode("ascii", "replace"), np.uint8)].reshape(len(texts), -1)


def _are_credit_codes(texts: Sequence[str]) -> Ints:
    values = _values(texts, _CREDIT_ALPHABET)
    is_in_alphabet = (values != _NOT_IN_ALPHABET).all(axis=1)
    # Identity numbers and own ids are as long, but mostly begin otherwise.
    begins_as_one = (values[:, _AUTHORITY] > 0) & np.isin(values[:, _KIND_OF_BODY], _KINDS_OF_BODY)
    has_province = (values[:, _PROVINCE] < len(digits)).all(axis=1)
    passes_check = values @ _CREDIT_WEIGHTS % _CREDIT_MODULUS == 0
    return np.asarray(is_in_alphabet & begins_as_one & has_province & passes_check)


def _end_in_organisation_codes(texts: Sequence[str]) -> Ints:
    """Whatever comes before the code is a region, and so must be digits."""
    values = _values(texts, _ORGANISATION_ALPHABET)
    region, serial, written_check = values[:, :-ORGANISATION_LENGTH], values[:, -ORGANISATION_LENGTH:-1], values[:, -1]
    check = -(serial @ _ORGANISATION_WEIGHTS) % _ORGANISATION_MODULUS
    check = np.where(check == 10, _ORGANISATION_ALPHABET.index("X"), check)  # ten is written as X
    is_in_alphabet = (values != _NOT_IN_ALPHABET).all(axis=1)
    return np.asarray(is_in_alphabet & (region < len(digits)).all(axis=1) & (written_check == check))


def is_registration_number(text: str) -> bool:
    """The 工商注册号 that came before credit codes. Its check is ISO 7064 MOD 11,10."""
    if len(text) != REGISTRATION_LENGTH or not (text.isascii() and text.isdigit()):
        return False
    product = 10
    for digit in text[:-1]:
        product = 2 * ((product + int(digit)) % 10 or 10) % 11
    return (product + int(text[-1])) % 10 == 1


def is_identity_number(text: str) -> bool:
    """Sole traders are often listed by their owner's: a region, a date of birth, a serial and ISO 7064 MOD 11-2."""
    if not _IDENTITY_NUMBER.fullmatch(text):
        return False
    values = (10 if char == "X" else int(char) for char in reversed(text))
    return sum(value << position for position, value in enumerate(values)) % 11 == 1
