import polars as pl
import pytest
from conftest import ROOT, TENCENT, read_csv, run, write
from hypothesis import given, settings
from hypothesis import strategies as st

import alphaembed
from alphaembed.jobs.match import match_frame
from alphaembed.matching.why import decided_after, decided_in, read_history, reopened_because
from alphaembed.messages import Phrase, Reason, joined

BEIJING, SHANGHAI, HUAWEI = "北京恒润达精密机械有限公司", "上海恒润达精密机械有限公司", "华为技术有限公司"
VAGUE, UNKNOWN = "恒润达精密机械有限公司", "云溪小满咖啡有限公司"
MASTER = [BEIJING, SHANGHAI, HUAWEI, TENCENT]


def results(index, queries, decisions=None, **columns):
    frame = pl.DataFrame({"query": queries, **columns})
    return match_frame(index, frame, queries, keys=columns.get("key"), places=columns.get("city"), decisions=decisions)


def reviewed(index, decided, **columns):
    return results(index, list(decided), **columns).with_columns(decision=pl.Series(list(decided.values())))


def outcome(frame):
    return frame.select("status", "match", "decision").rows()


@pytest.fixture
def master(index_of):
    return index_of(MASTER, keep={"城市": ["北京", "上海", "深圳", "深圳"]})


@pytest.fixture(scope="module")
def numbered(index):
    """As a build without ids, but with the shared model."""

    def make(names, **columns):
        made = alphaembed.Index(index.model)
        made.add(names, **columns)
        return made

    return make


def test_an_ambiguous_row_names_its_rivals(master):
    row = results(master, [VAGUE]).row(0, named=True)
    assert {f"{row['nearest']} [{row['nearest_id']}]", row["rivals"]} == {f"{BEIJING} [1]", f"{SHANGHAI} [2]"}
    assert (row["status"], row["decision"], row["match_城市"]) == ("ambiguous", None, None)


@pytest.mark.parametrize("cell", ["2", SHANGHAI, f"{SHANGHAI} [2]", "上海恒潤達精密機械有限公司"])
def test_a_chosen_record_survives_a_rebuild_that_renumbers(numbered, cell):
    master, rebuilt = numbered(MASTER), numbered([TENCENT, HUAWEI, BEIJING, SHANGHAI])
    earlier = reviewed(master, {VAGUE: cell})
    for index, label in ((master, "2"), (rebuilt, "4")):
        decisions = alphaembed.Decisions(index).read(earlier)
        row = results(index, ["恒润达精密机械 有限公司"], decisions).row(0, named=True)
        assert (row["status"], row["match"], row["match_id"], row["decision"]) == ("matched", SHANGHAI, label, "yes")
        assert (row["why"], decisions.problems) == ("decided in the table, row 1", [])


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


def test_a_no_goes_back_to_review_when_a_record_is_added_for_it(master):
    earlier = reviewed(master, {UNKNOWN: "no"})
    master.add([UNKNOWN], ids=["new"])
    later = results(master, [UNKNOWN], alphaembed.Decisions(master).read(earlier))
    assert (outcome(later), later["nearest_id"][0]) == ([("ambiguous", None, None)], "new")


def test_a_decision_is_about_the_key_too(master):
    decisions = alphaembed.Decisions(master).read(reviewed(master, {VAGUE: "2"}, key=["K-1"]), "key")
    assert results(master, [VAGUE] * 3, decisions, key=["k1", "K2", ""])["match_id"].to_list() == ["2", None, None]


@pytest.mark.parametrize("second", ["no", "4"])
def test_a_contradiction_is_reported_and_reopens_the_row(master, second):
    decisions = alphaembed.Decisions(master).read(reviewed(master, {HUAWEI: "yes"}))
    decisions.read(reviewed(master, {TENCENT: "", HUAWEI: second}))
    assert decisions.problems == ["the table, row 1: contradicts the table, row 2"]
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
    assert decisions.problems[0] == f"the table, row 1: {HUAWEI} [S1] is not in the model"
    assert results(index, ["华为技术"], decisions)["match"][0] is None


def test_a_renamed_record_keeps_its_decisions_through_an_alias(index_of):
    earlier = reviewed(index_of([HUAWEI], ids=["S1"]), {"菊厂": "yes"})
    renamed = index_of([TENCENT], ids=["S1"], aliases=[HUAWEI])
    assert results(renamed, ["菊厂"], alphaembed.Decisions(renamed).read(earlier))["match_id"][0] == "S1"
    assert alphaembed.Decisions(index_of([TENCENT], ids=["S1"])).read(earlier).problems


