"""The inverted index and the vote, against the same done with dictionaries."""

import math
from collections import Counter, defaultdict

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alphaembed.retrieval import postings, term_weights
from alphaembed.retrieval.postings import MAX_VOTES, flag_filed, gather, make_postings, new_tally
from alphaembed.retrieval.reading import new_reading_scratch, read
from alphaembed.retrieval.terms import make_terms, new_term_scratch
from graphs.kernels import kernel

SEEDED = settings(derandomize=True, deadline=None, max_examples=60)
WORDS = [
    "腾讯",
    "科技",
    "中国",
    "银行",
    "北京市",
    "有限公司",
    "股份",
    "分行",
    "第35",
    "华",
    "xian",
    "ke",
    "bank",
    " ",
    "𰵧",
]
TEXTS = st.lists(st.sampled_from(WORDS), min_size=1, max_size=6).map("".join).filter(str.strip)


@kernel
def _count_terms(alphabet, lexicon, name, as_query, reading_scratch, scratch):
    reading = read(alphabet, lexicon, name, True, reading_scratch)
    return make_terms(alphabet, lexicon, reading, as_query, False, scratch)


@kernel
def _gather(index, terms, hidden, budget, least, most, tally):
    return gather(index, terms, hidden, budget, least, most, tally)


def terms_of(listed, text, as_query):
    tables, scratch, name = listed.tables, new_term_scratch(), listed.tokens([text]).tokens
    count = _count_terms(tables.alphabet, tables.lexicon, name, as_query, new_reading_scratch(), scratch)
    return scratch.terms[:count]


class PlainIndex:
    """A term is 5 bits of check, 50 bits from which its bucket is taken, and 8 bits of weight."""

    def __init__(self, listed):
        self.size, self.bucket_count, self.lists = (
            len(listed.texts),
            len(listed.postings.buckets) - 1,
            defaultdict(list),
        )
        for entry, text in enumerate(listed.texts):
            most = 10 * len(listed.tokens([text]).tokens) + 32
            for term in terms_of(listed, text, as_query=False)[:most].tolist():
                self.lists[self.bucket_of(term)].append((entry, term >> 58))

    def bucket_of(self, term):
        return term // 256 % self.bucket_count

    def votes(self, terms, budget):
        votes, seen = Counter(), set()
        for term in sorted(terms, key=lambda term: len(self.lists[self.bucket_of(term)])):
            whole_list = self.lists[self.bucket_of(term)]
            if not whole_list or term // 256 in seen:
                continue
            seen.add(term // 256)
            part = whole_list[: max(budget, 32)]
            budget -= len(part)
            rarity = math.log(8 + self.size / len(whole_list)) * len(part) / len(whole_list)
            vote = min(1 + int(term % 256 * rarity**2 / 10), 1024)
            if term == terms[0] and len(whole_list) <= 32:
                vote = MAX_VOTES
            for entry, check in part:
                if check == term >> 58:
                    votes[entry] = min(votes[entry] + vote, MAX_VOTES)
        return votes


@pytest.fixture(scope="module")
def plain(sample):
    return PlainIndex(sample)


@pytest.fixture(scope="module")
def tally(sample):
    """It is shared, so that whatever one query left behind would spoil the next."""
    return new_tally(len(sample.texts), 100_000)


def test_each_bucket_lists_the_entries_that_have_a_term_in_it(sample, plain):
    buckets, entries = (array.tolist() for array in sample.postings)
    for bucket in range(plain.bucket_count):
        assert [divmod(posting, 32) for posting in entries[buckets[bucket] : buckets[bucket + 1]]] == plain.lists[
            bucket
        ]


def test_the_index_is_the_same_in_any_batches_and_on_any_threads(sample, monkeypatch):
    monkeypatch.setattr(postings, "_NAMES_PER_TASK", 37)
    famous = np.zeros(len(sample.texts), bool)
    other = make_postings(sample.tables.alphabet, sample.tables.lexicon, sample.names, famous, 3)
    assert all(map(np.array_equal, other, sample.postings))


@SEEDED
@given(st.data(), st.sampled_from([0, 100, 100_000]), st.integers(1, 20), st.integers(0, 200), st.booleans())
def test_the_pool_holds_the_best_voted_entries(sample, plain, tally, data, budget, least, more, hiding):
    query = data.draw(st.sampled_from(sample.texts) | TEXTS)
    terms, most = terms_of(sample, query, as_query=True), least + more
    hidden = np.arange(len(sample.texts) if hiding else 0) % 3 == 0
    votes = {entry: count for entry, count in plain.votes(terms.tolist(), budget).items() if not hiding or entry % 3}

    size = _gather(sample.postings, terms, hidden, budget, least, most, tally)
    pool = [divmod(item, 1 << 32) for item in tally.pool[:size].tolist()]

    ranked = sorted(votes.values(), reverse=True)
    leader = max((count for count in ranked if count < MAX_VOTES), default=0)
    near_the_leader = sum(4 * count > leader for count in ranked)
    assert sorted((count for count, _ in pool), reverse=True) == ranked[: min(max(near_the_leader, least), most)]
    assert all(votes[entry] == count for count, entry in pool)
    assert len(set(pool)) == len(pool)


def filed_in(listed, texts):
    filed = np.zeros(len(texts), bool)
    flag_filed(listed.postings, listed.tokens(texts), filed)
    return filed


@SEEDED
@given(st.lists(TEXTS, min_size=1, max_size=20))
def test_every_listed_name_is_flagged(listed, texts):
    assert filed_in(listed(texts), texts).all()


def test_few_other_names_are_flagged(sample):
    assert filed_in(sample, [f"{text}龘" for text in sample.texts]).mean() < 0.2


def test_a_typo_among_common_words_is_found_only_by_all_the_characters_but_one(listed):
    places = ["北京", "上海", "南京", "苏州", "杭州", "宁波", "武汉", "长沙", "成都", "济南"]
    trades = ["商贸", "物流", "科技", "食品", "医药", "化工", "建材", "服装", "电子", "机械"]
    brands = [f"天{chr(0x6C00 + number)}" for number in range(20)]
    crowded = listed([f"{place}市{brand}{trade}有限公司" for place in places for trade in trades for brand in brands])
    tally, nothing_hidden = new_tally(len(crowded.texts), 0), np.zeros(0, bool)

    def finds(entry, terms):
        """With no budget, as if the list were millions long, only the start of a common word's list is read."""
        size = _gather(crowded.postings, terms, nothing_hidden, 0, 64, 64, tally)
        return entry in tally.pool[:size] % (1 << 32)

    with_it, without_it = [], []
    for entry in range(1000, 2000, 37):
        name = crowded.texts[entry]
        terms = terms_of(crowded, f"{name[:4]}龘{name[5:]}", as_query=True)
        # Of the terms with its weight, only this family stays the same when the brand is reversed.
        reordered = terms_of(crowded, f"{name[:3]}龘{name[3]}{name[5:]}", as_query=True)
        is_all_but_one = np.isin(terms, reordered) & (terms % 256 == term_weights.ALL_BUT_ONE)
        with_it.append(finds(entry, terms))
        without_it.append(finds(entry, terms[~is_all_but_one]))
    assert all(with_it)
    assert np.mean(without_it) < 0.2
