"""The page, in a real browser."""

import re

import openpyxl
import pytest
from conftest import TENCENT, read_csv, run

import alphaembed

pytestmark = pytest.mark.browser
expect = pytest.importorskip("playwright.sync_api").expect

MISTYPED = "腾迅科技（深圳）有限公司"
HUAWEI = "华为技术有限公司"
NAMESAKE = "鑫达五金制品有限公司"
CAFE = "云溪小满咖啡有限公司"
BAKERY = "青禾巷烘焙工坊"
NICKNAME = "鹅厂"
MARKUP = "<img src=x onerror=alert(1)>"
HEADERS = ["凭证号", "供应商名称", "金额"]


@pytest.fixture
def master(names, index_of, tmp_path):
    """Ids with leading zeros, a kept column, and one name that two companies share."""
    listed = [*names, NAMESAKE, NAMESAKE, MARKUP]
    ids = [f"{number:06}" for number in range(1, len(listed) + 1)]
    ids[-3:-1] = "000901", "000902"
    blank = [""] * len(names)
    index = index_of(
        listed,
        ids=ids,
        keys=[*blank, "S3205001", "F4406002", ""],
        places=[*blank, "江苏省苏州市", "广东省佛山市", ""],
        keep={"账号": [f"0622{label}" for label in ids]},
    )
    index.save(tmp_path / "master")
    return tmp_path / "master"


@pytest.fixture
def server(serve, master):
    return serve(master)


@pytest.fixture
def page(visit, server):
    return visit(server)


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def ledger(path, names):
    return workbook(path, 应付=[HEADERS, *([f"{row:06}", name, 100 * row] for row, name in enumerate(names, 1))])


def read_workbook(path):
    headers, *rows = openpyxl.load_workbook(path).active.values
    return [dict(zip(headers, row, strict=True)) for row in rows]


def choose(page, path):
    page.set_input_files("#table-file input", path)
    page.wait_for_selector("#match")


def match(page):
    page.click("#match")
    page.wait_for_selector("#rows")


def go_to(page, name):
    page.locator("#rows .row", has=page.locator(".query", has_text=name)).first.click()
    expect(page.locator("#row-query")).to_have_text(name)


def download(page, folder, button="#download"):
    with page.expect_download() as started:
        page.click(button)
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def count(page, tab):
    return int(page.inner_text(f"#tab-{tab} b").replace(",", ""))


def verdicts(rows):
    return [(row["供应商名称"], row["match_id"], row["match_账号"]) for row in rows]


def test_month_two_has_no_row_left_from_month_one(visit, server, master, tmp_path):
    files_before = {path: path.read_bytes() for path in master.rglob("*") if path.is_file()}
    january = [HUAWEI, NAMESAKE, CAFE, NICKNAME, MISTYPED, NAMESAKE]
    page = visit(server)
    choose(page, ledger(tmp_path / "一月.xlsx", january))
    expect(page.locator("#name-column")).to_have_value("供应商名称")
    match(page)
    assert (count(page, "open"), count(page, "all")) == (4, 6)

    expect(page.locator("#candidates li")).to_contain_text(["苏州", "佛山"])
    page.keyboard.press("2")
    assert count(page, "open") == 2
    go_to(page, CAFE)
    page.keyboard.press("y")  # must not accept the rejected name
    assert count(page, "open") == 2
    page.keyboard.press("n")
    expect(page.locator("#row-query")).to_have_text(NICKNAME)
    page.keyboard.press("/")
    page.keyboard.insert_text(TENCENT)
    expect(page.locator("#detail .found .accepted .name")).to_have_text(TENCENT)
    page.keyboard.press("Enter")
    expect(page.locator("#left")).to_have_text("Nothing is left to review.")
    page.click("#tab-all")
    go_to(page, MISTYPED)
    page.keyboard.press("y")
    reviewed = download(page, tmp_path)

    rows = read_workbook(reviewed)
    assert [[row[header] for header in HEADERS] for row in rows] == [
        [f"{row:06}", name, 100 * row] for row, name in enumerate(january, 1)
    ]
    assert [(row["match_id"], row["decision"]) for row in rows[1:]] == [
        ("000902", f"{NAMESAKE} [000902]"),
        (None, "no"),
        ("000001", "yes" if rows[3]["decision"] == "yes" else f"{TENCENT} [000001]"),
        ("000001", "yes"),
        ("000902", f"{NAMESAKE} [000902]"),
    ]
    assert (rows[0]["match"], rows[0]["decision"], rows[1]["match_账号"]) == (HUAWEI, None, "0622000902")

    # Another month, on another computer.
    february = ledger(tmp_path / "二月.xlsx", [NICKNAME, BAKERY, CAFE, NAMESAKE, MISTYPED])
    page = visit(server, "zh-CN")
    page.set_input_files("#review-files input", reviewed)
    expect(page.locator("#reviews li")).to_contain_text("5 条结论")
    choose(page, february)
    match(page)
    assert page.locator("#rows .query").all_inner_texts() == [BAKERY]
    second = read_workbook(download(page, tmp_path))
    assert verdicts(second) == [
        (NICKNAME, "000001", "0622000001"),
        (BAKERY, None, None),
        (CAFE, None, None),
        (NAMESAKE, "000902", "0622000902"),
        (MISTYPED, "000001", "0622000001"),
    ]

    # The command line reads the page's workbook to the same effect, and writes the same columns.
    run("match", master, february, "--decisions", reviewed, "-o", tmp_path / "command.xlsx")
    by_command = read_workbook(tmp_path / "command.xlsx")
    assert [row | {"why": None} for row in by_command] == [row | {"why": None} for row in second]
    assert list(by_command[0]) == list(second[0])
    assert files_before == {path: path.read_bytes() for path in master.rglob("*") if path.is_file()}


