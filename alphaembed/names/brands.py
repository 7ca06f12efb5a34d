"""Parts a brand from the trade after it, by a shortest path: each way to read some characters has a cost."""

from alphaembed.names.lexicon import (
    ABROAD,
    BRAND_WORD,
    CITY,
    COUNTY,
    FORM_WORD,
    FULL_PLACE,
    NATION,
    PROVINCES,
    TRADE_ENDING,
    TRADE_WORD,
    UNIT,
    has_length,
    longer_than,
    longest,
)
from alphaembed.names.tokens import AFTER_BREAK, is_ascii
from graphs.kernels import Ints, inline

# The word table has three more columns for the cheapest way to read the rest of the name as trades and places:
# its cost, the length of its first word, and whether that word is a place.
_COST, STEP, STEP_IS_PLACE, WORD_TABLE_COLUMNS = range(PROVINCES + 1, PROVINCES + 5)

# The cost of a brand, by its length. Two characters are the usual, and one is rarer than none.
_BRAND_COSTS = (14, 70, 0, 11, 22, 42)
_LONGEST_USUAL_BRAND = len(_BRAND_COSTS) - 1
_FURTHER_CHARACTER_COST = 16
_TRADE_AS_BRAND_COST = 32
# Without a region, a name nearly always has a brand.
_NO_REGION_OR_BRAND_COST = 14
# In a trade: a known word, two characters with a trade's ending, such an ending alone, and any other character.
_WORD_COST, _GUESSED_WORD_COST, _ENDING_COST, _UNKNOWN_COST = 10, 19, 13, 25


@inline
def price_trades(name: Ints, words: Ints, end: int) -> None:
    """Fill the three columns for every position up to `end`, from right to left."""
    words[end, _COST] = 0
    for i in range(end - 1, -1, -1):
        best = words[i + 1, _COST] + (_ENDING_COST if words[i, TRADE_ENDING] else _UNKNOWN_COST)
        step, is_place = 1, False
        if i + 2 <= end and words[i + 1, TRADE_ENDING] and not words[i, BRAND_WORD]:
            if words[i + 2, _COST] + _GUESSED_WORD_COST < best:
                best, step = words[i + 2, _COST] + _GUESSED_WORD_COST, 2
        places = words[i, FULL_PLACE] | words[i, CITY] | words[i, NATION]
        if name[i] & AFTER_BREAK:  # less certain places count only in brackets
            places |= words[i, COUNTY] | words[i, ABROAD]
        known = places | words[i, TRADE_WORD] | words[i, FORM_WORD] | longer_than(words[i, UNIT], 1)
        size = longest(known, end - i)
        while size:
            if words[i + size, _COST] + _WORD_COST < best:
                best, step, is_place = words[i + size, _COST] + _WORD_COST, size, has_length(places, size)
            size = longest(known, size - 1)
        words[i, _COST], words[i, STEP], words[i, STEP_IS_PLACE] = best, step, is_place


@inline
def split_brand(name: Ints, words: Ints, begin: int, end: int) -> tuple[int, int]:
    """The cost of the best split of `name[begin:end]`, and where its brand ends. `price_trades` comes first."""
    best, brand_end = words[begin, _COST] + _BRAND_COSTS[0], begin
    if begin == 0:
        best += _NO_REGION_OR_BRAND_COST
    start_cost = _TRADE_AS_BRAND_COST if words[begin, TRADE_WORD] else 0
    size = 0
    for i in range(begin + 1, end + 1):
        # A run of letters and digits is never split, and counts as two characters at most.
        ends_run = is_ascii(name[i - 1])
        if ends_run and i < end and is_ascii(name[i]):
            continue
        size += 2 if ends_run and i - 2 >= begin and is_ascii(name[i - 2]) else 1
        usual = min(size, _LONGEST_USUAL_BRAND)
        cost = start_cost + _BRAND_COSTS[usual] + (size - usual) * _FURTHER_CHARACTER_COST + words[i, _COST]
        if cost < best:
            best, brand_end = cost, i
        if i < end and name[i] & AFTER_BREAK and words[i, STEP_IS_PLACE]:  # no brand runs on into a bracketed place
            break
    return best, brand_end
