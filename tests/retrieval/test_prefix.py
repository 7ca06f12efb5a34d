"""Completions against `startswith`."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alphaembed.retrieval.prefix import completions, make_prefixes, without_entries

SEEDED = settings(derandomize=True, deadline=None, max_examples=80)
# 澜 and 蓝 have the same key, and 先 can be spelt with the letters of 希安. No syllable here is that of 省 or 市.
SPELLINGS = {"澜": "lan", "蓝": "lan", "岫": "xiu", "先": "xian", "希": "xi", "安": "an", "砚": "yan"}
PLACES = {"": "", "杭州": "hangzhou", "温州": "wenzhou"}
BRANDS = [first + second + third for first in SPELLINGS for second in SPELLINGS for third in SPELLINGS]
# More names than the first tier holds.
PARTS = [(place, f"{brand}科技") for place in PLACES for brand in BRANDS]


def spelt(place, rest):
    return PLACES[place] + "".join(SPELLINGS[character] for character in rest[:-2]) + "keji"


@pytest.fixture(scope="module")
def invented(listed):
    return listed([f"{place}{rest}有限公司" for place, rest in PARTS])


@pytest.fixture(scope="module")
def prefixes(invented):
    return make_prefixes(invented.tables.alphabet, invented.names, invented.obscurity)


def complete(listed, prefixes, query, count=2000, hidden=()):
    hidden = np.array(hidden, bool)
    entries, _ = completions(listed.tables.alphabet, prefixes, listed.names, hidden, listed.tokens([query]), count)
    return [entry for entry in entries[0].tolist() if entry >= 0]


def by_prominence(prefixes, is_wanted):
    return [entry for entry in prefixes.entries.tolist() if is_wanted(*PARTS[entry])]


@SEEDED
@given(st.sampled_from(PARTS), st.integers(1, 7), st.integers(1, 400))
def test_characters_complete_to_the_names_and_brands_that_begin_with_them(invented, prefixes, parts, length, count):
    query = "".join(parts)[:length]
    wanted = by_prominence(prefixes, lambda place, rest: (place + rest).startswith(query) or rest.startswith(query))
    assert complete(invented, prefixes, query, count) == wanted[:count]


@SEEDED
@given(st.sampled_from(PARTS), st.integers(1, 24))
def test_pinyin_completes_however_it_divides_and_wherever_it_stops(invented, prefixes, parts, length):
    query = spelt(*parts)[:length]
    wanted = by_prominence(prefixes, lambda place, rest: any(spelt(at, rest).startswith(query) for at in (place, "")))
    assert complete(invented, prefixes, query) == wanted


def test_hidden_and_erased_entries_are_passed_over(invented, prefixes):
    hidden = np.arange(len(PARTS)) % 2 == 0
    wanted = [entry for entry in complete(invented, prefixes, "澜") if entry % 2]
    assert wanted
    assert complete(invented, prefixes, "澜", hidden=hidden) == wanted
    assert complete(invented, without_entries(prefixes, hidden), "澜") == wanted


def test_the_more_prominent_name_comes_first(listed):
    ranked = [
        "澜岫科技股份有限公司",
        "杭州澜岫科技股份有限公司",
        "杭州澜岫科技有限公司",
        "澜岫科技股份有限公司杭州分公司",
    ]
    few = listed(ranked[::-1])
    prefixes = make_prefixes(few.tables.alphabet, few.names, few.obscurity)
    assert [few.texts[entry] for entry in complete(few, prefixes, "澜岫")] == ranked