FAULTS = ROOT / "tests/data/faults"
XINDA, HENGLAN, MISTYPED = "鑫达五金制品有限公司", "苏州恒岚机械有限公司", "苏州恒兰机械有限公司"
REOPENED = "its decision cannot be followed"


def answered(frame, *cells):
    return frame.with_columns(decision=pl.Series(cells, dtype=pl.String))


def decisions_of(index, *frames, key=None, places=()):
    decisions = alphaembed.Decisions(index)
    for frame in frames:
        decisions.read(frame, key, places)
    return decisions


def is_in_review(frame):
    return all(row == ("ambiguous", None, None) for row in outcome(frame)) and all(
        REOPENED in why for why in frame["why"]
    )


def matched_by_command(index, tmp_path, rows, *options):
    index.save(tmp_path / "model")
    run("match", tmp_path / "model", rows, "-o", tmp_path / "out.csv", *options)
    return read_csv(tmp_path / "out.csv")


@pytest.mark.parametrize("with_places", [False, True])
def test_a_file_without_stamps_does_not_move_to_a_namesake(numbered, tmp_path, with_places):
    listed = read_csv(FAULTS / "namesake_list_next.csv")
    index = numbered([row["name"] for row in listed], places=[row["city"] for row in listed] if with_places else None)
    options = "--decisions", FAULTS / "namesake_decided.csv"
    (row,) = matched_by_command(index, tmp_path, FAULTS / "namesake_rows.csv", *options)
    assert (row["status"], row["match"], REOPENED in row["why"]) == ("ambiguous", "", True)


def test_a_stamp_follows_its_record_among_namesakes_and_never_another(numbered):
    first = numbered([XINDA, XINDA, HUAWEI], places=["苏州", "东莞", "深圳"])
    january = answered(results(first, [XINDA]), f"{XINDA} [2]")
    swapped = numbered([XINDA, XINDA], places=["东莞", "苏州"])
    february = results(swapped, [XINDA], decisions_of(swapped, january))
    assert february["match_id"][0] == "1"
    first.remove(["2"])
    for earlier in (january, february):
        for index in (first, numbered([XINDA], places=["苏州"]), numbered([HUAWEI, XINDA], places=["深圳", "无锡"])):
            assert is_in_review(results(index, [XINDA], decisions_of(index, earlier)))


@pytest.mark.parametrize("file", ["no_key_decided.csv", "no_trimmed_decided.csv"])
def test_a_no_outlives_a_spoilt_key_and_a_trimmed_file(index_of, tmp_path, file):
    listed = read_csv(FAULTS / "no_key_list.csv")
    index = index_of([row["name"] for row in listed], ids=["S1", "S2"], keys=[row["税号"] for row in listed])
    for keyed in ([], ["--key-column", "税号"]):
        (row,) = matched_by_command(index, tmp_path, FAULTS / "no_key_rows.csv", "--decisions", FAULTS / file, *keyed)
        assert (row["match"], row["decision"] == "no" or REOPENED in row["why"]) == ("", True)


def test_a_no_outlives_a_new_address_but_leaves_a_known_namesake_row_alone(index_of):
    index = index_of([HENGLAN])
    earlier = answered(results(index, [MISTYPED] * 2, city=["苏州", "昆山"]), "no", None)
    later = results(index, [MISTYPED] * 3, decisions_of(index, earlier, places=["city"]), city=["苏州", "昆山", "常熟"])
    assert outcome(later) == [("none", None, "no"), ("matched", HENGLAN, None), ("ambiguous", None, None)]


@pytest.mark.parametrize("cities", [["东莞", "苏州"], ["东莞"]])
def test_a_run_without_the_place_column_does_not_spread_a_decision(index_of, cities):
    index = index_of([XINDA] * 2, places=["苏州", "东莞"])
    earlier = answered(results(index, [XINDA] * len(cities), city=cities), *["yes", None][: len(cities)])
    assert is_in_review(results(index, [XINDA] * 2, decisions_of(index, earlier)))
    placed = results(index, [XINDA], decisions_of(index, earlier, places=["city"]), city=["东莞"])
    assert placed.select("match_id", "decision").rows() == [("2", "yes")]


def test_a_row_that_went_back_to_review_stays_there_until_it_is_decided(numbered):
    index = numbered([HENGLAN, HUAWEI])
    earlier = pl.DataFrame({"query": [MISTYPED], "decision": ["no"]})
    for _ in range(3):
        earlier = results(index, [MISTYPED], decisions_of(index, earlier))
        assert is_in_review(earlier)
    assert outcome(results(index, [MISTYPED], decisions_of(index, answered(earlier, "yes")))) == [
        ("matched", HENGLAN, "yes")
    ]


