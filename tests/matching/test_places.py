import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alphaembed import InputError
from alphaembed.matching.sites import conflict
from alphaembed.names.addresses import locate_addresses
from alphaembed.names.places import regions
from alphaembed.names.vocabulary import default_lexicon

XINDA = "鑫达五金制品有限公司"
CITIES = [region for region in regions() if region.level == 1 and region.name.endswith("市")]


def site(address):
    return set(locate_addresses([address], default_lexicon())[0].tolist()) - {0}


def verdict(index, query, place, **options):
    return index.match([query], places=[place], **options)[0]


@pytest.mark.parametrize(
    ("address", "codes"),
    [
        ("江苏", {320000}),
        ("江苏省昆山市玉山镇前进西路88号", {320583}),
        ("苏州 江苏", {320500}),
        ("中国江苏苏州干将路1号", {320500}),
        ("江蘇省蘇州市", {320500}),
        ("215300 昆山开发区", {320583}),
        ("上海市黄浦区南京东路100号", {310101}),
        ("上海南京路100号", {310000}),
        ("南京路100号", set()),
        ("中山北二路8号", set()),
        ("人民路长安大厦", set()),
        ("唐山市路北区", {130203}),
        ("长春市朝阳区", {220104}),
        ("朝阳区建国路1号", {110105, 220104}),
        ("河北", {130000}),
        ("襄樊市", {420600}),
        ("88 Nanjing Road, Shanghai", {310000}),
        ("", set()),
        ("待补充", set()),
    ],
)
def test_an_address_is_located(address, codes):
    assert site(address) == codes


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.sampled_from(CITIES), st.sampled_from(CITIES), st.sampled_from(["路", "东路", "大道", "街"]))
def test_a_street_named_after_a_city_is_in_its_own_city(city, other, street):
    assert site(f"{city.name}{other.stem}{street}12号") == {city.code}


def test_only_known_and_separate_places_conflict():
    others = ["昆山市", "江苏", "无锡", "东莞", "", "不详"]
    assert conflict(["苏州"] * 6, others).tolist() == [False, False, True, True, False, False]


@pytest.mark.parametrize("query", [XINDA, "鑫达五金制品", f"{XINDA}（停用）"])
@pytest.mark.parametrize("apart", [False, True])
def test_an_address_chooses_between_namesakes(index_of, names, query, apart):
    index = index_of([XINDA, *names[:50]], places=["广东省东莞市"] + [""] * 50)
    index.add([XINDA], ids=["苏"], places=["苏州"])
    if not apart:
        index = index_of([XINDA, XINDA], ids=["1", "苏"], places=["广东省东莞市", "苏州"])
    chosen = verdict(index, query, "昆山市玉山镇东莞路9号")
    assert chosen.match.id == "苏"
    assert "the place decides" in chosen.reason
    assert verdict(index, query, "广东").match.id == "1"
    for place in ("", None, "成都市", "无锡市"):
        found = verdict(index, query, place)
        assert found.status == "ambiguous"
        assert {found.nearest.id, *(rival.id for rival in found.rivals)} == {"1", "苏"}


def test_a_province_leaves_its_own_namesakes_in_doubt(index_of):
    found = verdict(index_of([XINDA] * 3, places=["东莞", "苏州", "无锡"]), XINDA, "江苏")
    assert (found.status, found.nearest.id, [rival.id for rival in found.rivals]) == ("ambiguous", "2", ["3"])


def test_one_company_may_have_several_addresses(index_of):
    assert verdict(index_of([XINDA] * 2, places=["江苏", "苏州"], ids=None), XINDA, "").status == "exact"
    assert verdict(index_of([XINDA] * 2, places=["东莞", "苏州"], keys=["K1001"] * 2), XINDA, "").status == "exact"


def test_a_key_outweighs_a_place(index_of):
    index = index_of([XINDA] * 2, places=["东莞", "苏州"], keys=["K1001", "K1002"])
    assert verdict(index, XINDA, "苏州", keys=["K1001"]).match.id == "1"


def test_a_brand_in_many_cities_is_found_by_the_place_in_its_name(index_of, names):
    listed = [f"{city.name}恒瑞达包装有限公司" for city in CITIES[:60]]
    index = index_of(listed + names)
    found = index.match(["恒瑞达包装"] * 60, places=[city.name for city in CITIES[:60]])
    assert [each.match and each.match.name for each in found] == listed
    assert verdict(index, "恒瑞达包装", "").match is None
    assert verdict(index, "恒瑞达包装", CITIES[-1].name).match is None


def test_hundreds_of_namesakes_are_all_examined(index_of):
    index = index_of(["实验中学"] * len(CITIES), places=[city.name for city in CITIES])
    assert verdict(index, "实验中学", CITIES[-1].name).match.id == str(len(CITIES))


def test_a_supplier_may_have_moved(index_of):
    index = index_of([f"苏州{XINDA}", f"东莞{XINDA}"])
    assert verdict(index, f"苏州{XINDA}", "东莞")[:2] == verdict(index, f"苏州{XINDA}", "")[:2]
    assert verdict(index, "苏州鑫达五金制晶有限公司", "东莞").match.id == "1"


def test_a_place_never_lifts_a_poor_name(index_of, names):
    index = index_of(["苏州恒瑞达包装有限公司", "东莞恒丰源包装有限公司", "成都恒瑞达餐饮有限公司", *names])
    for place in ("东莞", "成都"):
        found = verdict(index, "恒瑞达包装", place)
        assert found.match is None or found.match.id == "1"
        assert "listed in another place" in found.reason
    alone, there = (verdict(index, "恒丰达包装", place, min_confidence=0).match for place in ("", "东莞"))
    assert there.id != "2" or there.confidence <= max(alone.confidence, 0.5)


@pytest.mark.parametrize("other", ["成都恒瑞达合威包装有限公司", "成都新恒瑞达包装有限公司", "成都恒锐达包装有限公司"])
def test_a_wrong_city_does_not_choose_another_brand(index_of, other):
    index = index_of(["苏州恒瑞达包装有限公司", "东莞恒瑞达包装有限公司", other])
    assert verdict(index, "恒瑞达包装", "成都").match is None


def test_places_must_be_as_many_as_the_names(index):
    with pytest.raises(InputError, match="places"):
        index.match(["甲", "乙"], places=["北京"])
