"""Measures characters that stand in place of others: how many there are, and all about the least likely one.

That one is called the slip. A pair is no likelier than its worst typo, so the others are only counted.
"""

import math

from alphaembed.embedding import statistics as counted
from alphaembed.embedding.alphabet import Alphabet, row_of
from alphaembed.embedding.statistics import Statistics, character_unit, count_at, expect, word_unit
from alphaembed.names.numbers import numeral_of
from alphaembed.names.tokens import KNOWN, OPTIONAL, code_of, is_letter, word_begin, word_end
from alphaembed.scoring.edits import NOWHERE, TYPO, Side
from alphaembed.scoring.familiarity import request_count
from alphaembed.scoring.features import NAME, QUERY, Context, Position, Surprise, add, by_side, information_of
from alphaembed.scoring.features import Feature as F
from alphaembed.scoring.likeness import classify_typo, measure_likeness
from alphaembed.scoring.words import PRIOR_SIGHTINGS, role_of
from graphs.kernels import Floats, Ints, inline
from graphs.kernels.lanes import dot

# The statistics count the start and the end of a name as this character.
_BOUNDARY = 0
# One of these for another is rarely a typo: 东路 and 中路 are two streets.
_DIRECTIONS = tuple(map(ord, "东西南北中上下前后内外"))
_RARITY_SCALE, _USUAL_SCALED_RARITY = 4, 2


@inline
def measure_typos(
    alphabet: Alphabet, statistics: Statistics, query: Side, name: Side, requests: Ints, features: Floats
) -> None:
    j = _count_typos(alphabet, query, name, features)
    if j == NOWHERE:
        return
    i = name.partners[j]
    # The counts are prefetched first, so that they arrive while the rest is measured.
    typed_unit, meant_unit = character_unit(query.tokens, i), character_unit(name.tokens, j)
    seen_key = expect(statistics, counted.SEEN, meant_unit, 0)
    replaced_key = expect(statistics, counted.REPLACED, meant_unit, 0)
    lower, higher = min(typed_unit, meant_unit), max(typed_unit, meant_unit)
    request_count(statistics, requests, F.SLIP_EXCHANGED.value, counted.EXCHANGED, lower, higher)
    for side in (QUERY, NAME):
        tokens, at = (name.tokens, j) if side == NAME else (query.tokens, i)
        rarity = alphabet.traits[row_of(alphabet, tokens[at])]["rarity"]
        _measure_context(statistics, tokens, at, rarity, side, requests, features)

    are_related = measure_likeness(alphabet, query.tokens[i], name.tokens[j], features)
    is_unlike = name.reasons[j] == F.OTHER_CHARACTER.value and not are_related
    _measure_position(query.tokens[i], name.tokens, j, is_unlike, features)
    seen, replaced = count_at(statistics, seen_key), count_at(statistics, replaced_key)
    add(features, F.SLIP_REPLACED, replaced / (seen + PRIOR_SIGHTINGS))


@inline
def _count_typos(alphabet: Alphabet, query: Side, name: Side, features: Floats) -> int:
    """Count each typo and give it its reason. Return the position of the slip in the name, or NOWHERE."""
    slip, least_cosine = NOWHERE, math.inf
    for j in range(len(name.tokens)):
        if name.edits[j] != TYPO:
            continue
        i = name.partners[j]
        typed, meant = query.tokens[i], name.tokens[j]
        feature = query.reasons[i] = name.reasons[j] = classify_typo(alphabet, typed, meant)
        add(features, feature, 1.0)
        add(features, F.TYPOS + role_of(meant), 1.0)
        cosine = dot(alphabet.vectors, row_of(alphabet, typed), row_of(alphabet, meant))
        if cosine < least_cosine:
            slip, least_cosine = j, cosine
    return slip


@inline
def _measure_context(
    statistics: Statistics, tokens: Ints, at: int, rarity: float, side: int, requests: Ints, features: Floats
) -> None:
    """Measure how well one side's character fits where it is. A typo fits badly, and another real name fits well."""
    before = at - 1
    while before >= 0 and tokens[before] & OPTIONAL:
        before -= 1
    token = tokens[at]
    previous = tokens[before] if before >= 0 else _BOUNDARY
    following = tokens[at + 1] if at + 1 < len(tokens) else _BOUNDARY
    word = word_unit(tokens, word_begin(tokens, at), word_end(tokens, at))

    with_previous = F.SLIP_FAMILIAR + by_side(Context.BEFORE.value, side)
    with_following = F.SLIP_FAMILIAR + by_side(Context.AFTER.value, side)
    in_word = F.SLIP_FAMILIAR + by_side(Context.WORD.value, side)
    request_count(statistics, requests, with_previous, counted.PAIR, code_of(previous), code_of(token))
    request_count(statistics, requests, with_following, counted.PAIR, code_of(token), code_of(following))
    request_count(statistics, requests, in_word, counted.SEEN, word, 0)
    scaled_rarity = rarity / _RARITY_SCALE - _USUAL_SCALED_RARITY
    add(features, F.SLIP_SURPRISE + by_side(Surprise.OWN.value, side), information_of(token))
    add(features, F.SLIP_SURPRISE + by_side(Surprise.NEXT.value, side), information_of(following))
    add(features, F.SLIP_SURPRISE + by_side(Surprise.IN_BRANDS.value, side), scaled_rarity)
    add(features, F.SLIP_IN_KNOWN_WORD + side, token & KNOWN != 0)


@inline
def _measure_position(typed: int, name: Ints, j: int, is_unlike: bool, features: Floats) -> None:
    meant, begin, end = name[j], word_begin(name, j), word_end(name, j)
    add(features, F.SLIP_AT + Position.FIRST, j == begin)
    add(features, F.SLIP_AT + Position.LAST, j == end - 1)
    add(features, F.SLIP_AT + Position.OF_TWO, end - begin == 2)
    add(features, F.SLIP_AT + Position.OF_THREE, end - begin == 3)
    add(features, F.SLIP_AT + Position.NUMERALS, numeral_of(typed) >= 0 and numeral_of(meant) >= 0)
    add(features, F.SLIP_AT + Position.DIRECTIONS, code_of(typed) in _DIRECTIONS and code_of(meant) in _DIRECTIONS)
    add(features, F.SLIP_AT + Position.LETTERS, is_letter(meant))
    add(features, F.UNLIKE, is_unlike and end - begin == 2)
