"""A name's vector: a weighted sum of its characters' graph vectors, sounds and pairs. A small network sets the weights.

Stored names and queries go through the same function, so an inner product compares them. The network never sees a
graph vector, only cues such as field, position and rarity, so one set of weights serves every build's rotation.
"""

import hashlib
import math
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from alphaembed.embedding.alphabet import CODE_POINTS, Alphabet
from alphaembed.embedding.encoder_terms import (
    BLOCKS,
    CUE_COUNT,
    DIMENSIONS,
    LEVELS,
    SOUNDS_AT,
    TERMS,
    Basis,
    Scratch,
    describe,
    new_scratch,
    window,
)
from alphaembed.embedding.statistics import CHARACTER, CHARACTERS, NAMES, PAIR, Statistics, count_of
from alphaembed.names.lexicon import Lexicon
from alphaembed.names.tokens import Names, code_of
from graphs.kernels import Floats, Ints, inline, kernel, mix
from graphs.kernels.lanes import WIDTH, aligned_rows, load, maximum, spread, store, total

__all__ = ["DIMENSIONS", "Encoding", "Weighting", "encode", "fitted_weighting", "make_encoding"]

WEIGHTS_PATH = Path(__file__).with_name("encoder.npz")
HIDDEN = WIDTH // 2
# A list whose names average fewer characters holds bare brands. One with more names than the second is crowded.
_BARE, _CROWDED = 6, 50_000
# Pairs of rarer characters than these hardly change how common a pair of sounds is.
_PAIRED = 2000
# Names that differ only in what the network ignores, such as a 市, are kept this far apart.
_SPELLING_SHARE = 0.06


class Weighting(NamedTuple):
    """Fitted by scripts/fit/encoder.py."""

    # (cue values, WIDTH): a unit's rows are summed, and the hidden layer is the maximum of the sum's two halves.
    cues: Floats
    # (HIDDEN, WIDTH): from that to a weight for each term in each block. The other columns are zeros.
    output: Floats
    # (syllables, DIMENSIONS); row 0 is zeros.
    sounds: Floats


class Encoding(NamedTuple):
    """All that turns tokens into vectors."""

    basis: Basis
    cues: Floats
    output: Floats


@cache
def fitted_weighting() -> Weighting:
    with np.load(WEIGHTS_PATH) as arrays:
        return Weighting(*(arrays[name].astype(np.float32) for name in Weighting._fields))


