import tracemalloc

import pytest
from conftest import TENCENT, fault_columns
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
@pytest.mark.usefixtures("no_training")
def test_what_has_not_the_form_of_a_key_joins_nothing(index_of, junk, caplog):
    assert len(set(alphaembed.dedupe([HUAWEI, BYD], keys=[junk, junk]).groups)) == 2
    assert "2 key(s) ignored" in caplog.text
    index = index_of([HUAWEI, XIAOMI], keys=[junk, FIRST])
    assert outcomes(index, [BYD, XIAOMI], [junk, junk]) == [("none", None), ("exact", "2")]


@pytest.mark.parametrize("shared", ["ZZ-0001", FIRST])
@pytest.mark.usefixtures("no_training")
def test_a_key_that_unrelated_names_share_is_a_placeholder(index_of, shared, tmp_path):
    assert len(set(alphaembed.dedupe(UNRELATED, keys=[shared] * 6).groups)) == 6
    index = index_of([])
    for row, name in enumerate(UNRELATED):
        index.add([name], ids=[row], keys=[shared])
    index.save(tmp_path / "model")
    index = alphaembed.load(tmp_path / "model")
    assert outcomes(index, ["万象文具有限公司", BYD], [shared, SECOND]) == [("none", None), ("exact", "1")]
    assert index.keyed == 0


@pytest.mark.usefixtures("no_training")
def test_branches_that_share_a_key_merge_but_an_unrelated_name_is_a_question():
    renamed = "北京抖音信息服务有限公司"
    names = [renamed, *(f"北京字节跳动科技有限公司{city}分公司" for city in ("上海", "杭州", "成都"))]
    found = alphaembed.dedupe(names, keys=["V-17"] * 4)
    assert found.groups[0] != found.groups[1] == found.groups[2] == found.groups[3]
    assert [(renamed in pair[:2], pair.reason) for pair in found.review] == [(True, "same key, but the names differ")]
    answered = alphaembed.dedupe(names, keys=["V-17"] * 4, decisions=[(*found.review[0][:2], True, "V-17", "V-17")])
    assert set(answered.groups) == {1}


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
    queries, asked = ["华为公司", TENCENT, TENCENT, XIAOMI], [f" {keys[1]}".lower(), keys[2], None, keys[2]]
    assert outcomes(index, queries, asked) == [("exact", "2"), ("none", None), ("exact", "1"), ("exact", "3")]
    vetoed = index.match([TENCENT], keys=keys[2:])[0]
    assert (vetoed.nearest.id, vetoed.reason) == ("1", f"another key: {clean_keys([str(keys[0])])[0]}")


@pytest.mark.parametrize("written", [FIRST.replace("0", "O"), f"{FIRST[8:16]}-{FIRST[16]}", FIRST[2:17]])
@pytest.mark.usefixtures("no_training")
def test_a_code_is_known_however_it_is_written(index_of, written):
    assert outcomes(index_of([HUAWEI, BYD], keys=[FIRST, SECOND]), ["?"], [written]) == [("exact", "1")]
    assert outcomes(index_of([HUAWEI, BYD], keys=[written, SECOND]), ["?"], [FIRST]) == [("exact", "1")]
    assert alphaembed.dedupe([HUAWEI, "Huawei"], keys=[FIRST, written]).groups == [1, 1]


@pytest.mark.parametrize("slip", [FIRST[:10] + "7" + FIRST[11:], FIRST[:-1]])
@pytest.mark.usefixtures("no_training")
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


def registration_number(serial):
    """ISO 7064 MOD 11,10, found by trying each last digit."""

    def passes(number):
        total = 10
        for digit in number:
            remainder = (total + int(digit)) % 10
            total = (remainder or 10) * 2 % 11
        return remainder == 1

    return next(number for last in range(10) if passes(number := f"440301{serial:08}{last}"))


@pytest.mark.parametrize("file", ["keys_punctuation.csv", "keys_masked.csv", "shared_account.csv"])
@pytest.mark.usefixtures("no_training")
def test_unrelated_names_never_merge_by_a_key(file):
    names, keys = fault_columns(file)
    found = alphaembed.dedupe(names, keys=keys)
    assert len(set(found.groups)) == 3
    asked = [set(pair[:2]) for pair in found.review if "same key" in pair.reason]
    assert asked == ([set(names[:2])] if keys[0] == keys[1] else [])


@pytest.mark.usefixtures("no_training")
def test_a_pasted_key_goes_to_review_and_leaves_the_other_rows_alone():
    names, keys = fault_columns("pasted_key.csv")
    found = alphaembed.dedupe(names, keys=keys)
    assert found.groups[0] != found.groups[1] == found.groups[2]
    assert [(set(pair[:2]), pair.reason) for pair in found.review] == [(set(names), "same key, but the names differ")]


@pytest.mark.parametrize("key", [FIRST, "6222000011112222", "V-17", "9132**********123X"])
def test_a_key_under_an_unrelated_name_is_no_match(index_of, key):
    index = index_of([HUAWEI, BYD], keys=[key, ""])
    stranger, listed, mistyped, own = index.match([XIAOMI, BYD, "比亚迪汽丰有限公司", HUAWEI], keys=[key] * 4)
    for found in (stranger, listed, mistyped):
        assert (found.status, found.nearest.id, "the names differ" in found.reason) == ("ambiguous", "1", True)
    assert [[rival.id for rival in found.rivals] for found in (stranger, listed, mistyped)] == [[], ["2"], ["2"]]
    assert own.match.id == "1"
    # Whoever trusts their keys can lower the bar, but not past a name that is another record's.
    trusting = index.match([XIAOMI, BYD], keys=[key] * 2, min_confidence=0.5)
    assert [found.status for found in trusting] == ["ambiguous" if "*" in key else "matched", "ambiguous"]


