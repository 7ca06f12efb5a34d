"""How alike two characters are in sound, in shape and in use. `typed` stands where `meant` should."""

from typing import Any, TypeAlias

from alphaembed.embedding.alphabet import (
    BIT_PLANES,
    BLURRED,
    NO_CORNERS,
    ONE_LETTER,
    READINGS,
    SAME_FINAL,
    SAME_INITIAL,
    Alphabet,
    row_of,
)
from alphaembed.names.tokens import code_of
from alphaembed.scoring.features import Feature as F
from alphaembed.scoring.features import Shape, Sound, Use, add
from graphs.characters import Usage
from graphs.kernels import Floats, Ints, halve, inline, popcount
from graphs.kernels.lanes import dot

# One record of `Alphabet.traits`.
_Traits: TypeAlias = Any

# This lies beyond the bits of `Alphabet.relations`, and is never set together with them.
_SHARED_READING = 1 << 8
_USUAL_READING = 0
# From these on, two characters are said to look alike.
_ALIKE_OUTLINES, _ALIKE_STROKES = 0.5, 0.75

# A sequence of strokes or of Cangjie letters is stored as its length, and then five bit planes: bit p of a plane is
# one bit of the symbol at position p.
_LENGTH, _FIRST_PLANE = 0, 1
# A four-corner code has a hexadecimal digit for each corner.
_CORNERS, _LOWEST_BIT_OF_EACH_CORNER = 4, 0x1111
# A value of `Usage` packs two bytes, each in fortieths.
_USAGE_BITS, _USAGE_MASK, _USAGE_SCALE = 8, 0xFF, 40

# These only bring the features near 1.
_COSINE_WEIGHT = 2.0
_USUAL_HOMOPHONES, _HOMOPHONE_SCALE = 7, 2.0
_FREQUENCY_SCALE, _USUAL_SCALED_FREQUENCY = 4.0, 2.5
_MOST_STROKE_GAP, _STROKE_GAP_SCALE = 8, 4


@inline
def classify_typo(alphabet: Alphabet, typed_token: int, meant_token: int) -> int:
    """The feature that counts this typo, by the strongest likeness that its characters have."""
    typed_row, meant_row = row_of(alphabet, typed_token), row_of(alphabet, meant_token)
    typed, meant = alphabet.traits[typed_row], alphabet.traits[meant_row]
    if typed["variant"] == code_of(meant_token) or meant["variant"] == code_of(typed_token):
        return F.VARIANT.value
    relation = _sound_relation(alphabet.relations, typed, meant)
    if relation == _SHARED_READING:
        return F.SAME_SOUND.value
    if relation & BLURRED:
        return F.SIMILAR_SOUND.value
    has_alike_outline = dot(alphabet.outlines, typed_row, meant_row) > _ALIKE_OUTLINES
    if has_alike_outline or _overlap(typed["strokes"], meant["strokes"]) >= _ALIKE_STROKES:
        return F.SIMILAR_SHAPE.value
    if relation & ONE_LETTER and relation & SAME_INITIAL:
        return F.SIMILAR_SOUND.value
    return F.OTHER_CHARACTER.value


@inline
def measure_likeness(alphabet: Alphabet, typed_token: int, meant_token: int, features: Floats) -> bool:
    """Fill the slip's sound, shape and usage. Return whether the two share so much as an initial, a final or a part."""
    typed_row, meant_row = row_of(alphabet, typed_token), row_of(alphabet, meant_token)
    typed, meant = alphabet.traits[typed_row], alphabet.traits[meant_row]
    relation = _sound_relation(alphabet.relations, typed, meant)
    _measure_sound(typed, meant, relation, features)

    same_radical = typed["radical"] > 0 and typed["radical"] == meant["radical"]
    same_phonetic = typed["phonetic"] > 0 and typed["phonetic"] == meant["phonetic"]
    stroke_gap = abs(typed["strokes"][_LENGTH] - meant["strokes"][_LENGTH])
    add(features, F.SLIP_SHAPE + Shape.OUTLINE, _COSINE_WEIGHT * dot(alphabet.outlines, typed_row, meant_row))
    add(features, F.SLIP_SHAPE + Shape.STROKES, _overlap(typed["strokes"], meant["strokes"]))
    add(features, F.SLIP_SHAPE + Shape.CANGJIE, _overlap(typed["cangjie"], meant["cangjie"]))
    add(features, F.SLIP_SHAPE + Shape.CORNERS, _share_of_corners(typed["corners"], meant["corners"]))
    add(features, F.SLIP_SHAPE + Shape.COMPONENTS, _share_of_components(typed["components"], meant["components"]))
    add(features, F.SLIP_SHAPE + Shape.RADICAL, same_radical)
    add(features, F.SLIP_SHAPE + Shape.PHONETIC, same_phonetic)
    add(features, F.SLIP_SHAPE + Shape.STROKE_GAP, min(stroke_gap, _MOST_STROKE_GAP) / _STROKE_GAP_SCALE)

    usage = _usage_of(alphabet.usage, min(typed_row, meant_row), max(typed_row, meant_row))
    add(features, F.SLIP_USAGE + Use.VECTOR, _COSINE_WEIGHT * dot(alphabet.vectors, typed_row, meant_row))
    add(features, F.SLIP_USAGE + Use.TYPED_FREQUENCY, typed["frequency"] / _FREQUENCY_SCALE - _USUAL_SCALED_FREQUENCY)
    add(features, F.SLIP_USAGE + Use.MEANT_FREQUENCY, meant["frequency"] / _FREQUENCY_SCALE - _USUAL_SCALED_FREQUENCY)
    add(features, F.SLIP_USAGE + Use.WORD_TOGETHER, (usage & _USAGE_MASK) / _USAGE_SCALE)
    add(features, F.SLIP_USAGE + Use.USED_ALIKE, (usage >> _USAGE_BITS) / _USAGE_SCALE)
    return bool(relation != 0 or same_radical or same_phonetic)


