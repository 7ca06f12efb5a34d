"""From text to tagged tokens, for one name or for millions."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from alphaembed.errors import InputError
from alphaembed.messages import Problem
from alphaembed.names.brands import WORD_TABLE_COLUMNS
from alphaembed.names.fields import tag_fields
from alphaembed.names.lexicon import Lexicon, fold
from alphaembed.names.tokens import (
    AFTER_BREAK,
    ASCII_END,
    BRAND,
    EXCHANGE,
    FIELD_NAMES,
    FULL_FIELD,
    GENERIC,
    LATIN,
    MAX_NAME_LENGTH,
    TRADE,
    Names,
    fields_of,
    is_ascii,
    is_letter,
    text_of,
)
from alphaembed.names.vocabulary import default_lexicon
from graphs.kernels import Ints, inline, kernel, offsets, parallel, spans

# Bank statements cut a name off at this many bytes. A Chinese character takes two in GBK, and three in UTF-8.
_BANK_FIELD_BYTES, _BYTES_PER_CHARACTER = 30, (2, 3)
_NAMES_PER_TASK = 1 << 15
_BRACKETS = set("()（）[]【】")


@dataclass(frozen=True, slots=True)
class Fields:
    """The parts of a name as they were written; a part it lacks is empty."""

    region: str
    brand: str
    trade: str
    legal_form: str
    branch: str


def parse(name: str) -> Fields:
    """Split a company name into its parts."""
    check_length(name)
    lexicon = default_lexicon()
    tokens = tokenise([name], lexicon).tokens
    parts, previous_field, end = [""] * len(FIELD_NAMES), -1, 0
    for token, field, at in zip(tokens.tolist(), fields_of(tokens).tolist(), origins(name, lexicon), strict=False):
        # One character may give several tokens, as ㈱ does, and is written only once.
        if at < end or token & EXCHANGE:
            continue
        if field == BRAND and token & GENERIC:  # it is a trade that stands in for a missing brand
            field = TRADE
        punctuation = name[end:at]
        if field == previous_field and _BRACKETS.isdisjoint(punctuation):
            parts[field] += punctuation
        parts[field] += name[at]
        previous_field, end = field, at + 1
    return Fields(*parts)


def origins(name: str, lexicon: Lexicon) -> list[int]:
    """For each token of a name, the position of the character that it came from."""
    folds = lexicon.folds.data
    pieces = name if unicodedata.is_normalized("NFKC", name) else [unicodedata.normalize("NFKC", char) for char in name]
    return [at for at, piece in enumerate(pieces) for code in map(ord, piece) if code < len(folds) and folds[code]]


def check_length(name: str) -> None:
    if len(name) > MAX_NAME_LENGTH:
        raise InputError(Problem.NAME_TOO_LONG(limit=MAX_NAME_LENGTH, length=len(name)))


def normalise(name: str) -> str:
    """The form in which names are compared: simplified, lower-case, half-width letters and digits only."""
    return text_of(tokenise([name], default_lexicon()).tokens)


def tokenise(names: Sequence[str], lexicon: Lexicon, threads: int | None = 1) -> Names:
    """A name with no letter, digit or character, or one past MAX_NAME_LENGTH, gets no tokens."""
    if len(names) > _NAMES_PER_TASK:
        parts = parallel(lambda rows: tokenise(names[rows], lexicon), spans(len(names), _NAMES_PER_TASK), threads)
        lengths = np.concatenate([np.diff(part.starts) for part in parts])
        return Names(np.concatenate([part.tokens for part in parts]), offsets(lengths))
    texts = [
        unicodedata.normalize("NFKC", name).replace("\0", "") if len(name) <= MAX_NAME_LENGTH else "" for name in names
    ]
    tokens = np.frombuffer("\0".join([*texts, ""]).encode("utf-32-le", "surrogatepass"), np.int32).astype(np.int64)
    starts = np.zeros(len(names) + 1, np.int64)
    words = np.empty((MAX_NAME_LENGTH + 1, WORD_TABLE_COLUMNS), np.int64)
    size = tokenise_codes(lexicon.folds, lexicon.trie, tokens, starts, words)
    return Names(tokens[:size], starts)


@kernel
def tokenise_codes(folds: Ints, trie: Ints, tokens: Ints, starts: Ints, words: Ints) -> int:
    """Rewrite NUL-terminated code points as tokens, in place, and return how many there are.

    `starts` is (names + 1,) and begins with 0. `words` is scratch for the word table.
    """
    size = position = 0
    for row in range(len(starts) - 1):
        narrow = wide = flags = 0
        has_letter = has_chinese = False
        while tokens[position]:
            code = tokens[position]
            position += 1
            if code < ASCII_END:
                narrow += 1
            else:
                wide += 1
            folded = fold(folds, code)
            if folded:
                tokens[size] = folded | flags
                size += 1
                has_letter |= is_letter(folded)
                has_chinese |= not is_ascii(folded)
            flags = 0 if folded else AFTER_BREAK
        position += 1

        begin = starts[row]
        if size - begin > MAX_NAME_LENGTH:  # normalising has made it too long
            size = begin
        if size > begin:
            if has_letter and not has_chinese:
                tokens[begin] |= LATIN
            tag_fields(trie, tokens[begin:size], words)
            if _fills_bank_field(narrow, wide):
                tokens[begin] |= FULL_FIELD
        starts[row + 1] = size
    return size


@inline
def _fills_bank_field(narrow: int, wide: int) -> bool:
    """Whether a text of this many ASCII and other characters fits the field, while one more character might not."""
    for width in _BYTES_PER_CHARACTER:
        # Normalising has narrowed any full-width brackets, so a narrow character may have been either.
        least, most = narrow + width * wide, width * (narrow + wide)
        if least <= _BANK_FIELD_BYTES < most + width:
            return True
    return False