def test_a_downloaded_workbook_can_be_taken_up_again(page, tmp_path):
    choose(page, ledger(tmp_path / "一月.xlsx", [NAMESAKE, CAFE]))
    match(page)
    page.keyboard.press("1")
    half_done = download(page, tmp_path)
    first = read_workbook(half_done)
    page.click("h1 a")
    choose(page, half_done)
    match(page)
    assert page.locator("#rows .query").all_inner_texts() == [CAFE]
    second = read_workbook(download(page, tmp_path))
    assert (list(second[0]), verdicts(second)) == (list(first[0]), verdicts(first))


def test_decisions_that_contradict_each_other_are_reported_in_chinese(visit, server, tmp_path):
    def review(name, label):
        return workbook(tmp_path / name, 表=[["供应商名称", "decision"], [NAMESAKE, label]])

    page = visit(server, "zh-CN")
    files = [review("甲.xlsx", "000901"), ledger(tmp_path / "三月.xlsx", [NAMESAKE]), review("乙.xlsx", "000902")]
    choose(page, files)
    match(page)
    expect(page.locator("#problems li")).to_have_text("甲.xlsx 第 2 行：与 乙.xlsx 第 2 行的结论矛盾。")
    assert count(page, "open") == 1
    assert not re.search("[a-z]{3}", page.inner_text(".prompt"))


def test_work_survives_a_reload_back_and_an_absent_server(page, server, tmp_path):
    choose(page, ledger(tmp_path / "一月.xlsx", [NAMESAKE, CAFE, BAKERY]))
    server.stop()
    page.click("#match")
    expect(page.locator("#away")).to_be_visible()
    server.start()
    page.wait_for_selector("#rows")  # it begins again by itself
    page.keyboard.press("2")
    page.reload()
    expect(page.locator("#left")).to_have_text("2 rows left to review")
    page.go_back()
    page.wait_for_selector("#name-column")
    page.go_back()
    page.click("#saved a")
    expect(page.locator("#left")).to_have_text("2 rows left to review")

    server.stop()
    page.click("#reject-all")
    page.click("#download")
    expect(page.locator("#download-note")).to_contain_text("cannot be reached")
    server.start()
    expect(page.locator("#away")).to_have_count(0)
    assert [row["decision"] for row in read_workbook(download(page, tmp_path))] == [f"{NAMESAKE} [000902]", "no", "no"]
    page.keyboard.press("z")
    assert count(page, "open") == 2


