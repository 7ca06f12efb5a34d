"""Where an address or a name says that somebody is.

A site is a row of NAMESAKES place codes, any of which may be meant: 鼓楼区 is in four cities. All zeros is nowhere.
"""

from collections.abc import Sequence

import numpy as np

from alphaembed.names import lexicon as role
from alphaembed.names import places
from alphaembed.names.lexicon import MEANING, Lexicon, has_role, longest_word, role_bits
from alphaembed.names.numbers import numeral_of
from alphaembed.names.parser import tokenise
from alphaembed.names.places import NAMESAKES, relation, size_of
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

_PLACE_ROLES = role_bits(role.FULL_PLACE, role.CITY, role.COUNTY, role.ENGLISH_PLACE)
_FULL_PLACE_ROLE = role_bits(role.FULL_PLACE)
# The places come first in an address. Half of a name's limit leaves room for normalising to lengthen the text.
_LONGEST_ADDRESS = MAX_NAME_LENGTH // 2
_DIRECTIONS, _STREETS = tuple(map(ord, "东西南北中大")), tuple(map(ord, "路街道巷弄厦"))
# What makes a street of a place, such as 东二路, has at most this many characters.
_LONGEST_STREET_SUFFIX = 3
_ROAD, _CHINA = tuple(map(ord, "road")), tuple(map(ord, "中国"))


def nowhere(count: int) -> Ints:
    return np.zeros((count, NAMESAKES), np.int32)


def locate_addresses(texts: Sequence[str], lexicon: Lexicon) -> Ints:
    """The site of each province, city, county or whole address."""
    if not texts:  # most lists have no places, and need not wait for this kernel to compile
        return nowhere(0)
    number_of = {text: number for number, text in enumerate(dict.fromkeys(texts))}
    addresses = tokenise([text[:_LONGEST_ADDRESS] for text in number_of], lexicon)
    sites = nowhere(len(number_of))
    _locate_addresses(lexicon.trie, lexicon.places, addresses.tokens, addresses.starts, sites)
    return sites[np.fromiter(map(number_of.__getitem__, texts), np.int64, len(texts))]


def locate_names(names: Names, lexicon: Lexicon, given: Ints | None = None) -> Ints:
    """The site in each name. A branch's place overrules its head office's, and a `given` site overrules both."""
    sites = nowhere(len(names.starts) - 1)
    _locate_names(lexicon.places, names.tokens, names.starts, nowhere(0) if given is None else given, sites)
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
def _narrow(site: Ints, other: Ints, other_overrules: bool) -> None:
    """Change `site` to the smaller of each pair of places that lie within one another, keeping the last three.

    If no two do, `site` stands, unless it is nowhere or is overruled.
    """
    first = second = third = 0
    for place in site:
        for code in other:
            if place and code and relation(place, code) <= places.INSIDE:
                smaller = max(place, code)  # a place's code is above that of whatever contains it
                if smaller != first and smaller != second:
                    first, second, third = smaller, first, second
    if first:
        site[0], site[1], site[2], site[3] = first, second, third, 0
    elif other[0] and (other_overrules or not site[0]):
        for i in range(NAMESAKES):
            site[i] = other[i]


@inline
def _prefer_larger(site: Ints) -> None:
    """Drop what is smaller than one of the first two places. 河北 alone is the province, not the district of 天津."""
    largest = size_of(site[0])
    if site[1]:
        largest = min(largest, size_of(site[1]))
    kept = 0
    for i in range(NAMESAKES):
        code, site[i] = site[i], 0
        if code and size_of(code) <= largest:
            site[kept] = code
            kept += 1


@inline
def _spells(address: Ints, at: int, word: tuple[int, ...]) -> bool:
    if at + len(word) > len(address):
        return False
    for i in range(len(word)):  # noqa: SIM110 (kernels have no generators)
        if code_of(address[at + i]) != word[i]:
            return False
    return True


@inline
def _names_a_street(address: Ints, end: int) -> bool:
    """Whether the place that ends here only lends its name, as in 南京东路 and Nanjing Road, but not in 南京玄武."""
    for i in range(end, min(end + _LONGEST_STREET_SUFFIX, len(address))):
        code = code_of(address[i])
        if address[i] & AFTER_BREAK:
            break
        if code in _STREETS:
            return True
        if code not in _DIRECTIONS and numeral_of(code) <= 0:
            break
    return _spells(address, end, _ROAD)


@inline
def _is_meant_as_place(trie: Ints, address: Ints, begin: int, end: int, has_suffix: bool, is_expected: bool) -> bool:
    """Without its suffix a place could be any word, unless it opens the address or follows another place or a break.

    苏州 is a place in 江苏苏州工业园, but not in 人民路苏州饭店.
    """
    if not (has_suffix or is_expected or address[begin] & AFTER_BREAK):
        return False
    if end == len(address):
        return True
    if is_letter(address[begin]) and is_letter(address[end]) and not address[end] & AFTER_BREAK:
        return False  # it is only the start of a Latin word
    next_place_size, _ = longest_word(trie, address, end, _FULL_PLACE_ROLE)
    return has_suffix or next_place_size > 0 or not _names_a_street(address, end)


@kernel
def _locate_addresses(trie: Ints, codes: Ints, tokens: Ints, starts: Ints, sites: Ints) -> None:
    """Fill `sites`, which is (addresses, NAMESAKES). `codes` is `Lexicon.places`."""
    overrules = False
    for row in range(len(sites)):
        address = tokens[starts[row] : starts[row + 1]]
        at = expected_at = 0
        while at < len(address):
            size, slot = longest_word(trie, address, at, _PLACE_ROLES)
            has_suffix = has_role(trie, slot, role.FULL_PLACE)
            if size and _is_meant_as_place(trie, address, at, at + size, has_suffix, at == expected_at):
                _narrow(sites[row], codes[trie[slot, MEANING]], overrules)
                at = expected_at = at + size
            else:
                if at == 0 and _spells(address, 0, _CHINA):
                    expected_at = len(_CHINA)
                at += 1
        _prefer_larger(sites[row])


@kernel
def _locate_names(codes: Ints, tokens: Ints, starts: Ints, given: Ints, sites: Ints) -> None:
    """Fill `sites`, which is (names, NAMESAKES). `given` has that shape too, or else no rows."""
    for row in range(len(sites)):
        was_in_branch = False
        for token in tokens[starts[row] : starts[row + 1]]:
            if token & PLACE and token & WORD_START and meaning_of(token):
                in_branch = field_of(token) == BRANCH
                overrules = in_branch and not was_in_branch
                _narrow(sites[row], codes[meaning_of(token)], overrules)
                was_in_branch = in_branch
        if len(given):
            overrules = True
            _narrow(sites[row], given[row], overrules)
        _prefer_larger(sites[row])


@kernel
def _compare(sites: Ints, others: Ints, close: Ints) -> None:
    for row in range(len(close)):
        close[row] = APART if sites[row, 0] and others[row, 0] else UNKNOWN
        for place in sites[row]:
            for other in others[row]:
                if place and other:
                    close[row] = max(close[row], _closeness_of(place, other))


@inline
def _closeness_of(place: int, other: int) -> int:
    how = relation(place, other)
    if how <= places.INSIDE:
        return SHARED_PROVINCE + min(size_of(place), size_of(other))
    return OTHER_COUNTY if how == places.SAME_CITY else OTHER_CITY if how == places.SAME_PROVINCE else APART