def make_encoding(lexicon: Lexicon, alphabet: Alphabet, statistics: Statistics, weighting: Weighting) -> Encoding:
    syllables = alphabet.traits["sounds"][:, :2]
    counts, totals = np.zeros(CODE_POINTS, np.int64), np.zeros(2, np.int64)
    _count_characters(statistics, counts, totals)
    common = np.argsort(-counts, kind="stable")[: min(_PAIRED, np.count_nonzero(counts))]
    pairs: Ints = np.zeros((len(weighting.sounds), len(weighting.sounds)))
    _count_sound_pairs(statistics, common, syllables[alphabet.rows[common], 0], pairs)

    # A short list says little, so how common each character is in brands at large fills in.
    seen = np.bincount(alphabet.rows, counts, len(syllables)) + 3000 * np.exp(-alphabet.traits["rarity"].astype(float))
    heard = np.bincount(syllables[:, 0], seen, len(pairs))
    following = (pairs + 8 * heard / heard.sum()) / (pairs.sum(axis=1, keepdims=True) + 8)
    first_syllable = int(np.flatnonzero(syllables[:, 0] == 1)[-1])
    seen[first_syllable : first_syllable + len(heard) - 1] = heard[1:]
    traits = np.column_stack([syllables, _levels(seen / heard.sum())]).astype(np.int16)

    signs = np.unpackbits(np.frombuffer(hashlib.shake_128(b"alphaembed").digest(SOUNDS_AT // 8), np.uint8))
    parts: list[Ints] = [
        (signs - 0.5) * 2 / math.sqrt(WIDTH),
        weighting.sounds,
        np.hstack([alphabet.vectors, alphabet.outlines]),
    ]
    vectors = aligned_rows(1, sum(part.size for part in parts))[0]
    np.concatenate([part.ravel() for part in parts], out=vectors)
    names, characters = totals
    facts = np.array([first_syllable - 1, 0 if characters < _BARE * names else 1 + (names > _CROWDED)])
    basis = Basis(lexicon, alphabet.rows, alphabet.spellings, traits, _levels(following), vectors, facts)
    return Encoding(basis, weighting.cues, weighting.output)


def _levels(chances: Floats) -> Ints:
    return np.asarray(np.minimum(-1.2 * np.log(chances + 1e-12), LEVELS - 1), np.uint8)


def encode(encoding: Encoding, names: Names, out: Floats) -> None:
    hidden, weights = aligned_rows(2, 2 * WIDTH)
    _encode(encoding, names, new_scratch(), hidden, weights, out)


@kernel
def _count_characters(statistics: Statistics, counts: Ints, totals: Ints) -> None:
    totals[0], totals[1] = count_of(statistics, NAMES, 0, 0), count_of(statistics, CHARACTERS, 0, 0)
    for code in range(1, len(counts)):
        counts[code] = count_of(statistics, CHARACTER, code, 0)


@kernel
def _count_sound_pairs(statistics: Statistics, codes: Ints, syllables: Ints, pairs: Floats) -> None:
    """By sound, so that a homophone or pinyin is weighted as the character is. Row 0 is the start of a name."""
    for i in range(len(codes)):
        pairs[0, syllables[i]] += count_of(statistics, PAIR, 0, codes[i])
        for j in range(len(codes)):
            pairs[syllables[i], syllables[j]] += count_of(statistics, PAIR, codes[i], codes[j])


@inline
def _weigh(encoding: Encoding, cues: Ints, unit: int, hidden: Floats, weights: Floats) -> None:
    lanes = spread(0.0)
    for cue in range(CUE_COUNT):
        lanes = lanes + load(encoding.cues, cues[unit, cue] * WIDTH)
    store(hidden, 0, lanes)
    store(hidden, 0, maximum(lanes, load(hidden, HIDDEN)))
    lanes = spread(0.0)
    for i in range(HIDDEN):
        lanes = lanes + spread(hidden[i]) * load(encoding.output, i * WIDTH)
    store(weights, 0, lanes)


@inline
def _normalise(out: Floats) -> None:
    squares = spread(0.0)
    for block in range(BLOCKS):
        squares = squares + load(out, block * WIDTH) * load(out, block * WIDTH)
    scale = spread(1 / math.sqrt(total(squares) + 1e-12))
    for block in range(BLOCKS):
        store(out, block * WIDTH, load(out, block * WIDTH) * scale)


@kernel
def _encode(encoding: Encoding, names: Names, scratch: Scratch, hidden: Floats, weights: Floats, out: Floats) -> None:
    vectors = encoding.basis.vectors
    for number in range(len(out)):
        name, vector = names.tokens[names.starts[number] : names.starts[number + 1]], out[number]
        for block in range(BLOCKS):
            store(vector, block * WIDTH, spread(0.0))
        units = describe(encoding.basis, name, scratch)
        # Text that is only an end keeps just its spelling's random vector, which is far from every name's.
        for unit in range(units if units > 1 else 0):
            _weigh(encoding, scratch.cues, unit, hidden, weights)
            for block in range(BLOCKS):
                lanes = load(vector, block * WIDTH)
                for term in range(TERMS):
                    offset = scratch.terms[unit, block, term]
                    lanes = lanes + spread(weights[block * TERMS + term]) * load(vectors, offset)
                store(vector, block * WIDTH, lanes)
        _normalise(vector)
        spelling = 0
        for token in name:
            spelling = mix(spelling, code_of(token))
        for block in range(BLOCKS):
            own = spread(_SPELLING_SHARE / math.sqrt(BLOCKS)) * load(vectors, window(spelling, block))
            store(vector, block * WIDTH, load(vector, block * WIDTH) + own)
        _normalise(vector)
