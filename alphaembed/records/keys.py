"""Keys: the national codes of `check_digits`, or a company's own ids for its customers and suppliers.

A cell is judged by its form, and a list's keys also by how many unrelated names share them. A key is sound unless it
is blank, masked, or a credit code that fails its check.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from alphaembed.messages import Notice
from alphaembed.names.parser import normalise, parse
from alphaembed.names.tokens import MAX_NAME_LENGTH
from alphaembed.progress import log
from alphaembed.records.check_digits import (
    CREDIT_LENGTH,
    ORGANISATION_LENGTH,
    TAX_LENGTH,
    is_identity_number,
    is_registration_number,
    organisation_codes,
)

# The schemes whose keys have a check character. One registration number in eleven also passes as a tax number.
NATIONAL, _REGISTRATION, _TAX_OR_REGISTRATION = "organisation code", "registration", "tax or registration"
_CHECKED_SCHEMES = {NATIONAL, _REGISTRATION, _TAX_OR_REGISTRATION}
# Serial numbers grow, but a long number such as an account has a fixed length. From these lengths on, own ids of
# different lengths are therefore of different schemes.
_FIXED_LENGTH_FROM = {"number": 9, "code": 15, "word": 15}
# A spreadsheet keeps this many digits of a number, and writes zeros for the rest.
_SPREADSHEET_DIGITS = 15
# Two keys that differ in more characters than this are not one key mistyped. A key that is not sound is given leeway.
_MOST_TYPOS, _MOST_TYPOS_IF_UNSOUND = 1, 2

# Letters that credit codes never have, and what they were misread from.
_MISREAD = str.maketrans("OIZSV", "0125U")
# A registering authority and a kind of body, and then the rest, with room for a character too few or too many.
_LIKE_CREDIT_CODE = re.compile(r"[1359NY][1239]\w{15,17}")
_SPOILT = re.compile(
    r"""
    \d+ (\.\d+E[+-]? | E[+-]) \d+   # what a spreadsheet leaves of a long number: 9.14403E+17
    | \#.*[!?]                      # a formula that failed: #REF!
    | \\N | -1                      # what a database writes for nothing
    """,
    re.VERBOSE,
)
_FILLER = re.compile(
    r"""
    0+ | (.)\1{7,} | X{2,}          # one character over and over
    | 0?123456789[0-9]*             # a run along the keyboard
    | [1-9][1-59]\d{13}000          # a credit code that a spreadsheet has rounded
    | .{8} (.)\2{8} .               # a credit code whose organisation code is one character over and over
    | NULL | NONE | NAN? | NIL | TB[ACD] | UNKNOWN
    | [^A-Z0-9]+                    # a remark such as 待补充
    """,
    re.VERBOSE,
)
_MASK = re.compile(r"[*×•●?]+|(?<=\d)X{4,}")
_WHOLE_NUMBER_AS_FLOAT = re.compile(r"^(\d+)\.0$")
# Punctuation between two digits or two letters. Between a letter and a digit it changes nothing: V-001 is V001.
_SEPARATOR = re.compile(r"(?<=\d)(?:[^\w*]|_)+(?=\d)|(?<=[A-Z])(?:[^\w*]|_)+(?=[A-Z])")
# An organisation code is printed with a dash before its check character, which separates nothing: 19220382-1.
_PRINTED_ORGANISATION_CODE = re.compile(r"\w{8}\W\w")

# A company may have been renamed, so a key may be shared by a few unrelated names: more if it passes a check, and only
# one if it is unlike the list's other keys.
_MOST_SHARING, _MOST_SHARING_IF_CHECKED, _MOST_SHARING_IF_ODD = 2, 4, 1
_SHARING_NAMES_EXAMINED = 200
# With this many keys that are words, as tickers are, a word is not odd in the list.
_USUAL_WORDS_FROM = 3
# Among national codes, a shorter number is not even a foreign company's tax number.
_SHORTEST_TAX_NUMBER = 7
_KEYS_REPORTED, _REPORTED_LENGTH = 5, 40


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
        return not self.body and bool(_LIKE_CREDIT_CODE.fullmatch(self.text)) and not is_identity_number(self.text)

    @property
    def scheme(self) -> str:
        """Who issued it, as far as its form shows, such as "identity" or "number of 12". Empty unless it is sound."""
        return _scheme_of(self)

    def same_as(self, other: "Key") -> bool:
        """A credit code is the same as the tax number that it replaced, and 1-23 is the same as 123 but not as 12-3."""
        if self.text == other.text:
            return True
        if self.core != other.core:
            return False
        if self.body:
            # Own ids can pass a check by chance, so two codes of one length must agree throughout.
            return len(self.text) != len(other.text)
        return "-" not in self.text or "-" not in other.text

    def vetoes(self, other: "Key") -> bool:
        """Whether both are sound, of one scheme, and different. V001 vetoes V002, but not a credit code."""
        schemes = {self.scheme, other.scheme}
        if "" in schemes or self._may_be(other):
            return False
        if len(schemes) == 1:
            return True
        if schemes == {NATIONAL, _REGISTRATION}:  # a company has one of each
            return False
        # Own ids pass the shorter codes' checks by chance. So two keys of one length, of which one passes, are taken
        # for ids of one scheme, unless they are so close that the other is the code mistyped.
        may_pass_by_chance = bool(schemes & _CHECKED_SCHEMES) and len(self.text) == len(other.text) != CREDIT_LENGTH
        return may_pass_by_chance and self._differing_characters(other) > _MOST_TYPOS

    def differs_from(self, other: "Key") -> bool:
        """Like `vetoes`, but also if one is not sound and no typo explains the difference: 1234**** and 9876****."""
        if self.vetoes(other):
            return True
        if len(self.text) != len(other.text) or self._may_be(other) or (self.scheme and other.scheme):
            return False
        return self._differing_characters(other) > _MOST_TYPOS_IF_UNSOUND

    def _may_be(self, other: "Key") -> bool:
        return self.same_as(other) or _are_equal_in_a_spreadsheet(self.text, other.text)

    def _differing_characters(self, other: "Key") -> int:
        """For two keys of one length. A masked character differs from none."""
        pairs = zip(self.text, other.text, strict=True)
        return sum(char != other_char and "*" not in (char, other_char) for char, other_char in pairs)


NO_KEY = Key("", "")


def as_keys(texts: Sequence[str]) -> list[Key]:
    """The key for each text that `clean_keys` gave."""
    return list(map(Key, texts, organisation_codes(texts)))


# A row's key is compared with that of each of its candidates in turn, so the last few are worth remembering.
@lru_cache(16)
def _scheme_of(key: Key) -> str:
    if not key.text or key.is_masked or key.is_mistyped:
        return ""
    if is_registration_number(key.text):
        return _TAX_OR_REGISTRATION if key.body else _REGISTRATION
    if key.body:
        return NATIONAL
    if is_identity_number(key.text):
        return "identity"
    return _scheme_of_own_id(key.core)


def _scheme_of_own_id(core: str) -> str:
    if core.isalpha():
        form = "word"
    elif core.isdigit():
        form = "number"
    else:
        form = "code"
    return f"{form} of {len(core)}" if len(core) >= _FIXED_LENGTH_FROM[form] else form


def _are_equal_in_a_spreadsheet(text: str, other: str) -> bool:
    """Whether dropping leading zeros or rounding could have made one of the other. 007 may be 7, but is never 70."""
    if not (text.isdigit() and other.isdigit()):
        return False
    if text.lstrip("0") == other.lstrip("0"):
        return True
    if not len(text) == len(other) > _SPREADSHEET_DIGITS:
        return False
    one_ends_in_zeros = int(text[_SPREADSHEET_DIGITS:]) == 0 or int(other[_SPREADSHEET_DIGITS:]) == 0
    # The last digit that is kept may have been rounded up.
    return one_ends_in_zeros and text[: _SPREADSHEET_DIGITS - 1] == other[: _SPREADSHEET_DIGITS - 1]


def clean_keys(cells: Sequence[str]) -> list[str]:
    """Each cell as a `Key.text`, or "" if it is no key."""
    texts = [cell.upper() if _is_bare(cell) else _without_punctuation(cell) for cell in cells]
    texts = ["" if _FILLER.fullmatch(text.replace("-", "")) else text for text in texts]

    # National codes lose their separators, and a credit code has O for 0 and the like put right if it then passes.
    rows = [row for row, text in enumerate(texts) if len(text) >= TAX_LENGTH and not text.isdigit()]
    joined = [texts[row].replace("-", "") for row in rows]
    repaired = [text.translate(_MISREAD) if len(text) == CREDIT_LENGTH else text for text in joined]
    for row, joined_text, repaired_text, body in zip(rows, joined, repaired, organisation_codes(repaired), strict=True):
        if body:
            texts[row] = repaired_text
        elif _LIKE_CREDIT_CODE.fullmatch(joined_text) or is_registration_number(joined_text):
            texts[row] = joined_text
    return texts


def _is_bare(cell: str) -> bool:
    """Nearly every cell has only letters and digits and no mask, and so can skip the slow cleaning."""
    return cell.isascii() and cell.isalnum() and "XXXX" not in cell.upper()


def _without_punctuation(cell: str) -> str:
    """Only letters, digits, a star for each masked character and a hyphen for each separator."""
    cell = unicodedata.normalize("NFKC", cell).replace("\0", "").strip().upper()
    if _SPOILT.fullmatch(cell):
        return ""
    cell = _WHOLE_NUMBER_AS_FLOAT.sub(r"\1", cell)
    cell = _MASK.sub(lambda mask: "*" * len(mask[0]), cell)
    if sum(map(str.isalnum, cell)) >= ORGANISATION_LENGTH:  # long numbers are spaced only for ease of reading
        cell = "".join(cell.split())
    # A NUL stands for each separator until the other punctuation, hyphens included, has gone.
    if not _PRINTED_ORGANISATION_CODE.fullmatch(cell):
        cell = _SEPARATOR.sub("\0", cell)
    return "".join(char for char in cell if char.isalnum() or char in "*\0").replace("\0", "-")


def placeholders(names: Sequence[str], texts: Sequence[str]) -> set[str]:
    """The cleaned keys that only stand in for one, being unlike the list's others or shared by unrelated names.

    PENDING among numbers is one, and so is 123456 among credit codes. TCEHY among other tickers is not.
    """
    counts = Counter(filter(None, texts))
    words = {text for text in counts if text.replace("-", "").isalpha()}
    numbered = [text for text in counts if text not in words]
    national_codes = sum(map(bool, organisation_codes(numbered)))
    is_mostly_national = national_codes > 0 and 2 * national_codes >= len(numbered)

    found: set[str] = set()
    if national_codes or len(numbered) >= len(words):
        found.update(words)
    if is_mostly_national:
        found.update(text for text in numbered if len(text) < _SHORTEST_TAX_NUMBER and text.isdigit())

    names_sharing: dict[str, set[str]] = defaultdict(set)
    for name, text in zip(names, texts, strict=True):
        if counts[text] > 1:
            names_sharing[text].add(name)
    for key in as_keys(list(names_sharing)):
        is_odd = len(words) < _USUAL_WORDS_FROM if key.text in words else is_mostly_national and not key.is_mistyped
        if _has_more_unrelated_names_than(_most_sharing(key, is_odd), names_sharing[key.text]):
            found.add(key.text)
    return found


def _most_sharing(key: Key, is_odd: bool) -> int:
    if key.body:
        return _MOST_SHARING_IF_CHECKED
    return _MOST_SHARING_IF_ODD if is_odd else _MOST_SHARING


def _has_more_unrelated_names_than(most: int, names: set[str]) -> bool:
    if len(names) <= most:
        return False
    unrelated_brands: list[set[str]] = []
    for name in sorted(names)[:_SHARING_NAMES_EXAMINED]:
        name = name[:MAX_NAME_LENGTH]
        brand = set(normalise(parse(name).brand or name))
        if brand and not any(_are_related(brand, other) for other in unrelated_brands):
            unrelated_brands.append(brand)
            if len(unrelated_brands) > most:
                return True
    return False


def _are_related(brand: set[str], other: set[str]) -> bool:
    """Whether two brands have half of the shorter one's characters in common, as 恒润 and 恒泰 do."""
    return 2 * len(brand & other) >= min(len(brand), len(other))


def report_ignored(cells: Sequence[str], texts: Sequence[str]) -> None:
    """Warn of the cells that hold something, but gave no key."""
    ignored = Counter(cell.strip() for cell, text in zip(cells, texts, strict=True) if not text and cell.strip())
    if ignored:
        commonest = ignored.most_common(_KEYS_REPORTED)
        shown = ", ".join(f"{cell[:_REPORTED_LENGTH]!r} ({count:,})" for cell, count in commonest)
        log.warning(Notice.KEYS_IGNORED(count=ignored.total(), examples=shown))