@inline
def _sound_relation(relations: Ints, typed: _Traits, meant: _Traits) -> int:
    """_SHARED_READING, or else every bit of `Alphabet.relations` that holds between some two of their readings."""
    relation = 0
    for i in range(READINGS):
        for j in range(READINGS):
            typed_sound, meant_sound = typed["sounds"][i], meant["sounds"][j]
            if typed_sound > 0 and typed_sound == meant_sound:
                return _SHARED_READING
            relation |= int(relations[typed_sound, meant_sound])
    return relation


@inline
def _measure_sound(typed: _Traits, meant: _Traits, relation: int, features: Floats) -> None:
    syllable = typed["sounds"][_USUAL_READING]
    if syllable > 0 and syllable == meant["sounds"][_USUAL_READING]:
        add(features, F.SLIP_SOUND + Sound.SYLLABLE, 1.0)
        add(features, F.SLIP_SOUND + Sound.TONE, typed["tone"] == meant["tone"])
    elif relation == _SHARED_READING:
        add(features, F.SLIP_SOUND + Sound.OTHER_READING, 1.0)
    elif relation & BLURRED:
        add(features, F.SLIP_SOUND + Sound.BLURRED, 1.0)
    else:
        add(features, F.SLIP_SOUND + Sound.ONE_LETTER, relation & ONE_LETTER != 0)
        add(features, F.SLIP_SOUND + Sound.INITIAL, relation & SAME_INITIAL != 0)
        add(features, F.SLIP_SOUND + Sound.FINAL, relation & SAME_FINAL != 0)
    add(features, F.SLIP_SOUND + Sound.HOMOPHONES, (meant["homophones"] - _USUAL_HOMOPHONES) / _HOMOPHONE_SCALE)


@inline
def _overlap(left: Ints, right: Ints) -> float:
    """The longest common subsequence of two sequences, over their mean length, by Hyyrö's bit-parallel method."""
    every_position = (1 << left[_LENGTH]) - 1
    unmatched = every_position
    for position in range(right[_LENGTH]):
        # Narrow the positions of `left` down, plane by plane, to those that hold this symbol of `right`.
        equal = every_position
        for plane in range(_FIRST_PLANE, _FIRST_PLANE + BIT_PLANES):
            equal &= left[plane] if (right[plane] >> position) & 1 else ~left[plane]
        unmatched = ((unmatched + (unmatched & equal)) | (unmatched & ~equal)) & every_position
    common = left[_LENGTH] - popcount(unmatched)
    return float(2 * common / max(left[_LENGTH] + right[_LENGTH], 1))


@inline
def _share_of_corners(typed: int, meant: int) -> float:
    if typed == NO_CORNERS:
        return 0.0
    bits = typed ^ meant
    differing = popcount((bits | bits >> 1 | bits >> 2 | bits >> 3) & _LOWEST_BIT_OF_EACH_CORNER)
    return float(1 - differing / _CORNERS)


@inline
def _share_of_components(typed: int, meant: int) -> float:
    """The Jaccard index of two bit sets, damped so that two empty sets give 0."""
    return float(popcount(typed & meant) / (popcount(typed | meant) + 1))


@inline
def _usage_of(usage: Usage, lower_row: int, higher_row: int) -> int:
    """The packed value for two characters, or 0 if the dictionary does not relate them."""
    if lower_row + 1 >= len(usage.starts):
        return 0
    at, size = usage.starts[lower_row], usage.starts[lower_row + 1] - usage.starts[lower_row]
    if not size:
        return 0
    while size > 1:
        at, size = halve(usage.others, at, size, higher_row)
    return int(usage.values[at]) if usage.others[at] == higher_row else 0
