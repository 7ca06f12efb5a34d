"""What folding a name drops, although it can tell two names apart: symbols, accents, and the dash in 1-2号.

Search compares folded names, so it finds a name however it is typed. These marks say whether it is the same one.
"""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from alphaembed.names.fingerprints import TEXT_HASH, fingerprints
from alphaembed.names.parser import tokenise
from alphaembed.names.texts import Texts
from alphaembed.names.tokens import MAX_NAME_LENGTH, Names
from alphaembed.names.vocabulary import default_folds, default_lexicon
from graphs.kernels import Ints, offsets

# A symbol is part of the name. People often leave out accents, and an & between words is as good as "and".
_SYMBOL, _ACCENT, _AND = "SAW"
# Unicode files these under punctuation, but they stand for something: a masked character, a number, a share.
_MEANINGFUL_PUNCTUATION = "*?#%@&‰※"
_IDLE_SYMBOLS = "®©|`´¨"
_NUMERAL = "[0-9〇零一二三四五六七八九十]"
_PLAIN_PUNCTUATION = r"（）()【】\[\].,，。、:：;；'\"“”/ "

# Nearly every name has only common characters, letters, digits and plain punctuation, and so has no marks.
_RARE_CHARACTER = rf"[^一-鿿a-zA-Z0-9{_PLAIN_PUNCTUATION}\0]"
_PUNCTUATION_IN_NUMBER = rf"[{_PLAIN_PUNCTUATION}](?<={_NUMERAL}.)(?=[{_PLAIN_PUNCTUATION}]*{_NUMERAL})"
_UNUSUAL = re.compile(f"{_RARE_CHARACTER}|{_PUNCTUATION_IN_NUMBER}")

# An underscore inside a Chinese word masks a character: 上海_明. After a name's or a memo's last character it does not.
_MASKING_UNDERSCORE = re.compile("(?<=[一-鿿])(?<![司厂店行社院校款])_(?=_*[一-鿿])")
# A dash after a lone letter is a grade, as in A-, unless more Latin text follows, as in A-B.
_GRADING_DASH = re.compile("(?<![a-z0-9][a-z])(?<=[a-z])-(?![ -~])")
# Anything visible parts two digits, even a space. Spaces and brackets do not part Chinese numerals.
_BETWEEN_DIGITS = r"(?<=[0-9])(?:[^\w\u200b-\u200f\ufeff]|_)+(?=[0-9])"
_BETWEEN_NUMBERS = re.compile(rf"{_BETWEEN_DIGITS}|(?<={_NUMERAL})[^\w\s()]+(?={_NUMERAL})")
_BETWEEN_INITIALS = re.compile(r"(?<![a-z])[a-z]{1,2} ?(&) ?[a-z]{1,2}(?![a-z])")
# The star of *ST belongs to a stock exchange's mark, and masks nothing.
_EXCHANGE_STAR = re.compile(r"^(\s*s?)\*(?=\s*st)")


def marks_by_row(texts: Sequence[str]) -> dict[int, str]:
    """The marks of the texts that have any."""
    unusual = [found.start() for found in _UNUSUAL.finditer("\0".join(texts))]
    if not unusual:
        return {}
    starts = offsets(np.fromiter(map(len, texts), np.int64, len(texts)) + 1)
    rows = np.unique(np.searchsorted(starts, unusual, "right") - 1).tolist()
    return {row: marks for row in rows if (marks := marks_of(texts[row]))}


def marks_of(text: str) -> str:
    """Each mark as its position in the folded name, a colon, its kind and how it looks, with spaces between marks.

    A+ Café has "1:Sa+ 4:Aé".
    """
    if len(text) > MAX_NAME_LENGTH or not _UNUSUAL.search(text):
        return ""
    text = _EXCHANGE_STAR.sub(r"\1", unicodedata.normalize("NFKC", text).lower())
    folds, marks = default_folds().data, []
    for at in (found.start() for found in _UNUSUAL.finditer(text)):
        if kind := _kind_of_mark(text, at):
            before = [folds[code] for code in map(ord, text[:at]) if code < len(folds) and folds[code]]
            shown = _as_shown(text[at])
            # A symbol is shown with the character that it follows, which also tells 华*科技 from *华科技.
            if kind == _SYMBOL and before:
                shown = chr(before[-1]) + shown
            marks.append(f"{len(before)}:{kind}{shown}")
    return " ".join(marks)


