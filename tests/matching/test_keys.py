import pytest
from conftest import TENCENT
from hypothesis import given, settings
from hypothesis import strategies as st

import alphaembed
from alphaembed.records.keys import as_keys, clean_keys

HUAWEI, BYD, XIAOMI = "华为技术有限公司", "比亚迪汽车有限公司", "小米科技有限责任公司"
UNRELATED = [HUAWEI, BYD, XIAOMI, TENCENT, "云溪小满咖啡有限公司", "丙岳物流有限公司"]
CHARACTERS = "0123456789ABCDEFGHJKLMNPQRTUWXY"


def credit_code(serial, region="440300"):
    """From the weights that the two standards list."""
    total = sum(int(char, 36) * weight for char, weight in zip(serial, (3, 7, 9, 10, 5, 8, 4, 2), strict=True))
    code = f"91{region}{serial}{'0123456789X0'[11 - total % 11]}"
    weights = (1, 3, 9, 27, 19, 26, 16, 17, 20, 29, 25, 13, 8, 24, 10, 30, 28)
    total = sum(CHARACTERS.index(char) * weight for char, weight in zip(code, weights, strict=True))
    return code + CHARACTERS[(31 - total % 31) % 31]


FIRST, SECOND, THIRD = map(credit_code, ("19220382", "MA5F0K7Q", "70846113"))


def outcomes(index, queries, keys):
    return [(verdict.status, verdict.match and verdict.match.id) for verdict in index.match(queries, keys=keys)]


def test_the_standard_s_own_example_is_sound():
    assert as_keys(["91350100M000100Y43"])[0].body == "M000100Y4"


@settings(derandomize=True, database=None, deadline=None)
@given(st.text(CHARACTERS, min_size=8, max_size=8), st.integers(0, 17), st.sampled_from(CHARACTERS))
def test_one_wrong_character_never_vetoes(serial, at, wrong):
    code = credit_code(serial)
    right, slipped = as_keys([code, code[:at] + wrong + code[at + 1 :]])
    assert right.body == code[8:17]
    assert not (right.vetoes(slipped) or slipped.vetoes(right))


@pytest.mark.parametrize(
    "junk",
    ["9.14403E+17", 9.14403e17, "\\N", "待补充", "#REF!", "#DIV/0!", "9" * 18, "914403001922038000", "N/A", "pending"],
)
def test_what_has_not_the_form_of_a_key_joins_nothing(index_of, junk, caplog):
    assert len(set(alphaembed.dedupe([HUAWEI, BYD], keys=[junk, junk]).groups)) == 2
    assert "2 key(s) ignored" in caplog.text
    index = index_of([HUAWEI, XIAOMI], keys=[junk, FIRST])
    assert outcomes(index, [BYD, XIAOMI], [junk, junk]) == [("none", None), ("exact", "2")]


@pytest.mark.parametrize("shared", ["ZZ-0001", FIRST])
def test_a_key_that_unrelated_names_share_is_a_placeholder(index_of, shared, tmp_path):
    assert len(set(alphaembed.dedupe(UNRELATED, keys=[shared] * 6).groups)) == 6
    index = index_of([])
    for row, name in enumerate(UNRELATED):
        index.add([name], ids=[row], keys=[shared])
    index.save(tmp_path / "model")
    index = alphaembed.load(tmp_path / "model")
    assert outcomes(index, ["万象文具有限公司", BYD], [shared, SECOND]) == [("none", None), ("exact", "1")]
    assert index.keyed == 0


def test_a_renamed_company_and_its_branches_may_share_a_key():
    names = [
        "北京抖音信息服务有限公司",
        *(f"北京字节跳动科技有限公司{city}分公司" for city in ("上海", "杭州", "成都")),
    ]
    assert set(alphaembed.dedupe(names, keys=["V-17"] * 4).groups) == {1}


