"""Keys: credit codes (GB 32100), the older tax and organisation codes (GB 11714), or a company's own ids.

A cell is judged by its form, and a list's keys also by how many unrelated names share them.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from alphaembed.names.parser import normalise, parse
from alphaembed.names.tokens import MAX_NAME_LENGTH
from alphaembed.progress import log
from graphs.kernels import Ints

_CREDIT, _TAX, _ORGANISATION = 18, 15, 9
_CREDIT_CHARACTERS = "0123456789ABCDEFGHJKLMNPQRTUWXY"
_MISREAD = str.maketrans("OIZSV", "0125U")
# A registering authority and a kind of body, then a region; with room for a character too few or too many.
_CREDIT_LIKE = re.compile(r"[1359NY][1239]\w{15,17}")
# What a spreadsheet leaves of a long number or a failed formula, and what a database writes for nothing.
_SPOILT = re.compile(r"\d+(\.\d+E[+-]?|E[+-])\d+|#.*[!?]|\\N|-1")
_FILLER = re.compile(
    r"0+|(.)\1{7,}|0?123456789[0-9]*|[1-9][1-59]\d{13}000|.{8}(.)\2{8}.|NULL|NONE|NAN?|NIL|TB[ACD]|UNKNOWN|X{2,}|[^A-Z0-9]+"
)
_KEPT_DIGITS = 15
_MASK = re.compile(r"[*×•●?]+|(?<=\d)X{4,}")
# Punctuation between two digits or two letters. Between a letter and a digit it changes nothing: V-001 is V001.
_SEPARATOR = re.compile(r"(?<=\d)(?:[^\w*]|_)+(?=\d)|(?<=[A-Z])(?:[^\w*]|_)+(?=[A-Z])")
_ORGANISATION_CODE = re.compile(r"\w{8}\W\w")
NATIONAL, _REGISTRATION, _TAX_OR_REGISTRATION = "organisation code", "registration", "tax or registration"
# A company may have been renamed, so a few unrelated names may share a key; more, if it passes a check.
_MOST_SHARING, _MOST_SHARING_CHECKED = 2, 4
_NAMES_EXAMINED = 200
# Among national codes, a shorter number is not even a foreign company's.
_SHORTEST_TAX_NUMBER = 7


class Key(NamedTuple):
    # Upper-case letters and digits, with a hyphen where an own id has a separator and a star for each masked character.
    text: str
    # The organisation code within it, if it is a national code that passes its check.
    body: str

    @property
    def core(self) -> str:
        """What every way of writing this key has in common."""
        return self.body or self.text.replace("-", "")

    @property
    def is_masked(self) -> bool:
        return "*" in self.text

    @property
    def is_mistyped(self) -> bool:
        """It looks like a credit code and fails the check, as some issued codes also do."""
        return not self.body and bool(_CREDIT_LIKE.fullmatch(self.text)) and not _is_identity_number(self.text)

    @property
    def scheme(self) -> str:
        """Who issued it, as far as its form shows. Empty if it is not sound."""
        if not self.text or self.is_masked or self.is_mistyped:
            return ""
        if _is_registration_number(self.text):
            # One in eleven also passes the check of a tax number.
            return _TAX_OR_REGISTRATION if self.body else _REGISTRATION
        if self.body:
            return NATIONAL
        if _is_identity_number(self.text):
            return "identity"
        # Serial numbers grow, but a long number such as an account has a fixed length.
        kind, size = "word" if self.core.isalpha() else "number" if self.core.isdigit() else "code", len(self.core)
        return f"{kind} of {size}" if size >= (_ORGANISATION if kind == "number" else _TAX) else kind

    def same_as(self, other: "Key") -> bool:
        if self.text == other.text or self.core != other.core:
            return self.text == other.text
        if self.body:
            # Own ids can pass a check by chance, so two codes of one length must agree throughout.
            return len(self.text) != len(other.text)
        # Separators may be left out, but 1-23 is not 12-3.
        return "-" not in self.text or "-" not in other.text

    def vetoes(self, other: "Key") -> bool:
        """Both are sound, of one scheme, and different."""
        schemes = {self.scheme, other.scheme}
        if "" in schemes or self.same_as(other) or _spoilt_from(self.text, other.text):
            return False
        if len(schemes) == 1 or schemes == {NATIONAL, _REGISTRATION}:
            return len(schemes) == 1
        # Own ids pass the shorter codes' checks by chance, so only a near miss is taken for a slip.
        passes_a_check = schemes & {NATIONAL, _REGISTRATION, _TAX_OR_REGISTRATION}
        return bool(passes_a_check) and len(self.text) == len(other.text) != _CREDIT and self._slips(other) > 1

    def differs_from(self, other: "Key") -> bool:
        """Even if one is not sound, no slip explains the difference."""
        alike = len(self.text) == len(other.text) and not (self.same_as(other) or _spoilt_from(self.text, other.text))
        return self.vetoes(other) or (alike and not (self.scheme and other.scheme) and self._slips(other) > 2)

    def _slips(self, other: "Key") -> int:
        return sum(own != its and "*" not in (own, its) for own, its in zip(self.text, other.text, strict=True))


NO_KEY = Key("", "")


def _spoilt_from(text: str, other: str) -> bool:
    """Whether a spreadsheet could have made one of the other, by dropping leading zeros or keeping only 15 digits."""
    if not (text.isdigit() and other.isdigit()):
        return False
    is_rounded = len(text) == len(other) > _KEPT_DIGITS and not (int(text[_KEPT_DIGITS:]) and int(other[_KEPT_DIGITS:]))
    return text.lstrip("0") == other.lstrip("0") or (
        is_rounded and text[: _KEPT_DIGITS - 1] == other[: _KEPT_DIGITS - 1]
    )


def clean_keys(cells: Sequence[str]) -> list[str]:
    """As `Key.text`, with O for 0 and the like put right. Empty if it is no key."""
    is_bare = (cell.isascii() and cell.isalnum() and "XXXX" not in cell.upper() for cell in cells)
    texts = [cell.upper() if bare else _without_punctuation(cell) for cell, bare in zip(cells, is_bare, strict=True)]
    texts = ["" if _FILLER.fullmatch(text.replace("-", "")) else text for text in texts]
    rows = [row for row, text in enumerate(texts) if len(text) >= _TAX and not text.isdigit()]
    joined = {row: texts[row].replace("-", "") for row in rows}
    repaired = [text.translate(_MISREAD) if len(text) == _CREDIT else text for text in joined.values()]
    for row, text, body in zip(rows, repaired, bodies_of(repaired), strict=True):
        if body:
            texts[row] = text
        elif _CREDIT_LIKE.fullmatch(joined[row]) or _is_registration_number(joined[row]):
            texts[row] = joined[row]
    return texts


def _without_punctuation(cell: str) -> str:
    cell = unicodedata.normalize("NFKC", cell).replace("\0", "").strip().upper()
    if _SPOILT.fullmatch(cell):
        return ""
    cell = _MASK.sub(lambda found: "*" * len(found[0]), re.sub(r"^(\d+)\.0$", r"\1", cell))
    if sum(map(str.isalnum, cell)) >= _ORGANISATION:  # long numbers are spaced only for ease of reading
        cell = "".join(cell.split())
    separated = cell if _ORGANISATION_CODE.fullmatch(cell) else _SEPARATOR.sub("\0", cell)
    return "".join(char for char in separated if char.isalnum() or char in "*\0").replace("\0", "-")


def bodies_of(texts: Sequence[str]) -> list[str]:
    """`Key.body` for each cleaned key."""
    bodies, lengths = [""] * len(texts), np.fromiter(map(len, texts), np.int64, len(texts))
    for length, body in ((_CREDIT, slice(8, 17)), (_TAX, slice(6, 15)), (_ORGANISATION, slice(9))):
        rows = np.flatnonzero(lengths == length)
        if len(rows):
            codes = [texts[row] for row in rows.tolist()]
            for row in rows[(_are_credit_codes if length == _CREDIT else _end_in_organisation_codes)(codes)].tolist():
                bodies[row] = "" if _is_identity_number(texts[row]) else texts[row][body]
    return bodies


def as_keys(texts: Sequence[str]) -> list[Key]:
    return list(map(Key, texts, bodies_of(texts)))


def _values(codes: Sequence[str], length: int, alphabet: str) -> Ints:
    """(codes, length) of each character's place in the alphabet, or -1."""
    places = np.full(128, -1, np.int8)
    places[list(alphabet.encode())] = np.arange(len(alphabet))
    return places[np.frombuffer("".join(codes).encode("ascii", "replace"), np.uint8)].reshape(-1, length)


