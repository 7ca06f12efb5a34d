"""The scoring kernel against plain arithmetic, and what a ranking promises."""

import random
import re

import numpy as np
import pytest
from conftest import MISREMEMBERED, TENCENT
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import LCSseq

from alphaembed.names.parser import tokenise
from alphaembed.scoring import network
from alphaembed.scoring.adjustments import HALF_WRONG_PENALTY, OTHER_NUMBER_PENALTY, SHORTENING_BONUS, UNLIKE_PENALTY
from alphaembed.scoring.features import CEILING, COLUMNS, SIZE, Feature
from alphaembed.scoring.pairs import compare_tokens
from alphaembed.scoring.ranking import Details
from graphs.characters import common_characters

PIECES = st.sampled_from("中国 工商 银行 腾讯 科技 深圳 有限公司 第三 12 中学 分行 华 迅 teng xun Bank Ltd （".split())  # noqa: SIM905
TEXTS = st.lists(PIECES, min_size=1, max_size=6).map(" ".join).filter(lambda text: text.strip("（ "))


def measured(index, queries, names):
    details = Details(np.zeros((len(queries), 1, SIZE), np.float32))
    sides = (tokenise(texts, index.model.tables.lexicon) for texts in (queries, names))
    return compare_tokens(index.model, *sides, details), details.features[:, 0]


def test_every_feature_has_been_fitted():
    assert np.load(network.WEIGHTS_PATH)["columns"].tolist() == COLUMNS


def test_the_kernel_computes_the_stored_network(index, names):
    queries = [name[1:-2] + "厂" for name in names]
    odds, features = measured(index, queries, names)
    weights, features = np.load(network.WEIGHTS_PATH), np.minimum(features, CEILING).astype(float)
    second, bias, last = np.split(weights["second"], [-2, -1])
    hidden = np.maximum(np.maximum(features @ weights["first"], 0) @ second + bias, 0)
    learnt = hidden @ last[0] + features @ weights["direct"]
    differing = [
        at
        for at, name in enumerate(COLUMNS)
        if re.match(r"typos\.|lost_share\.query|(is_latin|has_kind.limited)\.query", name)
    ]
    adjusted = SHORTENING_BONUS * ~features[:, differing].any(axis=1) - UNLIKE_PENALTY * features[:, Feature.UNLIKE]
    adjusted -= OTHER_NUMBER_PENALTY * features[:, Feature.OTHER_NUMBER]
    has_typo = features[:, [column.startswith("typos.") for column in COLUMNS]].any(axis=1)
    adjusted -= HALF_WRONG_PENALTY * (has_typo & [len(query) == 2 for query in queries])
    np.testing.assert_allclose(odds, learnt + adjusted, atol=1e-3)


def test_the_ranker_is_given_the_cosine_of_the_exported_vectors(index, names):
    queries = [name[1:-2] + "厂" for name in names]
    cosines = (index.encode(queries) * index.encode(names)).sum(axis=1)
    _, features = measured(index, queries, names)
    assert np.corrcoef(features[:, Feature.COSINE], cosines)[0, 1] > 0.999


def test_stroke_overlap_is_the_longest_common_subsequence(index):
    rows = [row for row in common_characters().values() if row.strokes]
    left, right = (random.Random(seed).sample(rows, 300) for seed in (0, 1))
    _, features = measured(index, *([f"鑫{row.character}垚" for row in side] for side in (left, right)))
    expected = [
        2 * LCSseq.similarity(a.strokes, b.strokes) / len(a.strokes + b.strokes)
        for a, b in zip(left, right, strict=True)
    ]
    typos = features[:, COLUMNS.index("typos.brand")] == 1
    assert typos.mean() > 0.9
    np.testing.assert_allclose(
        features[typos, COLUMNS.index("slip_shape.strokes")], np.array(expected)[typos], rtol=1e-6
    )


@settings(derandomize=True, max_examples=150, deadline=None)
@given(TEXTS, st.integers(1, 120), st.integers(1, 200))
def test_a_smaller_k_gives_the_head_of_a_larger_one(index, query, k, more):
    hits = index.search(query, k + more)
    assert index.search(query, k) == hits[:k]
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
    assert len({hit.id for hit in hits}) == min(k + more, len(index))


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(TEXTS, min_size=2, max_size=6))
def test_a_verdict_does_not_depend_on_the_other_rows(index, queries):
    assert index.match(queries) == [index.match([query])[0] for query in queries]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(TEXTS, TEXTS)
def test_a_pair_is_explained_exactly_when_it_loses_score(index, query, name):
    assert bool(index.explain(query, name)) == (index.rescore(query, [name])[0] < 1)


@pytest.mark.parametrize(
    ("query", "name", "feature", "typed", "listed"),
    [
        (MISREMEMBERED, TENCENT, Feature.SAME_SOUND, "迅", "讯"),
        ("比亚迪汽丰", "比亚迪汽车", Feature.SIMILAR_SHAPE, "丰", "车"),
        ("柳州市三十五中学", "柳州市第十五中学", Feature.OTHER_NUMBER, "三十五", "十五"),
        ("合肥38中", "合肥市第三十八中学", Feature.SAME_NUMBER, "38", "三十八"),
        ("泰州市人民医院", "台州市人民医院", Feature.OTHER_PLACE, "泰州市", "台州市"),
        ("杭州市第二小学", "杭州市第二中学", Feature.OTHER_KIND, "小学", "中学"),
        ("沈阳盛鲲食品有限公司", "沈阳盛鲲物流有限公司", Feature.OTHER_WORD, "食品", "物流"),
        ("襄樊市鸿柏机械有限公司", "襄阳市鸿柏机械有限公司", Feature.SYNONYM, "襄樊", "襄阳"),
        ("Lianming Machinery Co.", "联明机械有限公司", Feature.TRANSLATION, "Machinery", "机械"),
        ("联明机械有限公司", "Lianming Machinery Co.", Feature.TRANSLATION, "机械", "Machinery"),
    ],
)
def test_an_explanation_names_a_feature_that_scored_the_pair(index, query, name, feature, typed, listed):
    assert (feature.wording, typed, listed) in [part[1:4] for part in index.explain(query, name)]
    assert measured(index, [query], [name])[1][0, feature : feature + len(feature.columns)].any()
