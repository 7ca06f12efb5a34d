import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import alphaembed
from alphaembed.matching.results import MIN_CONFIDENCE

BANK = "中国工商银行股份有限公司"
LISTED = [
    *(f"{BANK}{city}分行" for city in ("北京", "上海", "南京", "杭州", "成都", "西安", "武汉")),
    "中国工商出版社",
    BANK,
    "中山市五商食品有限公司",
    "沧州腾翔纸箱厂",
    "深圳市腾讯计算机系统有限公司",
    "腾讯科技（深圳）有限公司",
    "重庆长安汽车股份有限公司",
    "西安银行股份有限公司",
    "绿源食品有限公司",
    "TCL科技集团股份有限公司",
    "腾讯",
]


@pytest.fixture(scope="module")
def listed():
    return alphaembed.build(LISTED, threads=1)


def offered(index, query, k=10):
    return [hit.name for hit in index.search(query, k, prefix=True)]


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("中国工商银", BANK),
        ("中", BANK),
        ("工商", BANK),
        ("中國工", BANK),
        ("zhongguogongs", BANK),
        ("zhong guo gong shang yin h", BANK),
        ("中国gongsh", BANK),
        (f"{BANK}杭", f"{BANK}杭州分行"),
        ("tengxunk", "腾讯科技（深圳）有限公司"),
        ("tengxi", "沧州腾翔纸箱厂"),
        ("深圳腾", "深圳市腾讯计算机系统有限公司"),
        ("深圳市腾", "深圳市腾讯计算机系统有限公司"),
        ("shenzhenshiten", "深圳市腾讯计算机系统有限公司"),
        ("chongq", "重庆长安汽车股份有限公司"),
        ("changan", "重庆长安汽车股份有限公司"),
        ("xianyinh", "西安银行股份有限公司"),
        ("luy", "绿源食品有限公司"),
        ("tc", "TCL科技集团股份有限公司"),
        ("腾讯", "腾讯"),
    ],
)
def test_the_obvious_company_comes_first(listed, query, name):
    assert offered(listed, query)[0] == name


def test_a_completion_does_not_look_like_a_match(listed):
    assert all(hit.confidence < MIN_CONFIDENCE for hit in listed.search(BANK[:-1], prefix=True))
    assert listed.search(BANK, prefix=True)[0] == listed.search(BANK)[0]


def test_ordinary_hits_fill_the_list(listed):
    assert offered(listed, "藤讯科技") == [hit.name for hit in listed.search("藤讯科技")]
    assert listed.search_many(["", None, "？"], prefix=True) == [[], [], []]


def test_added_and_removed_names_are_seen(index_of):
    index = index_of(LISTED)
    index.add(["腾讯音乐娱乐集团"], ids=["new"])
    index.remove([str(LISTED.index("腾讯科技（深圳）有限公司") + 1)])
    assert set(offered(index, "tengxu", 3)) == {"腾讯", "腾讯音乐娱乐集团", "深圳市腾讯计算机系统有限公司"}
    assert "腾讯科技（深圳）有限公司" not in offered(index, "tengxu", 20)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.data())
def test_every_name_that_begins_so_is_offered_and_k_only_cuts_the_list(index, names, data):
    name = data.draw(st.sampled_from(names))
    query = alphaembed.normalise(name)[: data.draw(st.integers(1, 8))]
    everything = index.search(query, len(names), prefix=True)
    expected = {other for other in names if alphaembed.normalise(other).startswith(query)}
    begun = [hit.name for hit in everything if query in alphaembed.normalise(hit.name)]
    assert expected <= set(begun)
    assert max(at for at, hit in enumerate(everything) if hit.name in expected) < len(begun) + 3
    assert len({hit.id for hit in everything}) == len(everything)
    k = data.draw(st.integers(1, 20))
    assert [hit.id for hit in index.search(query, k, prefix=True)] == [hit.id for hit in everything[:k]]
