"""Measures characters that stand in place of others: how alike they are, and whether the list knows the result."""

import math

from alphaembed.embedding import statistics as counted
from alphaembed.embedding.alphabet import BLURRED, ONE_LETTER, READINGS, SAME_FINAL, SAME_INITIAL, Alphabet, row_of
from alphaembed.embedding.statistics import Statistics, character_unit, count_at, expect, surprise_of, word_unit
from alphaembed.names.numbers import numeral_of
from alphaembed.names.tokens import KNOWN, OPTIONAL, code_of, is_letter, word_end
from alphaembed.scoring.alignment import MARK, PARTNER, REASON, TYPO, word_begin
from alphaembed.scoring.familiarity import request
from alphaembed.scoring.features import Feature as F
from alphaembed.scoring.features import note
from alphaembed.scoring.words import role_of
from graphs.characters import Usage
from graphs.kernels import Floats, Ints, halve, inline, popcount
from graphs.kernels.lanes import dot

_NO_CORNERS = 32767
# From here on, two characters are said to look alike.
_ALIKE_OUTLINES, _ALIKE_STROKES = 0.5, 0.75
# One of these for another is rarely a slip: 东路 and 中路 are two streets.
_DIRECTIONS = tuple(map(ord, "东西南北中上下前后内外"))


@inline
def overlap(left: Ints, right: Ints) -> float:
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
def _sound_relation(alphabet: Alphabet, typed_row: int, meant_row: int) -> int:
    """-1 if the two share a reading, else the bits of `Alphabet.relations`."""
    typed, meant = alphabet.traits[typed_row]["sounds"], alphabet.traits[meant_row]["sounds"]
    relation = 0
    for i in range(READINGS):
        for j in range(READINGS):
            relation |= alphabet.relations[typed[i], meant[j]] | -int((typed[i] == meant[j]) & (typed[i] > 0))
    return relation


@inline
def _reason(alphabet: Alphabet, typed: int, meant: int) -> int:
    typed_row, meant_row = row_of(alphabet, typed), row_of(alphabet, meant)
    left, right = alphabet.traits[typed_row], alphabet.traits[meant_row]
    relation = _sound_relation(alphabet, typed_row, meant_row)
    if left["variant"] == code_of(meant) or right["variant"] == code_of(typed):
        return F.VARIANT.value
    if relation < 0 or relation & BLURRED:
        return F.SAME_SOUND.value if relation < 0 else F.SIMILAR_SOUND.value
    if dot(alphabet.outlines, typed_row, meant_row) > _ALIKE_OUTLINES or (
        overlap(left["strokes"], right["strokes"]) >= _ALIKE_STROKES
    ):
        return F.SIMILAR_SHAPE.value
    return F.SIMILAR_SOUND.value if relation & ONE_LETTER and relation & SAME_INITIAL else F.OTHER_CHARACTER.value


@inline
def _describe(alphabet: Alphabet, typed_row: int, meant_row: int, out: Floats) -> bool:
    """Returns whether they share so much as an initial, a final or a part."""
    typed, meant = alphabet.traits[typed_row], alphabet.traits[meant_row]
    radical = typed["radical"] == meant["radical"] and typed["radical"] > 0
    phonetic = typed["phonetic"] == meant["phonetic"] and typed["phonetic"] > 0
    same = typed["sounds"][0] == meant["sounds"][0] and typed["sounds"][0] > 0
    relation = _sound_relation(alphabet, typed_row, meant_row)
    near, corners = max(relation, 0), typed["corners"] ^ meant["corners"]
    usage = _usage_of(alphabet.usage, min(typed_row, meant_row), max(typed_row, meant_row))
    for column, value in enumerate(
        (
            1.0 * same,
            1.0 * (same and typed["tone"] == meant["tone"]),
            1.0 * (relation < 0 and not same),
            1.0 * (near & BLURRED > 0),
            1.0 * (near & (BLURRED | ONE_LETTER) == ONE_LETTER),
            1.0 * (near & (BLURRED | SAME_INITIAL) == SAME_INITIAL),
            1.0 * (near & (BLURRED | SAME_FINAL) == SAME_FINAL),
            0.5 * (meant["homophones"] - 7),
        )
    ):
        note(out, F.SLIP_SOUND, column, value)
    differing_corners = popcount((corners | corners >> 1 | corners >> 2 | corners >> 3) & 0x1111)
    for column, value in enumerate(
        (
            2.0 * dot(alphabet.outlines, typed_row, meant_row),
            overlap(typed["strokes"], meant["strokes"]),
            overlap(typed["cangjie"], meant["cangjie"]),
            (typed["corners"] != _NO_CORNERS) * (1 - differing_corners / 4),
            popcount(typed["components"] & meant["components"])
            / (popcount(typed["components"] | meant["components"]) + 1),
            1.0 * radical,
            1.0 * phonetic,
            min(abs(typed["strokes"][0] - meant["strokes"][0]), 8) / 4,
        )
    ):
        note(out, F.SLIP_SHAPE, column, value)
    for column, value in enumerate(
        (
            2.0 * dot(alphabet.vectors, typed_row, meant_row),
            typed["frequency"] / 4.0 - 2.5,
            meant["frequency"] / 4.0 - 2.5,
            (usage & 255) / 40,
            (usage >> 8) / 40,
        )
    ):
        note(out, F.SLIP_USAGE, column, value)
    return bool(relation or radical or phonetic)


