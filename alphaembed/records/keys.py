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
_CREDIT_LIKE = re.compile(r"[159NY][1239]\w{15,17}")
# What a spreadsheet leaves of a long number or a failed formula, and what a database writes for nothing.
_SPOILT = re.compile(r"\d+(\.\d+E[+-]?|E[+-])\d+|#.*[!?]|\\N|-1")
_FILLER = re.compile(
    r"0+|(.)\1{7,}|0?123456789[0-9]*|9[123]\d{13}000|.{8}(.)\2{8}.|NULL|NONE|NAN?|NIL|TB[ACD]|UNKNOWN|X{2,}|[^A-Z0-9]+"
)
# A company may have been renamed, so a few unrelated names may share a key; more, if it passes a check.
_MOST_SHARING, _MOST_SHARING_CHECKED = 2, 4
_NAMES_EXAMINED = 200
# Among national codes, a shorter number is not even a foreign company's.
_SHORTEST_TAX_NUMBER = 7


class Key(NamedTuple):
    text: str
    # The organisation code within it, if it is a national code that passes its check.
    body: str

    @property
    def core(self) -> str:
        """What every way of writing this key has in common."""
        return self.body or self.text

    @property
    def is_mistyped(self) -> bool:
        """It looks like a credit code and fails the check, as some issued codes also do."""
        return not self.body and bool(_CREDIT_LIKE.fullmatch(self.text)) and not _is_identity_number(self.text)

    def same_as(self, other: "Key") -> bool:
        # Own ids can pass a check by chance, so two codes of one length must agree throughout.
        return self.text == other.text or (self.core == other.core and len(self.text) != len(other.text))

    def vetoes(self, other: "Key") -> bool:
        """Both are sound, of one scheme, and different."""
        if not (self.text and other.text) or self.same_as(other) or self.is_mistyped or other.is_mistyped:
            return False
        if bool(self.body) == bool(other.body):
            return self.text.isalpha() == other.text.isalpha()
        # Own ids pass the shorter codes' check by chance, so only a near miss is taken for a slip.
        return len(self.text) == len(other.text) != _CREDIT and self._slips(other) > 1

    def differs_from(self, other: "Key") -> bool:
        """Even if one is not sound, no slip explains the difference."""
        alike = len(self.text) == len(other.text) and not self.same_as(other)
        return self.vetoes(other) or (alike and self._slips(other) > 2)

    def _slips(self, other: "Key") -> int:
        return sum(map(str.__ne__, self.text, other.text))


NO_KEY = Key("", "")


def clean_keys(cells: Sequence[str]) -> list[str]:
    """Without case, width, spaces or punctuation, and with O for 0 and the like put right. Empty if it is no key."""
    texts = [(cell if cell.isascii() and cell.isalnum() else _letters_and_digits(cell)).upper() for cell in cells]
    texts = ["" if _FILLER.fullmatch(text) else text for text in texts]
    rows = [row for row, text in enumerate(texts) if len(text) == _CREDIT and not text.isdigit()]
    repaired = "\n".join([texts[row] for row in rows]).translate(_MISREAD).split()
    for row, text, sound in zip(rows, repaired, _are_credit_codes(repaired).tolist(), strict=True):
        if sound:
            texts[row] = text
    return texts


def _letters_and_digits(cell: str) -> str:
    cell = unicodedata.normalize("NFKC", cell).strip().upper()
    return "" if _SPOILT.fullmatch(cell) else "".join(filter(str.isalnum, re.sub(r"^(\d+)\.0$", r"\1", cell)))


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


def _is_identity_number(text: str) -> bool:
    """Sole traders are often listed by their owner's (GB 11643)."""
    if text[6:8] not in ("19", "20") or not re.fullmatch(r"[0-9]{17}[0-9X]", text):
        return False
    return sum(int(digit.replace("X", "10")) << place for place, digit in enumerate(reversed(text))) % 11 == 1


def placeholders(names: Sequence[str], texts: Sequence[str]) -> set[str]:
    """The cleaned keys that only stand in for one, being unlike the list's others or shared by unrelated names."""
    counts = Counter(filter(None, texts))
    words = {text for text in counts if text.isalpha()}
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
