import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alphaembed.retrieval.prefilter import Feature, prefilter_weights
from alphaembed.retrieval.retriever import FULL, THOROUGH, TWINS
from graphs.kernels import parallel

SEEDED = settings(derandomize=True, deadline=None, max_examples=50)
WORDS = [
    "腾迅",
    "科技",
    "中国",
    "银行",
    "北京市",
    "有限公司",
    "分行",
    "第35",
    "龘",
    "hua",
    "wei",
    "bank",
    "of china",
    " ",
]
QUERIES = st.lists(st.sampled_from(WORDS), min_size=1, max_size=6).map("".join).filter(str.strip)
EFFORTS = st.sampled_from([FULL, TWINS])


def test_a_listed_name_is_first_on_its_own_shortlist(sample):
    firsts = sample.retriever.shortlist(sample.model, sample.encoded, 1)
    assert firsts.ravel().tolist() == list(range(len(sample.texts)))


@SEEDED
@given(QUERIES, EFFORTS, st.integers(1, 40), st.integers(1, 40))
def test_a_longer_shortlist_begins_with_the_shorter_one(sample, query, effort, count, more):
    shorter, longer = (sample.shortlist(query, each, effort=effort) for each in (count, count + more))
    assert longer[:count] == shorter
    assert len(set(longer) - {-1}) == count + more


@SEEDED
@given(QUERIES, EFFORTS, st.integers(0, 30), st.integers(0, 99))
def test_hidden_entries_are_never_returned_and_the_others_fill_their_place(sample, query, effort, left, seed):
    shown = random.Random(seed).sample(range(len(sample.texts)), left)
    hidden = ~np.isin(np.arange(len(sample.texts)), shown)
    chosen = sample.shortlist(query, 40, effort=effort, hidden=hidden)
    assert (sorted(chosen[:left]), chosen[left:]) == (sorted(shown), [-1] * (40 - left))


def test_a_query_with_no_tokens_gets_nothing(sample):
    assert sample.shortlist("？", 3) == [-1, -1, -1]


@SEEDED
@given(st.lists(QUERIES, min_size=2, max_size=6))
def test_a_shortlist_depends_on_neither_the_batch_nor_other_threads(sample, queries):
    together = sample.retriever.shortlist(sample.model, sample.encode(queries), 10).tolist()
    assert parallel(lambda query: sample.shortlist(query, 10), queries[::-1], 3) == together[::-1]


@pytest.mark.parametrize(("query", "script"), [("腾迅科技", 0), ("huawei jishu", 1), ("Bank of China Ltd", 2)])
def test_the_shortlist_is_the_best_of_the_pool_by_the_weights_of_its_script(sample, query, script):
    pool = sample.retriever.pool(sample.model, sample.encode([query]))
    weights = prefilter_weights()[script, : len(Feature)]
    scores = dict(zip(pool.entries.tolist(), (pool.features @ weights).tolist(), strict=True))
    chosen = [scores[entry] for entry in sample.shortlist(query, 10)]
    assert chosen == pytest.approx(sorted(scores.values(), reverse=True)[:10], abs=1e-4)


def features_of(listed, query, name):
    alone = listed([name])
    return dict(zip(Feature, alone.retriever.pool(alone.model, alone.encode([query])).features[0], strict=True))


@pytest.mark.parametrize(
    ("query", "feature"),
    [
        ("杭州蓝石科技有限公司", Feature.BY_SOUND),
        ("杭州澜右科技有限公司", Feature.MISSED),
        ("澜石科技有限公司", Feature.EXTRA_REGION),
        ("杭州澜石有限公司", Feature.EXTRA_TRADE),
        ("杭州澜石科技集团有限公司", Feature.MISSED_FORMS),
        ("杭州澜石科技有限公司北京分公司", Feature.ONLY_ONE_IS_BRANCH),
        ("lskj", Feature.BY_INITIAL),
    ],
)
def test_a_difference_shows_in_its_feature(listed, query, feature):
    name = "杭州澜石科技有限公司"
    assert features_of(listed, query, name)[feature] > 0 == features_of(listed, name, name)[feature]


@pytest.mark.parametrize(
    ("query", "brand", "heard"), [("piao", "皮奥", True), ("yue", "玉娥", True), ("ping", "皮", False)]
)
def test_a_syllable_may_be_two_if_the_second_begins_with_a_vowel(listed, query, brand, heard):
    features = features_of(listed, f"{query} keji", f"{brand}科技有限公司")
    assert (features[Feature.EXTRA_BRAND] == 0) == heard


@SEEDED
@given(QUERIES, st.integers(0, 100))
def test_a_thorough_pool_holds_the_nearest_vectors_that_are_not_hidden(sample, query, seed):
    effort = THOROUGH._replace(postings=1, pool=1, shortlist=1, nearest=8)
    products = sample.encoded.vectors.astype(int) @ sample.encode([query]).vectors[0]
    pool = sample.retriever.pool(sample.model, sample.encode([query]), effort)
    assert sorted(products[pool.entries])[-8:] == sorted(products)[-8:]
    assert len(set(pool.entries.tolist())) == len(pool.entries)
    hidden = np.random.default_rng(seed).random(len(sample.texts)) < 0.5
    chosen = sample.shortlist(query, 64, effort=THOROUGH, hidden=hidden)
    assert not any(hidden[entry] for entry in chosen if entry >= 0)
