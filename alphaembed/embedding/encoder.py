"""A name's vector: a weighted sum of its characters' graph vectors, sounds and pairs. A small network sets the weights.

Stored names and queries go through the same function, so an inner product compares them. The network never sees a
graph vector, only features such as field, position and rarity, so one set of weights serves every build's rotation.
"""

import hashlib
import math
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from alphaembed.embedding.alphabet import CODE_POINTS, Alphabet
from alphaembed.embedding.encoder_inputs import (
    BARE_BRANDS,
    BLOCKS,
    COMPONENTS,
    DIMENSIONS,
    FEATURES,
    FEW_NAMES,
    LEVELS,
    MANY_NAMES,
    SOUNDS_AT,
    Basis,
    Scratch,
    describe,
    new_scratch,
    random_vector,
)
from alphaembed.embedding.statistics import CHARACTER, PAIR, Statistics, count_of, list_size
from alphaembed.names.fingerprints import text_hash
from alphaembed.names.lexicon import Lexicon
from alphaembed.names.tokens import Names
from graphs.kernels import Floats, Ints, inline, kernel
from graphs.kernels.lanes import WIDTH, aligned_rows, load, maximum, spread, store, total

__all__ = [
    "DIMENSIONS",
    "INT8_SCALE",
    "Encoding",
    "Weighting",
    "encode",
    "encode_as_int8",
    "fitted_weighting",
    "make_encoding",
]

WEIGHTS_PATH = Path(__file__).with_name("encoder.npz")
HIDDEN = WIDTH // 2
# One scale for all vectors, so that their inner products stay comparable. It clips at 0.4, six times a usual value.
INT8_SCALE = 320
_INT8_LIMIT = 127

# Exported vectors depend on all these numbers.
# A list whose names average fewer characters than this holds bare brands.
_SHORTEST_FULL_NAME = 6
_MOST_OF_FEW_NAMES = 50_000
# Only pairs of so many of the commonest characters are counted. Rarer ones hardly change how common two sounds are.
_PAIRED_CHARACTERS = 2000
# A short list says little, so its counts are smoothed as if it had this many more characters, spread as in brands at
# large, and each syllable had this many more successors.
_PRIOR_CHARACTERS, _PRIOR_SUCCESSORS = 3000, 8
_LEVELS_PER_NAT = 1.2
# Names that differ only in what the network ignores, such as a 市, are kept this far apart.
_SPELLING_SHARE = 0.06
_EPSILON = 1e-12


class Weighting(NamedTuple):
    """The network, as scripts/fit/encoder.py fitted it. The names of the fields are those of a model's files."""

    # (feature values, WIDTH). A unit's rows are summed, and the hidden layer is the maximum of the sum's two halves.
    cues: Floats
    # (HIDDEN, WIDTH): from the hidden layer to a weight for each component in each block. The other columns are zeros.
    output: Floats
    # (syllables, DIMENSIONS). Row 0, for no syllable, is zeros.
    sounds: Floats


class Encoding(NamedTuple):
    """All that turns tokens into vectors. The last two fields are as in `Weighting`."""

    basis: Basis
    cues: Floats
    output: Floats


# Making scratch space takes longer than encoding one query, so each call borrows some.
_idle_scratch: list[tuple[Scratch, Floats]] = []


@cache
def fitted_weighting() -> Weighting:
    with np.load(WEIGHTS_PATH) as arrays:
        return Weighting(*(arrays[name].astype(np.float32) for name in Weighting._fields))


def encode(encoding: Encoding, names: Names, out: Floats) -> None:
    """Fill `out`, which is (names, DIMENSIONS), with unit vectors."""
    try:
        scratch, lanes = _idle_scratch.pop()
    except IndexError:
        scratch, lanes = new_scratch(), aligned_rows(2, 2 * WIDTH)
    hidden, weights = lanes
    _encode(encoding, names, scratch, hidden, weights, out)
    _idle_scratch.append((scratch, lanes))


def encode_as_int8(encoding: Encoding, names: Names, out: Ints) -> None:
    """Fill `out`, which is (names, DIMENSIONS), with vectors of length INT8_SCALE."""
    exact = np.empty(out.shape, np.float32)
    encode(encoding, names, exact)
    _quantise(exact.reshape(-1), out.reshape(-1))


def make_encoding(lexicon: Lexicon, alphabet: Alphabet, statistics: Statistics, weighting: Weighting) -> Encoding:
    two_readings = alphabet.traits["sounds"][:, :2]
    usual, syllable_count = two_readings[:, 0], len(weighting.sounds)
    by_code = np.zeros(CODE_POINTS, np.int64)
    name_count, character_count = _count_characters(statistics, by_code)

    prior = _PRIOR_CHARACTERS * np.exp(-alphabet.traits["rarity"].astype(float))
    by_row = np.bincount(alphabet.rows, by_code, len(usual)) + prior
    by_syllable = np.bincount(usual, by_row, syllable_count)
    # The syllables' own rows follow those of the characters. Each is as common as all the characters that it spells.
    first_syllable_row = int(np.flatnonzero(usual == 1)[-1])
    by_row[first_syllable_row : first_syllable_row + syllable_count - 1] = by_syllable[1:]

    basis = Basis(
        lexicon,
        alphabet.rows,
        alphabet.spellings,
        traits=np.column_stack([two_readings, _levels(by_row / by_syllable.sum())]).astype(np.int16),
        surprises=_levels(_syllable_transitions(alphabet, statistics, by_code, by_syllable)),
        vectors=_all_vectors(alphabet, weighting),
        facts=np.array([first_syllable_row - 1, _kind_of_list(name_count, character_count)]),
    )
    return Encoding(basis, weighting.cues, weighting.output)


