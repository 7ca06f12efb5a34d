"""What folding a name drops, although it can tell two names apart: symbols, accents, and the dash in 1-2号.

Search compares folded names, so it finds a name however it is typed. These marks say whether it is the same one.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence

import numpy as np

from alphaembed.names.fingerprints import fingerprints
from alphaembed.names.parser import tokenise
from alphaembed.names.texts import Texts
from alphaembed.names.tokens import MAX_NAME_LENGTH, Names
from alphaembed.names.vocabulary import default_lexicon
from graphs.kernels import Ints, offsets

# A symbol is part of the name. People often leave out accents, and an & between words is as good as "and".
_SYMBOL, _ACCENT, _AND = "SAW"
# Unicode files these under punctuation, but they stand for something: a masked character, a number, a share.
_MEANINGFUL_PUNCTUATION = "*?#%@&‰※"
_IDLE_SYMBOLS = "®©|`´¨"
_NUMERAL = "[0-9〇零一二三四五六七八九十]"
# Nearly every name has only common characters, letters, digits, brackets and full stops, and so has no marks.
_UNUSUAL = re.compile(r"[^一-鿿a-zA-Z0-9（）()., \0]|[0-9][（）()., ]+[0-9]")
_BETWEEN_NUMBERS = re.compile(rf"(?<=[0-9])[\W_]+(?=[0-9])|(?<={_NUMERAL})[^\w\s()]+(?={_NUMERAL})")
_BETWEEN_INITIALS = re.compile(r"(?<![a-z])[a-z]{1,2} ?(&) ?[a-z]{1,2}(?![a-z])")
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
    """Each mark as its position in the folded name, a colon, its kind and how it looks. Spaces part them."""
    if len(text) > MAX_NAME_LENGTH:
        return ""
    text = _EXCHANGE_STAR.sub(r"\1", unicodedata.normalize("NFKC", text).lower())
    return " ".join(f"{position}:{kind}{shown}" for position, kind, shown in _marks(text))


def _marks(text: str) -> Iterator[tuple[int, str, str]]:
    folds = default_lexicon().folds.data
    separators = {found.start(): found[0].strip()[:1] or "_" for found in _BETWEEN_NUMBERS.finditer(text)}
    initials = {found.start(1) for found in _BETWEEN_INITIALS.finditer(text)}
    position, previous = 0, ""
    for at, char in enumerate(text):
        folded, category = folds[ord(char)] if ord(char) < len(folds) else 0, unicodedata.category(char)
        if folded:
            position, previous = position + 1, chr(folded)
            if folded != ord(char) and _is_latin(char):
                yield position, _ACCENT, char
        elif category in ("Mn", "Me"):
            if not unicodedata.name(char, "").startswith("VARIATION SELECTOR"):
                yield position, _ACCENT if _is_latin(previous) else _SYMBOL, previous + char
        elif at in separators:
            yield position, _SYMBOL, previous + ("-" if category == "Pd" else separators[at])
        elif char == "&" and at not in initials and previous.isascii():
            yield position, _AND, char
        elif char in _MEANINGFUL_PUNCTUATION or (category[0] == "S" and char not in _IDLE_SYMBOLS):
            yield position, _SYMBOL, previous + char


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
    own, other = ([mark for mark in each.split() if not mark.endswith(f":{_AND}&")] for each in (marks, others))
    bare, other_bare = ([mark for mark in each if f":{_ACCENT}" not in mark] for each in (own, other))
    return own in (other, other_bare) or bare == other


def _shown(marks: str, kind: str) -> list[str]:
    described = (mark.partition(":")[2] for mark in marks.split())
    return [each[1:] for each in described if each[0] == kind]


def with_marks(hashes: Ints, marks: dict[int, str]) -> Ints:
    """From the hashes of folded names, hashes that are equal only for the same name. An empty name keeps its 0."""
    if not marks:
        return hashes
    rows, hashes = list(marks), hashes.copy()
    hashes[rows] += Texts.pack(marks.values()).hashes() * (hashes[rows] != 0)
    return hashes


def spelling_hashes(texts: Sequence[str], tokens: Names | None = None) -> Ints:
    """Equal for texts that differ only in script, width, case, spacing or punctuation. `tokens` saves tokenising."""
    return with_marks(fingerprints(tokens or tokenise(texts, default_lexicon()))[0], marks_by_row(texts))