@inline
def _describe_context(
    alphabet: Alphabet, statistics: Statistics, name: Ints, at: int, side: int, requests: Ints, out: Floats
) -> None:
    before = at - 1
    while before >= 0 and name[before] & OPTIONAL:
        before -= 1
    token, after = name[at], name[at + 1] if at + 1 < len(name) else 0
    unit = word_unit(name, word_begin(name, at), word_end(name, at))
    previous = code_of(name[before]) * (before >= 0)
    request(statistics, requests, F.SLIP_FAMILIAR, side, (counted.PAIR, previous, code_of(token)))
    request(statistics, requests, F.SLIP_FAMILIAR, 2 + side, (counted.PAIR, code_of(token), code_of(after)))
    request(statistics, requests, F.SLIP_FAMILIAR, 4 + side, (counted.SEEN, unit, 0))
    note(out, F.SLIP_SURPRISE, side, surprise_of(token) / 8)
    note(out, F.SLIP_SURPRISE, 2 + side, surprise_of(after) / 8)
    note(out, F.SLIP_SURPRISE, 4 + side, alphabet.traits[row_of(alphabet, token)]["rarity"] / 4 - 2)
    note(out, F.SLIP_IN_KNOWN_WORD, side, 1.0 * (token & KNOWN > 0))


@inline
def measure_typos(
    alphabet: Alphabet,
    statistics: Statistics,
    query: Ints,
    name: Ints,
    asked: Ints,
    named: Ints,
    requests: Ints,
    out: Floats,
) -> None:
    worst, least = -1, math.inf
    for j in range(len(name)):
        if named[MARK, j] == TYPO:
            i = named[PARTNER, j]
            reason = asked[REASON, i] = named[REASON, j] = _reason(alphabet, query[i], name[j])
            out[reason] += 1
            note(out, F.TYPOS, role_of(name[j]), 1.0)
            nearness = dot(alphabet.vectors, row_of(alphabet, query[i]), row_of(alphabet, name[j]))
            if nearness < least:
                worst, least = j, nearness
    if worst < 0:
        return
    i, j = named[PARTNER, worst], worst
    typed, meant = character_unit(query, i), character_unit(name, j)
    seen, replaced = expect(statistics, counted.SEEN, meant, 0), expect(statistics, counted.REPLACED, meant, 0)
    request(statistics, requests, F.SLIP_EXCHANGED, 0, (counted.EXCHANGED, min(typed, meant), max(typed, meant)))
    for side in range(2):
        _describe_context(alphabet, statistics, name if side else query, j if side else i, side, requests, out)
    related = _describe(alphabet, row_of(alphabet, query[i]), row_of(alphabet, name[j]), out)
    begin, end = word_begin(name, j), word_end(name, j)
    directions = code_of(query[i]) in _DIRECTIONS and code_of(name[j]) in _DIRECTIONS
    numerals = numeral_of(query[i]) >= 0 and numeral_of(name[j]) >= 0
    for column, flag in enumerate(
        (j == begin, j == end - 1, end - begin == 2, end - begin == 3, numerals, directions, is_letter(name[j]))
    ):
        note(out, F.SLIP_AT, column, 1.0 * flag)
    note(out, F.UNLIKE, 0, 1.0 * (named[REASON, j] == F.OTHER_CHARACTER.value and end - begin == 2 and not related))
    note(out, F.SLIP_REPLACED, 0, count_at(statistics, replaced) / (count_at(statistics, seen) + 3))