def _kind_of_list(name_count: int, character_count: int) -> int:
    if character_count < _SHORTEST_FULL_NAME * name_count:
        return BARE_BRANDS
    return FEW_NAMES if name_count <= _MOST_OF_FEW_NAMES else MANY_NAMES


def _syllable_transitions(alphabet: Alphabet, statistics: Statistics, by_code: Ints, by_syllable: Ints) -> Floats:
    """(syllables, syllables): the chance of the second after the first. Row 0 is for the start of a name.

    It goes by sound, so that a homophone or pinyin is weighted as the character is.
    """
    common = np.argsort(-by_code, kind="stable")[: min(_PAIRED_CHARACTERS, np.count_nonzero(by_code))]
    pairs: NDArray[Any] = np.zeros((len(by_syllable), len(by_syllable)))
    _count_syllable_pairs(statistics, common, alphabet.traits["sounds"][alphabet.rows[common], 0], pairs)
    smoothed = pairs + _PRIOR_SUCCESSORS * by_syllable / by_syllable.sum()
    return np.asarray(smoothed / (pairs.sum(axis=1, keepdims=True) + _PRIOR_SUCCESSORS))


def _levels(chances: Floats) -> Ints:
    return np.asarray(np.minimum(-_LEVELS_PER_NAT * np.log(chances + _EPSILON), LEVELS - 1), np.uint8)


def _all_vectors(alphabet: Alphabet, weighting: Weighting) -> Floats:
    """`Basis.vectors`. The signs come from a hash, since numpy's generators may change between its releases."""
    bits = np.unpackbits(np.frombuffer(hashlib.shake_128(b"alphaembed").digest(SOUNDS_AT // 8), np.uint8))
    signs = (bits - 0.5) * 2 / math.sqrt(WIDTH)
    parts: list[NDArray[Any]] = [signs, weighting.sounds, np.hstack([alphabet.vectors, alphabet.outlines])]
    vectors: Floats = aligned_rows(1, sum(part.size for part in parts))[0]
    np.concatenate([part.ravel() for part in parts], out=vectors)
    return vectors


@kernel
def _count_characters(statistics: Statistics, by_code: Ints) -> tuple[int, int]:
    """Fill in how often each code point occurs, and return the list's numbers of names and of characters."""
    for code in range(1, len(by_code)):
        by_code[code] = count_of(statistics, CHARACTER, code, 0)
    return list_size(statistics)


@kernel
def _count_syllable_pairs(statistics: Statistics, codes: Ints, syllables: Ints, pairs: Floats) -> None:
    start = 0
    for i in range(len(codes)):
        pairs[start, syllables[i]] += count_of(statistics, PAIR, start, codes[i])
        for j in range(len(codes)):
            pairs[syllables[i], syllables[j]] += count_of(statistics, PAIR, codes[i], codes[j])


@kernel
def _encode(encoding: Encoding, names: Names, scratch: Scratch, hidden: Floats, weights: Floats, out: Floats) -> None:
    vectors = encoding.basis.vectors
    for row in range(len(out)):
        name, vector = names.tokens[names.starts[row] : names.starts[row + 1]], out[row]
        for block in range(BLOCKS):
            store(vector, block * WIDTH, spread(0.0))
        unit_count = describe(encoding.basis, name, scratch)
        # A text with no unit but its end keeps just its spelling's random vector, which is far from every name's.
        if unit_count > 1:
            for unit in range(unit_count):
                _weigh(encoding, scratch.features, unit, hidden, weights)
                _add_components(vectors, scratch.components, unit, weights, vector)
        _normalise(vector)
        _add_spelling(vectors, name, vector)
        _normalise(vector)


@kernel
def _quantise(exact: Floats, out: Ints) -> None:
    limit = np.float32(_INT8_LIMIT)
    for i in range(len(exact)):
        out[i] = max(-limit, min(np.rint(exact[i] * np.float32(INT8_SCALE)), limit))


@inline
def _weigh(encoding: Encoding, features: Ints, unit: int, hidden: Floats, weights: Floats) -> None:
    """Run the network for one unit. `hidden` is two lanes wide, so that its second half can be loaded as a lane."""
    lanes = spread(0.0)
    for feature in range(FEATURES):
        lanes = lanes + load(encoding.cues, features[unit, feature] * WIDTH)
    store(hidden, 0, lanes)
    store(hidden, 0, maximum(lanes, load(hidden, HIDDEN)))
    lanes = spread(0.0)
    for i in range(HIDDEN):
        lanes = lanes + spread(hidden[i]) * load(encoding.output, i * WIDTH)
    store(weights, 0, lanes)


@inline
def _add_components(vectors: Floats, components: Ints, unit: int, weights: Floats, vector: Floats) -> None:
    for block in range(BLOCKS):
        lanes = load(vector, block * WIDTH)
        for component in range(COMPONENTS):
            offset = components[unit, block, component]
            lanes = lanes + spread(weights[block * COMPONENTS + component]) * load(vectors, offset)
        store(vector, block * WIDTH, lanes)


@inline
def _add_spelling(vectors: Floats, name: Ints, vector: Floats) -> None:
    spelling = text_hash(name)
    for block in range(BLOCKS):
        own = spread(_SPELLING_SHARE / math.sqrt(BLOCKS)) * load(vectors, random_vector(spelling, block))
        store(vector, block * WIDTH, load(vector, block * WIDTH) + own)


@inline
def _normalise(vector: Floats) -> None:
    squares = spread(0.0)
    for block in range(BLOCKS):
        squares = squares + load(vector, block * WIDTH) * load(vector, block * WIDTH)
    scale = spread(1 / math.sqrt(total(squares) + _EPSILON))
    for block in range(BLOCKS):
        store(vector, block * WIDTH, load(vector, block * WIDTH) * scale)