def _kind_of_mark(text: str, at: int) -> str:
    """Empty if the character is no mark."""
    char, category = text[at], unicodedata.category(text[at])
    if category[0] in "LN":  # a letter or a number
        return _ACCENT if _is_latin(char) and unicodedata.normalize("NFD", char) != char else ""
    if category in ("Mn", "Me"):  # it combines with the character before it
        if unicodedata.name(char, "").startswith("VARIATION SELECTOR"):
            return ""
        return _ACCENT if _is_latin(text[at - 1 : at]) else _SYMBOL
    if _BETWEEN_NUMBERS.match(text, at) or _MASKING_UNDERSCORE.match(text, at) or _GRADING_DASH.match(text, at):
        return _SYMBOL
    if char == "&" and _stands_for_and(text, at):
        return _AND
    is_symbol = category[0] == "S" and char not in _IDLE_SYMBOLS
    return _SYMBOL if is_symbol or char in _MEANINGFUL_PUNCTUATION else ""


def _stands_for_and(text: str, at: int) -> bool:
    """The & of Iron & Steel does. That of A&B is part of a brand."""
    return text[:at].isascii() and all(found.start(1) != at for found in _BETWEEN_INITIALS.finditer(text))


def _as_shown(char: str) -> str:
    """All dashes are one, and a space cannot stand for itself."""
    return "-" if unicodedata.category(char) == "Pd" else "_" if char.isspace() else char


def _is_latin(char: str) -> bool:
    return bool(char) and unicodedata.name(char, "").startswith("LATIN")


def conflicting_marks(marks: str, others: str) -> list[str]:
    """The marks that make these two different names, whatever else they share. Accents may be left out."""
    symbols, other_symbols = _shown(marks, _SYMBOL), _shown(others, _SYMBOL)
    if symbols != other_symbols:
        return sorted(set(symbols) ^ set(other_symbols)) or symbols
    accents, other_accents = _shown(marks, _ACCENT), _shown(others, _ACCENT)
    if accents and other_accents and accents != other_accents:
        return sorted(set(accents) ^ set(other_accents)) or accents
    return []


def only_omitted(marks: str, others: str) -> bool:
    """For two texts that fold alike, whether one is just the other without its accents or an &."""
    own, other = _without(marks.split(), _AND), _without(others.split(), _AND)
    return own == other or own == _without(other, _ACCENT) or other == _without(own, _ACCENT)


def _without(marks: list[str], kind: str) -> list[str]:
    return [mark for mark in marks if not mark.partition(":")[2].startswith(kind)]


def _shown(marks: str, kind: str) -> list[str]:
    """How the marks of one kind look, wherever they stand."""
    described = (mark.partition(":")[2] for mark in marks.split())
    return [each[1:] for each in described if each[0] == kind]


def with_marks(hashes: Ints, marks: dict[int, str]) -> Ints:
    """From the hashes of folded names, hashes that are equal only for the same name. An empty name keeps its 0."""
    if not marks:
        return hashes
    rows, hashes = list(marks), hashes.copy()
    hashes[rows] += np.where(hashes[rows] != 0, Texts.pack(marks.values()).hashes(), 0)
    return hashes


def spelling_hashes(texts: Sequence[str], tokens: Names | None = None) -> Ints:
    """Equal for texts that differ only in script, width, case, spacing or punctuation. `tokens` saves tokenising."""
    names = tokens or tokenise(texts, default_lexicon())
    return with_marks(fingerprints(names)[TEXT_HASH], marks_by_row(texts))
