"""Where an address or a name says that somebody is.

A site is a row of NAMESAKES place codes, any of which may be meant: 鼓楼区 is in four cities. All zeros is nowhere.
"""

from collections.abc import Sequence

import numpy as np

from alphaembed.names import lexicon as role
from alphaembed.names import places
from alphaembed.names.lexicon import MEANING, ROLE_BITS, Lexicon, longest_word
from alphaembed.names.numbers import numeral_of
from alphaembed.names.parser import tokenise
from alphaembed.names.places import NAMESAKES, relation
from alphaembed.names.tokens import (
    AFTER_BREAK,
    BRANCH,
    MAX_NAME_LENGTH,
    PLACE,
    WORD_START,
    Names,
    code_of,
    field_of,
    is_letter,
    meaning_of,
)
from graphs.kernels import Ints, inline, kernel

# How close two sites are. From SHARED_PROVINCE on, one lies within the other, and the larger of them is of that size.
APART, OTHER_CITY, UNKNOWN, OTHER_COUNTY, SHARED_PROVINCE, SHARED_CITY, SHARED_COUNTY = range(7)

_PLACE_WORD = 1 << role.FULL_PLACE | 1 << role.CITY | 1 << role.COUNTY | 1 << role.ENGLISH_PLACE
_MUNICIPALITIES = (110_000, 120_000, 310_000, 500_000)
_DIRECTIONS, _STREETS = tuple(map(ord, "东西南北中大")), tuple(map(ord, "路街道巷弄厦"))
_ROAD = tuple(map(ord, "road"))


def nowhere(count: int) -> Ints:
    return np.zeros((count, NAMESAKES), np.int32)


def locate_addresses(texts: Sequence[str], lexicon: Lexicon) -> Ints:
    """The site of each province, city, county or whole address."""
    if not texts:  # most lists have no places, and need not wait for this kernel to compile
        return nowhere(0)
    number_of = {text: number for number, text in enumerate(dict.fromkeys(texts))}
    tokens, sites = tokenise([text[: MAX_NAME_LENGTH // 2] for text in number_of], lexicon), nowhere(len(number_of))
    _locate_addresses(lexicon.trie, lexicon.places, tokens.tokens, tokens.starts, sites)
    return sites[np.fromiter(map(number_of.__getitem__, texts), np.int64, len(texts))]


def locate_names(names: Names, lexicon: Lexicon, given: Ints | None = None) -> Ints:
    """The site in each name. A branch's place overrules its head office's, and a `given` site overrules both."""
    sites = nowhere(len(names.starts) - 1)
    _locate_names(lexicon.places, names.tokens, names.starts, sites[:0] if given is None else given, sites)
    return sites


def closeness(sites: Ints, others: Ints) -> Ints:
    """Row by row, taking each site for whichever of its places fits best."""
    close = np.empty(len(sites), np.int64)
    _compare(sites, others, close)
    return close


def differ(sites: Ints, others: Ints) -> Ints:
    """Row by row, whether both are known and neither lies within the other."""
    close = closeness(sites, others)
    return np.asarray((close < SHARED_PROVINCE) & (close != UNKNOWN))


@inline
def _level(code: int) -> int:
    return places.COUNTY if code % 100 else places.CITY if code % 10_000 or code in _MUNICIPALITIES else places.PROVINCE


@inline
def _narrow(site: Ints, other: Ints, overrule: bool) -> None:
    """Keep the smaller of each pair of places that lie within one another. If none do, one site stands."""
    first = second = third = 0
    for place in site:
        for code in other:
            if place and code and relation(place, code) <= places.INSIDE:
                smaller = max(place, code)
                if smaller != first and smaller != second:
                    first, second, third = smaller, first, second
    if first:
        site[0], site[1], site[2], site[3] = first, second, third, 0
    elif other[0] and (overrule or not site[0]):
        for i in range(NAMESAKES):
            site[i] = other[i]


@inline
def _prefer_larger(site: Ints) -> None:
    """河北 alone is the province, not the district of 天津."""
    level, kept = min(_level(site[0]), _level(site[1]) if site[1] else places.COUNTY), 0
    for i in range(NAMESAKES):
        code, site[i] = site[i], 0
        if code and _level(code) <= level:
            site[kept] = code
            kept += 1


@inline
def _names_a_street(address: Ints, at: int) -> bool:
    """Whether the place that ends here only lends its name, as in 南京东路 or Nanjing Road."""
    spelt = len(address) - at >= len(_ROAD)
    for i in range(len(_ROAD) * spelt):
        spelt = spelt and code_of(address[at + i]) == _ROAD[i]
    for i in range(at, min(at + 3, len(address))):
        code = code_of(address[i])
        if address[i] & AFTER_BREAK or not (code in _STREETS or code in _DIRECTIONS or numeral_of(code) > 0):
            break
        spelt = spelt or code in _STREETS
    return spelt


@kernel
def _locate_addresses(trie: Ints, codes: Ints, tokens: Ints, starts: Ints, sites: Ints) -> None:
    for row in range(len(sites)):
        address, at, expected = tokens[starts[row] : starts[row + 1]], 0, 0
        while at < len(address):
            size, slot = longest_word(trie, address, at, _PLACE_WORD)
            end, in_full = at + size, trie[slot, ROLE_BITS] >> role.FULL_PLACE & 1 > 0
            # Without its suffix a place could be any word, unless it opens the address or follows another.
            believed = size > 0 and (in_full or at == expected or address[at] & AFTER_BREAK > 0)
            if believed and end < len(address):
                if is_letter(address[at]) and is_letter(address[end]) and not address[end] & AFTER_BREAK:
                    believed = False
                elif not in_full and not longest_word(trie, address, end, 1 << role.FULL_PLACE)[0]:
                    believed = not _names_a_street(address, end)
            if believed:
                _narrow(sites[row], codes[trie[slot, MEANING]], False)
                expected = end
            elif at == 0 and code_of(address[0]) == ord("中") and len(address) > 2 and code_of(address[1]) == ord("国"):
                expected = 2
            at += max(size * believed, 1)
        _prefer_larger(sites[row])


@kernel
def _locate_names(codes: Ints, tokens: Ints, starts: Ints, given: Ints, sites: Ints) -> None:
    for row in range(len(sites)):
        branched = False
        for token in tokens[starts[row] : starts[row + 1]]:
            if token & PLACE and token & WORD_START and meaning_of(token):
                in_branch = field_of(token) == BRANCH
                _narrow(sites[row], codes[meaning_of(token)], in_branch and not branched)
                branched = in_branch
        if len(given):
            _narrow(sites[row], given[row], True)
        _prefer_larger(sites[row])


@kernel
def _compare(sites: Ints, others: Ints, close: Ints) -> None:
    for row in range(len(close)):
        close[row] = APART if sites[row, 0] and others[row, 0] else UNKNOWN
        for place in sites[row]:
            for other in others[row]:
                how = relation(place, other) if place and other else places.APART
                if how <= places.INSIDE:
                    close[row] = max(close[row], SHARED_PROVINCE + min(_level(place), _level(other)))
                elif how != places.APART:
                    close[row] = max(close[row], OTHER_COUNTY if how == places.SAME_CITY else OTHER_CITY)
