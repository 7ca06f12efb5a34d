"""From text to tagged tokens, for one name or for millions."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from alphaembed.errors import InputError
from alphaembed.names.fields import COLUMNS, tag_fields
from alphaembed.names.lexicon import Lexicon
from alphaembed.names.tokens import (
    AFTER_BREAK,
    BRAND,
    EXCHANGE,
    FIELD_NAMES,
    FIELD_SHIFT,
    FULL_FIELD,
    GENERIC,
    LATIN,
    MAX_NAME_LENGTH,
    TRADE,
    Names,
    is_letter,
    text_of,
)
from alphaembed.names.vocabulary import default_lexicon
from graphs.kernels import Ints, kernel, offsets, parallel, spans

_BANK_FIELD_BYTES = 30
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
    parts, previous, end = [""] * len(FIELD_NAMES), -1, 0
    for token, at in zip(tokenise([name], lexicon).tokens.tolist(), origins(name, lexicon), strict=False):
        if at >= end and not token & EXCHANGE:
            field = token >> FIELD_SHIFT & 7
            field = TRADE if field == BRAND and token & GENERIC else field
            between = name[end:at] if field == previous and not set(name[end:at]) & _BRACKETS else ""
            parts[field] += between + name[at]
            previous, end = field, at + 1
    return Fields(*parts)


def origins(name: str, lexicon: Lexicon) -> list[int]:
    """For each token of a name, the position of the character that it came from."""
    folds = lexicon.folds.data
    pieces = name if unicodedata.is_normalized("NFKC", name) else [unicodedata.normalize("NFKC", char) for char in name]
    return [at for at, piece in enumerate(pieces) for code in map(ord, piece) if code < len(folds) and folds[code]]


def check_length(name: str) -> None:
    if len(name) > MAX_NAME_LENGTH:
        raise InputError(f"a name may have at most {MAX_NAME_LENGTH} characters, not {len(name):,}")


def normalise(name: str) -> str:
    """The form in which names are compared: simplified, lower-case, half-width letters and digits only."""
    return text_of(tokenise([name], default_lexicon()).tokens)


def tokenise(names: Sequence[str], lexicon: Lexicon, threads: int | None = 1) -> Names:
    """A name with no letter, digit or character, or one past MAX_NAME_LENGTH, gets no tokens."""
    if len(names) > 1 << 15:
        parts = parallel(lambda rows: tokenise(names[rows], lexicon), spans(len(names), 1 << 15), threads)
        lengths = np.concatenate([np.diff(part.starts) for part in parts])
        return Names(np.concatenate([part.tokens for part in parts]), offsets(lengths))
    texts = [
        unicodedata.normalize("NFKC", name).replace("\0", "") if len(name) <= MAX_NAME_LENGTH else "" for name in names
    ]
    tokens = np.frombuffer("\0".join([*texts, ""]).encode("utf-32-le", "surrogatepass"), np.int32).astype(np.int64)
    starts = np.zeros(len(names) + 1, np.int64)
    size = tokenise_codes(
        lexicon.folds, lexicon.trie, tokens, starts, np.empty((MAX_NAME_LENGTH + 1, COLUMNS), np.int64)
    )
    return Names(tokens[:size], starts)


@kernel
def tokenise_codes(folds: Ints, trie: Ints, tokens: Ints, starts: Ints, words: Ints) -> int:
    """Rewrite NUL-terminated code points as tokens, in place."""
    size = name = narrow = wide = flags = 0
    letters = chinese = False
    for position in range(len(tokens)):
        code = tokens[position]
        if code:
            narrow += code < 128
            wide += code >= 128
            folded = folds[code] if code < len(folds) else 0
            if folded:
                tokens[size] = folded | flags
                size += 1
                letters, chinese = letters | is_letter(folded), chinese | (folded > 127)
            flags = 0 if folded else AFTER_BREAK
            continue
        begin = starts[name]
        if size - begin > MAX_NAME_LENGTH:
            size = begin
        if size > begin:
            tokens[begin] |= LATIN * (letters and not chinese)
            tag_fields(trie, tokens[begin:size], words)
            # In GBK and in UTF-8. NFKC has narrowed any full-width brackets, so those count either way.
            for width in (2, 3):
                if narrow + width * wide <= _BANK_FIELD_BYTES < width * (narrow + wide + 1):
                    tokens[begin] |= FULL_FIELD
        name += 1
        starts[name] = size
        narrow = wide = flags = 0
        letters = chinese = False
    return size