def _are_credit_codes(codes: Sequence[str]) -> Ints:
    values = _values(codes, _CREDIT, _CREDIT_CHARACTERS)
    weights = np.array([3**place % 31 for place in range(_CREDIT - 1)] + [1], np.int16)
    # Identity numbers and own ids are as long, but mostly begin otherwise.
    issued = np.isin(values[:, 1], (1, 2, 3, 4, 5, 9)) & (values[:, 0] > 0) & (values[:, 2:4] < 10).all(axis=1)
    return np.asarray(issued & (values >= 0).all(axis=1) & (values @ weights % 31 == 0))


def _end_in_organisation_codes(codes: Sequence[str]) -> Ints:
    values = _values(codes, len(codes[0]), "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ")
    check = -(values[:, -9:-1] @ np.array([3, 7, 9, 10, 5, 8, 4, 2], np.int16)) % 11
    written = np.where(check == 10, ord("X") - ord("A") + 10, check)
    return np.asarray((values >= 0).all(axis=1) & (values[:, :-9] < 10).all(axis=1) & (values[:, -1] == written))


def _is_registration_number(text: str) -> bool:
    """The 工商注册号 that came before credit codes, checked by ISO 7064 MOD 11,10."""
    if len(text) != _TAX or not (text.isascii() and text.isdigit()):
        return False
    product = 10
    for digit in text[:-1]:
        product = 2 * ((product + int(digit)) % 10 or 10) % 11
    return (product + int(text[-1])) % 10 == 1