def test_one_is_not_taken_for_the_first_record(numbered, tmp_path, caplog):
    index = numbered([HENGLAN, HUAWEI, TENCENT, "无锡启明电子有限公司"])
    options = "--decisions", FAULTS / "one_means_yes_decided.csv"
    (row,) = matched_by_command(index, tmp_path, FAULTS / "one_means_yes_rows.csv", *options)
    assert (row["match"], row["decision"]) == ("", "")
    assert "one_means_yes_decided.csv, row 2: 1 could be an id, or mean yes" in caplog.text
    assert results(index, [MISTYPED], decisions_of(index, reviewed(index, {MISTYPED: "1"})))["match_id"][0] == "1"


def test_a_message_counts_rows_as_the_spreadsheet_does(numbered, tmp_path):
    file = write(tmp_path / "a.csv", "一月对账", "", "供应商名称,decision", f"{HUAWEI},", f"{MISTYPED},maybe")
    assert decisions_of(numbered([HUAWEI]), file).problems[0].startswith(f"{file}, row 5: ")


def test_a_later_answer_replaces_the_one_that_it_inherited(master):
    files = [reviewed(master, {VAGUE: SHANGHAI})]
    for cell, match in [("no", None), (BEIJING, BEIJING), ("yes", BEIJING), (SHANGHAI, SHANGHAI)]:
        files.append(answered(results(master, [VAGUE], decisions_of(master, *files)), cell))
        for order in (files, files[::-1]):
            decisions = decisions_of(master, *order)
            assert (results(master, [VAGUE], decisions)["match"][0], decisions.problems) == (match, [])


@pytest.mark.parametrize(
    ("why", "history"),
    [
        ("same key; brand 迅→讯: same sound", (False, False, 0)),
        ("set aside: decided (revision 2)", (False, False, 0)),
        ("decided", (True, False, 0)),
        ("decided in a.csv, row 2 (revision 12); same name", (True, False, 12)),
        ("several records fit; its decision cannot be followed: the list has changed", (True, True, 0)),
    ],
)
def test_the_words_in_files_that_users_have_kept_are_read_back(why, history):
    assert read_history(why) == history


def test_a_new_answer_outranks_the_one_in_the_verdict():
    where, cause = Phrase.ROW_OF(source="a (revision 7).csv", row=2), Reason.LIST_CHANGED()
    assert decided_after(Reason.SEVERAL_FIT()) == "decided"
    assert decided_after(decided_in(where, 0)) == "decided (revision 1)"
    assert decided_after(joined(Reason.SEVERAL_FIT(), reopened_because(cause, 2))) == "decided (revision 3)"


def test_a_decision_carries_no_cell_that_it_did_not_choose(index_of):
    index = index_of([HUAWEI] * 2, ids=["S1"] * 2, keep={"账号": ["001", "002"], "账期": ["30天"] * 2})
    later = results(index, [HUAWEI], decisions_of(index, reviewed(index, {HUAWEI: "yes"})))
    assert later.select("match_id", "match_账号", "match_账期").rows() == [("S1", None, "30天")]


def test_a_place_column_that_the_run_does_not_name_still_tells_namesakes_rows_apart(index_of):
    index, column = index_of([XINDA] * 2, ids=["S1", "S2"]), "收货地址"
    earlier = answered(results(index, [XINDA] * 2, **{column: ["苏州市", "东莞市"]}), "S1", "S2")
    decisions = decisions_of(index, earlier)
    later = results(index, [XINDA] * 3, decisions, **{column: ["东莞市", "苏州市", "无锡市"]})
    assert (later["match_id"].to_list(), decisions.problems) == (["S2", "S1", None], [])
    left = pl.DataFrame({"query": [XINDA] * 2, column: ["东莞市", "无锡市"]})
    assert alphaembed.join(left, index, left_on="query", decisions=[earlier])["match_id"].to_list() == ["S2", None]


def test_a_no_outlives_a_new_note(index_of):
    index = index_of([HENGLAN])
    cells = [f"{MISTYPED}（停用）", f"V31571 {MISTYPED}", MISTYPED.replace("有限", "有限责任")]
    assert is_in_review(results(index, cells, decisions_of(index, reviewed(index, {MISTYPED: "no"}))))