def test_the_download_is_what_is_on_screen_after_the_model_changes(page, master, tmp_path):
    choose(page, ledger(tmp_path / "一月.xlsx", [NAMESAKE, CAFE, BAKERY, TENCENT, HUAWEI]))
    match(page)
    for key in "2nn":
        page.keyboard.press(key)
    page.click("#tab-all")
    go_to(page, TENCENT)
    page.keyboard.press("y")
    before = read_workbook(download(page, tmp_path))
    with alphaembed.update(master) as index:
        index.remove(["000001"])
        index.add([CAFE], ids=["000903"])
    expect(page.locator("#changed")).to_be_visible()
    assert read_workbook(download(page, tmp_path)) == before

    page.click("#match-again")
    expect(page.locator("#lapsed")).to_contain_text("2 rows")
    expect(page.locator("#changed")).to_have_count(0)
    after = read_workbook(download(page, tmp_path))
    assert [(row["match_id"], row["decision"]) for row in after[:3]] == [
        ("000902", f"{NAMESAKE} [000902]"),
        (None, None),
        (None, "no"),
    ]
    # The record that was added after the no is put to the person, not matched behind their back.
    assert (after[1]["status"], after[1]["nearest_id"]) == ("ambiguous", "000903")
    assert after[1]["why"] == "its decision cannot be followed: the list has changed"
    assert after[3]["match_id"] != "000001"


def test_every_row_of_fifty_thousand_can_be_reached(page, names, tmp_path):
    rows = [f"{row},{names[row % 200]}" for row in range(1, 50_000)]
    (tmp_path / "all.csv").write_text("\n".join(["序号,供应商名称", *rows, f"50000,{CAFE}"]), "utf-8")
    choose(page, tmp_path / "all.csv")
    match(page)
    assert page.locator("#rows .number").all_inner_texts() == ["50001"]  # the header is row 1
    page.click("#tab-all")
    page.keyboard.press("End")
    expect(page.locator("#rows [aria-selected=true] .number")).to_have_text("50001")
    expect(page.locator("#rows [aria-selected=true]")).to_be_in_viewport()
    page.eval_on_selector("#rows", "list => list.scrollTop = list.scrollHeight / 2")
    expect(page.locator("#rows .number", has_text="25003")).to_be_in_viewport()
    assert page.locator("#rows .row").count() < 50
    page.fill("#find", "31415")
    assert page.locator("#rows .query").all_inner_texts() == [names[31415 % 200]]
    assert len(read_csv(download(page, tmp_path, "#download-csv"))) == 50_000


def test_pasted_cells_keep_their_rows_and_columns_and_stay_text(page, tmp_path):
    overlong = "很" * 300
    page.fill("#names", f'供应商\t备注\n{HUAWEI}\t"两\n\n行"\n{overlong}\ta, b\n{MARKUP}\t=1+1\n')
    page.click("#use-pasted")
    match(page)
    page.click("#tab-all")
    assert page.locator("#rows .pill").all_inner_texts() == ["Exact", "Too long", "Exact"]
    go_to(page, MARKUP)
    assert page.locator("img").count() == 0
    path = download(page, tmp_path)
    assert [(row["供应商"], row["备注"]) for row in read_workbook(path)] == [
        (HUAWEI, "两\n\n行"),
        (overlong, "a, b"),
        (MARKUP, "=1+1"),
    ]
    assert openpyxl.load_workbook(path).active["B4"].data_type == "s"


def test_one_pasted_column_keeps_its_commas_and_blank_cells(page, tmp_path):
    cells = ["Alpha Trading Co., Ltd.", "", "Beta Foods Co., Ltd."]
    page.fill("#names", "\n".join(cells))
    page.press("#names", "Control+Enter")
    match(page)
    assert count(page, "open") == 2
    assert [row["query"] for row in read_csv(download(page, tmp_path, "#download-csv"))] == cells


def test_the_page_asks_for_the_sheet_and_the_column_and_uses_keys(page, tmp_path):
    rows = [["供应商", "客户", "税号"], [NAMESAKE, HUAWEI, "F4406002"]]
    choose(page, workbook(tmp_path / "两张.xlsx", 一月=[["供应商"], [HUAWEI]], 二月=rows))
    expect(page.locator("#match")).to_be_disabled()
    page.select_option("#sheet", "二月")
    expect(page.locator("#key-column")).to_have_value("税号")
    expect(page.locator("#match")).to_be_disabled()
    page.select_option("#name-column", "供应商")
    match(page)
    assert read_workbook(download(page, tmp_path))[0]["match_id"] == "000902"