def _is_identity_number(text: str) -> bool:
    """Sole traders are often listed by their owner's (GB 11643)."""
    if text[6:8] not in ("19", "20") or not re.fullmatch(r"[0-9]{17}[0-9X]", text):
        return False
    return sum(int(digit.replace("X", "10")) << place for place, digit in enumerate(reversed(text))) % 11 == 1


def placeholders(names: Sequence[str], texts: Sequence[str]) -> set[str]:
    """The cleaned keys that only stand in for one, being unlike the list's others or shared by unrelated names."""
    counts = Counter(filter(None, texts))
    words = {text for text in counts if text.replace("-", "").isalpha()}
    numbers = [text for text in counts if text not in words]
    codes = sum(map(bool, bodies_of(numbers)))
    national = 2 * codes >= len(numbers) > 0
    found = set(words) if codes or len(numbers) >= len(words) else set()
    if national:
        found.update(text for text in numbers if len(text) < _SHORTEST_TAX_NUMBER and text.isdigit())

    holders: dict[str, set[str]] = defaultdict(set)
    for name, text in zip(names, texts, strict=True):
        if counts[text] > 1:
            holders[text].add(name)
    for key in as_keys(list(holders)):
        odd_one_out = len(words) < 3 if key.text in words else national and not key.is_mistyped
        most = _MOST_SHARING_CHECKED if key.body else 1 if odd_one_out else _MOST_SHARING
        if len(holders[key.text]) > most and _more_unrelated_than(most, sorted(holders[key.text])[:_NAMES_EXAMINED]):
            found.add(key.text)
    return found


def _more_unrelated_than(most: int, names: Sequence[str]) -> bool:
    """Names are related if their brands have half of the shorter one's characters in common."""
    brands: list[set[str]] = []
    for name in names:
        name = name[:MAX_NAME_LENGTH]
        brand = set(normalise(parse(name).brand or name))
        if brand and not any(2 * len(brand & other) >= min(len(brand), len(other)) for other in brands):
            brands.append(brand)
            if len(brands) > most:
                return True
    return False


def report_ignored(cells: Sequence[str], texts: Sequence[str]) -> None:
    """Warn of the cells that hold something, but gave no key."""
    ignored = Counter(cell.strip() for cell, text in zip(cells, texts, strict=True) if not text and cell.strip())
    if ignored:
        shown = ", ".join(f"{cell[:40]!r} ({count:,})" for cell, count in ignored.most_common(5))
        log.warning(f"{ignored.total():,} key(s) ignored, being placeholders or spoilt numbers: {shown}")
