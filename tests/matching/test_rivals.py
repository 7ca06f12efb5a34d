"""What the other names of a list do to a row: homophones, a crowd, and the second look."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alphaembed.matching import lookup

HUAXIN, OTHER_HUAXIN = "华信科技有限公司", "乌鲁木齐市骅馨科技有限责任公司"


@pytest.mark.parametrize("query", ["huaxin keji", "huaxinkeji", "Huaxin Technology Co., Ltd."])
def test_pinyin_that_spells_two_brands_is_ambiguous(list_of, query):
    assert list_of(HUAXIN).match([query])[0].match.name == HUAXIN
    index = list_of(HUAXIN, OTHER_HUAXIN)
    (verdict,) = index.match([query])
    assert verdict.status == "ambiguous"
    assert {verdict.nearest.name, verdict.rivals[0].name} == {HUAXIN, OTHER_HUAXIN}
    first, second = index.search(query, 2)
    assert first.confidence == second.confidence <= 0.5


@pytest.mark.parametrize(
    ("query", "other"),
    [
        ("hangzhou huaxin keji", "成都骅馨科技有限公司"),
        ("huaxin keji", "杭州骅馨食品有限公司"),
        ("huaxin keji", "杭州华兴科技有限公司"),
    ],
)
def test_pinyin_that_spells_one_name_better_is_matched(list_of, query, other):
    assert list_of(f"杭州{HUAXIN}", other).match([query])[0].match.name == f"杭州{HUAXIN}"


def test_a_key_chooses_between_homophones(index_of):
    index = index_of([HUAXIN, OTHER_HUAXIN], keys=["K1", "K2"])
    assert index.match(["huaxin keji"], keys=["K2"])[0].match.name == OTHER_HUAXIN


def test_a_crowd_of_near_names_lowers_the_confidence_and_not_the_score(index_of):
    query, name = "恒瑞达包装制品", "苏州恒瑞达包装有限公司"
    crowd = [f"苏州恒瑞达{trade}有限公司" for trade in ("包装材料", "塑料制品", "纸制品", "包装机械")]
    alone, crowded = (index_of([name, *others]).search(query, 5) for others in ([], crowd))
    assert next(hit.score for hit in crowded if hit.name == name) == alone[0].score
    assert sum(hit.confidence for hit in crowded) < alone[0].confidence


def test_the_second_look_finds_better_names_and_never_worse(index, names, monkeypatch):
    queries = [name[::3] for name in names]
    twice = [hits[0].score for hits in index.search_many(queries, 1)]
    monkeypatch.setattr(lookup, "look_again", lambda *arguments: None)
    once = [hits[0].score for hits in index.search_many(queries, 1)]
    assert twice != once
    assert all(after >= before for before, after in zip(once, twice, strict=True))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text("中国银行科技电石化学华", min_size=1, max_size=4))
def test_a_second_look_loses_and_repeats_no_record(index, query):
    assert sorted(hit.id for hit in index.search(query, 1000)) == sorted(map(str, range(1, len(index) + 1)))