def test_places_pick_among_namesakes_and_are_part_of_a_decision(visit, server, tmp_path):
    rows = [["供应商", "省份", "城市"], [NAMESAKE, "广东", "佛山"], [NAMESAKE, "江苏", "昆山"], [NAMESAKE, None, None]]
    page = visit(server, "zh-CN")
    choose(page, workbook(tmp_path / "地址.xlsx", 表=rows))
    expect(page.locator("#place-column-1")).to_have_value("城市")
    match(page)
    assert count(page, "open") == 1
    page.keyboard.press("n")
    page.keyboard.press("ArrowLeft")
    assert not re.search("[a-z]{3}", page.inner_text(".prompt"))
    assert [row["match_id"] for row in read_workbook(download(page, tmp_path))] == ["000902", "000901", None]


def test_files_that_cannot_be_used_are_refused_in_the_page_s_language(visit, server):
    page = visit(server, "zh-CN")
    for zone, name, content, message in [
        ("table-file", "空.csv", b"", "空.csv：其中没有数据。"),
        ("table-file", "坏.xlsx", b"PK\x03\x04 and no more", "坏.xlsx 已损坏或不是表格"),
        ("table-file", "发票.pdf", b"%PDF-1.7", "无法读取 .pdf 文件"),
        ("table-file", "长.csv", b"name\n" + b"a\n" * 200_001, "长.csv：超过 200,000 行的上限"),
        ("review-files", "名单.csv", f"name\n{HUAWEI}".encode(), "名单.csv 中没有 decision 列"),
    ]:
        page.set_input_files(f"#{zone} input", {"name": name, "mimeType": "text/plain", "buffer": content})
        expect(page.locator(".error").last).to_contain_text(message)
    page.fill("#query", "华" * 257)
    expect(page.locator(".found .error")).to_have_text("名称最多 256 个字符，这里有 257 个。")


def test_search_tells_a_match_from_several_and_from_none_in_both_languages(page):
    page.fill("#query", MISTYPED)
    hit = page.locator(".candidate.accepted")
    expect(hit.locator(".name")).to_have_text(TENCENT)
    assert hit.locator("mark.changed").all_inner_texts() == ["讯"]
    expect(hit).to_contain_text("迅→讯: same sound")
    page.click("#language")
    expect(hit).to_contain_text("迅→讯：同音")
    page.click("#language")
    page.fill("#query", NAMESAKE)
    expect(page.locator(".answer")).to_contain_text("Several fit")
    assert (page.locator(".possible").count(), hit.count()) == (2, 0)
    page.fill("#query", CAFE)
    expect(page.locator(".answer")).to_have_text("No match.")
    assert page.locator(".candidate:not(.rejected), .candidate mark").count() == 0


def test_reasons_and_notices_are_shown_in_either_language(visit, server, tmp_path):
    rows = [["一月对账"], ["供应商名称", "税号"], [f"{NAMESAKE}（停用）", None], [HUAWEI, "无"], ["合计", None]]
    page = visit(server, "zh-CN")
    choose(page, workbook(tmp_path / "一月.xlsx", 应付=rows, 说明=[["12"]]))
    notices = [
        "一月.xlsx：读取的是工作表“应付”，未读取：说明。",
        "一月.xlsx：已跳过表头上方的 1 行标题。",
        "一月.xlsx，第 5 行：像是合计行，已原样保留。",
    ]
    expect(page.locator(".notices li")).to_have_text(notices)
    page.click("#language")
    # The command line's warning goes on to name --sheet.
    expect(page.locator(".notices li").first).to_have_text("一月.xlsx: reading the sheet 应付 and not 说明")
    match(page)
    expect(page.locator(".reason")).to_have_text("this name is listed under several keys; set aside: 停用")
    page.click("#language")
    expect(page.locator(".reason")).to_have_text("名单中有多家同名企业，代码各不相同；未计入名称的部分：停用")
    expect(page.locator("#notices li")).to_have_text([*notices[1:], "有 1 个代码是占位内容或已损坏，已忽略：'无' (1)"])


