"""Says whether today's code would have made a saved model's arrays as they are.

Stored tokens, posting lists and counts are only numbers. If one kind of organisation is added, or a term is hashed in
another way, they still load, but mean something else. So a model is saved with a fingerprint of the code that made it.
"""

import json
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import xxhash

from alphaembed.names import kinds, tokens

# Three of the digests take seconds to work out, so `scripts.fixtures.fingerprint` records them here, and a test fails
# when the record is out of date.
RECORDED_PATH = Path(__file__).with_name("fingerprint.json")

TOKEN_FLAGS = (
    tokens.AFTER_BREAK,
    tokens.WORD_START,
    tokens.PLACE,
    tokens.OPTIONAL,
    tokens.GENERIC,
    tokens.COUNTRY,
    tokens.NUMBER,
    tokens.EXCHANGE,
    tokens.KNOWN,
    tokens.FULL_FIELD,
    tokens.LATIN,
    tokens.ENGLISH,
)


class Fingerprint(NamedTuple):
    """A model that differs in any digest is indexed anew. The last two say what else it cannot keep."""

    # Of the kinds of organisation in their order, and of the bits of a token.
    numbering: str
    # Of the lexicon, and of every array that indexing makes from a fixed list of names.
    indexing: str
    # Of how those names are parsed with a fixed lexicon. If it differs, no lexicon brings back the old name vectors.
    parser: str
    # Of the keys that statistics, branch counts and syllables are stored under. If it differs, they are learnt again.
    tables: str


# What stands for the fingerprint of a model that was saved without one. Those have the parser and tables of 0.2.0.
UNRECORDED = Fingerprint(numbering="", indexing="", parser="48d80f46eb1148ef", tables="2ae1c3a78ccc7ea1")


@cache
def current_fingerprint() -> Fingerprint:
    return Fingerprint(numbering=_numbering_digest(), **json.loads(RECORDED_PATH.read_bytes()))


def digest(values: Any) -> str:
    """A hash of texts and integers in nested lists. It goes through JSON so as to be the same on every machine."""
    return xxhash.xxh3_64_hexdigest(json.dumps(values, sort_keys=True).encode())


def _numbering_digest() -> str:
    """A kind counts by its words and its position, so renaming one changes nothing."""
    words_of_kinds = [sorted(" ".join(parts.values()).split()) for parts in kinds.KINDS.values()]
    fields = tokens.REGION, tokens.BRAND, tokens.TRADE, tokens.FORM, tokens.BRANCH
    shifts = tokens.FIELD_SHIFT, tokens.MEANING_SHIFT, tokens.ANNOTATION_SHIFT
    return digest([words_of_kinds, kinds.TELLING_WORDS, kinds.FIRST_TELLING, fields, shifts, TOKEN_FLAGS])