def test_a_separator_is_part_of_an_own_id_but_may_be_left_out(index_of):
    index = index_of([HUAWEI, BYD, XIAOMI], keys=["1-23", "12-3", "4.56"])
    assert outcomes(index, ["", "", "", HUAWEI], ["1/23", "12-3", "456", "12-3"]) == [
        *(("exact", label) for label in "123"),
        ("ambiguous", None),
    ]
    assert outcomes(index_of([HUAWEI], keys=["1-23"]), [HUAWEI], ["12-3"]) == [("none", None)]


@pytest.mark.usefixtures("no_training")
def test_a_key_of_another_scheme_never_vetoes(index_of):
    numbers = [registration_number(serial) for serial in range(100, 20_000, 199)]
    assert any(key.body for key in as_keys(numbers))
    others = [*numbers, "V-001", "10023", "11010519491231002X", "6222000011112222", "9144**********821X"]
    assert set(outcomes(index_of([HUAWEI], keys=[FIRST]), [HUAWEI] * len(others), others)) == {("exact", "1")}
    assert alphaembed.dedupe([HUAWEI] * 2, keys=[FIRST, numbers[0]]).groups == [1, 1]
    assert set(outcomes(index_of([HUAWEI], keys=numbers[:1]), [HUAWEI] * 9, numbers[1:10])) == {("none", None)}


@pytest.mark.parametrize("prefix", ["11", "12", "31", "51", "52", "53", "91"])
def test_a_rounded_code_never_vetoes(index_of, prefix):
    rounded = [f"{prefix}44030045575{serial:02}000" for serial in range(100)]
    assert set(outcomes(index_of([HUAWEI], keys=[FIRST]), [HUAWEI] * 100, rounded)) == {("exact", "1")}


@pytest.mark.parametrize(("listed", "spoilt"), [("000123", "123"), ("6222000011112227", "6222000011112220")])
def test_what_a_spreadsheet_made_of_an_own_id_does_not_veto_it(index_of, listed, spoilt):
    assert outcomes(index_of([HUAWEI], keys=[listed]), [HUAWEI], [spoilt]) == [("exact", "1")]


@pytest.mark.parametrize(
    ("columns", "reason"),
    [
        ({"ids": ["S1", "S2"]}, "several ids"),
        ({"ids": [1, 2]}, "several ids"),
        ({"ids": None, "keep": {"账号": ["001", "002"]}}, "different kept cells"),
        ({"ids": ["S1", "S1"], "keep": {"账号": ["001", "002"]}}, "different kept cells"),
        ({"ids": ["S1", "S2"], "keys": [FIRST] * 2, "keep": {"账号": ["001", "002"]}}, "different kept cells"),
    ],
)
def test_one_name_for_two_records_is_ambiguous(index_of, columns, reason):
    index = index_of([HUAWEI, "華為技術有限公司"], **columns)
    for found in index.match([HUAWEI, "华为技术", HUAWEI], keys=["", "", FIRST]):
        assert (found.status, found.kept, len(found.rivals)) == ("ambiguous", None, 1)
        assert reason in found.reason


def test_a_repeated_row_is_one_record(index_of):
    found = index_of([HUAWEI] * 2, ids=None, keep={"账号": ["001"] * 2}).match([HUAWEI])[0]
    assert (found.status, found.kept) == ("exact", {"账号": "001"})


def test_one_record_among_many_namesakes_is_not_overlooked(index_of):
    names, last = [HUAWEI] * 500, [""] * 499
    assert index_of(names, ids=None, keep={"账号": [*last, "2"]}).match([HUAWEI])[0].status == "ambiguous"
    keys = [credit_code(f"{serial:08}") for serial in range(1, 500)]
    assert outcomes(index_of(names, keys=[*keys, ""]), [HUAWEI] * 2, [FIRST, keys[-1]]) == [
        ("exact", "500"),
        ("exact", "499"),
    ]
    assert index_of(names, places=["苏州"] * 499 + ["东莞"]).match([HUAWEI], places=["东莞"])[0].match.id == "500"


@pytest.mark.parametrize("shared", [False, True])
def test_memory_does_not_grow_as_rows_times_namesakes(index_of, shared):
    count, rows = 20_000, 100
    keys = ["K0"] * count if shared else [f"K{serial}" for serial in range(count)]
    index = index_of([HUAWEI] * count, keys=keys, places=["苏州", "东莞"] * (count // 2))
    index.match([HUAWEI], keys=["Q"], places=["苏州"])
    tracemalloc.start()
    asked = ["K0"] * rows if shared else [f"Q{serial}" for serial in range(rows)]
    found = index.match([HUAWEI] * rows, keys=asked, places=["苏州"] * rows, threads=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert {each.status for each in found} == {"exact" if shared else "none"}
    assert peak < 8 * count * rows


def test_a_key_does_not_win_over_a_name_that_fits_a_look_alike_better(index_of):
    index = index_of(["苏州恒岚机械有限公司", "苏州恒通机械有限公司"], keys=[FIRST, ""])
    found = index.match(["苏州恒通机械有限责任公司", "苏州恒通机械", "苏州恒岚机械"], keys=[FIRST] * 3)
    assert [each.status for each in found] == ["ambiguous", "ambiguous", "exact"]