def test_the_question_does_not_repeat_that_several_fit(visit, serve, index_of, tmp_path):
    index_of(["北京恒润达精密机械有限公司", "上海恒润达精密机械有限公司"]).save(tmp_path / "two")
    page = visit(serve(tmp_path / "two"))
    choose(page, ledger(tmp_path / "一月.xlsx", ["恒润达精密机械有限公司"]))
    match(page)
    expect(page.locator(".prompt")).to_have_text("Several fit. Which is it?")
    assert read_workbook(download(page, tmp_path))[0]["why"].startswith("several records fit; ")


# Rewrites the saved job as release 0.2.0 stored it, with English strings in place of messages.
AS_SAVED_BY_0_2_0 = """async () => {
    const { readAll, write } = await import("./page/storage.js");
    const [[about], [results]] = [await readAll(["about"]), await readAll(["results"])];
    const english = (messages) => messages.map((message) => message.en);
    about.preview.notices = english(about.preview.notices);
    Object.assign(results, { notices: english(results.notices), problems: english(results.problems) });
    delete results.if_lapsed;
    for (const verdict of results.verdicts) {
        delete verdict.reasons;
        delete verdict.if_decided;
        for (const { differences } of verdict.candidates) for (const each of differences) delete each.text;
    }
    await write([{ key: ["about", about.id], value: about }, { key: ["results", about.id], value: results }]);
}"""


def test_a_job_that_an_earlier_release_saved_opens_with_its_english_strings(visit, server, tmp_path):
    page = visit(server, "zh-CN")
    earlier = workbook(tmp_path / "上月.xlsx", 表=[["供应商名称", "decision"], [CAFE, "maybe"]])
    choose(page, [ledger(tmp_path / "一月.xlsx", [NAMESAKE, MISTYPED, "合计"]), earlier])
    match(page)
    page.evaluate(AS_SAVED_BY_0_2_0)
    page.reload()
    expect(page.locator(".reason")).to_have_text("this name is listed under several keys")
    expect(page.locator("#problems li")).to_contain_text("上月.xlsx, row 2: maybe is not yes, no")
    page.keyboard.press("1")
    page.click("#tab-all")
    go_to(page, MISTYPED)
    expect(page.locator("#candidates .differences")).to_have_text("brand 迅→讯: same sound")
    assert read_workbook(download(page, tmp_path))[0]["why"] == "decided"


def test_the_search_completes_a_half_typed_name(page):
    page.fill("#query", "tengx")
    expect(page.locator(".candidate").first).to_contain_text("腾讯")
    assert "prefix=true" in [url for url in page.requested if "/search?" in url][-1]


def test_the_search_waits_for_the_input_method(page):
    keyboard = page.context.new_cdp_session(page)
    page.focus("#query")
    keyboard.send("Input.imeSetComposition", {"text": "hua", "selectionStart": 3, "selectionEnd": 3})
    keyboard.send("Input.insertText", {"text": "华为"})
    expect(page.locator(".candidate").first).to_contain_text("华为")
    assert not [url for url in page.requested if "q=hua" in url]


def test_every_screen_fits_a_phone(page, tmp_path):
    page.set_viewport_size({"width": 360, "height": 700})
    widths = []
    for step in (lambda: page.fill("#query", HUAWEI), lambda: choose(page, tmp_path / "a.xlsx"), lambda: match(page)):
        ledger(tmp_path / "a.xlsx", [NAMESAKE])
        step()
        widths.append(page.evaluate("document.documentElement.scrollWidth"))
    assert widths == [360] * 3


def test_a_table_s_own_decision_column_is_not_a_review(page, tmp_path):
    choose(page, workbook(tmp_path / "审批.xlsx", 表=[["供应商名称", "decision"], [HUAWEI, "no"]]))
    match(page)
    (row,) = read_workbook(download(page, tmp_path))
    assert (row["decision_input"], row["match"], row["decision"]) == ("no", HUAWEI, None)
