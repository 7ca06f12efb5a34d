import random
from collections import defaultdict

import polars as pl
import pytest
from conftest import TENCENT, read_csv, run, write

import alphaembed
from alphaembed.messages import Reason

SAME = [
    [TENCENT, "騰訊科技(深圳)有限公司", " 腾讯科技（深圳）有限责任公司"],
    ["浙商银行股份有限公司上海分行", "浙商银行上海分行", "浙商银行股份有限公司上海市分行"],
    ["深圳市精实机电科技有限公司", "深圳精实机电科技有限公司"],
]
DIFFERENT = [
    *[
        "上海敬达实业有限公司",
        "上海竞达实业有限公司",
        "招商银行台州分行",
        "招商银行泰州分行",
        "腾迅科技（深圳）有限公司",
    ],
    # The last of each three could be either of the others, so it must not join them.
    *["中国石油化工集团有限公司", "中国石油化工股份有限公司", "中国石油化工"],
    *["吉林省华宇建材有限公司", "吉林市华宇建材有限公司", "吉林华宇建材有限公司"],
    *[
        "长沙县星辉食品有限公司",
        "长沙星辉食品有限公司",
        "华星",
        "华星有限公司",
        "华星电子厂第一分厂",
        "华星电子厂第二分厂",
    ],
]
ROWS = [*(name for group in SAME for name in group), *DIFFERENT]


@pytest.fixture(scope="module")
def result():
    return alphaembed.dedupe(ROWS)


def partition(labels, groups):
    members = defaultdict(set)
    for label, group in zip(labels, groups, strict=True):
        members[group].add(label)
    return {frozenset(group) for group in members.values()}


def test_only_safe_variants_merge(result):
    assert partition(ROWS, result.groups) == {*map(frozenset, SAME), *(frozenset([name]) for name in DIFFERENT)}
    assert dict(zip(ROWS, result.canonical, strict=True))["浙商银行上海分行"] == "浙商银行股份有限公司上海市分行"


def test_doubtful_pairs_go_to_review_with_a_reason(result):
    reasons = {frozenset((pair.name, pair.other)): pair.reason for pair in result.review}
    assert "same sound" in reasons[frozenset(DIFFERENT[:2])]
    assert "legal form" in reasons[frozenset(["中国石油化工股份有限公司", "中国石油化工"])]
    assert all(pair.group != pair.other_group for pair in result.review)


def test_row_order_and_repeats_change_nothing(result):
    shuffled = random.Random(0).sample(ROWS, len(ROWS)) + [DIFFERENT[0]] * 50_000
    other = alphaembed.dedupe(shuffled)
    assert set(zip(shuffled, other.groups, other.canonical, strict=True)) == set(
        zip(ROWS, result.groups, result.canonical, strict=True)
    )
    assert other.review == result.review


@pytest.mark.usefixtures("no_training")
def test_keys_merge_veto_and_fall_back():
    rows = [
        ("丙丁贸易公司", "A"),
        ("丙丁贸易有限公司", "a"),
        ("丙丁贸易有限责任公司", ""),
        (TENCENT, "B"),
        (TENCENT, "C"),
        (TENCENT, None),
    ]
    rows += [("", "B"), ("", ""), ("", ""), ("万象文具有限公司", "无"), ("百草茶业有限公司", "无")]
    found = alphaembed.dedupe([name for name, _ in rows], keys=[key for _, key in rows])
    assert partition(range(len(rows)), found.groups) == set(
        map(frozenset, [[0, 1, 2], [3, 6], [4], [5], [7], [8], [9], [10]])
    )
    assert sum("several keys" in pair.reason for pair in found.review) == 2


@pytest.mark.parametrize(("rows", "groups"), [([], []), (["", None], [1, 2]), ([TENCENT] * 3, [1, 1, 1])])
@pytest.mark.usefixtures("no_training")
def test_lists_with_nothing_to_compare(rows, groups):
    assert alphaembed.dedupe(rows).groups == groups


A, B, C, D = (f"上海{brand}达实业有限公司" for brand in "敬竞静靖")


