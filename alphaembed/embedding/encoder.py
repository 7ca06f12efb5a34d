"""A name's vector: the graph vectors of its characters, each bound to its place in the name.

Stored names and queries go through the same function, so an inner product compares them.
"""

import math

import numpy as np

from alphaembed.embedding.alphabet import SYLLABLE, Alphabet, row_of, row_of_syllable
from alphaembed.embedding.pinyin import find_syllables, new_syllable_table
from alphaembed.names.tokens import (
    BRANCH,
    BRAND,
    FORM,
    GENERIC,
    OPTIONAL,
    REGION,
    WORD_START,
    Names,
    field_of,
    is_letter,
)
from graphs.kernels import Floats, Ints, inline, kernel, mix
from graphs.kernels.lanes import WIDTH, load, spread, store, total

BLOCKS = 8
DIMENSIONS = BLOCKS * WIDTH
# The first characters after the region have a block each. The other blocks are sums.
_PLACED = 4
_REST, _BAG, _REGION, _BRANCH = range(_PLACED, BLOCKS)
# A character's weight, by field; then what it also adds to the bag, which forgives a shift.
_WEIGHTS = (0.45, 1.0, 0.7, 0.12, 0.6)
_IN_BAG = 0.4


def encode(alphabet: Alphabet, names: Names, out: Floats) -> None:
    _encode(alphabet, names.tokens, names.starts, new_syllable_table(), out)


@inline
def _add(out: Floats, block: int, alphabet: Alphabet, row: int, weight: float) -> None:
    store(out, block * WIDTH, load(out, block * WIDTH) + spread(weight) * load(alphabet.vectors, row * WIDTH))


@inline
def _add_bound(out: Floats, block: int, alphabet: Alphabet, row: int, weight: float, role: int) -> None:
    """Add the vector with signs flipped by `role`: the same character in another role is unrelated."""
    signs = mix(role, block)
    for lane in range(WIDTH):
        out[block * WIDTH + lane] += np.float32(weight * (1 - (signs >> lane & 1) * 2)) * alphabet.vectors[row, lane]


@kernel
def _encode(alphabet: Alphabet, tokens: Ints, starts: Ints, syllables: Ints, vectors: Floats) -> None:
    for number in range(len(vectors)):
        out = vectors[number]
        for block in range(BLOCKS):
            store(out, block * WIDTH, spread(0.0))
        name = tokens[starts[number] : starts[number + 1]]
        find_syllables(alphabet.spellings, name, syllables)
        position = within = at = 0
        while at < len(name):
            token, field, letters = name[at], field_of(name[at]), syllables[at, 0]
            row, weight = row_of(alphabet, token), _WEIGHTS[field]
            if letters:  # pinyin takes its node's vector, which lies among those of its characters
                row = row_of_syllable(alphabet, alphabet.spellings[syllables[at, letters], SYLLABLE])
            at += max(letters, 1)
            within = 0 if token & WORD_START else within + 1
            if token & OPTIONAL:
                continue
            if field == REGION:
                _add_bound(out, _REGION, alphabet, row, weight, within)
            elif field == FORM:
                _add_bound(out, _BRANCH, alphabet, row, weight, -1)
            elif field == BRANCH:
                _add_bound(out, _BRANCH, alphabet, row, weight * (0.6 if token & GENERIC else 1), within)
            else:
                if position < _PLACED:
                    _add(out, position, alphabet, row, weight)
                else:
                    _add_bound(out, _REST, alphabet, row, weight * 0.8, position if field == BRAND else within)
                _add(out, _BAG, alphabet, row, weight * _IN_BAG * (letters > 0 or not is_letter(token)))
                position += 1

        squares = spread(0.0)
        for block in range(BLOCKS):
            squares = squares + load(out, block * WIDTH) * load(out, block * WIDTH)
        length = math.sqrt(total(squares))
        for block in range(BLOCKS):
            store(out, block * WIDTH, load(out, block * WIDTH) * spread(1 / max(length, 1e-6)))
        if length < 1e-6:  # text with no letter, digit or character: one fixed vector, far from any name's
            out[DIMENSIONS - 1] = 1