def test_a_decided_row_shows_where_the_name_in_another_cell_begins(index_of):
    index, short = index_of([HENGLAN]), "恒岚机械"
    later = results(index, [short, f"付款给{short}"], decisions_of(index, reviewed(index, {short: "no"})))
    assert (later["decision"][0], later["match"][1], REOPENED in later["why"][1]) == ("no", None, True)


def test_a_row_number_that_the_file_does_not_show_is_followed_only_to_a_like_name(numbered):
    index = numbered([HUAWEI, TENCENT, HENGLAN])
    earlier = pl.DataFrame({"query": [MISTYPED], "decision": ["3"]})
    assert results(index, [MISTYPED], decisions_of(index, earlier))["decision"][0] == "yes"
    index = numbered([HUAWEI, TENCENT, UNKNOWN, HENGLAN])
    assert is_in_review(results(index, [MISTYPED], decisions_of(index, earlier)))


def test_own_ids_that_were_renumbered_do_not_move_a_decision_to_a_namesake(index_of):
    earlier = reviewed(index_of([XINDA] * 2), {XINDA: f"{XINDA} [2]"})
    index = index_of([HUAWEI, XINDA, XINDA])
    assert is_in_review(results(index, [XINDA], decisions_of(index, earlier)))


def test_a_yes_outlives_a_spreadsheet_s_dropped_zeros_and_a_keyed_record_s_new_balance(index_of, numbered):
    index = index_of([HENGLAN], ids=["000017"])
    earlier = reviewed(index, {MISTYPED: "yes"}).with_columns(match_id=pl.lit(17))
    assert results(index, [MISTYPED], decisions_of(index, earlier))["decision"][0] == "yes"
    before, after = (numbered([HENGLAN], keys=["K1"], keep={"余额": [sum]}) for sum in (100, 150))
    assert results(after, [MISTYPED], decisions_of(after, reviewed(before, {MISTYPED: "yes"})))["decision"][0] == "yes"


def test_a_no_to_a_runner_up_leaves_the_first_candidate_alone(master):
    earlier = answered(match_frame(master, pl.DataFrame({"query": [BEIJING]}), [BEIJING], k=2), None, "no")
    assert outcome(results(master, [BEIJING], decisions_of(master, earlier))) == [("exact", BEIJING, None)]


# A record is known by its account, which no two share.
RECORDS = [(name, f"62220{number}") for number, name in enumerate([XINDA] * 3 + [HENGLAN] * 2 + [MISTYPED, HUAWEI])]
LISTS = st.lists(st.sampled_from(RECORDS), min_size=1, max_size=5, unique=True)


@settings(max_examples=120, derandomize=True, database=None, deadline=None)
@given(LISTS, st.sampled_from([XINDA, MISTYPED]), st.booleans(), st.data())
def test_no_changes_to_the_list_turn_a_decided_row_into_a_match_to_another_record(numbered, listed, query, own, data):
    def columns(records):
        names, accounts = map(list, zip(*records, strict=True))
        return {"names": names, "ids": [f"S{each}" for each in accounts] if own else None, "keep": {"账号": accounts}}

    def accounts(index):
        ids = [label for labels, _ in index.records() for label in labels]
        return {label: index.listing.kept(index.listing.with_ids([label])[0])[0]["账号"] for label in ids}

    index = numbered(**columns(listed))
    first, before = results(index, [query]), accounts(index)
    shown = first["match_id"][0] or first["nearest_id"][0]
    rivals = [cell for cell in (first["rivals"][0] or "").split("; ") if cell]
    cell = data.draw(st.sampled_from(["no", *(["yes"] if shown else []), *rivals]))
    chosen = None if cell == "no" else before[shown if cell == "yes" else cell.rpartition("[")[2][:-1]]
    files = [answered(first, cell)]
    assert results(index, [query], decisions_of(index, *files))["match_账号"][0] == chosen
    for change in data.draw(st.lists(st.sampled_from(["rebuild", "add", "remove"]), min_size=1, max_size=4)):
        present = accounts(index)
        absent = [record for record in RECORDS if record[1] not in present.values()]
        if change == "rebuild":
            index = numbered(**columns(data.draw(LISTS)))
        elif change == "add" and absent:
            index.add(**columns([data.draw(st.sampled_from(absent))]))
        elif len(present) > 1:
            index.remove([data.draw(st.sampled_from(sorted(present)))])
        given_files = files if data.draw(st.booleans()) else files[-1:]
        files.append(results(index, [query], decisions_of(index, *given_files)))
        row = files[-1].row(0, named=True)
        assert row["match_账号"] in (None, chosen)
        assert row["decision"] or REOPENED in row["why"]