@pytest.mark.usefixtures("no_training")
def test_a_yes_merges_and_a_decided_pair_is_not_asked_again():
    found = alphaembed.dedupe([A, B, C, f"{A} "], decisions=[(A, B, True), (C, B, False), (A, D, True)])
    assert partition("ABCa", found.groups) == {frozenset("ABa"), frozenset("C")}
    assert found.review == []
    assert found.problems == [f"decision 3: {D} is not in the list, with that key and place"]


@pytest.mark.usefixtures("no_training")
def test_a_no_holds_through_a_chain_of_yes_and_through_a_safe_merge():
    decisions = [(A, B, True), (B, C, True), (C, A, False), (*SAME[2], False)]
    found = alphaembed.dedupe([A, B, C, *SAME[2]], decisions=decisions)
    assert len(set(found.groups)) == 5
    assert found.problems == [
        f"decision {row}: this yes is not followed, as it contradicts decision 3" for row in (1, 2)
    ]


@pytest.mark.usefixtures("no_training")
def test_a_chain_of_yes_never_joins_two_keys():
    found = alphaembed.dedupe(
        [A, A, A], keys=["K1", "", "K2"], decisions=[(A, A, True, "", key) for key in ("K1", "K2")]
    )
    assert len(set(found.groups)) == 3
    assert "different keys" in found.problems[0]


@pytest.mark.usefixtures("no_training")
def test_a_branch_names_its_head_office(result):
    heads = dict(zip(ROWS, result.head_office, strict=True))
    assert (heads["浙商银行上海分行"], heads["招商银行台州分行"], heads[TENCENT]) == (
        "浙商银行股份有限公司",
        "招商银行",
        None,
    )
    rows = [TENCENT, "騰訊科技(深圳)有限責任公司（北京分公司）", "腾讯科技（深圳）股份有限公司上海分公司"]
    assert alphaembed.dedupe(rows).head_office == [None, TENCENT, "腾讯科技（深圳）股份有限公司"]


def test_the_review_file_comes_back_as_decisions(tmp_path):
    names = write(tmp_path / "in.csv", "名称,税号,联系人", f"{A},K1,王", f"{B},,李", f"{TENCENT},K2,张")
    review, options = tmp_path / "review.csv", ["-o", tmp_path / "out.csv", "--key-column", "税号"]
    run("dedupe", names, *options, "--review", review)
    (pair,) = read_csv(review)
    sides = {(pair[name], pair[f"税号_{side}"], pair[f"联系人_{side}"]) for side, name in ((1, "name"), (2, "other"))}
    assert (sides, pair["decision"]) == ({(A, "K1", "王"), (B, "", "李")}, "")
    pl.DataFrame([pair | {"decision": "是"}]).write_csv(review)
    run("dedupe", names, *options, "--decisions", review, "--review", tmp_path / "left.csv")
    assert [row["group"] for row in read_csv(tmp_path / "out.csv")] == ["1", "1", "2"]
    assert read_csv(tmp_path / "left.csv") == []


@pytest.mark.usefixtures("no_training")
def test_notes_beside_a_name_do_not_hide_a_duplicate():
    rows = [TENCENT, f"{TENCENT}（停用）", f"V0017 {TENCENT}", f"{TENCENT}北京分公司"]
    found = alphaembed.dedupe(rows)
    assert partition(rows, found.groups) == {frozenset(rows[:3]), frozenset(rows[3:])}
    assert found.canonical[:3] == [TENCENT] * 3


@pytest.mark.usefixtures("no_training")
def test_a_former_name_joins_its_cell_but_a_cell_never_links_two_groups():
    new, old = "北京抖音信息服务有限公司", "北京字节跳动网络科技有限公司"
    both = f"{new}（原名：{old}）"
    found = alphaembed.dedupe([both, old])
    assert (found.groups, found.canonical) == ([1, 1], [new, new])
    found = alphaembed.dedupe([both, old, new])
    assert partition("bon", found.groups) == {frozenset("bn"), frozenset("o")}
    assert [(pair.name, pair.other, pair.reason) for pair in found.review] == [(both, old, "one cell has both names")]
    assert found.review[0].reason.code is Reason.CELL_HAS_BOTH_NAMES


