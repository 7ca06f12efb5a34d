"""What a model learns from a list by counting. Counts of separate parts of a list add up."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from alphaembed.embedding.alphabet import CODE_POINTS
from alphaembed.names.fingerprints import fingerprints
from alphaembed.names.tokens import BRAND, CODE, TRADE, WORD_START, Names, fields_of, text_of
from graphs.edges import MAX_WORD_LENGTH
from graphs.kernels import Ints

# Longer runs of letters would swell the graph, and teach it nothing about characters.
_LONGEST_LATIN = 6


class Census(NamedTuple):
    # Distinct brands and trade words.
    words: set[str]
    # How often each code point occurs in a brand.
    characters: Ints
    # The `parent_hash` of every branch.
    parents: Ints

    @classmethod
    def of(cls, names: Names) -> "Census":
        tokens = names.tokens[names.starts[0] : names.starts[-1]]
        fields = fields_of(tokens)
        in_words = tokens[(fields == BRAND) | (fields == TRADE)]
        # One decoding and one split of all the words together is far quicker than a string for each token.
        words = set(text_of(np.insert(in_words, np.flatnonzero(in_words & WORD_START), ord(" "))).split())
        _, parents, is_branch = fingerprints(names)
        return cls(
            words={word[:MAX_WORD_LENGTH] for word in words if len(word) <= _LONGEST_LATIN or not word.isascii()},
            characters=np.bincount(tokens[fields == BRAND] & CODE, minlength=CODE_POINTS),
            parents=parents[is_branch > 0],
        )

    @classmethod
    def sum(cls, parts: Iterable["Census"]) -> "Census":
        words, characters, parents = zip(*parts, strict=True)
        return cls(set().union(*words), np.sum(characters, axis=0), np.concatenate(parents))
