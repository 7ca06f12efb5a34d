"""Measures the places that one side of an alignment names and the other does not."""

from alphaembed.names.places import CONTAINS, SAME_PLACE, UNPLACED, nearest_relation
from alphaembed.names.tokens import COUNTRY, GENERIC, OPTIONAL, PLACE, WORD_START, meaning_of, word_end
from alphaembed.scoring.edits import GAP, SAME, Side, is_matched
from alphaembed.scoring.features import Feature as F
from alphaembed.scoring.features import Level, add, by_side, keep_max
from graphs.kernels import Floats, Ints, inline

# A place's code has two digits each for its province, city and county.
_CODES_IN_A_CITY, _CODES_IN_A_PROVINCE = 100, 10_000
_FIRST_NAMESAKE = 0
# A place that is paired with an ordinary word counts in full only if its suffix is lost: 长安县 is a place, whatever
# brand is called 长安.
_SUFFIXED_PLACE_WEIGHT, _BARE_PLACE_WEIGHT = 1.0, 0.25


@inline
def measure_places(places: Ints, own: Side, other: Ints, side: int, features: Floats) -> None:
    """Measure each place of one side against the other's tokens. `places` is `Lexicon.places`."""
    for begin, token in enumerate(own.tokens):
        if not _starts_a_place(token):
            continue
        end = word_end(own.tokens, begin)
        if _is_lost(own, begin, end):
            _measure_lost_place(places, token, own, other, side, features)
        elif not other[own.partners[begin]] & PLACE:
            weight = _SUFFIXED_PLACE_WEIGHT if own.edits[end - 1] == GAP else _BARE_PLACE_WEIGHT
            add(features, F.PLACE_AS_WORD + side, weight)


@inline
def measure_namesakes(places: Ints, query: Side, name: Side, features: Floats) -> None:
    """Find two places that differ only in what people may leave out, as 吉林省 and 吉林市 do."""
    last = len(query.tokens) - 1
    for i, typed in enumerate(query.tokens):
        if _starts_a_place(typed) and query.edits[i] == SAME and query.edits[min(i + 1, last)] == SAME:
            listed = name.tokens[query.partners[i]]
            if listed & PLACE and meaning_of(listed) != meaning_of(typed):
                relation = nearest_relation(places, meaning_of(typed), meaning_of(listed))
                keep_max(features, F.OTHER_PLACE + relation, SAME_PLACE < relation < UNPLACED)


@inline
def _starts_a_place(token: int) -> bool:
    return token & (PLACE | WORD_START) == PLACE | WORD_START


@inline
def _is_lost(own: Side, begin: int, end: int) -> bool:
    """A place is lost if any character but its suffix is unmatched, since one typo makes another place."""
    is_lost = False
    for at in range(begin, end):
        is_lost |= not is_matched(own.edits[at]) and not own.tokens[at] & OPTIONAL
    return is_lost


@inline
def _measure_lost_place(places: Ints, place: int, own: Side, other: Ints, side: int, features: Floats) -> None:
    """`place` is the first token of the lost place."""
    nearest = UNPLACED
    for token in other:
        if _starts_a_place(token):
            nearest = min(nearest, nearest_relation(places, meaning_of(place), meaning_of(token)))
    keep_max(features, F.LOST_PLACE_LIES + by_side(nearest, side), 1.0)
    add(features, F.LOST_PLACE + by_side(_level_of(places, place).value, side), 1.0)
    for at in range(len(own.tokens)):
        if _starts_a_place(own.tokens[at]) and is_matched(own.edits[at]):
            relation = nearest_relation(places, meaning_of(place), meaning_of(own.tokens[at]))
            keep_max(features, F.LOST_PLACE_IMPLIED + side, relation in (SAME_PLACE, CONTAINS))


@inline
def _level_of(places: Ints, place: int) -> Level:
    code = places[meaning_of(place), _FIRST_NAMESAKE]
    if code % _CODES_IN_A_CITY:
        return Level.COUNTY
    if code % _CODES_IN_A_PROVINCE:
        return Level.CITY
    if code:
        return Level.PROVINCE
    if place & COUNTRY:
        return Level.COUNTRY
    return Level.GUESSED if place & GENERIC else Level.ZONE