@pytest.mark.parametrize(
    "keys",
    [
        ["V-001", "V-002", "V-003"],
        ["供001", "供002", "供003"],
        [1, 2, 3],
        ["TCEHY", "HWT", "OTHER"],
        ["202401150000000017", "202401150000000018", "202401150000000019"],
        [FIRST, SECOND, THIRD],
    ],
)
def test_equal_keys_match_different_keys_veto_and_blanks_fall_back(index_of, keys):
    index = index_of([TENCENT, HUAWEI, XIAOMI], keys=[*keys[:2], ""])
    queries, asked = ["随便什么", TENCENT, TENCENT, XIAOMI], [f" {keys[1]}".lower(), keys[2], None, keys[2]]
    assert outcomes(index, queries, asked) == [("exact", "2"), ("none", None), ("exact", "1"), ("exact", "3")]
    vetoed = index.match([TENCENT], keys=keys[2:])[0]
    assert (vetoed.nearest.id, vetoed.reason) == ("1", f"another key: {clean_keys([str(keys[0])])[0]}")


@pytest.mark.parametrize("written", [FIRST.replace("0", "O"), f"{FIRST[8:16]}-{FIRST[16]}", FIRST[2:17]])
def test_a_code_is_known_however_it_is_written(index_of, written):
    assert outcomes(index_of([HUAWEI, BYD], keys=[FIRST, SECOND]), ["?"], [written]) == [("exact", "1")]
    assert outcomes(index_of([HUAWEI, BYD], keys=[written, SECOND]), ["?"], [FIRST]) == [("exact", "1")]
    assert alphaembed.dedupe([HUAWEI, "Huawei"], keys=[FIRST, written]).groups == [1, 1]


@pytest.mark.parametrize("slip", [FIRST[:10] + "7" + FIRST[11:], FIRST[:-1]])
def test_a_mistyped_code_leaves_it_to_the_name_and_says_so(index_of, slip):
    verdict = index_of([HUAWEI], keys=[FIRST]).match([HUAWEI], keys=[slip])[0]
    assert (verdict.status, "fails its check" in verdict.reason) == ("exact", True)
    assert outcomes(index_of([HUAWEI], keys=[slip]), [HUAWEI, "?"], [FIRST, slip]) == [("exact", "1")] * 2
    assert alphaembed.dedupe([HUAWEI, HUAWEI], keys=[FIRST, slip]).groups == [1, 1]


def test_a_key_of_one_record_with_the_name_of_another_is_ambiguous(index_of):
    index = index_of([HUAWEI, BYD, XIAOMI], keys=[FIRST, SECOND, THIRD], aliases=[None, None, BYD])
    torn, renamed = index.match([BYD, BYD], keys=[FIRST, THIRD])
    assert (torn.status, torn.match, torn.nearest.id) == ("ambiguous", None, "1")
    assert "2" in [rival.id for rival in torn.rivals]
    assert "the key is that of" in torn.reason
    assert renamed.match.id == "3"


@pytest.mark.parametrize("apart", [False, True])
def test_a_name_under_several_keys_needs_a_key(index_of, apart):
    index = index_of([HUAWEI, BYD, BYD, XIAOMI], keys=[FIRST, THIRD, THIRD, None])
    index.add([HUAWEI] * (1 if apart else 2), ids=["5", "5"][: 1 if apart else 2], keys=[SECOND] * (1 if apart else 2))
    assert len(index.listing.parts) == 1 + apart
    for verdict in index.match([HUAWEI, "华为技术有限责任公司"]):
        assert (verdict.status, verdict.reason) == ("ambiguous", "this name is listed under several keys")
        assert {verdict.nearest.id, *(rival.id for rival in verdict.rivals)} == {"1", "5"}
    assert outcomes(index, [HUAWEI, BYD], [SECOND, None]) == [("exact", "5"), ("exact", "2")]


def test_a_veto_spares_the_namesake_that_has_no_key(index_of):
    assert outcomes(index_of([HUAWEI, HUAWEI], keys=[FIRST, None]), [HUAWEI], [SECOND]) == [("exact", "2")]
