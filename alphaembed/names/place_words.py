"""Tags the places in a Chinese name. `words` is the name's word table, after `brands.price_trades`."""

from alphaembed.names.brands import split_brand
from alphaembed.names.lexicon import (
    CITY,
    COUNTY,
    FULL_PLACE,
    NATION,
    PROVINCES,
    STREET,
    TRADE_WORD,
    ZONE,
    has_length,
    longer_than,
    longest,
)
from alphaembed.names.tokens import AFTER_BREAK, COUNTRY, GENERIC, OPTIONAL, PLACE, REGION, code_of, tag
from graphs.kernels import Ints, inline

_LOCAL_SUFFIXES = tuple(map(ord, "市县区镇乡"))
_COUNTY_SUFFIX, _COUNTRY_SUFFIX = ord("县"), ord("国")
_SHORTEST_BRAND = 2
# Without its suffix, the name of a place that the lexicon lacks has this many characters.
_SHORTEST_STEM, _LONGEST_STEM = 2, 3
_EVERY_PROVINCE = -1


@inline
def tag_places(name: Ints, words: Ints, begin: int, end: int, is_bare_brand: bool, is_body: bool) -> int:
    """Tag the run of places at `begin` as the region, and return where it ends.

    A name that may be a bare brand has only sure places, and keeps room for the brand. A body, such as a school,
    needs no brand.
    """
    at, provinces = begin, _EVERY_PROVINCE
    while at < end:
        room = max(end - at - (_SHORTEST_BRAND if is_bare_brand and at == 0 else 0), 0)
        size = _sure_place(name, words, begin, at, end, room)
        if not size and not is_bare_brand:
            # A place without its suffix must lie in the same province as the one before it.
            if words[at, PROVINCES] & provinces:
                size = longest(words[at, CITY] | words[at, COUNTY], room)
            if size and begin == 0 and not is_body and _reads_better_as_brand(name, words, at, size, end):
                size = 0
            if not size and begin == 0:
                size = _guessed_place(name, words, at, end)
        if not size or (at > begin and words[at + size, STREET]):
            break
        tag_place(name, words, at, size, REGION)
        provinces = words[at, PROVINCES] or provinces
        at += size
    return at


@inline
def _sure_place(name: Ints, words: Ints, begin: int, at: int, end: int, room: int) -> int:
    """The length of a place with its suffix, a zone inside another place, or a city that opens the run; else 0."""
    lengths = words[at, FULL_PLACE]
    if at > begin:
        lengths |= words[at, ZONE]
    if at == begin or name[at - 1] & COUNTRY:
        lengths |= words[at, CITY] | words[at, NATION]
    size = longest(lengths, room)
    # 广州市政工程 is not 广州市 and 政工程: the suffix opens a trade, and another trade follows that one.
    suffix = at + size - 1
    if size > _SHORTEST_STEM and suffix + 2 < end and words[suffix, TRADE_WORD] and words[suffix + 2, TRADE_WORD]:
        return longest(lengths, size - 1) or size
    return size


@inline
def _reads_better_as_brand(name: Ints, words: Ints, at: int, size: int, end: int) -> bool:
    """Many counties share a name with a brand.

    长兴 is the brand of 长兴机械有限公司, but not of 长兴青砚机械有限公司.
    """
    after = at + size
    is_set_off = after < end and name[after] & AFTER_BREAK != 0
    is_city_in_province = at > 0 and words[at, CITY] != 0
    if is_set_off or is_city_in_province:
        return False
    cost_as_place, brand_end = split_brand(name, words, after, end)
    cost_as_brand, _ = split_brand(name, words, at, end)
    return brand_end < after + _SHORTEST_BRAND or cost_as_place > cost_as_brand


@inline
def _guessed_place(name: Ints, words: Ints, at: int, end: int) -> int:
    """The length of an unknown place that a suffix or a zone gives away; else 0. 青砚镇 is one, and 青砚超市 is not."""
    for stem_end in range(at + _SHORTEST_STEM, min(at + _LONGEST_STEM + 1, end - _SHORTEST_BRAND)):
        if words[stem_end - 1, TRADE_WORD] or words[stem_end - 2, TRADE_WORD]:
            continue
        if longer_than(words[stem_end, ZONE], 2):  # the zone is a place of its own
            return stem_end - at
        if code_of(name[stem_end]) in _LOCAL_SUFFIXES and not words[stem_end, TRADE_WORD]:
            return stem_end + 1 - at
    return 0


@inline
def tag_place(name: Ints, words: Ints, begin: int, size: int, field: int) -> None:
    """Make these tokens a place in the field. Its suffix is optional, since people leave that out."""
    stems, zones = words[begin, CITY] | words[begin, COUNTY] | words[begin, NATION], words[begin, ZONE]
    flags = PLACE
    if words[begin, NATION] and code_of(name[begin + 1]) == _COUNTRY_SUFFIX:
        flags |= COUNTRY
    if not has_length(stems | zones | words[begin, FULL_PLACE], size):
        flags |= GENERIC
    end = begin + size
    tag(name, begin, end, field, flags)
    if has_length(zones, size):
        return
    stem, suffix = longest(stems, size), code_of(name[end - 1])
    if not stem:
        stem = size - 1 if size > _SHORTEST_STEM and suffix in _LOCAL_SUFFIXES else size
    # 长沙 alone is the city, so 长沙县 needs its suffix.
    is_county_of_same_city = suffix == _COUNTY_SUFFIX and size == stem + 1 and has_length(words[begin, CITY], stem)
    if not is_county_of_same_city:
        for i in range(begin + stem, end):
            name[i] |= OPTIONAL