@pytest.mark.usefixtures("no_training")
def test_places_tell_namesakes_apart_unless_the_name_is_unique():
    name, places = "鑫达五金制品有限公司", ["江苏省苏州市", "昆山市玉山镇长江路1号", "浙江宁波", ""]
    found = alphaembed.dedupe([name] * 4, places=places)
    assert partition(range(4), found.groups) == set(map(frozenset, [[0, 1], [2], [3]]))
    assert [pair.reason for pair in found.review] == ["the same name in another place"] * 2
    keyed = alphaembed.dedupe([name] * 3, keys=["K1", "", "K2"], places=places[:3])
    assert partition(range(3), keyed.groups) == set(map(frozenset, [[0, 1], [2]]))
    assert alphaembed.dedupe([name] * 3, places=[*places[:2], ""]).groups == [1] * 3
    assert alphaembed.dedupe([f"苏州{name}"] * 4, places=places).groups == [1] * 4


@pytest.mark.usefixtures("no_training")
def test_an_answer_in_python_is_read_as_in_a_file():
    answers = ["no", "否", float("nan"), None, 0, "是", 1]
    others = [f"第{number}号贸易有限公司" for number in range(len(answers))]
    decisions = [(A, other, answer) for other, answer in zip(others, answers, strict=True)]
    own, *groups = alphaembed.dedupe([A, *others], decisions=decisions).groups
    assert [group == own for group in groups] == [False] * 5 + [True] * 2


@pytest.mark.usefixtures("no_training")
def test_a_no_holds_between_names_that_fold_alike_and_outlives_a_new_key_or_address():
    traditional, xinda = "騰訊科技(深圳)有限公司", "鑫达五金制品有限公司"
    rows = [(TENCENT, "", ""), (traditional, "", ""), (SAME[2][0], "", "深圳市南山区"), (SAME[2][1], "K1", "")]
    names, keys, places = zip(*rows, (xinda, "", ""), (xinda, "", ""), strict=True)
    decisions = [
        (TENCENT, traditional, False),
        (*SAME[2], False, "", "9.14403E+17", "深圳市福田区", ""),
        (xinda, xinda, False, "", "", "苏州", "东莞"),
    ]
    found = alphaembed.dedupe(names, keys=keys, places=places, decisions=decisions)
    assert len(set(found.groups)) == 6
    assert [(pair.name, pair.reason) for pair in found.review] == [(xinda, "its decision cannot be followed")]


@pytest.mark.usefixtures("no_training")
def test_one_yes_does_not_merge_two_credit_codes_but_may_merge_two_supplier_numbers():
    codes = "914403001922038216", "91440300708461136T"
    decisions = [(A, B, True, *codes), (C, D, True, "V1", "V2")]
    found = alphaembed.dedupe([A, B, C, D], keys=[*codes, "V1", "V2"], decisions=decisions)
    assert partition("ABCD", found.groups) == set(map(frozenset, ["A", "B", "CD"]))
    assert found.problems == ["decision 1: this yes is not followed, as it contradicts the rows' different keys"]
    assert ({*found.review[0][:2]}, found.review[0].reason) == ({A, B}, "its decision cannot be followed")


@pytest.mark.usefixtures("no_training")
def test_an_unclear_answer_keeps_its_pair_apart_and_a_no_takes_a_spelling_s_other_rows_along():
    limited = A.replace("有限", "有限责任")
    names = [A, limited, f"{limited}（停用）", B, f"{B}（停用）"]
    found = alphaembed.dedupe(names, decisions=[(A, limited, False), (*names[3:], "再看看")])
    assert partition(range(5), found.groups) == set(map(frozenset, [[0], [1, 2], [3], [4]]))
    assert ({*found.review[0][:2]}, found.review[0].reason) == ({*names[3:]}, "its decision cannot be followed")
