import polars as pl
import pytest
from conftest import TENCENT

import alphaembed
from alphaembed.jobs.match import match_frame

BEIJING, SHANGHAI, HUAWEI = "北京恒润达精密机械有限公司", "上海恒润达精密机械有限公司", "华为技术有限公司"
VAGUE, UNKNOWN = "恒润达精密机械有限公司", "云溪小满咖啡有限公司"
MASTER = [BEIJING, SHANGHAI, HUAWEI, TENCENT]


def results(index, queries, decisions=None, **columns):
    frame = pl.DataFrame({"query": queries, **columns})
    return match_frame(index, frame, queries, keys=columns.get("key"), decisions=decisions)


def reviewed(index, decided, **columns):
    return results(index, list(decided), **columns).with_columns(decision=pl.Series(list(decided.values())))


def outcome(frame):
    return frame.select("status", "match", "decision").rows()


@pytest.fixture
def master(index_of):
    return index_of(MASTER, keep={"城市": ["北京", "上海", "深圳", "深圳"]})


def test_an_ambiguous_row_names_its_rivals(master):
    row = results(master, [VAGUE]).row(0, named=True)
    assert {f"{row['nearest']} [{row['nearest_id']}]", row["rivals"]} == {f"{BEIJING} [1]", f"{SHANGHAI} [2]"}
    assert (row["status"], row["decision"], row["match_城市"]) == ("ambiguous", None, None)


@pytest.mark.parametrize("cell", ["2", SHANGHAI, f"{SHANGHAI} [2]", "上海恒潤達精密機械有限公司"])
def test_a_chosen_record_survives_a_rebuild_that_renumbers(master, index_of, cell):
    earlier, rebuilt = reviewed(master, {VAGUE: cell}), index_of([TENCENT, HUAWEI, BEIJING, SHANGHAI])
    for index, label in ((master, "2"), (rebuilt, "4")):
        decisions = alphaembed.Decisions(index).read(earlier)
        row = results(index, ["恒润达精密机械 有限公司"], decisions).row(0, named=True)
        assert (row["status"], row["match"], row["match_id"], row["decision"]) == ("matched", SHANGHAI, label, "yes")
        assert (row["why"], decisions.problems) == ("decided in the table, data row 1", [])


def test_a_bare_row_number_is_not_followed_once_rows_have_moved(master, index_of):
    earlier = reviewed(master, {VAGUE: "4"})
    assert results(master, [VAGUE], alphaembed.Decisions(master).read(earlier))["match_城市"][0] == "深圳"
    rebuilt = index_of([UNKNOWN, *MASTER])
    decisions = alphaembed.Decisions(rebuilt).read(earlier)
    assert "ids have changed" in decisions.problems[0]
    assert outcome(results(rebuilt, [VAGUE], decisions)) == [("ambiguous", None, None)]


def test_yes_and_no_hold_and_the_new_results_carry_them_on(master):
    decided = {"华为技术有限责任公司": "否", VAGUE: " Yes", UNKNOWN: "no", "": "no", TENCENT: ""}
    earlier = reviewed(master, decided)
    expected = [
        ("none", None, "no"),
        ("matched", earlier["nearest"][1], "yes"),
        ("none", None, "no"),
        ("none", None, "no"),
        ("exact", TENCENT, None),
    ]
    for _ in range(2):
        decisions = alphaembed.Decisions(master).read(earlier)
        earlier = results(master, list(decided), decisions)
        assert (outcome(earlier), decisions.problems) == (expected, [])
    assert decisions.pairs() == (list(decided)[:4], ["", expected[1][1], "", ""])


def test_a_no_does_not_hide_a_record_that_is_added_later(master):
    earlier = reviewed(master, {UNKNOWN: "no"})
    master.add([UNKNOWN], ids=["new"])
    assert outcome(results(master, [UNKNOWN], alphaembed.Decisions(master).read(earlier))) == [("exact", UNKNOWN, None)]


def test_a_decision_is_about_the_key_too(master):
    decisions = alphaembed.Decisions(master).read(reviewed(master, {VAGUE: "2"}, key=["K-1"]), "key")
    assert results(master, [VAGUE] * 3, decisions, key=["k1", "K2", ""])["match_id"].to_list() == ["2", None, None]


@pytest.mark.parametrize("second", ["no", "4"])
def test_a_contradiction_is_reported_and_reopens_the_row(master, second):
    decisions = alphaembed.Decisions(master).read(reviewed(master, {HUAWEI: "yes"}))
    decisions.read(reviewed(master, {TENCENT: "", HUAWEI: second}))
    assert decisions.problems == ["the table, data row 1: contradicts the table, data row 2"]
    assert outcome(results(master, [HUAWEI], decisions)) == [("ambiguous", None, None)]
    assert decisions.pairs() == ([], [])


def test_a_record_that_is_gone_is_not_replaced_by_its_namesake(index_of):
    index = index_of([HUAWEI, HUAWEI, TENCENT], ids=["S1", "S2", "S3"])
    earlier = reviewed(index, {"华为技术": "S1", "腾讯": "maybe", "华为": HUAWEI, "": "S3"})
    problems = alphaembed.Decisions(index).read(earlier).problems
    for problem, cause in zip(problems, ["maybe is not yes, no", "several records", "no name or key"], strict=True):
        assert cause in problem
    index.remove(["S1"])
    decisions = alphaembed.Decisions(index).read(earlier)
    assert decisions.problems[0] == f"the table, data row 1: {HUAWEI} [S1] is not in the model"
    assert results(index, ["华为技术"], decisions)["match"][0] is None


def test_a_renamed_record_keeps_its_decisions_through_an_alias(index_of):
    earlier = reviewed(index_of([HUAWEI], ids=["S1"]), {"菊厂": "yes"})
    renamed = index_of([TENCENT], ids=["S1"], aliases=[HUAWEI])
    assert results(renamed, ["菊厂"], alphaembed.Decisions(renamed).read(earlier))["match_id"][0] == "S1"
    assert alphaembed.Decisions(index_of([TENCENT], ids=["S1"])).read(earlier).problems
