"""The cost of typing one character for another: about -log P(typed | meant), in nats.

A slip comes through one of three channels (sound, shape, or neither). Each is log-linear in the features below.
"""

import math

import numpy as np

from alphaembed.embedding.alphabet import BLURRED, ONE_LETTER, READINGS, SAME_FINAL, SAME_INITIAL, Alphabet, row_of
from alphaembed.names.tokens import code_of
from graphs.characters import Usage
from graphs.kernels import Floats, Ints, halve, inline, kernel, popcount
from graphs.kernels.lanes import WIDTH, load, total

CHANNELS = {
    "sound": (
        "bias",
        "same_syllable",
        "same_tone",
        "other_reading",
        "blurred",
        "one_letter",
        "same_initial",
        "same_final",
        "vector",
        "same_phonetic",
        "outline",
        "typed_frequency",
        "meant_frequency",
        "homophones",
        "meant_frequency_squared",
        "word_together",
        "used_alike",
    ),
    "shape": (
        "bias",
        "outline",
        "strokes",
        "cangjie",
        "corners",
        "components",
        "same_radical",
        "same_phonetic",
        "stroke_gap",
        "vector",
        "typed_frequency",
        "meant_frequency",
        "meant_frequency_squared",
        "used_alike",
    ),
    "other": ("bias", "typed_frequency", "meant_frequency", "meant_frequency_squared", "word_together", "used_alike"),
}
FEATURES = tuple(dict.fromkeys(name for names in CHANNELS.values() for name in names))
SOUND, SHAPE, OTHER = range(len(CHANNELS))


@inline
def _overlap(left: Ints, right: Ints) -> float:
    """The longest common subsequence of two bit-plane sequences (Hyyrö's method), over their mean length."""
    mask = (1 << left[0]) - 1
    unmatched = mask
    for position in range(right[0]):
        equal = mask
        for plane in range(1, 6):
            equal &= left[plane] ^ (right[plane] >> position & 1) - 1
        unmatched = (unmatched + (unmatched & equal) | unmatched & ~equal) & mask
    return float(2 * (left[0] - popcount(unmatched)) / max(left[0] + right[0], 1))


@inline
def _usage_of(usage: Usage, low: int, high: int) -> int:
    if low + 1 >= len(usage.starts) or usage.starts[low] == usage.starts[low + 1]:
        return 0
    at, size = usage.starts[low], usage.starts[low + 1] - usage.starts[low]
    while size > 1:
        at, size = halve(usage.others, at, size, high)
    return int(usage.values[at] * (usage.others[at] == high))


@inline
def _describe(alphabet: Alphabet, typed_row: int, meant_row: int, out: Floats) -> None:
    """Write the features, in the order of FEATURES."""
    typed, meant = alphabet.traits[typed_row], alphabet.traits[meant_row]
    same = typed["sounds"][0] == meant["sounds"][0] and typed["sounds"][0] > 0
    shared, relation = False, 0
    for i in range(READINGS):
        for j in range(READINGS):
            shared |= (typed["sounds"][i] == meant["sounds"][j]) & (typed["sounds"][i] > 0)
            relation |= alphabet.relations[typed["sounds"][i], meant["sounds"][j]]
    relation *= not shared
    corners = typed["corners"] ^ meant["corners"]
    out[0] = 1
    out[1] = same
    out[2] = same and typed["tone"] == meant["tone"]
    out[3] = shared and not same
    out[4] = relation & BLURRED > 0
    out[5] = relation & (BLURRED | ONE_LETTER) == ONE_LETTER
    out[6] = relation & (BLURRED | SAME_INITIAL) == SAME_INITIAL
    out[7] = relation & (BLURRED | SAME_FINAL) == SAME_FINAL
    out[8] = total(load(alphabet.vectors, typed_row * WIDTH) * load(alphabet.vectors, meant_row * WIDTH))
    out[9] = typed["phonetic"] == meant["phonetic"] and typed["phonetic"] > 0
    out[10] = total(load(alphabet.outlines, typed_row * WIDTH) * load(alphabet.outlines, meant_row * WIDTH))
    out[11] = typed["frequency"] / 4 - 2.5
    out[12] = meant["frequency"] / 4 - 2.5
    out[13] = meant["homophones"] - 7
    out[14] = out[12] * out[12]
    usage = _usage_of(alphabet.usage, min(typed_row, meant_row), max(typed_row, meant_row))
    out[15], out[16] = (usage & 255) / 40, (usage >> 8) / 40
    out[17] = _overlap(typed["strokes"], meant["strokes"])
    out[18] = _overlap(typed["cangjie"], meant["cangjie"])
    out[19] = (typed["corners"] != 32767) * (
        1 - popcount((corners | corners >> 1 | corners >> 2 | corners >> 3) & 0x1111) / 4
    )
    out[20] = popcount(typed["components"] & meant["components"]) / (
        popcount(typed["components"] | meant["components"]) + 1
    )
    out[21] = typed["radical"] == meant["radical"] and typed["radical"] > 0
    out[22] = min(abs(typed["strokes"][0] - meant["strokes"][0]), 8) / 4


@inline
def confusion_cost(alphabet: Alphabet, weights: Floats, typed: int, meant: int, scratch: Floats) -> float:
    """`weights` is (channels, WIDTH); `scratch` WIDTH."""
    typed_row, meant_row = row_of(alphabet, typed), row_of(alphabet, meant)
    if alphabet.traits[typed_row]["variant"] == code_of(meant) or alphabet.traits[meant_row]["variant"] == code_of(
        typed
    ):
        return 0.0
    _describe(alphabet, typed_row, meant_row, scratch)
    features = load(scratch, 0)
    sound = total(features * load(weights, SOUND * WIDTH))
    shape = total(features * load(weights, SHAPE * WIDTH))
    other = total(features * load(weights, OTHER * WIDTH))
    return max(-np.float64(math.log(math.exp(sound) + math.exp(shape) + math.exp(other))), 0.0)


@kernel
def _describe_pairs(alphabet: Alphabet, typed: Ints, meant: Ints, out: Floats) -> None:
    for pair in range(len(out)):
        _describe(alphabet, row_of(alphabet, typed[pair]), row_of(alphabet, meant[pair]), out[pair])


def pair_features(alphabet: Alphabet, typed: Ints, meant: Ints) -> Floats:
    """(pairs, FEATURES), for fitting and for explanations."""
    out = np.zeros((len(typed), len(FEATURES)), np.float32)
    _describe_pairs(alphabet, typed.astype(np.int32), meant.astype(np.int32), out)
    return out
